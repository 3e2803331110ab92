"""The scenes and values on which a shader is tried: the material's own, then seeded ones that use every feature."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from toolkit.arrays import Floats
from toolkit.effects.effect import Effect, Textures
from toolkit.parameters import Parameter, Value, Values
from toolkit.raster.scenes import CanvasScene, SpatialScene
from toolkit.textures.lattice import uniform
from toolkit.verify import probes
from toolkit.verify.levels import with_level

Scene = CanvasScene | SpatialScene

CANVAS_SIZE, SPATIAL_SIZE = (96, 54), (88, 56)
VARIED = 9  # trials with every feature on
BRIEF = 4  # of them are enough for a shader that is as it was built, unless it has more choices to take in turn
SPARSE = 3  # further trials: in each, a third of the sliders that start at 0 stand there, and a third just above it
EXTREME = 7  # pairs of trials, between which the sliders are shared out
FAR = 40  # times more of the world in a view from afar: a whole screen, or a hill
CLOSE_UP = 9.0  # degrees of a view in which a pixel is under a centimetre
IN_COMPATIBILITY = "varied values, in Compatibility"
OWN_TEXTURE_SIDE = 256  # larger maps are thinned: the scenes are too small to show more, and mipmaps are costly

# One row for each trial, used in turn. Zoom, the line's share of the way down, the node's margins, and the time.
CANVAS_SHOTS = (
    (0.41, 0.37, (0.07, 0.04, 0.06), 7.3),
    (1.73, 0.46, (-0.31, 0.11, -0.2), 3597.3),
    (1.0, 0.33, (-0.13, -0.4, 0.09), 0.0),
    (0.67, 0.58, (0.12, -0.2, -0.3), 431.9),
    (0.83, 0.29, (-0.6, 0.05, -0.1), 58.4),
    (0.52, 0.85, (0.03, -0.1, -0.1), 1207.2),
    (2.6, 0.41, (-0.2, -0.3, -0.4), 19.7),
)
NODE_SCALES = ((1.0, 1.0), (1.7, 0.6), (0.45, 2.3), (3.1, 1.9), (0.8, 0.35))
NODE_TURNS = (0.0, 0.0, 0.0, 0.0, 2.6, 0.0, -0.4)
# The object's turn and scale, then the camera's pitch and heading. Between them they show all six sides.
SPATIAL_SHOTS = (
    ((8, 21, -13), (1.0, 1.0, 1.0), (-27, 24)),
    ((37, -58, 21), (-1.2, 0.9, 1.0), (-14, 137)),
    ((-19, 203, 64), (0.9, 1.4, 0.7), (-41, -66)),
    ((118, 14, -33), (1.1, -0.8, 1.3), (33, 212)),
    ((-71, 97, 168), (1.3, 0.8, 0.9), (12, 71)),
)

# What a game puts around a canvas effect. NIGHT is a light that Godot's 8-bit copy holds exactly.
NIGHT, TINT = (60 / 51, 0.4, 0.05), (0.9, 0.45, 0.7, 1.0)
DARK = (0.03, 1.0, 0.3, 1.0)  # its red lies on the straight part of the sRGB curve


@dataclass(frozen=True, eq=False)
class Trial:
    name: str
    scene: Scene
    values: Values  # every parameter
    changed: Values  # those that stand in for the material's
    textures: Textures  # sampled as the effect means them to be
    rough: bool = False  # the values may be ones that 32-bit floats cannot do justice to
    stretch: float = 1.0  # a nudge's factor for what no move of the view changes, such as the screen's own UVs


def own_trials(effect: Effect, values: Values, changed: Values, textures: Textures) -> list[Trial]:
    """The material as it is: near the origin, then where its roles point, then from afar."""
    values = {**values, **changed}
    scenes = _scene(effect, values, 0, aimed=False), _scene(effect, values, 1), _scene(effect, values, 2, span=FAR)
    return [
        Trial(f"own values {number}", scene, values, changed, textures, rough=True)
        for number, scene in enumerate(scenes, 1)
    ]


def varied_trials(effect: Effect) -> list[Trial]:
    """These depend on the effect alone. Probe textures show what a flat map or an absent mask would hide."""
    textures = {map.name: probes.texture(map) for map in effect.maps}
    rows = [row for row in effect.parameters if row.scope != "constant"]
    needed = {name for row in rows for name in row.needs}
    series = {row.name: _series(row, index, row.name in needed) for index, row in enumerate(rows)}
    trials = []
    for index in range(VARIED + SPARSE):
        changed = {name: values[index] for name, values in series.items()}
        values = effect.defaults | changed
        scene = _scene(effect, values, index + 2)
        trials.append(Trial(f"varied values {index + 1}", scene, values, changed, textures))
    if effect.domain == "overlay":  # its shader has code for that renderer's colours
        base = trials[BRIEF]
        assert isinstance(base.scene, SpatialScene)
        trials[BRIEF] = replace(base, name=IN_COMPATIBILITY, scene=replace(base.scene, compatibility=True))
    return trials


def brief_count(effect: Effect) -> int:
    return max([BRIEF, *(len(row.choices) for row in effect.parameters)])


def surroundings_trials(effect: Effect) -> list[Trial]:
    """The first varied trial again, in a game's lights and viewports. A raw effect takes no notice of those."""
    if effect.domain != "canvas" or effect.raw:
        return []
    base = varied_trials(effect)[0]
    holed, dark = probes.backdrop(CANVAS_SIZE, holes=True), probes.backdrop(CANVAS_SIZE) * np.array(DARK, np.float32)
    surroundings: dict[str, dict[str, Any]] = {
        "at night, by a lamp": {"ambient": NIGHT, "lamp": (0.1, 0.3, 0.6)},
        "as a tinted sprite in HDR": {"hdr": True, "color": TINT, "pivot": (0.5, 0.3)},
        "faded, in a transparent viewport": {"color": (*TINT[:3], 0.6), "backdrop": holed},
        "at night in HDR": {"ambient": DARK[:3], "hdr": True, "backdrop": dark},
    }
    if "screen" not in effect.flags:  # the engine then lights it by itself, in linear light
        del surroundings["at night in HDR"]
    return [replace(base, name=name, scene=replace(base.scene, **parts)) for name, parts in surroundings.items()]


def neutral_trials(effect: Effect) -> list[Trial]:
    """In these the effect must leave the screen as it is."""
    return [
        replace(
            base,
            name=f"neutral values {number}",
            values={**base.values, **effect.neutral},
            changed={**base.changed, **effect.neutral},
        )
        for number, base in enumerate(varied_trials(effect)[:2] if effect.neutral else (), 1)
    ]


def extreme_trials(effect: Effect) -> list[Trial]:
    """Code may go wrong only far from the usual values. Each slider stands at each of its ends."""
    sliders = [
        row for row in effect.parameters if row.scope != "constant" and row.kind in ("float", "int", "vec2", "vec3")
    ]
    usual, trials = varied_trials(effect), []
    for index in range(2 * EXTREME):
        base, turn = usual[index % VARIED], index % EXTREME
        ends = {row.name: row.check(row.low if index < EXTREME else row.high) for row in sliders[turn::EXTREME]}
        ends = {name: value for row in sliders[turn::EXTREME] for name, value in row.needs.items()} | ends
        changed, values = {**base.changed, **ends}, {**base.values, **ends}
        scene = _scene(effect, values, index, span=(1, 5, FAR)[index % 3])
        trials.append(Trial(f"extreme values {index + 1}", scene, values, changed, base.textures, rough=True))
    return trials


def thinned(pixels: Floats) -> Floats:
    """Evenly spaced texels of a large map, for the shader and the model alike."""
    rows, columns = (np.linspace(0, n - 1, min(n, OWN_TEXTURE_SIDE)).astype(np.intp) for n in pixels.shape[:2])
    return pixels.take(rows, 0).take(columns, 1)


def nudged(trial: Trial, key: str, sign: int) -> Trial:
    """The trial with every input moved by a few dozen rounding errors, and the view by up to 1/128 of a pixel."""

    def jitter(name: str, *shape: int) -> Floats:
        return np.asarray(sign * (2 * uniform(f"{key} {name}", *shape).astype(float) - 1))

    def blurred(name: str, value: Any) -> Any:
        if not isinstance(value, float | tuple):
            return value
        moved = np.asarray(value * (1 + 3e-6 * jitter(name, *np.shape(value)))).tolist()
        return tuple(moved) if isinstance(value, tuple) else moved

    scene, shift = trial.scene, jitter("view", 2) / 128
    if isinstance(scene, CanvasScene):
        x, y = (blurred("pan", scene.pan) + shift / scene.zoom).tolist()
        scene = replace(scene, pan=(x, y), time=blurred("time", scene.time))
    else:
        turn = probes.placement(np.zeros(3), np.append(shift, 0) * scene.fov / scene.size[1])
        transform = scene.transform.copy()
        transform[:3] *= 1 + 1e-6 * jitter("transform", 3, 4)
        scene = replace(scene, camera=scene.camera @ turn, transform=transform)
    values = {name: blurred(name, value) for name, value in trial.values.items()}
    moved = {name: value for name, value in values.items() if value != trial.values[name]}
    return replace(
        trial, scene=scene, values=values, changed={**trial.changed, **moved}, stretch=blurred("stretch", 1.0)
    )


def _span(row: Parameter) -> tuple[Any, Any]:
    """Where a parameter's values are drawn from, going by its row alone."""
    if row.test_range:
        return row.test_range[0], row.test_range[1]
    if row.kind == "direction":
        return (-0.9, 0.3, -0.9), (0.9, 1.4, 0.9)
    if row.high - row.low <= 2 or not np.all(row.default):
        reach = min(row.high - row.low, 2)
        start = min(max(row.low, -1), row.high - reach)
        return start + 0.1 * reach, start + 0.95 * reach
    least, most = np.clip(np.multiply.outer([0.6, 2.5], row.default), row.low, row.high)
    return least, most


def _series(row: Parameter, place: int, needed: bool) -> list[Value]:
    """A parameter's value in each varied trial. `place` is its place in the table. Other rows may need it."""
    count = VARIED + SPARSE
    turns = range(count)
    if row.kind == "choice":
        # Choices take turns at different paces, so that they meet in many combinations.
        size = len(row.choices)
        return [row.choices[(turn + (turn // 4) * (size == 2) + 1) % size] for turn in turns]
    if row.kind == "bool":
        return [turn != VARIED - 1 if row.default else turn % 4 == 2 - needed for turn in turns]

    # Each component visits every part of its span once, in an order of its own.
    span = _span(row)
    order = uniform(f"{row.name} order", count, np.size(row.default)).argsort(0, kind="stable")
    shares = (order + uniform(row.name, *order.shape).astype(float)) / count
    numbers = span[0] + np.subtract(span[1], span[0]) * shares
    if row.kind not in ("float", "int"):
        return [tuple(vector) for vector in numbers.tolist()]
    if row.low == 0 or span[0] == 0:
        if row.default == 0:  # it is off by default, and may take the place of the usual path when it is on
            numbers[:VARIED:2] = 0
        numbers[VARIED + place % SPARSE] = 0
        numbers[VARIED + (place + 1) % SPARSE] *= 0.045
    return [round(number) if row.kind == "int" else number for number in numbers[:, 0].tolist()]


def _scene(effect: Effect, values: Values, shot: int, aimed: bool = True, span: float = 1) -> Scene:
    roles = {row.role: values[row.name] for row in effect.parameters if row.role and row.name in values}
    if effect.domain != "canvas":
        scene = _spatial_scene(roles, shot, aimed, span)
        return with_level(scene, values["amount"], shot) if effect.domain == "overlay" else scene
    if effect.raw:  # it is fixed to the screen, so its node is neither aimed nor turned
        return _canvas_scene({}, shot, aimed, span)
    roles["world_space"] = values.get("world_space")
    return replace(_canvas_scene(roles, shot, aimed, span), turn=NODE_TURNS[shot % len(NODE_TURNS)])


def _canvas_scene(roles: Values, shot: int, aimed: bool, span: float) -> CanvasScene:
    zoom, share, (left, right, bottom), time = CANVAS_SHOTS[shot % len(CANVAS_SHOTS)]
    zoom /= span
    width, height = np.divide(CANVAS_SIZE, zoom).tolist()
    # The view's corner, measured from the node's. A line in the world may lie anywhere, and the node goes to it.
    horizon = roles.get("line", 0.3 * height)
    line = 0.2 * height if roles.get("world_space") else max(horizon, 0)
    x, y = -left * width, line - share * height
    # The node's corners lie on the rasteriser's grid, so that snapping them to it moves nothing.
    edges = x, y, width * (1 - right), height * (1 - bottom)
    x, y, width, height = (round(edge * zoom * 256) / 256 / zoom for edge in edges)
    corner = (600 * uniform(f"corner {shot}", 2) - 300).tolist()
    if aimed and "focus" in roles:
        corner[0] = roles["focus"] - 0.6 * width - x
    if roles.get("world_space"):
        corner[1] = horizon - line
    rect = (corner[0], corner[1], x + width, y + height)
    pan, scale = (corner[0] + x, corner[1] + y), NODE_SCALES[shot % len(NODE_SCALES)]
    return CanvasScene(probes.backdrop(CANVAS_SIZE), rect, pan, zoom, time, scale)


def _spatial_scene(roles: Values, shot: int, aimed: bool, span: float) -> SpatialScene:
    turn, scale, (pitch, heading) = SPATIAL_SHOTS[shot % len(SPATIAL_SHOTS)]
    centre = np.array([1.3, 0.9, -2.1])
    if aimed:
        x, z, width, depth = roles.get("area", (-4.7, 2.9, 0, 0))
        level = roles.get("level", 0) + 0.7 * roles.get("fade", 0)
        centre = np.array([x + width / 2, level + 0.13, z + depth / 2])
    camera = probes.placement(centre, np.array([pitch, heading, 0]))
    camera = camera @ probes.placement(span * np.array([0.1, -0.05, 3.3]), np.array([0, 0, 9]))
    # A turned child of a scaled parent is sheared.
    child = probes.placement(np.zeros(3), np.array(turn), (span, span, span))
    transform = probes.placement(centre, np.zeros(3), scale) @ child
    fov = CLOSE_UP if "fine" in roles and shot == 6 else SpatialScene.fov
    time = CANVAS_SHOTS[shot % len(CANVAS_SHOTS)][3]
    near = span * SpatialScene.near  # or, far from the origin, rounding decides which of two surfaces is in front
    return SpatialScene(probes.mesh(), transform, camera, SPATIAL_SIZE, fov, near, time=time)
