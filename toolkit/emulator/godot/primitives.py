"""Turns a mesh into its points or edges where a shader asks, and draws triangles in their order, as a GPU does."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from toolkit.arrays import Floats, Ints
from toolkit.emulator.godot.spatial import Staged, cull_mode, layer_numbers, shaded
from toolkit.emulator.values import Lanes, Value, each, floats, widen
from toolkit.language.tree import Program
from toolkit.mesh import Mesh
from toolkit.raster.rasterizer import RECT_TRIANGLES, RECT_UV, Fragments, rasterize, scene_triangles
from toolkit.raster.scenes import SpatialScene

SQUARE = RECT_UV[:, RECT_TRIANGLES.ravel()]  # the corners of its two triangles, anticlockwise if y runs down


def as_triangles(program: Program, scene: SpatialScene, staged: Staged) -> tuple[SpatialScene, Staged]:
    """A square for each point, or a strip for each edge of a wireframe. Other meshes stay as they are."""
    points = program.used & {"POINT_SIZE", "POINT_COORD"}  # any mention turns a mesh into its points
    if not points and "wireframe" not in program.render_modes:
        return scene, staged
    (inputs, vertices, clip), corners = staged, scene_triangles(scene)
    clip, pixel = widen(clip, len(scene.mesh.positions)), 2 / floats(scene.size)
    if points:
        sources = np.repeat(corners[:, [0, 2, 1]], 6)
        square = np.tile(SQUARE[:, ::-1] if cull_mode(program) == "front" else SQUARE, corners.size)
        offsets = (square - 0.5) * floats([1, -1]) * np.fmax(_at(vertices["POINT_SIZE"], sources), 1)
    else:
        sources, offsets = _strips(clip[:2] / clip[3] / pixel, corners)
    vertices, clip = each(lambda part: _at(part, sources), vertices), clip[:, sources].astype(float)
    clip[:2] += offsets * pixel * clip[3]
    if "POINT_SIZE" in points:
        vertices["POINT_COORD"] = square
    mesh = Mesh(scene.mesh.positions[sources], scene.mesh.normals[sources], np.arange(len(sources)).reshape(-1, 3))
    return replace(scene, mesh=mesh, transform=np.eye(4)), (inputs, vertices, clip)


def _at(part: Lanes, sources: Ints) -> Lanes:
    return part if part.shape[-1] == 1 else np.asarray(part.take(sources, axis=-1))


def _strips(pixels: Floats, triangles: Ints) -> tuple[Ints, Floats]:
    """The vertex at each corner, and its offset. A strip is a pixel wide, and faces as its triangle does."""
    ends = np.stack([triangles, np.roll(triangles, -1, 1)], axis=-1)
    x, y = pixels[:, ends[..., 1]] - pixels[:, ends[..., 0]]
    facing = np.sign(x[:, :1] * y[:, 1:2] - y[:, :1] * x[:, 1:2])
    across = np.nan_to_num(np.stack([y, -x]) / np.hypot(x, y) * facing)
    return ends[..., SQUARE[0].astype(int)].ravel(), (across[..., None] * (SQUARE[1] - 0.5)).reshape(2, -1)


def in_order(program: Program, scene: SpatialScene, staged: Staged) -> Iterator[tuple[Fragments, dict[str, Value]]]:
    """Each pixel's first fragment, then its second, and so on, with the variables that the fragment stage leaves."""
    (inputs, vertices, clip), sources = staged, scene_triangles(scene).ravel()
    x, y, z, w = widen(clip, len(scene.mesh.positions))[:, sources].astype(float)
    # The rasteriser gives the nearest triangle, so each is put at a depth that stands for its turn.
    corners = np.arange(len(sources))
    by_turn, behind = np.stack([x, y, corners // 3 / len(corners) * w, w]), None
    for _ in layer_numbers():
        fragments = rasterize(by_turn, corners.reshape(-1, 3), scene.size, cull_mode(program), behind)
        if not len(fragments):
            return
        behind = np.where(fragments.covered, fragments.image(fragments.depth[None])[..., 0], np.inf)
        depth = np.divide(*((part[fragments.corners] * fragments.weights).sum(0) for part in (z, w)))
        fragments = replace(fragments, depth=depth, corners=sources[fragments.corners])
        yield shaded(program, inputs, vertices, fragments.without(np.abs(depth) > 1 + 1e-6), clip)
