"""What the exported text of the default styles must do where a picture from Godot, which clamps, cannot show it."""

import random

import numpy as np
import pytest

from harness.scenes import pattern, placed, seen
from toolkit.builder.record import read_record
from toolkit.emulator import lookups
from toolkit.raster.scenes import CanvasScene
from toolkit.shapes.solids import sphere
from toolkit.targets import find_target

SHORE = CanvasScene(pattern(24, 40), (0, 0, 24, 40), time=3)
BALL = seen(sphere(cells=3), placed(0.3, at=(1, 2, 3)), (16, 12))


def drawing(folder):
    effect = read_record(folder).effect
    export = find_target("godot4").read(folder, folder.name, effect)
    return effect, lambda changes: export.draw(SHORE if effect.name == "water" else BALL, changes, {})["Godot 4"]


def slider_ends(effect):
    """Each end of each slider alone, then seeded corners with every slider at an end."""
    ends = {
        row.name: row.choices or ((False, True) if row.kind == "bool" else _extremes(row))
        for row in effect.parameters
        if row.scope == "material"
    }
    dice = random.Random(1)
    alone = [{name: end} for name in ends for end in ends[name]]
    return alone + [{name: dice.choice(ends[name]) for name in ends} for _ in range(60)]


def _extremes(row):
    ends = (row.low, row.high, 0) if row.low < 0 else (row.low, row.high)
    return [(end,) * len(row.default) if isinstance(row.default, tuple) else end for end in ends]


def test_rock_is_finite_and_within_0_to_1_at_every_end_of_every_slider(built):
    effect, draw = drawing(built("snowy-rock"))
    for changes in slider_ends(effect):
        surface = draw(changes)
        assert surface.covered.any() and np.isfinite(surface.position).all(), changes
        for output in (surface.albedo, surface.smoothness, surface.metallic):
            assert output.min() >= -1e-6 and output.max() <= 1 + 1e-6, changes
        assert np.linalg.norm(surface.normal[surface.covered], axis=-1) == pytest.approx(1, abs=1e-4), changes


def test_water_is_finite_at_every_end_of_every_slider(built):
    effect, draw = drawing(built("lake"))
    assert [changes for changes in slider_ends(effect) if not np.isfinite(draw(changes)).all()] == []


@pytest.mark.parametrize(
    ("preset", "changes", "count"),
    [
        ("lake", {}, 6),
        ("water-classic", {}, 4),
        ("rock-classic", {}, 6),
        ("snowy-rock", {"snow": False, "mask": "uv"}, 6),
        ("snowy-rock", {}, 9),
        ("snowy-rock", {"mask": "vertex"}, 9),
        ("snowy-rock", {"mask": "uv"}, 10),
        ("snowy-rock", {"mask": "above"}, 10),
        ("snowy-rock", {"mask": "uv2"}, 10),
    ],
)
def test_only_the_features_that_are_on_read_textures(built, monkeypatch, preset, changes, count):
    _, draw = drawing(built(preset))
    reads, sample = [], lookups.sample
    monkeypatch.setattr(lookups, "sample", lambda *arguments: reads.append(1) or sample(*arguments))
    draw(changes)
    assert len(reads) == count
