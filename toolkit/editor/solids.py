"""The stage of a 3D effect: the mesh that `preview` would draw, its baked shelter, and where the camera starts."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from toolkit.arrays import Bools, smoothstep
from toolkit.editor.blobs import Json, packed_mesh, packed_texture
from toolkit.editor.pieces import Pieces
from toolkit.effects.effect import SNOW_MASK, Effect
from toolkit.files.images import as_rgba
from toolkit.files.png import quantize
from toolkit.mesh import bounds
from toolkit.parameters import Values
from toolkit.presets.preset import Preset
from toolkit.preview.job import open_mesh
from toolkit.preview.surface import boulders, coarser, heartland, imported
from toolkit.raster.painted import Painted
from toolkit.scenery.lighting import TO_SUN, frame_mesh
from toolkit.snow.recipe import Bake, input_files
from toolkit.textures.sampling import Texture
from toolkit.workers import Progress

FRAME = 4, 3  # a narrower view widens its lens to show the same
ROUGH_SIZE, ROUGH_RAYS = 192, 6


def solid_stage(preset: Preset, mesh: Path | None, pieces: Pieces, largest: int) -> Json:
    effect, values, files = preset.effect, preset.values, [mesh] if mesh else []
    if effect.domain == "overlay":
        model, stage = pieces.get("level", None, files, lambda _: _level(mesh))
        shelter = stage["mesh"]["data"].name, values["snow_direction"], values["shelter_texel"]
        return stage | pieces.get("shelter", shelter, files, partial(_sheltered, model, values, not mesh))
    if mesh or not (bake := preset.bake):
        return pieces.get("mesh", "surface.bump" in effect.flags, files, lambda _: _plain(effect, mesh))
    key = bake, values["snow_direction"], values["mask"], effect.maps, "surface.bump" in effect.flags, largest
    whole = partial(_baked, coarser(bake, largest if bake.size else min(largest, 1024), bake.rays), effect, values)
    roughly = partial(_baked, coarser(bake, ROUGH_SIZE, ROUGH_RAYS), effect, values)
    stage = pieces.get("bake", key, input_files(bake), whole, roughly)
    return stage | {"baked": {name: value for name, value in stage["baked"].items() if name not in preset.given}}


def _plain(effect: Effect, mesh: Path | None) -> Json:
    shape = open_mesh(mesh, colored=False)[0].mesh if mesh else boulders()
    return _framed(Painted(imported(shape, effect), ()), 0.84)[1]


def _baked(bake: Bake, effect: Effect, values: Values, progress: Progress) -> Json:
    from toolkit.snow.bake import bake_material

    baked = bake_material(bake, values, progress)
    subject = heartland(baked.mesh) if bake.is_terrain else None
    stage = _framed(Painted(imported(baked.mesh, effect), ()), 0.88, subject)[1] | {"baked": baked.values}
    if baked.mask is None:
        return stage
    image = next(image for image in effect.maps if image.name == SNOW_MASK)
    pixels = quantize(baked.mask, 8) / np.float32(255)
    return stage | {"maps": {SNOW_MASK: packed_texture(image.texture(as_rgba(pixels)))}}


def _level(mesh: Path | None) -> tuple[Painted, Json]:
    from toolkit.preview.overlay import level_of

    model, subject = level_of(open_mesh(mesh, colored=True)[0] if mesh else None)
    return _framed(model, 0.9, subject)


def _sheltered(model: Painted, values: Values, is_trodden: bool, progress: Progress) -> Json:
    from toolkit.snow.shelter_map import bake_shelter

    uniforms = bake_shelter([model], values["snow_direction"], values["shelter_texel"], progress=progress).uniforms
    uniforms |= dict(zip(("rest_x", "rest_y", "rest_z"), np.eye(4), strict=False))
    if is_trodden:
        uniforms |= footprints()
    textures = {name: packed_texture(one) for name, one in uniforms.items() if isinstance(one, Texture)}
    return {"uniforms": {name: uniforms[name] for name in uniforms if name not in textures}, "textures": textures}


def footprints() -> Json:
    """Someone has walked from the village's fence toward its houses."""
    left, top, width, texels = -1.5, 0.0, 11.0, 384
    x, z = np.meshgrid(*[(np.arange(texels) + 0.5) * (width / texels)] * 2)
    step = np.floor(z / 0.6)
    across = x - 2.6 - 1.1 * np.sin(0.22 * step) - 0.3 * (step % 2)
    depth = 1 - smoothstep(0.6, 1.2, np.hypot(across / 0.13, (z - 0.6 * step - 0.3) / 0.22))
    return {"trail_map": Texture(as_rgba(depth.astype(np.float32))), "trail_area": (left, top, width, 1 / texels)}


def _framed(model: Painted, fill: float, subject: Bools | None = None) -> tuple[Painted, Json]:
    scene = frame_mesh(model.mesh, FRAME, fill, subject)
    model, eye, back = replace(model, mesh=scene.mesh), scene.camera[:3, 3], scene.camera[:3, 2]
    points = scene.mesh.positions if subject is None else scene.mesh.positions[subject]
    distance = float((eye - (points.min(0) + points.max(0)) / 2) @ back)
    camera = {"target": eye - distance * back, "back": back, "distance": distance, "fov": scene.fov}
    camera["aspect"] = FRAME[0] / FRAME[1]
    return model, {"mesh": packed_mesh(model), "bounds": bounds([scene.mesh]), "camera": camera, "sun": TO_SUN}
