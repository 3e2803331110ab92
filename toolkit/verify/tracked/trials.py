"""The scenes in which a tracked material is drawn, before and after."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from toolkit.arrays import Floats, linear_to_srgb, mix, saturate
from toolkit.effects.effect import Map
from toolkit.emulator.godot import draw_canvas
from toolkit.emulator.godot.inputs import COLOR_HINTS, NODE_INPUTS, plain
from toolkit.emulator.godot.lighting import draw_lit
from toolkit.emulator.godot.spatial import OUTPUTS, layers
from toolkit.emulator.values import join
from toolkit.files.images import as_rgba
from toolkit.language.constants import fold
from toolkit.language.tree import Program, Uniform
from toolkit.language.types import VEC3, VEC4, Numeric, element_of
from toolkit.raster.scenes import CanvasScene, SpatialScene
from toolkit.render.job import mesh_scene
from toolkit.render.props import ball, landscape, sprite
from toolkit.textures.lattice import uniform as seeded
from toolkit.textures.sampling import Texture
from toolkit.verify import probes
from toolkit.verify.tracked.snapshot import FLAGS, Snapshot

SIZE = 192, 144
VARIED = 7  # trials in which a script has set the uniforms


@dataclass(frozen=True, eq=False)
class Showing:
    name: str
    scene: CanvasScene | SpatialScene
    given: Mapping[str, Any]  # textures that the node or the scene brings
    varied: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # in place of the material's values


def showings(before: Snapshot, after: Snapshot) -> Iterator[Showing]:
    """First with the material's own values, and then with others in each uniform that has kept its meaning."""
    scenes = _in_3d() if after.program.shader_type == "spatial" else _in_2d(before)
    yield from scenes
    kept = _kept_uniforms(before, after)
    empty = [
        pair
        for pair in kept
        if not (pair[0] in before.textures or pair[1] in after.textures or value_of(after, pair[1]))
    ]
    for number in range(VARIED):
        first, varied = scenes[number % len(scenes)], {}
        for old, new in kept:
            # A value may switch the rest off, so every other trial leaves half of them as they are.
            if (own := value_of(after, new)) and (number % 2 == 0 or seeded(f"{old} {number} chosen", 1)[0] < 0.5):
                varied[old] = varied[new] = _varied(before.program.uniforms[old], own, number)
        given = {**first.given, **{name: stand_in(pair[0]) for pair in empty for name in pair}, **_node_inputs(number)}
        yield Showing(
            f"other values {number + 1}", replace(first.scene, time=first.scene.time + 0.83 * number), given, varied
        )


def _kept_uniforms(before: Snapshot, after: Snapshot) -> list[tuple[str, str]]:
    """The old and new name of each that has the type and the value that it had. Renamed ones pair up in order."""
    old, new = before.program.uniforms, after.program.uniforms

    def is_kept(was: str, now: str) -> bool:
        return old[was].variable.type == new[now].variable.type and are_alike(
            value_of(before, was), value_of(after, now)
        )

    pairs = [(name, name) for name in new if name in old and is_kept(name, name)]
    added = [name for name in new if name not in old]
    for was in (name for name in old if name not in new):
        if now := next((name for name in added if is_kept(was, name)), None):
            added.remove(now)
            pairs.append((was, now))
    return pairs


def value_of(snapshot: Snapshot, name: str) -> tuple[float, ...]:
    """The material's, or else the default, or else what Godot fills in. A sampler has none."""
    uniform = snapshot.program.uniforms[name]
    type = uniform.variable.type
    if not isinstance(element_of(type), Numeric):
        return ()
    unset = np.eye(type.size).ravel() if isinstance(type, Numeric) and type.is_matrix else np.zeros(type.components)
    unset[3:] += type == VEC4 and bool(uniform.hints.keys() & COLOR_HINTS)
    return tuple(map(float, snapshot.values.get(name) or (uniform.default and fold(uniform.default)) or unset))


def are_alike(a: tuple[float, ...], b: tuple[float, ...]) -> bool:
    """Godot writes a fraction with six digits in one version, and with more in another."""
    are_whole = all(number.is_integer() for number in a + b)
    return len(a) == len(b) and np.allclose(a, b, rtol=0 if are_whole else 1e-5, atol=0, equal_nan=True)


def materials(before: Snapshot, after: Snapshot) -> tuple[dict[str, Any], dict[str, Any]]:
    """The uniforms of each. Of an image that has changed, only a small copy is kept, so that is what both get."""
    old, new = _numbers(before), _numbers(after)
    current = {slot.fingerprint: slot.texture for slot in after.textures.values()}
    earlier = {slot.fingerprint for slot in before.textures.values()}
    for name, slot in after.textures.items():
        is_new = slot.fingerprint not in earlier
        new[name] = (slot.small if is_new else slot.texture) or stand_in(name if is_new else slot.fingerprint)
    for name, slot in before.textures.items():
        if slot.texture and (whole := current.get(slot.fingerprint)):
            old[name] = whole.having(**{flag: getattr(slot.texture, flag) for flag in FLAGS})
        else:
            old[name] = slot.texture or stand_in(slot.fingerprint if slot.fingerprint in current else name)
    return old, new


def _numbers(snapshot: Snapshot) -> dict[str, Any]:
    """A global uniform that only a script adds starts at zero, or white."""
    shared = (name for name, each in snapshot.program.uniforms.items() if each.scope == "global")
    return {name: value_of(snapshot, name) or plain() for name in shared} | snapshot.values


def stand_in(key: str) -> Texture:
    return probes.texture(Map(key, "data", "", ""))


def _varied(uniform: Uniform, own: tuple[float, ...], number: int) -> tuple[float, ...]:
    element = element_of(uniform.variable.type)
    assert isinstance(element, Numeric)
    # Over the trials, each value visits every part of its range.
    shares = (seeded(uniform.variable.name, len(own)) + number * 0.618) % 1
    if element.kind == "bool":
        return tuple(map(float, shares < 0.5))
    low, high = 0.0, np.where(own, 2 * np.array(own), 1 if element.kind == "float" else 4)
    if bounds := uniform.hints.get("hint_range"):
        low, high = float(bounds[0]), np.array(float(bounds[1]))
    elif options := uniform.hints.get("hint_enum"):
        low, high = -0.49, np.array(len(options) - 0.51)
    elif uniform.hints.keys() & COLOR_HINTS:
        high = np.array(1.0)
    values = mix(low, high, shares)
    return tuple(map(float, values if element.kind == "float" else np.rint(values)))


def _node_inputs(number: int) -> dict[str, Floats]:
    return {name: seeded(f"{name} {number}", size) for name, size in NODE_INPUTS.items()}


def _swatches(snapshot: Snapshot) -> Texture:
    """A palette swap or a chroma key acts only on exact colours, which are among its values."""
    colors = [np.eye(4), np.ones((1, 4))]
    for name, each in snapshot.program.uniforms.items():
        if (element := element_of(each.variable.type)) in (VEC3, VEC4):
            colors.append(as_rgba(np.reshape(value_of(snapshot, name), (1, -1, element.components)))[0])
    return Texture(np.resize(np.vstack(colors), (12, 17, 4)).astype(np.float32), nearest=True)


def _in_2d(snapshot: Snapshot) -> list[Showing]:
    """No edge falls on a pixel's centre, where rounding would decide."""
    flat = CanvasScene(probes.backdrop(SIZE), (11.3, 8.2, 169.1, 127.3), time=1.37)
    moved = replace(flat, rect=(305.4, -71.7, 97.3, 83.9), pan=(290.1, -80.2), zoom=1.43, turn=0.3, scale=(1.7, 0.8))
    moved = replace(moved, time=47.9, pivot=(0.5, 0.5), color=(0.9, 0.7, 0.8, 0.85))
    lit = replace(flat, time=0.21, ambient=(0.4, 0.5, 0.7), lamp=(0.6, 0.4, 0.2))
    picture = {"TEXTURE": sprite((160, 120))}
    return [
        Showing("a sprite", replace(flat, backdrop=landscape(SIZE)), picture),
        Showing("a rectangle, moved and tinted", moved, {}),
        Showing("a texture under a lamp", lit, {"TEXTURE": stand_in("TEXTURE")}),
        Showing(
            "its own colours", replace(flat, backdrop=probes.backdrop(SIZE, True)), {"TEXTURE": _swatches(snapshot)}
        ),
    ]


def _in_3d() -> list[Showing]:
    block = mesh_scene(probes.mesh(), SIZE, 47.9)
    place = probes.placement(np.array([13.1, -4.3, 7.7]), np.array([20, 140, -15]))
    stretched = place @ np.diag([1.1, 0.8, 1.2, 1])

    def from_afar(metres: int) -> Showing:
        camera = place @ block.camera @ probes.placement(np.array([0, 0, metres - 8.0]), np.zeros(3))
        return Showing(
            f"from {metres} m", replace(block, transform=stretched, camera=camera, fov=300 / metres, time=0.21), {}
        )

    return [
        Showing("a ball", mesh_scene(ball(), SIZE, 1.37), {}),
        Showing("a mesh, moved and stretched", replace(block, transform=stretched, camera=place @ block.camera), {}),
        *map(from_afar, (30, 100, 400)),
    ]


def draw(program: Program, material: Mapping[str, Any], showing: Showing, outputs: set[str]) -> dict[str, Floats]:
    """The picture and, in 3D, each of `outputs` by itself, since the one light here does not show them all."""
    scene, material = showing.scene, {**showing.given, **material, **showing.varied}
    with np.errstate(all="ignore"):
        if isinstance(scene, CanvasScene):
            return {"colour": np.nan_to_num(draw_canvas(program, material, scene)[..., :3])}
        behind = probes.backdrop(SIZE)
        material |= {
            name: _depths(scene) for name, each in program.uniforms.items() if "hint_depth_texture" in each.hints
        }
        drawn = {"colour": draw_lit(program, material, scene, behind)[..., :3]} if program.dialect == "godot4" else {}
        front = next(layers(program, material, scene, screen=behind), None)
        for name in sorted(outputs):
            drawn[name] = np.zeros((*SIZE[::-1], 3), np.float32)
            if front:
                fragments, out = front
                value = np.atleast_2d(out[name]) * (1 if name == "ALPHA" else saturate(out["ALPHA"]))
                value = (
                    join(value, 0 * value[0]) if len(value) == 2 else value[:3] * (value[3] if len(value) == 4 else 1)
                )
                drawn[name] += fragments.image(linear_to_srgb(value) if name in ("ALBEDO", "EMISSION") else value)
        return {name: np.nan_to_num(picture) for name, picture in drawn.items()}


def compared_outputs(*programs: Program) -> set[str]:
    written = {name for program in programs for name in program.written} & OUTPUTS.keys()
    if all("unshaded" in program.render_modes for program in programs):
        written &= {"ALBEDO", "ALPHA", "DEPTH"}
    return written | ({"ALBEDO", "NORMAL"} if programs[0].dialect == "godot3" else set())


def _depths(scene: SpatialScene) -> Texture:
    """Rolling ground, from the mesh's near side to some metres behind it, as the depth buffer would hold it."""
    middle = np.linalg.norm(scene.camera[:3, 3] - scene.transform[:3, 3])
    away = np.maximum(middle - 1.5 + 6 * stand_in("depth").pixels[..., :1] ** 2, scene.near)
    depth = scene.near * (scene.far - away) / (away * (scene.far - scene.near))
    return Texture(np.asarray(depth * [1, 0, 0, 0] + [0, 0, 0, 1], np.float32))
