"""Checks on a texture's pixels, which drawing cannot make: the shader and the model read the same ones."""

from collections.abc import Iterator

import numpy as np

from toolkit.arrays import Floats
from toolkit.effects.effect import Map
from toolkit.textures.normals import FLIPPED, integrability
from toolkit.textures.seams import LINES, seams

SHORTEST, LONGEST = 0.75, 1.1  # of most vectors. Rounding and JPEG stay well inside, and shrinking only shortens them
SLOPPY_SHARE = 0.25


def map_faults(map: Map, pixels: Floats) -> Iterator[tuple[str, str]]:
    """What is wrong with the pixels, (height, width, 4), for this use: each a cause and its mend."""
    if map.repeat and (edges := seams(pixels)):
        mend = ", or set make_tileable = true on its albedo" * (map.is_albedo or map.kind in ("normal", "orm"))
        yield f"{map.name} does not tile: it has a seam between its {edges}.", f"Use a seamless image{mend}."
    if map.kind != "normal":
        return
    if (share := _sloppy_share(pixels)) > SLOPPY_SHARE:
        yield (
            f"{map.name} is not a normal map: {share:.0%} of its vectors are not of unit length.",
            "Export it without a colour conversion, or make it with `shaderkit normal`.",
        )
    elif integrability(pixels) < FLIPPED:
        yield (
            f"{map.name} has green pointing down, as DirectX tools write it, so bumps look like dents.",
            "Invert its green channel.",
        )


def _sloppy_share(pixels: Floats) -> float:
    step = max(1, min(pixels.shape[:2]) // LINES)
    vectors = 2 * pixels[::step, ::step, :3] - 1
    if np.all(vectors[..., 2] == -1) or np.all(vectors[..., 2] == 1):  # a two-channel map: z is left to the shader
        return float(np.mean(np.hypot(vectors[..., 0], vectors[..., 1]) > LONGEST))
    lengths = np.linalg.norm(vectors, axis=-1)
    return float(np.mean((lengths < SHORTEST) | (lengths > LONGEST)))
