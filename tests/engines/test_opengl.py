"""The exported HLSL, compiled by glslang and run by Mesa, draws what the emulator draws."""

import os

import pytest

from harness.godot import disagreements
from harness.opengl import comparisons, open_driver

pytestmark = pytest.mark.engine


@pytest.fixture(scope="module")
def gl():
    try:
        context = open_driver()
    except Exception as error:  # moderngl has no narrower one
        if os.environ.get("CI"):
            raise
        pytest.skip(f"no OpenGL through EGL ({error}): install the dev extra and run .ci/install-engines")
    yield context
    context.release()


@pytest.mark.parametrize(
    ("preset", "target", "settings"),
    [
        ("lake", "unity", {}),
        ("lake", "unity-urp", {"pixel_size": 3, "flow": 20}),
        ("water-classic", "unity", {}),
        ("water-classic", "unity-urp", {}),
        ("snowy-rock", "unity-urp", {}),
        ("snowy-rock", "unity-urp", {"space": "object", "snow_direction": (0.5, 1, -0.3), "metallic": 0.6}),
        ("snowy-rock", "unity-urp", {"snow": False, "top_amount": 0.5, "far_distance": 1}),
        ("rock-classic", "unity-urp", {}),
    ],
    ids=str,
)
def test_the_driver_draws_what_the_emulator_draws(gl, built, includes, preset, target, settings, tmp_path):
    for emulated, drawn in comparisons(gl, built(preset, target, **settings), target, includes, tmp_path):
        assert not disagreements(emulated, drawn)
