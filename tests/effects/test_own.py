"""Effects that users write are built, verified, previewed and tuned as the built-in ones are."""

import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.builder.games import change, contents, material, tune, values, write
from tests.effects.own import PORTABLE, build_own, make_own_project
from toolkit import api
from toolkit.effects.find import BUILT_IN, all_effects
from toolkit.targets import TARGETS
from toolkit.targets.godot.settings import shader_globals
from toolkit.targets.portability import compile_for
from toolkit.verify.folders import verify_folder

EFFECTS = Path("shaderkit-effects")
GAME = '; A comment\nconfig_version=5\n\n[application]\n\nconfig/name="Game"\n'


@pytest.mark.parametrize("target", TARGETS)
def test_an_effect_of_each_domain_builds_and_verifies(tmp_path, target):
    folders = build_own(make_own_project(tmp_path), target, *PORTABLE)
    for name in PORTABLE:
        verdict = verify_folder(folders[name])
        assert (verdict.problems, verdict.reference, verdict.notes) == ((), "effect", ()) and verdict.trials > 25


@pytest.mark.parametrize("effect", [*all_effects()], ids=lambda effect: effect.title)
def test_the_built_in_effects_keep_the_rules_for_users_effects(effect):
    has_scripts = effect.domain == "overlay" or "godot4/NAME.gd" in effect.files
    assert set(TARGETS) - set(effect.targets) == ({"godot3"} if has_scripts else set())
    for target in ("", *effect.targets):
        compile_for(effect, target)


@pytest.mark.parametrize(
    ("name", "style", "settings"),
    [
        ("water", "default", {"textures.noise.size": 32}),
        ("water", "classic", {"textures.noise.size": 32}),
        ("rock", "default", {"textures.stone.size": 32, "textures.snow_noise.size": 32}),
        ("rock", "classic", {"textures.stone.size": 32}),
    ],
)
def test_a_copy_of_a_built_in_effect_gives_the_same_files_and_verifies_with_no_model(shaderkit, name, style, settings):
    write("look.toml", f'effect = "{name}"\nstyle = "{style}"')
    api.build("look.toml", targets="godot4", output="theirs", settings=settings)
    shutil.copytree(BUILT_IN / name, EFFECTS / name)
    api.build("look.toml", targets="godot4", output="ours", settings=settings)
    theirs, ours = (
        {file.name: file.read_bytes() for file in Path(top, "look").iterdir()} for top in ("theirs", "ours")
    )
    assert [file for file in theirs if theirs[file] != ours[file]] == ["shaderkit.json"]
    verdict = verify_folder(Path("ours/look"))
    assert (verdict.problems, verdict.reference) == ((), "effect")


@pytest.mark.parametrize(
    ("target", "name", "pattern", "new"),
    [
        ("godot4", "lantern", "canvas.size = rect.zw", "canvas.size = rect.wz"),
        ("unity", "lantern", r"1\.0 - input\.uv\.y", "input.uv.y"),
        ("godot3", "ember", "v.local_normal = NORMAL", "v.local_normal = world_normal"),
        ("unity-urp", "ember", r"decode_srgb\(_Ash\)", "_Ash"),
    ],
)
def test_a_mistake_in_its_built_shader_fails_at_its_line(project, edit, target, name, pattern, new):
    folder = build_own(Path.cwd(), target, name)[name]
    place = edit(folder, pattern, new, [".gdshader", ".shader"])
    assert [(problem.file, problem.line) for problem in verify_folder(folder).problems] == [place]


def test_a_new_effect_is_listed_previewed_and_has_presets(shaderkit):
    assert shaderkit("effect", "new", "Mist", "--domain", "canvas").status == 0
    assert re.search(r"mist +default +canvas +project +all +Drifting", shaderkit("effect", "list").out)
    assert shaderkit("preset", "new", "fog", "--extend", "Mist", "--set", "opacity=0").status == 0
    assert re.search(r"strength +8.0 +default +How far", shaderkit("preset", "show", "fog").out)
    assert shaderkit("preset", "check").status == 0
    mist, fog = (
        np.array(Image.open(api.preview(name, output=f"{name}.png", size=64)), int) for name in ("Mist", "fog")
    )
    assert (mist - fog).mean() > 3
    with Image.open(api.preview("fog", output="fog.gif", size=64, seconds=0.2, settings={"speed": 1})) as loop:
        assert loop.n_frames > 1


@pytest.mark.parametrize("name", ["rock", "lake", "include", "LANTERN", "a b", "nul"])
def test_a_new_effect_takes_no_name_that_is_in_use_or_unsafe(project, shaderkit, name):
    before = contents()
    assert shaderkit("effect", "new", name, "--domain", "surface").status == 2 and contents() == before


@pytest.mark.parametrize("name", ["demo", "2d-glow", "туман"])
@pytest.mark.parametrize("target", ["godot4", "unity"])
def test_any_name_of_an_effect_builds(shaderkit, name, target):
    api.new_effect(name, domain="canvas")
    (built,) = api.build(name, targets=target, settings={"textures.noise.size": 32})
    assert len([file for file in built.written if file.endswith((".tscn", ".prefab"))]) == (3 if "4" in target else 1)
    assert api.verify(built.folder)[0].problems == ()


def test_a_folder_verifies_without_its_effect_and_notes_an_edit_of_it(project, shaderkit):
    shaderkit("build", "scanlines", "-t", "godot4")
    change(EFFECTS / "scanlines/effect.glsl", "0.3 *", "0.4 *")
    done = shaderkit("verify")
    assert done.status == 0 and "older: the effect has been edited since" in done.out
    assert shaderkit("build", "scanlines", "-t", "godot4", "--check").status == 1
    shutil.rmtree(EFFECTS)
    assert shaderkit("verify").status == 0


@pytest.mark.parametrize("target", ["godot4", "unity"])
def test_tuning_outlasts_an_edit_of_the_effect(project, shaderkit, target):
    build, folder = ("build", "lantern", "-t", target), Path("out/lantern")
    shaderkit(*build)
    tune(folder, "size", 70.0)
    change(
        EFFECTS / "lantern/effect.toml",
        "size = { default = 40, range = [5, 200]",
        "size = { default = 40, range = [9, 99]",
    )
    change(EFFECTS / "lantern/effect.toml", "place =", "spot =")
    change(EFFECTS / "lantern/effect.glsl", "place", "spot")
    assert shaderkit(*build).status == 0 and values(folder)["size"] == 70 and shaderkit("verify").status == 0
    assert "70" in shaderkit("preset", "pull", "lantern").out

    tune(folder, "rays", 7)
    change(EFFECTS / "lantern/effect.toml", "rays =", "beams =")
    change(EFFECTS / "lantern/effect.glsl", "rays", "beams")
    assert "rays is tuned to 7, but the effect has dropped it" in shaderkit(*build).err


@pytest.mark.parametrize("target", ["godot4", "unity"])
@pytest.mark.parametrize(
    ("number", "word", "choices"),
    [
        (2, "soft_glow", '"rings", "spokes", "star", "soft_glow"'),
        (1, "spokes", '"spokes", "rings", "soft_glow"'),
        (2, "soft_glow", '"rings", "soft_glow"'),
    ],
)
def test_a_tuned_choice_keeps_its_word_through_an_edit_of_the_choices(
    project, shaderkit, target, number, word, choices
):
    build, folder = ("build", "lantern", "-t", target), Path("out/lantern")
    shaderkit(*build)
    tune(folder, "shape", number)
    change(EFFECTS / "lantern/effect.toml", '"rings", "spokes", "soft_glow"', choices)
    assert word in shaderkit("preset", "diff", "lantern", folder).out
    assert shaderkit(*build).status == shaderkit(*build, "--check").status == 0 and values(folder)["shape"] == word


def test_the_games_own_choice_of_a_global_keeps_its_word(project, shaderkit):
    settings, table = write("project.godot", GAME), EFFECTS / "lantern/effect.toml"
    change(table, '"soft_glow"]', '"soft_glow"], scope = "global"')
    shaderkit("build", "lantern")
    change(settings, '"value": 0\n', '"value": 1\n')
    assert "The global shape stays" in shaderkit("build", "lantern").out
    change(table, '"rings", "spokes"', '"rings", "star", "spokes"')
    assert shaderkit("build", "lantern").status == 0 and shader_globals(Path())["shape"] == ("int", 2)


@pytest.mark.parametrize("target", ["godot4", "unity"])
def test_a_swapped_texture_whose_map_is_gone_stops_the_build_until_the_preset_has_it(project, shaderkit, target):
    build, folder = ("build", "lantern", "-t", target), Path("out/lantern")
    shaderkit(*build)
    for file in folder.glob("paper.png*"):
        file.rename(folder / file.name.replace("paper", "mine"))
    write(material(folder), material(folder).read_text().replace("paper.png", "mine.png"))
    for file in ("effect.toml", "effect.glsl"):
        change(EFFECTS / "lantern" / file, "paper", "silk")
    before = contents()
    assert "mine.png, but that map is gone" in shaderkit(*build).err and contents() == before
    assert shaderkit(*build, "--set", f"textures.silk.image={folder / 'mine.png'}").status == 0


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("seed", ["canvas.screen_uv + fract(canvas.time)", "canvas.size * canvas.pixel"])
def test_a_hash_that_rounding_decides_does_not_fail(shaderkit, target, seed):
    api.new_effect("grain", domain="canvas")
    write(EFFECTS / "grain/effect.toml", 'domain = "canvas"')
    hashed = f"fract(sin(dot({seed}, vec2(12.9898, 78.233))) * 43758.5453)"
    paint = f"painted_over(paint_on(read_screen(canvas, canvas.screen_uv)), vec3({hashed}), 0.2)"
    write(EFFECTS / "grain/effect.glsl", f"Paint shade(Canvas canvas) {{ return {paint}; }}")
    (built,) = api.build("grain", targets=target)
    assert api.verify(built.folder)[0].problems == ()


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_linked_presets_find_the_games_effects_from_outside(shaderkit):
    make_own_project(Path("game"))
    write("game/project.godot", GAME)
    Path("game/shaderkit-presets").symlink_to(Path("game/shaderkit-presets").rename("looks").resolve())
    assert shaderkit("build", "scanlines", "-o", "game/fx").status == 0


@pytest.mark.parametrize("scope", ["global", "constant"])
def test_a_tuned_value_that_leaves_the_material_stops_the_build_until_the_preset_has_it(project, shaderkit, scope):
    build = ("build", "lantern", "-t", "godot4")
    shaderkit(*build)
    tune("out/lantern", "size", 70.0)
    change(EFFECTS / "lantern/effect.toml", "range = [5, 200]", f'range = [5, 200], scope = "{scope}"')
    assert "size is tuned to 70.0" in shaderkit(*build).err
    assert shaderkit(*build, "--set", "size=70").status == 0


@pytest.mark.parametrize(
    ("target", "sidecar", "own"),
    [("godot3", "import", ("anisotropic=true", "anisotropic=false")), ("unity", "meta", ("aniso: 4", "aniso: 9"))],
)
def test_import_settings_follow_an_edit_of_a_map_and_keep_the_rest(project, shaderkit, target, sidecar, own):
    build, file = ("build", "lantern", "-t", target), Path(f"out/lantern/paper.png.{sidecar}")
    shaderkit(*build)
    change(file, *own)
    change(EFFECTS / "lantern/effect.toml", 'kind = "color"', 'kind = "color"\nrepeat = false')
    assert shaderkit(*build).status == shaderkit("verify").status == 0 and own[1] in file.read_text()


def test_a_shipped_file_needs_a_plain_name(project, shaderkit):
    write(EFFECTS / "lantern/godot4/my script.gd", "extends Node")
    assert "my script.gd: cannot be shipped" in shaderkit("build", "lantern").err


def test_an_untouched_global_follows_an_edit_of_its_kind_and_rivals_are_named(project, shaderkit):
    write("project.godot", GAME)
    table = EFFECTS / "scanlines/effect.toml"
    table.write_text(table.read_text() + 'parameters.heat = { default = "a", choices = ["a", "b"], scope = "global" }')
    assert "globals called heat that are of different kinds" in shaderkit("build", "scanlines", "ember").err
    shaderkit("build", "scanlines")
    change(table, '["a", "b"]', '["b", "a"]')
    assert shaderkit("build", "scanlines").status == 0 and shader_globals(Path())["heat"] == ("int", 1)
    change(table, '"a", choices = ["b", "a"]', "0.5")
    assert shaderkit("build", "scanlines").status == 0 and shader_globals(Path())["heat"] == ("float", 0.5)
    assert "differ in the global heat" in shaderkit("build", "scanlines", "ember").err


def test_a_target_that_is_left_out_is_skipped_or_refused(project, shaderkit):
    done = shaderkit("build", "scanlines", "-t", "unity")
    assert done.status == 2 and "scanlines is for godot4 and godot3" in done.err and not Path("out").exists()
    shaderkit("init", "scanlines", "-t", "godot3", "-t", "unity")
    done = shaderkit("build")
    assert done.status == 0 and done.err.startswith("warning: scanlines cannot be built for unity")
    assert "1 verified" in shaderkit("verify").out


def test_scripts_and_scenes_are_shipped_and_kept_as_shaders_are(project, shaderkit):
    build = ("build", "lantern", "-t", "godot4", "-t", "unity")
    shaderkit(*build)
    script, godot, unity = Path("out/godot4/lantern/dimmer.gd"), Path("out/godot4/lantern"), Path("out/unity/lantern")
    assert "for lantern." in script.read_text() and 'name="Dimmer"' in (godot / "lantern.tscn").read_text()
    guid = re.search("guid: (.*)", (unity / "lantern.mat.meta").read_text())[1]
    assert f'class Lantern\n{{\n    public const string Material = "{guid}"' in (unity / "Lantern.cs").read_text()
    assert "MonoImporter" in (unity / "Lantern.cs.meta").read_text() and not (unity / script.name).exists()
    change(script, "0.0, 1.0", "1.0, 1.0")
    assert "dimmer.gd: was edited by hand" in shaderkit(*build).err


def test_a_map_may_default_to_a_picture_with_alpha(project, shaderkit):
    pixels = np.full((4, 4, 4), (200, 100, 50, 128), np.uint8)
    Image.fromarray(pixels).save(EFFECTS / "lantern/paper.png")
    change(EFFECTS / "lantern/effect.toml", 'kind = "color"', 'kind = "color"\nimage = "paper.png"')
    write("plain.toml", 'effect = "lantern"')
    assert shaderkit("build", "plain.toml", "-t", "godot3").status == shaderkit("verify").status == 0
    assert (np.array(Image.open("out/plain/paper.png")) == pixels).all()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_globals_go_into_project_godot_and_the_games_values_stay(project, shaderkit, line_end):
    settings, build = Path("project.godot"), ("build", "ember", "lantern")
    settings.write_bytes(GAME.replace("\n", line_end).encode())
    assert shaderkit(*build, "--check").status == 1 and "globals" not in settings.read_text()
    assert shaderkit(*build).status == shaderkit(*build, "--check").status == 0
    assert settings.read_bytes().startswith(GAME.replace("\n", line_end).encode())
    assert {name: kind for name, (kind, _) in shader_globals(Path()).items()} == {
        "ash": "color",
        "wind": "vec3",
        "heat": "float",
        "dusk": "color",
    }
    assert shaderkit(*build, "--set", "heat=0.25").status == 0 and shader_globals(Path())["heat"][1] == 0.25

    change(settings, '"value": 0.25', '"value": 0.5')
    assert "The global heat stays 0.5" in shaderkit(*build).out and shader_globals(Path())["heat"][1] == 0.5
    change(settings, "dusk=", "dawn=")
    (problem,) = api.verify("shaderkit/lantern")[0].problems
    assert problem.file == settings and "lacks the global color dusk" in problem.cause
    change(settings, "heat={", "dusk={")
    assert "has the global dusk as a float" in shaderkit(*build).err


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
@pytest.mark.parametrize("listed", [False, True], ids=["typed", "in shaderkit.toml"])
@pytest.mark.parametrize(("link", "real"), [("out", "game/fx"), ("game/fx", "common")], ids=["into", "out of"])
def test_a_game_is_found_through_a_link(project, shaderkit, link, real, listed):
    settings = Path("game/project.godot")
    Path("game").mkdir()
    Path(real).mkdir()
    Path(link).symlink_to(Path(real).resolve())
    heat = '[shader_globals]\nheat={\n"type": "float",\n"value": 0.5\n}\n'
    settings.write_text(f"{GAME}[rendering]\nlimits/time/time_rollover_secs=600\n{heat}")
    if listed:
        assert shaderkit("init", "ember", "lake", "-t", "godot4", "-o", link).status == 0
    arguments, folder = ((), ()) if listed else (("ember", "lake", "-t", "godot4", "-o", link), (link,))

    assert shaderkit("build", *arguments, "--set", "textures.noise.size=32").status == 0
    assert shader_globals(Path("game")).keys() == {"heat", "ash", "wind"}
    assert shader_globals(Path("game"))["heat"] == ("float", 0.5)
    assert values(Path(real, "lake"))["loop_seconds"] == 600
    assert shaderkit("verify", *folder).status == 0
    change(settings, "wind=", "gale=")
    assert "lacks the global vec3 wind" in shaderkit("verify", "." if listed else link).out


def test_an_effect_as_editors_save_it_builds_the_same(project, shaderkit):
    shaderkit("build", "lantern", "-t", "godot4", "-t", "unity")
    for file in (file for file in EFFECTS.rglob("*") if file.is_file()):
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    write(EFFECTS / "lantern/godot4/dimmer.gd.uid", "uid://b")
    assert shaderkit("build", "lantern", "-t", "godot4", "-t", "unity", "--check").status == 0


def test_a_damaged_source_in_the_record_is_named(project, shaderkit):
    shaderkit("build", "scanlines", "-t", "godot4")
    record = json.loads((file := Path("out/scanlines/shaderkit.json")).read_text())
    del record["source"]["effect.toml"]
    write(file, json.dumps(record))
    done = shaderkit("verify")
    assert done.status == 2 and f"{file}: damaged" in done.out
