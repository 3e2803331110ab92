"""Every built-in preset imports and draws in every Godot renderer, and the emulator draws the same."""

import shutil
from contextlib import nullcontext
from functools import cache, partial

import numpy as np
import pytest

from harness.godot import (
    RENDERERS,
    Job,
    disagreements,
    draw,
    import_project,
    keep_lossless,
    levels_apart,
    make_project,
    version,
)
from harness.scenes import pattern, placed, seen
from toolkit.builder.job import build
from toolkit.builder.shelf import open_shelf
from toolkit.emulator.godot import draw_spatial
from toolkit.files.images import read_image
from toolkit.files.meshes import read_mesh
from toolkit.language.godot import load_godot
from toolkit.mesh import with_tangents
from toolkit.presets.find import built_in_names
from toolkit.project import open_preset
from toolkit.raster.scenes import CanvasScene
from toolkit.shapes.boulders import boulder
from toolkit.shapes.solids import sphere
from toolkit.targets import find_target
from toolkit.targets.godot import reading
from toolkit.textures.sampling import Texture
from toolkit.verify.levels import with_level

pytestmark = pytest.mark.engine

DEPTH = "art/effects/made here"


def names(godot):
    return [name for name in built_in_names() if f"godot{godot}" in open_preset(name).effect.targets]


def scenes(preset, folder):
    if preset.effect.domain == "canvas":
        backdrop = pattern(320, 180)
        return [
            CanvasScene(backdrop, (0, 70, 320, 110), time=1.25),
            CanvasScene(backdrop, (500, 300, 700, 400), pan=(610.3, 251.6), zoom=1.5, time=47.5, turn=0.3),
        ]
    if preset.bake:
        return [seen(read_mesh(folder / "mesh.glb"), np.eye(4), (240, 160))]
    rock = with_tangents(boulder(cells=8))
    mirrored = placed(turn=0.7, tilt=0.3, scale=(-1, 1.6, 0.7), at=(1, 0.5, -2))
    return [seen(rock, placed(turn=0.3), (240, 160)), seen(rock, mirrored, (240, 160))]


def opaque_overlay(preset, folder, compatibility):
    """A job and the emulator's result for an overlay that gives its alpha as METALLIC, where it can be read."""
    text = (folder / f"{preset.name}.gdshader").read_text().replace("ALPHA = coat", "METALLIC = coat")
    (path := folder.parent / "opaque.gdshader").write_text(text.replace(", depth_draw_never", ""))
    scene = seen(sphere(1.2), placed(turn=0.3, at=(1, 0.5, -2)), (240, 160))
    noise = Texture(read_image(folder / "snow_noise.png"), mipmaps=True)
    uniforms = {**preset.values, **with_level(scene, 0.9, 4).level, "snow_noise": noise}
    program = load_godot(path, renderer="gl_compatibility" if compatibility else "forward_plus")
    return Job(f"res://{DEPTH}/{path.name}", scene, uniforms), draw_spatial(program, uniforms, scene, compatibility)


def build_project(folder, renderer):
    project = make_project(folder, renderer)
    build(names(version(renderer)), [f"godot{version(renderer)}"], project / DEPTH, {"textures.stone.size": 256})
    build(["mossy"], [f"godot{version(renderer)}"], project / DEPTH, {"textures.stone.size": 512})
    # The emulator reads the PNGs, so it is held to those. One folder stays as it was built, to show what that costs.
    shutil.copytree(project / DEPTH / "mossy", project / "compressed")
    keep_lossless(project / DEPTH)
    import_project(project, renderer)
    return project


@cache  # Forward+ and Mobile share theirs
def emulated(project, godot, compatibility):
    """For each preset and scene: the job for Godot, and the preset's name with the emulator's result."""
    jobs, ours = [], []
    for name in names(godot):
        preset, folder = open_preset(name), project / DEPTH / name
        if preset.effect.domain == "overlay":
            job, drawn = opaque_overlay(preset, folder, compatibility)
            jobs.append(job)
            ours.append((name, drawn))
            continue
        export = find_target(f"godot{godot}").read(folder, name, preset.effect)
        for scene in scenes(preset, folder):
            jobs.append(Job(f"res://{DEPTH}/{name}/{name}.tres", scene))
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(reading, "draw_spatial", partial(draw_spatial, compatibility=compatibility))
                ours.append((name, *export.draw(scene, {}, {}).values()))
    return jobs, ours


def comparisons(project, renderer):
    """For each preset and scene: the preset's name, the emulator's result and Godot's. It draws some demos too."""
    jobs, ours = emulated(project, version(renderer), renderer == "gl_compatibility")
    # A scene is slow to start, and demos of one kind differ only in the materials that are compared anyway.
    shown = {(one.effect, not one.bake): one.name for one in map(open_preset, names(version(renderer)))}.values()
    demos = [Job(f"res://{DEPTH}/{name}/demo.tscn", size=(96, 54)) for name in shown]
    (exact, *_) = (index for index, job in enumerate(jobs) if job.path.endswith("mossy.tres"))
    *drawn, compressed = draw(project, renderer, [*jobs, *demos, Job("res://compressed/mossy.tres", jobs[exact].scene)])
    loss = {name: apart.mean() for name, apart in levels_apart(compressed, drawn[exact]).items()}
    assert loss["albedo"] > 0 and max(loss.values()) < 0.02 * 255, loss
    for demo, picture in zip(demos, drawn[len(jobs) :], strict=True):
        assert picture[..., :3].std() > 0.01, f"{demo.path} is blank"
    return [(*pair, godots) for pair, godots in zip(ours, drawn, strict=False)]


@pytest.fixture(scope="module")
def shelf():
    """Both Godots' builds share their bakes and textures, as two targets of one build do."""
    with open_shelf() as shelf:
        yield shelf


@pytest.mark.parametrize("godot", [4, 3])
def test_every_preset_imports_draws_and_matches_the_emulator(tmp_path, monkeypatch, shelf, godot):
    monkeypatch.setattr("toolkit.builder.job.open_shelf", lambda: nullcontext(shelf))
    renderers = [renderer for renderer in RENDERERS if version(renderer) == godot]
    project = build_project(tmp_path, renderers[0])
    faults = [
        (renderer, name, apart)
        for renderer in renderers
        for name, ours, godots in comparisons(project, renderer)
        if (apart := disagreements(ours, godots))
    ]
    assert not faults
