"""What `verify` and `check` print and write."""

import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from toolkit import api
from toolkit.cli.commands import command, exit_with
from toolkit.errors import ShaderkitError, Verdict
from toolkit.options import Help

if TYPE_CHECKING:
    from toolkit.check.job import Checked

COLORS = {0: "green", 1: "red", 2: "yellow", 3: "yellow"}  # by exit status

Encoder = Callable[[Any], bytes]
_Json = Annotated[Path | None, Help("Write the results as JSON.", "FILE")]
_Junit = Annotated[Path | None, Help("Write the results as JUnit XML.", "FILE")]


@command("verify", api.verify)
def verify(
    job: partial[object],
    *,
    json: _Json = None,
    junit: _Junit = None,
    report: Annotated[Path | None, Help("Write DIR/index.html, with pictures.", "DIR")] = None,
) -> None:
    """Exits with 0 if all are verified, 1 if one fails or none is found, and 3 if the emulator cannot judge one."""
    from toolkit.reports import JSON_MARK, JUNIT_MARK, PAGE_MARK
    from toolkit.verify import folders, outputs, page
    from toolkit.verify.results import word
    from toolkit.workers import thread_count

    results = _results(
        (json, JSON_MARK, outputs.as_json),
        (junit, JUNIT_MARK, outputs.as_junit),
        (report and report / "index.html", PAGE_MARK, page.as_html),
    )
    # What api.verify calls, but on every core, and keeping the pictures for the reports.
    verdicts = folders.verify(job.args, processes=thread_count(), **job.keywords)
    heading, *rows = outputs.table(verdicts)
    typer.secho(heading, bold=True)
    for row, verdict in zip(rows, verdicts, strict=True):
        result = word(verdict.status)
        typer.echo(row.removesuffix(result) + typer.style(result, COLORS[verdict.status.exit_status]))
    for paragraph in outputs.remarks(verdicts):
        typer.echo(f"\n{paragraph}")
    _finish(verdicts, results)


@command("check", api.check)
def check(job: "partial[list[Checked]]", *, json: _Json = None, junit: _Junit = None) -> None:
    """Exits with 0 if there are only warnings, 1 on an error, 2 if a file cannot be read, and 3 if it cannot judge."""
    from toolkit.check import outputs
    from toolkit.reports import JSON_MARK, JUNIT_MARK, findings
    from toolkit.words import printable

    results = _results((json, JSON_MARK, outputs.as_json), (junit, JUNIT_MARK, outputs.as_junit))
    verdicts, named = job(), set(map(Path, job.args))
    for verdict in verdicts:
        if verdict.notes or (verdict.passed and verdict.path in named):
            typer.echo(printable(f"{verdict.path}: {' '.join(verdict.notes) or f'ok for Godot {verdict.version}'}"))
    for problem in findings(verdicts):
        typer.echo(outputs.diagnostic(problem), err=True)
    if len(verdicts) != 1 or verdicts[0].path not in named:
        typer.echo(outputs.summary(verdicts))
    _finish(verdicts, results)


def _results(*kinds: tuple[Path | None, re.Pattern[bytes], Encoder]) -> dict[Path, Encoder]:
    """The files that were asked for. A wrong one is refused before the work is done."""
    from toolkit.reports import check_destination

    results: dict[Path, Encoder] = {}
    for path, mark, encode in kinds:
        if path in results:
            raise ShaderkitError("--json, --junit and --report each need a file of their own.")
        if path:
            check_destination(path, mark)
            results[path] = encode
    return results


def _finish(verdicts: Sequence[Verdict], results: dict[Path, Encoder]) -> NoReturn:
    from toolkit.files.atomic import write_files
    from toolkit.reports import annotations

    if os.environ.get("GITHUB_ACTIONS") == "true":
        for annotation in annotations(verdicts):
            typer.echo(annotation)
    write_files({path: encode(verdicts) for path, encode in results.items()})
    exit_with(verdicts)
