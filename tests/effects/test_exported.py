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
        for output in (surface.albedo, surface.smoothness, surface.metallic, np.asarray(surface.occluded)):
            assert output.min() >= -1e-6 and output.max() <= 1 + 1e-6, changes
        assert np.linalg.norm(surface.normal[surface.covered], axis=-1) == pytest.approx(1, abs=1e-4), changes


def test_water_is_finite_at_every_end_of_every_slider(built):
    effect, draw = drawing(built("lake"))
    assert [changes for changes in slider_ends(effect) if not np.isfinite(draw(changes)).all()] == []


@pytest.mark.parametrize(("preset", "count"), [("lake", 6), ("water-classic", 4), ("rock-classic", 6)])
def test_each_effect_reads_so_many_textures(built, monkeypatch, preset, count):
    assert len(reads(monkeypatch, built(preset), {})) == count


def reads(monkeypatch, folder, changes):
    """The number of pixels that make each read."""
    lanes, sample = [], lookups.sample
    with monkeypatch.context() as patch:
        patch.setattr(lookups, "sample", lambda map, uv, *lod: lanes.append(uv.shape[1]) or sample(map, uv, *lod))
        drawing(folder)[1](changes)
    return lanes


def test_rock_reads_only_the_projections_that_show_and_the_features_that_are_on(built, monkeypatch):
    def count(changes, **settings):
        lanes = reads(monkeypatch, built("snowy-rock", **settings), changes)
        return sum(max(lanes) if each == 1 else each for each in lanes) / max(lanes)  # 1 is the same for all

    bare = count({"snow": False, "mask": "uv"})
    masks = {mask: count({"mask": mask}) - bare for mask in ("none", "vertex", "uv", "above", "uv2")}
    assert masks == pytest.approx({"none": 3, "vertex": 3, "uv": 4, "above": 4, "uv2": 4})
    cheap = count({}, quality="cheap")
    assert cheap < count({"scatter": (0, 0)}) < bare + 3 < min(count({"top_amount": 0.5}), 12)
