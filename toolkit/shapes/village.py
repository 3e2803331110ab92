"""A low-poly village by a stream, painted in its vertex colours. It has eaves, a shed, a bridge and trees."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from toolkit.arrays import Floats, mix, normalize, smoothstep, srgb_to_linear
from toolkit.mesh import Mesh, face_normals, joined, transformed
from toolkit.parameters import color
from toolkit.textures.lattice import uniform

HALF, STREAM = 16.0, 6.5  # metres to the ground's edge, and the stream's x
WOOD, STONE, GLASS = "#6b4a32", "#8d8a85", "#2f4257"
# Where each stands, its turn in degrees, its width, height and depth, and the colours of its walls and its roof.
HOUSES = (
    ((-7.5, -3.5), 12, (5.0, 2.8, 4.0), "#e3cfa6", "#a3402f"),
    ((-0.5, -5.5), -6, (4.2, 4.4, 4.0), "#b9573f", "#46505e"),
    ((-11.0, 4.0), 80, (4.0, 2.5, 3.4), "#7f9bb0", "#6b4033"),
    ((12.0, -5.0), -35, (4.0, 2.6, 3.4), "#d9a441", "#5d6b4c"),
)
PINES = ((-13, -8), (-10, -11), (-5, -11), (2.5, -11), (10.5, -11), (13.5, -10.5), (13, 6), (10.8, 10), (-13, 11))


@cache
def village() -> Mesh:
    parts = [_ground(), *_placed(_shed(), (-3.2, 6.5), -8), *_placed(_bridge(), (STREAM, 1.5))]
    for place, turn, size, walls, roof in HOUSES:
        parts += _placed(_house(size, walls, roof), place, turn)
    for place, (scale, turn) in zip(PINES, uniform("pines", len(PINES), 2), strict=True):
        parts += _placed(_pine(), place, 90 * turn, 0.85 + 0.5 * scale)
    for place, scale in (((3, 8), 0.9), ((3.6, 9.2), 0.5), ((10, 4.5), 0.6), ((3.4, -1.8), 0.5)):
        parts += _placed(iter([_frustum((0, -0.3, 0), 1.1, 0.55, 1.1, STONE, 6)]), place, 40 * place[1], scale)
    return joined([*parts, *_placed(_fence(), (-6.5, 11.5), 4)])


def _height(x: Floats, z: Floats) -> Floats:
    hills = smoothstep(7, 16, -z) * (1.5 + 0.6 * np.sin(0.45 * x))
    return np.asarray(mix(-1.3, hills, smoothstep(0.7, 2.6, np.abs(x - STREAM - 0.9 * np.sin(0.3 * (z - 1.5))))))


def _faces(corners: Floats, colors: Floats) -> Mesh:
    """Flat triangles from their corners, (triangles, 3, 3), and one sRGB colour for all or one for each."""
    positions, triangles = corners.reshape(-1, 3).astype(np.float32), np.arange(corners.size // 3).reshape(-1, 3)
    normals = normalize(face_normals(positions, triangles), axis=1).repeat(3, axis=0)
    paint = srgb_to_linear(np.broadcast_to(colors, (len(triangles), 4))).repeat(3, axis=0)
    return Mesh(positions, normals, triangles, colors=paint.astype(np.float32))


def _ground() -> Mesh:
    x, z = np.meshgrid(*[np.linspace(-HALF, HALF, 65)] * 2)
    y = _height(x, z)
    # The outermost ring hangs straight down, as the side of a slab.
    grid = np.dstack([np.pad(x, 1, "edge"), np.pad(y, 1, constant_values=-2.2), np.pad(z, 1, "edge")])
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    corners = np.concatenate([np.stack(three, 2).reshape(-1, 3, 3) for three in ((a, b, c), (a, c, d))])
    corners = corners[np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).any(1)]
    (x, y, z), lowest = corners.mean(1).T[..., None], corners[..., 1:2].min(1)
    paint = np.where(np.abs(z - 1.5) < 1, color("#a88d62"), color("#5f8f45"))
    paint = np.where((y < -0.25) | (lowest < -2), color("#77614a"), paint)
    ground = _faces(corners, paint)
    x, z = ground.positions[:, ::2].T
    slopes = _height(x - 0.25, z) - _height(x + 0.25, z), 0.5 + 0 * x, _height(x, z - 0.25) - _height(x, z + 0.25)
    return replace(ground, normals=np.where(ground.normals[:, 1:2] > 0, normalize(np.array(slopes)).T, ground.normals))


def _loft(bottom: Floats, top: Floats, paint: str) -> Mesh:
    """A solid between two convex outlines, which run counter-clockwise as seen from beyond the top."""
    after, fan = np.roll(np.arange(len(top)), -1), np.arange(1, len(top) - 1)
    sides = (bottom, bottom[after], top[after]), (bottom, top[after], top)
    ends = (top[0 * fan], top[fan], top[fan + 1]), (bottom[0 * fan], bottom[fan + 1], bottom[fan])
    corners = np.concatenate([np.stack(three, 1) for three in (*sides, *ends)])
    return _faces(corners, np.array(color(paint)))


def _block(foot: tuple[float, ...], size: tuple[float, ...], paint: str) -> Mesh:
    outline = np.array([[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]]) * size / 2 + foot
    return _loft(outline, np.add(outline, (0, size[1], 0)), paint)


def _frustum(foot: tuple[float, ...], below: float, above: float, height: float, paint: str, sides: int = 8) -> Mesh:
    turns = np.arange(sides) * 2 * np.pi / sides
    ring = np.column_stack([np.sin(turns), 0 * turns, np.cos(turns)])
    return _loft(ring * below + foot, ring * above + np.add(foot, (0, height, 0)), paint)


def _beam(outline: list[tuple[float, float]], length: float, paint: str) -> Mesh:
    """An outline of (y, z), drawn out along x."""
    ends = np.column_stack([np.full(len(outline), length / 2), outline])
    return _loft(ends * (-1, 1, 1), ends, paint)


def _roof(width: float, height: float, depth: float, pitch: float, paint: str) -> Iterator[Mesh]:
    ridge, eaves, reach = height + pitch * depth / 2, height - pitch * 0.55, depth / 2 + 0.55
    yield _beam([(ridge, 0), (ridge + 0.2, 0), (eaves + 0.2, reach), (eaves, reach)], width + 0.8, paint)
    yield _beam([(eaves, -reach), (eaves + 0.2, -reach), (ridge + 0.2, 0), (ridge, 0)], width + 0.8, paint)


def _house(size: tuple[float, float, float], walls: str, roof: str) -> Iterator[Mesh]:
    width, height, depth = size
    back, ridge = -depth / 2, height + 0.35 * depth
    yield _beam([(-0.5, back), (height, back), (ridge, 0), (height, -back), (-0.5, -back)], width, walls)
    yield from _roof(width, height, depth, 0.7, roof)
    yield _block((0.25 * width, height, -0.6), (0.6, 2.1, 0.6), STONE)
    yield _block((-0.2 * width, 0, -back), (0.9, 1.8, 0.12), WOOD)
    for x, y in [(0.22, 1.0), *([(0.22, 2.8), (-0.2, 2.8)] if height > 4 else [])]:
        yield _block((x * width, y, -back), (0.9, 0.9, 0.08), GLASS)
        yield _block((x * width, y - 0.08, -back), (1.1, 0.08, 0.3), "#efe9dc")
    yield _block((width / 2, 1.0, 0), (0.08, 0.9, 0.9), GLASS)


def _shed() -> Iterator[Mesh]:
    yield from _roof(3.4, 2.3, 2.6, 0.4, "#8a5a3a")
    for x, z in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
        yield _block((1.6 * x, 0, 1.2 * z), (0.16, 2.35, 0.16), WOOD)
    yield _block((-0.6, 0, 0.2), (1.3, 0.7, 0.9), "#d6b453")
    yield _frustum((0.9, 0, 0.3), 0.36, 0.36, 0.9, "#94683f")
    yield _frustum((2.9, 0, 0.6), 0.36, 0.36, 0.9, "#94683f")


def _bridge() -> Iterator[Mesh]:
    yield _block((0, -0.08, 0), (6.0, 0.2, 2.4), "#94683f")
    for z in (-1.1, 1.1):
        yield _block((0, 0.9, z), (5.8, 0.1, 0.14), WOOD)
        yield from (_block((x, -1.4, z), (0.18, 2.45, 0.18), WOOD) for x in (-2.7, -0.9, 0.9, 2.7))


def _pine() -> Iterator[Mesh]:
    yield _frustum((0, -0.4, 0), 0.22, 0.18, 1.6, WOOD)
    for foot, radius in ((1.0, 1.7), (2.0, 1.3), (2.9, 0.9)):
        yield _frustum((0, foot, 0), radius, 0.9 * radius, 0.35, "#2b5a3a")
        yield _frustum((0, foot + 0.35, 0), 0.9 * radius, 0.02, 0.85 * radius, "#2f6540")


def _fence() -> Iterator[Mesh]:
    yield from (_block((x, 0, 0), (0.14, 1.0, 0.14), WOOD) for x in np.linspace(-3.5, 3.5, 6))
    yield from (_block((0, y, 0), (7.2, 0.1, 0.08), "#94683f") for y in (0.35, 0.72))


def _placed(parts: Iterator[Mesh], place: tuple[float, float], turn: float = 0, scale: float = 1) -> list[Mesh]:
    """Standing on the ground, or at the height of the banks over the stream."""
    (x, z), cos, sin = place, scale * np.cos(np.radians(turn)), scale * np.sin(np.radians(turn))
    y = max(float(_height(np.array(x), np.array(z))), 0)
    matrix = np.array([[cos, 0, sin, x], [0, scale, 0, y], [-sin, 0, cos, z], [0, 0, 0, 1]])
    return [transformed(part, matrix) for part in parts]
