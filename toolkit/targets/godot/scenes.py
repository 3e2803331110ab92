"""The scene to drag into a game, and the demo that shows it off."""

import io
import re
from collections.abc import Container, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from toolkit.arrays import Floats, normalize
from toolkit.effects.effect import SHORE, SHORE_TEXEL
from toolkit.files.png import encode_png
from toolkit.mesh import Mesh, viewing_shift
from toolkit.raster.rasterizer import view_axes
from toolkit.targets.base import Asset, number
from toolkit.targets.composing import file_name, filled, names_of, node_values, scene_templates, shore_size
from toolkit.targets.godot.resources import parse_resource

BACKDROP, VILLAGE = "demo_backdrop.png", "demo_village.glb"
DEMO_SIZE = 1280, 720  # covers the default window of both Godots
LARGEST_GROUND = 2048
DEMO_LINE = 400  # the row of the demo's shore


def scene_files(asset: Asset, version: int) -> dict[str, bytes]:
    """Whatever only the demo needs has a name that starts with demo, so that it is easy to leave out of a game."""
    if asset.effect.domain == "canvas":
        scenes = canvas_scenes(asset, version)
        return scenes | {BACKDROP: asset.kept.get(BACKDROP) or _setting(asset)} | _props(asset, scenes)
    if asset.effect.domain == "overlay":
        return _scenes(asset, version, {}) | {VILLAGE: asset.kept.get(VILLAGE) or _village()}
    numbers, meshes = _surface_setting(asset, version)
    return _scenes(asset, version, numbers) | meshes


def canvas_scenes(asset: Asset, version: int) -> dict[str, bytes]:
    (width, height), (top, line) = DEMO_SIZE, _demo_rows(asset)
    # A line that is fixed to the world stays where it is, and the demo moves to it.
    shift = round(asset.effect.value_of("line", asset.values, line)) - line if asset.values.get("world_space") else 0
    place = f"\nposition = Vector2(0, {shift})" if shift else ""  # Godot would drop a position of 0 when it saves
    view = {"place": place, "top": top, "bottom": height, "x": width // 2, "y": height // 2}
    width, height = shore_size(asset) or (width, height - top)
    scenes = _scenes(asset, version, {"width": width, "height": height, **view})
    return {name: _with_helpers(text, name, asset, version, scenes) for name, text in scenes.items()}


def _with_helpers(scene: bytes, name: str, asset: Asset, version: int, built: Container[str]) -> bytes:
    """A scene of the effect's own gets the helper nodes of the usual one, unless its author has seen to that."""
    helper, text = file_name("NAME_helper.tscn", asset), scene.decode()
    if not name.endswith(".tscn") or helper not in built or re.search("BackBufferCopy|CameraLink|_helper.tscn", text):
        return scene
    resource, mark, nodes = parse_resource(text, Path(name)), '"helper"' if version == 4 else 999, ""
    for node in (part for part in resource.sections if part.tag == "node" and "material" in part.entries):
        if (file := resource.external(node.entries["material"].value)) and file.attributes.get(
            "path"
        ) == f"{asset.name}.tres":
            parent = node.attributes.get("parent")
            path = f"{parent}/{node.attributes.get('name')}".removeprefix("./") if parent else "."
            nodes += f'\n[node name="Helper" parent="{path}" instance=ExtResource({mark})]\n'
            if "screen" in asset.effect.flags:
                nodes += f'\n[node name="CopyAfter" type="BackBufferCopy" parent="{path}"]\ncopy_mode = 2\n'
    heading = f'[ext_resource type="PackedScene" path="{helper}" id={mark}]\n[ext_resource'
    return (text.replace("[ext_resource", heading, 1).rstrip() + "\n" + nodes).encode() if nodes else scene


def _scenes(asset: Asset, version: int, numbers: dict[str, object]) -> dict[str, bytes]:
    parts = names_of(asset) | node_values(asset) | numbers
    return {name: filled(source, parts) for name, source in scene_templates(asset, f"godot{version}").items()}


def _demo_rows(asset: Asset) -> tuple[int, int]:
    """Where the demo has the node's top edge and its line."""
    if asset.effect.raw:  # its line is a share of the screen, which the node covers
        share = asset.effect.value_of("line", asset.values, DEMO_LINE / DEMO_SIZE[1])
        return -8, round(share * DEMO_SIZE[1])  # Godot would drop a top of 0 when it saves
    return DEMO_LINE - round(asset.effect.line_depth(asset.values)), DEMO_LINE


def _setting(asset: Asset) -> bytes:
    if not (size := shore_size(asset)):
        return _backdrop(asset.backdrop, _demo_rows(asset)[1])
    from PIL import Image

    from toolkit.scenery.coasts import make_ground

    shore = np.asarray(Image.open(io.BytesIO(asset.images[SHORE])).convert("RGB"), np.float32) / 255
    across, down = (max(round(side * min(LARGEST_GROUND / max(size), 1)), 1) for side in size)
    return encode_png(make_ground(asset.backdrop, shore, asset.values[SHORE_TEXEL], (across, down))[..., :3])


def _props(asset: Asset, scenes: Mapping[str, bytes]) -> dict[str, bytes]:
    """The generated sprites that the scenes name."""
    from toolkit.scenery.props import PROP_SIZES, make_prop

    files = {f"demo_{name}.png": name for name in PROP_SIZES}
    named = (file for file in files if any(f'"{file}"'.encode() in scene for scene in scenes.values()))
    return {file: asset.kept.get(file) or encode_png(make_prop(files[file], asset.backdrop)) for file in named}


@lru_cache(maxsize=1)  # both Godots ship the same one
def _backdrop(mood: str, line: int) -> bytes:
    from toolkit.scenery.backdrops import make_backdrop

    return encode_png(make_backdrop(mood, DEMO_SIZE, line)[..., :3])


def _village() -> bytes:
    from toolkit.files.meshes import encode_glb
    from toolkit.shapes.village import village

    return encode_glb(village())


def _surface_setting(asset: Asset, version: int) -> tuple[dict[str, object], dict[str, bytes]]:
    """The numbers in the scenes, and the meshes that they show."""
    from toolkit.files.meshes import encode_glb
    from toolkit.shapes.boulders import boulder
    from toolkit.shapes.ground import ground

    mesh = asset.mesh or boulder(cells=32)
    files = {"mesh.glb": asset.kept.get("mesh.glb") or encode_glb(mesh)}
    numbers: dict[str, object] = {}
    if asset.mesh:  # it was baked in this pose, so it stands alone, with its foot in plain snow
        shift = viewing_shift(mesh.positions)
        mesh = replace(mesh, positions=mesh.positions + shift)
        sides = np.ptp(mesh.positions, axis=0)  # flat ground may overflow the view, but a tall mesh has to fit
        camera, reach = _camera(mesh, distance=max(0.6, 2.1 * float(sides[1] / np.linalg.norm(sides))))
        low, high = mesh.positions[:, 1].min(), mesh.positions[:, 1].max()
        level = f"{min(low + 0.07 * (high - low), high - 0.01 * reach):.5g}"  # or it would hide a level floor
        numbers = {"place": _moved(shift, version), "level": level, "size": f"{40 * reach:.3g}"}
    else:
        camera, reach = _camera(mesh, distance=1.25)
        files["demo_ground.glb"] = asset.kept.get("demo_ground.glb") or encode_glb(ground())
    lengths = {"far": 25 * reach, "shadows": 3 * reach, "haze": 0.025 / reach}
    return numbers | {"camera": camera} | {name: f"{length:.3g}" for name, length in lengths.items()}, files


def _moved(shift: Floats, version: int) -> str:
    """A node's line for a move, unless it is none."""
    place = ", ".join(f"{part + 0.0:.9g}" for part in shift)
    return f"\ntransform = Transform{'3D' * (version == 4)}(1, 0, 0, 0, 1, 0, 0, 0, 1, {place})" if shift.any() else ""


def _camera(mesh: Mesh, distance: float) -> tuple[str, float]:
    """A view from the front and a little to the right, `distance` diagonals away, and that length in metres."""
    low, high = mesh.positions.min(0), mesh.positions.max(0)
    distance *= float(np.linalg.norm(high - low))
    back = normalize(np.array([0.3, 0.2, 1.0]))
    basis = view_axes(back).T
    place = low + (high - low) * [0.5, 0.46, 0.5] + back * distance
    return ", ".join(number(round(part, 4) + 0.0) for part in (*basis.ravel(), *place)), distance
