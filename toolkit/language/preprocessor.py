"""Carries out # directives, by C's rules for HLSL or by Godot's own."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from toolkit.language.conditions import holds
from toolkit.language.cursor import Cursor
from toolkit.language.lexer import BLANK, Token, tokenize
from toolkit.language.macros import Macro, Macros, macro_name, set_apart, words
from toolkit.language.source import ShaderError, Source, Span, UnsupportedShaderError, past_limit, suggest

MAX_CHARACTERS = 1_000_000  # of a shader and all that it includes
MAX_INCLUDE_DEPTH = 25  # Godot's own limit

# From an include's name as written, and the source that includes it, to its source; None if there is no such file.
Resolver = Callable[[str, Source], Source | None]

_DIRECTIVES = ("define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "include", "pragma", "error")


@dataclass
class _Branch:
    opening: Span
    active: bool
    settled: bool  # no later #elif or #else can be taken
    after_else: bool = False


def preprocess(
    sources: Sequence[Source], defines: Mapping[str, str], resolve: Resolver | None, godot: bool = False
) -> "Preprocessor":
    """Reads the sources one after another. The result's `tokens` are what the parser should see."""
    preprocessor = Preprocessor(defines, resolve, godot)
    for source in sources:
        preprocessor.read(source, Span(source, 0, 0))
    return preprocessor


@lru_cache(maxsize=16)  # a Unity shader is read once for each pass and keyword
def lines(source: Source, godot: bool) -> tuple[tuple[Token, ...], ...]:
    """The tokens of each line that has any, without blanks."""
    found = []
    line: list[Token] = []
    commented = False  # in C, a // comment that ends in a backslash takes the next line too
    for token in tokenize(source, plain_spaces=False):
        if token.kind not in BLANK:
            if not commented:
                line.append(token)
        elif token.kind == "newline" or (godot and token.kind == "comment" and "\n" in token.text):
            commented = not godot and source.text.endswith("\\", 0, token.span.start)
            found.append(tuple(line))
            line.clear()
        elif godot and token.kind == "space" and token.text.strip(" \t\r"):
            in_directive = line and line[0].text == "#"
            if odd := re.search(r"\\\r" if in_directive else r"[\\\f\v]", token.text):  # Godot does not skip these
                start = token.span.start + odd.start()
                line.append(Token("other", odd[0], Span(source, start, start + 1)))
    return tuple(filter(None, [*found, tuple(line)]))


def _check_line(line: Sequence[Token], active: bool) -> None:
    """Two things that Godot's preprocessor stumbles on."""
    for token in line:
        if active and token.text == "\\\r":
            message = "Godot cannot continue a line in a file with Windows line ends (CRLF)."
            raise ShaderError(token.span, message, "Save the file with LF, or write the directive on one line.")
        if not active and token.text == "##":
            raise ShaderError(token.span, "Godot cannot skip over '##'.", "Define this macro outside the #if.")


class Preprocessor:
    def __init__(self, defines: Mapping[str, str], resolve: Resolver | None, godot: bool) -> None:
        self.resolve, self.godot, self.predefined = resolve, godot, defines
        self.macros = Macros(godot)
        self.macros.defined = {name: Macro(None, words(text)) for name, text in defines.items()}
        self.tokens: list[Token] = []  # no blanks
        self.pragmas: list[tuple[str, ...]] = []
        self.includes: list[str] = []
        self.reading: list[str] = []
        self.once: set[str] = set()
        self.characters = 0
        self.disabled = False

    def read(self, source: Source, asked_at: Span) -> None:
        self.characters += len(source.text)
        if self.characters > MAX_CHARACTERS:
            raise past_limit(asked_at, "characters in a shader and its includes", MAX_CHARACTERS)
        self.reading.append(source.name)
        branches: list[_Branch] = []
        code: list[Token] = []
        may_stumble = self.godot and ("##" in source.text or "\\\r" in source.text)
        for line in lines(source, self.godot):
            active = not branches or branches[-1].active
            if may_stumble:
                _check_line(line, active)
            if line[0].text == "#" and not self.disabled:
                self._emit(code)
                self._directive(Cursor(line, line[0].span), branches)
            elif active:
                code += line
                if self.godot:  # it expands line by line
                    self._emit(code)
        self._emit(code)
        if branches:
            raise ShaderError(branches[-1].opening, "this condition never ends.", "Close it with '#endif'.")
        self.reading.pop()

    def _emit(self, code: list[Token]) -> None:
        self.tokens += code if self.disabled else self.macros.expand(code)
        code.clear()

    def _directive(self, line: Cursor, branches: list[_Branch]) -> None:
        mark, word = line.take(), line.take()
        span = mark.span.to(word.span)
        active = not branches or branches[-1].active
        if self.godot and (active or word.text in ("elif", "else", "endif")) and word.span.start != mark.span.end:
            raise ShaderError(span, "Godot allows no space after '#'.", f"Write '#{word.text}'.")
        if self.godot:
            set_apart(word, line.token)
        if word.text in ("if", "ifdef", "ifndef"):
            taken = active and self._holds(word.text, line)
            branches.append(_Branch(span, taken, settled=taken or not active))
        elif word.text in ("elif", "else", "endif"):
            if not branches or (branches[-1].after_else and word.text != "endif"):
                raise ShaderError(span, f"this #{word.text} has no #if to belong to.")
            self._next_branch(word.text, line, branches)
        elif active:
            self._command(word.text, span, line)

    def _next_branch(self, word: str, line: Cursor, branches: list[_Branch]) -> None:
        branch = branches[-1]
        reached = len(branches) == 1 or branches[-2].active
        if word == "elif":
            evaluated = reached if self.godot else not branch.settled
            branch.active = evaluated and self._holds("if", line) and not branch.settled
        else:
            branch.active, branch.after_else = not branch.settled, True
            if reached:
                self._end(line)
        branch.settled |= branch.active
        if word == "endif":
            branches.pop()

    def _command(self, word: str, span: Span, line: Cursor) -> None:
        rest = "" if line.token.kind == "end" else line.token.span.to(line.tokens[-1].span).text
        if word == "define":
            self.macros.define(macro_name(line), line)
        elif word == "undef":
            name = macro_name(line)
            if self.godot and name.text in self.predefined:
                raise ShaderError(name.span, f"'{name.text}' is built in, and cannot be undefined.")
            self.macros.defined.pop(name.text, None)
            self._end(line)
        elif word == "include" or (word == "include_with_pragmas" and not self.godot):
            self._include(rest, line)
        elif word == "pragma":
            if self.godot and rest != "disable_preprocessor":
                raise ShaderError(span, "Godot's only pragma is 'disable_preprocessor'.", "Remove this line.")
            self.disabled = self.godot
            self.pragmas.append(tuple(rest.split()))
            if rest == "once":
                self.once.add(span.file)
        elif word == "error":
            raise ShaderError(span, f"#error {rest}")
        elif self.godot or word not in ("", "line", "warning"):
            raise ShaderError(span, f"unknown directive '#{word}'.", suggest(word, _DIRECTIVES, "Remove this line."))

    def _end(self, line: Cursor) -> None:
        if self.godot and line.token.kind != "end":
            raise line.unexpected("the end of the line")

    def _include(self, written: str, line: Cursor) -> None:
        if self.godot and any(token.kind == "string" for token in line.tokens):
            while line.token.kind != "string":  # Godot looks only for the quote
                line.take()
        span = line.token.span.to(line.tokens[-1].span)
        if line.token.kind == "string":
            name = line.take().text[1:-1]
            self._end(line)
        elif not self.godot and re.fullmatch("<.+>", written):
            name = written[1:-1]
        else:
            raise line.unexpected("a file's name in double quotes")
        if self.godot and not name.lower().endswith(".gdshaderinc") and not name.startswith("uid://"):
            raise ShaderError(span, "Godot includes only .gdshaderinc files.", "Give the file that extension.")
        if self.godot and not self.tokens:
            raise ShaderError(span, "Godot needs 'shader_type' before any include.", "Move this line below it.")
        source = self.resolve(name, span.source) if self.resolve else None
        if source is None:
            mend = "A path is relative to this file" + (", or starts with res://." if self.godot else ".")
            raise ShaderError(span, f"cannot find the include '{name}'.", mend)
        # In C, a file with an include guard may come round once more and do nothing.
        if self.reading.count(source.name) > (0 if self.godot else 1):
            raise ShaderError(span, f"'{name}' ends up including itself.", "Move what the files share to a third one.")
        if source.name in self.once:
            return
        if len(self.reading) > MAX_INCLUDE_DEPTH:
            error = ShaderError if self.godot else UnsupportedShaderError
            raise error(span, f"more than {MAX_INCLUDE_DEPTH} levels of includes, which is the limit.")
        if self.godot:
            self.once.add(source.name)
        if source.name not in self.includes:
            self.includes.append(source.name)
        self.read(source, span)

    def _holds(self, directive: str, line: Cursor) -> bool:
        if directive == "if":
            return holds(line, self.macros)
        defined = macro_name(line).text in self.macros.defined
        self._end(line)
        return defined == (directive == "ifdef")
