"""`shaderkit render` as it is typed. tests/engines holds the same drawing to real Godot."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from toolkit.files.meshes import encode_glb
from toolkit.shapes.solids import box

GREY = [77, 77, 77]


@pytest.fixture
def render(shaderkit):
    def run(body, *options, type="canvas_item", size="12x8"):
        Path("a.gdshader").write_text(f"shader_type {type};\n{body}\n")
        return shaderkit("render", "a.gdshader", "-o", "a.png", *(["--size", size] if size else []), *options)

    return run


def picture():
    return np.asarray(Image.open("a.png")).astype(int)


def save(name, rows):
    Path(name).parent.mkdir(exist_ok=True)
    Image.fromarray(np.array(rows, np.uint8)).save(name)


def showing(color, uniforms=""):
    return f"{uniforms}\nvoid fragment() {{ COLOR = vec4({color}, 1.0); }}"


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("render_mode depth_test_inverted;", "depth_test_inverted"),
        ("stencil_mode read, compare_equal, 1; void fragment() { ALPHA = 0.5; }", "stencil_mode"),
        ("void fragment() { ALPHA = 0.5; ALPHA_HASH_SCALE = 1.0; }", "ALPHA_HASH_SCALE"),
        (
            "uniform sampler2D a : filter_linear_mipmap_anisotropic; void fragment() { ALBEDO = texture(a, UV).rgb; }",
            "filter_linear_mipmap_anisotropic",
        ),
    ],
)
def test_what_would_change_godots_picture_is_named(render, body, name):
    assert f"leaves out the effect of {name}." in render(body, type="spatial").err


def test_uv_and_time(render):
    done = render(showing("UV, TIME / 10.0"), "--time", 2, size="5x3")
    assert (done.status, done.out, done.err) == (0, "Wrote a.png\n", "")
    y, x = np.mgrid[:3, :5] + 0.5
    assert np.abs(picture() - 255 * np.dstack([x / 5, y / 3, np.full_like(x, 0.2)])).max() < 0.51


@pytest.mark.parametrize(
    ("uniform", "color", "typed"),
    [
        ("float u = 0.2", "u, 0.4, 1.0", None),
        *(("float u", "u, 0.4, 1.0", typed) for typed in ("0.2", ".2", "2e-1", " 0.2 ")),
        *(("vec3 u", "u", typed) for typed in ("[0.2, 0.4, 1]", "0.2,0.4,1", "vec3(.2, .4, 1.)", "#3366ff", "#36F")),
        ("vec4 u : source_color", "u.rg, u.a", "[0.2, 0.4, 0]"),
        ("vec2 u", "u.x, 2.0 * u.y, 1.0", "0.2"),
        *(("bool u", "0.2, 0.4, float(u)", typed) for typed in ("true", "True", "1")),
        ("uint u", "0.2, 0.4, float(u - 4294967294u)", "4294967295"),
        ('int u : hint_enum("Slow", "Fast:3", "Very fast")', "0.2, float(u) / 10.0, 1.0", "very FAST"),
        ("mat2 u", "u[1], u[0].y", "[[0, 1], [0.2, 0.4]]"),
        ("vec3 u[2] : source_color", "u[1]", '["#000", "#3366ff"]'),
        ("sampler2D u", "texture(u, UV).rgb", "#3366ff"),
        ("samplerCube u", "texture(u, vec3(1.0)).rgb", "#3366ff"),
    ],
)
def test_values_as_people_type_them(render, uniform, color, typed):
    done = render(showing(color, f"uniform {uniform};"), *(["--set", f"u={typed}"] if typed else []))
    assert (done.status, done.err) == (0, "")
    assert (picture() == [51, 102, 255]).all()


@pytest.mark.parametrize(
    ("uniform", "setting", "message"),
    [
        ("float speed", "sped=1", "unknown uniform 'sped'. Did you mean 'speed'?"),
        ("float u", "u=0,5", "Write decimals with a point"),
        *(("float u", f"u={typed}", "the float 'u' must be a number") for typed in ("fast", "nan", "1e99", "", "[]")),
        ("int u", "u=1.5", "must be a whole number"),
        ("uint u", "u=-1", "from 0 up"),
        ("bool u", "u=2", "must be true or false"),
        ("vec3 u", "u=[1, 2]", "a list of 3 values"),
        ("float u[3]", "u=[1, 2]", "the float[3] 'u'"),
        ('int u : hint_enum("Slow", "Fast")', "u=fsat", "Did you mean 'fast'?"),
        ("sampler2D u", "u=gone.png", "gone.png: cannot read"),
        ("sampler2D u", "u=3", "must be an image file"),
        ("sampler3D u", "u=b.png", "one colour"),
        ("sampler2D u : hint_screen_texture", "u=b.png", "--backdrop"),
    ],
)
def test_a_bad_setting_is_explained_and_nothing_is_written(render, uniform, setting, message):
    done = render(f"uniform {uniform};", "--set", setting)
    assert done.status == 2
    assert message in done.err
    assert not Path("a.png").exists()


@pytest.mark.parametrize("options", [["--set", "TEXTURE=a.png"], ["--backdrop", "./a.png"]])
def test_the_picture_never_replaces_an_image_that_it_reads(render, options):
    save("a.png", [[9]])
    done = render("", *options)
    assert (done.status, "would replace" in done.err, picture().tolist()) == (2, True, [[9]])


@pytest.mark.parametrize("path", ["my art/é.png", "my art\\é.png", "res://my art/é.png"])
def test_a_texture_gives_the_picture_its_size(render, path):
    save("my art/é.png", [[[200, 0, 0, 255], [0, 0, 200, 0], [0, 90, 0, 255]]])
    assert render("", "--set", f"TEXTURE={path}", size=None).status == 0
    assert picture().tolist() == [[[200, 0, 0], GREY, [0, 90, 0]]]


def test_the_project_gives_the_filter_the_globals_and_the_includes(render):
    Path("project.godot").write_text(
        "config_version=5\n[rendering]\ntextures/canvas_textures/default_texture_filter=0\n[shader_globals]\n"
        'glow={\n"type": "color",\n"value": Color(0, 0.4, 1, 1)\n}\n'
    )
    Path("glow.gdshaderinc").write_text("global uniform vec4 glow;")
    save("b.png", [[0, 200]])
    assert (
        render(showing("COLOR.r, glow.gb", '#include "res://glow.gdshaderinc"'), "--set", "TEXTURE=b.png").status == 0
    )
    assert picture()[0].tolist() == [[0, 102, 255]] * 6 + [[200, 102, 255]] * 6


def test_the_import_file_says_whether_there_are_mipmaps(render):
    save("b.png", [[0, 200]])
    body = showing("textureLod(map, vec2(0.0), 1.0).rgb", "uniform sampler2D map : filter_linear_mipmap;")
    render(body, "--set", "map=b.png")
    assert (picture() == 0).all()
    Path("b.png.import").write_text("[params]\nmipmaps/generate=true\n")
    render(body, "--set", "map=b.png")
    assert (picture() == 100).all()


@pytest.mark.parametrize("name", ["screen", "SCREEN_TEXTURE"])
def test_the_screen_is_the_backdrop_or_else_a_landscape(render, name):
    body = showing(f"texture({name}, vec2(1.0 - UV.x, UV.y)).rgb", f"uniform sampler2D {name} : hint_screen_texture;")
    save("b.png", [[10, 20, 30], [40, 50, 60]])
    render(body, "--backdrop", "b.png", size=None)
    assert picture()[..., 0].tolist() == [[30, 20, 10], [60, 50, 40]]
    render(body, size="48x32")
    assert picture().std((0, 1)).min() > 10


@pytest.mark.parametrize("size", ["1", "1x9", "9x1"])
def test_the_smallest_pictures(render, size):
    body = showing("textureLod(s, UV, 2.0).rg, texture(TEXTURE, UV).a", "uniform sampler2D s : hint_screen_texture;")
    assert render(body, size=size).status == 0
    assert render("", type="spatial", size=size).status == 0


@pytest.mark.parametrize(
    ("body", "options", "warning"),
    [
        (showing("texture(TEXTURE, UV).rgb"), [], "TEXTURE is a sample sprite"),
        (showing("texture(map, UV).rgb", "uniform sampler2D map;"), [], "--set map=IMAGE"),
        (showing("UV, u", "uniform float u : hint_range(0, 1);"), ["--set", "u=2"], "outside its hint_range of 0 to 1"),
        ("uniform float u;", ["--set", "u=2"], "never reads 'u'"),
        (showing("UV, sqrt(UV.x - 0.5)"), [], "48 pixels are NaN"),
        (showing("UV, wind", "global uniform float wind;"), [], "--set wind=VALUE"),
        (showing("texture(a, UV).rgb", "uniform sampler2D a : filter_linear_mipmap_anisotropic;"), [], "leaves out"),
        ("void light() { LIGHT = vec4(1.0); }", [], "light() does not run"),
    ],
)
def test_warnings(render, body, options, warning):
    done = render(body, *options)
    assert done.status == 0
    assert warning in done.err


def test_a_clear_pixel_hides_its_nan(render):
    render("void fragment() { COLOR = vec4(vec3(sqrt(-UV.x)), 0.0); }")
    assert (picture() == GREY).all()


def test_vertices_read_the_top_mip_level(render):
    save("b.png", [[255, 0, 0, 0]])
    body = """render_mode unshaded; uniform sampler2D map : filter_nearest_mipmap; varying float v;
    void vertex() { v = texture(map, vec2(float(VERTEX_ID) * 7.0 + 0.1, 0.0)).r; }
    void fragment() { ALBEDO = vec3(v); }"""
    render(body, "--set", "map=b.png", type="spatial")
    assert picture()[4, 6].tolist() == [255] * 3


def test_an_unshaded_ball_has_its_own_colour(render):
    body = "render_mode unshaded; uniform vec3 c : source_color; void fragment() { ALBEDO = c; }"
    render(body, "--set", "c=#3366cc", type="spatial", size="30x20")
    assert (picture()[10, 15].tolist(), picture()[0, 0].tolist()) == ([51, 102, 204], GREY)


@pytest.mark.parametrize(
    "vertex", ["VERTEX *= 0.0", "VERTEX.z += 9999.0", "POSITION = vec4(0.0)", "VERTEX /= 0.0 * TIME"]
)
def test_a_mesh_that_vertex_takes_away_leaves_the_backdrop(render, vertex):
    body = f"void vertex() {{ {vertex}; }} void fragment() {{ ALBEDO = FRAGCOORD.xyz; }}"
    assert render(body, type="spatial").status == 0
    assert (picture() == GREY).all()


def test_a_clear_mesh_shows_each_of_its_layers(render):
    body = "render_mode unshaded, cull_disabled; void fragment() { ALBEDO = vec3(0.0); ALPHA = 0.5; }"
    save("b.png", [[255]])
    render(body, "--backdrop", "b.png", type="spatial")
    assert picture()[4, 6].tolist() == [137] * 3  # a quarter of the light, in sRGB


def test_a_hashed_alpha_covers_its_share_of_the_pixels(render):
    body = "render_mode unshaded; void fragment() { ALPHA = %s; ALPHA_HASH_SCALE = 1.0; }"
    covered = []
    for alpha in (0.3, 1.0):
        render(body % alpha, type="spatial", size="60x40")
        covered.append((picture() == 255).all(-1).sum())
    assert covered[0] / covered[1] == pytest.approx(0.3, abs=0.03)


def test_light_runs_on_the_users_mesh(render):
    Path("box.glb").write_bytes(encode_glb(box()))
    body = "render_mode ambient_light_disabled; void light() { DIFFUSE_LIGHT = vec3(dot(NORMAL, LIGHT), 0.0, 0.0); }"
    render(body, "--mesh", "box.glb", type="spatial", size="40x30")
    assert len(np.unique(picture()[picture()[..., 1] == 0, 0])) == 3  # one shade for each face in view


@pytest.mark.parametrize(
    ("type", "body", "status", "message"),
    [
        ("canvas_item", "void fragment() { float x = 1; }", 1, "a.gdshader:2:"),
        ("canvas_item", "void fragment() { while (UV.x > 0.0) { } }", 3, "still running"),
        ("canvas_item", showing("UV, texture_sdf(UV)"), 3, "texture_sdf"),
        ("sky", "", 3, "only canvas_item and spatial"),
    ],
)
def test_what_cannot_be_drawn(render, type, body, status, message):
    done = render(body, type=type)
    assert done.status == status
    assert message in done.err
    assert not Path("a.png").exists()


@pytest.mark.parametrize("options", [["--size", "5000"], ["--time", "nan"], ["-o", "a.jpg"], ["--backdrop", "no.png"]])
def test_bad_options(render, options):
    done = render("", *options)
    assert (done.status, done.err.count("\n")) == (2, 1)
