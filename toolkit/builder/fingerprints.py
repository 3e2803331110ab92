"""Hashes that tell a person's edit from what editors and git rewrite by themselves."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from toolkit.builder.record import Record
from toolkit.errors import ShaderkitError
from toolkit.files.text import read_bytes
from toolkit.paths import relative
from toolkit.targets.godot.paths import locate
from toolkit.targets.godot.resources import Entry, Reference, Resource, Section, Variant, parse_resource

BINARY = (".png", ".glb")
# What Godot adds to a scene, or numbers anew, when it saves one.
BOOKKEEPING = {"id", "uid", "unique_id", "index", "load_steps", "parent_id_path", "layout_mode", "anchors_preset"}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def fingerprint(path: Path, data: bytes) -> str:
    """The same for two files that differ only in line ends, the style of indentation or Godot's way of saving."""
    if path.suffix in BINARY:
        return digest(data)
    text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")  # in a scene's strings too
    if path.suffix == ".tscn":
        with suppress(ShaderkitError, RecursionError):  # a scene that Godot could not read is just text
            return digest(json.dumps(scene_nodes(parse_resource(text, path), path.parent), sort_keys=True).encode())
    lines = [line.rstrip() for line in text.strip().splitlines()]
    if path.suffix == ".gd":  # its indentation has meaning, but editors choose the width of a step
        margins = [len(wide) - len(wide.lstrip()) for wide in (line.expandtabs(4) for line in lines)]
        steps = sorted(set(margins))
        lines = [f"{steps.index(margin)} {line.strip()}" for margin, line in zip(margins, lines, strict=True)]
    return digest("\n".join(line.strip() for line in lines).encode())


def is_as_built(path: Path, record: Record) -> bool:
    return path.is_file() and fingerprint(path, read_bytes(path)) == record.files.get(path.name)


def scene_nodes(scene: Resource, folder: Path) -> list[Any]:
    """A scene's nodes, with each resource in the place where it is used and each file named from the folder."""
    kinds = {"ext_resource": "ExtResource", "sub_resource": "SubResource"}
    resources = {(kinds[part.tag], part.attributes.get("id")): part for part in scene.sections if part.tag in kinds}

    def meaning(value: Variant) -> Any:
        if isinstance(value, Reference):
            return section(resources[value]) if value in resources else None
        if isinstance(value, tuple):
            return [meaning(part) for part in value]
        return f"{value + 0.0:.6g}" if isinstance(value, float) else value

    def section(part: Section) -> Any:
        if part.tag == "ext_resource":
            return relative(locate(part, folder).resolve(), folder.resolve())
        said = {name: Entry(text, 0, 0, 0) for name, text in part.attributes.items()} | part.entries
        return part.tag, {name: meaning(entry.value) for name, entry in said.items() if name not in BOOKKEEPING}

    return [section(part) for part in scene.sections if part.tag not in (*kinds, "gd_scene")]
