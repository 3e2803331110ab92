"""Real Godot shows each fault that `check` finds in a project, and nothing of the kind once it is mended."""

import json
from pathlib import Path

import pytest

from harness.godot import ERROR, RENDERING, launch, make_project, run_editor
from tests.check.faults import FAULTS, GLOBALS, TUNED, write_case
from toolkit import api

pytestmark = pytest.mark.engine

GODOT3 = """[gd_scene load_steps=3 format=2]
[ext_resource path="res://{file}" type="Shader" id=1]
[sub_resource type="Shader" id=1]
code = "shader_type canvas_item;
void fragment() {{ COLOR.r = {number}; }}"
[sub_resource type="ShaderMaterial" id=2]
shader = SubResource( 1 )
next_pass = null
[node name="A" type="Sprite"]
material = SubResource( 2 )
"""
LOAD3 = """extends SceneTree
func _init():
	for name in ["right", "embedded", "missing"]:
		printerr("@case")
		var scene = load("res://%s.tscn" % name)
		if scene:
			var node = scene.instance()
			VisualServer.shader_get_param_list(node.material.shader.get_rid())
			node.free()
	printerr("@case")
	quit()
"""


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    """For each case, with its fault and then mended: its folder, and what Godot printed."""
    project = make_project(tmp_path_factory.mktemp("game"), "gl_compatibility", RENDERING + GLOBALS)
    mains = {(name, mended): write_case(project, name, mended)[0] for name in FAULTS for mended in (False, True)}
    paths = [f"res://{main.relative_to(project).as_posix()}" for main in mains.values()]
    (project / "cases.json").write_text(json.dumps(paths))
    logs = run_editor(project, Path(__file__).with_name("loading.gd"), strict=False).split("@case")[1:-1]
    return {key: (main.parent, log) for (key, main), log in zip(mains.items(), logs, strict=True)}


@pytest.mark.parametrize("name", FAULTS)
def test_godot_shows_the_fault_and_takes_its_mended_twin(loaded, name):
    (broken, complaint), (mended, silence) = loaded[name, False], loaded[name, True]
    if FAULTS[name].code == "value":
        assert TUNED not in complaint and TUNED in silence
        assert all(verdict.passed for verdict in api.check(broken))
    else:
        assert ERROR.search(complaint)
    assert not ERROR.search(silence)
    assert {found.code for each in api.check(broken) for found in each.problems + each.warnings} == {FAULTS[name].code}
    assert [each for each in api.check(mended) if each.problems or each.warnings] == []


def test_godot_3_scenes(tmp_path):
    project = make_project(tmp_path, "godot3")
    (project / "a.shader").write_text("shader_type canvas_item;\n")
    cases = {"right": ("a.shader", "1.0"), "embedded": ("a.shader", "1"), "missing": ("gone.shader", "1.0")}
    for name, (file, number) in cases.items():
        (project / f"{name}.tscn").write_text(GODOT3.format(file=file, number=number))
    (project / "load.gd").write_text(LOAD3)
    logs = launch(project, "godot3", "--resolution", "64x64", "-s", "load.gd").split("@case")[1:-1]
    assert [bool(ERROR.search(log)) for log in logs] == [False, True, True]
    ours = [api.check(project / f"{name}.tscn")[0] for name in cases]
    assert [[problem.line for problem in each.problems] for each in ours] == [[], [5], [2]]
