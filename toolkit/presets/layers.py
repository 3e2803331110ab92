"""One file of a preset, or the settings of a command line, and the chain that `extend` makes of them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from toolkit.effects.find import all_effects
from toolkit.errors import ShaderkitError, nearest, unknown
from toolkit.files.text import read_text
from toolkit.files.toml import key_line, parse_toml
from toolkit.paths import composed, shown
from toolkit.presets.find import find_preset, is_built_in

HEADER = ("description", "extend", "effect", "style", "backdrop")

FORMAT = 1
TABLES = ("parameters", "textures", "bake")
MAX_CHAIN = 32


@dataclass(frozen=True)
class Layer:
    typed: Mapping[str, Any]  # unchecked values, by bare or dotted key
    file: Path | None = None  # None for a command line
    text: str = ""

    @property
    def folder(self) -> Path:
        """Where its paths start from."""
        return self.file.parent if self.file else Path()

    @property
    def origin(self) -> str:
        """Its name in listings and records, the same on every machine."""
        if self.file is None:
            return "--set"
        return f"built-in {self.file.stem}" if is_built_in(self.file) else composed(self.file.name)

    @contextmanager
    def blamed(self, key: str = "") -> Iterator[None]:
        """Puts the file, and the key's line, before the message of an error."""
        try:
            yield
        except ShaderkitError as error:
            if self.file is None or error.code == "effect":
                raise
            line = (key_line(self.text, key) or key_line(self.text, f"parameters.{key}")) if key else None
            raise ShaderkitError(error.placed, error.hint, shown(self.file), line) from error


def bare(key: str) -> str:
    """A key as we name it: parameters.wave_speed is wave_speed."""
    return key.removeprefix("parameters.")


def bare_keys(settings: Mapping[str, Any] | None) -> dict[str, Any]:
    return {bare(key): value for key, value in (settings or {}).items()}


def parse_layer(text: str, file: Path) -> Layer:
    table = parse_toml(text, shown(file), FORMAT)
    typed: dict[str, Any] = {}
    layer = Layer(typed, file, text)
    for name, value in table.items():
        with layer.blamed(name):
            if name in TABLES and not isinstance(value, dict):
                raise ShaderkitError(f"{name} must be a table.", f"Start it with the line [{name}].")
            if name not in (*HEADER, *TABLES):
                raise _misplaced(name, value)
        for key, leaf in _flat(name, value):
            with layer.blamed(bare(key)):
                if name == "parameters" and bare(key) in ("format", *HEADER):
                    raise ShaderkitError(f"{bare(key)} belongs at the top of the file, above [parameters].")
            typed[bare(key)] = leaf
    return layer


def read_chain(top: Layer, folders: Sequence[Path]) -> list[Layer]:
    """The layer and all that it extends, the furthest first."""
    chain = [top]
    while (reference := chain[-1].typed.get("extend")) is not None:
        with chain[-1].blamed("extend"):
            if not isinstance(reference, str):
                raise ShaderkitError(f"extend must be one preset's name or path, in quotes, not {reference!r}.")
            parent = find_preset(reference, folders, chain[-1].file)
            if parent in (files := [layer.file for layer in chain]):
                loop = " extends ".join(file.name for file in [*files[files.index(parent) :], parent] if file)
                raise ShaderkitError(f"extend goes round in a loop: {loop}.", "Take one of them out.")
            if len(chain) == MAX_CHAIN:
                raise ShaderkitError(f"extend goes past the limit of {MAX_CHAIN} presets in a chain.")
        chain.append(read_layer(parent))
    return chain[::-1]


def read_layer(file: Path) -> Layer:
    return parse_layer(read_text(shown(file)), file)


def _flat(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and key not in HEADER and key.count(".") < 2:
        for name, inner in value.items():
            yield from _flat(f"{key}.{name}", inner)
    else:
        yield key, value


def _misplaced(name: str, value: Any) -> ShaderkitError:
    if isinstance(value, dict):
        guess = nearest(name, TABLES) or f"textures.{name}"
        return ShaderkitError(f"unknown table {f'[{name}]'!r}.", f"Did you mean {f'[{guess}]'!r}?")
    if any(name == row.name for effect in all_effects([Path()]) for row in effect.parameters):
        return ShaderkitError(f"{name} is a parameter.", "Put it below the line [parameters].")
    return unknown("key", name, ("format", *HEADER))
