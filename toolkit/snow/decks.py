"""Snow on what stands on a terrain. One level of mask would give a bridge the shelter of the ground beneath it."""

from itertools import product

import numpy as np

from toolkit.arrays import Floats
from toolkit.shapes.terrain import Terrain
from toolkit.snow.rays import Sky
from toolkit.workers import strips, thread_map

WITHIN_TEXEL = (-1 / 3, 0, 1 / 3)  # where rays come down, so that few planks fall between them
MARGIN = 0.1  # metres under a deck at which it begins


def with_decks(mask: Floats, terrain: Terrain, sky: Sky) -> tuple[Floats, tuple[float, float]]:
    """The mask with a second level, and the lowest height and the span of heights that its blue stands for.

    Red is the ground's shelter, green that of what stands above it, and blue the height at which green takes over.
    """
    lowest, upper = np.full(mask.shape, np.inf, np.float32), np.zeros(mask.shape, np.float32)
    steps = terrain.texel * np.array([(x, 0, z) for x, z in product(WITHIN_TEXEL, repeat=2)])

    def fill(rows: slice) -> None:
        ground = terrain.points(rows).reshape(3, -1).T
        near = np.flatnonzero(
            ((ground >= sky.low - terrain.texel) & (ground <= sky.high + terrain.texel))[:, ::2].all(1)
        )
        tops = sky.landings((ground[near, None] + steps).reshape(-1, 3)).reshape(-1, len(steps), 3)
        stands = tops[..., 1] > ground[near, 1:2]
        lowest[rows].put(near, np.where(stands, tops[..., 1], np.inf).min(1))
        highest = tops[np.arange(len(near)), tops[..., 1].argmax(1)][stands.any(1)]
        upper[rows].put(near[stands.any(1)], sky.shelter((highest + np.array([0, MARGIN / 10, 0]))[:, None]))

    thread_map(fill, strips(len(mask), mask.shape[1], 1 << 15))
    # Filtering mixes each texel with its neighbours, so a deck reaches one texel past its edges.
    around, upper = _widened(lowest, np.minimum), _widened(upper, np.maximum)
    decked = np.isfinite(around)
    if not decked.any():
        return mask, (0.0, 0.0)
    halfway = (terrain.heights + np.where(np.isfinite(lowest), lowest, around)) / 2
    start = np.maximum(around - MARGIN, halfway)
    low, span = float(start.min()), max(float(np.ptp(start[decked])), 1.0)
    blue = np.floor(255 * np.minimum((start - low) / span, 1)) / 255  # rounding up would sink a deck
    return np.dstack([mask, np.where(decked, upper, mask), blue]), (low, span)


def _widened(field: Floats, choose: np.ufunc) -> Floats:
    """The least or the greatest of each 3 x 3 texels."""
    wide = np.pad(field, 1, "edge")
    rows = choose(choose(wide[:-2], wide[1:-1]), wide[2:])
    return np.asarray(choose(choose(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:]))
