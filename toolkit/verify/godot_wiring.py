"""What Godot would refuse or ignore in a folder's material, import settings and scenes."""

from collections.abc import Iterator
from pathlib import Path

from toolkit.builder.record import Record
from toolkit.effects.effect import Effect
from toolkit.errors import Problem
from toolkit.paths import shown
from toolkit.presets.values import same
from toolkit.targets.base import Asset, Export
from toolkit.targets.composing import file_name, has_root_script
from toolkit.targets.godot.globals import global_type
from toolkit.targets.godot.materials import PREFIXES, preset_value, stored
from toolkit.targets.godot.paths import locate
from toolkit.targets.godot.resources import Reference, Resource, Section, read_resource
from toolkit.targets.godot.settings import settings_file, shader_globals, time_rollover
from toolkit.verify.canvas_scene import copy_problems, helper_problems, is_shipped

CHANNELS = {f"process/channel_remap/{name}": index for index, name in enumerate(("red", "green", "blue", "alpha"))}


def godot_problems(folder: Path, record: Record, export: Export) -> Iterator[Problem]:
    yield from _material(export.material, record)
    for image in export.images.values():
        if (path := Path(f"{image}.import")).is_file():
            yield from _import(path)
    main = file_name("NAME.tscn", Asset(record.name, "", record.effect, {}, {}))
    for path in sorted(folder.glob("*.tscn")):
        scene = read_resource(path)
        yield from _undeclared(path, scene)
        yield from helper_problems(path, scene, record)
        if path.name != main or is_shipped(path, record):
            continue
        if (node := _user(scene, export.material)) is None:
            yield Problem(path, f"no node has the material {export.material.name}.", "Assign it again.")
            continue
        if "screen" in record.effect.flags:
            yield from copy_problems(path, scene, node, record)
        if has_root_script(record.effect, record.target) and "script" not in node.entries:
            yield Problem(
                path, "its node has no script, so it is only scenery.", f"Attach {record.name}.gd.", node.line
            )
    yield from _clock(folder, record.built_effect, export)
    yield from _globals(folder, record)


def embedded(material: Path) -> dict[str, int]:
    """The lines of a material's properties that hold a resource of their own, such as a NoiseTexture2D, by name."""
    return {
        key.rpartition("/")[2]: entry.line
        for key, entry in read_resource(material).entries("resource").items()
        if isinstance(value := entry.value, Reference) and (value.kind == "SubResource" or key == "next_pass")
    }


def _material(path: Path, record: Record) -> Iterator[Problem]:
    material = read_resource(path)
    entries = stored(material)
    for part in material.sections:
        if part.tag == "gd_resource" and part.attributes.get("type") != "ShaderMaterial":
            yield Problem(path, "is not a ShaderMaterial.", "Delete it and build again.", part.line)
    for key, entry in material.entries("resource").items():
        if record.target == "godot3" and key.startswith(PREFIXES[4]):
            yield Problem(path, f"Godot 3 ignores {key}.", f"Start it with {PREFIXES[3]}.", entry.line)
    for row in record.effect.parameters:
        if row.choices and row.name in entries and preset_value(row, entries[row.name].value) is None:
            yield Problem(
                path, f"{row.name} must be a whole number below {len(row.choices)}.", line=entries[row.name].line
            )


def _import(path: Path) -> Iterator[Problem]:
    settings = read_resource(path)
    if (importer := settings.entries("remap").get("importer")) and importer.value != "texture":
        yield Problem(path, f"imports the image as {importer.text}.", "Import it as a texture.", importer.line)
    for key, entry in settings.entries("params").items():
        if key in CHANNELS and entry.value != CHANNELS[key]:
            yield Problem(path, "moves the image's channels.", f"It needs {key}={CHANNELS[key]}.", entry.line)


def _undeclared(path: Path, scene: Resource) -> Iterator[Problem]:
    for entry in (entry for part in scene.sections for entry in part.entries.values()):
        if isinstance(value := entry.value, Reference) and value.kind == "ExtResource" and not scene.external(value):
            yield Problem(path, f"refers to {entry.text}, which no [ext_resource] declares.", line=entry.line)


def _user(scene: Resource, material: Path) -> Section | None:
    """The first node that has the material."""
    for node in (part for part in scene.sections if part.tag == "node"):
        headings = filter(None, (scene.external(entry.value) for entry in node.entries.values()))
        if any(locate(heading, material.parent).resolve() == material.resolve() for heading in headings):
            return node
    return None


def _clock(folder: Path, effect: Effect, export: Export) -> Iterator[Problem]:
    rollover, values = time_rollover(folder), export.values
    for row in (row for row in effect.parameters if row.role == "loop" and row.needs.items() <= values.items()):
        if rollover and (loop := values[row.name]) and not same(round(rollover / loop) * loop, rollover):
            cause = f"{row.name} is {loop:g}, but the project's clock wraps after {rollover:g} s, so it would jump."
            entry = stored(read_resource(export.material)).get(row.name)
            yield Problem(
                export.material, cause, "Run `shaderkit build`, or set it to that.", entry.line if entry else None
            )


def _globals(folder: Path, record: Record) -> Iterator[Problem]:
    rows = record.built_effect.globals(record.target)
    if not (rows and (file := settings_file(folder))):
        return
    declared = shader_globals(folder)
    for row in rows:
        if declared.get(row.name, [None])[0] != global_type(row):
            cause = f"lacks the global {global_type(row)} {row.name}, so {record.name}'s shader will not compile."
            yield Problem(shown(file), cause, "Run `shaderkit build`, and commit this file.")
