"""Triplanar rock that gathers snow. Lengths are in metres, and directions in glTF's axes."""

from collections.abc import Sequence

import numpy as np

from toolkit.arrays import Floats, Ints, mix, normalize, saturate, smoothstep, srgb_to_linear
from toolkit.effects.effect import Textures
from toolkit.models import snow_look
from toolkit.models.snow import fallen, patch_uv, snow_cover, snow_margin, snowfall
from toolkit.parameters import Values
from toolkit.raster.rasterizer import Fragments, apply, spatial_fragments, surface, world_normals
from toolkit.raster.scenes import SpatialScene, Surface
from toolkit.textures.normals import unpack_normal
from toolkit.textures.sampling import FLAT, WHITE, Texture, ddx, ddy, gradient_lod, sample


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
    facing, tiles = frame.T @ normal, np.abs(values["albedo_scale"]).mean()
    is_full = values["quality"] == "full"
    far = _far_share(values, scene, position, tiles) if is_full else 0.0
    maps = textures["albedo"], textures["normal_map"], textures.get("orm_map", WHITE)
    stone, bumped, (occlusion, roughness) = _triplanar(values, maps, local, facing, far)
    height, slope = snow_look.relief(textures["snow_noise"], patch_uv(values, local))

    def linear(name: str) -> Floats:
        return srgb_to_linear(np.array(values[name])[:3, None])

    bare: Floats = stone[:3] * linear("rock_color")
    gloss = 1 - (1 - values["smoothness"]) * roughness
    occlusion, grown = mix(1, occlusion, values["occlusion_strength"]), saturate(0)
    if values["top_amount"] > 0:
        maps = textures.get("top_albedo", WHITE), textures.get("top_normal_map", FLAT), WHITE
        tiling = dict.fromkeys(("albedo_scale", "normal_scale"), values["top_scale"]) | {"scatter": (1, 1)}
        tiling |= dict.fromkeys(("albedo_offset", "normal_offset"), (0, 0))
        top, top_normal, _ = _triplanar({**values, **tiling}, maps, local, facing, far)
        breakup, level = values["top_breakup"], frame[1] @ normalize(2 * facing + bumped)
        needed = 1.2 + breakup / 2 - values["top_amount"] * (1.2 + breakup)
        above = local[::2] / values["snow_patch_size"]
        patches = sum(sample(textures["snow_noise"], uv)[0] - 0.5 for uv in (above, above[::-1] / 4.3))
        grown = smoothstep(0, 0.08, level + breakup * (0.5 - stone[3] + 0.7 * patches) + 0.2 * top[3] - needed)
        bare, gloss = mix(bare, top[:3] * linear("top_color"), grown), mix(gloss, values["top_smoothness"], grown)
        occlusion, bumped = mix(occlusion, 1, 0.7 * grown), normalize(mix(bumped, top_normal, 0.8 * grown))
    if is_full:
        bare = np.minimum(bare * 2 ** (values["variation"] * _weathering(textures["snow_noise"], local * tiles)), 1)
    bumped = frame @ bumped

    lying = values, position, normalize(normal + bumped), height + 0.5, stone[3]
    reached = _shelter(values, textures.get("snow_mask"), scene, fragments, position)
    cover, depth = snow_cover(*lying) * reached, snow_margin(*lying)
    bumps, lip = values["snow_bumps"], values["snow_lip"] * snow_look.edge(depth)
    hollow = saturate(snow_look.hollow(height, slope, bumps, lip) + 0.8 * (1 - normal[1]))
    glint = is_full * 4 * values["snow_sparkle"] * snow_look.glint(local[::2], scene.camera[:3, 3:] - position)
    damp = values["wet_rim"] * snow_look.damp(depth) * saturate(10 * fallen(values, position)) * reached

    white = linear("snow_color") * mix(1, linear("shade_color"), hollow) * (1 + glint)
    return surface(
        fragments,
        fragments.interpolate(lifted),
        albedo=mix(bare * (1 - 0.6 * damp), white, cover),
        normal=mix(bumped, snow_look.tilted(normal, slope, bumps, lip), cover * values["snow_fill"]),
        smoothness=mix(mix(gloss, 0.6, damp), values["snow_smoothness"], cover),
        metallic=values["metallic"] * (1 - grown) * (1 - cover),
        occlusion=mix(occlusion, 1, cover),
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


def _far_share(values: Values, scene: SpatialScene, position: Floats, tiles: float) -> Floats | float:
    if values["far_scale"] <= 1:
        return 0.0
    across, down = ddx(position), ddy(position)
    # A pixel's footprint is an ellipse. Its short axis is its area over its long one.
    area, spread = np.square(np.cross(across, down, axis=0)).sum(0), (across**2 + down**2).sum(0) / 2
    short = np.sqrt(area / np.maximum(spread + np.sqrt(np.maximum(spread**2 - area, 0)), 1e-30))
    away = np.minimum(np.linalg.norm(scene.camera[:3, 3:] - position, axis=0), 2000 * short)
    return smoothstep(0.25, 1, away * tiles / values["far_distance"])


def _triplanar(
    values: Values, maps: Sequence[Texture], point: Floats, normal: Floats, far: Floats | float
) -> tuple[Floats, Floats, Floats]:
    """A layer's colour and height, (4, lanes), its bumped normal, and its occlusion and roughness."""
    weights, is_full = np.maximum(np.abs(normal) - values["blend"], 0) ** 4, values["quality"] == "full"
    weights = np.maximum(weights / weights.sum(0) - (0.04 if is_full else 0.15), 0)
    weights /= weights.sum(0)
    strength = np.broadcast_to(values["normal_strength"] / np.hypot(far, 1 - far), weights[0].shape)
    reach = np.array(values["scatter"])[:, None] * is_full
    total, motion = np.zeros((9, normal.shape[1])), np.stack([point, ddx(point), ddy(point)])
    x, y, z = np.eye(3)[:, :, None]
    for axis, weight in zip((x, y, z), weights, strict=True):
        for size, share in ((1, weight * (1 - far)), (values["far_scale"], weight * far)):
            if not share.any():
                continue
            lanes = np.flatnonzero(share)
            facing, moves = normal.take(lanes, -1), motion.take(lanes, -1)  # [..., lanes] would scatter each row
            # The picture's own axes, for someone who faces it from outside. Floors have their top edge to the north.
            lean = (facing * axis).sum(0)
            out = axis * np.where(lean < 0, -1, 1)
            up = np.cross(out, x, axis=0) if axis is y else y
            right = np.cross(up, out, axis=0)
            place = np.stack([(moves * way).sum(1) for way in (right, -up)], 1) / size
            uv, bump_uv = (_tiled_with_steps(values, name, place) for name in ("albedo", "normal"))
            layer = _scattered(maps, uv, bump_uv, reach, strength[lanes])
            bump = layer[4:7]
            layer[4:7] = facing + bump[0] * right + bump[1] * up + (bump[2] - 1) * lean * axis
            _add_at(total, lanes, share[lanes] * layer)
    return total[:4], normalize(total[4:7]), total[7:]


def _add_at(total: Floats, lanes: Ints, more: Floats) -> None:
    """`total[:, lanes] += more`, which is several times as fast a row at a time."""
    for row, part in zip(total, more, strict=True):
        row[lanes] += part


def _tiled_with_steps(values: Values, map_name: str, place: Floats) -> Floats:
    """A place and its changes to the next pixels, (3, 2, lanes), on a map."""
    scale = np.array(values[f"{map_name}_scale"])[:, None]
    return np.stack([tiled(values, map_name, place[0]), *place[1:] * scale])


def _scattered(maps: Sequence[Texture], uv: Floats, bump_uv: Floats, reach: Floats, strength: Floats) -> Floats:
    """Colour, height, bump, occlusion and roughness, (9, lanes)."""

    def read(shift: Floats, lanes: Ints) -> Floats:
        place = uv.take(lanes, -1)
        color, bump, orm = (
            sample(map, at + shift, gradient_lod(map, across, down))
            for map, (at, across, down) in zip(maps, (place, bump_uv.take(lanes, -1), place), strict=True)
        )
        return np.vstack([color, unpack_normal(bump, strength[lanes], least_z=0.1), orm[:2]])

    grid = 0.75 * uv[0] + 0.07 * np.sin(3.7 * uv[0, ::-1])
    # How far each point is inside its cell, in each of the two grids.
    depths = [np.abs(place - np.rint(place)).min(0) for place in (grid, grid + 0.5)]
    second = smoothstep(0.38, 0.62, depths[1] / np.maximum(depths[0] + depths[1], 0.001))
    total = np.zeros((10, grid.shape[1]))
    for share, start in ((1 - second, 0), (second, 97.5)):
        if len(lanes := np.flatnonzero(share > 0)):
            copy = read(reach * snow_look.chances(np.floor(grid.take(lanes, -1) + start))[:2], lanes)
            _add_at(total, lanes, share[lanes] * 256 ** copy[3] * np.vstack([copy, np.ones_like(copy[:1])]))
    return np.asarray(total[:9] / total[9])


def _weathering(noise: Texture, tile: Floats) -> Floats:
    """Stops of brightness in each of red, green and blue."""
    x, y, z = tile
    patches = sample(noise, np.stack([x + 1.3 * y, z - 1.7 * y]) / 71)[0] - 0.5
    streaks = sample(noise, np.stack([z + 0.1 * y, x + 0.06 * y]) / 13)[0] - 0.5
    return np.asarray(np.outer([3.6, 3.2, 2.6], patches) + 2 * streaks)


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
