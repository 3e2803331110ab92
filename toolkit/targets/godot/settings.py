"""The only reader of project.godot. Each function reads that of the Godot project at or above a folder."""

import math
import os
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from toolkit.errors import ShaderkitError
from toolkit.files.text import read_text
from toolkit.targets.godot.resources import CALL, Entry, Variant, parse_resource, read_resource

VERSIONS = {4.0: 3, 5.0: 4}  # of Godot, by config_version
GLOBAL_TYPE = re.compile(r'"type"\s*:\s*"(\w+)"')
GLOBAL_VALUE = re.compile(r'\{[\s,]*"value"\s*:\s*(.*[^\s,])[\s,]*\}', re.DOTALL)  # once the type is taken out


def settings_file(folder: Path) -> Path | None:
    """A folder that is linked into a game is part of that game. Failing that, a link may lead into one."""
    starts = (Path(follow(folder)) for follow in (os.path.abspath, os.path.realpath))
    files = (place / "project.godot" for start in starts for place in (start, *start.parents))
    return next(filter(Path.is_file, files), None)


def setting(folder: Path, section: str, key: str) -> Variant:
    """None where there is no project, or it does not say. The keys before any heading are in the section ""."""
    entry = _section(folder, section).get(key)
    return entry.value if entry else None


def godot_version(folder: Path) -> int | None:
    """3 or 4, or None outside a project. A build must not guess, so a damaged file is an error."""
    if not (file := settings_file(folder)):
        return None
    entry = read_resource(file).entries("").get("config_version")
    config = entry.value if entry else 5.0  # Godot 4 opens an empty project.godot as its own
    if not isinstance(config, float) or config not in VERSIONS:
        raise ShaderkitError("is from neither Godot 3 nor Godot 4.", "Name the engine with --target.", file)
    return VERSIONS[config]


def time_rollover(folder: Path) -> float | None:
    """The longest loop that fits the project's clock, on each of its platforms. A damaged file is an error."""
    if not (file := settings_file(folder)):
        return None
    key, entries = "limits/time/time_rollover_secs", read_resource(file).entries("rendering")
    seconds = {key: 3600.0} | {name: entries[name].value for name in entries if name.partition(".")[0] == key}
    usable = (round(1000 * each) for each in seconds.values() if isinstance(each, float) and 0 < each < math.inf)
    return math.gcd(*usable) / 1000 or None


def global_entries(folder: Path) -> dict[str, tuple[str, Entry]]:
    """Each global uniform's type as Godot names it, such as "color", and its value as written."""
    found = {}
    for name, entry in _section(folder, "shader_globals").items():
        type = GLOBAL_TYPE.search(entry.text)
        if type and (rest := GLOBAL_VALUE.fullmatch(entry.text.replace(type[0], "", 1))):
            found[name] = type[1], replace(entry, text=rest[1])
    return found


def shader_globals(folder: Path) -> dict[str, tuple[str, Variant]]:
    """The same, with what each value stands for. A texture's value is its path."""
    return {
        name: (type, entry.numbers if CALL.fullmatch(entry.text) else entry.value)
        for name, (type, entry) in global_entries(folder).items()
    }


def _section(folder: Path, name: str) -> dict[str, Entry]:
    file = settings_file(folder)
    return _parse_section(read_text(file), file, name) if file else {}


@lru_cache(maxsize=8)  # a check asks again for each shader
def _parse_section(text: str, file: Path, name: str) -> dict[str, Entry]:
    """Parses no other section, and skips a damaged line: a merge conflict here is no reason to stop checking."""
    lines, inside = [], not name
    for line in text.split("\n"):  # the other sections' lines are left empty, so that an entry knows its own
        if heading := re.match(r"[ \t]*\[([\w./]+)\]", line):
            inside, line = heading[1] == name, line[heading.end() :]
        lines.append(line if inside else "")
    while True:
        try:
            return parse_resource("\n".join(lines), file).entries("")
        except ShaderkitError as error:
            lines[(error.line or 1) - 1] = ""
