"""Shelter among triangles, by Embree's rays."""

from collections.abc import Sequence

import numpy as np

from toolkit.arrays import Floats
from toolkit.errors import ShaderkitError
from toolkit.mesh import Mesh, bounds, origin_of

BATCH = 1 << 16  # rays


class Sky:
    """The snowfall as it is seen from between some meshes. Both sides of a triangle stop it."""

    def __init__(self, meshes: Sequence[Mesh], directions: Floats) -> None:
        try:
            from embreex import mesh_construction, rtcore_scene
        except ImportError as error:
            raise ShaderkitError(
                "baking a mesh or an occluder needs the embreex package, which is not installed.",
                "It has builds for x86-64 Python on Linux with glibc, Windows and macOS, "
                "and for Apple silicon from macOS 13.\n"
                "In one of those, run `pip install embreex`. Elsewhere, heightmaps without occluders can be baked.",
            ) from error
        self._scene = rtcore_scene.EmbreeScene(robust=True)  # or rays slip between triangles that share an edge
        # Embree works in float32, so it measures from near a mesh that needs more.
        self.origin = origin_of(meshes[0].positions) if meshes[0].positions.dtype == np.float64 else np.zeros(3)
        for mesh in meshes:
            mesh_construction.TriangleMesh(self._scene, self._local(mesh.positions), mesh.triangles.astype("i4"))
        self.low, self.high = bounds(meshes)
        self._directions = directions.astype(np.float32)
        # A few dozen steps of float32, so that a ray clears the triangle that it starts from.
        self._clearance = 4e-6 * float(np.abs(self._local(meshes[0].positions)).max())
        self.shelter(np.zeros((1, 1, 3)))  # the first ray builds the tree, which two threads must not both do

    def lifted(self, points: Floats, normals: Floats) -> Floats:
        """(n, 3) points on the first mesh, moved just clear of it along their unit normals."""
        return points + self._clearance * normals

    def distances(self, starts: Floats, directions: Floats) -> Floats:
        """How far each of n rays, with unit directions, goes to the first triangle."""
        return np.asarray(self._scene.run(self._local(starts), directions.astype(np.float32), query="DISTANCE"))

    def landings(self, points: Floats) -> Floats:
        """The highest triangle straight above or below each of (n, 3) points. With none, it is far below."""
        starts = np.column_stack([points[:, 0], np.full(len(points), self.high[1] + 1), points[:, 2]])
        down = np.tile([0, -1, 0], (len(points), 1))
        return np.asarray(starts + down * self.distances(starts, down)[:, None])

    def shelter(self, starts: Floats) -> Floats:
        """The share of the snowfall that reaches each of n places, whose rays take turns among (n, k, 3) starts."""
        count = max(len(self._directions), starts.shape[1])
        turns, batch = np.arange(count), BATCH // count
        directions = np.tile(self._directions[turns % len(self._directions)], (min(batch, len(starts)), 1))
        padded = np.empty((*starts.shape[:2], 4), np.float32)  # NumPy copies 16 bytes much faster than 12
        padded[..., :3] = self._local(starts)
        shares = np.empty(len(starts), np.float32)
        for first in range(0, len(starts), batch):
            places = slice(first, first + batch)
            origins = padded[places].take(turns % starts.shape[1], axis=1).reshape(-1, 4)
            hits = self._scene.run(origins[:, :3], directions[: len(origins)], query="OCCLUDED")
            shares[places] = -np.einsum("ij->i", hits.reshape(-1, count)) / count  # a miss is -1, and a hit 0
        return shares

    def _local(self, points: Floats) -> Floats:
        return (points - self.origin if self.origin.any() else points).astype(np.float32)
