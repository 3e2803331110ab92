"""Reads effect.toml, and reports each mistake in it at its line."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, cast, get_args

from toolkit.effects.code import BASE, MAIN, EffectError, included
from toolkit.effects.effect import BASE_MANIFEST, MANIFEST, NAME, SNOW_MASK, Effect, Map, prefix_of
from toolkit.effects.templates import EXPORT
from toolkit.errors import ShaderkitError, unknown
from toolkit.files.toml import key_line, parse_toml
from toolkit.language.source import Source, Span
from toolkit.parameters import LARGEST, LENGTHS, Kind, Parameter, Scope, check_values
from toolkit.paths import typed_path
from toolkit.textures.noise import noise_from_table
from toolkit.words import one_line, pascal_case

FORMAT = 1
DOMAINS = ("canvas", "surface", "overlay")
MOST_ROWS = 256  # of parameters, and of maps
MOST_CHOICES = 7  # that Unity's inspector can list
# Each key's type, or the words that it may be.
KEYS = {"description": str, "domain": DOMAINS, "raw": bool, "targets": list, "neutral": dict}
KEYS |= {"extend": ("default",), "parameters": dict, "maps": dict}
# The kind of parameter that can play each role.
ROLES = dict.fromkeys(("line", "reach", "focus", "grid", "loop", "level", "fade", "fine"), "float")
ROLES |= {"area": "vec4", "tiling": "vec2"}
PARAMETER_KEYS = {"default": object, "kind": get_args(Kind), "scope": get_args(Scope), "role": tuple(ROLES)}
PARAMETER_KEYS |= dict.fromkeys(("meaning", "group", "keyword", "unity_name"), str) | {"needs": dict}
PARAMETER_KEYS |= dict.fromkeys(("range", "test_range", "choices"), list) | {"bounded": bool, "featured": bool}
MAP_KEYS = {"kind": ("color", "normal", "orm", "data"), "alpha": ("opacity", "height", "none"), "noise": dict}
MAP_KEYS |= dict.fromkeys(("meaning", "image", "unity_name"), str)
MAP_KEYS |= dict.fromkeys(("repeat", "mipmaps", "nearest", "optional", "compress"), bool) | {"layer": ("stone", "top")}
OTHER_WORDS = {"textures": "maps", "uniforms": "parameters"}
TYPES = {str: "text in quotes", bool: "true or false", list: "a list in square brackets", dict: "a table"}
PATTERNS = {
    "group": (r"[A-Za-z]\w*( \w+)*", "words of the letters a to z and digits"),
    "keyword": (r"[A-Z_][A-Z0-9_]*", "a name in capitals"),
    "unity_name": (r"_\w+(?<!_ST)|_\w+_ST\.(xy|zw)", "a name that starts with _"),
}
# Presets have keys and tables of these names, and built folders have files.
TAKEN = {"format", "description", "extend", "effect", "style", "backdrop", "stone", "height", "mesh", "square"}
# What a bake sets and reads, each with its kind or its choices.
SHELTER: dict[str, Any] = {"snow_direction": "direction", "mask_area": "vec4", "mask_heights": "vec2"}
SHELTER |= {"mask": ("none", "uv", "vertex", "above", "uv2")}


def read_effect(name: str, style: str, files: Mapping[str, Source], built_in: bool = False) -> Effect:
    """`files` are by their names within the effect's folder, with any includes that it might use."""
    source = files[MANIFEST]
    try:
        table = parse_toml(source.text, Path(source.name), FORMAT)
    except ShaderkitError as error:
        raise EffectError(_line_span(source, error.line or 1), error.cause, error.hint) from error
    _checked(source, "", table, KEYS, "domain")
    domain, raw = table["domain"], table.get("raw", False)
    if "extend" in table:
        base = _base(name, source, files, domain)
    else:
        base, files = None, {key: file for key, file in files.items() if key not in (BASE, BASE_MANIFEST)}
    rows = _parameters(source, table, base.parameters if base else ())
    for row in _domain_parameters(domain) if domain != "canvas" or not raw else ():
        own = rows.setdefault(row.name, row)
        with _at(source, f"parameters.{row.name}"):
            if (own.kind, own.scope, own.choices, own.keyword, own.unity_name) != (
                row.kind,
                row.scope,
                row.choices,
                "",
                "",
            ):
                raise ShaderkitError(
                    f"every {domain} effect has {row.name}, as another kind of parameter.", "Rename it."
                )
    maps = [_map(source, key, entry, domain) for key, entry in _rows(source, table, "maps", MAP_KEYS, "kind")]
    maps = [*{image.name: image for image in (*(base.maps if base else ()), *maps)}.values()]
    _check_node_scope(source, rows, domain, files)
    if domain == "overlay":
        rows, maps = _as_overlay(source, table, f"_{pascal_case(prefix_of(name))}", rows, maps)
    _check_together(source, rows, maps)
    offered = domain_targets(domain)
    with _at(source, "targets"):
        targets = [str(target).lower() for target in table.get("targets", offered)]
        for target in targets or [""]:
            if target not in offered:
                raise unknown("target", target, offered)
    with _at(source, "neutral"):
        neutral = _values(rows, table.get("neutral", {}))
        if neutral and domain != "canvas":
            raise ShaderkitError("only a canvas effect can leave the screen as it is.", "Take neutral out.")
        if any(rows[key].scope == "constant" for key in neutral):
            raise ShaderkitError("neutral cannot set a constant, which is fixed in the shader's text.")
    if MAIN not in files:
        raise EffectError(_line_span(source, 1), f"there is no {MAIN} beside it.", "That holds the shader text.")
    used = {MANIFEST, *included(files), *(file for file in files if "/" in file)}
    description = one_line(table.get("description", name.capitalize())).rstrip(".")
    kept = {file: files[file] for file in sorted(used)}
    return Effect(
        name, style, built_in, domain, description, raw, tuple(targets), (*rows.values(),), (*maps,), neutral, kept
    )


def _base(name: str, source: Source, files: Mapping[str, Source], domain: str) -> Effect:
    with _at(source, "extend"):
        if BASE not in files:
            raise ShaderkitError("only a further style can extend the default one.", "Take extend out.")
    shared = {key: file for key, file in files.items() if "/" not in key}
    base = read_effect(name, "default", shared | {MANIFEST: files[BASE_MANIFEST], MAIN: files[BASE]})
    with _at(source, "domain"):
        if base.domain != domain:
            raise ShaderkitError(f"the style that it extends has the domain {base.domain}.")
    return base


@cache
def domain_targets(domain: str) -> list[str]:
    """Those that it has a wrapper for."""
    return sorted(file.stem for file in (EXPORT / "domains" / domain).glob("[gu]*.*shader"))


def key_span(source: Source, key: str) -> Span:
    """The line that gives a dotted key or, failing that, the nearest table around it."""
    while key and not key_line(source.text, key):
        key = key.rpartition(".")[0]
    return _line_span(source, key_line(source.text, key) or 1)


def _line_span(source: Source, number: int) -> Span:
    lines = source.text.split("\n")[:number]
    end = len("\n".join(lines))
    return Span(source, end - len(lines[-1].lstrip()), end)


@contextmanager
def _at(source: Source, key: str) -> Iterator[None]:
    try:
        yield
    except ShaderkitError as error:
        raise EffectError(key_span(source, key), error.cause, error.hint) from error


def _checked(source: Source, path: str, table: Any, keys: Mapping[str, Any], needed: str) -> dict[str, Any]:
    """A table whose keys are known, and whose values are of their types. `path` is its name, with a dot."""
    with _at(source, path[:-1]):
        if not isinstance(table, dict):
            raise ShaderkitError(f"{path[:-1]} must be a table.", f"Start it with the line [{path[:-1]}].")
    for key, value in table.items():
        with _at(source, path + key):
            if key in KEYS.keys() - keys.keys():
                raise ShaderkitError(f"{key} belongs at the top of the file, above every [table].")
            if key not in keys:
                raise unknown("key", key, [OTHER_WORDS[key]] if key in OTHER_WORDS and not path else keys)
            if isinstance(keys[key], tuple):
                table[key] = str(value).lower()
                if table[key] not in keys[key]:
                    raise unknown(key, str(value), keys[key])
            if keys[key] in TYPES and not isinstance(value, keys[key]):
                raise ShaderkitError(f"{key} must be {TYPES[keys[key]]}, not {value!r}.")
            if key in PATTERNS and not re.fullmatch(PATTERNS[key][0], value, re.ASCII):
                raise ShaderkitError(f"{key} must be {PATTERNS[key][1]}, not {value!r}.")
    with _at(source, path[:-1]):
        if needed not in table:
            raise ShaderkitError(
                f"{path[:-1] or 'the effect'} has no {needed}.", f"Add a line that gives its {needed}."
            )
    return table


def _rows(
    source: Source, table: Mapping[str, Any], part: str, keys: Mapping[str, Any], needed: str
) -> Iterator[tuple[str, dict[str, Any]]]:
    for count, (name, entry) in enumerate(table.get(part, {}).items()):
        with _at(source, f"{part}.{name}"):
            if count == MOST_ROWS:
                raise ShaderkitError(f"more than {MOST_ROWS} {part}, which is the limit.")
            if not NAME.fullmatch(name):
                raise ShaderkitError(f"{name!r} cannot be a name in a shader.", "Write it as in wave_speed.")
            if name in TAKEN and (part == "maps" or name not in ("stone", "height", "mesh", "square")):
                raise ShaderkitError(f"presets use the name {name!r} for something else.", "Rename it.")
        yield name, _checked(source, f"{part}.{name}.", entry, keys, needed)


def _parameters(source: Source, table: Mapping[str, Any], inherited: Iterable[Parameter] = ()) -> dict[str, Parameter]:
    rows, group = {row.name: row for row in inherited}, "Parameters"
    entries = dict(_rows(source, table, "parameters", PARAMETER_KEYS, "default"))
    for name, entry in entries.items():
        group = entry.get("group", group)  # it holds until the next
        rows[name] = _parameter(source, name, {**entry, "group": group[0].upper() + group[1:]})
    for name, entry in entries.items():
        with _at(source, f"parameters.{name}.needs"):
            rows[name] = replace(rows[name], needs=_values(rows, entry.get("needs", {})))
    return rows


def _parameter(source: Source, name: str, entry: dict[str, Any]) -> Parameter:
    def at(key: str) -> Any:
        return _at(source, f"parameters.{name}.{key}")

    default, choices = entry.pop("default"), tuple(entry.pop("choices", ()))
    with at("choices"):
        if len(choices) > MOST_CHOICES or not all(NAME.fullmatch(str(choice)) for choice in choices):
            raise ShaderkitError(f'choices must be up to {MOST_CHOICES} words in lower case, such as "soft_edge".')
    guess = {bool: "bool", str: "color", list: f"vec{min(max(len(default), 2), 4)}" if type(default) is list else ""}
    kind = "choice" if choices else entry.pop("kind", guess.get(type(default), "float"))
    with at("range"):
        span = entry.pop("range", [-100, 100] if kind == "direction" else [0, 1])
        low, high = cast(tuple[float, float], Parameter("range", "vec2", (), "", -LARGEST, LARGEST).check(span))
        if not low < high or (kind in ("color", "bool", "choice") and span != [0, 1]):
            raise ShaderkitError("range must be [least, most], and is for numbers and vectors alone.")
    entry |= {"kind": kind, "meaning": one_line(entry.get("meaning", name.replace("_", " ").capitalize() + "."))}
    tested = entry.pop("test_range", ())
    row = Parameter(name, default=default, low=low, high=high, choices=choices, **entry)
    with at("test_range"):
        if len(tested) not in (0, 2) or (tested and kind in ("bool", "choice")):
            raise ShaderkitError("test_range must be [least, most]: two values of a number, a vector or a colour.")
        row = replace(row, test_range=tuple(map(row.check, tested)))
    rules = {
        "role": (not row.role or kind == ROLES[row.role], f"the role {row.role} is for a {ROLES.get(row.role)}."),
        "kind": (bool(choices) == (kind == "choice"), "a choice needs a list of choices."),
        "range": (kind != "int" or not (low % 1 or high % 1), "an int's range is two whole numbers."),
        "keyword": (not row.keyword or (kind, row.scope) == ("bool", "material"), "only a material's switch has one."),
        "scope": ((kind, row.scope) != ("color", "constant"), "a colour cannot be a constant."),
        "unity_name": ("." not in row.unity_name or kind == "vec2", "only a pair can be a map's tiling or offset."),
    }
    for key, (holds, cause) in rules.items():
        with at(key):
            if not holds:
                raise ShaderkitError(cause)
    with at("default"):
        try:
            return replace(row, default=row.check(default))
        except ShaderkitError as error:
            numeric = kind in ("float", "int", *LENGTHS) and not isinstance(default, str)
            hint = "Give it a range that holds its default, as in range = [0, 10]." if numeric else error.hint
            raise ShaderkitError(error.cause, hint) from error


def _map(source: Source, name: str, entry: dict[str, Any], domain: str) -> Map:
    with _at(source, f"maps.{name}.noise"):
        noise_from_table(entry.get("noise", {}))
        if "noise" in entry and (entry["kind"] != "data" or "image" in entry):
            raise ShaderkitError("noise is for a map of the kind data that has no image.")
    with _at(source, f"maps.{name}.image"):
        image = typed_path("image", entry["image"], Path(source.name).parent) if "image" in entry else None
    meaning = one_line(entry.get("meaning", name.replace("_", " ").capitalize() + "."))
    srgb = entry["kind"] == "color" and domain != "canvas"
    return Map(name, **{"unity_name": f"_{pascal_case(name)}", **entry, "meaning": meaning, "image": image}, srgb=srgb)


def _check_node_scope(source: Source, rows: Mapping[str, Parameter], domain: str, files: Mapping[str, Source]) -> None:
    for row in (row for row in rows.values() if row.scope == "node"):
        with _at(source, f"parameters.{row.name}.scope"):
            mark = f"${{{row.name}}}"
            if row.kind in ("color", *LENGTHS):
                raise ShaderkitError("a node's parameter is a number, a switch or a choice.", "Take its scope out.")
            if not any(row.name == given.name for given in _domain_parameters(domain)) and not any(
                mark in file.text for file in files.values()
            ):
                raise ShaderkitError(f"no node has the property {row.name}.", f"Write {mark} in a script.")


def _as_overlay(
    source: Source, table: Mapping[str, Any], prefix: str, rows: Mapping[str, Parameter], maps: list[Map]
) -> tuple[dict[str, Parameter], list[Map]]:
    """In Unity, its properties are globals too, for every shader that includes it. So they get its name."""
    chosen = [f"parameters.{row.name}" for row in rows.values() if row.keyword or row.unity_name]
    chosen += [f"maps.{image.name}" for image in maps if "unity_name" in table["maps"][image.name]]
    for key in [*chosen, *(["raw"] if table.get("raw") else [])]:
        with _at(source, key):
            raise ShaderkitError("an overlay has no use for raw, keyword or unity_name.", "Take it out.")
    named = {name: replace(row, unity_name=prefix + pascal_case(name)) for name, row in rows.items()}
    return named, [replace(image, unity_name=prefix + pascal_case(image.name)) for image in maps]


def _check_together(source: Source, rows: Mapping[str, Parameter], maps: list[Map]) -> None:
    owners: dict[str, str] = {}
    tables = {"roughness", "occlusion"} if any(image.kind == "orm" for image in maps) else set()
    tables |= {"top", "top_height"} if any(image.layer == "top" for image in maps) else set()
    for image in maps:
        with _at(source, f"maps.{image.name}"):
            if image.name in tables:
                raise ShaderkitError(f"presets use the name {image.name!r} for something else.", "Rename it.")
            if image.layer == "top" and not (image.is_albedo or image.kind == "normal"):
                raise ShaderkitError('the top layer has a normal map, and a colour with alpha = "height" or "none".')
    with _at(source, f"maps.{SNOW_MASK}"):
        has = {name: row.choices or row.kind for name, row in rows.items()}
        if any(image.name == SNOW_MASK for image in maps) and not SHELTER.items() <= has.items():
            hint = f"The choices of mask are {', '.join(SHELTER['mask'])}. Add what is missing, or rename the map."
            raise ShaderkitError(f"a baked {SNOW_MASK} needs the parameters {', '.join(SHELTER)}.", hint)
    keywords = [row.keyword for row in rows.values()]
    for row in (row for row in rows.values() if row.keyword and keywords.count(row.keyword) > 1):
        with _at(source, f"parameters.{row.name}.keyword"):
            raise ShaderkitError(f"another switch has the keyword {row.keyword} too.", "Give each its own.")
    names = [("parameters", row.name, row.unity_name or row.property_name) for row in rows.values()]
    for part, name, in_unity in [*names, *(("maps", image.name, image.unity_name) for image in maps)]:
        with _at(source, f"{part}.{name}"):
            if name in owners or in_unity in owners:
                raise ShaderkitError(
                    f"{name} has the same name as {owners.get(name) or owners[in_unity]}.", "Rename it."
                )
            if "." in in_unity and not any(in_unity.startswith(f"{image.unity_name}_ST.") for image in maps):
                raise ShaderkitError(f"{in_unity} is not the tiling or offset of any map.")
        owners |= {name: f"one of the {part}", in_unity: f"{name} in Unity"}


def _values(rows: Mapping[str, Parameter], typed: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in check_values(rows.values(), typed).items() if name in typed} if typed else {}


@cache
def _domain_parameters(domain: str) -> list[Parameter]:
    path = EXPORT / "domains" / domain / "parameters.toml"
    source = Source(str(path), path.read_text(encoding="utf-8"))
    return [*_parameters(source, parse_toml(source.text, path, FORMAT)).values()]
