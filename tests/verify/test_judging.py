import json
import re

import numpy as np
import pytest

from harness.folders import export_of
from toolkit.builder.fingerprints import fingerprint
from toolkit.errors import Status
from toolkit.files.images import encode_image, read_image
from toolkit.targets import TARGETS
from toolkit.verify.folders import verify_folder

every_target = pytest.mark.parametrize("target", TARGETS)


def places(folder, status=Status.FAILED):
    verdict = verify_folder(folder)
    assert verdict.status == status, verdict.problems
    return [(problem.file, problem.line) for problem in verdict.problems]


@every_target
def test_harmless_edits_pass(exported, edit, target):
    folder = exported("lake", target)
    edit(folder, r"1\.0 \+ 0\.9 \* (water\.ripple\.x)", r"\1 * 0.9 + 1.0")
    file, _ = edit(folder, r"float room = (.*);", r"// A new comment; with - and +.\n float   room =\n (\1) * 1.0;")
    text, renamed = re.subn(r"\broom\b", "space", file.read_text(encoding="utf-8"))
    assert renamed > 2
    file.write_bytes(text.replace("\t", "  ").replace("\n", "\r\n").encode("utf-8-sig"))
    assert places(folder, Status.PASSED) == []


@every_target
@pytest.mark.parametrize(
    ("pattern", "new"),
    [
        pytest.param(r"2\.0 \* level - p\.y", "2.0 * level + p.y", id="flipped sign"),
        pytest.param(r"scroll\.xy", "scroll.yx", id="swapped axes"),
        pytest.param(r"floor\(abs", "flor(abs", id="unknown function"),
        pytest.param(r"(water\.along = start \+ p\.x);", r"\1", id="missing semicolon"),
    ],
)
def test_a_mistake_fails_at_its_line(exported, edit, target, pattern, new):
    folder = exported("lake", target)
    place = edit(folder, pattern, new)
    assert places(folder) == [place]


@pytest.mark.parametrize(
    ("pattern", "new"),
    [
        pytest.param(": clock;", ": min(clock, 3500.0);", id="the end of the hour"),
        pytest.param("float room =", "if (abs(time - 3000.0) < 0.5) { level = 0.0; } float room =", id="one second"),
        pytest.param(r"\? manual_time", "? min(manual_time, 1000.0)", id="a late manual time"),
        pytest.param(r"length\(basis\[0\]\)", "abs(basis[0].x)", id="a turned node's scale"),
        pytest.param(r"axes\.xy (.*)axes\.zw", r"axes.xz \1axes.yw", id="a turned node's axes"),
    ],
)
def test_a_mistake_that_seldom_shows_fails_too(exported, edit, pattern, new):
    folder = exported("lake")
    place = edit(folder, pattern, new)
    assert places(folder) == [place]


@pytest.mark.parametrize("target", ["godot4", "godot3"])
def test_godot_refuses_an_int_for_a_float(exported, edit, target):
    folder = exported("lake", target)
    place = edit(folder, "float room", "float x = 1; float room")
    assert places(folder) == [place]


@pytest.mark.parametrize(
    ("target", "suffix", "pattern", "new"),
    [
        ("godot4", ".gdshader", "repeat_enable, ", ""),
        ("godot3", "noise.png.import", "flags/repeat=1", "flags/repeat=0"),
        ("unity", "noise.png.meta", "wrapU: 0", "wrapU: 1"),
        ("unity-urp", "noise.png.meta", "wrapU: 0", "wrapU: 1"),
    ],
)
def test_a_lost_repeat_fails(exported, edit, target, suffix, pattern, new):
    folder = exported("lake", target)
    place = edit(folder, pattern, new, [suffix])
    assert places(folder)[0] == place


@pytest.mark.parametrize(
    ("target", "suffix", "pattern", "new"),
    [
        ("godot4", ".gdshader", "hint_normal", "source_color"),
        ("godot3", "normal_map.png.import", "flags/srgb=0", "flags/srgb=1"),
        ("unity", "normal_map.png.meta", r"(?s)sRGBTexture: 0(.*)textureType: 1", r"sRGBTexture: 1\1textureType: 0"),
        (
            "unity-urp",
            "normal_map.png.meta",
            r"(?s)sRGBTexture: 0(.*)textureType: 1",
            r"sRGBTexture: 1\1textureType: 0",
        ),
    ],
)
def test_a_normal_map_imported_as_srgb_fails(exported, edit, target, suffix, pattern, new):
    folder = exported("rock-classic", target)
    file, _ = edit(folder, pattern, new, [suffix])
    lines = file.read_text(encoding="utf-8").splitlines()
    assert any(
        named == file and re.search(r"normal_map : source_color|srgb=1|sRGBTexture: 1", lines[line - 1])
        for named, line in places(folder)
    )


@every_target
def test_a_missing_texture_fails(exported, target):
    folder = exported("water-classic", target)
    (folder / "noise2.png").unlink()
    (problem,) = verify_folder(folder).problems
    assert problem.file.suffix in (".tres", ".mat") and problem.line and "noise2.png" in problem.message


@pytest.mark.parametrize("name", ["noise.png", "lake.gdshader", "lake.tres"])
def test_a_damaged_file_fails_and_is_named(exported, name):
    folder = exported("lake")
    (folder / name).write_bytes(b"\x89PNG\xff")
    assert [file for file, _ in places(folder)] == [folder / name]


def test_only_the_guilty_edits_are_named(exported, edit):
    folder = exported("lake")
    edit(folder, r"float room = (.*);", r"float room = 1.0 * \1;")
    edit(folder, r"(?s)float reach(.*?)\(reach", r"float extent\1(extent")
    first, second = edit(folder, r"below \+ 16\.0", "below + 19.0"), edit(folder, r"room \+ 24\.0", "room + 12.0")
    assert places(folder) == [first, second]


def test_a_mistake_shows_behind_a_feature_that_is_off(exported, edit):
    folder = exported("snowy-rock")  # it has no mask
    place = edit(folder, r"position\.xz - mask_area", "position.zx - mask_area")
    verdict = verify_folder(folder)
    assert [(problem.file, problem.line) for problem in verdict.problems] == [place]
    assert verdict.comparisons[-1].trial.startswith("varied")


def test_nan_fails(exported, edit):
    folder = exported("rock-classic")
    place = edit(folder, "METALLIC = surface.metallic", "METALLIC = sqrt(world_position.x - 1.0)")
    (problem,) = verify_folder(folder).problems
    assert (problem.file, problem.line) == place and "NaN" in problem.message and "--accept" not in problem.message


@pytest.mark.parametrize(
    ("pattern", "new"),
    [
        ("METALLIC = ", "SPECULAR = 1.0; METALLIC = "),
        ("render_mode ", "render_mode unshaded, "),
        ("METALLIC = ", "while (metallic > -1.0) { } METALLIC = "),
    ],
)
def test_what_drawing_cannot_show_is_never_verified(exported, edit, pattern, new):
    folder = exported("rock-classic")
    place = edit(folder, pattern, new)
    assert places(folder, Status.UNJUDGED) == [place]


@pytest.mark.parametrize(
    ("target", "pattern", "new"),
    [
        ("godot4", "float room =", "if (time == 3000.25) { level = 0.0; } float room ="),
        ("unity", "float room =", "level = time == 3000.25 ? 0.0 : level; float room ="),
        ("godot4", "COLOR = vec4", "NORMAL_MAP = vec3(1.0); COLOR = vec4"),
        ("godot4", "uniform float tint", "instance uniform float tint"),
        ("godot4", r"\Z", "#if CURRENT_RENDERER == RENDERER_MOBILE\n#endif\n"),
    ],
)
def test_an_edit_that_the_trials_cannot_reach_is_never_verified(exported, edit, target, pattern, new):
    folder = exported("lake", target)
    place = edit(folder, pattern, new)
    assert places(folder, Status.UNJUDGED) == [place]


@pytest.mark.parametrize(
    ("preset", "pattern", "new"),
    [
        pytest.param("lake", r"0\.0, depth,", "0.0, min(depth, 900.0),", id="at the end of a slider"),
        pytest.param("lake", r"VERTEX \* scale", "VERTEX", id="on a scaled node"),
        pytest.param(
            "rock-classic", "METALLIC = surface.metallic", "METALLIC = metallic + step(VERTEX.z, -50.0)", id="far off"
        ),
    ],
)
def test_a_mistake_that_the_usual_view_hides_fails(exported, edit, preset, pattern, new):
    folder = exported(preset)
    place = edit(folder, pattern, new)
    assert places(folder) == [place]


def test_a_blurred_read_of_the_screen_fails_in_godot_3(exported, edit):
    folder = exported("water-classic", "godot3")
    place = edit(folder, r"(flip_screen\(uv\)), 0\.0", r"\1, 2.0")
    assert places(folder) == [place]


@pytest.mark.parametrize("target", ["godot4", "unity", "unity-urp"])
def test_a_rock_that_is_moved_out_of_view_fails(exported, edit, target):
    folder = exported("snowy-rock", target)
    place = edit(folder, r"lift = sky \*", "lift = 1000.0 + sky *")
    assert places(folder) == [place]


def test_a_built_in_function_counts_in_code_that_is_not_run(exported, edit):
    folder = exported("rock-classic", "unity-urp")
    (fact,) = {each.message for each in export_of(folder, "unity-urp").unemulated if "_OCT)" in each.message}
    edit(folder, r"saturate\(Pack", "(Pack")
    assert fact not in {each.message for each in export_of(folder, "unity-urp").unemulated}


def test_an_edit_of_what_urp_lights_with_is_never_verified(exported, edit):
    folder = exported("rock-classic", "unity-urp")
    place = edit(folder, r"\(SurfaceData\)0;", "(SurfaceData)0; surface.specular = 1.0;")
    assert places(folder, Status.UNJUDGED) == [place]


@pytest.mark.parametrize(
    ("target", "pattern", "new"),
    [
        ("godot3", "METALLIC = ", "EMISSION = vec3(0.1); METALLIC = "),
        ("unity", "o.Metallic = ", "o.Emission = 0.1; o.Metallic = "),
        ("unity-urp", r"\(SurfaceData\)0", "(SurfaceData)1"),
    ],
)
def test_a_glow_fails(exported, edit, target, pattern, new):
    folder = exported("rock-classic", target)
    place = edit(folder, pattern, new)
    assert places(folder) == [place]


@pytest.mark.parametrize("target", ["godot4", "unity"])
def test_a_value_that_is_never_set_fails_though_the_emulator_reads_zero(exported, edit, target):
    folder = exported("lake", target)
    file, line = edit(folder, r"paint\.own = \w+\(0\.0.*", "")
    assert places(folder) == [(file, line + 2)]


def test_a_green_down_normal_map_fails(exported):
    path = exported("rock-classic") / "normal_map.png"
    path.write_bytes(encode_image(np.abs(read_image(path)[..., :3] - [0, 1, 0]), path))
    assert places(path.parent) == [(path, None)]


@pytest.mark.parametrize(
    ("target", "pattern", "new"), [("godot4", "/tint = .*", "/tint = 0.25"), ("unity", "_Tint: .*", "_Tint: 0.25")]
)
def test_a_tuned_value_is_listed_and_passes(exported, edit, target, pattern, new):
    folder = exported("lake", target)
    edit(folder, pattern, new, [".tres", ".mat"])
    verdict = verify_folder(folder)
    assert verdict.status == Status.PASSED
    assert [(tuned.row.name, tuned.material, tuned.in_range) for tuned in verdict.tuned] == [("tint", 0.25, True)]


@pytest.mark.parametrize(
    ("name", "value", "status"),
    [("pixel_size", "-3.0", Status.PASSED), ("ripple_size", "Vector2(0, 0)", Status.FAILED)],
)
def test_a_value_out_of_range_fails_only_if_it_gives_nan(exported, edit, name, value, status):
    folder = exported("lake")
    edit(folder, f"/{name} = .*", f"/{name} = {value}", [".tres"])
    verdict = verify_folder(folder)
    assert verdict.status == status and [tuned.in_range for tuned in verdict.tuned] == [False]


def test_a_shader_from_another_release_is_told_from_an_edit(exported, edit):
    folder = exported("lake")
    file, _ = edit(folder, r"room \+ 24\.0", "room + 12.0")
    record = json.loads((folder / "shaderkit.json").read_text())
    record["files"][file.name] = fingerprint(file, file.read_bytes())
    (folder / "shaderkit.json").write_text(json.dumps(record))
    (problem,) = verify_folder(folder).problems
    assert (problem.code, problem.status) == ("older", Status.UNJUDGED) and "shaderkit build" in problem.hint


def test_lambert_rock_passes_in_unity(built):
    assert places(built("rock-classic", "unity", lighting="lambert"), Status.PASSED) == []
