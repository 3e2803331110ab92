"""The base colours of a model's materials."""

import base64
import io
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from toolkit.arrays import Floats
from toolkit.errors import warn
from toolkit.files.gltf import Gltf, Json
from toolkit.files.meshes import read_model, reading, whole
from toolkit.files.references import at_uri
from toolkit.mesh import MATERIAL, BaseColor, Mesh

LARGEST_SIDE = 1024  # of a texture as it is kept: a level has many, and no picture of it shows more
NEAREST = 9728
PLAIN = (0.35, 0.33, 0.3, 1.0)  # for what has no colour, or has lost its texture, so that snow shows on it


def read_colored(path: Path, z_up: bool = False) -> tuple[Mesh, tuple[BaseColor, ...]]:
    """All that a file draws, with the UVs of its base colours, and with their indices in the stream MATERIAL."""
    model = read_model(path, z_up)
    document, picture = model.scene.document, cache(partial(_picture, model.scene))
    colors: dict[int | str, tuple[int, BaseColor]] = {}
    parts = []
    with reading(path):
        for part in next(model.levels()):
            mesh = part.mesh
            primitive = document["meshes"][document["nodes"][part.placement.node]["mesh"]]["primitives"][part.primitive]
            key = primitive.get("material", "plain" if mesh.colors is None else "painted")
            material = document["materials"][key] if isinstance(key, int) else {}
            factor, slot = _base(material)
            if key not in colors:
                color = BaseColor(PLAIN if key == "plain" else factor)
                if slot:  # an extension may hold the only source
                    texture = document["textures"][slot["index"]]
                    sampler = document["samplers"][texture["sampler"]] if "sampler" in texture else {}
                    sources = [
                        texture.get("source"),
                        *(one.get("source") for one in texture.get("extensions", {}).values()),
                    ]
                    source = next((one for one in sources if one is not None), None)
                    pixels, grey = picture(source), tuple(np.multiply(factor, PLAIN).tolist())
                    color = BaseColor(grey if pixels is None else factor, pixels, sampler.get("magFilter") == NEAREST)
                colors[key] = len(colors), _with_alpha(color, material)
            index = np.full((len(mesh.positions), 1), colors[key][0], np.float32)
            parts.append(replace(part, mesh=replace(mesh, uvs=_uvs(mesh, slot), others={MATERIAL: index})))
    return whole(parts), tuple(color for _, color in colors.values())


def _base(material: Json) -> tuple[tuple[float, ...], Json]:
    usual = material.get("pbrMetallicRoughness", {})
    older = material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness", {})
    red, green, blue, alpha = map(float, older.get("diffuseFactor", usual.get("baseColorFactor", (1, 1, 1, 1))))
    return (red, green, blue, alpha), older.get("diffuseTexture", usual.get("baseColorTexture", {}))


def _with_alpha(color: BaseColor, material: Json) -> BaseColor:
    """A blended texture counts as cut out at a half, as it does for the node in an engine."""
    mode = material.get("alphaMode")
    if mode == "BLEND" and color.factor[3] < 1:
        return replace(color, is_glass=True)
    return replace(color, cutoff={"MASK": float(material.get("alphaCutoff", 0.5)), "BLEND": 0.5}.get(str(mode), 0.0))


def _uvs(mesh: Mesh, slot: Json) -> Floats | None:
    change = slot.get("extensions", {}).get("KHR_texture_transform", {})
    uvs = mesh.uvs2 if change.get("texCoord", slot.get("texCoord")) == 1 else mesh.uvs
    if uvs is None or not change:
        return uvs
    cos, sin = np.cos(change.get("rotation", 0)), np.sin(change.get("rotation", 0))
    moved = (uvs * change.get("scale", (1, 1))) @ [[cos, -sin], [sin, cos]] + change.get("offset", (0, 0))
    return np.asarray(moved, np.float32)


def _picture(gltf: Gltf, index: int | None) -> Floats | None:
    from PIL import Image

    image = {} if index is None else gltf.document["images"][index]
    uri = image.get("uri", "data:")
    try:
        if "bufferView" in image:
            data = bytes(gltf.view_bytes(image["bufferView"]))
        else:
            data = (
                base64.b64decode(uri.partition(",")[2])
                if uri.startswith("data:")
                else at_uri(gltf.path, uri).read_bytes()
            )
        picture = Image.open(io.BytesIO(data)).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        name = f"number {index}" if uri.startswith("data:") else uri
        warn(f"{gltf.path}: its texture {name} is missing or cannot be read, so its colours and holes are left out.")
        return None
    picture.thumbnail((LARGEST_SIDE, LARGEST_SIDE), Image.Resampling.BOX)
    return np.asarray(picture, np.float32) / 255
