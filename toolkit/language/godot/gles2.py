"""What Godot 3's GLES2 renderer refuses, or quietly does without, in a shader that `check_godot` has accepted."""

import re
from collections.abc import Iterator
from itertools import chain

from toolkit.language import nodes, tree
from toolkit.language.flow import Runnable, nodes_of
from toolkit.language.godot.compiled import Fault, compiled
from toolkit.language.lexer import tokenize
from toolkit.language.tree import Program, Variable
from toolkit.language.types import Array

_TYPES = re.compile(r"uint|uvec[234]|[iu]sampler2D|[iu]?sampler(2DArray|3D)")
_FUNCTIONS = {
    "texelFetch": "Use texture() at the texel's centre.",
    "textureSize": "Pass the size in a uniform, or use TEXTURE_PIXEL_SIZE.",
    "textureProj": "Divide the coordinates yourself, and call texture().",
    "textureProjLod": "Divide the coordinates yourself, and call textureLod().",
    "textureGrad": "Use textureLod().",
    "modf": "Use trunc(), and subtract.",
    **dict.fromkeys(("dFdx", "dFdy", "fwidth"), "Pass a pixel's size in a uniform."),
    **dict.fromkeys(("floatBitsToInt", "floatBitsToUint", "intBitsToFloat", "uintBitsToFloat"), "Keep to arithmetic."),
}
_IGNORED = {
    "INSTANCE_ID": ("gives 0 for INSTANCE_ID", "Pass a number in INSTANCE_CUSTOM."),
    "VERTEX_ID": ("gives 0 for VERTEX_ID", "Store a number in the mesh's UV or COLOR."),
    "DEPTH": ("ignores DEPTH", "Move the vertices instead."),
}
_LIGHT_OUTPUTS = {"canvas_item": {"LIGHT"}, "spatial": {"DIFFUSE_LIGHT", "SPECULAR_LIGHT"}}
_EQUALS = re.compile(r"\s*[-+*/]?=")  # and not ++, -- or %=
_BY_ELEMENT = "Assign each element in a statement of its own."


def faults(program: Program) -> Iterator[Fault]:
    start = program.mode_spans[program.shader_type]
    words = [token for token in tokenize(start.source, plain_spaces=False) if token.kind == "name"]
    if program.shader_type == "particles":  # it does not even compile them
        yield Fault(start, "draws no GPU particles", "Use CPUParticles or CPUParticles2D.", fatal=False)
        return
    for _, word, span in words:
        if _TYPES.fullmatch(word):
            yield Fault(span, f"has no {word}", "Use a sampler2D." if "sampler" in word else "Use ints or floats.")
        elif word == "switch":
            yield Fault(span, "has no switch", "Use if and else.")
        elif word == "flat":
            yield Fault(span, "ignores 'flat'", "Give a triangle's three vertices the same value.", fatal=False)
    for each in nodes_of((*program.globals, *(function.body for function in program.functions.values()))):
        yield from _compiler_faults(each)
    in_vertex: set[Variable] = set()
    for stage, function, node in _compiled(program):
        yield from _driver_faults(stage, function, node)
        if isinstance(node, tree.Name) and node.variable.storage == "varying":
            if stage == "vertex":
                in_vertex.add(node.variable)
            elif node.variable not in in_vertex:
                cause = f"needs vertex() to write the varying '{node.variable.name}', on some GPUs"
                yield Fault(node.span, cause, "Write it there, or make it a local variable.", fatal=False)
        elif isinstance(node, tree.Name) and node.variable.storage == "builtin":
            if node.variable.name in _IGNORED:
                yield Fault(node.span, *_IGNORED[node.variable.name], fatal=False)
            elif (node.variable.name, function) == ("MODULATE", "light"):
                yield Fault(node.span, "has no MODULATE in light()", "Pass the colour in a uniform.")


def _compiler_faults(node: Runnable) -> Iterator[Fault]:
    """Godot's own compiler reads every function, called or not."""
    match node:
        case tree.Builtin(name=name) if name in _FUNCTIONS:
            yield Fault(node.span, f"has no {name}()", _FUNCTIONS[name])
        case tree.Declare(variable=Variable(type=Array(), constant=True)):
            yield Fault(node.span, "has no const arrays", f"Use a local array. {_BY_ELEMENT}")
        case tree.Declare(variable=Variable(type=Array()), value=tree.Expression()):
            yield Fault(node.span, "cannot initialise an array", _BY_ELEMENT)
        case tree.Literal() if re.search(r"\.\s*length\s*\(", node.span.text):
            yield Fault(node.span, "has no length() of an array", "Write the number.")


def _driver_faults(stage: str, function: str, node: tree.Node) -> Iterator[Fault]:
    """What Godot turns into GLSL that version 1.20 and ES 1.00 do not have, or into none."""
    match node:
        case tree.Binary(operator="&" | "|" | "^" | "<<" | ">>") | tree.Unary(operator="~"):
            yield Fault(node.span, "has no bit operators", "Use *, / and % with powers of two.")
        case tree.Binary(operator="%") if not nodes.numeric(node).is_scalar:
            yield Fault(node.span, "has no % for vectors", "Work out each component on its own.")
        case tree.Builtin(name="texture", arguments=(_, _, bias)) if stage == "vertex":
            yield Fault(bias.span, "takes no bias in vertex()", "Use textureLod().")
        case tree.Assign(type=Array()):
            yield Fault(node.span, "ignores an assignment to a whole array", _BY_ELEMENT, fatal=False)
        case tree.Assign(target=target) if function != "vertex" and _EQUALS.match(
            node.span.source.text, target.span.end
        ):
            # Godot takes any varying to the left of the = for one that fragment() writes, and never declares those.
            for part in nodes.walk(target):
                if isinstance(part, tree.Name) and part.variable.storage == "varying":
                    yield Fault(part.span, "can have a varying left of = only in vertex()", "Use a local variable.")


def _compiled(program: Program) -> Iterator[tuple[str, str, tree.Node]]:
    """Each node that reaches the graphics driver, with its stage, and that again unless it is in a helper."""
    is_lit = program.used & _LIGHT_OUTPUTS[program.shader_type]
    for code in sorted(compiled(program, opengl=False), key=lambda code: code.stage != "vertex"):
        function = "" if code.is_helper else code.stage
        if is_lit or function != "light":  # Godot leaves its body out, though not its helpers
            yield from ((code.stage, function, node) for node in chain(*code.by_class.values()))
