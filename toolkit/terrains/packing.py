"""A preset's layers as the pairs of textures that terrain tools take."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from toolkit.arrays import Floats, Ints, linear_to_srgb, mix, normalize, saturate, srgb_to_linear
from toolkit.effects.effect import Map
from toolkit.errors import ShaderkitError, unknown
from toolkit.files.atomic import is_among, write_files
from toolkit.files.images import parse_size
from toolkit.files.png import encode_png, is_our_png, quantize
from toolkit.files.text import read_bytes
from toolkit.options import AnyPath, AnySize
from toolkit.parameters import Values
from toolkit.presets.maps import Studio, sources
from toolkit.presets.preset import Preset, layer_tables
from toolkit.project import open_preset
from toolkit.targets.detect import detect_target
from toolkit.targets.godot.imports import import_text
from toolkit.textures.normals import normal_map, unpack_normal
from toolkit.textures.seams import resized_tile

# How each tool's own packer ends the two names.
ENDINGS = {"terrain3d": ("alb_ht", "nrm_rgh"), "hterrain": ("albedo_bump", "normal_roughness")}
LARGEST = 8192
# Neither picture is imported as a normal map, which would lose its alpha.
PACKED = Map("packed", "color", "", "", compress=True, alpha="height")
Planes = dict[str, Floats]  # a layer's color, normal and orm, each (height, width, channels)


def write_packed(
    preset: AnyPath, tool: str, folder: Path, size: AnySize, settings: Mapping[str, Any] | None
) -> list[Path]:
    if (tool := str(tool).lower()) not in ENDINGS:
        raise unknown("tool", tool, ENDINGS)
    shape, chosen = parse_size(size, limit=LARGEST)[::-1], open_preset(preset, settings)
    pictures, version = {}, 3 if detect_target(folder) == "godot3" else 4
    for suffix, planes, tint, smoothness in _layers(chosen, shape):
        pair = _albedo_and_height(planes, tint), _normal_and_roughness(planes, smoothness, chosen.values, tool)
        for ending, pixels in zip(ENDINGS[tool], pair, strict=True):
            pixels[..., 3] = pixels[..., 3].clip(0, 254)  # or an opaque one gets another format than the rest
            pictures[folder / f"{chosen.name}{suffix}_{ending}.png"] = encode_png(pixels)
    if own := next((path for path in pictures if is_among(path, chosen.inputs)), None):
        raise ShaderkitError("the preset reads this file, and would overwrite it.", "Give another folder to -o.", own)
    if other := next((path for path in pictures if path.is_file() and not is_our_png(read_bytes(path, 64))), None):
        raise ShaderkitError("is there already, and shaderkit did not write it.", "Give another folder to -o.", other)
    imports = {Path(f"{path}.import"): import_text(PACKED, version).encode() for path in pictures}
    write_files({**{path: text for path, text in imports.items() if not path.exists()}, **pictures})
    return [*pictures]


def _layers(preset: Preset, shape: tuple[int, ...]) -> Iterator[tuple[str, Planes, Any, float]]:
    """Each that it has: the end of its name, its maps, its tint and its smoothness."""
    studio, parts, values = Studio(), sources(preset), preset.values
    maps = {image.name: image for image in preset.effect.maps if image.name in parts}

    def pixels(name: str) -> Floats:
        return resized_tile(np.atleast_3d(studio.pixels(maps[name], parts[name])), shape)

    if layer_tables(preset.effect, "stone").get("color") not in maps:
        raise ShaderkitError(f"{preset.effect.title} has no ground to pack.", 'Name a preset such as "snowy-rock".')
    for layer, suffix, tint, smoothness in (
        ("stone", "", f"{preset.effect.name}_color", "smoothness"),
        ("top", "_top", "top_color", "top_smoothness"),
    ):
        if (names := layer_tables(preset.effect, layer)).get("color") in maps:
            planes = {part: pixels(name) for part, name in names.items() if name in maps}
            yield suffix, planes, values.get(tint), values.get(smoothness, 0)
    if values.get("snow") and "snow_noise" in maps:
        drifts = pixels("snow_noise")
        hollows = 0.5 * saturate(0.6 - drifts) * values.get("snow_bumps", 0)
        white = mix(1, np.array(values.get("shade_color", (1, 1, 1))[:3], np.float32), 4 * hollows)
        bumps = normal_map(drifts[..., 0], 0.1 * values.get("snow_bumps", 0))
        planes = {"color": np.dstack([saturate(white), drifts]), "normal": bumps}
        yield "_snow", planes, values.get("snow_color"), values.get("snow_smoothness", 0)


def _albedo_and_height(planes: Planes, tint: Any) -> Ints:
    color = planes["color"]
    tinted = linear_to_srgb(
        srgb_to_linear(color[..., :3]) * srgb_to_linear(np.array(tint or (1, 1, 1), np.float32)[:3])
    )
    return quantize(np.dstack([tinted, color[..., 3] if color.shape[2] == 4 else np.full(color.shape[:2], 0.5)]), 8)


def _normal_and_roughness(planes: Planes, smoothness: float, values: Values, tool: str) -> Ints:
    shape = planes["color"].shape[:2]
    texels = np.moveaxis(planes.get("normal", np.full((*shape, 2), 0.5, np.float32)), 2, 0)
    normal = np.moveaxis(normalize(unpack_normal(texels, values.get("normal_strength", 1), least_z=0.1)), 0, 2)
    orm = planes.get("orm", np.ones((*shape, 2), np.float32))
    if tool == "terrain3d":  # which reads the occlusion from the normal's length
        normal *= 0.5 + 0.5 * np.sqrt(mix(1, orm[..., :1], values.get("occlusion_strength", 1)))
    return quantize(np.dstack([0.5 + 0.5 * normal, (1 - smoothness) * orm[..., 1]]), 8)
