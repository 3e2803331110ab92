"""Draws a preset before lighting in two ways: in the editor's page, and in the emulator from Godot's shader text."""

from dataclasses import replace

import numpy as np

from harness.browser import picture, settle
from toolkit.arrays import linear_to_srgb, mix, normalize
from toolkit.editor.pieces import Pieces
from toolkit.editor.solids import footprints, solid_stage
from toolkit.emulator.godot import draw_spatial
from toolkit.files.images import read_image
from toolkit.files.png import quantize
from toolkit.presets.maps import make_maps
from toolkit.preview.overlay import bare_surface, level_of
from toolkit.preview.shading import shading
from toolkit.preview.surface import boulders, coarser, imported
from toolkit.raster.rasterizer import view_axes
from toolkit.raster.scenes import CanvasScene, SpatialScene
from toolkit.snow.bake import bake_material
from toolkit.snow.shelter_map import bake_shelter
from toolkit.targets.godot.helpers import draw_with_helpers
from toolkit.targets.godot.overlays import untinted
from toolkit.textures.sampling import Texture

TIME = 12.25
# The emulator smooths no edges, and filters alike in every direction.
PLAIN_GPU = """{
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
        return getContext.call(this, kind, { ...options, antialias: false });
    };
    const { getExtension } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getExtension = function (name) {
        return name.includes("anisotropic") ? null : getExtension.call(this, name);
    };
}"""


def levels_apart(page, preset, screenshot):
    """The mean difference in each output of the preset that is open, in levels. A 2D one is on `screenshot`."""
    settle(page)
    if preset.effect.is_animated:
        page.get_by_label("Seconds", exact=True).fill(str(TIME))
    maps = {name: quantize(pixels, 8) / np.float32(255) for name, pixels in make_maps(preset).items()}
    if preset.effect.domain == "canvas":
        return {"color": np.abs(picture(page) - 255 * _flat(preset, maps, read_image(screenshot))).mean()}
    apart, expected = {}, None
    for channel in page.locator("optgroup[label='Before lighting'] option").all_text_contents():
        page.get_by_label("What to show").select_option(channel.lower())
        drawn = picture(page)
        expected = expected or _solid(preset, maps, drawn.shape[1::-1])
        ours = np.atleast_3d(expected[channel.lower()]).clip(0, 1)
        apart[channel.lower()] = np.abs(drawn - 255 * ours)[expected["covered"]].mean()
    return apart


def _flat(preset, maps, backdrop):
    effect, values, (height, width) = preset.effect, preset.values, backdrop.shape[:2]
    scene = CanvasScene(backdrop, (0, 0, width, height), time=TIME)
    if effect.has_shore:
        whole = np.multiply(maps["shore"].shape[1::-1], values["shore_texel"])
        scene = replace(scene, rect=(0, 0, *whole), zoom=max((width, height) / whole))
    elif not effect.raw:
        top = round(height * 400 / 720) - effect.line_depth(values)
        scene = replace(scene, rect=(0, 0, width, height - top), pan=(0, -top))
    return draw_with_helpers(*shading(preset, values, maps), scene)[..., :3]


def _solid(preset, maps, size):
    effect, values, level = preset.effect, preset.values, {}
    if effect.domain == "overlay":
        model = level_of(None)[0]
        mesh, shelter = model.mesh, bake_shelter([model], values["snow_direction"], values["shelter_texel"])
        trail = footprints()
        trail["trail_map"] = Texture(quantize(trail["trail_map"].pixels, 8) / np.float32(255))
        level = {"level_amount": values["amount"], **shelter.uniforms, **trail}
    elif preset.bake:
        baked = bake_material(coarser(preset.bake, 1024, preset.bake.rays), values)
        mesh, values = baked.mesh, values | baked.values
        maps["snow_mask"] = quantize(baked.mask, 8) / np.float32(255)
    else:
        mesh = boulders()
    start, camera = solid_stage(preset, None, Pieces(lambda *_: None), 2048)["camera"], np.eye(4)
    camera[:3] = np.column_stack([view_axes(start["back"]).T, start["target"] + start["distance"] * start["back"]])
    assert size[0] / size[1] >= start["aspect"]
    scene = SpatialScene(imported(mesh, effect), np.eye(4), camera, size, start["fov"], time=TIME, level=level)
    drawn = draw_spatial(*shading(preset, values, maps), scene)
    if level:
        coat, bare, cover = untinted(drawn, values), bare_surface(model, scene)[0], np.atleast_3d(drawn.alpha)
        albedo, normal = mix(bare.albedo, coat.albedo, cover), normalize(mix(bare.normal, coat.normal, cover), -1)
        drawn = replace(bare, albedo=albedo, normal=normal, smoothness=coat.alpha * coat.smoothness, alpha=coat.alpha)
    assert drawn.covered.mean() > 0.1
    colors = {name: linear_to_srgb(np.asarray(getattr(drawn, name))) for name in ("albedo", "emission")}
    return (
        vars(drawn) | colors | {"normal": drawn.normal / 2 + 0.5, "occlusion": 1 - drawn.occluded, "cover": drawn.alpha}
    )
