"""Godot's verdict on one shader, in each renderer of its game."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from toolkit.check.game import Game, Games, read_source
from toolkit.errors import Problem, ShaderkitError, Status
from toolkit.files.text import MAX_BYTES, read_bytes
from toolkit.language.godot import check_godot
from toolkit.language.godot.functions import TYPE_NAMES
from toolkit.language.godot.renderers import refusals
from toolkit.language.source import ShaderError, Source, suggest
from toolkit.language.tree import Program
from toolkit.targets.godot.paths import TEXT_RESOURCES

SHADER_SUFFIXES = (".gdshader", ".shader")
INCLUDE_SUFFIX = ".gdshaderinc"
BINARY_RESOURCES = (".res", ".scn", ".material", ".tex")
# The types of global uniform that project.godot and shaders name differently.
GLOBAL_TYPES = {"color": "vec4", "rect2": "vec4", "rect2i": "ivec4", "transform_2d": "mat3", "transform": "mat4"}


@dataclass(frozen=True)
class Compiled:
    problems: tuple[Problem, ...] = ()  # with the warnings
    scopes: dict[str, str] | None = None  # of each uniform, where they are known
    includes: frozenset[str] = frozenset()


def compile_shader(source: Source, game: Game) -> Compiled:
    if not source.text:  # Godot takes it as no shader
        return Compiled()
    file, includes = Path(source.name), set()

    def include(name: str, including: Source) -> Source | None:
        if found := game.include(name, including):
            includes.add(found.name)
        return found

    problems: dict[Problem, str] = {}
    programs = []
    for renderer, reason in game.renderers.items():
        try:
            programs.append(program := check_godot(source, game.version, include, renderer))
        except ShaderkitError as error:
            problems.setdefault(error.problem(file), reason)
            continue
        for wrong in _wrong_globals(program, game):
            problems.setdefault(replace(wrong, code="global"), reason)
        for refusal in refusals(program, renderer):
            status = Status.FAILED if refusal.fatal else Status.PASSED
            problems.setdefault(replace(refusal.error.problem(file), code="renderer", status=status), reason)
    scopes = {name: uniform.scope for program in programs for name, uniform in program.uniforms.items()}
    return Compiled(
        tuple(replace(problem, hint=f"{problem.hint} {reason}".strip()) for problem, reason in problems.items()),
        scopes if len(programs) == len(game.renderers) else None,
        frozenset(includes),
    )


def _wrong_globals(program: Program, game: Game) -> Iterator[Problem]:
    for name, uniform in program.uniforms.items():
        if uniform.scope != "global" or not game.is_project:
            continue
        span, type = uniform.variable.span, TYPE_NAMES[uniform.variable.type]
        if name not in game.globals:
            if not (is_added := game.added_by_scripts.get(name)):
                mend = suggest(name, game.globals, "Add it in Project Settings, under Globals, Shader Globals.")
                mend = mend if is_added is None else "That is right only if a script adds it."
                problem = ShaderError(span, f"project.godot has no global uniform '{name}'.", mend).problem(Path())
                yield replace(problem, status=Status.FAILED if is_added is None else Status.PASSED)
            continue
        (declared, entry), root = game.globals[name], game.files.root
        if GLOBAL_TYPES.get(declared, declared) != type:
            cause = f"project.godot declares the global uniform '{name}' as {declared}, not {type}."
            yield ShaderError(span, cause, "Change one of the two.").problem(Path())
        elif str(path := entry.value).startswith("res://") and not game.files.has(game.files.locate(str(path), root)):
            cause = f"the texture {path} of the global uniform '{name}' is missing."
            yield Problem(root / "project.godot", cause, "Restore it, or assign another.", entry.line)


def read_shader(path: Path) -> Source:
    suffix = path.suffix.lower()
    if suffix == INCLUDE_SUFFIX:
        raise ShaderkitError("an include is only a part of a shader.", "Name a shader that includes it.", path)
    if is_unity(path):
        mend = "'shaderkit verify' runs those that we export."
        raise ShaderkitError("this is a Unity shader, not Godot's.", mend, path)
    if suffix in TEXT_RESOURCES:
        raise ShaderkitError("this is a resource, not a shader's text.", "Name a .gdshader file.", path)
    if suffix in BINARY_RESOURCES:
        raise ShaderkitError("this is a binary resource.", "Save it in Godot as a .tres or .tscn file.", path)
    return read_source(path)


def load_shader(path: Path) -> Program:
    """A shader file, as its project's version of Godot and own renderer read it."""
    return load_source(read_shader(path), Games().of(path))


def load_source(source: Source, game: Game) -> Program:
    return check_godot(source, game.version, game.include, next(iter(game.renderers)))


def is_unity(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix != ".shader":
        return suffix in (".cginc", ".hlsl")
    return bool(re.search(rb'(?m)^\W{0,3}[ \t]*Shader\s*"', read_bytes(path, MAX_BYTES)))
