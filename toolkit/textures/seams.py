"""Finding the seam of a picture that does not tile, and taking it out."""

import math

import numpy as np

from toolkit.arrays import Floats, mix, saturate, smoothstep
from toolkit.textures.filters import blur
from toolkit.textures.noise import Noise, make_noise

LINES = 256  # enough rows or columns to judge a map of any size by
SEAM = 1.5  # times the largest step between a texture's own lines
STRETCHES = 16  # of a line. Their means show a seam that fine grain would drown
OVERLAP = 6  # a tile's side over that of the strip that is laid across its edge
LARGEST_TILE = 4096


def seams(pixels: Floats) -> str:
    """The pairs of edges whose step across the wrap is unlike any step inside."""
    pairs = ("left and right edges", 1), ("top and bottom edges", 0)
    return ", and its ".join(edges for edges, axis in pairs if pixels.shape[axis] > 4 and _has_seam(pixels, axis))


def _has_seam(pixels: Floats, axis: int) -> bool:
    lines = pixels if axis else pixels.swapaxes(0, 1)  # as columns, so that each sum adds whole rows
    lines = lines[:: max(1, len(lines) // LINES)]
    stretch, totals = max(1, len(lines) // STRETCHES), np.zeros((2, *lines.shape[1:]))
    for start in range(0, len(lines), stretch):  # a stretch stays in the cache
        part = np.ascontiguousarray(lines[start : start + stretch])
        steps = part - np.roll(part, 1, axis=1)  # the first is across the wrap
        totals += np.abs(steps).sum(0), np.abs(steps.sum(0))
    sizes = totals.mean(2) / len(lines)
    return bool(np.any(sizes[:, 0] > SEAM * sizes[:, 1:].max(1) + 0.5 / 255))


def tileable(field: Floats) -> Floats:
    """One channel, evenly lit, with each far edge laid raggedly over the near one. Its sides become powers of two.

    The cut is in the same place in every picture, so the maps of a set still match.
    """
    shape = [min(2 ** int(math.log2(1.25 * max(side, 16))), LARGEST_TILE) for side in field.shape]
    larger = resampled(field, tuple(side + side // OVERLAP for side in shape))
    light = np.maximum(blur(resampled(larger, (24, 24)), 2.0, "clamp"), 0.02)
    larger *= resampled(light.mean() / light, larger.shape)
    for seed, side in enumerate(shape):
        extra = larger[side:]
        ragged = resampled(make_noise(Noise("perlin", (512, 128), 10, 4, gain=0.65, seed=seed)), extra.shape)
        across = np.linspace(0, 1, len(extra), dtype=np.float32)[:, None]
        share = smoothstep(0.36, 0.64, across + 0.7 * (ragged - 0.5))
        larger[: len(extra)] = mix(extra, larger[: len(extra)], share)
        larger = larger[:side].T
    return saturate(larger)


def stretched(field: Floats, shape: tuple[int, ...]) -> Floats:
    """A tile at another size."""
    for axis, count in enumerate(shape):
        if (length := field.shape[axis]) != count:
            place = (np.arange(count) + 0.5) * length / count - 0.5
            before = np.floor(place).astype(np.intp)
            share = np.expand_dims(place - before, 1 - axis).astype(np.float32)
            field = mix(field.take(before, axis, mode="wrap"), field.take(before + 1, axis, mode="wrap"), share)
    return field


def resized_tile(pixels: Floats, shape: tuple[int, ...]) -> Floats:
    """(height, width, channels) at another size: averaged where it shrinks, and wrapping where it grows."""
    if pixels.shape[:2] == shape:
        return pixels
    smaller = tuple(map(min, pixels.shape, shape))
    return saturate(np.dstack([stretched(resampled(plane, smaller), shape) for plane in np.moveaxis(pixels, 2, 0)]))


def resampled(field: Floats, shape: tuple[int, ...]) -> Floats:
    """At another size, with edges that end."""
    from PIL import Image

    image = Image.fromarray(np.ascontiguousarray(field, np.float32))
    return np.array(image.resize((shape[1], shape[0]), Image.Resampling.BICUBIC))
