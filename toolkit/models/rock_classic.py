"""The rock of Darkcom-Dev/Triplanar-proyection-and-Snow, exactly, faults and all."""

import numpy as np

from toolkit.arrays import Floats, normalize, saturate
from toolkit.effects.effect import Textures
from toolkit.errors import ShaderkitError
from toolkit.models.rock import tiled
from toolkit.parameters import Values
from toolkit.raster.rasterizer import apply, spatial_fragments, surface, world_normals
from toolkit.raster.scenes import SpatialScene, Surface
from toolkit.textures.normals import unpack_normal
from toolkit.textures.sampling import sample


def draw(values: Values, textures: Textures, scene: SpatialScene) -> Surface:
    mesh = scene.mesh
    if mesh.tangents is None:
        raise ShaderkitError("classic rock needs a mesh with UVs and tangents.", "The default style needs neither.")
    vertices = apply(scene.transform, mesh.positions.T)[:3]
    fragments = spatial_fragments(scene, vertices)
    position = fragments.interpolate(vertices)
    normals = world_normals(scene)

    lean = np.maximum(np.abs(mesh.normals.T) - values["blend"], 0)
    weights = fragments.interpolate(lean / lean.sum(0))
    p = position * [[-1], [1], [1]]  # it works in Unity's axes, with v running up
    planes = p[[1, 2]], p[[0, 2]], p[[0, 1]]

    def reads(texture: str, tiling: str) -> list[Floats]:
        uvs = (tiled(values, tiling, plane) for plane in planes)
        return [sample(textures[texture], np.stack([u, 1 - v])) for u, v in uvs]

    albedo = (weights[:, None] * reads("albedo", "albedo")).sum(0)[:3]
    bumps = [unpack_normal(texels) for texels in reads("normal_map", "normal")]
    bump = np.abs(normalize((weights[:, None] * bumps).sum(0)))

    if values["snow"]:
        facing = np.array(values["snow_direction"]) @ fragments.interpolate(normals)  # not made unit again
        excess = facing - (1 - 2 * values["snow_amount"])
        cover = saturate(excess / values["wetness"]) if values["wetness"] else excess > 0
        height = position[1] / values["snow_level"] if values["snow_level"] else 1
        albedo = albedo + height * cover * (1 - albedo)

    basis = scene.transform[:3, :3]
    tangents = normalize(basis @ mesh.tangents[:, :3].T)
    binormals = np.cross(normals, tangents, axis=0) * mesh.tangents[:, 3] * np.sign(np.linalg.det(basis))
    bumped = (bump[:, None] * [fragments.interpolate(axis) for axis in (tangents, binormals, normals)]).sum(0)
    return surface(fragments, position, albedo, bumped, values["smoothness"], values["metallic"])
