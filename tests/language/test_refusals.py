"""What we find that a renderer refuses. tests/engines/test_renderers.py holds Godot to the same table."""

import itertools
from pathlib import Path

import pytest

import presets
from harness.complaints import DRIVERS
from tests.language.renderer_cases import CASES
from toolkit.language.godot import RENDERERS, check_godot, load_godot
from toolkit.language.godot.renderers import NAMES, refusals
from toolkit.language.source import Source
from toolkit.project import open_preset
from toolkit.targets import find_target
from toolkit.targets.base import Asset


def found(text, renderer="gl_compatibility", version=4):
    return refusals(check_godot(Source("a.gdshader", text), version, renderer=renderer), renderer)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.place)
def test_each_fault_is_found_in_its_renderers_alone_and_its_twin_passes(case):
    fatal = {DRIVERS[driver]: fatal for driver, fatal in case.fatal.items()}
    for renderer in RENDERERS:
        if renderer in fatal:
            [refusal] = [each for each in found(case.wrong, renderer) if each.fatal >= fatal[renderer]]
            assert refusal.fatal == fatal[renderer]
            assert refusal.error.span.text.startswith(case.place)
            assert NAMES[renderer] in refusal.error.cause and refusal.error.hint
            assert not case.mended or found(case.mended, renderer) == []
        else:
            assert found(case.wrong, renderer) == []


@pytest.mark.parametrize(
    ("start", "room"),
    [
        ("canvas_item; void fragment", 8),
        ("spatial; void fragment", 13),
        ("spatial; render_mode unshaded; void fragment", 16),
        ("spatial; uniform sampler2D d: hint_depth_texture; void light() { textureSize(d, 0); } void fragment", 9),
        ("particles; void process", 15),
        ("sky; void sky", 16),
    ],
)
def test_samplers_past_the_sixteen_units_of_a_small_gpu_get_a_warning(start, room):
    def verdicts(count):
        text = f"shader_type {start}() {{ textureSize(t[{count - 1}], 0); }}"
        return [each.fatal for each in found(text.replace(";", f"; uniform sampler2D t[{count}];", 1))]

    assert (verdicts(room), verdicts(room + 1)) == ([], [False])


@pytest.mark.parametrize(("renderer", "room"), [("gl_compatibility", 1024), ("mobile", 4096), ("forward_plus", 4096)])
def test_uniforms_that_only_some_gpus_hold_get_a_warning(renderer, room):
    def verdicts(count):
        text = f"shader_type spatial; instance uniform vec4 a; global uniform mat4 b; uniform int c[{count - 1}];"
        return [each.fatal for each in found(text, renderer)]

    assert (verdicts(room), verdicts(room + 1)) == ([], [False])


def test_a_cause_is_given_once_at_its_first_place():
    text = "shader_type canvas_item;\nvoid fragment() { COLOR.r = 2.0 * 1e39;\nCOLOR.g = 1e40; }"
    assert [each.error.line for each in found(text)] == [2]


def test_godot_3_has_other_renderers():
    assert found("shader_type canvas_item; void vertex() { POINT_SIZE = 2.0; }", version=3) == []


@pytest.mark.parametrize("name", sorted(file.stem for file in Path(presets.__file__).parent.glob("*.toml")))
def test_no_renderer_minds_the_shaders_that_we_export(name):
    preset = open_preset(name)
    texts = find_target("godot4").shaders(Asset(name, preset.description, preset.effect, preset.values, images={}))
    shaders = [Path(file) for file in texts if file.endswith(".gdshader")]
    assert shaders
    for shader, renderer in itertools.product(shaders, RENDERERS):
        assert [str(each.error) for each in refusals(load_godot(shader, 4, texts, renderer), renderer)] == []
