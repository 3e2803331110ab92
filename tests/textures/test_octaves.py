"""Each fast kernel against the plain definition of its noise."""

import itertools
import math

import numpy as np
import pytest
from opensimplex import OpenSimplex
from opensimplex.constants import GRADIENTS4, NORM_CONSTANT4, SQUISH_CONSTANT4, STRETCH_CONSTANT4

from toolkit.textures import lattice
from toolkit.textures.simplex import opensimplex, torus
from toolkit.textures.torus import Circle, noise_on_torus
from toolkit.workers import silent


@pytest.mark.parametrize(
    ("size", "cells", "seed"),
    [
        ((257, 131), (8, 4), 0),
        ((64, 97), (1, 1), 1),
        ((401, 300), (24, 37), -5),  # interpolated from the fewest samples to a cell
        ((90, 333), (40, 3), 2**40),  # sampled at each column
        ((2048, 16), (128, 8), 4),
    ],
)
def test_opensimplex_is_within_half_a_level_of_the_librarys_noise4(size, cells, seed):
    ours, library = opensimplex(size, cells, seed)(slice(0, size[1])), OpenSimplex(seed)

    def on_circle(pixel, axis):
        angle = math.tau * ((pixel + 0.5) / size[axis] + torus(size, cells, seed)[axis].phase)
        return cells[axis] / math.tau * math.cos(angle), cells[axis] / math.tau * math.sin(angle)

    columns, rows = np.random.default_rng(0).integers(size, size=(600, 2)).T
    theirs = [library.noise4(*on_circle(x, 0), *on_circle(y, 1)) for x, y in zip(columns, rows, strict=True)]
    assert np.abs(ours[rows, columns] - theirs).max() * 255 / 2 < 0.5  # -1 to 1 spans 255 levels
    assert np.std(theirs) > 0.05


@pytest.mark.parametrize(
    ("cells", "samples"),
    [((1, 2), (1, 1)), ((3, 7), (20, 16)), ((9, 14), (45, 14)), ((40, 25), (80, 51)), ((60, 44), (60, 44))],
)
def test_each_vertex_is_stamped_once_on_every_sample_in_its_reach(monkeypatch, cells, samples):
    monkeypatch.setattr("toolkit.textures.torus.TILE", 7)
    monkeypatch.setattr("toolkit.textures.torus.FEWEST", 1)
    across, down = map(Circle, cells, samples, (0.3, 0.875))
    permutation = OpenSimplex(3)._perm
    points = np.concatenate(np.broadcast_arrays(across.points[:, None], down.points[:, :, None])).astype(float)
    cell, expected = np.floor(points + STRETCH_CONSTANT4 * points.sum(0)).astype(int), 0
    for step in itertools.product(range(-1, 3), repeat=4):
        vertex, hashed = cell + np.reshape(step, (4, 1, 1)), 0
        for coordinate in vertex:
            hashed = permutation[(hashed + coordinate) % 256]
        offset = points - vertex - SQUISH_CONSTANT4 * vertex.sum(0)
        ramp = sum(GRADIENTS4[(hashed & 0xFC) + axis] * offset[axis] for axis in range(4))
        expected += np.maximum(2 - (offset**2).sum(0), 0) ** 4 * ramp / NORM_CONSTANT4
    assert np.abs(noise_on_torus(across, down, permutation, silent) - expected).max() < 5e-6


def places(size, cells, key):
    """Each pixel's place on the lattice, as complex numbers."""
    shift = lattice.uniform(f"{key} shift", 2)
    x, y = ((np.arange(size[axis]) + 0.5) * cells[axis] / size[axis] + shift[axis] for axis in (0, 1))
    return x + 1j * y[:, None]


def test_perlin_is_the_faded_sum_of_four_gradients():
    size, cells = (61, 44), (5, 3)
    place, (across, down) = places(size, cells, "a"), lattice.uniform("a", 2, 3, 5) - 0.5
    gradients, expected = np.exp(1j * np.arctan2(down, across)), 0
    for step in 0, 1, 1j, 1 + 1j:
        corner = np.floor(place.real) + 1j * np.floor(place.imag) + step
        offset = place - corner
        weight = math.prod(1 - (6 * t**5 - 15 * t**4 + 10 * t**3) for t in (abs(offset.real), abs(offset.imag)))
        expected += weight * (gradients[corner.imag.astype(int) % 3, corner.real.astype(int) % 5] * offset.conj()).real
    assert np.allclose(lattice.perlin(size, cells, "a")(slice(0, 44)), expected * math.sqrt(2), atol=1e-3)


@pytest.mark.parametrize("cells", [(1, 1), (2, 5), (9, 7)])
@pytest.mark.parametrize("feature", lattice.CELLULAR_SPANS)
def test_cellular_finds_the_nearest_of_all_points(feature, cells):
    size = 61, 44
    jitter = 0.5 + lattice.JITTER * (lattice.uniform("a", 2, cells[1], cells[0]) - 0.5)
    rows, columns = np.mgrid[-3 : cells[1] + 4, -3 : cells[0] + 4].reshape(2, -1)
    x, y = jitter[:, rows % cells[1], columns % cells[0]] + (columns, rows)
    first, second = np.sort(np.abs(places(size, cells, "a") - (x + 1j * y)[:, None, None]), axis=0)[:2]
    expected = {"nearest": first, "second": second, "edges": second - first}[feature]
    octave = lattice.cellular(size, cells, "a", feature)
    ours = np.vstack([octave(slice(0, 9)), octave(slice(9, 44))])
    assert np.allclose((ours + 1) / 2 * lattice.CELLULAR_SPANS[feature], expected, atol=1e-5)
