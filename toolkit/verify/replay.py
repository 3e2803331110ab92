"""Notes the calls that a drawing makes, and makes one of them again with two texts of the function."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from toolkit.arrays import Bools, Floats
from toolkit.emulator.interpreter import MACHINE, run
from toolkit.emulator.machine import Machine
from toolkit.emulator.values import Lanes, Value, each, leaves, widen
from toolkit.language import tree
from toolkit.textures.lattice import uniform
from toolkit.textures.sampling import Texture

BOUND, RELATIVE_BOUND = 1e-6, 1e-3
NUDGE, SLACK = 1e-6, 4  # a few rounding errors, and how many times the move that they cause is excused
SUSPECTS, COPIES = 16, 32  # quads that are looked into, and the ways in which each is rounded
READS = {"texture", "textureLod", "textureGrad", "texelFetch", "sample", "sampleLod", "sampleGrad"}

Version = tuple[tree.Program, tree.Function]
Outputs = dict[str, Floats]  # (components, lanes) by name


@dataclass(frozen=True, eq=False)
class Invocation:
    inputs: Mapping[str, Value]
    arguments: tuple[Value, ...]
    lanes: int
    y_up: bool
    quads: bool
    # A factor and a term for each texture, by the id of its pixels, so that each lane reads a picture of its own.
    texels: Mapping[int, tuple[Floats, Floats]] = field(default_factory=dict)
    wild: bool = False  # its inputs are out of bounds, so only the guards count: they keep it finite, or within 1

    def in_lanes(self, lanes: Lanes) -> "Invocation":
        given = dict(self.inputs), self.arguments, dict(self.texels)
        inputs, arguments, texels = each(lambda x: x if x.shape[-1] == 1 else x[..., lanes], given)
        return replace(self, inputs=inputs, arguments=arguments, lanes=len(lanes), texels=texels)


@dataclass(frozen=True, eq=False)
class Recording:
    stages: list[tuple[tree.Program, str]] = field(default_factory=list)  # in the order in which they ran
    calls: dict[tree.Function, tuple[Invocation, Lanes]] = field(default_factory=dict)  # the busiest, and its lanes


@contextmanager
def recording() -> Iterator[Recording]:
    noted = Recording()

    class Watched(Machine):
        def start(self, function: tree.Function, arguments: Sequence[Value]) -> Any:
            noted.stages.append((self.program, function.name))
            self.lanes = max((x.shape[-1] for x in leaves((dict(self.inputs), tuple(arguments)))), default=1)
            return super().start(function, arguments)

        def invoke(self, function: tree.Function, arguments: Sequence[Value]) -> Value:
            active = np.flatnonzero(widen(self.mask, self.lanes))
            if function not in noted.calls or len(active) > len(noted.calls[function][1]):
                call = Invocation(self.inputs, tuple(arguments), self.lanes, self.y_up, self.quads)
                noted.calls[function] = call, active
            return super().invoke(function, arguments)

    with _machine(Watched):
        yield noted


@dataclass(frozen=True, eq=False)
class Replay:
    """A call of a function as it was."""

    old: Version
    call: Invocation

    def difference(self, new: Version) -> str:
        """One that rounding does not explain, where the old function is well defined. Or nothing."""
        was, now = self._was, _outputs(new, self.call, MACHINE.get())
        over = {name: self._excess(was[name], now[name]) for name in was if name in now}
        suspects = np.flatnonzero(np.vstack(list(over.values())).max(0).reshape(-1, 4).max(1) > 0)[:SUSPECTS]
        if not len(suspects):
            return ""
        at = (4 * suspects[:, None] + np.arange(4)).ravel()
        copies = self.call.in_lanes(np.tile(at, COPIES))
        undefined = np.zeros(copies.lanes, bool)
        before = _outputs(self.old, copies, _rounding(undefined))
        after = _outputs(new, copies, _rounding(undefined.copy()))

        def spread(rounded: Floats, exact: Floats) -> Floats:
            return np.asarray(np.abs(rounded.reshape(-1, COPIES, len(at)) - exact[:, None, at]).max(1))

        for name, excess in over.items():
            moved = spread(before[name], was[name]) + np.nan_to_num(spread(after[name], now[name]), posinf=0)
            for part, lane in np.argwhere((excess[:, at] > SLACK * moved) & ~undefined.reshape(COPIES, -1).any(0)):
                return f"its {name} has {now[name][part, at[lane]]:.6g} where it had {was[name][part, at[lane]]:.6g}"
        return ""

    @cached_property
    def _was(self) -> Outputs:
        return _outputs(self.old, self.call, Machine)

    def _excess(self, was: Floats, now: Floats) -> Floats:
        apart = np.abs(now - was) - BOUND - RELATIVE_BOUND * np.abs(was)
        if self.call.wild:
            is_bounded = ~(np.abs(was) > 1 + RELATIVE_BOUND).any(1, keepdims=True)
            apart = np.minimum(apart, is_bounded * (np.abs(now) - 1 - RELATIVE_BOUND))
        return np.where(np.isfinite(was), np.where(np.isfinite(now), apart, np.inf), 0)


@contextmanager
def _machine(kind: type[Machine]) -> Iterator[None]:
    token = MACHINE.set(kind)
    try:
        yield
    finally:
        MACHINE.reset(token)


def _outputs(version: Version, call: Invocation, kind: type[Machine]) -> Outputs:
    """All that a function gives or changes."""
    program, function = version

    class Retextured(kind):  # type: ignore[valid-type, misc]
        def evaluate(self, node: tree.Expression) -> Value:
            value = super().evaluate(node)
            if isinstance(node, tree.Builtin) and node.name in READS and value.ndim == 2 and value.dtype.kind == "f":
                texture: Texture = super().evaluate(node.arguments[0])
                scale, offset = call.texels.get(id(texture.pixels), (1, 0))
                moved = value * scale + offset
                return moved if call.wild else np.clip(moved, 0, np.maximum(value, 1))
            return value

    with _machine(Retextured):
        alone = replace(program, functions={function.name: function})  # it may be one of several overloads
        result = run(alone, function.name, call.inputs, call.arguments, call.y_up, call.quads)
    values = {**result.written, "result": result.value, "discard": result.discarded}
    for place, (slot, value) in enumerate(zip(function.parameters, result.arguments, strict=True), 1):
        values |= {f"argument {place}": value} if "out" in slot.storage else {}
    return {
        name: np.vstack([widen(x, call.lanes).reshape(-1, call.lanes) for x in leaves(value)]).astype(np.float32)
        for name, value in sorted(values.items())
        if leaves(value)
    }


def _rounding(undefined: Bools) -> type[Machine]:
    """Works each step out a little differently in each lane, as another spelling of the same maths might.

    It marks the lanes in which some step gives NaN or infinity.
    """
    lanes = len(undefined)
    noise = NUDGE * (2 * uniform("rounding", 4, 2 * lanes) - 1)

    class Rounding(Machine):
        def start(self, function: tree.Function, arguments: Sequence[Value]) -> Any:
            self.operands: list[Value] = []
            self.turn = 0
            return super().start(function, arguments)

        def evaluate(self, node: tree.Expression) -> Value:
            outer, self.operands = self.operands, []
            value = super().evaluate(node)
            if isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.ndim < 3:
                np.logical_or(undefined, self.mask & ~np.isfinite(np.atleast_2d(value)).all(0), out=undefined)
                value = self.nudged(node, value)
            self.operands = outer
            outer.append(value)
            return value

        def nudged(self, node: tree.Expression, value: Floats) -> Floats:
            """Round numbers are exact, as a hash needs them to be. A sum is as coarse as its largest term."""
            step = node.operator if isinstance(node, tree.Binary) else isinstance(node, tree.Builtin) and node.name
            parts = np.array(np.broadcast_arrays(value, *(self.operands if step in ("+", "-", "mix") else ())))
            size = np.abs(parts).max(0) * (np.rint(256 * parts) != 256 * parts).any(0)
            self.turn = (self.turn + 389) % (lanes - 1)
            rows = noise[: len(value)] if value.ndim > 1 else noise[0]
            return np.asarray(value + size * rows[..., self.turn : self.turn + lanes]) if size.any() else value

    return Rounding
