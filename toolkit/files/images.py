"""Reads images at their full depth, and encodes them by a file's suffix."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from toolkit.arrays import Floats, Ints
from toolkit.errors import ShaderkitError
from toolkit.files import tiff
from toolkit.files.decoding import open_decoded
from toolkit.files.image_file import MAX_SIDE as MAX_SIDE
from toolkit.files.image_file import ImageFile
from toolkit.files.png import encode_png, quantize
from toolkit.files.raw import open_raw
from toolkit.files.text import read_bytes
from toolkit.workers import Progress, silent, strips

NO_DATA = np.float32(1e12)  # map software marks holes with the largest float
RAW_SUFFIXES = (".r16", ".raw")
IMAGE_SUFFIXES = (".png", ".tif", ".tiff", ".tga", ".jpg", ".jpeg", ".webp", ".exr", ".bmp", *RAW_SUFFIXES, ".hgt")

Size = tuple[int, int]  # width, height


def parse_size(typed: object, name: str = "size", limit: int = MAX_SIDE) -> Size:
    """Width and height from 512, "512x256" or [512, 256]."""
    text = "x".join(map(str, typed)) if isinstance(typed, list | tuple) else str(typed)
    if match := re.fullmatch(r"\s*(\d{1,9})(?:\.0)?\s*(?:[xX\u00d7]\s*(\d{1,9})(?:\.0)?\s*)?", text):
        width, height = int(match[1]), int(match[2] or match[1])
        if 1 <= width <= limit and 1 <= height <= limit:
            return width, height
    raise ShaderkitError(f"{name} must be N or WIDTHxHEIGHT, from 1 to {limit} pixels a side, not {typed!r}.")


def open_image(path: Path, raw_size: Size | None = None, byte_order: str = "auto") -> ImageFile:
    """A file's header, and the means to read the rest. `raw_size` and `byte_order` are for files with no header."""
    if path.suffix.lower() in (*RAW_SUFFIXES, ".hgt"):
        return open_raw(path, raw_size, byte_order)
    if order := tiff.BYTE_ORDERS.get(read_bytes(path, 64)[:4]):
        return tiff.open_tiff(path, order)
    return open_decoded(path)


def read_image(path: Path) -> Floats:
    """Float32 (height, width, 4), neither premultiplied nor converted from sRGB. Grey fills red, green and blue.

    The rows are as stored, whatever the EXIF orientation says, since that is how an engine imports a texture.
    """
    return _rgba(replace(open_image(path), orientation=1))


def read_upright(path: Path) -> Floats:
    """As `read_image`, but turned the way that viewers display it."""
    return _rgba(open_image(path))


def as_rgba(pixels: Floats) -> Floats:
    """Grey, grey with alpha, RGB or RGBA pixels as the four channels that a shader reads."""
    pixels = np.atleast_3d(pixels)
    if pixels.shape[2] == 4:
        return pixels
    rgba = np.ones((*pixels.shape[:2], 4), np.float32)
    for channel, source in enumerate({1: (0, 0, 0), 2: (0, 0, 0, 1), 3: (0, 1, 2)}[pixels.shape[2]]):
        rgba[..., channel] = pixels[..., source]
    return rgba


def output_bits(path: Path, bits: int | None, channels: int = 1, default: int = 8) -> int:
    """The depth at which `path` would be written: 8, 16, or 32 for floats. Call it before a long job, to fail early."""
    suffix = path.suffix.lower()
    if bits not in (None, 8, 16):
        raise ShaderkitError(f"bits must be 8 or 16, not {bits}.", "For floats, name an .exr file.")
    if suffix == ".png":
        return bits or default
    if suffix == ".exr":
        return 32
    if suffix in RAW_SUFFIXES and channels == 1:
        return 16
    formats = ".png, .exr or .r16" if channels == 1 else ".png or .exr"
    raise ShaderkitError(f"cannot write this image as '{suffix}'.", f"End the name in {formats}.", path)


def encode_image(pixels: Floats | Ints, path: Path, bits: int | None = None, progress: Progress = silent) -> bytes:
    """The bytes of `path`, for (height, width) or (height, width, channels) pixels. Only PNG has a choice of `bits`."""
    depth = output_bits(path, bits, np.atleast_3d(pixels).shape[2])
    if depth == 32:
        return encode_exr(pixels)
    if path.suffix.lower() in RAW_SUFFIXES:
        return b"".join(quantize(pixels[rows], 16).astype("<u2").tobytes() for rows in strips(*pixels.shape[:2]))
    return encode_png(pixels, depth, progress)


def _rgba(image: ImageFile) -> Floats:
    pixels, stored = image.canvas(min(len(image.names), 4))
    with np.errstate(over="ignore"):
        for rows, band in image.bands():
            np.divide(band[..., :4], image.white, out=stored[rows], dtype=np.float32)
    if image.white == 1 and not -NO_DATA < pixels.min() <= pixels.max() < NO_DATA:
        row, column = np.unravel_index((np.abs(pixels) < NO_DATA).argmin(), pixels.shape)[:2]
        raise ShaderkitError(
            f"NaN, infinity or a no-data value at x={column}, y={row}.",
            "Fill the holes and export it again.",
            image.path,
        )
    return as_rgba(pixels)


def encode_exr(pixels: Floats | Ints, names: tuple[str, ...] = ()) -> bytes:
    import tempfile

    import OpenImageIO as oiio

    height, width, channels = np.atleast_3d(pixels).shape
    spec = oiio.ImageSpec(width, height, channels, oiio.FLOAT)
    spec.channelnames = names or spec.channelnames
    spec.attribute("compression", "zip")
    spec.attribute("DateTime", "")  # or the time of day goes in, and no two runs give the same bytes
    with tempfile.TemporaryDirectory() as folder:  # its Python binding writes to files only
        draft = Path(folder, "image.exr")
        output: Any = oiio.ImageOutput.create(str(draft))
        written = (
            output.write_scanlines(rows.start, rows.stop, 0, np.atleast_3d(pixels[rows]).copy())
            for rows in strips(height, 1, 128)
        )
        if not (output.open(str(draft), spec) and all(written) and output.close()):
            raise ShaderkitError(f"cannot encode an EXR image: {output.geterror()}")
        return draft.read_bytes()
