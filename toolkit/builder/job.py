"""The build: plans every folder, stops if any work would be lost, and only then writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from toolkit.builder.assets import Maker
from toolkit.builder.globals import check_rivals, global_changes
from toolkit.builder.plan import Change, Conflict, ConflictError, Plan, carry_out
from toolkit.builder.planner import Flags, plan_folder
from toolkit.builder.record import MESH, RECORD
from toolkit.builder.shelf import open_shelf
from toolkit.errors import ShaderkitError
from toolkit.paths import shown
from toolkit.presets.layers import bare
from toolkit.presets.preset import CHOOSERS, Preset
from toolkit.presets.schema import options
from toolkit.project import (
    check_places,
    choose_targets,
    default_output,
    find_project,
    folder_for,
    open_presets,
    targets_of,
)
from toolkit.targets import check_effect, is_unity
from toolkit.targets.composing import next_steps
from toolkit.workers import Progress, parallel_parts, silent, thread_map


@dataclass(frozen=True)
class Built:
    """What a build did to one folder or, with `check`, what it would do."""

    folder: Path
    name: str
    target: str
    new: bool  # the folder had not been built before
    written: tuple[str, ...]
    removed: tuple[str, ...]
    tuned: Mapping[str, Any]  # values that were tuned in the engine, and stay
    conflicts: tuple[Conflict, ...]  # what was overwritten by force, or what would stop the build
    notes: tuple[str, ...]
    next_steps: tuple[str, ...]  # what is left to do in the engine

    @property
    def up_to_date(self) -> bool:
        """Whether there was nothing to do."""
        return not (self.written or self.removed or self.conflicts)


def build(
    presets: Sequence[str | Path] = (),
    targets: Sequence[str] = (),
    output: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress = silent,
    **switches: bool,
) -> list[Built]:
    """What is left out comes from shaderkit.toml, and else from the game project. `switches` are those of Flags."""
    flags = Flags(**switches)
    if flags.force and flags.check:
        raise ShaderkitError("--check writes nothing, so it does not go with --force.")
    here = find_project()
    there = find_project(Path(output)) if output else here
    project = here or there
    if not (presets or (project and project.presets)):
        mend = f"list them in {shown(project.file)}" if project else "run `shaderkit init` to list them once"
        raise ShaderkitError("no presets to build.", f"Name one, as in `shaderkit build lake`, or {mend}.")
    root = Path(output) if output else shown(project.output if project else default_output(Path()))
    if (root / RECORD).exists():
        raise ShaderkitError("is a built folder itself.", "Name the folder above it as the output.", root)
    if there:
        targets, flags = targets or there.targets, replace(flags, keep_edits=flags.keep_edits or there.keep_edits)
    chosen = choose_targets(targets, root)
    if flags.unitypackage and not any(map(is_unity, chosen)):
        raise ShaderkitError("--unitypackage needs a Unity target.", "Add --target unity or --target unity-urp.")
    # One of a project's several targets goes where it goes when all are built.
    is_listed = there and root.resolve() == there.output.resolve()
    layout = there.targets if there and is_listed and len(there.targets) > 1 else chosen
    opened = open_presets(presets or (project.presets if project else ()), settings, near=root)
    offered = {preset: targets_of(preset, chosen) for preset in opened}
    folders = {(one, target): folder_for(root, layout, target, one.name) for one in opened for target in offered[one]}
    for effect in dict.fromkeys(preset.effect for preset in opened):
        check_effect(effect, chosen)
    check_places(opened, folders.values())

    check_rivals(opened)

    shares = dict(zip(opened, parallel_parts(progress, len(opened)), strict=True))
    changes: dict[Path, Change] = {}
    needed: dict[Path, dict[str, str]] = {}  # the globals that each folder asks of project.godot

    def plan_preset(preset: Preset) -> list[Built]:
        maker, results = Maker(preset, shelf, shares[preset]), []
        for target in offered[preset]:
            plan = plan_folder(maker, target, folders[preset, target], flags)
            results.append(_built(plan, _not_set(preset, settings or {})))
            if not flags.check:
                changes[plan.folder], needed[plan.folder] = plan.shelved(shelf), plan.globals
        return results

    with open_shelf() as shelf:
        results = [built for each in thread_map(plan_preset, opened) for built in each]
        if not (flags.check or flags.force) and (
            conflicts := [conflict for built in results for conflict in built.conflicts]
        ):
            raise ConflictError(conflicts)
        if not flags.check:
            in_order = {built.folder: needed[built.folder] for built in results}
            carry_out([*global_changes(in_order), *map(changes.__getitem__, in_order)])
    return results


def remarks(built: Built, check: bool = False) -> list[str]:
    """What the user is told of a folder, beyond which files changed."""
    lines = [f"{'' if check else 'Overwrote '}{one.file.name}: {one.message}." for one in built.conflicts]
    if built.tuned:
        lines.append(f"Kept as tuned in the engine: {', '.join(built.tuned)}.")
    return [*lines, *built.notes, *(built.next_steps if built.new and not check else ())]


def _not_set(preset: Preset, settings: Mapping[str, Any]) -> list[str]:
    absent = [key for key in settings if bare(key) not in (*CHOOSERS, *options(preset.effect))]
    return [f"Not set, since {preset.name} has no such key: {', '.join(absent)}."] if absent else []


def _built(plan: Plan, notes: list[str]) -> Built:
    mesh = plan.record.made.get(MESH)
    return Built(
        folder=plan.folder,
        name=plan.record.name,
        target=plan.record.target,
        new=plan.new,
        written=(*plan.writes, *(["project.godot"] if plan.globals else ())),
        removed=tuple(plan.removals),
        tuned=plan.tuned,
        conflicts=tuple(plan.conflicts),
        notes=(*notes, *plan.notes),
        next_steps=tuple(next_steps(plan.asset, plan.target.name, mesh.file if mesh else "")),
    )
