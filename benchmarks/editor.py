"""How long does the editor take to show its first picture, and a new texture, beside `preview`?

The first picture is timed from the start of `shaderkit edit`, with a new browser that is already running and has no
shader compiled. A new texture is timed from the typing of another seed. Each ends when the frame's pixels can be read.
A 3D view is 640 x 360, as the preview is, and a 2D one 1280 x 720. Chromium draws in software, on the same cores,
so "undrawn" gives the time until the page has all that it needs. "In full" waits until no texture is rough.

    python -m benchmarks.editor [--accuracy]

With --accuracy, it gives instead how far each built-in preset is from the emulator, with textures of their full size.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from benchmarks.timing import SHADERKIT, best_timings, process
from harness.browser import chromium, drop, settle, visit
from harness.scenes import pattern
from harness.web import PLAIN_GPU, levels_apart
from toolkit import api
from toolkit.files.png import encode_png
from toolkit.presets.find import built_in_names
from toolkit.project import open_preset

SEEDS = {"lake": "textures.noise", "island": "textures.noise", "snowy-rock": "textures.stone", "cave": "bake"}
SEEDS |= {"winter": "textures.snow_noise"}
WINDOW = {"width": 1012, "height": 455}
RUNS = 3
# Notes when each frame that has a new texture is begun and finished.
STOPWATCH = """{
    window.frames_ = [];
    const { texStorage2D } = WebGL2RenderingContext.prototype;
    let isDue = false;
    WebGL2RenderingContext.prototype.texStorage2D = function (...given) {
        const ready = Date.now() / 1000;
        if (!isDue) queueMicrotask(() => {
            this.readPixels(0, 0, 1, 1, this.RGBA, this.UNSIGNED_BYTE, new Uint8Array(4));
            frames_.push([ready, Date.now() / 1000]);
            isDue = false;
        });
        isDue = true;
        texStorage2D.apply(this, given);
    };
}"""


def waits(page, start):
    """Seconds from `start` to the first frame with new textures, to its start, and to the last, with none rough."""
    page.wait_for_function("() => frames_.length")
    settle(page)
    frames = page.evaluate("frames_.splice(0)")
    return frames[0][1] - start, frames[0][0] - start, frames[-1][1] - start


def one_run(preset):
    with chromium() as browser:
        page = browser.new_page(viewport=WINDOW, reduced_motion="reduce")
        page.add_init_script(STOPWATCH)
        command, start = [*SHADERKIT, "edit", preset, "--port", "0", "--no-browser"], time.time()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(server.stdout.readline().split()[-1], wait_until="commit")
                opening = waits(page, start)
                page.get_by_label("Find a control").fill("seed")
                (box := page.locator(f"[data-key='{SEEDS[preset]}.seed'] input")).fill("77")
                start = time.time()
                box.press("Enter")
                return *opening, *waits(page, start)
            finally:
                server.terminate()


def speed():
    columns = "first picture", "undrawn", "in full", "new texture", "undrawn", "in full"
    print(f"{'':12}{'preview':>9}" + "".join(f"{name:>17}" for name in columns))
    for preset in SEEDS:
        preview = process(*SHADERKIT, "preview", preset, "-o", "preview.png")
        runs = [(best_timings(preview, runs=1)[0].clock, *one_run(preset)) for _ in range(RUNS)]
        peer, *ours = map(min, zip(*runs, strict=True))
        print(f"{preset:12}{peer:7.2f} s" + "".join(f"{one:8.2f} s {one / peer:5.2f}x" for one in ours), flush=True)
    print("The goals are at most 3x for the first picture, and 1x for a new texture.")


def accuracy():
    (screenshot := Path("shot.png")).write_bytes(encode_png(pattern(640, 360)))
    with api.edit(port=0, browser=False) as editor, chromium() as browser:
        page = browser.new_page(viewport=WINDOW, reduced_motion="reduce")
        page.add_init_script(PLAIN_GPU)
        for preset in map(open_preset, built_in_names()):
            visit(page, editor.address, preset.name)
            if preset.effect.domain == "canvas":
                drop(page, screenshot)
            apart = levels_apart(page, preset, screenshot)
            print(f"{preset.name:16}" + "  ".join(f"{name} {mean:.2f}" for name, mean in apart.items()), flush=True)


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as for an installed package
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        accuracy() if "--accuracy" in sys.argv else speed()
