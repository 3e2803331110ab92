import itertools
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy._core._multiarray_umath import __cpu_dispatch__, __cpu_features__

from toolkit.textures.noise import FEATURES, FRACTALS, KINDS, Noise, lattices, make_noise

PATTERNS = [(kind, "nearest") for kind in KINDS] + [("cellular", feature) for feature in FEATURES[1:]]
RECIPES = [
    Noise(kind, fractal=fractal, warp=warp, feature=feature)
    for (kind, feature), fractal, warp in itertools.product(PATTERNS, FRACTALS, (0, 1))
]
every_recipe = pytest.mark.parametrize(
    "recipe", RECIPES, ids=lambda noise: f"{noise.kind}-{noise.feature}-{noise.fractal}-warp{noise.warp}"
)


def steps(field):
    """For each axis, the mean step from each line to the next. The last one crosses the wrap."""
    return [np.abs(np.roll(lines, -1, 0) - lines).mean(1) for lines in (field, field.T)]


def is_seamless(field):
    """A seam makes a step far larger than those beside it, and a repeated edge texel a step of nothing."""
    return all(0.4 * step[[-2, 0]].min() < step[-1] < 1.6 * step[[-2, 0]].max() for step in steps(field))


def border_contrast(fields):
    """The spread of values within a sixteenth of the border, over the spread in the middle half."""
    height, width = fields.shape[1:]
    border = np.ones((height, width), bool)
    border[height // 16 : -(height // 16), width // 16 : -(width // 16)] = False
    return fields[:, border].std() / fields[:, height // 4 : -height // 4, width // 4 : -width // 4].std()


@every_recipe
@settings(max_examples=5)
@given(
    width=st.integers(48, 80).map(lambda half: 2 * half + 1),
    height=st.integers(96, 160),
    cells=st.integers(2, 4),
    stretch=st.sampled_from([1, 0.6, 2]),
    seed=st.integers(-(2**40), 2**40),
)
def test_the_step_across_the_wrap_is_like_those_inside(recipe, width, height, cells, stretch, seed):
    field = make_noise(replace(recipe, size=(width, height), cells=cells, octaves=2, stretch=stretch, seed=seed))
    assert field.shape == (height, width)
    assert is_seamless(field)


@every_recipe
def test_the_border_has_the_contrast_of_the_centre(recipe):
    recipe = replace(recipe, size=(97, 65), cells=20, octaves=2, range="fixed")
    fields = np.array([make_noise(replace(recipe, seed=10 * seed)) for seed in range(16)])
    assert border_contrast(fields) == pytest.approx(1, abs=0.05)


def test_those_measures_see_a_cut_a_repeated_edge_and_a_cross_fade():
    field = make_noise(Noise("perlin", (129, 97), cells=3, octaves=2))
    assert is_seamless(field)
    assert not is_seamless(field[:, :-9])
    assert not is_seamless(np.vstack([field, field[:1]]))
    fields = np.array([make_noise(Noise("perlin", (97, 65), 20, 2, range="fixed", seed=seed)) for seed in range(16)])
    share = np.clip(np.abs(np.linspace(-5, 5, 97)) - 4, 0, 1) / 2
    assert border_contrast(fields * (1 - share) + fields[::-1] * share) < 0.95


@pytest.mark.parametrize("kind", KINDS)
def test_threads_do_not_change_a_bit(monkeypatch, kind):
    monkeypatch.setattr("toolkit.textures.torus.TILE", 16)
    fields = []
    for threads in "1", "5":
        monkeypatch.setenv("SHADERKIT_THREADS", threads)
        fields.append(make_noise(Noise(kind, (523, 301), octaves=3, warp=0.5)))
    assert np.array_equal(*fields)


def test_the_cpus_vector_instructions_do_not_change_a_bit():
    """NumPy multiplies complex numbers with fused instructions where there are any."""
    recipe = Noise(size=(200, 131), cells=13, octaves=3)
    script = f"import sys, toolkit.textures.noise as n; sys.stdout.buffer.write(n.make_noise(n.{recipe}).tobytes())"
    plain = os.environ | {"NPY_DISABLE_CPU_FEATURES": " ".join(filter(__cpu_features__.get, __cpu_dispatch__))}
    made = subprocess.run([sys.executable, "-c", script], env=plain, capture_output=True, check=True).stdout
    assert made == make_noise(recipe).tobytes()


@pytest.mark.parametrize("kind", KINDS)
def test_size_changes_only_the_resolution(kind):
    small, large = (
        make_noise(Noise(kind, size, 3, 2, warp=0.5, range="fixed", seed=7)) for size in ((80, 60), (240, 180))
    )
    assert np.abs(large[1::3, 1::3] - small).mean() < 0.002
    assert np.abs(make_noise(Noise(kind, (80, 60), 3, 2, warp=0.5, range="fixed", seed=8)) - small).mean() > 0.03


@pytest.mark.parametrize("kind", KINDS)
def test_a_normalised_range_is_the_fixed_one_stretched(kind):
    full, fixed = (make_noise(Noise(kind, (65, 47), 4, range=mode)) for mode in ("normalized", "fixed"))
    assert (full.min(), full.max()) == (0, 1)
    assert 0 < fixed.min() < fixed.max() < 1
    assert np.allclose(full, (fixed - fixed.min()) / np.ptp(fixed), atol=1e-5)


def test_fractals_fold_each_octave_and_gain_weighs_it():
    base = Noise("perlin", (64, 48), 3, 1, range="fixed")
    first = make_noise(base)
    assert np.allclose(make_noise(replace(base, fractal="billow")), np.abs(2 * first - 1), atol=1e-6)
    assert np.allclose(make_noise(replace(base, fractal="ridged")), 1 - np.abs(2 * first - 1), atol=1e-6)
    second = 2 * make_noise(replace(base, octaves=2, gain=1)) - first
    assert np.allclose(make_noise(replace(base, octaves=2, gain=0.25)), (first + second / 4) / 1.25, atol=1e-6)
    assert steps(second)[0].mean() / steps(first)[0].mean() == pytest.approx(2, rel=0.35)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("stretch", [0.25, 1, 4])
def test_stretch_is_a_cells_width_over_its_height(kind, stretch):
    down, across = steps(make_noise(Noise(kind, (384, 256), round(24 / stretch**0.5), 1, stretch=stretch)))
    assert down.mean() / across.mean() == pytest.approx(stretch, rel=0.15)


@pytest.mark.parametrize("kind", KINDS)
def test_progress_only_rises(kind):
    heard = []
    make_noise(Noise(kind, (64, 64), 4, 3, warp=1), heard.append)
    assert heard == sorted(heard) and heard[-1] == 1


def test_octaves_finer_than_two_pixels_are_left_out():
    assert lattices(Noise(size=(64, 32), cells=8, octaves=9)) == [(8, 4), (16, 8), (32, 16)]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [(1, 1), (1, 9), (300, 2), (3, 3)])
def test_extreme_options_give_a_sound_field(kind, size):
    for options in {"cells": 4096, "warp": 8, "gain": 0}, {"cells": 1, "stretch": 100, "seed": -(2**64), "gain": 1}:
        field = make_noise(Noise(kind, size, **options))
        assert field.shape == size[::-1] and field.min() >= 0 and field.max() <= 1
