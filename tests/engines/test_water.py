"""What the default water must show, drawn by real Godot."""

import numpy as np
import pytest

from harness.godot import Job, draw, version
from harness.scenes import pattern
from tests.engines.batches import batch
from toolkit.raster.scenes import CanvasScene

pytestmark = pytest.mark.engine

LAKE, CLASSIC = "res://lake/lake.tres", "res://water-classic/water-classic.tres"
STILL = {"wave_magnitude": 0, "noise_wave": 0, "tides_magnitude": 0, "ripple_strength": (0, 0), "ripple_contrast": 0}
CLEAR = {"tint": 0, "deep_tint": 0, "reflection": 0, "foam_width": 0, "shine_intensity": 0, "ripple_contrast": 0}
MIRROR = (
    STILL | CLEAR | {"reflection": 1, "reflection_falloff": 0, "reflection_margin": 0.01, "sky_color": (0, 0, 0, 0)}
)
RECT, LINE = (0, 44, 200, 116), 60  # the line is 16 pixels under the node's top


def plain(level, width=200, height=160):
    return np.dstack([np.full((height, width, 3), level), np.ones((height, width))]).astype(np.float32)


def lake(backdrop, uniforms, time=0.0, rect=RECT):
    return Job(LAKE, CanvasScene(backdrop, rect, time=time), uniforms)


def changed(picture, backdrop):
    return np.abs(picture - backdrop).max(-1) > 0.5 / 255


JOBS, drawing = batch(LAKE)


def write_two_waters(project, godot):
    old = godot == 3
    edge, quote = ("margin", "") if old else ("offset", '"')
    waters = "".join(
        f'[node name="Water{top}" parent="." instance=ExtResource({quote}1{quote})]\n'
        f"{edge}_top = {top}.0\n{edge}_bottom = {bottom}.0\n"
        for top, bottom in [(24, 70), (64, 200)]
    )
    (project / "two.tscn").write_text(
        f"[gd_scene format={godot - 1}]\n"
        f'[ext_resource type="PackedScene" path="lake/lake.tscn" id={quote}1{quote}]\n'
        f'[node name="Two" type="Node2D"]\n[node name="Red" type="ColorRect" parent="."]\n'
        f"{edge}_right = 400.0\n{edge}_top = -200.0\n{edge}_bottom = 400.0\ncolor = Color(1, 0, 0, 1)\n{waters}"
        '[node name="Camera" type="Camera2D" parent="."]\nposition = Vector2(200, 70)\n' + "current = true\n" * old
    )


@pytest.fixture(scope="module", params=["gl_compatibility", "godot3"])
def pictures(request, imported):
    project, godot = imported(request.param), version(request.param)
    write_two_waters(project, godot)
    jobs = [job for each in JOBS.values() for job in each]
    return dict(zip(jobs, draw(project, request.param, jobs), strict=True))


@pytest.fixture
def drawn(request, pictures):
    return [pictures[job] for job in JOBS[request.function.__name__]]


def centre_row(column):
    return (column * (np.arange(len(column)) + 0.5)).sum() / column.sum()


def markers():
    """Each job, with the row of its line and the marker's distance from it."""
    line, above = 1016, 14  # in the world
    for zoom, size, line_row in [
        (0.5, (200, 160), 50),
        (1, (200, 160), 97),
        (1.7, (333, 201), 80),
        (4, (150, 260), 120),
    ]:
        for rect in [(2900, 1000, 600, 400), (1000, 1000, 5000, 37)]:
            backdrop = plain(0, *size)
            row = round(line_row - above * zoom)
            backdrop[row - 2 : row + 2, :, :3] = 1
            scene = CanvasScene(backdrop, rect, pan=(3000.4, line - line_row / zoom), zoom=zoom)
            yield Job(LAKE, scene, MIRROR), (line_row, line_row - row)


MARKERS = dict(markers())


@drawing(*MARKERS)
def test_a_marker_above_the_line_appears_as_far_below_it_under_pan_zoom_and_resize(drawn):
    for picture, (line_row, distance) in zip(drawn, MARKERS.values(), strict=True):
        assert centre_row(picture[line_row:, 70, 0]) == pytest.approx(distance, abs=0.25)


GREY = plain(0.4)


@drawing(*(Job(LAKE, CanvasScene(GREY, (0, 70, 400, 60), pan, time=2)) for pan in [(0, 0), (30, -9)]))
def test_waves_and_ripples_move_with_the_world(drawn):
    here, panned = drawn
    assert changed(here, GREY).any()
    assert np.abs(here[:115, 30:] - panned[9:124, :-30]).max() < 2.5 / 255


@drawing(Job("res://two.tscn", size=(200, 240)))
def test_the_shipped_scene_reflects_what_another_water_drew_under_a_camera(drawn):
    """Without its BackBufferCopy, the second water would reflect the screen as it was before the first."""
    (picture,) = drawn
    red = np.median(picture[..., 0], axis=1)
    of_the_first_water, of_the_sky = red[50 + 80 + 25], red[50 + 80 + 50]
    assert of_the_first_water < of_the_sky - 0.03


BANK = plain(0.2)
BANK[:40, :, :3] = 1
WAVES = CLEAR | {"wave_magnitude": 5, "ripple_strength": (0, 0), "tides_magnitude": 0}
RAMP = plain(0) + np.linspace(1, 0, 160, dtype=np.float32)[:, None, None] * [1, 1, 1, 0]
RAMP = np.rint(RAMP * 255).astype(np.float32) / 255
BUSY = pattern(200, 160)


@drawing(
    lake(BANK, WAVES | {"tint": 1, "deep_tint": 1, "water_color": (1, 1, 1, 1), "deep_color": (1, 1, 1, 1)}),
    lake(BANK, WAVES | {"foam_width": 30, "foam_color": (1, 1, 1, 1)}),
    lake(RAMP, WAVES | {"reflection": 1}),
    lake(BUSY, {"wave_magnitude": 5, "tides_magnitude": 0}),
)
def test_tint_reflection_and_foam_share_one_smooth_edge_and_leave_the_rest_alone(drawn):
    tint, foam, reflection, everything = drawn
    share = (tint[44:80, :, 0] - 0.2) / 0.8
    edge = 80 - share.sum(0)  # to a fraction of a pixel
    assert np.ptp(edge) > 8
    assert np.abs(np.diff(edge)).max() < 0.35, "a jagged edge would step by whole pixels"
    assert ((share > 0.05) & (share < 0.95)).sum(0).mean() > 0.8

    rows = np.arange(160)[:, None] + 0.5
    band = np.abs(rows - edge) < 2
    assert np.abs(foam - tint)[band].max() < 1.5 / 255
    dry = rows < edge - 0.55
    assert not changed(reflection, RAMP)[dry].any() and not changed(everything, BUSY)[dry].any()
    # Under a crest the reflection starts above the level line, and under a trough below it.
    assert changed(reflection, RAMP)[(rows > edge + 0.5) & (np.abs(rows - LINE) > 2) & (rows < 100)].all()


SKY = 0.4  # too dim for glare
OVERCAST = plain(0.1)
OVERCAST[:LINE, :, :3] = SKY


@drawing(
    lake(OVERCAST, MIRROR | {"reflection_margin": 0.2, "sky_color": (0, 0.8, 0, 1)}),
    Job(CLASSIC, CanvasScene(OVERCAST, RECT), {"horizon": LINE / 160}),
)
def test_the_reflection_fades_to_the_sky_colour_before_it_leaves_the_screen(drawn):
    mended, classic = drawn
    column = mended[LINE + 1 :, 100, 0]
    steepest = 1.5 * SKY / (0.2 * 160)  # of a smoothstep across the margin
    assert column[0] == pytest.approx(SKY)
    assert (np.diff(column) <= 0).all() and -np.diff(column).min() < steepest + 1 / 255
    assert np.abs(mended[2 * LINE :, :, :3] - [0, 0.8, 0]).max() < 0.5 / 255
    assert classic[-1, 20, 0] > 0.3 * SKY, "the control: classic streaks the top row down to the bottom"


ODD = {"wave_speed": 1.234, "flow": 17.7, "ripple_speed": 0.0313, "tides_speed": 0.777}


def manual(time):
    return ODD | {"use_manual_time": True, "manual_time": time}


@drawing(
    lake(BUSY, ODD),
    lake(BUSY, ODD, time=3599.9997),  # the last moment before Godot's clock wraps
    lake(BUSY, manual(3600)),
    lake(BUSY, ODD, time=5),
    lake(BUSY, manual(5), time=0),
    lake(BUSY, manual(5), time=77),
    *(Job(CLASSIC, CanvasScene(BUSY, RECT, time=time)) for time in (0, 3599.9997)),
)
def test_the_hour_loops_and_a_manual_time_pauses(drawn):
    start, end, hour, later, paused, paused_on, classic_start, classic_end = drawn
    assert np.abs(start - hour).max() <= 1.01 / 255
    assert np.abs(start - end).max() < 3 / 255
    assert np.abs(start - later).max() > 0.2
    assert np.array_equal(paused, paused_on) and np.abs(paused - later).max() <= 1.01 / 255
    assert np.abs(classic_start - classic_end).max() > 0.2, "the control: classic jumps"


COLUMNS, ROWS = plain(0), plain(0)
COLUMNS[:, np.arange(200) % 16 < 8, :3] = 1
ROWS[np.arange(160) % 16 < 8, :, :3] = 1
COLORS = {"tint": 1, "deep_tint": 1, "depth": 80, "water_color": (0, 1, 0, 1), "deep_color": (0, 0, 1, 1)}
GLINTS = CLEAR | {"shine_intensity": 1, "shine_position": 100}


@drawing(
    lake(plain(0), STILL | CLEAR | COLORS),
    lake(COLUMNS, CLEAR),
    lake(ROWS, CLEAR),
    lake(plain(0), STILL | CLEAR | {"foam_width": 2}),
    lake(plain(0), GLINTS),
    lake(plain(0), GLINTS, time=3),
)
def test_it_has_depth_ripples_both_ways_foam_and_glints(drawn):
    depth, sideways, upward, foam, shine, shine_later = drawn
    assert depth[LINE + 1, 50, :3] == pytest.approx([0, 1, 0], abs=0.01)
    assert depth[LINE + 40, 50, :3] == pytest.approx([0, 0.5, 0.5], abs=0.02)
    assert depth[LINE + 85, 50, :3] == pytest.approx([0, 0, 1], abs=0.01)
    assert (np.abs(sideways - COLUMNS)[90:, :, 0] > 0.5).mean() > 0.05
    assert (np.abs(upward - ROWS)[90:, :, 0] > 0.5).mean() > 0.05
    assert foam[LINE, :, 0].mean() > 0.5 and not foam[LINE + 11 :, :, :3].any()
    lit, lit_later = shine[..., 0] > 0.4, shine_later[..., 0] > 0.4
    assert 0.002 < lit[LINE:].mean() < 0.1
    assert (lit & lit_later).sum() < 0.3 * lit.sum()


ART = pattern(50, 40).repeat(4, 0).repeat(4, 1)


@drawing(lake(ART, {"pixel_size": 4}, time=3), lake(ART, CLEAR | {"pixel_size": 4}, time=3))
def test_a_pixel_size_snaps_everything_to_the_grid(drawn):
    snapped, bent = drawn
    assert changed(snapped, ART)[LINE + 8 :].mean() > 0.95
    assert np.abs(snapped - snapped[::4, ::4].repeat(4, 0).repeat(4, 1)).max() <= 1.01 / 255

    def palette(picture):
        return set(map(tuple, np.rint(picture * 255).reshape(-1, 4)))

    assert changed(bent, ART).any() and palette(bent) <= palette(ART)
