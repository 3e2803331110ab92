"""Real Godot 3 on GLES2 shows each fault that `check` finds for it, and takes the mended twin."""

import json
import re
from pathlib import Path

import pytest

from harness.godot import ERROR, TINY_WINDOW, launch, make_project
from toolkit import api

pytestmark = pytest.mark.engine

CANVAS = "shader_type canvas_item;\n{}\nvoid fragment() {{ COLOR = vec4(0, 1, 0, 1); {} }}\n".format
SPATIAL = "shader_type spatial;\n{}\nvoid fragment() {{ ALBEDO = vec3(0, 1, 0); {} }}\n".format
UNSHADED = "render_mode unshaded;"
VARYING = "varying float v; void vertex() { v = 0.0; }"
BITS = "int f(int a) { return a & 1; }"
# «a¦b» is a in the faulty shader and b in its twin. Before each stands a part of our message.
REFUSED = [
    ("no texelFetch()", CANVAS("", "COLOR *= «texelFetch(TEXTURE, ivec2(0), 0)¦texture(TEXTURE, UV)»;")),
    ("no textureSize()", CANVAS("", "vec2 a = «vec2(textureSize(TEXTURE, 0))¦1.0 / TEXTURE_PIXEL_SIZE»;")),
    ("no textureProj()", CANVAS("", "COLOR *= «textureProj(TEXTURE, vec3(1))¦texture(TEXTURE, UV, 1.0)»;")),
    ("no textureProjLod()", CANVAS("", "COLOR *= «textureProjLod(TEXTURE, vec3(1)¦textureLod(TEXTURE, UV», 0.0);")),
    ("no textureGrad()", CANVAS("", "COLOR *= «textureGrad(TEXTURE, UV, UV, UV)¦textureLod(TEXTURE, UV, 0.0)»;")),
    ("no modf()", CANVAS("", "float a; a = «modf(UV.x, a)¦trunc(UV.x)»;")),
    ("no fwidth()", CANVAS("float never_called(float a) { return «fwidth¦round»(a); }", "float fwidth = 1.0;")),
    ("no floatBitsToInt()", CANVAS("", "int a = «floatBitsToInt¦int»(UV.x);")),
    ("no uint", CANVAS("", "«uint a = 1u¦float a = float(1u)»; /* uint */")),
    ("no uvec2", CANVAS("uniform «uvec2¦ivec2» a;", "")),
    ("no uvec3", CANVAS("struct S { «uvec3¦ivec3» a; };", "")),
    ("no sampler3D", CANVAS("uniform «sampler3D¦samplerCube» a;", "")),
    ("no sampler2DArray", CANVAS("void f(«sampler2DArray¦sampler2D» a) {}", "")),
    ("no isampler2D", CANVAS("uniform «i¦»sampler2D a;", "")),
    ("no switch", CANVAS("", "int a = 1; «switch (a) { case 1: break; }¦if (a == 1) {}»")),
    ("no const arrays", CANVAS("const float A«[1] = {1.0}¦ = 1.0»;", "")),
    ("no const arrays", CANVAS("", "«const float a[1] = {1.0}¦float a[1]; a[0] = 1.0»;")),
    ("cannot initialise", CANVAS("struct S { float a[1]; };", "«float a[1] = {1.0}¦S s = S({1.0})»;")),
    ("no length()", CANVAS("", "float a[2]; float b = «float(a.length())¦length(UV)»;")),
    ("no bit operators", CANVAS(BITS, "«f(1);¦»")),
    ("no bit operators", CANVAS("const int A = «1 << 2¦5 % 2»;", "")),
    ("no bit operators", CANVAS("", "int a = «~¦-»1;")),
    ("no bit operators", CANVAS("void light() { int a = 1; a ^= 2; «LIGHT.r = 0.0;¦» }", "")),
    ("no bit operators", SPATIAL("«¦render_mode unshaded;» void light() { DIFFUSE_LIGHT.r = float(1 | 2); }", "")),
    ("no % for vectors", CANVAS("", "ivec2 a = ivec2(UV); a«¦.x» %= 2;")),
    ("no bias", CANVAS("uniform sampler2D s; void vertex() { COLOR = texture«¦Lod»(s, UV, 1.0); }", "")),
    ("varying left of =", SPATIAL(UNSHADED + "«varying float v;¦»", "«¦float »v = 1.0;")),
    ("varying left of =", CANVAS(VARYING, "float a[1]; a[int(v)]« += 1.0¦++»;")),
    ("no MODULATE", CANVAS("void light() { LIGHT = «MODULATE¦COLOR»; }", "")),
]
# Godot prints nothing of these, but for the last. They just fail to draw green.
WARNED = [
    ("ignores an assignment", CANVAS("", "float a[1]; a[0] = 0.0; «a = {1.0}¦a[0] = 1.0»; COLOR.g = a[0];")),
    (
        "ignores 'flat'",  # under which all of a triangle would have one corner's value
        CANVAS("varying «flat ¦»float v; void vertex() { v = «UV.x¦1.0»; }", "COLOR.g = abs(2.0 * v - 1.0);"),
    ),
    (
        "0 for VERTEX_ID",
        CANVAS("varying float v; void vertex() { v = «float(VERTEX_ID)¦UV.x»; }", "COLOR.g = sign(v);"),
    ),
    (
        "ignores DEPTH",
        SPATIAL(UNSHADED, "«DEPTH = 0.5;¦» if (VERTEX.z > -1.5) { ALBEDO.g = 0.0; «DEPTH = 0.9¦discard»; }"),
    ),
    ("no GPU particles", f"«shader_type particles; void vertex() {{ COLOR.rb = vec2(uvec2(0u)); }}¦{CANVAS('', '')}»"),
    ("needs vertex() to write", CANVAS("varying float v; «¦void vertex() { v = 1.0; }»", "COLOR.g = v;")),
]
CASES = REFUSED + WARNED


def twins(text):
    return [re.sub("(?s)«(.*?)¦(.*?)»", rf"\{side}", text) for side in (1, 2)]


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("gles2"), "godot3")
    shaders = [shader for _, text in CASES for shader in twins(text)]
    (project / "shaders.json").write_text(json.dumps(shaders))
    output = launch(project, "gles2", *TINY_WINDOW, "-s", Path(__file__).with_name("gles2.gd"), timeout=200)
    return dict(zip(shaders, output.split("@shader\n")[1:-1], strict=True))


@pytest.mark.parametrize(("words", "text"), CASES, ids=[words for words, _ in CASES])
def test_godot_shows_the_fault_and_takes_its_mended_twin(logs, tmp_path, words, text):
    def check(shader, *renderers):
        (file := tmp_path / "a.shader").write_text(shader)
        (verdict,) = api.check(file, renderers=renderers)
        return verdict.problems, verdict.warnings

    broken, mended = twins(text)
    problems, warnings = check(broken, "gles2")
    if (words, text) in REFUSED:
        assert ERROR.search(logs[broken]) and [words in each.cause for each in problems] == [True]
    else:
        assert "@pixel 00ff00" not in logs[broken] and not problems
        assert [words in each.cause for each in warnings] == [True]
    assert not ERROR.search(logs[mended]) and "@pixel 00ff00" in logs[mended]
    assert check(mended, "gles2") == check(broken) == ((), ())
