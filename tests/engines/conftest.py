import os
from functools import cache

import pytest

from harness.folders import STYLES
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


@pytest.fixture(scope="session")
def imported(tmp_path_factory):
    """Gives a project with presets built and imported. Importing is slow, so tests share it, and may only add to it."""

    @cache
    def project(godot, presets, settings):
        renderer = "godot3" if godot == 3 else "mobile"
        folder = make_project(tmp_path_factory.mktemp("imported"), renderer, settings)
        build(presets, [f"godot{godot}"], folder, {"textures.stone.size": 128} if "snowy-rock" in presets else {})
        import_project(folder, renderer)
        return folder

    return lambda renderer, presets=STYLES, settings=RENDERING: project(version(renderer), presets, settings)


@pytest.fixture(scope="session")
def playable(tmp_path_factory):
    """A Godot 4 project with the playable presets, and a scenic one that is switched to be so."""
    folder = make_project(tmp_path_factory.mktemp("playable"), "mobile")
    switched = api.new_preset(folder / "switched.toml", extend="pixel-pond", settings={"style": "playable"})
    build(["pool", switched, "island", "stream"], ["godot4"], folder)
    import_project(folder, "mobile")
    return folder
