"""Runs the two further shaders of an overlay, which draw the shelter's map and the flakes, against plain geometry."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from toolkit.arrays import Bools, Floats, linear_to_srgb
from toolkit.builder.record import Record
from toolkit.effects.effect import prefix_of, prefixed
from toolkit.emulator.godot.spatial import draw_spatial, projected
from toolkit.emulator.unity.programs import UnityShader
from toolkit.emulator.unity.spatial import MIRROR, attributes_of, view_of
from toolkit.emulator.unity.stages import Draw, Material
from toolkit.errors import Problem
from toolkit.language.godot import load_godot
from toolkit.mesh import Mesh
from toolkit.parameters import Values
from toolkit.raster.rasterizer import apply, projection_matrix, rasterize, view_matrix
from toolkit.raster.scenes import SpatialScene
from toolkit.snow.shelter_map import STEPS, ShelterMap
from toolkit.targets.unity.reading import OPENGL, USUAL, with_component
from toolkit.textures.lattice import uniform
from toolkit.verify import probes
from toolkit.verify.levels import CUTOUT, wavy_shelter

MEND = "Restore it, or delete it and build again."
SLANT = 0.3, -0.2
EYE = probes.placement(np.array([0.4, 1.1, 4.0]), np.array([-12, 8, 0]))
CORNERS = np.array([[0, 2], [1.74, -1], [-1.74, -1]], np.float32)  # of a flake, as the nodes make them


@dataclass(frozen=True, eq=False)
class Capture:
    """What a shader drew into the map, and what belongs there, at each pixel that it covered."""

    stored: Floats  # (pixels, 3) from 0 to 255
    truth: Floats  # (pixels,) in metres
    astray: float = 0.0  # how far, in clip space, a vertex is from its place on the map


def helper_problems(folder: Path, record: Record) -> Iterator[Problem]:
    for name in record.files:
        if not name.startswith("demo") and not name.endswith(".png") and not (folder / name).is_file():
            yield Problem(folder / name, "is missing, and the node needs it.", "Build again.", code="folder")
    is_godot, prefix = record.target == "godot4", prefix_of(record.effect.name)
    suffix = ".gdshader" if is_godot else ".shader"
    height, flakes = (folder / f"{record.name}_{part}{suffix}" for part in ("height", "flakes"))
    if not (height.is_file() and flakes.is_file()):
        return
    with np.errstate(all="ignore"):
        faults = {
            height: _height_fault((_godot_heights if is_godot else _unity_heights)(height, prefix)),
            flakes: _flake_fault((_godot_flakes if is_godot else _unity_flakes)(flakes, prefix)),
        }
    yield from (Problem(file, cause, MEND, code="pixels") for file, cause in faults.items() if cause)


def _height_fault(draw: Callable[[ShelterMap, Values], list[Capture]]) -> str:
    shelter = replace(wavy_shelter(np.zeros(3), 1.9, SLANT), lowest=-2.5, step=5.5 / STEPS)
    holes = {"cutout_map": probes.texture(CUTOUT), "cutout_uv": (1.0, 1.0, 0.0, 0.0), "cutout_level": 0.6}
    for whole, holed in zip(draw(shelter, {}), draw(shelter, holes), strict=True):
        digits = np.floor((whole.stored - 125.5) / 4)
        apart = np.abs(shelter.lowest + shelter.step * digits @ (1024, 32, 1) - whole.truth)
        if not (len(apart) and apart.max() < shelter.step and whole.astray < 1e-4):
            return "does not draw the heights of both sides of a mesh into the shelter's map."
        if not 0.2 < len(holed.truth) / len(whole.truth) < 0.9:
            return "does not leave the holes of a cut-out material open."
    return ""


def _flake_fault(corners: Callable[[Values, Floats], Floats]) -> str:
    """`corners` gives those of each flake in the world, (flakes, 3, 3), for the node's uniforms and a drift."""
    shelter, level = wavy_shelter(np.array([0, 2, -7]), 8, SLANT), {"level_amount": 1.0}
    empty = replace(shelter, heights=shelter.heights - np.inf)
    still, fall = np.zeros(3), np.array([0, -0.01, 0])
    free, later = (corners(level | empty.uniforms, drift) for drift in (still, fall))
    sheltered = corners(level | shelter.uniforms, still)

    def shown(flakes: Floats) -> Bools:
        return np.asarray(np.linalg.norm(flakes[:, 0] - flakes[:, 1], axis=1) > 0.01)

    seen = shown(free) & shown(later)
    if seen.mean() < 0.2 or not np.all((later - free).mean(1)[seen, 1] < -0.01):
        return "draws no flakes that fall."
    x, y, z = free.mean(1).T
    landing = np.pad(shelter.heights, 1, constant_values=-np.inf)
    column, row = np.floor(_in_texels(shelter, x, y, z)).astype(int) + 1
    above = y > landing[row.clip(0, landing.shape[0] - 1), column.clip(0, landing.shape[1] - 1)]
    return "does not stop the flakes where they land." if np.sum(shown(sheltered) != (above & shown(free))) > 2 else ""


def _inside_out() -> SpatialScene:
    """A sheet, seen from behind. A ceiling gives shelter too."""
    positions = np.array([[-1.5, 0.9, -1], [1.5, 1.2, -1], [1.4, -0.6, 1], [-1.3, -0.9, 1]], np.float32)
    sheet = Mesh(positions, positions, np.array([[0, 1, 2], [0, 2, 3]]), uvs=positions[:, ::2] / 3)
    return SpatialScene(sheet, probes.placement(np.array([0.1, 0.2, 0.3]), np.array([3, 9, 0])), EYE, (48, 40))


def _flakes() -> SpatialScene:
    seeds = uniform("flakes", 300, 3).astype(np.float32).repeat(3, axis=0)
    mesh = Mesh(seeds, seeds, np.arange(len(seeds)).reshape(-1, 3), uvs=np.tile(CORNERS, (len(seeds) // 3, 1)))
    return SpatialScene(mesh, np.eye(4), EYE, (48, 40))


def _in_texels(shelter: ShelterMap, x: Floats, y: Floats, z: Floats) -> Floats:
    """Where points lie on the map, as its columns and rows."""
    return np.asarray(
        (np.array([x, z]) - np.outer(shelter.slant, y) - np.reshape(shelter.corner, (2, 1))) / shelter.texel
    )


def _godot_heights(path: Path, prefix: str) -> Callable[[ShelterMap, Values], list[Capture]]:
    program = load_godot(path)

    def draw(shelter: ShelterMap, holes: Values) -> list[Capture]:
        drawn = draw_spatial(program, {**prefixed(shelter.uniforms, prefix), **holes}, _inside_out())
        at = drawn.covered & ("unshaded" in program.render_modes)
        return [Capture(np.rint(255 * linear_to_srgb(drawn.albedo[at])), drawn.position[at, 1])]

    return draw


def _godot_flakes(path: Path, prefix: str) -> Callable[[Values, Floats], Floats]:
    program = load_godot(path)

    def corners(level: Values, drift: Floats) -> Floats:
        vertices = projected(program, {**prefixed(level, prefix), "drift": tuple(drift)}, _flakes())[1]["VERTEX"]
        return apply(EYE, vertices)[:3].T.reshape(-1, 3, 3)

    return corners


def _unity_heights(path: Path, prefix: str) -> Callable[[ShelterMap, Values], list[Capture]]:
    shader, scene = UnityShader(path, urp=False), _inside_out()
    x, y, z = apply(scene.transform, scene.mesh.positions.T)[:3]

    def draw(shelter: ShelterMap, holes: Values) -> list[Capture]:
        material = with_component(Material({}, {}, frozenset()), {**shelter.uniforms, **holes}, prefix)
        u, v = _in_texels(shelter, x, y, z) / np.reshape(shelter.heights.shape[::-1], (2, 1))
        results = []
        for platform in (USUAL, OPENGL):
            each = Draw(shader, shader.passes[0], material, platform, view_of(scene), {})
            varyings = each.vertices(attributes_of(scene.mesh))
            clip = each.upright(varyings["SV_POSITION0"])
            truth = 2 * u - 1, 1 - 2 * v, 1 - (y - shelter.lowest) / (shelter.step * STEPS), 1 + 0 * y
            fragments = rasterize(clip, scene.mesh.triangles, scene.size, each.cull)
            color, result = each.pixels(varyings, fragments)
            at, astray = fragments.without(result.discarded).visible, float(np.abs(clip - truth).max())
            results.append(Capture(np.rint(255 * color[:3, at].T), fragments.interpolate(y[None])[0, at], astray))
        return results

    return draw


def _unity_flakes(path: Path, prefix: str) -> Callable[[Values, Floats], Floats]:
    shader, scene = UnityShader(path, urp=False), _flakes()
    streams = {"POSITION0": scene.mesh.positions.T, "TEXCOORD0": np.tile(CORNERS.T, len(scene.mesh.triangles))}
    to_world = np.linalg.inv(projection_matrix(scene) @ view_matrix(scene))

    def corners(level: Values, drift: Floats) -> Floats:
        material = with_component(Material({"_Drift": (*drift, 0)}, {}, frozenset()), level, prefix)
        view = {"unity_MatrixV": view_matrix(scene) @ MIRROR}
        each = Draw(shader, shader.passes[0], material, OPENGL, view_of(scene), material.global_textures, view)
        x, y, _, w = each.vertices(streams)["SV_POSITION0"]
        depth = projection_matrix(scene)[2, 2:] @ [-w, np.ones_like(w)]  # 32 bits hold too little of the shader's own
        return np.asarray((to_world @ [x, y, depth, w])[:3].T.reshape(-1, 3, 3))

    return corners
