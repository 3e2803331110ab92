"""A preset with the page's unsaved changes, and the saving of those. A change of None means the parent's value."""

import hashlib
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from toolkit.authoring.catalog import in_force, parent_of
from toolkit.authoring.editing import check_free, rewrite
from toolkit.editor.workspace import Workspace
from toolkit.errors import ShaderkitError
from toolkit.files.text import read_text
from toolkit.paths import check_name, composed, shown
from toolkit.presets.edit import commented_out, new_text
from toolkit.presets.find import is_built_in
from toolkit.presets.layers import Layer, parse_layer
from toolkit.presets.preset import Preset, displaces, resolve
from toolkit.presets.schema import options, unknown_key
from toolkit.presets.values import same
from toolkit.project import preset_folder
from toolkit.snow.recipe import BAKE_SOURCES
from toolkit.textures.top import Top

Changes = Mapping[str, Any]
# The keys without which the rest of their table means nothing.
SOURCES = (".image", *(f"bake.{name}" for name in BAKE_SOURCES))


class ChangeError(ShaderkitError):
    """The page offers to take this one change out."""

    def __init__(self, key: str, error: ShaderkitError) -> None:
        super().__init__(error.placed, error.hint)
        self.key = key


@dataclass(frozen=True)
class Draft:
    text: str  # of its file
    saved: Preset
    parent: Preset  # a built-in preset is its own, since what is saved will extend it
    preset: Preset  # with the changes
    typed: dict[str, Any]  # what saving writes
    unset: list[str]  # and what it takes out

    @property
    def stamp(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:16]


def values_of(preset: Preset) -> dict[str, Any]:
    """What is in force, and what a top layer and a bake would start from."""
    idle = {f"textures.top.{name}": value for name, value in asdict(Top()).items()} | {"bake.shape": "none"}
    return {key: idle[key] for key in idle if key in options(preset.effect)} | in_force(preset)


def open_draft(workspace: Workspace, name: str, changes: Changes) -> Draft:
    file = workspace.preset(name)
    return _draft(file, read_text(shown(file)), changes, workspace)


def _draft(file: Path, text: str, changes: Changes, workspace: Workspace | None = None) -> Draft:
    """Without a workspace, the changes' paths are Paths already."""
    layer, folders = parse_layer(text, file), [preset_folder()]
    saved = resolve(layer, folders)
    parent, own = (saved, {}) if is_built_in(file) else (parent_of(saved, layer), dict(layer.typed))
    inherited = values_of(parent)
    typed: dict[str, Any] = {}
    for key, value in changes.items():  # in the order in which they were made
        value = _checked(key, value, saved, workspace)
        stale = {key, *(old for old in (*own, *typed) if value is not None and displaces(key, old))}
        if value is None or same(value, inherited.get(key)):
            table, value = key.rpartition(".")[0] + ".", None
            rest = {old for old in (*own, *typed) if old.startswith(table)} - stale
            is_inherited = parent.bake if table == "bake." else key in inherited
            if key.endswith(SOURCES) and not is_inherited and not any(displaces(old, key) for old in rest):
                stale |= rest
        own, typed = ({old: kept[old] for old in kept if old not in stale} for kept in (own, typed))
        typed |= {} if value is None else {key: value}
    if is_built_in(file):
        return Draft(text, saved, parent, resolve(layer, folders, typed), typed, [])
    unset = [key for key in layer.typed if key not in own and key not in typed]
    return Draft(text, saved, parent, resolve(Layer(own, file, text), folders, typed), typed, unset)


def _checked(key: str, value: object, saved: Preset, workspace: Workspace | None) -> Any:
    try:
        if not (option := options(saved.effect).get(key)):
            raise unknown_key(key, [saved.effect])
        if value is not None and workspace and option.is_path:
            locate = partial(workspace.located, named=saved.inputs)
            value = [*map(locate, value)] if isinstance(value, list) else locate(value)
        return None if value is None else option.check(value, Path())
    except ShaderkitError as error:
        raise ChangeError(key, error) from error


def save(workspace: Workspace, name: str, changes: Changes, stamp: str) -> dict[str, Any]:
    """Saves only over the text that the user began with, or has agreed to change. Gives the stamp that it has now."""
    draft = open_draft(workspace, name, changes)
    if draft.saved.built_in:
        raise ShaderkitError(f"{name} is built in, and is never changed.", "Use Save as.")
    if stamp != draft.stamp:
        return {"saved": False, "stamp": draft.stamp}
    _write(workspace, draft)
    return {"saved": True, "stamp": open_draft(workspace, name, {}).stamp}


def save_as(workspace: Workspace, name: str, changes: Changes, new_name: str) -> str:
    """A built-in preset is extended, and one of the user's is copied beside itself. Gives the page's name for it."""
    draft = open_draft(workspace, name, changes)
    old, stem = draft.saved, check_name(composed(new_name.strip()).removesuffix(".toml"))
    file = (preset_folder() if old.built_in else old.file.parent) / f"{stem}.toml"
    check_free(file, "Choose another name.")
    text = new_text(stem, old.effect, old.values, {"extend": name}, draft.typed) if old.built_in else draft.text
    # The copy of a preset that extends its namesake has another parent, so what was reset is named outright.
    inherited = values_of(draft.parent)
    reset = {key: inherited.get(key) for key in draft.unset if not any(displaces(new, key) for new in draft.typed)}
    _write(workspace, _draft(file, text, reset | draft.typed))
    return workspace.admit(file)


def _write(workspace: Workspace, draft: Draft) -> None:
    file, text = draft.saved.file, draft.text
    for key in draft.unset:
        text = commented_out(text, key)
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
