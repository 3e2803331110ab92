"""Reading meshes in the formats that people bring, and writing them in the ones that engines import."""

import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from toolkit.arrays import Floats, Ints
from toolkit.errors import ShaderkitError
from toolkit.files import gltf, gltf_scene
from toolkit.files.draco import decompress
from toolkit.files.gltf_scene import MeshPart
from toolkit.files.obj import read_obj
from toolkit.files.ply import read_ply
from toolkit.files.polygons import check_count, scene_of, v_flipped
from toolkit.files.references import gltf_files, linked_files
from toolkit.files.stl import read_stl
from toolkit.files.text import read_bytes
from toolkit.mesh import MESH_SUFFIXES, Mesh, bounds, face_areas, joined, origin_of

READERS = {".obj": read_obj, ".ply": read_ply, ".stl": read_stl}
MAX_METRES = 1e9  # as good as infinite: areas overflow float32
MAX_SPREAD = 50_000  # times the side of a square with the area of the mesh; past it, float32 loses its shape
MAX_BYTES = 2 << 30


@dataclass(frozen=True, eq=False)
class Model:
    """A mesh file's scene, and the parts that it draws."""

    scene: gltf.Gltf
    parts: Sequence[MeshPart]

    def levels(self) -> Iterator[list[MeshPart]]:
        """The parts that are drawn together: at full detail, and then at each lower level that any of them has."""
        families: dict[str, dict[int, list[MeshPart]]] = {}
        for part in self.parts:
            families.setdefault(part.placement.family, {}).setdefault(part.placement.level or 0, []).append(part)
        ladders: list[list[list[MeshPart]]] = []
        for family in families.values():
            finest, *rest = (family[level] for level in sorted(family))
            ladders += [[finest, *(parts for parts in rest if _coincide(finest, parts))]]
            ladders += [[parts] for parts in rest if not _coincide(finest, parts)]  # such as a terrain's outer rings
        for rank in range(max(map(len, ladders))):
            shown = {part for ladder in ladders for part in ladder[: rank + 1][-1]}
            yield [part for part in self.parts if part in shown]


def _coincide(one: Sequence[MeshPart], other: Sequence[MeshPart]) -> bool:
    """Whether they fill about the same box, as two levels of detail of one thing do."""
    box, other_box = (bounds(part.mesh for part in parts) for parts in (one, other))
    return bool(np.abs(box - other_box).max() <= 0.3 * np.ptp(box, axis=0).max())


def read_mesh(path: Path, z_up: bool = False) -> Mesh:
    """All that a file draws at full detail, as one mesh in its scene's space."""
    return whole(next(read_model(path, z_up).levels()))


def whole(parts: Sequence[MeshPart]) -> Mesh:
    mesh = joined([part.mesh for part in parts])
    return mesh if origin_of(mesh.positions).any() else replace(mesh, positions=mesh.positions.astype(np.float32))


def read_model(path: Path, z_up: bool = False) -> Model:
    """With `z_up`, the file's z becomes y."""
    with reading(path):
        if (suffix := path.suffix.lower()) not in MESH_SUFFIXES:
            raise ShaderkitError("an unsupported format for a mesh.", f"Export it as {', '.join(MESH_SUFFIXES)}.")
        if path.stat().st_size > MAX_BYTES:
            raise ShaderkitError(f"larger than the limit of {MAX_BYTES >> 30} GiB for a mesh.")
        if suffix in READERS:
            scene = scene_of(path, READERS[suffix](path, read_bytes(path)))
        else:
            scene = gltf.read_gltf(path, read_bytes(path))
        _check_triangles(scene)
        decompress(scene)
        gltf_scene.expand_instances(scene)
        if z_up:
            gltf_scene.stand_up(scene)
        return Model(scene, _checked(gltf_scene.parts(scene)))


def _check_triangles(scene: gltf.Gltf) -> None:
    if (count := gltf_scene.triangle_count(scene)) > 0:
        return check_count(count)
    nodes = [scene.document["nodes"][each.node] for each in gltf_scene.placements(scene) if not each.drawn]
    if hidden := [node.get("name", "") for node in nodes if "mesh" in node]:
        cause = f"has only nodes that an engine does not draw, such as {hidden[0]!r}."
        raise ShaderkitError(cause, "Rename those to keep.")
    raise ShaderkitError("has no triangles.", "Export the mesh again with its faces.")


def _checked(parts: list[MeshPart]) -> list[MeshPart]:
    """Those that have triangles."""
    if broken := sum(np.count_nonzero(~(np.abs(part.mesh.positions) < MAX_METRES).all(axis=1)) for part in parts):
        raise ShaderkitError(f"{broken} of its vertices are NaN or infinite.", "Delete them and export again.")
    parts = [part for part in parts if len(part.mesh.triangles)]
    if (area := sum(face_areas(part.mesh).sum() for part in parts)) < 1e-20:
        raise ShaderkitError("its triangles have no area.", "Check its scale, and export it again.")
    if (spread := np.ptp(bounds(part.mesh for part in parts), axis=0).max()) > MAX_SPREAD * np.sqrt(area):
        cause = f"its parts lie {spread:,.0f} m apart, too far for their size to fit one mesh."
        raise ShaderkitError(cause, "Delete the stray ones, or export each on its own.")
    return parts


def mesh_files(path: Path) -> list[Path]:
    """The file, and any beside it that hold its geometry."""
    with reading(path):
        read_bytes(path, 64)  # names a file that is missing, or still in Git LFS
        return [path, *gltf_files(path, "buffers")]


def used_files(path: Path) -> list[Path]:
    """The file, and every other that it uses and that is there: its data, materials and textures. Never fails."""
    files = [path]
    with suppress(ShaderkitError, RecursionError), reading(path):
        files.extend(linked_files(path))
    return list(dict.fromkeys(files))


def encode_glb(mesh: Mesh, name: str = "mesh") -> bytes:
    """A scene of one node. Vertices are float32, but a node's place is not: it carries what they could not."""
    import pygltflib as lib  # slow to import, and only this needs it

    origin = origin_of(mesh.positions)
    streams = mesh.streams | {"POSITION": mesh.positions - origin}
    primitive = lib.Primitive(attributes={key: index for index, key in enumerate(streams)}, indices=len(streams))
    file = lib.GLTF2(
        asset=lib.Asset(generator="shaderkit"),
        scene=0,
        scenes=[lib.Scene(name=gltf.scene_name(name), nodes=[0])],
        nodes=[lib.Node(name=name, mesh=0, translation=origin.tolist() if origin.any() else None)],
        meshes=[lib.Mesh(name=name, primitives=[primitive])],
        buffers=[lib.Buffer()],
    )
    blob = bytearray()
    for array in [*(stream.astype("<f4") for stream in streams.values()), gltf.index_column(mesh.triangles)]:
        target = lib.ARRAY_BUFFER if array.dtype.kind == "f" else lib.ELEMENT_ARRAY_BUFFER
        layout = gltf.array_layout(array, bounded=not blob)  # the positions come first
        file.accessors.append(lib.Accessor(bufferView=len(file.bufferViews), **layout))
        file.bufferViews.append(lib.BufferView(buffer=0, byteOffset=len(blob), byteLength=array.nbytes, target=target))
        blob += array.tobytes()
    file.set_binary_blob(blob)
    return b"".join(file.save_to_bytes())


def fits_obj(mesh: Mesh) -> bool:
    """Whether an engine gets all of it from an OBJ, which has one set of UVs and no node to carry map coordinates."""
    return mesh.streams.keys() <= {"POSITION", "NORMAL", "TEXCOORD_0"} and not origin_of(mesh.positions).any()


def encode_obj(mesh: Mesh) -> bytes:
    digits = " %.15g" if origin_of(mesh.positions).any() else " %.7g"
    text = [_lines("v" + 3 * digits, mesh.positions), _lines("vn %.4f %.4f %.4f", mesh.normals)]
    corner = " %d//%d"
    if mesh.uvs is not None:
        text.append(_lines("vt %.6f %.6f", v_flipped(mesh.uvs)))
        corner = " %d/%d/%d"
    text.append(_lines("f" + 3 * corner, np.repeat(mesh.triangles + 1, corner.count("%"), axis=1)))
    return "".join(text).encode()


def encode_dae(mesh: Mesh) -> bytes:
    """COLLADA, the one open format in which Unity imports vertex colours and further UVs without a package."""

    def add(parent: ElementTree.Element, tag: str, text: str | None = None, /, **fields: object) -> ElementTree.Element:
        element = ElementTree.SubElement(parent, tag, {key: str(value) for key, value in fields.items()})
        element.text = text
        return element

    root = ElementTree.Element("COLLADA", xmlns="http://www.collada.org/2005/11/COLLADASchema", version="1.4.1")
    asset = add(root, "asset")
    for required in ("created", "modified"):
        add(asset, required, "2000-01-01T00:00:00Z")  # fixed, so that the same mesh gives the same bytes
    add(asset, "unit", name="meter", meter=1)
    add(asset, "up_axis", "Y_UP")
    body = add(add(add(root, "library_geometries"), "geometry", id="geometry", name="mesh"), "mesh")
    origin = origin_of(mesh.positions)
    streams = _collada_streams(replace(mesh, positions=mesh.positions - origin))
    for name, (array, components) in streams.items():
        source = add(body, "source", id=name)
        add(source, "float_array", _lines("%.7g " * len(components), array), id=f"{name}-array", count=array.size)
        technique = add(source, "technique_common")
        accessor = add(technique, "accessor", source=f"#{name}-array", count=len(array), stride=len(components))
        for component in components:
            add(accessor, "param", name=component, type="float")
    add(add(body, "vertices", id="VERTEX"), "input", semantic="POSITION", source="#POSITION")
    triangles = add(body, "triangles", count=len(mesh.triangles))
    for name in ["VERTEX", *list(streams)[1:]]:
        semantic, _, number = name.partition("_")
        numbered = {} if semantic in ("VERTEX", "NORMAL") else {"set": number or 0}
        add(triangles, "input", semantic=semantic, source=f"#{name}", offset=0, **numbered)
    add(triangles, "p", _lines("%d %d %d", mesh.triangles))
    scene = add(add(root, "library_visual_scenes"), "visual_scene", id="scene")
    node = add(scene, "node", id="node", name="mesh")
    if origin.any():
        add(node, "translate", " ".join(map(repr, origin.tolist())))
    add(node, "instance_geometry", url="#geometry")
    add(add(root, "scene"), "instance_visual_scene", url="#scene")
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def _collada_streams(mesh: Mesh) -> dict[str, tuple[Floats, str]]:
    """Each attribute that COLLADA has a name for, and the letters of its components."""
    streams = {"POSITION": (mesh.positions, "XYZ"), "NORMAL": (mesh.normals, "XYZ")}
    for name, array in mesh.streams.items():
        if name.startswith("TEXCOORD_"):
            streams[name.removesuffix("_0")] = v_flipped(array), "ST"
        elif name.startswith("COLOR_"):
            streams[name.removesuffix("_0")] = array, "RGBA"
        elif name == "TANGENT":
            streams["TEXTANGENT"] = array[:, :3], "XYZ"
            streams["TEXBINORMAL"] = np.cross(mesh.normals, array[:, :3]) * array[:, 3:], "XYZ"
    return streams


def _lines(line: str, rows: Floats | Ints) -> str:
    return f"{line}\n" * len(rows) % tuple(rows.ravel().tolist())


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever goes wrong becomes an error that names the file, so the readers need not."""
    try:
        with np.errstate(all="ignore"):
            yield
    except ShaderkitError as error:
        error.file = error.file or path
        raise
    except OSError as error:
        raise ShaderkitError(f"cannot read: {error.strerror}.", file=path) from error
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, struct.error) as error:
        kind = path.suffix[1:].upper()
        raise ShaderkitError(f"damaged, or not in the {kind} format ({error}).", "Export it again.", path) from error
