"""Baking one mask with a preset's snow, or the map of a level's shelter, to a file of its own."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from toolkit.errors import ShaderkitError, warn
from toolkit.files.atomic import is_among, write_files
from toolkit.files.gltf_colors import read_colored
from toolkit.files.images import IMAGE_SUFFIXES
from toolkit.files.meshes import used_files
from toolkit.files.png import encode_png
from toolkit.mesh import MESH_SUFFIXES
from toolkit.models.snow import RULE
from toolkit.options import AnyPath, SnowOptions
from toolkit.presets.maps import Studio, sources
from toolkit.presets.preset import Preset
from toolkit.presets.schema import BAKE_OPTIONS
from toolkit.project import open_preset
from toolkit.raster.painted import Painted
from toolkit.snow.bake import bake_file, check_up
from toolkit.snow.recipe import TERRAIN_KEYS, Bake
from toolkit.snow.shelter_map import MOST_TEXELS, bake_shelter
from toolkit.snow.snowfall import Rule
from toolkit.textures.sampling import Texture
from toolkit.words import listing
from toolkit.workers import Progress

MAP_KEYS = ("size", "occluders", "up")  # the options that an overlay's map has


def write_snow(
    source: AnyPath | None,
    output: Path,
    preset: AnyPath,
    settings: Mapping[str, Any],
    shelter_only: bool,
    options: SnowOptions,
    progress: Progress,
) -> Path:
    """Bake the snow on a heightmap or a mesh, or else on the preset's own, to an image or to a .glb's vertex colours.

    `settings` go on top of the preset, and `options`, such as extent and spread, on its [bake].
    """
    bits = options.pop("bits", None)
    effect = open_preset(preset).effect
    if effect.domain == "overlay":
        return _write_shelter_map(source, output, open_preset(preset, settings), {**options, "bits": bits}, progress)
    settings = {**settings, **{f"bake.{key}": value for key, value in options.items()}}
    patches = next((image for image in effect.maps if image.name == "snow_noise"), None)
    has_rule = {*RULE} <= effect.defaults.keys() and patches
    if not effect.has_shelter:
        raise ShaderkitError(f"{effect.title} has no snow mask.", "Name a preset whose effect has one.", preset)
    if not (has_rule or shelter_only):
        raise ShaderkitError(f"{effect.title} has a snow rule of its own.", "Add --shelter-only.", preset)
    chosen = open_preset(preset, settings | (_source_setting(Path(source)) if source else {}))
    if not (bake := chosen.bake):
        raise ShaderkitError(f"name a heightmap or a mesh: the preset {chosen.name} has none of its own.")
    if is_among(output, chosen.inputs):
        raise ShaderkitError("the bake reads this file, and would overwrite it.", "Give another name to -o.", output)
    rule = None
    if patches and not shelter_only:
        noise = Studio().pixels(patches, sources(chosen)[patches.name])
        rule = Rule(chosen.values, Texture(np.dstack([noise] * 4), repeat=True, mipmaps=True))
    elif "bake.drift" not in chosen.given:
        bake = replace(bake, drift=0)
    write_files({output: bake_file(bake, chosen.values, rule, output, bits, progress)})
    for key in TERRAIN_KEYS:
        if f"bake.{key}" in settings and not bake.is_terrain:
            warn(f"{key} is for heightmaps, and does nothing to a mesh.")
    if output.suffix.lower() in MESH_SUFFIXES and (bits or "bake.size" in settings):
        warn("size and bits are for images, and do nothing to vertex colours.")
    if rule and not (chosen.values["snow"] and chosen.values["snow_amount"]):
        warn(f"{chosen.name} has no snow, so the mask is black. Name another preset, or add --shelter-only.")
    return output


def _write_shelter_map(
    source: AnyPath | None, output: Path, preset: Preset, options: Mapping[str, Any], progress: Progress
) -> Path:
    if not source or Path(source).suffix.lower() not in MESH_SUFFIXES:
        cause = f"{preset.name} takes its shelter from a level's meshes."
        raise ShaderkitError(cause, f"Export the level as {', '.join(MESH_SUFFIXES)}, and name that file.", source)
    if output.suffix.lower() not in (".png", ".bytes"):
        raise ShaderkitError("a shelter's map is a PNG.", "End the name in .png, or for Unity in .bytes.", output)
    given = {key: BAKE_OPTIONS[key].check(options[key], Path()) for key in MAP_KEYS if key in options}
    bake = Bake(Path(source), **given)
    files = [Path(source), *bake.occluders]
    if is_among(output, [*preset.inputs, *(used for file in files for used in used_files(file))]):
        raise ShaderkitError("the bake reads this file, and would overwrite it.", "Give another name to -o.", output)
    models = [Painted(*read_colored(file, bake.up == "z")) for file in files]
    check_up(models[0].mesh, bake, preset.values)
    direction, texel = preset.values["snow_direction"], preset.values["shelter_texel"]
    shelter = bake_shelter(models, direction, texel, bake.size or MOST_TEXELS, progress)
    write_files({output: encode_png(shelter.saved)})
    if shelter.texel != texel:
        warn(f"the level is so large that a texel is {shelter.texel:g} m, not {texel:g}. For more, raise --size.")
    if idle := [key for key in options if key not in MAP_KEYS and options[key] is not None]:
        warn(f"a shelter's map has no use for {listing(idle)}.")
    return output


def _source_setting(source: Path) -> dict[str, str]:
    if source.suffix.lower() in MESH_SUFFIXES:
        return {"bake.mesh": str(source)}
    if source.suffix.lower() in IMAGE_SUFFIXES:
        return {"bake.heightmap": str(source)}
    raise ShaderkitError(
        "neither a heightmap nor a mesh that can be read.",
        f"Save a heightmap as {', '.join(IMAGE_SUFFIXES)}, or export a mesh as {', '.join(MESH_SUFFIXES)}.",
        source,
    )
