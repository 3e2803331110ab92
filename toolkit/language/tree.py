"""The checked tree. Every expression has a type, every conversion is a node, and no node depends on the dialect."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal as OneOf
from typing import dataclass_transform

from toolkit.language.source import Span, UnsupportedShaderError
from toolkit.language.types import Struct, Type

Scalar = bool | int | float
Storage = OneOf["local", "in", "out", "inout", "global", "uniform", "varying", "builtin"]


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
class Node:
    """Each subclass is a dataclass that is compared by identity, so a checker can keep notes on nodes.

    It is frozen for mypy alone: a class that is frozen at run time is twice as slow to define, and to make one of.
    """

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` inspects the class to write one
        dataclass(eq=False, repr=False)(cls)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"


class Variable(Node):
    """One declaration. A built-in of one name and type is one variable in all stages."""

    name: str
    type: Type
    storage: Storage  # in, out and inout are parameters; global is a constant or HLSL's static
    span: Span
    constant: bool = False
    semantic: str = ""  # HLSL's, in upper case
    components: tuple[Scalar, ...] | None = None  # a constant's value, where `constants.fold` finds it


class Expression(Node):
    type: Type
    span: Span


class Literal(Expression):
    """Always a scalar. PI, TAU, E and an array's length() arrive as literals."""

    value: Scalar


class Name(Expression):
    variable: Variable


class Part(Expression):
    base: Expression


class Swizzle(Part):
    """Components of a vector, never of a scalar or a matrix. One index gives a scalar."""

    indices: tuple[int, ...]


class Member(Part):
    name: str


class Index(Part):
    """An array's element, a matrix's vector or a vector's component. The index is an int or a uint."""

    index: Expression


class Convert(Expression):
    """The same shape with components of another kind. Floats round towards zero."""

    value: Expression


class Construct(Expression):
    """An array from its elements, a struct from its fields, or a vector or matrix from its components.

    The parts of a vector or matrix are scalars and vectors of its own kind, with exactly its number of components
    between them, or else one scalar that fills every component. Diagonal and resized matrices are spelled out so.
    """

    parts: tuple[Expression, ...]


class Unary(Expression):
    """One of - ! ~ on each component."""

    operator: str
    operand: Expression


class Binary(Expression):
    """One of + - * / % & | ^ << >> < <= > >= == != && ||, always component by component, for matrices too.

    The operands are of one kind (a shift may mix int and uint), and of one shape unless one is a scalar. Integer / and
    % round towards zero; floats never meet %. && and || skip their right side when the left is a scalar that decides.
    """

    operator: str
    left: Expression
    right: Expression


class Conditional(Expression):
    """`condition ? then : otherwise` on a scalar bool. Only the chosen side has effects."""

    condition: Expression
    then: Expression
    otherwise: Expression


class Assign(Expression):
    """Stores a value of the target's type. `a += b` and `a++` arrive as `a = a + ...`, with no effects in the target.

    The target is a Name under any chain of Parts. It may be a temporary that was never declared.
    """

    target: Expression
    value: Expression
    yields_old: bool = False  # a++ and a--


class Sequence(Expression):
    """Evaluates each in turn, and gives the last."""

    steps: tuple[Expression, ...]


class Call(Expression):
    """Each argument has its parameter's type. Those for out and inout parameters are targets, as in Assign."""

    function: Function
    arguments: tuple[Expression, ...]


class Builtin(Expression):
    """A built-in function, under GLSL's name and with GLSL's meaning and order of arguments, whatever the dialect.

    Where a function works on each component, any argument may be a scalar. lessThan, not, matrixCompMult and their
    like arrive as Binary and Unary; saturate, rcp, log10, mad and sincos are spelled out. Beyond GLSL's names:

        atan2(y, x)             atan of two arguments
        fmod(x, y)              HLSL's: the sign is x's
        select(a, b, pick_b)    mix with bools
        matmul(a, b)            GLSL's product of matrices and vectors; HLSL's mul(a, b) is matmul(b, a)
        identical(a, b)         one bool: whether two vectors, matrices, arrays or structs are equal throughout
        clip(x)                 HLSL's: discards where any component is negative
        sample(texture, sampler, uv[, bias]), sampleLod(texture, sampler, uv, lod),
        sampleGrad(texture, sampler, uv, dx, dy)        HLSL's Texture2D methods, with a separate SamplerState

    tex2D, tex2Dbias, tex2Dlod, tex2Dgrad and tex2Dproj arrive as texture, textureLod, textureGrad and textureProj.
    The last argument of modf and frexp, and those of uaddCarry and its like, are targets, as in Assign.
    """

    name: str
    arguments: tuple[Expression, ...]


class Statement(Node):
    span: Span


Statements = tuple[Statement, ...]  # names are resolved, so nested braces are flattened


class Declare(Statement):
    variable: Variable
    value: Expression | None  # None leaves it zero


class Evaluate(Statement):
    expression: Expression


class If(Statement):
    condition: Expression
    then: Statements
    otherwise: Statements


class Loop(Statement):
    """for, while and do. A for's first clause stands before the loop. `continue` goes on to the step."""

    condition: Expression
    body: Statements
    step: Expression | None = None
    tests_first: bool = True


class Case(Node):
    label: int | None  # None is the default
    body: Statements  # falls through to the next case


class Switch(Statement):
    selector: Expression
    cases: tuple[Case, ...]


class Jump(Statement):
    kind: str  # break, continue or discard


class Return(Statement):
    value: Expression | None


@dataclass(eq=False)
class Function:
    """Never recursive. The body is filled in last, since HLSL may call a function that is so far only declared."""

    name: str
    returns: Type
    parameters: tuple[Variable, ...]
    span: Span
    semantic: str = ""
    body: Statements = ()

    @property
    def parameter_types(self) -> tuple[Type, ...]:
        return tuple(parameter.type for parameter in self.parameters)


class Uniform(Node):
    variable: Variable
    default: Expression | None = None  # constant: `constants.fold` gives its components
    hints: dict[str, tuple[float | str, ...]] = field(default_factory=dict)  # as written: {"hint_range": (0, 1)}
    scope: str = "material"  # or Godot's global or instance
    group: str = ""  # Godot's group_uniforms, or HLSL's cbuffer


@dataclass(eq=False)
class Program:
    dialect: str  # godot4, godot3 or hlsl
    shader_type: str = ""  # Godot's
    render_modes: list[str] = field(default_factory=list)
    stencil_modes: list[str] = field(default_factory=list)
    mode_spans: dict[str, Span] = field(default_factory=dict)  # where the shader's type and each of its modes stand
    uniforms: dict[str, Uniform] = field(default_factory=dict)  # in HLSL, every global that is not static
    varyings: dict[str, Variable] = field(default_factory=dict)
    flat: set[str] = field(default_factory=set)  # the varyings that are not interpolated
    globals: list[Declare] = field(default_factory=list)  # to be run in order, before any function
    structs: dict[str, Struct] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)  # of HLSL's overloads, the last
    used: set[str] = field(default_factory=set)  # the built-in variables and uniforms that any function mentions
    written: set[str] = field(default_factory=set)  # the built-in variables that any function writes
    pragmas: list[tuple[str, ...]] = field(default_factory=list)  # the words after each #pragma
    includes: list[str] = field(default_factory=list)  # the names of the included sources
    miscompiled: list[UnsupportedShaderError] = field(default_factory=list)  # where the engine departs from it

    @property
    def used_hints(self) -> set[str]:
        """The hints of the uniforms that any function mentions."""
        return {hint for name in self.used & self.uniforms.keys() for hint in self.uniforms[name].hints}
