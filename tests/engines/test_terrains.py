"""The terrain tools' maps in real Godot. HTERRAIN names a checkout of that plugin, which is not part of the project."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness.godot import Job, draw, launch, make_project
from toolkit import api
from toolkit.files.images import encode_image
from toolkit.textures.noise import Noise, make_noise

pytestmark = pytest.mark.engine

# The calls with which Terrain3D exports and imports a control map.
ROUND_TRIP = """extends SceneTree
func _init():
	if FileAccess.file_exists("res://control.exr"):
		var image := Image.load_from_file("res://control.exr")
		image.convert(Image.FORMAT_RF)
		FileAccess.open("res://after.bin", FileAccess.WRITE).store_buffer(image.get_data())
	else:
		var bits := FileAccess.get_file_as_bytes("res://before.bin")
		Image.create_from_data(64, 64, false, Image.FORMAT_RF, bits).save_exr("res://painted.exr", false)
	quit()
"""
TERRAIN = """extends Node3D
func _ready():
	var data = load("res://addons/zylann.hterrain/hterrain_data.gd").new()
	data.resize(513)
	data.get_image(data.CHANNEL_HEIGHT).copy_from(Image.load_from_file("res://heights.exr"))
	data.get_image(data.CHANNEL_HEIGHT).convert(Image.FORMAT_RF)
	data.get_image(data.CHANNEL_SPLAT).copy_from(load("res://splat.png"))
	for channel in [data.CHANNEL_HEIGHT, data.CHANNEL_SPLAT]:
		data.notify_region_change(Rect2(0, 0, 513, 513), channel)
	var textures = load("res://addons/zylann.hterrain/hterrain_texture_set.gd").new()
	for layer in ["", "_top", "_snow"]:
		var slot: int = textures.insert_slot(-1)
		textures.set_texture(slot, 0, load("res://mossy%s_albedo_bump.png" % layer))
		textures.set_texture(slot, 1, load("res://mossy%s_normal_roughness.png" % layer))
	var camera := Camera3D.new()
	add_child(camera)
	camera.set_orthogonal(513, 1, 1000)
	camera.look_at_from_position(Vector3(256, 300, 256), Vector3(256, 0, 256), Vector3.FORWARD)
	get_viewport().debug_draw = Viewport.DEBUG_DRAW_UNSHADED
	var terrain = load("res://addons/zylann.hterrain/hterrain.gd").new()
	terrain.set_shader_type(terrain.SHADER_CLASSIC4)
	terrain.set_data(data)
	terrain.set_texture_set(textures)
	add_child(terrain)
"""
SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="terrain.gd" id="1"]
[node name="Terrain" type="Node3D"]
script = ExtResource("1")
"""


def test_a_control_map_passes_between_godot_and_us_bit_for_bit(tmp_path):
    before = np.random.default_rng(4).integers(0, 1 << 32, (64, 64), np.uint32)
    before[:8] &= 0x3FFF  # unpainted texels are denormal as floats
    make_project(tmp_path, "forward_plus")
    before.tofile(tmp_path / "before.bin")
    (tmp_path / "trip.gd").write_text(ROUND_TRIP)
    Image.fromarray(np.repeat([[0, 255]], 32, 1).repeat(64, 0).astype(np.uint8)).save(tmp_path / "mask.png")
    launch(tmp_path, "forward_plus", "--headless", "-s", "trip.gd")
    api.splat(tmp_path / "mask.png", into=tmp_path / "painted.exr", layer=3, output=tmp_path / "control.exr")
    launch(tmp_path, "forward_plus", "--headless", "-s", "trip.gd")
    after = np.fromfile(tmp_path / "after.bin", np.uint32).reshape(64, 64)
    assert np.array_equal(after[:, :32], before[:, :32]) and np.array_equal(after & 0x3FFE, before & 0x3FFE)
    assert (after[:, 32:] >> 14 & 0x1FFF == 3 << 8 | 255).all()


@pytest.mark.skipif("HTERRAIN" not in os.environ, reason="HTERRAIN names no checkout of the plugin")
def test_hterrain_shows_snow_where_the_mask_says_and_its_paint_elsewhere(tmp_path):
    project = make_project(tmp_path, "forward_plus")
    shutil.copytree(Path(os.environ["HTERRAIN"], "addons"), project / "addons")
    heights, mask, painted = (project / name for name in ("heights.exr", "mask.png", "painted.png"))
    heights.write_bytes(encode_image(220 * make_noise(Noise("perlin", (513, 513), 3, 3)), heights))
    api.snow(heights, output=mask, extent=512, settings={"snow_level": 100, "snow_patch_size": 60})
    mossy = np.tile(np.arange(513) < 200, (513, 1))
    Image.fromarray(np.dstack([~mossy, mossy, 0 * mossy, 0 * mossy]).astype(np.uint8) * 255).save(painted)
    api.splat(mask, into=painted, layer=2, output=project / "splat.png")
    (project / "splat.png.import").write_text('[remap]\nimporter="image"\n')
    api.pack("mossy", tool="hterrain", output=project, size=512, settings={"snow": True})
    (project / "terrain.gd").write_text(TERRAIN)
    (project / "terrain.tscn").write_text(SCENE)
    launch(project, "forward_plus", "--headless", "--import")
    (picture,) = draw(project, "forward_plus", [Job("res://terrain.tscn", size=(513, 513))])
    Image.fromarray((picture * 255).astype(np.uint8)).save(project / "picture.png")

    red, green, blue, cover = (x[2:-2, 2:-2] for x in (*picture.transpose(2, 0, 1)[:3], np.asarray(Image.open(mask))))
    white, bare, mossy = cover > 240, cover < 15, mossy[2:-2, 2:-2]
    assert min(white.mean(), (bare & mossy).mean(), (bare & ~mossy).mean()) > 0.05
    assert (red[white] > 0.8).mean() > 0.995 and (red[bare] < 0.7).mean() > 0.995
    assert (green > 1.4 * blue)[bare & mossy].mean() > 0.98 and (green < 1.4 * blue)[bare & ~mossy].mean() > 0.98
