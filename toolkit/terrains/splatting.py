"""Paints a mask as one layer of HTerrain's splat map, or of Terrain3D's control map, over what is there."""

import re
from pathlib import Path

import numpy as np

from toolkit.arrays import Floats, Ints, saturate
from toolkit.errors import ShaderkitError, warn
from toolkit.files.atomic import is_among, write_files
from toolkit.files.heights import read_heights
from toolkit.files.images import encode_exr, open_image
from toolkit.files.png import encode_png, quantize
from toolkit.workers import strips

LAYERS = {".png": 16, ".exr": 32}
# The fields of a control map's 32 bits, by their lowest bit.
BASE, OVERLAY, BLEND = 27, 22, 14
AUTOMATIC = 1


def write_splat(mask: Path, into: Path | None, layer: int, output: Path) -> Path:
    if (suffix := output.suffix.lower()) not in LAYERS:
        raise ShaderkitError("is not a terrain's map.", "End it in .png for HTerrain, or .exr for Terrain3D.", output)
    if type(layer) is not int or not 0 <= layer < LAYERS[suffix]:
        raise ShaderkitError(f"layer must be a whole number from 0 to {LAYERS[suffix] - 1}, not {layer!r}.")
    if is_among(output, filter(None, (mask, into))):
        cause = "is read, and would be overwritten, so that the paint beneath the layer would be lost."
        raise ShaderkitError(cause, "Keep a copy as you painted it, and read that.", output)
    if into is None and output.exists():
        mend = "To keep that, name a copy of it with --into. Or else delete it."
        raise ShaderkitError("is there already, and its paint would be lost.", mend, output)
    heights = read_heights(mask)
    cover = saturate(heights.values if heights.alpha is None else heights.values * heights.alpha)
    if suffix == ".png":
        numbered = re.search(r"splat([2-4])(?!\d)", output.stem, re.IGNORECASE)
        channel = layer - 4 * (int(numbered[1]) - 1 if numbered else 0)
        blank = np.array([0 if numbered else 255, 0, 0, 0], np.uint8)
        pixels = _painted(into, cover, blank, "an 8-bit RGBA splat map, as HTerrain saves")
        for rows in strips(*cover.shape):
            pixels[rows] = over_weights(pixels[rows], cover[rows], channel)
        write_files({output: encode_png(pixels)})
        if not 0 <= channel < 4:
            holder = f"splat{layer // 4 + 1}.png".replace("1", "")
            warn(f"layer {layer} is in {holder}, so {output.name} only makes room for it.")
    else:
        blank = np.array([AUTOMATIC], np.uint32).view(np.float32)
        pixels = _painted(into, cover, blank, "a control map of one 32-bit channel, as Terrain3D exports")
        control = pixels[..., 0].view(np.uint32)  # as floats its bits mean nothing, and may be NaN
        for rows in strips(*cover.shape):
            control[rows] = over_control(control[rows], quantize(cover[rows], 8), layer)
        write_files({output: encode_exr(pixels, ("R",))})
    return output


def _painted(path: Path | None, cover: Floats, blank: np.ndarray, what: str) -> np.ndarray:
    """A map's own samples, bit for bit."""
    if path is None:
        return np.tile(blank, (*cover.shape, 1))
    image = open_image(path)
    if (image.kind, len(image.names)) != (blank.dtype, len(blank)):
        raise ShaderkitError(f"is not {what}.", "The ending of -o says which tool it is for.", path)
    if image.shape != cover.shape:
        sizes = ("x".join(map(str, shape[::-1])) for shape in (image.shape, cover.shape))
        mend = "Bake the mask from the heightmap that this terrain exports."
        raise ShaderkitError("is {}, but the mask is {}.".format(*sizes), mend, path)
    return np.concatenate([*image.read()])


def over_weights(weights: Ints, cover: Floats, channel: int) -> Ints:
    """The other layers give way, and keep their proportions."""
    share = cover[..., None]
    return quantize(weights / np.float32(255) * (1 - share) + share * (np.arange(4) == channel), 8)


def over_control(control: Ints, cover: Ints, layer: int) -> Ints:
    """A texel holds two textures, so the weakest of three goes. Holes, navigation, angles and scales stay.

    Where the autoshader paints, it must be switched off for a layer to show, and what it would have painted is not
    known. So there the layer takes the whole texel, if it has half the cover.
    """
    base, overlay, blend = control >> BASE, control >> OVERLAY & 31, control >> BLEND & 255
    automatic = control & AUTOMATIC > 0
    share = np.where(automatic, 255 * (cover > 127), cover).astype(np.uint32)
    had = np.where(base == layer, 255 - blend, 0) + np.where(overlay == layer, blend, 0)
    beneath = np.where((base == layer) | ((blend > 127) & (overlay != layer)), overlay, base)
    weaker = np.where((had > 0) | (base == overlay), 0, np.minimum(blend, 255 - blend) * (255 - share) // 255)
    covered = had + (share * (255 - had) + 127) // 255
    painted = beneath << BASE | np.uint32(layer << OVERLAY) | covered << BLEND | control & (1 << BLEND) - 2
    return np.where(share > weaker, painted, control).astype(np.uint32)
