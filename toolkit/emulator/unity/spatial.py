"""Draws a 3D scene as Unity would, up to the lighting. Scenes and results are in glTF's axes, where x is reversed."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from toolkit.arrays import Floats, normalize, srgb_to_linear
from toolkit.emulator.machine import Memory
from toolkit.emulator.unity.programs import Platform, UnityShader, entry, is_surface, pragma
from toolkit.emulator.unity.stages import Draw, Material, Streams, View, filled, fitted, numbered
from toolkit.emulator.values import Value, floats, widen, zero
from toolkit.language.shaderlab import Block
from toolkit.language.source import ShaderError, UnsupportedShaderError
from toolkit.language.types import Field, Numeric, Struct
from toolkit.mesh import Mesh
from toolkit.raster.rasterizer import (
    Fragments,
    apply,
    projection_matrix,
    rasterize,
    scene_triangles,
    surface,
    view_matrix,
)
from toolkit.raster.scenes import SpatialScene, Surface

MIRROR = np.diag([-1.0, 1, 1, 1])
FLIP_X = floats((-1, 1, 1))
SURFACE_OUTPUTS = {"Standard": "SurfaceOutputStandard", "Lambert": "SurfaceOutput", "BlinnPhong": "SurfaceOutput"}
# URP's other passes: the light modes of each, and the part of the surface that its colour is.
URP_PASSES = {
    "ShadowCaster": (("ShadowCaster",), None),
    "DepthOnly": (("DepthOnly",), None),
    "DepthNormals": (("DepthNormalsOnly", "DepthNormals"), "normal"),
    "Meta": (("Meta",), "albedo"),
    "Universal2D": (("Universal2D",), "albedo"),
    "MotionVectors": (("MotionVectors",), None),
}
OPTIONAL_PASSES = ("Universal2D", "MotionVectors")  # only some projects draw them
TO_2D_LIGHT = np.array([0.48, 0.64, -0.6])  # the fixed light that the 2D pass is expected to shade by

# The frame before, for motion vectors: a change of the object in its own space, and two of clip space.
LAST_PLACE = np.array([[0.96, -0.2, 0, 0.11], [0.2, 0.93, 0.1, -0.17], [0, -0.1, 0.98, 0.07], [0, 0, 0, 1]])
LAST_VIEW = np.array([[1.1, 0.1, 0, -0.13], [-0.1, 0.9, 0, 0.08], [0, 0, 1, 0], [0, 0, 0, 1.2]])
UNJITTER = np.array([[1, 0, 0, 0.02], [0, 1, 0, -0.03], [0, 0, 1, 0], [0, 0, 0, 1]])


def view_of(scene: SpatialScene) -> View:
    return View(
        MIRROR @ scene.transform @ MIRROR,
        projection_matrix(scene) @ view_matrix(scene) @ MIRROR,
        (MIRROR @ scene.camera)[:3, 3],
        scene.size,
        scene.time,
    )


def draw_spatial(
    shader: UnityShader, material: Material, scene: SpatialScene, platform: Platform, other_passes: bool = False
) -> dict[str, Surface]:
    """The surface that is lit, under the name "". Each other pass gives that surface with its own part replaced."""
    view, memory = view_of(scene), Memory() if other_passes and shader.urp else None

    def start(each: Block) -> Draw:
        return Draw(shader, each, material, platform, view, material.global_textures, memory=memory)

    if shader.urp:
        return _urp(shader, start, scene, other_passes)
    main = next(filter(is_surface, shader.passes), None)
    if main is None:
        raise UnsupportedShaderError(shader.lab.span, "for Built-in 3D, the emulator runs only surface shaders.")
    return _surface_shader(start(main), scene, other_passes)


def attributes_of(mesh: Mesh) -> Streams:
    """The mesh as Unity imports it. The mirror turns the tangent frame's hand too."""
    streams = {"POSITION0": FLIP_X * mesh.positions.T, "NORMAL0": FLIP_X * mesh.normals.T, "COLOR0": np.ones((4, 1))}
    for name, uvs in (("TEXCOORD0", mesh.uvs), ("TEXCOORD1", mesh.uvs2)):
        if uvs is not None:
            streams[name] = np.stack([uvs[:, 0], 1 - uvs[:, 1]])
    if mesh.colors is not None:
        streams["COLOR0"] = mesh.colors.T
    if mesh.tangents is not None:
        streams["TANGENT0"] = mesh.tangents.T * [[-1], [1], [1], [-1]]
    return streams


def _linear(color: Floats, draw: Draw) -> Floats:
    return color[:3] if draw.platform.linear else srgb_to_linear(color[:3])


# URP


def _urp(
    shader: UnityShader, start: Callable[[Block], Draw], scene: SpatialScene, other_passes: bool
) -> dict[str, Surface]:
    def needed(*modes: str) -> Draw:
        if each := shader.with_light_mode(*modes):
            return start(each)
        raise ShaderError(shader.lab.span, f"no pass has the LightMode {modes[0]}, which URP needs.", "Restore it.")

    attributes, forward = attributes_of(scene.mesh), needed("UniversalForwardOnly", "UniversalForward")
    varyings = forward.vertices(attributes)
    clip = varyings["SV_POSITION0"]
    fragments = rasterize(forward.upright(clip), scene_triangles(scene), scene.size, forward.cull)
    color, result = forward.pixels(varyings, fragments)
    if not np.any(result.written.get("lit")):
        function = entry(forward.program, forward.block, "fragment")
        raise UnsupportedShaderError(function.span, "the emulator needs a call of UniversalFragmentPBR or BlinnPhong.")
    position, normal, smoothness, metallic, emission = (
        result.written[f"lit_{part}"] for part in ("position", "normal", "smoothness", "metallic", "emission")
    )
    glow, occlusion = _linear(emission, forward), result.written["lit_occlusion"]
    fragments = fragments.without(result.discarded)
    finish = smoothness, metallic, 0.0 if scene.level else glow, color[3] if scene.level else None
    lit = surface(fragments, FLIP_X * position, _linear(color, forward), FLIP_X * normal, *finish, occlusion)

    drawn = {"": lit}
    for name, (modes, part) in URP_PASSES.items() if other_passes else ():
        if name in OPTIONAL_PASSES and not shader.with_light_mode(*modes):
            continue
        draw = needed(*modes)
        varyings = draw.vertices(attributes)
        drawn[name] = lit
        if name != "Meta":  # which lays the mesh out in the lightmap
            shift = _in_world(varyings["SV_POSITION0"] - clip, draw)
            drawn[name] = replace(lit, position=lit.position + fragments.image(fragments.interpolate(shift)))
        if name == "MotionVectors":
            astray = fragments.image(_motion_error(draw, forward, attributes, clip, fragments))
            drawn[name] = replace(drawn[name], position=drawn[name].position + astray)
        if part:
            color, result = draw.pixels(varyings, fragments)
            value = _linear(color, draw) if part == "albedo" else FLIP_X * color[:3]
            if name == "Universal2D":
                value = (value - glow) / (0.6 + 0.4 * TO_2D_LIGHT @ normalize(FLIP_X * normal))
            changed: dict[str, Any] = {part: fragments.without(result.discarded).image(value)}
            drawn[name] = replace(drawn[name], **changed)
    return drawn


def _motion_error(draw: Draw, forward: Draw, attributes: Streams, clip: Floats, fragments: Fragments) -> Floats:
    """How far the motion vectors are from the truth, (1, lanes), as a length in clip space.

    The truth is where the forward pass puts each vertex now, and where it does in a made-up frame before.
    """
    view, pose = draw.view, attributes["POSITION0"]
    last_view = replace(view, model=view.model @ LAST_PLACE, view_projection=LAST_VIEW @ view.view_projection)
    earlier, last_pose = replace(forward, view=last_view), 0.9 * pose + 0.05 * pose[::-1]
    matrices = {
        "unity_MatrixPreviousM": last_view.model,
        "_PrevViewProjMatrix": earlier.view_projection,
        "_NonJitteredViewProjMatrix": UNJITTER @ draw.view_projection,
    }
    now, error = fragments.interpolate(UNJITTER @ clip), np.zeros((1, len(fragments)), np.float32)
    for skinned, moves in ((False, True), (True, True), (False, False)):
        truth = np.zeros((2, 1))
        if moves:
            stood = earlier.vertices({**attributes, "POSITION0": last_pose if skinned else pose})
            before = fragments.interpolate(stood["SV_POSITION0"])
            truth = (now[:2] / now[3] - before[:2] / before[3]) * [[0.5], [-0.5 if draw.platform.uv_at_top else 0.5]]
        moving = replace(draw, extras=matrices | {"unity_MotionVectorsParams": np.array([skinned, moves, 0, 0])})
        color, result = moving.pixels(moving.vertices({**attributes, "TEXCOORD4": last_pose}), fragments)
        error += 2 * now[3] * (np.abs(color[:2] - truth).sum(0) + result.discarded)
    return error


def _in_world(shift: Floats, draw: Draw) -> Floats:
    """How far points lie apart, from how far they do in clip space. A change in depth alone counts too."""
    rows = draw.view_projection[:, :3]
    moved = np.linalg.solve(rows[[0, 1, 3]], shift[[0, 1, 3]])
    return np.asarray(FLIP_X * moved + (shift[2] - rows[2] @ moved))


# The Built-in pipeline


def _surface_shader(draw: Draw, scene: SpatialScene, other_passes: bool) -> dict[str, Surface]:
    """Does what the code that Unity generates around a surface function does."""
    program, block, model = draw.program, draw.block, draw.view.model
    function, (lighting, *options) = entry(program, block, "surface"), pragma(program, "surface")[1:] or ("",)
    kinds = [parameter.type for parameter in function.parameters if isinstance(parameter.type, Struct)]
    if lighting not in SURFACE_OUTPUTS:
        raise UnsupportedShaderError(block.span, f"the emulator does not have the lighting model '{lighting}'.")
    if [kind.name for kind in kinds] != ["Input", SURFACE_OUTPUTS[lighting]]:
        mend = f"Declare it with (Input IN, inout {SURFACE_OUTPUTS[lighting]} o)."
        raise ShaderError(function.span, f"'{function.name}' does not fit {lighting} lighting.", mend)

    attributes = attributes_of(scene.mesh)
    vertex, custom = _modified_vertices(draw, attributes, options)
    world = apply(model, vertex["POSITION0"][:3])
    fragments = rasterize(draw.view.view_projection @ world, scene_triangles(scene), scene.size, draw.cull)
    normal = normalize(np.linalg.inv(model[:3, :3]).T @ vertex["NORMAL0"][:3])
    tangent = normalize(model[:3, :3] @ vertex["TANGENT0"][:3])
    binormal = np.cross(normal, tangent, axis=0) * vertex["TANGENT0"][3] * np.sign(np.linalg.det(model))
    position, normal, tangent, binormal = map(fragments.interpolate, (world[:3], normal, tangent, binormal))

    in_tangent_space = draw.shader.writes_normal(block, draw.material.keywords)
    given = {"worldPos": position, "frame_tangent": tangent, "frame_binormal": binormal, "frame_normal": normal}
    given["worldNormal"] = 0 * normal if in_tangent_space else normal
    inputs = {part.name: _input(part, draw, given, vertex, custom, fragments) for part in kinds[0].fields}
    if in_tangent_space and "worldNormal" in inputs and "frame_normal" not in inputs:
        raise ShaderError(function.span, "a shader that writes Normal needs INTERNAL_DATA beside worldNormal.")
    blank = zero(kinds[1]) | {"Normal": floats((0, 0, 1)) if in_tangent_space else normal}
    blank |= {"Occlusion": floats(1)} if "Occlusion" in blank else {}
    result = draw.call(function, [inputs, blank])

    output = result.arguments[1] if function.parameters[1].storage != "in" else blank
    x, y, z = bumped = output["Normal"]
    if in_tangent_space:
        bumped = x * tangent + y * binormal + z * normal
    finish = output.get("Smoothness", 0.0), output.get("Metallic", 0.0), _linear(output["Emission"], draw)
    rest = output["Alpha"] if scene.level else None, output.get("Occlusion", 1.0)
    fragments = fragments.without(result.discarded)
    drawn = {
        "": surface(fragments, FLIP_X * position, _linear(output["Albedo"], draw), FLIP_X * bumped, *finish, *rest)
    }
    if other_passes and "addshadow" not in options:  # the fallback shader casts the shadow, from the plain mesh
        plain = FLIP_X * apply(model, attributes["POSITION0"])[:3]
        drawn["ShadowCaster"] = replace(drawn[""], position=fragments.image(fragments.interpolate(plain)))
    return drawn


def _modified_vertices(draw: Draw, attributes: Streams, options: list[str]) -> tuple[Streams, dict[str, Value]]:
    """The mesh after the `vertex:` function, and the fields of Input that it filled."""
    count = attributes["POSITION0"].shape[1]
    streams = {"TANGENT0": floats((1, 0, 0, 1)), **attributes}
    name = next((option.removeprefix("vertex:") for option in options if option.startswith("vertex:")), None)
    custom: dict[str, Value] = {}
    if name is not None:
        function = entry(draw.program, draw.block, "surface", name)
        storages = [parameter.storage for parameter in function.parameters if isinstance(parameter.type, Struct)]
        if storages not in (["inout"], ["inout", "out"]):
            raise ShaderError(function.span, f"'{name}' must take (inout appdata_full v), and may add (out Input o).")
        result = draw.call(function, draw.arguments(function, streams, mesh=True))
        mesh = function.parameters[0].type
        assert isinstance(mesh, Struct)
        streams |= {numbered(part.semantic): np.atleast_2d(result.arguments[0][part.name]) for part in mesh.fields}
        custom = result.arguments[1] if len(storages) > 1 else {}
    return {semantic: widen(value, count) for semantic, value in streams.items()}, custom


def _input(
    part: Field, draw: Draw, given: Streams, vertex: Streams, custom: dict[str, Value], fragments: Fragments
) -> Value:
    """One field of Input. Unity fills some by their names."""
    name, count = part.name, vertex["POSITION0"].shape[1]
    if not isinstance(part.type, Numeric) or name in ("viewDir", "screenPos", "worldRefl") or name.startswith("uv2"):
        raise UnsupportedShaderError(draw.block.span, f"the emulator does not fill Input's '{name}'.")
    if name in given:
        return fitted(given[name], part.type)
    value: Floats
    if name.startswith("uv"):
        tiling = filled(floats(draw.numbers(f"{name[2:]}_ST")), 4)
        value = vertex.get("TEXCOORD0", np.zeros((2, 1)))[:2] * tiling[:2] + tiling[2:]
    elif part.semantic == "COLOR":
        value = vertex["COLOR0"]
    else:
        value = np.atleast_2d(custom.get(name, 0.0))
    return fitted(fragments.interpolate(widen(value, count)), part.type)
