from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.builder.games import own_preset
from toolkit.files.images import encode_image
from toolkit.presets.maps import make_maps
from toolkit.project import open_preset
from toolkit.textures.noise import Noise, make_noise
from toolkit.textures.stone import Stone, make_stone

PICTURE = np.random.default_rng(1).integers(0, 256, (6, 10, 4)) / 255


@pytest.fixture
def maps(tmp_path, monkeypatch):
    """The maps of a tiny rock with some settings. An array stands for an image file that holds it."""
    monkeypatch.chdir(tmp_path)
    own_preset()

    def made(suffix=".png", **tables):
        settings = {"style": tables.pop("style", "default")}
        for name, table in tables.items():
            settings |= {f"textures.{name}.{key}": value for key, value in table.items()}
            if "image" in table:
                path = settings[f"textures.{name}.image"] = Path(f"my {name}{suffix}")
                path.write_bytes(encode_image(table["image"], path, bits=16))
        return make_maps(open_preset("crag", settings))

    return made


def test_generated_maps_are_those_of_the_texture_commands(maps):
    made, stone = (
        maps(stone={"seed": 4}, snow_noise={"cells": 2, "octaves": 2, "gain": 0.5, "seed": 7}),
        make_stone(Stone(16, 4)),
    )
    assert np.array_equal(made["albedo"], np.dstack([stone.albedo, stone.height]))
    assert np.array_equal(made["normal_map"], stone.normal)
    assert np.array_equal(made["snow_noise"], make_noise(Noise("value", (16, 16), 2, 2, seed=7)))
    assert made.keys() == {"albedo", "normal_map", "orm_map", "snow_noise"}
    assert maps(style="classic")["albedo"].shape == (16, 16, 3)


def test_a_users_alpha_leaks_into_nothing(maps):
    made = maps(albedo={"image": PICTURE}, normal_map={"image": PICTURE}, snow_noise={"image": PICTURE[..., [0, 3]]})
    opaque = maps(albedo={"image": PICTURE[..., :3]}, normal_map={"image": PICTURE[..., :3]})
    assert made["albedo"][..., :3] == pytest.approx(PICTURE[..., :3])
    assert all(np.array_equal(made[name], opaque[name]) for name in ("albedo", "orm_map"))
    assert made["normal_map"] == pytest.approx(PICTURE[..., :3])
    assert made["snow_noise"] == pytest.approx(PICTURE[..., 0])


def test_height_from_alpha_and_green_down(maps):
    made = maps(
        albedo={"image": PICTURE},
        height={"image": PICTURE, "channel": "alpha"},
        normal_map={"image": PICTURE, "green": "down"},
    )
    assert made["albedo"] == pytest.approx(PICTURE)
    assert made["normal_map"] == pytest.approx(np.abs([0, 1, 0] - PICTURE[..., :3]), abs=1e-6)


def test_a_height_alone_is_stretched_over_the_albedo_and_gives_the_bumps(maps):
    def wave(count):
        return 0.5 - 0.5 * np.cos((np.arange(count) + 0.5) / count * 2 * np.pi)

    made = maps(height={"image": np.tile(wave(40), (7, 1))})
    assert made["albedo"][..., 3] == pytest.approx(np.tile(wave(16), (16, 1)), abs=0.003)
    red = made["normal_map"][..., 0]
    assert (red[:, :20] < 0.5).all() and (red[:, 20:] > 0.5).all()  # a ridge down the middle


def test_a_height_image_gives_the_bumps_though_the_albedo_has_a_height_too(maps):
    height = {"image": PICTURE[..., 0], "depth": 0.01}
    made = maps(albedo={"image": PICTURE, "height_in_alpha": True}, height=height)
    assert np.array_equal(made["normal_map"], maps(height=height)["normal_map"])


def test_float_images_are_brought_into_range(maps):
    made = maps(
        ".exr", albedo={"image": np.full((2, 2, 3), 0.214)}, height={"image": np.array([[100.0, 300], [200, 500]])}
    )
    assert made["albedo"][..., :3] == pytest.approx(0.5, abs=0.001)  # linear light to sRGB
    assert made["albedo"][..., 3].tolist() == [[0, 0.5], [0.25, 1]]


def test_every_shipped_image_is_an_8_bit_png(maps, shaderkit):
    maps(albedo={"image": PICTURE}, snow_mask={"image": PICTURE})
    images = ("textures.albedo.image=my albedo.png", "textures.snow_mask.image=my snow_mask.png")
    shaderkit("build", "crag", "-t", "unity", "--set", images[0], "--set", images[1])
    assert {path.name: (Image.open(path).mode, path.read_bytes()[24]) for path in Path("out/crag").glob("*.png")} == {
        "albedo.png": ("RGBA", 8),
        "normal_map.png": ("RGB", 8),
        "orm_map.png": ("RGB", 8),
        "snow_noise.png": ("L", 8),
        "snow_mask.png": ("L", 8),
    }


@pytest.mark.parametrize(("side", "mode"), [(512, 2), (256, 0)])
def test_godot_compresses_large_pictures_and_never_data(maps, shaderkit, side, mode):
    sizes = (f"--set=textures.{name}.size={side}" for name in ("stone", "top", "snow_noise"))
    shaderkit("build", "crag", "-t", "godot4", "--set=top_amount=0.3", *sizes)
    modes = {path.name[:-11]: path.read_text() for path in Path("out/crag").glob("*.png.import")}
    assert "compress/mode=0" in modes.pop("snow_noise") and len(modes) == 5
    assert all(f"compress/mode={mode}" in text for text in modes.values())


def test_a_limit_shrinks_what_is_generated_and_keeps_its_shape(maps):
    made = make_maps(open_preset("lake", {"textures.noise.size": "64x16", "textures.noise2.size": 8}), limit=32)
    assert (made["noise"].shape, made["noise2"].shape) == ((8, 32), (8, 8))
