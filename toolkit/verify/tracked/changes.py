"""How a tracked material differs from its snapshot, and which differences the trials cannot show."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from toolkit.errors import Problem
from toolkit.language.types import SAMPLER2D
from toolkit.verify.blame import find_edits
from toolkit.verify.coverage import Coverage
from toolkit.verify.tracked.shapes import unreached_change, whole_shape
from toolkit.verify.tracked.snapshot import FLAGS, Snapshot
from toolkit.verify.tracked.trials import are_alike, value_of

DEFAULT_MODES = {"blend_mix", "cull_back", "depth_draw_opaque", "diffuse_lambert", "specular_schlick_ggx"}
# What the trials hold still, or do not draw.
UNSEEN = {"INSTANCE_ID", "BONE_INDICES", "BONE_WEIGHTS", "POINT_COORD", "POINT_SIZE", "Z_CLIP_SCALE"}
UNSEEN |= {"LIGHT_VERTEX", "REGION_RECT", "VIEW_INDEX", "EYE_OFFSET"}
UNSEEN_IN_2D = {"NORMAL", "NORMAL_MAP", "NORMALMAP", "NORMAL_TEXTURE", "SHADOW_VERTEX", "SHADOW_MODULATE"}


def changes(before: Snapshot, after: Snapshot, path: Path) -> Iterator[Problem]:
    """Each way in which the material is not made as it was."""
    yield from _values(before, after)
    yield from _undrawn_changes(before, after, path, every_texture=True)
    if whole_shape(before.program) != whole_shape(after.program):
        yield from [*_edits(before, after)] or [Problem(path, "its shader has changed.")]


def _values(before: Snapshot, after: Snapshot) -> Iterator[Problem]:
    old, new = before.program, after.program
    for name in (name for name in new.uniforms if name in old.uniforms and name in new.used | old.used):
        if not are_alike(was := value_of(before, name), now := value_of(after, name)):
            span = new.uniforms[name].variable.span
            file, line = after.lines.get(name, (Path(span.file), span.line))
            was_text, now_text = (", ".join(f"{number:.7g}" for number in each[:16]) for each in (was, now))
            yield Problem(file, f"'{name}' has changed.", line=line, details=(f"was: {was_text}", f"now: {now_text}"))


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
    was, now = _modes(before), _modes(after)
    for mode in sorted((was ^ now) - DEFAULT_MODES):
        yield Problem(path, f"its shader's mode {mode} is {'gone' if mode in was else 'new'}.")


def _modes(snapshot: Snapshot) -> set[str]:
    """With the stencil's reference value, which the tree does not keep."""
    texts = (source.text for source in snapshot.sources.values())
    values = (f"stencil {value}" for text in texts for value in re.findall(r"\bstencil_mode\b[^;]*?\b(\d+)\b", text))
    return {*snapshot.program.render_modes, *snapshot.program.stencil_modes, *values}


def doubts(before: Snapshot, after: Snapshot, coverage: Coverage, path: Path) -> Iterator[Problem]:
    """Why the same pictures here may not be the same in the game. Only an edit of the code can make up for a value."""
    old, new = before.program, after.program
    is_edited = whole_shape(old) != whole_shape(new)
    values = () if is_edited else _values(before, after)
    for change in (*values, *_undrawn_changes(before, after, path, every_texture=False)):
        yield replace(change, cause=f"{change.cause} The trials do not show what that does.")
    if not is_edited:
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
