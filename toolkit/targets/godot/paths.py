"""Which file Godot loads for a reference."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from toolkit.errors import ShaderkitError
from toolkit.files.text import read_bytes
from toolkit.paths import composed
from toolkit.targets.detect import project_root
from toolkit.targets.godot.resources import Section

TEXT_RESOURCES = (".tres", ".tscn")
UID = re.compile(rb"uid://\w+")
UID_IN_HEADING = re.compile(rb'\[gd_(?:scene|resource)[^\]]*( uid="[^"]*")')


class GameFiles:
    """The files under res://. Each is looked at once at most, so that a job on a whole game takes linear time."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.has, self._find = cache(self._has), cache(self._find_once)
        self._listing = cache(lambda folder: {composed(name) for name in os.listdir(folder)})  # noqa: PTH208 (speed)

    @cached_property
    def all(self) -> list[Path]:
        return list(visible_files(self.root, other_projects=False))

    @cached_property
    def _by_uid(self) -> dict[str, Path]:
        return {uid: file for file in reversed(self.all) if (uid := uid_of(file))}

    @cached_property
    def suffixes(self) -> set[str]:
        return {file.suffix for file in self.all}

    @cached_property
    def by_name(self) -> dict[str, list[Path]]:
        """By the name in lower case."""
        found: dict[str, list[Path]] = {}
        for file in self.all:
            found.setdefault(file.name.lower(), []).append(file)
        return found

    def locate(self, path: str, folder: Path, uid: str = "") -> Path:
        """For a file in `folder`. As in Godot, a uid outranks the path, which a move may have outdated."""
        return self._find(path, self.root if "://" in path else folder, uid)

    def _find_once(self, path: str, folder: Path, uid: str) -> Path:
        path = path.replace("\\", "/").partition("::")[0]
        uid = path if path.startswith("uid://") else uid
        named = Path(os.path.normpath(folder / re.sub("^res:/+", "", path)))  # one spelling for each file
        return self._by_uid.get(uid, named) if uid and not (self.has(named) and uid_of(named) == uid) else named

    def _has(self, file: Path) -> bool:
        """In this very case, on any system: an exported game minds it, even where the editor does not."""
        if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises on too long a name)
            return False
        return all(composed(step.name) in self._listing(step.parent) for step in [*self.steps(file)][::-1])

    def steps(self, file: Path) -> Iterator[Path]:
        """The file, and its folders within the game."""
        while file.name not in ("", "..") and file != self.root:
            yield file
            file = file.parent


def visible_files(top: Path, suffixes: tuple[str, ...] = ("",), other_projects: bool = True) -> Iterator[Path]:
    """As Godot does, it follows links, and leaves out what is hidden and folders with a .gdignore."""
    seen = set()
    for folder, folders, names in os.walk(top, followlinks=True):
        real, here = os.path.realpath(folder), Path(folder)
        is_apart = ".gdignore" in names or ("project.godot" in names and not other_projects)
        if real in seen or (is_apart and here != top):
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if name[0] != ".")
        wanted = (name for name in sorted(names) if name.lower().endswith(suffixes))
        yield from (here / name for name in wanted if name[0] != "." and not name.endswith((".import", ".uid")))


def locate(heading: Section, folder: Path) -> Path:
    """The file that a heading in a built folder names. The folder may have been copied, or be outside any game."""
    path, uid = heading.attributes.get("path", ""), heading.attributes.get("uid", "")
    beside, root = folder / path.rpartition("/")[2], project_root(folder)
    if not (uid or "://" in path):
        return folder / path
    if root is None:
        return beside if path.startswith("res://") else folder / path
    return beside if uid and uid_of(beside) == uid else GameFiles(root).locate(path, folder, uid)


def with_uid(data: bytes, replaced: Path) -> bytes:
    """A scene or material with the uid that Godot gave to the one that it replaces: scenes refer to it by that."""
    has_one = replaced.suffix in TEXT_RESOURCES and replaced.exists() and not UID_IN_HEADING.search(data)
    uid = UID_IN_HEADING.search(read_bytes(replaced)) if has_one else None
    return data.replace(b"]", uid[1] + b"]", 1) if uid else data


def uid_of(file: Path) -> str:
    """A text resource has it in its first heading, and most other files in a sidecar. A binary one hides it."""
    is_text = file.suffix in TEXT_RESOURCES
    for holder in [file] if is_text else [Path(f"{file}.import"), Path(f"{file}.uid")]:
        with suppress(ShaderkitError):
            start = read_bytes(holder, 1024)
            if found := UID.search(start.partition(b"]")[0] if is_text else start):
                return found[0].decode()
    return ""
