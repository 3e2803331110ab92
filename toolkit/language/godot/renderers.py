"""What one of Godot's renderers refuses or warns of in a shader that Godot's parser has accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile

from toolkit.language import nodes, tree
from toolkit.language.godot import capacity, compatibility, gles2
from toolkit.language.godot.compiled import SCREEN_HINTS, Fault, Routine, compiled, screen_hint
from toolkit.language.godot.functions import TYPES
from toolkit.language.godot.usage import kind_of
from toolkit.language.source import ShaderError, Span
from toolkit.language.tree import Program, Variable
from toolkit.language.types import SAMPLER2D

NAMES = {"gl_compatibility": "Compatibility", "mobile": "Mobile", "forward_plus": "Forward+", "gles2": "GLES2"}
_INFINITE = 2.0**128 - 2.0**103  # the least number that rounds to infinity in 32 bits
_ONLY_FORWARD_PLUS = {"SSS_STRENGTH": "subsurface scattering", "SSS_TRANSMITTANCE_DEPTH": "transmittance"}
# The functions that Godot's Vulkan compiler does not work out in a constant.
_NOT_FOLDED = re.compile(r"a?(sin|cos|tan)h|\w+BitsTo\w+|transpose|inverse|determinant|fma|\w*pack\w+|bit\w+|find\w+")
# The built-in variables of a spatial shader that add a #define when they are first mentioned.
_DEFINING = re.compile(
    r"(BI)?NORMAL|TANGENT|UV2?|COLOR|POSITION|MODEL_MATRIX|SCREEN_UV|LIGHT_VERTEX|BACKLIGHT|FOG|(IR)?RADIANCE"
    r"|(RIM|CLEARCOAT|ANISOTROPY|AO|(BENT_)?NORMAL_MAP|ALPHA_|BONE_|POINT_|CUSTOM)\w*"
    r"|INSTANCE_CUSTOM|Z_CLIP_SCALE|SSS_STRENGTH|SSS_TRANSMITTANCE_DEPTH"
)
_GUARD = "Put it inside '#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS'."
_MOVE_IT = "Write out its value, or move the const into a function."


@dataclass(frozen=True)
class Refusal:
    error: ShaderError
    fatal: bool  # False where Godot only warns, or where it depends on the GPU or the platform


def refusals(program: Program, renderer: str) -> list[Refusal]:
    """For a program that was checked for that renderer. Each cause is given once, at its first place."""
    if program.dialect != "godot4" and renderer != "gles2":
        return []
    faults = gles2.faults(program) if renderer == "gles2" else _faults(program, renderer)
    first: dict[str, Fault] = {}
    for fault in sorted(faults, key=lambda fault: (fault.span.file, fault.span.start)):
        first.setdefault(fault.cause, fault)
    return [
        Refusal(ShaderError(span, f"the {NAMES[renderer]} renderer {cause}.", hint), fatal)
        for span, cause, hint, fatal in first.values()
    ]


def _faults(program: Program, renderer: str) -> Iterator[Fault]:
    opengl = renderer == "gl_compatibility"
    if program.shader_type == "fog" and renderer != "forward_plus":
        yield Fault(program.mode_spans["fog"], "draws no fog volumes", "Only Forward+ has them.", fatal=False)
        return
    parts = compiled(program, opengl)
    interpolated = set(program.varyings.values()) - _written_in_fragment(parts)
    if {"read", "a reference value"} <= set(program.stencil_modes) and _is_opaque(program, opengl):
        hint = "Write to ALPHA with no scissor or hash, or add the render mode depth_draw_never."
        yield Fault(program.mode_spans["read"], "cannot read the stencil in an opaque material", hint)
    yield from _name_faults(program, interpolated, opengl)
    for error in program.miscompiled:
        yield Fault(error.span, f"is given other code than this: {error.cause.rstrip('.')}", error.hint, fatal=False)
    if renderer == "mobile" and program.shader_type == "spatial":
        yield from _mobile_faults(program, parts)
    yield from capacity.uniform_faults(program, opengl)
    for code in parts:
        yield from _value_faults(program.shader_type, code, renderer)
        yield from _texture_faults(program, code, opengl)
        yield from _index_faults(code, interpolated)
        if not opengl:
            yield from _vulkan_faults(program, code)
    if opengl:
        yield from compatibility.faults(program, parts)
        yield from capacity.sampler_faults(program, parts)
        yield from capacity.varying_faults(program, interpolated)


def _is_opaque(program: Program, opengl: bool) -> bool:
    modes, used = set(program.render_modes), program.used
    clips = used & {"ALPHA_SCISSOR_THRESHOLD", "ALPHA_HASH_SCALE"}
    smooths = not opengl and used & {"ALPHA_ANTIALIASING_EDGE", "ALPHA_TEXTURE_COORDINATE"}
    blends = modes & {"blend_add", "blend_sub", "blend_mul"} or (not opengl and "blend_premul_alpha" in modes)
    return not (
        ("ALPHA" in used and (smooths or not clips))
        or (blends and not modes & {"alpha_to_coverage", "alpha_to_coverage_and_one"})
        or modes & {"depth_draw_never", "depth_test_disabled", "depth_test_inverted"}
        or program.used_hints & SCREEN_HINTS
    )


def _name_faults(program: Program, interpolated: set[Variable], opengl: bool) -> Iterator[Fault]:
    """In the GLSL, structs share a scope with varyings and samplers, and in OpenGL with other uniforms too."""
    uniforms = (uniform.variable for uniform in program.uniforms.values() if uniform.scope != "instance")
    for variable in [*interpolated, *uniforms] if program.structs else []:
        if variable.name in program.structs and (opengl or variable in interpolated or not kind_of(variable.type)):
            yield Fault(variable.span, f"cannot give '{variable.name}' a struct's name", "Rename one of the two.")


def _value_faults(shader_type: str, code: Routine, renderer: str) -> Iterator[Fault]:
    for literal in code.each(tree.Literal):
        if abs(literal.value) >= _INFINITE:
            yield Fault(literal.span, "has no float this large", "Write 3.4e38, or less.")
    if not code.stage and shader_type != "sky":  # the constants go into the vertex shader too, but for a sky's
        for call in code.each(tree.Builtin):
            if call.name.startswith(("dFd", "fwidth")):
                yield Fault(call.span, f"does not take {call.name}() in a global const", "A constant's slope is 0.0.")
    if renderer != "forward_plus":
        for name in code.names("builtin"):
            if effect := _ONLY_FORWARD_PLUS.get(name.variable.name):
                yield Fault(name.span, f"draws no {effect}", _GUARD, fatal=False)


def _texture_faults(program: Program, code: Routine, opengl: bool) -> Iterator[Fault]:
    shader_type = program.shader_type
    for name in code.names("uniform"):
        if hint := screen_hint(program, name):
            if shader_type not in ("canvas_item", "spatial"):
                yield Fault(name.span, f"has no {hint} in a {shader_type} shader", "Use a ViewportTexture.")
            elif name.type != SAMPLER2D and (opengl or shader_type == "canvas_item"):
                yield Fault(name.variable.span, f"has {hint} only as a sampler2D", "Change the type.")
    if code.stage in ("vertex", "start", "process", "fog"):
        for call in code.each(tree.Builtin):
            if call.name in ("texture", "textureProj") and len(call.arguments) == 3:
                # Particles and fog run as compute shaders in Vulkan, where the driver decides.
                cause = f"takes no bias in {code.stage}()" + " on some GPUs" * (not opengl and code.stage != "vertex")
                hint = f"Use {call.name}Lod(), or leave the bias out."
                yield Fault(call.arguments[2].span, cause, hint, opengl or code.stage == "vertex")
            elif call.name == "textureQueryLod" and code.stage == "vertex":
                yield Fault(call.span, "has no textureQueryLod() in vertex()", "Move it to fragment().")


def _vulkan_faults(program: Program, code: Routine) -> Iterator[Fault]:
    sizes = []
    for call in code.each(tree.Builtin):
        name, first = call.name, call.arguments[0]
        if name.startswith("textureProj") and program.shader_type == "spatial" and screen_hint(program, first):
            hint = "Divide the coordinates yourself, and call texture()."
            yield Fault(call.span, f"has no {name}() for {screen_hint(program, first)}", hint)
        elif name == "textureGrad" and isinstance(first, tree.Name) and first.variable.name == "RADIANCE":
            yield Fault(call.span, "has no textureGrad() for RADIANCE", "Use textureLod().")
        elif name == "textureSize" and first.type == TYPES["samplerCubeArray"]:
            sizes.append(call)
        elif not code.stage and _NOT_FOLDED.fullmatch(name):
            yield Fault(call.span, f"does not take {name}() in a global const", _MOVE_IT)
    for product in [] if code.stage else code.each(tree.Binary):
        if product.operator == "*" and nodes.numeric(product.left).is_matrix and product.right.type == product.type:
            yield Fault(product.span, "does not take matrixCompMult() in a global const", _MOVE_IT)
    for size in code.unconverted(dict.fromkeys(sizes)):
        yield Fault(size.span, "makes this an ivec3, where Godot's language has an ivec2", "Add .xy to it.")


def _mobile_faults(program: Program, parts: list[Routine]) -> Iterator[Fault]:
    if program.used.isdisjoint(("PREMUL_ALPHA_FACTOR", "SSS_TRANSMITTANCE_DEPTH")):
        return
    stages = {code.stage: code for code in parts if not code.is_helper}
    first: dict[str, Span] = {}  # in the order of the text
    for stage in filter(stages.__contains__, program.functions):
        for name in sorted(stages[stage].names("builtin"), key=lambda name: name.span.start):
            first.setdefault(name.variable.name, name.span)
    if first.keys() >= _ONLY_FORWARD_PLUS.keys() and {"unshaded", "vertex_lighting"}.isdisjoint(program.render_modes):
        cause = "cannot have both SSS_STRENGTH and SSS_TRANSMITTANCE_DEPTH"
        yield Fault(first["SSS_TRANSMITTANCE_DEPTH"], cause, _GUARD)
    # Godot leaves the line end off this one's #define, so the next #define runs into it. Within one statement, their
    # order is up to the compiler that built Godot.
    if factor := first.get("PREMUL_ALPHA_FACTOR"):
        statement = range(factor.start, factor.source.text.find(";", factor.start))
        for word, span in dropwhile(lambda item: item[1] != factor, first.items()):
            if _DEFINING.fullmatch(word) and span.start not in statement:
                cause = f"cannot have the first {word} after PREMUL_ALPHA_FACTOR"
                yield Fault(span, cause, f"Set PREMUL_ALPHA_FACTOR later in the file, or mention {word} earlier.")
                return


def _written_in_fragment(parts: list[Routine]) -> set[Variable]:
    targets = (node.target for code in parts if code.stage == "fragment" for node in code.each(tree.Assign))
    return {name.variable for target in targets if isinstance(name := nodes.path(target)[-1], tree.Name)}


def _index_faults(code: Routine, interpolated: set[Variable]) -> Iterator[Fault]:
    """Outside vertex() itself, Godot takes any varying to the left of an = for one that fragment() writes."""
    if not interpolated or (code.stage == "vertex" and not code.is_helper):
        return
    for node in code.each(tree.Assign):
        if not node.yields_old and not node.span.text.startswith(("++", "--")):
            for part in nodes.walk(node.target):
                if isinstance(part, tree.Name) and part.variable in interpolated:
                    cause = "cannot have a varying in the index of what is assigned to"
                    yield Fault(part.span, cause, "Copy it to a local variable first.")
