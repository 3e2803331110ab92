"""The Godot 4 and Godot 3 targets."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from toolkit.effects.code import EffectError
from toolkit.effects.effect import Effect, Map
from toolkit.effects.templates import fill, template
from toolkit.files.png import png_size
from toolkit.language.source import Span, suggest
from toolkit.targets.base import Asset, Export, Link
from toolkit.targets.composing import joined_files, names_of, scene_templates
from toolkit.targets.godot.imports import import_text
from toolkit.targets.godot.materials import material_links, material_text, material_values, updated_material
from toolkit.targets.godot.scenes import scene_files
from toolkit.targets.godot.shaders import SUFFIXES, library_text, shader_text


@dataclass(frozen=True)
class Godot:
    name: str
    version: int

    def write(self, asset: Asset, folder: Path) -> dict[str, bytes]:
        texts = self.shaders(asset) | {self.material_name(asset.name): material_text(asset, self.version)}
        files = {name: text.encode() for name, text in texts.items()}
        for image in asset.effect.maps:
            if image.name in asset.images:
                files[f"{image.name}.png"] = asset.images[image.name]
                size = png_size(asset.images[image.name])
                files[f"{image.name}.png.import"] = import_text(image, self.version, size).encode()
        if asset.mesh and self.version == 3:  # it would cut UVs to half floats, and so shift the mask by half a texel
            files["mesh.glb.import"] = template("godot", "mesh3.import").encode()
        files = joined_files(files, scene_files(asset, self.version))
        for source in scene_templates(asset, self.name).values() if not asset.effect.built_in else ():
            for path in re.finditer(r'(?m)^\[ext_resource .*path="([^":]*)"', source.text):
                if (name := fill(path[1], names_of(asset))) not in files:
                    raise EffectError(Span(source, *path.span(1)), f"the build has no {name}.", suggest(name, files))
        return files

    def shaders(self, asset: Asset) -> dict[str, str]:
        texts = {asset.name + SUFFIXES[self.version]: shader_text(asset, self.version)}
        if asset.effect.domain == "overlay":
            texts[f"{asset.name}.gdshaderinc"] = library_text(asset, self.version)
        return texts

    def import_settings(self, image: Map) -> str:
        return import_text(image, self.version)

    def material_name(self, name: str) -> str:
        return f"{name}.tres"

    def read_values(self, material: Path, effect: Effect) -> dict[str, Any]:
        return material_values(material, effect, self.name)

    def links(self, material: Path, effect: Effect) -> dict[str, Link]:
        return material_links(material, effect)

    def update_material(self, material: Path, fresh: bytes, old: Effect, new: Effect, kept: Container[str]) -> bytes:
        had, has = (
            {row.name for row in one.stored(self.name)} | {image.name for image in one.maps} for one in (old, new)
        )
        return updated_material(material, fresh.decode(), new, kept, had - has, self.version).encode()

    def read(self, folder: Path, name: str, effect: Effect, texts: Mapping[str, str] = {}) -> Export:
        from toolkit.targets.godot.reading import read_export  # building has no need of the emulator

        return read_export(folder, name, effect, self.version, texts)


GODOT4 = Godot("godot4", 4)
GODOT3 = Godot("godot3", 3)
