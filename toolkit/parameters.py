"""One row of a parameter table, and the checking of a typed value against it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from toolkit.errors import ShaderkitError, unknown
from toolkit.words import pascal_case

Kind = Literal["float", "int", "bool", "choice", "color", "vec2", "vec3", "direction", "vec4"]
# "unity": a uniform in Unity alone. "global": one value for the whole game. "constant": fixed in the shader's text.
# "node": a property of the effect's node, which its scripts are given and no shader sees.
Scope = Literal["material", "unity", "global", "constant", "node"]
Value = float | int | bool | str | tuple[float, ...]
Values = Mapping[str, Any]  # a Value by parameter name; its table fixes which kind

LARGEST = 1e38  # about the most that an engine's 32-bit floats hold
LENGTHS = {"vec2": 2, "vec3": 3, "direction": 3, "vec4": 4}
HEX_COLOR = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    default: Value  # a colour is sRGB red, green, blue and alpha, from 0 to 1
    meaning: str
    low: float = 0.0  # of a number, or of each component
    high: float = 1.0
    choices: tuple[str, ...] = ()  # a shader sees a choice as its index
    group: str = ""
    scope: Scope = "material"
    unity_name: str = ""  # where it is not the name in _PascalCase
    # Rows that differ only in the rest are still the same parameter.
    bounded: bool = field(default=True, compare=False)  # if not, low and high are only the usual span
    keyword: str = field(default="", compare=False)  # makes a switch a variant in Unity, so that off costs nothing
    featured: bool = field(default=False, compare=False)  # it is one of the few that most change the look
    role: str = field(default="", compare=False)  # what it means to scenes, previews and trials
    test_range: tuple[Value, ...] = field(default=(), compare=False)  # keeps its feature in the trials' small scenes
    needs: Values = field(default_factory=dict, compare=False)  # it does nothing unless other parameters have these

    @property
    def property_name(self) -> str:
        """In a Unity material."""
        return self.unity_name.partition(".")[0] or f"_{pascal_case(self.name)}"

    @property
    def allowed(self) -> str:
        """What may be typed, in words."""
        if not self.bounded:
            return f"any {LENGTHS[self.kind]} numbers" if self.kind in LENGTHS else "any number"
        span = f"{self.low:g} to {self.high:g}"
        match self.kind:
            case "float":
                return f"a number from {span}"
            case "int":
                return f"a whole number from {self.low:.0f} to {self.high:.0f}"
            case "bool":
                return "true or false"
            case "choice":
                return " or ".join(self.choices)
            case "color":
                return "#rrggbb, or [r, g, b] from 0 to 1"
            case "direction":
                return "[x, y, z], not all zero"
            case _:
                return f"{LENGTHS[self.kind]} numbers from {span}"

    def check(self, typed: object) -> Value:
        """The value that `typed` stands for, or an error that says what is allowed."""
        if self.kind == "choice" and isinstance(typed, str) and typed.lower() not in self.choices:
            raise unknown(self.name, typed, self.choices)
        value = self._convert(typed)
        if value is None:
            comma = isinstance(typed, str) and re.fullmatch(r"-?\d+,\d+", typed)
            mend = " Write decimals with a point, not a comma." if comma else ""
            raise ShaderkitError(f"{self.name} must be {self.allowed}, not {typed!r}.{mend}")
        return value

    def _convert(self, typed: Any) -> Value | None:
        match self.kind, typed:
            case "bool", bool(switch):
                return switch
            case "choice", str(choice):
                return choice.lower()
            case "float", (int(number) | float(number)) if self._holds(number):
                return float(number)
            case "int", (int(number) | float(number)) if self._holds(number) and number == int(number):
                return int(number)
            case "color", str(text) if HEX_COLOR.fullmatch(text):
                return color(text)
            case "color", [*parts] if len(parts) in (3, 4) and all(map(self._holds, parts)):
                return (*map(float, parts), 1.0)[:4]
            case "vec2" | "vec3", (int(number) | float(number)) if self._holds(number):
                return (float(number),) * LENGTHS[self.kind]
            case kind, [*parts] if len(parts) == LENGTHS.get(kind) and all(map(self._holds, parts)):
                return tuple(map(float, parts)) if any(parts) or kind != "direction" or not self.bounded else None
        return None

    def _holds(self, number: object) -> bool:
        low, high = (self.low, self.high) if self.bounded else (-LARGEST, LARGEST)
        return isinstance(number, int | float) and not isinstance(number, bool) and low <= number <= high


def color(text: str) -> tuple[float, ...]:
    """Red, green, blue and alpha from #rgb, #rrggbb or #rrggbbaa."""
    digits = text.removeprefix("#")
    if len(digits) == 3:
        digits = "".join(digit * 2 for digit in digits)
    return tuple(byte / 255 for byte in bytes.fromhex(digits.ljust(8, "f")))


def check_values(table: Iterable[Parameter], typed: Mapping[str, object]) -> dict[str, Value]:
    """Every parameter of the table: the typed value, checked, or else its default."""
    by_name = {parameter.name: parameter for parameter in table}
    for name in typed:
        if name not in by_name:
            raise unknown("key", name, by_name)
    return {name: row.check(typed[name]) if name in typed else row.default for name, row in by_name.items()}
