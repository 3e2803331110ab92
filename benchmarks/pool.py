"""The cost of the pool's script in real Godot, as a share of its bodies' own physics: `python -m benchmarks.pool`."""

import json
import tempfile
import timeit
from pathlib import Path

import numpy as np

from harness.godot import import_project, launch, make_project
from toolkit import api
from toolkit.scenery.coasts import coast_mask
from toolkit.textures.shore import bake_shore, stretched


def main():
    with tempfile.TemporaryDirectory() as scratch:
        project = make_project(Path(scratch), "mobile")
        api.build("pool", "stream", targets="godot4", output=project)
        import_project(project, "mobile")
        output = launch(project, "mobile", "--headless", "--fixed-fps", "60", "-s", Path(__file__).with_suffix(".gd"))
    rounds, bake = (json.loads(line[1:]) for line in output.splitlines() if line.startswith("@"))
    times = {scene: np.median([each[scene] for each in rounds], axis=0) for scene in rounds[0]}
    empty = times.pop("empty")
    flying, landing = (times.pop(scene)[0] - empty[0] for scene in ("flying", "landing"))
    print(f"20 bodies take {landing:.0f} us a tick on the ground, and {flying:.0f} us if they touch nothing.")
    print("Scene, the script's us, then over the bodies' physics: in the pool, on the ground, and touching nothing")
    for scene, time in times.items():
        whole, script = time - empty
        peers = () if scene.startswith("still") else (whole - script, landing, flying)
        print(f"{scene:16}{script:6.1f}", *(f"{script / peer:6.2f}" for peer in peers))
    cover = stretched(coast_mask("stream"), (640, 360))
    numpy = min(timeit.repeat(lambda: bake_shore(cover, (640, 360), "auto"), number=1, repeat=3))
    print(f"The script bakes a stream of 640 x 360 texels in {bake:.2f} s, {bake / numpy:.1f} times NumPy's time.")


if __name__ == "__main__":
    main()
