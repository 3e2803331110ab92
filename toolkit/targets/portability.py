"""Compiles a project's effect for each target, and reports what goes wrong at the effect's own file and line."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from toolkit.effects.code import BASE, MAIN, EffectError
from toolkit.effects.effect import MANIFEST, Effect
from toolkit.effects.manifest import key_span
from toolkit.effects.rules import check_text
from toolkit.language import tree
from toolkit.language.flow import Runnable, nodes_of, unset_reads
from toolkit.language.godot import check_godot
from toolkit.language.source import LocatedError, Source, Span
from toolkit.targets import find_target, is_unity
from toolkit.targets.base import Asset
from toolkit.targets.godot.shaders import reference_text
from toolkit.targets.unity.properties import keywords_of

MARK = re.compile(r"//@(.+):(\d+)$")
LEAVE_OUT = f"Write it another way, or leave that engine out of targets in {MANIFEST}."


@cache
def reference_program(effect: Effect, constants: tuple[tuple[str, object], ...] = ()) -> tree.Program:
    """The effect alone. `own_span` gives the place in its files for any place in this."""
    return check_godot(Source("reference", reference_text(_marked(effect, dict(constants)))))


def compile_for(effect: Effect, target: str) -> None:
    """With no target, it checks what holds for all."""
    if not target:
        check_text(effect)
        with _located(effect, ""):
            program = reference_program(effect)
        for function in program.functions.values():
            for span, name in unset_reads(
                function.body, {(one, "") for one in function.parameters if one.storage == "out"}
            ):
                cause = f"'{name}' is used here, but may not have been set."
                raise EffectError(own_span(effect, span), cause, "Give it a value first: a GPU leaves anything in it.")
    elif is_unity(target):
        from toolkit.emulator.unity.programs import UnityShader
        from toolkit.targets.unity.reading import check_passes

        for node in nodes_of(tuple(function.body for function in reference_program(effect).functions.values())):
            if slip := _not_in_hlsl(node):
                raise EffectError(own_span(effect, node.span), f"this does not carry over to {target}.", slip)
        with _located(effect, target):
            shader = UnityShader(
                Path("effect.shader"), target == "unity-urp", find_target(target).shaders(_marked(effect))
            )
            check_passes(shader, frozenset(keywords_of(effect).values()))
    else:
        with _located(effect, target):
            text, *_ = find_target(target).shaders(_marked(effect)).values()
            for error in check_godot(Source(target, text), int(target[-1])).miscompiled:
                raise error


def _not_in_hlsl(node: Runnable) -> str:
    if isinstance(node, tree.Builtin) and node.name == "identical":
        return "HLSL compares each component apart. Use distance(a, b) == 0.0."
    if isinstance(node, tree.Construct) and not hasattr(node.type, "kind"):
        return "HLSL has no constructor for a struct or an array. Declare it, then set each part."
    if isinstance(node, tree.Conditional) and any(isinstance(part, tree.Assign) for part in nodes_of(node)):
        return "HLSL works out both sides of a ?:. Use if."
    ends = (case.body[-1] for case in node.cases if case.body) if isinstance(node, tree.Switch) else ()
    if not all(isinstance(end, tree.Jump | tree.Return) for end in ends):
        return "In HLSL each case must end in break or return."
    return ""


def own_span(effect: Effect, span: Span) -> Span:
    """The place in the effect's files that gave rise to one in a shader that was made from its marked text."""
    name = span.text.removesuffix("_")
    if mark := MARK.search(span.source.text[span.start :].partition("\n")[0]):
        source = effect.files[mark[1]]
        start = sum(len(line) + 1 for line in source.text.split("\n")[: int(mark[2]) - 1])
        line = source.text[start:].partition("\n")[0]
        if span.source.text.startswith(line, span.start - span.column + 1):  # nothing in the line was renamed
            return Span(source, start + span.column - 1, start + span.column - 1 + len(span.text.partition("\n")[0]))
        found = re.search(rf"(?<!\w){re.escape(name)}", line) or re.search(r"\S.*|", line.rstrip())
        return Span(source, start + found.start(), start + found.end()) if found else Span(source, start, start)
    keys = {key: f"parameters.{row.name}" for row in effect.parameters for key in (row.name, row.property_name)}
    keys |= {key: f"maps.{image.name}" for image in effect.maps for key in (image.name, image.unity_name)}
    if name in keys:
        return key_span(effect.files[MANIFEST], keys[name])
    # What is left open, such as a brace, shows only in the wrapper's text after the effect's own.
    tokens = effect.code.declarations.get(name, effect.code.tokens[-2:])
    return tokens[1].span if len(tokens) > 1 else Span(effect.code.sources[-1], 0, 0)


def _marked(effect: Effect, values: Mapping[str, object] = {}) -> Asset:
    """Each line of its code ends in a comment that says where it is from. No translation drops those."""

    def marked(key: str, source: Source) -> Source:
        lines = (f"{line} //@{key}:{number}\n" for number, line in enumerate(source.text.split("\n"), 1))
        return Source(source.name, "".join(lines)) if key.endswith(".glsl") else source

    files = {key: marked(key, source) for key, source in effect.files.items()}
    return Asset("effect", "", replace(effect, files=files), {**effect.defaults, **values}, {})


@contextmanager
def _located(effect: Effect, target: str) -> Iterator[None]:
    try:
        yield
    except LocatedError as error:
        span, cause, hint = own_span(effect, error.span), re.sub(r", on line \d+", "", error.cause), error.hint
        name, is_include = span.text, span.source not in map(effect.files.get, (MANIFEST, MAIN, BASE))
        is_own = name in effect.defaults or any(name == image.name for image in effect.maps)
        if is_own and is_include and error.span.text.endswith("_"):
            cause, hint = f"an include cannot read '{name}', since effects share it.", "Pass it in as an argument."
        elif is_own and cause.endswith("already defined."):
            cause, hint = f"'{name}' is a name in {MANIFEST} already.", "Give the variable another."
        elif target:
            cause, hint = f"this does not carry over to {target}: {cause}", f"{hint} {LEAVE_OUT}".lstrip()
        raise EffectError(span, cause, hint) from error
