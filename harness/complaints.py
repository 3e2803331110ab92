"""What one of Godot 4's renderers prints, and draws, when it is made to draw each of many shaders in one launch."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from harness.browser import chromium
from harness.godot import HERE, TINY_WINDOW, launch
from harness.tools import program

# Each way to run Godot, and its renderer. For the web, Godot runs on OpenGL ES and Chromium compiles its GLSL too.
DRIVERS = {
    "forward_plus": "forward_plus",
    "mobile": "mobile",
    "gl_compatibility": "gl_compatibility",
    "web": "gl_compatibility",
}
ARGUMENTS = (*TINY_WINDOW, "-s", HERE / "complaints.gd")
COMPILE = """(stages) => {
    const gl = (window.gl ??= document.createElement("canvas").getContext("webgl2"));
    return stages.map(([stage, text]) => {
        const shader = gl.createShader(stage === "vertex" ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
        gl.shaderSource(shader, text);
        gl.compileShader(shader);
        return gl.getShaderParameter(shader, gl.COMPILE_STATUS) ? "" : gl.getShaderInfoLog(shader);
    }).join("");
}"""


class Drawn(NamedTuple):
    log: str
    pixel: str  # the middle one, as rrggbb

    @property
    def complaints(self):
        return re.findall(r"(?m)^.*\b(?:ERROR|WARNING|error): .*", self.log)


def draw_each(project, shaders, driver, timeout=200):
    names = [f"res://{shader.relative_to(project).as_posix()}" for shader in shaders]
    (project / "shaders.json").write_text(json.dumps(names))
    if driver == "web":
        logs = _logs_for_the_web(project, shaders, timeout)
    else:
        logs = _logs(launch(project, driver, *ARGUMENTS, timeout=timeout), shaders)
    return [Drawn(log, re.search(r"@pixel (\w+)", log)[1]) for log in logs]


def _logs(output, shaders):
    logs = output.split("@shader\n")[1:-1]
    assert len(logs) == len(shaders), f"Godot stopped early:\n{output[-2000:]}"
    return logs


def _logs_for_the_web(project, shaders, timeout):
    for number, shader in enumerate(shaders):  # a constant tells which program is whose
        shader.write_text(f"{shader.read_text()}\nconst int shader_{number}_ = 0;\n")
    logs = _logs(_launch_on_es(project, timeout), shaders)
    stages = [set() for _ in shaders]
    for file in project.glob("*.shader_test"):
        if number := re.search(r"shader_(\d+)_=", text := file.read_text()):
            stages[int(number[1])].update(re.findall(r"(?s)\[(\w+) shader]\n(.*?)(?=\n\[\w+ shader]|$)", text))
    assert all(linked or "ERROR" in log for linked, log in zip(stages, logs, strict=True))
    with chromium() as browser:
        page = browser.new_page()
        return [log + page.evaluate(COMPILE, sorted(linked)) for log, linked in zip(logs, stages, strict=True)]


def _launch_on_es(project, timeout):
    """ES needs EGL. The Mesa that comes with Godot has none, so the system's is left to find its own drivers."""
    godot = program("godot4")
    if (script := Path(godot).read_bytes()).startswith(b"#!"):
        godot = project / "godot"
        godot.write_bytes(re.sub(rb'LIBGL_DRIVERS_PATH="[^"]*"', b"", script))
        godot.chmod(0o755)
    engine = [godot, "--rendering-method", "gl_compatibility", "--rendering-driver", "opengl3_es"]
    command = [program("xvfb-run"), "-a", "timeout", str(timeout), *engine, "--audio-driver", "Dummy", *ARGUMENTS]
    # Mesa saves each program that it links in the last of these.
    folders = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "MESA_SHADER_CAPTURE_PATH"), str(project))
    log = subprocess.check_output(command, cwd=project, stderr=subprocess.STDOUT, env=os.environ | folders).decode()
    assert "OpenGL ES" in log.partition("@shader")[0], log[:2000]
    return log
