"""A preset with the page's unsaved changes. A change of None means the parent's value."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from toolkit.authoring.catalog import in_force, parent_of
from toolkit.editor.workspace import Workspace
from toolkit.errors import ShaderkitError
from toolkit.files.text import read_text
from toolkit.paths import shown
from toolkit.presets.find import is_built_in
from toolkit.presets.layers import Layer, parse_layer
from toolkit.presets.preset import Preset, displaces, resolve
from toolkit.presets.schema import options, unknown_key
from toolkit.presets.values import same
from toolkit.project import preset_folder
from toolkit.snow.recipe import BAKE_SOURCES
from toolkit.textures.top import Top

Changes = Mapping[str, Any]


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


def is_source(key: str) -> bool:
    """Whether it says what a map or a bake is made from, so that the rest of its table only describes that."""
    return "." in key and key.rpartition(".")[2] in ("image", "mask", *BAKE_SOURCES)


def values_of(preset: Preset) -> dict[str, Any]:
    """What is in force, and what a top layer and a bake would start from. A file leaves no shape in force."""
    idle = {f"textures.top.{name}": value for name, value in asdict(Top()).items()} | {"bake.shape": "none"}
    values = {key: idle[key] for key in idle if key in options(preset.effect)} | in_force(preset)
    files = [key for key in values if is_source(key) and isinstance(values[key], Path)]
    return {
        key: values[key]
        for key in values
        if not (key.endswith(".shape") and any(displaces(file, key) for file in files))
    }


def open_draft(workspace: Workspace, name: str, changes: Changes) -> Draft:
    file = workspace.preset(name)
    draft = draft_of(file, read_text(shown(file)), changes, workspace)
    workspace.last_read[name] = file, draft.text
    return draft


def draft_of(file: Path, text: str, changes: Changes, workspace: Workspace | None = None) -> Draft:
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
            if is_source(key) and not is_inherited and not any(displaces(old, key) for old in rest):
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
