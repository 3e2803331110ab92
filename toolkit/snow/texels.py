"""Which point of a mesh each texel of its UV square shows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from toolkit.arrays import Bools, Floats, Ints
from toolkit.errors import ShaderkitError
from toolkit.mesh import Mesh, face_areas
from toolkit.raster.rasterizer import SUBPIXELS, scan
from toolkit.workers import strips, thread_map

TOLERANCE = 0.01  # the share of a surface whose UVs may be faulty; real models often have a few such slivers
CHECK_SIZE = 512


class UnusableUvsError(ShaderkitError):
    """It has a cause alone. The caller knows the file, and how its user asks for vertex colours."""


@dataclass(frozen=True, eq=False)
class Texels:
    index: Ints  # (n,) into the flattened image
    faces: Ints  # (n,) the triangle there
    shown: Ints  # (n,) its place in `corners`
    corners: Ints  # (3, triangles) the vertices of those in these rows
    weights: Floats  # (2, n) of the second and third corner

    def interpolate(self, per_vertex: Floats) -> Floats:
        """(vertices, 3) to (n, 3)."""
        # From one corner, since the weights would miss a sum of 1 by enough to move a point at map coordinates.
        first, second, third = per_vertex.take(self.corners, axis=0).transpose(0, 2, 1)
        start, a, b = np.stack([first, second - first, third - first]).take(self.shown, axis=2)
        return np.asarray(start + (a * self.weights[0] + b * self.weights[1])).T


class Layout:
    """A mesh's triangles in UV space, checked to give each part of its surface texels of its own."""

    def __init__(self, mesh: Mesh, name: str = "UVs") -> None:
        """`name` is what an error calls these UVs."""
        if mesh.uvs is None:
            raise UnusableUvsError(f"its {name} are missing")
        if not np.isfinite(mesh.uvs).all():
            raise UnusableUvsError(f"some of its {name} are NaN")
        areas = face_areas(mesh)
        self._faces = np.flatnonzero(areas)
        self._triangles = mesh.triangles.T.take(self._faces, axis=1)
        areas = areas[self._faces]
        self._uvs = mesh.uvs.T.take(self._triangles, axis=1)  # (2, 3 corners, triangles)
        corners = self._uvs.astype(float)
        (u1, u2), (v1, v2) = corners[:, 1:] - corners[:, :1]
        uv_areas = np.abs(u1 * v2 - u2 * v1) / 2
        self._tops, self._bottoms = corners[1].min(0), corners[1].max(0)
        self._middles = corners.mean(1)

        # A palette atlas pins each face to one colour, give or take the rounding of its UVs.
        if (share := areas[uv_areas <= 1e-6 * areas / areas.sum()].sum() / areas.sum()) > TOLERANCE:
            raise UnusableUvsError(f"its {name} are missing or have no area on {share:.0%} of its surface")
        if areas[(np.abs(corners - 0.5) > 0.502).any((0, 1))].sum() / areas.sum() > TOLERANCE:
            raise UnusableUvsError(
                f"its {name} leave the square from 0 to 1, so its texture repeats and overlaps itself"
            )
        # More area than the square has proves an overlap, and drawing it all could take very long.
        if uv_areas.sum() > 2 or self._overlap() > TOLERANCE:
            raise UnusableUvsError(f"its {name} overlap, so that places with different snow would share texels")
        self.metres_per_uv = float(np.sqrt(areas.sum() / uv_areas.sum()))

    def texels(self, size: int, rows: slice) -> Texels:
        """The texels that the mesh uses in these rows of an image."""
        near = self._near(size, rows)
        edges, shown, x, y = self._draw(near, size, rows)
        pixels, owners = y * size + x, np.full((rows.stop - rows.start) * size, len(near))
        np.minimum.at(owners, pixels, shown)  # where triangles overlap, the first has the texel
        shown, x, y, pixels = np.stack([shown, x, y, pixels]).compress(owners.take(pixels) == shown, axis=1)
        a, b, c = np.take(edges[1:].swapaxes(0, 1), shown, axis=2)
        weights = (a * (x + 0.5) + b * (y + 0.5) + c) / edges[:, 2].sum(0).take(shown)

        # An island may be too small to hold the centre of any texel. It still gets the one that it lies in.
        column, row = (self._middles[:, near] * size).astype(int).clip(0, size - 1)
        middles = (row - rows.start) * size + column
        missed = np.flatnonzero((row >= rows.start) & (row < rows.stop))
        missed = missed[owners[middles[missed]] == len(near)]
        extra, first = np.unique(middles[missed], return_index=True)
        shown = np.concatenate([shown, missed[first]])
        return Texels(
            np.concatenate([pixels, extra]) + rows.start * size,
            self._faces[near].take(shown),
            shown,
            self._triangles.take(near, axis=1),
            np.hstack([weights, np.full((2, len(extra)), 1 / 3)], dtype=np.float32),
        )

    def _near(self, size: int, rows: slice) -> Ints:
        return np.flatnonzero((self._bottoms >= rows.start / size) & (self._tops <= rows.stop / size))

    def _draw(self, near: Ints, size: int, rows: slice) -> tuple[Floats, Ints, Ints, Ints]:
        """These triangles' edges, and the triangle, column and row of each texel whose centre is in one.

        An edge (a, b, c) has ax + by + c positive inside, and the three add up to twice the area anywhere.
        """
        x, y = np.rint(self._uvs.take(near, axis=2).astype(float) * (size * SUBPIXELS)) / SUBPIXELS
        y -= rows.start
        x1, y1, x2, y2 = x[[1, 2, 0]], y[[1, 2, 0]], x[[2, 0, 1]], y[[2, 0, 1]]
        edges = np.stack([y1 - y2, x2 - x1, x1 * y2 - x2 * y1], axis=1)
        turn = np.sign(edges[:, 2].sum(0))
        edges *= turn
        spans = np.ceil(np.stack([y.min(0), y.max(0)]) - 0.5).clip(0, rows.stop - rows.start) * np.abs(turn)
        with np.errstate(all="ignore"):  # a level edge crosses no row
            return edges, *scan(edges, spans.astype(np.intp), size)

    def _overlap(self) -> float:
        """The share of the used texels that lie in more than one triangle."""

        def layers(rows: slice) -> tuple[int, int]:
            _, _, x, y = self._draw(self._near(CHECK_SIZE, rows), CHECK_SIZE, rows)
            counts = np.bincount(y * CHECK_SIZE + x)
            return int((counts > 0).sum()), int((counts > 1).sum())

        once, twice = np.sum(thread_map(layers, strips(CHECK_SIZE, CHECK_SIZE, 1 << 14)), axis=0)
        return float(twice / max(once, 1))


def padded(image: Floats, used: Bools) -> Floats:
    """The image with every unused texel filled from the nearest used ones, so that no filter or mipmap shows a seam."""
    if used.all() or not used.any():
        return image
    image = np.where(used, image, 0)
    for _ in range(2):
        neighbours = _around(used.view(np.uint8))
        np.divide(_around(image), neighbours, out=image, where=~used & (neighbours > 0))
        used = neighbours > 0
    counts = _halved(used.view(np.uint8))
    coarse = padded(_halved(image) / np.maximum(counts, 1), counts > 0)
    return np.where(used, image, coarse.repeat(2, 0).repeat(2, 1)[: len(image), : len(image)])


def _around(image: NDArray[Any]) -> NDArray[Any]:
    """Sums of 3 x 3 texels."""
    wide = np.pad(image, 1)
    rows = wide[:-2] + wide[1:-1] + wide[2:]
    return np.asarray(rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:])


def _halved(image: NDArray[Any]) -> NDArray[Any]:
    """Sums of 2 x 2 texels."""
    even = np.pad(image, (0, len(image) % 2))
    rows = even[::2] + even[1::2]
    return np.asarray(rows[:, ::2] + rows[:, 1::2])
