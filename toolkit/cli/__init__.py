"""The command line: arguments in, text out. Each command imports what is heavy only when it runs."""

import gc
import io
import os
import sys
import warnings
from collections.abc import Container
from functools import cache
from typing import Annotated

import typer

from toolkit import __version__
from toolkit.cli import effects, jobs, presets, verdicts  # noqa: F401 (they declare the commands)
from toolkit.cli.commands import add_commands
from toolkit.errors import ShaderkitError, ShaderkitWarning

GROUPS = {"preset": "List, show, make and change presets.", "effect": "List effects, and start one of your own."}


def make_app(words: Container[str]) -> typer.Typer:
    """The command line, ready for the words that were typed."""
    # Rich's help would double the start-up time.
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(no_args_is_help=True)(_options)
    groups = {name: typer.Typer() for name in GROUPS}
    for name, group in groups.items():
        app.add_typer(group, name=name, help=GROUPS[name], short_help=GROUPS[name], no_args_is_help=True)
    add_commands({"": app, **groups}, words)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"shaderkit {__version__}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_print_version, help="Show the version and exit.")


def _options(version: Annotated[bool, _VERSION] = False) -> None:
    """Engine-ready shaders for Godot and Unity, verified without an engine."""


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin on the cores that our own need
    gc.set_threshold(100_000)  # by default, sweeping modules and syntax trees takes a seventh of a short job
    bytes(8 << 20)  # having freed a block this large, glibc keeps smaller ones, which spares arrays their page faults
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot hold every name that a user may give
        sys.stdout.reconfigure(errors="backslashreplace")
    say_once = cache(lambda message: typer.echo(f"warning: {message}", err=True))
    try:
        with warnings.catch_warnings(action="always", category=ShaderkitWarning):
            warnings.showwarning = lambda message, *_: say_once(str(message))
            make_app(sys.argv[1:])(prog_name="shaderkit")
    except ShaderkitError as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(error.status.exit_status)
    finally:
        if "OpenImageIO" not in sys.modules:  # which would complain of leaks
            gc.freeze()  # skips the last sweep, at exit
