"""How often `shaderkit render` draws what real Godot draws: python -m benchmarks.corpus_render FOLDER [--spatial]

Every canvas_item shader under FOLDER is drawn by both, on a sprite over a patterned backdrop, at 1.25 seconds, with a
pattern in each texture. It is drawn twice: with its own defaults, and with a middling value in each uniform that
defaults to zero, since that often switches the effect off. It matches if both pictures do: a mean error under 0.5 of
255 levels, and under 0.5% of pixels past 3. With --spatial, the spatial shaders are drawn instead, on a lit ball.

Godot runs Forward+ on a copy that holds only the shaders, their includes and the project's global uniforms, so no
script of the project runs and FOLDER is not changed. Shaders that Godot refuses are left out. Those that we cannot
draw count against us, and so do those that differ, even where `render` warned that they might.
"""

import argparse
import hashlib
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from harness.godot import RENDERING, Job, disagreements, draw, make_project
from harness.scenes import pattern, sprite
from toolkit import api
from toolkit.check.shaders import load_shader
from toolkit.errors import LISTENER, ShaderkitError
from toolkit.files.images import read_image
from toolkit.files.png import encode_png
from toolkit.language.constants import fold
from toolkit.language.godot import resource_root
from toolkit.language.types import SAMPLER2D, Numeric
from toolkit.raster.scenes import CanvasScene
from toolkit.render.job import mesh_scene
from toolkit.render.props import ball
from toolkit.textures.sampling import Texture

SIZE = 128, 96  # no pixel's centre lies on the edge of a texel, where rounding would decide
TIME, RENDERER = 1.25, "forward_plus"
BACKDROP = pattern(*SIZE)
IMAGES = {"backdrop": BACKDROP, "sprite": sprite().pixels, "map": pattern(64, 32, seed=2)}
# From the best to the worst. A shader has the worse outcome of its two pictures.
MATCH, NEEDLESS, WARNED, NOT_DRAWN, SILENT, REFUSED = OUTCOMES = (
    "match",
    "match, with a warning",
    "differ, with a warning",
    "not drawn",
    "differ in silence",
    "refused by Godot",
)
DOUBT = re.compile("may differ|leaves out|NaN")  # the warnings that say that Godot may draw another picture


def variants(shader):
    """The two sets of uniforms. A texture is given by its name in IMAGES."""
    try:
        program = load_shader(shader)
    except ShaderkitError:
        return [{}]
    textures = {"TEXTURE": "sprite"} if program.shader_type == "canvas_item" else {}
    switched_on = {}
    for name, uniform in program.uniforms.items():
        type, from_scene = uniform.variable.type, any(hint.endswith("_texture") for hint in uniform.hints)
        if uniform.scope != "material" or name not in program.used or from_scene:
            continue
        if type == SAMPLER2D:
            textures[name] = "map"
        elif (
            isinstance(type, Numeric)
            and not type.is_matrix
            and not any((uniform.default and fold(uniform.default)) or ())
        ):
            low, high, *_ = uniform.hints.get("hint_range", (0, 1 if type.kind == "float" else 5))
            middling = [low + (high - low) * share for share in (0.41, 0.63, 0.27, 0.83)[: type.size]]
            middling = list(map({"float": float, "bool": bool}.get(type.kind, round), middling))
            switched_on[name] = middling[0] if type.is_scalar else middling
    return [textures, textures | switched_on] if switched_on else [textures]


def job(shader, project, uniforms, spatial):
    given = {name: Texture(IMAGES[x], mipmaps=spatial) if isinstance(x, str) else x for name, x in uniforms.items()}
    path = f"res://{shader.relative_to(project).as_posix()}"
    if spatial:
        return Job(path, mesh_scene(ball(), SIZE, TIME), given, lit=True, backdrop=BACKDROP)
    return Job(path, CanvasScene(BACKDROP, (0, 0, *SIZE), time=TIME), given)


def shader_globals(root):
    """That section of the project's settings, without the textures, which are not copied."""
    text = (root / "project.godot").read_text(errors="replace") if (root / "project.godot").exists() else ""
    section = re.search(r"(?ms)^\[shader_globals\].*?(?=^\[|\Z)", text)
    return re.sub(r'"(res|uid)://.*"', '""', section[0]) if section else ""


def godots_pictures(project, trials, spatial, cache):
    """One for each trial, or None. Godot draws only those that the cache lacks."""
    shared = b"".join(
        path.read_bytes() for path in [project / "project.godot", *sorted(project.rglob("*.gdshaderinc"))]
    )
    keys = [hashlib.sha256(shared + path.read_bytes() + repr(uniforms).encode()) for path, uniforms in trials]
    files = [cache / f"{key.hexdigest()}.npy" for key in keys]
    jobs = {
        file: job(path, project, uniforms, spatial)
        for file, (path, uniforms) in zip(files, trials, strict=True)
        if not file.exists()
    }
    drawn = draw(project, RENDERER, list(jobs.values()), strict=False) if jobs else []
    for file, picture in zip(jobs, drawn, strict=True):
        np.save(file, [] if picture is None else picture[..., :3])
    return [picture if picture.size else None for picture in map(np.load, files)]


def rendered(shader, project, uniforms):
    """The picture, and the doubts that `render` had about it."""
    settings = {name: project / f"{x}.png" if isinstance(x, str) else x for name, x in uniforms.items()}
    warnings = []
    LISTENER.set(warnings.append)
    api.render(shader, output=project / "out.png", settings=settings, time=TIME, backdrop=project / "backdrop.png")
    return read_image(project / "out.png")[..., :3], list(filter(DOUBT.search, warnings))


def outcome(shader, project, uniforms, godots, pictures):
    """Of one picture, with the reasons."""
    if godots is None:
        return REFUSED, []
    try:
        ours, doubts = rendered(shader, project, uniforms)
    except ShaderkitError as error:
        return NOT_DRAWN, [str(error).partition("\n")[0]]
    if not (apart := disagreements(ours, godots)):
        return NEEDLESS if doubts else MATCH, doubts
    if pictures:
        strip = np.hstack([ours, godots, 16 * np.abs(ours - godots)])
        (pictures / f"{shader.stem}.png").write_bytes(encode_png(strip))
    return WARNED if doubts else SILENT, [apart["color"], *doubts]


def outcomes(root, shaders, options):
    """For each of one project's shaders: its outcome, and the reasons."""
    with tempfile.TemporaryDirectory() as scratch:
        project = make_project(Path(scratch), RENDERER, RENDERING + shader_globals(root))
        copies = {path: project / path.relative_to(root) for path in [*shaders, *root.rglob("*.gdshaderinc")]}
        for path, copy in copies.items():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
        trials = [(copies[path], uniforms) for path in shaders for uniforms in variants(copies[path])]
        drawn = godots_pictures(project, trials, options.spatial, options.cache or project)
        for name, pixels in IMAGES.items():
            (project / f"{name}.png").write_bytes(encode_png(pixels))
        # Godot is handed these very pixels, so `render` must not recolour the clear ones as the importer would.
        (project / "sprite.png.import").write_text("[params]\nprocess/fix_alpha_border=false\n")
        for path in shaders:
            both = [
                outcome(copy, project, uniforms, godots, options.pictures)
                for (copy, uniforms), godots in zip(trials, drawn, strict=True)
                if copy == copies[path]
            ]
            worse, reasons = max(both, key=lambda one: OUTCOMES.index(one[0]))
            yield path, worse, [reason.replace(f"{project}/", "") for reason in reasons]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--spatial", action="store_true")
    parser.add_argument("--pictures", type=Path, help="a folder for ours, Godot's and 16 times their difference")
    parser.add_argument("--cache", type=Path, help="a folder that keeps Godot's pictures for the next run")
    options = parser.parse_args()
    os.environ.setdefault("GALLIVM_PERF", "no_aos_sampling,nopt")  # optimising the shaders would take most of the time
    folder, kind = options.folder.resolve(), "spatial" if options.spatial else "canvas_item"
    projects = {}
    for path in sorted(folder.rglob("*.gdshader")):
        if re.search(rb"shader_type\s+" + kind.encode(), path.read_bytes()):
            projects.setdefault(resource_root(path) or folder, []).append(path)
    if not projects:
        sys.exit(f"There is no {kind} shader under {folder}.")
    for place in filter(None, (options.pictures, options.cache)):
        place.mkdir(parents=True, exist_ok=True)

    tally = Counter()
    for root, shaders in projects.items():
        for path, found, reasons in outcomes(root, shaders, options):
            tally[found] += 1
            if reasons:
                print(f"{path.relative_to(folder)}: {found}", *reasons, sep="\n    ", flush=True)
    print(f"{tally.total()} {kind} shaders in {len(projects)} projects")
    for found in OUTCOMES:
        print(f"  {found:<24}{tally[found]:>5}")
    accepted, matched = tally.total() - tally[REFUSED], tally[MATCH] + tally[NEEDLESS]
    for what, count in (("matches Godot", matched), ("matches, or says why it may not,", accepted - tally[SILENT])):
        print(f"render {what} on {count} of {accepted}: {count / max(accepted, 1):.1%}")


if __name__ == "__main__":
    main()
