"""Texture sets and photos, as people download and take them."""

import random
import zipfile
from functools import cache
from pathlib import Path, PurePosixPath

import numpy as np
import pytest
from PIL import Image

from toolkit import api
from toolkit.authoring import scans
from toolkit.authoring.map_names import choose_maps, same_set
from toolkit.files.images import encode_image, read_image
from toolkit.presets.maps import make_maps
from toolkit.project import open_preset
from toolkit.textures.noise import Noise, make_noise
from toolkit.textures.normals import normal_map
from toolkit.textures.seams import seams

NEW = "preset", "new", "crag", "--extend", "snowy-rock", "--from-textures"
# Each file, then the parts that it must be taken for.
SETS = {
    "ambientCG": """Rock030_2K-JPG_Color.jpg color | Rock030_2K-JPG_NormalGL.jpg normal | Rock030_2K-JPG_NormalDX.jpg
        | Rock030_2K-JPG_Roughness.jpg roughness | Rock030_2K-JPG_AmbientOcclusion.jpg occlusion | Rock030.png
        | Rock030_2K-JPG_Displacement.jpg height | Rock030_2K-JPG_Metalness.jpg""",
    "Poly Haven": """textures/rough_rock_02_diff_4k.jpg color | textures/rough_rock_02_nor_gl_4k.exr normal
        | textures/rough_rock_02_arm_4k.jpg occlusion | textures/rough_rock_02_rough_4k.exr roughness
        | textures/rough_rock_02_disp_4k.png height | textures/rough_rock_02_rough_ao_4k.jpg""",
    "Quixel": """vd3_2K_Albedo.jpg color | vd3_2K_Normal_LOD0.jpg normal | vd3_2K_Normal_LOD2.jpg | vd3_2K_Bump.jpg
        | vd3_2K_Gloss.jpg roughness | vd3_2K_AO.jpg occlusion | vd3_2K_Cavity.jpg | vd3_2K_Displacement.exr height
        | vd3_2K_Displacement.jpg | vd3_Preview.png | vd3_2K_Specular.jpg | vd3_2K_NormalBump.jpg""",
    "Quixel for Unreal": "T_vd3_2K_B.png color | T_vd3_2K_N.png normal | T_vd3_2K_ORDp.png roughness occlusion height",
    "Substance Painter": """crag_mat_Base_Color.png color | crag_mat_Normal_OpenGL.png normal | crag_mat_Normal.png
        | crag_mat_Mixed_AO.png occlusion | crag_mat_OcclusionRoughnessMetallic.png roughness
        | crag_mat_Height.png height""",
    "Substance Designer": "crag_basecolor.tga color | crag_normal.tga normal | crag_ambientocclusion.tga occlusion",
    "Unity": "Crag_BaseMap.png color | Crag_Normal.png normal | Crag_MaskMap.png roughness occlusion",
    "Terrain3D": "rock023_alb_ht.png color | rock023_nrm_rgh.png normal roughness",
    "Poliigon": "Cliff01_COL_VAR1_2K_METALNESS.jpg color | Cliff01_NRM_2K_METALNESS.jpg normal",
    "glTF": """Cliff_Base_Color_1024x1024.png color | Cliff_Base_Normal(1).png normal | Cliff_Bent_Normal.png
        | Cliff_metallicRoughness.png roughness | Cliff_Specular_Color.png""",
    "bare": "albedo.png color | normal-map.png normal | ao.png occlusion",
    "plain colour": "granite.jpg color | granite_normal.png normal",
    "photo": "IMG_2041.JPG color",
    "photo named like a map": "very_rough.jpg color",
}


@cache
def truth(size=64):
    def noise(seed):
        return make_noise(Noise("perlin", (size, size), 4, 3, seed=seed))

    height = noise(1)
    color = np.dstack([0.2 + 0.6 * height, 0.2 + 0.5 * height, 0.1 + 0.4 * height + 0.1 * noise(2)])
    maps = {"color": color, "normal": normal_map(height, 0.1), "height": height, "ao": noise(3), "rough": noise(4)}
    return {name: np.rint(pixels * 255) / 255 for name, pixels in maps.items()}


def write_set(folder, **images):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, pixels in images.items():
        path = Path(folder, f"slab_{name}.png")
        path.write_bytes(encode_image(truth()[pixels] if isinstance(pixels, str) else pixels, path))
    return Path(folder)


def zipped(**members):
    with zipfile.ZipFile("set.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, pixels in members.items():
            archive.writestr(name, encode_image(truth()[pixels], Path("a.png")) if isinstance(pixels, str) else pixels)
    return "set.zip"


def maps_of(name="crag", **settings):
    return make_maps(open_preset(name, settings), limit=16)


def likeness(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize("vendor", SETS)
def test_each_vendors_names_are_known_in_any_case_and_order(vendor, case):
    rows = [row.split() for row in SETS[vendor].split("|")]
    random.Random(vendor).shuffle(rows)
    chosen = choose_maps(PurePosixPath(case(row[0])) for row in rows)
    assert {part: str(one.file) for part, one in chosen.items()} == {
        part: case(file) for file, *parts in rows for part in parts
    }


@pytest.mark.parametrize(
    ("named", "taken", "left"),
    [
        ("a_albedo_01", "a_normal_01 a_ao", "a_albedo_02 a_normal_02 b_ao"),
        ("a_diff_1k", "a_nor_gl_1k a_disp_2k", "a_diff_2k a_nor_gl_2k"),
        ("granite", "granite_normal", "basalt basalt_normal"),
    ],
)
def test_a_named_image_brings_the_maps_of_its_own_variant_and_size(named, taken, left):
    files = [PurePosixPath(f"{stem}.png") for stem in f"{named} {taken} {left}".split()]
    assert {one.file.stem for one in choose_maps(same_set(files[0], files)).values()} == {named, *taken.split()}


def test_a_seam_in_any_map_is_taken_out_and_one_typed_scale_fits_them_all(shaderkit):
    short = 0.5 + 0.76 * (normal_map(np.linspace(0, 2, 64) ** 2 * np.ones((32, 1)), 0.1, edges="clamp") - 0.5)
    shaderkit(*NEW, write_set("art", color=truth()["color"][::2], normal=short), "--set", "albedo_scale=0.5")
    normals, values = maps_of()["normal_map"], open_preset("crag").values
    assert not seams(normals) and np.linalg.norm(2 * normals - 1, axis=2) == pytest.approx(1, abs=1e-3)
    assert values["albedo_scale"] == values["normal_scale"] == (0.5, 1)


def test_a_set_reaches_the_maps_as_it_is_and_each_file_is_accounted_for(shaderkit):
    write_set("art", Color="color", NormalGL="normal", Displacement="height", AO="ao", Roughness="rough", Cavity="ao")
    done, made = shaderkit(*NEW, "art"), maps_of()
    assert made["albedo"] == pytest.approx(np.dstack([truth()["color"], truth()["height"]]), abs=1e-6)
    assert made["normal_map"] == pytest.approx(truth()["normal"], abs=1e-6)
    assert made["orm_map"] == pytest.approx(np.dstack([truth()["ao"], truth()["rough"], 0 * truth()["ao"]]), abs=1e-6)
    said = dict(line.split(None, 1) for line in done.out.splitlines())
    assert (said["slab_AO.png"], said["slab_Cavity.png"]) == ("occlusion", "not used")
    assert open_preset("crag").values["smoothness"] == 0 and not Path("shaderkit-presets/crag").exists()


def test_every_packing_and_either_green_builds_the_same_textures(shaderkit):
    t = truth()
    down, black = np.abs([0, 1, 0] - t["normal"]), 0 * t["ao"]
    forms = [
        {"color": "color", "height": "height", "nor_gl": "normal", "ao": "ao", "rough": "rough"},
        {"color": "color", "height": "height", "nor_dx": down, "arm": np.dstack([t["ao"], t["rough"], black])},
        {"color": "color", "normal": down, "ORDp": np.dstack([t["ao"], t["rough"], t["height"]])},
        {"color": "color", "height": "height", "NormalGL": down, "ao": "ao", "gloss": 1 - t["rough"]},  # misnamed
        {"alb_ht": np.dstack([t["color"], t["height"]]), "nrm_rgh": np.dstack([t["normal"], t["rough"]]), "ao": "ao"},
        {
            "BaseMap": "color",
            "Height": "height",
            "Normal": "normal",
            "MaskMap": np.dstack([black, t["ao"], black, 1 - t["rough"]]),
        },
    ]
    built = []
    for index, form in enumerate(forms):
        preset = api.new_preset(f"crag{index}", extend="snowy-rock", from_textures=write_set(f"art{index}", **form))
        folder = api.build(preset, targets="unity")[0].folder
        built.append([(folder / f"{name}.png").read_bytes() for name in ("albedo", "normal_map", "orm_map")])
    assert [each == built[0] for each in built] == [True] * len(forms)


@pytest.mark.parametrize("style", ["default", "classic"])
def test_what_a_photo_lacks_comes_from_it_and_not_from_the_stone(shaderkit, style):
    given = {"style": style, "textures.albedo.image": write_set("art", photo="color") / "slab_photo.png"}
    made, other = (maps_of("snowy-rock", **given, **{"textures.stone.seed": seed}) for seed in (0, 1))
    assert all(np.array_equal(made[name], other[name]) for name in made)
    for channel in (0, 1):  # in this photo, dark really is deep
        assert likeness(made["normal_map"][..., channel], truth()["normal"][..., channel]) > 0.9
    if style == "default":
        assert likeness(made["albedo"][..., 3], truth()["height"]) > 0.9
        by_height = made["orm_map"][..., 0].ravel()[truth()["height"].argsort(None)]
        assert by_height[:200].mean() < 0.8 and by_height[-200:].mean() > 0.95, "pits are occluded, and peaks are not"


def test_a_normal_map_gives_the_heights_where_the_colours_would_mislead(shaderkit):
    shaderkit(*NEW, write_set("art", color=1 - truth()["color"], normal="normal"))
    assert likeness(maps_of()["albedo"][..., 3], truth()["height"]) > 0.97


def test_an_even_colour_gives_flat_maps(shaderkit):
    shaderkit(*NEW, write_set("art", color=np.full((8, 8, 3), 0.4)))
    made = maps_of()
    assert np.abs(made["normal_map"] - [0.5, 0.5, 1]).max() < 0.002 and made["orm_map"][..., 0].min() > 0.99


def test_a_photo_that_does_not_tile_is_made_to_with_its_other_maps_and_keeps_its_shape(shaderkit):
    grain = make_noise(Noise("perlin", (512, 512), 24, 3, seed=5))[:150, :290]
    lit = (0.3 + 0.4 * grain) * np.linspace(0.6, 1.3, 290)
    assert "made to tile" in shaderkit(*NEW, write_set("art", color=np.dstack([lit] * 3), height=grain)).out
    made = maps_of()
    assert seams(lit[..., None]) and [seams(np.atleast_3d(pixels)) for pixels in made.values()] == [""] * 4
    assert made["albedo"].shape == (128, 256, 4) and likeness(made["albedo"][..., 0], made["albedo"][..., 3]) > 0.95
    assert np.ptp(made["albedo"][..., 0].reshape(128, 4, 64).mean((0, 2))) < 0.02, "the light is even"
    assert open_preset("crag").values["albedo_scale"] == pytest.approx((0.33, 0.33 * 290 / 150), abs=1e-3)
    shaderkit("build", "crag", "-t", "godot4")
    assert shaderkit("verify").status == 0


def test_a_second_set_is_the_top_layer(shaderkit):
    top = write_set("moss", color=truth()["color"][::-1], height=truth()["height"][::-1])
    shaderkit(*NEW, write_set("art", color="color"), "--top-textures", top)
    assert maps_of()["top_albedo"] == pytest.approx(np.dstack([truth()["color"], truth()["height"]])[::-1], abs=1e-6)
    assert open_preset("crag").values["top_amount"] > 0


def test_a_zip_gives_only_its_maps_and_only_to_the_presets_folder(shaderkit, tmp_path):
    members = {"../../up_color.png": "color", "/root/up_normal.png": "normal", "C:\\a\\up_ao.png": "ao"}
    members |= {"__MACOSX/._up_color.png": b"fork", "previews/up_color.png": b"small", "run.sh": b"echo"}
    assert shaderkit(*NEW, zipped(**members)).status == 0
    files = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file()}
    kept = ".gdignore", "up_color.png", "up_normal.png", "up_ao.png"
    assert files == {"set.zip", "shaderkit-presets/crag.toml", *(f"shaderkit-presets/crag/{name}" for name in kept)}
    shaderkit("preset", "remove", "crag")
    assert shaderkit(*NEW, "set.zip").status == 0, "the same images may stay"


def test_a_set_from_outside_the_project_is_copied_in(shaderkit, tmp_path_factory):
    downloads = write_set(tmp_path_factory.mktemp("downloads"), color="color", normal="normal")
    Image.new("RGB", (4, 4)).save(downloads / "other_color.png")
    assert shaderkit(*NEW, downloads / "slab_color.png").status == 0
    assert [path.parent.name for path in open_preset("crag").inputs] == ["crag", "crag"]
    assert read_image(Path("shaderkit-presets/crag/slab_normal.png"))[..., :3] == pytest.approx(truth()["normal"])


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"a_color.png": "color", "b_color.png": "color"}, "more than one set: a_color.png and b_color.png"),
        ({"a_color.png": "color", "b_normal.png": "normal"}, "a_color.png and b_normal.png"),
        ({"a_1k_diff.png": "color", "a_2k_diff.png": "color"}, "a_1k_diff.png and a_2k_diff.png could each be"),
        ({"one.png": "color", "two.png": "color"}, "which is the colour map: one.png and two.png"),
        ({"a_normal.png": "normal", "a_ao.png": "ao"}, "which is the colour map"),
        ({"a_albedo_01.png": "color", "a_normal_02.png": "normal"}, "more than one set"),
        ({"a_normal.png": "normal"}, "which is the colour map"),
        ({"a_color.png": "color", "a_normal.png": "height"}, "is grey"),
        ({"a.png": encode_image(np.zeros((4, 4, 4)), Path("a.png"))}, "is a cut-out"),
        ({"readme.txt": b""}, "holds no images"),
        ({"a_color.png": "color", "a_rough.png": b"\x89PNG\r\n\x1a\n cut"}, "a_rough.png: the image is truncated"),
        ({"a_color.png": bytes(1 << 21)}, "unpack to more than"),
        ({f"{index}.txt": b"" for index in range(21)}, "more than 20 files"),
    ],
)
def test_a_set_that_cannot_be_taken_is_explained_and_leaves_nothing(shaderkit, monkeypatch, members, words):
    monkeypatch.setattr(scans, "MOST_BYTES", 1 << 20)
    monkeypatch.setattr(scans, "MOST_FILES", 20)
    done = shaderkit(*NEW, zipped(**members))
    assert done.status == 2 and words in done.err and [path.name for path in Path().iterdir()] == ["set.zip"]


def test_other_mistakes_are_explained_and_overwrite_nothing(shaderkit):
    archive = Path(zipped(**{"slab_color.png": "color"}))
    Path("cut.zip").write_bytes(archive.read_bytes()[:200])
    own = write_set("shaderkit-presets/crag", color="ao") / "slab_color.png"
    before = own.read_bytes()
    api.new_preset("scan", extend="snowy-rock", from_textures=write_set("art", color="color", normal="normal"))
    for words, arguments in {
        "the zip is damaged": (*NEW, "cut.zip"),
        "no such folder": (*NEW, "nowhere"),
        "is there already": (*NEW, archive),
        "no map for a scan": ("preset", "new", "pond", "--extend", "lake", "--from-textures", archive),
        "image for normal_map": ("preset", "new", "mixed", "--extend", "scan", "--from-textures", archive),
        "wetness": ("preset", "new", "wet", "--extend", "cave", "--from-textures", archive, "--set", "wetness=9"),
    }.items():
        assert words in shaderkit(*arguments).err
    assert own.read_bytes() == before and {path.name for path in own.parents[1].iterdir()} == {"crag", "scan.toml"}
