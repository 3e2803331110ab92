"""All that a material's picture depends on, and the file in which `--accept` keeps it.

As with an accepted edit, the file holds the makings of the picture and not its pixels. Both pictures are drawn afresh
on one machine by one emulator, so neither another CPU's rounding nor a new release can set them apart.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from toolkit.errors import ShaderkitError
from toolkit.files.png import encode_png, quantize
from toolkit.files.text import read_bytes
from toolkit.files.toml import check_format
from toolkit.language.godot import check_godot
from toolkit.language.source import Source
from toolkit.language.tree import Program
from toolkit.textures.sampling import Texture
from toolkit.verify.accepted import damaged

FORMAT = 1
ABOUT = "What a material was made of when `shaderkit verify --accept` took its picture as right. Commit this file."
SMALL_TEXELS = 64 * 64  # so that a palette or a ramp is kept whole
FLAGS = ("repeat", "nearest", "mipmaps", "normal_map")


@dataclass(frozen=True, eq=False)
class Slot:
    """A texture that a uniform holds."""

    fingerprint: str  # of its pixels or, where only Godot can make those, of its recipe
    texture: Texture | None = None  # in a stored snapshot, only the small copy

    @cached_property
    def small(self) -> Texture | None:
        if self.texture is None:
            return None
        levels = Texture(self.texture.pixels, mipmaps=True).levels
        level = next(level for level in levels if level[0].size <= SMALL_TEXELS)
        flags = {name: getattr(self.texture, name) for name in FLAGS}
        return Texture(quantize(level.transpose(1, 2, 0), 8) / np.float32(255), **flags)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One ShaderMaterial. A material with a next pass has several."""

    version: int
    renderer: str
    sources: dict[str, Source]  # by path in the project: the shader, if it has any text, and then its includes
    includes: dict[str, dict[str, str]]  # for each of those, the path behind each name that it includes
    values: dict[str, tuple[float, ...]]
    textures: dict[str, Slot]
    others: dict[str, str]  # a fingerprint of each property that is not drawn
    lines: dict[str, tuple[Path, int]] = field(default_factory=dict)  # where each of the last three is set

    @cached_property
    def program(self) -> Program:
        paths = {source.name: path for path, source in self.sources.items()}

        def include(name: str, including: Source) -> Source | None:
            return self.sources.get(self.includes.get(paths[including.name], {}).get(name, ""))

        shader = next(iter(self.sources.values()), None)
        return check_godot(shader, self.version, include, self.renderer) if shader else Program("")


def encode_snapshots(passes: Sequence[Snapshot]) -> bytes:
    """One line of the file for each line of shader, so that a review shows what was accepted."""
    document = {"format": FORMAT, "about": ABOUT, "passes": [*map(_table, passes)]}
    return (json.dumps(document, indent=1) + "\n").encode()


def _table(snapshot: Snapshot) -> dict[str, Any]:
    def stored(slot: Slot) -> dict[str, Any]:
        if not slot.small:
            return {"fingerprint": slot.fingerprint}
        flags, png = [name for name in FLAGS if getattr(slot.small, name)], encode_png(slot.small.pixels)
        return {"fingerprint": slot.fingerprint, "flags": flags, "small": b64encode(png).decode()}

    return {
        "godot": snapshot.version,
        "renderer": snapshot.renderer,
        "sources": [
            {"path": path, "includes": snapshot.includes.get(path, {}), "lines": source.text.split("\n")}
            for path, source in snapshot.sources.items()
        ],
        "values": {name: " ".join(map(repr, numbers)) for name, numbers in sorted(snapshot.values.items())},
        "textures": {name: stored(slot) for name, slot in sorted(snapshot.textures.items())},
        "others": snapshot.others,
    }


def read_snapshots(path: Path) -> list[Snapshot]:
    data = read_bytes(path)
    try:
        document = json.loads(data)
        check_format(path, max(document["format"], FORMAT), FORMAT)
        passes = [*map(_snapshot, document["passes"])]
    except (ValueError, TypeError, LookupError, AttributeError, OSError, RecursionError):
        raise damaged(path) from None
    try:
        if not [snapshot.program for snapshot in passes]:
            raise damaged(path)
    except (ShaderkitError, LookupError, TypeError):
        raise damaged(path) from None
    return passes


def _snapshot(table: dict[str, Any]) -> Snapshot:
    def slot(stored: dict[str, Any]) -> Slot:
        if "small" not in stored:
            return Slot(str(stored["fingerprint"]))
        image = Image.open(BytesIO(b64decode(stored["small"])), formats=["PNG"]).convert("RGBA")
        flags = {name: name in stored["flags"] for name in FLAGS}
        return Slot(str(stored["fingerprint"]), Texture(np.asarray(image) / np.float32(255), **flags))

    return Snapshot(
        table["godot"],
        table["renderer"],
        {each["path"]: Source(each["path"], "\n".join(each["lines"])) for each in table["sources"]},
        {each["path"]: dict(each["includes"]) for each in table["sources"]},
        {name: tuple(map(float, numbers.split())) for name, numbers in table["values"].items()},
        {name: slot(stored) for name, stored in table["textures"].items()},
        dict(table["others"]),
    )
