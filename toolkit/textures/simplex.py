"""One octave of the opensimplex library's 4D noise: samples on a torus, which a cubic spline carries to the pixels."""

import numpy as np
from opensimplex import OpenSimplex

from toolkit.arrays import Floats
from toolkit.files.images import Size
from toolkit.textures.filters import fill_rows
from toolkit.textures.lattice import Octave, blend_rows, locate, unbuffered, uniform
from toolkit.textures.torus import Circle, noise_on_torus
from toolkit.workers import Progress, silent

SAMPLES_PER_CELL = 5
# The spline blurs its knots by 1 + d/6, where d is the second difference. These are the first four terms of the
# inverse's series, which is enough on samples this smooth: the weights of a sample and of those 1, 2 and 3 away.
SHARPEN = 344 / 216, -75 / 216, 12 / 216, -1 / 216


def torus(size: Size, cells: Size, seed: int) -> tuple[Circle, Circle]:
    """Along an axis with few pixels to a cell, the samples are the pixels themselves."""
    across, down = (
        Circle(count, min(pixels, max(count * SAMPLES_PER_CELL, 64)), phase)
        for pixels, count, phase in zip(size, cells, uniform(f"{seed} torus", 2).tolist(), strict=True)
    )
    return across, down


def opensimplex(size: Size, cells: Size, seed: int, progress: Progress = silent) -> Octave:
    width, height = size
    across, down = torus(size, cells, seed)
    grid = noise_on_torus(across, down, OpenSimplex(seed)._perm, progress)
    if down.samples < height:
        grid = _knots(grid)
    if across.samples < width:  # on its side, since whole rows blend much faster than single numbers
        grid = _knots(grid.T)
        grid = fill_rows(np.empty((down.samples, width), np.float32).T, unbuffered()(_spline(grid, width))).T
    return _spline(grid, height) if down.samples < height else lambda rows: grid[rows].copy()


def _knots(samples: Floats) -> Floats:
    """Rows of knots whose periodic B-spline passes through the rows of samples."""

    def sharpened(rows: slice) -> Floats:
        near = samples[np.arange(rows.start - 3, rows.stop + 3) % len(samples)]
        knots: Floats = near[3:-3] * SHARPEN[0]
        for step in 1, 2, 3:
            knots += (near[3 - step :][: len(knots)] + near[3 + step :][: len(knots)]) * SHARPEN[step]
        return knots

    return fill_rows(np.empty(samples.shape, np.float32), sharpened)


def _spline(knots: Floats, pixels: int) -> Octave:
    index, t = locate(pixels, len(knots), -0.5)
    s = 1 - t
    weights = s * s * s, 4 - 3 * t * t * (1 + s), 4 - 3 * s * s * (1 + t), t * t * t
    return blend_rows([(knots, index + step, weight / 6) for step, weight in enumerate(weights, -1)])
