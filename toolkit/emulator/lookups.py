"""The built-in functions that read textures."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from toolkit.emulator.values import Lanes, Value, join, stack
from toolkit.textures.sampling import Texture, gradient_lod, implicit_lod, sample


@dataclass(frozen=True, eq=False)
class Layered(Texture):
    """An array or a volume of one colour."""

    depth: int = 1


def _texture(texture: Texture, uv: Lanes, bias: Lanes | None = None) -> Lanes:
    return sample(texture, uv[:2], None if bias is None else implicit_lod(texture, uv[:2]) + bias)


def _gradient(texture: Texture, uv: Lanes, across: Lanes, down: Lanes) -> Lanes:
    return sample(texture, uv[:2], gradient_lod(texture, across[:2], down[:2]))


def _size(texture: Texture, level: Lanes) -> Value:
    height, width, _ = texture.pixels.shape
    return np.maximum(np.array([[width], [height]], np.int32) >> level, 1)


def _full_size(texture: Texture, level: Lanes) -> Value:
    size = _size(texture, level)
    return join(size, np.maximum(texture.depth >> level, 1)) if isinstance(texture, Layered) else size


def _fetch(texture: Texture, texel: Lanes, level: Lanes) -> Lanes:
    """Out of range, which no engine defines, it reads zero."""
    texel, size = texel[:2], _size(texture, level)
    inside = ((texel >= 0) & (texel < size)).all(0)
    points = texture.having(nearest=True, top_only=not level.any())
    return np.where(inside, sample(points, (texel + 0.5) / size, level), 0)


def _gather(texture: Texture, uv: Lanes, channel: Lanes | None = None) -> Lanes:
    """One channel of the four texels that bilinear filtering would mix."""
    size = _size(texture, np.zeros(1, np.int32))
    first = np.floor(uv * size - 0.5) + 0.5
    points = texture.having(nearest=True)
    steps = np.array([[0, 1], [1, 1], [1, 0], [0, 0]])[..., None]
    return stack([sample(points, (first + step) / size, 0)[0 if channel is None else channel[0]] for step in steps])


def _query_lod(texture: Texture, uv: Lanes) -> Lanes:
    lod = implicit_lod(texture, uv)
    return join(np.clip(lod, 0, len(texture.levels) - 1), lod)


def _projected(lookup: Callable[..., Lanes]) -> Callable[..., Lanes]:
    return lambda texture, point, *rest: lookup(texture, point[:2] / point[-1], *rest)


def _separate(lookup: Callable[..., Lanes]) -> Callable[..., Lanes]:
    """HLSL's SamplerState is a Texture too, of which only the wrapping and the filter count."""
    return lambda texture, state, *rest: lookup(texture.having(repeat=state.repeat, nearest=state.nearest), *rest)


LOOKUPS: dict[str, Callable[..., Any]] = {
    "texture": _texture,
    "textureLod": lambda texture, uv, lod: sample(texture, uv[:2], lod),
    "textureGrad": _gradient,
    "textureProj": _projected(_texture),
    "textureProjLod": _projected(sample),
    "textureProjGrad": _projected(_gradient),
    "sample": _separate(_texture),
    "sampleLod": _separate(sample),
    "sampleGrad": _separate(_gradient),
    "texelFetch": _fetch,
    "textureGather": _gather,
    "textureSize": _full_size,
    "textureQueryLod": _query_lod,
    "textureQueryLevels": lambda texture: np.array([len(texture.having(top_only=False).levels)]),
}

# Cubes, arrays and volumes only ever hold a host's plain placeholder, for which any coordinates give the same colour.
ON_PLACEHOLDERS = ("texture", "textureLod", "textureGrad", "texelFetch", "textureSize")
