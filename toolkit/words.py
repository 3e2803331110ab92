"""Laying out text for people to read."""

from collections.abc import Sequence


def listing(names: Sequence[str]) -> str:
    """a, b and c"""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def pascal_case(name: str) -> str:
    return name.title().replace("_", "").replace("-", "")


def one_line(text: str) -> str:
    """A user's words, with nothing that could start a new line or steer a terminal."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def printable(text: str) -> str:
    """Text that can neither start a new line, steer a terminal nor spoil XML."""
    return "".join(each if each.isprintable() else " " if each == "\t" else ascii(each)[1:-1] for each in text)
