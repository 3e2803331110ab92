"""Walks a checked program, whatever its dialect, for one batch of lanes.

Every lane computes every expression. A mask says whose stores count, and code that no lane reaches is skipped.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from toolkit.arrays import Bools
from toolkit.emulator import values
from toolkit.emulator.lookups import LOOKUPS, ON_PLACEHOLDERS
from toolkit.emulator.masks import EVERY, NONE, both, either
from toolkit.emulator.maths import BINARY, FUNCTIONS, UNARY, WITH_OUTPUTS, convert
from toolkit.emulator.values import Lanes, Step, Value, cast, choose, part_at, stored
from toolkit.language import tree
from toolkit.language.source import UnsupportedShaderError
from toolkit.language.types import SAMPLER2D, Numeric, Struct
from toolkit.textures.sampling import ddx, ddy

MAX_TURNS = 10_000  # of one loop
MAX_STEPS = 100_000  # turns of all loops, and calls, for one pixel or vertex
MAX_COMPONENTS = 1 << 14  # of one variable
WORTH_KEEPING = 16  # steps in one call

Place = tuple[tree.Name, tuple[Step, ...]]
Watch = Callable[[int, Bools], None]  # hears of each step: its number, and the lanes that take it
# Of each long function's last call: all that it could read, its value and its steps. The passes of a Unity shader share
# their functions, and several of them work out the same surface.
Memory = dict[tree.Function, tuple[Value, Value, int]]


class Machine:
    """The state of one batch of lanes. It has a method for each kind of node: on_if runs a tree.If."""

    def __init__(
        self,
        program: tree.Program,
        inputs: Mapping[str, Value],
        y_up: bool,
        quads: bool,
        watch: Watch | None = None,
        memory: Memory | None = None,
    ) -> None:
        self.memory = memory
        self.program, self.inputs, self.y_up, self.quads, self.watch = program, inputs, y_up, quads, watch
        self.variables: dict[tree.Variable, Value] = {}
        self.scopes: dict[tree.Variable, Bools] = {}  # the lanes that declared each local: no others can read it
        self.written = {declared.variable for declared in program.globals if not declared.variable.constant}
        self.mask = EVERY
        self.discarded = NONE  # these lanes run on, as on a GPU, for their neighbours' derivatives
        self.continued = NONE  # in the innermost loop
        self.returned = NONE  # in the innermost function
        self.result: Value = None
        self.steps = 0

    def start(self, function: tree.Function, arguments: Sequence[Value]) -> tuple[Any, dict[tree.Variable, Value]]:
        """The function's value, its parameters and the discarded lanes; and then the variables that it stored to."""
        try:
            self.block(self.program.globals)
            value = self.invoke(function, arguments)
        except RecursionError:
            message = f"calls and expressions nest too deeply in '{function.name}' for the emulator."
            raise UnsupportedShaderError(function.span, message) from None
        parameters = tuple(self.variables[parameter] for parameter in function.parameters)
        return (value, parameters, self.discarded), {variable: self.variables[variable] for variable in self.written}

    def evaluate(self, node: tree.Expression) -> Value:
        return _METHODS[type(node)](self, node)

    def block(self, statements: Sequence[tree.Statement]) -> None:
        for statement in statements:
            if self.mask is NONE:
                return
            _METHODS[type(statement)](self, statement)

    # Variables

    def bind(self, variable: tree.Variable, value: Value) -> None:
        self.variables[variable], self.scopes[variable] = value, self.mask

    def blank(self, variable: tree.Variable) -> Value:
        if variable.type.components > MAX_COMPONENTS:
            message = f"'{variable.name}' is larger than the emulator's limit of {MAX_COMPONENTS:,} numbers."
            raise UnsupportedShaderError(variable.span, message)
        return values.zero(variable.type)

    def on_name(self, node: tree.Name) -> Value:
        variable = node.variable
        if variable not in self.variables:
            self.variables[variable] = self.initial(node)
        return self.variables[variable]

    def initial(self, node: tree.Name) -> Value:
        variable = node.variable
        if variable.storage in ("uniform", "varying", "builtin") and variable.name in self.inputs:
            return self.inputs[variable.name]
        if variable.storage == "uniform" and (default := self.program.uniforms[variable.name].default):
            return self.evaluate(default)
        if variable.storage == "builtin" or not values.leaves(blank := self.blank(variable)):
            raise UnsupportedShaderError(node.span, f"the emulator cannot supply '{variable.name}'.")
        return blank

    def locate(self, target: tree.Expression) -> Place:
        if isinstance(target, tree.Name):
            return target, ()
        assert isinstance(target, tree.Part)
        name, path = self.locate(target.base)
        return name, (*path, self.step(target))

    def step(self, node: tree.Part) -> Step:
        if isinstance(node, tree.Index):
            index: Lanes = self.evaluate(node.index)
            active = index if self.mask is EVERY or len(index) == 1 else index[self.mask]
            # After a `break` a loop's counter differs between lanes, but not between those that still run.
            return active[:1] if len(active) == 1 or active.min() == active.max() else index
        assert isinstance(node, tree.Swizzle | tree.Member)
        return node.indices if isinstance(node, tree.Swizzle) else node.name

    def load(self, place: Place) -> Value:
        name, path = place
        value = self.on_name(name)
        for step in path:
            value = part_at(value, step)
        return value

    def store(self, place: Place, value: Value) -> None:
        name, path = place
        variable = name.variable
        mask = EVERY if self.scopes.get(variable) is self.mask else self.mask
        self.variables[variable] = stored(self.on_name(name), path, value, mask)
        if variable.storage in ("builtin", "varying"):
            self.written.add(variable)

    # Expressions

    def on_literal(self, node: tree.Literal) -> Value:
        return _literal(node)

    def on_swizzle(self, node: tree.Swizzle) -> Value:
        return part_at(self.evaluate(node.base), node.indices)

    def on_member(self, node: tree.Member) -> Value:
        return self.evaluate(node.base)[node.name]

    def on_index(self, node: tree.Index) -> Value:
        return part_at(self.evaluate(node.base), self.step(node))

    def on_convert(self, node: tree.Convert) -> Value:
        assert isinstance(node.type, Numeric)
        return convert(self.evaluate(node.value), node.type.kind)

    def on_construct(self, node: tree.Construct) -> Value:
        parts = [self.evaluate(part) for part in node.parts]
        if isinstance(node.type, Numeric):
            if len(parts) == 1 and parts[0].ndim == 1:
                return cast(parts[0], node.type)
            return values.join(*parts).reshape(*values.shape(node.type), -1)
        return dict(zip(node.type.members, parts, strict=True)) if isinstance(node.type, Struct) else tuple(parts)

    def on_unary(self, node: tree.Unary) -> Value:
        return UNARY[node.operator](self.evaluate(node.operand))

    def on_binary(self, node: tree.Binary) -> Value:
        left = self.evaluate(node.left)
        if node.operator not in ("&&", "||") or left.ndim > 1:
            return BINARY[node.operator](left, self.evaluate(node.right))
        undecided = both(self.mask, left if node.operator == "&&" else ~left)
        if undecided is NONE:
            return cast(left, node.type)
        return BINARY[node.operator](left, self.evaluate_in(undecided, node.right))

    def evaluate_in(self, mask: Bools, node: tree.Expression) -> Value:
        entry, self.mask = self.mask, mask
        value = self.evaluate(node)
        self.mask = entry
        return value

    def on_conditional(self, node: tree.Conditional) -> Value:
        condition = self.evaluate(node.condition)
        taken = both(self.mask, condition)
        if taken is NONE or taken is self.mask:
            return self.evaluate(node.otherwise if taken is NONE else node.then)
        then = self.evaluate_in(taken, node.then)
        return choose(condition, then, self.evaluate_in(both(self.mask, ~condition), node.otherwise))

    def on_assign(self, node: tree.Assign) -> Value:
        place = self.locate(node.target)
        old = self.load(place) if node.yields_old else None
        value = self.evaluate(node.value)
        self.store(place, value)
        return old if node.yields_old else value

    def on_sequence(self, node: tree.Sequence) -> Value:
        return [self.evaluate(step) for step in node.steps][-1]

    def on_call(self, node: tree.Call) -> Value:
        self.spend(node)
        places, arguments = {}, []
        for parameter, argument in zip(node.function.parameters, node.arguments, strict=True):
            if parameter.storage in ("out", "inout"):
                places[parameter] = self.locate(argument)
            arguments.append(self.load(places[parameter]) if parameter in places else self.evaluate(argument))
        if self.memory is not None and not places and self.mask is EVERY and self.discarded is NONE:
            return self.recall(node.function, arguments, self.memory)
        value = self.invoke(node.function, arguments)
        for parameter, place in places.items():
            self.store(place, self.variables[parameter])
        return value

    def recall(self, function: tree.Function, arguments: Sequence[Value], memory: Memory) -> Value:
        """As `invoke`, but a call that changes nothing is not run again while all that it can read is the same."""
        statics = {variable: self.variables.get(variable) for variable in self.written}
        given, start = (tuple(arguments), statics, self.readable, self.y_up, self.quads), self.steps
        if function in memory and values.agree(given, memory[function][0]):
            _, value, steps = memory[function]
            self.steps += steps
            return value
        value = self.invoke(function, arguments)
        is_long = self.steps - start >= WORTH_KEEPING
        if is_long and self.discarded is NONE and all(self.variables.get(v) is statics.get(v) for v in self.written):
            memory[function] = given, value, self.steps - start
        return value

    @cached_property
    def readable(self) -> dict[str, Value]:
        """The inputs, with None for a uniform that is left at its default."""
        return {**dict.fromkeys(self.program.uniforms), **self.inputs}

    def invoke(self, function: tree.Function, arguments: Sequence[Value]) -> Value:
        for parameter, argument in zip(function.parameters, arguments, strict=True):
            self.bind(parameter, argument)
        caller = self.mask, self.returned, self.result
        self.returned, self.result = NONE, values.zero(function.returns)
        self.block(function.body)
        value = self.result
        self.mask, self.returned, self.result = caller
        return value

    def on_builtin(self, node: tree.Builtin) -> Value:
        name = node.name
        if name in WITH_OUTPUTS:
            read, compute = WITH_OUTPUTS[name]
            value, *outputs = compute(*map(self.evaluate, node.arguments[:read]))
            for target, output in zip(node.arguments[read:], outputs, strict=True):
                self.store(self.locate(target), cast(output, target.type))
            return value
        arguments = [self.evaluate(argument) for argument in node.arguments]
        if name in FUNCTIONS:
            return cast(FUNCTIONS[name](*arguments), node.type)
        if name in ("texture", "textureProj") and not self.quads:
            name, arguments = f"{name}Lod", [*arguments[:2], values.floats(0)]
        if name == "textureGrad" and self.mask is not EVERY:  # it needs no neighbours, so idle lanes can be spared
            texture, *places = arguments
            texels = np.zeros((4, len(self.mask)), np.float32)
            active = np.flatnonzero(self.mask)
            texels[:, active] = LOOKUPS[name](
                texture, *(values.widen(x, len(self.mask)).take(active, 1) for x in places)
            )
            return cast(texels, node.type)
        if name in ON_PLACEHOLDERS or (name in LOOKUPS and node.arguments[0].type == SAMPLER2D):
            return cast(LOOKUPS[name](*arguments), node.type)
        if name.startswith(("dFd", "fwidth")):
            return self.derivative(name, arguments[0])
        if name == "clip":
            negative = (arguments[0] < 0).reshape(-1, arguments[0].shape[-1]).any(0)
            self.discarded = either(self.discarded, both(self.mask, negative))
            return None
        raise UnsupportedShaderError(node.span, f"the emulator cannot run '{name}' on these arguments.")

    def derivative(self, name: str, x: Lanes) -> Value:
        """Always fine, which the language allows of the coarse ones too."""
        if name.startswith("fwidth"):
            return sum(np.abs(self.derivative(name.replace("fwidth", axis), x)) for axis in ("dFdx", "dFdy"))
        return ddx(x) if name.startswith("dFdx") else -ddy(x) if self.y_up else ddy(x)

    # Statements

    def on_declare(self, node: tree.Declare) -> None:
        self.bind(node.variable, self.blank(node.variable) if node.value is None else self.evaluate(node.value))

    def on_evaluate(self, node: tree.Evaluate) -> None:
        self.evaluate(node.expression)

    def on_if(self, node: tree.If) -> None:
        entry, condition = self.mask, self.evaluate(node.condition)
        taken = both(entry, condition)
        if taken is NONE or taken is entry:
            self.block(node.otherwise if taken is NONE else node.then)
            return
        self.mask = taken
        self.block(node.then)
        after_then = self.mask
        self.mask = skipped = both(entry, ~condition)
        self.block(node.otherwise)
        self.mask = entry if after_then is taken and self.mask is skipped else either(after_then, self.mask)

    def on_loop(self, node: tree.Loop) -> None:
        entry, outer = self.mask, self.continued
        for turn in range(MAX_TURNS + 1):
            if turn or node.tests_first:
                self.mask = both(self.mask, self.evaluate(node.condition))
            if self.mask is NONE or (turn and both(self.mask, ~self.discarded) is NONE):
                break
            self.spend(node)
            self.continued = NONE
            self.block(node.body)
            self.mask = either(self.mask, self.continued)
            if self.mask is NONE:
                break
            if node.step:
                self.evaluate(node.step)
        else:
            message = f"this loop is still running after {MAX_TURNS:,} turns, the emulator's limit."
            raise UnsupportedShaderError(node.span, message, "Check that its condition can become false.")
        self.mask, self.continued = both(entry, ~self.returned), outer

    def spend(self, node: tree.Loop | tree.Call) -> None:
        self.steps += 1
        if self.watch:
            self.watch(self.steps, self.mask)
        if self.steps > MAX_STEPS:
            message = (
                f"the shader is still running here after {MAX_STEPS:,} loop turns and calls, the emulator's limit."
            )
            raise UnsupportedShaderError(node.span, message, "Check that the loops around it end.")

    def on_switch(self, node: tree.Switch) -> None:
        entry, selector = self.mask, self.evaluate(node.selector).astype(np.uint32)
        labels = [case.label & 0xFFFFFFFF for case in node.cases if case.label is not None]
        self.mask = NONE
        for case in node.cases:
            matches = ~np.isin(selector, labels) if case.label is None else selector == case.label & 0xFFFFFFFF
            self.mask = either(self.mask, both(entry, matches))
            self.block(case.body)
        self.mask = both(entry, ~(self.returned | self.continued))

    def on_jump(self, node: tree.Jump) -> None:
        if node.kind == "discard":
            self.discarded = either(self.discarded, self.mask)
            return
        if node.kind == "continue":
            self.continued = either(self.continued, self.mask)
        self.mask = NONE

    def on_return(self, node: tree.Return) -> None:
        if node.value:
            value = self.evaluate(node.value)
            self.result = value if self.returned is NONE else choose(self.mask, value, self.result)
        self.returned, self.mask = either(self.returned, self.mask), NONE


@lru_cache(maxsize=4096)
def _literal(node: tree.Literal) -> Value:
    value = cast(np.array([node.value]), node.type)
    value.flags.writeable = False  # every run shares it
    return value


_METHODS: dict[type, Callable[[Machine, Any], Value]] = {
    each: getattr(Machine, f"on_{each.__name__.lower()}")
    for kind in (*tree.Expression.__subclasses__(), *tree.Statement.__subclasses__())
    for each in kind.__subclasses__() or [kind]
}
