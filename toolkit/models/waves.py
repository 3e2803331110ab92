"""The columns of water that the playable style's scripts simulate. Lengths are in pixels, and heights run down."""

import math
from dataclasses import dataclass, replace

import numpy as np

from toolkit.arrays import Floats

SPACING, HIGHEST, LONGEST_STEP = 8, 48, 1 / 60


@dataclass(frozen=True, eq=False)
class Waves:
    """One stretch between two walls. The scripts also cap waves at HIGHEST, and stop those too low to see."""

    spacing: float
    travel: float
    stiffness: float
    damping: float
    heights: Floats
    speeds: Floats


def still(width: float, travel: float, stiffness: float, damping: float) -> Waves:
    flat = np.zeros(max(int(width / SPACING), 1))
    return Waves(width / len(flat), travel, stiffness, damping, flat, flat)


def splashed(waves: Waves, x: float, depth: float, radius: float) -> Waves:
    radius = max(radius, 4 * waves.spacing)
    away = ((np.arange(len(waves.heights)) + 0.5) * waves.spacing - x) / radius
    bell = np.cos(np.pi / 2 * away) ** 2 * (np.abs(away) < 1)
    shape = 4 * bell * (bell - np.average(bell, weights=bell))
    speed = np.clip(depth, -HIGHEST, HIGHEST) * math.hypot(4.9 * waves.travel / radius, math.sqrt(waves.stiffness))
    return replace(waves, speeds=waves.speeds + speed * shape)


def advanced(waves: Waves, seconds: float) -> Waves:
    steps = max(math.ceil(seconds / LONGEST_STEP - 0.001), 1)
    heights, speeds, step = waves.heights, waves.speeds, seconds / steps
    for _ in range(steps):
        curvature = np.diff(np.pad(heights, 1, "edge"), 2) / waves.spacing**2
        speeds = speeds + step * (waves.travel**2 * curvature - waves.stiffness * heights - waves.damping * speeds)
        heights = heights + step * speeds
    return replace(waves, heights=heights, speeds=speeds)
