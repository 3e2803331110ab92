"""The pixels of a GradientTexture1D or 2D, which a material holds as a recipe."""

from typing import Any

import numpy as np

from toolkit.arrays import Floats, saturate
from toolkit.targets.godot.resources import Section

MAX_SIDE = 16384  # Godot's
SIZES = {"GradientTexture1D": (256, 1), "GradientTexture2D": (64, 64)}


def gradient_pixels(texture: Section, gradient: Section) -> Floats | None:
    """(height, width, 4), or None for a kind that is not made here: cubic, or blended in another colour space."""

    def given(part: Section, key: str, *default: float) -> Any:
        numbers = part.entries[key].numbers if key in part.entries else default
        return np.array(numbers) if len(default) > 1 else (numbers or default)[0]

    if (type := texture.attributes.get("type", "")) not in SIZES:
        return None
    width, height = (given(texture, key, side) for key, side in zip(("width", "height"), SIZES[type], strict=True))
    offsets, colors = given(gradient, "offsets", 0, 1), given(gradient, "colors", 0, 0, 0, 1, 1, 1, 1, 1)
    start, end = given(texture, "fill_from", 0, 0), given(texture, "fill_to", 1, 0)
    mode, fill = given(gradient, "interpolation_mode", 0), given(texture, "fill", 0)
    is_whole = 4 * offsets.size == colors.size > 0 and start.size == end.size == 2 and (start != end).any()
    is_plain = mode < 2 and fill < 3 and not given(gradient, "interpolation_color_space", 0)
    if not (is_whole and is_plain and 1 <= min(width, height) <= max(width, height) <= MAX_SIDE):
        return None

    at, way = np.dstack(np.meshgrid(np.linspace(0, 1, int(width)), np.linspace(0, 1, int(height)))) - start, end - start
    if fill == 0:
        along = (at * way).sum(-1) / np.square(way).sum()
    else:
        along = np.linalg.norm(at, order := 2 if fill == 1 else np.inf, -1) / np.linalg.norm(way, order)
    along = {1: along % 1, 2: 1 - np.abs(along % 2 - 1)}.get(given(texture, "repeat", 0), saturate(along))
    ranks = np.argsort(offsets, kind="stable")
    offsets, colors = offsets[ranks], colors.reshape(-1, 4)[ranks]
    if mode:
        pixels = colors[np.maximum(np.searchsorted(offsets, along, "right") - 1, 0)]
    else:
        pixels = np.dstack([np.interp(along, offsets, channel) for channel in colors.T])
    return np.asarray(pixels if given(texture, "use_hdr", 0) else np.rint(255 * saturate(pixels)) / 255, np.float32)
