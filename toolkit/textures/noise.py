"""Fractal noise that tiles: a recipe, its table of options, and the field that it makes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from toolkit.arrays import Floats
from toolkit.files.images import MAX_SIDE, Size, parse_size
from toolkit.parameters import Values, check_values
from toolkit.textures import lattice, simplex
from toolkit.textures.filters import displace, fill_rows
from toolkit.textures.recipes import option, table_of
from toolkit.workers import Progress, part, silent, strips, thread_map

KINDS = ("opensimplex", "perlin", "value", "cellular")
FRACTALS = ("fbm", "ridged", "billow")
FEATURES = ("nearest", "second", "edges")
RANGES = ("normalized", "fixed")


@dataclass(frozen=True)
class Noise:
    kind: str = option("choice", "opensimplex", "The noise of each octave", choices=KINDS)
    size: tuple[int, int] = option("int", (1024, 1024), "Pixels a side, or WIDTHxHEIGHT", 1, MAX_SIDE)
    cells: int = option("int", 8, "Features of the first octave across the image", 1, 4096)
    octaves: int = option("int", 5, "Layers of detail, each twice as fine as the last", 1, 16)
    fractal: str = option("choice", "fbm", "Plain, or folded into ridges or billows", choices=FRACTALS)
    gain: float = option("float", 0.5, "Strength of each octave against the one before")
    warp: float = option("float", 0.0, "Swirls the pattern: 1 moves it by up to half a cell", 0, 8)
    stretch: float = option("float", 1.0, "A cell's width over its height: for ripples and strata", 0.01, 100)
    feature: str = option("choice", "nearest", "Which distance cellular noise shows", choices=FEATURES)
    range: str = option("choice", "normalized", "Fill black to white, or keep one scale for all seeds", choices=RANGES)
    seed: int = option("int", 0, "Picks one of the possible patterns", -(2**64), 2**64)


NOISE_PARAMETERS = table_of(Noise, size=Noise.size[0])
SEED = next(row for row in NOISE_PARAMETERS if row.name == "seed")


def noise_from_table(typed: Mapping[str, object]) -> Noise:
    """The checked recipe for the options that a preset or a command line gives."""
    values: Values = check_values(NOISE_PARAMETERS, {name: typed[name] for name in typed if name != "size"})
    return Noise(**{**values, "size": parse_size(typed.get("size", values["size"]))})


def make_noise(noise: Noise, progress: Progress = silent) -> Floats:
    """Float32 (height, width) from 0 to 1."""
    summing = part(progress, 0, 0.5 if noise.warp else 1)
    set_up = 0.8 if noise.kind == "opensimplex" else 0  # most of its time goes on setting its octaves up
    field = np.empty(noise.size[::-1], np.float32)
    fill_rows(field, noise_rows(noise, part(summing, 0, set_up)), part(summing, set_up, 1), pixels=1 << 17)
    if noise.warp:
        field = _warp(field, noise, part(progress, 0.5, 1))
    _fit_range(field, noise.range)
    return field


def lattices(noise: Noise) -> list[Size]:
    """Cells across and down for each octave. Octaves with under two pixels to a cell would only alias."""
    width, height = noise.size
    across = min(noise.cells, width)
    down = min(max(round(across * noise.stretch * height / width), 1), height)
    finer = [(across << octave, down << octave) for octave in range(noise.octaves)]
    return [(x, y) for x, y in finer if 2 * x <= width and 2 * y <= height] or finer[:1]


def _octave(noise: Noise, cells: Size, index: int, progress: Progress) -> lattice.Octave:
    key = f"{noise.seed} octave {index}"
    match noise.kind:
        case "perlin":
            return lattice.perlin(noise.size, cells, key)
        case "value":
            return lattice.value(noise.size, cells, key)
        case "cellular":
            return lattice.cellular(noise.size, cells, key, noise.feature)
        case _:
            return simplex.opensimplex(noise.size, cells, noise.seed + index, progress)


def noise_rows(noise: Noise, progress: Progress = silent) -> lattice.Octave:
    """Gives any rows of the weighted mean of the shaped octaves, from -1 to 1, before warp and range."""
    grids = lattices(noise)
    marks = [1 / 4**left for left in range(len(grids), -1, -1)]  # each takes four times as long as the one before
    octaves = [_octave(noise, cells, i, part(progress, marks[i], marks[i + 1])) for i, cells in enumerate(grids)]
    weights = [noise.gain**index for index in range(len(octaves))]
    start, scale = {"fbm": (0, 1), "ridged": (1, -2), "billow": (-1, 2)}[noise.fractal]

    @lattice.unbuffered()
    def total(rows: slice) -> Floats:
        field = np.full((rows.stop - rows.start, noise.size[0]), start, np.float32)
        for octave, weight in zip(octaves, weights, strict=True):
            values = octave(rows)
            if noise.fractal != "fbm":
                np.abs(values, out=values)
            values *= scale * weight / sum(weights)
            field += values
        return field

    return total


def _warp(field: Floats, noise: Noise, progress: Progress) -> Floats:
    """The field, read at places that two more periodic noises push about. So it still tiles."""
    across, down = cells = lattices(noise)[0]

    def push(axis: int) -> lattice.Octave:
        coarse = lattice.perlin(noise.size, cells, f"{noise.seed} warp {axis}")
        fine = lattice.perlin(noise.size, (2 * across, 2 * down), f"{noise.seed} fine warp {axis}")
        pixels = noise.warp * noise.size[axis] / cells[axis]
        return lambda rows: coarse(rows) * (0.4 * pixels) + fine(rows) * (0.1 * pixels)

    return displace(field, push(0), push(1), progress)


def _fit_range(field: Floats, mode: str) -> None:
    runs = strips(len(field), field.shape[1], pixels=1 << 18)
    low, high = -1.0, 1.0
    if mode == "normalized":
        lows, highs = zip(*thread_map(lambda rows: (field[rows].min(), field[rows].max()), runs), strict=True)
        if min(lows) < max(highs):
            low, high = min(lows), max(highs)

    def fit(rows: slice) -> None:
        values = field[rows]
        values -= low
        values /= high - low
        np.clip(values, 0, 1, out=values)

    thread_map(fit, runs)
