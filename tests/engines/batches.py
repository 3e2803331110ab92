"""Lets one run of Godot draw what every test of a file looks at."""

from harness.godot import Job


def batch(material):
    """A file's jobs, by the name of the test that looks at them, and the decorator that gives a test its own.

    That also takes a scene with its uniforms, for `material`.
    """
    jobs = {}

    def drawing(*given):
        def register(test):
            jobs[test.__name__] = [job if isinstance(job, Job) else Job(material, *job) for job in given]
            return test

        return register

    return jobs, drawing
