"""Defines macros and expands them. Godot's rules are stricter than C's; `godot` chooses them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from toolkit.language.cursor import MAX_NESTING, Cursor
from toolkit.language.lexer import Token, code_tokens
from toolkit.language.source import ShaderError, Source, Span, UnsupportedShaderError, past_limit

MAX_EXPANSION = 250_000  # tokens, from all the macros of a shader together
MAX_PASTED = 1024  # characters in a token made by ##
MAX_USES_IN_LINE = 49  # of one macro; this limit is Godot's own

# A token, and the macros that it came out of, which do not expand again inside it.
_Marked = tuple[Token, frozenset[str]]


@dataclass(frozen=True)
class Macro:
    parameters: tuple[str, ...] | None
    body: tuple[Token, ...]


def words(text: str) -> tuple[Token, ...]:
    return tuple(code_tokens(Source("<macro>", text)))


def macro_name(line: Cursor) -> Token:
    return line.expect_kind("name", "a macro's name")


def set_apart(word: Token, following: Token) -> None:
    """In a directive, Godot reads a word up to the next space or one of ( ) , ;"""
    if following.span.start == word.span.end and following.text not in ("(", ")", ",", ";", ""):
        raise ShaderError(following.span, f"Godot needs a space after '{word.text}'.", "Add one.")


class Macros:
    def __init__(self, godot: bool) -> None:
        self.godot = godot
        self.defined: dict[str, Macro] = {}
        self.expanded = 0

    def define(self, name: Token, line: Cursor) -> None:
        """Reads what follows `#define NAME`."""
        if self.godot:
            if name.text in self.defined:
                mend = f"Write '#undef {name.text}' first."
                raise ShaderError(name.span, f"the macro '{name.text}' is already defined.", mend)
            set_apart(name, line.token)
        parameters = None
        if line.token.text == "(" and line.token.span.start == name.span.end:
            line.take()
            read = line.separated if self.godot else line.listed  # Godot wants at least one
            parameters = tuple(read(lambda: self._parameter(line), ")"))
        body = tuple(line.tokens[line.position : -1])
        if body and "##" in (body[0].text, body[-1].text):
            raise ShaderError(name.span, "'##' needs something on both sides.")
        self.defined[name.text] = Macro(parameters, body)

    def _parameter(self, line: Cursor) -> str:
        if line.token.text == "." and not self.godot:
            raise UnsupportedShaderError(line.token.span, "macros with '...' are not supported.")
        return line.expect_kind("name", "a parameter's name").text

    def expand(self, tokens: Sequence[Token]) -> Sequence[Token]:
        """What a macro's body supplies takes the span of the macro's use, so that errors point there."""
        uses = [token.text for token in tokens if token.text in self.defined]
        if not uses:
            return tokens
        name, count = Counter(uses).most_common(1)[0]
        if self.godot and count > MAX_USES_IN_LINE:
            message = f"Godot expands '{name}' at most {MAX_USES_IN_LINE} times in one line."
            raise ShaderError(tokens[0].span, message, "Break the line.")
        return [token for token, _ in self._expand([(token, frozenset()) for token in tokens], 0)]

    def _expand(self, tokens: list[_Marked], depth: int) -> list[_Marked]:
        done = []
        ahead = tokens[::-1]
        while ahead:
            token, inside = marked = ahead.pop()
            macro = self.defined.get(token.text)
            if macro is None:
                done.append(marked)
                continue
            uncalled = macro.parameters is not None and not (ahead and ahead[-1][0].text == "(")
            if self.godot and token.text in inside:
                raise ShaderError(token.span, f"the macro '{token.text}' expands to itself.", "Give it another name.")
            if self.godot and uncalled:
                raise ShaderError(token.span, f"the macro '{token.text}' needs arguments.")
            if token.text in inside or uncalled:
                done.append(marked)
                continue
            if depth + len(inside) > MAX_NESTING:
                raise past_limit(token.span, "levels of macros", MAX_NESTING)
            arguments = {} if macro.parameters is None else self._arguments(token, macro.parameters, ahead)
            ahead += reversed(self._substitute(macro, arguments, token.span, inside | {token.text}, depth))
        return done

    def _arguments(self, name: Token, parameters: tuple[str, ...], ahead: list[_Marked]) -> dict[str, list[_Marked]]:
        ahead.pop()
        arguments: list[list[_Marked]] = [[]]
        level = 0
        while ahead and (level or ahead[-1][0].text != ")"):
            marked = ahead.pop()
            level += {"(": 1, ")": -1}.get(marked[0].text, 0)
            if marked[0].text == "," and not level:
                arguments.append([])
            else:
                arguments[-1].append(marked)
        if not ahead:
            mend = "Godot needs them all on one line." if self.godot else "Add the missing ')'."
            raise ShaderError(name.span, f"the arguments of the macro '{name.text}' never end.", mend)
        ahead.pop()
        self._spend(sum(map(len, arguments)), name.span)
        if not parameters and arguments == [[]]:
            return {}
        if len(arguments) != len(parameters) or (self.godot and not all(arguments)):
            raise ShaderError(
                name.span, f"wrong number of arguments for the macro {name.text}({', '.join(parameters)})."
            )
        return dict(zip(parameters, arguments, strict=True))

    def _substitute(
        self, macro: Macro, arguments: dict[str, list[_Marked]], use: Span, inside: frozenset[str], depth: int
    ) -> list[_Marked]:
        result: list[_Marked] = []
        texts = ["", *(token.text for token in macro.body), ""]
        joinable = False  # the left side of a ## may be an empty argument
        for token, before, after in zip(macro.body, texts, texts[2:], strict=False):
            if token.text == "##":
                continue
            if token.text not in arguments:
                piece = [(Token(token.kind, token.text, use), inside)]
            elif "##" in (before, after):
                piece = arguments[token.text]
            else:
                piece = self._expand(arguments[token.text], depth + 1)
            self._spend(len(piece), use)
            if before == "##" and joinable and piece:
                text = result.pop()[0].text + piece[0][0].text
                if len(text) > MAX_PASTED:
                    raise past_limit(use, "characters in a name made by ##", MAX_PASTED)
                piece = [(Token(new.kind, new.text, use), inside) for new in words(text)] + piece[1:]
            joinable = bool(piece) or (before == "##" and joinable and bool(result))
            result += piece
        return result

    def _spend(self, tokens: int, use: Span) -> None:
        self.expanded += tokens + 1
        if self.expanded > MAX_EXPANSION:
            raise past_limit(use, "tokens from macros", MAX_EXPANSION)
