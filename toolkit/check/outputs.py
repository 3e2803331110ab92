"""The verdicts of `check` as text, for people and for programs."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from toolkit.check.job import Checked
from toolkit.errors import Problem, Status, worst
from toolkit.reports import JunitCase, encode_json, encode_junit, findings, problem_json
from toolkit.words import printable

NOT_CHECKED = "visual shaders, binary resources, shaders that scripts make, a particular GPU's limits"
OUTCOMES = dict(zip(Status, ("passed", "failed", "not read", "not judged"), strict=True))
LABELS = dict(zip(Status, ("warning", "error", "error", "cannot judge"), strict=True))


def diagnostic(problem: Problem) -> str:
    """As a compiler gives it, so that an editor can jump to the place."""
    place = f"{LABELS[problem.status]}: {problem.place}" + (f":{problem.column}" if problem.column else "")
    if not problem.details:
        return printable(f"{place}: {problem.message}")
    return "\n    ".join(map(printable, filter(None, [f"{place}: {problem.cause}", *problem.details, problem.hint])))


def summary(verdicts: Sequence[Checked]) -> str:
    counts = Counter(verdict.status for verdict in verdicts)
    warnings = sum(problem.status == Status.PASSED for problem in findings(verdicts))
    parts = [f"{counts[status]} {word}" for status, word in OUTCOMES.items() if counts[status]]
    return ", ".join(parts + [f"{warnings} warning{'s' * (warnings > 1)}"] * bool(warnings)) or "All is excluded."


def as_json(verdicts: Sequence[Checked]) -> bytes:
    status = worst(verdict.status for verdict in verdicts)
    return encode_json(status.value, NOT_CHECKED, {"files": [_file_json(verdict) for verdict in verdicts]})


def as_junit(verdicts: Sequence[Checked]) -> bytes:
    return encode_junit(
        "check", [JunitCase(each, f"godot{each.version}", each.seconds, each.notes) for each in verdicts]
    )


def _file_json(verdict: Checked) -> dict[str, Any]:
    return {
        "file": verdict.path.as_posix(),
        "status": verdict.status.value,
        "target": f"godot{verdict.version}",
        "renderers": verdict.renderers,
        "problems": [*map(problem_json, verdict.problems)],
        "warnings": [*map(problem_json, verdict.warnings)],
        "notes": verdict.notes,
        "seconds": round(verdict.seconds, 3),
    }
