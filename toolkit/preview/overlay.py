"""An overlay, lit: on the user's model in its own colours, or on the demo's village."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from toolkit.arrays import Bools, Floats, Ints, mix, normalize
from toolkit.emulator.godot import draw_spatial
from toolkit.files.images import Size
from toolkit.mesh import MATERIAL, BaseColor, Mesh
from toolkit.presets.maps import make_maps
from toolkit.presets.preset import Preset
from toolkit.preview.pictures import levels, resized
from toolkit.preview.shading import shading
from toolkit.raster.painted import Painted, solid_layers
from toolkit.raster.rasterizer import apply, projection_matrix, view_matrix
from toolkit.raster.scenes import SpatialScene, Surface
from toolkit.scenery.lighting import frame_mesh, light_surface
from toolkit.shapes.village import village
from toolkit.snow.shelter_map import bake_shelter
from toolkit.targets.godot.overlays import untinted
from toolkit.workers import Progress

SMALL = 640 * 360  # pixels; a picture up to this size is drawn twice as large, since a level is all edges


def overlay_painter(preset: Preset, size: Size, model: Painted | None, progress: Progress) -> Callable[[float], Ints]:
    values, (model, subject) = preset.values, level_of(model)
    drawn = (2 * size[0], 2 * size[1]) if size[0] * size[1] <= SMALL else size
    scene = frame_mesh(model.mesh, drawn, 0.9, subject)
    model = replace(model, mesh=scene.mesh)
    shelter = bake_shelter([model], values["snow_direction"], values["shelter_texel"], 2 * size[0], progress)
    scene = replace(scene, level={"level_amount": values["amount"], **shelter.uniforms})
    program, material = shading(preset, values, make_maps(preset))
    bare, is_glass = bare_surface(model, scene)

    def paint(time: float) -> Ints:
        coat = untinted(draw_spatial(program, material, replace(scene, time=time), holes=model.holes), values)
        alpha = np.asarray(coat.alpha) * (1 - is_glass)
        albedo, normal = (
            mix(getattr(bare, part), getattr(coat, part), alpha[..., None]) for part in ("albedo", "normal")
        )
        whole = replace(bare, albedo=albedo, normal=normalize(normal, -1), smoothness=alpha * coat.smoothness)
        return resized(levels(light_surface(whole, scene)), size)

    return paint


def level_of(model: Painted | None) -> tuple[Painted, Bools | None]:
    """What is drawn, and the vertices to frame if not all."""
    if model:
        return replace(model, mesh=_cropped(model.mesh)), None
    mesh = village()
    model = Painted(replace(mesh, others={MATERIAL: np.zeros((len(mesh.positions), 1))}), (BaseColor(),))
    return model, np.asarray((np.abs(mesh.positions[:, ::2]) < (13, 8)).all(1))


def _cropped(mesh: Mesh) -> Mesh:
    """A level that stands on ground out to the horizon, with that ground drawn in to where its detail is."""
    ground = mesh.positions[:, ::2]
    low, high = np.quantile(ground, [0.02, 0.98], axis=0)
    width = float((high - low).max())
    if not 0 < 10 * width < np.ptp(ground, axis=0).max():
        return mesh
    positions = mesh.positions.copy()
    positions[:, ::2] = ground.clip(low - width / 4, high + width / 4)
    return replace(mesh, positions=positions)


def bare_surface(model: Painted, scene: SpatialScene) -> tuple[Surface, Floats]:
    """The model as it is, and 1 at the pixels that show glass."""
    mesh, glass = scene.mesh, np.array([color.is_glass for color in model.colors])
    clip = apply(projection_matrix(scene) @ view_matrix(scene), mesh.positions.T)
    parts = np.zeros((*scene.size[::-1], 11), np.float32)
    for layer in solid_layers(clip, mesh.triangles, scene.size, "back", model.holes):
        shape = layer.interpolate(np.hstack([mesh.positions, mesh.normals]).T)
        flags = [glass[model.materials(layer)], layer.visible]
        parts += layer.image(np.vstack([shape, model.albedo(layer)[:3], *flags]).astype(np.float32))
    position, normal, albedo, matt = parts[..., :3], parts[..., 3:6], parts[..., 6:9], 0 * parts[..., 0]
    return Surface(parts[..., 10] > 0, position, albedo, normal, matt, matt), parts[..., 9]
