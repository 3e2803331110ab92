"""A place in a list of tokens, and the syntax errors that it finds."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from toolkit.language.lexer import Token
from toolkit.language.source import ShaderError, Span, past_limit

MAX_NESTING = 100

T = TypeVar("T")


class Cursor:
    def __init__(self, tokens: Sequence[Token], start: Span) -> None:
        self.begin(tokens, start)

    def begin(self, tokens: Sequence[Token], start: Span) -> None:
        """`start` is where an error points when there are no tokens at all."""
        last = tokens[-1].span if tokens else start
        self.tokens = [*tokens, Token("end", "", Span(last.source, last.end, last.end))]
        self.position = 0
        self.token = self.previous = self.tokens[0]
        self.nesting = 0

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.previous = self.token
        if token.kind != "end":
            self.position += 1
            self.token = self.tokens[self.position]
        return token

    def accept(self, text: str) -> bool:
        if self.token.text != text:
            return False
        self.take()
        return True

    def expect(self, text: str) -> Token:
        if self.token.text == text:
            return self.take()
        last = self.previous.span
        moved_on = self.token.kind == "end" or self.token.span.line > last.line
        if text in ";)]}" and self.token.kind != "other" and moved_on:
            gap = Span(last.source, last.end, last.end)  # the mistake is here, not on the line that follows
            raise ShaderError(gap, f"expected '{text}' after '{self.previous.text}'.", f"Add the missing '{text}'.")
        raise self.unexpected(f"'{text}'", f"Add the missing '{text}'." if self.token.text == ";" else "")

    def expect_kind(self, kind: str, wanted: str, mend: str = "") -> Token:
        if self.token.kind != kind:
            raise self.unexpected(wanted, mend)
        return self.take()

    def separated(self, item: Callable[[], T], closer: str = "") -> list[T]:
        """One or more items between commas, and then the closer if there is one."""
        items = [item()]
        while self.accept(","):
            items.append(item())
        if closer:
            self.expect(closer)
        return items

    def listed(self, item: Callable[[], T], closer: str) -> list[T]:
        """The same, where there may be none."""
        return [] if self.accept(closer) else self.separated(item, closer)

    def unexpected(self, wanted: str, mend: str = "") -> ShaderError:
        token = self.token
        if token.kind == "other" and token.text.startswith('"'):
            return ShaderError(token.span, "this string never ends.", "Close it on the same line.")
        if token.kind == "other":
            if token.text.isascii():
                return ShaderError(token.span, f"stray character {token.text!a}.", "Remove it.")
            described = f"U+{ord(token.text):04X} {unicodedata.name(token.text, '').lower()}".rstrip()
            return ShaderError(token.span, f"stray character {described}.", "Outside comments, use plain ASCII.")
        found = "nothing more" if token.kind == "end" else f"'{token.text}'"
        return ShaderError(token.span, f"expected {wanted}, found {found}.", mend)

    def since(self, first: Span) -> Span:
        return first.to(self.previous.span)

    def descend(self) -> None:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise past_limit(self.token.span, "levels of nesting", MAX_NESTING)

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.descend()
        yield
        self.nesting -= 1
