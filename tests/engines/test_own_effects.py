"""Real Godot draws users' effects as the emulator does, and real compilers accept what is built for Unity."""

from functools import partial

import numpy as np
import pytest

from harness.folders import UNITY_TARGETS, shader_of
from harness.godot import RENDERERS, Job, disagreements, draw, import_project, make_project, version
from harness.hlsl import compile_pass
from harness.mono import run_scripts
from harness.scenes import pattern, placed, seen
from tests.effects.own import PORTABLE, build_own, make_own_project
from toolkit.builder.record import read_record
from toolkit.emulator.godot import draw_spatial
from toolkit.raster.scenes import CanvasScene
from toolkit.targets.godot import reading
from toolkit.verify import probes
from toolkit.verify.built_folder import BuiltFolder

pytestmark = pytest.mark.engine

CANVAS = CanvasScene(pattern(320, 180), (500, 300, 260, 130), pan=(510.3, 281.6), zoom=1.25, time=47.5, turn=0.3)
SURFACE = seen(probes.mesh(), placed(turn=0.7, tilt=0.3, scale=(-1, 1.3, 0.8), at=(1, 0.5, -2)), (240, 160))
GAME = """using UnityEngine;
class Game {
    static void Main() {
        EmberGlobals.Reset();
        foreach (var one in Shader.all_globals)
            System.Console.WriteLine(one.Key + " " + (one.Value is Vector4 ? ((Vector4)one.Value).x : one.Value));
    }
}
"""


def emulated(path, renderer):
    folder = BuiltFolder(path, read_record(path))
    scene = CANVAS if folder.effect.domain == "canvas" else SURFACE
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "draw_spatial", partial(draw_spatial, compatibility=renderer == "gl_compatibility"))
        return scene, *folder.export.draw(scene, folder.record.values, {}).values()


@pytest.mark.parametrize("godot", [4, 3])
def test_godot_draws_them_as_the_emulator_does(tmp_path, godot):
    renderers, target = [renderer for renderer in RENDERERS if version(renderer) == godot], f"godot{godot}"
    project = make_own_project(make_project(tmp_path, renderers[0]))
    folders = build_own(project, target, *PORTABLE, "scanlines")
    import_project(project, renderers[0])
    for renderer in renderers:
        ours = {name: emulated(folder, renderer) for name, folder in folders.items()}
        jobs = [Job(f"res://{target}/{name}/{name}.tres", scene) for name, (scene, _) in ours.items()]
        scenes = [Job(f"res://{target}/{name}/demo.tscn", size=(96, 54)) for name in folders]
        shipped = [
            Job(f"res://{target}/lantern/lantern.tscn", size=(96, 54)),
            Job(f"res://{target}/scanlines/scanlines_at_night.tscn", uniforms={"strength": 0.0}, size=(96, 54)),
        ]
        *drawn, dimmed, night = draw(project, renderer, jobs + scenes + shipped)
        assert np.abs(night[..., :3] - 0.5).max() < 2 / 255, "without the helper nodes, it darkens the wall twice"
        apart = {name: disagreements(ours[name][1], godots) for name, godots in zip(ours, drawn, strict=False)}
        assert not any(apart.values()), (renderer, apart)
        assert all(picture[..., :3].std() > 0.01 for picture in drawn[len(jobs) :])
        red, green, _ = np.mean(dimmed[..., :3], (0, 1))
        assert (green > red + 0.05) == (godot == 4), "only Godot 4 is given the script that turns it green"


@pytest.mark.parametrize("target", UNITY_TARGETS)
def test_every_pass_and_script_compiles(tmp_path, includes, target):
    folders = build_own(make_own_project(tmp_path / "game"), target, *PORTABLE)
    for folder in folders.values():
        for each in (each for each in shader_of(folder).passes if each.program):
            compile_pass(each, includes, ["FLICKERS"], tmp_path)

    (tmp_path / "game.cs").write_text(GAME)
    printed = run_scripts([tmp_path / "game.cs", *(tmp_path / "game" / target).rglob("*.cs")], tmp_path)
    given = dict(line.split() for line in printed.splitlines())
    assert {name: float(x) for name, x in given.items()} == pytest.approx(
        {"_Ash": 0x8F / 255, "_Wind": -1, "_Heat": 0.75}
    )
