"""The snow rule, which the shaders have in export/include/snow.glsl. Lengths are in metres, in glTF's axes."""

import numpy as np

from toolkit.arrays import Floats, normalize, saturate
from toolkit.parameters import Values

# The parameters that it reads.
RULE = (
    "snow",
    "snow_amount",
    "snow_direction",
    "snow_level",
    "snow_fade",
    "snow_breakup",
    "snow_patch_size",
    "wetness",
)


def snow_cover(
    values: Values, position: Floats, normal: Floats, patches: Floats | float, relief: Floats | float = 0.5
) -> Floats:
    """The one snow rule: how much snow lies, from 0 to 1, where nothing shelters the surface.

    `position` and `normal` are (3, ...) in the world. `patches` is the snow noise, and `relief` the stone's height.
    """
    return saturate(snow_margin(values, position, normal, patches, relief) / max(values["wetness"], 0.001))


def snow_margin(
    values: Values, position: Floats, normal: Floats, patches: Floats | float, relief: Floats | float
) -> Floats:
    """How far past the snow's edge it is."""
    facing = np.einsum("i,i...->...", snowfall(values), normal)
    grain = 1.2 * (patches - 0.5) + 0.8 * (0.5 - relief)
    breakup, width = values["snow_breakup"], max(values["wetness"], 0.001)
    threshold = 1 + breakup - fallen(values, position) * (2 + 2 * breakup + width)
    return np.asarray(facing + breakup * grain - threshold)


def patch_uv(values: Values, position: Floats) -> Floats:
    """Where the snow noise is read for points (3, ...)."""
    x, y, z = position
    return np.asarray(np.stack([x + 0.6 * y, z + 0.8 * y]) / values["snow_patch_size"])


def snowfall(values: Values) -> Floats:
    return normalize(np.array(values["snow_direction"]))


def fallen(values: Values, position: Floats) -> Floats:
    """The amount of snow at each point's height."""
    above = saturate((position[1] - values["snow_level"]) / max(values["snow_fade"], 0.001))
    return np.asarray(values["snow"] * values["snow_amount"] * above)
