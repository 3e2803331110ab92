"""Baked shelter in real Godot, on the scene, mesh and mask that a build ships and that Godot's importer has read."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from harness.godot import Job, draw, import_project, make_project, version
from harness.scenes import placed
from tests.snow.geometry import UP, floor, moved, slab
from toolkit.arrays import normalize, srgb_to_linear
from toolkit.builder.job import build
from toolkit.files.meshes import encode_glb, read_mesh
from toolkit.project import open_preset
from toolkit.raster.rasterizer import spatial_fragments
from toolkit.raster.scenes import SpatialScene
from toolkit.snow.rays import Sky
from toolkit.snow.snowfall import cone
from toolkit.snow.texels import Layout

pytestmark = pytest.mark.engine

SIZE = 400, 300
# White snow on black stone under even white light, so that a pixel shows its cover.
PLAIN = {"rock_color": "#000000", "snow_color": "#ffffff", "snow_depth": 0, "textures.stone.size": 32}
PLAIN |= {"shade_color": "#ffffff", "snow_sparkle": 0, "occlusion_strength": 0}
ROOF = moved(slab(), (-1, 0, 1))  # lopsided, so that no flip or turn of a mask can pass
BAKES = {
    "uv": {"bake.mesh": "floor.glb", "bake.size": 128},
    "uv2": {"bake.mesh": "tiled.glb", "bake.size": 128},
    "vertex": {"bake.mesh": "floor.glb", "bake.vertex_colors": True},
    "above": {"bake.heightmap": "ramp.png", "bake.extent": 8, "bake.height": 0.5, "bake.drift": 0},
}
# name: the folder, and the camera's turn, tilt and distance
VIEWS = {
    **{name: (name, 0.3, -1.2, 13) for name in BAKES},
    "mouth": ("cave", 0.1, -0.25, 14),
    "roof": ("cave", 2.5, -0.9, 18),
    **{name: (name, 0.3, -1.2, 15) for name in ("buried", "unpadded")},
}
VIEW = """[gd_scene format={format}]
[ext_resource type="PackedScene" path="res://{scene}" id={id}]
[sub_resource type="Environment" id={id}]
background_mode = 1
ambient_light_source = 2
ambient_light_color = Color(1, 1, 1, 1)
ambient_light_sky_contribution = 0.0
[node name="Rock" instance=ExtResource({id})]
[node name="Camera" type="Camera{suffix}" parent="."]
transform = Transform{suffix}({camera})
environment = SubResource({id})
fov = 40.0
"""


def camera(turn, tilt, distance):
    matrix = placed(turn, tilt)
    matrix[:3, 3] = matrix[:3, 2] * distance
    return matrix


def write_view(project, name, godot):
    folder, *pose = VIEWS[name]
    matrix = camera(*pose)
    numbers = ", ".join(f"{number:.7f}" for number in (*matrix[:3, :3].ravel(), *matrix[:3, 3]))
    dialect = {"format": 3, "id": '"1"', "suffix": "3D"} if godot == 4 else {"format": 2, "id": 1, "suffix": ""}
    scene = f"{folder}/{folder if folder in BAKES else 'cave'}.tscn"
    (project / f"{name}.tscn").write_text(VIEW.format(scene=scene, camera=numbers, **dialect))


def unpad(folder):
    """Blacken the texels between the islands."""
    mask = np.array(Image.open(folder / "snow_mask.png"))
    used = Layout(read_mesh(folder / "mesh.glb")).texels(len(mask), slice(0, len(mask))).index
    bare = np.zeros_like(mask)
    bare.put(used, mask.take(used))
    Image.fromarray(bare).save(folder / "snow_mask.png")


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("snow")
    (folder / "floor.glb").write_bytes(encode_glb(floor(cells=63)))
    tiled = replace(floor(), uvs=floor().uvs * 4, uvs2=floor().uvs[:, ::-1] * 0.9)
    (folder / "tiled.glb").write_bytes(encode_glb(tiled))
    (folder / "roof.glb").write_bytes(encode_glb(ROOF))
    Image.fromarray(np.tile(np.arange(128, dtype=np.uint16) * 500, (96, 1))).save(folder / "ramp.png")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        build(["cave"], ["godot4", "godot3"], folder, PLAIN)
        for name, bake in BAKES.items():
            (preset := folder / f"{name}.toml").write_text('format = 1\nextend = "snowy-rock"\n')
            shelter = {"bake.occluders": ["roof.glb"], "bake.spread": 45}
            build([preset], ["godot4", "godot3"], folder, PLAIN | bake | shelter)
    return folder


@pytest.fixture(scope="module", params=["forward_plus", "godot3"])
def views(request, builds):
    """For each view, as images: the cover that Godot drew, and the position, normal and UV at each pixel."""
    godot = version(request.param)
    project = make_project(builds / f"godot{godot}", request.param)
    # With all the snow there is, the picture is the mask alone.
    material = shutil.copytree(project / "cave", project / "buried") / "cave.tres"
    material.write_text(re.sub(r"snow_amount = .*", "snow_amount = 1.0", material.read_text()))
    unpad(shutil.copytree(project / "buried", project / "unpadded"))
    for name in VIEWS:
        write_view(project, name, godot)
    import_project(project, request.param)
    pictures = draw(project, request.param, [Job(f"res://{name}.tscn", size=SIZE) for name in VIEWS])
    found = {}
    for (name, (folder, *pose)), picture in zip(VIEWS.items(), pictures, strict=True):
        mesh = read_mesh(project / folder / "mesh.glb")
        fragments = spatial_fragments(SpatialScene(mesh, np.eye(4), camera(*pose), SIZE), mesh.positions.T)
        position, normal, uv = (
            fragments.image(fragments.interpolate(values.T)) for values in (mesh.positions, mesh.normals, mesh.uvs)
        )
        found[name] = srgb_to_linear(picture[..., 1]), position, normalize(normal, -1), uv
    return found


def inner(region):
    """Without its rim, where Godot and our rasteriser may give a pixel to different triangles."""
    return np.all([np.roll(region, step, axis) for step in (-1, 0, 1) for axis in (0, 1)], axis=0)


def false_steps(sky, cover, position, normal, uv):
    """Between neighbouring pixels on one smooth slope but on two UV islands: the step in cover, less the true one."""
    steps = []
    for axis in (0, 1):
        gap, bend, jump = (np.linalg.norm(x - np.roll(x, 1, axis), axis=-1) for x in (position, normal, uv))
        seam = (normal[..., 1] > 0.5) & (gap < 0.1) & (bend < 0.1) & (jump > 0.01)
        here, there = (
            np.roll(cover, side, axis)[seam] - sky.shelter(np.roll(position + normal / 200, side, axis)[seam][:, None])
            for side in (0, 1)
        )
        steps.append(np.abs(here - there))
    return np.concatenate(steps)


def test_the_cave_has_snow_outside_and_a_bare_floor_inside(views):
    cover, position, normal, _ = views["mouth"]
    x, y, z = position.transpose(2, 0, 1)
    ground = (normal[..., 1] > 0.95) & (y < 0.3)
    inside, outside = inner(ground & (np.hypot(x, z) < 1.5)), inner(ground & (z > 4.5) & (np.abs(x) < 2))
    assert min(inside.sum(), outside.sum()) > 300
    assert cover[inside].max() < 0.05
    assert cover[outside].min() > 0.95

    cover, position, normal, _ = views["roof"]
    assert cover[inner((normal[..., 1] > 0.95) & (position[..., 1] > 4))].min() > 0.95


def test_the_cave_shows_no_seam_along_its_uv_islands(views, builds):
    cave = open_preset("cave")
    sky = Sky([read_mesh(builds / "godot4/cave/mesh.glb")], cone(cave.values["snow_direction"], cave.bake.spread, 256))
    steps = false_steps(sky, *views["buried"])
    assert len(steps) > 500
    assert steps.max() < 0.05
    assert np.median(false_steps(sky, *views["unpadded"])) > 0.05, "without the padding, this test does see seams"


@pytest.mark.parametrize("mask", BAKES)
def test_each_kind_of_mask_lands_under_the_roof(views, mask):
    cover, position, normal, _ = views[mask]
    ground = inner(normal.any(-1))
    cover, (x, _, z) = cover[ground], position[ground].T
    assert cover[(x < -2) & (z < 0) & (z > -3)].max() < 0.05
    assert cover[(x > 0.3) | (z > 2.3)].min() > 0.95

    # Half shelter must stay half, as it would not if the importer took the mask for a colour.
    expected = Sky([ROOF], cone(UP, 45, 48)).shelter(position[ground][:, None])
    partly = (expected > 0.2) & (expected < 0.8)
    assert partly.sum() > 1000
    assert np.abs(cover - expected)[partly].mean() < 0.03
