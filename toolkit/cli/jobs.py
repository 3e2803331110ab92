"""What the commands that make files print."""

import signal
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from toolkit import api
from toolkit.cli.commands import command
from toolkit.cli.progress import progress_bar
from toolkit.errors import ShaderkitError
from toolkit.options import Help


@command("build", api.build)
def build(
    job: "partial[list[api.Built]]",
    *,
    watch: Annotated[bool, Help("Build again when a preset, or a file that it names, changes.")] = False,
) -> None:
    (_keep_building if watch else _build)(job)


def _build(job: "partial[list[api.Built]]") -> None:
    with progress_bar("Building"):
        results, check = job(), job.keywords["check"]
    for built in results:
        _describe(built, check)
    if check and not all(built.up_to_date for built in results):
        raise typer.Exit(1)


def _keep_building(job: "partial[list[api.Built]]") -> None:
    """--force counts for the first build alone, or it would undo each thing that is then tuned in the engine."""
    if job.keywords["check"]:
        raise ShaderkitError("--check writes nothing, so it does not go with --watch.")
    with suppress(KeyboardInterrupt):
        for changed in api.watch(*job.args, output=job.keywords.get("output"), settings=job.keywords.get("settings")):
            if changed:
                typer.echo(f"\nChanged: {', '.join(map(str, changed))}")
            try:
                _build(partial(job, force=False) if changed else job)
            except ShaderkitError as error:
                typer.echo(f"error: {error}", err=True)
            typer.echo("Watching for changes. Press Ctrl+C to stop.")


@command("edit", api.edit)
def edit(job: "partial[api.Editor | Path]") -> None:
    with progress_bar("Exporting"):
        made = job()
    if isinstance(made, Path):
        typer.echo(f"Wrote {made}")
        return
    for stop in (signal.SIGINT, signal.SIGTERM):  # so that the dropped files are cleared up after either
        signal.signal(stop, signal.default_int_handler)
    with made, suppress(KeyboardInterrupt):
        typer.echo(f"The editor is at {made.address}\nPress Ctrl+C to stop it.")
        while True:
            time.sleep(0.2)  # a signal that reaches another thread is acted on only when this one wakes


@command("init", api.init)
def init(job: partial[Path]) -> None:
    from toolkit.paths import shown
    from toolkit.project import read_project

    made = read_project(job())
    names = ", ".join(Path(preset).stem for preset in made.presets)
    typer.echo(f"Wrote {shown(made.file)}: {names} for {', '.join(made.targets)}, into {shown(made.output)}.")
    typer.echo("Next: shaderkit build")


def _write(label: str, job: partial[Path]) -> None:
    with progress_bar(label):
        output = job()
    for path in filter(None, (output, job.keywords.get("normal"))):
        typer.echo(f"Wrote {Path(path)}")


command("preview", api.preview)(lambda job: _write("Drawing", job))
command("render", api.render)(lambda job: _write("Drawing", job))
command("noise", api.noise)(lambda job: _write("Making noise", job))
command("normal", api.normal)(lambda job: _write("Making normals", job))
command("shore", api.shore)(lambda job: _write("Baking", job))
command("snow", api.snow)(lambda job: _write("Baking", job))
command("splat", api.splat)(lambda job: _write("Painting", job))
command("pack", api.pack)(lambda job: typer.echo("\n".join(f"Wrote {path}" for path in job())))


def _describe(built: "api.Built", check: bool) -> None:
    from toolkit.builder.job import remarks
    from toolkit.builder.record import RECORD, UNFINISHED

    written = [name for name in built.written if name != RECORD] or built.written
    removed = [name for name in built.removed if name != UNFINISHED]
    if built.up_to_date:
        state = "up to date"
    elif built.new:
        state = "not built yet" if check else f"built, {len(built.written)} files"
    else:
        verbs = ("would write", "would remove") if check else ("wrote", "removed")
        changes = [f"{verb} {', '.join(names)}" for verb, names in zip(verbs, (written, removed), strict=True) if names]
        state = "; ".join(changes) or ("was left unfinished" if check else "finished")
    typer.echo(f"{built.folder} ({built.target}): {'out of date: ' if check and not built.up_to_date else ''}{state}")
    for line in remarks(built, check):
        typer.echo(f"  {line}")
