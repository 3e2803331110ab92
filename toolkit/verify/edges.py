"""Moves the inputs of a function from where the trials had them to the edges of what they might be.

What held in every trial still holds, unless the moves are wild: a share stays between 0 and 1, a length positive and a
direction of unit length. So a clamp or a normalize that changes nothing is no mistake.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from toolkit.arrays import Bools, Floats
from toolkit.emulator.values import Value
from toolkit.textures.lattice import uniform
from toolkit.textures.sampling import Texture

LANES = 4096
BOLDNESS = (0.03, 0.1, 0.3, 0.9)  # the share of a lane's inputs that are moved
SMALLEST = 17  # decimal places, so that a square is still a 32-bit float
ROUNDING = 1e-5

Limits = tuple[float, float]


@dataclass(frozen=True)
class Moves:
    """One seeded set of moves, which differ from input to input and from lane to lane."""

    key: str
    numbers: Sequence[float]  # those in the function's text, near which its edges lie
    together: int  # lanes that move alike: a quad keeps its slopes
    wild: bool

    def moved(self, name: str, value: Value, seen: Sequence[Value], limits: Limits | None = None) -> Value:
        """`seen` has what the input was in each trial."""
        if isinstance(value, dict) and not any(isinstance(part, Texture) for part in value.values()):
            return {at: self.moved(f"{name}.{at}", value[at], [one[at] for one in seen]) for at in value}
        # A texture's flags, a matrix and a count have rules of their own.
        if not isinstance(value, np.ndarray) or value.ndim > 2 or value.dtype.kind not in "fb":
            return value
        if value.dtype.kind == "b":
            return value ^ self._chosen(name)
        every = np.concatenate(seen, axis=-1)
        least, most = every.min(-1, keepdims=True), every.max(-1, keepdims=True)
        scale, offset = self.of(name, least, most)
        moved = value * scale + offset
        if not (self.wild or limits) and value.ndim == 2 and np.allclose(_length(every), 1, atol=ROUNDING):
            return np.where(_length(moved) > ROUNDING, moved / _length(moved), value)
        floor = np.select([least >= 0, least >= -1 - ROUNDING], [0, -1], -np.inf)
        low, high = limits or ((-np.inf, np.inf) if self.wild else (floor, np.where(most <= 1 + ROUNDING, 1, np.inf)))
        return np.clip(moved, np.minimum(low, least), np.maximum(high, most)).astype(np.float32)

    def of(self, name: str, least: Floats, most: Floats) -> tuple[Floats, Floats]:
        """A factor and a term for each component and lane of an input that has been between those values."""
        count = LANES // self.together
        dice = uniform(f"{self.key} {name}", 4, *least.shape[:-1], count)
        if least.ndim > 1:  # half of the vectors move as a whole
            dice[:2] = np.where(dice[3, 0] < 0.5, dice[:2, :1], dice[:2])
        way, size, place, _ = dice
        near = np.array([1.0, *self.numbers])[(place * (len(self.numbers) + 1)).astype(int)]
        ways = [
            (0, 0),
            (0, 1),
            (-1, 0),
            (0, place),
            (1, 4 * place - 2),
            (0, least + (most - least) * place),
            (0, least + (most - least) * (3 * place - 1)),
            (10 ** (4 * size - 2), 0),
            (10 ** (-SMALLEST * size), 0),
            (10 ** (-SMALLEST * uniform(f"{self.key} shrunk", count) ** 2), 0),  # along with the lane's other inputs
            (0, near * (0.6 + size)),
        ]
        way = (way * len(ways)).astype(int)
        scale, offset = (np.choose(way, parts).astype(np.float32) for parts in zip(*ways, strict=True))
        chosen = self._chosen(name)
        return np.where(chosen, scale.repeat(self.together, -1), 1), chosen * offset.repeat(self.together, -1)

    def _chosen(self, name: str) -> Bools:
        dice = uniform(f"{self.key} {name} chosen", LANES // self.together)
        return np.asarray(dice < np.resize(BOLDNESS, len(dice))).repeat(self.together)


def _length(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=0))
