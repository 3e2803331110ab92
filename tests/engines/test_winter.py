"""The winter node in real Godot, on levels that were not made for it. winter.gd makes them, and draws the pictures."""

import json
import shutil
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness.godot import ERROR, GODOT4, TINY_WINDOW, import_project, launch, make_project, run_editor
from toolkit import api
from toolkit.builder.fingerprints import fingerprint
from toolkit.files.meshes import encode_glb
from toolkit.mesh import transformed
from toolkit.shapes.solids import box

pytestmark = pytest.mark.engine

SLANTED = [0.5, 1, -0.3]
# Parts of a plate, as rows and columns from 0 to 32.
WHOLE, LEFT, RIGHT = np.s_[3:29, 3:29], np.s_[3:29, 3:11], np.s_[3:29, 21:29]
TRUNK, TREES_HOLE, TREES_LEAF = np.s_[3:13, 3:29], np.s_[19:29, 3:13], np.s_[19:29, 19:29]
SOLID = ["mesh", "no material", "multimesh", "gridmap", "csg", "custom", "includer", "unshaded", "mirrored"]
SOLID += ["skinned", "rock"]
LEVEL = """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://winter/winter.tscn" id="1"]
[sub_resource type="StandardMaterial3D" id="1"]
albedo_color = Color(0.6, 0, 0, 1)
[sub_resource type="PlaneMesh" id="2"]
material = SubResource("1")
size = Vector2(200, 200)
[node name="Level" type="MeshInstance3D"]
mesh = SubResource("2")
[node name="Winter" parent="." instance=ExtResource("1")]
"""


@dataclass(frozen=True)
class Shots:
    project: Path
    folder: Path
    facts: dict

    def __getitem__(self, title):
        return np.asarray(Image.open(self.folder / f"{title}.png").convert("RGB"), float)

    def plate(self, title, name, part=WHOLE):
        column, row = np.add(np.multiply(self.facts["places"][name], 16), (192 - 16, 160 - 16)).astype(int)
        return self[title][row : row + 32, column : column + 32][part]

    def cover(self, title, name, part=WHOLE):
        return is_snow(self.plate(title, name, part)).mean()


def is_snow(pixels):
    return pixels[..., 2] > 210


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = make_project(tmp_path_factory.mktemp("winter"), "mobile")
    settings = (folder / "project.godot").read_bytes()
    api.build("winter", "snowy-rock", targets="godot4", output=folder, settings={"textures.stone.size": 64})
    assert (folder / "project.godot").read_bytes() == settings
    (folder / "paint.gdshaderinc").write_text("const vec3 paint = vec3(0.4, 0.0, 0.0);\n")
    village = folder / "winter/demo_village.glb"
    api.snow(village, output=folder / "upright.png", preset="winter")
    api.snow(village, output=folder / "slanted.png", preset="winter", settings={"snow_direction": SLANTED})
    (elsewhere := tmp_path_factory.mktemp("bake") / "box.glb").write_bytes(
        encode_glb(transformed(box(), np.eye(4) + 99 * np.eye(4, k=3)))
    )
    api.snow(elsewhere, output=folder / "empty.png", preset="winter")
    import_project(folder, "mobile")
    return folder


@pytest.fixture(scope="module", params=GODOT4)
def shots(request, project, tmp_path_factory):
    folder, script = tmp_path_factory.mktemp(request.param), Path(__file__).with_name("winter.gd")
    output = launch(project, request.param, *TINY_WINDOW, "--fixed-fps", "10", "-s", script, "--", folder, timeout=400)
    assert not ERROR.search(output) and "leaked" not in output, output[-4000:]
    return Shots(project, folder, json.loads((folder / "facts.json").read_text()))


@pytest.mark.parametrize("title", ["none", "melted", "removed"])
def test_without_snow_no_pixel_changes_and_nothing_more_is_drawn(shots, title):
    assert np.array_equal(shots[title], shots["bare"])
    assert shots.facts[f"draws {title}"] == shots.facts["draws bare"] < shots.facts["draws full"]


def test_nothing_is_saved_or_left_behind(shots):
    assert len(set(shots.facts["saved"])) == len(set(shots.facts["nodes"])) == 1
    assert np.array_equal(shots["again"], shots["full"])
    assert shots.facts["village_meshes"] == 1, "a navigation bake would find any other"


def test_every_kind_of_node_and_material_is_covered(shots):
    assert {name: shots.cover("full", name) for name in SOLID} == dict.fromkeys(SOLID, 1)
    assert not any(shots.cover("bare", name) for name in SOLID)


def test_a_group_a_layer_water_and_what_is_outside_the_parent_stay_bare(shots):
    for name in ("grouped", "layered", "water", "outside"):
        assert np.array_equal(shots.plate("full", name), shots.plate("bare", name)), name
        assert shots.plate("full", name)[..., 0].min() > 60


def test_the_games_overlay_is_drawn_over_the_snow(shots):
    for title, name in (("full", "overlaid"), ("changed", "mesh")):
        _, green, blue = shots.plate(title, name).mean((0, 1))
        assert green > 210 and 100 < blue < 190, name


def test_the_holes_in_foliage_stay_clear(shots):
    for name in ("leaf", "blended leaf", "discarding leaf", "windy leaf", "visual leaf", "leaf from behind"):
        assert not shots.plate("full", name, LEFT).any() and shots.cover("full", name, RIGHT) == 1, name
    for name in ("tree", "multimesh tree", "gridmap tree", "skinned tree"):
        assert not shots.plate("full", name, TREES_HOLE).any(), name
        assert shots.cover("full", name, TRUNK) == shots.cover("full", name, TREES_LEAF) == 1, name


def test_snow_sways_with_a_leaf(shots):
    assert shots.cover("just added", "windy leaf", LEFT) == 1
    assert not shots.plate("just added", "windy leaf", RIGHT).any()
    assert (
        shots.cover("full", "windy tree", TREES_HOLE) == 1 and not shots.plate("full", "windy tree", TREES_LEAF).any()
    )


def test_it_is_bare_under_a_roof_whose_deck_has_snow(shots):
    for name in ("under a roof", "under a ceiling", "under glass", "rock under a roof"):
        assert shots.plate("beneath", name)[..., 2].max() < 60, name
    assert shots.cover("full", "under a roof") == shots.cover("full", "rock under a roof") == 1


def test_snow_falls_through_holes_and_past_bodies(shots):
    for name in ("under a leaf", "under a windy leaf"):
        assert (shots.cover("beneath", name, LEFT), shots.cover("beneath", name, RIGHT)) == (1, 0), name
    assert shots.cover("beneath", "under a body") == shots.cover("beneath", "under a cloud") == 1


def test_what_moves_gives_shelter_again_once_it_stands(shots):
    assert [shots.cover(title, "under a lift") for title in ("beneath", "changed", "settled")] == [0, 1, 0]


def test_snow_fades_with_the_material_beneath(shots):
    assert not shots.plate("full", "fading").any()


def test_it_keeps_up_with_the_level(shots):
    assert shots.cover("just added", "late") == shots.cover("just added", "late cell") == 1
    assert (shots.cover("beneath", "under a late roof"), shots.cover("changed", "under a late roof")) == (1, 0)
    assert shots.cover("changed", "under a roof") == 1 and shots.cover("changed", "under another's roof") == 0
    assert np.array_equal(
        is_snow(shots.plate("changed", "multimesh tree")), is_snow(shots.plate("full", "multimesh tree"))[::-1, ::-1]
    )
    assert not shots.plate("changed", "custom", LEFT).any() and shots.cover("changed", "custom", RIGHT) == 1


def test_level_ground_fills_steadily_and_slopes_after_it(shots):
    covers = [is_snow(shots[f"field {tenths}"]).mean() for tenths in range(1, 8)]
    assert covers == pytest.approx([1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 1, 1], abs=0.08)
    early, late = (is_snow(shots[f"slope {tenths}"][80:176, 144:240]).mean() for tenths in (6, 10))
    assert (early, late) == (0, 1), "and with no acne"


def test_it_is_blue_in_the_shade_and_white_in_the_sun(shots):
    shade, sun = (shots["sunlit"][:, columns].mean((0, 1)) for columns in (np.s_[100:160], np.s_[230:]))
    assert shade[2] / shade[0] > 1.2 and sun[2] / sun[0] < shade[2] / shade[0] - 0.08 and sun[0] > 1.5 * shade[0]
    assert (shots["sunlit"].min(-1) == 255).mean() < 0.05, "a sun of the usual strength does not burn it out"


def test_the_pattern_stays_on_what_moves(shots):
    moored, adrift, turned = (
        shots["moored"][68:188, 36:156],
        *(shots[x][100:220, 228:348] for x in ("adrift", "turned")),
    )
    assert 0.1 < is_snow(moored).mean() < 0.9
    assert (is_snow(moored) != is_snow(adrift)).mean() < 0.002
    assert (is_snow(np.rot90(moored)) != is_snow(turned)).mean() < 0.02


def test_a_footprint_appears_and_fades(shots):
    trodden, filling, filled = (shots["untrodden"] - shots[title] for title in ("trodden", "filling", "filled"))
    assert (trodden[:80, :, 0] > 25).sum() > 500
    assert not trodden[85:].any(), "nor does one that flies, nor one under a bridge leave any on its deck"
    assert 0.1 < filling[..., 0].sum() / trodden[..., 0].sum() < 0.8
    assert not filled.any()


def test_flakes_fall_but_not_under_a_roof(shots):
    assert not shots["calm"].any()
    assert (shots["falling"][:, :186, 2] > 100).sum() > 100 and not shots["falling"][:, 198:].any()


def heights(path):
    """A saved map's heights, the x and z of its corner in texels, and one step of height."""
    pixels = np.asarray(Image.open(path).convert("RGB"))
    _, x, z, lowest, step, texel, *_ = struct.unpack("<8f", pixels[0, :16, 1:].tobytes())
    found = np.where(pixels[..., 0] > 64, lowest + step * ((pixels.astype(int) - 126) // 4 @ (1024, 32, 1)), np.nan)
    return found, np.rint(np.array([z, x]) / texel).astype(int), step


@pytest.mark.parametrize("title", ["upright", "slanted"])
def test_the_captured_map_and_the_baked_one_agree(shots, title):
    baked, corner, _ = heights(shots.project / f"{title}.png")
    captured, its_corner, _ = heights(shots.folder / f"map {title}.png")
    (top, left), (rows, columns) = corner - its_corner, baked.shape
    captured = captured[top : top + rows, left : left + columns]
    either = np.isfinite(baked) | np.isfinite(captured)
    assert either.mean() > 0.8 and np.mean(np.abs(baked - captured)[either] < 0.005) > 0.995
    assert np.mean(np.abs(shots[f"baked {title}"] - shots[f"captured {title}"]).max(-1) > 8) < 0.002
    assert np.mean(np.abs(shots["baked elsewhere"] - shots["captured upright"]).max(-1) > 8) > 0.02


def test_the_map_follows_the_camera_across_a_large_level(shots):
    snow = is_snow(shots["far away"])
    assert not snow[100:156, 164:220].any() and snow[:90].all()
    across = shots["far away"][104:152, 150:170, 2]
    assert np.mean(((across > 30) & (across < 210)).sum(1)) >= 1.5, "the edge is soft"


def test_it_sparkles_near_the_camera_and_not_at_a_distance(shots):
    near, far = (shots[f"sparkle 1 from {size}"] - shots[f"sparkle 0 from {size}"] for size in (1, 16))
    assert 0.001 < (near[..., 0] > 15).mean() < 0.05 and not far.any()


def test_the_editor_shows_it_and_saves_none_of_it(project, tmp_path):
    game = shutil.copytree(project, tmp_path / "game")
    (level := game / "level.tscn").write_text(LEVEL)
    run_editor(game, Path(__file__).with_name("winter_editor.gd"))
    snowy, bare = (np.asarray(Image.open(game / f".{title}.png"))[-100:] for title in ("with", "without"))
    assert (snowy[..., 2] > 150).mean() > 0.95 and (bare[..., 2] > 150).mean() < 0.05
    assert level.read_text() != LEVEL and fingerprint(level, level.read_bytes()) == fingerprint(level, LEVEL.encode())
    assert api.build("winter", targets="godot4", output=game, check=True)[0].up_to_date
