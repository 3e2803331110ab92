"""What a playable effect's script would hand to its shader in a game, acted out for a preview."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from toolkit.arrays import Floats
from toolkit.effects.effect import SHORE, SHORE_TEXEL, Effect
from toolkit.files.images import as_rgba
from toolkit.models import waves
from toolkit.parameters import Values
from toolkit.presets.preset import Preset
from toolkit.raster.scenes import CanvasScene
from toolkit.scenery.coasts import offshore_of
from toolkit.scenery.props import make_prop, placed
from toolkit.textures.lattice import uniform
from toolkit.textures.sampling import Texture
from toolkit.textures.shore import stretched

PERIOD, TICK = 3, 1 / 60  # seconds between two splashes, and between two steps of the waves
EARLY = 0.22  # so that the still at time 0 shows a splash at its height
SPLASH_SECONDS, RING_SECONDS = 1.2, 1.6


@dataclass(frozen=True, eq=False)
class Moment:
    backdrop: Floats
    uniforms: Mapping[str, Any] = field(default_factory=dict)
    front: Floats | None = None  # what is drawn after the effect, multiplied by its alpha


Play = Callable[[float], Moment]


def headroom(effect: Effect) -> int:
    """The pixels that its script draws above its node."""
    return 170 if play_of(effect) == "splashes" else 0


def play_of(effect: Effect) -> str:
    """An effect is known by the map that its script fills."""
    return next((image.name for image in effect.maps if effect.built_in and image.name in ("splashes", "rings")), "")


def find_play(preset: Preset, scene: CanvasScene, line: float, maps: Mapping[str, Floats]) -> Play:
    if play_of(preset.effect) == "splashes":
        return _from_the_side(preset.values, scene, line, preset.backdrop)
    if play_of(preset.effect) == "rings":
        return _from_above(preset.values, scene, maps[SHORE], preset.backdrop)
    return lambda _: Moment(scene.backdrop)


def _from_the_side(values: Values, scene: CanvasScene, line: float, mood: str) -> Play:
    """A heavy crate falls in, again and again."""
    width, x, crate = scene.rect[2], 0.42 * scene.rect[2], _sized("crate", mood, scene.zoom)
    now, history = waves.still(width, values["wave_travel"], values["stiffness"], values["damping"]), []
    for tick in range(round(3 * PERIOD / TICK)):
        if tick % round(PERIOD / TICK) == 0:
            now = waves.splashed(now, x, 28 * values["splashiness"], 76)
        history.append((now := waves.advanced(now, TICK)).heights)

    def play(time: float) -> Moment:
        age = (time + EARLY) % PERIOD
        heights = history[int((2 * PERIOD + age) / TICK)].astype(np.float32)
        splash = np.array([[[x / width, age / SPLASH_SECONDS, min(values["splashiness"], 1), 0.1]]], np.float32)
        uniforms = {"wave_grid": (0, width, len(heights), 1), "waves": Texture(as_rgba(heights[None]))}
        uniforms |= {"splashes": Texture(splash), "splash_count": int(age < SPLASH_SECONDS and splash[0, 0, 2] > 0.1)}
        backdrop, ahead = scene.backdrop.copy(), PERIOD - age
        for y in (-900 * ahead + 490 * min(ahead, 0.9) ** 2, 150 * age + 60 * (1 - np.exp(-8 * age))):
            placed(
                backdrop,
                crate,
                round(x * scene.zoom) - crate.shape[1] // 2,
                round((line + y) * scene.zoom) - len(crate),
            )
        return Moment(backdrop, uniforms)

    return play


def on_the_banks(scene: CanvasScene, shore: Floats, texel: float, mood: str) -> tuple[Floats, Floats, tuple[int, int]]:
    """Trees stand on the banks, and someone wades: their picture, their reflection, and that one's column and row."""
    (height, width), zoom = scene.backdrop.shape[:2], scene.zoom
    offshore = offshore_of(shore, texel, (round(scene.rect[2] * zoom), round(scene.rect[3] * zoom)))
    spots = (uniform("trees", 400, 2) * (height, width)).astype(int)
    inland = -offshore[(*np.minimum(spots, np.subtract(offshore.shape, 1)).T,)]
    things: list[tuple[int, int, str]] = []
    for (row, column), far in zip(spots.tolist(), inland, strict=True):
        if 8 < far < 70 and all(np.hypot(row - y, column - x) > 110 * zoom for y, x, _ in things):
            things.append((row, column, "tree" if far > 24 else "stone"))
    from_middle = np.hypot(*(spots - (0.7 * height, 0.5 * width)).T) / zoom
    row, column = spots[(np.abs(inland + 45) + 0.1 * from_middle).argmin()].tolist()
    front, mirrored = np.zeros((2, height, width, 4), np.float32)
    for y, x, name in sorted([*things, (row, column, "hero")]):
        prop = _sized(name, mood, zoom)
        placed(front, prop, x - prop.shape[1] // 2, y - len(prop))
        placed(mirrored, prop[::-1], x - prop.shape[1] // 2, y)
    return front, mirrored, (column, row)


def _from_above(values: Values, scene: CanvasScene, shore: Floats, mood: str) -> Play:
    (height, width), zoom = scene.backdrop.shape[:2], scene.zoom
    front, mirrored, (column, row) = on_the_banks(scene, shore, values[SHORE_TEXEL], mood)
    view = {"mirror_area": (0, 0, width / zoom, height / zoom), "mirror": Texture(mirrored)}
    view |= {"ring_area": (column / zoom - 100, row / zoom - 100, 200, 200), "ring_count": 2}

    def play(time: float) -> Moment:
        rings = np.zeros((1, 32, 4), np.float32)
        rings[0, :2] = [(0.5, 0.5, (time / RING_SECONDS + start) % 1, 0.8) for start in (0.2, 0.7)]
        return Moment(scene.backdrop, view | {"rings": Texture(rings)}, front)

    return play


def _sized(name: str, mood: str, zoom: float) -> Floats:
    prop = make_prop(name, mood)
    size = max(round(prop.shape[1] * zoom), 1), max(round(prop.shape[0] * zoom), 1)
    alpha = stretched(prop[..., 3], size)
    return np.dstack([*(stretched(prop[..., at] * prop[..., 3], size) / (alpha + 1e-6) for at in range(3)), alpha])
