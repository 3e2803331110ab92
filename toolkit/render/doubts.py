"""Finds what in a picture depends on the GPU, by drawing it again as another GPU might, and names the line."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import count
from math import isqrt, sqrt

import numpy as np

from toolkit.arrays import Floats
from toolkit.emulator.gpus import Cause, Leeway, Place, name_of, other_gpu, running
from toolkit.emulator.machine import Machine
from toolkit.errors import UnsupportedError
from toolkit.files.images import Size
from toolkit.language import tree

PROBE_PIXELS = 10_000  # a picture of more than twice as many is tried at this size
VISIBLE = 2 / 255
LEAST = 0.005  # of the pixels
CERTAIN = 0.1  # a smaller share may lie along edges, which take up more of a small picture

ROUNDINGS = {Cause.APPROXIMATION, Cause.ROUNDING, Cause.INTERPOLATION}  # a hash has all three, and is one fault
REASONS = {
    Cause.UNSET: "{} is read before it is set. Give it a value.",
    Cause.UNDEFINED: "{} has no defined result there. Look for a zero divisor, or a value out of range.",
    Cause.NEIGHBOURS: "{} needs neighbouring pixels that have branched off or been discarded. Call it earlier.",
    **dict.fromkeys(ROUNDINGS, "rounding in {} decides it. In a hash, use whole numbers or a noise texture."),
}

Draw = Callable[[Size], Floats]


def doubts(draw: Draw, picture: Floats) -> Iterator[str]:
    """A warning for each kind of doubt. `picture` is what `draw` gave at the full size."""
    small = picture if picture[..., 0].size <= 2 * PROBE_PIXELS else draw(_probe_size(picture))
    met: dict[Leeway, None] = {}
    if (whole := _changed(draw, small, other_gpu(met))) < LEAST:
        return
    for causes in ({Cause.UNSET}, {Cause.UNDEFINED}, {Cause.NEIGHBOURS}, ROUNDINGS):
        suspects = sorted((choice for choice in met if choice.cause in causes), key=lambda choice: choice.cause.value)
        share = found = whole if len(suspects) == len(met) else _share(draw, small, suspects)
        if LEAST <= share < CERTAIN and small is not picture:
            share = _share(draw, picture, suspects)
        if suspects and share >= LEAST:
            cause, node = _culprit(draw, small, suspects, found)
            amount = f"about {max(share, 0.01):.0%} of the picture may differ between GPUs"
            yield f"{node.span.file}:{node.span.line}: {amount}, since {REASONS[cause].format(_called(node))}"


def _probe_size(picture: Floats) -> Size:
    """Its sides are prime, so that no grid in the shader runs through the pixels' centres by chance."""
    height, width, _ = picture.shape
    scale = sqrt(PROBE_PIXELS / (width * height))

    def prime(side: int) -> int:
        return next(n for n in count(max(round(side * scale), 2)) if all(n % d for d in range(2, isqrt(n) + 1)))

    return prime(width), prime(height)


def _changed(draw: Draw, picture: Floats, gpu: type[Machine]) -> float:
    """The share of the pixels that the other GPU draws visibly differently."""
    try:
        with running(gpu):
            other = draw((picture.shape[1], picture.shape[0]))
    except UnsupportedError:  # such as a loop that no longer ends
        return 1.0
    return float(((np.abs(other - picture) > VISIBLE) | (np.isnan(other) != np.isnan(picture))).any(-1).mean())


def _share(draw: Draw, picture: Floats, choices: list[Leeway]) -> float:
    return _changed(draw, picture, other_gpu({}, set(choices))) if choices else 0


def _culprit(draw: Draw, picture: Floats, suspects: list[Leeway], share: float) -> Leeway:
    """The first that, with those before it, changes a good part of what they all do."""
    counts = range(1, len(suspects))
    return suspects[bisect_left(counts, True, key=lambda first: _share(draw, picture, suspects[:first]) >= share / 3)]


def _called(node: Place) -> str:
    match node:
        case tree.Variable(name=name) | tree.Name(variable=tree.Variable(name=name)):
            return f"'{name}'"
        case tree.Builtin():
            return {"matmul": "'*'", "atan2": "atan()"}.get(node.name, f"{node.name}()")
        case tree.Binary():
            return f"'{name_of(node)}'"
    return "an index" if isinstance(node, tree.Index) else "a conversion"
