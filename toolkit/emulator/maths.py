"""The operators, and the built-in functions that only compute, with GLSL's meanings."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from toolkit.emulator.values import DTYPES, Lanes, Value, join, leaves, stack
from toolkit.language import constants
from toolkit.language.types import ScalarKind


def convert(x: Lanes, kind: ScalarKind) -> Lanes:
    if kind == "uint" and x.dtype.kind == "f":
        x = x.astype(np.int64)  # NumPy's direct cast depends on the processor
    return x.astype(DTYPES[kind], copy=False)


def _divide(a: Lanes, b: Lanes) -> Value:
    return a / b if a.dtype.kind == "f" else (a - np.fmod(a, b)) // b


def _shift(shift: np.ufunc) -> Callable[[Lanes, Lanes], Lanes]:
    return lambda a, bits: shift(a, (bits & 31).astype(a.dtype))


UNARY: dict[str, Callable[[Lanes], Lanes]] = {"-": np.negative, "!": np.logical_not, "~": np.invert}
# Python's own operators suit arrays as they do constants, but for these.
BINARY: dict[str, Callable[[Lanes, Lanes], Lanes]] = constants.BINARY | {
    "/": _divide,
    "%": np.fmod,
    "<<": _shift(np.left_shift),
    ">>": _shift(np.right_shift),
    "&&": np.logical_and,
    "||": np.logical_or,
}


def _clamp(x: Lanes, low: Value, high: Value) -> Value:
    return np.fmin(np.fmax(x, low), high)  # as on a GPU, a NaN gives way to the bound


def _smoothstep(low: Lanes, high: Lanes, x: Lanes) -> Value:
    t = _clamp((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def _pow(x: Lanes, y: Lanes) -> Value:
    """GPUs go through the logarithm, so a negative base gives NaN, unless the compiler multiplies instead."""
    if y.size == 1 and y.item() in (1, 2, 3, 4):
        return x if y.item() == 1 else x * _pow(x, y - 1)
    return np.where(x < 0, np.nan, np.power(np.abs(x), y))


def dot(a: Lanes, b: Lanes) -> Value:
    product = a * b
    return product if product.ndim == 1 else product.sum(0, product.dtype)


def _length(x: Lanes) -> Value:
    return np.abs(x) if x.ndim == 1 else np.sqrt(dot(x, x))


def cross(a: Lanes, b: Lanes) -> Lanes:
    return join(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def _refract(incident: Lanes, normal: Lanes, eta: Lanes) -> Value:
    cosine = dot(normal, incident)
    k = 1 - eta * eta * (1 - cosine * cosine)
    return np.where(k < 0, 0, eta * incident - (eta * cosine + np.sqrt(k)) * normal)


def matmul(a: Lanes, b: Lanes) -> Value:
    if a.ndim < 3:
        return dot(a, b) if b.ndim < 3 else stack([dot(a, column) for column in b])
    if b.ndim == 3:
        return stack([matmul(a, column) for column in b])
    return sum((column * weight for column, weight in zip(a[1:], b[1:], strict=True)), a[0] * b[0])


def _minor(matrix: Value, vector: int, component: int) -> Value:
    return [[*each[:component], *each[component + 1 :]] for at, each in enumerate(matrix) if at != vector]


def _determinant(matrix: Value) -> Value:
    if len(matrix) == 1:
        return matrix[0][0]
    return sum((-1) ** i * matrix[0][i] * _determinant(_minor(matrix, 0, i)) for i in range(len(matrix)))


def _inverse(matrix: Lanes) -> Value:
    order = range(len(matrix))
    adjugate = np.array([[(-1) ** (i + j) * _determinant(_minor(matrix, j, i)) for j in order] for i in order])
    return adjugate / _determinant(matrix)


def _identical(a: Value, b: Value) -> Value:
    same = [(x == y).all(tuple(range(x.ndim - 1))) for x, y in zip(leaves(a), leaves(b), strict=True)]
    return stack(same).all(0)


def _bits(x: Lanes) -> Lanes:
    return x.astype(np.uint32)


def _ones(count: Lanes) -> Lanes:
    return _bits((1 << count.astype(np.int64)) - 1)


def _extract(x: Lanes, offset: Lanes, count: Lanes) -> Value:
    """Shifts the field to the top and back, which extends an int's sign."""
    top = x << (32 - offset - count).astype(x.dtype)
    return np.where(count == 0, 0, top >> (32 - count).astype(x.dtype))


def _insert(x: Lanes, field: Lanes, offset: Lanes, count: Lanes) -> Value:
    mask = _ones(count) << _bits(offset)
    return (_bits(x) & ~mask) | ((_bits(field) << _bits(offset)) & mask)


def _highest_bit(x: Lanes) -> Value:
    return np.frexp(np.where(x < 0, ~x, x).astype(np.float64))[1] - 1


def _wide_product(a: Lanes, b: Lanes) -> tuple[None, Lanes, Lanes]:
    product = a.astype(f"{a.dtype.kind}8") * b
    return None, product >> 32, product


def _pack(dtype: str, x: Lanes) -> Lanes:
    """Packs a vector into one uint, first component lowest. Integer types hold the range 0 to 1, or -1 to 1."""
    if "f" not in dtype:
        x = np.rint(_clamp(x, -1 if "i" in dtype else 0, 1) * np.iinfo(dtype).max)
    return np.ascontiguousarray(x.T, dtype).view("<u4")[:, 0]


def _unpack(dtype: str, x: Lanes) -> Value:
    parts = np.ascontiguousarray(x[:, None], "<u4").view(dtype).T.astype(np.float32, order="C")
    return parts if "f" in dtype else np.maximum(parts / np.iinfo(dtype).max, -1)


PACKINGS = {"Half2x16": "<f2", "Unorm2x16": "<u2", "Snorm2x16": "<i2", "Unorm4x8": "u1", "Snorm4x8": "i1"}

# The interpreter casts each result to the type that the checker gave the call.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "radians", "degrees")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")},
    **{name: getattr(np, name) for name in ("exp", "exp2", "log", "log2", "sqrt", "abs", "sign", "floor", "ceil")},
    **{name: getattr(np, name) for name in ("trunc", "fmod", "isnan", "isinf", "ldexp")},
    **{f"pack{name}": partial(_pack, dtype) for name, dtype in PACKINGS.items()},
    **{f"unpack{name}": partial(_unpack, dtype) for name, dtype in PACKINGS.items()},
    "pow": _pow,
    "inversesqrt": lambda x: 1 / np.sqrt(x),
    "round": np.rint,
    "roundEven": np.rint,
    "fract": lambda x: x - np.floor(x),
    "mod": lambda x, y: x - y * np.floor(x / y),
    "min": np.fmin,
    "max": np.fmax,
    "clamp": _clamp,
    "mix": lambda a, b, share: a + (b - a) * share,
    "select": lambda a, b, pick_b: np.where(pick_b, b, a),
    "step": lambda edge, x: x >= edge,
    "smoothstep": _smoothstep,
    "fma": lambda a, b, c: a * b + c,
    "length": _length,
    "distance": lambda a, b: _length(a - b),
    "dot": dot,
    "cross": cross,
    "normalize": lambda x: x * (1 / _length(x)),
    "reflect": lambda incident, normal: incident - 2 * dot(normal, incident) * normal,
    "refract": _refract,
    "faceforward": lambda normal, incident, reference: np.where(dot(reference, incident) < 0, normal, -normal),
    "matmul": matmul,
    "outerProduct": lambda column, row: row[:, None] * column,
    "transpose": lambda matrix: matrix.swapaxes(0, 1),
    "determinant": _determinant,
    "inverse": _inverse,
    "identical": _identical,
    "any": lambda x: np.atleast_2d(x).any(0),
    "all": lambda x: np.atleast_2d(x).all(0),
    "floatBitsToInt": lambda x: x.view(np.int32),
    "floatBitsToUint": lambda x: x.view(np.uint32),
    "intBitsToFloat": lambda x: x.view(np.float32),
    "uintBitsToFloat": lambda x: x.view(np.float32),
    "bitfieldExtract": _extract,
    "bitfieldInsert": _insert,
    "bitfieldReverse": lambda x: sum(((_bits(x) >> bit) & 1) << (31 - bit) for bit in range(32)),
    "bitCount": lambda x: np.bitwise_count(_bits(x)),
    "findLSB": lambda x: _highest_bit(_bits(x) & -_bits(x)),
    "findMSB": _highest_bit,
}

# Functions whose last arguments are written: how many are read, and what gives (result, *written).
WITH_OUTPUTS: dict[str, tuple[int, Callable[..., tuple[Any, ...]]]] = {
    "modf": (1, np.modf),
    "frexp": (1, np.frexp),
    "uaddCarry": (2, lambda a, b: (a + b, a + b < a)),
    "usubBorrow": (2, lambda a, b: (a - b, a < b)),
    "umulExtended": (2, _wide_product),
    "imulExtended": (2, _wide_product),
}
