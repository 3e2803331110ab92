"""What in a Unity shader changes the engine's picture, but not the emulator's."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from zlib import crc32

from toolkit.emulator.unity.programs import Platform, UnityShader, is_surface
from toolkit.errors import Problem
from toolkit.language.hlsl.intrinsics import INTRINSICS
from toolkit.language.lexer import Token, code_tokens
from toolkit.language.preprocessor import preprocess
from toolkit.language.shaderlab import Block
from toolkit.language.source import Source
from toolkit.language.tree import Program
from toolkit.targets.unity.documents import branch
from toolkit.targets.unity.materials import MaterialFile

CONDITIONS = {"if", "ifdef", "ifndef", "elif", "else", "endif"}
UNLIT_OUTPUTS = re.compile(r"[eE]mission|[aA]lpha|[sS]pecular|Gloss|clearCoat\w+")
UNRUN_WORDS = re.compile(
    r"UNITY_\w*(INSTANCE|STEREO)\w*|OUTPUT_LIGHTMAP_UV|ApplyShadowBias|UniversalFragment\w+|include_with_pragmas"
)


def unemulated(shader: UnityShader, programs: Mapping[Block, Program], keywords: Sequence[str]) -> Iterator[Problem]:
    """`keywords` are those that are drawn both on and off."""
    lab = shader.lab
    yield Problem(shader.path, f"Fallback {lab.fallback or 'Off'}")
    for extra in lab.subshaders[1:]:
        yield Problem(shader.path, "a further SubShader", line=extra.span.line)
    for number, each in enumerate(shader.passes, 1):
        mode = each.tags.get("lightmode")
        name = "GrabPass" if each.grab else "surface shader" if is_surface(each) else f"pass {mode or number}"
        facts = [f"tag {tag}={value}" for tag, value in each.tags.items()]
        facts += [f"{command} {' '.join(words)}" for command, words in each.state.items()]
        for words in programs[each].pragmas if each in programs else ():
            if words[:1] not in (("vertex",), ("fragment",)):
                facts.append(" ".join(["#pragma", *(_options(words) if words[:1] == ("surface",) else words)]))
        yield from (Problem(shader.path, f"{name}: {fact}", line=each.span.line) for fact in facts)

    on = dict.fromkeys(keywords, "1")
    variants = [Platform().defines | on, Platform(linear=False, uv_at_top=False).defines]
    for path, source in shader.sources.items():
        tokens = code_tokens(source)
        for dot, name_token, sign in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if dot.text == "." and sign.text.endswith("=") and UNLIT_OUTPUTS.fullmatch(name_token.text):
                yield Problem(path, f"writes {name_token.text}", line=name_token.span.line)
        counts = Counter(token.text for token in tokens if UNRUN_WORDS.fullmatch(token.text))
        yield from (Problem(path, f"{count} of {word}") for word, count in counts.items())
        yield from _skipped(path, tokens, variants)


def unemulated_settings(material: MaterialFile, path: Path) -> Iterator[Problem]:
    if (queue := material.settings.get("m_CustomRenderQueue", "-1")) != "-1":
        yield Problem(path, f"the material's own render queue, {queue}")
    if branch(material.settings, "m_Parent", "fileID") not in (None, "0"):
        yield Problem(path, "the values that this material variant takes from its parent")


def _options(words: tuple[str, ...]) -> list[str]:
    """A surface pragma without its functions' names, which may be changed freely."""
    return [words[0], *(word for word in words[2:] if not word.startswith("vertex:"))]


def _skipped(path: Path, tokens: list[Token], variants: Sequence[Mapping[str, str]]) -> Iterator[Problem]:
    """The branches of #if that no variant takes, each known by a checksum of its code."""
    starts = [at for at, (mark, word) in enumerate(pairwise(tokens)) if mark.text == "#" and word.text in CONDITIONS]
    lines = [tokens[at].span.source.text[tokens[at].span.start :].partition("\n")[0] for at in starts]
    # The conditions alone, each followed by its number: the preprocessor then lists the branches that it takes.
    outline = Source(str(path), "".join(f"{line}\n{number}\n" for number, line in enumerate(lines)))
    taken = {token.text for defines in variants for token in preprocess([outline], defines, None).tokens}
    for number, (start, stop) in enumerate(pairwise(starts)):
        if str(number) not in taken:
            # Locals and functions may be renamed, so their names are left out.
            pairs = pairwise(token.text for token in tokens[start:stop])
            words = [b for a, b in pairs if a in ".#" or not b[0].islower() or b in INTRINSICS]
            condition = " ".join(lines[number].partition("//")[0].split())
            message = f"code that is not run ({crc32(' '.join(words).encode()):08x}) under {condition}"
            yield Problem(path, message, line=tokens[start].span.line)
