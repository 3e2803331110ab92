"""Decides what building into one folder would write, keep and remove. Nothing is written here."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from toolkit.build.assets import Maker
from toolkit.build.fingerprints import BINARY, fingerprint
from toolkit.build.fresh import SIDECARS, fresh_build
from toolkit.build.plan import Plan
from toolkit.build.record import ACCEPTED, MESH, RECORD, UNFINISHED, encode_record, find_builds, read_history
from toolkit.build.tuning import Tuning, material_of, merge_tuning
from toolkit.errors import ShaderkitError
from toolkit.files.atomic import is_among
from toolkit.files.text import read_bytes
from toolkit.presets.find import check_case, shown
from toolkit.presets.preset import Preset
from toolkit.targets import find_target, is_unity
from toolkit.targets.detect import UNITY_MARK, project_root

UID = re.compile(rb'\[gd_(?:scene|resource)[^\]]*( uid="[^"]*")')
NAME_TAKEN = "is not from a build, and has a name that this one needs"


@dataclass(frozen=True)
class Flags:
    force: bool
    keep_edits: bool
    unitypackage: bool


def plan_folder(maker: Maker, target: str, folder: Path, flags: Flags) -> Plan:
    history = read_history(folder)
    # Force overwrites only what would have stopped the build, and an edit that is kept does not.
    keep_edits = flags.keep_edits or (folder / ACCEPTED).exists()
    remake = flags.force and not keep_edits
    last = history[0] if len(history) == 1 and history[0].target == target and not remake else None
    asset, files, record = fresh_build(maker, find_target(target), folder, last)
    plan = Plan(folder, find_target(target), asset, record, history, new=not (folder / RECORD).exists())
    _note_place(plan)
    if not history:
        _adopt(plan)
    _check_owner(plan)
    _plan_files(plan, files, keep_edits, maker.preset)
    _plan_removals(plan)
    _plan_acceptance(plan)
    _note_bypassed(plan)
    _check_inputs(plan, maker.preset.inputs)
    if plan.on_disk(RECORD) != fingerprint(folder / RECORD, encoded := encode_record(plan.record)):
        plan.writes[RECORD] = encoded
    if flags.unitypackage and is_unity(target):
        _plan_package(plan, [*files, RECORD])
    for name in plan.writes:
        check_case(folder / name)
    return plan


def _note_place(plan: Plan) -> None:
    if (game := project_root(plan.folder)) is None:
        return
    top = plan.folder.resolve().relative_to(game).parts[:1]
    if (game / UNITY_MARK).is_file() and top not in (("Assets",), ("Packages",)):
        plan.notes.append("Unity sees only what is under Assets: build into that, or move the folder there.")
    if not plan.history:  # whoever has moved a folder expects the build to follow it
        name, mend = plan.record.name, "Name its parent as the output to rebuild it."
        for other, record in find_builds(game, name).items():
            if record.target == plan.target.name:
                plan.notes.append(f"{shown(other)} holds {name} too, and is left as it is. {mend}")


def _adopt(plan: Plan) -> None:
    """A folder that has lost its record, but has a text that only we write, is taken to be built from this preset."""
    record = plan.record
    if any(plan.on_disk(name) == fresh for name, fresh in record.files.items() if not name.endswith(BINARY)):
        plan.history.append(replace(record, files={**record.files, material_of(record): "unknown"}))
        plan.adopted, plan.new = True, False
        plan.notes.append(f"{RECORD} was missing, so whatever differs from the preset counts as tuned or edited.")


def _check_owner(plan: Plan) -> None:
    if plan.history:
        old, new = (f"{one.name} ({one.effect.name}) for {one.target}" for one in (plan.history[-1], plan.record))
        if old != new:
            plan.stop("", "foreign", f"holds {old}, not {new}")


def _check_inputs(plan: Plan, inputs: list[Path]) -> None:
    for name in (*plan.record.files, *plan.removals):
        if is_among(plan.folder / name, inputs):
            mend = "Copy it out of the folder, and name the copy."
            raise ShaderkitError(f"{plan.folder / name}: the preset reads this file, but the build writes it. {mend}")


def _plan_files(plan: Plan, files: dict[str, bytes], keep_edits: bool, preset: Preset) -> None:
    # Import settings go in first, so that an open editor never meets a texture without them.
    for name in files:
        if name.endswith(SIDECARS):
            _plan_sidecar(plan, name, files[name])
    prints = dict(plan.record.files)
    for name in prints:
        if name == material_of(plan.record):
            _plan_material(plan, name, files[name], _defaulted(plan, preset))
        else:
            prints[name] = _plan_file(plan, name, files[name], keep_edits)
    plan.record = replace(plan.record, files=prints)


def _plan_sidecar(plan: Plan, name: str, data: bytes) -> None:
    """Once it exists it is the editor's, with the GUID or uid that scenes refer to and the user's import settings."""
    other_godot = name.endswith(".import") and any(past.target != plan.target.name for past in plan.history)
    if other_godot or not (plan.folder / name).exists():
        plan.writes[name] = data
    elif name.endswith(".meta") and b"guid:" not in read_bytes(plan.folder / name):
        plan.stop(name, "damaged", "has no GUID")
        plan.writes[name] = data


def _plan_file(plan: Plan, name: str, data: bytes, keep_edits: bool) -> str:
    """Gives the fingerprint for the record: that of the version from which the file on disk descends."""
    found, known, fresh = plan.on_disk(name), plan.known(name), plan.record.files[name]
    if found == fresh:
        return fresh
    if found and not known and not name.endswith(".prefab"):  # scenes may rest on a prefab that the user made
        plan.stop(name, "foreign", NAME_TAKEN)
    elif found and found not in known:
        is_scene = name.endswith((".tscn", ".prefab"))
        if is_scene and known == {fresh}:
            return fresh
        if is_scene:  # we cannot tell every way in which editors save from an edit, so no flag overwrites a scene
            plan.notes.append(f"Kept {name}, which has been changed. There is a newer version: delete it to get that.")
            return next((past.files[name] for past in plan.history if name in past.files), fresh)
        if keep_edits and known == {fresh}:
            plan.notes.append(f"Kept your edits to {name}. To give them up, delete the file and build again.")
            return fresh
        edited = f"is not what the preset gives, and {RECORD} is missing" if plan.adopted else "was edited by hand"
        plan.stop(name, "edited", edited + ("" if known == {fresh} else ", and has a newer version"))
    plan.writes[name] = _with_uid(data, plan.folder / name)
    return fresh


def _with_uid(data: bytes, replaced: Path) -> bytes:
    """A scene or material with the uid that Godot gave to the one that it replaces: scenes refer to it by that."""
    has_one = replaced.suffix in (".tscn", ".tres") and replaced.exists() and not UID.search(data)
    uid = UID.search(read_bytes(replaced)) if has_one else None
    return data.replace(b"]", uid[1] + b"]", 1) if uid else data


def _defaulted(plan: Plan, preset: Preset) -> set[str]:
    """In a folder whose shader is another release's, the values that the preset leaves at their defaults."""
    shader = next(iter(plan.target.shaders(plan.asset)))
    return set() if plan.record.files[shader] in plan.known(shader) else preset.values.keys() - preset.given.keys()


def _plan_material(plan: Plan, name: str, fresh: bytes, defaulted: set[str]) -> None:
    target, asset = plan.target, plan.asset
    found, known, fresh_print = plan.on_disk(name), plan.known(name), plan.record.files[name]
    if found == fresh_print:
        return
    if found and not known:
        plan.stop(name, "foreign", NAME_TAKEN)
    tuning, editable = Tuning(), False
    if source := next((past for past in plan.history[::-1] if (plan.folder / material_of(past)).exists()), None):
        try:
            tuning = merge_tuning(plan.folder / material_of(source), source, plan.history, asset, defaulted)
            editable = (source.target, source.name, source.effect.name) == (target.name, asset.name, asset.effect.name)
        except ShaderkitError as error:
            cause = str(error).removeprefix(str(plan.folder / material_of(source))).strip(": .")
            plan.stop(material_of(source), "damaged", "cannot be read: " + re.sub(r"^(\d+):", r"line \1:", cause))
        for clash in tuning.clashes:
            plan.stop(material_of(source), "tuned", clash)
    plan.tuned = tuning.kept
    if asset.mesh and "snow_direction" in tuning.kept:
        plan.notes.append("The shelter is baked for the preset's snow_direction. Pull the tuned one to bake for that.")
    if editable and known == {fresh_print} and not tuning.clashes:
        return
    if tuning.kept:
        fresh = target.write(replace(asset, values={**asset.values, **tuning.kept}), plan.folder)[name]
    if editable and found not in known:
        fresh = target.update_material(plan.folder / name, fresh, asset.effect)
    if fingerprint(plan.folder / name, fresh) != found:
        plan.writes[name] = _with_uid(fresh, plan.folder / name)


def _plan_acceptance(plan: Plan) -> None:
    """An accepted edit stops being the reference once the last of it is overwritten, or was deleted."""
    if (plan.folder / ACCEPTED).exists():
        edited = {name for name in plan.target.shaders(plan.asset) if plan.on_disk(name) not in plan.known(name)}
        if edited and edited <= plan.writes.keys():
            plan.removals.append(ACCEPTED)


def _note_bypassed(plan: Plan) -> None:
    """A new texture or shader does nothing where the material has been given another, or is a copy's."""
    asset, record = plan.asset, plan.record
    material, shader = material_of(record), next(iter(plan.target.shaders(asset)))
    files = {name: made.file for name, made in record.made.items() if name != MESH} | {"shader": shader}
    renewed = {name: file for name, file in files.items() if file in plan.writes and (plan.folder / file).exists()}
    if renewed and plan.on_disk(material) not in (None, *plan.known(material)):
        with suppress(ShaderkitError):
            export = plan.target.read(plan.folder, asset.name, asset.effect)
            used = {**export.images, "shader": export.sources[0]}
            for name, file in renewed.items():
                if name in used and used[name].resolve() != (plan.folder / file).resolve():
                    plan.notes.append(f"{material} still uses {shown(used[name].resolve())}, not the new {file}.")


def _plan_package(plan: Plan, files: list[str]) -> None:
    """Packs the folder as it will be, with what was tuned in it."""
    from toolkit.targets.unity_package import unitypackage

    contents = {file: plan.writes.get(file) or read_bytes(plan.folder / file) for file in files}
    contents |= {file: contents[file].replace(b"\r\n", b"\n") for file in files if not file.endswith(BINARY)}
    name = plan.record.name
    package, beside = unitypackage(contents, f"Assets/shaderkit/{name}"), f"../{name}.unitypackage"
    if not plan.folder.is_dir() or not (plan.folder / beside).is_file() or read_bytes(plan.folder / beside) != package:
        plan.writes[beside] = package


def _plan_removals(plan: Plan) -> None:
    """Files that a build no longer makes go, with their sidecars, unless someone has changed them."""
    built = plan.record.files
    materials = {material_of(past) for past in plan.history}  # what was tuned in one has been carried over
    for name in sorted({name for past in plan.history for name in past.files} - built.keys()):
        found = plan.on_disk(name)
        if found and found not in plan.known(name) and name not in materials:
            plan.notes.append(f"Left {name}, which is no longer built but has been changed.")
        else:
            plan.removals += [name + end for end in ("", *SIDECARS) if (plan.folder / (name + end)).exists()]
    unity = is_unity(plan.target.name)
    if any(is_unity(past.target) != unity for past in plan.history):  # the other engine's sidecars
        theirs = [name + end for name in (*built, RECORD) for end in SIDECARS if (end == ".meta") != unity]
        plan.removals += [name for name in theirs if (plan.folder / name).exists()]
    if (plan.folder / UNFINISHED).exists():
        plan.removals.append(UNFINISHED)
