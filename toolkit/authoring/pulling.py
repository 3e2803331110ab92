"""What has been tuned in a material, as the keys of a preset."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from toolkit.builder.links import built_copy, chosen_links
from toolkit.builder.owners import is_built_from
from toolkit.builder.record import Record, read_history
from toolkit.builder.tuning import material_of, material_values
from toolkit.effects.effect import SNOW_MASK
from toolkit.errors import ShaderkitError
from toolkit.files.images import IMAGE_SUFFIXES, open_image
from toolkit.files.text import read_text
from toolkit.paths import shown
from toolkit.presets.find import is_path
from toolkit.presets.preset import Preset
from toolkit.presets.schema import Image, options
from toolkit.presets.values import same
from toolkit.targets import find_target
from toolkit.targets.base import SHADER, Link

MATERIALS = {".tres": "godot4", ".mat": "unity"}  # a target that reads each, whichever wrote it
BAKED = ("mask", "mask_area", "mask_heights")  # the values that a bake sets
AS_THE_SHADER_READS: dict[str, dict[str, object]] = {  # by the kind of map
    "color": {"height_in_alpha": True},
    "normal": {"green": "up"},
    "orm": {},
    "data": {"channel": "red"},
}


@dataclass(frozen=True)
class Pulled:
    settings: dict[str, Any]  # unchecked
    left: list[str]  # sentences about what no preset can hold


def is_material(reference: str | Path) -> bool:
    """Whether it names a material or a built folder, and not a preset."""
    return Path(reference).suffix.lower() in MATERIALS or (is_path(reference) and Path(reference).is_dir())


def read_tuned(source: Path, preset: Preset, since_build: bool) -> Pulled:
    """The values and textures of a material, or of a built folder's, that are not the preset's.

    With `since_build`, a value that is still as this preset was built is left out: the preset has moved on from it.
    """
    folder = source if source.is_dir() else source.parent
    history = read_history(folder)
    names = [*map(material_of, history[::-1]), *(preset.name + suffix for suffix in MATERIALS)]
    material = next((source / name for name in names if (source / name).is_file()), source)
    if material.suffix.lower() not in MATERIALS:
        raise ShaderkitError("is neither a .tres or .mat material nor a built folder.", file=source)
    records = [record for record in history if material.name == material_of(record)]
    target = find_target(records[-1].target if records else MATERIALS[material.suffix.lower()])
    if records and (effect := records[-1].effect).title != preset.effect.title:
        raise ShaderkitError(f"is {effect.title}, but {preset.name} is {preset.effect.title}.", file=material)
    if preset.effect.stored(target.name) and not target.read_values(material, preset.effect):
        raise ShaderkitError(f"holds no value of {preset.effect.title}.", "Name a material that was built.", material)

    untuned = [preset.values]
    for record in records:
        untuned.append(record.values if since_build and is_built_from(preset, record, folder) else _placed(record))
    # The material means what it meant when it was built, whatever the effect has gained or renumbered since.
    values = material_values(target, material, records[-1].built_effect if records else preset.effect)
    values = {name: values[name] for name in values if name in preset.values}
    if preset.bake and not records:
        untuned.append({name: values[name] for name in BAKED if name in values})
    settings = {name: new for name, new in values.items() if not any(same(new, old.get(name)) for old in untuned)}

    links, left = chosen_links(target.links(material, preset.effect), material, history), []
    for slot, link in _swapped(links, preset, history):
        if obstacle := _obstacle(slot, link, preset):
            left.append(f"{material}: its {slot}, {shown(link.file) if link.file else link.name}, {obstacle}")
        else:
            kind = next(image.kind for image in preset.effect.maps if image.name == slot)
            table = {"image": link.file, **AS_THE_SHADER_READS[kind]}
            if kind == "normal" and _is_flipped(link):
                table["green"] = "down"
            keys = {f"textures.{slot}.{key}": value for key, value in table.items()}
            settings |= {key: keys[key] for key in keys if key in options(preset.effect)}
    if preset.effect.has_shelter and f"textures.{SNOW_MASK}.image" in settings and "mask" not in preset.given:
        settings["mask"] = values["mask"]  # or naming one would switch it on
    return Pulled(settings, left)


def _placed(record: Record) -> dict[str, Any]:
    """The values that come from the bake or the game project, and are no part of the look."""
    loops = {name: record.values.get(name) for name in record.effect.playing("loop")}
    return {**loops, **(record.bake.values if record.bake else {})}


def _swapped(links: Mapping[str, Link], preset: Preset, history: Sequence[Record]) -> Iterator[tuple[str, Link]]:
    """Not the preset's own image, a built texture under another name, or one beside the shader of a copy's original."""
    shader = links[SHADER].file if SHADER in links else None
    for slot, link in links.items():
        own = preset.textures.get(slot)
        usual = [own.image if isinstance(own, Image) else None, shader and shader.with_name(f"{slot}.png")]
        if slot != SHADER and not (link.file and link.file in usual) and not built_copy(slot, link, history):
            yield slot, link


def _is_flipped(link: Link) -> bool:
    """Whether the engine's importer turns its green over."""
    sidecars = filter(Path.is_file, (Path(f"{link.file}{end}") for end in (".import", ".meta")))
    return any(re.search(r"normal_map_invert_y ?= ?true|flipGreenChannel: 1", read_text(file)) for file in sidecars)


def _obstacle(slot: str, link: Link, preset: Preset) -> str | None:
    if link.missing:
        return "is missing, so it is not pulled. Bring it back, and pull again."
    if link.file is None or link.file.suffix.lower() not in IMAGE_SUFFIXES:
        return "is not an image file that can be read, so it is not pulled. Save it as a PNG, and assign that."
    if open_image(link.file).orientation != 1:
        return "has an EXIF rotation that engines ignore, so it is not pulled. Save it as a PNG, and assign that."
    if any(link.file.name in record.files for record in read_history(link.file.parent)):
        return "is written by a build, so it is not pulled. Copy it out of the folder, and assign the copy."
    if slot == SNOW_MASK and preset.bake:
        return "is not pulled, since it would take the place of the preset's [bake]."
    return None
