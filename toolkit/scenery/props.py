"""Sprites for the playable demos and their previews. Each stands on the middle of its bottom edge."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from toolkit.arrays import Floats, mix
from toolkit.parameters import color
from toolkit.scenery import plants
from toolkit.scenery.landscapes import MOODS, Mood
from toolkit.scenery.plants import CIRCLE, Outline
from toolkit.textures.lattice import uniform

Paints = Iterator[tuple[Outline, Floats]]  # back to front, in pixels from the foot with y up
PROP_SIZES = {"hero": (32, 48), "crate": (40, 40), "ball": (32, 32), "stone": (64, 40), "tree": (144, 128)}
PROP_SIZES["wall"] = 192, 128  # it tiles


def rgb(text: str) -> Floats:
    return np.array(color(text)[:3])


@cache
def make_prop(name: str, mood: str) -> Floats:
    """sRGB (height, width, 4), in dots of the mood's grid."""
    from PIL import Image, ImageDraw

    (width, height), grid = PROP_SIZES[name], MOODS[mood].grid
    scale = 1 / grid if grid > 1 else 4
    sheet = Image.new("RGBA", (round(width * scale), round(height * scale)))
    for outline, paint in _paints(name, MOODS[mood]):
        points = (complex(width / 2, height) + outline.conj()) * scale - (0.01 + 0.01j)
        ImageDraw.Draw(sheet).polygon(points.view(float).tolist(), tuple(round(255 * min(part, 1)) for part in paint))
    sheet = sheet.resize((width, height), Image.Resampling.NEAREST if grid > 1 else Image.Resampling.BOX)
    return np.asarray(sheet, np.float32) / 255


def _box(left: float, bottom: float, right: float, top: float) -> Outline:
    return np.array([complex(left, bottom), complex(right, bottom), complex(right, top), complex(left, top)])


def _oval(centre: complex, across: float, up: float) -> Outline:
    return np.asarray(centre + across * CIRCLE.real + 1j * up * CIRCLE.imag)


def _paints(name: str, mood: Mood) -> Paints:
    match name:
        case "hero":
            for x in (-6, 6):
                yield _box(x - 3.5, 0, x + 3.5, 12), rgb("#33304a")
            yield _oval(20j, 13, 12), rgb("#d8433a")
            yield _box(-12, 17, 12, 20), rgb("#fff1dc")
            yield _oval(37j, 12, 11), rgb("#5a3524")
            yield _oval(1 + 34j, 10, 8), rgb("#ffd2a3")
            for x in (-2, 6):
                yield _oval(x + 35j, 1.4, 2), rgb("#33304a")
        case "crate":
            yield _box(-20, 0, 20, 40), rgb("#6b4020")
            yield _box(-18, 2, 18, 38), rgb("#d09a52")
            yield _box(-14, 6, 14, 34), rgb("#8a5628")
            for x in (-13, -4, 5):
                yield _box(x, 7, x + 8, 33), rgb("#b67c3c")
            yield plants.stroke(np.array([-13 + 7j, 13 + 33j]), 6), rgb("#d09a52")
        case "ball":
            for index, paint in enumerate(("#ffffff", "#ff5d4d", "#ffffff", "#ffc83d")):
                yield 16j + 15.5 * np.append(0, np.exp(0.5j * np.pi * (index + np.linspace(0, 1, 9)))), rgb(paint)
        case "wall":
            yield _box(-96, 0, 96, 128), rgb("#3b4050")
            for row, shades in enumerate(uniform("bricks", 4, 3).tolist()):
                for column in range(-1, 3):
                    left, bottom = 64 * column - 96 + 32 * (row % 2), 32 * row
                    brick = mix(rgb("#6b7185"), rgb("#8d8f9b"), shades[column])
                    yield _box(left + 1, bottom + 1, left + 63, bottom + 31), 1.18 * brick
                    yield _box(left + 1, bottom + 1, left + 63, bottom + 27), brick
        case "stone":
            for outline, light in plants.pebble("stone"):
                yield 18 * outline.real + 28j * outline.imag + 8j, mix(rgb("#5d6673"), rgb("#9aa3a8"), light)
        case _:
            for outline, light in plants.PLANTS[mood.woods.plant]("prop"):
                yield 120 * outline.astype(complex), mix(rgb(mood.woods.shaded), rgb(mood.woods.lit), light)


def placed(picture: Floats, prop: Floats, left: int, top: int) -> None:
    """Lays a prop on a picture, whose colours are multiplied by its alpha."""
    rows, columns = (
        slice(min(max(start, 0), whole), min(max(start + side, 0), whole))
        for start, side, whole in zip((top, left), prop.shape, picture.shape, strict=False)
    )
    if (under := picture[rows, columns]).size:
        part = prop[rows.start - top : rows.stop - top, columns.start - left : columns.stop - left]
        under[:] = mix(under, np.dstack([part[..., :3], np.ones(part.shape[:2])]), part[..., 3:])
