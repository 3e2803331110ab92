"""Runs a function of a checked program on any number of lanes, a batch at a time."""

from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from toolkit.arrays import Bools
from toolkit.emulator.machine import Machine, Memory
from toolkit.emulator.values import Lanes, Value, each, leaves, widen, zero
from toolkit.language.tree import Program

BATCH = 1 << 15  # lanes run at a time, so that the temporaries stay in the cache
PATIENCE = 128  # loop turns and calls before a full batch is suspected of never ending
MACHINE = ContextVar("MACHINE", default=Machine)  # verification puts in one that notes what it runs


@dataclass(frozen=True)
class Result:
    value: Value  # what the function returned
    arguments: tuple[Value, ...]  # its parameters as it left them
    written: dict[str, Value]  # the built-in variables and varyings that it stored to, and HLSL's statics
    discarded: Bools  # (lanes,) or (1,)


def run(
    program: Program,
    function: str,
    inputs: Mapping[str, Value],
    arguments: Sequence[Value] = (),
    y_up: bool = False,
    quads: bool = True,
    memory: Memory | None = None,
) -> Result:
    """Calls a function. `inputs` holds uniforms, varyings and built-in variables by name.

    A uniform that is left out has its default. With `y_up`, dFdy measures up the picture. Without `quads` the lanes
    are vertices, which have no neighbours, so lookups read the top mip level. Runs may share a `memory` of calls.
    """
    if program.miscompiled:
        raise program.miscompiled[0]
    given = each(_at_least_one_lane, (dict(inputs), tuple(arguments)))
    lanes = max((leaf.shape[-1] for leaf in leaves(given)), default=1)
    bounds = [*range(0, lanes, BATCH), lanes]
    patience = PATIENCE * BATCH // min(lanes, BATCH)  # with few lanes, a rehearsal costs nearly as much as the batch

    def rehearse(start: int, steps: int, mask: Bools) -> None:
        """Runs one busy quad to its end. An endless loop reaches the limit far sooner there than in a whole batch."""
        nonlocal patience
        if steps > patience:
            quad = start + int(mask.argmax()) // 4 * 4
            quad_inputs, quad_arguments = _slice(given, quad, quad + 4)
            machine = Machine(program, quad_inputs, y_up, quads)
            machine.start(program.functions[function], quad_arguments)
            patience = 2 * max(steps, machine.steps)

    outcomes = []
    with np.errstate(all="ignore"):
        for start, stop in pairwise(bounds):
            batch_inputs, batch_arguments = given if lanes <= BATCH else _slice(given, start, stop)
            machine = MACHINE.get()(program, batch_inputs, y_up, quads, partial(rehearse, start), memory)
            outcomes.append(machine.start(program.functions[function], batch_arguments))

    def gather(*parts: Lanes) -> Lanes:
        if len(parts) == 1 or all(part.shape[-1] == 1 and np.array_equal(part, parts[0]) for part in parts):
            return parts[0]
        return np.concatenate(list(map(widen, parts, np.diff(bounds))), axis=-1)

    written = {variable for _, stored in outcomes for variable in stored}
    results = []
    for (start, stop), ((value, parameters, discarded), stored) in zip(pairwise(bounds), outcomes, strict=True):
        kept = {v.name: _slice(inputs.get(v.name, zero(v.type)), start, stop) for v in written - set(stored)}
        results.append((value, parameters, kept | {v.name: final for v, final in stored.items()}, discarded))
    return Result(*each(gather, *results))


def _at_least_one_lane(leaf: Lanes) -> Lanes:
    """A mesh that is out of view has no fragments. One blank lane gives results that broadcast to none."""
    return leaf if leaf.shape[-1] else np.zeros((*leaf.shape[:-1], 1), leaf.dtype)


def _slice(value: Value, start: int, stop: int) -> Value:
    return each(lambda leaf: leaf if leaf.shape[-1] == 1 else leaf[..., start:stop], value)
