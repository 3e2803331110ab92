"""What Godot does around a shader: built-in variables, uniforms, samplers, render modes, blending and lighting.

A shader is costly to compile and cheap to draw, so many cases share one, and a uniform chooses among them.
"""

import re
from dataclasses import replace

import pytest

from harness.godot import Job, disagreements, draw, make_project
from harness.scenes import pattern, placed, seen, sprite
from tests.engines.compare import both_ways
from toolkit import api
from toolkit.errors import ShaderkitWarning
from toolkit.files.images import read_image
from toolkit.files.png import encode_png
from toolkit.language.godot.functions import FORMS
from toolkit.mesh import with_tangents
from toolkit.raster.scenes import CanvasScene
from toolkit.render.props import ball
from toolkit.textures.sampling import Texture

pytestmark = pytest.mark.engine

BACKDROP = pattern(96, 64)
CANVAS = CanvasScene(BACKDROP, (30, 14, 70, 44), pan=(22, 9), zoom=1.25, time=2.5)
BALL = seen(with_tangents(ball()), placed(turn=0.6, tilt=0.2, scale=(1.4, 1, 0.8), at=(1, 2, -1)), (96, 64), time=2.5)
MAP = Texture(pattern(64, 32, seed=2), mipmaps=True)

UNIFORMS = """
uniform sampler2D plain;
uniform sampler2D tiled : repeat_enable, filter_linear_mipmap;
uniform sampler2D blocky : filter_nearest, repeat_disable;
uniform sampler2D colour : source_color;
uniform sampler2D white;
uniform sampler2D black : hint_default_black;
uniform sampler2D clear : hint_default_transparent;
uniform sampler2D bumps : hint_normal;
uniform sampler2D brushed : hint_anisotropy;
uniform samplerCube cube;
uniform sampler3D volume;
uniform sampler2DArray stack;
uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;
uniform vec4 tint : source_color = vec4(0.8, 0.5, 0.2, 0.6);
uniform vec4 raw : source_color, color_conversion_disabled = vec4(0.8, 0.5, 0.2, 0.6);
uniform vec3 given : source_color;
uniform vec4 unset_colour : source_color;
uniform vec4 unset;
uniform mat3 unset_matrix;
uniform mat2 diagonal = mat2(0.5);
uniform float weights[3];
uniform vec3 unset_palette[2] : source_color;
uniform ivec2 counts = ivec2(3, -2);
uniform bool flag = true;
instance uniform vec4 own : source_color = vec4(0.3, 0.6, 0.9, 1.0);
"""
MATERIAL = dict.fromkeys(("plain", "tiled", "blocky", "colour"), MAP) | {
    "given": (0.2, 0.5, 0.7),
    "weights": (0.2, 0.9, 0.4),
}
SHARED = [
    *(f"texture({name}, UV * 1.7 - 0.3).rgb" for name in ("plain", "tiled", "blocky", "colour")),
    *(
        f"texture({name}, UV).rgb * 0.5 + texture({name}, UV).a * 0.3"
        for name in ("white", "black", "clear", "bumps", "brushed")
    ),
    "vec3(texture(cube, vec3(UV, 1.0)).r, texture(volume, vec3(UV, 0.5)).g, texture(stack, vec3(UV, 0.0)).b) * 0.7",
    "texture(screen, SCREEN_UV.yx).rgb",
    *(f"{name}.rgb * 0.7 + {name}.a * 0.2" for name in ("tint", "raw", "unset_colour", "unset", "own")),
    "given + unset_palette[1]",
    "unset_matrix * vec3(0.2, 0.4, 0.6) + vec3(diagonal * UV, 0.0)",
    "vec3(weights[int(UV.x * 2.99)], vec2(counts) * 0.1 + 0.4) * float(flag)",
    "vec3(FRAGCOORD.xy / 100.0, TIME / 4.0)",
]
LOOKUPS = [
    "texture(tiled, UV * 5.0).rgb",
    "texture(tiled, UV * 2.0, 1.5).rgb",
    "textureLod(tiled, UV, UV.x * 7.0).rgb",
    "textureGrad(tiled, UV, vec2(0.1, 0.0), vec2(0.0, 0.05)).rgb",
    "textureProj(tiled, vec3(UV, 1.0 + UV.x)).rgb",
    "textureProjLod(tiled, vec4(UV, 7.0, 2.0), 1.0).rgb",
    "textureProjGrad(tiled, vec3(UV, 2.0), vec2(0.1, 0.0), vec2(0.0, 0.05)).rgb",
    "texelFetch(plain, ivec2(UV * vec2(60.0, 30.0)), 0).rgb * 0.5 + texelFetch(plain, ivec2(UV * 7.0), 2).rgb * 0.5",
    "textureGather(plain, UV * 0.93, 1).xyz * 0.6 + textureGather(tiled, UV * 1.31).w * 0.4",
    "vec3(vec2(textureSize(plain, 0) + textureSize(plain, 2)) / 100.0, float(textureQueryLevels(plain)) / 10.0)",
    "vec3(vec2(textureSize(white, 0)) / 8.0, 0.0)",
    "texelFetch(stack, ivec3(1, 2, 0), 0).rgb * 0.3 + textureGrad(cube, vec3(UV, 1.0), vec3(0.1), vec3(0.2)).g * 0.2",
    "vec3(textureSize(volume, 0) + 2 * textureSize(stack, 0) + textureSize(cube, 0).x) / 20.0",
    "vec3(textureQueryLod(tiled, UV * 5.0) / 8.0, 0.0)",
]
CANVAS_CASES = [
    "COLOR.rgb * COLOR.a",
    "vec3(UV, SCREEN_UV.y)",
    "vec3(VERTEX / 100.0, FRAGCOORD.z)",
    "vec3(TEXTURE_PIXEL_SIZE * 20.0, SCREEN_PIXEL_SIZE.y * 20.0)",
    "texture(TEXTURE, UV * 1.5).rgb",
    "textureLod(screen, SCREEN_UV, 2.5).rgb",
    "NORMAL * 0.4 + 0.5",
    "texture(NORMAL_TEXTURE, UV).rgb * 0.5 + SPECULAR_SHININESS.rgb * 0.25",
    "REGION_RECT.xzw * 0.5 + float(AT_LIGHT_PASS)",
    "vec3(world / 120.0, float(corner) / 4.0)",
    "vec3(clip * 0.4 + 0.5, pair[0] + pair[1] + turned[1][0])",
    "vec3(dFdx(UV.x * UV.y), dFdy(UV.x * UV.y), fwidth(UV.y)) * 20.0",
]
CANVAS_VERTEX = """
varying vec2 world;
varying vec2 clip;
varying flat int corner;
varying float pair[2];
varying mat2 turned;
void vertex() {
	VERTEX.x += UV.y * 4.0;
	COLOR.g *= UV.x;
	world = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;
	clip = (SCREEN_MATRIX * CANVAS_MATRIX * vec4(world, 0.0, 1.0)).xy;
	corner = 1 + INSTANCE_ID + int(UV.x + 2.0 * UV.y);
	pair[0] = UV.x * 0.2;
	pair[1] = UV.y * 0.3;
	turned = mat2(UV, UV.yx * 0.4);
}
"""
SPATIAL_CASES = [
    *(f"{vector} * 0.4 + 0.5" for vector in ("NORMAL", "TANGENT", "BINORMAL", "VIEW", "CAMERA_DIRECTION_WORLD")),
    *(f"{point} * 0.1 + 0.5" for point in ("VERTEX", "NODE_POSITION_WORLD", "NODE_POSITION_VIEW", "world")),
    "CAMERA_POSITION_WORLD * 0.1 + 0.5",
    "vec3(UV, FRAGCOORD.z * 20.0) * COLOR.rgb",
    "vec3(VIEWPORT_SIZE / 200.0, FRAGCOORD.w)",
    "(PROJECTION_MATRIX * vec4(VERTEX, 1.0)).xyz * 0.2 + 0.5",
    "(INV_PROJECTION_MATRIX * vec4(SCREEN_UV, 0.5, 1.0)).xyz * 0.3 + 0.5",
    "(INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz * 0.2 + 0.5",
    "MODEL_NORMAL_MATRIX * vec3(0.1, 0.2, 0.3) + 0.4",
    "vec3(texture(depth, SCREEN_UV).r + 0.2, float(FRONT_FACING) * 0.5, float(OUTPUT_IS_SRGB) + EXPOSURE * 0.3)",
    "texture(normals, SCREEN_UV).rga + vec3(0.0, vec2(textureSize(depth, 0)) / 200.0)",
    "fract(texelFetch(screen, ivec2(FRAGCOORD.xy), 0).rgb * 64.0)",
    "vec3(UV, sqrt(fract(UV.y * 4.0) - 0.3) * 0.1 + 0.5)",  # NaN in bands
    "vec3(vec2(floatBitsToUint(SCREEN_UV) % 2u), 0.0)",  # a hash would show its last bit
]
SPATIAL_VERTEX = """
render_mode unshaded;
uniform sampler2D depth : hint_depth_texture;
uniform sampler2D normals : hint_normal_roughness_texture;
varying vec3 world;
void vertex() {
	VERTEX += NORMAL * 0.04 * sin(VERTEX.y * 9.0 + TIME + 4.0 * texture(tiled, UV * 4.0).r);
	world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}
"""
PAINT = "ALBEDO = vec3(UV, 0.4); ROUGHNESS = 0.45;"
CANVAS_MODES = {
    **{f"blend_{blend}": "" for blend in ("mix", "add", "sub", "mul", "premul_alpha", "disabled")},
    "skip_vertex_transform": "void vertex() { VERTEX += vec2(30.0, 20.0); }",
    "world_vertex_coords": "void vertex() { VERTEX = VERTEX * 0.8 + 4.0; }",
    "light_only": "",
}
SURFACES = {
    "default light": f"""uniform sampler2D tiled; void fragment() {{ {PAINT} METALLIC = UV.y * 0.4; SPECULAR = 0.8;
        EMISSION = vec3(0.05, 0.0, 0.1); AO = 0.6; AO_LIGHT_AFFECT = 0.5; RIM = 0.3; RIM_TINT = 0.5;
        BACKLIGHT = vec3(0.2, 0.1, 0.0); NORMAL_MAP = texture(tiled, UV).rgb; NORMAL_MAP_DEPTH = 0.4; }}""",
    # Fully rough, since the roughness limiter takes derivatives, which Godot leaves undefined beside a discard.
    "cut out": f"""render_mode cull_disabled, diffuse_burley, world_vertex_coords;
        void vertex() {{ VERTEX.y += 0.1 * VERTEX.x; }}
        void fragment() {{ {PAINT} ROUGHNESS = 1.0; ALPHA = fract(UV.y * 3.0); ALPHA_SCISSOR_THRESHOLD = 0.3;
        if (fract(UV.x * 5.0) < 0.2) {{ discard; }} }}""",
    "rough metal": "void fragment() { ALBEDO = vec3(0.9, 0.6, 0.3); METALLIC = UV.x; ROUGHNESS = 1.0 - UV.y; }",
    "clear toon": f"""render_mode diffuse_toon, specular_toon, cull_disabled;
        void fragment() {{ {PAINT} ALPHA = UV.y; }}""",
    "own light": f"""render_mode blend_add, ambient_light_disabled; varying float band;
        void fragment() {{ {PAINT} band = UV.y; }}
        void light() {{ DIFFUSE_LIGHT += LIGHT_COLOR / PI * ATTENUATION * max(dot(NORMAL, LIGHT), 0.0) * band;
        SPECULAR_LIGHT += vec3(0.2, 0.1, ROUGHNESS) * pow(max(dot(NORMAL, VIEW), 0.0), 9.0) * SPECULAR_AMOUNT; }}""",
    "own position": f"""render_mode diffuse_lambert_wrap, specular_disabled, cull_front;
        void vertex() {{ POSITION = PROJECTION_MATRIX * MODELVIEW_MATRIX * vec4(VERTEX, 1.0); POSITION.y += 0.2; }}
        void fragment() {{ {PAINT} FOG = vec4(0.9, 0.2, 0.1, 0.2); }}""",
    "brushed and coated": f"""void fragment() {{ {PAINT} METALLIC = UV.y * 2.5; CLEARCOAT = 0.9;
        CLEARCOAT_ROUGHNESS = 1.0; ANISOTROPY = 0.7; ANISOTROPY_FLOW = vec2(0.6, 0.5);
        IRRADIANCE = vec4(0.5, 0.1, 0.0, 0.6); LIGHT_VERTEX.x += 0.5; BENT_NORMAL_MAP = vec3(UV, 1.0); }}""",
    "clear, with depth": """render_mode depth_draw_always, cull_disabled, ambient_light_disabled;
        uniform sampler2D tiled; void fragment() { ALBEDO = vec3(0.9, 0.6, 0.3); ALPHA = 0.8; METALLIC = 0.8;
        ROUGHNESS = 0.1 + UV.y; NORMAL_MAP = texture(tiled, UV * 3.0).rgb; }""",
    "prepass": """render_mode unshaded, depth_prepass_alpha, cull_disabled;
        uniform sampler2D depth : hint_depth_texture; void vertex() { Z_CLIP_SCALE = 0.5; }
        void fragment() { ALBEDO = vec3(UV, texture(depth, SCREEN_UV).r); ALPHA = UV.y < 0.45 ? 1.0 : 0.5; }""",
    "wires, lit by vertex": f"""render_mode wireframe, vertex_lighting;
        void vertex() {{ ROUGHNESS = 0.6; VERTEX *= 1.6; }} void fragment() {{ {PAINT} METALLIC = 0.5; }}""",
    "points": """render_mode unshaded; void vertex() { POINT_SIZE = UV.y < 0.5 ? 3.0 : 0.0; }
        void fragment() { ALBEDO = vec3(POINT_COORD, UV.x); }""",
    "own depth": """render_mode unshaded, cull_disabled; stencil_mode write, 1;
        void fragment() { ALBEDO = vec3(UV, 0.4); DEPTH = UV.x; }""",
    "flattened shadow catcher": f"""render_mode shadow_to_opacity, cull_disabled, depth_test_disabled;
        void vertex() {{ POSITION = vec4(VERTEX.xy * 1.5, 0.5, 1.0); }}
        void fragment() {{ {PAINT} ALPHA = 0.9; }} void light() {{ DIFFUSE_LIGHT = vec3(2.0); }}""",
}


def chooser(heading, output, cases):
    lines = "\n".join(f"\tif (which == {index}) {{ shown = {case}; }}" for index, case in enumerate(cases))
    return f"{heading}\nuniform int which;\nvoid fragment() {{\n\tvec3 shown = vec3(0.0);\n{lines}\n\t{output};\n}}"


def faults(folder, trials):
    pictures = both_ways(folder, list(trials.values()), backdrop=BACKDROP)
    found = {name: disagreements(*(x[..., :3] for x in pair)) for name, pair in zip(trials, pictures, strict=True)}
    return "\n".join(f"{name}: {apart['color']}" for name, apart in found.items() if apart)


def test_every_lookup_has_a_case():
    assert set(re.findall(r"\btex\w+", " ".join(LOOKUPS))) == {name for name in FORMS[4] if name.startswith("tex")}


def test_canvas_item_shaders_draw_as_in_godot(tmp_path):
    cases = SHARED + LOOKUPS + CANVAS_CASES
    text = chooser(f"shader_type canvas_item;{UNIFORMS}{CANVAS_VERTEX}", "COLOR = vec4(shown, 1.0)", cases)
    material = MATERIAL | {"TEXTURE": sprite()}
    trials = {case: (text, CANVAS, material | {"which": index}) for index, case in enumerate(cases)}
    trials["ColorRect"] = text, CANVAS, MATERIAL | {"which": cases.index("COLOR.rgb * COLOR.a")}
    for mode, vertex in CANVAS_MODES.items():
        fragment = "void fragment() { COLOR.rgb *= 0.6; if (UV.x + UV.y < 0.7) { discard; } }"
        trials[mode] = (
            f"shader_type canvas_item; render_mode {mode}; {vertex} {fragment}",
            CANVAS,
            {"TEXTURE": sprite()},
        )
    trials["no fragment()"] = "shader_type canvas_item;", CANVAS, {"TEXTURE": replace(sprite(), nearest=True)}
    assert not (found := faults(tmp_path, trials)), found


def test_spatial_shaders_draw_as_in_godot(tmp_path):
    cases = SHARED + SPATIAL_CASES
    text = chooser(f"shader_type spatial;{UNIFORMS}{SPATIAL_VERTEX}", "ALBEDO = shown", cases)
    trials = {case: (text, BALL, MATERIAL | {"which": index}) for index, case in enumerate(cases)}
    trials |= {name: (f"shader_type spatial; {body}", BALL, {"tiled": MAP}) for name, body in SURFACES.items()}
    assert not (found := faults(tmp_path, trials)), found


def test_render_draws_what_godot_makes_of_missing_values(tmp_path):
    heading = """shader_type canvas_item; global uniform vec2 wind; global uniform sampler2D sky : hint_default_black;
    uniform float scale; uniform float two = 2.0; uniform sampler2D map; uniform sampler2D blocky : filter_nearest;"""
    cases = [
        "vec3(wind + UV, texture(sky, UV).r)",
        *(f"texture({name}, floor(UV * scale) / scale).rgb" for name in ("map", "blocky")),
        "vec3(float(isnan(pow(UV.x - 0.5, two))), pow(UV.x - 0.5, 2.0), pow(max(UV.y - 0.5, 0.0), scale))",
    ]
    project = make_project(tmp_path, "forward_plus")
    (shader := project / "a.gdshader").write_text(chooser(heading, "COLOR = vec4(shown, 1.0)", cases))
    (image := project / "map.png").write_bytes(encode_png(MAP.pixels))
    scene, maps = CanvasScene(BACKDROP, (0, 0, 96, 64)), dict.fromkeys(("map", "blocky"), Texture(MAP.pixels))
    jobs = [Job("res://a.gdshader", scene, maps | {"which": index}) for index in range(len(cases))]
    for index, godots in enumerate(draw(project, "forward_plus", jobs)):
        with pytest.warns(ShaderkitWarning):
            settings = dict.fromkeys(maps, image) | {"which": index}
            ours = read_image(api.render(shader, output=project / "a.png", settings=settings, size="96x64"))
        assert not disagreements(ours[..., :3], godots[..., :3]), cases[index]
