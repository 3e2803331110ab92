"""Snow on a mesh, baked to its UVs or to its vertices."""

import numpy as np

from toolkit.arrays import Floats, mix, normalize
from toolkit.mesh import Mesh, distinct_rows, face_areas, outward
from toolkit.snow.rays import Sky
from toolkit.snow.snowfall import Rule
from toolkit.snow.texels import Layout, padded
from toolkit.workers import Progress, silent, strips, thread_map

STARTS = 4  # how many of the triangles around a vertex its rays start from
INSET = 0.01  # how far into them


def bake_uvs(
    mesh: Mesh, sky: Sky, size: int, rule: Rule | None, progress: Progress = silent, name: str = "UVs"
) -> Floats:
    """A square mask. Without a rule, it holds the shelter alone. `name` is what an error calls the UVs."""
    layout = Layout(mesh, name)
    spacing, fronts = layout.metres_per_uv / size, outward(mesh)
    mask, used = np.zeros((size, size), np.float32), np.zeros((size, size), bool)

    def fill(rows: slice) -> None:
        texels = layout.texels(size, rows)
        points, normals = texels.interpolate(mesh.positions), normalize(texels.interpolate(mesh.normals), axis=1)
        cover = _cover(rule, points, normals, spacing)
        snowy = np.flatnonzero(cover > 0)
        cover[snowy] *= _shelter(sky, points[snowy], fronts.take(texels.faces[snowy], axis=0), spacing)
        if mesh.two_sided is not None:
            behind = sky.lifted(points, -fronts[texels.faces])[:, None]
            could = mesh.two_sided[texels.faces] * _cover(rule, points, -normals, spacing)
            cover = _snowier(sky, cover, could, behind)
        mask.put(texels.index, cover)
        used.put(texels.index, True)

    thread_map(fill, strips(size, size, min(1 << 15, size * size // 16)), progress)
    return padded(mask, used)


def bake_vertices(mesh: Mesh, sky: Sky, rule: Rule | None, progress: Progress = silent) -> Floats:
    """A value for each vertex. Without a rule, it is the shelter alone."""
    # Vertices that only a UV seam tells apart must come out the same.
    local = mesh.positions - sky.origin
    first, place = distinct_rows(np.hstack([local, mesh.normals.round(3)], dtype=np.float32))
    areas = face_areas(mesh)
    triangles, fronts = mesh.triangles.compress(areas > 0, axis=0), outward(mesh).compress(areas > 0, axis=0)
    two_sided = None if mesh.two_sided is None else mesh.two_sided[areas > 0]
    middles = mesh.positions.take(triangles.T, axis=0).mean(0)
    owners = place[triangles].ravel()
    by_owner = np.sort(owners << 32 | np.arange(len(owners))) & 0xFFFFFFFF  # a stable argsort, but faster
    counts = np.bincount(owners, minlength=len(first))
    offsets = np.cumsum(counts) - counts
    used = place[np.sort(first[counts > 0])]  # in the mesh's own order, where neighbours mostly follow each other
    spacing = float(np.sqrt(areas.sum() / len(used)))
    values = np.zeros(len(first), np.float32)

    def fill(run: slice) -> None:
        # A vertex itself often lies exactly on a wall or under an edge. Just inside its triangles there is no doubt.
        places = used[run]
        picks = by_owner[offsets[places, None] + counts[places, None] * np.arange(STARTS) // STARTS].ravel()
        faces, points = picks // 3, mesh.positions.take(first[places], axis=0)
        inside = mix(points.repeat(STARTS, axis=0), middles.take(faces, axis=0), INSET)
        normals, out = mesh.normals.take(first[places], axis=0), fronts.take(faces, axis=0)
        values[places] = sky.shelter(sky.lifted(inside, out).reshape(-1, STARTS, 3))
        values[places] *= _cover(rule, points, normals, spacing)
        if two_sided is not None:
            could = two_sided[faces].reshape(-1, STARTS).all(1) * _cover(rule, points, -normals, spacing)
            values[places] = _snowier(sky, values[places], could, sky.lifted(inside, -out).reshape(-1, STARTS, 3))

    thread_map(fill, strips(len(used), 1, 1 << 12), progress)
    return values[place]


def _cover(rule: Rule | None, points: Floats, normals: Floats, spacing: float) -> Floats:
    return rule.cover(points.T, normals.T, spacing) if rule else np.ones(len(points))


def _snowier(sky: Sky, front: Floats, cover: Floats, starts: Floats) -> Floats:
    """The two sides of a sheet share one value, that of the snowier. `cover` and `starts` are those of the back."""
    back, tried = np.zeros_like(front), cover > front
    back[tried] = cover[tried] * sky.shelter(starts[tried])
    return np.maximum(front, back)


def _shelter(sky: Sky, points: Floats, normals: Floats, spacing: float) -> Floats:
    """The shelter at texels that lie `spacing` metres apart."""
    starts = sky.lifted(points, normals)
    shares = sky.shelter(starts[:, None])
    # Where two parts run into each other, a texel just under the other would filter into a dark line along the joint.
    dark = np.flatnonzero(shares == 0)
    depths = sky.distances(starts[dark], normals[dark])
    buried, depths = dark[depths < spacing], depths[depths < spacing, None]
    shares[buried] = sky.shelter(sky.lifted(starts[buried] + depths * normals[buried], normals[buried])[:, None])
    return shares
