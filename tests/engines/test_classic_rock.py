"""The classic rock against the tutorial's formulas, drawn by real Godot."""

import numpy as np
import pytest

from harness.godot import RENDERERS, Job, draw
from tests.effects.classic_rock import CASES, GREY
from toolkit.arrays import linear_to_srgb
from toolkit.textures.sampling import Texture

pytestmark = pytest.mark.engine


@pytest.mark.parametrize("renderer", RENDERERS)
def test_the_albedo_is_the_tutorials(imported, renderer):
    project = imported(renderer)
    # Compatibility hands the shader sRGB and takes sRGB back, as a Gamma project in Unity does.
    gamma = renderer == "gl_compatibility"
    grey = np.full(3, GREY) if gamma else linear_to_srgb(np.full(3, GREY))
    stone = {"albedo": Texture(np.float32([[[*grey, 1]]]))}
    jobs = [Job("res://rock-classic/rock-classic.tres", scene, stone | typed) for scene, typed, _ in CASES.values()]
    for (name, (_, _, albedo)), surface in zip(CASES.items(), draw(project, renderer, jobs), strict=True):
        shown = linear_to_srgb(surface.albedo[2, 2]) if gamma else surface.albedo[2, 2]
        assert surface.covered[2, 2] and shown == pytest.approx(np.clip(albedo, 0, 1), abs=0.01), name
