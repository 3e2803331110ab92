"""Holds one built folder to what is expected of it, and names the cause of each difference."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from toolkit.effects.code import EffectError
from toolkit.effects.effect import MANIFEST
from toolkit.effects.manifest import key_span
from toolkit.emulator.values import Lanes
from toolkit.errors import Problem, ShaderkitError, Status, UnsupportedError
from toolkit.language import tree
from toolkit.language.source import Span
from toolkit.targets.base import Export
from toolkit.verify.blame import Edit, Texts, find_edits, suspects
from toolkit.verify.blind_spots import blind_spots, lighting_edits, unset_problems
from toolkit.verify.built_folder import BuiltFolder
from toolkit.verify.calls import Calls, Departure
from toolkit.verify.compare import MOST_EXCUSED, Comparison, Expectation, compare
from toolkit.verify.contents import content_notes, content_problems
from toolkit.verify.coverage import covering
from toolkit.verify.expectations import Expectations, draw
from toolkit.verify.maps import map_faults
from toolkit.verify.results import Verification

OLDER = "is as another version of shaderkit wrote it"
MEND = "If the edit is meant, run `shaderkit verify --accept`."
MOST_NAMED = 5  # edits that a wrong picture is blamed on


@dataclass(frozen=True, eq=False)
class Run:
    """One text of the shader, taken through the trials."""

    export: Export
    texts: Texts
    comparisons: tuple[Comparison, ...]  # every trial in every way, up to the first trial that fails
    blind_spots: Sequence[Problem] = ()
    unset: Sequence[Problem] = ()
    change: Departure | None = None  # in what a function computes, though every picture is right

    @property
    def failure(self) -> Comparison | None:
        return next((comparison for comparison in self.comparisons if not comparison.passed), None)


def judge(folder: BuiltFolder) -> Verification:
    record, expected = folder.record, Expectations(folder)
    effect = f"{record.effect.name}, {record.effect.style}"
    verdict = Verification(folder.path, (), record.target, effect, expected.source)
    problems: list[Problem] = []
    try:
        problems += wiring_problems(folder, folder.export)
        problems += content_problems(folder.path, record, folder.export)
        problems += _texture_problems(folder)
        problems += _undefined(expected)
        run = run_trials(expected, folder.export, folder.texts)
        if folder.is_older and not folder.accepted and not (run.failure and run.failure.not_finite):
            problems = problems or _older_problems(folder, run.failure is None and folder.is_untouched)
        else:
            problems += _pixel_problems(expected, run.failure) if run.failure else unemulated_problems(folder, run)
        shown = run.failure or run.comparisons[0]  # all the pictures would take many megabytes
        verdict = replace(
            verdict,
            comparisons=tuple(each if each is shown else replace(each, pictures=None) for each in run.comparisons),
            tuned=folder.tuned,
            unemulated=tuple(problem.message for problem in folder.export.unemulated),
            notes=(*content_notes(folder.path, record, folder.export), *_notes(folder, run)),
        )
    except ShaderkitError as error:
        problems.append(problem_of(error, folder.path))
    if problems and folder.is_older and folder.is_untouched and not folder.accepted:  # it needs nothing restored
        others = [problem for problem in problems if problem.file not in folder.shaders]
        problems = others or _older_problems(folder, False)
    return replace(verdict, problems=tuple(problems))


def problem_of(error: ShaderkitError, folder: Path, status: Status = Status.FAILED) -> Problem:
    problem = error.problem(folder)
    code = problem.code.replace("input", "folder")
    return replace(problem, code=code, status=problem.status if isinstance(error, UnsupportedError) else status)


def wiring_problems(folder: BuiltFolder, export: Export) -> list[Problem]:
    """What the target finds, less what belongs to an accepted edit, such as a uniform that it has dropped."""
    reference = folder.reference.problems if folder.accepted else ()
    waived = {problem.message for problem in reference if problem.file in folder.reference.sources}
    return [problem for problem in export.problems if problem.message not in waived]


def run_trials(expected: Expectations, export: Export, texts: Texts, calls: Calls | None = None) -> Run:
    """`calls` may be kept from one text of a folder's shader to the next."""
    folder = expected.folder
    if texts == folder.unedited_texts:
        trials = expected.usual if folder.effect.built_in else expected.thorough
        return Run(export, texts, comparisons(folder, export, trials))
    with covering() as coverage:
        run = Run(export, texts, comparisons(folder, export, expected.thorough))
        if run.failure:
            return run
        if texts != folder.reference_texts:
            run = replace(run, change=(calls or Calls(expected)).changed(export))
    spots = blind_spots(export, texts, coverage, folder.unedited_texts)
    return replace(run, blind_spots=spots, unset=unset_problems(export, coverage))


def unemulated_problems(folder: BuiltFolder, run: Run) -> list[Problem]:
    """Edits that the engine would show, or might, but that no comparison of pixels here can."""
    if run.texts == folder.reference_texts or not (edits := find_edits(folder.reference_texts, run.texts)):
        return []
    if run.unset:
        return list(run.unset)
    if run.change:
        return [_change_problem(run.change, edits)]

    def only_in(one: Export, other: Export) -> list[Problem]:
        extra = Counter(each.message for each in one.unemulated) - Counter(each.message for each in other.unemulated)
        return list({each.message: each for each in one.unemulated if each.message in extra}.values())

    def doubt(file: Path, cause: str, line: int | None) -> Problem:
        return Problem(file, cause, MEND, line, "shader", status=Status.UNJUDGED)

    problems = []
    gained, lost = only_in(run.export, folder.reference), only_in(folder.reference, run.export)
    for fact in gained or lost:
        word = fact.message.split()[-1]
        near = (edit.line for edit in edits if edit.file == fact.file.name and word in edit.was + edit.now)
        cause = f"'{fact.message}' is {'new' if gained else 'gone'}, and the emulator cannot judge what that does."
        problems.append(doubt(fact.file, cause, (fact.line if gained else None) or next(near, None)))
    return problems or [
        doubt(spot.file, f"the shader has been edited, and a mistake could hide: {spot.message}.", spot.line)
        for spot in [*lighting_edits(run.export, edits), *run.blind_spots][:MOST_NAMED]
    ]


def _change_problem(change: Departure, edits: list[Edit]) -> Problem:
    file, line = Path(change.span.file), change.span.line
    cause = f"the trials' pictures are right, but on other inputs {change.message}."
    # An edit before the function counts only if there is none in it: that of a constant or a macro.
    edits = [edit for edit in edits if edit.file == file.name and not edit.renames]
    edit = min(edits, key=lambda edit: (edit.line < line, abs(edit.line - line)), default=None)
    return Problem(file, cause, MEND, edit.line if edit else line, "shader", _shown(edit) if edit else ())


def _shown(edit: Edit) -> tuple[str, ...]:
    return tuple(f"{label}: {text}" for label, text in (("was", edit.was), ("now", edit.now)) if text)


def _texture_problems(folder: BuiltFolder) -> Iterator[Problem]:
    for map in (map for map in folder.effect.maps if map.name in folder.pixels):
        for cause, hint in map_faults(map, folder.pixels[map.name]):
            yield Problem(folder.export.images[map.name], cause, hint, code="texture")


def comparisons(folder: BuiltFolder, export: Export, expectations: Sequence[Expectation]) -> tuple[Comparison, ...]:
    # Unity's Lambert surface has no smoothness, metallic or occlusion.
    matte = folder.record.target == "unity" and folder.record.values.get("lighting") == "lambert"
    ignored = ("smoothness", "metallic", "occlusion") * matte
    done: list[Comparison] = []
    for expectation in expectations:
        with np.errstate(all="ignore"):  # NaN is reported with its place, not as a warning
            ways = draw(export, expectation.trial).items()
            done += [compare(expectation, way, drawn, ignored) for way, drawn in ways]
        if not all(comparison.passed for comparison in done):
            break
    return tuple(done)


def _pixel_problems(expected: Expectations, failure: Comparison) -> Iterator[Problem]:
    folder = expected.folder
    expectation = next(each for each in expected.thorough if each.trial.name == failure.trial)

    def fails(texts: Texts) -> bool:
        export = folder.read({**folder.reference_texts, **texts})
        return not all(comparison.passed for comparison in comparisons(folder, export, [expectation]))

    paths = {path.name: path for path in folder.export.sources}
    # The edits are cleared if the picture is wrong without them too.
    edits = suspects(folder.edits, fails) if folder.edits and not fails({}) else []
    for edit in edits[:MOST_NAMED]:
        hint = "" if failure.not_finite else MEND
        yield Problem(paths[edit.file], f"{failure}.", hint, edit.line, "pixels", _shown(edit))
    if not edits:
        yield _effect_problem(expected, expectation, failure) or Problem(
            folder.export.material,
            f"{failure}.",
            "No edit of the shader is to blame: check the material's values and the import settings.",
            code="pixels",
        )


def _effect_problem(expected: Expectations, expectation: Expectation, failure: Comparison) -> Problem | None:
    """The fault, if it lies in the effect's own files."""
    effect, trial = expected.folder.effect, expected.as_built(expectation.trial)
    if expected.source != "effect":
        return None
    if failure.not_finite and (span := expected.first_where(trial, lambda _, value: ~np.isfinite(value))):
        line = span.source.text.split("\n")[span.line - 1]
        used = ", ".join(f"{name} is {value}" for name, value in trial.values.items() if name in line)
        hint = f"{f'There, {used}. ' * bool(used)}Guard it with max() or clamp(), or narrow a parameter's range."
    elif trial.name.startswith("neutral"):
        span, hint = key_span(effect.files[MANIFEST], "neutral"), "With these values it must change nothing."
    elif not failure.trial.startswith("own") or not (expected.folder.tuned or expected.folder.export.problems):
        function = "displace" if "displace" in effect.flags and "position" in failure.differing else "shade"
        span = effect.code.declarations[function][1].span
        hint = f"The effect draws otherwise in {expected.folder.record.target} than its own text says."
    else:
        return None
    return _at(span, f"{failure}.", hint)


def _undefined(expected: Expectations) -> list[Problem]:
    """What the emulator works out in one way, and drivers in several."""

    def is_negative(node: tree.Expression, value: Lanes) -> Lanes:
        return (value < 0) & (isinstance(node, tree.Binary) and node.operator == "%")

    if expected.source == "effect" and any("%" in token.text for token in expected.folder.effect.code.tokens):
        for span in filter(None, (expected.first_where(each.trial, is_negative) for each in expected.thorough)):
            return [_at(span, "% is given a negative number, for which GPUs differ.", "Use mod() on floats.")]
    return []


def _at(span: Span, cause: str, hint: str) -> Problem:
    return problem_of(EffectError(span, cause, hint), Path())


def _older_problems(folder: BuiltFolder, is_right: bool) -> list[Problem]:
    """What that version wrote is not known, so neither an edit nor a wrong picture can be told from its own ways."""
    cause, hint = f"{OLDER}, and this one cannot judge it.", "Run `shaderkit build`, which keeps what is tuned."
    if not folder.is_untouched:
        cause = "has been edited since another version of shaderkit wrote it, and this one cannot judge the edit."
        hint = f"{MEND} Or save it, run `shaderkit build --force`, and redo it."
    return [] if is_right else [Problem(folder.shaders[0], cause, hint, code="older", status=Status.UNJUDGED)]


def _notes(folder: BuiltFolder, run: Run) -> Iterator[str]:
    if folder.is_older and not run.failure and (folder.is_untouched or folder.accepted):
        yield f"older: its shader {OLDER}. `shaderkit build` brings it up to date"
    if folder.current_effect not in (None, folder.record.effect):
        yield "older: the effect has been edited since. `shaderkit build` brings it up to date"
    worst = max(run.comparisons, key=lambda each: each.excused * each.trial.startswith("own"))
    if worst.passed and (share := worst.excused / worst.pixels) > MOST_EXCUSED and worst.largest > 0.1:
        yield f"not checked: {share:.0%} of the pixels in the trial '{worst.trial}', which 32-bit rounding decides"
    if folder.accepted and not folder.edits:
        for spot in run.blind_spots:
            yield f"not checked: {spot.file.name}{f':{spot.line}' if spot.line else ''}: {spot.message}"
