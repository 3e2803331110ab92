"""Where presets live, and what they may be called."""

import os
import re
import unicodedata
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from toolkit.errors import ShaderkitError, unknown
from toolkit.paths import check_name, composed, is_plain, typed_path

BUILT_IN = Path(str(import_module("toolkit.builtin_presets").__file__)).parent.resolve()
LATIN_ACCENT = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")


def presets_in(folder: Path) -> dict[str, Path]:
    """A folder's presets by name. shaderkit.toml is not one, nor is a hidden file."""
    found = sorted(path for path in folder.resolve().glob("*") if path.suffix.lower() == ".toml")
    return {composed(path.stem): path for path in found if path.name != "shaderkit.toml" and path.name[0] != "."}


def built_in_names() -> list[str]:
    return sorted(presets_in(BUILT_IN))


def is_built_in(file: Path) -> bool:
    return file.resolve().parent == BUILT_IN


def is_path(reference: str | Path) -> bool:
    return isinstance(reference, Path) or bool(re.search(r"[/\\]|\.toml$", reference, re.IGNORECASE))


def find_preset(reference: str | Path, folders: Sequence[Path] = (), child: Path | None = None) -> Path:
    """The file for a path, or for a name in `folders` or among the built-in presets.

    For the `extend` of a `child`, both start from its folder. It skips itself, so that lake.toml can extend lake.
    """
    start = child.parent if child else Path()
    if is_path(reference):
        file = typed_path("a preset", reference, start)
        if not os.path.lexists(file):
            beside = [path.name for path in presets_in(file.parent).values()]
            raise (
                unknown("preset file", file.name, beside) if beside else ShaderkitError("no such file.", file=reference)
            )
        return file
    known: dict[str, Path] = {}
    for folder in [start, *folders, BUILT_IN] if child else [*folders, BUILT_IN]:
        known = {name: file for name, file in presets_in(folder).items() if file != child} | known
    reference = composed(str(reference))
    if reference in known:
        return known[reference]
    if reference in presets_in(start):
        if child:
            return child
        raise ShaderkitError(f"unknown preset {reference!r}.", f"For the file in this folder, write {reference}.toml.")
    raise unknown("preset", reference, known)


def name_of(file: Path) -> str:
    """The name under which a file is built: 'Étang gelé.toml' gives Etang-gele. Other scripts stay as they are."""
    stem = composed(LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", file.stem)))
    words = "".join(char if is_plain(f"a{char}") else " " for char in stem).split()
    return check_name("-".join(words).lstrip("-_") or file.stem)
