"""What do the shaders cost in Godot, beside what a user would otherwise draw?

Each material fills a 960 x 540 frame: the water as a ColorRect, and the rock on a lit ball. One Godot run times them
all in turns. A frame with a plain unlit material is taken off, so only shading is compared. Each round gives its own
ratio, since the machine's speed drifts between rounds. The median counts, and the quartiles stand beside it.
"Cut out" is the same shader with the feature's uniform made a constant, so that the compiler deletes its code.

    python -m benchmarks.frames [RENDERER...]
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import numpy as np

from harness.godot import import_project, keep_lossless, launch, make_project
from toolkit.builder.job import build

STANDARD = """\
[gd_resource type="StandardMaterial3D" format=3]
[ext_resource type="Texture2D" path="snowy-rock/albedo.png" id="1"]
[ext_resource type="Texture2D" path="snowy-rock/normal_map.png" id="2"]
[ext_resource type="Texture2D" path="snowy-rock/orm_map.png" id="3"]
[resource]
ao_enabled = true
ao_texture = ExtResource("3")
roughness_texture = ExtResource("3")
roughness_texture_channel = 1
albedo_texture = ExtResource("1")
normal_enabled = true
normal_texture = ExtResource("2")
uv1_scale = Vector3(0.33, 0.33, 0.33)
texture_filter = 5
uv1_triplanar = true
uv1_world_triplanar = true
"""
PLAIN = '[gd_resource type="{}" format=3]\n[resource]\n{}\n'
SWITCHES = {"snowy-rock": {"snow": "false"}, "lake": {"shine_intensity": "0.0", "foam_width": "0.0"}}
# What is compared: its name, the material, its peer, and the plain frame that is taken off both.
ROWS = (
    ("snowy-rock / triplanar StandardMaterial3D", "snowy-rock/snowy-rock", "standard", "plain3d"),
    ("the same, while both sizes show", "snowy-rock/between", "standard", "plain3d"),
    ("cheap / triplanar StandardMaterial3D", "cheap/cheap", "standard", "plain3d"),
    ("mossy / triplanar StandardMaterial3D", "mossy/mossy", "standard", "plain3d"),
    ("lake / water-classic", "lake/lake", "water-classic/water-classic", "plain2d"),
    ("snow switched off / cut out", "snowy-rock/off", "snowy-rock/cut", "plain3d"),
    ("foam and glints switched off / cut out", "lake/off", "lake/cut", "plain2d"),
)


def write_materials(project: Path) -> None:
    (project / "cheap.toml").write_text('extend = "snowy-rock"\nparameters.quality = "cheap"\n')
    build(["lake", "water-classic", "snowy-rock", "mossy", project / "cheap.toml"], ["godot4"], project)
    keep_lossless(project)  # a software driver decodes slowly, which flatters fewer reads
    rock = (project / "snowy-rock/snowy-rock.tres").read_text()
    (project / "snowy-rock/between.tres").write_text(re.sub("/far_distance = .*", "/far_distance = 0.25", rock))
    (project / "standard.tres").write_text(STANDARD)
    (project / "plain3d.tres").write_text(PLAIN.format("StandardMaterial3D", "shading_mode = 0"))
    (project / "plain2d.tres").write_text(PLAIN.format("CanvasItemMaterial", ""))
    for preset, switches in SWITCHES.items():
        folder = project / preset
        material, shader = ((folder / f"{preset}{suffix}").read_text() for suffix in (".tres", ".gdshader"))
        for name, off in switches.items():
            material = re.sub(rf"/{name} = .*", f"/{name} = {off}", material)
            shader = re.sub(rf"uniform (\w+) {name} .*", rf"const \1 {name} = {off};", shader)
        (folder / "off.tres").write_text(material)
        (folder / "cut.tres").write_text(material.replace(f"{preset}.gdshader", "cut.gdshader"))
        (folder / "cut.gdshader").write_text(shader)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        project = make_project(Path(scratch), "forward_plus", settings="")
        write_materials(project)
        import_project(project, "forward_plus")
        paths = {name: f"res://{name}.tres" for row in ROWS for name in row[1:]}
        for renderer in sys.argv[1:] or ("forward_plus", "gl_compatibility"):
            output = launch(project, renderer, "-s", Path(__file__).with_suffix(".gd"), "--", *paths.values())
            frames = json.loads(re.search("frames: (.*)", output)[1])
            times = {name: np.array(frames[path]) for name, path in paths.items()}
            print(renderer)
            for title, *names, plain in ROWS:
                ours, peer = (times[name] - np.median(times[plain]) for name in names)
                low, ratio, high = np.percentile(ours / peer, [25, 50, 75])
                medians = f"{np.median(ours):7.1f} ms,{np.median(peer):7.1f} ms"
                print(f"  {title:44}{medians}   {ratio:.2f} ({low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main()
