"""The nodes that a canvas effect needs around it in its Godot scenes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from toolkit.builder.fingerprints import fingerprint, is_as_built, scene_nodes
from toolkit.builder.record import Record
from toolkit.effects.effect import SHORE
from toolkit.errors import Problem
from toolkit.files.png import SIGNATURE
from toolkit.files.text import read_bytes
from toolkit.targets.base import Asset
from toolkit.targets.godot.resources import Resource, Section, Variant, parse_resource
from toolkit.targets.godot.scenes import canvas_scenes

COPY_VIEWPORT = 2
HELPERS = ("LightMeter", "Probe", "EmptyPixels", "CameraLink")  # these work only as they were built
MEND = "Restore it, or delete the scene and build again."


def copy_problems(path: Path, scene: Resource, user: Section, record: Record) -> Iterator[Problem]:
    nodes = [part for part in scene.sections if part.tag == "node"]
    drawn = list(_in_drawing_order(nodes[0], ".", nodes, user))
    if user not in drawn:  # it lies inside a scene that this one instances
        return
    before, after = drawn[: drawn.index(user)], drawn[drawn.index(user) + 1 :]
    name, copy = record.effect.name, "a visible BackBufferCopy with Copy Mode set to Viewport"
    if not any(map(_copies, before)):
        yield Problem(path, f"needs {copy} before the {name}, or it shows an older picture.", MEND, user.line)
    if not any(map(_copies, after)) and not is_older(path, record):
        yield Problem(path, f"needs {copy} after the {name}, or a later screen effect erases it.", MEND, user.line)


def helper_problems(path: Path, scene: Resource, record: Record) -> Iterator[Problem]:
    if (built := _built(path, record)) and _descends(path, record, built):
        found, wanted = (_helpers(each, path.parent) for each in (scene, parse_resource(built.decode(), path)))
        if lost := next((name for name in wanted if found.get(name) != wanted[name]), None):
            yield Problem(
                path, f"needs its {lost} as it was built, or the {record.effect.name} is drawn wrongly in a game.", MEND
            )


def is_older(path: Path, record: Record) -> bool:
    """Whether it is a scene that descends from another release's. A build keeps one that has been changed."""
    built = _built(path, record)
    return built is not None and not _descends(path, record, built)


def is_shipped(path: Path, record: Record) -> bool:
    """Whether it is a scene or a prefab of the effect's own, as its author wrote it, who may wire it in any way."""
    own = any(key.endswith(f"/NAME{path.suffix}") for key in record.effect.files)
    return own and is_as_built(path, record)


def _descends(path: Path, record: Record, built: bytes) -> bool:
    return record.files.get(path.name) == fingerprint(path, built)


def _built(path: Path, record: Record) -> bytes | None:
    """What this release writes there, if it is one of a canvas effect's scenes, but not the demo."""
    if path.suffix != ".tscn" or record.effect.domain != "canvas" or path.name.startswith("demo"):
        return None
    shore = path.with_name(f"{SHORE}.png")  # it gives the scene its size
    images = {SHORE: head} if shore.is_file() and (head := read_bytes(shore, 32)).startswith(SIGNATURE) else {}
    asset = Asset(record.name, record.description, record.effect, {**record.effect.defaults, **record.values}, images)
    return canvas_scenes(asset, 3 if record.target == "godot3" else 4).get(path.name)


def _helpers(scene: Resource, folder: Path) -> dict[str, Any]:
    """What each helper node says, by its name. The effect's node may have been moved to another place in the scene."""
    nodes = (
        said
        for _, said in scene_nodes(scene, folder)
        if said.get("name") in HELPERS or str(said.get("name")).endswith("Helper")
    )
    return {said["name"]: said | {"parent": None} for said in nodes}


def _in_drawing_order(node: Section, place: str, nodes: list[Section], user: Section) -> Iterator[Section]:
    """A game may well start with the effect hidden, but a hidden helper does nothing."""
    if node is not user and _value(node, "visible") is False and place != ".":
        return
    children = [child for child in nodes if child.attributes.get("parent") == place]
    behind = [child for child in children if _value(child, "show_behind_parent")]
    for each in (*behind, node, *(child for child in children if child not in behind)):
        inner = f"{place}/{each.attributes.get('name')}".removeprefix("./")
        yield from [node] if each is node else _in_drawing_order(each, inner, nodes, user)


def _copies(node: Section) -> bool:
    return node.attributes.get("type") == "BackBufferCopy" and _value(node, "copy_mode") == COPY_VIEWPORT


def _value(node: Section, key: str) -> Variant:
    return node.entries[key].value if key in node.entries else None
