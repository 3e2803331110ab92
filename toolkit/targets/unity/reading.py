"""Reads a Unity folder back as the engine would load it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from toolkit.arrays import Floats
from toolkit.effects.effect import Effect, prefix_of, prefixed
from toolkit.emulator.unity import stages
from toolkit.emulator.unity.canvas import draw_canvas
from toolkit.emulator.unity.programs import Platform, UnityShader, entry, is_surface
from toolkit.emulator.unity.spatial import draw_spatial
from toolkit.files.images import read_image
from toolkit.language.shaderlab import Block
from toolkit.language.tree import Program
from toolkit.parameters import Values
from toolkit.raster.scenes import CanvasScene, Surface
from toolkit.targets.base import Export
from toolkit.targets.unity.imports import import_problems, imported_texture, intended_import, read_import
from toolkit.targets.unity.materials import MaterialFile, material_values, read_material
from toolkit.targets.unity.metas import locate
from toolkit.targets.unity.properties import Stored, keywords_of, store
from toolkit.targets.unity.unemulated import unemulated, unemulated_settings
from toolkit.targets.unity.wiring import material_problems, meta_problems, shader_problems
from toolkit.textures.sampling import Texture

USUAL = Platform(linear=True, uv_at_top=True, flipped=True)
OPENGL = Platform(linear=False, uv_at_top=False, flipped=False)
# Direct3D drawing straight to the screen is the one case in which the copy of the screen is upside down.
CANVAS_WAYS = ((USUAL, "2D"), (OPENGL, "3D"), (Platform(linear=True, uv_at_top=True, flipped=False), "3D"))


def read_export(folder: Path, name: str, effect: Effect, urp: bool, texts: Mapping[str, str]) -> Export:
    path = folder / f"{name}.mat"
    material = read_material(path)
    shader = UnityShader(folder / f"{name}.shader", urp, texts)
    rows, switches = {row.name: row for row in effect.uniforms("unity")}, keywords_of(effect)
    programs = check_passes(shader, frozenset({*material.keywords, *switches.values()}))

    # Unity keeps values whose properties are gone, and ignores them.
    properties = shader.lab.properties
    slots = {slot: guid for slot, guid in material.textures.items() if guid and slot in properties}
    found = locate(slots.values(), folder)
    files = {slot: found[guid] for slot, guid in slots.items() if guid in found}
    settings = {slot: read_import(file) for slot, file in files.items()}
    maps = {image.unity_name: image for image in effect.maps}
    problems = [
        *meta_problems(folder),
        *material_problems(material, path, shader, effect, files),
        *shader_problems(shader, programs, effect),
        *(fault for slot in maps if slot in files for fault in import_problems(maps[slot], settings[slot])),
    ]

    numbers = _numbers(material, shader)
    values = _values(numbers, effect) | {key: keyword in material.keywords for key, keyword in switches.items()}
    imported: dict[tuple[str, int], tuple[object, stages.Imported]] = {}  # mipmaps are costly

    def texture(slot: str, picture: Floats | Path) -> stages.Imported:
        if (slot, id(picture)) not in imported:
            pixels = read_image(picture) if isinstance(picture, Path) else picture
            how = settings.get(slot) or intended_import(maps[slot])
            imported[slot, id(picture)] = picture, imported_texture(pixels, how, maps.get(slot))
        return imported[slot, id(picture)][1]

    def draw(scene: Any, changes: Values, pixels: Mapping[str, Floats]) -> dict[str, Floats | Surface]:
        changed, now = dict(numbers), {**values, **changes}
        for key in changes.keys() & rows.keys():
            store(changed, rows[key], changes[key])
        keywords = material.keywords - {*switches.values()} | {word for key, word in switches.items() if now[key]}
        pictures = files | {slot: pixels[image.name] for slot, image in maps.items() if image.name in pixels}
        textures = {slot: texture(slot, picture) for slot, picture in pictures.items()}
        shared = {
            name: changed[name] for name in (row.property_name for row in effect.globals("unity")) if name in changed
        }
        return _every_way(shader, stages.Material(changed, textures, frozenset(keywords), shared), scene, effect, now)

    images = {image.name: files[slot] for slot, image in maps.items() if slot in files}
    notes = (*unemulated(shader, programs, list(switches.values())), *unemulated_settings(material, path))
    return Export(tuple(shader.sources), path, values, images, tuple(problems), draw, notes)


def _numbers(material: MaterialFile, shader: UnityShader) -> Stored:
    """The material's numbers. A property's default stands in for what is missing or of another type."""
    defaults = {name: each.default for name, each in shader.lab.properties.items() if isinstance(each.default, tuple)}
    fitting = {name: value for name, value in material.numbers.items() if len(value) == len(defaults.get(name, value))}
    return defaults | fitting


def _values(numbers: Stored, effect: Effect) -> dict[str, Any]:
    """Every parameter. Numbers that make no value of its kind leave it at its default."""
    defaults = effect.defaults
    stored = material_values(numbers, effect)
    return defaults | {name: value for name, value in stored.items() if type(value) is type(defaults[name])}


def _every_way(
    shader: UnityShader, material: stages.Material, scene: Any, effect: Effect, values: Values
) -> dict[str, Floats | Surface]:
    ways: dict[str, Floats | Surface] = {}
    if effect.domain == "overlay":  # it has one pass
        material = with_component(material, scene.level, prefix_of(effect.name))
        platforms = (USUAL, OPENGL) if np.linalg.det(scene.transform) < 0 else (USUAL,)
        return {str(platform): draw_spatial(shader, material, scene, platform)[""] for platform in platforms}
    if isinstance(scene, CanvasScene):
        for platform, renderer in _canvas_ways(scene, shader.urp):
            name = f"{platform}, {renderer} renderer" if shader.urp else str(platform)
            ways[name] = draw_canvas(shader, material, scene, platform, renderer, values.get("pixels_per_unit") or 100)
        return ways
    # Each variant must be checked and run, so the scenes share them out: mirrored ones add a Gamma project, and the
    # rest add the other passes. With a keyword off there is less code, so one way is enough.
    whole, mirrored = all(values[name] for name in keywords_of(effect)), np.linalg.det(scene.transform) < 0
    for name, drawn in draw_spatial(shader, material, scene, USUAL, other_passes=whole and not mirrored).items():
        ways[f"{name} pass" if name else str(USUAL)] = drawn
    if whole and mirrored and not effect.raw:  # in Gamma, a raw effect works on other numbers
        ways[str(OPENGL)] = draw_spatial(shader, material, scene, OPENGL)[""]
    return ways


def with_component(material: stages.Material, level: Values, prefix: str) -> stages.Material:
    """With the globals that an overlay's component sets, and the holes that it copies from the material beneath."""
    given = prefixed(level, prefix)
    maps = {name: value for name, value in given.items() if isinstance(value, Texture)}
    numbers = {name: tuple(np.ravel(given[name])) for name in given.keys() - maps.keys()}
    material = replace(material, globals={**material.globals, **numbers}, global_textures=maps)
    if not level.get("cutout_level"):
        return material
    across, down, left, top = level["cutout_uv"]
    holes = {"_CutoutLevel": (level["cutout_level"],), "_CutoutMap_ST": (across, down, left, 1 - down - top)}
    textures = {**material.textures, "_CutoutMap": stages.Imported(level["cutout_map"])}
    return replace(material, numbers={**material.numbers, **holes}, textures=textures)


def _canvas_ways(scene: CanvasScene, urp: bool) -> Sequence[tuple[Platform, str]]:
    if scene.color[3] < 1 or scene.backdrop[..., 3].min() < 1:  # blending shows, and the model blends sRGB values
        ways = [(platform, "2D") for platform, _ in CANVAS_WAYS if not platform.linear]
    else:  # a sprite has no scale beside its size, so the scenes that try one are spared the other ways
        ways = list(CANVAS_WAYS if scene.scale == (1, 1) else CANVAS_WAYS[:1])
    return [way for way in ways if not scene.ambient or (urp and way[1] == "2D")]  # only that renderer lights sprites


def check_passes(shader: UnityShader, keywords: frozenset[str]) -> dict[Block, Program]:
    programs = {each: shader.program(each, USUAL, keywords) for each in shader.passes if each.program}
    for each, program in programs.items():
        for stage in ("surface",) if is_surface(each) else ("vertex", "fragment"):
            entry(program, each, stage)
    return programs
