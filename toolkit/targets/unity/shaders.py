"""Unity's shader text: a domain's wrapper around an effect's code in HLSL, under Properties from its table."""

import re

from toolkit.effects.effect import COLOR_READS, Effect, Map
from toolkit.effects.templates import EXPORT, expand, fill, tidy
from toolkit.errors import ShaderkitError
from toolkit.language.rename import to_hlsl
from toolkit.language.source import Source
from toolkit.parameters import LENGTHS, Parameter
from toolkit.targets.base import Asset, number
from toolkit.targets.composing import (
    NUMBERS,
    comment,
    names_of,
    once_per_text,
    out_of_the_way,
    template_flags,
    with_prefix,
)
from toolkit.targets.godot.shaders import constant_lines
from toolkit.targets.unity.properties import Stored, has_x, is_tiling, keywords_of, property_rows, store

# A file beside the shader comes before Unity's own of the same name, in any case on Windows and macOS.
UNITYS_INCLUDES = re.compile(r"(?i)(Unity(CG|PBSLighting|Shader\w+|MetaPass)|Lighting|AutoLight|HLSLSupport)\.cginc")
FUNCTIONS = {"texture": "sample_map", "textureLod": "sample_lod", "unpack_normal": "UnpackNormal", "mod": "floored_mod"}
FUNCTIONS["textureGrad"] = "sample_grad"
SWITCH = """\
// A constant, so that with {name} off the compiler drops all of its code.
#ifdef {keyword}
    #define {constant} true
#else
    #define {constant} false
#endif"""


@once_per_text
def shader_texts(asset: Asset, target: str) -> dict[str, str]:
    """The shader, then its include."""
    effect, flags = asset.effect, template_flags(asset, target)
    # Shader compilers differ in how they read an #include that is not ASCII.
    stem = next(name for name in (asset.name, effect.name, "effect") if name.isascii())
    include = stem + (".hlsl" if "urp" in flags else ".cginc")
    if UNITYS_INCLUDES.fullmatch(include):
        raise ShaderkitError(f"{include} would hide Unity's own include of that name.", "Rename the preset.")
    names = FUNCTIONS | NUMBERS
    if effect.raw or effect.domain == "canvas":
        names |= {color: FUNCTIONS[plain] for color, plain in COLOR_READS.items()}
    names |= {word: f"{word}_" for word in effect.code.words - names.keys() if _may_be_unitys(word, effect)}
    uniforms = {row.name: _expression(row, effect) for row in effect.uniforms(target)}
    uniforms |= {image.name: image.unity_name for image in effect.maps}
    keywords = keywords_of(effect)
    switches = [SWITCH.format(name=name, keyword=keywords[name], constant=uniforms[name]) for name in keywords]
    parts = {
        **names_of(asset),
        "description": comment(effect.description),
        "include": include,
        "guard": re.sub(r"[^A-Z0-9]", "_", ascii(f"SHADERKIT_{effect.name}_{effect.style}_INCLUDED")[1:-1].upper()),
        "properties": _properties(effect),
        "uniforms": _uniforms(effect),
        "samplers": "\n".join([*(f"sampler2D {image.unity_name};" for image in effect.maps), *_globals(effect)]),
        "keywords": "\n".join(f"#pragma shader_feature_local {keyword}" for keyword in keywords.values()),
        "switches": "\n\n".join([*switches, *(_hlsl(Source("", line), {}) for line in constant_lines(asset))]),
        "includes": "\n\n".join(_hlsl(source, names) for source in effect.code.includes),
        "code": "\n\n".join(_hlsl(main, names | uniforms) for main in effect.code.mains),
    }
    types = _hlsl(Source("types", expand(effect.templates / "types.glsl", flags)), {})
    wrapper = fill(
        expand(effect.templates / f"{target}.shader", flags), {key: f"${{{key}}}" for key in parts}, types=types
    )
    if effect.domain == "overlay":  # all of its code is in the include, for the game's own shaders too
        level = _hlsl(Source("level", expand(effect.templates / "level.glsl", flags)), FUNCTIONS | uniforms)
        library = fill(expand(effect.templates / "library.hlsl", flags), parts, types=types, level=level)
        parts["includes"] = with_prefix(library, parts["prefix"])
        flags |= {"textureLod"}
    return {
        f"{asset.name}.shader": tidy(fill(out_of_the_way(wrapper, effect), parts)),
        include: tidy(fill(expand(EXPORT / "unity" / "include.hlsl", flags), parts)),
    }


def _may_be_unitys(word: str, effect: Effect) -> bool:
    """Its includes have hundreds of macros in capitals, functions in PascalCase, and structs such as InputData."""
    kind = effect.code.declarations.get(word, [None])[0]
    is_struct = kind is None or kind.text == "struct"
    return word[0].isupper() and (word.isupper() or not is_struct or bool(re.search(".(Data|Inputs?|Output)$", word)))


def _hlsl(source: Source, names: dict[str, str]) -> str:
    return to_hlsl(source, names).expandtabs(4).strip()


def _expression(row: Parameter, effect: Effect) -> str:
    """What stands in HLSL for one of the effect's uniforms."""
    name = row.unity_name or row.property_name
    match row.kind:
        case "bool":
            return f"{row.name.upper()}_ON" if row.keyword else f"({name} != 0.0)"
        case "int" | "choice":
            return f"int({name})"
        case "color" if row.scope == "global":  # it is given as sRGB, in any project
            return name if effect.domain == "canvas" else f"{'FROM_SRGB' if effect.raw else 'decode_srgb'}({name})"
        case "color" if effect.domain == "canvas":
            return f"TO_SRGB({name})"
        case "color":
            return name if effect.raw else f"TO_LINEAR({name})"
    vector = name + {2: ".xy", 3: ".xyz"}.get(LENGTHS.get(row.kind, 4), "") * ("." not in name)
    return f"flip_x({vector})" if has_x(row) else vector


def _globals(effect: Effect) -> list[str]:
    """With no property, so that no material overrides them."""
    kinds = {row: "float4" if isinstance(row.default, tuple) else "float" for row in effect.globals("unity")}
    return [f"{kind} {row.property_name}; // {comment(row.meaning)}" for row, kind in kinds.items()]


def _defaults(effect: Effect) -> Stored:
    stored: Stored = {}
    for row in property_rows(effect):
        store(stored, row, row.default)
    return stored


def _uniforms(effect: Effect) -> str:
    """Vectors come first, which leaves no gaps in a constant buffer."""
    defaults = sorted(_defaults(effect).items(), key=lambda pair: -len(pair[1]))
    return "\n".join(f"{'float' if len(numbers) == 1 else 'float4'} {name};" for name, numbers in defaults)


def _properties(effect: Effect) -> str:
    defaults = _defaults(effect)
    rows = [row for row in property_rows(effect) if not is_tiling(row.property_name)]
    groups: dict[str, list[str]] = {}
    for row in rows:
        groups.setdefault(row.group, []).append(_property(row, defaults[row.property_name]))
    for image in effect.maps:
        groups.setdefault("Textures", []).append(_texture(image, f"{image.unity_name}_ST" in defaults))
    return "\n\n".join("\n".join([f"[Header({group})] [Space]", *lines]) for group, lines in groups.items())


def _property(row: Parameter, default: tuple[float, ...]) -> str:
    """Unity has no stock tooltip for a property, so its meaning is a comment."""
    drawer, kind, meaning = "", "Color" if row.kind == "color" else "Vector", comment(row.meaning)
    match row.kind:
        case "bool":
            drawer, kind = f"[Toggle({row.keyword})] " if row.keyword else "[ToggleUI] ", "Float"
        case "choice":
            numbered = ", ".join(f"{_label(choice)}, {index}" for index, choice in enumerate(row.choices))
            drawer, kind = f"[Enum({numbered})] ", "Float"
        case "float" | "int" if not row.bounded:
            kind = "Float"
        case "int":
            drawer, kind = "[IntRange] ", f"Range({short(row.low)}, {short(row.high)})"
        case "float":
            cramped = row.low >= 0 and row.high > 1 and default[0] < row.high / 20
            drawer, kind = "[PowerSlider(3)] " if cramped else "", f"Range({short(row.low)}, {short(row.high)})"
        case "vec4" if has_x(row):
            meaning += " The width runs toward -x."
    value = short(default[0]) if len(default) == 1 else f"({', '.join(short(round(part, 4)) for part in default)})"
    return f'// {meaning}\n{drawer}{row.property_name} ("{_label(row.name)}", {kind}) = {value}'


def _texture(image: Map, tiled: bool) -> str:
    drawers = ("" if tiled else "[NoScaleOffset] ") + ("[Normal] " if image.kind == "normal" else "")
    meaning = comment(image.meaning) + (" Tiling is in tiles per metre, and Offset in metres." if tiled else "")
    empty = "bump" if image.kind == "normal" else "white"
    return f'// {meaning}\n{drawers}{image.unity_name} ("{_label(image.name)}", 2D) = "{empty}" {{}}'


def _label(name: str) -> str:
    return name.upper() if name in ("uv", "uv2") else name.replace("_", " ").title()


def short(value: float) -> str:
    """A number as Unity writes it: whole ones have no point."""
    return number(value).removesuffix(".0")
