"""The verdict on one tracked material, and `--accept` of it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from toolkit.arrays import Floats
from toolkit.check.game import Games
from toolkit.check.materials import missing_parts
from toolkit.errors import Problem, ShaderkitError, Status, UnsupportedError
from toolkit.files.atomic import write_files
from toolkit.files.text import read_bytes
from toolkit.verify.accepted import DamagedError
from toolkit.verify.compare import BOUND, STRAYS, Comparison, Pictures
from toolkit.verify.coverage import covering
from toolkit.verify.results import Verification
from toolkit.verify.tracked import record_of
from toolkit.verify.tracked.changes import changes, doubts
from toolkit.verify.tracked.reading import open_resource, snapshots
from toolkit.verify.tracked.snapshot import Snapshot, encode_snapshots, read_snapshots
from toolkit.verify.tracked.trials import Showing, compared_outputs, draw, materials, showings

MEND = "If that is meant, run `shaderkit verify --accept` on the material."
MOST_NAMED = 5  # changes that a picture is blamed on


def verify_material(path: Path, accept: bool) -> Verification:
    record, game = record_of(path), Games().of(path)
    verdict = Verification(path, (), f"godot{game.version}", "", "accepted")
    if not path.is_file():
        mend = f"If it was moved or renamed, do the same to {record.name}. To stop tracking it, delete that file."
        return replace(verdict, problems=(Problem(path, "is tracked, but missing.", mend, code="material"),))
    material = open_resource(path, game)
    if not material.scene or material.type != "ShaderMaterial":
        raise ShaderkitError("is not a ShaderMaterial.", "Save one in Godot as a .tres file, and name that.", path)
    if not (accept or record.exists()):
        mend = "To start, run `shaderkit verify --accept` on it."
        return replace(verdict, problems=(Problem(path, "is not tracked.", mend, code="material"),))
    if problems := [each for each in missing_parts(material.scene, game) if each.status != Status.PASSED]:
        return replace(verdict, problems=tuple(problems))
    now = [*snapshots(material)]
    if accept:
        verdict = replace(verdict, notes=(_accept(record, now),))
    before = now if accept else read_snapshots(record)
    if len(before) != len(now):
        cause = f"its passes were {len(before)}, and are {len(now)}."
        return replace(verdict, problems=(Problem(path, cause, MEND, code="material"),))
    for number, pair in enumerate(zip(before, now, strict=True), 1):
        verdict = _judge(verdict, *pair, f"pass {number}" if len(now) > 1 else "")
    return verdict


def _accept(record: Path, now: Sequence[Snapshot]) -> str:
    data = encode_snapshots(now)
    if record.exists():
        with suppress(DamagedError):
            read_snapshots(record)  # a newer one must not be written over
        if read_bytes(record).replace(b"\r\n", b"\n") == data:
            return "It is accepted already."
    write_files({record: data})
    return f"Accepted. Commit {record}."


def _judge(verdict: Verification, before: Snapshot, after: Snapshot, way: str) -> Verification:
    """Adds what one pass shows."""
    found = [*changes(before, after, verdict.path)]
    is_same = not found
    comparisons: list[Comparison] = []
    problems, notes = [], [*_stand_ins(after)]
    try:
        with covering() as coverage:
            comparisons += _comparisons(before, after, way, is_same)
        unseen = [] if is_same else [*doubts(before, after, coverage, verdict.path)]
    except UnsupportedError as error:
        notes = [f"It is held to its text and values, and not drawn: {error.cause}"]
        unseen = [replace(change, cause=f"{change.cause} The emulator cannot draw the material.") for change in found]
    if failure := next((each for each in comparisons if not each.passed), None):
        problems = [Problem(verdict.path, f"its picture has changed: {failure}.", MEND, code="pixels")]
        problems += [replace(change, code="pixels") for change in found[:MOST_NAMED]]
    else:
        problems = [replace(each, hint=MEND, code="material", status=Status.UNJUDGED) for each in unseen[:MOST_NAMED]]
    shown = failure or next(iter(comparisons), None)
    return replace(
        verdict,
        problems=(*verdict.problems, *problems),
        comparisons=(
            *verdict.comparisons,
            *(each if each is shown else replace(each, pictures=None) for each in comparisons),
        ),
        notes=(*verdict.notes, *notes),
    )


def _comparisons(before: Snapshot, after: Snapshot, way: str, is_same: bool) -> Iterator[Comparison]:
    """Up to the first that fails. What is made of the same needs just one, for the report."""
    if any(each.program.shader_type not in ("canvas_item", "spatial") for each in (before, after)):
        raise UnsupportedError(f"it has a {after.program.shader_type or 'visual, binary or empty'} shader.")
    if before.program.shader_type != after.program.shader_type:
        raise UnsupportedError("it has another type of shader.")
    (old_material, new_material), outputs = materials(before, after), compared_outputs(before.program, after.program)
    for showing in showings(before, after):
        try:
            old = draw(before.program, old_material, showing, outputs)
        except UnsupportedError:
            if showing.varied:  # such as a loop that these values make endless
                continue
            raise
        new = old if is_same else draw(after.program, new_material, showing, outputs)
        yield (comparison := _compare(showing, way, old, new))
        if is_same or not comparison.passed:
            return


def _compare(showing: Showing, way: str, old: Mapping[str, Floats], new: Mapping[str, Floats]) -> Comparison:
    errors = {name: np.abs(new[name] - old[name]).max(-1) for name in old}
    faults = {name: errors[name] > BOUND * np.maximum(np.abs(old[name]).max(-1), 1) for name in old}
    wrong = np.any([*faults.values()], axis=0)
    return Comparison(
        showing.name,
        way,
        passed=bool(wrong.sum() <= STRAYS),
        pixels=wrong.size,
        wrong=int(wrong.sum()),
        excused=0,
        not_finite=0,
        largest=max(float(error.max()) for error in errors.values()),
        differing=tuple(name for name in old if faults[name].any()),
        values=dict(showing.varied),
        pictures=Pictures(old, new, errors),
        lost=False,
    )


def _stand_ins(snapshot: Snapshot) -> Iterator[str]:
    for name, slot in snapshot.textures.items():
        if not slot.texture and name in snapshot.program.used:
            yield f"Only Godot can make the texture '{name}', so a test pattern stands in for it."
