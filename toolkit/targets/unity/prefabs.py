"""What a prefab needs: its size, and the sprite that gives a canvas effect its shape."""

import re

import numpy as np

from toolkit.effects.effect import Map
from toolkit.files.png import encode_png
from toolkit.targets.base import Asset
from toolkit.targets.composing import shore_size
from toolkit.targets.unity.metas import texture_importer
from toolkit.targets.unity.shaders import short

WIDTH, DEPTH = 1280, 320  # in pixels, from the effect's line down, as in the Godot scene
CAMERA_VIEW = 18, 10  # in units: what a new 2D scene's camera sees at 16:9

SPRITE = "square.png"  # Unity's own Square is in a package that a project need not have
SPRITE_PIXELS = 4
# The shader assumes one unit across and centred. Each setting has its value, and the same in the inspector's words.
SPRITE_SHAPE = {
    "textureType": (8, "Texture Type to Sprite"),
    "spriteMode": (1, "Sprite Mode to Single"),
    "spritePixelsToUnits": (SPRITE_PIXELS, f"Pixels Per Unit to {SPRITE_PIXELS}"),
    "alignment": (0, "Pivot to Center"),
}
SPRITE_EXTRAS = {
    "spriteMeshType": 0,  # Full Rect
    "spriteID": "5e97eb03825dee720800000000000000",  # the editor gives this one to every single sprite
    "textureCompression": 0,
}


def sprite_png() -> bytes:
    return encode_png(np.full((SPRITE_PIXELS, SPRITE_PIXELS, 4), 255, np.uint8))


def sprite_importer() -> str:
    text = texture_importer(Map(SPRITE, "color", "", "_MainTex", repeat=False, mipmaps=False, srgb=True))
    settings = {key: value for key, (value, _) in SPRITE_SHAPE.items()} | SPRITE_EXTRAS
    return re.sub(rf"\b({'|'.join(settings)}):.*", lambda line: f"{line[1]}: {settings[line[1]]}", text)


def sprite_size(asset: Asset) -> dict[str, str]:
    """In units. A raw effect is fixed to the screen, which its sprite covers."""
    effect, unit = asset.effect, asset.values.get("pixels_per_unit", 100)
    pixels = None if effect.raw else shore_size(asset) or (WIDTH, DEPTH + round(effect.line_depth(asset.values)))
    width, height = (pixels[0] / unit, pixels[1] / unit) if pixels else CAMERA_VIEW
    return {"width": short(width), "height": short(height)}
