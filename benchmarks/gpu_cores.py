"""How far a real OpenGL driver is from the emulator, on the HLSL of every built-in preset but winter's.

    python -m benchmarks.gpu_cores [PRESET...]

It runs on the GPU that EGL finds, or else on Mesa's software driver, and needs cpp, glslangValidator, spirv-val and
spirv-cross. Each driver chooses mip levels in its own way, so a second round without mipmaps shows the maths alone.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from harness.godot import levels_apart
from harness.hlsl import write_stand_ins
from harness.opengl import comparisons, open_driver
from toolkit.builder.job import build
from toolkit.presets.find import built_in_names
from toolkit.project import open_preset

SIZE = (640, 360)
TARGET = "unity-urp"


def main() -> None:
    gl = open_driver()
    print(f"{gl.info['GL_RENDERER']}, OpenGL {gl.info['GL_VERSION']}")
    print(f"Levels of 255 between the driver and the emulator: the worst of the scenes of {SIZE[0]} x {SIZE[1]}.")
    print(f"{'':28}{'as imported':>18}{'without mipmaps':>18}")
    print(f"{'preset':16}{'output':12}" + f"{'mean':>8}{'past 3':>10}" * 2)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        includes = write_stand_ins(scratch / "includes")
        for preset in sys.argv[1:] or [
            name for name in built_in_names() if open_preset(name).effect.domain != "overlay"
        ]:
            build([preset], [TARGET], scratch)
            folder = scratch / preset
            imported = figures(comparisons(gl, folder, TARGET, includes, scratch, SIZE))
            for meta in folder.glob("*.png.meta"):
                meta.write_bytes(meta.read_bytes().replace(b"enableMipMap: 1", b"enableMipMap: 0"))
            plain = figures(comparisons(gl, folder, TARGET, includes, scratch, SIZE))
            for output in imported:
                print(f"{preset:16}{output:12}{imported[output]}{plain[output]}", flush=True)


def figures(pairs: list) -> dict[str, str]:
    """For each output, the mean error and the share of pixels past 3 levels."""
    scenes = [levels_apart(*pair) for pair in pairs]
    return {
        output: "{:8.3f}{:10.3%}".format(
            *np.max([(x[output].mean(), (x[output].max(-1) > 3).mean()) for x in scenes], axis=0)
        )
        for output in scenes[0]
    }


if __name__ == "__main__":
    main()
