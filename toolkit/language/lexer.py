"""Splits text into tokens without losing a character: joined again, they are the text."""

import re
from typing import NamedTuple

from toolkit.language.source import ShaderError, Source, Span

_TOKEN = r"""(?:
      (?P<name>    [A-Za-z_][A-Za-z0-9_]* )
    | (?P<space>   (?: [ \t\r\f\v] | \\\r?\n )+ )
    | (?P<newline> \n )
    | (?P<comment> //[^\n]* | /\*.*?\*/ )
    | (?P<unclosed> /\* )
    | (?P<number>  0[xX][0-9A-Za-z_]* | \.?[0-9](?:[eE][+-]|[0-9A-Za-z_.])* )
    | (?P<string>  "(?:[^"\\\n]|\\[^\n])*" )
    | (?P<symbol>  <<= | >>= | \+\+ | -- | && | \|\| | << | >> | \#\# | [-+*/%&|^<>=!]=
                   | [-+*/%&|^<>=!~?:;,.\#(){}\[\]] )
    | (?P<other>   "[^\n]* | . )
)"""

BLANK = frozenset({"space", "newline", "comment"})


class Token(NamedTuple):
    # name, number, string, symbol, other (a stray character or an open string), space, newline, comment or end
    kind: str
    text: str
    span: Span


def tokenize(source: Source, plain_spaces: bool = True) -> list[Token]:
    """Every token, blanks too. A backslash at the end of a line counts as space, as it does for the preprocessor.

    Without `plain_spaces`, the spaces and tabs before a token are passed over, which spares a third of the tokens.
    """
    tokens, new = [], tuple.__new__  # a named tuple's own constructor would take half of the time
    for match in re.finditer(_TOKEN if plain_spaces else rf"[ \t]*{_TOKEN}", source.text, re.VERBOSE | re.DOTALL):
        kind = match.lastgroup or "other"
        text, end = match[kind], match.end()
        span = new(Span, (source, end - len(text), end))
        if kind == "unclosed":
            raise ShaderError(span, "this comment never ends.", "Close it with '*/'.")
        tokens.append(new(Token, (kind, text, span)))
    return tokens


def code_tokens(source: Source) -> list[Token]:
    """The tokens without the blanks."""
    return [token for token in tokenize(source, plain_spaces=False) if token.kind not in BLANK]
