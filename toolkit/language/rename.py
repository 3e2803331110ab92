"""Renames the tokens of GLSL, and so turns it into HLSL too. Its lines, comments and layout survive."""

import re
from collections.abc import Mapping

from toolkit.language.lexer import BLANK, tokenize
from toolkit.language.source import ShaderError, Source

PRECISIONS = ("lowp", "mediump", "highp")
KINDS = {"vec": "float", "ivec": "int", "uvec": "uint", "bvec": "bool"}
VECTORS = {f"{glsl}{size}": f"{hlsl}{size}" for glsl, hlsl in KINDS.items() for size in (2, 3, 4)}
HLSL_NAMES = VECTORS | {"mix": "lerp", "fract": "frac", "inversesqrt": "rsqrt", "dFdx": "ddx", "texture": "tex2D"}
HLSL_NAMES |= dict.fromkeys(PRECISIONS, "")
# HLSL keeps these words for itself, so they get a mark.
RESERVED = {"half", "fixed", "real", "line", "point", "triangle", "linear", "sample", "vector", "matrix", "pass"}
RESERVED |= {"shared", "static", "string", "register", "compile", "precise", "centroid", "sampler", "technique"}
RESERVED |= {"lerp", "frac", "saturate", "rsqrt", "ddx", "ddy", "mul", "clip", "fmod", "atan2"}
RESERVED |= {"snorm", "unorm", "dword", "export", "groupshared", "sampler_state", "namespace", "auto", "char", "Light"}
# HLSL has these with another meaning.
UNTRANSLATABLE = dict.fromkeys(("mat2", "mat3", "mat4"), "Write the product out with dot().")
UNTRANSLATABLE["dFdy"] = "Its sign differs between engines. Use fwidth(), or for textureGrad fragment.step_y."


def renamed(source: Source, names: Mapping[str, str]) -> str:
    """The text with some names replaced. A struct's fields keep theirs."""
    if names.keys().isdisjoint(re.findall(r"\w+", source.text)):
        return source.text
    words, previous, in_struct = [], "", False
    for token in tokenize(source):
        is_field = previous == "." or (in_struct and previous not in ("struct", "{", ";"))
        words.append(names.get(token.text, token.text) if token.kind == "name" and not is_field else token.text)
        if token.kind not in BLANK and token.text not in PRECISIONS:
            previous = token.text
            in_struct = previous == "struct" or (in_struct and previous != "}")
    return "".join(words)


def to_hlsl(source: Source, names: Mapping[str, str] = {}) -> str:
    """The text in HLSL. `names` adds to the renames, and overrides them."""
    words: list[str] = []
    calls: list[tuple[int, list[int]]] = []  # of each open bracket: the place of the word before it, and its commas
    last, depth = 0, 0
    for at, token in enumerate(tokenize(source)):
        word = token.text
        if word in UNTRANSLATABLE:
            raise ShaderError(token.span, f"HLSL has another meaning for '{word}'.", UNTRANSLATABLE[word])
        if word == "(":
            calls.append((last, []))
        elif word == "," and calls:
            calls[-1][1].append(at)
        elif word == ")" and calls:
            start, commas = calls.pop()
            if words[start] in VECTORS and not commas:  # only a cast fills a vector from one value
                words[start], word = f"(({words[start]})", "))"
            elif words[start] == "atan" and commas:
                words[start] = "atan2"
        elif word == "const" and not (depth or calls):  # or it would be a uniform, and lose its value
            word = "static const"
        elif word in RESERVED and word not in names:
            word += "_"
        depth += (word == "{") - (word == "}")
        last = last if token.kind in BLANK else at
        words.append(word)
    text = re.sub(r"\(\((\w?vec\d)\)\(([\d.]+)\)\)(?![.\[])", r"(\1)\2", "".join(words))  # a number needs no brackets
    return renamed(Source(source.name, text), {**HLSL_NAMES, **names})
