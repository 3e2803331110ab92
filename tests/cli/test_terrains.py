"""Packed textures and painted maps, read back by the formulas that Terrain3D and HTerrain publish."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from toolkit import api
from toolkit.files.images import encode_exr, open_image
from toolkit.presets.maps import make_maps
from toolkit.project import open_preset

SMALL = {"textures.stone.size": 64, "textures.top.size": 32, "textures.snow_noise.size": 32, "snow": True}
COVER = np.tile(np.arange(256, dtype=np.uint8), (64, 1))
CHANCE = np.random.default_rng(2)
WEIGHTS = np.rint(CHANCE.dirichlet([0.6] * 4, COVER.shape) * 255).astype(np.uint8)
CONTROL = CHANCE.integers(0, 1 << 32, COVER.shape, np.uint32)  # some of these are NaN as floats


@pytest.fixture(autouse=True)
def _maps(shaderkit):
    Image.fromarray(COVER).save("mask.png")
    Image.fromarray(WEIGHTS).save("painted.png")
    Path("painted.exr").write_bytes(encode_exr(CONTROL.view(np.float32), ("R",)))


def shares(control):
    """Of each of the 32 textures, from 0 to 255."""
    base, overlay, blend = (x[..., None].astype(int) for x in (control >> 27, control >> 22 & 31, control >> 14 & 255))
    return (base == np.arange(32)) * (255 - blend) + (overlay == np.arange(32)) * blend


@pytest.mark.parametrize("tool", ["terrain3d", "hterrain"])
def test_each_layer_is_packed_as_a_pair_of_one_size_and_format(tool):
    files = api.pack("mossy", tool=tool, output="ground", size=64, settings=SMALL | {"rock_color": "#ff0000"})
    assert len(files) == 6 and {(Image.open(file).size, Image.open(file).mode) for file in files} == {
        ((64, 64), "RGBA")
    }
    made = make_maps(open_preset("mossy", SMALL))
    albedo, normal, top, _, snow, _ = (np.asarray(Image.open(file)) / 255 for file in files)
    assert albedo == pytest.approx(made["albedo"] * [1, 0, 0, 1], abs=0.005)
    assert normal[..., 3] == pytest.approx(0.7 * made["orm_map"][..., 1], abs=0.005)
    vectors = 2 * normal[..., :3] - 1
    length = np.linalg.norm(vectors, axis=2, keepdims=True)
    assert vectors / length == pytest.approx(2 * made["normal_map"] - 1, abs=0.02)
    occlusion = made["orm_map"][..., :1] if tool == "terrain3d" else np.ones_like(length)
    assert (2 * length - 1) ** 2 == pytest.approx(occlusion, abs=0.03)
    assert top[..., 1].mean() > 1.5 * top[..., 2].mean() and snow[..., :3].min() > 0.8
    settings = Path(f"{files[1]}.import")
    assert {"compress/mode=2", "compress/normal_map=2", "mipmaps/generate=true"} <= {*settings.read_text().split()}
    settings.write_text("the editor's")
    api.pack("mossy", tool=tool, output="ground", size=16, settings=SMALL)
    assert settings.read_text() == "the editor's"


def test_a_splat_map_gains_the_layer_and_its_paint_keeps_its_proportions():
    after = np.asarray(Image.open(api.splat("mask.png", into="painted.png", layer=2, output="splat.png"))).astype(int)
    assert np.array_equal(after[:, 0], WEIGHTS[:, 0]) and (after[:, 255] == [0, 0, 255, 0]).all()
    assert np.abs(after.sum(2) - 255).max() <= 4 and (after[..., 2] >= COVER).all()
    assert np.abs(after - WEIGHTS * (1 - COVER[..., None] / 255))[..., [0, 1, 3]].max() <= 0.51


def test_of_several_splat_maps_one_gains_the_layer_and_the_rest_make_room(shaderkit):
    assert "layer 6 is in splat2.png" in shaderkit("splat", "mask.png", "--layer", 6, "-o", "splat.png").err
    assert not shaderkit("splat", "mask.png", "--layer", 6, "-o", "splat2.png").err
    weights = np.dstack([Image.open("splat.png"), Image.open("splat2.png")])
    assert np.array_equal(weights[..., 6], COVER) and (weights.sum(2) == 255).all()


def test_a_control_map_gains_the_layer_and_keeps_every_other_bit():
    image = open_image(api.splat("mask.png", into="painted.exr", layer=5, output="control.exr"))
    after = np.concatenate([*image.read()])[..., 0].view(np.uint32)
    assert np.array_equal(after[:, 0], CONTROL[:, 0]) and np.array_equal(after & 0x3FFE, CONTROL & 0x3FFE)
    automatic, changed, was, now = CONTROL & 1 > 0, after != CONTROL, shares(CONTROL), shares(after)
    assert not changed[automatic & (COVER < 128)].any() and not (after[:, 128:] & 1).any()
    assert (now[..., 5] >= COVER)[changed].all() and (now[:, 86:, 5] >= COVER[:, 86:])[~automatic[:, 86:]].all()
    assert (now[automatic & changed, 5] == 255).all()
    others = np.arange(32) != 5
    strongest = np.take_along_axis(now[..., others], was[..., others].argmax(2)[..., None], 2)[..., 0]
    assert (strongest + now[..., 5] == 255)[changed & ~automatic & (was[..., 5] < 255)].all()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("splat mask.png --layer 1 --into painted.png -o painted.png", "would be overwritten"),
        ("splat mask.png --layer 1 --into painted.png -o control.exr", "is not a control map"),
        ("splat mask.png --layer 1 --into mask.png -o splat.png", "is not an 8-bit RGBA splat map"),
        ("splat small.png --layer 1 --into painted.png -o splat.png", "is 256x64, but the mask is 8x8"),
        ("splat mask.png --layer 1 -o painted.png", "its paint would be lost"),
        ("pack rock-classic --for terrain3d -o . --size 8 --set textures.stone.size=16", "did not write it"),
        ("splat mask.png --layer 16 -o splat.png", "from 0 to 15"),
        ("splat mask.png --layer 1 -o splat.jpg", "is not a terrain's map"),
        ("pack lake --for hterrain -o ground", "has no ground to pack"),
        ("pack mossy --for terrain -o ground", "unknown tool"),
    ],
)
def test_mistakes_are_explained_and_write_nothing(shaderkit, arguments, words):
    for name in ("small.png", "rock-classic_alb_ht.png"):
        Image.new("L", (8, 8)).save(name)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = shaderkit(*arguments.split())
    assert done.status == 2 and words in done.err and before == {path: path.read_bytes() for path in Path().iterdir()}
