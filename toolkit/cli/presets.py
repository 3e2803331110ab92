"""What the preset commands print."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from toolkit import api
from toolkit.cli.commands import command, exit_with
from toolkit.errors import ShaderkitError, Verdict
from toolkit.options import Help
from toolkit.words import aligned, listing, one_line

AsJson = Annotated[bool, Help("Print JSON, for scripts.", flags="--json")]


@command("preset list", api.list_presets)
def list_(job: "partial[list[api.Listing]]", *, as_json: AsJson = False) -> None:
    if as_json:
        return print_json(job())
    rows = [("PRESET", "EFFECT", "FROM", "DESCRIPTION")]
    for one in job():
        effect = one.effect if one.style == "default" else f"{one.style} {one.effect}"
        about = f"error: {one.error}" if one.error else one.description
        rows.append((one.name, effect, "built-in" if one.built_in else "project", about))
    return print_table(rows)


@command("preset show", api.show_preset)
def show(job: "partial[list[api.Setting]]", *, as_json: AsJson = False) -> None:
    from toolkit.project import open_preset

    if as_json:
        return print_json(job())
    keys, opened = [one for one in job() if one.key != "description"], open_preset(*job.args, **job.keywords)
    typer.echo(f"{opened.name}: {opened.description}")
    typer.echo(f"{opened.effect.title.capitalize()}, from {', which extends '.join(opened.origins)}.\n")
    rows = [(one.key, _text(one.value), one.origin, f"{one.meaning.rstrip('.')} ({one.allowed})") for one in keys]
    return print_table([("KEY", "VALUE", "FROM", "MEANING AND RANGE"), *rows])


@command("preset new", api.new_preset)
def new(job: partial[Path]) -> None:
    from toolkit.authoring.editing import new_preset

    file, scans = new_preset(*job.args, **job.keywords)  # what api.new_preset calls, which tells of the images too
    for scan in scans:
        print_table([("FILE", "TAKEN FOR"), *((one_line(name), what) for name, what in scan.taken.items())])
        if scan.derived:
            typer.echo(f"Derived from those: {listing(scan.derived)}.")
    _print_file("Wrote", file)


@command("preset set", api.set_preset)
def set_(job: partial[Path]) -> None:
    _, settings = job.args
    if not (settings or "unset" in job.keywords):
        raise ShaderkitError("nothing to set.", "Give KEY=VALUE, as in `shaderkit preset set my-lake wave_speed=2`.")
    _print_file("Changed", job())


@command("preset diff", api.diff_presets)
def diff(job: "partial[list[api.Difference]]") -> None:
    preset, other = job.args
    if differences := job():
        _print_differences(differences, *((preset, other) if other else ("inherited", preset)))
    else:
        typer.echo("No differences.")


@command("preset check", api.check_presets)
def check(job: partial[list[Verdict]]) -> None:
    verdicts = job()
    for verdict in verdicts:
        if verdict.passed:
            typer.echo(f"{verdict.path.stem}: ok")
        for problem in verdict.problems:
            typer.echo(f"error: {problem.place}: {problem.message}", err=True)
    exit_with(verdicts)


@command("preset pull", api.pull_preset)
def pull(job: "partial[list[api.Difference]]") -> None:
    with warnings.catch_warnings(record=True) as left:  # what could not be pulled was tuned all the same
        pulled = job()
    for warning in left:
        warnings.warn(warning.message, stacklevel=1)
    if pulled:
        _print_differences(pulled, "WAS", "NOW")
    elif not left:
        typer.echo("Nothing has been tuned.")


@command("preset remove", api.remove_preset)
def remove(job: partial[Path]) -> None:
    _print_file("Removed", job())


def _print_file(verb: str, file: Path) -> None:
    from toolkit.paths import shown

    typer.echo(f"{verb} {shown(file)}.")


def _print_differences(differences: "Sequence[api.Difference]", *sides: str) -> None:
    print_table([("KEY", *sides), *((one.key, _text(one.first), _text(one.second)) for one in differences)])


def _text(value: Any) -> str:
    return "-" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    typer.echo("\n".join(aligned(rows)))


def print_json(items: Sequence[Any]) -> None:
    typer.echo(json.dumps([asdict(item) for item in items], indent=2, default=str))
