import dataclasses
import inspect
import subprocess
import sys
import typing
from pathlib import Path

import pytest
import typer

from tests.builder.games import TINY_ROCK, change, contents, own_preset, tune, unity_game, write
from toolkit import api
from toolkit.cli import make_app
from toolkit.cli.commands import COMMANDS
from toolkit.files.images import read_image
from toolkit.options import NoiseOptions, NormalOptions, SnowOptions
from toolkit.snow.recipe import BAKE_PARAMETERS
from toolkit.textures.noise import NOISE_PARAMETERS
from toolkit.textures.normals import NORMAL_PARAMETERS

PAGE = Path(__file__).parent.parent / "docs" / "api.md"
PUBLIC = {name: getattr(api, name) for name in api.__all__}
RED = "shader_type canvas_item;\nuniform float red = 0.0;\nvoid fragment() {\n\tCOLOR = vec4(red, 0.0, 0.0, 1.0);\n}\n"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def keywords(function):
    names = set(inspect.signature(function).parameters)
    if "options" in names:
        (options,) = typing.get_args(function.__annotations__["options"])
        names = names - {"options"} | options.__optional_keys__
    return names


def test_the_page_names_every_public_name_field_and_keyword():
    page = PAGE.read_text(encoding="utf-8")
    for name, thing in PUBLIC.items():
        assert f"`{name}" in page
        rows = " ".join(line for line in page.splitlines() if line.startswith(f"| `{name}"))
        if dataclasses.is_dataclass(thing):
            assert all(f"`{field.name}`" in rows for field in dataclasses.fields(thing)), name
        elif inspect.isfunction(thing):
            assert thing.__doc__ and all(keyword in rows for keyword in keywords(thing)), name


@pytest.mark.parametrize("name", [name for name in PUBLIC if inspect.isfunction(PUBLIC[name]) and name != "watch"])
def test_a_function_takes_the_options_of_its_command(name):
    (words,) = [words.split() for words, (function, _) in COMMANDS.items() if function is PUBLIC[name]]
    command = typer.main.get_command(make_app(words))
    for word in words:
        command = command.commands[word]
    reports = {"verify": {"json", "junit", "report"}, "check": {"json", "junit"}, "build": {"watch"}}
    reports |= {name: {"as_json"} for name in ("list_presets", "show_preset", "list_effects")}
    assert keywords(PUBLIC[name]) | reports.get(name, set()) == {one.name for one in command.params}


@pytest.mark.parametrize(
    ("options", "table", "in_words"),
    [
        (NoiseOptions, (*NOISE_PARAMETERS, *NORMAL_PARAMETERS), set()),
        (NormalOptions, NORMAL_PARAMETERS, {"smooth"}),
        (SnowOptions, BAKE_PARAMETERS, {"size", "up", "extent", "height", "wrap"}),
    ],
)
def test_an_option_that_is_also_a_preset_key_shows_that_keys_default_and_choices(options, table, in_words):
    rows = [row for row in table if row.name in options.__annotations__.keys() - in_words]
    assert rows
    for row in rows:
        hint, option = typing.get_args(options.__annotations__[row.name])
        assert option.otherwise == row.default, row.name
        assert not row.choices or set(typing.get_args(hint)) == set(row.choices), row.name


def test_every_public_name_is_there_in_a_new_process():
    subprocess.run([sys.executable, "-c", "from toolkit.api import *; Built, Setting, ConflictError"], check=True)
    assert not hasattr(api, "Plan")


@pytest.mark.parametrize(
    ("command", "call"),
    [
        ("noise --size 24x16 --kind value", lambda out: api.noise(output=out, size=(24, 16), kind="value")),
        ("normal h.png --green down", lambda out: api.normal("h.png", output=out, green="down")),
        ("snow h.png --rays 2 --shelter-only", lambda out: api.snow("h.png", output=out, rays=2, shelter_only=True)),
        ("preview h.png --size 30", lambda out: api.preview(Path("h.png"), output=out, size=30)),
    ],
)
def test_a_function_writes_what_its_command_writes(shaderkit, command, call):
    api.noise(output="h.png", size=32, cells=2, bits=16)
    assert shaderkit(*command.split(), "-o", "command.png").status == 0
    assert call("function.png").read_bytes() == Path("command.png").read_bytes()


def test_a_warning_points_at_the_caller_and_bad_input_raises():
    with pytest.warns(api.ShaderkitWarning, match="no effect") as caught:
        api.noise(output="n.png", size=8, depth=0.1)
    assert caught[0].filename == __file__
    with pytest.raises(api.ShaderkitError, match="Did you mean 'octaves'"):
        api.noise(output="other.png", octavs=2)
    assert list(contents()) == ["n.png"]


def test_a_warning_from_deep_in_a_job_points_at_the_caller_too(capsys):
    own_preset(text='effect = "rock"\n[textures.snow_noise]\nseed = 4')
    with pytest.warns(api.ShaderkitWarning, match="took out") as caught:
        api.set_preset("crag", {"textures.snow_noise.image": "n.png"})
    assert [one.filename for one in caught] == [__file__] and capsys.readouterr() == ("", "")


def test_check_and_render():
    write("good.gdshader", RED)
    write("wrong.gdshader", RED.replace("vec4(red", "vec4(rde"))
    good, wrong, gone = api.check("good.gdshader", "wrong.gdshader", Path("gone.gdshader"))
    assert [one.status for one in (good, wrong, gone)] == ["passed", "failed", "unreadable"]
    assert [(one.file.name, one.line) for one in wrong.problems] == [("wrong.gdshader", 4)]
    picture = api.render("good.gdshader", output="red.png", size=2, settings={"red": 1})
    assert read_image(picture)[0, 0].tolist() == [1, 0, 0, 1]
    assert api.check() == [good, wrong]
    for arguments in ({"renderers": "vulkan"}, {"godot": 5}):
        with pytest.raises(api.ShaderkitError):
            api.check("good.gdshader", **arguments)


def test_the_daily_loop():
    unity_game()
    small = {"textures.noise.size": (16, 8), "textures.noise2.size": 8}
    file = api.new_preset("pond", extend="water-classic", settings=small)
    assert api.list_presets()[0].file == file and api.init("pond").name == "shaderkit.toml"
    assert [one.passed for one in api.verify()] == [False]
    (built,) = api.build()
    assert built.new and built.target == "unity" and "pond.mat" in built.written
    assert api.build("pond", targets="unity", check=True)[0].up_to_date
    assert api.verify() == [api.Verdict(built.folder)]

    change(built.folder / "pond.cginc", ";", "")
    (verdict,) = api.verify(built.folder)
    assert verdict.status == "failed" and verdict.problems[0].file.name == "pond.cginc" and verdict.problems[0].line
    with pytest.raises(api.ConflictError) as caught:
        api.build()
    assert [(one.file.name, one.kind) for one in caught.value.conflicts] == [("pond.cginc", "edited")]


def test_presets():
    file = own_preset().resolve()
    api.build("crag", targets=["unity"])
    tune("out/crag", "wetness", 0.375)
    assert api.diff_presets("crag", "out/crag") == api.pull_preset("crag") == [api.Difference("wetness", 0.125, 0.375)]
    assert api.set_preset("crag", {"snow_color": (1, 0, 0), "textures.albedo.image": Path("a.png")}, unset="wetness")
    shown = {one.key: (one.value, one.origin) for one in api.show_preset("crag")}
    assert shown["snow_color"] == ("#ff0000", "crag.toml") and shown["wetness"][1] == "default"
    own_preset("tor", TINY_ROCK.replace("0.125", "9"))
    crag, tor = api.check_presets()
    assert "a.png" in crag.problems[0].message and not crag.passed
    assert (tor.problems[0].file.resolve(), tor.problems[0].line) == (file.with_name("tor.toml"), 5)
    assert api.remove_preset("crag") == file and not file.exists()
