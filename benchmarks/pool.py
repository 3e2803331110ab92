"""The cost of the pool's script in real Godot, as a share of its bodies' own physics: `python -m benchmarks.pool`."""

import json
import tempfile
from pathlib import Path

import numpy as np

from harness.godot import import_project, launch, make_project
from toolkit import api


def main():
    with tempfile.TemporaryDirectory() as scratch:
        project = make_project(Path(scratch), "mobile")
        api.build("pool", targets="godot4", output=project)
        import_project(project, "mobile")
        output = launch(project, "mobile", "--headless", "--fixed-fps", "60", "-s", Path(__file__).with_suffix(".gd"))
    rounds = json.loads(output.partition("@")[2].splitlines()[0])
    times = {scene: np.median([each[scene] for each in rounds], axis=0) for scene in rounds[0]}
    empty, dry = times.pop("empty"), times.pop("bodies")
    alone = dry[0] - empty[0]
    print(f"20 bodies that touch nothing: {alone:.0f} us a tick")
    print("| Scene | Script, us | Physics in the pool, us | Script over that | Script over bodies alone |")
    for scene, (whole, script) in times.items():
        physics, script = whole - empty[0] - (script - empty[1]), script - empty[1]
        print(f"| {scene} | {script:.1f} | {physics:.0f} | {script / physics:.2f} | {script / alone:.2f} |")


if __name__ == "__main__":
    main()
