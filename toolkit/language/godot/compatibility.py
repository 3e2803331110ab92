"""What only the Compatibility renderer lacks. It writes GLSL 3.30, or GLSL ES 3.00 for the web and for phones."""

import re
from collections.abc import Iterator

from toolkit.language import nodes, tree
from toolkit.language.godot.compiled import Fault, Routine, screen_hint
from toolkit.language.godot.functions import TYPES
from toolkit.language.tree import Expression, Program, Variable
from toolkit.language.types import Array, Opaque, Struct, element_of

GUARD = "Put it inside '#if CURRENT_RENDERER != RENDERER_COMPATIBILITY', or do without it."
_PASS_IT = "Pass it to the helper as an argument."
# Built-in variables that Godot renames to something that its GLSL does not declare there. "" stands for any helper.
_MISSING = {
    ("canvas_item", "vertex"): {"POINT_SIZE": GUARD},
    ("canvas_item", "light"): {"TEXTURE_PIXEL_SIZE": "Write 1.0 / vec2(textureSize(TEXTURE, 0))."},
    ("spatial", "vertex"): {"EYE_OFFSET": GUARD},
    ("spatial", "fragment"): {"PREMUL_ALPHA_FACTOR": "Multiply ALBEDO by the factor instead."},
    ("sky", "sky"): dict.fromkeys(("HALF_RES_COLOR", "QUARTER_RES_COLOR"), GUARD),
    ("sky", ""): dict.fromkeys(
        ("TIME", "POSITION", "AT_CUBEMAP_PASS", "AT_HALF_RES_PASS", "AT_QUARTER_RES_PASS"), _PASS_IT
    ),
}
_VIEWS = ("VIEW_INDEX", "VIEW_MONO_LEFT", "VIEW_RIGHT")
# Those that it renames to literals, so that they count as constants.
_LITERAL = re.compile(r"AT_\w+_PASS|FLAG_EMIT_\w+|OUTPUT_IS_SRGB|CLIP_SPACE_FAR|IN_SHADOW_PASS|IS_MULTIVIEW")
_PACKING = ("pack", "unpack")
_NO_PRECISION = re.compile(r"(?:\buniform|\bin|\bconst|[(,])\s*[iu]sampler\w+\s*(?:\[[^]]*]\s*)?$")


def faults(program: Program, parts: list[Routine]) -> Iterator[Fault]:
    for uniform in program.uniforms.values():
        yield from _sampler_faults(uniform.variable)
    if "particle_trails" in program.render_modes:
        yield Fault(program.mode_spans["particle_trails"], "draws no particle trails", GUARD, fatal=False)
    for code in parts:
        yield from _variable_faults(program, code)
        for call in code.each(tree.Builtin):
            yield from _function_faults(program.shader_type, code, call)
        for function in {call.function: None for call in code.each(tree.Call)}:
            for parameter in function.parameters:
                yield from _sampler_faults(parameter)
        for element in code.each(tree.Index):
            if isinstance(element.type, Opaque) and _varies(element.index):
                hint = "Use a sampler2DArray, or write out each index."
                yield Fault(element.index.span, "picks from an array of samplers only by a constant", hint)
        for choice in code.each(tree.Conditional):
            if isinstance(choice.type, Array | Struct):
                cause = "has no '? :' for structs and arrays on the web"
                yield Fault(choice.span, cause, "Use 'if' and 'else'.", fatal=False)
        for declared in code.each(tree.Declare):
            if declared.variable.constant and declared.value:
                yield from _constant_faults(declared.value)


def _sampler_faults(variable: Variable) -> Iterator[Fault]:
    type, span = element_of(variable.type), variable.span
    if type == TYPES["samplerCubeArray"]:
        yield Fault(span, "has no samplerCubeArray", "Use several samplerCube uniforms.")
    elif isinstance(type, Opaque) and _NO_PRECISION.search(span.source.text, max(span.start - 80, 0), span.start):
        cause = f"needs a precision for {type.name} on the web and on phones"
        yield Fault(span, cause, f"Write 'highp {type.name}'.", fatal=False)


def _variable_faults(program: Program, code: Routine) -> Iterator[Fault]:
    missing = _MISSING.get((program.shader_type, "" if code.is_helper else code.stage), {})
    place = "a sky's helper functions" if code.is_helper else f"{code.stage}()"
    builtins = code.names("builtin")
    for value in builtins:
        if (name := value.variable.name) in missing:
            yield Fault(value.span, f"has no {name} in {place}", missing[name])
        elif (name, code.stage) == ("SCREEN_UV", "sky"):
            hint = "Work from EYEDIR or SKY_COORDS, or divide by a uniform that holds the screen's size."
            yield Fault(value.span, "gives a sky's SCREEN_UV in pixels, not from 0 to 1", hint, fatal=False)
    for view in code.unconverted({value: None for value in builtins if value.variable.name in _VIEWS}):
        yield Fault(view.span, "makes this a uint, where Godot's language has an int", "Convert it with int(...).")
    if code.stage == "vertex":
        for value in code.names("uniform"):
            if hint := screen_hint(program, value):
                yield Fault(value.span, f"has no {hint} in vertex()", "Read it in fragment().")


def _function_faults(shader_type: str, code: Routine, call: tree.Builtin) -> Iterator[Fault]:
    name, span = call.name, call.span
    if name == "textureGather":
        yield Fault(span, "has no textureGather()", "Read the four texels with texelFetch().")
    elif name == "emit_subparticle":
        yield Fault(span, "has no emit_subparticle()", GUARD)
    elif "sdf" in name and code.is_helper:
        yield Fault(span, f"has no {name}() in helper functions", f"Call it in {code.stage}(), and pass the result.")
    elif name.startswith(_PACKING) and shader_type in ("particles", "sky"):
        everywhere = name.endswith("4x8")  # GLSL ES has the others
        cause = f"has no {name}() in a {shader_type} shader" + ("" if everywhere else " on desktop OpenGL")
        yield Fault(span, cause, "Do it with shifts and masks.", everywhere)


def _constant_faults(value: Expression) -> Iterator[Fault]:
    hint = "Use a variable inside a function, without 'const'."
    if varying := _varies(value):
        yield Fault(varying.span, "does not take this in a const", hint)
    for node in nodes.walk(value):
        # Godot replaces these with functions of its own: those for 2x16 everywhere but on the web and on ANGLE.
        if isinstance(node, tree.Builtin) and node.name.startswith(_PACKING):
            everywhere = node.name.endswith("4x8")
            cause = f"does not take {node.name}() in a const" + ("" if everywhere else " on most platforms")
            yield Fault(node.span, cause, hint, everywhere)


def _varies(value: Expression) -> Expression | None:
    """The first part that keeps this from being one of GLSL's constant expressions."""
    for node in nodes.walk(value):
        match node:
            case tree.Name(variable=Variable(storage="builtin", name=name)):
                if not _LITERAL.fullmatch(name) and name not in _VIEWS:
                    return node
            case tree.Name(variable=variable) if variable.storage == "in" or not variable.constant:
                if variable.name != "<temporary>":
                    return node
            case tree.Call():
                return node
    return None
