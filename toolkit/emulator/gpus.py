"""Two machines for pictures: a GPU, and another that takes the other way wherever GLSL lets GPUs differ."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from toolkit.emulator.interpreter import MACHINE
from toolkit.emulator.lookups import LOOKUPS
from toolkit.emulator.machine import Machine
from toolkit.emulator.maths import BINARY, FUNCTIONS
from toolkit.emulator.values import ZERO, Lanes, Value, cast, choose, each, leaves, zero
from toolkit.language import tree
from toolkit.language.constants import fold
from toolkit.language.flow import nodes_of
from toolkit.textures.sampling import Texture

# Sums are rounded alike everywhere. Products are not, since a compiler may fuse them with a sum, or regroup them.
ROUNDED = {"*", "/", "dot", "cross", "matmul", "mix", "fma", "length", "distance", "normalize", "sqrt", "inversesqrt"}
# GPUs work these out to about 20 bits. Vulkan asks for as few as 11.
APPROXIMATED = {"sin", "cos", "tan", "asin", "acos", "atan", "atan2", "pow", "exp", "exp2", "log", "log2"}
APPROXIMATED |= {"sinh", "cosh", "tanh"}
ERROR = 2.0**-20
HUGE = 1e18  # stands for infinity, and has a square
JUNK = 0.37  # stands for a float that could be anything
OPERATIONS = tree.Binary, tree.Builtin, tree.Convert, tree.Index

Place = tree.Expression | tree.Variable


class Cause(Enum):
    UNSET = auto()
    UNDEFINED = auto()
    NEIGHBOURS = auto()  # a derivative needs pixels that have gone another way
    APPROXIMATION = auto()
    ROUNDING = auto()
    INTERPOLATION = auto()


class Leeway(NamedTuple):
    """Something that is left to the GPU."""

    cause: Cause
    node: Place


class Gpu(Machine):
    """Does what Mesa does in two undefined cases. The plain machine passes a NaN on, for `verify` to find."""

    operands: list[Value] | None = None  # of the expression that is being worked out

    def evaluate(self, node: tree.Expression) -> Value:
        outer, self.operands = self.operands, [] if isinstance(node, OPERATIONS) else None
        value = super().evaluate(node)
        value = self.result_of(node, value, self.operands or [])
        self.operands = outer
        if outer is not None:
            outer.append(value)
        return value

    def result_of(self, node: tree.Expression, value: Value, operands: list[Value]) -> Value:
        match node:
            case tree.Builtin(name="texture" | "textureLod") if not np.isfinite(operands[1]).all():
                return _at_edge(value, *operands[:2])
            case tree.Builtin(name="pow") if _is_given(node.arguments[1]):  # so no compiler can multiply instead
                return np.where(operands[0] > 0, value, np.where(operands[0] == 0, 0, np.nan).astype(np.float32))
        return value


def _at_edge(color: Lanes, texture: Texture, uv: Lanes) -> Value:
    """A coordinate that is NaN reads an edge of the texture, or NaN if that repeats and is filtered."""
    if texture.repeat and not texture.nearest:
        return np.where(np.isfinite(uv).all(0), color, np.nan)
    edge = LOOKUPS["textureLod"](texture, np.nan_to_num(uv, nan=0 if texture.nearest else 1), ZERO)
    return np.where(np.isfinite(uv).all(0), color, edge)


@lru_cache(maxsize=256)
def _is_given(node: tree.Expression) -> bool:
    return any(isinstance(part, tree.Name) and part.variable.storage == "uniform" for part in nodes_of(node))


@contextmanager
def running(machine: type[Machine]) -> Iterator[None]:
    """Whatever is drawn meanwhile on this thread runs on it."""
    token = MACHINE.set(machine)
    try:
        yield
    finally:
        MACHINE.reset(token)


def other_gpu(departures: dict[Leeway, None], only: Container[Leeway] | None = None) -> type[Machine]:
    """It takes the other way at every choice, or `only` at some, and notes those that change a value."""

    class Other(Gpu):
        def result_of(self, node: tree.Expression, value: Value, operands: list[Value]) -> Value:
            if isinstance(node, tree.Name) and self.quads and value is self.inputs.get(node.variable.name):
                return self.pick(Cause.INTERPOLATION, node, _jittered, value)
            if not operands or _is_constant(node):
                return value
            name, value = name_of(node), super().result_of(node, value, operands)
            value = self.pick(Cause.UNDEFINED, node, _undefined, value, node, operands, self.quads)
            if name in ROUNDED | APPROXIMATED and value.dtype.kind == "f":
                cause = Cause.ROUNDING if name in ROUNDED else Cause.APPROXIMATION
                return self.pick(cause, node, _misrounded, value, name, operands)
            if name in ("texture", "textureProj") or name.startswith(("dFd", "fwidth")):
                return self.pick(Cause.NEIGHBOURS, node, self.alone, value, name, operands)
            return value

        def pick(self, cause: Cause, node: Place, change: Callable[..., Value], ours: Value, *details: Any) -> Value:
            choice = Leeway(cause, node)
            if (only is not None and choice not in only) or (other := change(ours, *details)) is ours:
                return ours
            if choice in departures or any(
                ((a != b) & self.mask).any() for a, b in zip(leaves(ours), leaves(other), strict=True)
            ):
                departures[choice] = None
            return other

        def alone(self, value: Lanes, name: str, operands: list[Value]) -> Value:
            """Derivatives are zero in a quad that has lost a lane."""
            present = self.mask & ~self.discarded
            if not self.quads or len(present) == 1:
                return value
            flat = LOOKUPS[f"{name}Lod"](*operands[:2], ZERO) if name in LOOKUPS else 0
            return np.where(np.repeat(present.reshape(-1, 4).all(1), 4), value, flat)

        def blank(self, variable: tree.Variable) -> Value:
            return self.pick(Cause.UNSET, variable, _junk, super().blank(variable))

        def invoke(self, function: tree.Function, arguments: Sequence[Value]) -> Value:
            given = zip(function.parameters, arguments, strict=True)
            arguments = [self.pick(Cause.UNSET, p, _junk, x) if p.storage == "out" else x for p, x in given]
            return super().invoke(function, arguments)

    return Other


def name_of(node: tree.Expression) -> str:
    return node.operator if isinstance(node, tree.Binary) else node.name if isinstance(node, tree.Builtin) else ""


@lru_cache(maxsize=4096)
def _is_constant(node: tree.Expression) -> bool:
    """Godot's own compiler works these out, before any GPU sees them."""
    return fold(node) is not None


def _undefined(value: Value, node: tree.Expression, operands: list[Value], for_pixels: bool) -> Value:
    """Another result for the lanes in which GLSL defines none."""
    name, first, last = name_of(node), operands[0], operands[-1]
    if isinstance(node, tree.Index):
        outside = (last < 0) | (last >= len(first))
        return choose(outside, zero(node.type), value) if outside.any() and leaves(value) else value
    if name == "texelFetch":
        size = LOOKUPS["textureSize"](first, last)[:2]
        return LOOKUPS[name](first, np.clip(operands[1][:2], 0, size - 1), last)
    if not isinstance(value, np.ndarray) or value.dtype.kind == "b":
        return value
    if isinstance(node, tree.Convert) and first.dtype.kind == "f" != value.dtype.kind:
        limits = np.iinfo(value.dtype)
        return np.clip(np.nan_to_num(first.astype(float)), limits.min, limits.max).astype(value.dtype)
    if value.dtype.kind != "f":
        if name not in ("/", "%"):
            return value
        return np.where(last == 0, ~value, np.mod(first, last) if name == "%" else value)
    if name == "smoothstep":  # between equal edges it divides by a zero, to which compilers give either sign
        return np.where(first == operands[1], 1 - value, value)
    if name == "pow":
        assert isinstance(node, tree.Builtin)
        # Compilers multiply instead, but not always on the way to a vertex's position, which Godot makes invariant.
        if for_pixels and set(fold(node.arguments[1]) or [0]) <= {1, 2}:
            return value
        value = np.where(first < 0, np.where(np.isnan(value), np.power(-first, last), JUNK), value)
        value = np.where((first == 0) & (last <= 0), value == 0, value)
    if np.isfinite(value).all():
        return value
    return cast(np.nan_to_num(value, nan=JUNK, posinf=HUGE, neginf=-HUGE), node.type)


def _misrounded(value: Lanes, name: str, operands: list[Lanes]) -> Value:
    """Errs the other way, by an amount that depends on the operands alone, as on any one GPU."""
    exact = (BINARY.get(name) or FUNCTIONS[name])(*(operand.astype(float) for operand in operands))
    way = np.sign(exact - value)
    if name in ("sin", "cos"):  # a large angle loses more as it is brought into one turn
        other = np.clip(value + way * ERROR * (1 + np.abs(operands[0]) / 16), -1, 1)
    else:
        other = value + way * np.abs(value * ERROR if name in APPROXIMATED else np.spacing(value))
    return np.where(_is_round(value) | ~np.isfinite(other), value, other).astype(np.float32)


def _is_round(x: Lanes) -> Value:
    """A number such as 7 or 0.25, which every GPU tends to reach exactly."""
    return x.view(np.uint32) & 0xFF == 0


def _jittered(x: Value) -> Value:
    """With its last bit changed, if it is a float that varies from pixel to pixel."""
    if not isinstance(x, np.ndarray) or x.dtype != np.float32 or x.shape[-1] == 1:
        return x
    return np.where(_is_round(x), x, (x.view(np.uint32) ^ 1).view(np.float32))


def _junk(value: Value) -> Value:
    return each(lambda x: np.full_like(x, JUNK if x.dtype.kind == "f" else 1), value)
