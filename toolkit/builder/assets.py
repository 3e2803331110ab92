"""Turns a preset into an asset, and makes nothing twice: not for another target or preset, nor if a folder has it."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from toolkit.builder.fingerprints import digest, fingerprint
from toolkit.builder.record import MESH, BakeSummary, Record
from toolkit.builder.shelf import Shelf
from toolkit.effects.effect import SNOW_MASK
from toolkit.files.png import encode_png
from toolkit.files.text import read_bytes
from toolkit.mesh import Mesh
from toolkit.presets.maps import Studio, sources
from toolkit.presets.preset import Preset
from toolkit.presets.schema import Image, Shore
from toolkit.snow.recipe import BAKE_PATHS, Bake, input_files
from toolkit.targets.base import Asset
from toolkit.workers import Progress, part, silent

if TYPE_CHECKING:
    from toolkit.snow.bake import Baked

BAKE_SHARE = 0.8  # of a baked preset's progress
TEXT_INPUTS = (".obj", ".gltf", ".mtl")
# The code that makes pictures and meshes, from the package's folder.
GENERATORS = (
    *("files/*.py", "shapes/*.py", "snow/*.py", "raster/*.py", "scenery/*.py", "textures/*.py"),
    *("arrays.py", "presets/maps.py", "mesh.py", "targets/godot/scenes.py"),
)


@cache
def generator() -> str:
    """A hash of that code. Unlike a number that someone has to raise, it cannot miss an improvement."""
    package = Path(__file__).parent.parent
    files = (file for pattern in GENERATORS for file in sorted(package.glob(pattern), key=str))
    return digest("".join(file.read_text(encoding="utf-8") for file in files).encode())


class Maker:
    def __init__(self, preset: Preset, shelf: Shelf, progress: Progress = silent) -> None:
        self.preset = preset
        self._shelf = shelf
        self._progress = progress
        self._sources = sources(preset)
        self._studio = Studio()
        self._images: dict[str, bytes] = {}

    @cached_property
    def recipes(self) -> dict[str, str]:
        """For each map, and for a baked mesh, a hash of all that it depends on. It is the same on every machine."""
        recipes = {
            name: digest(repr({role: _portable(source) for role, source in parts.items()}).encode())
            for name, parts in self._sources.items()
        }
        if bake := self.preset.bake:
            values = self.preset.values  # a mask of uv or uv2 says which UVs to bake to
            recipe = digest(repr([_portable(bake), values["snow_direction"], values["mask"]]).encode())
            recipes |= dict.fromkeys([MESH] if bake.vertex_colors else [MESH, SNOW_MASK], recipe)
        return recipes

    def reusable(self, record: Record, folder: Path) -> dict[str, bytes]:
        """The contents of those of a folder's textures, and of its mesh, whose recipes have not changed.

        What another release has made is made again, unless someone has edited it. Its recipes do not compare with ours.
        """
        current, edited = {}, {}
        for name, made in record.made.items():
            if name in self.recipes and (path := folder / made.file).is_file():
                if made.generator != generator():
                    if fingerprint(path, data := read_bytes(path)) != record.files[made.file]:
                        edited[name] = data
                elif made.recipe == self.recipes[name]:
                    current[name] = read_bytes(path)
        baked = self.recipes.keys() - self._sources.keys()  # one bake makes them all
        return edited | {name: data for name, data in current.items() if name not in baked or baked <= current.keys()}

    def asset(self, reused: Mapping[str, bytes], skipped: BakeSummary | None = None, mesh_file: str = "") -> Asset:
        """`reused` is what `reusable` gave. If it has the mesh, then `skipped` and `mesh_file` stand for the bake."""
        preset, bake = self.preset, skipped or self.bake_summary()
        mesh = _stand_in(skipped, mesh_file) if skipped else self._baked.mesh if bake else None
        baked = {name: value for name, value in bake.values.items() if name not in preset.given} if bake else {}
        values = {**preset.values, **baked}
        names = [name for name in self.recipes if name != MESH]
        with self._shelf.turn(preset.textures.get("stone") or self):  # or two presets would each make it for one map
            images = {name: reused[name] if name in reused else self._image(name) for name in names}
        return Asset(preset.name, preset.description, preset.effect, values, images, mesh, preset.backdrop)

    def bake_summary(self) -> BakeSummary | None:
        if not self.preset.bake:
            return None
        points = self._baked.mesh.positions
        return BakeSummary(self._baked.values, tuple(map(float, (*points.min(0), *points.max(0)))))

    @cached_property
    def _baked(self) -> "Baked":
        from toolkit.snow.bake import bake_material  # most presets have no bake, and need not wait for this

        assert self.preset.bake
        bake = partial(bake_material, self.preset.bake, self.preset.values, part(self._progress, 0, BAKE_SHARE))
        return self._shelf.once((MESH, self.recipes[MESH]), bake)

    def _image(self, name: str) -> bytes:
        def make() -> bytes:
            image = next(image for image in self.preset.effect.maps if image.name == name)
            pixels = self._studio.pixels(image, self._sources[name]) if name in self._sources else self._baked.mask
            assert pixels is not None
            return encode_png(pixels)

        if name not in self._images:
            self._images[name] = self._shelf.once((name, self.recipes[name]), make)
            start = BAKE_SHARE if self.preset.bake else 0.0
            part(self._progress, start, 1)(len(self._images) / len(self.recipes))
        return self._images[name]


def _stand_in(bake: BakeSummary, file: str) -> Mesh:
    """A triangle with the bounds of the baked mesh, which is all that a target needs when the mesh's file stays."""
    corners = np.array(bake.bounds).reshape(2, 3)[[0, 1, 1]]
    colors = np.ones((3, 4), np.float32) if file.endswith(".dae") else None  # or Unity's would be an OBJ
    return Mesh(corners, np.eye(3, dtype=np.float32), np.array([[0, 1, 2]]), colors=colors)


def _portable(recipe: object) -> object:
    """A recipe with the contents of its files in place of their paths."""
    if isinstance(recipe, Image):
        return asdict(recipe) | {"image": _content(recipe.image)}
    if isinstance(recipe, Shore) and recipe.mask:
        return asdict(recipe) | {"mask": _content(recipe.mask)}
    if isinstance(recipe, Bake):
        return asdict(recipe) | dict.fromkeys(BAKE_PATHS), [_content(file) for file in input_files(recipe)]
    return recipe


def _content(file: Path) -> str:
    if file.suffix.lower() in TEXT_INPUTS:
        return digest(read_bytes(file).replace(b"\r\n", b"\n"))  # git converts them
    read_bytes(file, 64)  # names a file that is missing, or still in Git LFS
    with file.open("rb") as stream:  # a heightmap may take gigabytes
        return hashlib.file_digest(stream, "sha256").hexdigest()
