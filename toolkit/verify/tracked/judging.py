"""The verdict on one tracked material, and `--accept` of it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from toolkit.arrays import Floats
from toolkit.check.game import Games
from toolkit.check.materials import missing_parts
from toolkit.errors import Problem, ShaderkitError, Status, UnsupportedError
from toolkit.files.atomic import write_files
from toolkit.files.text import read_bytes
from toolkit.language.types import SAMPLER2D, Opaque
from toolkit.verify.accepted import DamagedError
from toolkit.verify.blame import find_edits
from toolkit.verify.compare import BOUND, STRAYS, Comparison, Pictures
from toolkit.verify.coverage import Coverage, covering
from toolkit.verify.results import Verification
from toolkit.verify.tracked import record_of
from toolkit.verify.tracked.reading import open_resource, snapshots
from toolkit.verify.tracked.shapes import unreached_change, whole_shape
from toolkit.verify.tracked.snapshot import FLAGS, Snapshot, encode_snapshots, read_snapshots
from toolkit.verify.tracked.trials import Showing, compared_outputs, draw, showings, stand_in, value_of

MEND = "If that is meant, run `shaderkit verify --accept` on the material."
MOST_NAMED = 5  # changes that a picture is blamed on
DEFAULT_MODES = {"blend_mix", "cull_back", "depth_draw_opaque", "diffuse_lambert", "specular_schlick_ggx"}
# What the trials hold still, or do not draw.
UNSEEN = {"INSTANCE_ID", "BONE_INDICES", "BONE_WEIGHTS", "POINT_COORD", "POINT_SIZE", "Z_CLIP_SCALE"}
UNSEEN |= {"LIGHT_VERTEX", "REGION_RECT", "VIEW_INDEX", "EYE_OFFSET"}
UNSEEN_IN_2D = {"NORMAL", "NORMAL_MAP", "NORMALMAP", "NORMAL_TEXTURE", "SHADOW_VERTEX", "SHADOW_MODULATE"}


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
    changes = [*_changes(before, after, verdict.path)]
    is_same = not changes
    comparisons: list[Comparison] = []
    problems, notes = [], [*_stand_ins(after)]
    try:
        with covering() as coverage:
            comparisons += _comparisons(before, after, way, is_same)
        doubts = [] if is_same else [*_doubts(before, after, coverage, verdict.path)]
    except UnsupportedError as error:
        notes = [f"It is held to its text and values, and not drawn: {error.cause}"]
        doubts = [replace(change, cause=f"{change.cause} The emulator cannot draw the material.") for change in changes]
    if failure := next((each for each in comparisons if not each.passed), None):
        problems = [Problem(verdict.path, f"its picture has changed: {failure}.", MEND, code="pixels")]
        problems += [replace(change, code="pixels") for change in changes[:MOST_NAMED]]
    else:
        problems = [replace(each, hint=MEND, code="material", status=Status.UNJUDGED) for each in doubts[:MOST_NAMED]]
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
        yield (
            comparison := _compare(
                showing, way, old, old if is_same else draw(after.program, new_material, showing, outputs)
            )
        )
        if is_same or not comparison.passed:
            return


def materials(before: Snapshot, after: Snapshot) -> tuple[dict[str, Any], dict[str, Any]]:
    """Of an image that has changed, only a small copy is kept, so that is what both sides get."""
    current = {slot.fingerprint: slot.texture for slot in after.textures.values()}
    earlier = {slot.fingerprint for slot in before.textures.values()}
    old, new = (
        {
            name: (0,) * each.variable.type.components
            for name, each in side.program.uniforms.items()
            if each.scope == "global" and not isinstance(each.variable.type, Opaque)
        }
        | side.values
        for side in (before, after)
    )
    old_textures, new_textures = {}, {}
    for name, slot in after.textures.items():
        is_new = slot.fingerprint not in earlier
        new_textures[name] = (slot.small if is_new else slot.texture) or stand_in(name if is_new else slot.fingerprint)
    for name, slot in before.textures.items():
        if slot.texture and (whole := current.get(slot.fingerprint)):
            old_textures[name] = whole.having(**{flag: getattr(slot.texture, flag) for flag in FLAGS})
        else:
            old_textures[name] = slot.texture or stand_in(slot.fingerprint if slot.fingerprint in current else name)
    return {**old, **old_textures}, {**new, **new_textures}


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


def _changes(before: Snapshot, after: Snapshot, path: Path) -> Iterator[Problem]:
    """Each way in which the material is not made as it was."""
    old, new = before.program, after.program
    for name in (name for name in new.uniforms if name in old.uniforms and name in new.used | old.used):
        if (was := value_of(before, name)) != (now := value_of(after, name)):
            span = new.uniforms[name].variable.span
            file, line = after.lines.get(name, (Path(span.file), span.line))
            was_text, now_text = (", ".join(f"{number:.7g}" for number in each[:16]) for each in (was, now))
            yield Problem(file, f"'{name}' has changed.", line=line, details=(f"was: {was_text}", f"now: {now_text}"))
    yield from _undrawn_changes(before, after, path, every_texture=True)
    if whole_shape(old) != whole_shape(new):
        yield from [*_edits(before, after)] or [Problem(path, "its shader has changed.")]


def _edits(before: Snapshot, after: Snapshot) -> Iterator[Problem]:
    old, new = ({name: source.text for name, source in side.sources.items()} for side in (before, after))
    old |= dict(islice(zip(new, old.values(), strict=False), 1))  # the shader itself may have moved
    for edit in sorted(find_edits(old, new), key=lambda edit: edit.renames):
        source = after.sources[edit.file]
        details = tuple(f"{word}: {text}" for word, text in (("was", edit.was), ("now", edit.now)) if text)
        yield Problem(Path(source.name), "this has changed.", line=source.first_line + edit.line - 1, details=details)


def _undrawn_changes(before: Snapshot, after: Snapshot, path: Path, every_texture: bool) -> Iterator[Problem]:
    """Those that may matter even where the pictures are the same."""

    def change(name: str, cause: str) -> Problem:
        file, line = after.lines.get(name, (path, None))
        return Problem(file, cause, line=line)

    def makings(side: Snapshot) -> dict[str, object]:
        used = {name: slot for name, slot in side.textures.items() if name in side.program.used}
        return {
            name: (slot.fingerprint, [getattr(slot.texture, flag, None) for flag in FLAGS])
            for name, slot in used.items()
        }

    old, new = makings(before), makings(after)
    for name in old | new:
        has_moved = all(side[name] in other.values() for side, other in ((old, new), (new, old)) if name in side)
        if old.get(name) != new.get(name) and (every_texture or not has_moved):
            yield change(name, f"the texture '{name}' has changed.")
    for key in before.others | after.others:
        if before.others.get(key) != after.others.get(key):
            yield change(key, f"'{key}' has changed.")
    modes = ({*side.program.render_modes, *side.program.stencil_modes} for side in (before, after))
    for mode in sorted(set.symmetric_difference(*modes) - DEFAULT_MODES):
        yield Problem(path, f"its shader's mode {mode} is {'gone' if mode in before.program.render_modes else 'new'}.")


def _doubts(before: Snapshot, after: Snapshot, coverage: Coverage, path: Path) -> Iterator[Problem]:
    """Why the same pictures here may not be the same in the game."""
    for change in _undrawn_changes(before, after, path, every_texture=False):
        yield replace(change, cause=f"{change.cause} The trials do not show what that does.")
    old, new = before.program, after.program
    if whole_shape(old) == whole_shape(new):
        return
    if part := unreached_change(old, new, coverage.nodes):
        is_current = any(part.span.source is source for source in after.sources.values())
        file, line = (Path(part.span.file), part.span.line) if is_current else (path, None)
        yield Problem(file, "code that no trial reaches has changed.", line=line)
    unseen = UNSEEN | (UNSEEN_IN_2D if new.shader_type == "canvas_item" else set())
    solid = (
        name for name, each in new.uniforms.items() if each.variable.type != SAMPLER2D and not value_of(after, name)
    )
    if names := sorted((old.used | new.used) & {*unseen, *solid}):
        yield Problem(path, f"its shader has changed, and the trials do not vary or show {names[0]}.")


def _stand_ins(snapshot: Snapshot) -> Iterator[str]:
    for name, slot in snapshot.textures.items():
        if not slot.texture and name in snapshot.program.used:
            yield f"Only Godot can make the texture '{name}', so a test pattern stands in for it."
