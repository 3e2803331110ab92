"""Writes a draft: over its own file, or as a new preset."""

from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Any

from toolkit.authoring.editing import check_free, rewrite
from toolkit.editor.drafts import Changes, Draft, draft_of, open_draft, values_of
from toolkit.editor.workspace import Workspace
from toolkit.errors import ShaderkitError
from toolkit.paths import check_name, composed
from toolkit.presets.edit import commented_out, new_text
from toolkit.presets.layers import parse_layer
from toolkit.presets.values import same
from toolkit.project import preset_folder


def save(workspace: Workspace, name: str, changes: Changes, stamp: str) -> dict[str, Any]:
    """Saves only over the text that the user began with, or has agreed to change. Gives the stamp that it has now."""
    draft = open_draft(workspace, name, changes)
    if draft.saved.built_in:
        raise ShaderkitError(f"{name} is built in, and is never changed.", "Use Save as.")
    if stamp != draft.stamp:
        return {"saved": False, "stamp": draft.stamp}
    _write(workspace, draft)
    return {"saved": True, "stamp": open_draft(workspace, name, {}).stamp, "unset": draft.unset}


def save_as(workspace: Workspace, name: str, changes: Changes, new_name: str) -> str:
    """A built-in preset is extended, and one of the user's is copied beside itself. Gives the page's name for it."""
    try:
        draft = open_draft(workspace, name, changes)
    except ShaderkitError:  # the file may have gone, or been spoilt, while the page still shows it
        if name not in workspace.last_read:
            raise
        draft = draft_of(*workspace.last_read[name], changes, workspace)
    old, stem = draft.saved, check_name(composed(new_name.strip()).removesuffix(".toml"))
    file = (preset_folder() if old.built_in else old.file.parent) / f"{stem}.toml"
    check_free(file, "Choose another name.")
    text = new_text(stem, old.effect, old.values, {"extend": name}, draft.typed) if old.built_in else draft.text
    own, wanted = dict.fromkeys(draft.unset) | draft.typed, values_of(draft.preset)
    # The copy of a preset that extends its namesake has another parent, so what it would inherit is named outright.
    given = values_of(draft_of(file, text, own).preset)
    copy = draft_of(file, text, own | {key: wanted[key] for key in wanted if not same(wanted[key], given.get(key))})
    if strays := values_of(copy.preset).keys() - wanted.keys():
        raise ShaderkitError(f"the copy would inherit {min(strays)} from {name}.", "Save that first.")
    _write(workspace, copy)
    return workspace.admit(file)


def _write(workspace: Workspace, draft: Draft) -> None:
    file, text = draft.saved.file, draft.text
    for key in parse_layer(text, file).typed.keys() & {*draft.unset, *draft.typed}:
        text = commented_out(text, key, keeps_last=key in draft.typed)
    with ExitStack() as undo:
        typed = {key: _kept(workspace, value, file.with_suffix(""), undo) for key, value in draft.typed.items()}
        rewrite(file, text, typed, [key for key in draft.unset if key in parse_layer(text, file).typed])
        undo.pop_all()


def _kept(workspace: Workspace, value: Any, store: Path, undo: ExitStack) -> Any:
    """A dropped file is copied in beside the preset, with those that it uses. Nothing there is overwritten."""
    if isinstance(value, tuple):
        return tuple(_kept(workspace, one, store, undo) for one in value)
    if not (isinstance(value, Path) and value.is_relative_to(workspace.drops)):
        return value
    from toolkit.authoring.scans import copied
    from toolkit.files.meshes import used_files

    used = [file.resolve() for file in used_files(value)]
    top = next(folder for folder in value.parents if all(file.is_relative_to(folder) for file in used))
    for number in count(1):
        places = {file: store / str(number if number > 1 else "") / file.relative_to(top) for file in used}
        if all(not place.exists() or place.read_bytes() == file.read_bytes() for file, place in places.items()):
            break
    for file, place in places.items():
        with file.open("rb") as stream:
            copied(stream, place, undo)
    return places[value]
