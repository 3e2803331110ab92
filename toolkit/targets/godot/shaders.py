"""Godot's shader text: a domain's wrapper around an effect's code, under uniforms that come from its table."""

import re

from toolkit.effects.effect import COLOR_READS, Effect, Map, prefix_of
from toolkit.effects.templates import expand, fill, tidy
from toolkit.language.lexer import BLANK, tokenize
from toolkit.language.rename import renamed
from toolkit.language.source import Source
from toolkit.parameters import Parameter, Value
from toolkit.targets.base import Asset, number
from toolkit.targets.composing import (
    NUMBERS,
    comment,
    constants,
    meaning_of,
    names_of,
    once_per_text,
    out_of_the_way,
    template_flags,
    with_prefix,
)

SUFFIXES = {4: ".gdshader", 3: ".shader"}
TYPES = {"choice": "int", "color": "vec4", "direction": "vec3"}
LOCAL = re.compile(r"(?:\t|\(|, )(?:\w+ )*?(?:float|u?int|bool|[biu]?vec\d|mat\d|sampler2D|[A-Z]\w+) (\w+)")
MATRICES = {
    4: {"model": "MODEL_MATRIX", "view": "VIEW_MATRIX", "camera": "INV_VIEW_MATRIX"},
    3: {"model": "WORLD_MATRIX", "view": "INV_CAMERA_MATRIX", "camera": "CAMERA_MATRIX"},
}


@once_per_text
def shader_text(asset: Asset, version: int) -> str:
    target = f"godot{version}"
    return _composed(asset, target + SUFFIXES[version], template_flags(asset, target), version)


@once_per_text
def library_text(asset: Asset, version: int) -> str:
    """An overlay as an include for the game's own shaders."""
    text = _composed(asset, "library.gdshaderinc", {*template_flags(asset, "godot4"), "library"}, version)
    text = with_prefix(text, prefix_of(asset.effect.name))
    # Godot takes a local for an instance uniform or a global one of the same name, even if that comes later.
    code = re.sub(r"//.*|/\*.*", "", text)
    inner = {*LOCAL.findall(code)} - {*re.findall(r"(\w+)\(", code)}
    return renamed(Source("include", text), {name: f"{name}_" for name in inner if not name.endswith("_")})


def reference_text(asset: Asset) -> str:
    """The effect's code with no engine's needs worked into it."""
    return _composed(asset, "reference.gdshader", {*asset.effect.flags, "godot", "reference"}, 4)


def _composed(asset: Asset, template: str, flags: set[str], version: int) -> str:
    effect = asset.effect
    own = {*effect.defaults, *(image.name for image in effect.maps)}
    names = COLOR_READS | (NUMBERS if version == 3 else {})
    includes, mains = effect.code.includes, effect.code.mains
    if "converts_colors" in flags:
        includes, mains = (*map(_decoding, includes),), (*map(_decoding, mains),)
    # Godot lets no variable have the name of a uniform.
    shared = [renamed(source, names | {name: f"{name}_" for name in own}).strip() for source in includes]
    for row in effect.parameters:
        if row.kind == "color" and (convert := _conversion(row, effect, flags)):
            names[row.name] = f"{convert}({row.name})"
    code = "\n\n".join(renamed(main, names).strip() for main in mains)
    code = re.sub(r"\bto_(?:srgb|linear)\((\w+)\)(?=\.a\b)", r"\1", code)
    if {"godot3", "screen"} <= flags:
        code = _with_screen(code, {"read_screen", "shade", *effect.code.callers("read_screen")})
    wrapper = expand(effect.templates / template, flags).replace(
        "${types}", expand(effect.templates / "types.glsl", flags)
    )
    if effect.domain == "overlay":
        wrapper = wrapper.replace("${level}", expand(effect.templates / "level.glsl", flags))
        wrapper = wrapper.replace("${prefix}", prefix_of(effect.name))
    parts = {**names_of(asset), "description": comment(effect.description), **MATRICES[version]}
    parts |= {"uniforms": _uniforms(asset, version), "includes": "\n\n".join(shared), "code": code}
    if "library" in flags:  # its template has one group for them all
        parts["uniforms"] = re.sub(r"group_uniforms.*\n?", "", parts["uniforms"])
    return tidy(fill(out_of_the_way(wrapper, effect, own), parts))


def _conversion(color: Parameter, effect: Effect, flags: set[str]) -> str:
    """The wrapper's function that turns a colour as Godot 4 gives it into what the effect expects."""
    if color.scope == "global":
        return "from_global" * ("global_colors" in flags)
    if "converts_colors" in flags:
        return "to_linear"
    return "to_srgb" * ("godot4" in flags and effect.domain == "canvas" and not effect.raw)


def _decoding(source: Source) -> Source:
    """With each read of a colour converted in place: one function cannot take maps that are sampled differently."""
    words, depth, calls = [], 0, []
    for token in tokenize(source):
        depth += (token.text == "(") - (token.text == ")")
        if token.text in COLOR_READS:
            calls.append(depth)
            words.append("to_linear(")
        elif token.text == ")" and calls[-1:] == [depth]:
            calls.pop()
            words.append(")")
        words.append(token.text)
    return Source(source.name, "".join(words))


def _with_screen(code: str, functions: set[str]) -> str:
    """Only fragment() can name Godot 3's screen, so it is handed down to each function that reads it."""
    words, depth, last = list[str](), 0, ""
    for token in tokenize(Source("code", code)):
        if words and words[-1].endswith(", ") and token.text == ")":
            words[-1] = words[-1][:-2]
        depth += (token.text == "{") - (token.text == "}")
        handed = token.text == "(" and last in functions
        words.append(f"({'' if depth else 'sampler2D '}screen_texture, " if handed else token.text)
        last = last if token.kind in BLANK else token.text
    return "".join(words)


def _uniforms(asset: Asset, version: int) -> str:
    effect, target = asset.effect, f"godot{version}"
    groups: dict[str, list[tuple[str, str]]] = {}
    for row in effect.stored(target):
        groups.setdefault(row.group.replace(" ", "_"), []).append((meaning_of(row), _uniform(row, version)))
    for image in effect.maps:
        groups.setdefault("Textures", []).append((comment(image.meaning), _sampler(image, version)))
    # Godot 4 shows groups, and /** comments */ as tooltips. Godot 3 has neither.
    heading, line = ("group_uniforms {};", "/** {} */\n{};") if version == 4 else ("// --- {} ---", "// {}\n{};")
    blocks = ("\n".join([heading.format(name), *(line.format(*row) for row in rows)]) for name, rows in groups.items())
    text = "\n\n".join(blocks) + ("\ngroup_uniforms;" if version == 4 and groups else "")
    for row in effect.globals(target):
        text += f"\n\n// {meaning_of(row)}\nglobal uniform {_declared(row)};"
    return "\n\n".join([text, *constant_lines(asset)])


def constant_lines(asset: Asset) -> list[str]:
    values = asset.values
    return [
        f"// {meaning_of(row)}\nconst {_declared(row)} = {literal(row, values[row.name])};" for row in constants(asset)
    ]


def _declared(row: Parameter) -> str:
    return f"{TYPES.get(row.kind, row.kind)} {row.name}"


def _uniform(row: Parameter, version: int) -> str:
    step = min(0.001, 10.0 ** (len(str(int(1e6 * (row.high - row.low)))) - 9))  # a slider has a hundred steps at least
    hints = {
        "float": f" : hint_range({number(row.low)}, {number(row.high)}, {number(step)})" if row.bounded else "",
        "int": f" : hint_range({row.low:.0f}, {row.high:.0f})" if row.bounded else "",
        "choice": f" : hint_range(0, {len(row.choices) - 1})",
        "color": " : source_color" if version == 4 else " : hint_color",
    }
    return f"uniform {_declared(row)}{hints.get(row.kind, '')} = {literal(row, row.default)}"


def literal(row: Parameter, value: Value, vector: str = "vec{size}({parts})") -> str:
    """A value as shaders and resources both write it. They differ only in the form of a vector."""
    match value:
        case bool():
            return str(value).lower()
        case str():
            return str(row.choices.index(value))
        case tuple():
            return vector.format(size=len(value), parts=", ".join(map(number, value)))
        case _:
            return str(int(value)) if row.kind == "int" else number(value)


def _sampler(image: Map, version: int) -> str:
    if version == 3:  # its textures carry their own filter and repeat flags
        hints = ["hint_albedo" if image.srgb else "hint_normal" if image.kind == "normal" else "hint_white"]
    else:
        hints = [
            "source_color" if image.srgb else "hint_normal" if image.kind == "normal" else "hint_default_white",
            "repeat_enable" if image.repeat else "repeat_disable",
            ("filter_nearest" if image.nearest else "filter_linear") + "_mipmap_anisotropic" * image.mipmaps,
        ]
    return f"uniform sampler2D {image.name} : {', '.join(hints)}"
