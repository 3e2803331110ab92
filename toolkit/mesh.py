"""Triangle meshes, in glTF's conventions: right-handed, y up, counter-clockwise fronts, v running down the image."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from toolkit.arrays import Bools, Floats, Ints, normalize

CREASE = 0.87  # the cosine of 30 degrees, so faces that meet at 60 degrees have a hard edge
FAR = 10_000  # metres: past any snow line, and where float32 stops holding millimetres
FIELDS = {
    "POSITION": "positions",
    "NORMAL": "normals",
    "TANGENT": "tangents",
    "TEXCOORD_0": "uvs",
    "TEXCOORD_1": "uvs2",
    "COLOR_0": "colors",
}

MATERIAL = "_MATERIAL"
MESH_SUFFIXES = (".obj", ".gltf", ".glb", ".ply", ".stl")  # of the files that can be read


@dataclass(frozen=True, eq=False)
class Mesh:
    positions: Floats  # (vertices, 3); float64 where float32 would not tell them apart, as at map coordinates
    normals: Floats  # (vertices, 3)
    triangles: Ints  # (triangles, 3)
    uvs: Floats | None = None  # (vertices, 2)
    colors: Floats | None = None  # (vertices, 4)
    tangents: Floats | None = None  # (vertices, 4); cross(normal, xyz) * w points up the image
    uvs2: Floats | None = None  # (vertices, 2), such as a lightmap's
    others: Mapping[str, Floats] = field(default_factory=dict)  # further attributes, which are only carried along
    two_sided: Bools | None = None  # (triangles,) those that their material draws from behind too

    @property
    def streams(self) -> dict[str, Floats]:
        """Every attribute of the vertices, by its name in glTF."""
        named = {name: getattr(self, attribute) for name, attribute in FIELDS.items()}
        return {name: array for name, array in named.items() if array is not None} | dict(self.others)


@dataclass(frozen=True, eq=False)
class BaseColor:
    """What a material gives a mesh. The stream MATERIAL says which one each vertex has."""

    factor: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)  # linear light and alpha
    pixels: Floats | None = None  # sRGB, (height, width, 4)
    nearest: bool = False
    cutoff: float = 0.0  # below this alpha it has a hole
    is_glass: bool = False  # translucent all over


def mesh_of(streams: Mapping[str, Floats], triangles: Ints, two_sided: Bools | None = None) -> Mesh:
    named = {FIELDS[name]: array for name, array in streams.items() if name in FIELDS}
    others = {name: array for name, array in streams.items() if name not in FIELDS}
    return Mesh(**named, triangles=triangles, others=others, two_sided=two_sided)


def bounds(meshes: Iterable[Mesh]) -> Floats:
    """The lowest and the highest corner of the box around them all."""
    # By columns, since NumPy is slow to reduce rows this short.
    corners = np.array([[*map(bound, mesh.positions.T)] for mesh in meshes for bound in (np.min, np.max)])
    return np.stack([corners.min(0), corners.max(0)])


def origin_of(positions: Floats) -> Floats:
    """The point to measure from so that float32 holds these. It is 0 along each axis on which they need no help.

    It is itself exact in float32, so an engine puts a node that is moved by it in the very place.
    """
    low, high = np.nan_to_num([positions.min(0), positions.max(0)], posinf=0, neginf=0).astype(float)
    middle, size = (low + high) / 2, float((high - low).max())
    return np.where(np.abs(middle) > np.clip(FAR, size, 64 * size), middle, 0).astype(np.float32).astype(float)


def viewing_shift(positions: Floats) -> Floats:
    """What brings a mesh at map coordinates to where a renderer can draw it. It keeps its place on the snow line."""
    origin = origin_of(positions)
    return np.where(np.abs(origin) > FAR, -origin, 0)


def face_normals(positions: Floats, triangles: Ints) -> Floats:
    """Each triangle's normal, as long as twice its area."""
    a, b, c = positions.take(triangles.T, axis=0)
    return np.cross(b - a, c - a)


def face_areas(mesh: Mesh) -> Floats:
    return np.asarray(np.linalg.norm(face_normals(mesh.positions, mesh.triangles), axis=1) / 2)


def outward(mesh: Mesh) -> Floats:
    """Each triangle's own unit normal, on the side that its vertex normals call the outside. Zero if it has no area."""
    normals = normalize(face_normals(mesh.positions, mesh.triangles), axis=1)
    inverted = np.vecdot(normals, mesh.normals.take(mesh.triangles.T, axis=0).sum(0)) < 0
    return np.where(inverted[:, None], -normals, normals)


def sum_at_vertices(per_triangle: Floats, triangles: Ints, vertices: int) -> Floats:
    """For each vertex, the sum of a vector over the triangles that use it."""
    return np.stack([np.bincount(triangles.ravel(), part.repeat(3), vertices) for part in per_triangle.T], axis=1)


def vertex_normals(positions: Floats, triangles: Ints) -> Floats:
    """Smooth where triangles share a vertex, and hard where they do not."""
    return normalize(sum_at_vertices(face_normals(positions, triangles), triangles, len(positions)), axis=1)


def mended_normals(normals: Floats, positions: Floats, triangles: Ints) -> Floats:
    """Unit normals, with any that are zero or NaN worked out from the faces."""
    sound = np.isfinite(normals).all(1, keepdims=True) & normals.any(1, keepdims=True)
    return normalize(normals if sound.all() else np.where(sound, normals, vertex_normals(positions, triangles)), axis=1)


def distinct_rows(rows: Floats) -> tuple[Ints, Ints]:
    """Where each distinct row first comes, and which of them every row is."""
    keys = np.ascontiguousarray(rows + rows.dtype.type(0))  # -0 becomes 0
    items = keys.view(f"V{keys.shape[1] * keys.itemsize}").ravel()  # they sort far faster than axis=0 does
    return np.unique(items, return_index=True, return_inverse=True)[1:]


def creased(positions: Floats, triangles: Ints) -> tuple[Ints, Floats, Ints]:
    """Smooth normals, but flat ones where those lean far from a face, as they do at the corner of a box.

    Such a vertex needs copies. Gives the old vertex that each new one is, their normals, and the triangles.
    """
    normals, faces = vertex_normals(positions, triangles), normalize(face_normals(positions, triangles), axis=1)
    real = faces.any(1, keepdims=True)
    leaning = (np.vecdot(normals[triangles], faces[:, None]) < CREASE) & real
    split = np.isin(triangles, triangles[leaning]) & real
    owners, flat = triangles[split], faces[split.nonzero()[0]]
    first, copy = distinct_rows(np.column_stack([owners, flat.round(4)]))
    # The first copy takes the old vertex's place, so every vertex keeps its number.
    numbers, extra = owners[first], np.ones(len(first), bool)
    extra[np.unique(numbers, return_index=True)[1]] = False
    source = np.concatenate([np.arange(len(positions)), numbers[extra]])
    numbers[extra] = np.arange(len(positions), len(source))
    normals, triangles = normals[source], triangles.copy()
    normals[numbers], triangles[split] = flat[first], numbers[copy]
    return source, normals, triangles


def with_tangents(mesh: Mesh) -> Mesh:
    """The mesh with tangents that follow its UVs."""
    assert mesh.uvs is not None
    a, b, c = mesh.positions[mesh.triangles.T]
    (u1, v1), (u2, v2) = (mesh.uvs[mesh.triangles.T[1:]] - mesh.uvs[mesh.triangles.T[0]]).transpose(0, 2, 1)[..., None]
    turn = np.sign(u1 * v2 - u2 * v1)
    right = sum_at_vertices(((b - a) * v2 - (c - a) * v1) * turn, mesh.triangles, len(mesh.positions))
    down = sum_at_vertices(((c - a) * u1 - (b - a) * u2) * turn, mesh.triangles, len(mesh.positions))
    right = normalize(right - mesh.normals * np.vecdot(right, mesh.normals)[:, None], axis=1)
    hand = np.where(np.vecdot(np.cross(mesh.normals, right), down) > 0, -1, 1)
    return replace(mesh, tangents=np.column_stack([right, hand]).astype(np.float32))


def transformed(mesh: Mesh, matrix: Floats) -> Mesh:
    """The mesh moved by a 4 x 4 matrix, or by one for each vertex. Fronts stay fronts in a mirror."""
    basis = matrix[..., :3, :3]
    cofactors = np.cross(basis[..., [1, 2, 0]], basis[..., [2, 0, 1]], axis=-2)  # unlike the inverse, they always exist
    hand = -1 if np.linalg.det(basis).sum() < 0 else 1

    def turned(by: Floats, vectors: Floats) -> Floats:
        return np.asarray(vectors @ by.T if by.ndim == 2 else np.vecdot(by, vectors[:, None]))

    if (tangents := mesh.tangents) is not None:
        along = normalize(turned(basis, tangents[:, :3]), axis=1)
        tangents = np.column_stack([along, hand * tangents[:, 3]]).astype(np.float32)
    return replace(
        mesh,
        positions=(turned(basis, mesh.positions) + matrix[..., :3, 3]).astype(np.result_type(mesh.positions, "f4")),
        normals=normalize(turned(cofactors, mesh.normals) * hand, axis=1).astype(np.float32),
        triangles=mesh.triangles[:, ::hand],
        tangents=tangents,
    )


def joined(parts: Sequence[Mesh]) -> Mesh:
    """One mesh with the vertices of each part in turn. It has every attribute that any part has."""
    streams = [part.streams for part in parts]
    names = dict.fromkeys(name for own in streams for name in own)
    widths = {name: max(own[name].shape[1] for own in streams if name in own) for name in names}

    def stream(part: Mesh, own: Mapping[str, Floats], name: str) -> Floats:
        if name in own and own[name].shape[1] == widths[name]:
            return own[name]
        if name == "TANGENT":
            return _any_tangents(part)
        filled = np.full((len(part.positions), widths[name]), name.startswith("COLOR"), np.float32)
        if name in own:
            filled[:, : own[name].shape[1]] = own[name]
        return filled

    starts = np.cumsum([0, *(len(part.positions) for part in parts)])
    sides = np.concatenate([np.zeros(len(p.triangles), bool) if p.two_sided is None else p.two_sided for p in parts])
    return mesh_of(
        {name: np.concatenate([stream(*pair, name) for pair in zip(parts, streams, strict=True)]) for name in widths},
        np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=False)]),
        sides if sides.any() else None,
    )


def _any_tangents(mesh: Mesh) -> Floats:
    """Along the UVs where they say which way, and else across the normal."""
    across = normalize(np.cross(mesh.normals, np.eye(3)[np.abs(mesh.normals).argmin(1)]), axis=1)
    made_up = np.column_stack([across, np.ones(len(across))]).astype(np.float32)
    tangents = None if mesh.uvs is None else with_tangents(mesh).tangents
    return made_up if tangents is None else np.where(tangents[:, :3].any(1, keepdims=True), tangents, made_up)
