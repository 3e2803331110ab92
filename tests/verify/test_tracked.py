import base64
import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.check.faults import GLOBALS, external, material
from toolkit import api
from toolkit.files.png import encode_png
from toolkit.textures.lattice import uniform
from toolkit.verify import folders

RECORD = Path("fx/.shaderkit-glow.tres.json")
CANVAS = """shader_type canvas_item;
#include "res://wave.gdshaderinc"
global uniform vec2 wind;
uniform sampler2D map : repeat_enable;
uniform sampler2D ramp;
uniform sampler2D noise;
uniform vec4 tint : source_color = vec4(1.0);
uniform float speed = 1.0;
uniform float flash : hint_range(0, 1) = 0.0;
uniform vec4 key : source_color = vec4(0.2, 0.4, 0.6, 1.0);
void fragment() {
	float height = wave(UV.x + TIME * speed) * 0.1 + texture(noise, UV).r * 0.2;
	if (COLOR == key) { COLOR.g = 0.9; }
	COLOR.rgb *= texture(map, UV + wind * height).rgb * tint.rgb + texture(ramp, UV).rgb * 0.3;
	COLOR.rgb = mix(COLOR.rgb, vec3(1.0), flash);
	if (TIME > 999.0) { COLOR.a *= 0.5; }
}
"""
SPATIAL = """shader_type spatial;
uniform sampler2D depths : hint_depth_texture;
uniform float speed = 1.0;
varying float age;
void vertex() { age = INSTANCE_CUSTOM.y; VERTEX += NORMAL * 0.05 * sin(TIME * speed); }
void fragment() {
	vec4 ground = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, texture(depths, SCREEN_UV).r, 1.0);
	float foam = 1.0 - smoothstep(0.0, 0.7, VERTEX.z - ground.z / ground.w);
	ALBEDO = mix(vec3(0.1, 0.3, 0.6), vec3(1.0), foam) * (1.0 - 0.4 * age);
	EMISSION = vec3(5.0, 0.0, 0.0);
	CLEARCOAT = 0.3;
}
"""
TOON = """shader_type spatial;
void fragment() { ALPHA = 1.0 - smoothstep(200.0, 300.0, -VERTEX.z); }
void light() { DIFFUSE_LIGHT += step(0.0, dot(NORMAL, LIGHT)) * ATTENUATION * 0.5; }
"""
SPREAD = "shader_type canvas_item; uniform float speed; void vertex() { VERTEX.x += float(INSTANCE_ID) * speed; }"
MATERIAL = material(
    external("Shader", "res://fx/glow.gdshader", 1),
    external("Texture2D", "res://map.png", 2),
    '[sub_resource type="Gradient" id="g"]\ncolors = PackedColorArray(1, 0, 0, 1, 0, 0, 1, 1)',
    '[sub_resource type="GradientTexture1D" id="r"]\ngradient = SubResource("g")',
    '[sub_resource type="FastNoiseLite" id="f"]\nfrequency = 0.02\nseed = 1000000',
    '[sub_resource type="NoiseTexture2D" id="n"]\nnoise = SubResource("f")',
    body="""shader = ExtResource("1")
shader_parameter/map = ExtResource("2")
shader_parameter/ramp = SubResource("r")
shader_parameter/noise = SubResource("n")
shader_parameter/tint = Color(1, 0.5, 0.25, 1)
shader_parameter/speed = 2.0
shader_parameter/layers = 1048576
""",
)
MAP = uniform("map", 8, 16, 3).repeat(16, 0).repeat(8, 1)
SHADER, TRES = "fx/glow.gdshader", "fx/glow.tres"


def change(file, old, new):
    text = Path(file).read_text()
    assert old in text
    Path(file).write_text(text.replace(old, new))


def write_game(shader=CANVAS, text=MATERIAL):
    Path("fx").mkdir(exist_ok=True)
    Path("map.png").write_bytes(encode_png(MAP))
    wave = "float wave(float x) {\n\treturn sin(x * 7.0);\n}\n"
    files = {"project.godot": "config_version=5\n" + GLOBALS, SHADER: shader, TRES: text, "wave.gdshaderinc": wave}
    for name, content in files.items():
        Path(name).write_text(content)


@pytest.fixture
def track(shaderkit):
    def start(*given):
        write_game(*given)
        run = shaderkit("verify", "--accept", TRES)
        assert run.status == 0 and f"Accepted. Commit {RECORD}." in run.out

    return start


def verdict():
    (one,) = folders.verify()
    return one


@pytest.mark.parametrize(
    ("shader", "file", "old", "new", "line"),
    [
        (CANVAS, SHADER, "* 0.3", "* 0.31", 14),
        (CANVAS, SHADER, "vec3(1.0), flash", "vec3(0.9), flash", 15),  # which only a script shows
        (CANVAS, SHADER, "COLOR.g = 0.9", "COLOR.g = 0.8", 13),
        (CANVAS, SHADER, "flash : hint_range(0, 1) = 0.0", "flash : hint_range(0, 1) = 0.1", 9),
        (CANVAS, SHADER, " : repeat_enable", "", 4),
        (CANVAS, "wave.gdshaderinc", "7.0", "7.5", 2),
        (CANVAS, TRES, "speed = 2.0", "speed = 2.1", 19),
        (CANVAS, TRES, "Array(1, 0, 0, 1,", "Array(1, 0.1, 0, 1,", 16),
        (CANVAS, "project.godot", "Vector2(1, 0)", "Vector2(1, 0.5)", 3),
        (TOON, SHADER, "200.0, 300.0", "60.0, 70.0", 2),
        (TOON, SHADER, " * ATTENUATION", "", 3),
        (SPATIAL, SHADER, "0.05", "0.06", 5),
        (SPATIAL, SHADER, "0.7", "0.8", 8),
        (SPATIAL, SHADER, "0.4 * age", "0.5 * age", 9),
        (SPATIAL, SHADER, "5.0", "6.0", 10),  # brighter than a screen, but glow shows it
        (SPATIAL, SHADER, "CLEARCOAT = 0.3", "CLEARCOAT = 0.4", 11),
    ],
    ids=lambda given: str(given)[:22],
)
def test_a_changed_picture_fails_and_names_the_line(track, shader, file, old, new, line):
    track(shader)
    change(file, old, new)
    picture, blamed = verdict().problems
    assert (picture.status, picture.code, picture.file) == ("failed", "pixels", Path(TRES))
    assert (blamed.file, blamed.line) == (Path(file), line)


@pytest.mark.parametrize(
    "edits",
    [
        [
            (SHADER, "height", "lift"),
            (SHADER, "\t", "  // a note\n"),
            (TRES, '"n"', '"other"'),
            (TRES, "0.02", "0.020"),
        ],
        [(SHADER, "wave(UV.x + TIME * speed) * 0.1", "sin(7.0 * speed * TIME + UV.x * 7.0) / 10.0")],
        [(SHADER, "* speed", "/ period"), (SHADER, "speed", "period"), (TRES, "speed = 2.0", "period = 0.5")],
        [(SHADER, "* speed", "* speed * 2.0"), (TRES, "speed = 2.0", "speed = 1.0")],
        [
            (file, old, f"{old}_texture")
            for file, old in ((SHADER, "noise"), (TRES, "/noise"), (SHADER, "map"), (TRES, "r/map"))
        ],
        [(TRES, "[resource]", '[resource]\nresource_name = "Glow"\nrender_priority = 0\nshader_parameter/flash = 0.0')],
        [(SHADER, "canvas_item;", "canvas_item;\nrender_mode blend_mix;\nfloat unused() { return 1.0; }")],
    ],
)
def test_a_refactoring_that_draws_the_same_passes(track, edits):
    track()
    for edit in edits:
        change(*edit)
    assert verdict().problems == ()


def test_files_may_be_moved_embedded_and_saved_anew(track):
    track()
    Path("map.png").unlink()
    Path("fx/other.png").write_bytes(encode_png(np.rint(MAP * 255) / 255, 16))
    change(TRES, "res://map.png", "other.png")
    change(TRES, 'ExtResource("1")', 'SubResource("s")')
    code = CANVAS.replace('"', '\\"')
    change(TRES, "[resource]", f'[sub_resource type="Shader" id="s"]\ncode = "{code}"\n[resource]')
    for file in (Path(TRES), RECORD):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert verdict().problems == ()
    change(TRES, "* 0.3", "* 0.4")
    assert [(problem.file, problem.line) for problem in verdict().problems[1:]] == [(Path(TRES), 27)]


@pytest.mark.parametrize(
    ("shader", "file", "old", "new", "cause"),
    [
        (CANVAS, SHADER, "COLOR.a *= 0.5", "COLOR.a *= 0.6", "code that no trial reaches"),
        (CANVAS, SHADER, "if (TIME > 999.0) { COLOR.a *= 0.5; }", "", "code that no trial reaches"),
        (CANVAS, SHADER, "COLOR.g = 0.9;", "COLOR.g = 0.9; NORMAL_MAP.x = 0.2;", "NORMAL_MAP"),
        (SPREAD, TRES, "speed = 2.0", "speed = 9.0", "'speed' has changed"),
        ("shader_type spatial; stencil_mode write, 1;", SHADER, "1", "2", "stencil 1 is gone"),
        (CANVAS, TRES, "seed = 1000000", "seed = 1000001", "the texture 'noise'"),
        (SPREAD.replace("speed", "layers"), TRES, "layers = 1048576", "layers = 1048577", "'layers' has changed"),
        (CANVAS, TRES, "frequency = 0.02", "frequency = 0.03", "the texture 'noise'"),
        (SPATIAL, SHADER, "spatial;", "spatial; render_mode shadows_disabled;", "shadows_disabled is new"),
        (SPATIAL, TRES, "[resource]", "[resource]\nrender_priority = 1", "render_priority"),
        ("shader_type sky; void sky() { COLOR = EYEDIR; }", SHADER, "EYEDIR", "-EYEDIR", "cannot draw"),
        (
            "shader_type fog; uniform float speed; void fog() { DENSITY = speed; }",
            TRES,
            "= 2.0",
            "= 3.0",
            "cannot draw",
        ),
    ],
    ids=lambda given: str(given)[:22],
)
def test_a_change_that_the_pictures_cannot_show_is_not_passed(track, shader, file, old, new, cause):
    track(shader)
    change(SHADER, ";", "; /* a note */")
    assert verdict().passed
    change(SHADER, "; /* a note */", ";")
    change(file, old, new)
    assert verdict().status == "unjudged" and cause in verdict().problems[0].cause
    assert api.verify(accept=True)[0].passed and verdict().passed


def test_a_renamed_uniform_is_still_varied(track):
    track()
    change(SHADER, "flash", "hit")
    assert verdict().passed
    change(SHADER, "vec3(1.0), hit", "vec3(0.0), hit")
    assert verdict().status == "failed"


def test_import_settings_count_where_they_repaint(track):
    track()
    Path("map.png.import").write_text("[params]\ncompress/mode=0\nprocess/premult_alpha=false\nprocess/size_limit=0\n")
    assert verdict().passed
    change("map.png.import", "alpha=false", "alpha=true")
    assert verdict().status == "unjudged"


def test_a_visual_shader_is_held_to_its_graph(track):
    node = '[sub_resource type="VisualShaderNodeExpression" id="e"]\nexpression = "a + b"'
    graph = '[sub_resource type="VisualShader" id="v"]\ncode = "old"\nnodes/fragment/2/node = SubResource("e")'
    track(CANVAS, material(node, graph, body='shader = SubResource("v")\nshader_parameter/a = 0.694118\n'))
    change(TRES, 'code = "old"', "nodes/fragment/2/position = Vector2(1, 2)")
    change(TRES, "0.694118", "0.69411767")
    assert verdict().passed
    change(TRES, "a + b", "a - b")
    assert verdict().status == "unjudged"


def test_what_the_editor_adds_on_saving_is_no_change(track):
    track("shader_type sky; uniform vec4 a : source_color; uniform float speed; void sky() { COLOR = a.rgb * speed; }")
    change(TRES, "speed = 2.0", "speed = 2.0000002\nshader_parameter/a = Color(0, 0, 0, 1)")
    assert verdict().passed


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_it_is_found_behind_a_link(track, tmp_path_factory):
    track()
    Path("fx").symlink_to(Path("fx").rename(tmp_path_factory.mktemp("addon") / "fx"))
    Path("fx/loop").symlink_to(".")
    assert verdict().path == Path(TRES) and verdict().passed


def test_a_repainted_texture_fails_and_a_speck_is_not_passed(track):
    track()
    Path("map.png").write_bytes(encode_png(MAP[::-1]))
    assert [problem.cause for problem in verdict().problems][1:] == ["the texture 'map' has changed."]
    speck = np.rint(MAP * 255)
    speck[5, 5, 0] += 1
    Path("map.png").write_bytes(encode_png(speck / 255))
    assert verdict().status == "unjudged"


def test_a_next_pass_is_tracked_too(track):
    text = (
        MATERIAL.replace("[sub_", external("Material", "edge.tres", 3) + "\n[sub_", 1)
        + 'next_pass = ExtResource("3")\n'
    )
    Path("fx").mkdir()
    Path("fx/edge.tres").write_text(material(external("Shader", "edge.gdshader", 1)))
    Path("fx/edge.gdshader").write_text("shader_type spatial;\nvoid fragment() { ALBEDO = vec3(0.2); }")
    track(SPATIAL, text)
    change("fx/edge.gdshader", "0.2", "0.3")
    assert "(pass 2)" in verdict().problems[0].cause
    change(TRES, 'next_pass = ExtResource("3")', "")
    assert verdict().problems[0].cause == "its passes were 2, and are 1."


def test_godot_3_materials(track):
    write_game("shader_type spatial;\nuniform float speed;\nvoid fragment() { ALBEDO = vec3(speed / 4.0); }")
    Path("project.godot").write_text("config_version=4\n")
    change(TRES, "shader_parameter/", "shader_param/")
    assert folders.verify([TRES], accept=True)[0].target == "godot3" and verdict().passed
    change(TRES, "= 2.0", "= 2.2")
    assert verdict().status == "failed"


def test_the_report_shows_before_after_and_the_difference(track, shaderkit):
    track()
    change(TRES, "0.5, 0.25", "0.9, 0.25")
    run = shaderkit("verify", "--report", "report", "--json", "out.json")
    assert run.status == 1 and "was: 1, 0.5, 0.25, 1\n    now: 1, 0.9, 0.25, 1" in run.out
    images = dict(
        re.findall(r'<img alt="(.*?)" src="data:image/png;base64,(.*?)"', Path("report/index.html").read_text())
    )
    assert list(images) == ["Before: colour", "After: colour", "Difference in colour"]
    assert len(set(map(base64.b64decode, images.values()))) == 3
    assert json.loads(Path("out.json").read_text())["folders"][0]["folder"] == TRES


def test_it_is_found_beside_built_folders_and_from_its_record(track, shaderkit):
    track()
    api.init("lake", output="built")
    assert [str(each.path) for each in api.verify()] == [str(Path("built/lake")), str(Path(TRES))]
    assert [each.path for each in api.verify(RECORD, "fx", TRES)] == [Path(TRES)]


def test_a_copy_in_a_built_folder_is_the_users_own(exported):
    folder = exported("lake")
    shutil.copy(folder / "lake.tres", folder / "night.tres")
    assert [each.path for each in api.verify(folder / "lake.tres", accept=True)] == [folder]
    assert api.verify(folder / "night.tres", accept=True)[0].passed
    assert [(each.path.name, each.passed) for each in api.verify(folder)] == [("lake", True), ("night.tres", True)]


def test_what_is_broken_is_never_accepted(track):
    track()
    stored = RECORD.read_bytes()
    for file, old, new in [(SHADER, "0.3", "3"), (TRES, "map.png", "gone.png")]:
        change(file, old, new)
        assert api.verify(TRES, accept=True)[0].status == "failed" and RECORD.read_bytes() == stored
        write_game()
    Path(TRES).unlink()
    assert "tracked, but missing" in api.verify(accept=True)[0].problems[0].cause and RECORD.read_bytes() == stored


def test_only_a_tracked_shader_material_passes(shaderkit):
    write_game()
    assert "is not tracked" in shaderkit("verify", TRES).out and not RECORD.exists()
    change(TRES, "ShaderMaterial", "StandardMaterial3D")
    run = shaderkit("verify", TRES, "--accept")
    assert run.status == 2 and "is not a ShaderMaterial" in run.out


@pytest.mark.parametrize("text", ["<<<<<<< ours", "[]", '{"format": 1, "passes": []}', '{"format": 1, "passes": [{}]}'])
def test_a_damaged_record_is_unreadable_until_it_is_accepted_again(track, text):
    track()
    RECORD.write_text(text)
    assert verdict().status == "unreadable" and "damaged" in verdict().problems[0].cause
    assert api.verify(accept=True)[0].passed and verdict().passed


def test_a_newer_record_is_left_alone(track):
    track()
    change(RECORD, '"format": 1', '"format": 2')
    assert api.verify(accept=True)[0].status == "unreadable" and '"format": 2' in RECORD.read_text()


def test_a_record_of_format_1_opens(shaderkit):
    write_game()
    shutil.copy(Path(__file__).with_name("tracked-format-1.json"), RECORD)
    assert verdict().passed
    Path("map.png").write_bytes(encode_png(MAP[::-1]))
    assert verdict().status == "failed"
