"""Reading textures as a GPU does.

Lanes come in 2x2 quads: top left, top right, bottom left, bottom right. That is what gives derivatives a meaning.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from toolkit.arrays import Floats, Ints, normalize, srgb_to_linear

BATCH = 1 << 14  # lanes filtered at a time, so that the temporaries stay in the cache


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
        border = ((0, 0), (1, 1), (1, 1))
        padded = [np.pad(x, border, "wrap") if self.repeat else np.pad(x, border, "edge") for x in self.levels]
        planes = np.concatenate([level.reshape(4, -1) for level in padded], axis=1)
        if self.srgb:
            planes[:3] = srgb_to_linear(planes[:3])
        # Grey and opaque images are the usual case: filter each plane that varies once, and no other.
        twins = [next(j for j in range(i + 1) if j == i or np.array_equal(planes[i], planes[j])) for i in range(4)]
        varying = [i for i in sorted(set(twins)) if planes[i].min() != planes[i].max()]
        heights, widths = np.array([level.shape[1:] for level in self.levels], np.float32).T
        starts = np.cumsum([0] + [level[0].size for level in padded[:-1]])
        return _Atlas(planes, varying, twins, widths, heights, starts + widths.astype(np.intp) + 3)


# What an empty slot gives.
WHITE, FLAT = (Texture(np.array([[color]], np.float32)) for color in ((1, 1, 1, 1), (128 / 255, 128 / 255, 1, 1)))


@dataclass(frozen=True, eq=False)
class _Atlas:
    """Every level end to end, each inside a border of one texel, so that filtering needs no wrapping."""

    planes: Floats  # (4, texels)
    varying: list[int]
    twins: list[int]  # for each channel, the first one that equals it
    widths: Floats  # by level
    heights: Floats
    origins: Ints  # where each level's texel (0, 0) is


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
    size = np.array(texture.pixels.shape[1::-1], np.float32)[:, None]
    longest = np.maximum(np.square(across * size).sum(0), np.square(down * size).sum(0))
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
    uv = np.broadcast_to(uv, (2, lanes))

    colors = np.empty((4, lanes), np.float32)
    with np.errstate(invalid="ignore"):  # a NaN coordinate gives a NaN colour
        for start in range(0, lanes if atlas.varying else 0, BATCH):
            batch = slice(start, start + BATCH)
            level = levels if len(levels) == 1 else levels[batch]
            colors[atlas.varying, batch] = _between_levels(texture, uv[:, batch], level)
    for channel, twin in enumerate(atlas.twins):
        if twin not in atlas.varying:
            colors[channel] = atlas.planes[channel, 0]
        elif twin != channel:
            colors[channel] = colors[twin]
    return colors


def _between_levels(texture: Texture, uv: Floats, lod: Floats) -> Floats:
    uv = uv - np.floor(uv) if texture.repeat else np.clip(uv, 0, 1)
    whole = np.floor(lod)
    share = lod - whole
    level = whole.astype(np.intp)
    if level.min() == level.max():
        level = level[:1]
    fine = _within_level(texture, uv, level)
    if not share.any():
        return fine
    return _blend(fine, _within_level(texture, uv, np.minimum(level + 1, len(texture.levels) - 1)), share)


def _within_level(texture: Texture, uv: Floats, level: Ints) -> Floats:
    atlas = texture._atlas
    width, height = atlas.widths.take(level), atlas.heights.take(level)
    stride = width.astype(np.intp) + 2
    centre = 0.0 if texture.nearest else 0.5
    x, y = uv[0] * width - centre, uv[1] * height - centre
    column, row = np.floor(x), np.floor(y)
    index = row.astype(np.intp) * stride + column.astype(np.intp) + atlas.origins.take(level)

    def texels(at: Ints) -> Floats:
        found = np.empty((len(atlas.varying), len(at)), np.float32)
        for out, channel in zip(found, atlas.varying, strict=True):
            atlas.planes[channel].take(at, out=out, mode="clip")
        return found

    if texture.nearest:
        return texels(index)
    x -= column
    below = index + stride
    return _blend(_blend(texels(index), texels(index + 1), x), _blend(texels(below), texels(below + 1), x), y - row)


def _blend(a: Floats, b: Floats, share: Floats) -> Floats:
    """A mix that overwrites b."""
    b -= a
    b *= share
    b += a
    return b
