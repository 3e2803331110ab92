"""The parts of a Godot shader that reach the graphics driver: its constants, and what its processor functions call."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar, cast

from toolkit.language import nodes, tree
from toolkit.language.godot.shader_types import shader_types
from toolkit.language.source import Span
from toolkit.language.tree import Expression, Function, Node, Program

Kind = TypeVar("Kind", bound=Node)
SCREEN_HINTS = {"hint_screen_texture", "hint_depth_texture", "hint_normal_roughness_texture"}
_RUNNABLE = (Expression, tree.Statement, tree.Case)


class Fault(NamedTuple):
    span: Span
    cause: str  # follows "the Mobile renderer"
    hint: str
    fatal: bool = True


@dataclass(frozen=True)
class Routine:
    """A function as one processor function runs it, or with no stage the global constants."""

    stage: str
    is_helper: bool
    by_class: dict[type, list[Node]]

    def each(self, kind: type[Kind]) -> list[Kind]:
        return cast(list[Kind], self.by_class.get(kind, []))

    def names(self, storage: tree.Storage) -> list[tree.Name]:
        return [name for name in self.each(tree.Name) if name.variable.storage == storage]

    def unconverted(self, mistyped: Collection[Expression]) -> list[Expression]:
        """Of values that have one type in Godot and another in its GLSL, those whose type matters."""
        if not mistyped:
            return []
        harmless = {part for kind in (tree.Convert, tree.Swizzle, tree.Index) for part in self._operands(kind)}
        harmless.update(self._operands(tree.Construct))
        for node in self.each(tree.Binary):
            if node.operator in ("<<", ">>") or (node.left in mistyped and node.right in mistyped):
                harmless |= {node.left, node.right}
        return [value for value in mistyped if value not in harmless]

    def _operands(self, kind: type[Expression]) -> Iterator[Expression]:
        return (operand for node in self.each(kind) for operand in nodes.operands(node))


def compiled(program: Program, opengl: bool) -> list[Routine]:
    found = [Routine("", False, _by_class(program.globals))]
    walked: dict[Function, dict[type, list[Node]]] = {}
    unlit = program.shader_type == "spatial" and ("vertex_lighting" if opengl else "unshaded") in program.render_modes
    for stage in shader_types(4)[program.shader_type].stages:
        functions = [program.functions[stage]] if stage in program.functions else []
        seen = set(functions)
        for function in functions:
            if function not in walked:
                walked[function] = _by_class(function.body)
            code = Routine(stage, function.name != stage, walked[function])
            if not (unlit and function.name == "light"):  # Godot leaves its body out, though not its helpers
                found.append(code)
            for call in code.each(tree.Call):
                if call.function not in seen:
                    seen.add(call.function)
                    functions.append(call.function)
    return found


def screen_hint(program: Program, value: Expression) -> str:
    """If this is a uniform that stands for one of the renderer's own buffers, the hint that makes it so."""
    if isinstance(value, tree.Name) and value.variable.storage == "uniform":
        return min(program.uniforms[value.variable.name].hints.keys() & SCREEN_HINTS, default="")
    return ""


def _by_class(statements: Iterable[Node]) -> dict[type, list[Node]]:
    found = defaultdict(list)
    waiting = list(statements)
    for node in waiting:
        found[type(node)].append(node)
        for value in vars(node).values():
            if type(value) is tuple:
                waiting += [item for item in value if isinstance(item, _RUNNABLE)]
            elif isinstance(value, _RUNNABLE):
                waiting.append(value)
    return found
