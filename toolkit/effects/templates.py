"""The texts in export/, from which a built folder's shaders and scenes are made.

A line that ends in `@if CONDITION` stays only where that holds, and `@if`, `@else` and `@end` on lines of their own do
the same for a block. A condition is flags, with `not`, `and` and `or`. `@include FILE` brings in another template, and
`@quote(FILE)` does so within a string. After that, each ${name} is filled in.
"""

import re
from collections.abc import Container, Mapping
from importlib import import_module
from pathlib import Path
from textwrap import indent

EXPORT = Path(str(import_module("toolkit.export").__file__)).parent.resolve()  # importlib.resources is slow to import
PLACEHOLDER = re.compile(r"\$\{([\w.:-]+)\}")
ALONE = re.compile(rf"^( *){PLACEHOLDER.pattern}\n|{PLACEHOLDER.pattern}", re.MULTILINE)


def template(*path: str) -> str:
    return EXPORT.joinpath(*path).read_text(encoding="utf-8")


def expand(path: Path, flags: Container[str]) -> str:
    def holds(condition: str) -> bool:
        return any(
            all((term.removeprefix("not ") in flags) != term.startswith("not ") for term in option.split(" and "))
            for option in condition.split(" or ")
        )

    def quoted(name: re.Match[str]) -> str:
        return expand(path.parent / name[1], flags).rstrip("\n").replace('"', r"\"")

    lines, blocks = [], []
    for line in path.read_text(encoding="utf-8").splitlines():
        text, _, condition = line.partition(" @if ")
        if line.startswith("@if "):
            blocks.append(holds(line[4:]))
        elif line == "@else":
            blocks[-1] = not blocks[-1]
        elif line == "@end":
            blocks.pop()
        elif all(blocks) and (not condition or holds(condition)):
            margin, _, name = text.partition("@include ")
            own = re.sub(r"@quote\((.+?)\)", quoted, text) + "\n"
            lines.append(indent(expand(path.parent / name, flags), margin) if name else own)
    return tidy("".join(lines))


def fill(text: str, parts: Mapping[str, object] = {}, /, **more: object) -> str:
    """A part that has a line to itself is indented as that line is, and takes the line away if it is empty."""
    parts = {**parts, **more}

    def part(found: re.Match[str]) -> str:
        value = str(parts[found[2] or found[3]]).rstrip("\n")
        return value if found[3] else indent(value, found[1]) + "\n" * bool(value)

    return ALONE.sub(part, text)


def tidy(text: str) -> str:
    """Without the runs of blank lines that dropped parts leave."""
    return re.sub(r"\n{3,}", "\n\n", text)
