"""WebGL2's shader text: the reference that `verify` holds every engine to, in GLSL ES, in a domain's web wrapper.

The page puts the version first, and defines CONSTANT_name for each constant, so that it can change one by itself.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from toolkit.effects.effect import HOOKS, Effect
from toolkit.effects.templates import EXPORT, expand, fill
from toolkit.language import tree
from toolkit.language.flow import nodes_of
from toolkit.language.godot.functions import TYPES
from toolkit.language.lexer import tokenize
from toolkit.language.types import FLOAT, UINT, Struct, Type
from toolkit.targets import check_effect
from toolkit.targets.composing import NUMBERS
from toolkit.targets.portability import reference_program

# Godot lets a shader have these names, and WebGL does not.
RESERVED = re.compile(
    r"(sk_|gl_|_?webgl_|GL_|CONSTANT_).*|.*__.*|[dfh]vec\d|d?mat\dx\d|dmat\d|[iu]?image([123]D|Cube|Buffer)\w*"
    r"|[iu]?sampler(1D\w*|Buffer|\w+(Shadow|Rect|MS))|main|attribute|layout|centroid|invariant|precision|coherent|volatile"
    r"|restrict|readonly|writeonly|resource|atomic_uint|noperspective|patch|sample|subroutine|common|partition|active|asm|class"
    r"|union|enum|typedef|template|this|goto|inline|noinline|public|static|extern|external|interface|long|short"
    r"|double|half|fixed|unsigned|superp|input|output|filter|sizeof|cast|namespace|using|tex\w+Offset"
)
WHOLE_NUMBER = re.compile(r"([-+(\s]|u?int)*(0[xX][0-9a-fA-F]+|\d+)[uU]?[)\s]*")
GODOT_ONLY = re.compile(r"^(shader_type|group_uniforms)\b.*", re.MULTILINE)
UNIFORM = re.compile(r"^(?:global )?(uniform \w+ \w+).*", re.MULTILINE)


@lru_cache(maxsize=16)
def web_programs(effect: Effect) -> dict[str, dict[str, str]]:
    """The two stages of each program that the page draws it with. Its own lines end in //@FILE:LINE."""
    check_effect(effect, [])
    program = reference_program(effect)
    per_pixel = {name for name in program.functions if not HOOKS & {name, *effect.code.callers(name)}}
    wrapper, backdrop = effect.templates / "web.glsl", "picture" if effect.domain == "canvas" else "floor"

    def stage(name: str, effect_text: str = "") -> str:
        return fill(expand(wrapper, {*effect.flags, name}), effect=effect_text)

    vertex = stage("vertex", _in_glsl_es(effect, program, per_pixel) if effect.flags & HOOKS else "")
    programs = {
        "effect": {"vertex": vertex, "fragment": stage("fragment", _in_glsl_es(effect, program, set()))},
        backdrop: {name: expand(EXPORT / "web" / f"{backdrop}.glsl", {name}) for name in ("vertex", "fragment")},
    }
    return programs | ({} if effect.domain == "canvas" else {"shadow": {"vertex": vertex, "fragment": stage("shadow")}})


def web_name(name: str) -> str:
    return f"own_{name.replace('_', 'x')}" if RESERVED.fullmatch(name) else name


def _spelled(type: Type) -> str:
    return web_name(type.name) if isinstance(type, Struct) else next(name for name in TYPES if TYPES[name] == type)


def _in_glsl_es(effect: Effect, program: tree.Program, left_out: set[str]) -> str:
    """Without the functions in `left_out`, since a vertex stage refuses some even if it never calls them."""
    kept: list[str] = []
    declaration: list[str] = []
    depth = 0
    for word in _words(program):
        declaration.append(word)
        depth += (word == "{") - (word == "}")
        if not depth and word in (";", "}"):
            code = [one for one in declaration if one.strip() and not one.startswith("//")]
            name = next((name for name, after in pairwise(code) if after in ("(", "=")), "")
            kept += [] if name in map(web_name, left_out) else declaration
            declaration = []
    text = UNIFORM.sub(r"\1;", GODOT_ONLY.sub("", "".join(kept + declaration)))
    for name in (web_name(name) for name, _ in effect.constants({})):
        text = re.sub(rf"(?m)^(const \w+ {name} = ).*", rf"\1CONSTANT_{name};", text)
    return re.sub(r"(?m)^[ \t]*(//@.*)?\n", "", text)


def _words(program: tree.Program) -> Iterator[str]:
    """Its tokens as GLSL ES has them. Godot converts a whole number in a call, and takes a list for an array."""
    nodes = [*nodes_of((*program.globals, *(function.body for function in program.functions.values())))]
    numbers = (node for node in nodes if isinstance(node, tree.Literal | tree.Convert) and node.type in (FLOAT, UINT))
    loose = [node for node in numbers if WHOLE_NUMBER.fullmatch(node.span.text)]
    casts, ends = {node.span.start: f"{_spelled(node.type)}(" for node in loose}, {node.span.end for node in loose}
    arrays = {node.span.start: node.parts[0].type for node in nodes if isinstance(node, tree.Construct)}
    closers = []
    for kind, text, span in tokenize(program.functions["shade"].span.source):
        if kind == "comment":  # of which only the marks stay, and the lines
            yield "".join(re.findall(r"//@.+:\d+$|\n", text, re.MULTILINE)) or " "
        elif text == "{":
            closers.append(")" if span.start in arrays else "}")
            yield f"{_spelled(arrays[span.start])}[](" if span.start in arrays else text
        elif text == "}":
            yield closers.pop()
        else:
            yield casts.get(span.start, "") + NUMBERS.get(text, web_name(text)) + ")" * (span.end in ends)
