"""Land seen from above: the built-in shapes of water, and ground that suits any shore."""

import numpy as np

from toolkit.arrays import Floats, mix, saturate, smoothstep
from toolkit.files.images import Size
from toolkit.scenery.landscapes import MOODS
from toolkit.scenery.props import rgb
from toolkit.textures.noise import Noise, make_noise
from toolkit.textures.shore import stored_distance, stretched

COASTS = ("island", "stream", "pond")
COAST_SIZE = 1280, 720
# The middle and the radius of each piece of land that stands in the water.
ISLETS = {
    "island": ((520, 330, 175), (700, 300, 150), (400, 400, 100), (1060, 540, 52), (170, 150, 26), (960, 170, 16)),
    "stream": ((330, 300, 22), (520, 385, 15), (700, 490, 30), (930, 400, 17), (1090, 290, 24)),
    "pond": ((800, 400, 44), (420, 450, 16)),
}


def coast_mask(name: str) -> Floats:
    """How much of each pixel is water."""
    x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in COAST_SIZE))
    rough = _noise(COAST_SIZE, 9, 3, 2)
    match name:
        case "stream":
            offshore = 118 + 26 * np.sin(x / 130 + 2) - np.abs(y - 365 + 95 * np.sin(x / 150)) + 50 * rough
        case "pond":
            offshore = 230 - np.hypot(0.5 * (x - 640), y - 390) + 150 * rough
        case _:
            offshore = np.full_like(x, 1000)
    for across, down, radius in ISLETS[name]:
        beside = np.hypot(x - across, 1.25 * (y - down)) - radius + min(radius, 110) * rough
        offshore = -20 * np.logaddexp(-offshore / 20, -beside / 20)  # a minimum with no crease
    return saturate(offshore / 2 + 0.5)


def offshore_of(shore: Floats, texel: float, size: Size) -> Floats:
    """Pixels of the world from the shore, at each pixel of a picture of the whole map."""
    return stretched(stored_distance(shore[..., 0]) * texel, size)


def make_ground(mood: str, shore: Floats, texel: float, size: Size) -> Floats:
    """sRGB (height, width, 4): grass, a beach and a bed, over the whole of a shore's map."""
    look = MOODS[mood]
    dot = max(round(look.grid * size[0] / (texel * shore.shape[1])), 1) if look.grid > 1 else 1
    dots = -(-size[0] // dot), -(-size[1] // dot)
    offshore, patches, grain = offshore_of(shore, texel, dots), _noise(dots, 14, 4, 5), _noise(dots, 110, 2, 6)

    def past(field: Floats, level: float, soft: float) -> Floats:
        return (field > level if look.grid > 1 else smoothstep(level - soft, level + soft, field))[..., None] * 1.0

    sand, bed, lit = rgb(look.bed[0]), rgb(look.bed[1]), rgb(look.woods.lit)
    picture = mix(sand, bed, past(offshore, 6, 6)) * (1 - 0.07 * past(grain + 0.3 * patches, 0.13, 0.1))
    picture *= 1 - 0.12 * past(offshore + 90 * patches, 50, 25) * past(grain, 0.02, 0.04)
    inland = -offshore + 30 * patches + 16 * grain - (58 if look.woods.plant == "palm" else 26)
    grass = mix(mix(lit, rgb("#a8d05a"), 0.3), 1.08 * lit, past(patches + 0.15 * grain, 0.04, 0.12))
    picture = mix(picture, mix(lit, rgb(look.woods.shaded), 0.4), past(inland, -3, 1))
    picture = mix(picture, grass * (1 - 0.07 * past(grain, 0.2, 0.05)), past(inland, 0, 1))
    # A piece of land with much water around it is a rock.
    around = stretched(stretched(offshore, (24, 14)), dots)
    stone = mix(rgb("#5d6673"), rgb("#a3abae"), past(np.roll(offshore, -round(dots[1] / 90), 0) + 9 * grain, -9, 2))
    picture = mix(picture, stone, past(around - 0.5 * offshore, 12, 1) * (1 - past(offshore, 3, 1)))
    whole = np.dstack([saturate(picture), np.ones(offshore.shape)]).astype(np.float32)
    return whole.repeat(dot, 0).repeat(dot, 1)[: size[1], : size[0]]


def _noise(size: Size, cells: int, octaves: int, seed: int) -> Floats:
    return make_noise(Noise("perlin", size, cells, octaves, range="fixed", seed=seed)) - 0.5
