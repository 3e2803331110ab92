"""A canvas effect over a generated backdrop or a screenshot, as a still or as a loop."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from toolkit.arrays import Floats, Ints, mix, smoothstep
from toolkit.effects.effect import SHORE, SHORE_TEXEL
from toolkit.files.images import Size
from toolkit.presets.maps import make_maps
from toolkit.presets.preset import Preset
from toolkit.preview.pictures import FRAME_SECONDS, levels, resized
from toolkit.preview.playing import find_play, headroom
from toolkit.preview.shading import shading
from toolkit.raster.scenes import CanvasScene
from toolkit.scenery.backdrops import make_backdrop
from toolkit.scenery.coasts import make_ground
from toolkit.targets.godot.helpers import draw_with_helpers
from toolkit.targets.godot.scenes import DEMO_LINE, DEMO_SIZE
from toolkit.workers import Progress, thread_map

LARGEST_MAP = 1024
FADE = 0.3  # the share of a loop in which its end dissolves into its start


def canvas_painter(
    preset: Preset, size: Size, screenshot: Floats | None, line: float | None
) -> Callable[[float], Ints]:
    """The function that draws it at a time. It shows the demo scene's world, or the screenshot's."""
    effect, values, usual = preset.effect, dict(preset.values), DEMO_LINE / DEMO_SIZE[1]
    if line is None:
        line = effect.value_of("line", values, usual) if effect.raw else usual
    maps = make_maps(preset, LARGEST_MAP)
    whole = np.multiply(maps[SHORE].shape[1::-1], values[SHORE_TEXEL]) if effect.has_shore else None
    if whole is not None:
        zoom = float(max(size / whole))
    elif screenshot is None:
        zoom = size[0] / DEMO_SIZE[0]
    else:
        zoom = max(size[0] / screenshot.shape[1], size[1] / screenshot.shape[0])

    # Pixel art is drawn with a whole number of pixels to a dot, and scaled afterwards.
    grid = effect.value_of("grid", values, 0)
    dot = math.ceil(grid * zoom - 1e-6) if grid >= 1 else 0
    enlarged = min(dot / (grid * zoom), 4) if dot else 1
    zoom, (width, height) = zoom * enlarged, (round(side * enlarged) for side in size)
    row = round(line * height / (dot or 1)) * (dot or 1)

    if screenshot is not None:
        backdrop = np.ones((height, width, 4), np.float32)
        backdrop[..., :3] = resized(levels(screenshot), (width, height)) / np.float32(255)
    elif whole is not None:
        across, down = np.maximum(np.rint(whole * zoom), (width, height)).astype(int).tolist()
        backdrop = make_ground(preset.backdrop, maps[SHORE], values[SHORE_TEXEL], (across, down))[:height, :width]
    else:
        backdrop = make_backdrop(preset.backdrop, (width, height), row, zoom)
    depth = line if effect.raw else effect.line_depth(values)  # a raw effect's node covers the screen
    depth += headroom(effect)
    top = 0 if effect.raw else row / zoom - depth
    # The picture shows the line wherever in the world it is.
    values |= dict.fromkeys(effect.playing("line"), depth) | {"world_space": False}
    rect = (0, top, width / zoom, height / zoom - top) if whole is None else (0, 0, whole[0], whole[1])
    scene = CanvasScene(backdrop, rect, zoom=zoom, ambient=None if effect.raw else (1, 1, 1))
    program, material = shading(preset, values, maps)
    play = find_play(preset, scene, top + depth, maps)

    def paint(time: float) -> Ints:
        moment = play(time)
        now = replace(scene, backdrop=moment.backdrop, time=time)
        picture = draw_with_helpers(program, {**material, **moment.uniforms}, now)
        if moment.front is not None:
            picture = moment.front + picture * (1 - moment.front[..., 3:])
        return resized(levels(picture), size)

    return paint


def loop(paint: Callable[[float], Ints], start: float, count: int, progress: Progress) -> list[Ints]:
    """Frames that repeat with no jump.

    An effect may repeat only once an hour. Changing its speeds to fit a short loop would misreport the preset,
    so the last frames dissolve into those that came just before the first.
    """
    fade = round(count * FADE)
    frames = thread_map(paint, [start + index * FRAME_SECONDS for index in range(count + fade)], progress)
    for index, earlier in enumerate(frames[:fade]):
        share = float(smoothstep(0, fade + 1, index + 1))
        blended = mix(frames[count + index].astype(np.float32), earlier.astype(np.float32), share)
        frames[count + index] = np.rint(blended).astype(np.uint8)
    return frames[fade:]
