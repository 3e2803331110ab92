"""The Unity targets: the Built-in pipeline and URP."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from toolkit.effects.effect import Effect, Map
from toolkit.effects.templates import fill, template
from toolkit.mesh import Mesh
from toolkit.targets.base import Asset, Export, Link
from toolkit.targets.composing import file_name, filled, joined_files, names_of, node_values, scene_templates
from toolkit.targets.unity.materials import (
    material_links,
    material_text,
    material_values,
    read_material,
    updated_material,
)
from toolkit.targets.unity.metas import PLAIN_IMPORTERS, folder_guids, meta_text, texture_importer
from toolkit.targets.unity.prefabs import SPRITE, sprite_importer, sprite_png, sprite_size
from toolkit.targets.unity.properties import Stored, store
from toolkit.targets.unity.shaders import shader_texts, short

RECORD = "shaderkit.json"  # the builder writes it, and Unity wants a .meta for it too


@dataclass(frozen=True)
class Unity:
    name: str
    urp: bool

    def write(self, asset: Asset, folder: Path) -> dict[str, bytes]:
        material, parts = self.material_name(asset.name), names_of(asset) | node_values(asset)
        files = {name: text.encode() for name, text in self.shaders(asset).items()}
        templates, importers = scene_templates(asset, self.name), {}
        for image in asset.effect.maps:
            if image.name in asset.images:
                files[f"{image.name}.png"] = asset.images[image.name]
                importers[f"{image.name}.png"] = texture_importer(image)
        parts["include"] = [*files][1]
        if asset.effect.domain == "canvas":
            files[SPRITE], importers[SPRITE] = sprite_png(), sprite_importer()
            parts |= sprite_size(asset)
        if asset.effect.globals(self.name):
            files[f"{parts['identifier']}Globals.cs"] = _globals_script(asset).encode()
        names = [*files, *templates, material, RECORD, *([_mesh_name(asset.mesh)] if asset.mesh else ())]
        guids = folder_guids(folder, names, f"{asset.identity} {self.name} {asset.name}")
        if asset.mesh:
            from toolkit.files.meshes import encode_dae, encode_obj

            name = _mesh_name(asset.mesh)
            # Where an OBJ names no material, Unity names one after its group.
            files[name] = b"g mesh\n" + encode_obj(asset.mesh) if name.endswith(".obj") else encode_dae(asset.mesh)
            importers[name] = fill(template("unity", "model.importer"), slot="meshMat", material=guids[material])
        files[material] = material_text(asset, guids).encode()
        # A prefab names a file as the effect's folder does, with NAME for the preset's.
        known = [*names, "NAME.mat", "NAME.shader", *(Path(source.name).name for source in templates.values())]
        parts |= {f"guid:{name}": guids[file_name(name, asset)] for name in known if file_name(name, asset) in guids}
        files = joined_files(files, {name: filled(source, parts) for name, source in templates.items()})
        for name in names:
            files[f"{name}.meta"] = meta_text(
                guids[name], importers.get(name) or PLAIN_IMPORTERS[Path(name).suffix]
            ).encode()
        return files

    def shaders(self, asset: Asset) -> dict[str, str]:
        return shader_texts(asset, self.name)

    def import_settings(self, image: Map) -> str:
        return texture_importer(image)

    def material_name(self, name: str) -> str:
        return f"{name}.mat"

    def read_values(self, material: Path, effect: Effect) -> dict[str, Any]:
        return material_values(read_material(material).numbers, effect)

    def links(self, material: Path, effect: Effect) -> dict[str, Link]:
        return material_links(material, effect)

    def update_material(self, material: Path, fresh: bytes, old: Effect, new: Effect, kept: Container[str]) -> bytes:
        return updated_material(material, fresh.decode(), new, kept).encode()  # Unity ignores what has no property

    def read(self, folder: Path, name: str, effect: Effect, texts: Mapping[str, str] = {}) -> Export:
        from toolkit.targets.unity.reading import read_export  # building has no need of the emulator

        return read_export(folder, name, effect, self.urp, texts)


def _globals_script(asset: Asset) -> str:
    lines = []
    for row in asset.effect.globals("unity"):
        stored: Stored = {}
        store(stored, row, asset.values[row.name])
        ((name, numbers),) = stored.items()
        value = ", ".join(f"{short(part)}f" for part in numbers)
        call = f'Float("{name}", {value})' if len(numbers) == 1 else f'Vector("{name}", new Vector4({value}))'
        lines.append(f"Shader.SetGlobal{call};")
    return fill(template("unity", "globals.cs"), names_of(asset), settings="\n".join(lines))


def _mesh_name(mesh: Mesh) -> str:
    from toolkit.files.meshes import fits_obj  # most presets ship no mesh, and need not wait for this

    return "mesh.obj" if fits_obj(mesh) else "mesh.dae"


UNITY = Unity("unity", urp=False)
UNITY_URP = Unity("unity-urp", urp=True)
