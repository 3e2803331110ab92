"""The opensimplex library's 4D noise, at a grid of samples on a torus.

The grid's columns run round a circle in the plane xy, and its rows round a circle in the plane zw. A lattice vertex's
squared distance to a sample is then a column's term plus a row's, so each vertex near the torus is stamped on to a
small window of the grid, with no search per sample.

Neither the lattice nor the torus changes when x and y swap, when z and w swap, or when all four are negated. So
vertices come in sets of eight, and only one of each set is looked for. A vertex and its negative, its antipode, also
have the same distances half a turn apart, so the two are stamped at once, as the parts of a complex number.

The vertex (i, j, k, l) lies at those numbers plus a squish times their sum. So how far it lies along the diagonal of
either plane depends only on m = i + j and n = k + l, and how far aside from it only on i - j or k - l.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray
from opensimplex.constants import GRADIENTS4, NORM_CONSTANT4, SQUISH_CONSTANT4

from toolkit.arrays import Floats, Ints, ranges
from toolkit.textures.lattice import unbuffered
from toolkit.workers import Progress, part, thread_count, thread_map

Pairs = NDArray[np.complex64]  # a vertex's values, and its antipode's
Span = tuple[float, float]  # of x + y, or of z + w
Patch = tuple[int, int, Pairs]  # its top row and left column on the grid, and its values
Offsets = tuple[Ints, Floats, Floats]  # places on a strip, and the vectors to them; each is (2 mirrors, width, n)

REACH_SQUARED = 2  # of one vertex
GRADIENTS = (GRADIENTS4.reshape(-1, 4).T / NORM_CONSTANT4).astype(np.float32)
# Every gradient with every other. The antipode's is negated, in place of its offsets.
PAIRED_GRADIENTS = (GRADIENTS[:, :, None] - 1j * GRADIENTS[:, None]).reshape(4, -1).astype(np.complex64)
TILE = 320  # samples a side, so that a tile and its mirror images stay in the cache
FEWEST, MOST = 256, 2048  # sets of vertices that are stamped together


@dataclass(frozen=True)
class Circle:
    """One axis of the grid. Its circumference is the number of cells."""

    cells: int
    samples: int
    phase: float  # the angle at the image's edge, in turns

    @property
    def radius(self) -> float:
        return self.cells / math.tau

    @cached_property
    def points(self) -> Floats:
        """(2, samples)"""
        angle = ((np.arange(self.samples) + 0.5) / self.samples + self.phase) * math.tau
        return np.asarray(self.radius * np.array([np.cos(angle), np.sin(angle)]), np.float32)

    def spans(self, quarters: int) -> list[Span]:
        """Cuts into tiles all that is within reach of the first one or two quarter turns from the diagonal."""
        count = math.ceil(self.samples * quarters / 4 / TILE)
        cuts = [self.radius * math.cos(math.pi / 2 * quarters * step / count) for step in range(count - 1, 0, -1)]
        end = self.radius + math.sqrt(REACH_SQUARED)
        return list(pairwise(math.sqrt(2) * along for along in [-end * (quarters - 1), *cuts, end]))


@dataclass(frozen=True, eq=False)
class _Halves:
    """Some vertices in the plane of one circle."""

    lattice: Ints  # (2, n)
    distance: Floats  # from the circle's centre
    angle: Floats  # from the diagonal

    def take(self, index: Ints) -> "_Halves":
        return _Halves(self.lattice.take(index, axis=1), self.distance.take(index), self.angle.take(index))


class _Windows:
    """The samples that some vertices reach, on a strip of two stretches of a circle: theirs, and its mirror image."""

    def __init__(self, circle: Circle, halves: _Halves, squish: Floats, widths: Ints) -> None:
        turns = 1 / 8 - circle.phase + np.array([[-1], [1]]) / math.tau * halves.angle
        centres, widest = turns * circle.samples - 0.5, int(widths.max())
        self.starts = np.floor(centres.min(1) - widest / 2).astype(np.intp)  # of the two stretches
        self.length = math.ceil(np.ptp(centres[0])) + widest + 2  # of each
        self._points = circle.points.take(np.add.outer(self.starts, range(self.length)).ravel() % circle.samples, 1)
        self._centres = centres - (self.starts - [0, self.length])[:, None]
        self._positions, self._widths = (halves.lattice + squish).astype(np.float32), widths

    def of(self, run: slice) -> Offsets:
        width, positions = int(self._widths[run].max()), self._positions[:, None, run]
        places = np.ceil(self._centres[:, None, run] - width / 2).astype(np.intp) + np.arange(width)[:, None]
        first, second = self._points.take(places, axis=1)
        return places, first - positions, second - positions[::-1]


def noise_on_torus(across: Circle, down: Circle, permutation: Ints, progress: Progress) -> Floats:
    """Float32 (down.samples, across.samples)."""
    grid = np.zeros((down.samples, across.samples), np.float32)
    even = across.samples % 2 == down.samples % 2 == 0
    for top, left, pairs in _patches(across, down, permutation, part(progress, 0, 1 if even else 0.5)):
        _add_wrapped(grid, pairs.real, top, left)
        if even:
            _add_wrapped(grid, pairs.imag, top + down.samples // 2, left + across.samples // 2)
    if not even:  # no sample lies opposite another, so the antipodes need a pass of their own
        across, down = (replace(circle, phase=circle.phase + 0.5) for circle in (across, down))
        for top, left, pairs in _patches(across, down, permutation, part(progress, 0.5, 1)):
            _add_wrapped(grid, pairs.imag, top, left)
    return grid


def _add_wrapped(grid: Floats, patch: Floats, top: int, left: int) -> None:
    height, width = grid.shape
    for y, x in product(range(-(top % height), len(patch), height), range(-(left % width), patch.shape[1], width)):
        piece = patch[max(y, 0) : y + height, max(x, 0) : x + width]
        grid[max(-y, 0) :, max(-x, 0) :][: len(piece), : piece.shape[1]] += piece


def _patches(across: Circle, down: Circle, permutation: Ints, progress: Progress) -> Iterator[Patch]:
    """In the same order at any thread count."""
    tiles = list(product(across.spans(2), down.spans(1)))  # an eighth of the torus
    batch = 2 * thread_count()  # bounds the memory of the patches that wait to be added
    for start in range(0, len(tiles), batch):
        for patches in thread_map(partial(_stamp_tile, across, down, permutation), tiles[start : start + batch]):
            yield from patches
        progress(min((start + batch) / len(tiles), 1))


@unbuffered()
def _stamp_tile(across: Circle, down: Circle, permutation: Ints, tile: tuple[Span, Span]) -> list[Patch]:
    """The tile and its three mirror images."""
    m, n = _sums_in(*tile)
    squish = (m + n) * SQUISH_CONSTANT4
    source, ij, spare = _near(across, m, squish, np.full(len(m), float(REACH_SQUARED)))
    partner, kl, spare = _near(down, n.take(source), squish.take(source), spare)
    if not len(spare):
        return []
    # A vertex far from the torus reaches few samples, so those with windows of like size go together.
    widths, heights = _widths(across, ij.distance.take(partner), spare), _widths(down, kl.distance, spare)
    sizes = np.maximum(widths, heights)
    order = np.argsort(sizes, kind="stable")
    cuts = {*range(0, len(order), MOST), *(np.cumsum(np.bincount(sizes)) // FEWEST * FEWEST).tolist(), len(order)}
    partner = partner.take(order)
    ij, kl, squish = ij.take(partner), kl.take(order), squish.take(source.take(partner))

    columns, rows = _Windows(across, ij, squish, widths.take(order)), _Windows(down, kl, squish, heights.take(order))
    gradients = _gradients(ij.lattice, kl.lattice, permutation)
    sheet = np.zeros((2 * rows.length, 2 * columns.length), np.complex64)
    for start, stop in pairwise(sorted(cuts)):
        _stamp(sheet, columns.of(slice(start, stop)), rows.of(slice(start, stop)), gradients[..., None, start:stop])
    quarters = sheet.reshape(2, rows.length, 2, columns.length)
    return [(rows.starts[y], columns.starts[x], quarters[y, :, x]) for y, x in product((0, 1), repeat=2)]


def _sums_in(xy: Span, zw: Span) -> tuple[Ints, Ints]:
    """Every m and n of the vertices in a tile."""
    own, other = 1 + 2 * SQUISH_CONSTANT4, 2 * SQUISH_CONSTANT4  # x + y = own m + other n, and z + w the reverse
    low, high = ((own * a - other * b) / (own + other) for a, b in zip(xy, zw[::-1], strict=True))
    ms = np.arange(math.floor(low), math.ceil(high) + 1)
    first, stop = (np.ceil((edge - other * ms) / own).astype(np.intp) for edge in zw)
    source, n = ranges(first, stop - first)
    m = ms.take(source)
    inside = np.digitize(own * m + other * n, xy) == 1
    return m[inside], n[inside]


def _near(circle: Circle, sums: Ints, squish: Floats, spare: Floats) -> tuple[Ints, _Halves, Floats]:
    """The (i, j) with these sums and i >= j, whose squared distance from the circle is under what is spare.

    Gives which sum each is from, too, and what is spare after it.
    """
    along, reach = (sums + 2 * squish) / math.sqrt(2), np.sqrt(np.maximum(spare, 0))
    radii = np.maximum([circle.radius - reach, circle.radius + reach], 0)
    first, stop = np.ceil((sums + np.sqrt(2 * np.maximum(radii * radii - along * along, 0))) / 2).astype(np.intp)
    source, i = ranges(first, stop - first)
    j = sums.take(source) - i
    along, aside = along.take(source), (i - j) / math.sqrt(2)
    halves = _Halves(np.stack([i, j]), np.sqrt(along * along + aside * aside), np.arctan2(aside, along))
    return source, halves, spare.take(source) - (halves.distance - circle.radius) ** 2


def _widths(circle: Circle, distance: Floats, spare: Floats) -> Ints:
    """How many samples each vertex can reach."""
    # At an angle a from the vertex, its squared distance from the circle grows by 4 radius distance sin(a / 2) ** 2.
    sine = np.sqrt(np.clip(spare / (4 * circle.radius * distance + 1e-9), 1e-9, 1))
    arcsine = sine + (math.pi / 2 - 1) * sine * sine * sine  # never less than the true one
    return np.asarray(np.minimum(np.ceil(arcsine * (2 / math.pi * circle.samples)), circle.samples), np.uint16)


def _gradients(ij: Ints, kl: Ints, permutation: Ints) -> Pairs:
    """(4 coordinates, 2 mirrors in zw, 2 mirrors in xy, n), by the library's hash."""
    shuffle = permutation.astype(np.uint8).take  # bytes wrap by themselves
    xy, zw = (np.stack([half, -half], axis=1).astype(np.uint8) for half in (ij, kl))
    hashed = shuffle(shuffle(shuffle(shuffle(xy) + xy[::-1]) + zw[:, None]) + zw[::-1, None]) >> 2
    gradients: Pairs = PAIRED_GRADIENTS.take(hashed[:, :, 0] * np.uint16(GRADIENTS.shape[1]) + hashed[:, :, 1], axis=1)
    # A vertex on a mirror comes twice in its set. So does one whose antipode is its image in both mirrors.
    for twice in ij[0] == ij[1], kl[0] == kl[1], (ij[0] == -ij[1]) & (kl[0] == -kl[1]):
        gradients[..., np.flatnonzero(twice)] *= 0.5
    return gradients


def _stamp(sheet: Pairs, across: Offsets, down: Offsets, gradients: Pairs) -> None:
    """Add (2 - d . d) ** 4 * (gradient . d) for each offset d, one row of all the windows at a time."""
    (columns, dx, dy), (rows, dz, dw), (gx, gy, gz, gw) = across, down, gradients
    rows, dz, dw = rows[:, None], dz[:, None], dw[:, None]
    far, room = dx * dx + dy * dy, REACH_SQUARED - dz * dz - dw * dw
    ramp_x, ramp_y = gx * dx + gy * dy, gz * dz + gw * dw
    index = (rows[:, :, :1] * sheet.shape[1] + columns).ravel()
    zeros = np.zeros(ramp_x.shape, np.float32)  # much faster in np.maximum than a plain 0
    fade, values = np.empty_like(zeros), np.empty_like(ramp_x)
    for row in range(rows.shape[2]):
        np.subtract(room[:, :, row, None], far, out=fade)
        np.maximum(fade, zeros, out=fade)
        np.square(np.square(fade, out=fade), out=fade)
        np.add(ramp_y[:, :, row, None], ramp_x, out=values)
        values *= fade
        np.add.at(sheet[row:].ravel(), index, values.ravel())
