"""How fast are snow bakes, beside bare Embree and beside Godot's noise? How do they scale?

Rivals take turns, and the best of several runs counts. A busy machine stretches the clock, but hardly the CPU time.

- A mesh of 100,000 triangles, the generated mountain, baked to 1024 px of UVs and to its vertices. The bake's time is
  everything from the mesh in memory to the mask: the tree, the UV check, the rays and the padding. Bare Embree casts
  the very same rays on a tree that is already built, and only its own calls are timed. Both use one thread, and are
  timed by CPU. The last column also charges Embree for taking the mesh in and building its tree.
- `shaderkit snow` on a 2048 px 16-bit PNG, whole process, with drifts and a cone of 48 directions 45 degrees from the
  vertical, so that each one casts shadows. Godot makes and saves a 2048 px seamless simplex noise and its normal map.
- The whole process, with its peak resident memory, at ten times the texels and ten times the triangles.
- The peak resident memory of the whole process, in bytes a texel, on each path that a heightmap can take.

    python -m benchmarks.snow [embree]
    python -m benchmarks.snow memory [SIDE [PATH]...]
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np
import OpenImageIO as oiio
from embreex import mesh_construction, rtcore_scene

from benchmarks.timing import SHADERKIT, best_timings, process, usage
from harness.tools import program
from toolkit.arrays import Floats
from toolkit.files.images import encode_image
from toolkit.files.meshes import encode_glb
from toolkit.files.png import encode_png
from toolkit.mesh import Mesh
from toolkit.shapes.mountain import mountain
from toolkit.shapes.solids import box
from toolkit.shapes.terrain import Terrain
from toolkit.snow.rays import Sky
from toolkit.snow.recipe import EXTENT, HEIGHT, Bake
from toolkit.snow.snowfall import cone
from toolkit.snow.surfaces import bake_uvs, bake_vertices
from toolkit.workers import thread_count

WIND = (0.8, 1.0, 0.6)
SNOWFALL = cone(WIND, Bake.spread, Bake.rays)

MEMORY_PATHS = {
    "16-bit": "snow 16.png -o out.png",
    "8-bit": "snow 8.png -o out.png",
    "float RGB": "snow rgb.exr -o out.exr",
    "float64 with holes": "snow holes.tif -o out.png --bits 16 --extent 1000",
    "no drift": "snow 16.png -o out.png --drift 0",
    "melt and wrap": "snow 16.png -o out.r16 --melt 0.5 --wrap",
    "size": "snow 16.png -o out.png --size {smaller}",
    "occluder": "snow 16.png -o out.png --occluder hut.glb --rays 4",
    "build": "build mountain -t godot4 -o plain --set bake.heightmap=16.png",
    "build with occluder": "build mountain -t godot4 -o decks --set bake.heightmap=16.png --set bake.occluders=hut.glb "
    "--set bake.rays=4",
}


def built_scene(mesh: Mesh) -> rtcore_scene.EmbreeScene:
    scene = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, mesh.positions, mesh.triangles.astype("i4"))
    scene.run(mesh.positions[:1], mesh.normals[:1], query="OCCLUDED")
    return scene


def bare_embree(mesh: Mesh, bake: Callable[[], object]) -> Callable[[], tuple[int, float]]:
    """A job that casts the bake's rays again, and gives their number and Embree's seconds."""
    with patch.object(Sky, "shelter", autospec=True, side_effect=Sky.shelter) as shelter:
        bake()
    batches: list[Floats] = [call.args[1].astype("f4") for call in shelter.call_args_list]
    scene = built_scene(mesh)

    def cast() -> tuple[int, float]:
        rays, seconds = 0, 0.0
        for starts in batches:
            origins = starts[:, np.arange(len(SNOWFALL)) % starts.shape[1]].reshape(-1, 3).copy()
            directions = np.tile(SNOWFALL.astype("f4"), (len(starts), 1))
            begun = time.process_time()
            scene.run(origins, directions, query="OCCLUDED")
            rays, seconds = rays + len(origins), seconds + time.process_time() - begun
        return rays, seconds

    return cast


def against_embree(terrain: Terrain) -> None:
    mesh = terrain.mesh(224)
    print(f"\n{len(mesh.triangles):,} triangles, in million rays a second   Embree    bake   share  with tree")
    bakes = {
        "to UVs": (lambda: bake_uvs(mesh, Sky([mesh], SNOWFALL), 1024, None), 2),
        "to vertices": (lambda: bake_vertices(mesh, Sky([mesh], SNOWFALL), None), 7),
    }
    with patch.dict(os.environ, SHADERKIT_THREADS="1"):
        for name, (bake, runs) in bakes.items():
            cast = bare_embree(mesh, bake)
            jobs = bake, lambda: built_scene(mesh)
            rounds = [(*cast(), *(took.cpu for took in best_timings(*jobs, runs=1))) for _ in range(runs)]
            rays, peer, ours, tree = np.min(rounds, axis=0)
            shares = f"{peer / ours:8.0%}{(peer + tree) / ours:11.0%}"
            print(f"{name:44}{rays / peer / 1e6:8.2f}{rays / ours / 1e6:8.2f}{shares}")


def snow_command(source: Path, output: str) -> list[str]:
    return [*SHADERKIT, "snow", str(source), "-o", str(source.with_name(output)), f"--set=snow_direction={list(WIND)}"]


def heightmap(terrain: Terrain, size: int, folder: Path) -> Path:
    (path := folder / "heights.png").write_bytes(encode_png(terrain.resized(size).heights / HEIGHT, 16))
    return path


def against_godot(terrain: Terrain, folder: Path) -> None:
    godot = program("godot4"), "--headless", "--path", folder, "-s", Path(__file__).with_name("noise.gd").resolve()
    rival = process(*godot, "--", "opensimplex", 2048, 8, 5, folder)
    peer, ours = best_timings(rival, process(*snow_command(heightmap(terrain, 2048, folder), "mask.png")), runs=4)
    (folder / "godot_normal.png").unlink()  # fails if Godot's script did, which its exit status does not tell
    print(f"\nAt 2048 px, whole process\nGodot's noise and normal map  {peer}\nshaderkit snow                {ours}")
    print(f"The bake takes {ours.clock / peer.clock:.2f} times as long ({ours.cpu / peer.cpu:.2f} by CPU)")


def scaling(terrain: Terrain, folder: Path) -> None:
    def model(cells: int) -> Path:
        (path := folder / "mesh.glb").write_bytes(encode_glb(terrain.resized(1024).mesh(cells)))
        return path

    jobs: dict[str, Callable[[int], list[str]]] = {
        "heightmap, 2048 to 6476 px": lambda big: snow_command(heightmap(terrain, (2048, 6476)[big], folder), "a.png"),
        "vertices, 0.1 to 1 M triangles": lambda big: snow_command(model((224, 707)[big]), "a.glb"),
        "UVs, 512 to 1619 px": lambda big: [*snow_command(model(224), "a.png"), f"--size={(512, 1619)[big]}"],
    }
    print(f"\n{'Ten times the work':32}{'seconds':>24}{'seconds of CPU':>24}{'megabytes':>24}")
    for name, job in jobs.items():
        pairs = zip(usage(*job(False)), usage(*job(True)), strict=True)
        print(
            f"{name:32}" + "".join(f"{less:.1f} to {more:.1f} ({more / less:.1f}x)".rjust(24) for less, more in pairs)
        )


def memory(terrain: Terrain, folder: Path, side: int = 8192, paths: Sequence[str] = ()) -> None:
    shares = terrain.resized(side).heights / HEIGHT
    holed = np.where(np.abs(shares - 0.3) < 0.01, -9999, shares * HEIGHT)
    files: dict[str, Callable[[Path], object]] = {
        "16.png": lambda path: path.write_bytes(encode_png(shares, 16)),
        "8.png": lambda path: path.write_bytes(encode_png(shares, 8)),
        "rgb.exr": lambda path: path.write_bytes(encode_image(np.dstack([shares] * 3), path)),
        "holes.tif": lambda path: oiio.ImageBuf(holed[..., None]).write(str(path), "double"),
        "hut.glb": lambda path: path.write_bytes(encode_glb(box((60, 600, 60)))),
    }
    print(f"\n{f'At {side} px':24}{'seconds':>10}{'of CPU':>10}{'megabytes':>12}{'bytes a texel':>16}")
    for name in paths or MEMORY_PATHS:
        line = MEMORY_PATHS[name].format(smaller=side - 1)
        for file, write in files.items():
            if file in line and not (folder / file).exists():
                write(folder / file)
        clock, cpu, peak = usage(*SHADERKIT, *line.split(), f"--set=snow_direction={list(WIND)}", folder=folder)
        print(f"{name:24}{clock:10.1f}{cpu:10.1f}{peak:12.0f}{peak * 1e6 / side**2:16.1f}", flush=True)


def main() -> None:
    print(f"{thread_count()} threads")
    terrain = Terrain(mountain() * HEIGHT, EXTENT)
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:2] == ["memory"]:
            return memory(terrain, Path(folder), int(sys.argv[2]) if sys.argv[2:] else 8192, sys.argv[3:])
        against_embree(terrain)
        if sys.argv[1:] == ["embree"]:
            return None
        against_godot(terrain, Path(folder))
        scaling(terrain, Path(folder))
        return memory(terrain, Path(folder))


if __name__ == "__main__":
    main()
