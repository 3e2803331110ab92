"""Runs a spatial shader as Godot 4 or 3 does on a MeshInstance3D, up to where the engine's lighting takes over."""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace

import numpy as np

from toolkit.arrays import Bools, Floats, srgb_to_linear
from toolkit.emulator.godot.inputs import TIME_ROLLOVER, Uniforms, uniform_values
from toolkit.emulator.godot.stages import interpolated, run_stage, screen_position, varyings
from toolkit.emulator.maths import FUNCTIONS, cross, dot, matmul
from toolkit.emulator.values import ONE, Value, floats, join, widen
from toolkit.errors import UnsupportedError
from toolkit.language.tree import Program
from toolkit.raster.painted import solid_layers
from toolkit.raster.rasterizer import (
    Cull,
    Fragments,
    projection_matrix,
    rasterize,
    scene_triangles,
    surface,
    view_matrix,
)
from toolkit.raster.scenes import SpatialScene, Surface

MAX_LAYERS = 64  # of clear or discarded fragments that the camera sees through
FRAME = ("NORMAL", "TANGENT", "BINORMAL")
CARRIED = {"POINT_COORD", "vertex diffuse", "vertex specular"}  # what draw_lit may add to the vertex stage's variables
GODOT3_NAMES = {
    "WORLD_MATRIX": "MODEL_MATRIX",
    "CAMERA_MATRIX": "INV_VIEW_MATRIX",
    "INV_CAMERA_MATRIX": "VIEW_MATRIX",
}
# How the fragment stage finds its outputs. A vec3 is given in full.
OUTPUTS: dict[str, float | tuple[float, ...]] = {
    "ALBEDO": (1, 1, 1),
    "ALPHA": 1,
    "ROUGHNESS": 1,
    "SPECULAR": 0.5,
    "ANISOTROPY_FLOW": (1, 0),
    "ALPHA_TEXTURE_COORDINATE": (0, 0),
    "ALPHA_SCISSOR": 0.5,
    "POINT_COORD": (0.5, 0.5),
    **dict.fromkeys(("NORMAL_MAP", "NORMALMAP", "BENT_NORMAL_MAP"), (0.5, 0.5, 0.5)),
    **dict.fromkeys(("NORMAL_MAP_DEPTH", "NORMALMAP_DEPTH", "AO", "PREMUL_ALPHA_FACTOR"), 1),
    **dict.fromkeys(("ALPHA_SCISSOR_THRESHOLD", "ALPHA_HASH_SCALE"), 1),
    **dict.fromkeys(("METALLIC", "RIM", "RIM_TINT", "CLEARCOAT", "CLEARCOAT_ROUGHNESS", "CLEARCOAT_GLOSS"), 0),
    **dict.fromkeys(("ANISOTROPY", "AO_LIGHT_AFFECT", "ALPHA_ANTIALIASING_EDGE", "DEPTH"), 0),
    **dict.fromkeys(("SSS_STRENGTH", "SSS_TRANSMITTANCE_DEPTH", "SSS_TRANSMITTANCE_BOOST"), 0),
    **dict.fromkeys(("EMISSION", "BACKLIGHT", "TRANSMISSION"), (0, 0, 0)),
    **dict.fromkeys(("SSS_TRANSMITTANCE_COLOR", "FOG", "RADIANCE", "IRRADIANCE"), (0, 0, 0, 0)),
}
_unit = FUNCTIONS["normalize"]

# What both stages are given, what the vertex stage leaves, and the vertices in clip space.
Staged = tuple[dict[str, Value], dict[str, Value], Floats]


def draw_spatial(
    program: Program,
    material: Uniforms,
    scene: SpatialScene,
    compatibility: bool = False,
    holes: Callable[[Fragments], Bools] = lambda _: np.zeros(1, bool),
) -> Surface:
    """Godot 4's Compatibility renderer differs from the others: its shaders see and give sRGB colours.

    An overlay is seen through only where the mesh beneath it has `holes`.
    """
    to_world, surfaces = _columns(scene.camera), []
    drawn = _coats(program, material, scene, compatibility, holes) if scene.level else None
    for fragments, out in drawn or layers(program, material, scene, compatibility):
        position, normal = _point(to_world, out["VERTEX"]), matmul(to_world[:3, :3], out["NORMAL"])
        finish = 1 - out["ROUGHNESS"], out["METALLIC"], out["EMISSION"], out["ALPHA"] if scene.level else None
        surfaces.append(surface(fragments, position, out["ALBEDO"], normal, *finish, out["AO"]))
    if not surfaces:
        numbers, vectors = np.zeros(scene.size[::-1], np.float32), np.zeros((*scene.size[::-1], 3), np.float32)
        lost = not np.isfinite(projected(program, material, scene, compatibility)[-1]).all()
        return Surface(
            numbers > 0, vectors, vectors, vectors, numbers, numbers, 0.0, lost, numbers if scene.level else 1.0
        )
    first, *deeper = surfaces
    # No two layers share a pixel, and each is zero outside its own.
    parts = (sum((getattr(other, f.name) for other in deeper), getattr(first, f.name)) for f in fields(Surface))
    return Surface(*parts) if scene.level else replace(Surface(*parts), alpha=1.0)


def _coats(
    program: Program, material: Uniforms, scene: SpatialScene, compatibility: bool, holes: Callable[[Fragments], Bools]
) -> Iterator[tuple[Fragments, dict[str, Value]]]:
    inputs, vertices, clip = projected(program, {**material, **scene.level}, scene, compatibility)
    clip = widen(clip, len(scene.mesh.positions))
    for fragments in solid_layers(clip, scene_triangles(scene), scene.size, cull_mode(program), holes):
        yield shaded(program, inputs, vertices, fragments, clip, compatibility)


def cull_mode(program: Program) -> Cull:
    modes = program.render_modes
    return "none" if "cull_disabled" in modes else "front" if "cull_front" in modes else "back"


def shaded(
    program: Program,
    inputs: dict[str, Value],
    vertices: dict[str, Value],
    fragments: Fragments,
    clip: Floats,
    compatibility: bool = False,
) -> tuple[Fragments, dict[str, Value]]:
    """The fragments that are not discarded, and the stage's variables."""
    with np.errstate(all="ignore"):
        outputs, discarded = _fragment_stage(program, inputs, vertices, fragments, clip[3])
    if compatibility:
        outputs["ALBEDO"] = srgb_to_linear(outputs["ALBEDO"])
    return fragments.without(discarded), outputs


def layers(
    program: Program, material: Uniforms, scene: SpatialScene, compatibility: bool = False, screen: Floats | None = None
) -> Iterator[tuple[Fragments, dict[str, Value]]]:
    return nearest_first(program, scene, projected(program, material, scene, compatibility, screen), compatibility)


def nearest_first(
    program: Program, scene: SpatialScene, staged: Staged, compatibility: bool = False
) -> Iterator[tuple[Fragments, dict[str, Value]]]:
    """The nearest fragments, then those that show through where these were discarded, and so on.

    Each layer comes with every variable as the fragment stage left it, NORMAL with its map.
    """
    cull = cull_mode(program)
    inputs, vertices, clip = staged
    behind = None
    for _ in layer_numbers():
        fragments = rasterize(widen(clip, len(scene.mesh.positions)), scene_triangles(scene), scene.size, cull, behind)
        if not len(fragments):
            return
        kept, outputs = shaded(program, inputs, vertices, fragments, clip, compatibility)
        yield kept, outputs
        holes = fragments.without(kept.visible)
        if not holes.visible.any():
            return
        behind = np.where(holes.covered, holes.image(fragments.depth[None])[..., 0], np.inf)


def layer_numbers() -> Iterator[int]:
    yield from range(MAX_LAYERS)
    raise UnsupportedError(f"the camera sees through more than {MAX_LAYERS} layers of the mesh, the emulator's limit.")


def projected(
    program: Program, material: Uniforms, scene: SpatialScene, compatibility: bool = False, screen: Floats | None = None
) -> Staged:
    old = program.dialect == "godot3"
    # Godot 4 turns y over and reverses the depth, which runs from 1 to 0, or to -1 in Compatibility.
    depth = [0, 0, -1, 0] if compatibility else [0, 0, -0.5, 0.5]
    convention = np.eye(4) if old else np.array([[1, 0, 0, 0], [0, -1, 0, 0], depth, [0, 0, 0, 1]])
    inputs = _constants(scene, convention, compatibility) | uniform_values(program, material, not compatibility, screen)
    with np.errstate(all="ignore"):
        vertices = _vertex_stage(program, inputs, scene)
        if "POSITION" in program.written:
            clip = np.linalg.inv(convention) @ vertices["POSITION"]
        else:
            changed = "PROJECTION_MATRIX" in program.written
            to_clip = matmul(_columns(np.linalg.inv(convention)), vertices["PROJECTION_MATRIX"])
            clip = matmul(to_clip if changed else projection_matrix(scene).T[..., None], join(vertices["VERTEX"], ONE))
        if "Z_CLIP_SCALE" in program.written:
            clip = join(clip[:2], (clip[2] + clip[3]) * vertices["Z_CLIP_SCALE"] - clip[3], clip[3])
    return inputs, vertices, clip


def _columns(matrix: Floats) -> Value:
    return floats(matrix.T)


def _point(matrix: Value, points: Value) -> Value:
    return matmul(matrix[:3, :3], points) + matrix[3, :3]


def _constants(scene: SpatialScene, convention: Floats, compatibility: bool) -> dict[str, Value]:
    """The built-in variables that are the same all over the mesh, under the names of both versions."""
    model, view, projection = scene.transform, view_matrix(scene), convention @ projection_matrix(scene)
    scale = np.linalg.norm(model[:3, :3], axis=0)
    for_normals = np.linalg.inv(model[:3, :3]).T if scale.min() < 0.999 * scale.max() else model[:3, :3]
    constants = {
        "TIME": floats(scene.time % TIME_ROLLOVER),
        "MODEL_MATRIX": _columns(model),
        "MODEL_NORMAL_MATRIX": _columns(for_normals),
        "VIEW_MATRIX": _columns(view),
        "MODELVIEW_MATRIX": _columns(view @ model),
        "MODELVIEW_NORMAL_MATRIX": _columns(view[:3, :3] @ for_normals),
        "PROJECTION_MATRIX": _columns(projection),
        "INV_PROJECTION_MATRIX": _columns(np.linalg.inv(projection)),
        "VIEWPORT_SIZE": floats(scene.size),
        "NODE_POSITION_WORLD": floats(model[:3, 3]),
        "NODE_POSITION_VIEW": floats((view @ model)[:3, 3]),
        "CAMERA_POSITION_WORLD": floats(scene.camera[:3, 3]),
        "CAMERA_DIRECTION_WORLD": floats(scene.camera[:3, 2]),
        "CAMERA_VISIBLE_LAYERS": np.array([0xFFFFF], np.uint32),
        "OUTPUT_IS_SRGB": np.array([compatibility]),
        "CLIP_SPACE_FAR": floats(-1 if compatibility else 0),
        "EYE_OFFSET": floats([0, 0, 0]),
        "VIEW_RIGHT": np.ones(1, np.int32),
        "BONE_INDICES": np.zeros((4, 1), np.uint32),
        **dict.fromkeys(("INV_VIEW_MATRIX", "MAIN_CAM_INV_VIEW_MATRIX"), _columns(scene.camera)),
        **dict.fromkeys(("VIEW_INDEX", "VIEW_MONO_LEFT", "INSTANCE_ID"), np.zeros(1, np.int32)),
        **dict.fromkeys(("IN_SHADOW_PASS", "IS_MULTIVIEW"), np.zeros(1, bool)),
        **dict.fromkeys(("EXPOSURE", "POINT_SIZE", "Z_CLIP_SCALE"), ONE),
        **dict.fromkeys(("INSTANCE_CUSTOM", "BONE_WEIGHTS", "POSITION"), floats([0, 0, 0, 0])),
        **{f"CUSTOM{index}": floats([0, 0, 0, 0]) for index in range(4)},
        **{name: floats(value) for name, value in OUTPUTS.items()},
    }
    return constants | {old: constants[new] for old, new in GODOT3_NAMES.items()}


def _vertex_stage(program: Program, inputs: dict[str, Value], scene: SpatialScene) -> dict[str, Value]:
    """Every variable after the stage, with VERTEX and the tangent frame in view space."""
    mesh, modes, old = scene.mesh, program.render_modes, program.dialect == "godot3"

    def attribute(values: Floats | None, default: tuple[float, ...] = ()) -> Value:
        return floats(default) if values is None else np.ascontiguousarray(values.T, np.float32)

    normal = _unit(attribute(mesh.normals))
    if mesh.tangents is None:  # Godot 4 makes some up
        tangent = join(_unit(cross(join(normal[2], -normal[0], normal[1]), normal)), ONE)
    else:
        tangent = attribute(mesh.tangents)
    given = {
        "VERTEX": attribute(mesh.positions),
        "NORMAL": normal,
        "TANGENT": tangent[:3],
        "BINORMAL": _unit(cross(normal, tangent[:3]) * tangent[3]),
        "UV": attribute(mesh.uvs, (0, 0)),
        "UV2": attribute(mesh.uvs2, (0, 0)),
        "COLOR": attribute(mesh.colors, (1, 1, 1, 1)),
        "VERTEX_ID": np.arange(len(mesh.positions), dtype=np.int32),
    }

    def moved(variables: dict[str, Value], matrix: Value, for_normals: Value) -> dict[str, Value]:
        """Godot 3 turns the frame by the plain matrix, unless it is asked for correct normals, and normalises it."""
        frame = {name: matmul(matrix[:3, :3] if old else for_normals, variables[name]) for name in FRAME}
        if old:
            frame = {name: _unit(vector) for name, vector in frame.items()}
        if old and "ensure_correct_normals" in modes:
            frame["NORMAL"] = matmul(variables["NORMAL"], FUNCTIONS["inverse"](matrix[:3, :3]))
        return variables | frame | {"VERTEX": _point(matrix, variables["VERTEX"])}

    skipped, in_world = "skip_vertex_transform" in modes, "world_vertex_coords" in modes
    if in_world and not skipped:
        given = moved(given, inputs["MODEL_MATRIX"], inputs["MODEL_NORMAL_MATRIX"])
    out, _ = run_stage(program, "vertex", inputs | given)
    if in_world and not skipped:
        out = moved(out, out["VIEW_MATRIX"], out["VIEW_MATRIX"][:3, :3])
    elif not skipped:
        out = moved(out, out["MODELVIEW_MATRIX"], out["MODELVIEW_NORMAL_MATRIX"])
    out["scaled normal"] = out["NORMAL"]
    return out if old and not in_world else out | {name: _unit(out[name]) for name in FRAME}


def _fragment_stage(
    program: Program, inputs: dict[str, Value], vertices: dict[str, Value], fragments: Fragments, w: Floats
) -> tuple[dict[str, Value], Value]:
    old, used = program.dialect == "godot3", program.used
    normal_map, scissor = ("NORMALMAP", "ALPHA_SCISSOR") if old else ("NORMAL_MAP", "ALPHA_SCISSOR_THRESHOLD")
    wanted = {"VERTEX", "NORMAL"} | used & {"UV", "UV2", "COLOR", *FRAME} | vertices.keys() & CARRIED
    if used & {normal_map, "ANISOTROPY", "ANISOTROPY_FLOW"}:
        wanted |= set(FRAME)
    given = {name: interpolated(fragments, vertices[name]) for name in wanted}
    if old:
        given |= {name: _unit(given[name]) for name in wanted & set(FRAME)}
    if "cull_disabled" in program.render_modes or "cull_front" in program.render_modes:
        given["NORMAL"] = np.where(fragments.front, given["NORMAL"], -given["NORMAL"])
    given["FRONT_FACING"] = fragments.front
    if "VIEW" in used:
        given["VIEW"] = -_unit(given["VERTEX"])
    if used & {"SCREEN_UV", "FRAGCOORD", "DEPTH"}:
        position, depth = screen_position(program, fragments), (1 + fragments.depth * (1 if old else -1)) / 2
        given["SCREEN_UV"] = position * (1 / inputs["VIEWPORT_SIZE"])
        given["FRAGCOORD"] = join(position, depth, 1 / interpolated(fragments, w))
        given["DEPTH"] = given["FRAGCOORD"][2]
    given["LIGHT_VERTEX"] = given["VERTEX"]
    out, discarded = run_stage(program, "fragment", inputs | given | varyings(program, fragments, vertices))

    if scissor in program.written:
        discarded, out["ALPHA"] = discarded | (out["ALPHA"] < out[scissor]), ONE
    if "ALPHA_HASH_SCALE" in used:  # Godot's pattern is a hash that no two GPUs agree on, so any other will do
        x, y = fragments.pixels
        discarded, out["ALPHA"] = discarded | (out["ALPHA"] <= (x * 0.7548777 + y * 0.5698403) % 1), ONE
    if "CLEARCOAT" in used:
        out["coat normal"] = out["NORMAL"]
    if normal_map in used:
        bump = out[normal_map][:2] * 2 - 1
        rise = np.sqrt(np.maximum(0, 1 - dot(bump, bump)))
        bumped = out["TANGENT"] * bump[0] + out["BINORMAL"] * bump[1] + out["NORMAL"] * rise
        out["NORMAL"] = FUNCTIONS["mix"](out["NORMAL"], bumped, out[f"{normal_map}_DEPTH"])
    return out, discarded
