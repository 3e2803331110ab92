"""Walks the checked tree, and finds what is read before it is set."""

from collections.abc import Iterator

from toolkit.language import tree
from toolkit.language.source import Span
from toolkit.language.types import Struct

Runnable = tree.Statement | tree.Expression
Unset = set[tuple[tree.Variable, str]]  # variables, each with a field's name or with ""


def children(node: Runnable | tree.Case) -> tuple[object, ...]:
    return tuple(value for name, value in vars(node).items() if name not in ("span", "type"))


def nodes_of(part: object) -> Iterator[Runnable]:
    """Each statement and expression within, the inner ones first."""
    found: list[Runnable] = []
    waiting = [part]
    while waiting:
        part = waiting.pop()
        if isinstance(part, (tree.Expression, tree.Statement)):
            found.append(part)
            waiting += vars(part).values()
        elif type(part) is tuple:  # which a span or a type is not
            waiting += part
        elif isinstance(part, tree.Case):
            waiting += part.body
    return reversed(found)


def unset_reads(part: object, unset: Unset) -> Iterator[tuple[Span, str]]:
    """Where some way through the code reads a variable or a field that it has not set. Loops are taken to run."""
    match part:
        case tree.Declare(variable=variable, value=None):
            unset |= {
                (variable, name) for name in (variable.type.members if isinstance(variable.type, Struct) else [""])
            }
        case tree.If():
            yield from unset_reads(part.condition, unset)
            then, otherwise = set(unset), set(unset)
            yield from (*unset_reads(part.then, then), *unset_reads(part.otherwise, otherwise))
            unset &= then | otherwise
        case tree.Switch():
            ways = [set(unset) for _ in part.cases]
            for case, way in zip(part.cases, ways, strict=True):
                yield from unset_reads(tuple(step for step in case.body if not isinstance(step, tree.Jump)), way)
            if any(case.label is None for case in part.cases):
                unset &= set().union(*(way for case, way in zip(part.cases, ways, strict=True) if case.body))
        case tree.Return() | tree.Jump():
            yield from unset_reads(children(part), unset)
            unset.clear()
        case tree.Assign():
            yield from unset_reads(part.value, unset)
            unset -= _named(part.target, unset)
        case tree.Call():
            for argument, slot in zip(part.arguments, part.function.parameters, strict=True):
                yield from unset_reads(argument, unset) if "out" not in slot.storage else ()
                unset -= _named(argument, unset)
        case tree.Builtin(name="modf" | "frexp"):
            unset -= _named(part.arguments[1], unset)
        case tree.Name() | tree.Member(base=tree.Name()):
            for name in sorted(f"{each.name}.{field}" for each, field in _named(part, unset)):
                yield part.span, name.rstrip(".")
        case tuple():
            for each in part:
                yield from unset_reads(each, unset)
        case tree.Statement() | tree.Expression() | tree.Case():
            yield from unset_reads(children(part), unset)


def _named(target: tree.Expression, unset: Unset) -> Unset:
    """Those of the unset parts that an expression such as surface.albedo.r stands for."""
    field = None
    while isinstance(target, tree.Swizzle | tree.Member | tree.Index):
        target, field = target.base, target.name if isinstance(target, tree.Member) else None
    return {
        one for one in unset if isinstance(target, tree.Name) and one[0] is target.variable and field in (None, one[1])
    }
