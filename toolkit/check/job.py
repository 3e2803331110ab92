"""Finds the shaders, includes, scenes and materials under some paths, and gives a verdict on each."""

import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from toolkit.check.game import VALUES, Games
from toolkit.check.includes import check_alone
from toolkit.check.materials import NEEDED, locate_part, missing_parts, stale_values
from toolkit.check.scenes import MAIN, SceneFile, read_scene
from toolkit.check.shaders import INCLUDE_SUFFIX, SHADER_SUFFIXES, Compiled, compile_shader, is_unity, read_shader
from toolkit.errors import Problem, ShaderkitError, Status, Verdict, unknown
from toolkit.paths import as_on_disk
from toolkit.targets.godot.paths import TEXT_RESOURCES, visible_files
from toolkit.targets.godot.resources import Reference


@dataclass(frozen=True)
class Checked(Verdict):
    """The verdict on one file, with what the reports show of it."""

    version: int = field(default=4, repr=False)  # of Godot
    renderers: tuple[str, ...] = field(default=(), repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    seconds: float = field(default=0.0, repr=False, compare=False)


def check(
    paths: Sequence[Path], godot: int | None = None, renderers: Sequence[str] = (), exclude: Sequence[str] = ()
) -> list[Checked]:
    """A verdict on each named file, on each under a folder that has a shader or a material, and on their shaders."""
    if godot not in (None, 3, 4):
        raise ShaderkitError(f"godot must be 3 or 4, not {godot!r}.")
    known = [*VALUES[4].values(), *VALUES[3].values()]
    if wrong := [name for name in renderers if name not in known]:
        raise unknown("renderer", wrong[0], known)
    checking = Checking(Games(godot, renderers), [_pattern(typed) for typed in exclude])
    found = {given: checking.files(given) for given in map(as_on_disk, paths or [Path()])}
    named = {given for given in found if not given.is_dir()}
    files = {os.path.abspath(file): file for each in found.values() for file in each}  # noqa: PTH100

    verdicts = {file: checking.verdict(file, file in named) for file in files.values() if not _is_include(file)}
    while checking.brought:
        file = files.setdefault(os.path.abspath(brought := checking.brought.pop()), brought)  # noqa: PTH100
        if file not in verdicts and not checking.is_excluded(file):
            verdicts[file] = checking.verdict(file, named=False)
    included = {os.path.abspath(name) for name in checking.includes}  # noqa: PTH100
    for key, file in files.items():
        if _is_include(file) and (file in named or key not in included):
            verdicts[file] = checking.verdict(file, named=True)
    if empty := [given for given in found if given not in named and not any(map(verdicts.get, found[given]))]:
        raise ShaderkitError("there is no Godot shader or material in this folder.", file=empty[0])
    return [verdict for verdict in verdicts.values() if verdict]


class Checking:
    """One run, in which each shader is compiled once however many materials use it."""

    def __init__(self, games: Games, excluded: Sequence[str]) -> None:
        self.games, self.excluded = games, excluded
        self.shaders: dict[Path, Compiled] = {}
        self.includes: set[str] = set()
        self.brought: list[Path] = []  # the shaders and materials that scenes use
        self.left_out: set[Path] = set()

    def files(self, given: Path) -> list[Path]:
        if not given.is_dir():
            return [] if self.is_excluded(given) else [given]
        suffixes = (*SHADER_SUFFIXES, INCLUDE_SUFFIX, *TEXT_RESOURCES)
        files = (file for file in visible_files(given, suffixes) if file.is_file())
        return [file for file in files if not (self.is_excluded(file, given) or self._is_foreign(file))]

    def is_excluded(self, file: Path, top: Path | None = None) -> bool:
        """By its path in its game, or below the folder that was named."""
        if not self.excluded:
            return False
        steps = [*self.games.of(file).files.steps(file), *(file.relative_to(top).parents[:-1] if top else ())]
        if any(step.match(pattern) for pattern in self.excluded for step in steps):
            self.left_out.add(file)
        return file in self.left_out

    def _is_foreign(self, file: Path) -> bool:
        """A .shader file is Godot 3's, unless it is Unity's. Godot 4 passes over it."""
        if file.suffix.lower() != ".shader":
            return False
        return (self.games.of(file).is_project and self.games.of(file).version == 4) or is_unity(file)

    def verdict(self, file: Path, named: bool) -> Checked | None:
        """None for a scene that was not named, and has nothing to check."""
        start, game, notes = time.perf_counter(), self.games.of(file), []
        found: list[Problem] = []
        try:
            if _is_include(file):  # which only Godot 4 has
                notes.append(check_alone(file, game if game.version == 4 else Games(4).of(file)))
            elif file.suffix.lower() not in TEXT_RESOURCES:
                found += self._shader(file).problems
            elif (scene := read_scene(file, always=named)).undeclared or scene.typed(NEEDED) or named:
                found += self._in_scene(scene)
            else:
                return None
        except ShaderkitError as error:
            found.append(error.problem(file))
        return Checked(
            file,
            tuple(problem for problem in dict.fromkeys(found) if problem.status != Status.PASSED),
            game.version,
            tuple(game.renderers),
            tuple(filter(None, notes)),
            time.perf_counter() - start,
            warnings=tuple(problem for problem in found if problem.status == Status.PASSED),
        )

    def _shader(self, file: Path) -> Compiled:
        if file not in self.shaders:
            try:
                is_resource = file.suffix.lower() in TEXT_RESOURCES
                source = read_scene(file).source(MAIN) if is_resource else read_shader(file)
                self.shaders[file] = compile_shader(source, self.games.of(file)) if source else Compiled()
            except ShaderkitError as error:
                self.shaders[file] = Compiled((error.problem(file),))
            self.includes |= self.shaders[file].includes
        return self.shaders[file]

    def _in_scene(self, scene: SceneFile) -> Iterator[Problem]:
        game, shaders = self.games.of(scene.path), {}
        yield from missing_parts(scene, game)
        for key, part in scene.typed(NEEDED).items():
            if source := scene.source(key):
                shaders[key] = compile_shader(source, game)
                self.includes |= shaders[key].includes
                yield from shaders[key].problems
            elif part.tag == "ext_resource" and "::" not in part.attributes["path"]:
                file = locate_part(part, scene, game)
                if file.suffix.lower() in (*SHADER_SUFFIXES, ".tres") and game.files.has(file):
                    self.brought.append(file)
                    shaders |= {key: self._shader(file)} if part.attributes["type"] == "Shader" else {}
        for material in scene.typed("ShaderMaterial").values():
            used = material.entries["shader"].value if "shader" in material.entries else None
            if isinstance(used, Reference) and used in shaders and (scopes := shaders[used].scopes) is not None:
                yield from stale_values(material, scopes, scene.path)


def _is_include(file: Path) -> bool:
    return file.suffix.lower() == INCLUDE_SUFFIX


def _pattern(typed: str) -> str:
    pattern = typed.replace("\\", "/").removeprefix("res://").removesuffix("/**").strip("/")
    if not Path(pattern).parts:
        raise ShaderkitError(f"cannot exclude {typed!r}.", "Give a name or a pattern, such as addons or '*_old.tscn'.")
    return pattern
