"""The nodes that the water needs around it in its Godot scene."""

from collections.abc import Iterator
from pathlib import Path

from toolkit.build.fingerprints import fingerprint
from toolkit.build.record import Record
from toolkit.targets.base import Asset, Finding
from toolkit.targets.godot_resources import Reference, Resource, Section, Variant
from toolkit.targets.godot_scenes import water_scene

COPY_VIEWPORT = 2
METER_PARTS = 2  # the nodes in the LightMeter, each with a material of its own
MEND = "Restore it, or delete the scene and build again."


def water_scene_findings(path: Path, scene: Resource, water: Section, record: Record) -> Iterator[Finding]:
    nodes = [part for part in scene.sections if part.tag == "node"]
    drawn = list(_in_drawing_order(nodes[0], ".", nodes, water))
    if water not in drawn:  # it lies inside a scene that this one instances
        return
    before, after = drawn[: drawn.index(water)], drawn[drawn.index(water) + 1 :]
    copy = "a visible BackBufferCopy with Copy Mode set to Viewport"
    if not any(map(_copies, before)):
        yield Finding(path, f"needs {copy} before the water, or it reflects an older picture. {MEND}", water.line)
    if is_older(path, record):
        return
    if not any(map(_copies, after)):
        yield Finding(path, f"needs {copy} after the water, or a later screen effect erases it. {MEND}", water.line)
    if record.effect.style == "classic":
        return
    if record.target == "godot4" and sum(_embeds(node, "material") for node in before) < METER_PARTS:
        yield Finding(path, f"needs its LightMeter, or a CanvasModulate darkens the reflection twice. {MEND}")
    if record.target == "godot3" and not any(_embeds(node, "script") for node in before + after):
        yield Finding(path, f"needs its CameraLink, or the waves are not fixed to the world. {MEND}")


def is_older(path: Path, record: Record) -> bool:
    """Whether the scene descends from another release's, which a build keeps once it has been changed."""
    asset = Asset(record.name, record.description, record.effect, record.values, {})
    return record.files.get(path.name) != fingerprint(path, water_scene(asset, 3 if record.target == "godot3" else 4))


def _in_drawing_order(node: Section, place: str, nodes: list[Section], water: Section) -> Iterator[Section]:
    """A game may well start with its water hidden, but a hidden helper does nothing."""
    if node is not water and _value(node, "visible") is False and place != ".":
        return
    children = [child for child in nodes if child.attributes.get("parent") == place]
    behind = [child for child in children if _value(child, "show_behind_parent")]
    for each in (*behind, node, *(child for child in children if child not in behind)):
        inner = f"{place}/{each.attributes.get('name')}".removeprefix("./")
        yield from [node] if each is node else _in_drawing_order(each, inner, nodes, water)


def _copies(node: Section) -> bool:
    return node.attributes.get("type") == "BackBufferCopy" and _value(node, "copy_mode") == COPY_VIEWPORT


def _embeds(node: Section, key: str) -> bool:
    return isinstance(value := _value(node, key), Reference) and value.kind == "SubResource"


def _value(node: Section, key: str) -> Variant:
    return node.entries[key].value if key in node.entries else None
