"""Shader text, places in it, and the errors that point at those places."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from toolkit.errors import Problem, ShaderkitError, Status, UnsupportedError, nearest

EXCERPT_WIDTH = 120


@dataclass(frozen=True)
class Source:
    """A file's text, or a part of it that begins on `first_line`."""

    name: str
    text: str
    first_line: int = 1

    @cached_property
    def line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.text)]

    def __repr__(self) -> str:
        return f"Source({self.name!r})"


class Span(NamedTuple):
    """The characters `source.text[start:end]`. Lines and columns count from 1."""

    source: Source
    start: int
    end: int

    @property
    def file(self) -> str:
        return self.source.name

    @property
    def line(self) -> int:
        return self.source.first_line + bisect_left(self.source.line_ends, self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def to(self, last: "Span") -> "Span":
        """From here to the end of `last`, unless an include or a macro lies between them."""
        if last.source is self.source and last.end > self.end:
            return tuple.__new__(Span, (self.source, self.start, last.end))  # as Span(...), in half of the time
        return self

    def excerpt(self) -> str:
        """The first line of the span, with carets under it."""
        before = self.source.text[self.start - self.column + 1 : self.start]
        after = self.source.text[self.start : self.start + EXCERPT_WIDTH].partition("\n")[0].rstrip()
        before = before.lstrip()[-EXCERPT_WIDTH // 2 :]
        carets = "^" * max(1, min(self.end - self.start, len(after)))
        return f"    {_printable(before + after)}\n    {' ' * len(before)}{carets}"


class LocatedError(ShaderkitError):
    """Prints as `file:line:column: message`, the source line, a caret and the hint."""

    code = "shader"

    def __init__(self, span: Span, message: str, hint: str = "") -> None:
        super().__init__(message, hint, span.file, span.line)
        self.span, self.args = span, (span, message, hint)  # so that it survives a trip between processes

    def problem(self, otherwise: Path) -> Problem:
        details = tuple(line[4:] for line in self.span.excerpt().split("\n"))
        return replace(super().problem(otherwise), details=details, column=self.span.column)

    def __str__(self) -> str:
        text = f"{self.file}:{self.line}:{self.span.column}: {_printable(self.cause)}\n{self.span.excerpt()}"
        return f"{text}\n    {self.hint}" if self.hint else text


class ShaderError(LocatedError):
    """The engine would refuse this shader."""

    status = Status.FAILED


class UnknownNameError(ShaderError):
    """Nothing of this name is declared. A caller that stands in for an engine's include files may know better."""

    name = ""


class UnsupportedShaderError(LocatedError, UnsupportedError):
    """The engine may well accept this shader, but we cannot judge it."""


def _printable(text: str) -> str:
    """A shader's text must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def past_limit(span: Span, what: str, limit: int) -> UnsupportedShaderError:
    return UnsupportedShaderError(span, f"more than {limit:,} {what}, which is the limit.", "Simplify the shader.")


def suggest(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """The mend for a mistyped name."""
    names = sorted(known)
    guess = nearest(name, [other for other in names if sorted(other) == sorted(name)] or names)  # swapped letters first
    close = guess and SequenceMatcher(None, name.lower(), guess.lower()).ratio() > 0.6
    return f"Did you mean '{guess}'?" if close else otherwise
