"""The .import file beside each texture: writing it, and what Godot makes of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from toolkit.arrays import Floats
from toolkit.effects.effect import Map
from toolkit.effects.templates import fill, template
from toolkit.errors import Problem
from toolkit.files.images import IMAGE_SUFFIXES, Size, read_image
from toolkit.files.text import read_bytes
from toolkit.targets.godot.resources import Entry, read_resource
from toolkit.textures.sampling import Texture

# Pixels a side. A smaller picture is magnified, so that blocks would show, and takes little room.
LEAST_COMPRESSED = 512
# What Godot assumes where the file is silent or missing.
DEFAULTS = {
    4: {"mipmaps/generate": False, "process/fix_alpha_border": True},
    3: {"flags/mipmaps": False, "flags/filter": True, "process/fix_alpha_border": True},
}
# Settings that are off in Godot, and that would change what a texture holds.
DAMAGING = ("process/premult_alpha", "process/invert_color", "process/normal_map_invert_y", "process/hdr_as_srgb")
# Godot picks its decoder by a file's suffix. These are the ones that it has, and how their files start.
SIGNATURES = {
    ".png": b"\x89PNG",
    ".jpg": b"\xff\xd8",
    ".jpeg": b"\xff\xd8",
    ".webp": b"RIFF",
    ".bmp": b"BM",
    ".exr": b"v/1\x01",
    ".tga": b"",
}


@dataclass(frozen=True)
class GodotImport:
    version: int
    entries: dict[str, Entry]

    def __getitem__(self, key: str) -> object:
        return self.entries[key].value if key in self.entries else DEFAULTS[self.version].get(key, False)


def import_text(image: Map, version: int, size: Size = (LEAST_COMPRESSED, LEAST_COMPRESSED)) -> str:
    """What is not compressed here is left lossless when it is used in 3D, too."""
    return fill(
        template("godot", f"texture{version}.import"),
        mode=2 if image.compress and min(size) >= LEAST_COMPRESSED else 0,
        mipmaps=str(image.mipmaps).lower(),
        filter=str(not image.nearest).lower(),
        repeat=int(image.repeat),
        srgb=int(image.srgb),
        normal_map=1 if image.kind == "normal" else 2,
    )


def read_import(image: Path, version: int) -> GodotImport:
    path = Path(f"{image}.import")
    return GodotImport(version, read_resource(path).entries("params") if path.is_file() else {})


def imported_texture(pixels: Floats | Path, settings: GodotImport | None, image: Map | None) -> Texture:
    """The texture after Godot's importer. One that stands in for a file that is not there is imported as intended."""
    stands_in = not isinstance(pixels, Path)
    if isinstance(pixels, Path):
        pixels = read_image(pixels)
    if settings is None:
        return image.texture(pixels) if image else Texture(pixels)
    # Godot 3 does not renormalise lossless mips. Pixels that stand in for a map get the same mips as in the model.
    normal = settings.version == 4 and settings["compress/normal_map"] == 1
    if image and stands_in:
        normal = image.kind == "normal"
    if settings.version == 4:  # the shader's hints give the rest
        return Texture(pixels, mipmaps=bool(settings["mipmaps/generate"]), normal_map=normal)
    repeat, nearest = bool(settings["flags/repeat"]), not settings["flags/filter"]
    return Texture(pixels, repeat=repeat, nearest=nearest, mipmaps=bool(settings["flags/mipmaps"]), normal_map=normal)


def with_fixed_borders(pixels: Floats) -> Floats:
    """As Godot's Fix Alpha Border does, a nearly clear texel takes the colour of the nearest other, within four."""
    fixed, waiting = pixels.copy(), pixels[..., 3] < 19.5 / 255
    solid, (height, width) = np.pad(~waiting, 4), waiting.shape
    steps = sorted(product(range(-4, 5), repeat=2), key=lambda step: step[0] ** 2 + step[1] ** 2)
    for y, x in steps if waiting.any() else ():
        rows, columns = np.nonzero(waiting & solid[4 + y : 4 + y + height, 4 + x : 4 + x + width])
        fixed[rows, columns, :3], waiting[rows, columns] = pixels[rows + y, columns + x, :3], False
    return fixed


def import_problems(image: Map, file: Path, settings: GodotImport, version: int) -> Iterator[Problem]:
    suffix = file.suffix.lower()
    if suffix in IMAGE_SUFFIXES and not read_bytes(file, 64).startswith(SIGNATURES.get(suffix, ())):
        yield Problem(file, f"is damaged, or not a {suffix} image that Godot can import.", "Export it again as PNG.")
    path = Path(f"{file}.import")
    needed: dict[str, bool | int] = dict.fromkeys(DAMAGING, False)
    if image.mipmaps:
        needed["mipmaps/generate" if version == 4 else "flags/mipmaps"] = True
    if image.is_albedo:  # it would repaint the stone wherever its height is low
        needed["process/fix_alpha_border"] = False
    if image.kind != "normal" and settings["compress/normal_map"] == 1:
        needed["compress/normal_map"] = 2
    if version == 3:
        needed["flags/repeat"] = int(image.repeat)
        if not image.srgb and settings["flags/srgb"] == 1:
            needed["flags/srgb"] = 0
    for key, value in needed.items():
        if settings[key] != value:
            cause = "is set wrongly" if path.is_file() else "is missing"
            line = settings.entries[key].line if key in settings.entries else None
            yield Problem(path, f"{cause}: '{image.name}' needs {key}={str(value).lower()}.", line=line)
