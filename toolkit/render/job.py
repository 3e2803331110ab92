"""Draws one Godot shader in a standard scene: canvas_item on a rectangle that fills the picture, spatial on a ball."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from toolkit.arrays import Floats, mix
from toolkit.check.shaders import load_shader
from toolkit.emulator.godot import Uniforms
from toolkit.emulator.godot.canvas import shade_canvas
from toolkit.emulator.godot.lighting import draw_lit, left_out
from toolkit.emulator.gpus import Gpu, running
from toolkit.errors import ShaderkitError, UnsupportedError, warn
from toolkit.files.atomic import is_among, write_files
from toolkit.files.images import Size, as_rgba, parse_size, read_upright
from toolkit.files.meshes import read_mesh, used_files
from toolkit.files.png import encode_png, quantize
from toolkit.language.tree import Program
from toolkit.mesh import Mesh, with_tangents
from toolkit.options import AnyPath, AnySize
from toolkit.preview.job import MAX_SIDE, PICTURE_SIZE, TIME
from toolkit.preview.pictures import levels, resized, size_within
from toolkit.raster.rasterizer import blend_mode, composite
from toolkit.raster.scenes import CanvasScene, SpatialScene
from toolkit.render.doubts import doubts
from toolkit.render.props import ball, landscape, sprite
from toolkit.render.uniforms import make_material, material_warnings, named_files, unknown_globals
from toolkit.scenery.lighting import frame_mesh
from toolkit.targets.godot.settings import setting

CLEAR_COLOR = 77 / 255  # Godot's default grey
CANVAS_FILTER = "textures/canvas_textures/default_texture_filter"  # in project.godot; 0 is nearest

Backdrop = Callable[[Size], Floats]


def render(
    shader: Path,
    output: Path,
    settings: Mapping[str, Any],
    size: AnySize | None,
    time: float,
    backdrop: AnyPath | None,
    mesh: AnyPath | None,
) -> Path:
    """Draw a canvas_item or spatial shader to a PNG file. `settings` gives uniforms by name."""
    TIME.check(time)
    if output.suffix.lower() != ".png":
        raise ShaderkitError(f"cannot write a picture as '{output.suffix}'.", "End the name in .png.", output)
    program = load_shader(shader)
    inputs = [*named_files(program, shader, settings), *(used_files(Path(mesh)) if mesh else ())]
    if is_among(output, [*inputs, Path(backdrop or shader)]):
        raise ShaderkitError("the picture would replace an image that it reads.", "Give it another name.", output)
    if reason := _obstacle(program):
        raise UnsupportedError(str(reason), file=shader)

    material = make_material(program, shader, settings)
    warnings = list(material_warnings(program, material))
    warnings += [f"the picture leaves out the effect of {name}." for name in left_out(program)]
    material |= unknown_globals(program, material)
    screenshot = read_upright(Path(backdrop)) if backdrop else None
    frame = _natural_size(screenshot, material) if size is None else parse_size(size, limit=MAX_SIDE)
    behind = cache(partial(_backdrop, program, screenshot))
    if program.shader_type == "spatial":
        shape = _with_tangents(read_mesh(Path(mesh)) if mesh else ball())
        draw = partial(_draw_mesh, program, material, shape, behind, time)
    else:
        if "TEXTURE" in program.used and "TEXTURE" not in material:
            material["TEXTURE"] = sprite(frame)
            warnings.append("TEXTURE is a sample sprite. Use --set TEXTURE=IMAGE for your own.")
        if "TEXTURE" in material and setting(shader.parent, "rendering", CANVAS_FILTER) == 0:
            material["TEXTURE"] = material["TEXTURE"].having(nearest=True)
        draw = partial(_draw_rectangle, program, material, behind, time)
        warnings += ["light() does not run, since the scene has no 2D light."] * ("light" in program.functions)
        warnings += ["--mesh has no effect on a canvas_item shader."] * bool(mesh)
    with running(Gpu):
        picture = draw(frame)
        warnings += doubts(draw, picture)
    broken = np.isnan(picture).any(-1)
    if broken.any():
        warnings.append(f"{broken.sum():,} pixels are NaN, drawn as 0. Look for 0.0 / 0.0, or a negative root or base.")
    pixels = np.rint(255 * np.nan_to_num(picture[..., :3])).astype(np.uint8)  # halves go to even, as on a GPU
    write_files({output: encode_png(pixels)})
    for warning in warnings:
        warn(warning)
    return output


def _draw_rectangle(program: Program, material: Uniforms, backdrop: Backdrop, time: float, size: Size) -> Floats:
    """A pixel that is NaN in any channel has NaN for its alpha."""
    scene = CanvasScene(backdrop(size), (0, 0, *size), time=time)
    fragments, color = shade_canvas(program, material, scene)
    picture = composite(scene.backdrop, fragments, np.nan_to_num(color), blend_mode(program.render_modes))
    picture[..., 3] = np.where(np.isnan(fragments.image(color)).any(-1), np.nan, 1)
    return picture


def _draw_mesh(program: Program, material: Uniforms, mesh: Mesh, backdrop: Backdrop, time: float, size: Size) -> Floats:
    return draw_lit(program, material, mesh_scene(mesh, size, time), backdrop(size))


def _obstacle(program: Program) -> str | None:
    """Why the shader cannot be drawn, where that is known before it runs."""
    if program.shader_type == "canvas_item":
        return None
    if program.shader_type != "spatial":
        return f"only canvas_item and spatial shaders are drawn, not {program.shader_type}."
    if program.dialect == "godot3":
        return "Godot 3's lighting is not emulated, so its spatial shaders are not drawn."
    return None


def mesh_scene(mesh: Mesh, size: Size, time: float) -> SpatialScene:
    """The view leaves room, in depth too, for vertex() to move the mesh."""
    scene = frame_mesh(_with_tangents(mesh), size, fill=0.7)
    return replace(scene, near=min(scene.near, 0.05), far=max(scene.far, 4000), time=time)


def _with_tangents(mesh: Mesh) -> Mesh:
    """As Godot's importer leaves it."""
    return with_tangents(mesh) if mesh.tangents is None and mesh.uvs is not None else mesh


def _natural_size(screenshot: Floats | None, material: Uniforms) -> Size:
    """That of the backdrop, or else of the node's texture, unless this is one colour."""
    image = material["TEXTURE"].pixels if screenshot is None and "TEXTURE" in material else screenshot
    if image is None or (screenshot is None and (image == image[0, 0]).all()):
        return PICTURE_SIZE
    return size_within(image, MAX_SIDE)


def _backdrop(program: Program, screenshot: Floats | None, size: Size) -> Floats:
    """Opaque and of 8 bits, as a game's window is. A shader that reads the screen gets something to look at."""
    if screenshot is not None:
        pixels = resized(quantize(mix(CLEAR_COLOR, screenshot[..., :3], screenshot[..., 3:]), 8), size)
    elif "SCREEN_TEXTURE" in program.used or "hint_screen_texture" in program.used_hints:
        pixels = levels(landscape(size))
    else:
        pixels = quantize(np.full(size[::-1], CLEAR_COLOR), 8)
    return as_rgba(pixels / np.float32(255))
