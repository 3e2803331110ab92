"""Triplanar rock that gathers snow. Lengths are in metres, and directions in glTF's axes."""

import numpy as np

from toolkit.arrays import Floats, mix, normalize, saturate, smoothstep, srgb_to_linear
from toolkit.effects.effect import Textures
from toolkit.models import snow_look
from toolkit.models.snow import fallen, patch_uv, snow_cover, snow_margin, snowfall
from toolkit.parameters import Values
from toolkit.raster.rasterizer import Fragments, apply, spatial_fragments, surface, world_normals
from toolkit.raster.scenes import SpatialScene, Surface
from toolkit.textures.sampling import Texture, sample


def unpack_normal(texels: Floats, strength: float = 1.0, least_z: float = 0.0) -> Floats:
    """Tangent-space normals from a normal map's red and green. Compression drops its blue."""
    tilt = (2 * texels[:2] - 1) * strength
    return np.vstack([tilt, np.sqrt(np.maximum(1 - (tilt * tilt).sum(0), least_z**2))])


def tiled(values: Values, map_name: str, coordinates: Floats) -> Floats:
    """Coordinates (2, lanes) after the offset and scale of the albedo or the normal map."""
    offset, scale = (np.array(values[f"{map_name}_{part}"])[:, None] for part in ("offset", "scale"))
    return np.asarray((coordinates - offset) * scale)


def draw(values: Values, textures: Textures, scene: SpatialScene) -> Surface:
    origin = scene.transform[:3, 3:]
    vertices = apply(scene.transform, scene.mesh.positions.T)[:3]
    lifted = vertices + _lift(values, vertices, origin)
    fragments = spatial_fragments(scene, lifted)
    position = fragments.interpolate(vertices)
    normal = normalize(fragments.interpolate(world_normals(scene)))

    frame, anchor = (_rotation(scene), origin) if values["space"] == "object" else (np.eye(3), np.zeros((3, 1)))
    local = frame.T @ (position - anchor)
    stone, bumped = _triplanar(values, textures, local, frame.T @ normal)
    bumped = frame @ bumped

    height, slope = snow_look.relief(textures["snow_noise"], patch_uv(values, local))
    lying = values, position, normalize(normal + bumped), height + 0.5, stone[3]
    reached = _shelter(values, textures.get("snow_mask"), scene, fragments, position)
    cover, depth = snow_cover(*lying) * reached, snow_margin(*lying)
    bumps, lip = values["snow_bumps"], values["snow_lip"] * snow_look.edge(depth)
    hollow = saturate(snow_look.hollow(height, slope, bumps, lip) + 0.8 * (1 - normal[1]))
    glint = 4 * values["snow_sparkle"] * snow_look.glint(local[::2], scene.camera[:3, 3:] - position)
    damp = values["wet_rim"] * snow_look.damp(depth) * saturate(10 * fallen(values, position)) * reached

    def linear(name: str) -> Floats:
        return srgb_to_linear(np.array(values[name])[:3, None])

    white = linear("snow_color") * mix(1, linear("shade_color"), hollow) * (1 + glint)
    return surface(
        fragments,
        fragments.interpolate(lifted),
        albedo=mix(stone[:3] * linear("rock_color") * (1 - 0.6 * damp), white, cover),
        normal=mix(bumped, snow_look.tilted(normal, slope, bumps, lip), cover * values["snow_fill"]),
        smoothness=mix(mix(values["smoothness"], 0.6, damp), values["snow_smoothness"], cover),
        metallic=values["metallic"] * (1 - cover),
    )


def _lift(values: Values, vertices: Floats, origin: Floats) -> Floats:
    sky = snowfall(values)
    exposure = smoothstep(0, 0.7, sky @ normalize(vertices - origin))
    return np.outer(sky, values["snow_depth"] * exposure * saturate(4 * fallen(values, vertices)))


def _rotation(scene: SpatialScene) -> Floats:
    """The object's axes without scale, shear or mirroring, as columns."""
    up = normalize(scene.transform[:3, 1])
    right = normalize(np.cross(up, scene.transform[:3, 2]))
    return np.column_stack([right, up, np.cross(right, up)])


def _triplanar(values: Values, textures: Textures, point: Floats, normal: Floats) -> tuple[Floats, Floats]:
    """The stone's colour and height, (4, lanes), and its bumped normal."""
    weights = np.maximum(np.abs(normal) - values["blend"], 0) ** 4
    weights /= weights.sum(0)
    stone, bumped = np.zeros((4, normal.shape[1])), np.zeros_like(normal)
    x, y, z = np.eye(3)[:, :, None]
    for axis, weight, lean in zip((x, y, z), weights, normal, strict=True):
        # The picture's own axes, for someone who faces it from outside. Floors have their top edge to the north.
        out = axis * np.where(lean < 0, -1, 1)
        up = np.cross(out, x, axis=0) if axis is y else y
        right = np.cross(up, out, axis=0)
        plane = np.stack([(point * right).sum(0), -(point * up).sum(0)])

        stone += weight * sample(textures["albedo"], tiled(values, "albedo", plane))
        texels = sample(textures["normal_map"], tiled(values, "normal", plane))
        bump = unpack_normal(texels, values["normal_strength"], least_z=0.1)
        bumped += weight * (normal + bump[0] * right + bump[1] * up + (bump[2] - 1) * lean * axis)
    return stone, normalize(bumped)


def _shelter(
    values: Values, mask: Texture | None, scene: SpatialScene, fragments: Fragments, position: Floats
) -> Floats | float:
    mesh = scene.mesh
    if values["mask"] == "vertex" and mesh.colors is not None:
        return np.asarray(fragments.interpolate(mesh.colors.T)[0])
    if values["mask"] in ("uv", "uv2") and mask is not None:
        uvs = mesh.uvs if values["mask"] == "uv" else mesh.uvs2
        uv = np.zeros((2, 1)) if uvs is None else fragments.interpolate(uvs.T)
        return np.asarray(sample(mask, uv)[0])
    if values["mask"] == "above" and mask is not None:
        corner, extent = np.reshape(values["mask_area"], (2, 2, 1))
        ground, deck, start, _ = sample(mask, (position[::2] - corner) / np.maximum(extent, 0.001))
        lowest, rise = values["mask_heights"]
        return np.asarray(np.where((rise > 0) & (position[1] > lowest + start * rise), deck, ground))
    return 1.0
