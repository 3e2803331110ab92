"""The grammar that the dialects share: expressions, by Pratt's method, and statements. Each adds its declarations."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from toolkit.language import nodes, tree
from toolkit.language.checker import Checker, unknown_name
from toolkit.language.constants import PRECEDENCE
from toolkit.language.cursor import Cursor
from toolkit.language.lexer import Token
from toolkit.language.source import ShaderError, Span, UnknownNameError, UnsupportedShaderError, past_limit
from toolkit.language.tree import Expression, Function, Program, Statement, Statements
from toolkit.language.types import BOOL, INT, UINT, VOID, Type

MAX_CHAIN = 256  # operators or `else if`s in a row, each of which makes the tree one level deeper

ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="})
_FLOW = "if else for while do switch case default break continue return discard"
KEYWORDS = frozenset({*_FLOW.split(), "true", "false", "const", "struct", "uniform", "in", "out", "inout"})


class Parser(Cursor, ABC):
    checker: Checker
    keywords: frozenset[str]

    def __init__(self, tokens: Sequence[Token], start: Span) -> None:
        super().__init__(tokens, start)
        self.enclosing: list[str] = []  # "loop" and "switch", from the outside in
        self.returned = False

    @abstractmethod
    def global_declaration(self) -> None: ...

    @abstractmethod
    def at_declaration(self) -> bool: ...

    @abstractmethod
    def local_declaration(self) -> list[Statement]:
        """Up to and including its ';'."""

    @abstractmethod
    def method(self, base: Expression, name: Token) -> Expression:
        """What follows `base.name` when that is '('."""

    @abstractmethod
    def case_label(self, type: Type) -> int: ...

    @abstractmethod
    def finish(self) -> None:
        """The checks that need the whole shader."""

    def parse(self) -> Program:
        self.declarations()
        self.finish()
        return self.checker.program

    def declarations(self) -> None:
        try:
            while self.token.kind != "end":
                self.global_declaration()
        except RecursionError:  # long chains inside deep nesting, each within its own limit
            raise UnsupportedShaderError(self.token.span, "nested too deeply.", "Simplify the shader.") from None

    def identifier(self, what: str = "a name") -> Token:
        text = self.token.text
        if text in self.keywords or (text in self.checker.types and text not in self.checker.program.structs):
            raise self.unexpected(what, f"'{text}' is a word of the language: choose another name.")
        return self.expect_kind("name", what)

    def type_name(self) -> Type:
        if self.token.text in self.checker.types:
            return self.checker.types[self.take().text]
        if self.token.kind == "name" and self.token.text not in self.keywords:
            known = [*self.checker.types, *self.keywords]
            raise unknown_name("type", self.token, self.checker.mend(self.token.text, known))
        raise self.unexpected("a type")

    # Expressions

    def sequence(self) -> Expression:
        """Expressions between commas."""
        *steps, last = self.separated(self.expression)
        return nodes.after(steps, last)

    def clause(self) -> Expression:
        """What may stand in brackets or as a statement."""
        return self.expression()

    def bracketed(self) -> Expression:
        self.expect("(")
        value = self.clause()
        self.expect(")")
        return value

    def expression(self) -> Expression:
        self.descend()  # `with self.nested()` here would take a tenth of the parser's time
        value = self.operation(0)
        if self.accept("?"):
            value = self.checker.conditional(value, *self.branches())
        elif self.token.text in ASSIGNMENTS:
            value = self.checker.assign(self.take(), value, self.expression())
        self.nesting -= 1
        return self.checker.complete(value)

    def branches(self) -> tuple[Expression, Expression]:
        """What follows the `?` of `a ? b : c`."""
        then = self.expression()
        self.expect(":")
        return then, self.expression()

    def operation(self, above: int) -> Expression:
        left = self.unary()
        links = 0
        while (level := PRECEDENCE.get(self.token.text, 0)) > above:
            links = self.lengthen(links)
            operator = self.take()
            left = self.checker.binary(operator.text, left, self.operation(level), operator.span)
        return left

    def lengthen(self, links: int) -> int:
        if links == MAX_CHAIN:
            raise past_limit(self.token.span, "operators or branches in a row", MAX_CHAIN)
        return links + 1

    def unary(self) -> Expression:
        if self.token.text not in ("-", "+", "!", "~", "++", "--"):
            return self.postfix(self.primary())
        operator = self.take()
        with self.nested():
            operand = self.unary()
        span = self.since(operator.span)
        if operator.text in ("++", "--"):
            return self.checker.increment(operator, operand, span, yields_old=False)
        return operand if operator.text == "+" else self.checker.unary(operator.text, operand, span)

    def postfix(self, value: Expression) -> Expression:
        links = 0
        while self.token.text in (".", "[", "++", "--"):
            links = self.lengthen(links)
            operator = self.take()
            if operator.text == "[":
                index = self.clause()
                self.expect("]")
                value = self.checker.index(value, index, self.since(value.span))
            elif operator.text == ".":
                name = self.identifier("a member's name")
                value = self.method(value, name) if self.token.text == "(" else self.checker.member(value, name)
            else:
                value = self.checker.increment(operator, value, self.since(value.span), yields_old=True)
        return value

    def primary(self) -> Expression:
        kind, text, span = token = self.token
        if kind == "number" or text in ("true", "false"):
            return self.checker.number(self.take())
        if text == "(":
            return self.bracketed()
        if kind != "name" or text in self.keywords:
            raise self.unexpected("a value")
        self.take()
        if text in self.checker.types and (self.token.text == "(" or text not in self.checker.variables):
            return self.checker.construct(self.checker.types[text], self.arguments(), self.since(span))
        if self.token.text == "(":
            return self.call(token)
        return self.checker.name(token)

    def call(self, name: Token) -> Expression:
        arguments = self.arguments()
        try:
            return self.checker.call(name, arguments, self.since(name.span))
        except UnknownNameError:
            rest = self.tokens[self.position :]
            for type, later, bracket in zip(rest, rest[1:], rest[2:], strict=False):
                if type.text in self.checker.types and later.text == name.text and bracket.text == "(":
                    mend = f"It is defined further down, on line {later.span.line}: move it above its first use."
                    raise unknown_name("function", name, mend) from None
            raise

    def arguments(self) -> list[Expression]:
        self.expect("(")
        return self.listed(self.expression, ")")

    # Statements

    def function_body(self, function: Function) -> None:
        """The parameters are already declared, in a scope that the body shares."""
        self.checker.function, self.returned = function, False
        self.expect("{")
        function.body = self.statements()
        if function.returns != VOID and not self.returned:
            mend = f"Return a value of type {self.checker.show(function.returns)}, or make the function void."
            raise ShaderError(function.span, f"{function.name}() never returns a value.", mend)
        self.checker.function = None

    def statements(self) -> Statements:
        """Up to and including the closing brace."""
        block: list[Statement] = []
        while self.token.text != "}" and self.token.kind != "end":
            block += self.statement()
        self.expect("}")
        return tuple(block)

    def body(self, inside: str = "") -> Statements:
        """One statement in a scope of its own."""
        outside = self.enclosing
        self.enclosing = [*outside, inside] if inside else outside
        with self.nested(), self.checker.scope():
            block = self.statements() if self.accept("{") else tuple(self.statement())
        self.enclosing = outside
        return block

    def statement(self) -> Sequence[Statement]:
        first = self.token
        match first.text:
            case "{":
                return self.body()
            case ";":
                self.take()
                return []
            case "if":
                return self.if_statement()
            case "for":
                return self.for_statement()
            case "while":
                return [tree.Loop(self.take().span, self.condition(), self.body("loop"))]
            case "switch":
                return [self.switch_statement()]
            case "case" | "default" | "else":
                owner = "if" if first.text == "else" else "switch"
                message = f"this '{first.text}' belongs to no '{owner}'."
                raise ShaderError(first.span, message, "Check the braces above it.")
            case "do":
                self.take()
                body = self.body("loop")
                self.expect("while")
                statement: Statement = tree.Loop(first.span, self.condition(), body, tests_first=False)
            case "break" | "continue":
                statement = self.jump(self.take())
            case "discard":
                statement = self.checker.discard(self.take().span)
            case "return":
                statement = self.return_statement(self.take())
            case _ if self.at_declaration():
                return self.local_declaration()
            case _:
                if first.kind == "name" == self.peek().kind and first.text not in self.checker.variables:
                    self.type_name()  # two names in a row: a declaration with a mistyped type
                expression = self.clause()
                statement = tree.Evaluate(self.since(first.span), expression)
        self.expect(";")
        return [statement]

    def condition(self) -> Expression:
        return self.checker.coerce(self.bracketed(), BOOL)

    def if_statement(self) -> Statements:
        branches = [(self.take().span, self.condition(), self.body())]
        otherwise: Statements = ()
        while self.accept("else"):
            if self.token.text != "if":
                otherwise = self.body()
                break
            self.lengthen(len(branches))
            branches.append((self.take().span, self.condition(), self.body()))
        for span, condition, then in reversed(branches):
            otherwise = (tree.If(span, condition, then, otherwise),)
        return otherwise

    def for_statement(self) -> Statements:
        span = self.take().span
        self.expect("(")
        with self.checker.scope():
            start = self.for_start()
            test = self.checker.coerce(self.for_clause(";") or tree.Literal(BOOL, span, True), BOOL)
            self.expect(";")
            step = self.for_clause(")")
            self.expect(")")
            return (*start, tree.Loop(span, test, self.body("loop"), step))

    def for_start(self) -> Sequence[Statement]:
        if self.at_declaration():
            return self.local_declaration()
        start = self.for_clause(";")
        self.expect(";")
        return [tree.Evaluate(start.span, start)] if start else []

    def for_clause(self, closer: str) -> Expression | None:
        return None if self.token.text == closer else self.sequence()

    def switch_statement(self) -> Statement:
        span = self.take().span
        selector = self.bracketed()
        if selector.type not in (INT, UINT):
            selector = self.checker.coerce(selector, INT)
        self.expect("{")
        cases: dict[int | None, tree.Case] = {}
        self.enclosing.append("switch")
        with self.nested(), self.checker.scope():
            while not cases or self.token.text in ("case", "default"):
                if self.token.text not in ("case", "default"):
                    raise self.unexpected("'case' or 'default'")
                first = self.take()
                label = self.case_label(selector.type) if first.text == "case" else None
                if label in cases:
                    raise ShaderError(self.since(first.span), "this switch already has that label.")
                self.expect(":")
                cases[label] = tree.Case(label, self.case_body(first))
        self.enclosing.pop()
        self.switch_end()
        return tree.Switch(span, selector, tuple(cases.values()))

    def case_body(self, label: Token) -> Statements:
        block: list[Statement] = []
        while self.token.text not in ("case", "default", "}", ""):
            block += self.statement()
        return tuple(block)

    def switch_end(self) -> None:
        self.expect("}")

    def jump(self, word: Token) -> Statement:
        if not self.enclosing or (word.text == "continue" and "loop" not in self.enclosing):
            mend = "Remove it, or check the braces above it."
            raise ShaderError(word.span, f"'{word.text}' is outside any loop.", mend)
        return tree.Jump(word.span, word.text)

    def return_statement(self, word: Token) -> Statement:
        function = self.checker.function
        assert function
        self.returned = True
        if (self.token.text == ";") != (function.returns == VOID):
            wanted = "no value" if function.returns == VOID else self.checker.show(function.returns)
            raise ShaderError(word.span, f"{function.name}() must return {wanted}.")
        value = None if function.returns == VOID else self.checker.coerce(self.clause(), function.returns)
        return tree.Return(self.since(word.span), value)
