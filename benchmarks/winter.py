"""What does the winter node cost in Godot, beside the bare level?

The frame: a scene is drawn with and without snow, in turns. Each round gives its own ratio. The median
counts, and the quartiles stand beside it. The scene is the demo's village, or one of a game that has been imported and
has winter built at res://winter. Attaching: from adding the node to a level of boxes until all have snow and shelter,
beside the time in which Godot instantiates that level. Neither includes drawing.

    python -m benchmarks.winter [RENDERER...] [--height 540] [--game FOLDER res://SCENE.tscn]
"""

import argparse
import json
import re
import tempfile
from pathlib import Path

import numpy as np

from harness.godot import GODOT4, import_project, launch, make_project
from toolkit.builder.job import build


def report(title: str, ours: list[float], peer: list[float]) -> None:
    low, ratio, high = np.percentile(np.divide(ours, peer), [25, 50, 75])
    print(f"  {title:44}{np.median(ours):8.1f} ms,{np.median(peer):8.1f} ms   {ratio:.2f} ({low:.2f} to {high:.2f})")


def measure(project: Path, renderer: str, scene: str, height: int, counts: tuple[int, ...]) -> None:
    output = launch(
        project, renderer, "-s", Path(__file__).with_suffix(".gd"), "--", scene, *map(str, (height, *counts))
    )
    times = json.loads(re.search("times: (.*)", output)[1])
    print(renderer)
    for amount in ("0.93", "0.3", "falling"):
        report(f"a frame, {amount} / bare", times[amount], times["bare"])
    for count in counts:
        report(f"attaching to {count:,} meshes / instantiating them", times[f"attach {count}"], times[f"load {count}"])
        print(f"  {'and its script in each frame after that':44}{np.median(times[f'idle {count}']):8.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("renderers", nargs="*", default=GODOT4)
    parser.add_argument("--game", nargs=2)
    parser.add_argument("--height", type=int, default=540)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        project, scene = given.game or (make_project(Path(scratch), "mobile", ""), "res://winter/demo.tscn")
        if not given.game:
            build(["winter"], ["godot4"], project)
            import_project(project, "mobile")
        for renderer in given.renderers:
            measure(Path(project), renderer, scene, given.height, () if given.game else (1000, 10_000))


if __name__ == "__main__":
    main()
