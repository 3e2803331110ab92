import re

import pytest
from PIL import Image

from toolkit.effects.find import find_effect
from toolkit.targets import find_target

ROCK = find_effect("rock", "default")
TUNED = {"snow_amount": 0.75, "snow": False, "space": "object", "snow_color": (0.5, 0.25, 1, 1), "snow_level": 1e-05}
TUNED |= {"albedo_scale": (2, -3), "snow_direction": (1, 2, 3), "mask_area": (-1, -2, 30, 40)}
both_godots = pytest.mark.parametrize("target", ["godot4", "godot3"])


def material(folder):
    return folder / f"{folder.name}.tres"


@both_godots
def test_every_kind_of_value_comes_back_from_the_material(built, target):
    values = find_target(target).read_values(material(built("snowy-rock", target, **TUNED)), ROCK)
    assert values.keys() == {row.name for row in ROCK.stored("godot4")}
    assert {name: values[name] for name in TUNED} == TUNED


def test_every_uniform_is_grouped_ranged_and_described_for_the_inspector(built):
    text = (built("snowy-rock") / "snowy-rock.gdshader").read_text()
    described = re.findall(r"^/\*\* .+\. \*/\nuniform \w+ (\w+)", text, re.MULTILINE)
    assert described == [row.name for row in (*ROCK.stored("godot4"), *ROCK.maps)]
    assert re.findall(r"group_uniforms (\w+);", text) == [
        "Stone",
        "Variety",
        "Top_layer",
        "Snowfall",
        "Shelter",
        "Textures",
    ]
    assert not re.search(r"uniform (float|int) \w+ =", text)


@both_godots
def test_an_update_changes_the_values_and_keeps_the_rest(built, exported, edit, target):
    folder, engine = exported("snowy-rock", target), find_target(target)
    (folder / "mine.png").write_bytes(b"")
    edit(folder, r"albedo\.png", "mine.png", [".tres"])
    edit(folder, r"\[resource\]", '[resource]\nresource_name = "Cliff"\nrender_priority = 3', [".tres"])
    edit(folder, r"\S+/snow_level = .*\n", "", [".tres"])
    before = material(folder).read_text()

    fresh = material(built("snowy-rock", target, **TUNED))
    material(folder).write_bytes(engine.update_material(material(folder), fresh.read_bytes(), ROCK, ROCK, ["albedo"]))
    assert engine.read_values(material(folder), ROCK) == engine.read_values(fresh, ROCK)
    lost = set(before.splitlines()) - set(material(folder).read_text().splitlines())
    assert {re.search(r"/(\w+) =", line)[1] for line in lost} == TUNED.keys() - {"snow_level"}


@both_godots
def test_an_update_mends_the_links_of_a_folder_that_was_moved_outside_the_editor(built, exported, target):
    folder, engine = exported("snowy-rock", target), find_target(target)
    (folder.parent / "project.godot").touch()
    material(folder).write_text(material(folder).read_text().replace('path="', 'path="res://before/'))
    fresh = material(built("snowy-rock", target)).read_bytes()
    material(folder).write_bytes(engine.update_material(material(folder), fresh, ROCK, ROCK, ()))
    export = engine.read(folder, "snowy-rock", ROCK)
    assert export.problems == () and export.images["albedo"] == folder / "albedo.png"


@pytest.mark.parametrize(
    ("suffix", "pattern", "new", "message"),
    [
        (".tres", "snow_amount", "snow_amont", "no such uniform. Did you mean 'snow_amount'?"),
        (".tres", r"wetness = .*", "wetness = Vector2(1, 2)", "does not fit the uniform's type"),
        (".tres", r'albedo = ExtResource\("2', 'albedo = ExtResource("9', "no [ext_resource] declares"),
        (".tscn", r"demo_setting\.tscn", "lost.tscn", "names lost.tscn, which is missing"),
        (".tres", "^", "\ufeff", "starts with a byte-order mark"),
        (".import", "mipmaps/generate=true", "mipmaps/generate=false", "needs mipmaps/generate=true"),
        (".gdshader", "albedo : source_color, ", "albedo : ", "Add source_color"),
        (".gdshader", "white, repeat_enable", "white, repeat_disable", "the hint repeat_enable"),
    ],
)
def test_wrong_wiring_is_found_at_its_line(exported, edit, suffix, pattern, new, message):
    folder = exported("snowy-rock")
    place = edit(folder, pattern, new, [suffix])
    findings = find_target("godot4").read(folder, "snowy-rock", ROCK).problems
    assert [(finding.file, finding.line) for finding in findings if message in finding.message] == [place]


def test_paths_that_the_editor_made_absolute_are_followed_and_a_uid_outranks_them(exported, edit, tmp_path):
    folder = exported("snowy-rock")
    (tmp_path / "project.godot").write_text("config_version=5\n")
    (folder / "snowy-rock.gdshader.uid").write_text("uid://c4ab\n")
    edit(folder, r'path="albedo', 'path="res://snowy-rock/albedo', [".tres"])
    edit(folder, r'path="snowy', 'uid="uid://c4ab" path="res://before the move/snowy', [".tres"])
    assert find_target("godot4").read(folder, "snowy-rock", ROCK).problems == ()


def test_a_uid_leads_anywhere_in_the_project_and_an_unknown_one_leaves_the_path(exported, edit, tmp_path):
    folder = exported("snowy-rock")
    (tmp_path / "project.godot").write_text("config_version=5\n")
    edit(folder, r'path="snowy', 'uid="uid://c4ab" path="snowy', [".tres"])
    assert find_target("godot4").read(folder, "snowy-rock", ROCK).problems == ()
    (tmp_path / "other.gdshader").write_text("shader_type spatial;\n")
    (tmp_path / "other.gdshader.uid").write_text("uid://c4ab\n")
    assert find_target("godot4").read(folder, "snowy-rock", ROCK).sources == (tmp_path / "other.gdshader",)


def test_a_jpeg_that_is_named_png_is_found(exported):
    folder = exported("snowy-rock")
    Image.new("RGB", (8, 8)).save(folder / "albedo.png", "JPEG")
    (finding,) = find_target("godot4").read(folder, "snowy-rock", ROCK).problems
    assert finding.file == folder / "albedo.png" and "not a .png image" in finding.message
