"""HLSL's types, and the conversions between them that it makes unasked."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from toolkit.language import nodes, tree
from toolkit.language.source import Span
from toolkit.language.tree import Expression
from toolkit.language.types import INT, SAMPLER2D, VOID, Array, Numeric, Opaque, ScalarKind, Struct, Type, parts_of

SAMPLER = Opaque("sampler")

_KINDS: dict[str, ScalarKind] = {
    **dict.fromkeys(["float", "half", "fixed", "double", "min16float", "min10float"], "float"),
    **dict.fromkeys(["int", "min16int", "min12int"], "int"),
    **dict.fromkeys(["uint", "min16uint"], "uint"),
    "bool": "bool",
}
_SHAPES = {"": (1, 1), "1": (1, 1)} | {str(size): (size, 1) for size in (2, 3, 4)}
_SHAPES |= {f"{rows}x{columns}": (columns, rows) for rows in (2, 3, 4) for columns in (2, 3, 4)}

TYPES: dict[str, Type] = {
    "void": VOID,
    **{name + suffix: Numeric(kind, *shape) for name, kind in _KINDS.items() for suffix, shape in _SHAPES.items()},
    "vector": Numeric("float", 4),
    "matrix": Numeric("float", 4, 4),
    **dict.fromkeys(["sampler2D", "sampler2D_half", "sampler2D_float", "Texture2D"], SAMPLER2D),
    **dict.fromkeys(["samplerCUBE", "TextureCube"], Opaque("samplerCube")),
    **dict.fromkeys(["sampler3D", "Texture3D"], Opaque("sampler3D")),
    "Texture2DArray": Opaque("sampler2DArray"),
    **dict.fromkeys(["SamplerState", "SamplerComparisonState", "sampler"], SAMPLER),
}

_RANKS: list[ScalarKind] = ["bool", "int", "uint", "float"]


def common(types: Sequence[Type], at_least: ScalarKind = "bool") -> Numeric | None:
    """The type in which values meet: the highest kind, and the smallest shape that is not a scalar."""
    numbers = [type for type in types if isinstance(type, Numeric)]
    return _common(at_least, *numbers) if len(numbers) == len(types) else None


@lru_cache(maxsize=1024)
def _common(at_least: ScalarKind, *numbers: Numeric) -> Numeric | None:
    shapes = [type for type in numbers if not type.is_scalar]
    if len({shape.is_matrix for shape in shapes}) > 1:
        return None
    kind = max([at_least, *(type.kind for type in numbers)], key=_RANKS.index)
    return Numeric(kind, min((s.size for s in shapes), default=1), min((s.vectors for s in shapes), default=1))


def cost(type: Type, to: Type) -> int | None:
    """How bad a conversion is, for choosing among overloads; None if there is none."""
    if type == to:
        return 0
    if not isinstance(type, Numeric) or not isinstance(to, Numeric):
        return None
    change = 0 if type.kind == to.kind else 1 if _RANKS.index(to.kind) > _RANKS.index(type.kind) else 2
    if type.of(to.kind) == to:
        return change
    if type.is_scalar:
        return change + 10
    shrinks = to.is_scalar or (type.is_matrix == to.is_matrix and to.size <= type.size and to.vectors <= type.vectors)
    return change + 100 if shrinks else None


def reshape(value: Expression, to: Numeric) -> Expression:
    """Spreads a scalar or cuts off the surplus, and converts. `cost` must allow it."""
    if value.type == to:
        return value
    type = nodes.numeric(value)
    if type.is_scalar and not to.is_scalar:
        return tree.Construct(to, value.span, (nodes.convert(value, to.kind),))
    if type.of(to.kind) != to and to.is_matrix:
        value = nodes.resize_matrix(value, to.of(type.kind), value.span)
    elif type.of(to.kind) != to:
        value = nodes.swizzle(nodes.matrix_vector(value, 0) if type.is_matrix else value, range(to.size), value.span)
    return nodes.convert(value, to.kind)


def operand(value: Expression, of: Numeric) -> Expression:
    """The value for an operation on each component of that type, where a scalar may stay one."""
    return nodes.convert(value, of.kind) if nodes.numeric(value).is_scalar else reshape(value, of)


def scalars(value: Expression) -> Iterator[Expression]:
    """Each number in a value that may be mentioned many times."""
    span = value.span
    match value.type:
        case Struct(fields=fields):
            parts: list[Expression] = [tree.Member(field.type, span, value, field.name) for field in fields]
        case Array(element, length):
            parts = [tree.Index(element, span, value, tree.Literal(INT, span, index)) for index in range(length)]
        case Numeric(vectors=vectors) if vectors > 1:
            parts = [nodes.matrix_vector(value, index) for index in range(vectors)]
        case Numeric(size=size) if size > 1:
            parts = [nodes.swizzle(value, [index], span) for index in range(size)]
        case _:
            yield value
            return
    for part in parts:
        yield from scalars(part)


def is_numbers(type: Type) -> bool:
    """Whether it holds no texture or sampler."""
    if isinstance(type, Array):
        return is_numbers(type.element)
    return all(map(is_numbers, parts_of(type))) if isinstance(type, Struct) else isinstance(type, Numeric)


def assemble(type: Type, numbers: Iterator[Expression], span: Span) -> Expression:
    """A value of any type that `is_numbers`, from its scalars in order."""
    if isinstance(type, Array | Struct):
        return tree.Construct(type, span, tuple([assemble(part, numbers, span) for part in parts_of(type)]))
    assert isinstance(type, Numeric)
    parts = [nodes.convert(next(numbers), type.kind) for _ in range(type.components)]
    return parts[0] if type.is_scalar else tree.Construct(type, span, tuple(parts))
