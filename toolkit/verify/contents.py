"""Checks on a folder as a whole: that it is complete and suits its project, and what in it has been changed."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from toolkit.arrays import normalize
from toolkit.builder.fingerprints import is_as_built
from toolkit.builder.record import MESH, UNFINISHED, Record
from toolkit.effects.effect import SNOW_MASK
from toolkit.errors import Problem, ShaderkitError, Status
from toolkit.files.images import IMAGE_SUFFIXES
from toolkit.targets.base import Export
from toolkit.targets.composing import has_root_script
from toolkit.targets.detect import detect_target
from toolkit.verify.canvas_scene import is_older, is_shipped
from toolkit.verify.godot_wiring import embedded, godot_problems

# These may be changed by hand, and the verdict then says so.
LISTED = (
    ".png",
    ".tscn",
    ".prefab",
    ".glb",
    ".gd",
    ".cs",
    "_height.gdshader",
    "_flakes.gdshader",
    "_height.shader",
    "_flakes.shader",
)


def content_problems(folder: Path, record: Record, export: Export) -> Iterator[Problem]:
    if (folder / UNFINISHED).exists():
        yield Problem(folder, "a build was stopped part of the way. Run `shaderkit build` again.", code="folder")
    yield from _wrong_project(folder, record.target)

    if (mesh := record.made.get(MESH)) and not is_as_built(folder / mesh.file, record):
        cause = "is not the mesh whose shelter was baked" if (folder / mesh.file).exists() else "is missing"
        yield Problem(folder / mesh.file, f"{cause}. Restore it, or build again.", code="folder")
    if SNOW_MASK in record.made.keys() - export.images.keys() and export.values.get("mask") not in ("none", "vertex"):
        cause = "has no texture for the baked mask, so snow lies under every roof."
        yield Problem(export.material, cause, f"Assign {SNOW_MASK}.png.")
    for name, file in export.images.items():
        if file.suffix.lower() not in IMAGE_SUFFIXES:
            yield _unreadable_texture(name, export.material, None)

    if (prefab := f"{record.name}.prefab") in record.files and not is_shipped(folder / prefab, record):
        from toolkit.verify.prefab_wiring import prefab_problems  # Godot's folders need not wait for YAML

        yield from prefab_problems(folder / prefab, export.material, has_root_script(record.effect, record.target))
    if record.effect.domain == "overlay":
        from toolkit.verify.overlay_helpers import helper_problems  # it needs the hosts of both engines

        yield from helper_problems(folder, record)
    if export.material.suffix == ".tres":
        yield from godot_problems(folder, record, export)
        lines = embedded(export.material)
        for name in (map.name for map in record.effect.maps if map.name in lines):
            yield _unreadable_texture(name, export.material, lines[name])


def content_notes(folder: Path, record: Record, export: Export) -> Iterator[str]:
    """What a user is free to change, but the verdict says less about."""
    for name, file in export.images.items():
        if file.resolve() != (folder / f"{name}.png").resolve():
            yield f"changed: the material takes {name} from {file}"
    for path in (folder / name for name in record.files if name.endswith(LISTED)):
        if path.is_file() and not is_as_built(path, record):
            yield f"changed: {path.name} is not as it was built"
            if is_older(path, record):
                yield f"older: {path.name} has a newer version. Delete it and build again to get that"
    if record.bake and export.values["mask"] != "none" and (degrees := _turned(record, export)) >= 1:
        yield (
            f"stale: snow_direction is tuned {degrees:.0f} degrees away from the one that the mask was baked for. "
            "Run `shaderkit preset pull` and build, to bake it again"
        )
    if export.material.suffix == ".tres" and "next_pass" in embedded(export.material):
        yield "not checked: the material's next pass"
    yield from (f"not checked: {each.message}" for each in export.unemulated if each.file == export.material)


def _turned(record: Record, export: Export) -> float:
    baked, tuned = (normalize(np.array(values["snow_direction"])) for values in (record.values, export.values))
    return float(np.degrees(np.arccos(np.clip(baked @ tuned, -1, 1))))


def _wrong_project(folder: Path, target: str) -> Iterator[Problem]:
    if folder.resolve().parent.name == target:  # several targets were asked for, side by side
        return
    with suppress(ShaderkitError):  # the project does not say what it uses
        if (wanted := detect_target(folder)) not in (None, target):
            yield Problem(
                folder, f"was built for {target}, but its project is {wanted}. Build it for that.", code="folder"
            )


def _unreadable_texture(name: str, material: Path, line: int | None) -> Problem:
    message = f"'{name}' is a texture that only the engine can make or read. To verify it, save it as a PNG."
    return Problem(material, message, line=line, code="texture", status=Status.UNJUDGED)
