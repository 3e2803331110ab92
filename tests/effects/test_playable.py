"""The presets that have scripts: how they build, verify and preview."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence

from toolkit import api
from toolkit.files.images import read_image
from toolkit.presets.find import built_in_names
from toolkit.project import open_preset

TARGETS = ("godot4", "unity", "unity-urp")


@pytest.mark.parametrize("preset", ["pool", "stream"])
def test_it_verifies_on_its_targets_and_godot_3_is_refused(built, shaderkit, preset):
    assert all(verdict.passed for verdict in api.verify(*(built(preset, target) for target in TARGETS)))
    done = shaderkit("build", preset, "--target", "godot3")
    assert done.status == 2 and "is for godot4, unity and unity-urp" in done.err


@pytest.mark.parametrize(
    ("preset", "target", "pattern", "new"),
    [
        ("pool", "godot4", r"water.below -= dip", "water.below += dip"),
        ("pool", "unity", r"3.0 \* light.x", "2.0 * light.x"),
        ("stream", "godot4", r"point - 1.25", "point + 1.25"),
        ("stream", "unity-urp", r"0.15 \+ 0.85", "0.15 + 0.55"),
    ],
)
def test_verify_names_the_line_of_a_mistake(exported, edit, preset, target, pattern, new):
    file, line = edit(folder := exported(preset, target), pattern, new)
    assert [(problem.file, problem.line) for problem in api.verify(folder)[0].problems] == [(file, line)]


@pytest.mark.parametrize(
    ("target", "suffix", "words"),
    [("godot4", ".tscn", "script = .*"), ("unity", ".prefab", r"(?<=11500000, guid: )\w")],
)
def test_verify_fails_a_scene_that_has_lost_its_script(exported, edit, target, suffix, words):
    folder = exported("pool", target)
    (folder / "demo.tscn").unlink(missing_ok=True)
    edit(folder, words, "", [suffix])
    assert "script" in api.verify(folder)[0].problems[0].message.lower()


def test_the_scripts_pass_gdlint(built):
    folders = [built(preset) for preset in ("pool", "stream")]
    done = subprocess.run(
        [sys.executable, "-m", "gdtoolkit.linter", *folders], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0 and "no problems" in done.stdout, done.stderr


def test_every_scenic_preset_can_be_played_in_with_its_look_and_has_no_script_otherwise(built):
    scenic = [one for one in map(open_preset, built_in_names()) if one.effect.title == "water"]
    for preset in scenic:
        switched = {
            setting.key: setting.value for setting in api.show_preset(preset.name, settings={"style": "playable"})
        }
        assert {setting.key: setting.value for setting in api.show_preset(preset.name)}.keys() < switched.keys()
        assert all(switched[each.key] == each.value for each in api.show_preset(preset.name) if each.key != "style")
    assert len(scenic) > 5 and not [*built("lake").glob("*.gd"), *built("lake", "unity").glob("*.cs")]


@pytest.mark.parametrize(
    ("target", "material", "script"), [("godot4", ".tres", "lake.gd"), ("unity", ".mat", "Lake.cs")]
)
def test_switching_a_built_folder_on_and_off_keeps_its_tuning(tmp_path, edit, target, material, script):
    api.build("lake", targets=target, output=tmp_path)
    edit(tmp_path / "lake", r"(?i)(wave_?speed(:| =)) 1.1", r"\1 2.5", [material])
    for style in ("playable", "default"):
        (done,) = api.build("lake", targets=target, output=tmp_path, settings={"style": style})
        assert done.tuned == {"wave_speed": 2.5} and (done.folder / script).exists() == (style == "playable")
        assert api.verify(done.folder)[0].passed


@pytest.mark.parametrize(
    ("target", "suffix", "pattern", "new"),
    [
        ("godot4", "_waves.gd", "48.0", "60.0"),
        ("godot4", "_waves.gd", r"\t(\tis_moving = true)", r"\1"),  # the indentation alone
        ("unity", ".Waves.cs", "= 48", "= 60"),
    ],
)
def test_a_rebuild_treats_an_edited_script_as_an_edited_shader(tmp_path, edit, target, suffix, pattern, new):
    def build(**options):
        return api.build("pool", targets=target, output=tmp_path, **options)[0]

    file, _ = edit(build().folder, pattern, new, [suffix])
    edited = file.read_bytes()
    with pytest.raises(api.ConflictError, match=f"{file.name}: was edited by hand"):
        build()
    assert build(keep_edits=True, settings={"density": 20}).written and file.read_bytes() == edited
    assert build(force=True).conflicts and file.read_bytes() != edited


def test_an_editors_way_of_saving_a_script_is_no_edit(tmp_path):
    script = api.build("pool", targets="godot4", output=tmp_path)[0].folder / "pool.gd"
    script.write_bytes(script.read_bytes().replace(b"\t", b"  ").replace(b"\n\n", b"\n  \n").replace(b"\n", b"\r\n"))
    assert api.build("pool", targets="godot4", output=tmp_path)[0].up_to_date


def test_a_presets_mask_is_baked_and_sizes_the_node_and_a_change_of_it_is_followed(tmp_path):
    def build():
        return api.build("stream", targets="godot4", output=tmp_path, settings={"textures.shore.mask": mask})[0]

    mask, river = tmp_path / "mask.png", np.abs(np.mgrid[:100, :300][0] - 50) < 20
    Image.fromarray(river).save(mask)
    folder = build().folder
    assert (folder / "shore.png").read_bytes() == api.shore(mask, output=tmp_path / "own.png", texel=2).read_bytes()
    assert "offset_right = 300.0\noffset_bottom = 100.0" in (folder / "stream.tscn").read_text()
    Image.fromarray(~river).save(mask)
    assert {"shore.png", "demo_backdrop.png"} <= {*build().written} and api.verify(folder)[0].passed
    api.build("stream", targets="godot4", output=tmp_path, settings={"textures.shore.image": tmp_path / "own.png"})
    assert np.array_equal(read_image(folder / "shore.png"), read_image(tmp_path / "own.png"))


def test_the_preview_of_the_pool_shows_a_splash_that_comes_and_goes(tmp_path):
    def above_the_waves(**options):
        with Image.open(api.preview("pool", size="320x180", **options)) as picture:
            return np.array([np.asarray(frame.convert("RGB"), int)[70:94] for frame in ImageSequence.Iterator(picture)])

    calm = above_the_waves(output=tmp_path / "calm.png", time=1.5)
    frames = above_the_waves(output=tmp_path / "pool.webp", seconds=3)
    thrown = ((frames - calm).min(-1) > 60).sum((1, 2))
    assert len(frames) == 60 and thrown.max() > 10 and np.median(thrown) == 0


def test_a_style_of_your_own_can_extend_the_default_one(shaderkit, tmp_path):
    api.new_effect("mist", domain="canvas")
    base = tmp_path / "shaderkit-effects/mist/effect.glsl"
    base.write_text("float half_of(float x) {\n\treturn 0.5 * x;\n}\n\n" + base.read_text())
    (style := base.parent / "thick").mkdir()
    (style / "effect.toml").write_text('domain = "canvas"\nextend = "default"\n[parameters.body]\ndefault = 0.8\n')
    text = "Paint shade(Canvas canvas) {\n\treturn painted_over(paint_on(vec4(0.0)), vec3(0.5), half_of(body));\n}\n"
    (style / "effect.glsl").write_text(text)
    built = api.build("mist", targets=["godot4", "unity"], output="out", settings={"style": "thick"})
    assert {row.key for row in api.show_preset("mist")} < {
        row.key for row in api.show_preset("mist", settings={"style": "thick"})
    }
    base.write_text(base.read_text().replace("0.5 * x", "0.5 * y"))
    assert "mist/effect.glsl:2" in shaderkit("build", "mist", "--set", "style=thick", "-o", "again").err.replace(
        "\\", "/"
    )
    shutil.rmtree("shaderkit-effects")
    assert all(verdict.passed for verdict in api.verify(*(each.folder for each in built)))


def test_a_presets_mask_must_reach_the_edge_that_it_flows_toward(tmp_path):
    Image.fromarray(np.eye(40, 60, 10, bool).T).save(mask := tmp_path / "mask.png")
    with pytest.raises(api.ShaderkitError, match="nothing can flow out at the top"):
        api.build("stream", targets="godot4", output=tmp_path, settings={"textures.shore.mask": mask, "toward": "top"})
