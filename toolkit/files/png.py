"""A PNG writer that deflates strips of the image side by side. Encoding is the largest cost of making a texture."""

import struct

import numpy as np
from zlib_ng import zlib_ng  # packs the same bytes as zlib does here, in little over half the time

from toolkit.arrays import Floats, Ints
from toolkit.workers import Progress, silent, strips, thread_map

SIGNATURE = b"\x89PNG\r\n\x1a\n"
COLOR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}  # by channel count
UP_FILTER = 2
ZLIB_HEADER = b"\x78\x01"
ADLER_MODULUS = 65521


def quantize(pixels: Floats | Ints, bits: int) -> Ints:
    """The nearest 8-bit or 16-bit levels to values from 0 to 1. Levels of that depth pass through."""
    levels = np.dtype(f"uint{bits}")
    if pixels.dtype == levels:
        return np.asarray(pixels, levels)
    top = 2**bits - 1
    scaled = pixels * np.float32(top / np.iinfo(pixels.dtype.name).max if pixels.dtype.kind == "u" else top)
    scaled += 0.5
    return np.asarray(np.clip(scaled, 0, top, out=scaled), levels)


def encode_png(pixels: Floats | Ints, bits: int = 8, progress: Progress = silent) -> bytes:
    """A PNG of (height, width) or (height, width, 1 to 4) pixels. It carries no gamma, so no reader converts it."""
    height, width, channels = np.atleast_3d(pixels).shape

    def deflate(rows: slice) -> tuple[bytes, int, int]:
        levels = quantize(pixels[max(rows.start - 1, 0) : rows.stop], bits)
        lines = np.ascontiguousarray(levels, f">u{bits // 8}").reshape(len(levels), -1).view(np.uint8)
        filtered = np.empty((len(lines), 1 + lines.shape[1]), np.uint8)
        filtered[:, 0] = UP_FILTER
        filtered[0, 1:] = lines[0]
        np.subtract(lines[1:], lines[:-1], out=filtered[1:, 1:])
        data = filtered[1 if rows.start else 0 :].data
        # Noise has no repeats worth a search. A sync flush ends on a byte, so the strips join into one stream.
        packer = zlib_ng.compressobj(1, wbits=-15, memLevel=9, strategy=zlib_ng.Z_RLE)
        packed = packer.compress(data) + packer.flush(zlib_ng.Z_FINISH if rows.stop == height else zlib_ng.Z_SYNC_FLUSH)
        return _chunk(b"IDAT", packed), zlib_ng.adler32(data), data.nbytes

    parts = thread_map(deflate, strips(height, width), progress)
    checksum = 1
    for _, strip_checksum, length in parts:
        checksum = _join_adler(checksum, strip_checksum, length)
    return b"".join(
        [
            SIGNATURE,
            _chunk(b"IHDR", struct.pack(">IIBBxxx", width, height, bits, COLOR_TYPES[channels])),
            _chunk(b"IDAT", ZLIB_HEADER),
            *(chunk for chunk, _, _ in parts),
            _chunk(b"IDAT", struct.pack(">I", checksum)),
            _chunk(b"IEND", b""),
        ]
    )


def is_our_png(data: bytes) -> bool:
    """Other writers do not give the stream's two-byte header a chunk of its own."""
    return data.startswith(_chunk(b"IDAT", ZLIB_HEADER), len(SIGNATURE) + 25)


def png_size(data: bytes) -> tuple[int, int]:
    return struct.unpack_from(">II", data, len(SIGNATURE) + 8)


def _chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib_ng.crc32(data, zlib_ng.crc32(name)))


def _join_adler(first: int, second: int, second_length: int) -> int:
    """The Adler-32 of two runs of bytes, from the checksum of each."""
    carried = (first & 0xFFFF) - 1
    low = ((second & 0xFFFF) + carried) % ADLER_MODULUS
    high = ((first >> 16) + (second >> 16) + carried * second_length) % ADLER_MODULUS
    return high << 16 | low
