"""Draws a 2D scene as Unity would: the node is a scaled square sprite before an orthographic camera."""

from dataclasses import replace

import numpy as np

from toolkit.arrays import Floats, in_linear_light, in_srgb
from toolkit.emulator.unity.programs import Platform, UnityShader, is_surface
from toolkit.emulator.unity.stages import Draw, Material, View
from toolkit.language.shaderlab import Block
from toolkit.language.source import ShaderError, UnsupportedShaderError
from toolkit.raster.rasterizer import (
    RECT_TRIANGLES,
    RECT_UV,
    canvas_fragments,
    canvas_projection,
    canvas_size,
    node_to_world,
    rasterize,
)
from toolkit.raster.scenes import CanvasScene
from toolkit.textures.sampling import Texture

# Each of URP's renderers: its copy of the screen, and the light modes that it draws.
RENDERERS = {
    "2D": ("_CameraSortingLayerTexture", ("Universal2D", "SRPDefaultUnlit")),
    "3D": ("_CameraOpaqueTexture", ("UniversalForward", "UniversalForwardOnly", "SRPDefaultUnlit")),
}
# In the order of Unity's BlendMode.
FACTORS = (
    *("zero", "one", "dstcolor", "srccolor", "oneminusdstcolor", "srcalpha", "oneminussrccolor", "dstalpha"),
    *("oneminusdstalpha", "srcalphasaturate", "oneminussrcalpha"),
)
QUAD = {
    "POSITION0": np.stack([RECT_UV[0] - 0.5, 0.5 - RECT_UV[1]]),
    "NORMAL0": np.array([[0], [0], [-1]]),
    "TEXCOORD0": np.stack([RECT_UV[0], 1 - RECT_UV[1]]),
}
LIGHT_SHARES = (0.4, 0.3, 0.2, 0.1)  # of the ambient light in each blend style, so that a mistake in any of them shows


def draw_canvas(
    shader: UnityShader,
    material: Material,
    scene: CanvasScene,
    platform: Platform,
    renderer: str = "2D",
    pixels_per_unit: float = 100.0,
) -> Floats:
    """The new picture, in sRGB. `renderer` counts only in URP."""
    to_pixels = np.diag([pixels_per_unit, -pixels_per_unit, 1, 1])
    width, height = scene.rect[2:]
    quad_to_node = np.diag([width, -height, 1, 1])
    quad_to_node[:2, 3] = width / 2, height / 2
    model = np.linalg.inv(to_pixels) @ node_to_world(scene) @ quad_to_node
    projection = 2 * canvas_projection(scene) @ to_pixels  # the same view, but with w not 1, as in perspective
    projection[:2, 2] = 0.3, -0.2  # and from one side, so that a point off the sprite's plane shows
    view = View(model, projection, np.array([0, 0, -10]), canvas_size(scene), scene.time)

    def held(colors: Floats) -> Floats:
        """sRGB colours and their alphas, in the project's colour space."""
        return in_linear_light(colors) if platform.linear else colors

    def copied(picture: Floats) -> Texture:
        """OpenGL has no samplers apart from its textures, so there a shader cannot count on a filter or a wrap."""
        # Unlike a GPU's filter, ours does not give exactly zero at the centre of an empty texel beside a full one.
        loose = not platform.uv_at_top and bool(picture[..., 3].all())
        return Texture(picture, nearest=not loose, repeat=loose)

    target, color = held(scene.backdrop), held(np.array(scene.color))
    passes, screens, values = shader.passes, {}, dict[str, Floats]()
    if shader.urp:
        name, light_modes = RENDERERS[renderer]
        drawn = shader.with_light_mode(*light_modes)
        passes, screens = [drawn] if drawn else [], {name: copied(target)}
    if shader.urp and renderer == "2D":  # as in Unity 6, flipped. Elsewhere the colour is in the vertices
        values, color = {"unity_SpriteColor": color, "unity_SpriteProps": np.array([-1, 1, 0, 0])}, np.ones(4)
        values["_HDREmulationScale"] = np.array(2.0)
        # The light falls only on the node, so a shader that looks for it in another place finds none.
        node = canvas_fragments(scene).covered[..., None] if scene.ambient else False
        for style, share in enumerate(LIGHT_SHARES if scene.ambient else ()):
            light = held(np.append(np.add(scene.ambient or 1, scene.lamp or 0), 1)) * share / 2
            screens[f"_ShapeLightTexture{style}"] = Texture(np.where(node, light, 0), nearest=True)
            values[f"_ShapeLightBlendFactors{style}"] = np.eye(2)[style % 2]
            material = replace(material, keywords=material.keywords | {f"USE_SHAPE_LIGHT_TYPE_{style}"})
    for each in passes:
        if each.grab:  # a plain copy of the render target, whose first row is at v = 0
            screens[each.grab] = copied(target[::-1] if platform.top_row_first else target)
        elif is_surface(each) or not each.program:
            raise UnsupportedShaderError(each.span, "in 2D, the emulator runs only vertex and fragment programs.")
        else:
            target = _drawn_over(target, Draw(shader, each, material, platform, view, dict(screens), values), color)
    if platform.linear:
        target = in_srgb(target)
    return target


def _drawn_over(target: Floats, draw: Draw, vertex_color: Floats) -> Floats:
    varyings = draw.vertices(QUAD | {"COLOR0": vertex_color[:, None]})
    fragments = rasterize(draw.upright(varyings["SV_POSITION0"]), RECT_TRIANGLES, draw.view.size, draw.cull)
    if not len(fragments):
        return target
    color, result = draw.pixels(varyings, fragments)
    fragments = fragments.without(result.discarded)
    source = fragments.image(np.clip(color, 0, 1))
    blended = _blended(source, target, draw.state("Blend", ("off",), FACTORS), draw.block)
    mask = draw.block.state.get("ColorMask", ("rgba",))[0]
    written = fragments.covered[..., None] & [channel in mask or mask.startswith("[") for channel in "rgba"]
    return np.where(written, np.clip(blended, 0, 1), target)


def _blended(source: Floats, target: Floats, words: list[str], block: Block) -> Floats:
    if words == ["off"]:
        return source
    names = [word for word in words if word != ","]
    if len(names) not in (2, 4) or not set(names) <= set(FACTORS):
        raise ShaderError(block.span, "Blend takes two factors, or two for colour and two for alpha.")
    terms = {"srccolor": source, "dstcolor": target, "srcalpha": source[..., 3:], "dstalpha": target[..., 3:]}

    def factor(name: str) -> Floats | float:
        if name.startswith("oneminus"):
            return 1 - terms[name.removeprefix("oneminus")]
        if name == "srcalphasaturate":
            return np.asarray(np.minimum(terms["srcalpha"], 1 - terms["dstalpha"]))
        return terms.get(name, float(name == "one"))

    color, alpha = (source * factor(a) + target * factor(b) for a, b in (names[:2], names[-2:]))
    return np.dstack([color[..., :3], alpha[..., 3]])
