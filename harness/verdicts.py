"""Real Godot's verdict on many shaders, from one launch, and where `check` differs from it."""

import json
import re
from dataclasses import replace

from harness.godot import launch, make_project
from toolkit.check.job import check
from toolkit.errors import Status

MARK = "@@shader "
REFUSAL = re.compile(r"SHADER ERROR: .*|ERROR: .*(?:not supported in|Invalid shader|Failed loading|ompil).*")
SCRIPTS = {
    4: """extends SceneTree
func _init():
	await process_frame
	var camera = Camera3D.new()
	camera.position.z = 2
	root.add_child(camera)
	root.add_child(DirectionalLight3D.new())
	for path in JSON.parse_string(FileAccess.get_file_as_string("res://shaders.json")):
		printerr("MARK", path)
		FileAccess.open("res://reached.txt", FileAccess.WRITE).store_string(path)
		var shader = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
		if shader:
			shader.get_rid()
			if DisplayServer.get_name() != "headless":
				await draw(shader)
	printerr("MARK")
	quit()

func draw(shader):
	var material = ShaderMaterial.new()
	material.shader = shader
	var node = Node.new()
	if shader.get_mode() == Shader.MODE_CANVAS_ITEM:
		node = ColorRect.new()
		node.size = Vector2(8, 8)
		node.material = material
	elif shader.get_mode() == Shader.MODE_SPATIAL:
		node = MeshInstance3D.new()
		node.mesh = QuadMesh.new()
		node.material_override = material
	root.add_child(node)
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	node.free()
""",
    3: """extends SceneTree
func _init():
	var list = File.new()
	list.open("res://shaders.json", File.READ)
	for path in parse_json(list.get_as_text()):
		printerr("MARK", path)
		var shader = load(path)
		VisualServer.shader_get_param_list(shader.get_rid())
	printerr("MARK")
	quit()
""",
}


def godot_verdicts(project, shaders, renderer="headless"):
    """For each shader file in the project folder, Godot's first error, or None if it accepts the shader.

    Headless, Godot 4 runs only its own compiler. With a renderer it also draws, so the graphics driver has its say.
    """
    if not shaders:
        return []
    names = [f"res://{shader.relative_to(project).as_posix()}" for shader in shaders]
    (project / "shaders.json").write_text(json.dumps(names))
    (project / "verdicts.gd").write_text(SCRIPTS[3 if renderer == "godot3" else 4].replace("MARK", MARK))
    display = ["--headless"] if renderer == "headless" else ["--resolution", "64x64"]
    try:
        log = launch(project, "forward_plus" if renderer == "headless" else renderer, *display, "-s", "verdicts.gd")
    except AssertionError as error:
        if "BACKTRACE" not in str(error):
            raise
        fatal = names.index((project / "reached.txt").read_text(encoding="utf-8"))
        before, after = shaders[:fatal], shaders[fatal + 1 :]
        return [*godot_verdicts(project, before, renderer), "crashes", *godot_verdicts(project, after, renderer)]
    reports = log.split(MARK)[1:]
    assert len(reports) == len(shaders) + 1, f"Godot stopped early:\n{log[-2000:]}"
    return [error[0] if (error := REFUSAL.search(report)) else None for report in reports[:-1]]


def compare(project, shaders, version=4):
    """Our verdict and Godot's on each shader. Where we refuse what its own compiler accepts, Godot draws the shader.

    Global uniforms and renderers' faults are left out: only the editor, or that renderer, shows them.
    """
    ours = [
        replace(verdict, problems=tuple(each for each in verdict.problems if each.code not in ("global", "renderer")))
        for verdict in check(shaders, version)
    ]
    refusals = dict(
        zip(shaders, godot_verdicts(project, shaders, "headless" if version == 4 else "godot3"), strict=True)
    )
    doubted = [verdict.path for verdict in ours if verdict.status == Status.FAILED and not refusals[verdict.path]]
    if version == 4:
        refusals.update(zip(doubted, godot_verdicts(project, doubted, "forward_plus"), strict=True))
    return [(verdict, refusals[verdict.path]) for verdict in ours]


def write_shaders(project, sources):
    shaders = [project / f"{number}.gdshader" for number in range(len(sources))]
    for shader, source in zip(shaders, sources, strict=True):
        shader.write_text(source, encoding="utf-8", newline="")
    return shaders


def disagreements(folder, sources, version=4):
    """An account of each of these texts on which `check` does not give Godot's verdict."""
    project = make_project(folder, "godot3" if version == 3 else "forward_plus")
    return [
        f"{ours.path}\nGodot: {refusal or 'accepts'}\ncheck: {ours.problems or 'accepts'}"
        for ours, refusal in compare(project, write_shaders(project, sources), version)
        if ours.status != (Status.FAILED if refusal else Status.PASSED)
    ]
