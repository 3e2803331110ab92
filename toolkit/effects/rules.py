"""What an effect's text may not do, though Godot's own compiler would let it, or would not say why."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate

from toolkit.effects.code import EffectError
from toolkit.effects.effect import COLOR_READS, HOOKS, MANIFEST, Effect, domain_fields
from toolkit.effects.manifest import key_span
from toolkit.language.godot.functions import FORMS
from toolkit.language.lexer import Token, code_tokens
from toolkit.language.source import Span, suggest

DECLARE = f"Add a parameter or a map to {MANIFEST}, and use its name."
SMOOTHNESS = "Set surface.smoothness, which is 1 less the roughness."
FORBIDDEN = {
    "#": 'Godot 3 has no preprocessor. Use a const, a function, a parameter or #include "NAME.glsl".',
    **dict.fromkeys(("uniform", "global", "instance", "group_uniforms"), DECLARE),
    **dict.fromkeys(("shader_type", "render_mode"), f"The domain in {MANIFEST} decides that. Take the line out."),
    "varying": "A surface effect can hand a vec3 from per_vertex() to fragment.custom.",
    "discard": "A surface is opaque. A Paint or a Coat has no alpha where it draws nothing.",
    **dict.fromkeys(("TIME", "iTime"), "Write canvas.time or fragment.time."),
    **dict.fromkeys(
        ("UV", "fragCoord", "iResolution"), "Use canvas.uv, canvas.position and canvas.size, or fragment.uv."
    ),
    **dict.fromkeys(("SCREEN_UV", "FRAGCOORD", "SCREEN_TEXTURE"), "Use canvas.screen_uv and read_screen(canvas, uv)."),
    **dict.fromkeys(
        ("VERTEX", "NORMAL", "VIEW"), "Use fragment.position, .normal and .camera, which are in the world."
    ),
    **dict.fromkeys(("COLOR", "ALBEDO", "METALLIC", "EMISSION"), "Return it from shade()."),
    "ROUGHNESS": SMOOTHNESS,
    "TEXTURE": DECLARE,
}
# The variables in the includes of Unity 6 and URP 17.
UNITYS_OWN = re.compile(
    r"_((Sin|Cos)?Time|(Last)?TimeParameters|\w*(Screen|Projection|ZBuffer|Shadow)Params|\w*(View|Proj)Matrix|SpecColor"
    r"|(MainLight|Additional(Lights|Shadow)|CascadeShadow|Dithering|Glossy|ScreenS[ip]|WorldSpace(Cam|Light)|Grab)\w+"
    r"|Light(Color0|Texture\w+|ShadowData|PositionRange|Direction|Position)|Shadow(Bias|Offsets|MapTexture)|ScaleBias)"
)
READS = ("texture", "textureLod")
NEED_NEIGHBOURS = ("texture", "sample_color", "dFdx", "fwidth")


def check_text(effect: Effect) -> None:
    for rule in (_braces, _words, _names, _functions, _fields):
        for error in rule(effect):
            raise error


def _braces(effect: Effect) -> Iterator[EffectError]:
    """A compiler would notice only in the text that follows the effect's."""
    for source in effect.code.sources:
        opened = []
        for token in code_tokens(source):
            if token.text == "{":
                opened.append(token)
            elif token.text == "}" and opened:
                opened.pop()
            elif token.text == "}":
                yield EffectError(token.span, "this '}' closes nothing.", "Remove it, or add a '{' above.")
        if opened:
            yield EffectError(opened[0].span, "what starts here never ends.", "Add the missing '}'.")


def _words(effect: Effect) -> Iterator[EffectError]:
    tokens = effect.code.tokens
    colors = {image.name for image in effect.maps if image.srgb and not effect.flags & {"raw", "fragment.srgb"}}
    data = {image.name for image in effect.maps if image.kind != "color"}
    normals = {image.name for image in effect.maps if image.kind == "normal"}
    for at, token in enumerate(tokens):
        if token.text in FORBIDDEN:
            yield EffectError(token.span, f"'{token.text}' has no place in an effect.", FORBIDDEN[token.text])
        if token.text in data and tokens[at - 2].text in COLOR_READS:
            yield EffectError(
                token.span, f"'{token.text}' is not a colour.", f"Read it with texture({token.text}, uv)."
            )
        if token.text in normals and tokens[at - 2].text in READS and _after_call(tokens, at) == ".":
            hint = f"Read it with unpack_normal(texture({token.text}, uv))."
            yield EffectError(token.span, f"'{token.text}' holds normals, which engines pack differently.", hint)
        if token.text == "Vertex" and not effect.flags & HOOKS:
            yield EffectError(token.span, "only displace() and per_vertex() are given a Vertex.", "Name it so.")
        if token.text in colors and tokens[at - 2].text in READS:
            hint = f"Read it with sample_color({token.text}, uv)."
            yield EffectError(token.span, f"'{token.text}' is a colour, which renderers hand over differently.", hint)
    for source in effect.code.sources:
        if found := re.search(r"\\$|\x00|END(CG|HLSL)", source.text, re.MULTILINE):
            yield EffectError(Span(source, *found.span()), "some engines act on this, even in a comment.", "Remove it.")


def _after_call(tokens: list[Token], at: int) -> str:
    """What follows the call in whose arguments a token stands."""
    depths = accumulate((token.text == "(") - (token.text == ")") for token in tokens[at:])
    return next((token.text for depth, token in zip(depths, tokens[at + 1 :], strict=False) if depth < 0), "")


def _names(effect: Effect) -> Iterator[EffectError]:
    keys = {row.name: ("parameters", row.property_name) for row in effect.parameters}
    keys |= {image.name: ("maps", image.unity_name) for image in effect.maps}
    for name, (part, in_unity) in keys.items():
        place = partial(key_span, effect.files[MANIFEST], f"{part}.{name}")
        if name in FORMS[4] or name in effect.interface or name in effect.code.declarations:
            user = "the effect's code" if name in effect.code.declarations else "an engine or a wrapper"
            yield EffectError(place(), f"{user} has the name '{name}'.", "Rename it.")
        if UNITYS_OWN.fullmatch(in_unity) or (in_unity, effect.domain) == ("_MainTex", "canvas"):
            yield EffectError(place(), f"Unity has the name {in_unity}.", f"Rename '{name}', or give it a unity_name.")
    for image in (image for image in effect.maps if image.image and not image.image.is_file()):
        span = key_span(effect.files[MANIFEST], f"maps.{image.name}.image")
        yield EffectError(span, "there is no such file.", f"Its path starts from the folder of {MANIFEST}.")
    for name in effect.code.declarations.keys() & effect.interface:
        hint = "An effect's work starts in shade()." if name in ("fragment", "vertex", "light") else "Rename it."
        yield EffectError(effect.code.declarations[name][1].span, f"the wrappers have the name '{name}'.", hint)


def _functions(effect: Effect) -> Iterator[EffectError]:
    code, is_canvas = effect.code, effect.domain == "canvas"
    result = {"canvas": "vec4" if effect.raw else "Paint", "surface": "Surface", "overlay": "Coat"}[effect.domain]
    wanted = {"shade": (result, "Canvas" if is_canvas else "Fragment")} | dict.fromkeys(HOOKS, ("vec3", "Vertex"))
    for name, (returns, takes) in wanted.items():
        hint, tokens = f"Write it as {returns} {name}({takes} {takes.lower()}).", code.declarations.get(name, [])
        words = [token.text for token in tokens[:8] if token.text not in ("in", "const")]
        if name == "shade" and not any(token.text == name for token in code.tokens):
            yield EffectError(Span(code.sources[-1], 0, 1), "there is no function shade().", hint)
        elif tokens and name in HOOKS and effect.domain != "surface":
            yield EffectError(tokens[1].span, f"only a surface effect has {name}().", "Rename it.")
        elif tokens and words[:4] + words[5:6] != [returns, name, "(", takes, ")"]:
            yield EffectError(tokens[1].span, f"{name}() does not fit the domain {effect.domain}.", hint)
    needy = {name for function in NEED_NEIGHBOURS for name in (function, *code.callers(function))}
    for token in (token for hook in HOOKS for token in code.declarations.get(hook, ())[2:] if token.text in needy):
        hint = "Read a map there with textureLod(map, uv, 0.0)."
        yield EffectError(token.span, f"'{token.text}' needs neighbouring pixels, and a vertex has none.", hint)


def _fields(effect: Effect) -> Iterator[EffectError]:
    for owner, token in effect.code.fields:
        if (owner, token.text) == ("Surface", "normal") and "surface.bump" in effect.flags:
            yield EffectError(token.span, "a Surface has a normal or a bump, not both.", "Set only one of them.")
        if (known := domain_fields(effect.domain).get(owner)) and token.text not in known:
            hint = (
                SMOOTHNESS if token.text == "roughness" else suggest(token.text, known, f"It has {', '.join(known)}.")
            )
            yield EffectError(token.span, f"{owner} has no field '{token.text}'.", hint)
