"""Draws an effect that has no model: its own code runs, on inputs that NumPy works out with no wrapper's help."""

from collections.abc import Callable
from typing import Any

import numpy as np

from toolkit.arrays import Floats, in_linear_light, in_srgb, normalize, saturate
from toolkit.effects.effect import Effect
from toolkit.emulator.interpreter import MACHINE, run
from toolkit.emulator.machine import Machine
from toolkit.emulator.values import Lanes, Value, constant, floats, join, leaves, widen
from toolkit.language import tree
from toolkit.language.source import Span
from toolkit.models import overlay
from toolkit.raster.rasterizer import (
    RECT_UV,
    apply,
    blended,
    canvas_fragments,
    canvas_size,
    composite,
    node_to_world,
    spatial_fragments,
    surface,
    world_normals,
)
from toolkit.raster.scenes import CanvasScene, SpatialScene, Surface
from toolkit.targets.portability import own_span, reference_program
from toolkit.textures.sampling import FLAT, WHITE, Texture, ddx, ddy
from toolkit.verify.compare import Drawing
from toolkit.verify.trials import Trial


def draw_reference(effect: Effect, trial: Trial) -> Drawing:
    program = reference_program(effect, effect.constants(trial.values))
    uniforms: dict[str, Value] = {
        image.name: trial.textures.get(image.name, FLAT if image.kind == "normal" else WHITE) for image in effect.maps
    }
    for row in effect.uniforms("godot4"):
        value = row.choices.index(trial.values[row.name]) if row.choices else trial.values[row.name]
        value = in_linear_light(np.array(value)) if row.kind == "color" and effect.domain != "canvas" else value
        uniforms[row.name] = constant(program.uniforms[row.name].variable.type, value)
    if isinstance(trial.scene, CanvasScene):
        return _canvas(effect, program, uniforms, trial.scene, trial)
    if effect.domain == "overlay":
        return {"": _overlay(program, uniforms, trial.scene)}
    return {"": _surface(effect, program, uniforms, trial.scene)}


def first_where(effect: Effect, trial: Trial, is_wrong: Callable[[tree.Expression, Lanes], Lanes]) -> Span | None:
    """The first place in the effect's files that gives a wrong value for some pixel."""

    class Watched(Machine):
        def evaluate(self, node: tree.Expression) -> Value:
            value = super().evaluate(node)
            if not found and any((is_wrong(node, part) & self.mask).any() for part in leaves(value)):
                found.append(node.span)
            return value

    found: list[Span] = []
    token = MACHINE.set(Watched)
    try:
        with np.errstate(all="ignore"):
            draw_reference(effect, trial)
    finally:
        MACHINE.reset(token)
    return own_span(effect, found[0]) if found else None


def _call(program: tree.Program, function: str, uniforms: dict[str, Value], given: dict[str, Any]) -> Value:
    """`given` has every field that the function's argument might have."""
    fields = program.functions[function].parameters[0].type.members  # type: ignore[union-attr]
    argument = {
        name: np.asarray(given[name], bool if name in ("srgb", "empty_is_black") else np.float32) for name in fields
    }
    return run(program, function, uniforms, [argument], quads=function == "shade").value


def _canvas(
    effect: Effect, program: tree.Program, uniforms: dict[str, Value], scene: CanvasScene, trial: Trial
) -> Drawing:
    in_world = trial.values.get("world_space", False)
    fragments, node, size = canvas_fragments(scene), node_to_world(scene), floats(scene.rect[2:])
    frame = np.eye(4) if in_world else node
    world = fragments.centres / scene.zoom + np.array(scene.pan)[:, None]
    in_node, tint = node[:2, :2].T @ (world - node[:2, 3:]), floats(scene.color[:3])
    canvas = {
        "position": world if in_world else in_node,
        "origin": frame[:2, :2].T @ frame[:2, 3:],
        "size": size * trial.stretch,
        "to_edge": np.minimum(in_node, size - in_node),
        "pixel": [trial.stretch / scene.zoom],
        "tint": tint,
        "empty_is_black": [False],
        "uv": fragments.interpolate(RECT_UV),
        "screen_uv": fragments.screen_uv * trial.stretch,
        "time": [scene.time],
        "screen_axes": (frame[:2, :2].T * scene.zoom / canvas_size(scene)).reshape(4, 1),
    }
    paint = _call(program, "shade", uniforms | {"screen_texture": Texture(scene.backdrop)}, canvas)
    if effect.raw:
        return {"": composite(scene.backdrop, fragments, paint)}
    light = floats([*np.add(scene.ambient or (1, 1, 1), scene.lamp or 0), 1])
    whole = paint["own"] * light + paint["seen"]
    color = whole[:3] / np.maximum(whole[3], 1e-6) * (1 if "canvas.tint" in effect.flags else tint)
    color = join(color, whole[3] * scene.color[3])

    def in_light(color: Floats) -> Floats:
        return saturate(in_srgb(blended(in_linear_light(scene.backdrop), fragments, in_linear_light(color.T).T, "mix")))

    # What is translucent is blended by the engine: in linear light in Godot's HDR 2D and in a Linear Unity project.
    ways = {"": composite(scene.backdrop, fragments, color), "Linear": in_light(saturate(color))}
    return ways | ({"Godot 4": in_light(color)} if scene.hdr else {})


def _overlay(program: tree.Program, uniforms: dict[str, Value], scene: SpatialScene) -> Surface:
    fragments, position, normal = overlay.seen(scene)
    uniforms = uniforms | {"TIME": floats(scene.time)}
    for name in scene.level.keys() & program.uniforms.keys():
        value = scene.level[name]
        uniforms[name] = value if isinstance(value, Texture) else constant(program.uniforms[name].variable.type, value)
    fragment = run(program, "fragment_at", uniforms, [position, normal, floats(scene.camera[:3, 3])]).value
    coat = run(program, "shade", uniforms, [fragment], quads=True).value
    alpha = coat["alpha"] * overlay.showing(scene, fragments)
    return surface(fragments, position, coat["albedo"], coat["normal"], coat["smoothness"], 0.0, alpha=alpha)


def _surface(effect: Effect, program: tree.Program, uniforms: dict[str, Value], scene: SpatialScene) -> Surface:
    mesh, basis = scene.mesh, scene.transform[:3, :3]
    assert mesh.uvs is not None and mesh.uvs2 is not None and mesh.colors is not None and mesh.tangents is not None
    position, normal = apply(scene.transform, mesh.positions.T)[:3], world_normals(scene)
    streams = {"position": position, "normal": normal, "local_position": mesh.positions.T, "uv": mesh.uvs.T}
    streams |= {"local_normal": mesh.normals.T, "uv2": mesh.uvs2.T, "color": mesh.colors.T}
    same = {"origin": scene.transform[:3, 3:], "up": basis[:, 1:2], "front": basis[:, 2:], "time": [scene.time]}
    same |= {"camera": scene.camera[:3, 3:], "srgb": [False]}

    def hook(name: str) -> Floats:
        value = _call(program, name, uniforms, streams | same) if name in program.functions else floats([0, 0, 0])
        return widen(value, len(mesh.positions))

    lifted, streams["custom"] = position + hook("displace"), hook("per_vertex")
    fragments = spatial_fragments(scene, lifted)
    given = {name: fragments.interpolate(stream) for name, stream in streams.items()}
    smooth = given["normal"]
    given |= {"step_x": ddx(given["position"]), "step_y": ddy(given["position"])}
    out = _call(program, "shade", uniforms, given | same | {"normal": smooth if effect.raw else normalize(smooth)})
    if "bump" in out:
        tangent = normalize(basis @ mesh.tangents[:, :3].T)
        binormal = np.cross(normal, tangent, axis=0) * mesh.tangents[:, 3] * np.sign(np.linalg.det(basis))
        out["normal"] = (out["bump"][:, None] * [*map(fragments.interpolate, (tangent, binormal)), smooth]).sum(0)
    parts = out["albedo"], out["normal"], out["smoothness"], out["metallic"], out.get("emission", 0.0)
    return surface(fragments, fragments.interpolate(lifted), *parts, occlusion=out.get("occlusion", 1.0))
