"""What lies on the flat parts of rock: moss, grass or sand, as materials that tile."""

from dataclasses import dataclass

import numpy as np

from toolkit.arrays import Floats, mix, saturate, smoothstep
from toolkit.textures.noise import SEED
from toolkit.textures.normals import normal_map
from toolkit.textures.recipes import option, table_of
from toolkit.textures.stone import StoneMaps, field_noise

# Each kind's colour in its hollows, on its tips, and where it is dry.
COLORS = {
    "moss": ((0.10, 0.14, 0.05), (0.42, 0.49, 0.20), (0.47, 0.43, 0.19)),
    "grass": ((0.12, 0.16, 0.07), (0.43, 0.50, 0.26), (0.60, 0.56, 0.33)),
    "sand": ((0.66, 0.53, 0.37), (0.83, 0.71, 0.53), (0.78, 0.62, 0.43)),
}
DEPTHS = {"moss": 0.022, "grass": 0.012, "sand": 0.012}


@dataclass(frozen=True)
class Top:
    kind: str = option("choice", "moss", "What it is", choices=tuple(COLORS))
    size: int = option("int", 512, "Pixels a side", 16, 4096)
    seed: int = option("int", 0, SEED.meaning, SEED.low, SEED.high)


TOP_PARAMETERS = table_of(Top)


def make_top(top: Top) -> StoneMaps:
    def noise(name: str, cells: int, octaves: int, gain: float = 0.5, stretch: float = 1.0) -> Floats:
        return field_noise(top.size, top.seed, name, cells, octaves, gain, stretch)

    speckle = noise("speckle", 100, 2, 0.9)
    if top.kind == "moss":  # cushions, with creases between them
        height = 0.15 + 0.3 * np.abs(noise("cushions", 9, 2)) + 0.3 * np.abs(noise("tufts", 30, 2)) + 0.11 * speckle
        tone = 0.15 + height + 0.1 * speckle
    elif top.kind == "grass":  # blades that lean one way or the other, tuft by tuft
        lean = smoothstep(-0.25, 0.25, noise("lean", 40, 2))
        blades = mix(noise("along", 42, 1, stretch=4), noise("across", 42, 1, stretch=4).T, lean)
        height = 0.5 + 0.16 * noise("tufts", 12, 3, 0.7) + 0.2 * blades + 0.1 * speckle
        tone = height + 0.1 * blades
    else:  # ripples that the wind has left
        phase = np.arange(top.size, dtype=np.float32)[:, None] / top.size * 14 + 0.7 * noise("drift", 4, 2)
        height = 0.5 + 0.2 * np.sin(2 * np.pi * phase) * saturate(0.7 + noise("calm", 3, 2)) + 0.025 * speckle
        tone = 0.35 + 0.4 * height + 0.22 * speckle
    dark, light, dry = np.array(COLORS[top.kind], np.float32)
    tips = mix(light, dry, smoothstep(-0.3, 1.2, noise("dry", 5, 4, 0.7))[..., None])
    height = saturate(height)
    return StoneMaps(mix(dark, tips, saturate(tone)[..., None]), height, normal_map(height, DEPTHS[top.kind]))
