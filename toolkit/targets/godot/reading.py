"""Reads a Godot folder back as the engine would load it, and notes what is wired wrongly."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from toolkit.arrays import Floats
from toolkit.effects.effect import Effect, Map, prefix_of
from toolkit.emulator.godot import draw_spatial
from toolkit.emulator.godot.inputs import repeats
from toolkit.errors import Problem, ShaderkitError, nearest
from toolkit.files.text import read_bytes
from toolkit.language.constants import fold
from toolkit.language.godot import load_godot
from toolkit.language.tree import Program, Uniform
from toolkit.language.types import SAMPLER2D, Numeric
from toolkit.parameters import Values
from toolkit.raster.scenes import CanvasScene, Surface
from toolkit.targets.base import Export
from toolkit.targets.godot.helpers import draw_with_helpers
from toolkit.targets.godot.imports import import_problems, imported_texture, read_import
from toolkit.targets.godot.materials import preset_value, read_material, stored
from toolkit.targets.godot.overlays import draw_both, load_host
from toolkit.targets.godot.paths import locate
from toolkit.targets.godot.resources import Reference, Resource, Variant, read_resource
from toolkit.targets.godot.shaders import SUFFIXES
from toolkit.textures.sampling import Texture

# The outputs and render modes whose whole effect shows in what the emulator draws.
DRAWN = {"VERTEX", "UV", "COLOR", "ALBEDO", "NORMAL", "NORMAL_MAP", "NORMALMAP", "ROUGHNESS", "METALLIC"}
DRAWN |= {"EMISSION", "PROJECTION_MATRIX", "LIGHT"}
DRAWN_MODES = {"world_vertex_coords", "ensure_correct_normals", "blend_mix", "cull_back", "depth_draw_opaque"}


def read_export(folder: Path, name: str, effect: Effect, version: int, texts: Mapping[str, str]) -> Export:
    path = folder / f"{name}.tres"
    material = read_material(path)
    shader = _shader_of(material, path)
    program, prefix = load_godot(shader, version, texts), prefix_of(effect.name)
    includer = load_host(folder, name, prefix, texts) if effect.domain == "overlay" else None

    files = {key: material.external(entry.value) for key, entry in stored(material).items()}
    located = {key: locate(heading, folder) for key, heading in files.items() if heading}
    images = {key: file for key, file in located.items() if file.is_file() and key in program.uniforms}
    settings = {key: read_import(file, version) for key, file in images.items()}
    uniforms = _uniform_values(program, material)
    problems = [
        *_unloadable(folder),
        *_against_uniforms(program, material, path),
        *_against_table(program, effect, shader, path, set(files)),
    ]
    if shader.resolve() != (folder / (name + SUFFIXES[version])).resolve():
        problems.append(Problem(path, f"uses {shader}, not this folder's shader.", "Assign the folder's own."))
    for image in effect.maps:
        if image.name in images:
            problems += import_problems(image, images[image.name], settings[image.name], version)

    rows = {row.name: row for row in effect.uniforms(program.dialect)}
    imported: dict[tuple[str, int], Texture] = {}  # mipmaps are costly, and each picture is drawn many times

    @cache
    def in_compatibility() -> tuple[Program, Program]:
        renderer = "gl_compatibility"
        return load_godot(shader, version, texts, renderer), load_host(folder, name, prefix, texts, renderer)

    def draw(scene: Any, changes: Values, pixels: Mapping[str, Floats]) -> dict[str, Floats | Surface]:
        inputs: dict[str, Any] = dict(uniforms)
        for key in changes.keys() & rows.keys():
            inputs[key] = rows[key].choices.index(changes[key]) if rows[key].choices else changes[key]
        for key in images.keys() | pixels.keys():
            picture = pixels[key] if key in pixels else images[key]
            if (key, id(picture)) not in imported:
                known = next((image for image in effect.maps if image.name == key), None)
                imported[key, id(picture)] = imported_texture(picture, settings.get(key), known)
            inputs[key] = imported[key, id(picture)]
        if includer:
            own, host_program = in_compatibility() if scene.compatibility else (program, includer)
            return {**draw_both(own, host_program, prefix, inputs, scene)}
        host = draw_with_helpers if isinstance(scene, CanvasScene) else draw_spatial
        return {
            f"Godot {version}": host(program, {key: inputs[key] for key in inputs.keys() & program.uniforms}, scene)
        }

    values = effect.defaults
    for key in rows.keys() & uniforms.keys():
        if (value := preset_value(rows[key], uniforms[key])) is not None:
            values[key] = value
    return Export(
        (shader, *map(Path, dict.fromkeys([*program.includes, *(includer.includes if includer else ())]))),
        path,
        values,
        images,
        tuple(problems),
        draw,
        tuple(_unemulated(program, shader, {"ALPHA" if includer else "AO"})),
    )


def _shader_of(material: Resource, path: Path) -> Path:
    entry = material.entries("resource").get("shader")
    heading = material.external(entry.value) if entry else None
    if heading is None:
        raise ShaderkitError("names no shader file.", "Assign the folder's shader to the material.", path)
    return locate(heading, path.parent)


def _uniform_values(program: Program, material: Resource) -> dict[str, Variant]:
    """What the engine would use for each plain uniform: the material's value, or else the shader's default."""
    entries = stored(material)
    values: dict[str, Variant] = {}
    for name, uniform in program.uniforms.items():
        kind = uniform.variable.type
        if name in entries and _fits(uniform, entries[name].value) and isinstance(kind, Numeric):
            values[name] = entries[name].value
        elif isinstance(kind, Numeric) and not kind.is_matrix:
            parts = tuple(map(float, (uniform.default and fold(uniform.default)) or (0,) * kind.size))
            values[name] = parts[0] if kind.is_scalar else parts
    return values


def _fits(uniform: Uniform, value: Variant) -> bool:
    kind = uniform.variable.type
    if isinstance(value, Reference) or not isinstance(kind, Numeric):
        return isinstance(value, Reference) and kind == SAMPLER2D
    if isinstance(value, tuple):
        return len(value) == kind.components or (kind.components, len(value)) == (3, 4)  # a Color may fill a vec3
    return kind.is_scalar and isinstance(value, bool | float)


def _unloadable(folder: Path) -> Iterator[Problem]:
    """What keeps Godot from loading the folder's materials and scenes."""
    for path in sorted([*folder.glob("*.tres"), *folder.glob("*.tscn")]):
        if read_bytes(path, 3) == BOM_UTF8:
            yield Problem(path, "starts with a byte-order mark, which Godot cannot read.", "Save it as plain UTF-8.", 1)
        for part in read_resource(path).sections:
            if part.tag == "ext_resource" and not locate(part, folder).is_file():
                missing = part.attributes.get("path")
                yield Problem(path, f"names {missing}, which is missing.", "Restore it, or build again.", part.line)


def _against_uniforms(program: Program, material: Resource, path: Path) -> Iterator[Problem]:
    for name, entry in stored(material).items():
        uniform, value = program.uniforms.get(name), entry.value
        if uniform is None:
            guess = nearest(name, program.uniforms)
            mend = f"Did you mean '{guess}'?" if guess else "Remove the line."
            yield Problem(path, f"sets '{name}', but the shader has no such uniform.", mend, entry.line)
        elif isinstance(value, Reference) and value.kind == "ExtResource" and not material.external(value):
            yield Problem(path, f"'{name}' refers to {entry.text}, which no [ext_resource] declares.", line=entry.line)
        elif not _fits(uniform, value):
            yield Problem(path, f"'{name}' is {entry.text}, which does not fit the uniform's type.", line=entry.line)


def _against_table(program: Program, effect: Effect, shader: Path, material: Path, set_: set[str]) -> Iterator[Problem]:
    shared = {row.name for row in effect.globals(program.dialect)}
    for name in [row.name for row in effect.uniforms(program.dialect)] + [image.name for image in effect.maps]:
        if name not in program.uniforms:
            yield Problem(shader, f"has no uniform '{name}', which the effect needs.", "Restore it.")
        elif program.uniforms[name].scope == "global" and name not in shared:
            span = program.uniforms[name].variable.span
            message = f"'{name}' is a global uniform, so Godot ignores the material's value. Remove 'global'."
            yield Problem(Path(span.file), message, line=span.line)
    for image in effect.maps:
        if image.name not in set_ and not image.optional:
            yield Problem(material, f"has no texture for '{image.name}'.", f"Assign {image.name}.png.")
        if uniform := program.uniforms.get(image.name):
            span = uniform.variable.span
            yield from (
                Problem(Path(span.file), fault, line=span.line) for fault in _hint_faults(program, uniform, image)
            )


def _hint_faults(program: Program, uniform: Uniform, image: Map) -> Iterator[str]:
    hints = uniform.hints.keys()
    color_hint = "source_color" if program.dialect == "godot4" else "hint_albedo"
    if not image.srgb and hints & {"source_color", "hint_albedo", "hint_black_albedo"}:
        yield f"'{image.name}' must be read as it is stored, but is read as sRGB. Remove {color_hint}."
    if image.srgb and not hints & {"source_color", "hint_albedo", "hint_black_albedo"}:
        yield f"'{image.name}' is a colour, but is not read as sRGB. Add {color_hint}."
    if program.dialect == "godot4" and repeats(program, uniform) != image.repeat:
        fault, mend = ("smears", "repeat_enable") if image.repeat else ("wraps round", "repeat_disable")
        yield f"'{image.name}' {fault} past its edges. Give it the hint {mend}."


def _unemulated(program: Program, shader: Path, also_drawn: set[str]) -> Iterator[Problem]:
    yield from (Problem(shader, f"render_mode {mode}") for mode in program.render_modes if mode not in DRAWN_MODES)
    yield from (Problem(shader, f"writes {output}") for output in sorted(program.written - DRAWN - also_drawn))
    if "light" in program.functions:
        yield Problem(shader, "defines light()", line=program.functions["light"].span.line)
