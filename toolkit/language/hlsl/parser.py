"""HLSL's declarations, casts and attributes."""

import re
from collections.abc import Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter

from toolkit.language import nodes, tree
from toolkit.language.checker import recursion, redefinition
from toolkit.language.constants import fold
from toolkit.language.hlsl.checker import HlslChecker
from toolkit.language.lexer import Token
from toolkit.language.parser import KEYWORDS, Parser
from toolkit.language.source import ShaderError, Span, UnsupportedShaderError
from toolkit.language.tree import Expression, Function, Statement, Statements, Storage, Uniform, Variable
from toolkit.language.types import SAMPLER2D, UINT, VEC4, VOID, Field, Struct, Type

_IGNORED = "inline extern shared precise volatile row_major column_major linear centroid nointerpolation noperspective"
_MODIFIERS = frozenset({*_IGNORED.split(), "const", "static", "uniform", "in", "out", "inout"})
_UNSUPPORTED_WORDS = re.compile(
    r"(RW|Append|Consume|RasterizerOrdered)?(Texture\w+|(Structured|ByteAddress|Constant)?Buffer)|sampler(1D|RECT|_state)"
    r"|(Point|Line|Triangle)Stream|(In|Out)putPatch|(float|half|fixed|int|uint|bool)(1x\d|\dx1)|u?int(16|32|64)_t\d?"
    r"|float(16|32|64)_t\d?|namespace|class|interface|template|enum|technique\d*|tbuffer|groupshared|[su]norm|dword"
    r"|point|line|triangle|lineadj|triangleadj|sample"
)


class HlslParser(Parser):
    checker: HlslChecker
    keywords = KEYWORDS | _MODIFIERS | {"cbuffer", "typedef", "unsigned"}
    clause = Parser.sequence  # not a method of its own, which would cost a frame of the stack for each bracket

    def __init__(self, tokens: Sequence[Token], start: Span) -> None:
        super().__init__(tokens, start)
        self.checker = HlslChecker()
        self.spellings: dict[Function, list[str]] = {}  # half and float are one type to us, but not to the compiler
        self.undefined: set[Function] = set()
        self.counters: dict[str, Variable] = {}

    def unsupported(self, what: str) -> UnsupportedShaderError:
        return UnsupportedShaderError(self.token.span, f"{what} not supported.")

    def modifiers(self) -> set[str]:
        found = set()
        while self.token.text in _MODIFIERS:
            found.add(self.take().text)
        return found

    def skip_past(self, closer: str) -> None:
        while self.token.text not in (closer, ";", ""):
            self.take()
        self.expect(closer)

    def attributes(self) -> None:
        """[unroll], [branch] and their like change no result."""
        while self.accept("["):
            self.identifier("an attribute")
            self.skip_past("]")

    def type_name(self) -> Type:
        token = self.token
        if self.accept("unsigned"):
            self.expect("int")
            return UINT
        if token.text == "struct":
            return self.struct()
        if token.text not in self.checker.types and _UNSUPPORTED_WORDS.fullmatch(token.text):
            raise self.unsupported(f"HLSL's '{token.text}' is")
        type = super().type_name()
        if self.token.text == "<":
            if type != SAMPLER2D or self.checker.types.get(self.peek().text) != VEC4:
                raise self.unsupported(f"this form of {token.text}<...> is")
            self.take()
            self.take()
            self.expect(">")
        return type

    def sized(self, type: Type) -> Type:
        lengths: list[int] = []
        start = self.token.span
        while self.accept("["):
            self.lengthen(len(lengths))
            lengths.append(self.checker.array_length(self.constant()))
            self.expect("]")
        for length in reversed(lengths):
            type = self.checker.array(type, length, start)
        return type

    def constant(self) -> Expression:
        value = self.expression()
        fixed = all(not isinstance(node, tree.Name) or node.variable.constant for node in nodes.walk(value))
        if fixed and fold(value) is None:
            raise UnsupportedShaderError(value.span, "working out this constant is not supported.", "Write a number.")
        return value

    def semantic(self) -> str:
        """The name after a colon. Registers and offsets are skipped."""
        semantic = ""
        while self.accept(":"):
            name = self.identifier("a semantic").text
            if self.accept("("):
                self.skip_past(")")
            else:
                semantic = name.upper()
        return semantic

    def unary(self) -> Expression:
        if self.token.text != "(":
            return super().unary()
        named = self.peek(2 if self.peek().text == "const" else 1).text
        if (named not in self.checker.types and named != "unsigned") or self.peek(2).text == "(":
            return super().unary()
        start = self.take().span
        self.accept("const")
        type = self.sized(self.type_name())
        self.expect(")")
        with self.nested():
            return self.checker.cast(self.unary(), type, self.since(start))

    def primary(self) -> Expression:
        if self.token.text in self.counters and self.token.text not in self.checker.variables:
            self.checker.variables.add(self.counters[self.token.text])
        return super().primary()

    def method(self, base: Expression, name: Token) -> Expression:
        return self.checker.method(base, name, self.arguments(), self.since(base.span))

    def statement(self) -> Sequence[Statement]:
        self.attributes()
        if self.token.text == "typedef":
            self.typedef()
            return []
        return super().statement()

    def for_start(self) -> Sequence[Statement]:
        start = super().for_start()
        self.counters |= self.checker.variables.maps[0]  # in HLSL they outlive their loop
        return start

    def case_label(self, type: Type) -> int:
        label = self.checker.coerce(self.constant(), type)
        if not (values := fold(label)):
            raise ShaderError(label.span, "a label must be a constant.")
        return int(values[0])

    def at_declaration(self) -> bool:
        text = self.token.text
        if text in self.checker.types:
            return self.peek().text != "("
        if self.peek().text == "<" and text not in self.checker.variables and _UNSUPPORTED_WORDS.fullmatch(text):
            return True
        return text in _MODIFIERS or text in ("struct", "unsigned")

    def local_declaration(self) -> list[Statement]:
        modifiers = self.modifiers()
        if "static" in modifiers and "const" not in modifiers:
            raise self.unsupported("static variables inside functions are")
        type = self.type_name()
        modifiers |= self.modifiers()
        if isinstance(type, Struct) and self.accept(";"):
            return []
        return [*self.declarators(type, "local", "const" in modifiers)]

    def declarators(self, type: Type, storage: Storage, constant: bool) -> list[tree.Declare]:
        return self.separated(lambda: self.declarator(type, storage, constant), ";")

    def declarator(self, base: Type, storage: Storage, constant: bool) -> tree.Declare:
        name = self.identifier()
        unsized = self.peek().text == "]" and self.accept("[") and self.accept("]")
        type = self.sized(base)
        semantic = self.semantic()
        value = None
        if self.token.text in ("<", "{") and storage == "uniform":
            raise self.unsupported("annotations and sampler states are")
        if self.accept("="):
            if self.token.text == "sampler_state":
                raise self.unsupported("sampler states are")
            if unsized or self.token.text == "{":
                start = self.token.span
                values = self.braced()
                if unsized:
                    count = sum(value.type.components for value in values)
                    type = self.checker.array(type, max(1, count // type.components), start)
                value = self.checker.fill(type, values, self.since(start))
            else:
                value = self.checker.coerce(self.expression(), type)
        elif unsized or (constant and storage == "local"):
            raise self.unexpected(f"'=' and the value of '{name.text}'")
        components = fold(value) if constant and value else None
        variable = self.checker.declare(Variable(name.text, type, storage, name.span, constant, semantic, components))
        return tree.Declare(self.since(name.span), variable, value)

    def braced(self) -> list[Expression]:
        """The values in braces. Inner braces mean nothing."""
        self.expect("{")
        values: list[Expression] = []
        with self.nested():
            while self.token.text != "}":
                values += self.braced() if self.token.text == "{" else [self.expression()]
                if not self.accept(","):
                    break
        self.expect("}")
        return values

    def global_declaration(self, buffer: str = "") -> None:
        self.attributes()
        if self.accept(";"):
            return
        if self.token.text == "typedef":
            self.typedef()
        elif not buffer and self.accept("cbuffer"):
            name = self.identifier()
            self.semantic()
            self.expect("{")
            while not self.accept("}"):
                self.global_declaration(name.text)
        else:
            self.variables_or_function(buffer)

    def variables_or_function(self, buffer: str) -> None:
        modifiers = self.modifiers()
        type = self.type_name()
        modifiers |= self.modifiers()
        defines_struct = isinstance(type, Struct) and self.previous.text == "}"
        if defines_struct and (self.token.text == ";" or self.peek().text not in ";,=["):
            self.expect(";")
        elif self.peek().text == "(":
            self.function(type)
        elif "static" in modifiers:
            self.checker.program.globals += self.declarators(type, "global", "const" in modifiers)
        else:
            for each in self.declarators(type, "uniform", False):
                self.checker.program.uniforms[each.variable.name] = Uniform(each.variable, each.value, group=buffer)

    def typedef(self) -> None:
        self.take()
        self.modifiers()
        type = self.type_name()
        name = self.identifier()
        self.checker.types[name.text] = self.sized(type)
        self.expect(";")

    def struct(self) -> Type:
        self.take()
        if self.peek().text != "{":
            if self.peek().text == ":" or self.token.text == "{":
                raise self.unsupported("derived and nameless structs are")
            return super().type_name()
        name = self.identifier("a struct's name")
        self.expect("{")
        fields: dict[str, Field] = {}
        with self.nested():
            while not self.accept("}"):
                if not self.accept(";"):
                    self.modifiers()
                    self.separated(partial(self.field, self.type_name(), fields), ";")
        if not fields:
            raise self.unsupported("empty structs are")
        struct = Struct(name.text, tuple(fields.values()))
        self.checker.define_struct(struct, name.span)
        return struct

    def field(self, type: Type, fields: dict[str, Field]) -> None:
        name = self.identifier("a member's name")
        if self.token.text == "(":
            raise self.unsupported("methods are")
        if name.text in fields:
            raise redefinition(name.text, name.span)
        fields[name.text] = Field(name.text, self.sized(type), self.semantic())

    def function(self, returns: Type) -> None:
        name = self.identifier()
        self.expect("(")
        if self.token.text == "void" and self.peek().text == ")":
            self.take()
        with self.checker.scope():
            spelled = self.listed(self.parameter, ")")
            parameters = tuple(parameter for parameter, _ in spelled)
            function = Function(name.text, returns, parameters, name.span, self.semantic())
            function = self.register(function, [spelling for _, spelling in spelled])
            if self.accept(";"):
                return
            self.undefined.remove(function)
            self.counters = {}
            self.function_body(function)
        if returns != VOID and not _always_leaves(function.body):
            raise ShaderError(name.span, f"{name.text}() can end without returning a value.", "End it with a return.")

    def register(self, function: Function, spelling: list[str]) -> Function:
        """The function itself, or its prototype, to which calls already point."""
        overloads = self.checker.overloads_of(function)
        for other in overloads:
            if self.spellings[other] == spelling:
                if self.token.text == ";":
                    return other
                if other not in self.undefined:
                    raise redefinition(function.name, function.span, other.span)
                for old, new in zip(other.parameters, function.parameters, strict=True):
                    if old in self.checker.defaults:
                        self.checker.defaults[new] = self.checker.defaults[old]
                other.parameters, other.span, other.semantic = function.parameters, function.span, function.semantic
                return other
        overloads.append(function)
        self.spellings[function] = spelling
        self.undefined.add(function)
        self.checker.program.functions[function.name] = function
        return function

    def parameter(self) -> tuple[Variable, str]:
        modifiers = self.modifiers()
        spelling = self.token.text
        type = self.type_name()
        modifiers |= self.modifiers()
        both_ways = "inout" in modifiers or {"in", "out"} <= modifiers
        storage: Storage = "inout" if both_ways else "out" if "out" in modifiers else "in"
        name = self.identifier("a parameter's name")
        type = self.sized(type)
        variable = Variable(name.text, type, storage, name.span, "const" in modifiers, self.semantic())
        if self.accept("="):
            self.checker.defaults[variable] = self.checker.coerce(self.expression(), type)
        return self.checker.declare(variable), f"{spelling} {self.checker.show(type)}"

    def finish(self) -> None:
        calls = self.checker.calls
        for callees in calls.values():
            for function, span in callees.items():
                if function in self.undefined:
                    raise ShaderError(span, f"{function.name}() is declared but never defined.")
        try:
            TopologicalSorter(calls).prepare()
        except CycleError as error:
            callee, caller = error.args[1][:2]
            raise recursion(callee, calls[caller][callee]) from None


def _always_leaves(block: Statements) -> bool:
    """Whether every path returns or discards. Loops and switches get the benefit of the doubt."""
    for statement in block:
        if isinstance(statement, tree.Return | tree.Jump):
            return True
        if isinstance(statement, tree.If) and _always_leaves(statement.then) and _always_leaves(statement.otherwise):
            return True
    return bool(block) and isinstance(block[-1], tree.Loop | tree.Switch)
