"""Water seen from above, in real Godot. top_down.gd plays in it, and reports what happened."""

import numpy as np
import pytest

from tests.engines.playing import assert_same_shore, play, write_masks

pytestmark = pytest.mark.engine


@pytest.fixture(scope="module")
def masks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("masks")
    (folder / "out").mkdir()
    return folder / "out", dict(write_masks(folder))


@pytest.fixture(scope="module")
def facts(playable, masks):
    return play(playable, "top_down.gd", "bakes tile_maps wading handling demo", masks[0])


@pytest.fixture(scope="module", params=["gl_compatibility", "mobile"])
def drawn(request, playable, tmp_path_factory):
    return play(playable, "top_down.gd", "reflections motion", tmp_path_factory.mktemp("above"), request.param)


def test_the_script_bakes_what_the_command_does(facts, masks):
    for name, expected in masks[1].items():
        assert_same_shore(facts.picture(name), expected)


def test_a_tile_map_gives_the_shore_and_the_flow(facts):
    found = facts["tile_maps"]
    assert found["alone"][:3] == pytest.approx([np.hypot(0, 47), -15, 31], abs=2) and found["alone"][3] < -100
    assert found["flow"][1] > 50 and abs(found["flow"][0]) < 10
    assert found["quarters"] == [[False, True, False], [True, False, True], [False, False, True]]
    assert found["marked"] == pytest.approx([15, -17], abs=2)


def test_a_body_leaves_rings_while_it_is_in_the_water(facts):
    dry, walking, _, standing, _ = facts["wading"]["rings"]
    assert dry == 0 and walking >= 3 and 1 <= standing <= 2
    assert facts["wading"]["heard"] == ["entered Hero", "exited Hero"] and facts["wading"]["paused"] == 0


def test_a_game_may_stretch_turn_move_and_empty_the_shape(facts):
    found = facts["handling"]
    assert (found["plain"], found["stretched"], *found["turned"]) == pytest.approx((41, 41, 0, 50), abs=2)
    assert found["unmasked"] < -30 and found["wading"] == [True] and found["cleared"] < 0


def test_the_demo_is_playable_with_the_keyboard(facts):
    assert facts["demo"]["heard"] == ["entered Hero"] and facts["demo"]["carried"] > 5


def rows_of(picture, column, color):
    """The first and the last row below the bank's edge in which a column is near a colour."""
    rows = np.flatnonzero(np.abs(picture[:, column] - color).max(-1) < 0.25)
    return (rows[rows >= 100].min(), rows.max() + 1) if (rows >= 100).any() else None


def test_what_stands_beside_it_is_mirrored_about_its_foot(drawn):
    picture, red, magenta = drawn.picture("reflections"), (1, 0, 0), (1, 0, 1)
    for column in (100, 240):  # a sprite, and an animated one that has walked up
        assert rows_of(picture, column, red)[1] == pytest.approx(96 + 30, abs=1)
        assert rows_of(picture, column, magenta) == pytest.approx((96 + 30, 96 + 60), abs=1)
    assert rows_of(picture, 336, red)[1] == pytest.approx(96 + 64, abs=1)
    assert [rows_of(picture, column, magenta) for column in (40, 160, 290, 420)] == [
        None
    ] * 4  # sunken, left out, faded, freed
    assert [rows_of(picture, 200, red), rows_of(picture, 380, red)[1]] == [pytest.approx((136, 156), abs=1), 156]
    assert rows_of(drawn.picture("zoomed"), 130, magenta) == pytest.approx((152, 212), abs=2)


def test_a_ring_spreads_around_its_place(drawn):
    rows, columns = np.nonzero((drawn.picture("ring") - drawn.picture("reflections"))[180:, :, 0] > 0.2)
    assert (columns.mean(), rows.mean() + 180) == pytest.approx((240, 240), abs=3) and 80 < np.ptp(columns) < 130


def shift_between(first, second, axis):
    """The pixels by which a pattern has moved."""
    first, second = (part - part.mean(axis, keepdims=True) for part in (first, second))
    return max(range(-15, 16), key=lambda shift: (np.roll(first, shift, axis) * second).sum())


def test_foam_laps_toward_the_shore_and_ripples_go_with_the_flow(drawn):
    first, second = (drawn.picture(f"lap {index}")[100:190, :, 0] > 0.75 for index in range(2))
    assert shift_between(first * 1.0, second * 1.0, 0) == pytest.approx(-0.6 * 90 * 0.22 / 3, abs=1.5)
    first, second = (drawn.picture(f"flow {index}")[150:, :, 1] for index in range(2))
    assert shift_between(first, second, 1) == pytest.approx(60 * 6 / 60, abs=1.5)
