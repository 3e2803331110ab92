"""Decides what a build does to a material, which holds the preset's values and the user's tuning side by side."""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from toolkit.builder.fingerprints import fingerprint
from toolkit.builder.links import built_copy, built_place, chosen_links
from toolkit.builder.plan import NAME_TAKEN, Plan
from toolkit.builder.tuning import Tuning, material_of, merge_tuning
from toolkit.effects.effect import Effect
from toolkit.errors import ShaderkitError
from toolkit.files.atomic import is_among
from toolkit.paths import shown
from toolkit.presets.preset import Preset
from toolkit.presets.schema import Image
from toolkit.targets import find_target
from toolkit.targets.base import SHADER, Link
from toolkit.targets.godot.paths import with_uid
from toolkit.words import listing


def plan_material(plan: Plan, fresh: bytes, preset: Preset, keep_tuned: bool) -> None:
    target, asset, name = plan.target, plan.asset, material_of(plan.record)
    found, known, fresh_print = plan.on_disk(name), plan.known(name), plan.record.files[name]
    # A material holds a choice by its number, so an edit of the choices changes what the same text means.
    renumbered = any(_choices(past.effect) - _choices(asset.effect) for past in plan.history)
    if found == fresh_print and not renumbered:
        return
    if found and not known:
        plan.stop(name, "foreign", NAME_TAKEN)
    tuning, links, editable = Tuning(), {}, False
    if source := next((past for past in plan.history[::-1] if (plan.folder / material_of(past)).exists()), None):
        old = plan.folder / material_of(source)
        yielding = asset.values.keys() if keep_tuned else _defaulted(plan, preset)
        try:
            tuning = merge_tuning(old, source, [] if plan.adopted else plan.history, asset, yielding)
            links = find_target(source.target).links(old, source.effect)
            editable = (source.target, source.name, source.effect.name) == (target.name, asset.name, asset.effect.name)
        except ShaderkitError as error:
            line = f"line {error.line}: " if error.line else ""
            plan.stop(old.name, "damaged", f"cannot be read: {line}{error.cause} {error.hint}".strip(" ."))
        for kind, clash in tuning.clashes:
            plan.stop(old.name, kind, clash)
    swapped = _plan_links(plan, links, old, preset, editable) if links else {}
    kept = {*swapped, *_unmatched(plan, swapped, links)}
    plan.tuned = tuning.kept
    if asset.mesh and "snow_direction" in tuning.kept:
        plan.notes.append("The shelter is baked for the preset's snow_direction. Pull the tuned one to bake for that.")
    here = [slot for slot in links if built_place(slot, links[slot], old) == plan.folder.resolve()]
    wired = {SHADER, *asset.images} <= {*here, *kept}
    if editable and known == {fresh_print} and wired and not (tuning.clashes or renumbered):
        return
    if tuning.kept:
        fresh = target.write(replace(asset, values={**asset.values, **tuning.kept}), plan.folder)[name]
    if source and editable and (kept or found not in known):
        fresh = target.update_material(plan.folder / name, fresh, source.effect, asset.effect, kept)
    if fingerprint(plan.folder / name, fresh) != found:
        plan.writes[name] = with_uid(fresh, plan.folder / name)


def _plan_links(plan: Plan, links: dict[str, Link], material: Path, preset: Preset, editable: bool) -> dict[str, Link]:
    """Gives the links that stay. The preset has no say over those, so every build names them."""
    built = {slot: made.file for slot, made in plan.record.made.items()}
    built[SHADER] = next(iter(plan.target.shaders(plan.asset)))
    kept = {}
    for slot, link in chosen_links(links, material, plan.history).items():
        called, own = shown(link.file) if link.file else link.name, preset.textures.get(slot)
        if isinstance(own, Image) and link.file and is_among(link.file, [own.image]):
            plan.notes.append(f"The preset names {called} now, so {material.name} takes it as {built[slot]}.")
            continue
        if editable and slot != SHADER and all(slot != image.name for image in plan.asset.effect.maps):
            if not (link.file and is_among(link.file, preset.inputs)):
                plan.stop(material.name, "foreign", f"takes its {slot} from {called}, but that map is gone")
            continue
        kept[slot] = link
        if not editable:
            plan.stop(material.name, "foreign", f"takes its {slot} from {called}, and the new material would not")
        elif link.missing:
            mend = "Bring it back, or empty the slot and build again."
            plan.notes.append(
                f"Kept the link from {material.name} to {link.name}, its {slot}, which is missing. {mend}"
            )
        elif slot in built:
            new = "new" if built[slot] in plan.writes else "built"
            plan.notes.append(f"{material.name} still uses {called}, not the {new} {built[slot]}.")
            if slot != SHADER and (copy := built_copy(slot, link, plan.history)):
                plan.record = replace(plan.record, aliases=(*plan.record.aliases, copy))
    return kept


def _unmatched(plan: Plan, swapped: Container[str], links: Container[str]) -> list[str]:
    """The optional slots that stay empty, since the built maps are not those of an albedo that was swapped in."""
    empty = []
    for albedo in (image for image in plan.asset.effect.maps if image.is_albedo and image.name in swapped):
        others = [
            image for image in plan.asset.effect.maps if image.layer == albedo.layer and image.name not in swapped
        ]
        built = [image for image in others if image.kind in ("normal", "orm") and image.name in plan.asset.images]
        empty += [image.name for image in built if image.optional and image.name not in links]
        if strangers := [image.name for image in built if image.name not in empty]:
            mend = "Run `shaderkit preset pull` to derive what is missing from yours."
            plan.notes.append(f"Your {albedo.name} is drawn with the built {listing(strangers)}. {mend}")
    return empty


def _choices(effect: Effect) -> set[tuple[str, int, str]]:
    return {(row.name, number, choice) for row in effect.parameters for number, choice in enumerate(row.choices)}


def _defaulted(plan: Plan, preset: Preset) -> Container[str]:
    """In a folder whose shader is another release's, the values that the preset leaves at their defaults."""
    shader = next(iter(plan.target.shaders(plan.asset)))
    return () if plan.record.files[shader] in plan.known(shader) else preset.values.keys() - preset.given.keys()
