"""The backdrop, mesh and textures that trials are drawn with. None has a symmetry behind which a mistake could hide."""

from dataclasses import replace
from functools import cache

import numpy as np

from toolkit.arrays import Floats, mix, smoothstep
from toolkit.effects.effect import Map
from toolkit.mesh import Mesh, joined, transformed, with_tangents
from toolkit.shapes.solids import box, sphere
from toolkit.textures.lattice import uniform
from toolkit.textures.sampling import Texture

TEXTURE_SIZE = (64, 32)


def placement(at: Floats, turn: Floats, scale: tuple[float, float, float] = (1, 1, 1)) -> Floats:
    """A (4, 4) matrix that scales, turns by `turn` degrees about x, then y, then z, and moves."""
    matrix = np.diag([*scale, 1.0])
    for (a, b), angle in zip(((1, 2), (2, 0), (0, 1)), np.radians(turn), strict=True):
        matrix[[a, b]] = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) @ matrix[[a, b]]
    matrix[:3, 3] = at
    return matrix


@cache
def backdrop(size: tuple[int, int], holes: bool = False) -> Floats:
    """Soft discs on a slanted gradient, so that no two pixels look alike. Holes are empty stripes."""
    x, y = _grid(size)
    if holes:
        return np.asarray(backdrop(size) * ((2.3 * x + 1.4 * y) % 1 >= 0.5)[..., None])
    picture = mix(np.array([0.25, 0.4, 0.85]), np.array([0.95, 0.7, 0.35]), (0.7 * y + 0.3 * x)[..., None])
    for across, down, radius, *color in uniform("backdrop", 22, 6):
        distance = np.hypot((x - across) * size[0] / size[1], y - down) - (0.05 + 0.1 * radius)
        picture = mix(np.array(color), picture, smoothstep(-0.03, 0.03, distance)[..., None])
    picture[0, :4] = picture[1, :4]  # Godot 4's shaders read the second row there, since the light meter has the first
    return _stored(np.dstack([picture, np.ones_like(x)]))


@cache
def mesh() -> Mesh:
    """A ball and a slab, about 3 m across: soft and hard edges, colours, two UV sets, and tangents of both hands."""
    ball = transformed(sphere(1.0, cells=4), placement(np.array([-0.45, 0.1, 0.15]), np.array([11, 23, 7])))
    slab = transformed(box((1.5, 1.1, 1.7)), placement(np.array([0.75, -0.2, -0.25]), np.array([-17, 28, 12])))
    assert ball.uvs is not None and slab.uvs is not None
    # The UVs pass 0 and 1, where a texture that repeats parts from one that does not.
    whole = joined([replace(ball, uvs=1.4 * ball.uvs - 0.2), replace(slab, uvs=1.4 * slab.uvs[:, ::-1] - 0.2)])
    colors = 0.6 + 0.4 * np.sin(whole.positions @ (6 * uniform("vertex colours", 3, 4) - 3) + 1)
    uvs2 = 0.5 + whole.positions @ (uniform("second UVs", 3, 2) - 0.5)
    return with_tangents(replace(whole, colors=colors.astype(np.float32), uvs2=uvs2.astype(np.float32)))


@cache
def texture(map: Map) -> Texture:
    """Waves with some grain, for the mip levels to smooth. Every channel differs from every other."""
    x, y = _grid(TEXTURE_SIZE)
    waves = np.zeros((*x.shape, 4))
    for across, down in ((1, 0), (0, 1), (1, -2), (2, 1), (3, -1), (4, 3)):
        phase = uniform(f"{map.name} {across} {down}", 4)
        waves += np.sin(2 * np.pi * ((across * x + down * y)[..., None] + phase))
    pixels = 0.5 + 0.45 * np.tanh(0.45 * waves) + 0.06 * (uniform(map.name, *waves.shape) - 0.5)
    if map.kind == "color":  # a band so dark that it lies on the straight part of the sRGB curve
        pixels[..., :3] *= mix(0.04, 1, smoothstep(0.12, 0.3, np.abs(x - 0.4)))[..., None]
    if map.kind == "normal":
        tilt = 1.6 * (pixels[..., :2] - 0.5)
        z = np.sqrt(np.maximum(1 - np.square(tilt).sum(-1), 0))
        pixels = 0.5 + 0.5 * np.dstack([tilt, z, np.ones_like(z)])
    return map.texture(_stored(pixels))


def _grid(size: tuple[int, int]) -> tuple[Floats, ...]:
    return tuple(np.meshgrid(*((np.arange(side) + 0.5) / side for side in size)))


def _stored(pixels: Floats) -> Floats:
    """As an 8-bit image holds them."""
    return np.asarray(np.rint(pixels * 255).astype(np.float32) / 255)
