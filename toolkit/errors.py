"""What goes wrong: the problems that checks report, and the errors that stop a job."""

import sys
import warnings
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNREADABLE = "unreadable"  # bad usage or bad input
    UNJUDGED = "unjudged"  # it may be right, but the emulator cannot say

    @property
    def exit_status(self) -> int:
        return list(Status).index(self)


def worst(statuses: Iterable[Status]) -> Status:
    """A certain failure outranks what cannot be read, which outranks what cannot be judged."""
    return min(set(statuses) - {Status.PASSED}, key=list(Status).index, default=Status.PASSED)


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong, and where."""

    file: Path
    cause: str
    hint: str = ""  # how to mend it
    line: int | None = None
    code: str = "wiring"  # the kind of check that found it
    details: tuple[str, ...] = ()  # lines of source to show under the message
    status: Status = Status.FAILED  # PASSED makes it a warning
    column: int | None = None
    message: str = field(init=False)  # the cause, then the hint

    def __post_init__(self) -> None:
        object.__setattr__(self, "message", f"{self.cause} {self.hint}".strip())

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else str(self.file)


@dataclass(frozen=True)
class Verdict:
    """The result of a check on one built folder, file or preset."""

    path: Path
    problems: tuple[Problem, ...] = ()
    warnings: tuple[Problem, ...] = field(default=(), kw_only=True)  # they do not fail it
    status: Status = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "status", worst(problem.status for problem in self.problems))

    @property
    def passed(self) -> bool:
        return self.status == Status.PASSED


class ShaderkitError(Exception):
    """Bad usage or bad input."""

    status = Status.UNREADABLE
    code = "input"

    def __init__(self, cause: str, hint: str = "", file: Path | str | None = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.hint, self.file, self.line = cause, hint, file, line

    @property
    def placed(self) -> str:
        """The cause with its place, for an error that is part of another."""
        return f"{self.file}{f':{self.line}' if self.line else ''}: {self.cause}" if self.file else self.cause

    def problem(self, otherwise: Path) -> Problem:
        """`otherwise` is its file if it names none."""
        return Problem(Path(self.file or otherwise), self.cause, self.hint, self.line, self.code, (), self.status)

    def __str__(self) -> str:
        return f"{self.placed} {self.hint}".strip()


class UnsupportedError(ShaderkitError):
    """The shader may well be right, but the emulator cannot judge it."""

    status = Status.UNJUDGED


class ShaderkitWarning(UserWarning):
    """The job was done, but perhaps not as it was meant."""


# The editor runs jobs side by side, and `warnings` cannot tell them apart.
LISTENER: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def warn(message: str) -> None:
    """Tell the user what was made of an input, from however deep in a job it is read."""
    if listener := LISTENER.get():
        return listener(message)
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("toolkit."):  # point at the API's caller
        frame, level = frame.f_back, level + 1
    return warnings.warn(message, ShaderkitWarning, stacklevel=level)


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name most like a mistyped one, whatever its case."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    return by_folded[matches[0]] if matches else None


def unknown(what: str, name: str, known: Iterable[str]) -> ShaderkitError:
    """The error for a name that is not one of the known ones."""
    names = sorted(known)
    guess = nearest(name, names)
    mend = f"Did you mean '{guess}'?" if guess else f"Choose from {', '.join(names)}."
    return ShaderkitError(f"unknown {what} {name!r}.", mend)
