import json
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from tests.check.faults import FAULTS, GLOBALS, MAP, SHADER, USES, embedded, external, material, scene, write_case
from toolkit import api
from toolkit.check import scenes
from toolkit.check.shaders import load_shader
from toolkit.reports import findings
from toolkit.targets.godot import paths

GATHER = SHADER.replace("texture(", "textureGather(")
OWN = external("Shader", "res://a.gdshader", 1)
WRONG = "shader_type canvas_item;\nvoid fragment() { COLOR.r = 1; }\n"


@pytest.fixture
def game(tmp_path, monkeypatch):
    """Writes files into a project that is the current folder, and gives all that `check` finds there."""
    monkeypatch.chdir(tmp_path)

    def write(files, *paths, **options):
        for name, text in ({"project.godot": "config_version=5\n" + GLOBALS, "a.gdshader": SHADER} | files).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
        return findings(api.check(*paths, **options))

    return write


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_once_at_its_line(game, name, line_end):
    _, place = write_case(Path(), name, False, line_end)
    write_case(Path(), name, True, line_end)
    (found,) = game({})
    assert (found.code, (found.file, found.line)) == (FAULTS[name].code, place)
    assert FAULTS[name].words in found.message
    assert (found.status == "passed") == (found.code == "value")


@pytest.mark.parametrize(
    "files",
    [
        {"m.tres": material(external("Shader", "res://a.gdshader", 1, "uid://lost"))},
        {"m.tres": material(external("Shader", "uid://abc", 1)), "a.gdshader.uid": "uid://abc\n"},
        {"deep/m.tres": material(external("Shader", "./../a.gdshader", 1))},
        {"m.tres": material(OWN, body=USES + "shader_parameter/old = null\n")},
        {"m.tres": material(body="shader_parameter/set_by_a_script = 1.0\n")},
        {"m.tres": material(OWN, external("Texture2D", "res://.godot/imported/a.ctex", 2), body=USES + MAP)},
        {"s.tscn": scene(embedded(SHADER)), "m.tres": material(external("Shader", "res://s.tscn::s", 1))},
        {"s.tscn": scene(external("Texture2D", "gone.png", 5), embedded(SHADER))},
        {"s.tscn": scene(embedded(SHADER + '// ExtResource(\\"9\\")\n/*\n[node name=\\"B\\"]\n*/\n'))},
        {"s.tscn": scene(embedded(WRONG).replace('"Shader"', '"VisualShader"'))},
        {"s.tscn": scene(embedded(""))},
        {"s.tscn": scene(embedded(SHADER + "// caf\u00e9")).encode("cp1252")},
        {"left over.shader": "shader_type canvas_item;\nuniform vec4 tint : hint_color;\n"},
        {"b.gdshader": SHADER + "global uniform float late;", "a.gd": 'global_shader_parameter_add(&"late", 13, 0.0)'},
        {"b.gdshader": SHADER + "global uniform float late;", "A.cs": 'GlobalShaderParameterAdd("late", 13, 0);'},
        {"m.tres": material(external("Shader", "caf\u00e9.gdshader", 1)), "caf\u00e9.gdshader": SHADER},
    ],
)
def test_what_works_in_godot_raises_no_alarm(game, files):
    assert game(files) == []


@pytest.mark.parametrize(
    ("adding", "status"),
    [
        ({"addon.gd": 'global_shader_parameter_add("other", 13, 0.0)'}, ["failed"]),
        ({"addon.gd": "global_shader_parameter_add(name, 13, 0.0)"}, ["passed"]),
        ({"built in.tscn": 'script/source = "global_shader_parameter_add(\\"late\\", 13, 0.0)"'}, []),
    ],
)
def test_a_global_that_a_script_only_sets_is_still_missing(game, adding, status):
    files = {"a.gdshader": SHADER + "global uniform float late;", "a.gd": 'global_shader_parameter_set("late", 1.0)'}
    assert [found.status for found in game(files | adding)] == status


def test_a_global_texture_must_exist(game):
    settings = 'config_version=5\n[shader_globals]\nclouds={\n"type": "sampler2D",\n"value": "res://clouds.png"\n}\n'
    files = {"project.godot": settings, "a.gdshader": SHADER + "global uniform sampler2D clouds;"}
    assert [found.place for found in game(files)] == ["project.godot:3"]
    assert game(files | {"clouds.png": b"PNG"}) == []


def test_a_path_may_be_typed_in_another_case(game, monkeypatch):
    game({"Fx/b.gdshader": SHADER + '#include "c.gdshaderinc"\n', "Fx/c.gdshaderinc": ""})
    monkeypatch.setattr(os.path, "exists", lambda path: True)
    assert [(verdict.path, verdict.passed) for verdict in api.check("fx")] == [(Path("Fx/b.gdshader"), True)]


def test_a_project_within_a_folder_is_excluded_with_it(game):
    files = {"tests/inner/project.godot": "", "tests/inner/b.gdshader": WRONG}
    assert (len(game(files)), game(files, exclude="tests")) == (1, [])


def test_a_uid_outranks_a_path_that_also_exists(game):
    files = {"b.gdshader": "shader_type spatial;", "b.gdshader.uid": "uid://b", "a.gdshader.uid": "uid://a"}
    tuned = USES + "shader_parameter/speed = 2.0\n"
    (warning,) = game(files | {"m.tres": material(external("Shader", "a.gdshader", 1, "uid://b"), body=tuned)})
    assert "sets 'speed'" in warning.message


def test_another_projects_uid_does_not_count(game):
    files = {"inner/project.godot": "", "inner/b.gdshader": SHADER, "inner/b.gdshader.uid": "uid://b"}
    (problem,) = game(files | {"m.tres": material(external("Shader", "res://b.gdshader", 1, "uid://b"))})
    assert problem.code == "missing"


def test_a_binary_resource_that_may_have_moved_is_only_a_warning(game):
    uses = {"s.tscn": scene(external("Material", "old.material", 1, "uid://m"), body="", used='ExtResource("1")')}
    assert [found.status for found in game(uses)] == ["failed"]
    assert [found.status for found in game({"new.material": b"RSCC"})] == ["passed"]


def test_case_is_minded_where_the_system_does_not(game, monkeypatch):
    is_file = os.path.isfile
    monkeypatch.setattr(os.path, "isfile", lambda path: is_file(str(path).lower()))
    files = {"lib/b.gdshader": SHADER + '#include "C.gdshaderinc"\n', "lib/c.gdshaderinc": ""}
    found = game(files | {"m.tres": material(external("Shader", "res://Lib/b.gdshader", 1))})
    assert sorted(problem.code for problem in found) == ["missing", "shader"]


def test_a_material_brings_its_shader_and_only_that(game):
    files = {"a.gdshader": WRONG, "b.gdshader": WRONG, "looks/m.tres": material(OWN)}
    assert [problem.file for problem in game(files, "looks")] == [Path("a.gdshader")]
    assert [verdict.path for verdict in api.check("looks/m.tres")] == [Path("looks/m.tres"), Path("a.gdshader")]
    worn = scene(external("Material", "looks/m.tres", 1), body="", used='ExtResource("1")')
    assert [problem.file for problem in game(files | {"s.tscn": worn}, "s.tscn")] == [Path("a.gdshader")]


def test_outside_a_project_nothing_is_held_against_a_file(tmp_path):
    (tmp_path / "a.gdshader").write_text(SHADER + "global uniform float wind;")
    (tmp_path / "m.tres").write_text(material(external("Shader", "res://far/b.gdshader", 1)))
    assert [verdict.status for verdict in api.check(tmp_path)] == ["passed", "unjudged"]


def test_textures_that_name_each_other_end(game):
    loop = {
        f"{a}.tres": material(external("Texture2D", f"{b}.tres", 2), body="", type="AtlasTexture")
        for a, b in ("xy", "yx")
    }
    assert game(loop | {"m.tres": material(OWN, external("Texture2D", "x.tres", 2), body=USES + MAP)}) == []


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_linked_folders_are_followed_once(game, tmp_path_factory):
    (addon := tmp_path_factory.mktemp("addon")).joinpath("b.gdshader").write_text(WRONG)
    Path("addon").symlink_to(addon)
    Path("loop").symlink_to(".")
    assert [problem.file for problem in game({})] == [Path("addon/b.gdshader")]


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        ("void light() { DIFFUSE_LIGHT += LIGHT_COLOR; }", False),
        ("void sky() { COLOR = EYEDIR; }", False),
        ("ALBEDO *= 0.5;", False),
        ("if (TIME > 1.0) { return 2.0; }", False),
        ("#ifndef ONCE\n#define ONCE\nconst int A = 1;\n#endif", False),
        ("global uniform float only_if_included;", False),
        ("float f() { return speed; }", True),
        ("Wave first() { return waves[0]; }", True),
        ("uniform float a : A_HINT;", True),
        ("render_mode MODES;", True),
        ("#ifndef SIZE\n#error Define SIZE\n#endif", True),
        ("#if QUALITY > 1\nconst int A = 1;\n#endif", True),
        ("float f() {\n#ifdef A\nreturn 1.0;\n#endif\n#ifdef B\nreturn 2.0;\n#endif\n}", True),
        ("#ifdef FLAT\nvec2 f() {\n#else\nvec3 f() {\n#endif\nreturn vec2(1.0); }", True),
        ('#include "needy.gdshaderinc"', True),
    ],
)
def test_an_include_that_some_shader_could_use_passes(game, text, noted):
    assert game({"b.gdshaderinc": text + "\n", "needy.gdshaderinc": "float g() { return speed; }\n"}) == []
    assert bool(api.check("b.gdshaderinc")[0].notes) == noted


def test_an_error_in_an_include_is_told_once(game, shaderkit):
    user = SHADER + '#include "b.gdshaderinc"\n'
    game({"a.gdshader": user, "s.tscn": scene(embedded(user.replace('"', '\\"'))), "b.gdshaderinc": "float x = ;"})
    run = shaderkit("check")
    assert (run.err.count("error: "), run.out) == (1, "2 failed\n")


@pytest.mark.parametrize(
    ("settings", "platform", "asked", "reason"),
    [
        ("", "Linux", (), None),
        ("", "Android", (), None),
        ('renderer/rendering_method.mobile="gl_compatibility"', "Linux", (), None),
        ('renderer/rendering_method="gl_compatibility"', "Linux", ["mobile"], ""),
        ("", "Web", (), "The project's Web export uses gl_compatibility."),
        ('renderer/rendering_method.mobile="gl_compatibility"', "iOS", (), "iOS export uses gl_compatibility."),
        ("", "Linux", "gl_compatibility", "This is with --renderer gl_compatibility."),
    ],
)
def test_the_renderers_are_the_projects_its_exports_and_those_asked_for(game, settings, platform, asked, reason):
    files = {
        "project.godot": f"[rendering]\n{settings}\n",
        "export_presets.cfg": f'[preset.0]\r\nplatform="{platform}"',
    }
    found = game(files | {"s.tscn": scene(embedded(GATHER))}, renderers=asked)
    assert [(each.code, each.line, each.hint.endswith(reason)) for each in found] == [("renderer", 6, True)] * (
        reason is not None
    )


@pytest.mark.parametrize(
    ("settings", "platform", "asked", "reason"),
    [
        ('="GLES2"', "Android", ["gles2", "mobile"], ""),
        ('.pc="GLES2"', "", (), ""),
        ('="GLES3"', "HTML5", ["gl_compatibility"], None),
        ('="GLES3"', "", ["gles2"], " This is with --renderer gles2."),
        ('.Android="GLES2"', "iOS", (), None),
        ('.Android="GLES2"', "Android", (), " The project's Android export uses gles2."),
        ('.web="GLES2"', "HTML5", (), " The project's HTML5 export uses gles2."),
        ('.mobile="GLES2" .iOS="GLES3"', "iOS", (), None),
        ('="GLES2" .pc="GLES3"', "Linux/X11", (), None),
        ('="GLES2" .pc="GLES3"', "iOS", (), " The project's iOS export uses gles2."),
    ],
)
def test_a_godot_3_game_has_renderers_of_its_own(game, settings, platform, asked, reason):
    lines = "".join(f"quality/driver/driver_name{each}\n" for each in settings.split())
    files = {
        "project.godot": f"config_version=4\n[rendering]\n{lines}",
        "export_presets.cfg": f'[preset.0]\nplatform="{platform}"',
        "a.gdshader": "shader_type canvas_item;\nvoid fragment() { COLOR = textureGrad(TEXTURE, UV, UV, UV); }",
        "b.gdshaderinc": "const float B = 1.0;",
    }
    found = [(each.code, each.line, each.hint) for each in game(files, renderers=asked)]
    assert found == [("renderer", 2, f"Use textureLod().{reason}")] * (reason is not None)
    assert list(load_shader(Path("a.gdshader")).functions) == ["fragment"]


def test_gles2_is_not_applied_to_godot_4(game):
    assert game({"a.gdshader": GATHER}, renderers="gles2") == []
    assert api.check(renderers="gles2")[0].renderers == ("forward_plus",)


def test_a_wrong_option_is_refused(shaderkit):
    assert "Did you mean 'gl_compatibility'?" in shaderkit("check", "--renderer", "compatibility").err
    assert "cannot exclude '.'" in shaderkit("check", "--exclude", ".").err


@pytest.mark.parametrize("pattern", ["addons", "addons/", "res://addons/**", "addons\\fx", "./addons/fx", "b.*"])
def test_what_is_excluded_is_not_reported_even_through_a_material(game, pattern):
    files = {"addons/fx/b.gdshader": WRONG, "m.tres": material(external("Shader", "res://addons/fx/b.gdshader", 1))}
    assert (len(game(files)), game({}, exclude=pattern), game({}, Path.cwd(), exclude=pattern)) == (1, [], [])


def test_a_named_file_that_is_no_resource_fails(game):
    assert ["does not start with" in problem.cause for problem in game({"m.tres": ""}, "m.tres")] == [True]


def test_a_scene_may_be_large_but_not_past_the_limit(game, monkeypatch):
    mesh = f'[sub_resource type="ArrayMesh" id="big"]\ndata = PackedByteArray({"1, " * 2_000_000}1)\n'
    assert [problem.line for problem in game({"s.tscn": scene(mesh, embedded(WRONG))})] == [7]
    monkeypatch.setattr(scenes, "MAX_BYTES", 1 << 20)
    assert [problem.cause for problem in game({})] == ["larger than the limit of 1 MiB for a scene."]


@pytest.mark.parametrize(
    ("data", "status", "cause"),
    [
        (b"version https://git-lfs.github.com/spec/v1\n", "unreadable", "LFS"),
        (scene().encode("utf-16"), "failed", "UTF-16"),
    ],
)
def test_a_scene_that_could_hide_a_shader_is_not_passed_over(game, data, status, cause):
    (problem,) = game({"s.tscn": data})
    assert problem.status == status and cause in problem.cause


def test_files_are_read_a_number_of_times_that_is_linear(game, monkeypatch):
    reads, read = [], paths.read_bytes
    monkeypatch.setattr(paths, "read_bytes", lambda *given: reads.append(given) or read(*given))
    moved = {f"{number}.tres": material(external("Shader", "old.gdshader", 1, "uid://a")) for number in range(100)}
    assert game(moved | {"a.gdshader.uid": "uid://a"}) == []
    assert len(reads) < 3 * len(moved)


def test_the_reports(game, shaderkit, monkeypatch):
    stale = material(OWN, body=USES + "shader_parameter/<old>%&\x1b = 1.0\n")
    game({"m.tres": stale, "s.tscn": scene(embedded(WRONG)), "plain.tscn": "[gd_scene format=3]\n"})
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    for _ in range(2):  # the second run replaces the first one's files
        run = shaderkit("check", "--json", "out.json", "--junit", "out.xml")
    summary, warning, error = run.out.splitlines()
    assert (run.status, summary) == (1, "2 passed, 1 failed, 1 warning") and "\x1b" not in run.out + run.err
    assert warning.startswith("::warning file=m.tres,line=5,title=shaderkit value check::the material sets '<old>%25")
    assert error.startswith("::error file=s.tscn,line=4,title=shaderkit shader check::expected float")

    results = json.loads(Path("out.json").read_text())
    rows = [(each["file"], each["status"], len(each["problems"]), len(each["warnings"])) for each in results["files"]]
    assert rows == [("a.gdshader", "passed", 0, 0), ("m.tres", "passed", 0, 1), ("s.tscn", "failed", 1, 0)]
    assert (results["status"], results["files"][0]["renderers"]) == ("failed", ["forward_plus"])
    suite = ElementTree.parse("out.xml").getroot()[0]
    assert (suite.get("tests"), suite.get("failures")) == ("3", "1")
    assert "warning: m.tres:5" in suite[1].findtext("system-out") and "s.tscn:4" in suite[2].findtext("failure")
    assert shaderkit("check", "--json", "m.tres").status == 2 and Path("m.tres").read_text() == stale


def test_the_commit_hook_checks_the_whole_game_whatever_changed(game, shaderkit):
    hook = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())[0]
    assert hook["always_run"] and not hook["pass_filenames"]  # a deleted texture is in no list of files
    game({"m.tres": material(OWN)})
    assert shaderkit(*hook["entry"].split()[1:]).status == 0
    Path("a.gdshader").unlink()
    assert shaderkit(*hook["entry"].split()[1:]).status == 1
