"""The text of a new preset, and changes to a preset's text that keep its comments and layout."""

import re
import tomllib
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import reduce
from itertools import groupby
from operator import getitem
from typing import Any

import tomlkit

from toolkit.effects.effect import Effect
from toolkit.files.toml import with_slashes
from toolkit.parameters import Values
from toolkit.presets.layers import FORMAT, HEADER
from toolkit.presets.values import spelled

STRING_OR_COMMENT = re.compile(r'''"""[\s\S]*?"""|\'\'\'[\s\S]*?\'\'\'|"(?:\\.|[^"\\])*"|'[^']*'|#.*''')
TEMPLATE = """\
# `shaderkit preset show {name}` lists every key, with its range and meaning.
format = {format}
{start}

[parameters]
# Take the # off a line to change it.
{examples}
"""


def start_text(start: Mapping[str, str]) -> str:
    """The lines that say what a preset starts from: `extend`, or `effect` and `style`."""
    return "\n".join(f"{key} = {spelled(value)}" for key, value in start.items())


def new_text(name: str, effect: Effect, values: Values, start: Mapping[str, str], taken: Collection[str]) -> str:
    """A file for a preset that so far only has its `start`. It suggests a few parameters, but not those `taken`."""
    rows = [row for row in effect.parameters if row.featured and row.name not in taken]
    lines = {f"# {row.name} = {spelled(values[row.name], row)}": row.meaning for row in rows}
    width = max(map(len, lines), default=0)
    examples = "\n".join(f"{line:{width}}  # {meaning}" for line, meaning in lines.items())
    return TEMPLATE.format(name=name, format=FORMAT, start=start_text(start), examples=examples)


def edited(text: str, values: Mapping[str, Any], unset: Collection[str] = ()) -> str:
    """The text with some keys taken out and others given TOML values. A comment beside a changed value stays."""
    text = with_slashes(text if text.endswith("\n") else text + "\n")
    for tables, keys in groupby((*unset, *values), _tables):
        table = document = tomlkit.parse(_with_table(text, tables))
        for inner in tables:
            table = table.setdefault(inner, tomlkit.inline_table())
        for key in keys:
            name = key.rpartition(".")[2]
            if key in values:
                table[name] = values[key]
            else:
                del table[name]
        text = tomlkit.dumps(document)
    return text


def line_of(text: str, key: str) -> str:
    """The line that gives a key, with its comment."""
    before, after = (Counter(edited(text, {}, unset).splitlines()) for unset in ([], [key]))
    return " ".join(line.strip() for line in before - after)


def commented_out(text: str, key: str, keeps_last: bool = False) -> str:
    """The text with a # before a key's lines, if they have a comment that taking the key out would lose.

    With `keeps_last`, the comment after the value does not count, as when the key only gets another.
    """
    before, after = (edited(text, {}, unset).splitlines(keepends=True) for unset in ([], [key]))
    count = len(before) - len(after)
    start = next((at for at, line in enumerate(after) if line != before[at]), len(after))
    lines = before[start : start + count]
    has_comment = any(found[0] == "#" for found in STRING_OR_COMMENT.findall("".join(lines[: count - keeps_last])))
    if has_comment and before[:start] + before[start + count :] == after:
        return "".join([*before[:start], *(f"# {line}" for line in lines), *after[start:]])
    return text


def _tables(key: str) -> list[str]:
    """The tables that a key lies within, the outermost first."""
    return key.split(".")[:-1] if "." in key or key in HEADER else ["parameters"]


def _with_table(text: str, names: list[str]) -> str:
    """The text with a heading for a table that it lacks. TOML allows none within an inline table."""
    table = tomllib.loads(text)
    with suppress(KeyError):
        reduce(getitem, names, table)
        return text
    longer = f"{text.rstrip()}\n\n[{'.'.join(names)}]\n"
    with suppress(tomllib.TOMLDecodeError):
        tomllib.loads(longer)
        return longer
    return text
