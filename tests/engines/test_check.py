"""`check` gives the verdict that real Godot gives, and vkd3d refuses the HLSL that we refuse."""

import random
import subprocess

import pytest

from harness.godot import make_project
from harness.programs import random_program
from harness.tools import program
from harness.typos import mutate
from harness.verdicts import compare, disagreements, godot_verdicts, write_shaders
from tests.language.cases import corners, diagnostics
from toolkit.check.job import check
from toolkit.language.godot import functions
from toolkit.language.godot.shader_types import shader_types

pytestmark = pytest.mark.engine


@pytest.mark.parametrize("version", [4, 3])
def test_the_tables_of_errors_and_corners(tmp_path, version):
    wrong = [source for source, _ in diagnostics(f"godot{version}").values()]
    assert disagreements(tmp_path, [*wrong, *corners(f"godot{version}")], version) == []


def test_random_programs_and_broken_variants_of_them(tmp_path):
    chance = random.Random(0)
    programs = [random_program(seed) for seed in range(15)]
    assert disagreements(tmp_path, [*programs, *(mutate(text, chance) for text in programs * 6)]) == []


@pytest.mark.parametrize("version", [4, 3])
def test_each_built_in_variable_has_its_type_and_its_stages(tmp_path, version):
    sources = []
    for type in shader_types(version).values():
        everywhere = {name: each for variables in type.stages.values() for name, each in variables.items()}
        for stage, variables in type.stages.items():
            shader = f"shader_type {type.name}; void {stage.replace('*', 'helper')}() {{{{ {{}} }}}}"
            for name, variable in (everywhere | variables).items():
                spelled = functions.TYPE_NAMES[variable.type]
                sources.append(shader.format(f"{name};" if "sampler" in spelled else f"{spelled} x = {name};"))
                sources += [shader.format(f"{name} = {name};")] * (name in variables and "sampler" not in spelled)
    assert disagreements(tmp_path, sources, version) == []


def calls(version):
    """A shader for each built-in function, which calls it in each of its forms."""
    for name, forms in functions.FORMS[version].items():
        helpers = []
        for number, (returns, parameters) in enumerate(functions.signatures(forms)):
            declared = ", ".join(f"{functions.TYPE_NAMES[type]} p{index}" for index, type in enumerate(parameters))
            given = ["0" if (name, index) == ("textureGather", 2) else f"p{index}" for index in range(len(parameters))]
            result = f"{functions.TYPE_NAMES[returns]} x = ".removeprefix("void x = ")
            if version == 4 or "CubeArray" not in declared:
                helpers.append(f"void f{number}({declared}) {{ {result}{name}({', '.join(given)}); }}")
        yield "\n".join([f"shader_type {'sky' if version == 4 else 'canvas_item'};", *helpers])


@pytest.mark.parametrize("version", [4, 3])
def test_each_form_of_each_built_in_function(tmp_path, version):
    assert disagreements(tmp_path, list(calls(version)), version) == []


def test_the_functions_that_the_compatibility_renderer_lacks(tmp_path):
    project = make_project(tmp_path, "gl_compatibility")
    with (project / "project.godot").open("a") as settings:
        settings.write('[rendering]\nrenderer/rendering_method="gl_compatibility"\n')
    shaders = write_shaders(project, list(calls(4)))
    refused = [bool(refusal) for refusal in godot_verdicts(project, shaders, "gl_compatibility")]
    assert any(refused)
    assert dict(zip(functions.FORMS[4], refused, strict=True)) == {
        name: verdict.status.exit_status for name, verdict in zip(functions.FORMS[4], check(shaders), strict=True)
    }


def test_includes(tmp_path):
    project = make_project(tmp_path, "forward_plus")
    (project / "lib").mkdir()
    includes = {
        "noise": "void noise() {}",
        "waves": '#include "noise.gdshaderinc"',
        "loop": '#include "loop.gdshaderinc"',
    }
    for name, text in includes.items():
        (project / "lib" / f"{name}.gdshaderinc").write_text(text)
    cases = {"res://lib/noise": 0, "lib/waves": 0, "./lib/../lib/noise": 0, "res://noise": 1, "lib/loop": 1}
    twice = [f'#include "{name}.gdshaderinc"\n#include again "{name}.gdshaderinc"\n' for name in cases]
    shaders = write_shaders(project, [f"shader_type spatial;\n{each}void fragment() {{ noise(); }}" for each in twice])
    verdicts = [(ours.status.exit_status, bool(refusal)) for ours, refusal in compare(project, shaders)]
    assert verdicts == [(status, bool(status)) for status in cases.values()]


def test_vkd3d_refuses_the_table_of_wrong_hlsl(tmp_path):
    def compiles(source):
        (tmp_path / "a.hlsl").write_text(source)
        command = [program("vkd3d-compiler"), "-x", "hlsl", "-p", "ps_5_0", "-e", "frag", "-o", "a.dxbc", "a.hlsl"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=60).returncode == 0

    # vkd3d does not follow the paths through a function. We do, since such a function's value is undefined.
    assert [title for title, (source, _) in diagnostics("hlsl").items() if compiles(source)] == [
        "a path with no return"
    ]
