"""A level's shelter and its preview, from a model's own materials, against plain geometry."""

import base64
import struct
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from toolkit import api
from toolkit.files import gltf
from toolkit.files.meshes import encode_glb
from toolkit.files.png import encode_png
from toolkit.mesh import joined
from toolkit.shapes.solids import box, sphere

# Green on the right, and a hole on the left.
LEAF = encode_png(np.array([[[0, 255, 0, 0]] * 8 + [[0, 255, 0, 255]] * 8] * 16, np.uint8))


def level(path, roof=None, image=None):
    """Red ground of 8 x 8 m, under a roof of 4 x 2 m that rises from 2 to 3 m along x."""
    scene = gltf.new_gltf([{"name": "level", "mesh": 0}], "level")
    uvs, primitives = np.array([[0, 0], [0, 1], [1, 1], [1, 0]]), []
    sheets = np.insert(8 * uvs - 4, 1, 0, axis=1), np.insert(uvs * (4, 2) - (2, 1), 1, 2 + uvs[:, 0], axis=1)
    materials = {"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 0, 1]}}, roof or {}
    for corners, material in zip(sheets, materials, strict=True):
        primitive = scene.add_primitive({"POSITION": corners, "TEXCOORD_0": uvs}, np.array([[0, 1, 2], [0, 2, 3]]))
        primitives.append(primitive | {"material": scene.add("materials", material)})
    scene.add("meshes", {"primitives": primitives})
    scene.add("textures", {"source": scene.add("images", image or {"bufferView": scene.add_view(LEAF)})})
    path.write_bytes(gltf.encode_gltf(scene))
    return path


def leaves(mode="MASK", **slot):
    return {"alphaMode": mode, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, **slot}}}


def baked(source, **options):
    """The heights, and the x and z at which each texel's line meets y = 0."""
    path = api.snow(source, output=source.with_suffix(".bytes"), preset="winter", **options)
    pixels = np.asarray(Image.open(path))
    mark, left, top, lowest, step, texel, *_ = struct.unpack("<8f", pixels[0, :16, 1:].tobytes())
    assert mark == 21323
    heights = np.where(pixels[..., 0], lowest + step * ((pixels.astype(int) - 128) // 4 @ (1024, 32, 1)), -9)
    rows, columns = np.indices(heights.shape) + 0.5
    return heights, left + texel * columns, top + texel * rows


def expected(x, z, slant=0.0, solid=(-2, 2)):
    height = (2.5 + x / 4) / (1 - slant / 4)
    on_roof = (x + slant * height > solid[0]) & (x + slant * height < solid[1]) & (np.abs(z) < 1)
    return np.where(on_roof, height, np.where((np.abs(x) < 4) & (np.abs(z) < 4), 0, -9))


@pytest.mark.parametrize("slant", [0, 0.37, -1.3])
def test_it_holds_the_height_at_which_snow_lands(tmp_path, slant):
    heights, x, z = baked(level(tmp_path / "level.glb"), settings={"snow_direction": [slant, 1, 0]})
    assert heights == pytest.approx(expected(x, z, slant), abs=0.001)


@pytest.mark.parametrize(
    ("roof", "image", "solid"),
    [
        (leaves(), None, (0, 2)),
        (leaves("BLEND"), {"uri": "data:image/png;base64," + base64.b64encode(LEAF).decode()}, (0, 2)),
        (leaves(extensions={"KHR_texture_transform": {"offset": [0.5, 0]}}), {"uri": "a%20leaf.png"}, (-2, 0)),
        (leaves("OPAQUE"), None, (-2, 2)),
        ({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.1]}}, None, (-2, 2)),
    ],
)
def test_snow_falls_through_holes_but_not_through_glass(tmp_path, roof, image, solid):
    (tmp_path / "a leaf.png").write_bytes(LEAF)
    heights, x, z = baked(level(tmp_path / "level.glb", roof, image))
    assert heights == pytest.approx(expected(x, z, solid=solid), abs=0.001)


def test_a_missing_texture_is_named(tmp_path):
    with pytest.warns(api.ShaderkitWarning, match=r"gone\.png is missing"):
        heights, x, z = baked(level(tmp_path / "level.glb", leaves(), {"uri": "gone.png"}))
    assert heights == pytest.approx(expected(x, z), abs=0.001)


def test_a_map_of_many_bands_has_no_seams(tmp_path):
    heights, x, z = baked(level(tmp_path / "level.glb"), settings={"shelter_texel": 0.01})
    assert heights.size > 1 << 19 and np.abs(heights - expected(x, z)).max() < 0.001


def test_the_texel_grows_to_fit_the_size(tmp_path):
    with pytest.warns(api.ShaderkitWarning, match="a texel is 0.5 m"):
        heights, x, z = baked(level(tmp_path / "level.glb"), size=32)
    assert heights.shape == (20, 20) and heights == pytest.approx(expected(x, z), abs=0.001)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("-o map.png", 2, "takes its shelter from a level's meshes"),
        ("leaf.png -o map.png", 2, "takes its shelter from a level's meshes"),
        ("level.glb -o map.exr", 2, "End the name in .png"),
        ("level.glb -o leaf.png", 2, "would overwrite it"),
        ("level.glb -o map.png --size 99999", 2, "size must be"),
        ("level.glb -o map.png --spread 5", 0, "has no use for spread"),
    ],
)
def test_what_does_not_suit_a_map_is_named(shaderkit, tmp_path, arguments, status, message):
    (tmp_path / "leaf.png").write_bytes(LEAF)
    level(tmp_path / "level.glb", leaves(), {"uri": "leaf.png"})
    done = shaderkit("snow", "--preset", "winter", *arguments.split())
    assert done.status == status and message in done.err
    assert (tmp_path / "leaf.png").read_bytes() == LEAF and (tmp_path / "map.png").exists() == (not status)


def test_a_preview_shows_the_models_own_colours_and_its_shelter(tmp_path):
    def shares(roof, amount):
        mesh, settings = level(tmp_path / "level.glb", roof), {"amount": amount, "textures.snow_noise.size": 32}
        path = api.preview("winter", output=tmp_path / "level.png", mesh=mesh, size=(128, 72), settings=settings)
        red, green, blue = np.asarray(Image.open(path), float)[..., :3].transpose(2, 0, 1)
        return np.mean([red > 2 * green, green > 2 * red, (red > 130) & (blue > 150)], axis=(1, 2))

    ground, leaf, snow = shares(leaves(), 0)
    assert ground > 0.15 and leaf > 0.005 and snow == 0
    assert shares(leaves("OPAQUE"), 0)[1] == pytest.approx(2 * leaf, rel=0.25)
    sheltered, leaf, snow = shares(leaves(), 1)
    assert 0.02 * ground < sheltered < 4 / 64 * ground and leaf == 0 and snow > 0.8 * ground


def test_a_preview_shows_a_level_and_not_the_plain_around_it(tmp_path):
    plain = replace(box((5000, 0.1, 5000)), colors=np.tile([1, 0, 0, 1], (24, 1)))
    ball = sphere(10, cells=16)
    ball = replace(ball, colors=np.tile([0, 1, 0, 1], (len(ball.positions), 1)))
    (mesh := tmp_path / "plain.glb").write_bytes(encode_glb(joined([plain, ball])))
    path = api.preview("winter", output=tmp_path / "plain.png", mesh=mesh, size=(64, 36), settings={"amount": 0})
    red, green, _ = np.asarray(Image.open(path), float)[..., :3].transpose(2, 0, 1)
    assert np.mean(green > 2 * red) > 0.05
