"""Shader values over many lanes at once.

A scalar is (lanes,), a vector (size, lanes) and a matrix (vectors, size, lanes). `lanes` is 1 for a value that is
the same everywhere. An array is a tuple, a struct a dict and a sampler a Texture. No value is ever changed in place.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from toolkit.arrays import Bools, Ints
from toolkit.emulator.masks import EVERY
from toolkit.language.types import Array, Numeric, Struct, Type

Value = Any
Lanes = NDArray[Any]
Step = str | tuple[int, ...] | Lanes  # into a value: a member, a swizzle or an index

DTYPES = {"bool": np.bool_, "int": np.int32, "uint": np.uint32, "float": np.float32}


@cache
def shape(type: Numeric) -> tuple[int, ...]:
    """Without the lanes."""
    return (type.vectors, type.size) if type.is_matrix else () if type.is_scalar else (type.size,)


@lru_cache(maxsize=256)
def zero(type: Type) -> Value:
    match type:
        case Numeric():
            return np.broadcast_to(DTYPES[type.kind](0), (*shape(type), 1))  # read-only, since it is shared
        case Array():
            return (zero(type.element),) * type.length
        case Struct():
            return {field.name: zero(field.type) for field in type.fields}
    return None


def constant(type: Type, numbers: ArrayLike) -> Value:
    """The same value in every lane, from all its components in order."""
    if isinstance(type, Array):
        return tuple(constant(type.element, part) for part in np.reshape(numbers, (type.length, -1)))
    assert isinstance(type, Numeric)
    return np.asarray(numbers).astype(DTYPES[type.kind]).reshape(*shape(type), 1)


def floats(numbers: ArrayLike) -> Lanes:
    """A float, a vector or a matrix of vectors that is the same in every lane."""
    return np.asarray(numbers, np.float32)[..., None]


ZERO, ONE = floats(0), floats(1)


def cast(value: Lanes, type: Type) -> Lanes:
    assert isinstance(type, Numeric)
    if value.shape[:-1] == shape(type):
        return value.astype(DTYPES[type.kind], copy=False)
    spread: Lanes = np.empty((*shape(type), value.shape[-1]), DTYPES[type.kind])
    spread[...] = value
    return spread


def each(change: Callable[..., Value], first: Value, *others: Value) -> Value:
    """Applies `change` to the matching numeric parts of values of one type."""
    if isinstance(first, np.ndarray):
        return change(first, *others)
    if isinstance(first, tuple):
        return tuple(each(change, *parts) for parts in zip(first, *others, strict=True))
    if isinstance(first, dict):
        return {name: each(change, part, *(other[name] for other in others)) for name, part in first.items()}
    return first


def leaves(value: Value) -> list[Lanes]:
    """The numeric parts of a value."""
    if isinstance(value, tuple | dict):
        return [leaf for part in (value.values() if isinstance(value, dict) else value) for leaf in leaves(part)]
    return [value] if isinstance(value, np.ndarray) else []


def agree(a: Value, b: Value) -> bool:
    """Whether two values are the same, bit for bit. Of two dicts, only the keys that both have count."""
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return (a.shape, a.dtype) == (b.shape, b.dtype) and a.tobytes() == b.tobytes()
    if isinstance(a, dict) and isinstance(b, dict):
        return all(agree(a[key], b[key]) for key in a.keys() & b.keys())
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(agree, a, b))
    return a is b


def choose(mask: Bools, chosen: Value, other: Value) -> Value:
    return each(lambda a, b: a if a is b else np.where(mask, a, b), chosen, other)


def widen(value: Lanes, lanes: int) -> Lanes:
    return value if value.shape[-1] == lanes else np.broadcast_to(value, (*value.shape[:-1], lanes))


def join(*parts: Lanes) -> Lanes:
    """One vector from scalars and vectors."""
    rows = [row for part in parts for row in (part if part.ndim > 1 else (part,))]
    joined = np.empty((len(rows), max(map(len, rows))), parts[0].dtype)
    for at, row in enumerate(rows):
        joined[at] = row
    return joined


def stack(parts: Sequence[Lanes]) -> Lanes:
    return np.stack(np.broadcast_arrays(*parts))


def part_at(whole: Value, step: Step) -> Value:
    if isinstance(step, tuple):
        return whole[_rows(step)]
    return whole[step] if isinstance(step, str) else _element(whole, step)


@cache
def _rows(swizzle: tuple[int, ...]) -> int | slice | Ints:
    """A slice where one will do, since that copies nothing."""
    first, last = swizzle[0], swizzle[-1]
    if len(swizzle) == 1:
        return first
    return slice(first, last + 1) if swizzle == tuple(range(first, last + 1)) else np.array(swizzle)


def stored(whole: Value, path: tuple[Step, ...], value: Value, mask: Bools) -> Value:
    """`whole` with `value` at the end of `path`, in the lanes of `mask`."""
    if not path:
        return value if mask is EVERY else choose(mask, value, whole)
    step = path[0]
    part = stored(part_at(whole, step), path[1:], value, mask)
    if isinstance(step, tuple):
        return _with_components(whole, step, part)
    return {**whole, step: part} if isinstance(step, str) else _with_element(whole, step, part)


def _element(whole: Value, index: Ints) -> Value:
    """`whole[index]`, lane by lane. An index out of range, which no engine defines, reads the nearest element."""
    if len(index) == 1:
        return whole[min(max(int(index[0]), 0), len(whole) - 1)]
    index = np.clip(index, 0, len(whole) - 1)
    low, high = int(index.min()), int(index.max())
    if low == high:
        return whole[low]

    def gather(*options: Lanes) -> Lanes:
        table = stack(options)
        return np.asarray(np.take_along_axis(table, (index - low).reshape(*[1] * (table.ndim - 1), -1), 0)[0])

    return each(gather, *whole[low : high + 1])


def _with_element(whole: Value, index: Ints, part: Value) -> Value:
    """`whole` after `whole[index] = part`. An index out of range stores nothing."""
    parts = list(whole)
    for at in set(index.tolist()):
        if 0 <= at < len(parts):
            parts[at] = part if len(index) == 1 else choose(index == at, part, parts[at])
    return tuple(parts) if isinstance(whole, tuple) else stack(parts)


def _with_components(vector: Lanes, indices: tuple[int, ...], part: Lanes) -> Lanes:
    changed = vector.repeat(part.shape[-1], -1) if vector.shape[-1] == 1 else vector.copy()
    changed[_rows(indices)] = part
    return changed
