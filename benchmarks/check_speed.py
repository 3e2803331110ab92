"""How fast is `shaderkit check` on a whole game, beside `godot --headless --import`, and does it grow linearly?

    python -m benchmarks.check_speed                 made-up games of 500 and 5,000 scenes
    python -m benchmarks.check_speed PROJECT...      real ones, of Godot 4

Both are whole processes, run in turns, and the best of three runs counts. Godot imports a copy with no plugins,
autoloads or extensions. Its first import, as on a CI runner, is timed once. The later ones have nothing left to do,
which is its best case.

In a made-up game each scene has 40 nodes and a material, whose shader and texture have moved and are found by uid.
One scene in seven embeds a shader of its own, and there is a shader file for every 25 scenes.
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import SHADERKIT, best_timings, process
from harness.tools import program
from toolkit.files.png import encode_png

SHADER = """shader_type canvas_item;
uniform sampler2D map : repeat_enable;
uniform float speed = {number}.0;
float wave(vec2 at) {{
	return sin(at.x * 7.0 + TIME * speed) * cos(at.y * 5.0 - TIME);
}}
void fragment() {{
	vec2 moved = UV + 0.02 * vec2(wave(UV), wave(UV.yx));
	COLOR = mix(texture(TEXTURE, moved), texture(map, moved), smoothstep(0.2, 0.8, UV.y));
}}
"""
SCENE = """[gd_scene format=3]
[ext_resource type="Shader" uid="{uid}" path="res://old/{kind}.gdshader" id="1"]
[ext_resource type="Texture2D" uid="{uid}t" path="res://old/{kind}.png" id="2"]
{embedded}
[sub_resource type="ShaderMaterial" id="m"]
shader = {shader}
shader_parameter/map = ExtResource("2")
shader_parameter/speed = 2.0

[node name="Level" type="Node2D"]
material = SubResource("m")
"""
NODE = '\n[node name="Sprite{0}" type="Sprite2D" parent="."]\nposition = Vector2({0}, 7)\ntexture = ExtResource("2")\n'


def made_up(game: Path, scenes: int) -> Path:
    (game / "looks").mkdir(parents=True)
    (game / "project.godot").write_text("config_version=5\n")
    uids = [f"uid://b{kind:04}".translate(str.maketrans("0123456789", "abcdefghij")) for kind in range(scenes // 25)]
    for kind, uid in enumerate(uids):
        (game / f"looks/{kind}.gdshader").write_text(SHADER.format(number=kind))
        (game / f"looks/{kind}.gdshader.uid").write_text(uid)
        (game / f"looks/{kind}.png").write_bytes(encode_png(np.full((8, 8), kind % 256, np.uint8)))
        (game / f"looks/{kind}.png.import").write_text(f'[remap]\nimporter="texture"\nuid="{uid}t"\n')
    for number in range(scenes):
        kind, own = number // 25, f'[sub_resource type="Shader" id="s"]\ncode = "{SHADER.format(number=number)}"'
        embedded, shader = ("", 'ExtResource("1")') if number % 7 else (own, 'SubResource("s")')
        text = SCENE.format(uid=uids[kind], kind=kind, embedded=embedded, shader=shader)
        (folder := game / f"levels/{number // 50}").mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.tscn").write_text(text + "".join(map(NODE.format, range(40))))
    return game


def copied(project: Path, game: Path) -> Path:
    shutil.copytree(project, game, ignore=shutil.ignore_patterns(".git", ".godot", "*.gdextension"))
    settings = (game / "project.godot").read_text(encoding="utf-8")
    (game / "project.godot").write_text(re.sub(r"(?m)^\[(autoload|editor_plugins)\]", r"[no_\1]", settings), "utf-8")
    return game


def race(game: Path) -> float:
    godot = process(program("godot4"), "--path", game, "--headless", "--import", XDG_CONFIG_HOME=str(game / ".home"))
    (cold,) = best_timings(godot, runs=1)
    warm, ours = best_timings(godot, process(*SHADERKIT, "check", game), runs=3)
    count = sum(file.suffix in (".tscn", ".tres") for file in game.rglob("*"))
    print(f"{game.name}, with {count:,} scenes and resources\n  {'Godot, first import':22}{cold}")
    print(f"  {'Godot, again':22}{warm}\n  {'check':22}{ours}")
    print(f"  {cold.clock / ours.clock:.1f}x and {warm.clock / ours.clock:.1f}x as fast", flush=True)
    return ours.clock


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for project in map(Path, sys.argv[1:]):
            race(copied(project, Path(scratch, project.resolve().name)))
        if not sys.argv[1:]:
            small, large = (race(made_up(Path(scratch, f"made-up-{scenes}"), scenes)) for scenes in (500, 5000))
            print(f"Ten times the scenes take {large / small:.1f} times as long.")


if __name__ == "__main__":
    main()
