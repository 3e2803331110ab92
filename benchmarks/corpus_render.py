"""How often `shaderkit render` draws what real Godot draws: python -m benchmarks.corpus_render FOLDER [--spatial]

Every canvas_item shader under FOLDER is drawn by both, on a sprite over a patterned backdrop, at 1.25 seconds, with a
pattern in each texture. It is drawn twice: with its own defaults, and with a middling value in each uniform that
defaults to zero, since that often switches the effect off. It matches if both pictures do: a mean error under 0.5 of
255 levels, and under 0.5% of pixels past 3. With --spatial, the spatial shaders are drawn instead, on a lit ball.

Godot runs Forward+ on a copy that holds only the shaders and their includes, so no script of the project runs and
FOLDER is not changed. Shaders that Godot refuses are left out; those that we cannot draw count against us.
"""

import argparse
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from harness.godot import Job, disagreements, draw, make_project
from harness.scenes import pattern, sprite
from toolkit import api
from toolkit.check.shaders import load_shader
from toolkit.errors import ShaderkitError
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


def rendered(shader, project, uniforms):
    settings = {name: project / f"{x}.png" if isinstance(x, str) else x for name, x in uniforms.items()}
    api.render(shader, output=project / "out.png", settings=settings, time=TIME, backdrop=project / "backdrop.png")
    return read_image(project / "out.png")[..., :3]


def outcomes(root, shaders, spatial, pictures):
    """For each of one project's shaders: its outcome, and the reason for a bad one."""
    with tempfile.TemporaryDirectory() as scratch:
        project = make_project(Path(scratch), RENDERER)
        for path in [*shaders, *root.rglob("*.gdshaderinc")]:
            (project / path.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, project / path.relative_to(root))
        trials = [(path, uniforms) for path in shaders for uniforms in variants(project / path.relative_to(root))]
        jobs = [job(project / path.relative_to(root), project, uniforms, spatial) for path, uniforms in trials]
        drawn = draw(project, RENDERER, jobs, strict=False)
        for name, pixels in IMAGES.items():
            (project / f"{name}.png").write_bytes(encode_png(pixels))
        found = dict.fromkeys(shaders, ("match", ""))
        for (path, uniforms), godots in zip(trials, drawn, strict=True):
            if found[path][0] != "match":
                continue
            if godots is None:
                found[path] = "refused by Godot", ""
                continue
            try:
                ours = rendered(project / path.relative_to(root), project, uniforms)
            except ShaderkitError as error:
                found[path] = "not drawn", str(error).replace(f"{project}/", "").partition("\n")[0]
                continue
            if apart := disagreements(ours, godots[..., :3]):
                found[path] = "differ", apart["color"]
                if pictures:
                    strip = np.hstack([ours, godots[..., :3], 16 * np.abs(ours - godots[..., :3])])
                    (pictures / f"{path.stem}.png").write_bytes(encode_png(strip))
        return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--spatial", action="store_true")
    parser.add_argument("--pictures", type=Path, help="a folder for ours, Godot's and 16 times their difference")
    options = parser.parse_args()
    folder, kind = options.folder.resolve(), "spatial" if options.spatial else "canvas_item"
    projects = {}
    for path in sorted(folder.rglob("*.gdshader")):
        if re.search(rb"shader_type\s+" + kind.encode(), path.read_bytes()):
            projects.setdefault(resource_root(path) or folder, []).append(path)
    if not projects:
        sys.exit(f"There is no {kind} shader under {folder}.")
    if options.pictures:
        options.pictures.mkdir(parents=True, exist_ok=True)

    tally = Counter()
    for root, shaders in projects.items():
        for path, (outcome, reason) in outcomes(root, shaders, options.spatial, options.pictures).items():
            tally[outcome] += 1
            if reason:
                print(f"{path.relative_to(folder)}: {outcome}: {reason}", flush=True)
    print(f"{tally.total()} {kind} shaders in {len(projects)} projects")
    for outcome in ("match", "differ", "not drawn", "refused by Godot"):
        print(f"  {outcome:<18}{tally[outcome]:>5}")
    accepted = tally.total() - tally["refused by Godot"]
    print(f"render matches Godot on {tally['match']} of {accepted}: {tally['match'] / max(accepted, 1):.1%}")


if __name__ == "__main__":
    main()
