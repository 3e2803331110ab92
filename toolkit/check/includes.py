"""An include file that no shader includes. Only an error that no shader could mend counts against it."""

import re
from collections.abc import Iterator
from pathlib import Path

from toolkit.check.game import Game, read_source
from toolkit.language.godot import check_godot
from toolkit.language.godot.shader_types import shader_types
from toolkit.language.source import LocatedError, ShaderError, Source, UnknownNameError

HOST = "a shader"
CONDITION = re.compile(r"(?m)^[ \t]*#(?:(?:if|ifdef|ifndef|elif)\b(.*)|error\b)")
COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
FUNCTION = re.compile(r"\b(?!else\b)\w++\s++\w++\s*+\([^()]*+\)\s*\{")
BUILT_IN_MACROS = re.compile(r"defined|CURRENT_RENDERER|RENDERER_\w+")


def check_alone(path: Path, game: Game) -> str:
    """Raises ShaderError if the include is broken. Where it needs a shader to tell, gives a note that says so."""
    source, errors = read_source(path), []

    def include(name: str, including: Source) -> Source | None:
        return source if including.name == HOST else game.include(name, including)

    for host in _hosts(source.text):
        try:
            check_godot(Source(HOST, host), 4, include, next(iter(game.renderers)))
            return ""
        except LocatedError as error:
            errors.append(error)
    if any(error.file not in (source.name, HOST) for error in errors):
        return "No checked shader includes it, so it is checked only up to its own includes."
    # The host that suits it best gets furthest.
    furthest = max(errors, key=lambda each: (each.file != HOST, each.span.start, not _may_be_declared(each)))
    if furthest.span.start < _first_open_question(source.text) and not _may_be_declared(furthest):
        raise furthest
    return f"No checked shader includes it, and line {furthest.line} may depend on one, so the rest is not checked."


def _hosts(text: str) -> Iterator[str]:
    """An include may stand among the declarations or, if it defines no function, in one."""
    line = '#include "it.gdshaderinc"\n'
    yield from (f"shader_type {name};\n{line}" for name in shader_types(4))
    if FUNCTION.search(COMMENT.sub("", text)):
        return
    for name, type in shader_types(4).items():
        yield from (f"shader_type {name};\nvoid {stage}() {{\n{line}}}" for stage in type.stages if stage.isalpha())
    yield f"shader_type spatial;\nfloat f() {{\n{line}return 0.0;\n}}"


def _may_be_declared(error: LocatedError) -> bool:
    """Whether the error is at a name, or a likely macro, that a shader could declare."""
    is_macro = re.fullmatch(r"[A-Z][A-Z0-9_]+", error.span.text)
    return isinstance(error, UnknownNameError) or not isinstance(error, ShaderError) or bool(is_macro)


def _first_open_question(text: str) -> int:
    """The start of the first declaration that asks about a macro that the text does not define, or has an #error."""
    defined = set(re.findall(r"#define\s+(\w+)", text))
    for condition in CONDITION.finditer(text):
        names = set(re.findall(r"\b[A-Za-z_]\w*", COMMENT.sub("", condition[1] or ""))) - defined
        if condition[1] is None or not all(map(BUILT_IN_MACROS.fullmatch, names)):
            return _last_declaration_end(text[: condition.start()])
    return len(text) + 1


def _last_declaration_end(text: str) -> int:
    depth = end = 0
    for mark in re.finditer("[{};]", text):
        depth += (mark[0] == "{") - (mark[0] == "}")
        end = end if depth else mark.end()
    return end
