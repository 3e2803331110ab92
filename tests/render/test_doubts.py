"""`render` says where a picture depends on the GPU, and is quiet about ordinary shaders."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

HEADING = """shader_type canvas_item; uniform float zero; uniform int none; uniform float two = 2.0;
uniform sampler2D map : filter_linear_mipmap, repeat_enable; void half_set(out vec2 v) { v.x = 0.5; }
uniform sampler2D maps[2]; void fragment() { float x = UV.x - 0.5, shown = 0.0;
"""
HASH = "fract(sin(dot(floor(UV * 40.0), vec2(12.9898, 78.233))) * 43758.5453)"


@pytest.fixture
def doubts(shaderkit):
    """The line, the percentage and the reason of each."""
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (32, 32), np.uint8)).save("map.png")
    Path("map.png.import").write_text("[params]\nmipmaps/generate=true\n")

    def run(text, *options):
        Path("a.gdshader").write_text(text)
        done = shaderkit("render", "a.gdshader", "-o", "a.png", *options)
        assert done.status == 0
        found = re.findall(
            r"a\.gdshader:(\d+): about (\d+)% of the picture may differ between GPUs, since (.*)", done.err
        )
        return [(int(line), int(share), reason) for line, share, reason in found]

    return run


def canvas(doubts, body, size="64x48"):
    return doubts(f"{HEADING}{body}\nCOLOR = vec4(vec3(shown), 1.0); }}", "--set", "map=map.png", "--size", size)


@pytest.mark.parametrize(
    ("body", "reason", "low", "high"),
    [
        (f"shown = {HASH};", "rounding in sin()", 90, 100),
        (f"if (UV.x < 0.25) {{ shown = {HASH}; }}", "rounding in sin()", 22, 25),
        ("shown = fract(UV.x * 917.3 * (UV.y + 1.0) * 713.9);", "rounding in '*'", 50, 100),
        ("shown = float(floatBitsToUint(UV.y) % 2u);", "rounding in 'UV'", 50, 100),
        ("shown = max(pow(x, 1.5), 0.0);", "pow() has no defined result", 40, 50),
        ("shown = pow(x, 4.0) * 9.0;", "pow() has no defined result", 30, 50),
        ("shown = pow(x, two);", "pow() has no defined result", 50, 50),
        ("shown = pow(zero, zero);", "pow() has no defined result", 100, 100),
        ("shown = smoothstep(zero, 0.0, x);", "smoothstep() has no defined result", 100, 100),
        ("shown = sqrt(x);", "sqrt() has no defined result", 50, 50),
        ("shown = normalize(vec2(zero)).x > 0.0 ? 1.0 : 0.0;", "normalize() has no defined result", 100, 100),
        ("shown = texture(map, floor(UV / zero) * zero).r;", "'/' has no defined result", 100, 100),
        ("shown = float(7 / none != 0);", "'/' has no defined result", 100, 100),
        ("shown = float(int(x * 8.0) % 2 == 1);", "'%' has no defined result", 25, 25),
        ("shown = float(uint(x * 8.0) > 9u);", "a conversion has no defined result", 37, 38),
        ("float a[2] = {0.2, 0.8}; shown = a[int(UV.x * 4.0)];", "an index has no defined result", 50, 50),
        ("shown = texelFetch(map, ivec2(FRAGCOORD.xy), 0).r;", "texelFetch() has no defined result", 60, 67),
        ("float sum; sum += UV.y; shown = sum;", "'sum' is read before it is set", 95, 100),
        ("float y; if (x > 0.0) { y = 1.0; } shown = y;", "'y' is read before it is set", 50, 50),
        ("if (int(FRAGCOORD.x) % 2 == 0) { discard; } shown = dFdx(x) * 30.0;", "dFdx() needs neighbouring", 50, 50),
        (
            "if (int(FRAGCOORD.y) % 2 == 0) { shown = texture(map, UV * 9.0).r; }",
            "texture() needs neighbouring",
            40,
            50,
        ),
    ],
)
def test_a_doubt_has_its_line_and_its_share(doubts, body, reason, low, high):
    [(line, share, said)] = canvas(doubts, body)
    assert (line, said[: len(reason)]) == (4, reason)
    assert low <= share <= high


@pytest.mark.parametrize(
    "body",
    [
        "shown = 0.5 + 0.5 * sin(UV.x * 40.0 + TIME) * cos(UV.y * 9.0);",
        "shown = mod(floor(UV.x * 16.0) + floor(UV.y * 16.0), 2.0);",
        "shown = step(0.5, fract(UV.y * 20.0)) * float(UV.x < 0.5);",
        "shown = pow(x, 2.0) + pow(abs(x), 1.5) + (x > 0.0 ? sqrt(x) : 0.0);",
        "shown = clamp(UV.x / zero, 0.0, 1.0) * smoothstep(0.3, zero, x);",
        "shown = smoothstep(0.3, 0.3 + fwidth(x), length(UV - 0.5)); if (UV.y < 0.4) { discard; }",
        "uint h = uint(FRAGCOORD.x) * 747796405u ^ uint(FRAGCOORD.y) * 2891336453u; shown = float(h >> 24u) / 255.0;",
        "float y; if (x > 0.0) { y = 1.0; } else { y = 0.5; } vec2 v; half_set(v); shown = y * v.x;",
        "for (float t = 0.0; t < 1.0; t += 0.1) { shown += 0.1 * texture(map, UV + t * 0.01).r; }",
        "shown = texture(maps[none], UV).r * UV.x;",
        f"shown = UV.x + zero * {HASH};",
    ],
)
def test_ordinary_shaders_get_no_warning(doubts, body):
    assert canvas(doubts, body, "320x180") == []


def test_each_kind_is_named_in_a_large_picture(doubts):
    body = f"vec2 v; half_set(v);\nshown = x < 0.0 ? v.y : sin(UV.y * 3.0) *\n{HASH};"
    (_, unset, _), (line, hashed, _) = canvas(doubts, body, "400x300")
    assert line == 6
    assert (unset, hashed) == pytest.approx((50, 45), abs=5)


def test_a_thin_doubt_is_measured_at_the_pictures_own_size(doubts):
    body = "if (UV.x > UV.y) { shown = dFdx(x) * 0.5 / SCREEN_PIXEL_SIZE.x; }"
    assert len(canvas(doubts, body, "63x47")) == 1
    assert canvas(doubts, body, "500x400") == []


@pytest.mark.parametrize(("scale", "reason"), [(HASH, "rounding in sin()"), ("pow(VERTEX.y, 2.0)", "pow() has no")])
def test_a_doubt_that_moves_vertices(doubts, scale, reason):
    [(line, _, said)] = doubts(
        f"shader_type spatial;\nvoid vertex() {{\nVERTEX *= 0.5 + {scale}; }}", "--size", "40x30"
    )
    assert (line, said[: len(reason)]) == (3, reason)
