"""What does rock take in memory: in Godot's video memory, and to build from a large scan?

Video memory is what Godot's own counter gains when a material is loaded, beside the same maps imported as lossless.
The scan is a generated stone, enlarged and saved as a vendor would: JPEGs, and a 16-bit PNG of heights.

    python -m benchmarks.scans
"""

import re
import shutil
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.timing import SHADERKIT, usage
from harness.godot import import_project, keep_lossless, launch, make_project
from toolkit.builder.job import build
from toolkit.textures.stone import Stone, make_stone

PRESETS = ("snowy-rock", "mossy")
SIDE = 4096
COUNT = """extends SceneTree
func _initialize():
	var kept := []
	await create_timer(2.0).timeout  # until what starting took is freed
	for path in OS.get_cmdline_user_args():
		await process_frame
		await process_frame
		var before := Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED)
		kept.append(load(path))
		await process_frame
		await process_frame
		print("bytes: ", int(Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED) - before))
	quit()
"""


def video_memory(project: Path) -> None:
    build(PRESETS, ["godot4"], make_project(project, "forward_plus") / "built")
    keep_lossless(shutil.copytree(project / "built", project / "lossless"))
    (project / "count.gd").write_text(COUNT)
    import_project(project, "forward_plus")
    paths = [f"res://{form}/{name}/{name}.tres" for name in PRESETS for form in ("built", "lossless")]
    for renderer in ("forward_plus", "gl_compatibility"):
        counts = re.findall(r"bytes: (-?\d+)", launch(project, renderer, "-s", "count.gd", "--", *paths))
        for name, (built, lossless) in zip(PRESETS, np.array(counts, float).reshape(-1, 2) / 1e6, strict=True):
            print(f"{renderer:18}{name:12}{built:5.1f} MB, {built / lossless:.2f} of the {lossless:.1f} MB of lossless")


def building(folder: Path) -> None:
    stone = make_stone(Stone(2048))
    maps = {"Color": stone.albedo, "NormalGL": stone.normal, "Roughness": stone.albedo[..., 0], "AO": stone.height}
    (scan := folder / "scan").mkdir()
    for name, pixels in maps.items():
        Image.fromarray(np.uint8(pixels * 255)).resize((SIDE, SIDE)).save(scan / f"a_{name}.jpg")
    Image.fromarray(np.uint16(stone.height.repeat(2, 0).repeat(2, 1) * 65535)).save(scan / "a_Displacement.png")
    (pair := folder / "pair").mkdir()
    for name in ("a_Color.jpg", "a_NormalGL.jpg"):
        shutil.copy(scan / name, pair)
    Image.open(scan / "a_Color.jpg").crop((0, 0, 3000, 3000)).resize((SIDE, SIDE)).save(folder / "photo.jpg")
    for source in ("scan", "pair", "photo.jpg"):
        name = Path(source).stem
        new = usage(*SHADERKIT, "preset", "new", name, "--extend", "mossy", "--from-textures", source, folder=folder)
        seconds, _, peak = usage(*SHADERKIT, "build", name, folder=folder)
        print(f"{source:10} preset new {new[2]:4.0f} MB; build, for every target, {peak:4.0f} MB in {seconds:.0f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        video_memory(Path(scratch, "game"))
        building(Path(scratch))


if __name__ == "__main__":
    main()
