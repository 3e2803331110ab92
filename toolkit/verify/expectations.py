"""What a folder's shader should draw in each trial: what an accepted edit, the effect's model or its own code draws."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

from toolkit.effects.effect import Effect
from toolkit.emulator.values import Lanes
from toolkit.language.source import Span
from toolkit.language.tree import Expression
from toolkit.models import find_model
from toolkit.targets.base import Export
from toolkit.verify import probes
from toolkit.verify.built_folder import BuiltFolder, nearest_legal
from toolkit.verify.compare import Drawing, Expectation
from toolkit.verify.trials import (
    Trial,
    brief_count,
    extreme_trials,
    neutral_trials,
    own_trials,
    surroundings_trials,
    thinned,
    varied_trials,
)

Trials = Callable[[Effect], list[Trial]]


@dataclass(frozen=True, eq=False)
class Expectations:
    folder: BuiltFolder

    @property
    def source(self) -> str:
        return "accepted" if self.folder.accepted else "model" if find_model(self.folder.record.effect) else "effect"

    @cached_property
    def usual(self) -> list[Expectation]:
        """Enough for a shader that is as it was built."""
        folder, effect, target = self.folder, self.folder.effect, self.folder.record.target
        values = {
            **effect.defaults,
            **folder.record.values,
            **{row.name: folder.export.values[row.name] for row in folder.rows},
        }
        strays = [tuned.row for tuned in folder.tuned if not tuned.in_range]
        changed = {row.name: values[row.name] for row in effect.globals(target)}
        legal = {row.name: nearest_legal(row, values[row.name]) for row in strays}
        # A missing texture is a problem already. A probe stands in for it, so that other mistakes still show.
        textures = {
            map.name: map.texture(thinned(folder.pixels[map.name]))
            if map.name in folder.pixels
            else probes.texture(map)
            for map in effect.maps
            if map.name in folder.pixels or not map.optional
        }
        own = own_trials(effect, values, changed | legal, textures)
        expected = self._expected(own) + self._of_effect(varied_trials)[: brief_count(effect)]
        expected += self._of_effect(surroundings_trials)
        if strays:  # no model holds out there, so the shader is its own reference, which leaves NaN to be found
            trial = replace(own[1], name="values out of range", changed=changed)
            expected.append(Expectation(trial, partial(draw, folder.export)))
        if not folder.accepted:
            expected += [Expectation(trial, _backdrop) for trial in neutral_trials(effect)]
        return expected

    @cached_property
    def thorough(self) -> list[Expectation]:
        """For a shader that has been edited by hand, and for an effect that no tests of ours have been through."""
        rest = self._of_effect(varied_trials)[brief_count(self.folder.effect) :]
        return self.usual + rest + self._of_effect(extreme_trials)

    def _expected(self, trials: list[Trial]) -> list[Expectation]:
        if self.folder.accepted:
            return [Expectation(trial, self._draw_accepted) for trial in trials]
        if self.source == "model":
            return [Expectation(trial, partial(_draw_model, self.folder.record.effect)) for trial in trials]
        return [Expectation(trial, self._draw_reference) for trial in trials]

    def _of_effect(self, trials: Trials) -> list[Expectation]:
        folder, effect = self.folder, self.folder.effect
        if self.source == "model":
            expected = _shared(trials, effect, folder.record.effect, effect.constants(folder.record.values))
        else:  # nobody has chosen a project's effect so that rounding decides little of its picture
            rough = not effect.built_in or self.source == "effect"
            expected = self._expected([replace(trial, rough=trial.rough or rough) for trial in trials(effect)])
        # A shader from before a choice was added does not name it, and is right for every material that lacks it.
        rows = folder.rows if folder.is_older else []
        gained = [(row.name, choice) for row in rows for choice in row.choices if not folder.names(choice)]
        return [each for each in expected if not any(each.trial.values[name] == choice for name, choice in gained)]

    def _draw_accepted(self, trial: Trial) -> Drawing:
        rows = self.folder.effect.uniforms(self.folder.record.target)
        return draw(self.folder.reference, replace(trial, changed={row.name: trial.values[row.name] for row in rows}))

    def _draw_reference(self, trial: Trial) -> Drawing:
        from toolkit.verify.reference import draw_reference  # a folder with a model need not wait for this

        return draw_reference(self.folder.record.effect, self.as_built(trial))

    def first_where(self, trial: Trial, is_wrong: Callable[[Expression, Lanes], Lanes]) -> Span | None:
        from toolkit.verify.reference import first_where

        folder = self.folder
        return first_where(folder.record.effect if folder.is_older else folder.effect, self.as_built(trial), is_wrong)

    def as_built(self, trial: Trial) -> Trial:
        """The trial with the constants that are in the folder's shader."""
        effect, values = self.folder.record.effect, self.folder.record.values
        return replace(trial, values={**effect.defaults, **trial.values, **dict(effect.constants(values))})


def draw(export: Export, trial: Trial) -> Drawing:
    """The shader gets bare pixels: how they are sampled is for its hints and the import settings to decide."""
    return export.draw(trial.scene, trial.changed, {name: each.pixels for name, each in trial.textures.items()})


def _backdrop(trial: Trial) -> Drawing:
    return {"": trial.scene.backdrop}  # type: ignore[union-attr]


def _draw_model(effect: Effect, trial: Trial) -> Drawing:
    """What an older folder lacks stands at its default."""
    model = find_model(effect)
    assert model
    lacking = {map.name: probes.texture(map) for map in effect.maps if not (map.optional or map.name in trial.textures)}
    return {"": model({**effect.defaults, **trial.values}, {**lacking, **trial.textures}, trial.scene)}


@cache
def _shared(trials: Trials, built: Effect, effect: Effect, constants: tuple[tuple[str, Any], ...]) -> list[Expectation]:
    """Every folder of an effect shares these pictures, if it has the same constants."""
    fixed = (replace(trial, values={**trial.values, **dict(constants)}) for trial in trials(built))
    return [Expectation(trial, partial(_draw_model, effect)) for trial in fixed]
