"""Snow that is laid over a level's own materials."""

import numpy as np

from toolkit.arrays import Floats, mix, saturate, smoothstep, srgb_to_linear
from toolkit.effects.effect import Textures
from toolkit.models import overlay, snow_look
from toolkit.parameters import Values
from toolkit.raster.rasterizer import surface
from toolkit.raster.scenes import SpatialScene, Surface
from toolkit.textures.sampling import sample


def draw(values: Values, textures: Textures, scene: SpatialScene) -> Surface:
    level, noise = scene.level, textures["snow_noise"]
    fragments, position, normal = overlay.seen(scene)
    pattern, patterned = overlay.pattern(level, position, normal)
    u, v = uv = pattern / values["snow_patch_size"]
    wide = np.array([0.11 * u + 0.19 * v + 0.4 * np.sin(0.137 * v), 0.11 * v - 0.19 * u + 0.4 * np.sin(0.113 * u)])
    broad = patterned * (sample(noise, wide)[0] - 0.5)
    height, slope = (patterned * part for part in snow_look.relief(noise, uv + np.outer([0.5, -0.35], broad)))
    lateness = 1 / (1 + np.exp(6 * (height + broad + 0.03)))

    trail = values["footprints"] * overlay.trail(level, position)
    depth = np.minimum(_depth(values, level["level_amount"], normal) - lateness, 1) - 0.45 * trail[0]
    cover, lip = smoothstep(0, values["softness"], depth), values["snow_lip"] * snow_look.edge(depth)
    arrives = overlay.shelter(level, position, normal)
    arrives = arrives * saturate(mix(3 * height, 1, arrives))

    color, shade = (srgb_to_linear(np.array(values[name])[:3, None]) for name in ("snow_color", "shade_color"))
    glint = patterned * snow_look.glint(pattern, scene.camera[:3, 3:] - position)
    white = color * mix(1, shade, saturate(snow_look.hollow(height, slope, values["snow_bumps"], lip) + 1.5 * trail[0]))
    white = white * (1 - trail[0] / 4) * (1 + 4 * values["snow_sparkle"] * glint)

    lying = cover * arrives * values["snow_color"][3]
    wet = values["wet_rim"] * snow_look.damp(depth) * min(10 * level["level_amount"], 1)
    alpha = lying + 0.6 * wet * smoothstep(0, 0.3, arrives) * (1 - cover * arrives)
    share = lying / np.maximum(alpha, 1e-4)
    bumped = snow_look.tilted(normal, cover * slope, values["snow_bumps"], cover * lip)
    bumped = snow_look.tilted(bumped, -trail[1:], 2, 0)
    smoothness, alpha = mix(0.6, values["snow_smoothness"], share), alpha * overlay.showing(scene, fragments)
    return surface(fragments, position, white * share, bumped, smoothness, 0.0, alpha=alpha)


def _depth(values: Values, amount: float, normal: Floats) -> Floats:
    """At the points where it settles first."""
    sky = overlay.sky(values)
    chord = np.linalg.norm(normal - sky, axis=0) - np.linalg.norm(sky - [[0], [1], [0]])
    steep = np.maximum(chord, 0) / np.sqrt(2 - 2 * np.cos(np.radians(values["steepest"])))
    delay = 0.53 * smoothstep(0, 0.4, steep)
    return np.asarray(
        (1 + values["softness"]) * (amount - np.maximum(0.4 * steep, 3.4 * steep - 3) - delay) / (0.6 - delay)
    )
