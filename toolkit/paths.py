"""Paths and names as people type them, and as every system can store them."""

import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from toolkit.errors import ShaderkitError

LONGEST_NAME = 64
WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def typed_path(name: str, typed: object, folder: Path, keep_links: bool = False) -> Path:
    """The absolute path for one that a file in `folder` gives, with either kind of slash."""
    if not isinstance(typed, str | Path) or not str(typed).strip() or re.search(r"[\x00-\x1f]", str(typed)):
        raise ShaderkitError(f"{name} must be a path in quotes, not {typed!r}.")
    follow = os.path.abspath if keep_links else os.path.realpath
    return Path(follow(folder / str(typed).replace("\\", "/")))


def relative(path: Path, folder: Path) -> str:
    """A path as a file in `folder` would give it."""
    return Path(os.path.relpath(path, folder) if path.anchor == folder.anchor else path).as_posix()


def shown(path: Path) -> Path:
    """A path as the user would type it: from the current folder when it lies within."""
    here = Path.cwd().resolve()
    return path.relative_to(here) if path.is_relative_to(here) else path


def as_on_disk(path: Path) -> Path:
    """Windows and macOS also find a path that is typed in another case."""
    if path.name in ("", "..") or not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on too long a name)
        return path
    with suppress(OSError):  # a folder may be entered, and yet not listed
        names = {name.casefold(): name for name in sorted(os.listdir(path.parent), key=path.name.__eq__)}  # noqa: PTH208
        return as_on_disk(path.parent) / names.get(path.name.casefold(), path.name)
    return path


def is_plain(name: str) -> bool:
    """Whether it is all letters and digits, of any script, with - and _ after the first."""
    return name[:1].isalnum() and all(char in "-_" or unicodedata.category(char)[0] in "LMN" for char in name)


def composed(name: str) -> str:
    """macOS may store a letter and its accent apart, where other systems and keyboards give one character."""
    return unicodedata.normalize("NFC", name)


def check_name(name: str, what: str = "a preset") -> str:
    """The name, if it is safe for a file and a folder on every system."""
    # A file's name may take 255 bytes, and most letters take three at most.
    if not (is_plain(name) and len(name) <= LONGEST_NAME and len(name.encode()) <= 3 * LONGEST_NAME):
        mend = f"Use up to {LONGEST_NAME} letters, digits, - and _, starting with a letter or digit."
        raise ShaderkitError(f"{name!r} cannot name {what}.", mend)
    if WINDOWS_DEVICE.fullmatch(name) or name.lower() == "shaderkit":
        owner = "shaderkit" if name.lower() == "shaderkit" else "Windows"
        raise ShaderkitError(f"{name!r} cannot name {what}: {owner} reserves it.", "Choose another name.")
    return name


def check_case(path: Path) -> None:
    """Refuses a path that only its case tells from another."""
    for other in path.parent.glob("*"):
        if other.name != path.name and other.name.casefold() == path.name.casefold():
            raise ShaderkitError(f"on Windows and macOS this is the same name as {path.name}.", "Rename it.", other)
