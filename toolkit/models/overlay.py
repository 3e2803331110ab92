"""What an overlay's node gives every such effect: a pattern that stays on its object, shelter and footprints."""

import numpy as np

from toolkit.arrays import Floats, mix, normalize, saturate
from toolkit.parameters import Values
from toolkit.raster.rasterizer import Fragments, apply, spatial_fragments, world_normals
from toolkit.raster.scenes import SpatialScene
from toolkit.textures.sampling import sample


def seen(scene: SpatialScene) -> tuple[Fragments, Floats, Floats]:
    """The nearest fragments, with their positions and normals in the world."""
    vertices = apply(scene.transform, scene.mesh.positions.T)[:3]
    fragments = spatial_fragments(scene, vertices)
    return fragments, fragments.interpolate(vertices), normalize(fragments.interpolate(world_normals(scene)))


def showing(scene: SpatialScene, fragments: Fragments) -> Floats | float:
    """The share of a coat that is drawn: none in the holes of the material beneath, and none at an amount of 0."""
    level = scene.level
    share = level["level_share"] * (level["level_amount"] > 0)
    if not level["cutout_level"] or scene.mesh.uvs is None:
        return float(share)
    scale, offset = np.reshape(level["cutout_uv"], (2, 2, 1))
    alpha = sample(level["cutout_map"], fragments.interpolate(scene.mesh.uvs.T) * scale + offset)[3]
    return np.asarray(share * (alpha >= level["cutout_level"]))


def sky(values: Values) -> Floats:
    x, y, z = values["snow_direction"]
    return normalize(np.array([[x], [max(y, 0.364 * np.hypot(x, z) + 1e-6)], [z]]))


def pattern(level: Values, position: Floats, normal: Floats) -> tuple[Floats, float]:
    """Its coordinates, (2, lanes), and 1 if there is one."""
    to_rest = np.array([level[f"rest_{axis}"] for axis in "xyz"])
    (x, y, z), (east, up, south) = apply(to_rest, position), np.abs(apply(to_rest, normal, 0))
    on_walls = np.where(east > 1.1 * south, [z, y], [x, y])
    return np.where(up > 0.3, [x, z], on_walls), float(to_rest.any())


def shelter(level: Values, position: Floats, normal: Floats) -> Floats:
    (corner, size), slant = np.reshape(level["shelter_grid"], (2, 2, 1)), np.reshape(level["shelter_slant"], (2, 1))
    lowest, step, texel = level["shelter_scale"]
    place = (position[::2] - position[1] * slant - corner) / texel
    gradient = -normal[::2] / np.maximum(normal[1] + (normal[::2] * slant).sum(0), 0.2)
    sheltered, from_afar, total = np.zeros((3, len(position[0])))
    for offset in np.ndindex(3, 3):
        centre = np.floor(place) + np.reshape(offset, (2, 1)) - 0.5
        red, green, blue = np.floor((sample(level["shelter_map"], centre / size, lod=0.0)[:3] * 255 - 125.5) / 4)
        own = position[1] + texel * np.maximum((gradient * (centre - place)).sum(0), 0)
        weight = (1.5 - np.abs(centre - place)).prod(0)
        above = (lowest + step * (1024 * red + 32 * green + blue - 1) - own) / texel - 0.5
        sheltered += weight * saturate(above)
        from_afar += weight * saturate(above / 12.5)
        total += weight
    arrives = saturate((0.9 - sheltered / total) / mix(0.42, 0.9, from_afar / np.maximum(sheltered, 1e-3)))
    return np.where(((place > 0) & (place < size)).all(0), arrives, 1)


def trail(level: Values, position: Floats) -> Floats:
    """The depth of the footprints, and its change along x and along z."""
    x, z, width, texel = level["trail_area"]
    uv = (position[::2] - [[x], [z]]) / max(width, 1e-6)
    here, *beside = (sample(level["trail_map"], uv + texel * step, lod=0.0)[0] for step in np.eye(3)[:, 1:, None])
    return np.asarray(np.array([here, *(beside - here)]) * ((uv > 0) & (uv < 1)).all(0))
