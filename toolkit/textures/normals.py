"""Normal maps from heights."""

from collections.abc import Callable

import numpy as np

from toolkit.arrays import Floats, Ints
from toolkit.files.png import quantize
from toolkit.parameters import Parameter
from toolkit.textures.filters import WRAPS, blur, padded_rows
from toolkit.workers import Progress, silent, strips, thread_map

USUAL_DEPTH = 0.05
FLIPPED = -0.2  # a map with green down has an integrability near -1, and one with green up near 1
DEPTH = Parameter(
    "depth", "float", USUAL_DEPTH, "The rise from black to white, as a share of the image's width", 0, 100
)
GREEN = Parameter("green", "choice", "up", "Up for Godot and Unity, down for DirectX tools", choices=("up", "down"))
EDGES = Parameter("edges", "choice", "auto", "Which borders join their opposites", choices=("auto", *WRAPS))
SMOOTH = Parameter("smooth", "float", 0.0, "Blurs the heights first: the radius in pixels", 0, 64)
NORMAL_PARAMETERS = (DEPTH, GREEN, EDGES, SMOOTH)

# For some rows, as new arrays: how far the heights fall over two pixels to the right, and over two pixels up.
Falls = Callable[[slice], tuple[Floats, Floats]]


def normal_map(height: Floats, depth: float, green: str = "up", edges: str = "wrap") -> Floats:
    """Float32 (height, width, 3) colours from 0 to 1."""
    return np.asarray(normal_pixels(falls(height, edges), height.shape, depth, green, bits=32), np.float32)


def normal_pixels(
    falls: Falls,
    shape: tuple[int, ...],
    depth: float,
    green: str,
    bits: int,
    aspect: float = 1.0,
    progress: Progress = silent,
) -> Floats | Ints:
    """The normal map at a file's depth: 8, 16, or 32 for floats. `aspect` is a pixel's height over its width."""
    rise = depth * shape[1] / 2
    pixels = np.empty((*shape, 3), np.float32 if bits == 32 else f"uint{bits}")

    def fill(rows: slice) -> None:  # rounding strip by strip saves most of the memory
        x, y = falls(rows)
        x *= rise
        y *= (rise if green == "up" else -rise) / aspect
        z = 0.5 / np.sqrt(x * x + y * y + 1)
        x *= z
        y *= z
        for channel, half in enumerate((x, y, z)):
            half += 0.5
            pixels[rows, :, channel] = half if bits == 32 else quantize(half, bits)

    thread_map(fill, strips(*shape), progress)
    return pixels


def falls(height: Floats, edges: str) -> Falls:
    def within(rows: slice) -> tuple[Floats, Floats]:
        around = padded_rows(height, rows, 1, edges)
        return around[1:-1, :-2] - around[1:-1, 2:], around[2:, 1:-1] - around[:-2, 1:-1]

    return within


def sprite_falls(height: Floats, alpha: Floats, edges: str, smooth: float) -> Falls:
    """From steps between visible pixels alone, so that the slope carries on to the rim. What is hidden is flat."""
    rises = []
    for axis, wraps in enumerate(WRAPS[edges]):
        weight = np.minimum(alpha, np.roll(alpha, -1, axis))  # the colour of a faint pixel is mostly rounding
        if not wraps:
            np.moveaxis(weight, axis, 0)[-1] = 0
        steps: Floats = (np.roll(height, -1, axis) - height) * weight
        steps, weight = (side + np.roll(side, 1, axis) for side in (steps, weight))
        if smooth:  # blurred heights would flatten toward the rim, and blurred slopes do not
            steps, weight = (blur(side, smooth, edges, reflect="even") for side in (steps, weight))
        rises.append(np.divide(2 * steps, weight, out=np.zeros_like(steps), where=(weight > 0) & (alpha > 0)))
    return lambda rows: (-rises[1][rows], rises[0][rows].copy())


def unpack_normal(texels: Floats, strength: Floats | float = 1.0, least_z: float = 0.0) -> Floats:
    """Tangent-space normals from a normal map's red and green. Compression drops its blue."""
    tilt = (2 * texels[:2] - 1) * strength
    return np.concatenate([tilt, np.sqrt(np.maximum(1 - (tilt * tilt).sum(0, keepdims=True), least_z**2))])


def with_unit_length(pixels: Floats) -> Floats:
    """The same normal map, with its blue worked out from its red and green, as shaders do."""
    pixels[..., 2] = 0.5 + np.sqrt(np.maximum(0.25 - (pixels[..., 0] - 0.5) ** 2 - (pixels[..., 1] - 0.5) ** 2, 0))
    return pixels


def integrability(pixels: Floats) -> float:
    """From -1 to 1: how well the slopes fit one height field, if green is up. It is 0 where the map cannot tell.

    On any surface the slope along x changes with y just as the slope along y changes with x. Flipping green turns
    that agreement into its opposite.
    """
    rows = np.arange(0, len(pixels) - 1, max(1, len(pixels) // 256))
    red, green = (2 * pixels[np.stack([rows, rows + 1]), :, channel] - 1 for channel in (0, 1))
    z = np.sqrt(np.maximum(1 - (red * red + green * green), 0.1))
    x, y = red / z, green / z
    # Both changes are taken at the centre of each 2x2 block of texels. Rows run down, and green runs up.
    x_by_y = (x[0] - x[1])[:, 1:] + (x[0] - x[1])[:, :-1]
    y_by_x = np.diff(y[0] + y[1], axis=1)
    energy = np.sqrt(np.square(x_by_y).sum() * np.square(y_by_x).sum())
    return float((x_by_y * y_by_x).sum() / energy) if energy > 1e-4 * x_by_y.size else 0.0


def fitting_edges(height: Floats) -> str:
    """The edges that wrap each way in which the picture tiles."""
    tiles = _tiles(height), _tiles(height.T)
    return next(edges for edges, wraps in WRAPS.items() if wraps == tiles)


def _tiles(lines: Floats) -> bool:
    """Whether the step from the last line to the first is like several others, as the edge of a brick may be."""
    lines = lines[:, :: lines.shape[1] // 256 + 1]
    steps = np.abs(lines - np.roll(lines, 1, 0)).mean(1)
    return len(lines) > 2 and bool(steps[0] <= 1.5 * np.sort(steps[1:])[-3:][0])
