"""The pixels of a preset's maps: generated, read from the user's own images, or derived from those."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from toolkit.arrays import Floats, linear_to_srgb, saturate
from toolkit.effects.effect import SHORE, Map
from toolkit.files.heights import Heights, read_heights
from toolkit.files.images import as_rgba, read_upright
from toolkit.presets.preset import Preset, Recipe, layer_tables
from toolkit.presets.schema import Image, Shore
from toolkit.scenery.coasts import coast_mask
from toolkit.textures import relief
from toolkit.textures.filters import fill_rows
from toolkit.textures.noise import Noise, make_noise
from toolkit.textures.normals import fitting_edges, normal_map, with_unit_length
from toolkit.textures.seams import stretched, tileable
from toolkit.textures.shore import bake_shore, check_outlet, map_size, read_mask
from toolkit.textures.stone import Stone, StoneMaps, make_stone
from toolkit.textures.terraces import unterraced_art
from toolkit.textures.top import Top, make_top

Parts = dict[str, Recipe]  # what a map's pixels depend on, by the part that each source plays


def sources(preset: Preset) -> dict[str, Parts]:
    """For each map that is not baked."""
    found = {image.name: _parts(preset, image) for image in preset.effect.maps}
    return {name: parts for name, parts in found.items() if parts}


def _parts(preset: Preset, image: Map) -> Parts:
    own = preset.textures.get(image.name)
    if image.kind == "data":
        return {"shore" if image.name == SHORE and preset.effect.has_shore else "data": own} if own else {}
    tables = layer_tables(preset.effect, image.layer).items()
    given = {part: preset.textures[name] for part, name in tables if name in preset.textures}
    follows_layer = image.layer == "top" or image.kind == "orm" or not image.optional
    made = preset.textures.get(image.layer) if follows_layer else None
    if image.kind == "color":
        if not (color := own or made):
            return {}
        heights = _heights(given, color) if image.alpha == "height" else {}
        return {"color": color, **heights}
    color = given.get("color", made) if made or image.layer == "top" else None
    if image.kind == "orm":
        parts: Parts = {part: given[part] for part in ("occlusion", "roughness") if part in given}
        if own or not color:
            return parts | ({"orm": own} if own else {})
        parts |= {} if "occlusion" in given else _heights(given, color)
        return parts if "roughness" in given else parts | {"tones": color}
    if own:
        return {"normal": own}
    return {"height": given["height"]} if "height" in given else _heights(given, color)


def _heights(given: Parts, color: Recipe | None) -> Parts:
    """The best source of a layer's heights. The user's colours never get those of something generated."""
    if isinstance(color, Image) and color.height_in_alpha:
        return {"alpha": color}
    if "height" in given:
        return {"height": given["height"]}
    if isinstance(color, Image):
        return {"bumps": given["normal"]} if "normal" in given else {"photo": color}
    return {"generated": color} if color else {}


def make_maps(preset: Preset, limit: int | None = None) -> dict[str, Floats]:
    """Pixels from 0 to 1 by map name, (height, width) for data. Generated maps are no larger than `limit` a side."""
    studio, parts = Studio(limit), sources(preset)
    return {image.name: studio.pixels(image, parts[image.name]) for image in preset.effect.maps if image.name in parts}


class Studio:
    """Makes one preset's maps. They share what is generated, which is made once."""

    def __init__(self, limit: int | None = None) -> None:
        self._limit = limit
        self._made: dict[Recipe, StoneMaps] = {}

    def pixels(self, image: Map, parts: Parts) -> Floats:
        match image.kind, parts:
            case "color", {"color": Image() as own} if image.alpha == "opacity":
                return _color(own)
            case "color", {"color": color} if image.alpha == "height":
                height = self.heights(parts)  # first, so that its working memory is free again
                return with_alpha(self._colors(color), height)
            case "color", {"color": color}:
                return self._colors(color)[..., :3]
            case "normal", {"normal": Image() as own}:
                return with_unit_length(_picture(own, _normals)) if own.make_tileable else _normals(own)
            case "normal", {"generated": recipe}:
                return self._generated(recipe).normal
            case "normal", {"height": Image() as own}:
                return _slopes(own)
            case "normal", _:
                height = self.heights(parts, never_flat=True)
                return normal_map(height, relief.fitting_depth(height), edges=fitting_edges(height))
            case "orm", _:
                return self._orm(parts)
            case _, {"shore": Image() as own}:
                return read_upright(own.image)[..., :3]
            case _, {"shore": Shore() as shore}:
                cover = read_mask(shore.mask) if shore.mask else coast_mask(shore.shape)
                baked = bake_shore(cover, map_size(cover, shore.texel), shore.toward)
                return (check_outlet(baked, shore.toward, shore.mask) if shore.mask else baked) / np.float32(255)
            case _, {"data": Image() as own}:
                return _data(own)
            case _, {"data": Noise() as noise}:
                across, down = (self._capped(side, max(noise.size)) for side in noise.size)
                return make_noise(replace(noise, size=(across, down)))
        raise AssertionError(parts)

    def heights(self, parts: Parts, never_flat: bool = False) -> Floats:
        """With `never_flat`, the colours stand in for an alpha that is all one level."""
        match parts:
            case {"height": Image() as own}:
                return _fitted(own, _relief(_read(own)))
            case {"alpha": Image() as own}:
                alpha = _fitted(own, _color(own)[..., 3].copy())
                return self.heights({"photo": own}) if never_flat and not np.ptp(alpha) else alpha
            case {"bumps": Image() as own}:
                return relief.height_from_tilts(*(_fitted(own, tilt) for tilt in _tilts(own)))
            case {"photo": Image() as own}:
                return relief.height_from_brightness(self._brightness(own))
        return self._generated(parts["generated"]).height

    def _orm(self, parts: Parts) -> Floats:
        """Blue is black: the metal is a parameter. What nothing gives is white."""
        fields = {part: np.ones((1, 1), np.float32) for part in ("occlusion", "roughness")}
        for part, channel in zip(fields, ("red", "green"), strict=True):
            if isinstance(own := parts.get(part) or parts.get("orm"), Image):
                field = _in_range(_read(own if part in parts else replace(own, channel=channel)))
                fields[part] = _fitted(own, 1 - field if own.invert else field)
            elif part == "roughness" and "tones" in parts:
                fields[part] = relief.roughness_from_brightness(self._brightness(parts["tones"]))
            elif part == "occlusion" and parts.keys() - {"roughness"}:
                fields[part] = relief.occlusion_from_height(self.heights(parts, never_flat=True))
        shape = max((field.shape for field in fields.values()), key=np.prod)
        pixels = np.zeros((*shape, 3), np.float32)
        for index, field in enumerate(fields.values()):
            pixels[..., index] = stretched(field, shape)
        return pixels

    def _colors(self, source: Recipe) -> Floats:
        return _picture(source, _color) if isinstance(source, Image) else self._generated(source).albedo

    def _brightness(self, source: Recipe) -> Floats:
        if isinstance(source, Image):
            return _fitted(source, relief.brightness(_color(source)))
        return relief.brightness(self._generated(source).albedo)

    def _capped(self, side: int, longest: int) -> int:
        return max(1, side * min(self._limit or longest, longest) // longest)

    def _generated(self, recipe: Recipe) -> StoneMaps:
        assert isinstance(recipe, Stone | Top)
        if recipe not in self._made:
            capped = replace(recipe, size=self._capped(recipe.size, recipe.size))
            self._made[recipe] = make_stone(capped) if isinstance(capped, Stone) else make_top(capped)
        return self._made[recipe]


def _fitted(image: Image, field: Floats) -> Floats:
    return tileable(field) if image.make_tileable else field


def _picture(image: Image, read: Callable[[Image], Floats]) -> Floats:
    """It reads the image itself, so that a large one can be let go before its channels are reworked."""
    if not image.make_tileable:
        return read(image)
    planes = [plane.copy() for plane in np.moveaxis(read(image), 2, 0)]
    for index in range(len(planes)):
        planes[index] = tileable(planes[index])
    return np.dstack(planes)


def _color(image: Image) -> Floats:
    """With its alpha."""
    pixels = read_upright(image.image)
    if image.image.suffix.lower() == ".exr":  # which is linear light
        fill_rows(pixels[..., :3], lambda rows: linear_to_srgb(pixels[rows, :, :3]))
    return pixels.clip(0, 1, out=pixels)


def _normals(image: Image) -> Floats:
    pixels = read_upright(image.image)[..., :3]
    if pixels.min() < -0.05:  # a float image of the vectors themselves
        pixels *= 0.5
        pixels += 0.5
    if image.green == "down":
        pixels[..., 1] = 1 - pixels[..., 1]
    return pixels.clip(0, 1, out=pixels)


def _tilts(image: Image) -> list[Floats]:
    return [plane.copy() for plane in np.moveaxis(_normals(image), 2, 0)[:2]]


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
    field = _fitted(image, _relief(heights))
    edges = fitting_edges(field)
    is_terraced = heights.white == 255 and not image.make_tileable
    return normal_map(unterraced_art(field, edges) if is_terraced else field, image.depth, edges=edges)


def with_alpha(color: Floats, alpha: Floats) -> Floats:
    """The colours with a field in alpha, which is stretched over them. If they have an alpha, it is overwritten."""
    pixels = color if color.shape[2] == 4 else as_rgba(color)
    pixels[..., 3] = stretched(alpha, color.shape[:2])
    return pixels
