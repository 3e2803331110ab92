"""The verdicts of `verify` as text: a table for people, and JSON and JUnit XML for programs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from toolkit.errors import Status, worst
from toolkit.reports import JunitCase, described, encode_json, encode_junit, problem_json
from toolkit.verify.results import NOT_CHECKED, Verification, word
from toolkit.words import aligned, printable


def summary(verdicts: Sequence[Verification]) -> str:
    counts = Counter(verdict.status for verdict in verdicts)
    return ", ".join(f"{counts[status]} {word(status)}" for status in Status if counts[status])


def table(verdicts: Sequence[Verification]) -> list[str]:
    """A heading, then a line for each verdict that ends in its status."""
    rows = [("folder", "target", "reference", "trials", "result")] + [
        (printable(str(v.path)), v.target or "-", v.reference or "-", str(v.trials), word(v.status)) for v in verdicts
    ]
    return aligned(rows)


def remarks(verdicts: Sequence[Verification]) -> Iterator[str]:
    """What follows the table, a paragraph at a time."""
    for verdict in verdicts:
        if asides := _asides(verdict):
            yield "\n  ".join(map(printable, [f"{verdict.path}:", *asides]))
        yield from map(described, verdict.problems)
    yield f"{summary(verdicts)}.\nNot checked: {NOT_CHECKED}."


def as_json(verdicts: Sequence[Verification]) -> bytes:
    status = word(worst(verdict.status for verdict in verdicts))
    return encode_json(status, NOT_CHECKED, {"folders": [_folder_json(verdict) for verdict in verdicts]})


def as_junit(verdicts: Sequence[Verification]) -> bytes:
    last = f"Not checked: {NOT_CHECKED}."
    return encode_junit("verify", [JunitCase(one, one.target, one.seconds, [*_asides(one), last]) for one in verdicts])


def _asides(verdict: Verification) -> list[str]:
    return [*(f"tuned: {tuned}" for tuned in verdict.tuned), *verdict.notes]


def _folder_json(verdict: Verification) -> dict[str, Any]:
    return {
        "folder": verdict.path.as_posix(),
        "status": word(verdict.status),
        "target": verdict.target,
        "effect": verdict.effect,
        "reference": verdict.reference,
        "problems": [*map(problem_json, verdict.problems)],
        "tuned": [
            {"name": t.row.name, "preset": t.preset, "material": t.material, "in_range": t.in_range}
            for t in verdict.tuned
        ],
        "notes": verdict.notes,
        "not_checked": verdict.unemulated,
        "trials": [
            {
                "name": each.trial,
                "way": each.way,
                "passed": each.passed,
                "pixels": each.pixels,
                "wrong": each.wrong,
                "excused": each.excused,
                "not_finite": each.not_finite,
                "largest_difference": each.largest,
            }
            for each in verdict.comparisons
        ],
        "seconds": round(verdict.seconds, 3),
    }
