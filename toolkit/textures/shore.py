"""The map of a body of water seen from above: the distance to its shore in red, and its flow in green and blue.

The exported scripts bake the same map in the engines, by the same steps. Lengths are in texels.
"""

import math
from pathlib import Path
from typing import Any

import numpy as np

from toolkit.arrays import Bools, Floats, Ints
from toolkit.errors import ShaderkitError
from toolkit.files.images import Size, read_upright

SIDES = ("right", "bottom", "left", "top")
TOWARD = ("none", "auto", *SIDES)
LARGEST = 4096  # texels a side
KNEE = 16  # a distance d is stored as d / (|d| + KNEE), which keeps the finest steps for the shore
FARTHEST = 128
FASTEST = 2.5  # times the mean speed
MOST_CELLS = 10_000  # wet ones, in the coarser grid of the flow
SWEEPS, OVERSHOOT = 150, 1.9
SPRING = 0.97  # of the longest way to the outlet: a river that has no inlet starts beyond this


def read_mask(path: Path, invert: bool = False) -> Floats:
    """How much of each pixel is water: what is bright or, of dark paint on a clear layer, what is painted."""
    pixels = read_upright(path).clip(0, 1)
    cover = pixels[..., :3].max(-1) * pixels[..., 3]
    if cover.max() <= 0.5 and pixels[..., 3].min() < 0.5:
        cover = pixels[..., 3]
    cover = 1 - cover if invert else cover
    if cover.max() <= 0.5 or cover.min() > 0.5:
        cause = f"has no shore: all of it is {'water' if cover.min() > 0.5 else 'land'}."
        raise ShaderkitError(cause, "Paint the water white, and leave the land black or clear.", path)
    return np.asarray(cover)


def map_size(cover: Floats, texel: float) -> Size:
    """With `texel` pixels of the mask to each texel."""
    height, width = (max(round(side / texel), 1) for side in cover.shape)
    if max(width, height) > LARGEST:
        cause = f"the shore's map would be {width}x{height}, past the limit of {LARGEST} a side."
        raise ShaderkitError(cause, f"Make its texels {math.ceil(max(cover.shape) / LARGEST)} pixels or more.")
    return width, height


def bake_shore(cover: Floats, size: Size, toward: str) -> Ints:
    """8-bit (height, width, 3). Water flows out through the side `toward`."""
    distance = shore_distance(stretched(cover, size))
    flow = flow_field(distance > 0, toward) / FASTEST
    flow /= np.maximum(np.linalg.norm(flow, axis=-1, keepdims=True), 1)
    levels = np.dstack([127.5 + 127.5 * distance / (np.abs(distance) + KNEE), 128 + 127 * flow])
    return np.asarray(np.rint(levels), np.uint8)


def check_outlet(shore: Ints, toward: str, mask: Path) -> Ints:
    if toward in SIDES and (shore[..., 1:] == 128).all():
        cause = f"nothing can flow out at the {toward}, since that edge is dry."
        raise ShaderkitError(cause, "Set toward to an edge that the water reaches, or to none.", mask)
    return shore


def stored_distance(red: Floats) -> Floats:
    """The distance that a baked map's red, from 0 to 1, stands for."""
    return np.asarray(KNEE * (2 * red - 1) / np.maximum(1 - np.abs(2 * red - 1), 0.01))


def stretched(field: Floats, size: Size) -> Floats:
    from PIL import Image  # every job that reads a preset imports this module

    return np.asarray(Image.fromarray(field.astype(np.float32)).resize(size, Image.Resampling.BILINEAR))


def shore_distance(cover: Floats) -> Floats:
    """Positive in the water. The shore is every point between two texels at which the cover passes a half."""
    squares = np.minimum(_squares(cover), _squares(cover.T).T)
    return np.where(cover > 0.5, 1, -1) * np.sqrt(np.minimum(squares, FARTHEST**2))


def _squares(cover: Floats) -> Floats:
    """The squared distance to the nearest of the points that lie between two rows."""
    above, below, rows = cover[:-1], cover[1:], np.arange(len(cover), dtype=np.float32)[:, None]
    with np.errstate(all="ignore"):
        points = np.where((above > 0.5) != (below > 0.5), rows[:-1] + (0.5 - above) / (below - above), np.nan)
    none = np.full_like(cover[:1], np.nan)
    up = rows - np.fmax.accumulate(np.vstack([none, points]))
    down = np.fmin.accumulate(np.vstack([points, none])[::-1])[::-1] - rows
    in_column = np.ascontiguousarray(np.fmin(np.fmin(up, down), FARTHEST).T ** 2)
    nearest = in_column.copy()
    for shift in range(1, min(FARTHEST, len(nearest))):
        np.minimum(nearest[shift:], in_column[:-shift] + shift**2, out=nearest[shift:])
        np.minimum(nearest[:-shift], in_column[shift:] + shift**2, out=nearest[:-shift])
    return np.asarray(nearest.T)


def outlet_side(wet: Bools, toward: str) -> str | None:
    """The side that the water leaves by. Left to choose, it takes the longer way across the map."""
    order = SIDES if wet.shape[1] >= wet.shape[0] else ("bottom", "right", "top", "left")
    return next((side for side in order if toward in ("auto", side) and _edge(wet, side).any()), None)


def _edge(grid: Any, side: str) -> Any:
    return {"right": grid[:, -1], "bottom": grid[-1], "left": grid[:, 0], "top": grid[0]}[side]


def flow_field(wet: Bools, toward: str) -> Floats:
    """(height, width, 2), in mean speeds, with y down.

    Water runs down a potential, as an ideal fluid does. The first guess at that is the mean of the way to the outlet
    and the way back from the inlets, which is level in any dead end. Smoothing then makes it part round rocks and
    hurry through narrows.
    """
    height, width = wet.shape
    cell = max(math.sqrt(wet.sum() / MOST_CELLS), 1)
    rows, columns = (_middles(side, cell) for side in wet.shape)
    grid = wet[rows[:, None], columns]
    if not (side := outlet_side(grid, toward)):
        return np.zeros((height, width, 2), np.float32)

    cells = np.flatnonzero(grid)
    beside, number = _beside(grid, cells), np.arange(grid.size).reshape(grid.shape)
    way = -_descent(cells, beside, np.where(np.isin(number, _edge(number, side)) & grid, 0.0, np.nan).ravel())
    inlets = _inlets(way, number, cells, beside, side)
    potential = np.where(np.isnan(inlets) & (way > 0), (way + _descent(cells, beside, inlets)) / 2, np.fmax(inlets, 0))
    potential = np.nan_to_num(potential)  # water that no inlet feeds is still

    cells, beside = cells[way[cells] >= 0], beside[:, way[cells] >= 0]
    row, column = np.divmod(cells, len(columns))
    right, down, left, up = beside
    free = np.isnan(inlets[cells]) & (way[cells] > 0)
    halves = [(cells[half], beside[:, half]) for half in (free & ((row + column) % 2 == odd) for odd in (0, 1))]
    for own, others in halves * SWEEPS:
        potential[own] += OVERSHOOT * (potential[others].mean(0) - potential[own])

    flow = np.zeros((2, grid.size), np.float32)
    flow[:, cells] = potential[left] - potential[right], potential[up] - potential[down]
    flow[0, cells[(column == 0) | (column == len(columns) - 1)]] *= 2  # these differences span one cell, not two
    flow[1, cells[(row == 0) | (row == len(rows) - 1)]] *= 2
    speeds = np.hypot(*flow)
    flow *= speeds.sum() / max(float(np.square(speeds).sum()), 1e-6)  # a mean in which still water does not count
    return np.dstack([stretched(part.reshape(grid.shape), (width, height)) for part in flow])


def _middles(texels: int, cell: float) -> Ints:
    """The texel in the middle of each cell along one side."""
    count = max(int(texels / cell), 1)
    return np.asarray((np.arange(count) + 0.5) * texels / count, int)


def _beside(wet: Bools, cells: Ints) -> Ints:
    """For some cells, by flat index: the wet neighbour on each of SIDES, or else the cell itself."""
    index = np.pad(np.where(wet, np.arange(wet.size).reshape(wet.shape), -1), 1, constant_values=-1)
    row, column = np.divmod(cells, wet.shape[1])
    found = np.stack([index[row + 1 + y, column + 1 + x] for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))])
    return np.where(found < 0, cells, found)


def _descent(cells: Ints, beside: Ints, starts: Floats) -> Floats:
    """Each cell's highest of the starts less the steps from there. NaN is no start, and no way from one."""
    found, front, level = np.full_like(starts, np.nan), cells[:0], np.nanmax(starts)
    seeds = np.flatnonzero(~np.isnan(starts))
    while front.size or level >= starts[seeds].min():
        front = np.union1d(beside[:, np.searchsorted(cells, front)], seeds[starts[seeds] == level])
        front = front[np.isnan(found[front])]
        found[front], level = level, level - 1
    return found


def _inlets(way: Floats, number: Ints, cells: Ints, beside: Ints, outlet: str) -> Floats:
    """The potential at which water comes in, or NaN. An inlet is a wet stretch of an edge at which a way ends."""
    is_end, inlets = np.zeros(way.size, bool), np.full_like(way, np.nan)
    is_end[cells] = way[cells] >= way[beside].max(0)
    for edge in (_edge(number, side) for side in SIDES if side != outlet):
        is_wet = way[edge] >= 0
        for run in np.split(edge, np.flatnonzero(np.diff(is_wet)) + 1):
            if is_end[np.intersect1d(run, edge[1:-1])].any() and way[run].min() > 0:
                inlets[run] = np.fmax(inlets[run], way[run].max())
    spring = np.ceil(SPRING * np.nanmax(way))
    return np.where(way >= spring, spring, np.nan) if np.isnan(inlets).all() else inlets
