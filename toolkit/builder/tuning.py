"""The values that people tune in an engine's inspector, and their merging with the preset's."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from toolkit.builder.plan import Loss
from toolkit.builder.record import RECORD, Record
from toolkit.effects.effect import Effect
from toolkit.errors import ShaderkitError
from toolkit.parameters import Parameter
from toolkit.presets.values import same, spelled, unbounded
from toolkit.targets import find_target
from toolkit.targets.base import Asset, Target


@dataclass(frozen=True)
class Tuning:
    kept: dict[str, Any] = field(default_factory=dict)
    clashes: list[tuple[Loss, str]] = field(default_factory=list)  # about tuned values that cannot stay


def material_values(target: Target, material: Path, effect: Effect) -> dict[str, Any]:
    """What the engine would use for each parameter that the material governs, unchecked."""
    defaults = {row.name: row.default for row in effect.stored(target.name) if row.scope != "unity"}
    return defaults | target.read_values(material, effect)


def is_material_of(target: Target, material: Path, effect: Effect) -> bool:
    """Whether the file is there, and holds most of the effect's parameters."""
    with suppress(ShaderkitError):
        return 2 * len(target.read_values(material, effect)) > len(effect.stored(target.name))
    return False


def material_of(record: Record) -> str:
    return find_target(record.target).material_name(record.name)


def merge_tuning(
    material: Path, record: Record, history: Sequence[Record], asset: Asset, yielding: Container[str]
) -> Tuning:
    """A three-way merge: a tuned value stays unless the preset has changed it too.

    `record` describes the material, which may hold the values of any build in `history`: there are several after a
    merge or a stopped build, and none if the record is lost. For the names in `yielding`, tuning wins a clash.
    """
    tuning = Tuning()
    rows, now = ({row.name: row for row in one.stored(record.target)} for one in (record.effect, asset.effect))
    edited = record.effect.title == asset.effect.title
    for name, value in material_values(find_target(record.target), material, record.built_effect).items():
        row, built = rows[name], [past.values[name] for past in history if name in past.values]
        # An edit of the effect may change a range or a default. In another style, a name may mean something else.
        carries_over = row in asset.effect.parameters or (edited and name in now and _holds(now[name], value))
        if any(same(value, past) for past in built) or (
            (carries_over or edited) and same(value, asset.values.get(name))
        ):
            continue
        if not _holds(row, value):
            tuning.clashes.append(("damaged", f"{name} is {value!r}, which is not {row.allowed}"))
        elif not carries_over:
            change = (
                f"differs in {asset.effect.title}"
                if name in now or not edited
                else "the effect has dropped it from its material"
            )
            clash = f"{name} is tuned to {spelled(value, row)}, but {change}"
            tuning.clashes.append(("foreign", clash))
        elif name not in yielding and not history:
            here, there = (spelled(one, row) for one in (value, asset.values[name]))
            clash = f"{name} is {here}, but {there} in the preset, and with no {RECORD} either may be meant"
            tuning.clashes.append(("tuned", clash))
        elif name not in yielding and (changed := [past for past in built if not same(asset.values[name], past)]):
            was, new, tuned = (spelled(one, row) for one in (changed[0], asset.values[name], value))
            clash = f"{name} is tuned to {tuned}, and the preset has changed it from {was} to {new}"
            tuning.clashes.append(("tuned", clash))
        else:
            tuning.kept[name] = value
    return tuning


def _holds(row: Parameter, value: Any) -> bool:
    with suppress(ShaderkitError):
        unbounded(row).check(value)
        return True
    return False
