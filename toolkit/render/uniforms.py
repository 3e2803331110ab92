"""The material that a user's settings describe, checked against the shader's own uniforms."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from toolkit.emulator.godot import Uniforms
from toolkit.emulator.godot.inputs import SCENE_HINTS, plain
from toolkit.emulator.values import DTYPES
from toolkit.errors import ShaderkitError, unknown
from toolkit.files.images import read_image
from toolkit.files.png import quantize
from toolkit.language.godot import resource_root
from toolkit.language.godot.functions import TYPE_NAMES
from toolkit.language.tree import Program, Uniform
from toolkit.language.types import SAMPLER2D, VEC3, VEC4, Array, Numeric, element_of
from toolkit.parameters import HEX_COLOR, color
from toolkit.targets.godot.imports import imported_texture, read_import, with_fixed_borders
from toolkit.targets.godot.settings import shader_globals
from toolkit.textures.sampling import Texture

NOUNS = {"float": "number", "int": "whole number", "uint": "whole number from 0 up", "bool": "true or false"}


def make_material(program: Program, shader: Path, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Global uniforms start from the project's values. A 2D node's own texture is called TEXTURE."""
    known = [*program.uniforms, *["TEXTURE"] * (program.shader_type == "canvas_item")]
    material: dict[str, Any] = {}
    for name, typed in {**_project_globals(program, shader), **settings}.items():
        if not known:
            raise ShaderkitError(f"has no uniforms, so '{name}' cannot be set.", file=shader)
        if name not in known:
            raise unknown("uniform", name, known)
        uniform = program.uniforms.get(name)
        if uniform and uniform.hints.keys() & SCENE_HINTS:
            mend = "For the screen, use --backdrop."
            raise ShaderkitError(f"{name} is filled by the engine, and cannot be set.", mend)
        if uniform and isinstance(element := element_of(uniform.variable.type), Numeric):
            material[name] = _numbers(uniform, element, typed)
        else:
            material[name] = _texture(name, typed, program, shader)
    return material


def unknown_globals(program: Program, material: Uniforms) -> dict[str, Any]:
    """Zeros, which a running game gives to the global uniforms that have no value."""
    return {
        name: (0,) * uniform.variable.type.components
        for name, uniform in program.uniforms.items()
        if uniform.scope == "global" and name not in material and isinstance(uniform.variable.type, Numeric)
    }


def named_files(program: Program, shader: Path, settings: Mapping[str, Any]) -> list[Path]:
    """Each file that a setting, or one of the project's global uniforms, may name."""
    typed = (*_project_globals(program, shader).values(), *settings.values())
    return [_file(one, shader) for one in typed if isinstance(one, str | Path)]


def material_warnings(program: Program, material: Uniforms) -> Iterator[str]:
    for name, uniform in program.uniforms.items():
        bounds = uniform.hints.get("hint_range")
        if name not in program.used:
            if name in material:
                yield f"the shader never reads '{name}'."
        elif name not in material:
            if element_of(uniform.variable.type) == SAMPLER2D and not uniform.hints.keys() & SCENE_HINTS:
                yield f"'{name}' has no texture, so it reads one plain colour, as in Godot. Use --set {name}=IMAGE."
            elif uniform.scope == "global":
                yield f"the global uniform '{name}' has no value, so it is zero. Use --set {name}=VALUE."
        elif bounds and not float(bounds[0]) <= material[name][0] <= float(bounds[1]):
            yield f"'{name}' is outside its hint_range of {bounds[0]:g} to {bounds[1]:g}."


def _project_globals(program: Program, shader: Path) -> dict[str, Any]:
    """Matrices are left out: Godot stores them in other shapes."""
    wanted = {name for name, uniform in program.uniforms.items() if uniform.scope == "global"} & program.used
    return {
        name: value
        for name, (type, value) in (shader_globals(shader.parent) if wanted else {}).items()
        if name in wanted and value not in (None, "") and not type.startswith(("mat", "transform"))
    }


def _numbers(uniform: Uniform, element: Numeric, typed: Any) -> tuple[float, ...]:
    name, type = uniform.variable.name, uniform.variable.type
    if (choices := _choices(uniform)) and isinstance(typed, str) and _components(typed, element) is None:
        if typed.casefold() not in choices:
            raise unknown(name, typed, choices)
        typed = choices[typed.casefold()]
    parts = _components(typed, element)
    if parts and len(parts) == 1 and not element.is_matrix:
        parts *= type.components
    if type == VEC4 and parts and len(parts) == 3 and uniform.hints.keys() & {"source_color", "hint_color"}:
        parts.append(1)
    if parts and len(parts) == type.components and all(_fits(part, element) for part in parts):
        return tuple(parts)

    declared = TYPE_NAMES[element] + (f"[{type.length}]" if isinstance(type, Array) else "")
    allowed = NOUNS[element.kind] if element.kind == "bool" else f"a {NOUNS[element.kind]}"
    if type.components > 1:
        allowed = f"a list of {type.components} values, each {allowed}" + ", or #rrggbb" * (type in (VEC3, VEC4))
    comma = "Write decimals with a point, not a comma." * bool(re.fullmatch(r"-?\d+,\d+", str(typed)))
    raise ShaderkitError(f"the {declared} '{name}' must be {allowed}, not {typed!r}.", comma)


def _choices(uniform: Uniform) -> dict[str, int]:
    """From hint_enum("Slow", "Fast:10", "Faster"), in which numbers count on from the last one given."""
    choices, number = {}, -1
    for option in uniform.hints.get("hint_enum", ()):
        label, _, given = str(option).strip('"').partition(":")
        number = int(given) if re.fullmatch(r"\s*-?\d{1,10}\s*", given) else number + 1
        choices[label.strip().casefold()] = number
    return choices


def _components(typed: Any, element: Numeric) -> list[float] | None:
    """From numbers, bools, colours and lists of them, or from text such as .5 or vec2(1, 2)."""
    if isinstance(typed, list | tuple):
        parts = [_components(part, element) for part in typed]
        return [number for part in parts for number in part or ()] if all(parts) else None
    if isinstance(typed, int | float):
        return [typed]
    text = str(typed).strip().lower()
    if element in (VEC3, VEC4) and text.startswith("#") and HEX_COLOR.fullmatch(text):
        return list(color(text)[: element.size])
    if inner := re.fullmatch(r"\w*[(\[](.*)[)\]]", text):
        text = inner[1]
    if "," in text:
        return _components(text.split(","), element)
    try:
        return [float({"true": "1", "false": "0"}.get(text, text))]
    except ValueError:
        return None


def _fits(number: float, element: Numeric) -> bool:
    if element.kind == "float":
        return abs(number) <= float(np.finfo(np.float32).max)
    if element.kind == "bool":
        return number in (0, 1)
    limits = np.iinfo(np.dtype(DTYPES[element.kind]).name)
    return limits.min <= number <= limits.max and number == int(number)


def _file(typed: str | Path, shader: Path) -> Path:
    text, root = str(typed).replace("\\", "/"), resource_root(shader) or shader.parent
    return root / text.removeprefix("res://") if text.startswith("res://") else Path(text)


def _texture(name: str, typed: Any, program: Program, shader: Path) -> Texture:
    if isinstance(typed, str) and typed.startswith("#") and HEX_COLOR.fullmatch(typed):
        return plain(tuple(round(255 * part) for part in color(typed)))
    if name in program.uniforms and (element := element_of(program.uniforms[name].variable.type)) != SAMPLER2D:
        raise ShaderkitError(f"the {TYPE_NAMES[element]} '{name}' can only be set to one colour, as #rrggbb.")
    if not isinstance(typed, str | Path) or not typed:
        raise ShaderkitError(f"the texture '{name}' must be an image file or #rrggbb, not {typed!r}.")
    return read_texture(_file(typed, shader), program)


def read_texture(path: Path, program: Program) -> Texture:
    """An image as Godot imports it. With no .import file beside it, it has mipmaps in 3D only."""
    pixels = read_image(path)
    settings = read_import(path, 3 if program.dialect == "godot3" else 4)
    if path.suffix.lower() != ".exr":  # Godot keeps 8 bits of any other format
        pixels = quantize(pixels, 8) / np.float32(255)
        pixels = with_fixed_borders(pixels) if settings["process/fix_alpha_border"] else pixels
    if not settings.entries:
        return Texture(pixels, mipmaps=program.shader_type == "spatial")
    return imported_texture(pixels, settings, None)
