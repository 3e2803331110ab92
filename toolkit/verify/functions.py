"""Tells which of a shader's functions an edit has changed, and what each of them depends on."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from toolkit.language import tree
from toolkit.language.flow import children
from toolkit.language.types import Array, Struct, Type

Signature = tuple[str, Hashable]  # the name, then the types: it is the same in two texts of a shader
OUTSIDE = ("uniform", "varying", "builtin")


@dataclass(frozen=True, eq=False)
class Outline:
    """One function, apart from its layout and the names of its locals."""

    function: tree.Function
    code: tuple[Hashable, ...]
    calls: frozenset[Signature]
    inputs: frozenset[tuple[str, Hashable]]  # the uniforms, varyings and built-in variables that it names
    numbers: frozenset[float]


Outlines = dict[Signature, Outline]


def signature(function: tree.Function) -> Signature:
    slots = tuple((each.storage, _layout(each.type)) for each in function.parameters)
    return function.name, (_layout(function.returns), slots)


def outlines(program: tree.Program, entries: Iterable[str]) -> Outlines:
    """The entry points and all that they call, each after those that it calls."""
    constants = {declared.variable: declared.value for declared in program.globals}
    found: Outlines = {}

    def add(function: tree.Function) -> Signature:
        if (key := signature(function)) in found:
            return key
        code: list[Hashable] = []
        calls, inputs, numbers = set(), set(), set()
        locals_ = {each: place for place, each in enumerate(function.parameters)}

        def walk(part: object) -> None:
            if isinstance(part, tree.Function):
                calls.add(called := add(part))
                code.append(called)
            elif isinstance(part, tree.Variable):
                if part.storage in OUTSIDE:
                    inputs.add((part.name, _layout(part.type)))
                code.append(part.name if part.storage in OUTSIDE else locals_.setdefault(part, len(locals_)))
                walk(constants.get(part))
            elif isinstance(part, tree.Node):
                code.append((type(part).__name__, _layout(part.type) if isinstance(part, tree.Expression) else None))
                walk(children(part))  # type: ignore[arg-type]
            elif isinstance(part, tuple):
                code.append(len(part))
                for each in part:
                    walk(each)
            else:
                code.append(part)
                if isinstance(part, float):
                    numbers.add(part)

        walk(function.body)
        found[key] = Outline(function, tuple(code), frozenset(calls), frozenset(inputs), frozenset(numbers))
        return key

    for name in entries:
        if name in program.functions:
            add(program.functions[name])
    return found


def within(functions: Outlines, key: Signature) -> set[Signature]:
    """The function, and all that it leads to."""
    found, waiting = set(), {key}
    while waiting:
        found |= waiting
        waiting = {called for each in waiting for called in functions[each].calls} - found
    return found


def inputs_of(functions: Outlines, key: Signature) -> set[tuple[str, Hashable]]:
    return {name for each in within(functions, key) for name in functions[each].inputs}


def _layout(type: Type) -> Hashable:
    """Each text has struct types of its own, so they are told by their fields."""
    if isinstance(type, Struct):
        return tuple((field.name, _layout(field.type)) for field in type.fields)
    return (_layout(type.element), type.length) if isinstance(type, Array) else type
