"""The shore's map, against geometry and the flow of an ideal fluid."""

import numpy as np
import pytest
from PIL import Image

from toolkit import api
from toolkit.files.images import read_image
from toolkit.textures.shore import bake_shore, flow_field, shore_distance, stored_distance

Y, X = np.mgrid[:80, :120] + 0.5
FROM_ROCK = np.hypot(X - 60, Y - 40) - 8


def test_the_distance_to_a_circle_and_to_a_slanted_line_is_the_true_one():
    for truth in (FROM_ROCK, 0.6 * (X - 60) + 0.8 * (Y - 40)):
        errors = np.abs(shore_distance(np.clip(truth / 2 + 0.5, 0, 1)) - truth)[FROM_ROCK < 25]
        assert errors.max() < 0.5 and errors.mean() < 0.05


def test_eight_bits_keep_the_shore_within_a_tenth_of_a_texel():
    cover = np.clip(FROM_ROCK / 2 + 0.5, 0, 1)
    stored = stored_distance(bake_shore(cover, (120, 80), "none")[..., 0] / 255)
    assert np.abs(stored - shore_distance(cover))[np.abs(FROM_ROCK) < 3].max() < 0.1


def test_the_flow_round_a_rock_is_that_of_an_ideal_fluid():
    flow, place = flow_field(FROM_ROCK > 0, "right"), X - 60 + 1j * (Y - 40)
    ideal, near = np.conj(1 - 8**2 / place**2), (FROM_ROCK > 2) & (FROM_ROCK < 16)
    assert np.abs(flow @ (1, 1j) - ideal)[near].mean() < 0.15
    assert flow[40, 49, 0] < 0.5 and flow[29, 60, 0] > 1.3 and not flow[FROM_ROCK < 0].any()


def test_a_river_hurries_through_narrows_takes_in_a_tributary_and_leaves_bays_and_ponds_still():
    wet = np.abs(Y - 50) < np.where(np.abs(X - 90) < 10, 4, 8)
    wet[:50, 20:26] = wet[58:75, 50:56] = wet[70:75, 1:56] = wet[5:15, 90:110] = True
    flow = flow_field(wet, "auto")
    assert flow[50, 90, 0] == pytest.approx(2 * flow[50, 68, 0], rel=0.1) and flow[50, 68, 0] > 0.5
    assert flow[20, 23, 1] > 0.3 and np.abs(flow[70:75]).max() < 0.1 and not flow[10, 100].any()


def test_a_bent_river_runs_along_its_banks_from_its_inlet_and_one_with_no_inlet_springs_at_its_far_end():
    wet = np.zeros(X.shape, bool)
    wet[5:15, :100] = wet[5:45, 90:100] = wet[35:45, 20:100] = wet[35:75, 20:30] = wet[65:75, 20:] = True
    flow = flow_field(wet, "right")
    assert np.abs(flow[5:15, :70] - (1, 0)).max() < 0.15 and np.abs(flow[35:45, 45:75] - (-1, 0)).max() < 0.15
    wet[:, 0] = False
    assert np.abs(flow_field(wet, "right")[5:15, 30:70] - (1, 0)).max() < 0.15


@pytest.mark.parametrize(("turns", "toward", "way"), [(0, "left", (-1, 0)), (1, "auto", (0, 1)), (1, "top", (0, -1))])
def test_it_flows_out_through_the_side_that_is_named(turns, toward, way):
    flow = flow_field(np.rot90(np.abs(Y - 40) < 9, turns), toward)
    assert flow[len(flow) // 2, flow.shape[1] // 2] == pytest.approx(way, abs=0.01)


def saved(path, mode, wet=255, land=0):
    picture = np.where((FROM_ROCK > 0)[..., None], wet, land).astype(np.uint8)
    Image.fromarray(picture.squeeze()).convert(mode).save(path)
    return path


@pytest.mark.parametrize(
    ("mode", "wet", "land", "invert"),
    [
        *((mode, 255, 0, False) for mode in ("1", "P", "RGB", "RGBA", "LA")),
        ("RGB", (0, 60, 255), (0, 0, 0), False),
        ("RGBA", (255,) * 4, (255, 255, 255, 0), False),
        ("RGBA", (0, 0, 0, 255), (0, 0, 0, 0), False),
        ("L", 0, 255, True),
    ],
)
def test_a_mask_gives_the_same_map_however_it_was_painted(tmp_path, mode, wet, land, invert):
    plain = api.shore(saved(tmp_path / "plain.png", "L"), output=tmp_path / "a.png")
    other = api.shore(saved(tmp_path / "other.png", mode, wet, land), output=tmp_path / "b.png", invert=invert)
    assert other.read_bytes() == plain.read_bytes() and read_image(plain).shape == (80, 120, 4)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("black.png -o out.png", "all of it is land"),
        ("mask.png -o mask.png", "would replace its own mask"),
        ("mask.png -o out.jpg", "End the name in .png"),
        ("mask.png -o out.png --toward rihgt", "Did you mean 'right'"),
        ("mask.png -o out.png --invert --toward left", "that edge is dry"),
        ("mask.png -o out.png --texel 0.02", "past the limit of 4096"),
        ("mask.png -o out.png --texel 0", "texel must be"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(shaderkit, tmp_path, arguments, words):
    before = {
        path: path.read_bytes() for path in (saved(tmp_path / "mask.png", "L"), saved(tmp_path / "black.png", "L", 0))
    }
    done = shaderkit("shore", *arguments.split())
    assert done.status == 2 and words in done.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
