"""Turns triangles into the lanes that a fragment shader runs on, and lanes back into pictures.

Clip space is OpenGL's: y up, and depth from -w at the near plane to w at the far one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from toolkit.arrays import Bools, Floats, Ints, normalize, ranges
from toolkit.raster.scenes import CanvasScene, SpatialScene, Surface

Cull = Literal["back", "front", "none"]  # fronts are counter-clockwise
Blend = Literal["mix", "add", "sub", "mul", "premul_alpha", "disabled"]

SUBPIXELS = 256  # GPUs snap vertices to this grid
RECT_UV = np.array([[0, 0, 1, 1], [0, 1, 1, 0]], np.float32)  # a 2D node's four corners
RECT_TRIANGLES = np.array([[0, 1, 2], [0, 2, 3]])


@dataclass(frozen=True, eq=False)
class Fragments:
    """Lanes in 2x2 quads. A quad lies in one triangle's plane; its lanes that show nothing only serve derivatives."""

    size: tuple[int, int]  # width, height
    pixels: Ints  # (2, lanes) column and row
    visible: Bools  # (lanes,)
    front: Bools  # (lanes,)
    order: Ints  # (lanes,) rises with the triangle's place in the mesh
    corners: Ints  # (3, lanes) the triangle's vertices
    weights: Floats  # (3, lanes) perspective-correct
    depth: Floats  # (lanes,) from -1 to 1
    lost: bool  # a vertex lay at NaN or infinity, and its triangles are left out

    @property
    def centres(self) -> Floats:
        """(2, lanes) in pixels from the top left."""
        return self.pixels.astype(np.float32) + 0.5

    @property
    def screen_uv(self) -> Floats:
        """(2, lanes) from 0 to 1, with y down."""
        return self.centres / np.array(self.size, np.float32)[:, None]

    @property
    def covered(self) -> Bools:
        """(height, width)"""
        return self.image(np.ones((1, 1), bool))[..., 0]

    def interpolate(self, values: Floats) -> Floats:
        """(components, vertices) to (components, lanes)."""
        values = np.ascontiguousarray(values, np.float32)
        first, second, third = (values.take(corner, axis=1) for corner in self.corners)
        return np.asarray(first + (second - first) * self.weights[1] + (third - first) * self.weights[2], np.float32)

    def image(self, values: NDArray[Any]) -> NDArray[Any]:
        """(components, lanes or 1) to (height, width, components), with zero where nothing is drawn."""
        width, height = self.size
        nowhere = width * height
        at = np.where(self.visible, self.pixels[1] * width + self.pixels[0], nowhere)
        picture = np.zeros((nowhere + 1, len(values)), values.dtype)
        for channel, row in zip(picture.T, values, strict=True):
            channel[at] = row
        return picture[:-1].reshape(height, width, len(values))

    def without(self, discarded: Bools) -> "Fragments":
        """The same lanes, with those that a shader discarded showing nothing."""
        return replace(self, visible=self.visible & ~discarded)

    def __len__(self) -> int:
        return len(self.visible)


def rasterize(
    clip: Floats, triangles: Ints, size: tuple[int, int], cull: Cull = "back", behind: Floats | None = None
) -> Fragments:
    """The nearest triangle at each pixel. `clip` is (4, vertices).

    With `behind`, a (height, width) picture of an earlier result's depth, it gives the layer behind that one.
    """
    width, height = size
    with np.errstate(all="ignore"):  # a shader may put a vertex anywhere, or nowhere
        corners, front, edges, scales, rows = _set_up(clip.astype(np.float64), triangles.T, size, cull)
        planes = (edges * (scales * clip[2, corners])[:, None]).sum(0)

        def depth_at(triangle: Ints, x: Ints, y: Ints) -> Floats:
            a, b, c = planes.take(triangle, axis=1)
            return np.asarray(a * (x + 0.5) + b * (y + 0.5) + c)

        triangle, x, y = scan(edges, rows, width)
        depth, pixel = depth_at(triangle, x, y), y * width + x
        depth[~(np.abs(depth) <= 1 + 1e-9)] = np.inf  # a post-process quad lies exactly on the near plane
        if behind is not None:
            depth[depth <= behind.reshape(-1)[pixel]] = np.inf
        nearest = np.full(width * height, 2.0)
        np.minimum.at(nearest, pixel, depth)
        wins = depth == nearest[pixel]
        owners = np.full((height + 1, width + 1), -1)
        owners[y[wins], x[wins]] = triangle[wins]

        triangle, x, y = _quads(owners)
        weights = np.empty((3, len(x)))
        for weight, plane in zip(weights, edges * scales[:, None], strict=True):
            a, b, c = plane.take(triangle, axis=1)
            weight[:] = a * (x + 0.5) + b * (y + 0.5) + c
        weights /= weights.sum(0)
        return Fragments(
            size,
            np.stack([x, y]),
            owners[y, x] == triangle,
            front[triangle],
            triangle,
            corners.take(triangle, axis=1),
            # On a 2D node, rounding once keeps UV.x the same down a column, which floor() would show.
            weights if len(triangles) <= len(RECT_TRIANGLES) else weights.astype(np.float32),
            depth_at(triangle, x, y),
            not np.isfinite(clip).all(),
        )


def _set_up(clip: Floats, corners: Ints, size: tuple[int, int], cull: Cull) -> tuple[Ints, Bools, Floats, Floats, Ints]:
    """For each triangle that may show: its corners, its facing, its edges, their scales and its range of rows.

    An edge (a, b, c) has ax + by + c positive inside, and times its scale that is the far corner's weight over w.
    Homogeneous coordinates keep this true for corners behind the camera, so nothing needs cutting at the near plane.
    """
    width, height = size
    x, y, z, w = clip
    points = np.stack([(x + w) * width / 2, (w - y) * height / 2, w])
    ahead = (z >= -w) & (w > 0)
    points = np.where(ahead, np.rint(points / w * SUBPIXELS) / SUBPIXELS, points)
    p, q, r = (points[:, corner] for corner in corners)
    edges = np.stack([np.cross(q, r, axis=0), np.cross(r, p, axis=0), np.cross(p, q, axis=0)])
    area = (edges[0] * p).sum(0)

    whole = ahead[corners].all(0)
    levels = np.ceil(points[1, corners] - 0.5)
    rows = np.clip([np.where(whole, levels.min(0), 0), np.where(whole, levels.max(0), height)], 0, height)
    shown = {"back": area < 0, "front": area > 0, "none": area != 0}[cull]
    keep = np.flatnonzero(shown & np.isfinite(area) & ahead[corners].any(0) & (rows[0] < rows[1]))
    corners, area = corners[:, keep], area[keep]
    scales = np.where(ahead, 1 / w, 1)[corners] / np.abs(area)
    return corners, area < 0, edges[:, :, keep] * np.sign(area), scales, rows[:, keep].astype(np.intp)


def scan(edges: Floats, rows: Ints, width: int) -> tuple[Ints, Ints, Ints]:
    """The triangle, column and row of every pixel centre in a triangle. Top and left edges count as inside."""
    triangle, y = ranges(rows[0], rows[1] - rows[0])
    left, right = np.zeros(len(y)), np.full(len(y), float(width))
    for edge in edges:
        a, b, c = edge.take(triangle, axis=1)
        offset = b * (y + 0.5) + c
        crossing = np.ceil(-offset / a - 0.5)
        left = np.where(a > 0, np.maximum(left, crossing), left)
        right = np.where(a < 0, np.minimum(right, crossing), right)
        right[(a == 0) & ((offset < 0) | ((offset == 0) & (b < 0)))] = 0
    start, stop = np.minimum(left, width).astype(np.intp), np.maximum(right, 0).astype(np.intp)
    span, x = ranges(start, np.maximum(stop - start, 0))
    return triangle[span], x, y[span]


def _quads(owners: Ints) -> tuple[Ints, Ints, Ints]:
    """The triangle, column and row of each lane: one quad for each triangle that shows in a 2x2 block."""
    rows, columns = owners.shape[0] // 2, owners.shape[1] // 2
    blocks = np.stack([owners[y::2, x::2][:rows, :columns] for y in (0, 1) for x in (0, 1)], axis=-1)
    first = blocks >= 0
    for lane in range(1, 4):
        for earlier in range(lane):
            first[..., lane] &= blocks[..., lane] != blocks[..., earlier]
    y, x, _ = np.nonzero(first)
    steps = np.array([[0, 1, 0, 1], [0, 0, 1, 1]])
    return np.repeat(blocks[first], 4), (2 * x[:, None] + steps[0]).ravel(), (2 * y[:, None] + steps[1]).ravel()


def apply(matrix: Floats, vectors: Floats, w: float = 1.0) -> Floats:
    """A (4, 4) matrix times points (3, n), or times directions with w = 0. Gives (4, n)."""
    return np.asarray(matrix[:, :3] @ vectors + matrix[:, 3:] * w)


def view_axes(back: Floats) -> Floats:
    """Rows right, up and back, for a level camera that looks against this unit vector."""
    right = normalize(np.cross([0, 1, 0], back))
    return np.array([right, np.cross(back, right), back])


def view_matrix(scene: SpatialScene) -> Floats:
    """World to camera."""
    return np.linalg.inv(scene.camera)


def projection_matrix(scene: SpatialScene) -> Floats:
    """Camera to clip space."""
    width, height = scene.size
    focus, near, far = 1 / np.tan(np.radians(scene.fov) / 2), scene.near, scene.far
    depth = [0, 0, (near + far) / (near - far), 2 * near * far / (near - far)]
    return np.array([[focus * height / width, 0, 0, 0], [0, focus, 0, 0], depth, [0, 0, -1, 0]])


def scene_triangles(scene: SpatialScene) -> Ints:
    """The mesh's triangles, turned over under a mirroring transform so that fronts stay fronts, as engines do."""
    return scene.mesh.triangles[:, [0, 2, 1] if np.linalg.det(scene.transform[:3, :3]) < 0 else [0, 1, 2]]


def world_normals(scene: SpatialScene) -> Floats:
    """The mesh's normals in the world, (3, vertices)."""
    return normalize(np.linalg.inv(scene.transform[:3, :3]).T @ scene.mesh.normals.T)


def spatial_fragments(scene: SpatialScene, world: Floats, cull: Cull = "back") -> Fragments:
    """The fragments of the scene's mesh with its vertices at `world`, (3, vertices)."""
    clip = apply(projection_matrix(scene) @ view_matrix(scene), world)
    return rasterize(clip, scene_triangles(scene), scene.size, cull)


def surface(
    fragments: Fragments,
    position: Floats,
    albedo: Floats,
    normal: Floats,
    smoothness: Floats | float,
    metallic: Floats | float,
    emission: Floats | float = 0.0,
    alpha: Floats | None = None,
    occlusion: Floats | float = 1.0,
) -> Surface:
    """A Surface from lanes. Vectors are (3, lanes), numbers (lanes,), and any may be the same for every lane."""
    place, color, unit = (fragments.image(np.asarray(x, np.float32)) for x in (position, albedo, normalize(normal)))

    def grey(lanes: Floats | float) -> Floats:
        return fragments.image(np.asarray(lanes, np.float32).reshape(1, -1))[..., 0]

    finish = grey(smoothness), grey(metallic)
    glow = fragments.image(np.asarray(emission, np.float32)) if np.any(emission) else 0.0
    share = 1.0 if alpha is None else grey(alpha)
    occluded = grey(1 - occlusion) if np.any(occlusion != 1) else 0.0
    return Surface(fragments.covered, place, color, unit, *finish, glow, fragments.lost, share, occluded)


def canvas_size(scene: CanvasScene) -> tuple[int, int]:
    return scene.backdrop.shape[1], scene.backdrop.shape[0]


def node_to_world(scene: CanvasScene) -> Floats:
    """From pixels past the node's top left corner to the 2D world, (4, 4)."""
    middle = scene.pan + np.divide(canvas_size(scene), 2 * scene.zoom)
    cos, sin = np.cos(scene.turn), np.sin(scene.turn)
    matrix = np.eye(4)
    matrix[:2, :2] = (cos, -sin), (sin, cos)
    matrix[:2, 3] = middle + matrix[:2, :2] @ (scene.rect[:2] - middle)
    return matrix


def canvas_projection(scene: CanvasScene) -> Floats:
    """The 2D world to clip space, (4, 4)."""
    scale = np.array([2, -2]) * scene.zoom / canvas_size(scene)
    matrix = np.diag([*scale, 1, 1])
    matrix[:2, 3] = np.array([-1, 1]) - scale * scene.pan
    return matrix


def canvas_fragments(scene: CanvasScene) -> Fragments:
    """The fragments of the node's rectangle. Interpolate RECT_UV for their UV."""
    corners = np.vstack([RECT_UV * np.reshape(scene.rect[2:], (2, 1)), np.zeros(4)])
    clip = apply(canvas_projection(scene) @ node_to_world(scene), corners)
    return rasterize(clip, RECT_TRIANGLES, canvas_size(scene), "none")


def blend_mode(render_modes: Sequence[str]) -> Blend:
    return next((blend for blend in get_args(Blend) if f"blend_{blend}" in render_modes), "mix")


def composite(backdrop: Floats, fragments: Fragments, color: Floats, blend: Blend = "mix") -> Floats:
    """The backdrop after `color`, (4, lanes), is blended onto it. As in an 8-bit target, colours stop at 0 and 1."""
    return np.clip(blended(backdrop, fragments, np.clip(color, 0, 1, dtype=np.float32), blend), 0, 1)


def blended(backdrop: Floats, fragments: Fragments, color: Floats, blend: Blend) -> Floats:
    """As `composite`, in a target of floats."""
    source = fragments.image(color)
    alpha = source[..., 3:]
    match blend:
        case "mix":
            result = source * alpha + backdrop * (1 - alpha)
            result[..., 3:] = alpha + backdrop[..., 3:] * (1 - alpha)
        case "add":
            result = backdrop + source * alpha
        case "sub":
            result = backdrop - source * alpha
        case "mul":
            result = backdrop * source
        case "premul_alpha":
            result = source + backdrop * (1 - alpha)
        case "disabled":
            result = source
    return np.where(fragments.covered[..., None], result, backdrop).astype(np.float32, copy=False)
