"""The bumps, lip, rim and glints of snow, which the shaders have in export/include/snow_look.glsl."""

import numpy as np

from toolkit.arrays import Floats, normalize, saturate, smoothstep
from toolkit.textures.sampling import Texture, ddx, ddy, sample

SCRAMBLED = np.polyval([47, 19, 7], np.arange(2 * 251)) % 251


def relief(noise: Texture, uv: Floats) -> tuple[Floats, Floats]:
    """Its height about 0, and its slope, (2, lanes)."""
    here, *beside = (sample(noise, uv + 0.012 * step)[0] for step in np.eye(3)[:, 1:, None])
    return here - 0.5, 6 * (beside - here)


def edge(depth: Floats) -> Floats:
    return saturate(1 - 4 * depth) ** 2


def damp(depth: Floats) -> Floats:
    return smoothstep(-0.16, -0.02, depth)


def hollow(height: Floats, slope: Floats, bumps: float, lip: Floats) -> Floats:
    return np.asarray(0.6 * lip + bumps * (2.4 * slope[0] + 1.8 * slope[1] - 0.8 * height + 0.3))


def tilted(normal: Floats, slope: Floats, bumps: float, lip: Floats | float) -> Floats:
    x, z = lip * normal[::2] - (bumps + lip / (np.hypot(*slope) + 0.05)) * slope
    lean = np.array([x, 0 * x, z])
    return normalize(normal + np.cross(np.cross(normal, lean, axis=0), normal, axis=0))


def chances(cell: Floats) -> Floats:
    """Three numbers from 0 to 1 for each cell, (2, lanes)."""
    column, row = cell.astype(np.int64) % 251
    return np.asarray(SCRAMBLED.take(SCRAMBLED.take(column + np.array([[0], [17], [41]])) + row) / 251)


def glint(pattern: Floats, to_camera: Floats) -> Floats:
    place = pattern.astype(float) / 0.07
    pixel, chance = (np.abs(ddx(place)) + np.abs(ddy(place))).max(0), chances(np.floor(place))
    spot = smoothstep(0.06 + pixel, 0, np.linalg.norm(place % 1 - 0.25 - chance[:2] / 2, axis=0))
    phase = chance[2] + (normalize(to_camera) * (4 * np.roll(chance, -1, axis=0) - 2)).sum(0)
    return spot * smoothstep(0.8, 1, np.cos(2 * np.pi * phase)) * smoothstep(0.25, 0.1, pixel)
