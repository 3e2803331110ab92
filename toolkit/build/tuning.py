"""The values that people tune in an engine's inspector, and their merging with the preset's."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from toolkit.build.record import RECORD, Record, read_record
from toolkit.effects.effect import Effect
from toolkit.errors import ShaderkitError
from toolkit.parameters import Parameter
from toolkit.presets.find import is_path
from toolkit.presets.preset import Preset
from toolkit.presets.schema import title, unbounded
from toolkit.presets.values import same, spelled
from toolkit.targets import find_target
from toolkit.targets.base import Asset, Target

MATERIALS = {".tres": "godot4", ".mat": "unity"}  # a target that reads each, whichever wrote it


@dataclass(frozen=True)
class Tuning:
    kept: dict[str, Any] = field(default_factory=dict)
    clashes: list[str] = field(default_factory=list)  # about tuned values that cannot stay


def material_values(target: Target, material: Path, effect: Effect) -> dict[str, Any]:
    """What the engine would use for each parameter that the material governs, unchecked."""
    defaults = {row.name: row.default for row in effect.parameters if row.scope == "material"}
    return defaults | target.read_values(material, effect)


def is_material(reference: str | Path) -> bool:
    """Whether it names a material or a built folder, and not a preset."""
    return Path(reference).suffix.lower() in MATERIALS or (is_path(reference) and Path(reference).is_dir())


def tuned_values(source: Path, preset: Preset, since_build: bool) -> dict[str, Any]:
    """The values of a material, or of a built folder's, that are not the preset's. They are unchecked.

    With `since_build`, one that is still as this preset was built is left out: the preset has moved on from it.
    """
    folder = source if source.is_dir() else source.parent
    record = read_record(folder) if (folder / RECORD).exists() else None
    material = folder / material_of(record) if record and source.is_dir() else source
    if material.suffix.lower() not in MATERIALS:
        raise ShaderkitError(f"{source}: is neither a .tres or .mat material nor a built folder.")
    if record and material.name != material_of(record):
        record = None
    target = find_target(record.target if record else MATERIALS[material.suffix.lower()])
    if record and record.effect != preset.effect:
        raise ShaderkitError(f"{material}: is {title(record.effect)}, but {preset.name} is {title(preset.effect)}.")
    if not target.read_values(material, preset.effect):
        raise ShaderkitError(f"{material}: holds no value of {title(preset.effect)}. Name a material that was built.")
    stale = record.values if record and since_build and record.name == preset.name else {}
    if record and "loop_seconds" in record.values:  # it is the project's, and no part of the look
        stale = {"loop_seconds": record.values["loop_seconds"], **stale}
    if record and record.bake:
        stale = {**record.bake.values, **stale}
    values = material_values(target, material, preset.effect)
    return {
        name: new for name, new in values.items() if not (same(new, preset.values[name]) or same(new, stale.get(name)))
    }


def material_of(record: Record) -> str:
    return find_target(record.target).material_name(record.name)


def merge_tuning(
    material: Path, record: Record, history: Sequence[Record], asset: Asset, defaulted: Container[str]
) -> Tuning:
    """A three-way merge: a tuned value stays unless the preset has changed it too.

    `record` describes the material. `history` has more than that one only after a build that was stopped, when the
    material may hold the values of any of them. A change in `defaulted` is a new release's, and gives way to tuning.
    """
    tuning = Tuning()
    rows = {row.name: row for row in record.effect.parameters}
    for name, value in material_values(find_target(record.target), material, record.effect).items():
        row, built = rows[name], [past.values[name] for past in history if name in past.values]
        carries_over = row in asset.effect.parameters
        if any(same(value, past) for past in built) or (carries_over and same(value, asset.values[name])):
            continue
        if not _holds(row, value):
            tuning.clashes.append(f"{name} is {value!r}, which is not {row.allowed}")
        elif not carries_over:
            tuning.clashes.append(f"{name} is tuned to {spelled(value, row)}, but differs in {title(asset.effect)}")
        elif name not in defaulted and (changed := [past for past in built if not same(asset.values[name], past)]):
            was, now, tuned = (spelled(one, row) for one in (changed[0], asset.values[name], value))
            tuning.clashes.append(f"{name} is tuned to {tuned}, and the preset has changed it from {was} to {now}")
        else:
            tuning.kept[name] = value
    return tuning


def _holds(row: Parameter, value: Any) -> bool:
    with suppress(ShaderkitError):
        unbounded(row).check(value)
        return True
    return False
