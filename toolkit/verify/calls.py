"""Calls an edited function beside the one that it was, on inputs that no trial's picture has.

A guard against a division by zero, or a constant that counts only in a corner, seldom shows in a picture. Where
several functions have changed together, the one that holds them all is called, so that work may move between them.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from toolkit.effects.effect import prefix_of
from toolkit.emulator.values import Lanes, Value, leaves
from toolkit.errors import UnsupportedError
from toolkit.language.source import Span
from toolkit.language.tree import Program
from toolkit.targets.base import Export
from toolkit.textures.lattice import uniform
from toolkit.textures.sampling import Texture
from toolkit.verify.edges import LANES, Limits, Moves
from toolkit.verify.expectations import Expectations, draw
from toolkit.verify.functions import Outlines, Signature, inputs_of, outlines, within
from toolkit.verify.replay import Invocation, Recording, Replay, recording
from toolkit.verify.trials import IN_COMPATIBILITY, Trial

ROUNDS = 14  # of calls, each from another trial as far as there are any. One more is wild


@dataclass(frozen=True)
class Departure:
    span: Span  # of the first edited function that is to blame
    message: str


@dataclass(frozen=True, eq=False)
class Variant:
    """One program of the reference: Unity has one for each pass, platform and set of keywords."""

    program: Program
    entries: Sequence[str]
    functions: Outlines
    trial: int  # the first in which it ran
    stage: int  # its place among that trial's stages
    cases: dict[tuple[Signature, int], Replay] = field(default_factory=dict)  # those that have been made, by round


@dataclass(frozen=True, eq=False)
class Calls:
    """What the functions of a folder's reference are given in the usual trials."""

    expected: Expectations

    def changed(self, export: Export) -> Departure | None:
        """A function of `export` that computes something else than the reference's."""
        stages_in = cache(lambda trial: _recorded(export, self._trials[trial]).stages)
        known: dict[Hashable, str] = {}
        with np.errstate(all="ignore"):
            for variant in self._variants:
                if len(stages := stages_in(variant.trial)) != len(self._recordings[variant.trial].stages):
                    continue  # a pass has come or gone
                if found := self._changed(variant, stages[variant.stage][0], known):
                    return found
        return None

    def _changed(self, variant: Variant, program: Program, known: dict[Hashable, str]) -> Departure | None:
        """`known` has the differences that have been looked for, since variants share most of their code."""
        old, new = variant.functions, outlines(program, variant.entries)
        edited = {key for key in old if key not in new or old[key].code != new[key].code}

        def difference(key: Signature) -> str | None:
            """None if the two cannot be called alike."""
            is_called = any(old[key].function in each.calls for each in self._recordings)
            if not (is_called and key in new and inputs_of(new, key) <= inputs_of(old, key)):
                return None
            both = key, tuple(frozenset(side[each].code for each in within(side, key)) for side in (old, new))
            if both not in known:
                found = (case.difference((program, new[key].function)) for case in self._cases(variant, key))
                with suppress(UnsupportedError):  # such as a loop that does not end on these inputs
                    known[both] = next(filter(None, found), "")
            return known.get(both)

        for key in old:  # the callers come last
            if within(old, key) & edited == {key} and difference(key) == "":
                edited.remove(key)
        for key in old:
            if edited and edited <= within(old, key) and (found := difference(key)) is not None:
                first = next(each for each in new if each in edited or each == key)
                return Departure(new[first].function.span, f"{key[0]}() has changed: {found}") if found else None
        return None

    @cached_property
    def _trials(self) -> list[Trial]:
        usual = [each.trial for each in self.expected.usual if not each.trial.name.startswith("neutral")]
        return usual + [each.trial for each in self.expected.thorough if each.trial.name == IN_COMPATIBILITY]

    @cached_property
    def _recordings(self) -> list[Recording]:
        return [_recorded(self.expected.folder.reference, trial) for trial in self._trials]

    @cached_property
    def _variants(self) -> list[Variant]:
        found: dict[Program, Variant] = {}
        stages = dict.fromkeys(stage for noted in self._recordings for stage in noted.stages)
        for trial, noted in enumerate(self._recordings):
            for stage, (program, _) in enumerate(noted.stages):
                if program not in found:
                    entries = [name for each, name in stages if each is program]
                    found[program] = Variant(program, entries, outlines(program, entries), trial, stage)
        return list(found.values())

    @cached_property
    def _limits(self) -> dict[str, Limits]:
        """A parameter keeps to its range, under any of its names."""
        effect = self.expected.folder.effect
        return {
            name: (row.low, row.high) if row.bounded else (-np.inf, np.inf)
            for row in effect.parameters
            for name in (row.name, row.property_name, f"{prefix_of(effect.name)}_{row.name}")
            if row.kind != "direction"
        }

    def _cases(self, variant: Variant, key: Signature) -> Iterator[Replay]:
        for turn in range(ROUNDS + 1):
            if (key, turn) not in variant.cases:
                variant.cases[key, turn] = self._case(variant, key, turn)
            yield variant.cases[key, turn]

    def _case(self, variant: Variant, key: Signature, turn: int) -> Replay:
        outline, uniforms = variant.functions[key], variant.program.uniforms
        names, sources = {name for name, _ in inputs_of(variant.functions, key)}, self.expected.folder.reference.sources
        noted = (each.calls[outline.function] for each in self._recordings if outline.function in each.calls)
        seen = [_sampled(call, active, names) for call, active in noted]
        call = seen[-1 - turn % len(seen)]
        moves = Moves(f"call {turn}", sorted(outline.numbers), (1, 1, 4)[turn % 3], turn == ROUNDS)

        inputs = dict(call.inputs)
        for name, value in call.inputs.items():
            values = [each.inputs[name] for each in seen if name in each.inputs]
            # What Unity itself sets follows rules that are not known here. Its lighting is left at zero in a trial.
            is_unitys = name in uniforms and Path(uniforms[name].variable.span.file) not in sources
            if not (is_unitys and any(part.any() for part in leaves(tuple(values)))):
                inputs[name] = moves.moved(name, value, values, self._limits.get(name))
        if "VERTEX_ID" in inputs and variant.program.dialect == "godot3" and variant.program.shader_type != "spatial":
            inputs["VERTEX_ID"] = inputs["VERTEX_ID"] + 4 * turn  # it counts on through a batch of rectangles
        arguments = tuple(
            moves.moved(str(place), value, [each.arguments[place] for each in seen])
            for place, value in enumerate(call.arguments)
        )
        if variant.program.dialect == "hlsl":  # in Unity, one tick in a texture's settings gives it mipmaps
            arguments, inputs = _mipmapped((arguments, inputs))
        textures = _textures((arguments, tuple(inputs.values())))
        texels = {
            id(each.pixels): moves.of(f"texture {place}", np.zeros((4, 1)), np.ones((4, 1)))
            for place, each in enumerate(textures)
        }
        call = replace(call, inputs=inputs, arguments=arguments, texels=texels, wild=moves.wild)
        return Replay((variant.program, outline.function), call)


def _recorded(export: Export, trial: Trial) -> Recording:
    with recording() as noted:
        draw(export, trial)
    return noted


def _sampled(call: Invocation, active: Lanes, names: set[str]) -> Invocation:
    """Some of its quads, with the inputs that are read. A vertex stands alone, as does a lane of a divided quad."""
    chosen = active[(uniform("quads", LANES // 4).astype(float) * len(active)).astype(int), None]
    quad = chosen // 4 * 4 + np.arange(4)
    inputs = {name: call.inputs[name] for name in sorted(names) if name in call.inputs}
    return replace(call, inputs=inputs).in_lanes(np.where(np.isin(quad, active) & call.quads, quad, chosen).ravel())


def _mipmapped(value: Value) -> Value:
    if isinstance(value, dict):
        return {name: _mipmapped(part) for name, part in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_mipmapped, value))
    return value.having(mipmaps=True) if isinstance(value, Texture) else value


def _textures(value: Value) -> list[Texture]:
    if isinstance(value, tuple | dict):
        return [found for part in (value.values() if isinstance(value, dict) else value) for found in _textures(part)]
    return [value] if isinstance(value, Texture) else []
