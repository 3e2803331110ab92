"""Mono runs the playable waters' components on stand-ins, and real compilers take their shaders. Unity has not."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest

from harness.folders import UNITY_TARGETS, export_of, shader_of
from harness.hlsl import call, compile_pass
from harness.mono import ENGINE, run_scripts
from tests.engines.playing import assert_same_shore, modelled_columns, write_masks
from toolkit import api
from toolkit.files.images import read_image
from toolkit.files.png import quantize
from toolkit.raster.scenes import CanvasScene
from toolkit.targets.unity.materials import read_material

pytestmark = pytest.mark.engine


@pytest.mark.parametrize("target", UNITY_TARGETS)
@pytest.mark.parametrize("preset", ["pool", "stream"])
def test_the_shaders_compile(built, includes, preset, target, tmp_path):
    compile_pass(next(each for each in shader_of(built(preset, target)).passes if each.program), includes, [], tmp_path)


def test_the_simulation_and_the_bake_compile_with_no_unity(built, tmp_path):
    scripts = built("pool", "unity") / "Pool.Waves.cs", built("stream", "unity") / "Stream.Shore.cs"
    call("mcs", "-warnaserror", "-target:library", f"-out:{tmp_path}/plain.dll", *scripts)
    assert (tmp_path / "plain.dll").stat().st_size


def test_a_preset_may_have_the_name_of_a_member_or_of_a_type(tmp_path):
    starts = {"splash": "pool", "color": "pool", "ring": "stream"}
    presets = [api.new_preset(tmp_path / f"{name}.toml", extend=start) for name, start in starts.items()]
    api.build(*presets, targets="unity", output=tmp_path)
    call("mcs", "-target:library", f"-out:{tmp_path}/game.dll", *ENGINE, *tmp_path.glob("*/*.cs"))
    assert (tmp_path / "splash/SplashEffect.cs").is_file()


@pytest.fixture(scope="module")
def found(built, tmp_path_factory):
    scratch, scripts = tmp_path_factory.mktemp("mono"), [Path(__file__).with_name("WaterGame.cs")]
    for preset in ("pool", "stream"):
        numbers = read_material(built(preset, "unity") / f"{preset}.mat").numbers
        lines = (f"{name} {value[0]}" for name, value in numbers.items() if len(value) == 1)
        (scratch / f"{preset}.txt").write_text("\n".join(lines))
        scripts += built(preset, "unity").glob("*.cs")
    baked = dict(write_masks(scratch))
    for name in baked:
        pixels = quantize(read_image(scratch / f"{name}.png"), 8)[::-1]
        (scratch / f"{name}.rgba").write_bytes(struct.pack("<2i", *pixels.shape[1::-1]) + pixels.tobytes())
    facts = dict(map(json.loads, run_scripts(scripts, scratch, scratch).splitlines()))
    for name, expected in baked.items():
        facts[name] = np.fromfile(scratch / f"{name}.rgb", np.uint8).reshape(expected.shape)[::-1] / 255, expected
    return facts


def test_the_waves_agree_with_the_model_over_600_steps(found):
    assert np.abs(np.array(found["columns"]) - modelled_columns()).max() < 1e-3


def test_the_scripts_set_only_properties_that_the_shaders_have(built, found):
    assert dict(found["look"]).keys() <= shader_of(built("pool", "unity")).lab.properties.keys()
    assert {*found["top-down look"]} <= shader_of(built("stream", "unity")).lab.properties.keys()


def test_height_at_is_the_edge_that_the_emulated_shader_draws(built, found):
    look = dict(found["look"])
    values = {"world_space": True, "use_manual_time": True, "wave_grid": tuple(look["_WaveGrid"])}
    values |= {"horizon": look["_Horizon"], "manual_time": look["_ManualTime"], "tint": 1.0, "deep_tint": 1.0}
    values |= dict.fromkeys(("water_color", "deep_color", "foam_color"), (1.0,) * 4)
    values |= dict.fromkeys(("reflection", "caustics", "shafts", "ripple_contrast"), 0.0)
    scene = CanvasScene(np.full((80, 200, 4), (0.1, 0, 0, 1), np.float32), (0, 0, 800, 500), pan=(300, 80))
    drawn = export_of(built("pool", "unity"), "unity").draw(scene, values, {"waves": np.float32([look["_Waves"]])})
    for picture in drawn.values():
        edge = 80 + (1 - picture[..., 2]).sum(0)
        assert np.ptp(edge) > 10 and np.abs(edge + 100 * np.array(found["edge"])).max() < 1
    assert look["_SplashCount"] == 1 and look["_Splashes"][0][0] == pytest.approx(0.5)
    assert np.min(found["drawn"], 0) == pytest.approx([0, -5]) and np.max(found["drawn"], 0) == pytest.approx([8, 0.54])


def test_a_crate_floats_settles_tilts_and_is_carried(found):
    draught, degrees, speed = found["settled"]
    assert abs(draught) < 1.5 and abs(degrees) < 4 and speed < 3 and found["heard"] == ["entered", "exited"]
    assert np.corrcoef(np.array(found["tilts"])[100:].T)[0, 1] > 0.9
    assert found["carried"] == pytest.approx([40, 0.84], rel=0.15)


def test_a_wall_in_the_shape_holds_the_waves(found):
    heights = np.array(found["arms"])[:, 0]
    assert np.ptp(heights[:25]) > 2 and not heights[25:].any() and abs(heights.sum()) < 1e-3


@pytest.mark.parametrize("name", ["river", "turned", "painted"])
def test_the_component_bakes_what_the_command_does(found, name):
    assert_same_shore(*found[name])


def test_a_tile_map_has_a_shore_a_flow_rings_and_reflections(found):
    assert found["tiles"] == pytest.approx([0.5, -0.2, 0, -0.5], abs=0.05)
    count, (left, top, width, height), (across, down, *_) = found["rings"]
    assert count >= 4 and (left + across * width, top + down * height) == pytest.approx((100, 185), abs=25)
    assert found["mirrored"] == [["tree", [0, -1, 0, 0.5]]] and found["waded"] == ["entered", "exited"]
