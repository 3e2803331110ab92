"""Runs a script that extends playing.gd in real Godot."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from harness.godot import ERROR, launch
from toolkit import api
from toolkit.files.images import read_image
from toolkit.files.png import encode_png
from toolkit.models import waves
from toolkit.scenery.coasts import coast_mask
from toolkit.textures.shore import stored_distance, stretched


@dataclass(frozen=True)
class Played:
    folder: Path
    facts: dict

    def __getitem__(self, title):
        return self.facts[title]

    def picture(self, title):
        return np.asarray(Image.open(self.folder / f"{title}.png").convert("RGB"), float) / 255


def play(project, script, titles, folder, renderer=None, fps=60):
    """With no renderer, Godot runs headless."""
    options = ["--fixed-fps", str(fps), *(["--resolution", "480x320"] if renderer else ["--headless"])]
    options += ["-s", Path(__file__).with_name(script)]
    output = launch(project, renderer or "mobile", *options, "--", folder, *titles.split(), timeout=200)
    assert not ERROR.search(output) and "leaked" not in output, output[-4000:]
    return Played(folder, json.loads((folder / "facts.json").read_text()))


def modelled_columns():
    """The heights that each engine's script reports, for 600 steps of uneven length with four splashes."""
    now, rows = waves.still(1000, 190, 12, 1.3), []
    for step in range(600):
        if step % 150 == 0:
            now = waves.splashed(now, (300, 990, 13, 512.5)[step // 150], (20, -9, 6, 14)[step // 150], 20 + step // 10)
        rows.append((now := waves.advanced(now, 1 / (60, 50)[step % 2])).heights)
    return np.array(rows)


def write_masks(folder):
    """Gives the map that NumPy bakes from each."""
    river = stretched(coast_mask("stream"), (320, 180))
    clear = np.dstack([*np.zeros((3, *river.shape)), river[:, ::-1]])
    for name, pixels in {"river": river, "turned": river.T, "painted": clear}.items():
        (folder / f"{name}.png").write_bytes(encode_png(pixels))
        yield name, read_image(api.shore(folder / f"{name}.png", output=folder / f"{name}-baked.png"))[..., :3]


def assert_same_shore(baked, expected):
    """The engines pass the nearest point of the shore from texel to texel, which may miss it by a little."""
    distance, truth = stored_distance(baked[..., 0]), stored_distance(expected[..., 0])
    assert (np.abs(distance - truth) < 0.5 + 0.06 * np.abs(truth)).all() and np.abs(distance - truth).mean() < 0.1
    flow_levels = 255 * np.abs(baked - expected)[..., 1:][truth > 2]
    assert flow_levels.mean() < 1 and np.percentile(flow_levels, 99) < 5
