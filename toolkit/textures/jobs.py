"""Noise, normal maps and shores, from options to files."""

from pathlib import Path
from typing import Any

import numpy as np

from toolkit.arrays import Floats, Ints, saturate
from toolkit.errors import ShaderkitError, warn
from toolkit.files.atomic import is_among, write_files
from toolkit.files.heights import Heights, read_heights
from toolkit.files.images import encode_image, output_bits, parse_size
from toolkit.files.png import quantize
from toolkit.options import NoiseOptions, NormalOptions
from toolkit.parameters import Parameter, Values, check_values
from toolkit.textures.filters import blur
from toolkit.textures.noise import lattices, make_noise, noise_from_table
from toolkit.textures.normals import (
    DEPTH,
    GREEN,
    NORMAL_PARAMETERS,
    USUAL_DEPTH,
    falls,
    fitting_edges,
    normal_pixels,
    sprite_falls,
)
from toolkit.textures.shore import TOWARD, bake_shore, check_outlet, map_size, read_mask
from toolkit.textures.terraces import unterraced_art
from toolkit.workers import Progress, part

OUT_OF_LINE = -1  # far enough from any level that smoothing passes it over
USUAL_SHORE = 2048  # texels a side, at most
SHORE_PARAMETERS = (
    Parameter("toward", "choice", "auto", "", choices=TOWARD),
    Parameter("texel", "float", 1.0, "", 1 / 64, 1024),
)


def write_noise(output: Path, options: NoiseOptions, progress: Progress) -> Path:
    """Write a noise that tiles, and its normal map if `normal` names a file."""
    bits, normal = options.pop("bits", None), Path(name) if (name := options.pop("normal", None)) else None
    shape = dict(options)
    relief = {row.name: shape.pop(row.name) for row in (DEPTH, GREEN) if row.name in shape}
    noise = noise_from_table(shape)
    values: Values = check_values(NORMAL_PARAMETERS, relief)
    output_bits(output, bits)
    if normal:
        depth = output_bits(normal, bits, channels=3)
        if str(normal.resolve()).casefold() == str(output.resolve()).casefold():  # some disks ignore case
            raise ShaderkitError("named for both the noise and its normal map.", "Give each its own name.", normal)

    field = make_noise(noise, part(progress, 0, 0.5))
    files = {output: encode_image(field, output, bits, part(progress, 0.5, 0.6 if normal else 1))}
    if normal:
        slopes, step = falls(field, "wrap"), part(progress, 0.6, 0.7)
        pixels = normal_pixels(slopes, field.shape, values["depth"], values["green"], depth, progress=step)
        files[normal] = encode_image(pixels, normal, bits, part(progress, 0.7, 1))
    write_files(files)

    if "octaves" in options and (made := len(lattices(noise))) < noise.octaves:
        warn(f"only {made} of {noise.octaves} octaves fit this size; the rest are finer than its pixels.")
    if "feature" in options and noise.kind != "cellular":
        warn("--feature has no effect without --kind cellular.")
    if relief and not normal:
        warn(f"--{next(iter(relief))} has no effect without --normal FILE.")
    return output


def write_normal(height: Path, output: Path, options: NormalOptions, progress: Progress) -> Path:
    bits, raw_size = options.pop("bits", None), options.pop("raw_size", None)
    byte_order, channel = options.pop("byte_order", "auto"), options.pop("channel", "auto")
    given = {name: value for name, value in check_values(NORMAL_PARAMETERS, options).items() if name in options}
    depth = output_bits(output, bits, channels=3)
    if is_among(output, [height]):
        raise ShaderkitError("the normal map would replace its own height image.", "Give it another name.", output)
    heights = read_heights(height, None if raw_size is None else parse_size(raw_size, "raw size"), byte_order, channel)
    pixels = _relief(height, heights, given, depth, part(progress, 0, 0.5))
    write_files({output: encode_image(pixels, output, bits, part(progress, 0.5, 1))})
    return output


def write_shore(mask: Path, output: Path, toward: str, texel: float | None, invert: bool) -> Path:
    values: Values = check_values(SHORE_PARAMETERS, {"toward": toward, "texel": 1 if texel is None else texel})
    if output.suffix.lower() != ".png":
        raise ShaderkitError(f"cannot write a shore as '{output.suffix}'.", "End the name in .png.", output)
    if is_among(output, [mask]):
        raise ShaderkitError("the shore would replace its own mask.", "Give it another name.", output)
    cover = read_mask(mask, invert)
    pixels = bake_shore(cover, map_size(cover, texel or max(max(cover.shape) / USUAL_SHORE, 1)), values["toward"])
    write_files({output: encode_image(check_outlet(pixels, values["toward"], mask), output)})
    return output


def _relief(path: Path, heights: Heights, given: Values, bits: int, progress: Progress) -> Floats | Ints:
    """RGB, or RGBA for a sprite. Whatever options were not `given` are taken from the image."""
    field, depth, aspect = _scaled(path, heights, given.get("depth"))
    alpha, smooth = heights.alpha, given.get("smooth", 0)
    if (edges := given.get("edges", "auto")) == "auto":
        edges = fitting_edges(field if alpha is None else field * alpha)
    if heights.white == 255 and "smooth" not in given:
        field = unterraced_art(field if alpha is None else np.where(alpha > 0, field, OUT_OF_LINE), edges)
    if alpha is not None:
        slopes = sprite_falls(field, alpha, edges, smooth)
    else:
        slopes = falls(blur(field, smooth, edges, part(progress, 0, 0.5)) if smooth else field, edges)
    green = given.get("green", "up")
    pixels = normal_pixels(slopes, field.shape, depth, green, bits, aspect, part(progress, 0.5, 1))
    if alpha is None:
        return pixels
    planes: list[Any] = [pixels, saturate(alpha) if bits == 32 else quantize(alpha, bits)]
    return np.dstack(planes)


def _scaled(path: Path, heights: Heights, depth: float | None) -> tuple[Floats, float, float]:
    """The field, the depth of one of its units, and the aspect of its pixels."""
    if depth is None and heights.likely_metres:
        heights = heights.as_metres()
    if not heights.in_metres or (depth is not None and depth * heights.span <= 1):
        return heights.values, USUAL_DEPTH if depth is None else depth, 1.0
    if depth is None and heights.ground:
        return heights.values, 1 / heights.ground[0], heights.aspect
    warn(
        f"{path}: its heights run from {heights.low:g} to {heights.high:g}, which stand for black and white. "
        "For the true slopes of a map in metres, give a --depth of 1 over its width in metres."
    )
    return heights.stretched(), USUAL_DEPTH if depth is None else depth, 1.0
