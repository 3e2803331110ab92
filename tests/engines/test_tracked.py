"""A tracked material is drawn with the values and the gradients that Godot reads from its .tres file."""

import pytest

from harness.godot import RENDERING, Job, disagreements, draw, make_project
from harness.scenes import pattern
from tests.check.faults import embedded, material
from toolkit.check.game import Games
from toolkit.emulator.godot import draw_canvas
from toolkit.raster.scenes import CanvasScene
from toolkit.verify.tracked.reading import open_resource, snapshots
from toolkit.verify.tracked.trials import materials

pytestmark = pytest.mark.engine

NINE = "0.9, 0.1, 0.2, 0.3, 0.7, 0.05, 0.15, 0.4, 0.6"
GLOBALS = f'[shader_globals]\nplaced={{\n"type": "transform",\n"value": Transform3D({NINE}, 0.1, -0.2, 0.3)\n}}\n'
VALUES = [
    ("mat2 x", "Transform2D(0.9, 0.1, 0.3, 0.6, 0, 0)", "vec3(x * UV, 0.0)"),
    ("mat3 x", f"Basis({NINE})", "x * vec3(UV, 0.3)"),
    ("float x; global uniform mat4 placed", "0.3", "(placed * vec4(UV, x, 1.0)).rgb"),
    ("mat4 x", f"Projection({NINE}, 0.1, -0.2, 0.3, 0.2, 0, 0.1, 1)", "(x * vec4(UV, 0.3, 1.0)).rgb"),
    ("vec3 x[3] : source_color", "PackedColorArray(1, 0, 0.5, 1, 0.25, 1, 0, 1)", "x[int(UV.x * 3.0)]"),
    ("vec2 x[2]", "PackedVector2Array(0.1, 9e-01, 0.7, 0.2)", "vec3(x[int(UV.x * 2.0)], 0.0)"),
    ("float x[3]", "[0.2, 1, 0.5]", "vec3(x[int(UV.x * 3.0)])"),
    ("ivec2 x", "Vector2i(3, -7)", "vec3(vec2(x) * 0.05 + 0.5, 0.0)"),
    ("vec3 x : source_color", "Color(0.2, 0.4, 0.9, 0.5)", "x"),
    ("bvec3 x", "5", "vec3(x)"),
    ("bool x", "true", "vec3(float(x))"),
]
STOPS = "offsets = PackedFloat32Array(0.1, 0.45, 0.8)\ncolors = PackedColorArray(1, 0, 0, 1, 0, 1, 0.3, 1, 0, 0, 2, 1)"
PLACED = "fill_from = Vector2(0.3, 0.6)\nfill_to = Vector2(0.62, 0.43)\nwidth = 48\nheight = 32\n"
GRADIENTS = [
    ("1D", "", ""),
    ("1D", STOPS, "width = 16\nuse_hdr = true"),
    ("1D", f"{STOPS}\ninterpolation_mode = 1", ""),
    ("2D", STOPS, ""),
    *(("2D", STOPS, f"{PLACED}fill = {fill}\nrepeat = {repeat}") for fill, repeat in ((0, 1), (0, 2), (1, 0), (2, 2))),
]


def text(declared, value, color, *parts):
    code = f"shader_type canvas_item; uniform {declared}; void fragment() {{ COLOR = vec4({color}, 1.0); }}"
    return material(embedded(code), *parts, body=f'shader = SubResource("s")\nshader_parameter/x = {value}\n')


def test_values_and_gradients_are_read_as_godot_reads_them(tmp_path):
    texts = [text(*case) for case in VALUES]
    for kind, stops, settings in GRADIENTS:
        gradient = f'[sub_resource type="Gradient" id="g"]\n{stops}'
        texture = f'[sub_resource type="GradientTexture{kind}" id="t"]\ngradient = SubResource("g")\n{settings}'
        texts.append(text("sampler2D x", 'SubResource("t")', "texture(x, UV).rgb * 0.5", gradient, texture))
    project, scene = (
        make_project(tmp_path, "forward_plus", RENDERING + GLOBALS),
        CanvasScene(pattern(96, 48), (0, 0, 96, 48)),
    )
    files = [project / f"{number}.tres" for number in range(len(texts))]
    for file, content in zip(files, texts, strict=True):
        file.write_text(content)
    drawn = draw(project, "forward_plus", [Job(f"res://{file.name}", scene) for file in files])
    wrong = {}
    for file, godots in zip(files, drawn, strict=True):
        (snapshot,) = snapshots(open_resource(file, Games().of(file)))
        ours = draw_canvas(snapshot.program, materials(snapshot, snapshot)[1], scene)
        wrong |= {file.read_text(): apart for apart in disagreements(ours, godots).values()}
    assert wrong == {}
