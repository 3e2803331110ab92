"""Finishes a spatial shader as Godot 4's Forward+ does, under one sun and a flat ambient light, with no shadows."""

from collections.abc import Iterable

import numpy as np

from toolkit.arrays import Floats, linear_to_srgb, normalize, saturate, srgb_to_linear
from toolkit.emulator.godot.inputs import SCENE_HINTS, Uniforms
from toolkit.emulator.godot.primitives import as_triangles, in_order
from toolkit.emulator.godot.reflection import lit_color, vertex_light
from toolkit.emulator.godot.spatial import Staged, nearest_first, projected
from toolkit.emulator.values import Value, floats
from toolkit.language.tree import Program
from toolkit.raster.rasterizer import Fragments, blend_mode, blended, view_matrix
from toolkit.raster.scenes import SpatialScene
from toolkit.textures.sampling import Texture

TO_SUN = normalize(np.array([-0.5, 0.7, 0.6]))  # in the world; it is white, and of energy 1
AMBIENT = (0.42, 0.46, 0.54)  # sRGB
SOLID = 0.99  # the alpha from which a fragment counts in the depth prepass

LEFT_OUT = {"SSS_STRENGTH", "SSS_TRANSMITTANCE_DEPTH", "RADIANCE", "ALPHA_HASH_SCALE", "ALPHA_ANTIALIASING_EDGE"}
LEFT_OUT |= {"alpha_to_coverage", "alpha_to_coverage_and_one", "depth_test_inverted"}

Layer = tuple[Fragments, dict[str, Value]]


def left_out(program: Program) -> list[str]:
    """What in a shader makes Godot's picture differ from ours."""
    names = {*program.written, *program.render_modes} & LEFT_OUT
    names |= {hint for hint in program.used_hints if "anisotropic" in hint}
    if "read" in program.stencil_modes:
        names.add("stencil_mode")
    if "ALPHA_SCISSOR_THRESHOLD" in program.written:
        names |= {"shadow_to_opacity"} & {*program.render_modes}
    if "hint_normal_roughness_texture" in program.used_hints:  # which would hold the mesh's own normals
        names |= {"depth_prepass_alpha"} & {*program.render_modes}
    return sorted(names)


def draw_lit(program: Program, material: Uniforms, scene: SpatialScene, backdrop: Floats) -> Floats:
    """The sRGB picture, (height, width, 4), of the mesh before `backdrop`."""
    modes, clear = program.render_modes, _is_transparent(program)
    to_sun, ambient = floats(view_matrix(scene)[:3, :3] @ TO_SUN), srgb_to_linear(floats(AMBIENT))

    def staged(material: Uniforms) -> tuple[SpatialScene, Staged]:
        inputs, vertices, clip = projected(program, material, scene, screen=backdrop)
        return as_triangles(program, scene, (inputs, vertices | vertex_light(modes, vertices, to_sun), clip))

    with np.errstate(all="ignore"):
        drawn: Iterable[Layer]
        if not clear and "DEPTH" not in program.written:
            drawn = nearest_first(program, *staged(material))
        else:
            drawn, depths = in_order(program, *staged(material)), np.zeros(scene.size[::-1])
            if clear and "depth_prepass_alpha" in modes and not {"depth_draw_never", "depth_test_disabled"} & {*modes}:
                drawn = list(drawn)
                for fragments, out in drawn:
                    depths = np.maximum(depths, _depths(program, fragments.without(out["ALPHA"] < SOLID), out))
                if "hint_depth_texture" in program.used_hints:
                    drawn = in_order(program, *staged(_with_depths(program, material, depths)))
            if "depth_test_disabled" not in modes:
                drawn = _depth_tested(program, drawn, depths, writes=not clear or "depth_draw_always" in modes)
        picture = srgb_to_linear(backdrop)
        for fragments, out in drawn:
            color = lit_color(program, out, to_sun, ambient, opaque=not clear)
            picture = blended(picture, fragments, color, blend_mode(modes) if clear else "disabled")
        picture = saturate(linear_to_srgb(picture))
    # Godot's last pass reads through a filter, which spreads a NaN to the pixels above it and to its left.
    picture[:-1] += 0 * picture[1:]
    picture[:, :-1] += 0 * picture[:, 1:]
    picture[..., 3] = 1
    return picture


def _is_transparent(program: Program) -> bool:
    """Whether Godot draws it after the opaque things, blending and as a rule writing no depth."""
    modes = program.render_modes
    has_alpha = "ALPHA" in program.used and not program.used & {"ALPHA_SCISSOR_THRESHOLD", "ALPHA_HASH_SCALE"}
    without_depth = bool({"depth_draw_never", "depth_test_disabled", "depth_test_inverted"} & {*modes})
    return has_alpha or without_depth or blend_mode(modes) != "mix" or bool(program.used_hints & SCENE_HINTS)


def _depths(program: Program, fragments: Fragments, out: dict[str, Value]) -> Floats:
    """A picture of what the depth buffer would get: 1 at the near plane, and 0 at the far one or with no fragment."""
    depth = saturate(out["DEPTH"]) if "DEPTH" in program.written else (1 - fragments.depth) / 2
    return fragments.image(np.asarray(depth, np.float32)[None])[..., 0]


def _with_depths(program: Program, material: Uniforms, depths: Floats) -> Uniforms:
    texture = Texture(np.dstack([depths, 0 * depths, 0 * depths, np.ones_like(depths)]))
    return {
        **material,
        **{name: texture for name, one in program.uniforms.items() if "hint_depth_texture" in one.hints},
    }


def _depth_tested(program: Program, drawn: Iterable[Layer], depths: Floats, writes: bool) -> Iterable[Layer]:
    for fragments, out in drawn:
        own = _depths(program, fragments, out)
        x, y = fragments.pixels * fragments.visible  # a lane that shows nothing may lie outside the picture
        yield fragments.without((own < depths)[y, x]), out
        depths = np.maximum(depths, own) if writes else depths
