"""The bakes: a mask for a material to read, or a file of its own."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from toolkit.arrays import Floats, Ints
from toolkit.errors import ShaderkitError, warn
from toolkit.files import gltf, gltf_scene
from toolkit.files.gltf_painting import painted, with_red
from toolkit.files.images import encode_image, output_bits
from toolkit.files.meshes import Model, read_mesh, read_model, whole
from toolkit.mesh import MESH_SUFFIXES, Mesh
from toolkit.parameters import Values
from toolkit.shapes.boulders import boulder
from toolkit.shapes.cave import cave
from toolkit.snow.decks import with_decks
from toolkit.snow.heightmaps import at_mask_size, read_terrain
from toolkit.snow.rays import Sky
from toolkit.snow.recipe import Bake
from toolkit.snow.snowfall import Rule, cone
from toolkit.snow.surfaces import bake_uvs, bake_vertices
from toolkit.snow.terrain_mask import bake_terrain
from toolkit.snow.texels import UnusableUvsError
from toolkit.snow.two_sided import with_backs, with_turned_sheets
from toolkit.snow.up_axis import has_z_up
from toolkit.workers import Progress, part, silent

MESH_MASK_SIZE = 1024
UV_NAMES = {"uv": "UVs", "uv2": "second UVs"}


@dataclass(frozen=True, eq=False)
class Baked:
    mesh: Mesh
    mask: Floats | Ints | None  # (height, width), or three 8-bit channels with decks. None if it is in vertex colours
    values: Values  # the parameters that make a material read it


def bake_material(bake: Bake, values: Values, progress: Progress = silent) -> Baked:
    """A mesh and its shelter. Of the values only `snow_direction` and `mask` count: the rest stay adjustable."""
    snowfall = cone(values["snow_direction"], bake.spread, bake.rays)
    if bake.is_terrain:
        terrain, sky = read_terrain(bake), _sky(bake, snowfall) if bake.occluders else None
        grid, area = terrain.mesh(bake.terrain_cells), terrain.area
        terrain = at_mask_size(terrain, bake)  # which lets go of the file's own heights
        mask = bake_terrain(terrain, bake, snowfall, sky, None, progress)
        wiring: dict[str, object] = {"mask": "above", "mask_area": area}
        if sky:
            levels, wiring["mask_heights"] = with_decks(mask, terrain, sky)
            return Baked(grid, levels, wiring)
        return Baked(grid, mask, wiring)
    mesh = _mesh(bake, values)
    sky = _sky(bake, snowfall, mesh)
    if not bake.vertex_colors:
        mask, uvs = _uv_mask(mesh, bake, values, sky, None, progress, mend="set vertex_colors = true under [bake]")
        return Baked(with_backs(mesh), mask, {"mask": uvs})
    colors = with_red(mesh.colors, bake_vertices(mesh, sky, None, progress))
    return Baked(with_backs(replace(mesh, colors=colors)), None, {"mask": "vertex"})


def bake_file(
    bake: Bake, values: Values, rule: Rule | None, output: Path, bits: int | None = None, progress: Progress = silent
) -> bytes:
    """The content of `output`: an image, or a .glb with painted vertices. With no rule, it is the shelter alone."""
    snowfall = cone(values["snow_direction"], bake.spread, bake.rays)
    if output.suffix.lower() in MESH_SUFFIXES:
        if bake.is_terrain:
            raise ShaderkitError("a heightmap bakes to an image.", "End the name in .png, .exr or .r16.", output)
        if output.suffix.lower() != ".glb":
            raise ShaderkitError("vertex colours are written as GLB.", "End the name in .glb.", output)
        return _painted(bake, values, snowfall, rule, progress)
    output_bits(output, bits)
    if bake.is_terrain:
        ground = at_mask_size(read_terrain(bake), bake)
        mask = bake_terrain(ground, bake, snowfall, _sky(bake, snowfall) if bake.occluders else None, rule, progress)
    else:
        other = output.with_suffix(".glb")
        if other.exists():  # it may well be the mesh itself
            other = other.with_stem(f"{other.stem}-snow")
        mesh = _mesh(bake, values)
        mask, uvs = _uv_mask(mesh, bake, values, _sky(bake, snowfall, mesh), rule, progress, mend=f"-o {other}")
        if uvs == "uv2" != values.get("mask"):
            warn(
                f"{bake.mesh}: its first UVs cannot hold a mask, so the mask is for its second UVs. "
                "In the material, set mask to uv2."
            )
    return encode_image(mask, output, bits)


def _model(bake: Bake) -> Model:
    if bake.mesh:
        return read_model(bake.mesh, bake.up == "z")
    mesh, scene = _shape(bake), gltf.new_gltf([{"name": bake.shape, "mesh": 0}], bake.shape)
    scene.add("meshes", {"name": bake.shape, "primitives": [scene.add_primitive(mesh.streams, mesh.triangles)]})
    return Model(scene, gltf_scene.parts(scene))


def _shape(bake: Bake) -> Mesh:
    return cave(bake.seed) if bake.shape == "cave" else boulder(bake.seed)


def _mesh(bake: Bake, values: Values) -> Mesh:
    mesh = read_mesh(bake.mesh, bake.up == "z") if bake.mesh else _shape(bake)
    check_up(mesh, bake, values)
    return with_turned_sheets(mesh, values["snow_direction"])


def check_up(mesh: Mesh, bake: Bake, values: Values) -> None:
    _, y, z = values["snow_direction"]
    if not bake.mesh or bake.up != "auto" or abs(z) > abs(y):  # snow that comes along z does fall on it
        return
    mend = 'Give --up z to stand it upright, or --up y if it is a wall. In a preset, that is up = "z" under [bake].'
    match has_z_up(mesh, bake.mesh.suffix):
        case "plainly":
            raise ShaderkitError("it has Z up, by its shape, so snow along Y would miss it.", mend, bake.mesh)
        case "perhaps":
            warn(f"{bake.mesh} was baked with Y up, but may have Z up. {mend}")


def _sky(bake: Bake, snowfall: Floats, *meshes: Mesh) -> Sky:
    return Sky([*meshes, *(read_mesh(path, bake.up == "z") for path in bake.occluders)], snowfall)


def _painted(bake: Bake, values: Values, snowfall: Floats, rule: Rule | None, progress: Progress) -> bytes:
    """Levels of detail lie in one place, and are never drawn together, so each is baked without the others."""
    model = _model(bake)
    levels, reds = list(model.levels()), dict[gltf_scene.MeshPart, Floats]()
    for rank, parts in enumerate(levels):
        mesh = with_turned_sheets(whole(parts), values["snow_direction"])
        if not rank:
            check_up(mesh, bake, values)
        step = part(progress, rank / len(levels), (rank + 1) / len(levels))
        red = bake_vertices(mesh, _sky(bake, snowfall, mesh), rule, step)
        ends = np.cumsum([len(each.mesh.positions) for each in parts])
        reds = dict(zip(parts, np.split(red, ends[:-1]), strict=True)) | reds
    return gltf.encode_gltf(painted(model.scene, reds))


def _uv_mask(
    mesh: Mesh, bake: Bake, values: Values, sky: Sky, rule: Rule | None, progress: Progress, mend: str
) -> tuple[Floats, str]:
    """The mask, and the set of UVs that it is for: the one that `mask` names, or else the first usable."""
    sets = {"uv": mesh.uvs} | ({} if mesh.uvs2 is None else {"uv2": mesh.uvs2})
    if (asked := values.get("mask")) in ("uv", "uv2"):
        sets = {asked: sets.get(asked)}
    causes, size = [], bake.size or MESH_MASK_SIZE
    for name, uvs in sets.items():
        try:
            return bake_uvs(replace(mesh, uvs=uvs), sky, size, rule, progress, UV_NAMES[name]), name
        except UnusableUvsError as error:
            causes.append(error.cause)
    raise ShaderkitError(
        f"{'; '.join(causes)}.", f"Unwrap it, or bake to its vertex colours, which need no UVs: {mend}", bake.mesh
    )
