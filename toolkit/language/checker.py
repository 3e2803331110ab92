"""The type checker's common part. The parser hands it each construct as it is read, and gets a checked node back.

So there is no unchecked tree, and the first error found is the first in the text, as in the engines.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from toolkit.language import nodes, tree
from toolkit.language.constants import fold
from toolkit.language.lexer import Token
from toolkit.language.porting import MENDS
from toolkit.language.source import ShaderError, Span, UnknownNameError, past_limit, suggest
from toolkit.language.tree import Expression, Function, Program, Variable
from toolkit.language.types import INT, UINT, VOID, Array, Numeric, Struct, Type

MAX_COMPONENTS = 1 << 16  # numbers in one array or struct
MAX_OVERLOADS = 256

COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})
BITWISE = frozenset({"&", "|", "^", "<<", ">>"})
COPY_IT = "Copy it to a variable, and change that."  # the mend for a write to what is read-only


class Scopes(dict[str, Variable]):
    """The variables in sight, by name. Unlike a ChainMap, it finds one in a single look-up."""

    def __init__(self) -> None:
        self.maps: list[dict[str, Variable]] = [{}]  # what each scope declares, from the inside out

    def add(self, variable: Variable) -> None:
        self[variable.name] = self.maps[0][variable.name] = variable

    def leave(self) -> None:
        for name in self.maps.pop(0):
            del self[name]
            for scope in self.maps:
                if name in scope:
                    self[name] = scope[name]
                    break


class Checker(ABC):
    swizzle_sets: tuple[str, ...] = ("xyzw", "rgba")

    def __init__(self, program: Program, types: dict[str, Type]) -> None:
        self.program = program
        self.types = dict(types)
        self.spellings = {type: name for name, type in reversed(types.items())}  # of several names, the first
        self.variables = Scopes()
        self.overloads: dict[str, list[Function]] = {}
        self.calls: dict[Function | None, dict[Function, Span]] = {}
        self.function: Function | None = None  # the one whose body is being read

    @abstractmethod
    def number(self, token: Token) -> Expression: ...

    @abstractmethod
    def name(self, token: Token) -> Expression: ...

    @abstractmethod
    def unary(self, operator: str, operand: Expression, span: Span) -> Expression: ...

    @abstractmethod
    def binary(self, operator: str, left: Expression, right: Expression, at: Span) -> Expression:
        """`at` is the operator, which for a compound assignment ends in '='."""

    @abstractmethod
    def conditional(self, condition: Expression, then: Expression, otherwise: Expression) -> Expression: ...

    @abstractmethod
    def construct(self, type: Type, arguments: Sequence[Expression], span: Span) -> Expression: ...

    @abstractmethod
    def call(self, name: Token, arguments: Sequence[Expression], span: Span) -> Expression: ...

    @abstractmethod
    def coerce(self, value: Expression, to: Type) -> Expression:
        """The value where the language wants that type: in an assignment, a return or a condition."""

    @abstractmethod
    def may_write(self, variable: Variable, target: Expression) -> None:
        """Refuses a write to a uniform, varying or built-in where the dialect does."""

    def complete(self, expression: Expression) -> Expression:
        """Called on each expression that is no operand: an argument, an initialiser, what stands in brackets."""
        return expression

    def out_of_range(self, index: Expression, error: ShaderError) -> None:
        raise error

    def discard(self, span: Span) -> tree.Statement:
        return tree.Jump(span, "discard")

    def show(self, type: Type) -> str:
        if isinstance(type, Array):
            return f"{self.show(type.element)}[{type.length}]"
        return self.spellings[type] if isinstance(type, Numeric) else type.name

    def signature(self, name: str, types: Iterable[Type]) -> str:
        return f"{name}({', '.join(map(self.show, types))})"

    @contextmanager
    def scope(self) -> Iterator[None]:
        self.variables.maps.insert(0, {})
        yield
        self.variables.leave()

    def declare(self, variable: Variable) -> Variable:
        if earlier := self.variables.maps[0].get(variable.name):
            raise redefinition(variable.name, variable.span, earlier.span)
        if variable.type == VOID:
            raise ShaderError(variable.span, "a variable cannot be void.")
        self.variables.add(variable)
        return variable

    def use(self, variable: Variable, span: Span) -> Expression:
        if variable.storage in ("builtin", "uniform"):
            self.program.used.add(variable.name)
        return tree.Name(variable.type, span, variable)

    def called(self, function: Function, arguments: Sequence[Expression], span: Span) -> Expression:
        self.calls.setdefault(self.function, {}).setdefault(function, span)
        return tree.Call(function.returns, span, function, tuple(arguments))

    def overloads_of(self, function: Function) -> list[Function]:
        """The list that a new function is to join."""
        overloads = self.overloads.setdefault(function.name, [])
        if len(overloads) == MAX_OVERLOADS:
            raise past_limit(function.span, "functions of one name", MAX_OVERLOADS)
        return overloads

    def reachable(self, roots: Iterable[Function], seen: set[Function]) -> list[Function]:
        """The functions and all that they call, but for those in `seen`, which they then join."""
        found = [root for root in roots if root not in seen]
        seen.update(found)
        for function in found:
            fresh = [callee for callee in self.calls.get(function, ()) if callee not in seen]
            seen.update(fresh)
            found += fresh
        return found

    def array(self, element: Type, length: int, span: Span) -> Array:
        if element.components * length > MAX_COMPONENTS:
            raise past_limit(span, "numbers in an array", MAX_COMPONENTS)
        return Array(element, length)

    def array_length(self, size: Expression) -> int:
        values = fold(size) if size.type in (INT, UINT) else None
        if not values or values[0] <= 0:
            raise ShaderError(size.span, "an array's size must be a constant whole number above zero.")
        return int(values[0])

    def define_struct(self, struct: Struct, span: Span) -> None:
        if struct.name in self.types:
            raise redefinition(struct.name, span)
        if struct.components > MAX_COMPONENTS:
            raise past_limit(span, "numbers in a struct", MAX_COMPONENTS)
        self.types[struct.name] = self.program.structs[struct.name] = struct

    def member(self, base: Expression, name: Token) -> Expression:
        span = base.span.to(name.span)
        if isinstance(base.type, Struct):
            fields = base.type.members
            if name.text not in fields:
                mend = suggest(name.text, fields, f"It has {', '.join(fields)}.")
                raise ShaderError(name.span, f"{base.type.name} has no member '{name.text}'.", mend)
            return tree.Member(fields[name.text], span, base, name.text)
        if not isinstance(base.type, Numeric) or base.type.is_scalar or base.type.is_matrix:
            mend = "Build a vector with a constructor instead." if base.type.components == 1 else "Index it with [...]."
            raise ShaderError(name.span, f"{self.show(base.type)} has no member '{name.text}'.", mend)
        return nodes.swizzle(base, self.swizzle_indices(base.type, name), span)

    def swizzle_indices(self, vector: Numeric, name: Token) -> list[int]:
        sets = [letters[: vector.size] for letters in self.swizzle_sets]
        for letters in sets:
            if len(name.text) <= 4 and set(name.text) <= set(letters):
                return [letters.index(letter) for letter in name.text]
        mend = f"Use up to four letters from one of {', '.join(sets)}."
        raise ShaderError(name.span, f"{self.show(vector)} has no components '{name.text}'.", mend)

    def index(self, base: Expression, index: Expression, span: Span) -> Expression:
        match base.type:
            case Array(element, length):
                pass
            case Numeric(kind, size, vectors) if size > 1:
                element, length = (Numeric(kind, size), vectors) if vectors > 1 else (Numeric(kind), size)
            case _:
                raise ShaderError(span, f"{self.show(base.type)} cannot be indexed.")
        if index.type not in (INT, UINT):
            mend = "Convert it with int(...)."
            raise ShaderError(index.span, f"an index must be an int or a uint, not {self.show(index.type)}.", mend)
        if (values := fold(index)) and not 0 <= values[0] < length:
            mend = f"Use 0 to {length - 1}."
            error = ShaderError(index.span, f"index {values[0]} is outside {self.show(base.type)}.", mend)
            self.out_of_range(index, error)
        return tree.Index(element, span, base, index)

    def writable(self, target: Expression) -> Variable:
        """The variable that a write to `target` changes."""
        *steps, root = nodes.path(target)
        if not isinstance(root, tree.Name):
            raise ShaderError(target.span, "this is a value, not a variable, so it cannot be written to.")
        if any(isinstance(step, tree.Swizzle) and len(set(step.indices)) < len(step.indices) for step in steps):
            message = "a swizzle that names a component twice cannot be written to."
            raise ShaderError(target.span, message, "Name each once.")
        variable = root.variable
        self.may_write(variable, target)
        if variable.constant:
            raise ShaderError(root.span, f"'{variable.name}' is a constant.", COPY_IT)
        return variable

    def assign(self, operator: Token, target: Expression, value: Expression) -> Expression:
        self.writable(target)
        span = target.span.to(value.span)
        steps: list[Expression] = []
        if operator.text != "=":
            target = nodes.reusable_target(target, steps)
            value = self.binary(operator.text[:-1], target, value, operator.span)
        return nodes.after(steps, tree.Assign(target.type, span, target, self.coerce(value, target.type)))

    def increment(self, operator: Token, target: Expression, span: Span, yields_old: bool) -> Expression:
        type = target.type
        if not isinstance(type, Numeric) or type.kind == "bool" or type.is_matrix:
            raise self.bad_operands(operator.text, operator.span, target)
        self.writable(target)
        steps: list[Expression] = []
        target = nodes.reusable_target(target, steps)
        value = tree.Binary(type, span, operator.text[0], target, nodes.literal(1, type.kind, operator.span))
        return nodes.after(steps, tree.Assign(type, span, target, value, yields_old))

    def mend(self, word: str, known: Iterable[str], otherwise: str = "") -> str:
        return MENDS[self.program.dialect].get(word) or suggest(word, known, otherwise)

    def unknown_function(self, name: Token, built_in: Iterable[str]) -> UnknownNameError:
        known = [*self.overloads, *built_in, *self.types]
        return unknown_name("function", name, self.mend(name.text, known, "Define it above its first use."))

    def bad_operands(self, operator: str, at: Span, *operands: Expression, mend: str = "") -> ShaderError:
        types = " and ".join(self.show(operand.type) for operand in operands)
        return ShaderError(at, f"'{operator}' does not work on {types}.", mend)

    def mismatch(self, value: Expression, to: Type, mend: str = "") -> ShaderError:
        return ShaderError(value.span, f"expected {self.show(to)}, found {self.show(value.type)}.", mend)

    def no_overload(
        self, name: str, arguments: Sequence[Expression], forms: Iterable[Sequence[Type]], span: Span
    ) -> ShaderError:
        """Lists the forms of a function that come closest to the call."""
        given = [argument.type for argument in arguments]

        def distance(form: Sequence[Type]) -> float:
            return 2 * abs(len(form) - len(given)) + sum(
                (a != b) + (a.components != b.components) / 2 for a, b in zip(form, given, strict=False)
            )

        closest = " or ".join(self.signature(name, form) for form in sorted(forms, key=distance)[:2])
        return ShaderError(span, f"there is no {self.signature(name, given)}.", f"The nearest is {closest}.")


def unknown_name(what: str, token: Token, mend: str) -> UnknownNameError:
    error = UnknownNameError(token.span, f"unknown {what} '{token.text}'.", mend)
    error.name = token.text
    return error


def recursion(function: Function, call: Span) -> ShaderError:
    return ShaderError(call, f"{function.name}() calls itself, and shaders cannot recurse.", "Use a loop.")


def redefinition(name: str, span: Span, earlier: Span | None = None) -> ShaderError:
    where = ""
    if earlier:
        where = f", on line {earlier.line}" + ("" if earlier.file == span.file else f" of {earlier.file}")
    return ShaderError(span, f"'{name}' is already defined{where}.", "Give one of them another name.")
