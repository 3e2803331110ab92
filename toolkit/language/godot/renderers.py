"""What one of Godot 4's renderers refuses or warns of in a shader that Godot's parser has accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from toolkit.language import tree
from toolkit.language.constants import fold
from toolkit.language.flow import nodes_of
from toolkit.language.source import ShaderError, Source, Span
from toolkit.language.tree import Function, Program
from toolkit.language.types import Array, Opaque, element_of

NAMES = {"gl_compatibility": "Compatibility", "mobile": "Mobile", "forward_plus": "Forward+"}
_STAGES = ("vertex", "fragment", "light", "start", "process", "sky", "fog")
_SCREEN_HINTS = {"hint_screen_texture", "hint_depth_texture", "hint_normal_roughness_texture"}


@dataclass(frozen=True)
class Refusal:
    error: ShaderError
    fatal: bool  # False where Godot only warns, or where it depends on the GPU or the platform


def refusals(program: Program, renderer: str) -> list[Refusal]:
    """For a program that was checked for that renderer."""
    if program.dialect != "godot4":
        return []
    return [
        Refusal(ShaderError(span, f"the {NAMES[renderer]} renderer {cause}.", hint), fatal)
        for span, cause, hint, fatal in dict.fromkeys(_findings(program, renderer == "gl_compatibility"))
    ]


def _findings(program: Program, opengl: bool) -> Iterator[tuple[Span, str, str, bool]]:
    blends = "ALPHA" in program.used or program.used_hints & _SCREEN_HINTS
    late = re.search("blend_[^m]|blend_mul|depth_draw_never|depth_test_[di][in]", " ".join(program.render_modes))
    if {"read", "a reference value"} <= set(program.stencil_modes) and not blends and not late:
        span = next((each.span for each in program.functions.values()), Span(Source("", ""), 0, 0))
        yield span, "cannot read the stencil in an opaque material", "Write to ALPHA.", True
    if opengl:
        for uniform in program.uniforms.values():
            if element_of(uniform.variable.type) == Opaque("samplerCubeArray"):
                yield uniform.variable.span, "has no samplerCubeArray", "Use several samplerCube uniforms.", True
    for stage in _STAGES:
        functions: list[Function] = [program.functions[stage]] if stage in program.functions else []
        for function in functions:
            for node in nodes_of(function.body):
                match node:
                    case tree.Call(function=callee) if callee not in functions:
                        functions.append(callee)
                    case tree.Builtin(name="textureGather") if opengl:
                        yield node.span, "has no textureGather()", "Read the four texels with texelFetch().", True
                    case tree.Builtin(name=name) if opengl and "sdf" in name and function.name != stage:
                        yield node.span, f"has no {name}() in a helper", "Call it in fragment().", True
                    case tree.Builtin(name="texture", arguments=(_, _, bias)) if opengl and stage == "vertex":
                        yield bias.span, "takes no bias in vertex()", "Use textureLod().", True
                    case tree.Index(base=tree.Name(type=Array(element=Opaque()))) if opengl and not fold(node.index):
                        yield node.index.span, "needs a constant to pick a sampler", "Use a sampler2DArray.", True
                    case tree.Name(variable=tree.Variable(name=name, storage="uniform")) if opengl:
                        if stage == "vertex" and program.uniforms[name].hints.keys() & _SCREEN_HINTS:
                            yield node.span, f"cannot read '{name}' in vertex()", "Read it in fragment().", True
