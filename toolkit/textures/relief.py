"""The maps that a set lacks, from those that it has. Every field is taken to tile, and runs from 0 to 1."""

from collections.abc import Callable

import numpy as np

from toolkit.arrays import Floats, saturate

LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)
STEEPEST = 0.2  # the least z that a normal counts with
USUAL_SLOPE = 0.42  # the root mean square of those in scanned rock


def height_from_brightness(light: Floats) -> Floats:
    """Dark is deep. Broad patches are more often stains than hollows, and single pixels more often noise."""

    def gain(cycles: Floats) -> Floats:
        return np.asarray(cycles / (cycles + 4) / (1 + cycles / 24) ** 0.8 / (1 + (cycles / 400) ** 2))

    return _spread(_filtered(light, gain))


def height_from_tilts(red: Floats, green: Floats) -> Floats:
    """The heights whose slopes fit a normal map best. The broadest swells, which hold most error, are damped."""
    down, across = _cycles(red.shape)
    depth = np.sqrt(np.maximum(1 - (2 * red - 1) ** 2 - (2 * green - 1) ** 2, STEEPEST**2))
    waves = np.fft.rfft2((1 - 2 * red) / depth) * across
    waves += np.fft.rfft2((2 * green - 1) / depth) * down
    waves *= -1j / (down**2 + across**2 + 1)
    return _spread(np.fft.irfft2(waves, red.shape))


def fitting_depth(height: Floats) -> float:
    """The depth at which heights that have no scale of their own get the slopes of a scan."""
    rows = height[:: len(height) // 256 + 1]
    slope = np.sqrt(np.mean(np.square(np.roll(rows, 1, 1) - np.roll(rows, -1, 1)))) * height.shape[1] / np.sqrt(2)
    return min(USUAL_SLOPE / float(slope), 0.2) if slope else 0.0


def occlusion_from_height(height: Floats) -> Floats:
    """A point loses light by how far it lies below what is around it, near and further off."""

    def gain(cycles: Floats) -> Floats:
        return np.asarray(sum(weight * (np.exp(-((cycles / size) ** 2)) - 1) for size, weight in ((6, 1), (24, 3))))

    sunk = np.maximum(_filtered(height, gain), 0)
    return np.asarray(1 / (1 + 4 * sunk))


def roughness_from_brightness(light: Floats) -> Floats:
    """What is paler than its surroundings is worn smooth, and what is darker holds dust."""
    worn = _filtered(light, lambda cycles: cycles / (cycles + 16))
    return saturate(0.93 - 0.05 * worn / max(float(worn.std()), 0.01))


def brightness(color: Floats) -> Floats:
    return np.asarray(sum(color[..., channel] * LUMA[channel] for channel in range(3)))


def _cycles(shape: tuple[int, ...]) -> tuple[Floats, Floats]:
    """Each wave's frequency down and across, in cycles to the image's width."""
    down, across = np.fft.fftfreq(shape[0])[:, None], np.fft.rfftfreq(shape[1])
    return (down * shape[1]).astype(np.float32), (across * shape[1]).astype(np.float32)


def _filtered(field: Floats, gain: Callable[[Floats], Floats]) -> Floats:
    waves = np.fft.rfft2(field)
    waves *= gain(np.hypot(*_cycles(field.shape)))
    return np.fft.irfft2(waves, field.shape)


def _spread(field: Floats) -> Floats:
    """A field about 0, fitted smoothly into the range. One that is all but flat stays flat."""
    return np.asarray(0.5 + 0.5 * np.tanh(field / max(3 * float(field.std()), 0.002)), np.float32)
