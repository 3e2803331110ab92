"""An effect's shader text: its includes, its functions, and what it asks of its domain."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from toolkit.errors import Status
from toolkit.language.lexer import Token, code_tokens
from toolkit.language.source import LocatedError, Source, Span, suggest

MAIN = "effect.glsl"
BASE = f"../{MAIN}"  # the default style's, for a style that extends it
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]*)".*', re.MULTILINE)
DOMAIN_TYPES = ("Canvas", "Vertex", "Fragment", "Surface")


class EffectError(LocatedError):
    """A mistake in one of an effect's own files."""

    status, code = Status.UNREADABLE, "effect"


@dataclass(frozen=True, eq=False)
class Code:
    """No #include is left in its texts."""

    includes: tuple[Source, ...]  # each after those that it needs
    mains: tuple[Source, ...]  # these see the parameters: what a style keeps of the one that it extends, then its own

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.includes + self.mains

    @cached_property
    def tokens(self) -> list[Token]:
        return [token for source in self.sources for token in code_tokens(source)]

    @cached_property
    def words(self) -> frozenset[str]:
        """Every name that it mentions, but for fields."""
        return frozenset(b.text for a, b in pairwise(self.tokens[-1:] + self.tokens) if a.text != ".")

    @cached_property
    def declarations(self) -> dict[str, list[Token]]:
        """The tokens of each function, struct and constant, by its name."""
        found, depth, start = {}, 0, 0
        for stop, token in enumerate(self.tokens, 1):
            depth += (token.text == "{") - (token.text == "}")
            if not depth and token.text in ";}":
                tokens, start = self.tokens[start:stop], stop
                if name := next((a.text for a, b in pairwise(tokens) if b.text in "({=["), None):
                    found[name] = tokens
        return found

    @cached_property
    def fields(self) -> list[tuple[str, Token]]:
        """Each mention of a field, with the type that it is a field of, or "" where that takes more than a glance."""
        found = []
        for tokens in self.declarations.values():
            types = {
                b.text: a.text
                for a, b in pairwise(tokens)
                if a.kind == b.kind == "name" and a.text not in ("return", "else")
            }
            for before, owner, dot, field in zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False):
                if dot.text == ".":
                    found.append((types.get(owner.text, "") if before.text != "." else "", field))
        return found

    def callers(self, function: str) -> set[str]:
        """The functions that call it, however indirectly."""
        found = {function}
        for name, tokens in self.declarations.items():  # a function can call only those above it
            if any(token.text in found for token in tokens):
                found.add(name)
        return found - {function}


def included(files: Mapping[str, Source]) -> list[str]:
    """The names of the files that make up the code, in the order in which they go into a shader."""
    seen, order = {MAIN, BASE}, []

    def visit(name: str) -> None:
        source = files[name]
        for line in INCLUDE.finditer(source.text):
            if line[1] not in files or not line[1].endswith(".glsl"):
                known = [other for other in files if other.endswith(".glsl") and other not in (MAIN, BASE)]
                hint = suggest(line[1], known, "Put it beside effect.glsl, or in shaderkit-effects/include/.")
                raise EffectError(Span(source, *line.span(1)), f"there is no include called {line[1]!r}.", hint)
            if line[1] not in seen:
                seen.add(line[1])
                visit(line[1])
        order.append(name)

    mains = [BASE, MAIN] if BASE in files else [MAIN]
    for name in mains:
        visit(name)
    return [name for name in order if name not in mains] + mains


def read_code(files: Mapping[str, Source]) -> Code:
    sources = {name: Source(files[name].name, INCLUDE.sub("", files[name].text)) for name in included(files)}
    main, base = sources.pop(MAIN), sources.pop(BASE, None)
    return Code((*sources.values(),), (_without_shade(base), main) if base else (main,))


def _without_shade(source: Source) -> Source:
    """Its other lines keep their numbers."""
    if not (tokens := Code((), (source,)).declarations.get("shade")):
        return source
    start, end, text = tokens[0].span.start, tokens[-1].span.end, source.text
    return Source(source.name, text[:start] + "\n" * text.count("\n", start, end) + text[end:])
