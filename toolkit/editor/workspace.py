"""The presets and files that the page may name. It never gives a path that is taken on trust."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from toolkit.errors import ShaderkitError
from toolkit.mesh import MESH_SUFFIXES
from toolkit.paths import WINDOWS_DEVICE, composed, relative, typed_path
from toolkit.presets.find import BUILT_IN, find_preset, presets_in
from toolkit.project import find_project, preset_folder

PAGE = Path(__file__).with_name("page")
DROPPED = "dropped:"  # starts the page's name for a file that was dropped on it
UNSAFE = re.compile(r'[\x00-\x1f\\:*?"<>|]|[. ]$|^$')


@dataclass(frozen=True)
class Workspace:
    root: Path  # of the project
    drops: Path  # a temporary folder
    others: list[Path] = field(default_factory=list)  # presets outside the preset folder that the user has named
    last_read: dict[str, tuple[Path, str]] = field(default_factory=dict)  # each preset's file, and its last good text

    def presets(self) -> dict[str, Path]:
        """By the page's name for each: the project's, then the built-in ones that those do not hide."""
        own, project = presets_in(preset_folder()), find_project()
        for file in (*self.others, *(project.presets if project else ())):
            if isinstance(file, Path) and file not in own.values() and file.parent != BUILT_IN:
                own[relative(file, self.root)] = file
        return own | {name: file for name, file in presets_in(BUILT_IN).items() if name not in own}

    def preset(self, name: str) -> Path:
        if file := self.presets().get(composed(name)):
            return file
        raise ShaderkitError(f"there is no preset {name!r} in this project.")

    def admit(self, preset: str | Path) -> str:
        """The page's name for a preset that the user has named, wherever it lies."""
        self.others.append(file := find_preset(preset, [preset_folder()]))
        return next((name for name, known in self.presets().items() if known == file), file.stem)

    def drop_path(self, name: str) -> Path:
        """Where a dropped file is kept, by its path with forward slashes. What some system forbids becomes a _."""
        if len(name) > 200:
            raise ShaderkitError(f"the name {name[-40:]!r} is too long, with its folders.", "Shorten it.")
        parts = (UNSAFE.sub("_", part) for part in name.split("/"))
        return self.drops.joinpath(
            *(f"_{part}" if WINDOWS_DEVICE.fullmatch(part.split(".")[0]) else part for part in parts)
        )

    def located(self, name: object, named: Collection[Path] = ()) -> Path:
        """The file that the page means: a dropped one, one of the project's, or one that the preset has `named`."""
        if isinstance(name, str) and name.startswith(DROPPED):
            path = self.drop_path(name.removeprefix(DROPPED))
            if not path.is_file():
                raise ShaderkitError(f"{path.name} was dropped on an earlier run of the editor.", "Drop it again.")
        else:
            path = typed_path("a file", name, self.root)
        self.check_within(path, named)
        if not path.is_file():
            raise ShaderkitError("there is no such file.", "Give its path from the project's top.", path)
        if path.suffix.lower() in MESH_SUFFIXES:
            from toolkit.files.meshes import reading
            from toolkit.files.references import linked_files

            with reading(path):
                linked = [*linked_files(path)]
            for file in linked:
                self.check_within(file.resolve(), named, f"{path.name} uses a file that")
        return path

    def check_within(self, path: Path, named: Collection[Path], subject: str = "that file") -> None:
        if not (path in named or path.is_relative_to(self.root) or path.is_relative_to(self.drops)):
            raise ShaderkitError(f"{subject} lies outside the project.", "Drop it on the page, or copy it in.")

    def name_of(self, path: Path) -> str:
        with suppress(ValueError):
            return DROPPED + path.relative_to(self.drops).as_posix()
        return relative(path, self.root)

    def worded(self, message: object) -> str:
        """A message with dropped files by their own names, and the project's by their paths within it."""
        return (
            re.sub(rf"{re.escape(str(self.drops))}[/\\]\w+[/\\]?", "", str(message))
            .removeprefix(": ")
            .replace(f"{self.root}{os.sep}", "")
        )
