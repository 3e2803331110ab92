"""Finishes a spatial shader as Godot 4's Forward+ does, under one sun and a flat ambient light, with no shadows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from toolkit.arrays import Floats, linear_to_srgb, mix, normalize, saturate, smoothstep, srgb_to_linear
from toolkit.emulator.godot.inputs import SCENE_HINTS, Uniforms
from toolkit.emulator.godot.spatial import layers
from toolkit.emulator.godot.stages import run_stage
from toolkit.emulator.maths import dot
from toolkit.emulator.values import Value, floats, join
from toolkit.files.images import as_rgba
from toolkit.language.tree import Program
from toolkit.raster.rasterizer import Fragments, blend_mode, blended, view_matrix
from toolkit.raster.scenes import SpatialScene
from toolkit.textures.sampling import Texture, ddx, ddy, sample

TO_SUN = normalize(np.array([-0.5, 0.7, 0.6]))  # in the world; it is white, and of energy 1
AMBIENT = (0.42, 0.46, 0.54)  # sRGB

# What draw_lit does not emulate. These choose which pixels show, so its picture would be wrong.
UNSUPPORTED = {"wireframe", "shadow_to_opacity", "depth_test_inverted", "POINT_SIZE", "ALPHA_HASH_SCALE"}
# These only refine the light, or the order of a mesh's own layers.
LEFT_OUT = {"ANISOTROPY", "CLEARCOAT", "BENT_NORMAL_MAP", "SSS_STRENGTH", "SSS_TRANSMITTANCE_COLOR"}
LEFT_OUT |= {"RADIANCE", "IRRADIANCE", "DEPTH", "ALPHA_ANTIALIASING_EDGE", "vertex_lighting"}
BY_DEPTH = {"depth_draw_always", "depth_prepass_alpha"}  # layers then blend from back to front, which is near to Godot


def left_out(program: Program) -> list[str]:
    """What in a spatial shader makes Godot's picture differ from ours."""
    names = {*program.written, *program.render_modes} & (LEFT_OUT | BY_DEPTH if _is_transparent(program) else LEFT_OUT)
    names |= {hint for hint in program.used_hints if "anisotropic" in hint}
    return sorted(names | {"stencil_mode"} if program.stencil_modes else names)


def draw_lit(program: Program, material: Uniforms, scene: SpatialScene, backdrop: Floats) -> Floats:
    """The sRGB picture, (height, width, 4), of the mesh before `backdrop`."""
    blend, clear = blend_mode(program.render_modes), _is_transparent(program)
    to_sun = floats(view_matrix(scene)[:3, :3] @ TO_SUN)
    with np.errstate(all="ignore"):
        drawn = layers(program, material, scene, screen=backdrop, see_through=clear)
        shaded = [(fragments, _color(program, outputs, to_sun)) for fragments, outputs in drawn]
        picture = srgb_to_linear(backdrop)
        by_depth = not clear or BY_DEPTH & set(program.render_modes)
        for fragments, color in reversed(shaded) if by_depth else _in_mesh_order(shaded):
            picture = blended(picture, fragments, color, blend if clear else "disabled")
        picture = saturate(linear_to_srgb(picture))
    picture[..., 3] = 1
    return picture


def _is_transparent(program: Program) -> bool:
    """Whether Godot draws it after the opaque things, blending and writing no depth."""
    modes = program.render_modes
    has_alpha = "ALPHA" in program.used and "ALPHA_SCISSOR_THRESHOLD" not in program.written
    without_depth = "depth_draw_never" in modes or "depth_test_disabled" in modes
    return has_alpha or without_depth or blend_mode(modes) != "mix" or bool(program.used_hints & SCENE_HINTS)


def _in_mesh_order(shaded: list[tuple[Fragments, Value]]) -> Iterator[tuple[Fragments, Value]]:
    """The layers cut up so that each pixel gets its triangles in the mesh's order: Godot does not sort them."""
    orders = [fragments.image(fragments.order[None] + 1)[..., 0] for fragments, _ in shaded]
    ranks = [sum((other > 0) & (other < order) for other in orders) for order in orders]
    for turn in range(len(shaded)):
        for (fragments, color), rank in zip(shaded, ranks, strict=True):
            x, y = fragments.pixels * fragments.visible  # a lane that shows nothing may lie outside the picture
            if (due := fragments.visible & (np.asarray(rank)[y, x] == turn)).any():
                yield replace(fragments, visible=due), color


def _color(program: Program, out: dict[str, Value], to_sun: Value) -> Value:
    """Linear light and alpha."""
    color = out["ALBEDO"]
    if "unshaded" not in program.render_modes:
        out = out | {"NORMAL": normalize(out["NORMAL"]), "VIEW": -normalize(out["VERTEX"]), "LIGHT": to_sun}
        out["ROUGHNESS"] = _widened(out["ROUGHNESS"], out["NORMAL"])
        if "light" in program.functions:
            out, _ = run_stage(program, "light", _sun() | out)
            diffuse, specular = out["DIFFUSE_LIGHT"], out["SPECULAR_LIGHT"]
        else:
            diffuse, specular = _diffuse(program.render_modes, out), _specular(program.render_modes, out)
        ambient = 0 if "ambient_light_disabled" in program.render_modes else srgb_to_linear(floats(AMBIENT))
        shade = mix(1, out["AO"], out["AO_LIGHT_AFFECT"])
        color = color * (1 - out["METALLIC"]) * (ambient * out["AO"] + diffuse * shade) + specular * shade
        color = color + out["EMISSION"]
    if "fog_disabled" not in program.render_modes:
        color = mix(color, out["FOG"][:3], out["FOG"][3])
    return join((color * out["PREMUL_ALPHA_FACTOR"]).astype(np.float32), out["ALPHA"])


def _widened(roughness: Value, normal: Value) -> Value:
    """Godot's roughness limiter: where the normal turns quickly between pixels, highlights spread."""
    variance = (np.square(ddx(normal)) + np.square(ddy(normal))).sum(0)
    return np.sqrt(np.minimum(roughness * roughness + np.minimum(variance / 2, 0.18), 1))


def _sun() -> dict[str, Value]:
    """What light() is told. Godot's lights are brighter by pi, which a physical surface divides out again."""
    return {
        "LIGHT_COLOR": floats([np.pi] * 3),
        "LIGHT_IS_DIRECTIONAL": np.ones(1, bool),
        **dict.fromkeys(("ATTENUATION", "SPECULAR_AMOUNT"), floats(1)),
        **dict.fromkeys(("DIFFUSE_LIGHT", "SPECULAR_LIGHT"), floats([0, 0, 0])),
    }


def _cosines(out: dict[str, Value]) -> tuple[Value, Value, Value, Value]:
    """Between the normal and the light, the view and the half vector; and between the light and the half vector."""
    normal, light, half = out["NORMAL"], out["LIGHT"], normalize(out["VIEW"] + out["LIGHT"])
    return dot(normal, light), np.maximum(dot(normal, out["VIEW"]), 1e-4), saturate(dot(normal, half)), dot(light, half)


def _diffuse(modes: list[str], out: dict[str, Value]) -> Value:
    (facing, seen, _, spread), roughness = _cosines(out), out["ROUGHNESS"]
    light = saturate(facing)
    if "diffuse_lambert_wrap" in modes:
        light = np.maximum(facing + roughness, 0) / (1 + roughness) ** 2
    elif "diffuse_toon" in modes:
        light = smoothstep(-roughness, np.maximum(roughness, 0.01), facing)
    elif "diffuse_burley" in modes:
        grazing = 2 * spread * spread * roughness - 0.5
        light = light * (1 + grazing * (1 - seen) ** 5) * (1 + grazing * (1 - light) ** 5)
    rim = np.maximum(1 - seen, 1e-4) ** np.maximum(16 * (1 - roughness), 0) * out["RIM"]
    light = light + (1 - light) * out["BACKLIGHT"] + np.pi * rim * mix(1, out["ALBEDO"], out["RIM_TINT"])
    if "specular_toon" in modes:  # its highlight takes the surface's colour
        mirrored, middle = dot(2 * facing * out["NORMAL"] - out["LIGHT"], out["VIEW"]), (1 - roughness) ** 2
        light = light + np.pi * middle * smoothstep(middle - roughness / 2, middle + roughness / 2, mirrored)
    return light


def _specular(modes: list[str], out: dict[str, Value]) -> Value:
    """GGX, with Hammon's approximation of Smith's masking and Schlick's of Fresnel."""
    if "specular_toon" in modes or "specular_disabled" in modes:
        return 0
    facing, seen, aligned, spread = _cosines(out)
    facing, alpha = saturate(facing), out["ROUGHNESS"] ** 2
    facets = (alpha / np.maximum(1 - aligned**2 * (1 - alpha**2), 1e-12)) ** 2
    unmasked = 0.5 / mix(2 * facing * seen, facing + seen, np.maximum(alpha, 1e-6))
    head_on = mix(0.16 * out["SPECULAR"] ** 2, out["ALBEDO"], out["METALLIC"])
    grazing = np.clip(16.5 * head_on.sum(0), out["METALLIC"], 1)
    # What a rough surface would lose between its facets is given back, as in Filament.
    kept = sample(_reflected_share(), join(seen, out["ROUGHNESS"]))[0]
    return facing * facets * unmasked * mix(head_on, grazing, (1 - spread) ** 5) * (1 + head_on * (1 / kept - 1))


@cache
def _reflected_share() -> Texture:
    """How much of the light GGX facets reflect in one bounce: across by the view's cosine, and down by roughness."""
    steps = (np.arange(24) + 0.5) / 24
    alpha, seen, tilt, turn = np.ix_(steps**2, steps, steps, steps[::2] + 1 / 48)
    aligned = np.sqrt((1 - tilt) / (1 + (alpha**2 - 1) * tilt))  # facets, drawn as often as they occur
    spread = np.sqrt((1 - seen**2) * (1 - aligned**2)) * np.cos(np.pi * turn) + seen * aligned
    facing = np.maximum(2 * spread * aligned - seen, 0)
    hidden = mix(seen, 1, alpha / 2) * mix(facing, 1, alpha / 2)  # Schlick's masking
    return Texture(as_rgba((facing * spread / (aligned * hidden)).mean((2, 3))))
