"""What an overlay's node would hand to its shader in a trial: a shelter, footprints, a moved object and holes."""

from dataclasses import replace
from typing import Any

import numpy as np

from toolkit.effects.effect import Map
from toolkit.raster.scenes import SpatialScene
from toolkit.snow.shelter_map import STEPS, ShelterMap
from toolkit.verify import probes

TRAIL = Map("trail_map", "data", "", "", repeat=False, mipmaps=False)
CUTOUT = Map("cutout_map", "data", "", "")


def with_level(scene: SpatialScene, amount: float, shot: int) -> SpatialScene:
    """The maps end within the view, so that what lies beyond them is tried too."""
    x, _, z = centre = scene.transform[:3, 3]
    span = float(np.linalg.norm(scene.transform[:3, :3])) / 1.8
    moved = probes.placement(np.array([0.7, -1.9, 2.3]), np.array([13, -41, 24]) * (shot % 3))
    level: dict[str, Any] = {
        "level_amount": amount,
        "level_share": (1.0, 0.85)[shot % 2],
        **wavy_shelter(centre, span, (0.21, -0.13) if shot % 3 else (0.0, 0.0)).uniforms,
        "trail_map": probes.texture(TRAIL),
        "trail_area": (x - 0.9 * span, z - 1.3 * span, 2.1 * span, 0.023),
        "cutout_map": probes.texture(CUTOUT),
        "cutout_uv": (0.7, 1.3, 0.2, -0.35),
        "cutout_level": 0.27 * (shot % 4 == 0),
    }
    rows = moved[:3] * (shot % 7 != 5)  # a skinned mesh has zeros
    level |= {f"rest_{axis}": tuple(row.tolist()) for axis, row in zip("xyz", rows, strict=True)}
    return replace(scene, level=level)


def wavy_shelter(centre: Any, span: float, slant: tuple[float, float]) -> ShelterMap:
    """Hills that pass above and below the centre, and one corner with nothing in it."""
    x, y, z = map(float, centre)
    row, column = np.mgrid[:19, :23]
    heights = y + span * (1.1 * np.sin(0.55 * column + 0.3 * row + 1) + 0.7 * np.cos(0.6 * row - 0.2 * column) - 0.5)
    corner = x - y * slant[0] - 1.37 * span, z - y * slant[1] - 1.03 * span
    heights[row + column < 7] = -np.inf
    return ShelterMap(heights, corner, 0.113 * span, slant, y - 3 * span, 5.3 * span / STEPS)
