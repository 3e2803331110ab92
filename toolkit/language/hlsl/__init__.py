"""Cg and HLSL, as far as Unity shaders of the usual kind need them. The rest is unsupported, not wrong."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from typing import Any

from toolkit.language.checker import Scopes
from toolkit.language.hlsl.checker import HlslChecker
from toolkit.language.hlsl.parser import HlslParser
from toolkit.language.macros import Macros
from toolkit.language.preprocessor import Preprocessor, Resolver, preprocess
from toolkit.language.source import LocatedError, Source, Span
from toolkit.language.tree import Program


def check_hlsl(sources: Sequence[Source], defines: Mapping[str, str] = {}, resolve: Resolver | None = None) -> Program:
    """Checks the sources as one program, in their order."""
    text = preprocess(sources, defines, resolve)
    return _parsed(text, HlslParser(text.tokens, Span(sources[0], 0, 0)))


class Prelude:
    """The sources that several programs begin with, as a shader's passes do. They share its functions."""

    def __init__(self, sources: Sequence[Source], defines: Mapping[str, str], resolve: Resolver | None) -> None:
        self.sources, self.defines, self.resolve = sources, defines, resolve
        self.checked: tuple[Preprocessor, HlslParser] | None = None
        with suppress(LocatedError):  # what follows may complete it, or else the error comes again in its turn
            text = preprocess(sources, defines, resolve)
            parser = HlslParser(text.tokens, Span(sources[0], 0, 0))
            parser.declarations()
            text.tokens, parser.tokens = [], []
            self.checked = text, parser

    def check(self, last: Source) -> Program:
        """What `check_hlsl` gives for the prelude and one more source."""
        if not self.checked:
            return check_hlsl([*self.sources, last], self.defines, self.resolve)
        text, parser = map(_forked, self.checked)
        if parser.undefined:  # this program will give those functions their bodies, so no other can have them
            self.checked = None
        start = Span(last, 0, 0)
        text.read(last, start)
        parser.begin(text.tokens, start)
        return _parsed(text, parser)


def _parsed(text: Preprocessor, parser: HlslParser) -> Program:
    program = parser.parse()
    program.pragmas, program.includes = text.pragmas, text.includes
    return program


def _forked(state: Any) -> Any:
    """A copy that can read on by itself. Tokens, types and the checked tree never change, so they are shared."""
    if type(state) is dict:
        return {key: _forked(value) for key, value in state.items()}
    if type(state) is list:
        return list(map(_forked, state))
    if type(state) not in (set, Preprocessor, Macros, HlslParser, HlslChecker, Scopes, Program):
        return state
    fork = copy(state)
    for name, value in getattr(state, "__dict__", {}).items():
        setattr(fork, name, _forked(value))
    return fork
