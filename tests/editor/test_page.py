"""Each job of the editor in real Chromium, from opening the page to the files on disk."""

import re
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from harness.browser import decoded, drop, picture, settle, visit
from harness.scenes import pattern
from tests.builder.games import TINY_BAKE, TINY_ROCK, change, contents, own_preset, tune, values, write
from tests.snow.test_shelter_map import leaves, level
from toolkit import api
from toolkit.editor import gallery
from toolkit.files.meshes import encode_glb
from toolkit.files.png import encode_png
from toolkit.shapes.boulders import boulder

pytestmark = pytest.mark.engine

POND = """\
# For the first level.
extend = "lake"

[parameters]
wave_speed = 2  # brisk
tint = 0.3  # so that the bed shows
"""
NO_WEBGL = "delete window.WebGL2RenderingContext; HTMLCanvasElement.prototype.getContext = () => null"
MARKUP = '</script><img src=x onerror="console.error(1)">'


@pytest.fixture
def pond(page, editor):
    """A preset of the user's, open in the page on a small screenshot."""
    file = own_preset("pond", POND)
    Path("shot.png").write_bytes(encode_png(pattern(160, 90)))
    visit(page, editor.address, "pond")
    drop(page, "shot.png")
    return file


@pytest.fixture
def crag(page, editor):
    file = own_preset("crag", TINY_ROCK.replace("[parameters]", '[parameters]\nquality = "cheap"'))
    page.set_viewport_size({"width": 320, "height": 560})
    visit(page, editor.address, "crag")
    return file


def row(page, key):
    page.get_by_label("Find a control").fill(key)
    return page.locator(f".row[data-key='{key}']")


def type_in(page, key, text):
    box = row(page, key).locator(".number, .hex").first
    box.fill(str(text))
    box.press("Enter")
    settle(page)


def number(page, key):
    return row(page, key).locator(".number").first


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def differ(one, other):
    return np.abs(one - other).mean() > 0.2


def typed(file):
    return tomllib.loads(Path(file).read_text(encoding="utf-8"))


def save(page):
    press(page, "Save")
    expect(page.locator(".unsaved")).to_be_hidden()
    settle(page)


def test_the_gallery_has_pictures_shows_mistakes_and_keeps_text_as_text(page, editor, monkeypatch):
    monkeypatch.setattr(gallery, "PICTURE", (96, 54))
    own_preset("étang gelé", f"description = '{MARKUP}'\n" + POND)
    own_preset("broken", POND + "wave_sped = 1\n")
    page.goto(editor.address)
    cards = page.locator(".card")
    expect(cards.nth(0)).to_contain_text("Did you mean 'wave_speed'?")
    expect(cards.nth(1)).to_contain_text(MARKUP)
    assert sorted(cards.locator("strong").all_inner_texts()) == sorted(one.name for one in api.list_presets())
    expect(cards.nth(1).locator("img")).to_have_js_property("naturalWidth", 96)

    own_preset("later", POND)
    page.get_by_label("Find a preset").fill("later")
    expect(page.locator(".card:visible")).to_have_count(1)
    page.get_by_label("Find a preset").fill("gelé")
    page.locator(".card:visible").press("Enter")
    assert picture(page).std() > 20 and page.locator("h1").inner_text() == "étang gelé"
    expect(row(page, "description").locator("input")).to_have_value(MARKUP)


def test_a_slider_changes_the_next_frame_with_no_request(page, pond):
    page.reload()
    settle(page)
    assert page.locator("summary").first.inner_text() == "Essentials"
    before, requests = picture(page), []
    page.on("request", lambda request: requests.append(request.url))
    next_frame = """(slider) => new Promise((resolve) => {
        slider.value = 0;
        slider.dispatchEvent(new Event("input"));
        requestAnimationFrame(() => resolve(document.querySelector("canvas.after").toDataURL()));
    })"""
    drawn = decoded(row(page, "reflection").get_by_role("slider").evaluate(next_frame))
    assert differ(drawn, before) and np.array_equal(drawn, picture(page))
    type_in(page, "water_color", "f00")
    assert picture(page)[-20:, :, 0].mean() > drawn[-20:, :, 0].mean() + 5
    assert requests == []


def test_marks_help_reset_undo_and_saving_only_what_differs(page, pond):
    assert page.locator(".differs").evaluate_all("(rows) => rows.map((row) => row.dataset.key)") == [
        "wave_speed",
        "tint",
    ]
    first = picture(page)
    box = row(page, "depth").get_by_role("slider").bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 14)
    page.mouse.down()
    page.mouse.move(box["x"] + 30, box["y"] + 14, steps=4)
    page.mouse.up()
    expect(page.locator("#help")).to_contain_text("In lake: 240")
    dragged = picture(page)
    page.keyboard.press("Control+z")  # the whole drag
    assert differ(dragged, first) and np.array_equal(picture(page), first)
    page.keyboard.press("Control+Shift+z")
    assert np.array_equal(picture(page), dragged)

    type_in(page, "depth", 240)  # the parent's again
    type_in(page, "wave_speed", "1,5")
    type_in(page, "foam_width", 999)
    type_in(page, "deep_color", "#10203080")
    row(page, "tint").get_by_label("Reset Tint").click()
    assert pond.read_text() == POND
    page.keyboard.press("Control+s")
    expect(page.locator("#toast")).to_contain_text("Saved")
    kept = POND.replace("= 2 ", "= 1.5 ").replace("tint =", "# tint =")
    assert set(pond.read_text().splitlines()) == {*kept.splitlines(), "foam_width = 32.0", 'deep_color = "#10203080"'}

    press(page, "Undo")  # past the save
    save(page)
    assert typed(pond)["parameters"]["tint"] == 0.3


@pytest.mark.parametrize(("key", "text"), [("bake.mesh", "stone.glb"), ("textures.snow_noise.image", "noise.png")])
def test_undo_past_a_save_brings_back_what_a_file_displaced(page, editor, key, text):
    Path("stone.glb").write_bytes(encode_glb(boulder(cells=4)))
    api.noise(output="noise.png", size=16)
    file = own_preset(text=TINY_ROCK + TINY_BAKE)
    first = typed(file)
    page.add_init_script(NO_WEBGL)
    visit(page, editor.address, "crag")
    row(page, key).locator("input").fill(text)
    save(page)  # with the one click
    second = typed(file)
    for action, expected in {"Undo": first, "Redo": second}.items():
        press(page, action)
        save(page)
        assert typed(file) == expected
    assert text in str(second)


def test_an_inherited_bake_is_switched_off_and_a_wrong_path_taken_out(page, editor):
    Path("stone.glb").write_bytes(encode_glb(boulder(cells=4)))
    own_preset(text=TINY_ROCK + TINY_BAKE.replace('shape = "boulder"', 'mesh = "../stone.glb"'))
    file = own_preset("tor", 'extend = "crag"\n')
    page.add_init_script(NO_WEBGL)
    visit(page, editor.address, "tor")
    assert page.locator(".differs, [data-key=mask_area]").count() == 0
    row(page, "textures.albedo.image").locator("input").fill(".")
    page.keyboard.press("Enter")
    press(page, "Take out textures.albedo.image")
    expect(shape := row(page, "bake.shape").locator("select")).to_have_value("From the file")
    shape.select_option("None")
    row(page, "description").locator("input").press_sequentially("typo")
    page.keyboard.press("Control+z")  # of the typing, and not of the shape
    save(page)
    assert typed(file)["bake"] == {"shape": "none"} and "typo" not in file.read_text()


def test_before_and_after(page, pond):
    saved = picture(page)
    type_in(page, "reflection", 0)
    press(page, "Compare")
    assert np.array_equal(picture(page, "before"), saved) and differ(picture(page), saved)
    left, right = (page.locator(f"canvas.{name}").bounding_box() for name in ("before", "after"))
    assert left["x"] + left["width"] <= right["x"] and left["y"] == right["y"]


def test_unsaved_work_survives_a_reload_and_a_new_server(page, game):
    with api.edit("lake", port=0, browser=False) as first:
        page.goto(first.address)
        settle(page)
        drop(page, api.noise(output=game.parent / "shot.png", size=32))
        row(page, "textures.noise.image")
        with page.expect_file_chooser() as chooser:
            press(page, "Choose a file for Noise: Image")
        chooser.value.set_files(game.parent / "shot.png")
        expect(page.locator(".unsaved")).to_be_visible()
        type_in(page, "reflection", 0.25)
        type_in(page, "reflection", 0.125)
        page.reload()
        expect(number(page, "reflection")).to_have_value("0.125")
    expect(page.get_by_text("The server has stopped.")).to_be_visible()
    type_in(page, "wave_speed", 3)
    with api.edit("lake", port=int(re.search(r":(\d+)", first.address)[1]), browser=False) as second:
        page.goto(second.address)
        press(page, "Take out textures.noise.image")  # which went with the first server, as the screenshot did
        expect(number(page, "wave_speed")).to_have_value("3")
        assert picture(page).shape == (720, 1280, 3)
        for _ in range(3):
            press(page, "Undo")
        expect(number(page, "reflection")).to_have_value("0.25")
    assert list(contents()) == ["project.godot"]


def test_a_preset_that_changed_on_disk_is_followed_and_never_overwritten_unasked(page, pond):
    change(pond, "= 2 ", "= 4 ")
    expect(number(page, "wave_speed")).to_have_value("4")
    type_in(page, "wave_speed", 5)
    change(pond, "0.3", "0.9")
    theirs = pond.read_text()
    expect(page.locator(".notice")).to_contain_text("has changed on disk")
    press(page, "Save")
    press(page, "Cancel")
    assert pond.read_text() == theirs
    press(page, "Save")
    press(page, "Save my changes")
    expect(page.locator(".unsaved")).to_be_hidden()
    assert typed(pond)["parameters"] == {"wave_speed": 5, "tint": 0.9}

    type_in(page, "wave_speed", 6)
    change(pond, "0.9", "0.8")
    expect(page.locator(".notice")).to_be_visible()
    press(page, "Discard")
    type_in(page, "wave_speed", 7)
    expect(page.locator(".notice")).to_be_hidden()
    pond.unlink()
    press(page, "Save as…")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("pond-2")
    assert typed(pond.with_stem("pond-2"))["parameters"] == {"wave_speed": 7, "tint": 0.8}


def test_a_built_in_preset_is_saved_as_a_new_one_and_built(page, editor):
    own_preset("taken", POND)
    visit(page, editor.address, "water-classic")
    type_in(page, "wave_speed", 3)
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_hidden()
    press(page, "Build")
    for name, cause in {"taken": "is there already", "../up": "cannot name a preset", "mere": ""}.items():
        page.get_by_label("Name").fill(name)
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text(cause or "Verified")
    expected = {"format": 1, "extend": "water-classic", "parameters": {"wave_speed": 3}}
    assert typed("shaderkit-presets/mere.toml") == expected and values("shaderkit/mere")["wave_speed"] == 3
    press(page, "Done")

    tune("shaderkit/mere", "wave_speed", 0.5)
    type_in(page, "wave_speed", 4)
    press(page, "Build")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("Nothing was built.*mere.tres.*wave_speed"))
    assert values("shaderkit/mere")["wave_speed"] == 0.5
    press(page, "Overwrite")
    expect(page.get_by_role("dialog")).to_contain_text("Verified")
    assert values("shaderkit/mere")["wave_speed"] == 4


def test_an_effect_reloads_with_its_errors(page, editor):
    folder = api.new_effect("mist", domain="canvas")
    code, table = folder / "effect.glsl", folder / "effect.toml"
    visit(page, editor.address, "mist")
    type_in(page, "strength", 3)
    first = picture(page)
    change(code, "color.rgb", "colour.rgb")
    expect(page.locator(".notice")).to_contain_text(re.compile(r"effect.glsl:10:.*Did you mean 'color'", re.DOTALL))
    assert np.array_equal(picture(page), first)
    change(code, "colour.rgb", "vec3(float(bitCount(3)))")
    expect(page.locator(".notice")).to_contain_text("effect.glsl:10: WebGL refuses this")
    assert np.array_equal(picture(page), first)

    write(code, "Paint shade(Canvas canvas) { return painted_over(paint_on(vec4(0.0)), vec3(1.0, 0.0, heat), 1.0); }")
    write(table, f"domain = 'canvas'\nparameters.heat = {{ default = 0.2, meaning = '{MARKUP}' }}")
    press(page, "Take out strength")
    expect(page.locator(".notice")).to_have_count(0)
    row(page, "heat").hover()
    expect(page.locator("#help")).to_contain_text(MARKUP)
    assert picture(page)[-1, 0].tolist() == [255, 0, 51]


def test_time_runs_pauses_and_scrubs(page, pond):
    start, seconds = picture(page), page.get_by_label("Seconds", exact=True)
    press(page, "Play")
    expect(seconds).not_to_have_value("0.00")
    page.locator("canvas.after").press(" ")
    assert np.array_equal(picture(page), picture(page))
    page.get_by_label("Time", exact=True).fill("9")
    assert differ(picture(page), start)
    seconds.fill("0")
    assert np.array_equal(picture(page), start)


@pytest.mark.parametrize("preset", ["pool", "island"])
def test_a_click_splashes_where_it_lands(page, editor, preset):
    visit(page, editor.address, preset)
    page.get_by_label("Seconds", exact=True).fill("5")
    calm, canvas = picture(page), page.locator("canvas.after")
    box = canvas.bounding_box()
    width = min(box["width"], box["height"] * 16 / 9)
    canvas.click(position={"x": box["width"] / 2 - 0.3 * width, "y": 0.6 * box["height"]})
    weights = np.abs(picture(page) - calm).sum((0, 2))
    assert np.average(np.linspace(0, 1, len(weights)), weights=weights) == pytest.approx(0.2, abs=0.02)
    page.get_by_label("Seconds", exact=True).fill("0")
    page.get_by_label("Seconds", exact=True).fill("5")
    assert np.array_equal(np.abs(picture(page) - calm).sum((0, 2)), weights)


def test_a_screenshot_is_drawn_on_and_its_line_moves(page, pond):
    shot, drawn = np.asarray(Image.open("shot.png"))[..., :3], picture(page)
    assert np.array_equal(drawn[:40], shot[:40]) and differ(drawn[60:70], shot[60:70])
    page.get_by_label("Line").fill("0.9")
    assert np.array_equal(picture(page)[:70], shot[:70])
    drop(page, write("notes.txt", "no picture"))
    expect(page.locator(".notice")).to_contain_text("takes one screenshot")
    drop(page, write("torn.png", "no picture"))
    expect(page.locator(".notice")).to_contain_text(re.compile("^torn.png: "))
    press(page, "Go back to the usual scene")
    assert picture(page).shape == (720, 1280, 3) and pond.read_text() == POND


def test_the_camera_the_sun_and_a_direction_move_by_pointer_and_by_keys(page, crag):
    canvas, seen = page.locator("canvas.after"), [picture(page)]

    def drag():
        page.mouse.move(60, 150)
        page.mouse.down()
        page.mouse.move(130, 150)
        page.mouse.up()

    moves = [drag, lambda: page.mouse.wheel(0, 200), lambda: canvas.press("ArrowUp"), lambda: canvas.press("+")]
    moves += [lambda: page.get_by_title("Sun", exact=True).click(position={"x": 50, "y": 28})]
    for move in moves:
        move()
        page.wait_for_timeout(50)  # a wheel's event is not waited for
        seen.append(picture(page))
        assert differ(seen[-1], seen[-2])
    press(page, "Reset the camera and the sun")
    assert np.array_equal(picture(page), seen[0])

    for _ in range(4):
        row(page, "snow_direction").locator(".disc").press("ArrowRight")
    assert differ(picture(page), seen[0])
    save(page)
    assert typed(crag)["parameters"]["snow_direction"] == pytest.approx([0.5, 0.87, 0], abs=0.02)


def test_a_recipe_is_made_again_and_tiled_while_the_sliders_go_on(page, pond):
    page.get_by_label("What to show").select_option("map noise")
    type_in(page, "textures.noise.seed", 9)
    tiled = decoded(page.locator("canvas.tiled").evaluate("(canvas) => canvas.toDataURL()"))
    api.noise(output="same.png", kind="perlin", size=256, cells=6, octaves=3, stretch=2, seed=9)
    assert np.array_equal(tiled[..., 0], np.tile(np.asarray(Image.open("same.png")), (3, 3)))

    page.get_by_label("What to show").select_option("lit")
    first, held = picture(page), []
    page.route("**/blobs/*", lambda route: held.append(route))
    with page.expect_request("**/blobs/*"):
        number(page, "textures.noise.cells").fill("20")
        page.keyboard.press("Enter")
    expect(page.get_by_role("status").filter(has_text="Making the noise")).to_be_visible()
    number(page, "reflection").fill("0")
    page.keyboard.press("Enter")
    meanwhile = picture(page, settled=False)
    held[0].continue_()
    assert differ(meanwhile, first) and not np.array_equal(picture(page), meanwhile)
    save(page)
    assert typed(pond)["textures"] == {"noise": {"seed": 9, "cells": 20}}


def test_a_dropped_mesh_is_drawn_baked_on_and_saved_beside_the_preset(page, crag, tmp_path):
    (mesh := tmp_path / "my stone.glb").write_bytes(encode_glb(boulder(3, cells=6)))
    boulders = picture(page)
    drop(page, mesh)
    assert differ(picture(page), boulders) and not page.locator(".unsaved").is_visible()
    press(page, "Bake on it")
    row(page, "bake.size").locator("select").select_option("32 px")
    page.get_by_label("What to show").select_option("map snow_mask")
    settle(page)
    mask = page.locator("canvas.tiled").evaluate("(canvas) => canvas.toDataURL()")
    type_in(page, "bake.spread", 80)
    assert differ(decoded(page.locator("canvas.tiled").evaluate("(canvas) => canvas.toDataURL()")), decoded(mask))
    save(page)
    assert typed(crag)["bake"] == {"mesh": "crag/my stone.glb", "size": 32, "spread": 80}
    assert Path("shaderkit-presets/crag/my stone.glb").read_bytes() == mesh.read_bytes()


def test_a_dropped_level_keeps_its_colours_and_holes_and_is_bare_under_its_roof(page, editor, tmp_path):
    page.set_viewport_size({"width": 320, "height": 560})
    visit(page, editor.address, "winter")
    page.get_by_label("What to show").select_option("albedo")
    shares = []
    for roof in (leaves("OPAQUE"), leaves("MASK")):
        drop(page, level(tmp_path / "level.glb", roof))
        for amount in (0, 1):
            type_in(page, "amount", amount)
            drawn = picture(page)
            shares.append([(drawn == color).all(2).mean() for color in ((188, 0, 0), (0, 255, 0))])
    (ground, roof), (sheltered, uncovered), (_, half_roof), (half_sheltered, _) = shares
    assert 0 < sheltered < ground / 4 and uncovered == 0 < roof
    assert (half_roof / roof, half_sheltered / sheltered) == pytest.approx((0.5, 0.5), abs=0.15)


@pytest.mark.parametrize("packing", ["folder", "zip"])
def test_a_dropped_texture_set_is_drawn_and_saved(page, crag, tmp_path, packing):
    (folder := tmp_path / "Brick 7").mkdir()
    Image.new("RGB", (32, 32), "#b01010").save(folder / "Brick7_Color.png")
    api.noise(output=folder / "Brick7_Displacement.png", size=32, normal=folder / "Brick7_NormalDX.png", green="down")
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        for file in folder.iterdir():
            archive.write(file, file.name)
    page.get_by_label("What to show").select_option("albedo")
    drop(page, folder if packing == "folder" else tmp_path / "set.zip")
    expect(page.locator(".notice")).to_contain_text("Brick7_NormalDX.png: normals, DirectX")
    red, green, _ = np.moveaxis(drawn := picture(page), 2, 0)
    assert page.locator(".row[data-key^='textures.stone']").count() == 0
    assert (red > 4 * green).mean() > 0.05 and not Path("shaderkit-presets/crag").exists()
    save(page)
    assert typed(crag)["textures"]["normal_map"] == {"image": "crag/Brick7_NormalDX.png", "green": "down"}
    assert np.array_equal(picture(page), drawn) and api.check_presets()[0].passed


def test_every_control_has_a_name_and_is_reached_by_keys_in_a_narrow_window_of_either_scheme(page, pond):
    page.set_viewport_size({"width": 420, "height": 700})
    press(page, "Textures")
    page.get_by_label("Gallery").focus()
    page.keyboard.press("/")
    page.keyboard.type("wave_speed")
    for key in ("Tab", "Tab", "ArrowRight", "Control+s"):
        page.keyboard.press(key)
    expect(page.locator("#toast")).to_contain_text("Saved")
    assert 2 < typed(pond)["parameters"]["wave_speed"] < 2.5
    nameless = "(all) => all.filter((one) => !(one.ariaLabel || one.textContent || one.labels?.length)).length"
    assert page.locator("input, select, button, a, [tabindex]").evaluate_all(nameless) == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 420

    def brightness():
        return int(
            re.search(r"\d+", page.locator(".panel").evaluate("(one) => getComputedStyle(one).backgroundColor"))[0]
        )

    light = brightness()
    page.emulate_media(color_scheme="dark")
    assert brightness() < 60 < 200 < light
    press(page, "Switch between light and dark")
    assert brightness() == light


def test_without_webgl_it_says_so_and_still_saves(page, editor):
    file = own_preset("pond", POND)
    page.add_init_script(NO_WEBGL)
    visit(page, editor.address, "pond")
    expect(page.locator(".notice")).to_contain_text("This browser has no WebGL2")
    type_in(page, "wave_speed", 3)
    save(page)
    assert typed(file)["parameters"]["wave_speed"] == 3


def test_an_exported_gallery_works_from_a_disk_and_copies_the_preset(page, shaderkit, tmp_path):
    pond = write("levels/pond.toml", f"description = '{MARKUP}'\n" + POND)
    assert shaderkit("edit", pond, "--export", "site").out == f"Wrote {Path('site/index.html')}\n"
    moved = Path("site").rename("shared").resolve()
    assert not any(str(tmp_path).encode() in data for data in contents(moved).values())
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto((moved / "index.html").as_uri())
    expect(page.locator(".card")).to_contain_text(MARKUP)
    expect(page.locator(".card img")).to_have_js_property("naturalWidth", gallery.PICTURE[0])
    page.locator(".card").click()
    first = picture(page)
    type_in(page, "water_color", "#ff0000")
    type_in(page, "ripple_size", 100)
    assert differ(picture(page), first)
    press(page, "Copy preset")
    expect(page.get_by_role("dialog")).to_contain_text("Copied")
    own_preset("theirs", page.evaluate("navigator.clipboard.readText()"))
    assert {one.key: one.second for one in api.diff_presets(pond, "theirs")} == {
        "water_color": "#ff0000",
        "ripple_size": [100, 130],
    }
