"""Lights a Surface for people to look at: sun, sky, soft shadows and a plain backdrop. It is no engine's lighting."""

import math
from dataclasses import replace

import numpy as np

from toolkit.arrays import Bools, Floats, Ints, linear_to_srgb, mix, normalize, saturate, smoothstep
from toolkit.files.images import Size
from toolkit.mesh import Mesh, viewing_shift
from toolkit.raster.rasterizer import apply, rasterize, view_axes
from toolkit.raster.scenes import SpatialScene, Surface
from toolkit.textures.filters import blur

TO_SUN = normalize(np.array([-0.72, 0.52, 0.46], np.float32))
TO_SKY = normalize(np.array([0.05, 1.0, 0.12], np.float32))
FROM_BELOW = normalize(np.array([0, -1, 1e-3], np.float32))
TO_CAMERA = normalize(np.array([0.3, 0.33, 1.0]))
# Linear light.
SUN = np.array([[1.62], [1.44], [1.17]], np.float32)
SKY = np.array([[0.33], [0.43], [0.63]], np.float32)
BOUNCE = np.array([[0.26], [0.24], [0.23]], np.float32)
# The backdrop, in sRGB.
ABOVE = np.array([0.17, 0.23, 0.33], np.float32)
BELOW = np.array([0.47, 0.54, 0.63], np.float32)
SHADE_TINT = 1.15, 1.0, 0.8  # shadows keep the blue of the sky


def frame_mesh(mesh: Mesh, size: Size, fill: float = 0.84, subject: Bools | None = None) -> SpatialScene:
    """The mesh from the front, a little to the right and above. It, or its vertices in `subject`, fill that share."""
    if (shift := viewing_shift(mesh.positions)).any():
        mesh = replace(mesh, positions=mesh.positions + shift)
    fov, basis = 30.0, view_axes(TO_CAMERA)
    whole = basis @ mesh.positions.T
    points = whole if subject is None else whole[:, subject]
    slopes = math.tan(math.radians(fov / 2)) * fill * np.array([[size[0] / size[1]], [1]])
    # The camera backs away until two opposite sides of its view both touch the mesh, and sits midway between them.
    high, low = (points[:2] + slopes * points[2]).max(1), (points[:2] - slopes * points[2]).min(1)
    extent = float(np.ptp(points, axis=1).max()) or 1.0
    back = max(((high - low) / (2 * slopes[:, 0])).max(), points[2].max() + 0.1 * extent)
    camera = np.eye(4)
    camera[:3] = np.column_stack([basis.T, basis.T @ [*(high + low) / 2, back]])
    far = float(back - whole[2].min()) + extent
    return SpatialScene(mesh, np.eye(4), camera, size, fov, near=extent / 100, far=2 * far)


def light_surface(surface: Surface, scene: SpatialScene) -> Floats:
    """Float32 sRGB (height, width, 4). The mesh stands on an unseen floor that catches its shadow."""
    world = apply(scene.transform, scene.mesh.positions.T)[:3]
    sun, sky = _View(world, scene.mesh.triangles, TO_SUN, 320), _View(world, scene.mesh.triangles, TO_SKY, 112)
    picture = _backdrop(scene, world, sun)

    drawn = np.flatnonzero(surface.covered)

    def lanes(image: Floats) -> Floats:
        return np.nan_to_num(
            image.reshape(surface.covered.size, -1).take(drawn, axis=0).T.astype(np.float32, order="C")
        )

    position, normal, albedo = lanes(surface.position), lanes(surface.normal), saturate(lanes(surface.albedo))
    smoothness, metallic = saturate(lanes(surface.smoothness)), saturate(lanes(surface.metallic))
    to_eye = normalize(scene.camera[:3, 3:].astype(np.float32) - position)
    sunlight = SUN * (saturate((normal * TO_SUN[:, None]).sum(0)) * sun.reaching(position, 1.5))
    clearance = (position[1] - float(world[1].min())) / (float(np.ptp(world[1])) or 1.0)
    bounce = BOUNCE * smoothstep(-0.05, 0.3, clearance)  # the floor beside the mesh is itself in shadow
    skylight = mix(bounce, SKY, normal[1] / 2 + 0.5) * mix(0.4, 1, sky.reaching(position, 4))
    if isinstance(surface.occluded, np.ndarray):
        skylight *= saturate(1 - lanes(surface.occluded))
    # Normalised Blinn-Phong, with the exponent that matches the engines' roughness.
    exponent = 2 / np.maximum((1 - smoothness) ** 4, 1e-3) - 1
    highlight = saturate((normal * normalize(to_eye + TO_SUN[:, None])).sum(0)) ** exponent * (exponent + 8) / 8
    light = albedo * (1 - metallic) * (sunlight + skylight)
    light += mix(0.04, albedo, metallic) * (sunlight * highlight + skylight * mix(smoothness, 1, metallic))
    if isinstance(surface.emission, np.ndarray):
        light += lanes(surface.emission)
    # A soft shoulder keeps the shape of sunlit snow.
    picture.reshape(-1, 4)[drawn, :3] = linear_to_srgb(light / np.sqrt(1 + light * light)).T
    _soften_outline(picture, surface)
    return picture


class _View:
    """The mesh as a distant light sees it, in a small picture. Lengths are shares of the mesh's extent."""

    def __init__(self, world: Floats, triangles: Ints, to_light: Floats, texels: int) -> None:
        basis = view_axes(to_light)
        points = basis @ world
        reach = 0.8 * float(np.ptp(points, axis=1).max()) or 1.0  # leaves a margin for the blur
        self._turn = (basis / reach).astype(np.float32)
        self._centre = ((points.min(1) + points.max(1)) / (2 * reach)).astype(np.float32)[:, None]
        x, y, nearness = self._turn @ world - self._centre
        fragments = rasterize(np.array([x, y, -nearness, np.ones_like(x)]), triangles, (texels, texels), "none")
        self.nearness = fragments.image(1 - fragments.depth[None].astype(np.float32))[..., 0]  # 0 where it is empty
        self.outline = (self.nearness > 0).astype(np.float32)

    def read(self, pictures: list[Floats], position: Floats) -> Floats:
        """(pictures, n): what pictures like its own hold in line with each of the points, (3, n)."""
        texels, planes = len(self.nearness), np.reshape(pictures, (len(pictures), -1))
        x, y, _ = self._turn @ position - self._centre
        place = np.clip((np.array([x, -y]) + 1) * (texels / 2) - 0.5, 0, texels - 1.001)
        whole = np.floor(place)
        (across, down), corner = place - whole, (whole[1] * texels + whole[0]).astype(np.intp)
        upper, lower = (
            mix(planes.take(left, axis=1), planes.take(left + 1, axis=1), across) for left in (corner, corner + texels)
        )
        return mix(upper, lower, down)

    def reaching(self, position: Floats, softness: float) -> Floats:
        """The share of the light that reaches each point on the mesh, as a variance shadow map estimates it."""
        mean, square = self.read([blur(self.nearness, softness), blur(self.nearness**2, softness)], position)
        behind = np.maximum(mean - (1 + self._turn[2] @ position - self._centre[2]), 0)
        variance = np.maximum(square - mean * mean, 7e-5)
        return smoothstep(0.15, 1, variance / (variance + behind * behind))


def _backdrop(scene: SpatialScene, world: Floats, sun: _View) -> Floats:
    width, height = scene.size
    x = (np.arange(width, dtype=np.float32) + 0.5 - width / 2) * (2 / height)
    y = (height / 2 - 0.5 - np.arange(height, dtype=np.float32))[:, None] * (2 / height)
    slope, camera = math.tan(math.radians(scene.fov / 2)), scene.camera.astype(np.float32)
    rays = np.array([(row[0] * slope) * x + (row[1] * slope * y - row[2]) for row in camera[:3]]).reshape(3, -1)
    spots = camera[:3, 3:] + rays * ((float(world[1].min()) - camera[1, 3]) / np.minimum(rays[1], -1e-3))
    shade = _floor_light(spots, _View(world, scene.mesh.triangles, FROM_BELOW, 128), sun).reshape(height, width)
    shade *= 1 - 0.13 * np.square(x * (height / width))
    picture = np.ones((height, width, 4), np.float32)
    for channel, (below, above) in enumerate(zip(BELOW, ABOVE, strict=True)):
        picture[..., channel] = mix(below, above, smoothstep(-0.9, 1.2, y)) * shade ** SHADE_TINT[channel]
    return picture


def _floor_light(spots: Floats, below: _View, sun: _View) -> Floats:
    """The nearer the mesh comes to the floor, the darker and the tighter its shadow there."""
    gap = below.nearness.max() - below.nearness
    contact = blur(below.outline * np.exp(-gap / 0.06), 1.2) + blur(below.outline * np.exp(-gap / 0.5), 6)
    hidden = below.read([contact], spots)[0]
    return np.asarray(np.exp(-0.85 * hidden) * (1 - 0.27 * sun.read([blur(sun.outline, 2.5)], spots)[0]))


def _soften_outline(picture: Floats, surface: Surface) -> None:
    """Blends each pixel on the silhouette with its four neighbours, which hides the stair steps."""
    covered = surface.covered
    steps = (-1, 0), (1, 0), (0, -1), (0, 1)
    outline = np.any([np.roll(covered, step, (0, 1)) != covered for step in steps], axis=0)
    rows, columns = np.nonzero(outline[1:-1, 1:-1])
    around = sum(picture[rows + 1 + down, columns + 1 + across] for down, across in steps) / 4
    picture[rows + 1, columns + 1] = mix(picture[rows + 1, columns + 1], around, 0.6)
