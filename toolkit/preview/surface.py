"""A surface effect, lit: on the user's mesh, on the preset's own with its baked shelter, or on generated boulders."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from toolkit.arrays import Bools, Floats, Ints
from toolkit.effects.effect import SNOW_MASK, Effect
from toolkit.emulator.godot import draw_spatial
from toolkit.files.images import Size
from toolkit.files.png import quantize
from toolkit.mesh import Mesh, joined, transformed, with_tangents
from toolkit.parameters import Values
from toolkit.presets.maps import make_maps
from toolkit.presets.preset import Preset
from toolkit.preview.pictures import levels, resized
from toolkit.preview.shading import shading
from toolkit.raster.scenes import SpatialScene
from toolkit.scenery.lighting import frame_mesh, light_surface
from toolkit.shapes.boulders import boulder
from toolkit.snow.recipe import Bake
from toolkit.workers import Progress

MOST_RAYS = 16
SMALL = 512 * 288  # pixels; a picture up to this size is drawn twice as large, or mipmaps blur the stone away


def surface_painter(preset: Preset, size: Size, mesh: Mesh | None, progress: Progress) -> Callable[[float], Ints]:
    values, fill, subject = dict(preset.values), 0.84, None
    maps: dict[str, Floats] = {}
    if mesh is None and (bake := preset.bake):
        from toolkit.snow.bake import bake_material  # most presets have no bake, and need not wait for this

        # No finer than the picture can show. Rays are the whole cost of a bake.
        baked = bake_material(coarser(bake, max(size[0] // 2, 256), MOST_RAYS), values, progress)
        mesh, maps = baked.mesh, {} if baked.mask is None else {SNOW_MASK: quantize(baked.mask, 8) / np.float32(255)}
        values |= baked.values
        fill, subject = (0.88, heartland(mesh)) if bake.is_terrain else (0.92, None)
    mesh = imported(mesh or boulders(), preset.effect)
    scene = frame_mesh(mesh, (2 * size[0], 2 * size[1]) if size[0] * size[1] <= SMALL else size, fill, subject)
    program, material = shading(preset, values, make_maps(preset, _texels_shown(scene, preset.effect, values)) | maps)

    def paint(time: float) -> Ints:
        return resized(levels(light_surface(draw_spatial(program, material, replace(scene, time=time)), scene)), size)

    return paint


def coarser(bake: Bake, size: int, rays: int) -> Bake:
    return replace(bake, size=min(bake.size or size, size), rays=min(bake.rays, rays))


def imported(mesh: Mesh, effect: Effect) -> Mesh:
    """The mesh with the tangents that an engine's importer gives it, unless its UVs have no area to take them from."""
    if "surface.bump" not in effect.flags or mesh.tangents is not None or mesh.uvs is None:
        return mesh
    tangents = with_tangents(mesh).tangents
    assert tangents is not None
    return replace(mesh, tangents=tangents) if tangents[mesh.triangles, :3].any(-1).all() else mesh


def heartland(terrain: Mesh) -> Bools:
    """The vertices near the middle. A terrain's cut edges are not worth showing."""
    ground = terrain.positions[:, ::2]
    distance = np.linalg.norm(ground - ground.mean(0), axis=1)
    return np.asarray(distance <= np.quantile(distance, 0.3))


def boulders() -> Mesh:
    def placed(seed: int, scale: float, x: float, z: float) -> Mesh:
        matrix = np.diag([scale, scale, scale, 1])
        matrix[[0, 2], 3] = x, z
        return transformed(boulder(seed, cells=round(8 + 14 * scale)), matrix)

    return joined([placed(0, 1, 0, 0), placed(1, 0.45, 1.45, 0.1), placed(2, 0.25, -1.05, 0.85)])


def _texels_shown(scene: SpatialScene, effect: Effect, values: Values) -> int:
    """The largest mip of its maps that the picture would use, to the nearest power of two."""
    distance = float(np.linalg.norm(scene.camera[:3, 3] - scene.mesh.positions.mean(0)))
    pixels_per_metre = scene.size[1] / (2 * distance * math.tan(math.radians(scene.fov / 2)))
    tilings = [abs(part) for name in effect.playing("tiling") for part in values[name]]
    tiles_per_metre = max(min(tilings, default=0), 1e-6)
    return int(2 ** max(round(math.log2(pixels_per_metre / tiles_per_metre)), 8))
