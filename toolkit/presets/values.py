"""Comparing values, and writing them as people would type them."""

import json
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from toolkit.parameters import LARGEST, Parameter
from toolkit.paths import relative


def unbounded(row: Parameter) -> Parameter:
    """The row for any value of its kind that an engine can hold: an inspector lets people type past a slider's end."""
    return replace(row, low=-LARGEST, high=LARGEST)


def same(one: Any, other: Any) -> bool:
    """Whether two values are equal, but for the digits that an engine drops when it saves them."""
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=6e-6, abs_tol=1e-7)  # Godot 3 keeps six digits
    return bool(one == other)


def plain(value: Any, row: Parameter | None = None, folder: Path | None = None) -> Any:
    """A value as TOML and JSON hold it. Paths start from `folder`, and a colour is hex where that loses nothing."""
    if isinstance(value, Path):
        return relative(value, folder) if folder else value.as_posix()
    if isinstance(value, float):
        return float(f"{value:.7g}")  # all that a 32-bit float holds
    if not isinstance(value, tuple):
        return value
    if row and row.kind == "color":
        levels = [round(part * 255) for part in value]
        if all(0 <= level <= 255 and same(level / 255, part) for level, part in zip(levels, value, strict=True)):
            return "#" + bytes(levels[:3] if levels[3] == 255 else levels).hex()
    return [plain(part, folder=folder) for part in value]


def spelled(value: Any, row: Parameter | None = None) -> str:
    """A value as TOML text."""
    return json.dumps(plain(value, row), ensure_ascii=False)
