from pathlib import Path

import pytest

from toolkit import api
from toolkit.verify import folders
from toolkit.verify.results import Verification

RIGHT = "shader_type canvas_item;\n// Écume\nvoid fragment() {\n\tCOLOR.r = 1.0;\n}\n"
WRONG = RIGHT.replace("1.0", "1")
UNJUDGED = "shader_type canvas_item;\n#if max(1, 2) > 1\n#endif\n"
GODOT3 = "shader_type canvas_item;\nuniform vec4 tint : hint_color;\n"
UNITY = 'Shader "Lake" {}\n'


def write(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding=encoding, newline="")
    return name


def test_a_right_shader(shaderkit):
    run = shaderkit("check", write("eau salée.gdshader", RIGHT))
    assert (run.status, run.out, run.err) == (0, "eau salée.gdshader: ok for Godot 4\n", "")


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\n"), ("", "\r\n"), ("\ufeff", "\r\n")])
def test_a_wrong_shader_however_it_is_saved(shaderkit, start, line_end):
    run = shaderkit("check", write("a.gdshader", start + WRONG.replace("\n", line_end)))
    assert (run.status, run.out) == (1, "")
    assert run.err == (
        "error: a.gdshader:4:12: expected float, found int.\n"
        "    COLOR.r = 1;\n"
        "              ^\n"
        "    Write 1.0: Godot does not turn an int into a float here.\n"
    )


def test_a_macro_continued_with_windows_line_ends_names_that_cause(shaderkit):
    run = shaderkit("check", write("a.gdshader", "shader_type spatial;\r\n#define A 1.0 \\\r\n\t+ 2.0\r\n"))
    assert run.status == 1
    assert "a.gdshader:2:15: Godot cannot continue a line in a file with Windows line ends" in run.err


def test_what_cannot_be_judged_exits_3(shaderkit):
    run = shaderkit("check", write("a.gdshader", UNJUDGED))
    assert (run.status, run.out) == (3, "")
    assert run.err.startswith("cannot judge: a.gdshader:2:5: ")


@pytest.mark.parametrize(
    ("texts", "status", "summary"),
    [
        ([RIGHT, RIGHT], 0, "2 passed"),
        ([UNJUDGED, RIGHT], 3, "1 passed, 1 not judged"),
        ([UNJUDGED, WRONG, RIGHT], 1, "1 passed, 1 failed, 1 not judged"),
    ],
)
def test_every_shader_is_checked_and_the_gravest_status_wins(shaderkit, texts, status, summary):
    run = shaderkit("check", *[write(f"{number}.gdshader", text) for number, text in enumerate(texts)])
    assert (run.status, run.out.splitlines()[-1]) == (status, summary)


@pytest.mark.parametrize(
    ("kinds", "status"), [("failed unreadable unjudged", 1), ("unjudged unreadable", 2), ("passed unjudged", 3)]
)
def test_check_and_verify_rank_their_statuses_alike(shaderkit, monkeypatch, kinds, status):
    for name, text in {"passed": RIGHT, "failed": WRONG, "unjudged": UNJUDGED}.items():
        write(f"{name}.gdshader", text)
    shaders = [f"{kind}.gdshader" for kind in kinds.split()]
    verdicts = api.check(*shaders)
    assert [verdict.status for verdict in verdicts] == kinds.split()
    monkeypatch.setattr(folders, "verify", lambda *_, **__: [Verification(one.path, one.problems) for one in verdicts])
    assert shaderkit("check", *shaders).status == shaderkit("verify").status == status


def test_a_merge_conflict_in_the_project_does_not_stop_the_check(shaderkit):
    conflict = "<<<<<<< ours\na=1\n=======\na={\n>>>>>>> theirs\n"
    write("project.godot", f"{conflict}config_version=4\n[input]\n{conflict}")
    assert shaderkit("check", write("a.gdshader", GODOT3)).out == "a.gdshader: ok for Godot 3\n"
    write("project.godot", f'[rendering]\n{conflict}renderer/rendering_method="gl_compatibility"\n')
    write("a.gdshader", RIGHT.replace("1.0", "fma(1.0, 1.0, 1.0)"))
    assert "the Compatibility renderer has no fma()" in shaderkit("check", "a.gdshader").err


def test_a_folder_gives_the_shaders_that_godot_sees(shaderkit):
    for name in ("game/a.gdshader", "game/deep/B.GDSHADER"):
        write(name, RIGHT)
    for name in ("game/.godot/c.gdshader", "game/drafts/old/e.gdshader", "game/drafts/.gdignore"):
        write(name, WRONG)
    write("game/unity.shader", UNITY)
    run = shaderkit("check", "game", "game/a.gdshader")
    assert (run.status, run.out.splitlines()[-1]) == (0, "2 passed")


def test_an_unreadable_shader_does_not_stop_the_others(shaderkit):
    write("game/a.shader", RIGHT, "cp1252")
    write("game/b.gdshader", RIGHT)
    run = shaderkit("check", "game")
    assert (run.status, run.out.splitlines()[-1]) == (2, "1 passed, 1 not read")


def test_the_version_comes_from_the_option_or_the_project_or_the_extension(shaderkit):
    assert shaderkit("check", write("a.gdshader", GODOT3)).status == 1
    assert shaderkit("check", "a.gdshader", "--godot", 3).out == "a.gdshader: ok for Godot 3\n"
    assert shaderkit("check", write("a.shader", GODOT3)).status == 0
    write("project.godot", "\ufeff; Engine configuration file.\r\n\r\nconfig_version=4\r\n")
    assert shaderkit("check", "a.gdshader").status == 0
    assert "write 'source_color'" in shaderkit("check", "a.gdshader", "--godot", 4).err


def test_the_renderer_comes_from_the_project(shaderkit):
    write("a.gdshader", RIGHT.replace("1.0", "fma(1.0, 1.0, 1.0)"))
    write("project.godot", 'config_version=5\n[rendering]\nrenderer/rendering_method.mobile="gl_compatibility"\n')
    assert shaderkit("check", "a.gdshader").status == 0
    write("project.godot", 'config_version=5\n[rendering]\nrenderer/rendering_method="gl_compatibility"\n')
    assert "the Compatibility renderer has no fma()" in shaderkit("check", "a.gdshader").err


@pytest.mark.parametrize(
    ("name", "text", "encoding", "cause"),
    [
        ("a.gdshader", RIGHT, "utf-16", "not UTF-8"),
        ("a.gdshader", RIGHT, "cp1252", "not UTF-8"),
        ("a.shader", UNITY, "utf-8", "a Unity shader"),
        ("a.material", "RSCC", "utf-8", "a binary resource"),
    ],
)
def test_a_file_that_is_no_godot_shader_exits_2(shaderkit, name, text, encoding, cause):
    run = shaderkit("check", write(name, text, encoding))
    assert run.status == 2
    assert run.err.startswith(f"error: {name}: ") and cause in run.err and run.err.count("\n") == 1


def test_nothing_to_check_exits_2(shaderkit):
    assert "missing.gdshader: cannot read" in shaderkit("check", "missing.gdshader").err
    assert "no Godot shader or material in this folder" in shaderkit("check", ".").err
    assert [shaderkit("check", path).status for path in ("missing.gdshader", ".")] == [2, 2]
