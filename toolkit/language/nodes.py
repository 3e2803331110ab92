"""Builds and inspects pieces of the checked tree, for operands that are already known to fit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from toolkit.language import tree
from toolkit.language.constants import cast
from toolkit.language.source import Span
from toolkit.language.tree import Expression, Scalar
from toolkit.language.types import BOOL, FLOAT, INT, UINT, Numeric, ScalarKind

_SCALARS = {type.kind: type for type in (BOOL, INT, UINT, FLOAT)}


def numeric(value: Expression) -> Numeric:
    assert isinstance(value.type, Numeric)
    return value.type


def literal(value: Scalar, kind: ScalarKind, span: Span) -> tree.Literal:
    return tree.Literal(_SCALARS[kind], span, cast(value, kind))


def convert(value: Expression, kind: ScalarKind) -> Expression:
    if numeric(value).kind == kind:
        return value
    if isinstance(value, tree.Literal):
        return literal(value.value, kind, value.span)
    return tree.Convert(numeric(value).of(kind), value.span, value)


def swizzle(vector: Expression, indices: Sequence[int], span: Span) -> Expression:
    return tree.Swizzle(Numeric(numeric(vector).kind, len(indices)), span, vector, tuple(indices))


def matrix_vector(matrix: Expression, index: int) -> Expression:
    kind, size, _ = numeric(matrix)
    return tree.Index(Numeric(kind, size), matrix.span, matrix, tree.Literal(INT, matrix.span, index))


def resize_matrix(matrix: Expression, to: Numeric, span: Span) -> Expression:
    """The top left of a matrix, padded from the identity."""
    steps: list[Expression] = []
    matrix = reusable(matrix, steps)
    _, size, vectors = numeric(matrix)
    parts: list[Expression] = []
    for index in range(to.vectors):
        kept = min(size, to.size) if index < vectors else 0
        if kept:
            parts.append(swizzle(matrix_vector(matrix, index), range(kept), span))
        parts += [literal(index == other, to.kind, span) for other in range(kept, to.size)]
    return after(steps, tree.Construct(to, span, tuple(parts)))


def temporary(value: Expression, steps: list[Expression]) -> Expression:
    """A variable that holds the value once `steps`, to which this adds, have run."""
    name = tree.Name(value.type, value.span, tree.Variable("<temporary>", value.type, "local", value.span))
    steps.append(tree.Assign(value.type, value.span, name, value))
    return name


def reusable(value: Expression, steps: list[Expression]) -> Expression:
    """The value in a form that may be mentioned many times without being worked out again."""
    return value if isinstance(value, tree.Name | tree.Literal) else temporary(value, steps)


def reusable_target(target: Expression, steps: list[Expression]) -> Expression:
    """The same for a place that is both read and written, as in `a[i++] += 1`."""
    if not isinstance(target, tree.Part):
        return target
    target = replace(target, base=reusable_target(target.base, steps))
    if isinstance(target, tree.Index) and any(isinstance(node, tree.Assign | tree.Call) for node in walk(target.index)):
        return replace(target, index=temporary(target.index, steps))
    return target


def after(steps: Sequence[Expression], value: Expression) -> Expression:
    return tree.Sequence(value.type, value.span, (*steps, value)) if steps else value


def path(target: Expression) -> list[Expression]:
    """From `a.b[i].x` back to `a`."""
    chain = [target]
    while isinstance(chain[-1], tree.Part):
        chain.append(chain[-1].base)
    return chain


def operands(expression: Expression) -> Iterator[Expression]:
    for value in vars(expression).values():
        for item in value if type(value) is tuple else (value,):
            if isinstance(item, Expression):
                yield item


def walk(expression: Expression) -> Iterator[Expression]:
    """The expression and all that is in it."""
    waiting = [expression]
    while waiting:
        yield (node := waiting.pop())
        waiting += operands(node)
