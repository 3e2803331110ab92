"""Godot's global declarations: the shader's type, render modes, uniforms, varyings, structs, constants, functions."""

import re
from collections.abc import Sequence
from functools import partial

from toolkit.language.checker import redefinition
from toolkit.language.constants import fold
from toolkit.language.godot.checker import GodotChecker
from toolkit.language.godot.hints import HINTS, check_hint
from toolkit.language.godot.shader_types import shader_types
from toolkit.language.godot.statements import PRECISIONS, StatementParser
from toolkit.language.godot.usage import kind_of
from toolkit.language.lexer import Token
from toolkit.language.parser import KEYWORDS
from toolkit.language.source import ShaderError, Span, suggest
from toolkit.language.tree import Expression, Function, Program, Storage, Uniform, Variable
from toolkit.language.types import FLOAT, INT, UINT, VOID, Array, Field, Numeric, Opaque, Struct, Type, element_of

MAX_INSTANCE_UNIFORMS = 16
# How many vectors the varyings may fill, on a desktop GPU. Forward+ and Mobile keep many for themselves.
VARYING_SLOTS = {"spatial": 17, "canvas_item": 23}
COMPATIBILITY_VARYING_SLOTS = 31

_SHARED_WORDS = KEYWORDS | {*PRECISIONS, "shader_type", "render_mode", "varying", "flat", "smooth"}
_WORDS = {
    3: _SHARED_WORDS | set(HINTS[3]),
    4: _SHARED_WORDS | set(HINTS[4]) | {"global", "instance", "group_uniforms", "stencil_mode"},
}


class GodotParser(StatementParser):
    def __init__(self, tokens: Sequence[Token], start: Span, version: int, renderer: str) -> None:
        super().__init__(tokens, start)
        self.version = version
        self.keywords = _WORDS[version]
        self.group = ""
        self.numbered_instances = 0
        types = shader_types(version)
        if not self.accept("shader_type"):
            raise self.unexpected("'shader_type'", "Begin with 'shader_type canvas_item;' or 'shader_type spatial;'.")
        if self.token.text not in types:
            mend = suggest(self.token.text, types, f"Choose from {', '.join(types)}.")
            raise self.unexpected("a type of shader", mend)
        self.checker = GodotChecker(version, types[self.take().text], renderer)
        self.program = self.checker.program
        self.program.mode_spans[self.program.shader_type] = self.previous.span
        self.expect(";")

    def parse(self) -> Program:
        try:
            return super().parse()
        except ShaderError as error:
            raise self.astray or error from None

    def global_declaration(self) -> None:
        match self.token.text if self.token.text in self.keywords else "":
            case "render_mode" | "stencil_mode":
                self.separated(partial(self.mode, self.take().text.removesuffix("_mode")), ";")
            case "group_uniforms":
                self.uniform_group()
            case "uniform" | "global" | "instance":
                self.uniform()
            case "varying":
                self.varying()
            case "struct":
                self.struct()
            case "shader_type":
                raise ShaderError(self.token.span, "the shader's type is already set.", "Remove this line.")
            case _ if self.token.kind != "name":
                mend = "Remove it." if self.token.text in (";", "}") else ""
                if self.token.text == "#" and self.version == 3:
                    mend = "Godot 3 has no preprocessor."
                raise self.unexpected("a uniform, a varying, a constant or a function", mend)
            case _:
                self.constant_or_function()

    def mode(self, what: str) -> None:
        groups = self.checker.shader_type.modes if what == "render" else self.checker.shader_type.stencil_modes
        chosen = self.program.render_modes if what == "render" else self.program.stencil_modes
        if what == "stencil" and self.token.kind == "number":
            token, name = self.token, "a reference value"
            self.whole_number(256)
        else:
            token = self.identifier(f"a {what} mode")
            name = token.text
            # Godot 4 takes any name that merely begins like a mode with no options.
            plain = tuple(mode for mode, group in groups.items() if mode == group and self.version == 4)
            if name not in groups and not name.startswith(plain):
                message = f"a {self.program.shader_type} shader has no {what} mode '{name}'."
                raise ShaderError(token.span, message, self.checker.mend(name, groups))
        for other in chosen:
            if other == name or (self.version == 4 and groups.get(other, other) == groups.get(name)):
                raise ShaderError(token.span, f"this shader already has {other}.", "Keep one of the two.")
        chosen.append(name)
        self.program.mode_spans[name] = token.span

    def whole_number(self, below: int) -> int:
        if self.token.kind == "number":
            value = self.checker.number(self.token)
            if value.type != FLOAT and (values := fold(value)) and 0 <= values[0] < below:
                self.take()
                return int(values[0])
        raise self.unexpected(f"a whole number from 0 to {below - 1}")

    def uniform_group(self) -> None:
        self.take()
        if self.group and self.token.text == ";":
            self.group = ""
        else:
            self.group = self.identifier("a group's name").text
            if self.accept("."):
                self.group += "." + self.identifier("a subgroup's name").text
        self.expect(";")

    def interface(self, storage: Storage) -> Variable:
        """The type and name of a uniform or a varying."""
        start = self.token.span
        type = self.type_name()
        if isinstance(type, Struct) or type == VOID or (storage == "varying" and isinstance(type, Opaque)):
            raise ShaderError(start, f"a {storage} cannot be of type {self.checker.show(type)}.")
        type = self.sized_early(type)
        name = self.identifier()
        return self.checker.declare(Variable(name.text, self.sized(type), storage, name.span))

    def uniform(self) -> None:
        first = self.token
        scope = "material" if first.text == "uniform" else self.take().text
        self.expect("uniform")
        variable = self.interface("uniform")
        type = variable.type
        if isinstance(type, Array) and (self.version == 3 or scope != "material"):
            what = "Godot 3 has no uniform arrays." if self.version == 3 else f"{scope} uniforms cannot be arrays."
            raise ShaderError(variable.span, what, "Use a texture, or several uniforms.")
        hints: dict[str, tuple[float | str, ...]] = {}
        while self.accept("," if hints else ":"):
            hint = self.expect_kind("name", "a hint")
            check_hint(hint, type, hints, self.checker)
            hints[hint.text] = self.hint_arguments(hint.text)
        if scope == "instance":
            self.check_instance(first.span, variable, "instance_index" in hints)
        default = self.default(variable) if self.accept("=") else None
        self.expect(";")
        self.program.uniforms[variable.name] = Uniform(variable, default, hints, scope, self.group)

    def check_instance(self, span: Span, variable: Variable, has_index: bool) -> None:
        if not self.checker.shader_type.draws:
            raise ShaderError(span, f"a {self.program.shader_type} shader has no instance uniforms.")
        if not isinstance(variable.type, Numeric) or variable.type.is_matrix:
            raise ShaderError(variable.span, "an instance uniform must be a scalar or a vector.")
        self.numbered_instances += not has_index
        if self.numbered_instances > MAX_INSTANCE_UNIFORMS:
            mend = "Pack several values into one vec4."
            raise ShaderError(span, f"Godot allows only {MAX_INSTANCE_UNIFORMS} instance uniforms.", mend)

    def hint_arguments(self, hint: str) -> tuple[float | str, ...]:
        if hint not in ("hint_range", "hint_enum", "instance_index"):
            return ()
        start = self.previous.span
        self.expect("(")
        if hint == "instance_index":
            index = self.whole_number(MAX_INSTANCE_UNIFORMS)
            self.expect(")")
            return (index,)
        if hint == "hint_enum":
            if names := self.listed(self.enum_name, ")"):
                return tuple(names)
            raise ShaderError(self.since(start), "hint_enum needs names.", 'Write hint_enum("Low", "High").')
        if len(bounds := self.listed(self.range_bound, ")")) in (2, 3):
            return tuple(bounds)
        mend = "Write hint_range(min, max) or hint_range(min, max, step)."
        raise ShaderError(self.since(start), "hint_range needs two or three numbers.", mend)

    def enum_name(self) -> str:
        name = self.expect_kind("string", "a name in double quotes")
        if not re.fullmatch(r'(?:[^\\]|\\["\\])*', name.text):
            raise ShaderError(name.span, "Godot's only escapes are \\\" and \\\\.", "Remove the backslash.")
        return name.text[1:-1]

    def range_bound(self) -> float:
        value = self.expression()
        known = self.checker.constness.known if self.version == 4 else self.checker.constness.literals
        if value not in known or value.type not in (FLOAT, INT, UINT) or not (values := fold(value)):
            raise ShaderError(value.span, "Godot cannot work out this bound.", "Write it as a plain number.")
        return values[0]

    def default(self, uniform: Variable) -> Expression:
        if not isinstance(uniform.type, Numeric):
            mend = "Remove it, and set the value in the material."
            raise ShaderError(self.previous.span, "arrays and samplers cannot have a default.", mend)
        value = self.expression()
        if value not in self.checker.constness.literals:
            mend = "Write out its numbers: Godot takes no arithmetic, call or named constant here."
            raise ShaderError(value.span, "a uniform's default must be a literal.", mend)
        if not self.checker.constness.converts(value, uniform.type):
            self.checker.coerce(value, uniform.type)
        return self.checker.constness.converted(value, uniform.type)

    def varying(self) -> None:
        word = self.take()
        if not self.checker.shader_type.draws:
            raise ShaderError(word.span, f"a {self.program.shader_type} shader has no varyings.")
        interpolation = self.take() if self.token.text in ("flat", "smooth") else None
        variable = self.interface("varying")
        if self.version == 3 and kind_of(variable.type) != "float":
            raise ShaderError(variable.span, "a varying in Godot 3 must be made of floats.")
        if interpolation and kind_of(variable.type) == "bool":
            message = f"a bool varying cannot be {interpolation.text}."
            raise ShaderError(interpolation.span, message, "Remove this word.")
        if interpolation and interpolation.text == "flat":
            self.program.flat.add(variable.name)
        self.program.varyings[variable.name] = variable
        self.expect(";")

    def struct(self) -> None:
        self.take()
        name = self.identifier("a struct's name")
        if (earlier := self.checker.variables.get(name.text)) and earlier.constant:
            raise redefinition(name.text, name.span, earlier.span)
        self.expect("{")
        fields: dict[str, Field] = {}
        while not fields or not self.accept("}"):
            start = self.token.span
            type = self.sized_early(self.type_name())
            if isinstance(element_of(type), Opaque):
                raise ShaderError(start, f"a struct cannot hold a {self.checker.show(type)}.")
            self.separated(partial(self.field, type, fields), ";")
        self.expect(";")
        self.checker.define_struct(Struct(name.text, tuple(fields.values())), name.span)

    def field(self, type: Type, fields: dict[str, Field]) -> None:
        name = self.identifier("a member's name")
        if name.text in fields:
            raise redefinition(name.text, name.span)
        fields[name.text] = Field(name.text, self.sized(type))

    def constant_or_function(self) -> None:
        first = self.token
        constant = self.accept("const")
        type = self.sized_early(self.type_name(), may_be_unsized=constant)
        name = self.identifier()
        if name.text in self.program.structs:
            raise redefinition(name.text, name.span)
        is_function = self.token.text == "("
        if type == VOID and not is_function:
            raise self.unexpected("'('")
        if type != VOID and isinstance(element_of(type), Opaque):
            raise ShaderError(first.span, f"only a uniform or a parameter can be a {self.checker.show(type)}.")
        if is_function and constant:
            raise ShaderError(first.span, "a function cannot be const.", "Remove this word.")
        if is_function:
            self.function(type, name)
        elif constant:
            self.program.globals += self.declarators(type, name, "global", constant)
        else:
            mend = "Make it a const, a uniform or a varying, or move it into a function."
            raise ShaderError(name.span, "Godot has no global variables.", mend)

    def function(self, returns: Type, name: Token) -> None:
        checker = self.checker
        if earlier := checker.variables.get(name.text):
            raise redefinition(name.text, name.span, earlier.span)
        if checker.stages_with(name.text) or (self.version == 4 and name.text in checker.forms):
            raise ShaderError(name.span, f"'{name.text}' is already a built-in.", "Choose another name.")
        checker.enter(name.text)
        with checker.scope():
            self.expect("(")
            parameters = []
            while not self.accept(")"):
                parameters.append(checker.declare(self.parameter()))
                if self.token.text != ")" and not self.accept(","):
                    raise self.unexpected("',' or ')'")
            if name.text in checker.shader_type.stages and (parameters or returns != VOID):
                message = f"Godot calls {name.text}() with no arguments, for no result."
                raise ShaderError(name.span, message, f"Write 'void {name.text}()'.")
            if self.version == 3 and any(isinstance(type, Array) for type in [returns, *(p.type for p in parameters)]):
                raise ShaderError(name.span, "a function in Godot 3 cannot take or return an array.")
            if self.token.text == ";":
                raise self.unexpected("'{'", "Godot has no prototypes: define the function above its first use.")
            function = Function(name.text, returns, tuple(parameters), name.span)
            checker.define(function)
            self.function_body(function)
        checker.enter("")

    def parameter(self) -> Variable:
        first = self.token
        constant = self.accept("const")
        storage: Storage = "out" if self.accept("out") else "inout" if self.accept("inout") else "in"
        if storage == "in":
            self.accept("in")
        type = self.type_name()
        if type == VOID:
            raise ShaderError(self.previous.span, "a parameter cannot be void.", "Leave the brackets empty.")
        if storage != "in" and (constant or isinstance(type, Opaque)):
            raise ShaderError(first.span, f"an {storage} parameter cannot be {'const' if constant else 'a sampler'}.")
        type = self.sized_early(type)
        name = self.identifier("a parameter's name")
        return Variable(name.text, self.sized(type), storage, name.span, constant)

    def finish(self) -> None:
        self.check_varyings()
        errors = self.checker.usage.driver_errors
        entries = [entry for name, entry in self.program.functions.items() if name in self.checker.shader_type.stages]
        called = dict.fromkeys([None, *self.checker.reachable(entries, set())])
        for function in called:
            if function in errors:
                raise errors[function]
        self.program.miscompiled = [
            error for function, error in self.checker.miscompiles.found.values() if function in called
        ]

    def check_varyings(self) -> None:
        slots, compatibility = 0, self.checker.renderer == "gl_compatibility"
        for name, varying in self.program.varyings.items():
            whole = kind_of(varying.type) in ("int", "uint")
            if whole and name not in self.program.flat and self.checker.usage.writers.get(varying) != "fragment":
                raise ShaderError(varying.span, "whole numbers cannot be interpolated.", "Write 'varying flat'.")
            inner = element_of(varying.type)
            slots += varying.type.components // (inner.size if isinstance(inner, Numeric) else 1)
            limit = COMPATIBILITY_VARYING_SLOTS if compatibility else VARYING_SLOTS[self.program.shader_type]
            if slots > limit and self.version == 4:
                message = f"the varyings need more than the {limit} slots that Godot has for them."
                raise ShaderError(varying.span, message, "Pack several values into one vec4.")
