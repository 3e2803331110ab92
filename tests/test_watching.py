import queue
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.builder.games import TINY_ROCK, change, godot_game, own_preset, tune, values, write
from toolkit import api
from toolkit.watching import files_of, polls


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    godot_game()


def watcher(*presets):
    """Gives a function that says which files have changed since it was last called."""
    looks = polls(lambda: files_of(presets))
    next(looks)
    return lambda: [file.name for _ in range(3) for file in next(looks)]


def test_it_notices_each_file_that_a_preset_rests_on_and_no_other():
    folder = api.new_effect("mist", domain="canvas")
    parent = write("looks/base.toml", 'effect = "mist"\n[textures.noise]\nimage = "art/noise.png"\n')
    own_preset("fog", 'extend = "../looks/base.toml"\n')
    api.init("fog")
    changed = watcher()
    for file in (parent, folder / "effect.glsl", folder / "effect.toml", Path("shaderkit.toml")):
        write(file, file.read_text() + "\n")
        assert changed() == [file.name]
    write("looks/art/noise.png", "made later")
    assert changed() == ["noise.png"]
    write(folder / "godot4/extra.gd", "extends Node")
    assert changed() == ["godot4"]
    for file in ("shaderkit-presets/mist.toml", "shaderkit-presets/.fog.toml.swp", "level.tscn"):
        write(file, "something else")
    assert changed() == []


def test_it_notices_a_preset_that_takes_a_built_in_ones_place():
    changed = watcher("lake")
    file = own_preset("lake", 'extend = "lake"')
    assert changed() == ["shaderkit-presets"]
    write("draft", 'extend = "pool"').replace(file)  # as editors save
    assert changed() == ["lake.toml"]


def test_it_notices_what_mends_a_mistake():
    folder = api.new_effect("mist", domain="canvas")
    change(folder / "effect.glsl", "// Runs", '#include "fog.glsl"\n// Runs')
    changed = watcher("mist", "haze")
    own_preset("haze", "extend = ")
    assert changed()
    own_preset("haze", 'extend = "lake"')
    assert changed() == ["haze.toml"]
    write("shaderkit-effects/include/fog.glsl", "")
    assert changed()
    write("shaderkit-effects/include/fog.glsl", "// thick")
    assert changed() == ["fog.glsl"]


def test_a_file_that_is_still_being_written_is_waited_for():
    file = own_preset()
    looks = polls(lambda: {file})
    for length in range(4):
        assert next(looks) == []
        write(file, "#" * length)
    assert [next(looks), next(looks)] == [[], [file]]


def test_the_command_builds_again_and_outlives_a_mistake_and_a_conflict():
    file, lines = own_preset(), queue.Queue()
    command = sys.executable, "-m", "toolkit", "build", "crag", "--watch", "--force"
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        threading.Thread(target=lambda: [*map(lines.put, process.stdout)], daemon=True).start()

        def said():
            return "".join(iter(lambda: lines.get(timeout=120), "Watching for changes. Press Ctrl+C to stop.\n"))

        try:
            assert "built" in said()
            write(file, TINY_ROCK.replace("0.25", "5"))
            assert "crag.toml:4: snow_amount must be" in said()
            write(file, TINY_ROCK.replace("0.25", "0.5"))
            assert "wrote crag.tres" in said() and values("shaderkit/crag")["snow_amount"] == 0.5
            tune("shaderkit/crag", "snow_amount", 0.125)
            write(file, TINY_ROCK)
            assert "would be lost" in said() and values("shaderkit/crag")["snow_amount"] == 0.125
        finally:
            process.terminate()


def test_check_does_not_go_with_it(shaderkit):
    assert "does not go with --watch" in shaderkit("build", "lake", "--watch", "--check").err
