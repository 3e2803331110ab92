"""Where Godot's expressions and statements differ from the common grammar, and its local declarations."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from toolkit.language import nodes, tree
from toolkit.language.checker import COMPARISONS
from toolkit.language.constants import PRECEDENCE, fold
from toolkit.language.godot.checker import GodotChecker
from toolkit.language.godot.usage import kind_of
from toolkit.language.lexer import Token
from toolkit.language.parser import ASSIGNMENTS, Parser
from toolkit.language.source import ShaderError, Span
from toolkit.language.tree import Expression, Statement, Statements, Storage, Variable
from toolkit.language.types import BOOL, VOID, Array, Opaque, Struct, Type

PRECISIONS = ("lowp", "mediump", "highp")
UNSIZED = 0  # the length of `float a[]` until its values are read


class StatementParser(Parser):
    checker: GodotChecker
    version: int
    precision = ""  # of the type last read
    # Godot ends a block inside a switch at its first break or return, and a switch at whatever follows the last such
    # block. We go the same way, and when that leads to an error we report where it went astray.
    astray: ShaderError | None = None

    def type_name(self) -> Type:
        precision = self.take() if self.token.text in PRECISIONS else None
        self.precision = precision.text if precision else ""
        type = super().type_name()
        if precision and (isinstance(type, Struct) or (kind_of(type) == "bool" and self.version == 4)):
            raise ShaderError(precision.span, f"{self.checker.show(type)} cannot have a precision.", "Remove it.")
        return type

    def sized(self, type: Type, may_be_unsized: bool = False) -> Type:
        """The type, or an array of it if [size] comes next."""
        if self.token.text != "[":
            return type
        span = self.take().span
        if isinstance(type, Array):
            raise ShaderError(span, "Godot has no arrays of arrays.", "Use one array, and compute the index.")
        if may_be_unsized and self.accept("]"):
            return Array(type, UNSIZED)
        if self.token.text == "]":
            raise self.unexpected("the array's size")
        if self.version == 3 and (self.token.kind != "number" or self.peek().text != "]"):
            raise self.not_in_godot3("an array's size must be a plain number")
        length = self.checker.array_length(self.expression())
        self.expect("]")
        return self.checker.array(type, length, self.since(span))

    def sized_early(self, type: Type, may_be_unsized: bool = False) -> Type:
        """For `float[2] a`, where the size comes before the name."""
        if self.version == 3 and self.token.text == "[":
            raise self.not_in_godot3("an array's size comes after its name")
        return self.sized(type, may_be_unsized)

    def primary(self) -> Expression:
        if self.token.text == "{" or (self.token.text in self.checker.types and self.peek().text == "["):
            if self.token.text in self.checker.program.structs and self.previous.text != "=":
                raise self.unexpected("a value", "Build an array of structs in a variable of its own.")
            if self.version == 3 and self.previous.text not in ("=", "(", ","):
                raise self.not_in_godot3("an array can be built only as a variable's value")
            return self.array_value(None)
        variable = self.checker.variables.get(self.token.text)
        if variable and variable.storage == "varying":
            # Godot looks ahead for `v =` or `v[i] =`, and so counts the varying as written before it reads the value.
            following = self.peek(4 if self.peek().text == "[" else 1)
            if following.text in ASSIGNMENTS:
                self.checker.usage.write_varying(variable, self.checker.stage, self.token.span)
        return super().primary()

    def not_in_godot3(self, rule: str, mend: str = "") -> ShaderError:
        return ShaderError(self.token.span, f"in Godot 3, {rule}.", mend)

    def array_value(self, declared: Array | None) -> Expression:
        """`{a, b}` or `float[2](a, b)`."""
        start = self.token.span
        written: Type | None = declared
        if self.accept("{"):
            values = self.listed(partial(self.element, declared), "}")
        else:
            written = self.type_name()
            if self.token.text != "[":
                raise self.unexpected("'['")
            written = self.sized(written, may_be_unsized=True)
            self.expect("(")
            values = self.listed(partial(self.element, declared), ")")
        span = self.since(start)
        if not values:
            raise ShaderError(span, "an array needs at least one value.")
        element = written.element if isinstance(written, Array) else values[0].type
        if isinstance(element, Opaque | Array):
            raise ShaderError(span, f"an array of {self.checker.show(element)} cannot be built.")
        length = written.length if isinstance(written, Array) and written.length != UNSIZED else len(values)
        return self.checker.construct(self.checker.array(element, length, span), values, span)

    def element(self, declared: Array | None) -> Expression:
        value = self.expression()
        if declared and self.checker.in_constant and self.checker.constness.is_call(value):
            raise ShaderError(value.span, "a const array cannot hold a call.", "Give it a const of its own.")
        return value

    def method(self, base: Expression, name: Token) -> Expression:
        if not isinstance(base.type, Array) or name.text != "length":
            mend = "Write length(v) for a vector's length." if name.text == "length" else ""
            raise ShaderError(name.span, f"{self.checker.show(base.type)} has no method '{name.text}'.", mend)
        if self.version == 3 and not isinstance(base, tree.Name):
            raise self.not_in_godot3("only an array variable has a length()")
        self.expect("(")
        self.expect(")")
        span = self.since(base.span)
        self.checker.refuse_hidden(name)
        self.checker.check_vertex()
        if self.token.text in PRECEDENCE or self.token.text == "?":
            self.check_after_length(span)
        return nodes.literal(base.type.length, "int", span)

    def check_after_length(self, length: Span) -> None:
        """Godot reads all that follows `a.length()` as an expression of its own, in which it knows no variables."""
        depth, compared = 0, False
        for index in range(self.position, len(self.tokens) - 1):
            before, token, after = self.tokens[index - 1 : index + 2]
            depth += (token.text in "([{") - (token.text in ")]}")
            if depth < 0 or (depth == 0 and token.text in ";,"):
                return
            compared |= token.text in COMPARISONS
            variable = token.text in self.checker.variables or token.text in self.checker.visible
            read = variable and before.text != "." and after.text != "("
            if read or (token.text in ("&&", "||", "?") and not compared):
                message = f"Godot cannot handle '{token.text}' after .length() in one expression."
                raise ShaderError(token.span, message, f"Put brackets round it: ({length.text}).")

    def at_declaration(self) -> bool:
        return self.token.text in self.checker.types or self.token.text in ("const", *PRECISIONS)

    def local_declaration(self) -> list[Statement]:
        constant = self.accept("const")
        start = self.token.span
        type = self.type_name()
        if isinstance(type, Opaque):
            mend = "" if type == VOID else "Declare it as a uniform, or pass it as an argument."
            raise ShaderError(start, f"a variable cannot be a {type.name}.", mend)
        type = self.sized_early(type, may_be_unsized=True)
        return [*self.declarators(type, self.identifier(), "local", constant)]

    def declarators(self, base: Type, name: Token, storage: Storage, constant: bool) -> list[tree.Declare]:
        """The rest of `float a = 1.0, b[2];`, from after its first name."""
        declarations = [self.declarator(base, name, storage, constant)]
        while self.accept(","):
            declarations.append(self.declarator(base, self.identifier(), storage, constant))
        self.expect(";")
        return declarations

    def declarator(self, base: Type, name: Token, storage: Storage, constant: bool) -> tree.Declare:
        checker = self.checker
        checker.in_constant = constant
        type = self.sized(base, may_be_unsized=True)
        unsized = isinstance(type, Array) and type.length == UNSIZED
        value = None
        if self.accept("="):
            checker.evaluating = constant or isinstance(type, Array)
            value = self.array_initialiser(type, storage) if isinstance(type, Array) else self.expression()
            if isinstance(type, Array) and isinstance(value.type, Array) and unsized:
                type = Array(type.element, value.type.length)
            checker.coerce(value, type)
            if constant:
                checker.constness.check_const(value, self.version)
        elif constant or unsized:
            raise self.unexpected(f"'=' and the value of '{name.text}'")
        checker.in_constant = False
        components = fold(value) if constant and value else None
        variable = checker.declare(Variable(name.text, type, storage, name.span, constant, components=components))
        if constant and value in checker.constness.known and not isinstance(value, tree.Name):
            checker.constness.known.add(variable)
        return tree.Declare(self.since(name.span), variable, value)

    def array_initialiser(self, type: Array, storage: Storage) -> Expression:
        precision = self.token.text if self.token.text in PRECISIONS else ""
        built = self.checker.types.get(self.peek(bool(precision)).text)
        as_expression = storage == "local" and self.version == 4
        if as_expression and self.token.kind == "name" and self.token.text not in self.keywords and not built:
            return self.expression()
        fits = built and type.length != UNSIZED and precision == self.precision
        if self.token.text != "{" and (not fits or (as_expression and isinstance(built, Struct))):
            raise self.unexpected("'{'", "Write the values in braces: = {a, b}.")
        return self.array_value(type)

    def statement(self) -> Sequence[Statement]:
        if self.version == 3 and self.token.text == ";":
            raise self.not_in_godot3("a statement cannot be empty", "Remove this ';'.")
        return super().statement()

    def expect(self, text: str) -> Token:
        """Godot 3 overlooks a missing ';' at the end of an inner block."""
        if self.version == 3 and (text, self.token.text) == (";", "}"):
            before = [token.text for token in self.tokens[: self.position]]
            if before.count("{") - before.count("}") > 1:
                return self.previous
        return super().expect(text)

    def for_start(self) -> Sequence[Statement]:
        if self.version == 3:
            return self.statement()
        if not self.at_declaration() and self.token.text != ";":
            raise self.unexpected("a declaration", "Declare the counter here, as in 'for (int i = 0; ...)'.")
        return super().for_start()

    def for_clause(self, closer: str) -> Expression | None:
        if self.version == 3:
            return self.expression()
        if self.token.text == closer:
            return None
        steps: list[Expression] = []
        while not steps or self.accept(","):
            if self.at_declaration():
                message = f"Godot takes a part of 'for' that begins with '{self.token.text}' as a declaration."
                raise ShaderError(self.token.span, message, "Put brackets round it.")
            step = self.expression()
            steps.append(self.checker.coerce(step, BOOL) if closer == ";" else step)
        return nodes.after(steps[:-1], steps[-1])

    def branches(self) -> tuple[Expression, Expression]:
        then = self.branch()
        if self.version == 3 or self.token.text in (":", ";", ",", ")"):  # Godot 4 does not miss the colon
            self.expect(":")
        return then, self.branch()

    def branch(self) -> Expression:
        if self.version == 4:
            return self.expression()
        value = self.checker.complete(self.operation(0))
        if self.token.text in ("?", *ASSIGNMENTS):
            rule = f"'{self.token.text}' needs brackets inside '? :'"
            raise self.not_in_godot3(rule, "Put brackets round this side.")
        return value

    def return_statement(self, word: Token) -> Statement:
        if self.checker.stage in self.checker.shader_type.stages:
            raise ShaderError(word.span, f"'return' cannot be used in {self.checker.stage}().", "Use 'if' and 'else'.")
        return super().return_statement(word)

    def jump(self, word: Token) -> Statement:
        if word.text == "continue" and self.enclosing[-1:] == ["switch"] and self.version == 4:
            raise ShaderError(word.span, "Godot does not allow 'continue' inside a switch.", "Use 'if' instead.")
        return super().jump(word)

    def case_label(self, type: Type) -> int:
        negative = self.accept("-")
        token = self.token
        if token.kind not in ("number", "name") or self.peek().text != ":":
            raise ShaderError(token.span, "a label must be one number or one constant, and then ':'.")
        if self.version == 3 and (token.kind == "name" or kind_of(type) != "int"):
            raise self.not_in_godot3("a switch works on ints, and its labels are plain numbers")
        value = self.primary()
        if not (values := fold(self.checker.coerce(value, type))):
            raise ShaderError(token.span, "a label must be a constant.")
        return -int(values[0]) if negative and token.kind == "number" and kind_of(type) == "int" else int(values[0])

    def statements(self) -> Statements:
        return self.cut_block(ends_at_label=False) if "switch" in self.enclosing else super().statements()

    def case_body(self, label: Token) -> Statements:
        with self.checker.scope():
            return self.cut_block(ends_at_label=label.text == "case")

    def cut_block(self, ends_at_label: bool) -> Statements:
        block: list[Statement] = []
        while not self.accept("}") and not (ends_at_label and self.token.text in ("case", "default")):
            first = self.token
            if first.text in ("case", "default"):
                raise ShaderError(first.span, f"Godot cannot reach this '{first.text}'.", "Put 'break;' before it.")
            block += self.statement()
            if first.text in ("break", "return"):
                break
        return tuple(block)

    def switch_statement(self) -> Statement:
        ahead = (self.tokens[index].text for index in range(self.position, len(self.tokens)))
        depths = enumerate(accumulate((text == "{") - (text == "}") for text in ahead), self.position)
        next((index for index, depth in depths if depth), None)
        closing = next((index for index, depth in depths if not depth), len(self.tokens))
        statement = super().switch_statement()
        spare_semicolon = self.position == closing + 2 and self.previous.text == ";"
        if self.position != closing + 1 and not spare_semicolon and not self.astray:
            mend = "End the last case with 'break;' too. Inside a case, write 'if (x) break;' without braces."
            self.astray = ShaderError(statement.span, "Godot loses track of the braces in this switch.", mend)
        return statement

    def switch_end(self) -> None:
        self.take()
