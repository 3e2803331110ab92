"""A preset with all that it inherits, checked."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from toolkit.effects.effect import SHORE, SHORE_TEXEL, SNOW_MASK, Effect
from toolkit.effects.find import effect_folders, find_effect
from toolkit.errors import ShaderkitError, unknown
from toolkit.parameters import Values
from toolkit.paths import composed
from toolkit.presets.find import is_built_in, name_of
from toolkit.presets.layers import Layer, bare_keys, read_chain
from toolkit.presets.schema import (
    BACKDROP,
    DATA_IMAGE,
    FIELDS,
    SHORE_OPTIONS,
    Image,
    Shore,
    options,
    texture_tables,
    unknown_key,
)
from toolkit.snow.recipe import BAKE_SOURCES, Bake
from toolkit.textures.noise import NOISE_PARAMETERS, Noise, noise_from_table
from toolkit.textures.stone import Stone
from toolkit.textures.top import Top

CHOOSERS = ("extend", "effect", "style")
Recipe = Noise | Stone | Top | Shore | Image


class Given(NamedTuple):
    """A checked value, and the layer that had the last word on it."""

    value: Any
    layer: Layer


@dataclass(frozen=True, eq=False)
class Preset:
    name: str
    file: Path
    description: str
    effect: Effect
    backdrop: str
    values: Values  # every parameter of the effect
    textures: Mapping[str, Recipe]  # by the name of the table under [textures]
    bake: Bake | None
    given: Mapping[str, Given]  # by key: what is not left at its default
    origins: tuple[str, ...]  # its own file, then those that it extends

    @property
    def built_in(self) -> bool:
        return is_built_in(self.file)

    @cached_property
    def inputs(self) -> list[Path]:
        """The user's own images and meshes that it names, and the files that those meshes use."""
        images = image_files(self.textures.values())
        if not self.bake:
            return images
        from toolkit.files.meshes import used_files  # most jobs have no mesh, and need not wait for its readers

        meshes = filter(None, (self.bake.mesh, *self.bake.occluders))
        return [*images, *filter(None, [self.bake.heightmap]), *(file for mesh in meshes for file in used_files(mesh))]


def image_files(recipes: Collection[Recipe]) -> list[Path]:
    """The user's own pictures that they read."""
    images = [recipe.image for recipe in recipes if isinstance(recipe, Image)]
    return images + [recipe.mask for recipe in recipes if isinstance(recipe, Shore) and recipe.mask]


def resolve(
    top: Layer, folders: Sequence[Path] = (), settings: Mapping[str, Any] | None = None, game: Path = Path()
) -> Preset:
    """The preset of a file's layer, with `settings` on top.

    `extend` looks for names in `folders` too, and `effect` at or above `game`.
    """
    assert top.file is not None
    files = read_chain(top, folders)
    typed = bare_keys(settings)
    if "extend" in typed:
        raise ShaderkitError("extend cannot be set for one run.", "Name the other preset itself.")
    effect: Effect | None = None
    given: dict[str, Given] = {}
    for layer in [*files, Layer(typed)]:
        inherited, effect = effect, _effect(layer, effect, game)
        if inherited and inherited != effect:
            given = _restyled(given, inherited, effect)
        own = _checked(layer, effect)
        given = {key: given[key] for key in given if not any(displaces(new, key) for new in own)} | own
    assert effect is not None

    def value(key: str, default: Any) -> Any:
        return given[key].value if key in given else default

    values = {row.name: value(row.name, row.default) for row in effect.parameters}
    textures, bake = _textures(effect, given, values), _bake(given)
    if effect.has_shelter and SNOW_MASK in textures and "mask" not in given:
        values["mask"] = "uv"  # or the mask would ship and do nothing
    with top.blamed():
        name = name_of(top.file)
    description, backdrop = (
        value("description", "" if effect.built_in else effect.description),
        value("backdrop", BACKDROP.default),
    )
    origins = tuple(layer.origin for layer in reversed(files))
    return Preset(name, top.file, description, effect, backdrop, values, textures, bake, given, origins)


def displaces(new: str, old: str) -> bool:
    """Whether one key makes another void: an image and a noise for one map, or two things to bake, shores or masks."""
    (table, _, name), (old_table, _, old_name) = new.rpartition("."), old.rpartition(".")
    if table != old_table:
        return {table, old_table} == {"bake", f"textures.{SNOW_MASK}"}
    if table == "bake":
        return name != old_name and name in BAKE_SOURCES and old_name in BAKE_SOURCES
    names = {name, old_name}
    if table == f"textures.{SHORE}" and names <= SHORE_OPTIONS.keys():
        return name != old_name
    return bool(table and names & DATA_IMAGE.keys() and any(row.name in names for row in NOISE_PARAMETERS))


def _effect(layer: Layer, inherited: Effect | None, game: Path) -> Effect:
    """A built-in preset always means a built-in effect. For any other, the project's own effects come first."""
    if inherited and not layer.typed.keys() & {"effect", "style"}:
        return inherited
    near = [] if layer.file and is_built_in(layer.file) else [layer.folder, Path(), game]
    with layer.blamed("effect"):
        if "effect" in layer.typed:
            name = composed(str(layer.typed["effect"])).lower()
        elif inherited:
            name, near = inherited.name, [] if inherited.built_in else [inherited.folder]
        else:
            choices = " or ".join(f'"{name}"' for name in effect_folders(near))
            raise ShaderkitError(f'names no effect. Add effect = {choices}, or extend = "a preset", at the top.')
        if name not in (known := effect_folders(near)):
            raise unknown("effect", name, known)
        if inherited and name != inherited.name:
            raise ShaderkitError(f"effect is {name}, but the preset that it starts from is {inherited.name}.")
    with layer.blamed("style"):
        return find_effect(
            name, str(layer.typed.get("style", inherited.style if inherited else "default")).lower(), near
        )


def _restyled(given: dict[str, Given], old: Effect, new: Effect) -> dict[str, Given]:
    """What carries over to another style: the keys that mean the same in both."""
    return {key: given[key] for key in given if key in options(new) and options(new)[key].row == options(old)[key].row}


def _checked(layer: Layer, effect: Effect) -> dict[str, Given]:
    own: dict[str, Given] = {}
    for key, typed in layer.typed.items():
        if key in CHOOSERS:
            continue
        with layer.blamed(key):
            if f"{key}.image" in options(effect):
                raise ShaderkitError(f"{key} is a table.", f"For an image of your own, set {key}.image.")
            if key not in options(effect):
                raise unknown_key(key, [effect])
            if rival := next((other for other in own if displaces(key, other)), None):
                raise ShaderkitError(f"{key} and {rival} cannot both be given.", "Take one out.")
            own[key] = Given(options(effect)[key].check(typed, layer.folder), layer)
    return own


def _table(given: Mapping[str, Given], name: str) -> dict[str, Any]:
    return {key.removeprefix(f"{name}."): given[key].value for key in given if key.startswith(f"{name}.")}


def _textures(effect: Effect, given: Mapping[str, Given], values: Values) -> dict[str, Recipe]:
    textures: dict[str, Recipe] = {}
    maps = {image.name: image for image in effect.maps}
    for name in texture_tables(effect):
        table, image = _table(given, f"textures.{name}"), maps.get(name)
        is_noise = not table.keys().isdisjoint(row.name for row in NOISE_PARAMETERS)
        if name == "stone":
            textures[name] = Stone(**table)
        elif name == "top" and not image:
            textures |= {name: Top(**table)} if table or values.get("top_amount", 1) else {}
        elif name == SHORE and effect.has_shore and "image" not in table:
            textures[name] = Shore(values[SHORE_TEXEL], values.get("toward", "none"), **table)
        elif "image" in table or (image and image.image and not is_noise):
            textures[name] = Image(**{"image": image and image.image, **table})
        elif image and image.kind == "data" and (is_noise or not (table or image.optional)):
            textures[name] = noise_from_table({**image.noise, **table})
        elif table:
            key = f"textures.{name}.{next(iter(table))}"
            with given[key].layer.blamed(key):
                raise ShaderkitError(f"{key} describes an image of your own.", f"Name it with textures.{name}.image.")
    for albedo in (image for image in effect.maps if getattr(textures.get(image.name), "make_tileable", False)):
        for name, own in images_of(effect, textures, albedo.layer).items():
            textures[name] = replace(own, make_tileable=True)
    return textures


def layer_tables(effect: Effect, layer: str) -> dict[str, str]:
    """The names of a layer's tables of images, by the part that each plays: color, normal, orm, or one of FIELDS."""
    maps = [image for image in effect.maps if image.layer == layer]
    parts = {str(image.kind): image.name for image in maps[::-1] if image.is_albedo or image.kind in ("normal", "orm")}
    fields = texture_tables(effect).keys() - {image.name for image in effect.maps}
    return {**parts, **{part: name for part, name in FIELDS[layer].items() if name in fields}}


def images_of(effect: Effect, textures: Mapping[str, Recipe], layer: str) -> dict[str, Image]:
    """The user's images that make up a layer, by the name of each one's table."""
    return {name: own for name in layer_tables(effect, layer).values() if isinstance(own := textures.get(name), Image)}


def _bake(given: Mapping[str, Given]) -> Bake | None:
    table = _table(given, "bake")
    if not table or table.get("shape") == "none":
        return None
    key = f"bake.{list(table)[-1]}"
    with given[key].layer.blamed(key):
        return Bake(**table)
