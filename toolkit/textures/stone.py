"""A stone material that tiles: fractured faces, beds, cracks and grain, and the colours that weather gives them."""

import math
from dataclasses import dataclass

import numpy as np

from toolkit.arrays import Floats, mix, saturate, smoothstep
from toolkit.textures import fractures
from toolkit.textures.filters import blur, displace, fill_rows
from toolkit.textures.lattice import uniform
from toolkit.textures.noise import SEED, Noise, make_noise
from toolkit.textures.normals import normal_map
from toolkit.textures.recipes import option, table_of


@dataclass(frozen=True)
class Stone:
    size: int = option("int", 1024, "Pixels a side", 16, 4096)
    seed: int = option("int", 0, SEED.meaning, SEED.low, SEED.high)
    cells: int = option("int", 5, "The largest slabs across the tile", 2, 12)
    facets: float = option("float", 0.7, "From worn and rounded to freshly broken")
    cracks: float = option("float", 0.5, "How many cracks there are")
    strata: float = option("float", 0.2, "From massive rock to level beds")
    grain: float = option("float", 0.5, "Roughness and the speckle of crystals")
    pits: float = option("float", 0.1, "Small holes, as in limestone and lava")
    depth: float = option("float", 0.08, "The relief in the normal map, as a share of the tile's width")
    dark: tuple[float, ...] = option("color", (0.27, 0.26, 0.25, 1.0), "The low end of the colour ramp")
    mid: tuple[float, ...] = option("color", (0.48, 0.47, 0.44, 1.0), "The middle of the colour ramp")
    light: tuple[float, ...] = option("color", (0.70, 0.68, 0.64, 1.0), "The high end of the colour ramp")
    stain: float = option("float", 0.35, "Mineral stains and streaks")
    stain_color: tuple[float, ...] = option("color", (0.54, 0.42, 0.28, 1.0), "The colour of the stains")
    lichen: float = option("float", 0.2, "How much lichen grows on it")
    lichen_color: tuple[float, ...] = option("color", (0.65, 0.66, 0.56, 1.0), "The colour of the lichen")


@dataclass(frozen=True, eq=False)
class StoneMaps:
    albedo: Floats  # (size, size, 3) sRGB
    height: Floats  # (size, size) from 0 to 1
    normal: Floats  # (size, size, 3) from 0 to 1, green up


STONE_PARAMETERS = table_of(Stone)


def make_stone(stone: Stone) -> StoneMaps:
    relief, marks = _faces(stone)
    ledges, bands = _beds(stone, marks)
    relief += ledges
    grit = _noise(stone, "grit", 48, 4, gain=0.75)
    relief += _noise(stone, "lumps", 14, 4) * 0.003 + grit * (0.0003 + 0.0009 * stone.grain)
    cracks = fractures.cracks(stone.size, round(stone.cracks * 20), str(stone.seed), _dip(stone))
    cracks *= smoothstep(-1.0, 0.1, marks + 0.3 * grit)  # they close up in some faces, and open again beyond
    holes = np.maximum(cracks, _pits(stone, grit))
    relief -= holes * 0.0014 + blur(cracks, stone.size / 300) * 0.01
    albedo = _paint(stone, relief, marks, bands, grit, holes)
    height = (relief - relief.min()) / np.ptp(relief)
    return StoneMaps(albedo, height, normal_map(height, stone.depth))


def _noise(stone: Stone, name: str, cells: int, octaves: int, gain: float = 0.5, stretch: float = 1.0) -> Floats:
    return field_noise(stone.size, stone.seed, name, cells, octaves, gain, stretch)


def field_noise(size: int, seed: int, name: str, cells: int, octaves: int, gain: float, stretch: float) -> Floats:
    """Noise about 0, mostly within -1 to 1. What is too fine for the tile's size averages out to nothing."""
    seed = int(uniform(f"{seed} {name}", 1)[0] * 2**16)
    fine = sum(2 * max(stretch, 1) * (cells << octave) <= size for octave in range(octaves))
    if not fine:
        return np.zeros((size, size), np.float32)
    recipe = Noise("perlin", (size, size), cells, fine, gain=gain, stretch=stretch, range="fixed", seed=seed)
    return (make_noise(recipe) - 0.5) * (2.5 * sum(gain**octave for octave in range(fine)))


def _dip(stone: Stone) -> float:
    """The angle at which slabs lie. Beds are level, since they must meet themselves across the tile."""
    return -0.5 * (1 - stone.strata) ** 2


def _faces(stone: Stone) -> tuple[Floats, Floats]:
    """Slabs, the flakes on them and the chips on those: their heights, and a number from -1 to 1 for each face."""
    size = stone.size
    relief, marks = np.zeros((2, size, size), np.float32)
    for level, (scale, rise, tint) in enumerate([(1, 1.0, 1.0), (2.4, 0.8, 0.8), (6.5, 0.65, 0.6)]):
        key = f"{stone.seed} level {level}"
        stretch = 1.45 + 0.9 * stone.strata
        heights, mark = fractures.slabs(
            size, round(stone.cells * scale), key, stretch, _dip(stone), 1 + 5 * stone.facets
        )
        if level:
            heights *= smoothstep(-0.9, 0.6, _noise(stone, key, 2 * stone.cells, 1) + marks)  # some faces broke clean
        relief += heights * rise
        marks += (mark - 0.5) * tint
    right, down = (_noise(stone, f"ragged {axis}", 7, 6, gain=0.55) * (0.007 * size) for axis in "xy")
    relief = blur(relief, size * (0.003 * (1 - stone.facets) ** 2 + 0.0004))
    relief, marks = displace(np.stack([relief, marks]), right.__getitem__, down.__getitem__)
    return relief, marks


def _beds(stone: Stone, marks: Floats) -> tuple[Floats, Floats]:
    """The ledges that hard beds leave, and each bed's tone from -1 to 1."""
    samples, count = 4096, 22
    thickness, hardness, tone = uniform(f"{stone.seed} beds", 3, count)
    bounds = np.cumsum([0, *(0.25 + 2 * thickness**2)])
    place = np.interp(np.arange(samples) / samples, bounds / bounds[-1], np.arange(count + 1))
    bed, within = place.astype(int), place % 1
    profile = (0.3 + hardness[bed]) * np.minimum(np.minimum(within * 4, (1 - within) * 9), 1) ** 0.7
    laminae = np.interp(np.arange(samples), np.arange(0, samples, 16), uniform(f"{stone.seed} laminae", samples // 16))
    depth = (np.arange(stone.size, dtype=np.float32)[:, None] + 0.5) / stone.size
    depth = depth + _noise(stone, "folds", 2, 7, gain=0.45) * 0.022 + marks * 0.009
    index = (depth * samples).astype(np.intp)
    exposed = smoothstep(-0.9, 0.7, _noise(stone, "exposed", 4, 3, stretch=4))
    ledges = ((profile - 0.7) * 0.011 + laminae * 0.0005).astype(np.float32).take(index, mode="wrap") * exposed
    bands = (1.4 * (tone[bed] - 0.5) + 0.7 * (laminae - 0.5)).astype(np.float32).take(index, mode="wrap")
    return ledges * stone.strata, bands * stone.strata


def _pits(stone: Stone, grit: Floats) -> Floats:
    crowd = _noise(stone, "pitted", 7, 3) * 0.55 + _noise(stone, "pits", 70, 2) * 0.8 + 0.25 * grit
    start = 1.4 - 0.9 * math.sqrt(stone.pits)
    return smoothstep(start, start + 0.7, crowd) * min(10 * stone.pits, 0.8)


def _paint(stone: Stone, relief: Floats, marks: Floats, bands: Floats, grit: Floats, holes: Floats) -> Floats:
    mottle = _noise(stone, "mottle", 7, 6, gain=0.78)
    crystals = _noise(stone, "crystals", 170, 2, gain=0.8)
    stains = _noise(stone, "stains", 5, 5, gain=0.65) + 0.4 * _noise(stone, "streaks", 24, 4, gain=0.7, stretch=0.15)
    colonies = _noise(stone, "colonies", 6, 2) * 0.5 + _noise(stone, "lichen", 26, 3, gain=0.6)
    edges, hollows = relief - blur(relief, stone.size / 350), blur(relief, stone.size / 130) - relief
    fields = edges, hollows, marks, bands, grit, holes, mottle, crystals, stains, colonies
    albedo = np.empty((*relief.shape, 3), np.float32)
    return fill_rows(albedo, lambda rows: _weathered(stone, [each[rows] for each in fields]), pixels=1 << 15)


def _weathered(stone: Stone, fields: list[Floats]) -> Floats:
    """The colours of a few rows, which are few enough to stay in the cache."""
    edges, hollows, marks, bands, grit, holes, mottle, crystals, stains, colonies = fields
    edges = np.clip(edges * 1100, -1, 1)  # worn pale where convex
    hollows = np.maximum(hollows, 0)
    hollows /= hollows + 0.004
    speckle = crystals * 0.3 + smoothstep(0.5, 0.9, crystals) * 0.5 - smoothstep(0.45, 0.8, -crystals) * 0.7
    tone = 0.36 * marks + 0.26 * mottle + 0.5 * bands + 0.25 * edges + 0.1 * grit + 0.6 * stone.grain * speckle

    colors = stone.dark, stone.mid, stone.light, stone.stain_color, stone.lichen_color
    dark, mid, light, stain, lichen = np.array([rgba[:3] for rgba in colors], np.float32)[..., None, None]
    albedo = mix(mix(mid, light, saturate(tone)), dark, saturate(-tone))

    stained = smoothstep(-0.3, 1.4, stains - 0.7 * marks + 0.6 * hollows + 0.2 * grit)
    albedo = mix(albedo, stain * (1 + 0.35 * tone), stained * stone.stain)

    start = 1.6 - 1.3 * math.sqrt(stone.lichen)
    crust = smoothstep(start, start + 0.2, colonies + 0.35 * grit - hollows) * saturate(0.7 + 0.4 * crystals)
    albedo = mix(albedo, lichen * (1 + 0.12 * mottle), crust * min(10 * stone.lichen, 1))

    albedo *= (1 - 0.6 * hollows) * (1 - 0.5 * holes)
    return np.moveaxis(saturate(albedo), 0, -1)
