"""The map that an overlay's node captures in the engine, baked from meshes: the height at which snow lands."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from toolkit.arrays import Floats, Ints
from toolkit.raster.painted import Painted, solid_layers
from toolkit.textures.sampling import Texture
from toolkit.workers import Progress, silent

MOST_TEXELS = 2048  # a side, as in the engines
LEAST_TEXELS, MARGIN = 16, 2
STEPS = 32767
MARK = 0x534B  # the first of the numbers in a saved map
BAND = 1 << 19  # texels that are drawn at a time


@dataclass(frozen=True, eq=False)
class ShelterMap:
    """Its columns run along x and its rows along z. A point lies on it at xz - y * slant."""

    heights: Floats  # (rows, columns), or -inf where there is nothing
    corner: tuple[float, float]
    texel: float
    slant: tuple[float, float]
    lowest: float
    step: float

    @property
    def pixels(self) -> Ints:
        """Five bits in each channel, as 128 + 4 * digit. Black is nothing."""
        steps = np.rint((self.heights - self.lowest) / self.step).clip(0, STEPS).astype(np.uint16)
        digits = np.dstack([steps >> 10, steps >> 5 & 31, steps & 31]).astype(np.uint8)
        return np.asarray((128 + 4 * digits) * np.isfinite(self.heights)[..., None], np.uint8)

    @property
    def saved(self) -> Ints:
        """The pixels with its numbers in green and blue, at the start of the first row."""
        numbers = struct.pack("<8f", MARK, *self.corner, self.lowest, self.step, self.texel, *self.slant)
        pixels = self.pixels
        pixels[0, :16, 1:] = np.frombuffer(numbers, np.uint8).reshape(16, 2)
        return pixels

    @property
    def uniforms(self) -> dict[str, Any]:
        return {
            "shelter_map": Texture(np.dstack([self.pixels / 255, np.ones_like(self.heights)]).astype(np.float32)),
            "shelter_grid": (*self.corner, *map(float, self.heights.shape[::-1])),
            "shelter_scale": (self.lowest, self.step, self.texel),
            "shelter_slant": self.slant,
        }


def slant_of(direction: Sequence[float]) -> tuple[float, float]:
    """How far the snowfall's line runs along x and z for each metre up. It is 20 degrees above level at least."""
    x, y, z = direction
    rise = max(y, 0.364 * float(np.hypot(x, z)) + 1e-6)
    return x / rise, z / rise


def bake_shelter(
    models: Sequence[Painted],
    direction: Sequence[float],
    texel: float,
    most: int = MOST_TEXELS,
    progress: Progress = silent,
) -> ShelterMap:
    """Both sides of a triangle stop the snow. The texel doubles until the map has no more than `most` a side."""
    slant = slant_of(direction)
    places = [model.mesh.positions[:, ::2] - model.mesh.positions[:, 1:2].astype(float) * slant for model in models]
    every, ys = np.concatenate(places), np.concatenate([model.mesh.positions[:, 1] for model in models])
    while True:
        low, high = np.floor(every.min(0) / texel) - MARGIN, np.ceil(every.max(0) / texel) + MARGIN
        if (high - low).max() <= max(most, LEAST_TEXELS):
            break
        texel *= 2
    columns, rows = map(int, np.maximum(high - low, LEAST_TEXELS))
    lowest, rise = float(ys.min()) - 1, float(np.ptp(ys)) + 2

    heights, band = np.full((rows, columns), -np.inf, np.float32), max(BAND // columns, 2)
    for top in range(0, rows, band):
        strip = heights[top : top + band]
        for model, place in zip(models, places, strict=True):
            (x, z), y = (place / texel - low).T, model.mesh.positions[:, 1]
            clip = np.array([2 * x / columns - 1, 1 - 2 * (z - top) / len(strip), (lowest - y) / rise, np.ones_like(x)])
            for layer in solid_layers(clip, model.mesh.triangles, (columns, len(strip)), "none", model.holes):
                found = layer.image(lowest - rise * layer.depth[None])[..., 0]
                np.maximum(strip, found, out=strip, where=layer.covered, casting="unsafe")
        progress(min(top + band, rows) / rows)
    x, z = map(float, low * texel)
    return ShelterMap(heights, (x, z), texel, slant, lowest, rise / STEPS)
