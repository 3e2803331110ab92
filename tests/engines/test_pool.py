"""Playable water in real Godot. pool.gd plays in it, and reports what happened."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from harness.godot import run_editor
from tests.engines.playing import modelled_columns, play
from toolkit import api
from toolkit.builder.fingerprints import fingerprint
from toolkit.files.images import read_image

pytestmark = pytest.mark.engine

REST = 116
HEADLESS = "columns splashes travel wake floating settings signals pause tick_rates extremes shapes handling demo"

LEVEL = """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://pool/pool.tscn" id="1"]
[ext_resource type="PackedScene" path="res://stream/stream.tscn" id="2"]
[ext_resource type="Texture2D" path="res://pool/demo_ball.png" id="3"]
[node name="Level" type="Node2D"]
[node name="Shape" type="Polygon2D" parent="."]
visible = false
polygon = PackedVector2Array(0, 50, 100, 50, 50, 150)
[node name="Pool" parent="." node_paths=PackedStringArray("shape") instance=ExtResource("1")]
shape = NodePath("../Shape")
[node name="Stream" parent="." instance=ExtResource("2")]
offset_left = 120.0
offset_right = 280.0
offset_bottom = 160.0
mask = ExtResource("3")
"""


@pytest.fixture(scope="module")
def facts(playable, tmp_path_factory):
    return play(playable, "pool.gd", HEADLESS, tmp_path_factory.mktemp("pool"))


@pytest.fixture(scope="module", params=["gl_compatibility", "forward_plus"])
def drawn(request, playable, tmp_path_factory):
    return play(playable, "pool.gd", "edges looks idle", tmp_path_factory.mktemp("pool"), request.param)


def test_the_waves_agree_with_the_model_over_600_steps_and_keep_their_volume(facts):
    columns = np.array(facts["columns"])
    assert np.abs(columns - modelled_columns()).max() < 1e-3
    assert np.abs(columns.mean(1)).max() < 1e-4


def test_a_splash_suits_the_speed_and_size_of_a_rigid_body_or_a_character(facts):
    peaks = {kind: found["peak"] for kind, found in facts["splashes"].items()}
    assert 2 < peaks["slow"] < 0.5 * peaks["usual"] and 2 < peaks["small"] < 0.6 * peaks["usual"] < 0.5 * peaks["big"]
    assert peaks["character"] == pytest.approx(peaks["usual"], rel=0.1)
    assert all((found["sprays"], found["heard"]) == (1, ["entered It"]) for found in facts["splashes"].values())


def test_a_wave_travels_at_its_speed_reflects_from_the_end_and_dies_away(facts):
    energy, seconds = np.square(facts["travel"]["trace"]), np.arange(200) / 60
    for way in (100, 300):  # straight to the gauge, and by the wall
        passing = np.abs(seconds - way / 190) < 0.5
        assert np.average(seconds[passing], weights=energy[passing]) == pytest.approx(way / 190, abs=0.04)
        assert energy[passing].max() > 5**2
    assert (facts["travel"]["left"], facts["travel"]["is_moving"]) == (0, False)


def test_moving_near_the_surface_leaves_a_wake(facts):
    assert facts["wake"]["surface"] > 3 and facts["wake"]["still"] == facts["wake"]["deep"] == 0


def test_a_crate_floats_settles_and_tilts_with_the_waves(facts):
    found = facts["floating"]
    settled, turns, slopes = found["settled"], np.array(found["turns"][100:]), np.array(found["slopes"][100:])
    assert abs(settled["draught"]) < 1.5 and settled["speed"] < 3 and abs(np.sin(2 * settled["turn"])) < 0.15
    assert settled["heard"] == ["entered Crate"] and found["heard"] == ["entered Crate", "exited Crate"]
    assert np.corrcoef(turns, slopes)[0, 1] > 0.9 and turns.std() == pytest.approx(slopes.std(), rel=0.25)


def test_density_drag_and_current_can_be_set(facts):
    found = facts["settings"]
    for kind, density in (("usual", 12.5), ("dense", 25), ("integrated", 12.5)):  # as Archimedes has it
        assert found[kind]["y"] == pytest.approx(REST - 20 + 40 / (density * 0.16), abs=1)
    assert 0 < found["sticky"]["velocity"][1] < found["thin"]["velocity"][1] / 3 < found["masked"]["velocity"][1] / 30
    assert found["current"]["velocity"][0] == pytest.approx(40, rel=0.05)
    assert abs(found["plank"]["turn"]) == pytest.approx(np.pi / 2, abs=0.02)


def test_the_signals_come_once_when_a_body_touches_and_leaves_the_water(facts):
    assert facts["signals"]["heard"] == ["entered Hero", "exited Hero"] * 2
    assert facts["signals"]["seen"] == [[0, False], [1, True], [1, True], [2, False], [3, True], [4, False]]


def test_it_pauses_with_the_game(facts):
    paused, still_paused, resumed = facts["pause"]
    assert paused == still_paused and all(a != b for a, b in zip(paused, resumed, strict=True))


def test_it_does_the_same_at_any_frame_rate(playable, tmp_path):
    slow, usual, fast = (play(playable, "pool.gd", "drop", tmp_path, fps=fps)["drop"] for fps in (30, 60, 144))
    assert slow == usual == fast and np.ptp(usual["surface"]) > 4


def test_it_does_nearly_the_same_at_any_rate_of_physics(facts):
    *others, usual = facts["tick_rates"]
    assert np.ptp(usual["surface"]) > 5
    for other in others:  # a wave leads by half a step, which is a pixel less of its way at 144 steps a second
        assert other["surface"] == pytest.approx(usual["surface"], abs=1)
        assert other["y"] == pytest.approx(usual["y"], abs=0.5)


def test_it_is_stable_at_every_corner_of_its_sliders(facts):
    worst = {key: max(corner[key] for corner in facts["extremes"]) for key in facts["extremes"][0]}
    assert len(facts["extremes"]) == 2**7
    assert worst["peak"] < 170 and worst["volume"] < 0.01  # 170 px are drawn above the surface
    assert worst["speed"] < 1500 and worst["spin"] < 1000 / 3  # the current could roll the smallest so fast


def test_a_shape_holds_its_waves_and_its_level_moves(facts):
    found = facts["shapes"]
    assert np.ptp(found["arms"][0]) > 2 and set(found["arms"][1]) == {REST} and np.ptp(found["joined"]) > 2
    assert found["heard"][0] == "entered Under" and "entered Between" not in found["heard"]
    assert np.array(found["heights"]) == pytest.approx(np.array([[REST - 60] * 2, [REST + 130] * 2]), abs=1)


def test_a_game_may_ask_early_stop_time_change_bodies_and_copy_move_or_resize_the_node(facts):
    found = facts["handling"]
    assert found["early"] == pytest.approx(316, abs=2) and found["crate"] == pytest.approx(REST, abs=1)
    assert found["heard"] in (["entered Crate", f"entered {name}"] for name in (100, 200))
    assert (found["copy"], found["moved"], found["lowered"]) == (1016, 216, 240) and found["resized"] > 10


def test_the_demo_is_playable_with_the_keyboard(facts):
    found = facts["demo"]
    fallen, dived, floated, *_, landed = found["places"]
    assert fallen[0] > 300 and dived[1] > 480 and floated[1] == pytest.approx(402, abs=10)
    assert landed[0] < 224 and landed[1] == pytest.approx(344, abs=1)
    assert [line for line in found["heard"] if "Hero" in line] == ["entered Hero", "exited Hero"]
    assert sum("RigidBody2D" in line for line in found["heard"]) == 1 and found["level"] > 5 and found["rain"] > 0


@pytest.mark.parametrize("kind", ["plain", "moved", "pixels"])
def test_height_at_is_the_drawn_edge(drawn, kind):
    edge = (1 - drawn.picture(kind)[:200, :, 2]).sum(0)
    assert np.ptp(edge) > 20 and np.abs(edge - drawn["edges"][kind]).max() < 1


def test_droplets_fly_and_fall(drawn):
    flying, fallen = (drawn.picture(title)[: REST - 25, :, 2] > 0.5 for title in ("droplets", "fallen"))
    assert flying.sum() > 100 and not fallen.any() and abs(np.nonzero(flying)[1].mean() - 240) < 15


def test_it_fills_a_polygon_or_one_pond_of_a_tile_map_once(drawn):
    y, x = np.mgrid[:320, :480]
    pillar = (x >= 200) & (x < 280) & (y < 200)
    cells = np.array([[1, 1, 1, 1, 1], [1, 1, 0, 1, 1], [0, 1, 1, 1, 0]]).repeat(32, 0).repeat(32, 1)
    shapes = {"polygon": (y >= REST) & (y < 300) & ~pillar, "risen": (y >= REST - 70) & (y < 300) & ~pillar}
    shapes["tiles"] = np.pad(cells, ((96, 128), (64, 256))) * (y >= 96 + 16)
    for title, shape in shapes.items():
        assert np.abs(drawn.picture(title)[..., 2] - 0.5 * shape).max() < 0.02, title


@pytest.mark.parametrize("title", ["caustics", "shafts", "rain"])
def test_light_and_rain_show_under_the_surface_alone(drawn, title):
    gain = (drawn.picture(title) - drawn.picture("plain look")).mean(-1)
    assert not gain[:REST].any() and (gain > 0.05).sum() > 300 and (gain[REST:200] < 0.02).mean() > 0.2


def test_it_stops_its_waves_when_still_and_all_its_work_off_the_screen(drawn):
    states = {kind: state[:3] for kind, state in drawn["idle"].items()}
    assert states == {"seen": [True, False, True], "away": [False, False, False], "back": [True, False, True]}
    assert all(state[3] == pytest.approx(REST, abs=2.5) for state in drawn["idle"].values())


def test_the_editor_shows_both_waters_in_their_shapes_and_saves_nothing_of_theirs(playable, tmp_path):
    game = shutil.copytree(playable, tmp_path / "game")
    (level := game / "level.tscn").write_text(LEVEL)
    run_editor(game, Path(__file__).with_name("water_editor.gd"))
    picture = read_image(game / ".level.png")
    is_blue = picture[..., 2] - picture[..., 0] > 0.1
    assert is_blue[90, 50] and is_blue[80, 200] and not (is_blue[58, 50] or is_blue[140, 10] or is_blue[4, 124])
    assert level.read_text() != LEVEL and fingerprint(level, level.read_bytes()) == fingerprint(level, LEVEL.encode())
    assert all(built.up_to_date for built in api.build("pool", "stream", targets="godot4", output=game, check=True))
    assert all(verdict.passed for verdict in api.verify(game / "pool", game / "stream"))
