"""Reading textures as a GPU does.

Lanes come in 2x2 quads: top left, top right, bottom left, bottom right. That is what gives derivatives a meaning.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from toolkit.arrays import Floats, Ints, normalize, srgb_to_linear

BATCH = 1 << 13  # lanes filtered at a time, so that the temporaries stay in the cache
PAIR = np.array([[0], [1]])  # a level and the next


@dataclass(frozen=True, eq=False)
class Texture:
    pixels: Floats  # (height, width, 4) as stored, top row first
    repeat: bool = False
    nearest: bool = False
    mipmaps: bool = False
    top_only: bool = False  # the sampler passes over the mips, though the image has them
    srgb: bool = False  # red, green and blue are decoded to linear light, before filtering
    normal_map: bool = False  # its mips are brought back to unit length
    _variants: dict[frozenset[tuple[str, bool]], Self] = field(default_factory=dict, init=False, repr=False)

    def having(self, **state: bool) -> Self:
        """The same pixels, sampled another way. Asking again gives the same object, and so the same mip chain."""
        key = frozenset(item for item in state.items() if getattr(self, item[0]) != item[1])
        if key and key not in self._variants:
            self._variants[key] = replace(self, **state)  # type: ignore[arg-type]
        return self._variants.get(key, self)

    @cached_property
    def levels(self) -> list[Floats]:
        """The mip chain as stored, each level (4, height, width). Like Godot, it averages encoded values."""
        level = np.ascontiguousarray(self.pixels.transpose(2, 0, 1), np.float32)
        if self.top_only or not self.mipmaps:
            return [level]
        chain: list[Floats] = [level]
        steps = level * 255
        eight_bit = np.abs(steps - np.rint(steps)).max() < 1e-3
        while chain[-1][0].size > 1:
            half = _halve(chain[-1])
            if eight_bit:
                half = np.floor(half * 255 + 0.625) / 255  # halves round up
            if self.normal_map:
                unit = normalize(half[:3] * 2 - 1) * 0.5 + 0.5
                half[:3] = np.rint(unit * 255) / 255 if eight_bit else unit
            chain.append(half)
        return chain

    @cached_property
    def _atlas(self) -> "_Atlas":
        # Grey and opaque images are the usual case: filter each plane that varies once, and no other.
        stored = np.concatenate([_bordered(level, self.repeat).reshape(4, -1) for level in self.levels], axis=1)
        if self.srgb:
            stored[:3] = srgb_to_linear(stored[:3])
        twins = [next(j for j in range(i + 1) if j == i or np.array_equal(stored[i], stored[j])) for i in range(4)]
        varying = [i for i in sorted(set(twins)) if stored[i].min() != stored[i].max()]
        constant = sorted(set(twins) - set(varying))
        channels = [(varying + constant).index(twin) for twin in twins]
        heights, widths = np.array([level.shape[1:] for level in self.levels]).T
        ends = np.cumsum((heights + 2) * (widths + 2))
        origins = ends - (heights + 1) * (widths + 2) + 1
        sizes = np.array([widths, heights], np.float32)
        planes = stored if len(varying) == 4 else stored[varying]
        return _Atlas(planes, stored[constant, :1], channels, sizes, widths + 2, origins)


# What an empty slot gives.
WHITE, FLAT = (Texture(np.array([[color]], np.float32)) for color in ((1, 1, 1, 1), (128 / 255, 128 / 255, 1, 1)))


class _Atlas(NamedTuple):
    """Every level end to end, each inside a border of one texel, so that filtering needs no wrapping."""

    planes: Floats  # (planes, texels)
    constants: Floats  # (constants, 1)
    channels: list[int]  # which of the planes, and then of the constants, each channel is
    sizes: Floats  # (2, levels) width and height
    strides: Ints  # by level, from one row to the next
    origins: Ints  # where each level's texel (0, 0) is


def _bordered(level: Floats, repeat: bool) -> Floats:
    for axis in (1, 2):
        first, last = level.take([0], axis), level.take([-1], axis)
        level = np.concatenate([last, level, first] if repeat else [first, level, last], axis)
    return level


def _halve(level: Floats) -> Floats:
    """Means of 2x2 texels. An odd last row or column is dropped."""
    _, height, width = level.shape
    if height > 1:
        level = (level[:, 0 : height - 1 : 2] + level[:, 1::2]) * 0.5
    if width > 1:
        level = (level[:, :, 0 : width - 1 : 2] + level[:, :, 1::2]) * 0.5
    return level


def ddx(values: Floats) -> Floats:
    """The change of (..., lanes) over one pixel to the right."""
    if values.shape[-1] == 1:
        return np.zeros_like(values)
    return np.repeat(values[..., 1::2] - values[..., 0::2], 2, axis=-1)


def ddy(values: Floats) -> Floats:
    """The change of (..., lanes) over one pixel down."""
    change = np.zeros_like(values)
    if values.shape[-1] > 1:
        change[..., 0::4] = change[..., 2::4] = values[..., 2::4] - values[..., 0::4]
        change[..., 1::4] = change[..., 3::4] = values[..., 3::4] - values[..., 1::4]
    return change


def gradient_lod(texture: Texture, across: Floats, down: Floats) -> Floats:
    """The mip level for the given changes of uv, each (2, lanes), from one pixel to the next."""
    height, width = map(np.float32, texture.pixels.shape[:2])
    longest = np.maximum(*(np.square(u * width) + np.square(v * height) for u, v in (across, down)))
    # Drivers may approximate the logarithm. This is Mesa's, straight between powers of two: within 0.05 of a level.
    mantissa, exponent = np.frexp(np.maximum(longest, 1e-20))
    return np.asarray(mantissa + exponent.astype(np.float32) / 2 - 1)


def implicit_lod(texture: Texture, uv: Floats) -> Floats:
    """The mip level that each quad asks for, as (lanes,)."""
    if uv.shape[1] == 1:  # one point for all pixels, which no bias blurs
        return gradient_lod(texture, np.zeros_like(uv), np.zeros_like(uv))
    corner = uv[:, 0::4]
    return np.repeat(gradient_lod(texture, uv[:, 1::4] - corner, uv[:, 2::4] - corner), 4)


def sample(texture: Texture, uv: Floats, lod: Floats | float | None = None) -> Floats:
    """Filtered colours (4, lanes) at uv (2, lanes), with v running down. Without `lod`, the quads choose the level."""
    atlas = texture._atlas
    uv = np.asarray(uv, np.float32)
    last = len(atlas.origins) - 1
    if last and lod is None:
        lod = implicit_lod(texture, uv)
    levels = np.fmin(np.fmax(np.asarray(lod if last else 0, np.float32).reshape(-1), 0), last)
    lanes = uv.shape[1] if len(levels) == 1 else len(levels)
    if uv.shape[1] != lanes:
        uv = np.broadcast_to(uv, (2, lanes))

    colors = np.empty((len(atlas.planes) + len(atlas.constants), lanes), np.float32)
    colors[len(atlas.planes) :] = atlas.constants
    with np.errstate(invalid="ignore"):  # a NaN coordinate gives a NaN colour
        for start in range(0, lanes if len(atlas.planes) else 0, BATCH):
            batch = slice(start, start + BATCH)
            level = levels if len(levels) == 1 else levels[batch]
            colors[: len(atlas.planes), batch] = _between_levels(texture, uv[:, batch], level)
    return colors if atlas.channels == [0, 1, 2, 3] else colors.take(atlas.channels, axis=0)


def _between_levels(texture: Texture, uv: Floats, lod: Floats) -> Floats:
    uv = uv - np.floor(uv) if texture.repeat else uv.clip(0, 1)
    whole = np.floor(lod)
    share = lod - whole
    level = whole.astype(np.intp)
    if level.min() == level.max():
        level = level[:1]
    if not share.any():
        return _within_levels(texture, uv, level[None])[:, 0]
    both = _within_levels(texture, uv, level + PAIR)
    return _blend(both[:, 0], both[:, 1], share)


def _within_levels(texture: Texture, uv: Floats, levels: Ints) -> Floats:
    """(planes, n, lanes) for levels (n, lanes or 1). Few and large steps suit the few lanes of most reads."""
    atlas = texture._atlas
    stride = atlas.strides.take(levels, mode="clip")
    place = uv[:, None] * atlas.sizes.take(levels, axis=1, mode="clip")
    if not texture.nearest:
        place -= 0.5
    corner = np.floor(place)
    column, row = corner.astype(np.intp)
    index = row * stride + column + atlas.origins.take(levels, mode="clip")

    def texels(at: Ints) -> Floats:
        return atlas.planes.take(at, axis=1, mode="clip")

    if texture.nearest:
        return texels(index)
    x, y = place - corner
    below = index + stride
    return _blend(_blend(texels(index), texels(index + 1), x), _blend(texels(below), texels(below + 1), x), y)


def _blend(a: Floats, b: Floats, share: Floats) -> Floats:
    """A mix that overwrites b."""
    b -= a
    b *= share
    b += a
    return b
