"""The pixels of a preset's maps: generated, or read from the user's own images."""

from dataclasses import replace

import numpy as np

from toolkit.arrays import Floats, linear_to_srgb, mix, saturate
from toolkit.effects.effect import SHORE
from toolkit.files.heights import Heights, read_heights
from toolkit.files.images import read_upright
from toolkit.presets.preset import Preset, Recipe
from toolkit.presets.schema import Image, Shore
from toolkit.scenery.coasts import coast_mask
from toolkit.textures.noise import Noise, make_noise
from toolkit.textures.normals import fitting_edges, normal_map
from toolkit.textures.shore import bake_shore, check_outlet, map_size, read_mask
from toolkit.textures.stone import Stone, StoneMaps, make_stone
from toolkit.textures.terraces import unterraced_art


def sources(preset: Preset) -> dict[str, dict[str, Recipe]]:
    """For each map that is not baked, what its pixels depend on, by the part that each source plays."""
    textures = preset.textures
    found: dict[str, dict[str, Recipe]] = {}
    for image in preset.effect.maps:
        own = textures.get(image.name)
        if image.kind == "normal" and not own and "height" in textures:
            found[image.name] = {"slope": textures["height"]}
        elif own and image.name == SHORE and preset.effect.has_shore:
            found[image.name] = {"shore": own}
        elif own or not image.optional:
            source = own or textures["stone"]
            found[image.name] = {"picture" if (image.kind, image.alpha) == ("color", "opacity") else image.kind: source}
            if (image.kind, image.alpha) == ("color", "height"):
                has_own = isinstance(source, Image) and source.height_in_alpha
                found[image.name]["height"] = source if has_own else textures.get("height") or source
    return found


def make_maps(preset: Preset, limit: int | None = None) -> dict[str, Floats]:
    """Pixels from 0 to 1 by map name, (height, width) for data. Generated maps are no larger than `limit` a side."""
    studio = Studio(limit)
    return {name: studio.pixels(parts) for name, parts in sources(preset).items()}


class Studio:
    """Makes one preset's maps. They share a stone, which is made once."""

    def __init__(self, limit: int | None = None) -> None:
        self._limit = limit
        self._stones: dict[Stone, StoneMaps] = {}

    def pixels(self, parts: dict[str, Recipe]) -> Floats:
        match parts:
            case {"color": Image() as color, "height": height} if height is color:
                level = np.full((1, 1), 0.5, np.float32)
                return _with_alpha(_color(color), read_upright(color.image)[..., 3] if color.height_in_alpha else level)
            case {"color": color, "height": Image() as image}:
                return _with_alpha(self.pixels({"color": color}), _relief(_read(image)))
            case {"color": color, "height": height}:
                return _with_alpha(self.pixels({"color": color}), self.pixels({"data": height}))
            case {"color": Image() as image}:
                return _color(image)
            case {"picture": Image() as image}:
                return _with_alpha(_color(image), read_upright(image.image)[..., 3])
            case {"color": Stone() as stone} | {"picture": Stone() as stone}:
                return self._stone(stone).albedo
            case {"shore": Image() as image}:
                return read_upright(image.image)[..., :3]
            case {"shore": Shore() as shore}:
                cover = read_mask(shore.mask) if shore.mask else coast_mask(shore.shape)
                baked = bake_shore(cover, map_size(cover, shore.texel), shore.toward)
                return (check_outlet(baked, shore.toward, shore.mask) if shore.mask else baked) / np.float32(255)
            case {"normal": Image() as image}:
                return _normals(image)
            case {"normal": Stone() as stone}:
                return self._stone(stone).normal
            case {"slope": Image() as image}:
                return _slopes(image)
            case {"data": Image() as image}:
                return _data(image)
            case {"data": Stone() as stone}:
                return self._stone(stone).height
            case {"data": Noise() as noise}:
                across, down = (self._capped(side, max(noise.size)) for side in noise.size)
                return make_noise(replace(noise, size=(across, down)))
        raise AssertionError(parts)

    def _capped(self, side: int, longest: int) -> int:
        return max(1, side * min(self._limit or longest, longest) // longest)

    def _stone(self, stone: Stone) -> StoneMaps:
        if stone not in self._stones:
            self._stones[stone] = make_stone(replace(stone, size=self._capped(stone.size, stone.size)))
        return self._stones[stone]


def _color(image: Image) -> Floats:
    pixels = read_upright(image.image)[..., :3]
    return saturate(linear_to_srgb(pixels) if image.image.suffix.lower() == ".exr" else pixels)  # EXR is linear light


def _normals(image: Image) -> Floats:
    pixels = read_upright(image.image)[..., :3]
    if pixels.min() < -0.05:  # a float image of the vectors themselves
        pixels = pixels / 2 + 0.5
    if image.green == "down":
        pixels[..., 1] = 1 - pixels[..., 1]
    return saturate(pixels)


def _read(image: Image) -> Heights:
    return read_heights(image.image, image.raw_size, image.byte_order, image.channel)


def _in_range(heights: Heights) -> Floats:
    return heights.stretched() if heights.span and (heights.low < 0 or heights.high > 1) else saturate(heights.values)


def _data(image: Image) -> Floats:
    """A mask or a noise. One that was painted on a clear layer is black where it is clear."""
    heights = _read(image)
    return _in_range(heights) if heights.alpha is None else _in_range(heights) * heights.alpha


def _relief(heights: Heights) -> Floats:
    return heights.stretched() if heights.likely_metres else _in_range(heights)


def _slopes(image: Image) -> Floats:
    heights = _read(image)
    field = _relief(heights)
    edges = fitting_edges(field)
    return normal_map(unterraced_art(field, edges) if heights.white == 255 else field, image.depth, edges=edges)


def _with_alpha(color: Floats, alpha: Floats) -> Floats:
    """The colours with a field in alpha, which is stretched over them as a tile."""
    for axis, count in enumerate(color.shape[:2]):
        if (length := alpha.shape[axis]) != count:
            place = (np.arange(count) + 0.5) * length / count - 0.5
            before = np.floor(place).astype(np.intp)
            share = np.expand_dims(place - before, 1 - axis).astype(np.float32)
            alpha = mix(alpha.take(before, axis, mode="wrap"), alpha.take(before + 1, axis, mode="wrap"), share)
    return np.dstack([color, alpha])
