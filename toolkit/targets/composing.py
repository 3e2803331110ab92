"""Puts an effect's text into its domain's templates. What is particular to an engine comes from its target."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from toolkit.effects.code import EffectError
from toolkit.effects.effect import SHORE, SHORE_TEXEL, Effect, prefix_of
from toolkit.effects.find import SHIPPED
from toolkit.effects.templates import PLACEHOLDER, expand, fill
from toolkit.errors import ShaderkitError
from toolkit.files.png import png_size
from toolkit.language.rename import renamed
from toolkit.language.source import Source, Span, suggest
from toolkit.parameters import Parameter
from toolkit.targets.base import Asset, number
from toolkit.words import pascal_case

STRUCTS = "Paint|Meter|Canvas|Vertex|Fragment|Surface|Coat"
TYPE = rf"(?:void|bool|u?int|float\w*|[biu]?vec\d|mat\d|sampler2D|struct|{STRUCTS})"
DECLARED, OUTERMOST = re.compile(rf"\b{TYPE} (\w+)"), re.compile(rf"(?m)^(?:varying |flat |uniform )*{TYPE} (\w+)")
ROOT_SCRIPT = re.compile(r"(?m)^extends ColorRect\b|: *MonoBehaviour\b")
Text = TypeVar("Text")
NUMBERS = {"PI": "3.1415927", "TAU": "6.2831853", "E": "2.7182818"}  # only Godot 4 has these


def template_flags(asset: Asset, target: str) -> set[str]:
    """What the conditions in a template can ask about."""
    flags = {*asset.effect.flags, "godot" if target.startswith("godot") else "unity", target.removeprefix("unity-")}
    is_godot4_3d = target == "godot4" and asset.effect.domain != "canvas"
    facts = {
        "lambert": asset.values.get("lighting") == "lambert",
        "mesh": asset.mesh,
        "shore": asset.effect.has_shore,
        "script": has_root_script(asset.effect, target),
        "converts_colors": is_godot4_3d and not flags & {"raw", "fragment.srgb"},
        "global_colors": is_godot4_3d and any(row.kind == "color" for row in asset.effect.globals(target)),
    }
    return flags | {flag for flag, holds in facts.items() if holds}


def has_root_script(effect: Effect, target: str) -> bool:
    """Whether it ships a script for the root of the canvas domain's scene or prefab."""
    keys = {f"{part}/NAME.{suffix}" for part in SHIPPED[target] for suffix in ("gd", "cs")}
    return effect.domain == "canvas" and any(
        ROOT_SCRIPT.search(effect.files[key].text) for key in keys & effect.files.keys()
    )


def once_per_text(compose: Callable[[Asset, Any], Text]) -> Callable[[Asset, Any], Text]:
    """A shader's text rests on the effect, the name and the constants alone, and a build asks for it often."""

    @lru_cache(maxsize=16)
    def cached(effect: Effect, name: str, fixed: tuple[tuple[str, Any], ...], target: Any) -> Text:
        return compose(Asset(name, "", effect, dict(fixed), {}), target)

    return lambda asset, target: cached(asset.effect, asset.name, asset.effect.constants(asset.values), target)


def names_of(asset: Asset) -> dict[str, str]:
    """The placeholders that every template may have."""
    effect, identifier = asset.effect, pascal_case(asset.name)
    if identifier in _words_in_scripts(effect):  # a class cannot be named as its member, and would hide a type
        identifier += "Effect"
    return {
        "name": asset.name,
        "identifier": f"_{identifier}" if identifier[0].isdigit() else identifier,
        "scene": file_name("NAME.tscn", asset),
        "effect": effect.name,
        "node": pascal_case(effect.name),
        "prefix": prefix_of(effect.name),
        "Prefix": pascal_case(prefix_of(effect.name)),
    }


@lru_cache(maxsize=16)
def _words_in_scripts(effect: Effect) -> set[str]:
    texts = [file.text for key, file in effect.files.items() if key.endswith(".cs")]
    texts += [file.read_text(encoding="utf-8") for file in effect.templates.glob("unity*/*.cs")]
    return {*re.findall(r"\w+", re.sub(r'//.*|"[^"\n]*"|\$\{.*?\}\w*', " ", "\n".join(texts)))}


def node_values(asset: Asset) -> dict[str, str]:
    """The placeholders for the properties of the effect's node, as GDScript and C# both write them."""

    def written(row: Parameter, value: Any) -> str:
        if row.choices:
            return str(row.choices.index(value))
        return number(value) if row.kind == "float" else str(value).lower()

    return {row.name: written(row, asset.values[row.name]) for row in asset.effect.parameters if row.scope == "node"}


def shore_size(asset: Asset) -> tuple[int, int] | None:
    """The pixels of the world that its shore's map covers, if it has one."""
    if not (asset.effect.has_shore and SHORE in asset.images):
        return None
    width, height = (max(round(side * asset.values[SHORE_TEXEL]), 1) for side in png_size(asset.images[SHORE]))
    return width, height


def with_prefix(text: str, prefix: str) -> str:
    """An include with the prefix on every name that it declares for the shader around it."""
    declared = re.findall(r"(?m)^(?:static |const |uniform )*(?!global|group_)\w+ ([a-zA-Z]\w*)", text)
    names = (name for name in declared if not name.startswith((f"{prefix}_", f"{pascal_case(prefix)}_")))
    return renamed(
        Source("include", text),
        {name: pascal_case(prefix) + name if name.istitle() else f"{prefix}_{name}" for name in names},
    )


def file_name(template: str, asset: Asset) -> str:
    """NAME stands for the preset's. Only a demo's scenes start with demo, and a script is named after its class."""
    if template.endswith(".cs"):
        return template.replace("NAME", names_of(asset)["identifier"])
    choices = (asset.name, asset.effect.name, "main") if template.endswith(".tscn") else ()
    return template.replace("NAME", next((one for one in choices if one[:4].casefold() != "demo"), asset.name))


def scene_templates(asset: Asset, target: str) -> dict[str, Source]:
    """The domain's scenes, and the effect's own scripts and scenes, which come first. By their names when built."""
    flags, parts = template_flags(asset, target), SHIPPED[target]
    paths = (path for part in parts for path in sorted((asset.effect.templates / part).glob("[!.]*")))
    found = {path.name: Source(str(path), text) for path in paths if (text := expand(path, flags))}
    for part in parts:
        found |= {Path(key).name: file for key, file in asset.effect.files.items() if key.startswith(f"{part}/")}
    return {file_name(name, asset): source for name, source in found.items()}


def filled(source: Source, parts: Mapping[str, object]) -> bytes:
    for found in PLACEHOLDER.finditer(source.text):
        if found[1] not in parts:
            hint = suggest(found[1], parts, f"A build fills in {', '.join(list(parts)[:5])}.")
            raise EffectError(Span(source, *found.span()), f"nothing is called {found[0]}.", hint)
    return fill(source.text, parts).encode()


def joined_files(*parts: Mapping[str, bytes]) -> dict[str, bytes]:
    names = [name.casefold() for part in parts for name in part]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ShaderkitError(f"the effect ships {twice}, which the build writes too.", "Rename it, or the preset.")
    return {name: data for part in parts for name, data in part.items()}


def next_steps(asset: Asset, target: str, mesh_file: str) -> list[str]:
    """What is left for the user to do in the engine."""
    text = expand(asset.effect.templates / "steps.txt", template_flags(asset, target))
    return fill(text, names_of(asset), mesh=mesh_file).splitlines()


def out_of_the_way(wrapper: str, effect: Effect, uniforms: Collection[str] = ()) -> str:
    """The wrapper with other names for whatever it declares that would clash with the effect's own."""
    text, code = re.sub("//.*", "", wrapper), effect.code
    clashes = {*DECLARED.findall(text)} & {*uniforms, *code.declarations} | {*OUTERMOST.findall(text)} & code.words
    return renamed(Source("wrapper", wrapper), {name: f"{name}_" for name in clashes - effect.interface})


def comment(words: str) -> str:
    """A user's words, which must neither end their comment or its program nor run it into the next line."""
    return re.sub(r"(?<=\*)(?=/)|(?<=END)(?=CG|HLSL)|(?<=\$)(?=\{)", " ", words).rstrip("\\ ")


def meaning_of(row: Parameter) -> str:
    numbered = ", ".join(f"{index}: {choice}" for index, choice in enumerate(row.choices))
    return comment(f"{row.meaning} {numbered}." if numbered else row.meaning)


def constants(asset: Asset) -> list[Parameter]:
    """The parameters that are fixed in the shader's text, as far as it mentions them."""
    return [row for row in asset.effect.parameters if row.scope == "constant" and row.name in asset.effect.code.words]
