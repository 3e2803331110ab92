"""Code without its names, layout, comments and macros, to tell where two shaders may differ unseen."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import fields
from typing import Any, cast

from toolkit.language import tree
from toolkit.language.flow import Runnable, children
from toolkit.language.types import Array, Struct

STAGES = ("vertex", "fragment", "light", "sky", "fog", "start", "process")


def shape(part: object, numbers: dict[object, int] | None = None) -> object:
    """Equal for two pieces of code that do the same in the same way. Variables and helpers go by their first use."""
    numbers = {} if numbers is None else numbers
    match part:
        case tuple():
            return tuple(shape(each, numbers) for each in part)
        case tree.Variable(storage="uniform" | "builtin"):
            return part.name, part.type
        case tree.Variable() | tree.Function() if part in numbers:
            return numbers[part]
        case tree.Variable():
            numbers[part] = len(numbers)
            return part.storage, shape(part.type), part.components
        case tree.Function():
            numbers[part] = len(numbers)
            return shape((part.parameters, part.body), numbers)
        case tree.Member() if isinstance(part.base.type, Struct):
            return shape(part.base, numbers), [*part.base.type.members].index(part.name)
        case Struct():
            return shape(tuple(part.members.values()))
        case Array():
            return shape(part.element), part.length
        case tree.Node():
            names = (each.name for each in fields(cast(Any, part)) if each.name != "span")
            return type(part).__name__, shape(tuple(getattr(part, name) for name in names), numbers)
    return part


def stages(program: tree.Program) -> dict[str, tree.Function]:
    return {name: program.functions[name] for name in STAGES if name in program.functions}


def whole_shape(program: tree.Program) -> object:
    declared = {name: (each.scope, each.hints.keys() - {"hint_range"}) for name, each in program.uniforms.items()}
    code = shape((tuple(program.globals), tuple(stages(program).items())))
    return program.shader_type, code, program.flat, {name: declared[name] for name in declared.keys() & program.used}


def unreached(program: tree.Program, reached: Container[Runnable]) -> Iterator[Runnable]:
    """The outermost statements and expressions that no trial ran."""
    waiting: list[object] = [function.body for function in stages(program).values()]
    seen = set()
    for part in waiting:
        if isinstance(part, tuple):
            waiting += part
        elif isinstance(part, tree.Function) and part not in seen:
            seen.add(part)
            waiting.append(part.body)
        elif isinstance(part, tree.Statement) and part not in reached:
            yield part
        elif isinstance(part, Runnable | tree.Case):
            sides = [part.then, part.otherwise] if isinstance(part, tree.Conditional) else []
            sides += [part.right] if isinstance(part, tree.Binary) and part.operator in ("&&", "||") else []
            yield from (side for side in sides if side not in reached)
            waiting += [child for child in children(part) if child not in sides or child in reached]


def unreached_change(before: tree.Program, after: tree.Program, reached: Container[Runnable]) -> Runnable | None:
    """Code that no trial ran, and that only one of the two has."""
    old, new = ({part: shape(part) for part in unreached(program, reached)} for program in (before, after))
    old_count, new_count = Counter(old.values()), Counter(new.values())
    return next((part for part, form in (new | old).items() if old_count[form] != new_count[form]), None)
