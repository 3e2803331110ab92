"""Textures that people swap into a material."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.builder.games import (
    TINY_BAKE,
    TINY_ROCK,
    change,
    godot_game,
    guids,
    material,
    own_preset,
    tune,
    unity_game,
    values,
    write,
)
from toolkit import api
from toolkit.builder.record import read_record
from toolkit.files.images import read_image
from toolkit.files.png import encode_png
from toolkit.targets import find_target

CRAG, MINE, PRESET = Path("Assets/crag"), Path("Assets/art/mine.png"), Path("shaderkit-presets/crag.toml")
PIXELS = np.random.default_rng(1).integers(0, 256, (4, 4, 4), np.uint8)


@pytest.fixture(params=[godot_game, unity_game])
def swap(request, build):
    """Gives a slot of the built material a file of the user's own, and gives the text of the link."""
    request.param()
    build()

    def run(slot, file=MINE):
        if not file.exists():
            write(file, "").write_bytes(encode_png(PIXELS))
        ours, mine = f'"{slot}.png"', f'"res://{file.as_posix()}"'
        if request.param is unity_game:
            ours, mine = guids(CRAG)[f"{slot}.png.meta"], guids(file.parent).get(f"{file.name}.meta", "abcd" * 8)
            write(f"{file}.meta", (CRAG / f"{slot}.png.meta").read_text().replace(ours, mine))
        change(material(CRAG), ours, mine)
        return mine

    return run


def test_a_swapped_texture_stays_and_every_build_says_that_its_own_is_not_used(build, swap):
    link = swap("albedo")
    said = build("--set", "textures.stone.seed=9", "--set", "wetness=0.25", "--force")
    assert "still uses Assets/art/mine.png, not the new albedo.png" in said and "new normal_map" not in said
    assert link in material(CRAG).read_text() and values(CRAG)["wetness"] == 0.25
    assert "not the built albedo.png" in build("--set", "textures.stone.seed=9", "--set", "wetness=0.25", "--check")


def test_a_swapped_albedo_is_not_given_the_stones_occlusion_and_a_pull_derives_its_own(build, swap, shaderkit):
    link = swap("albedo")
    assert "Your albedo is drawn with the built normal_map and orm_map" in build()
    orm = guids(CRAG).get("orm_map.png.meta")
    text = material(CRAG).read_text()  # as a release without that map wrote it
    write(
        material(CRAG), re.sub(rf"\{{[^{{]*{orm}.*" if orm else r".*orm_map = .*\n", "{fileID: 0}" if orm else "", text)
    )
    assert "built normal_map. Run" in build("--set", "wetness=0.25")
    record = read_record(CRAG)
    assert "orm_map" not in find_target(record.target).links(material(CRAG), record.effect)
    assert link in material(CRAG).read_text()

    stones = (CRAG / "normal_map.png").read_bytes()
    shaderkit("preset", "pull", "crag")
    assert "is drawn with" not in build() and (CRAG / "normal_map.png").read_bytes() != stones
    assert "orm_map" in find_target(record.target).links(material(CRAG), record.effect)


@pytest.mark.parametrize("file", [MINE, MINE.with_name("albedo.png")])
def test_the_link_to_a_texture_that_is_missing_just_now_is_kept_and_named(build, swap, file):
    link = swap("albedo", file)
    shutil.move(file.parent, ".away")
    said = build("--set", "wetness=0.25")
    assert link.strip('"') in said and "its albedo, which is missing" in said
    assert link in material(CRAG).read_text() and values(CRAG)["wetness"] == 0.25
    shutil.move(".away", file.parent)
    assert f"still uses {file.as_posix()}" in build()


def test_a_renamed_texture_is_named_when_its_recipe_changes_and_is_no_tuning(build, swap, shaderkit):
    renamed = CRAG / "patches.png"
    (CRAG / "snow_noise.png").rename(renamed)
    swap("snow_noise", renamed)
    (CRAG / "snow_noise.png.meta").unlink(missing_ok=True)
    assert shaderkit("preset", "pull", "crag").out == "Nothing has been tuned.\n"
    assert "still uses Assets/crag/patches.png, not the new snow_noise.png" in build(
        "--set", "textures.snow_noise.seed=2"
    )
    build("--set", "textures.snow_noise.seed=3")
    assert shaderkit("preset", "pull", "crag").out == "Nothing has been tuned.\n"


@pytest.mark.parametrize(("slot", "read"), [("snow_noise", [0]), ("albedo", [0, 1, 2, 3]), ("normal_map", [0, 1, 2])])
def test_pull_takes_a_swapped_texture_and_another_engine_reads_the_same_texels(build, swap, shaderkit, slot, read):
    link = swap(slot)
    tune(CRAG, "wetness", 0.375)
    assert f"textures.{slot}.image" in shaderkit("preset", "diff", "crag", CRAG).out
    done = shaderkit("preset", "pull", "crag")
    assert done.status == 0 and "../Assets/art/mine.png" in done.out and "0.375" in done.out
    assert ("took out textures.snow_noise.kind" in done.err) == (slot == "snow_noise")
    assert shaderkit("preset", "pull", "crag").out == "Nothing has been tuned.\n"
    assert f"takes it as {slot}.png" in build() and link not in material(CRAG).read_text()
    assert build().endswith("up to date\n")
    shaderkit("preset", "set", "crag", f"textures.{slot}.image={shutil.copy(MINE, 'later.png')}")
    assert shaderkit("preset", "pull", "crag").out == "Nothing has been tuned.\n"
    build("-t", "godot3", output="other")
    assert np.array_equal(np.rint(255 * read_image(Path(f"other/crag/{slot}.png")))[..., read], PIXELS[..., read])


@pytest.mark.parametrize(
    ("slot", "file", "why"),
    [
        ("albedo", MINE, "is missing"),
        ("albedo", MINE.with_suffix(".psd"), "is not an image file"),
        ("albedo", CRAG / "normal_map.png", "is written by a build"),
        ("snow_mask", MINE, "the place of the preset's"),
    ],
)
def test_pull_names_a_texture_that_no_preset_can_hold_and_takes_the_rest(build, swap, slot, file, why):
    own_preset(text=TINY_ROCK + TINY_BAKE)
    build()
    swap(slot, file)
    tune(CRAG, "wetness", 0.375)
    if why == "is missing":
        file.unlink()
    with pytest.warns(api.ShaderkitWarning, match=why):
        assert [one.key for one in api.pull_preset("crag")] == ["wetness"]
    assert PRESET.read_text() == TINY_ROCK.replace("0.125", "0.375") + TINY_BAKE


def test_an_embedded_texture_is_named_by_build_and_by_pull(build, shaderkit):
    godot_game()
    build()
    change(material(CRAG), "[resource]", '[sub_resource type="NoiseTexture2D" id="n"]\n\n[resource]')
    tune(CRAG, "snow_noise", 'SubResource("n")')
    assert "embedded in it, not the built snow_noise.png" in build("--set", "wetness=0.25")
    assert "embedded in it, is not an image file" in shaderkit("preset", "pull", "crag").err


def test_a_change_of_target_names_the_textures_that_it_would_drop(build, swap):
    swap("albedo")
    assert "takes its albedo from Assets/art/mine.png, and the new" in build("-t", "godot3", status=2)
    assert "still uses" not in build("-t", "godot3", "--force")


def test_an_emptied_slot_is_filled_again(build, swap):
    link = swap("albedo")
    MINE.unlink()
    write(material(CRAG), material(CRAG).read_text().replace('albedo = ExtResource("2")', "albedo = null"))
    write(material(CRAG), material(CRAG).read_text().replace(f"fileID: 2800000, guid: {link}, type: 3", "fileID: 0"))
    assert f"wrote {material(CRAG).name}" in build()
    assert linked()["albedo"].file == (CRAG / "albedo.png").resolve() and link not in material(CRAG).read_text()


def linked(folder=CRAG):
    record = read_record(folder)
    return find_target(record.target).links(material(folder), record.effect)


def test_files_that_are_renamed_in_unity_stay_linked_though_the_material_has_not_changed(build):
    unity_game()
    build()
    for end in ("", ".meta"):
        (CRAG / f"albedo.png{end}").rename(CRAG / f"mine.png{end}")
        (CRAG / f"crag.shader{end}").rename(CRAG / f"Mine.shader{end}")
    assert build("--set", "wetness=0.25").count("still uses") == 2 and values(CRAG)["wetness"] == 0.25
    assert [linked()[slot].file.name for slot in ("shader", "albedo")] == ["Mine.shader", "mine.png"]


@pytest.mark.parametrize("kind", ["godot", "unity", "unity, with an earlier release's record"])
def test_the_builds_own_links_are_mended_in_a_folder_that_has_moved(build, kind):
    (godot_game if kind == "godot" else unity_game)()
    build()
    tune(CRAG, "wetness", 0.375)
    write(material(CRAG), material(CRAG).read_text().replace('path="', 'path="res://Assets/crag/'))  # as Godot saves
    if "earlier" in kind:
        change(CRAG / "shaderkit.json", '"aliases"', '"unknown"')
    moved = Path(shutil.move(CRAG, "Assets/fx/crag"))
    for file in moved.glob("crag.shader*"):
        file.unlink()
    assert "missing" not in build(output="Assets/fx") and values(moved)["wetness"] == 0.375
    assert {(link.file.parent, link.missing) for link in linked(moved).values()} == {(moved.resolve(), False)}


def test_pull_follows_an_importer_that_turns_green_over(swap):
    swap("normal_map")
    if (meta := Path(f"{MINE}.meta")).exists():
        change(meta, "flipGreenChannel: 0", "flipGreenChannel: 1")
    else:
        write(f"{MINE}.import", "[params]\nprocess/normal_map_invert_y=true\n")
    assert {one.key: one.second for one in api.pull_preset("crag")}["textures.normal_map.green"] == "down"


@pytest.mark.parametrize("game", [godot_game, unity_game])
def test_a_mask_of_the_users_own_stays_linked_under_the_name_that_a_bake_would_give(build, game):
    game()
    build("--set", "textures.snow_mask.size=4")
    mine = {file: file.read_bytes() for file in (material(CRAG), *CRAG.glob("snow_mask.*"))}
    build()
    assert "snow_mask" not in linked()
    for file, data in mine.items():
        file.write_bytes(data)
    build("--set", "wetness=0.25")
    assert linked()["snow_mask"].file == (CRAG / "snow_mask.png").resolve() and values(CRAG)["wetness"] == 0.25
