"""All that a preset is drawn with in the page but its sliders' values: its maps, and a backdrop or a mesh."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from toolkit.arrays import Floats
from toolkit.editor.blobs import LARGEST, Json, packed_texture
from toolkit.editor.drafts import Draft
from toolkit.editor.pieces import Pieces
from toolkit.effects.effect import SHORE, SHORE_TEXEL, Map
from toolkit.files.images import as_rgba, read_upright
from toolkit.presets.maps import Parts, Studio, sources
from toolkit.presets.preset import Preset, image_files
from toolkit.presets.schema import texture_tables
from toolkit.preview.pictures import levels, resized, size_within
from toolkit.preview.playing import headroom, on_the_banks, play_of
from toolkit.raster.scenes import CanvasScene
from toolkit.scenery.backdrops import make_backdrop
from toolkit.scenery.coasts import make_ground
from toolkit.targets.godot.scenes import DEMO_LINE, DEMO_SIZE
from toolkit.targets.web import web_name
from toolkit.textures.sampling import FLAT, WHITE, Texture
from toolkit.textures.top import Top
from toolkit.workers import Progress

ROUGH = 256  # a side of the generated maps that come first
LARGEST_SCREEN = 4096
FLAT_MAP, WHITE_MAP = packed_texture(FLAT), packed_texture(WHITE)


def stages(draft: Draft, setting: Path | None, report: Callable[[str, float], None]) -> Iterator[Json]:
    """A rough stage, if the whole would take long, and then the whole. `setting` is a screenshot or a mesh."""
    stage = make_stage(draft, setting, Pieces(report, may_be_rough=True))
    yield stage
    if stage["rough"]:
        yield make_stage(draft, setting, Pieces(report))


def make_stage(draft: Draft, setting: Path | None, pieces: Pieces, largest: int = LARGEST) -> Json:
    preset = draft.preset
    maps = _maps(preset, pieces, largest)
    if preset.effect.domain == "canvas":
        stage = _flat(draft, maps.get(SHORE), setting, pieces)
    else:
        from toolkit.editor.solids import solid_stage  # a 2D effect need not wait for meshes' readers

        stage = solid_stage(preset, setting, pieces, largest)
    maps |= stage.get("maps", {})
    empty = {image.name: FLAT_MAP if image.kind == "normal" else WHITE_MAP for image in preset.effect.maps}
    textures = {web_name(name): texture for name, texture in (empty | maps).items()} | stage.get("textures", {})
    shown = {name: web_name(name) for name in maps}
    return {"uniforms": {}, "baked": {}, **stage, "textures": textures, "maps": shown, "rough": pieces.is_rough}


def _maps(preset: Preset, pieces: Pieces, largest: int) -> Json:
    if "top" in texture_tables(preset.effect) and not any(image.name == "top" for image in preset.effect.maps):
        preset = replace(preset, textures={"top": Top(), **preset.textures})  # ready for when its slider leaves 0
    parts, maps = sources(preset), dict[str, Any]()
    present = [image for image in preset.effect.maps if image.name in parts]
    for label, group in groupby(present, lambda image: image.name if image.kind == "data" else image.layer):
        wanted = [(image, parts[image.name]) for image in group]
        recipes = {recipe for _, own in wanted for recipe in own.values()}
        files = image_files(recipes)
        is_large = not files and any(np.max(getattr(recipe, "size", 0)) > ROUGH for recipe in recipes)
        key = largest, *((image, *own.items()) for image, own in wanted)
        roughly = partial(_packed, wanted, ROUGH) if is_large else None
        maps |= pieces.get(label.replace("_", " "), key, files, partial(_packed, wanted, largest), roughly)
    return maps


def _packed(wanted: list[tuple[Map, Parts]], largest: int, progress: Progress) -> Json:
    studio, maps = Studio(largest), {}
    for image, parts in wanted:
        maps[image.name] = packed_texture(image.texture(as_rgba(studio.pixels(image, parts))), largest)
        progress(len(maps) / len(wanted))
    return maps


def _flat(draft: Draft, shore: Json | None, screenshot: Path | None, pieces: Pieces) -> Json:
    """The node is placed to suit the saved values, so that a slider which moves the effect is seen to."""
    preset, effect, saved = draft.preset, draft.preset.effect, draft.saved.values
    files, line = [screenshot] if screenshot else [], DEMO_LINE / DEMO_SIZE[1]
    line = float(np.clip(effect.value_of("line", saved, line), 0, 1)) if effect.raw else line
    if shore and effect.has_shore:
        texel, has_props = preset.values[SHORE_TEXEL], play_of(effect) == "rings"
        key = shore["data"].name, texel, preset.backdrop, has_props
        stage = pieces.get(
            "ground", key, files, lambda _: _ground(shore, texel, preset.backdrop, screenshot, has_props)
        )
    else:
        picture = pieces.get("backdrop", (preset.backdrop, line), files, lambda _: _scenery(preset, line, screenshot))
        stage = {"zoom": 1, "textures": {"screen_texture": picture}}
    depth = effect.line_depth(saved) if not effect.raw else 0
    lift = effect.value_of("line", saved, depth) - depth if saved.get("world_space") else 0
    place = {"line": line, "depth": depth, "lift": lift, "headroom": headroom(effect)}
    return {**stage, "place": place, "play": play_of(effect)}


def _scenery(preset: Preset, line: float, screenshot: Path | None) -> Json:
    pixels = _read(screenshot) if screenshot else make_backdrop(preset.backdrop, DEMO_SIZE, round(line * DEMO_SIZE[1]))
    return packed_texture(Texture(pixels))


def _read(screenshot: Path) -> Floats:
    pixels = read_upright(screenshot)
    return as_rgba(resized(levels(pixels), size_within(pixels, LARGEST_SCREEN)) / np.float32(255))


def _ground(shore: Json, texel: float, mood: str, screenshot: Path | None, has_props: bool) -> Json:
    """The node covers the shore's map, and that the view."""
    (columns, rows), *_ = shore["sizes"]
    stored = np.frombuffer(shore["data"].data, np.uint8, 4 * rows * columns).reshape(rows, columns, 4)
    field, whole = stored[..., :3].astype(np.float32) / 255, np.array([columns, rows]) * texel
    if screenshot:
        pixels = _read(screenshot)
        zoom = float(max(pixels.shape[1::-1] / whole))
    else:
        zoom = float(min(LARGEST / whole.max(), 1))
        across, down = np.maximum(np.rint(whole * zoom), 1).astype(int).tolist()
        pixels = make_ground(mood, field, texel, (across, down))
    stage: Json = {"zoom": zoom, "whole": whole, "textures": {"screen_texture": packed_texture(Texture(pixels))}}
    if has_props and not screenshot:
        front, mirrored, _ = on_the_banks(
            CanvasScene(pixels, (0, 0, whole[0], whole[1]), zoom=zoom), field, texel, mood
        )
        stage["textures"] |= {"sk_front": packed_texture(Texture(front)), "mirror": packed_texture(Texture(mirrored))}
        stage["uniforms"] = {"mirror_area": (0, 0, *whole)}
    return stage
