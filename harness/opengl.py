"""Runs the exported HLSL on a real OpenGL driver: glslang compiles it, and spirv-cross turns that into GLSL.

The whole pass runs, from its vertex stage on, as in a Unity project on OpenGL.
"""

import os
import re

import numpy as np

from harness.folders import export_of, shader_of
from harness.hlsl import call, stage_code, to_spirv
from harness.scenes import pattern, placed, seen
from toolkit.arrays import srgb_to_linear
from toolkit.files.images import read_image
from toolkit.mesh import with_tangents
from toolkit.project import open_preset
from toolkit.raster.rasterizer import canvas_projection, projection_matrix, scene_triangles, view_matrix
from toolkit.raster.scenes import CanvasScene, Surface
from toolkit.shapes.boulders import boulder
from toolkit.targets.unity.imports import imported_texture, read_import
from toolkit.targets.unity.materials import read_material
from toolkit.textures.sampling import FLAT, WHITE

GL_SRGB8_ALPHA8 = 0x8C43
FLIP_X = (-1.0, 1, 1)
MIRROR = np.diag([*FLIP_X, 1])
# In place of the lighting, which is Unity's: what the lighting would be given.
SURFACE_STAGE = """
#pragma fragment surface_frag
struct Parts { float4 albedo : SV_Target0; float4 normal : SV_Target1; float4 position : SV_Target2; };
Parts surface_frag(Varyings input) {
    Pixel pixel = shade_pixel(input);
    float4 albedo = float4(pixel.surface.albedo, pixel.surface.smoothness);
    float4 position = float4(input.positionWS, 1.0 + OCCLUDED);
    Parts parts = {albedo, float4(pixel.normal, pixel.surface.metallic), position};
    return parts;
}
"""


def open_driver():
    """A context with no window: on the GPU where there is one, and else on Mesa's llvmpipe."""
    import moderngl

    os.environ.setdefault("GALLIVM_PERF", "no_aos_sampling")  # or llvmpipe rounds filtered texels to 8 bits
    return moderngl.create_context(standalone=True, backend="egl", require=430)


def comparisons(gl, folder, target, includes, scratch, size=(240, 160)):
    """For each scene: the emulator's result and the driver's."""
    width, height = size
    if open_preset(folder.name).effect.domain == "canvas":
        draw, backdrop = draw_water, pattern(width, height)
        scenes = [
            CanvasScene(backdrop, (0, 0.4 * height, width, 0.6 * height), time=1.25),
            CanvasScene(backdrop, (500, 300, 2 * width, 2 * height), pan=(610.3, 251.6), zoom=1.5, time=47.5),
            CanvasScene(backdrop, (-9, 0.3 * height, width, height), color=(0.9, 0.4, 0.7, 0.6)),
        ]
    else:
        draw, rock = draw_rock, with_tangents(boulder(cells=8))
        poses = placed(turn=0.3), placed(turn=0.7, tilt=0.3, scale=(-1, 1.6, 0.7), at=(1, 0.5, -2))
        scenes = [seen(rock, pose, size) for pose in poses]
    export = export_of(folder, target)
    # The emulator draws as on Direct3D first, and a Linear project must give the same picture as a Gamma one.
    emulated = [next(iter(export.draw(scene, {}, {}).values())) for scene in scenes]
    return list(zip(emulated, draw(gl, folder, scenes, includes, scratch), strict=True))


def draw_water(gl, folder, scenes, includes, scratch):
    """Each scene's picture after the water is drawn, in a Gamma project."""
    shader, material = shader_of(folder), read_material(folder / f"{folder.name}.mat")
    water = next(each for each in shader.passes if each.program)
    program = _program(gl, water, includes, ["UNITY_COLORSPACE_GAMMA"], scratch)
    textures, unit = _textures(gl, folder, linear=False), material.numbers.get("_PixelsPerUnit", [100])[0]
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    gl.enable_only(gl.BLEND)
    gl.blend_func = gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA
    for scene in scenes:
        left, top, width, height = np.divide(scene.rect, unit)
        model = np.diag([width, height, 1, 1])
        model[:2, 3] = left + width / 2, -top - height / 2
        size = scene.backdrop.shape[1::-1]
        engine = _engine_values(model, canvas_projection(scene) @ np.diag([unit, -unit, 1, 1]), size, scene.time)
        screen, target = (gl.texture(size, 4, _bytes(scene.backdrop)) for _ in range(2))
        screen.filter, screen.repeat_x, screen.repeat_y = (gl.NEAREST, gl.NEAREST), False, False
        screens = {"_GrabTexture": screen, "_CameraSortingLayerTexture": screen}
        engine["_CameraSortingLayerTexture_TexelSize"] = (1 / size[0], 1 / size[1], *size)
        engine["unity_SpriteProps"] = (0, 0, 0, 0)  # not a Unity 6 sprite, so its colour is in its vertices
        _bind(program, material.numbers | engine, textures | screens)
        gl.framebuffer([target]).use()
        streams = {"position": corners - 0.5, "uv": corners, "color": np.tile(scene.color, (4, 1))}
        _draw(gl, program, streams, np.array([[0, 1, 2], [0, 2, 3]]))
        yield _pixels(target, np.uint8) / np.float32(255)


def draw_rock(gl, folder, scenes, includes, scratch):
    """For each scene, the surface that URP's forward pass would light, in a Linear project."""
    shader, material = shader_of(folder), read_material(folder / f"{folder.name}.mat")
    occluded = "(1.0 - pixel.surface.occlusion)" if "_OrmMap" in shader.lab.properties else "0.0"
    stage = SURFACE_STAGE.replace("OCCLUDED", occluded)
    program = _program(gl, shader.passes[0], includes, material.keywords, scratch, stage)
    textures, numbers = _textures(gl, folder, linear=True), dict(material.numbers)
    for name in (name for name, each in shader.lab.properties.items() if each.kind == "color"):
        numbers[name] = (*srgb_to_linear(np.array(numbers[name][:3])), numbers[name][3])
    gl.enable_only(gl.DEPTH_TEST | gl.CULL_FACE)
    for scene in scenes:
        camera = projection_matrix(scene) @ view_matrix(scene) @ MIRROR
        engine = _engine_values(MIRROR @ scene.transform @ MIRROR, camera, scene.size, scene.time)
        engine["_WorldSpaceCameraPos"] = tuple((MIRROR @ scene.camera)[:3, 3])
        _bind(program, numbers | engine, textures)
        targets = [gl.texture(scene.size, 4, dtype="f4") for _ in range(3)]
        frame = gl.framebuffer(targets, gl.depth_renderbuffer(scene.size))
        frame.use()
        frame.clear()
        _draw(gl, program, _streams(scene.mesh), scene_triangles(scene))
        albedo, normal, position = (_pixels(target, np.float32) for target in targets)
        vectors = position[..., :3] * FLIP_X, albedo[..., :3], normal[..., :3] * FLIP_X
        yield Surface(position[..., 3] > 0, *vectors, albedo[..., 3], normal[..., 3], occluded=position[..., 3] - 1)


def _streams(mesh):
    return {
        "positionOS": mesh.positions * FLIP_X,
        "normalOS": mesh.normals * FLIP_X,
        "tangentOS": mesh.tangents * [*FLIP_X, -1],
        "uv": mesh.uvs * [1, -1] + [0, 1],
    }


def _program(gl, each, includes, keywords, scratch, extra=""):
    def glsl(stage):
        code, entry = stage_code(each, stage, includes, keywords, extra, api="SHADER_API_GLCORE")
        binary = to_spirv(code, stage, entry, scratch)
        options = ["--version", "430", "--no-es", "--glsl-emit-ubo-as-plain-uniforms", "--remove-unused-variables"]
        # The two stages have structs of the same names, which need not have the same members.
        return re.sub(r"\b(_Global|Unity\w+|_\d+)\b", rf"{stage}\1", call("spirv-cross", *options, binary))

    return gl.program(vertex_shader=glsl("vertex"), fragment_shader=glsl("fragment"))


def _engine_values(model, view_projection, size, time):
    screen = (*size, 1 + 1 / size[0], 1 + 1 / size[1])
    return {
        "unity_ObjectToWorld": model,
        "unity_WorldToObject": np.linalg.inv(model),
        "unity_MatrixVP": view_projection,
        "unity_WorldTransformParams": (0, 0, 0, np.sign(np.linalg.det(model))),
        "_Time": (time / 20, time, 2 * time, 3 * time),
        "_ProjectionParams": (1, 0.3, 1000, 0.001),
        "_ScreenParams": screen,
        "_ScaledScreenParams": screen,
    }


def _textures(gl, folder, linear):
    """Unity's importer makes the mipmaps, and not the driver, so ours stand in for them."""
    textures = {}
    for image in open_preset(folder.name).effect.maps:
        file = folder / f"{image.name}.png"
        levels = (FLAT if image.kind == "normal" else WHITE).levels
        if file.exists():
            levels = imported_texture(read_image(file), read_import(file), image).texture.levels
        storage = GL_SRGB8_ALPHA8 if linear and image.kind == "color" else None
        texture = textures[image.unity_name] = gl.texture(levels[0].shape[:0:-1], 4, internal_format=storage)
        texture.build_mipmaps(max_level=len(levels) - 1)
        texture.repeat_x = texture.repeat_y = image.repeat
        for number, level in enumerate(levels):
            texture.write(_bytes(level.transpose(1, 2, 0)), level=number)
    return textures


def _bind(program, numbers, textures):
    """A uniform is known by the end of its name. HLSL's rows are GLSL's columns, so matrices go in as they are."""
    for name in program:
        if (key := name.rpartition(".")[2]) in numbers:
            program[name].write(np.asarray(numbers[key], np.float32).tobytes())
    for unit, (key, texture) in enumerate(textures.items()):
        texture.use(unit)
        for name in program:
            if name == key or name.startswith(f"SPIRV_Cross_Combined{key}"):
                program[name].value = unit


def _draw(gl, program, streams, triangles):
    buffers = [
        (gl.buffer(np.ascontiguousarray(stream, np.float32)), f"{stream.shape[1]}f", f"input_{name}")
        for name, stream in streams.items()
        if f"input_{name}" in program
    ]
    gl.vertex_array(program, buffers, gl.buffer(np.ascontiguousarray(triangles, np.int32))).render()


def _bytes(pixels):
    """OpenGL keeps the bottom row first."""
    return np.rint(pixels[::-1] * 255).astype(np.uint8).tobytes()


def _pixels(texture, kind):
    return np.frombuffer(texture.read(), kind).reshape(texture.height, texture.width, 4)[::-1]
