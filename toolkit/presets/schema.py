"""Every key that a preset may hold. A parameter goes by its bare name, and the rest by a dotted one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from toolkit.effects.effect import SHORE, Effect, Map
from toolkit.effects.find import all_effects
from toolkit.errors import ShaderkitError, nearest
from toolkit.files.channels import CHANNELS
from toolkit.files.images import MAX_SIDE, Size, parse_size
from toolkit.files.raw import BYTE_ORDERS
from toolkit.parameters import Parameter, Value
from toolkit.paths import typed_path
from toolkit.presets.layers import HEADER
from toolkit.scenery.coasts import COASTS
from toolkit.scenery.landscapes import MOODS
from toolkit.snow.recipe import BAKE_PARAMETERS
from toolkit.textures.noise import NOISE_PARAMETERS, SEED
from toolkit.textures.normals import DEPTH, GREEN
from toolkit.textures.stone import STONE_PARAMETERS
from toolkit.textures.top import TOP_PARAMETERS
from toolkit.words import one_line

MAX_DESCRIPTION = 500
# For each layer, the tables of single fields that its maps are made from. Its generator's table has its own name.
FIELDS = {"stone": {name: name for name in ("height", "roughness", "occlusion")}, "top": {"height": "top_height"}}


@dataclass(frozen=True)
class Image:
    """One of the user's own pictures, in place of a generated one."""

    image: Path
    channel: str = "auto"
    green: str = "up"
    depth: float = 0.05
    raw_size: Size | None = None
    byte_order: str = "auto"
    height_in_alpha: bool = False
    make_tileable: bool = False
    invert: bool = False


@dataclass(frozen=True)
class Shore:
    """A shore's map, baked from a built-in shape or from the user's mask."""

    texel: float
    toward: str
    shape: str = COASTS[0]
    mask: Path | None = None


@dataclass(frozen=True)
class Key:
    """What a key means, and the check that turns a typed value, from a file in some folder, into the real one."""

    meaning: str
    allowed: str
    default: Any
    check: Callable[[Any, Path], Any]
    row: Parameter | None = None
    is_path: bool = False  # or a list of them


def _option(row: Parameter) -> Key:
    allowed = "any whole number" if row == replace(SEED, default=row.default) else row.allowed
    return Key(row.meaning, allowed, row.default, partial(_check, row), row)


def _check(row: Parameter, typed: object, _: Path) -> Value:
    try:
        return row.check(typed)
    except ShaderkitError as error:
        if isinstance(typed, str) and "," in typed and isinstance(row.default, tuple):
            mend = "Put a list in square brackets, with no quotes."
            raise ShaderkitError(f"{row.name} must be {row.allowed}, not {typed!r}.", mend) from error
        too_long = isinstance(typed, list) and isinstance(row.default, tuple) and len(typed) > len(row.default)
        mend = " Write decimals with a point, not a comma." if too_long else ""  # [0,5, 1,5] is four numbers
        raise ShaderkitError(error.cause + mend, error.hint) from error


def _options(rows: Iterable[Parameter]) -> dict[str, Key]:
    return {row.name: _option(row) for row in rows}


def _path(name: str, meaning: str) -> Key:
    return Key(meaning, "a path, from the preset's folder", None, partial(typed_path, name), is_path=True)


def _size(name: str, meaning: str, default: int | None = None) -> Key:
    size = parse_size(default) if default else None
    return Key(meaning, f"N or WxH, up to {MAX_SIDE}", size, lambda typed, _: parse_size(typed, name))


def _description(typed: object, _: Path) -> str:
    if not isinstance(typed, str) or len(typed) > MAX_DESCRIPTION:
        raise ShaderkitError(f"description must be text in quotes, of up to {MAX_DESCRIPTION} characters.")
    return one_line(typed)


def _channel(typed: object, _: Path) -> str:
    """Only the image can say whether it has a channel of that name."""
    if not isinstance(typed, str) or not typed:
        raise ShaderkitError(f'channel must be a name in quotes, such as "red", not {typed!r}.')
    return typed.lower() if typed.lower() in CHANNELS else typed


def _occluders(typed: object, folder: Path) -> tuple[Path, ...]:
    listed = typed if isinstance(typed, list | tuple) else [typed]
    return tuple(typed_path("occluders", one, folder) for one in listed)


def noise_options(defaults: Mapping[str, Any]) -> dict[str, Key]:
    options = _options(replace(row, default=defaults.get(row.name, row.default)) for row in NOISE_PARAMETERS)
    return options | {"size": _size("size", options["size"].meaning, options["size"].default)}


CHANNEL = Key("Which channel holds it", f"{', '.join(CHANNELS)}, or its name in the file", "auto", _channel)
BYTE_ORDER = Parameter("byte_order", "choice", "auto", "Of a .r16 or .raw image", choices=BYTE_ORDERS)
RAW_SIZE = _size("raw_size", "Pixels in a .r16, .raw or .hgt file, if it is not square")
PICTURE = {"image": _path("image", "Your own image, in place of the generated one")}
DATA_IMAGE = PICTURE | {"channel": CHANNEL, "raw_size": RAW_SIZE} | _options([BYTE_ORDER])
HEIGHT_IN_ALPHA = _options([Parameter("height_in_alpha", "bool", False, "Whether its alpha is the stone's height")])
MAKE_TILEABLE = _options(
    [Parameter("make_tileable", "bool", False, "Takes the seam and any uneven light out of it, and of its other maps")]
)
ROUGHNESS_IMAGE = DATA_IMAGE | _options([Parameter("invert", "bool", False, "For a gloss or smoothness map")])
NORMAL_IMAGE = PICTURE | _options([replace(GREEN, meaning="Which way the image's green points: down for DirectX")])
HEIGHT_IMAGE = DATA_IMAGE | _options([replace(DEPTH, meaning=f"{DEPTH.meaning}, if the normal map is made from it")])
SHORE_OPTIONS = {
    "shape": _option(Parameter("shape", "choice", COASTS[0], "A built-in shape to bake", choices=COASTS)),
    "mask": _path("mask", "Your own mask to bake, in which white is wet"),
    "image": _path("image", "A map that `shaderkit shore` has baked"),
}
BAKE_OPTIONS = {
    "mesh": _path("mesh", "The mesh to bake and ship: OBJ, glTF, GLB, PLY or STL"),
    "heightmap": _path("heightmap", "The heightmap to bake, which ships as a mesh"),
    "occluders": Key("Further meshes that only give shelter", "a list of paths", (), _occluders, is_path=True),
    **_options(BAKE_PARAMETERS),
    "channel": replace(CHANNEL, meaning="Which channel of a heightmap holds its heights"),
    "raw_size": RAW_SIZE,
    "byte_order": _option(replace(BYTE_ORDER, meaning="Of a .r16 or .raw heightmap")),
}
DESCRIPTION = Key("What the preset is for", "text", "", _description)
BACKDROP = _option(Parameter("backdrop", "choice", "day", "The scenery of the demo and preview", choices=tuple(MOODS)))


def texture_tables(effect: Effect) -> dict[str, dict[str, Key]]:
    """The tables under [textures]. A layer for which no image is named is generated."""

    def table(image: Map) -> dict[str, Key]:
        if image.name == SHORE and effect.has_shore:
            return SHORE_OPTIONS
        if image.kind in ("color", "orm"):
            return PICTURE | (HEIGHT_IN_ALPHA | MAKE_TILEABLE if image.is_albedo else {})
        return NORMAL_IMAGE if image.kind == "normal" else noise_options(image.noise) | DATA_IMAGE

    pictures = [image for image in effect.maps if image.kind != "data" and image.layer == "stone"]
    stony = any(not (image.optional or image.image) for image in pictures)
    tables = {"stone": _options(STONE_PARAMETERS)} if stony else {}
    tables |= {image.name: table(image) for image in pictures}
    if any(image.kind == "normal" or image.alpha == "height" for image in pictures):
        tables["height"] = HEIGHT_IMAGE
    if any(image.kind == "orm" for image in pictures):
        tables |= {"roughness": ROUGHNESS_IMAGE, "occlusion": DATA_IMAGE}
    if top := {image.name: table(image) for image in effect.maps if image.layer == "top"}:
        tables |= {"top": _options(TOP_PARAMETERS), **top, "top_height": HEIGHT_IMAGE}
    return tables | {image.name: table(image) for image in effect.maps if image.kind == "data"}


@cache
def options(effect: Effect) -> dict[str, Key]:
    """The keys of an effect's presets, but for `extend`, `effect` and `style`, which choose the effect."""
    tables = {f"textures.{name}": table for name, table in texture_tables(effect).items()}
    if effect.has_shelter:
        tables["bake"] = BAKE_OPTIONS
    return {
        "description": DESCRIPTION,
        **({"backdrop": BACKDROP} if effect.domain == "canvas" else {}),
        **_options(effect.parameters),
        **{f"{prefix}.{name}": option for prefix, table in tables.items() for name, option in table.items()},
    }


def unknown_key(key: str, effects: Iterable[Effect]) -> ShaderkitError:
    """The error for a key that none of the effects has, with the nearest that one has."""
    effects = list(dict.fromkeys(effects))
    known = ["format", *HEADER, *(name for effect in effects for name in options(effect))]
    if owner := next((effect for effect in all_effects([Path()]) if key in options(effect)), None):
        ours = " or ".join(effect.title for effect in effects)
        return ShaderkitError(f"{key!r} is a key of {owner.title}, and means nothing to {ours}.")
    table, _, leaf = key.rpartition(".")
    siblings = {name.rpartition(".")[2]: name for name in known if name.rpartition(".")[0] == table}
    namesakes = [name for name in known if name.rpartition(".")[2] == leaf]
    if namesakes:  # the right name in the wrong table
        guess: str | None = nearest(key, namesakes) or namesakes[0]
    elif sibling := nearest(leaf, siblings):  # a slip in the right table
        guess = siblings[sibling]
    else:
        guess = nearest(key, known)
    mend = f"Did you mean '{guess}'?" if guess else "`shaderkit preset show` lists the keys."
    return ShaderkitError(f"unknown key {key!r}.", mend)
