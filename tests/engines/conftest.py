import os
from functools import cache

import pytest

from harness.godot import RENDERING, import_project, make_project, version
from harness.hlsl import real_includes, write_stand_ins
from toolkit import api
from toolkit.builder.job import build

# The pictures are small, so compiling their shaders takes most of the time, and optimising them most of that.
os.environ.setdefault("GALLIVM_PERF", "no_aos_sampling,nopt")


@pytest.fixture(params=[None, *real_includes()], ids=lambda folder: folder.name if folder else "stand-ins")
def includes(request, tmp_path):
    """The folder of Unity's includes: our stand-ins, and then each real one."""
    return request.param or write_stand_ins(tmp_path / "stand-ins")


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    """Gives a project with a preset built and imported. Godot 4's renderers share one, since importing is slow."""

    @cache
    def project(preset, godot, settings):
        renderer = "godot3" if godot == 3 else "mobile"
        folder = make_project(tmp_path_factory.mktemp(preset), renderer, settings)
        build([preset], [f"godot{godot}"], folder, {"textures.stone.size": 64} if "rock" in preset else {})
        import_project(folder, renderer)
        return folder

    return lambda preset, renderer, settings=RENDERING: project(preset, version(renderer), settings)


@pytest.fixture(scope="session")
def playable(tmp_path_factory):
    """A Godot 4 project with the playable presets, and a scenic one that is switched to be so."""
    folder = make_project(tmp_path_factory.mktemp("playable"), "mobile")
    switched = api.new_preset(folder / "switched.toml", extend="pixel-pond", settings={"style": "playable"})
    build(["pool", switched, "island", "stream"], ["godot4"], folder)
    import_project(folder, "mobile")
    return folder
