"""Textures and meshes as the page hands them to WebGL: plain bytes, and a description that names them."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from toolkit.files.png import quantize
from toolkit.mesh import MATERIAL
from toolkit.raster.painted import Painted
from toolkit.textures.sampling import WHITE, Texture

Json = dict[str, Any]
LARGEST = 2048  # a side, past which a texture's first mips are left out
STREAMS = ("POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0")  # by their places in web/mesh.glsl


@dataclass(frozen=True, eq=False)
class Blob:
    name: str  # a hash, so that the page can keep what has not changed
    data: bytes = field(repr=False)


BLOBS: WeakValueDictionary[str, Blob] = WeakValueDictionary()  # all that some description still holds


def blob(data: bytes) -> Blob:
    name = hashlib.sha256(data).hexdigest()[:24]
    return BLOBS.setdefault(name, Blob(name, data))


def as_json(description: object, used: dict[str, Blob] | None = None) -> str:
    """With each blob by its name, and added to `used`."""

    def plain(value: Any) -> Any:
        if not isinstance(value, Blob):
            return value.tolist()
        return (used if used is not None else {}).setdefault(value.name, value).name

    return json.dumps(description, default=plain, separators=(",", ":"), allow_nan=False)


def packed_texture(texture: Texture, largest: int = LARGEST) -> Json:
    """RGBA bytes, with the mips that Godot would make: WebGL's own differ for colours and for normals."""
    levels = [quantize(texture.pixels, 8)]
    if texture.mipmaps:
        chain = replace(texture, pixels=levels[0] / np.float32(255)).levels
        levels = [quantize(level, 8).transpose(1, 2, 0) for level in chain if max(level.shape[1:]) <= largest]
    data = b"".join(level.tobytes() for level in levels)
    sampling = {"repeat": texture.repeat, "nearest": texture.nearest, "srgb": texture.srgb}
    return {"data": blob(data), "sizes": [level.shape[1::-1] for level in levels], **sampling}


def packed_mesh(model: Painted) -> Json:
    """Its triangles in runs of one material, then each stream of its vertices."""
    mesh = model.mesh
    materials = mesh.others[MATERIAL][mesh.triangles[:, 0], 0] if model.colors else np.zeros(len(mesh.triangles))
    counts = np.bincount(materials.astype(int)).tolist()
    chunks, streams = [mesh.triangles[np.argsort(materials, kind="stable")].astype("<u4").tobytes()], {}
    for place, name in enumerate(STREAMS):
        if (stream := mesh.streams.get(name)) is not None:
            streams[place] = {"size": stream.shape[1], "offset": sum(map(len, chunks))}
            chunks.append(stream.astype("<f4").tobytes())
    parts = [{"first": 3 * sum(counts[:index]), "count": 3 * count} for index, count in enumerate(counts)]
    for part, color in zip(parts, model.colors, strict=False):
        texture = WHITE if color.pixels is None else Texture(color.pixels, True, color.nearest, not color.nearest)
        uniforms = {"sk_base_color": color.factor, "sk_cutoff": color.cutoff, "sk_is_glass": color.is_glass}
        part |= {"uniforms": uniforms, "texture": packed_texture(texture.having(srgb=True))}
    return {"data": blob(b"".join(chunks)), "indices": 3 * len(mesh.triangles), "streams": streams, "parts": parts}
