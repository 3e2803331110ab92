"""What the results of `check` and `verify` share: JSON, JUnit XML and GitHub's annotations."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from toolkit.errors import Problem, ShaderkitError, Status, Verdict
from toolkit.files.text import read_bytes
from toolkit.words import printable

JSON_FORMAT = 1
# What each kind of result has near its start, and no other file does.
JSON_MARK = re.compile(rb'\A\{\s*"format": \d+,\s*"status": "\w+",\s*"not_checked": ')
JUNIT_MARK = re.compile(rb'<testsuite [^>]*name="shaderkit (?:verify|check)"')
PAGE_MARK = re.compile(rb"<title>shaderkit verify")


@dataclass(frozen=True)
class JunitCase:
    verdict: Verdict
    target: str
    seconds: float
    asides: Sequence[str]


def check_destination(path: Path, mark: re.Pattern[bytes]) -> None:
    """Results may replace earlier results of their kind, and an empty file, but nothing else."""
    if path.is_file() and (start := read_bytes(path, 1024)) and not mark.search(start):
        raise ShaderkitError("is not an earlier result, and would be overwritten.", "Name another place for it.", path)


def findings(verdicts: Sequence[Verdict]) -> list[Problem]:
    """Warnings, and then problems. One in an include comes once, however many shaders have it."""
    warnings = (warning for verdict in verdicts for warning in verdict.warnings)
    return list(dict.fromkeys([*warnings, *(problem for verdict in verdicts for problem in verdict.problems)]))


def described(problem: Problem) -> str:
    return "\n    ".join(map(printable, [f"{problem.place}: {problem.message}", *problem.details]))


def annotations(verdicts: Sequence[Verdict]) -> Iterator[str]:
    """GitHub Actions' workflow commands. They put each problem beside its line in a pull request."""

    def escaped(text: str, special: str) -> str:
        return "".join(f"%{ord(each):02X}" if each in special else each for each in text)

    root = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    for problem in findings(verdicts):
        file = problem.file.resolve()
        name = (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()
        fields = {"file": name, "line": problem.line, "title": f"shaderkit {problem.code} check"}
        head = ",".join(f"{key}={escaped(printable(str(value)), '%:,')}" for key, value in fields.items() if value)
        body = "\n".join(map(printable, [problem.message, *problem.details]))
        yield f"::{'warning' if problem.status == Status.PASSED else 'error'} {head}::" + escaped(body, "%\n")


def problem_json(problem: Problem) -> dict[str, Any]:
    return {
        "check": problem.code,
        "file": problem.file.as_posix(),
        "line": problem.line,
        "message": problem.message,
        "hint": problem.hint,
        "details": problem.details,
    }


def encode_json(status: str, not_checked: str, results: Mapping[str, Any]) -> bytes:
    document = {"format": JSON_FORMAT, "status": status, "not_checked": not_checked, **results}
    # JSON has no NaN or infinity, which a material may hold: they become strings.
    return (json.dumps(json.loads(json.dumps(document), parse_constant=str), indent=2) + "\n").encode()


def encode_junit(command: str, cases: Sequence[JunitCase]) -> bytes:
    """A case that could not be judged is an error: a skip would look like a pass."""
    from xml.etree import ElementTree

    failures = sum(case.verdict.status == Status.FAILED for case in cases)
    errors = sum(case.verdict.status in (Status.UNREADABLE, Status.UNJUDGED) for case in cases)
    totals = {"tests": str(len(cases)), "failures": str(failures), "errors": str(errors)}
    root = ElementTree.Element("testsuites", totals)
    seconds = sum(case.seconds for case in cases)
    suite = ElementTree.SubElement(root, "testsuite", totals, name=f"shaderkit {command}", time=f"{seconds:.3f}")
    for case in cases:
        verdict = case.verdict
        name, kind = printable(verdict.path.as_posix()), f"shaderkit.{case.target}".rstrip(".")
        element = ElementTree.SubElement(suite, "testcase", name=name, classname=kind, time=f"{case.seconds:.3f}")
        if verdict.problems:
            first, tag = verdict.problems[0], "failure" if verdict.status == Status.FAILED else "error"
            element.set("file", printable(first.file.as_posix()))
            fault = ElementTree.SubElement(element, tag, message=printable(first.message), type=first.code)
            fault.text = "\n".join(map(described, verdict.problems))
        lines = [*(f"warning: {described(warning)}" for warning in verdict.warnings), *map(printable, case.asides)]
        ElementTree.SubElement(element, "system-out").text = "\n".join(lines)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"
