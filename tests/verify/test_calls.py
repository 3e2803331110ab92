import re
from functools import cache

import pytest

from toolkit.builder.record import read_record
from toolkit.errors import Status
from toolkit.verify.built_folder import BuiltFolder
from toolkit.verify.calls import Calls
from toolkit.verify.expectations import Expectations
from toolkit.verify.folders import verify_folder

GUARD = "1e-30", "1e-20"
RESPELLED = [
    (r"paint\.seen \*= 1\.0 - share;", "paint.seen -= paint.seen * clamp(share, 0.0, 1.0);"),
    (r"mix\(paint\.own, (vec4\(color, 1\.0\)), share\)", r"paint.own * (1.0 - share) + \1 * share"),
    (r"\(floor\(p / size\) \+ 0\.5\) \* size", "floor(p * (1.0 / size)) * size + 0.5 * size"),
    (r"1\.0 / 2\.4", "0.416667"),
    (r"\bhanded\b", "given"),
]
HALVED = r"return (brightness \* brightness \* brightness);", r"return 0.5 * \1;"


@pytest.fixture(scope="module")
def changed(built):
    """Names the function of a folder's shader that some edits have changed."""
    opened = cache(lambda path: Calls(Expectations(BuiltFolder(path, read_record(path)))))

    def name(*edits, preset="lake", target="godot4"):
        calls = opened(built(preset, target))
        file, text = next(each for each in calls.expected.folder.texts.items() if re.search(edits[0][0], each[1]))
        for pattern, new in edits:
            text, count = re.subn(pattern, new, text)
            assert count, pattern
        change = calls.changed(calls.expected.folder.read({file: text}))
        return change and change.message.partition("(")[0]

    return name


@pytest.mark.parametrize(
    ("edit", "function"),
    [
        pytest.param(GUARD, "corner_of", id="a guard's constant"),
        pytest.param((r"normal\.a < 0\.34", "normal.a < 0.4"), "read_meter", id="a threshold on a texel"),
        pytest.param((r"(/ 3\.0), 1\.0\)", r"\1, 2.0)"), "glare", id="a bound that no trial meets"),
        pytest.param((r"abs\(color\.rgb\)", "color.rgb"), "to_srgb", id="a guard against NaN"),
        pytest.param((r"DIRECTIONAL \? 1\.0", "DIRECTIONAL ? 2.0"), "light", id="a switch that no trial sets"),
    ],
)
def test_a_mistake_that_no_picture_shows_is_found(changed, edit, function):
    assert changed(edit) == function


def test_what_an_engine_gives_only_in_a_game_is_tried(changed):
    assert changed(("VERTEX_ID % 4", "VERTEX_ID"), target="godot3") == "vertex"
    assert changed((r"min\(color\.a, 1\.0\)", "color.a"), target="godot3") == "read_screen"
    assert changed((r"\.rgb - 1\.0\) \* Shade", ".rgb) * Shade"), preset="winter", target="unity") == "surf"


def test_other_spellings_and_idle_guards_pass_but_hide_no_mistake(changed):
    assert changed(*RESPELLED) is None
    assert changed(*RESPELLED, GUARD) == "corner_of"


def test_work_may_move_between_functions(changed):
    assert changed(HALVED, (r"\* glare\(", "* 2.0 * glare(")) is None
    assert changed(HALVED, (r"\* glare\(", "* 2.1 * glare(")) == "paint_water"


def test_work_may_move_between_stages(changed):
    halved = r"node_color = to_srgb\(COLOR\)", "node_color = 0.5 * to_srgb(COLOR)"
    assert changed(halved, (r"node_color\.", "2.0 * node_color.")) is None
    assert changed(halved) == "vertex"


def test_a_change_fails_at_its_line_until_it_is_accepted(exported, edit):
    folder = exported("water-classic", "unity")
    place = edit(folder, r"0\.04045", "0.05")
    verdict = verify_folder(folder)
    assert verdict.status == Status.FAILED and all(each.passed for each in verdict.comparisons)
    assert [(problem.file, problem.line) for problem in verdict.problems] == [place]
    assert verify_folder(folder, accept=True).passed


@pytest.mark.parametrize(
    ("preset", "target", "pattern", "new"),
    [
        pytest.param("winter", "godot4", r"12\.92 \* color, 1\.055", "12.92 * color, 1.3", id="in Compatibility"),
        pytest.param("water-classic", "unity-urp", r"floor\(pixel\) \+ 0\.5", "floor(pixel) + 0.7", id="filtered"),
        pytest.param("lake", "unity-urp", r"abs\(unity_SpriteProps\.x\)", "unity_SpriteProps.x", id="flipped"),
    ],
)
def test_code_for_one_setting_is_drawn_in_it(exported, edit, preset, target, pattern, new):
    folder = exported(preset, target)
    place = edit(folder, pattern, new)
    assert [(each.file, each.line, each.code) for each in verify_folder(folder).problems] == [(*place, "pixels")]


def test_a_mip_level_counts_in_unity_where_any_texture_may_have_mipmaps(changed):
    level = r"(sample_lod\(cells, uv \+ scroll, )0\.0", r"\g<1>0.25"
    assert changed(level, preset="stream", target="unity") == "caustic_net"
