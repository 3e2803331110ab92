"""How fast is noise, beside Godot's, FastNoiseLite and FastNoise2? How does it scale, and how fast does it start?

The job is 2048 px, 8 cells and 5 octaves. Rivals take turns, and the best of several runs counts. Ratios are by the
clock; the CPU time of all cores together stands beside it, since a busy machine stretches it much less.

- Whole process, to an 8-bit height PNG and a normal PNG. Godot runs headless, with `get_seamless_image`,
  `bump_map_to_normal_map` and `save_png`.
- In process, to an array. pyfastnoiselite's coordinates are made beforehand. It has one thread and does not tile.
- With `--fastnoise2`, the path of that library built as a shared one: in process, on one thread and by CPU time.
  `api.noise` writes a .r16 file, and FastNoise2's `GenTileable2D` fills an array that is made beforehand.
- At 4096 px, 64 cells and 8 octaves beside the default recipe: the whole process to a PNG, and in process to an array.
- The whole process at sizes up to 8192 px, with its peak resident memory.
- `shaderkit --help` beside importing numpy, Pillow and typer.

    python -m benchmarks.textures [--fastnoise2 LIBRARY] [PART]...
"""

import argparse
import ctypes
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from pyfastnoiselite import pyfastnoiselite as fast

from benchmarks.timing import SHADERKIT, Timing, best_timings, process
from harness.tools import program
from toolkit import api
from toolkit.textures.noise import Noise, make_noise
from toolkit.workers import thread_count

SIZE, CELLS, OCTAVES = 2048, 8, 5
KINDS = {
    "perlin": fast.NoiseType.NoiseType_Perlin,
    "opensimplex": fast.NoiseType.NoiseType_OpenSimplex2,
    "cellular": fast.NoiseType.NoiseType_Cellular,
}
GODOT_GOALS = {"perlin": 6, "opensimplex": 3.5, "cellular": 5}
FASTNOISELITE_GOALS = {"perlin": 5, "cellular": 2.5}
FASTNOISE2 = {"perlin": (b"Perlin", 3), "opensimplex": (b"Simplex", 1.2), "cellular": (b"CellularDistance", 8)}


def noise_command(kind: str, size: int, folder: Path) -> list[str]:
    options = f"noise --kind {kind} --size {size} --cells {CELLS} --octaves {OCTAVES}".split()
    return [*SHADERKIT, *options, "-o", str(folder / "height.png"), "--normal", str(folder / "normal.png")]


def heading(job: str, peer: str) -> None:
    print(f"\n{job:16}{peer:>22}{'shaderkit':>24}{'as fast':>10}{'goal':>8}")


def row(name: str, peer: Timing, ours: Timing, goal: float | None) -> None:
    print(f"{name:16}{peer}  {ours}{peer.clock / ours.clock:9.1f}x" + (f"{goal:7g}x" if goal else ""))


def against_godot(folder: Path) -> None:
    heading("Whole process", "Godot")
    godot = program("godot4"), "--headless", "--path", folder, "-s", Path(__file__).with_name("noise.gd").resolve()
    for kind in KINDS:
        rival = process(*godot, "--", kind, SIZE, CELLS, OCTAVES, folder)
        peer, ours = best_timings(rival, process(*noise_command(kind, SIZE, folder)))
        (folder / "godot_normal.png").unlink()  # fails if Godot's script did, which its exit status does not tell
        row(kind, peer, ours, GODOT_GOALS[kind])


def against_fastnoiselite() -> None:
    heading("In process", "FastNoiseLite")
    coordinates = np.indices((SIZE, SIZE), np.float32).reshape(2, -1)
    for kind, theirs in KINDS.items():
        rival = fast.FastNoiseLite()
        rival.noise_type, rival.frequency = theirs, CELLS / SIZE
        rival.fractal_type, rival.fractal_octaves = fast.FractalType.FractalType_FBm, OCTAVES
        recipe = Noise(kind, (SIZE, SIZE), CELLS, OCTAVES)
        peer, ours = best_timings(partial(rival.gen_from_coords, coordinates), partial(make_noise, recipe))
        row(kind, peer, ours, FASTNOISELITE_GOALS.get(kind))


def fastnoise2_job(library: ctypes.CDLL, source: bytes, out: np.ndarray) -> Callable[[], object]:
    """Its fBm of one kind of node, through its C API, with the best instructions that the CPU and the build have."""
    library.fnGetMetadataName.restype = library.fnGetMetadataVariableName.restype = ctypes.c_char_p
    library.fnNewFromMetadata.restype = ctypes.c_void_p
    kinds = [library.fnGetMetadataName(kind) for kind in range(library.fnGetMetadataCount())]

    def node(name: bytes, variable: bytes, setter: Callable[..., int], value: object) -> ctypes.c_void_p:
        kind = kinds.index(name)
        made = ctypes.c_void_p(library.fnNewFromMetadata(kind, ctypes.c_uint(-1)))
        variables = [
            library.fnGetMetadataVariableName(kind, i) for i in range(library.fnGetMetadataVariableCount(kind))
        ]
        setter(made, variables.index(variable), value)
        return made

    fractal = node(b"FractalFBm", b"Octaves", library.fnSetVariableIntEnum, OCTAVES)
    octave = node(source, b"Feature Scale", library.fnSetVariableFloat, ctypes.c_float(SIZE / CELLS))
    library.fnSetNodeLookup(fractal, 0, octave)
    step = ctypes.c_float(1)
    return partial(library.fnGenTileable2D, fractal, out.ctypes, SIZE, SIZE, step, step, 0, None)


def against_fastnoise2(library: Path, folder: Path) -> None:
    heading("One thread, CPU", "FastNoise2")
    for kind, (source, goal) in FASTNOISE2.items():
        theirs = np.zeros((SIZE, SIZE), np.float32)
        rival = fastnoise2_job(ctypes.CDLL(str(library.resolve())), source, theirs)
        job = partial(api.noise, output=folder / "height.r16", kind=kind, size=SIZE, cells=CELLS, octaves=OCTAVES)
        with patch.dict(os.environ, SHADERKIT_THREADS="1"):
            peer, ours = best_timings(rival, job, runs=7)
        assert theirs.std() > 0.05
        print(f"{kind:16}{peer}  {ours}{peer.cpu / ours.cpu:9.2f}x{goal:7g}x")


def fine_octaves(folder: Path) -> None:
    print(f"\n{'At 4096 px':16}{'default recipe':>22}{'64 cells, 8 octaves':>24}  (goal: 4x as long at most)")
    command, size = (*SHADERKIT, "noise", "--size", 4096, "-o", folder / "height.png"), (4096, 4096)
    jobs = {
        "whole process": (process(*command), process(*command, "--cells", 64, "--octaves", 8)),
        "in process": (
            partial(make_noise, Noise(size=size)),
            partial(make_noise, Noise(size=size, cells=64, octaves=8)),
        ),
    }
    for name, pair in jobs.items():
        usual, fine = best_timings(*pair)
        print(f"{name:16}{usual}  {fine}{fine.clock / usual.clock:9.1f}x ({fine.cpu / usual.cpu:.1f}x by CPU)")


def scaling(folder: Path) -> None:
    print(f"\n{'Scaling':16}{'size':>6}{'time':>24}{'a megapixel':>14}{'peak memory':>14}  (goal: under 1500 MB)")
    for kind in KINDS:
        for size in 2048, 4096, 8192:
            start = time.perf_counter()
            child = subprocess.Popen(noise_command(kind, size, folder), stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            took = Timing(time.perf_counter() - start, usage.ru_utime + usage.ru_stime)
            assert status == 0
            peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
            print(f"{kind:16}{size:6}  {took}{took.clock * 1e9 / size**2:11.0f} ms{peak:11.0f} MB")


def start_up() -> None:
    imports = process(sys.executable, "-c", "import numpy, PIL.Image, typer")
    peer, ours = best_timings(imports, process(*SHADERKIT, "--help"), runs=15)
    print(
        f"\n{'The imports':16}{peer}\n{'--help':16}{ours}  {ours.clock / peer.clock:.2f}x as long (goal: 1.3x at most)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--fastnoise2", type=Path, metavar="LIBRARY")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = {
            "godot": lambda: against_godot(folder),
            "scaling": lambda: scaling(folder),  # while this process is small: a child's peak starts at its parent's
            "fastnoiselite": against_fastnoiselite,
            "fastnoise2": lambda: against_fastnoise2(options.fastnoise2, folder),
            "fine": lambda: fine_octaves(folder),
            "start": start_up,
        }
        parser.add_argument("parts", nargs="*", metavar="PART", help=f"only these, of {', '.join(parts)}")
        options = parser.parse_args()
        if not options.fastnoise2:
            del parts["fastnoise2"]
        if unknown := set(options.parts) - parts.keys():
            parser.error(f"cannot run {', '.join(sorted(unknown))}")
        print(f"{thread_count()} threads")
        for part in parts:
            if part in (options.parts or parts):
                parts[part]()


if __name__ == "__main__":
    main()
