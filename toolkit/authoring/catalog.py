"""Looking at presets: listing, showing, comparing and checking them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from toolkit.authoring.pulling import BAKED, is_material, read_tuned
from toolkit.errors import ShaderkitError, Verdict
from toolkit.paths import shown
from toolkit.presets.find import BUILT_IN, find_preset, is_built_in, presets_in
from toolkit.presets.layers import Layer, read_layer
from toolkit.presets.maps import Studio, sources
from toolkit.presets.preset import Preset, resolve
from toolkit.presets.schema import Image, options
from toolkit.presets.values import plain, same
from toolkit.project import find_project, open_preset, preset_folder
from toolkit.targets import check_effect


@dataclass(frozen=True)
class Listing:
    """One preset that can be named."""

    name: str
    effect: str
    style: str
    description: str
    built_in: bool
    file: Path
    error: str | None = None  # why it cannot be opened, in which case its effect, style and description are empty


@dataclass(frozen=True)
class Setting:
    """One key of a preset."""

    key: str
    value: Any  # as TOML holds it
    origin: str  # the file that gives it, or "default"
    allowed: str
    meaning: str


@dataclass(frozen=True)
class Difference:
    """A key and its two values as TOML holds them. None stands for a key that one side does not have."""

    key: str
    first: Any
    second: Any


def list_presets() -> list[Listing]:
    """The project's presets, then the built-in ones that they do not hide."""
    own = presets_in(preset_folder())
    unhidden = {name: file for name, file in presets_in(BUILT_IN).items() if name not in own}
    listings = []
    for name, file in (own | unhidden).items():
        try:
            preset = open_preset(name)
        except ShaderkitError as error:
            listings.append(Listing(name, "", "", "", is_built_in(file), file, str(error)))
        else:
            effect = preset.effect
            listings.append(Listing(name, effect.name, effect.style, preset.description, preset.built_in, file))
    return listings


def show_preset(preset: str | Path, settings: Mapping[str, Any] | None) -> list[Setting]:
    """Every key that counts in a preset, with its value, origin, range and meaning."""
    opened = open_preset(preset, settings)
    keys, shown_keys = options(opened.effect), []
    for key, value in in_force(opened).items():
        origin = opened.given[key].layer.origin if key in opened.given else "default"
        typed = plain(value, keys[key].row, opened.file.parent)
        shown_keys.append(Setting(key, typed, origin, keys[key].allowed, keys[key].meaning))
    return shown_keys


def diff_presets(first: str | Path, second: str | Path | None) -> list[Difference]:
    """Where a preset differs from another, or from a material or built folder.

    Given one preset, compares what it starts from with it.
    """
    one = other = open_preset(first)
    if second is None:
        sides = in_force(parent_of(one, read_layer(one.file))), in_force(one)
    elif is_material(second):
        sides = in_force(one), in_force(one) | read_tuned(Path(second), one, since_build=False).settings
    else:
        sides = in_force(one), in_force(other := open_preset(second))
        if one.effect != other.effect:
            for side, preset in zip(sides, (one, other), strict=True):
                side |= {"effect": preset.effect.name, "style": preset.effect.style}
    rows = {key: option.row for each in (other, one) for key, option in options(each.effect).items()}
    return [
        Difference(key, *(plain(side.get(key), rows.get(key), Path().resolve()) for side in sides))
        for key in sides[0] | sides[1]
        if not same(*(side.get(key) for side in sides))
    ]


def check_presets(presets: Sequence[str | Path]) -> list[Verdict]:
    """The verdict on each preset and the files that it names. With none named, checks all the project's."""
    project = find_project()
    references = presets or [*presets_in(preset_folder()), *(project.presets if project else ())]
    if not references:
        raise ShaderkitError("no presets to check in this folder.", "Name one.", shown(preset_folder()))
    verdicts = []
    for file in dict.fromkeys([shown(find_preset(reference, [preset_folder()])) for reference in references]):
        try:
            preset = open_preset(file)
            check_effect(preset.effect, preset.effect.targets)
            with Layer({}, preset.file).blamed():
                _read_inputs(preset)
            verdicts.append(Verdict(file))
        except ShaderkitError as error:
            verdicts.append(Verdict(file, (error.problem(file),)))
    return verdicts


def _read_inputs(preset: Preset) -> None:
    from toolkit.files.meshes import read_mesh
    from toolkit.snow.heightmaps import read_terrain

    studio, parts = Studio(limit=16), sources(preset)
    for image in preset.effect.maps:
        if any(isinstance(source, Image) for source in parts.get(image.name, {}).values()):
            studio.pixels(image, parts[image.name])
    if bake := preset.bake:
        if bake.heightmap:
            read_terrain(bake)
        for mesh in filter(None, (bake.mesh, *bake.occluders)):
            read_mesh(mesh)


def parent_of(preset: Preset, own: Layer) -> Preset:
    """The preset that it extends, or else its effect's defaults."""
    folders = [preset_folder()]
    if reference := own.typed.get("extend"):
        return resolve(read_layer(find_preset(reference, folders, preset.file)), folders)
    return resolve(Layer({"effect": preset.effect.name, "style": preset.effect.style}, preset.file))


def in_force(preset: Preset) -> dict[str, Any]:
    """The value of each key that counts: a noise's options do not, say, where an image stands in its place."""
    values = {"description": preset.description, "backdrop": preset.backdrop, **preset.values}
    tables = {f"textures.{name}": recipe for name, recipe in preset.textures.items()}
    for table, recipe in (tables | ({"bake": preset.bake} if preset.bake else {})).items():
        values |= {f"{table}.{name}": value for name, value in asdict(recipe).items() if value is not None}
    baked = set(BAKED) - preset.given.keys() if preset.bake else set()
    return {key: value for key, value in values.items() if key in options(preset.effect) and key not in baked}
