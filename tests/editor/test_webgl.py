"""The page draws what the emulator draws from the text that ships."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from harness.browser import drop, visit
from harness.scenes import pattern
from harness.web import PLAIN_GPU, levels_apart
from tests.builder.games import write
from toolkit import api
from toolkit.files.png import encode_png
from toolkit.models import waves
from toolkit.presets.find import built_in_names
from toolkit.project import open_preset

pytestmark = pytest.mark.engine

# All that Godot allows and GLSL ES does not.
LOOSE = """
const float weights[3] = {1.0, 0.5, -2.0};
struct Pair { float input; vec2 filter; };
/* a comment
over lines */
float rough(float sample) { return fwidth(sample) + texture(data, vec2(sample), 1).r; }
uint twice(uint active) { return 2u * active; }
vec3 displace(Vertex vertex) { return vertex.normal * (0.02 * sin(TAU * vertex.position.y)); }
Surface shade(Fragment fragment) {
	Pair common;
	common.input = pow(abs(fragment.position.x), 2) * weights[1] * 1e-1;
	common.filter = vec2(1, 0x2) / max(3, 4);
	vec2 corners[] = {vec2(0), vec2(PI, E)};
	float sk_time = max(-1, 0.9);
	Surface surface;
	surface.albedo = vec3(common.input, common.filter * half) * sk_time + corners[1].x / 30.0;
	surface.normal = fragment.normal;
	surface.smoothness = rough(0.3) * output.r;
	surface.metallic = constructor.y * float(max(2u, twice(0))) / 2.0;
	return surface;
}
"""
LOOSE_TABLE = """domain = "surface"
targets = ["godot4"]
parameters.half = { default = 0.5, scope = "constant" }
parameters.output = { default = [0.7, 0.5, 0.2], scope = "constant" }
parameters.constructor = { default = [0.25, 0.75] }
maps.data = { kind = "data", noise = { size = 32 } }
"""


def compare(page, editor, names):
    Path("shot.png").write_bytes(encode_png(pattern(320, 180)))
    page.add_init_script(PLAIN_GPU)
    page.set_viewport_size({"width": 320, "height": 560})
    apart = {}
    for name in names:
        visit(page, editor.address, name)
        if (preset := open_preset(name)).effect.domain == "canvas":
            drop(page, "shot.png")
        assert page.locator(".notice").all_inner_texts() == []
        apart |= {(name, output): mean for output, mean in levels_apart(page, preset, Path("shot.png")).items()}
    assert {name for name, _ in apart} == set(names)
    assert {key: round(mean, 2) for key, mean in apart.items() if not mean <= 1} == {}


def test_every_built_in_preset_is_within_a_level_of_the_emulator(page, editor):
    for preset in map(open_preset, built_in_names()):  # with textures and bakes that are quick to make
        smaller = {"textures.stone.size": 256} if "stone" in preset.textures else {}
        smaller |= {"textures.top.size": 128} if "top" in preset.textures else {}
        smaller |= {"bake.size": 128, "bake.rays": 4, "bake.terrain_cells": 48} if preset.bake else {}
        api.new_preset(preset.name, settings=smaller)
    compare(page, editor, built_in_names())


def test_a_users_own_effects_are_too(page, editor):
    shutil.copytree(Path(__file__).parent.parent / "effects/project", Path(), dirs_exist_ok=True)
    for domain in ("canvas", "surface", "overlay"):
        api.new_effect(f"new-{domain}", domain=domain)
    write("shaderkit-effects/loose/effect.glsl", LOOSE)
    write("shaderkit-effects/loose/effect.toml", LOOSE_TABLE)
    api.new_preset("loose", effect="loose")
    compare(page, editor, [one.name for one in api.list_presets() if not one.built_in])


def test_a_splash_moves_as_in_the_model_of_the_scripts(page, editor):
    page.goto(editor.address + "icon.svg")
    values = {"wave_travel": 190, "stiffness": 12, "damping": 1.3, "splashiness": 0.5}
    touches = [{"x": 0.25, "time": 1}, {"x": 0.5, "time": 1.5}]
    script = "async (given) => [...(await import('./play.js')).waves(...given)]"
    expected = waves.advanced(waves.splashed(waves.still(800, 190, 12, 1.3), 200, 12, 60), 0.5)
    expected = waves.advanced(waves.splashed(expected, 400, 12, 60), 1).heights
    assert np.ptp(expected) > 5 and np.allclose(page.evaluate(script, [touches, 2.5, 800, values]), expected, atol=1e-6)
