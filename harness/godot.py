"""Draws with real Godot: many jobs, one launch.

project = make_project(tmp_path, "forward_plus")     # before or after putting files there
import_project(project, "forward_plus")              # only if there are images or meshes to import
pictures = draw(project, "forward_plus", [Job("res://lake/lake.tres", scene)])
"""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from harness.tools import PREFIX, program
from toolkit.arrays import linear_to_srgb, normalize, srgb_to_linear
from toolkit.emulator.godot.lighting import AMBIENT, TO_SUN
from toolkit.files.png import quantize
from toolkit.raster.scenes import CanvasScene, SpatialScene, Surface
from toolkit.textures.sampling import Texture

GODOT4 = ("gl_compatibility", "mobile", "forward_plus")
RENDERERS = (*GODOT4, "godot3")
TINY_WINDOW = ("--resolution", "64x64")  # it is drawn with every frame, even where only a viewport is looked at
HERE = Path(__file__).parent
ERROR = re.compile(r"^.*\bERROR\b.*$", re.MULTILINE)
# On a busy machine, an import on several threads can crash the editor.
SETTINGS = """config_version={version}
[editor]
import/use_multiple_threads=false
[debug]
file_logging/enable_file_logging.pc=false
[logging]
file_logging/enable_file_logging.pc=false
"""
# With no GPU, a sky's reflections take seconds, so they are coarse here. Lossless imports are packed with no effort.
QUICK = """[rendering]
reflections/sky_reflections/texture_array_reflections=false
reflections/sky_reflections/ggx_samples=2
quality/reflections/texture_array_reflections=false
quality/reflections/high_quality_ggx=false
quality/reflections/irradiance_max_size=32
textures/webp_compression/compression_method=0
textures/webp_compression/lossless_compression_factor=0
misc/lossless_compression/webp_compression_level=0
"""
# Each driver filters anisotropically in a way of its own, and the emulator does not at all.
RENDERING = f"""{QUICK}
textures/default_filters/anisotropic_filtering_level=0
quality/filters/anisotropic_filter_level=1
"""
EXPORT_NOTHING = """[preset.0]
name="nothing"
platform="Linux/X11"
runnable=false
export_filter="resources"
export_files=PoolStringArray()
include_filter="project.godot"
exclude_filter=""
[preset.0.options]
texture_format/s3tc=true
"""
# Appended to an editor's plugin.
PLUGIN = """
func _enter_tree() -> void:
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await get_tree().create_timer(1.0).timeout
	await work()
	get_tree().quit()
"""

# Appended to fragment(). Values are drawn from 0.25 to 1, clear of the background and of any renderer's toe.
PROBE = """
	vec3 probe_normal = NORMAL;
	{bump}
	vec3 probe = ALBEDO;
	if (probe_output == 1) {{ probe = normalize(({to_world} * vec4(probe_normal, 0.0)).xyz) * 0.5 + 0.5; }}
	if (probe_output == 2) {{ probe = vec3(1.0 - ROUGHNESS, METALLIC, 1.0 - AO); }}
	if (probe_output == 3) {{ probe = (({to_world} * vec4(VERTEX, 1.0)).xyz - probe_box.xyz) / probe_box.w + 0.5; }}
	if (probe_output == 0 && !OUTPUT_IS_SRGB) {{ probe = sqrt(max(probe, vec3(0.0))); }}
	ALBEDO = 0.25 + 0.75 * clamp(probe, 0.0, 1.0);
"""
BUMP = """vec2 probe_bump = {map}.xy * 2.0 - 1.0;
	vec3 probe_bumped = TANGENT * probe_bump.x + BINORMAL * probe_bump.y;
	probe_bumped += NORMAL * sqrt(max(0.0, 1.0 - dot(probe_bump, probe_bump)));
	probe_normal = mix(NORMAL, probe_bumped, {map}_DEPTH);"""


@dataclass(frozen=True, eq=False)
class Job:
    """A CanvasScene gives a picture, a SpatialScene a Surface (or with `lit` a picture), and a .tscn a picture.

    Pictures are (height, width, 4) from 0 to 1. A Surface's albedo stops at 0 and 1, and its position is coarse.
    """

    path: str  # res:// path of a material, a shader, or a scene
    scene: CanvasScene | SpatialScene | None = None
    # Numbers, bools, tuples, Textures or res:// paths. TEXTURE turns the ColorRect into a TextureRect.
    # In a .tscn they go to each material that is a .tres file, and `backdrop` is a sprite at the world's origin.
    uniforms: Mapping = field(default_factory=dict)
    lit: bool = False
    backdrop: np.ndarray | None = None  # with `lit`: stands behind the mesh, which gets the emulator's lights
    size: tuple[int, int] = (640, 360)  # this and the time are for a .tscn
    time: float = 0.0
    viewport: Mapping = field(default_factory=dict)  # its properties, for a .tscn


def version(renderer):
    return 3 if renderer == "godot3" else 4


def make_project(folder, renderer, settings=RENDERING):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "project.godot").write_text(SETTINGS.format(version=version(renderer) + 1) + settings)
    return folder


def keep_lossless(folder):
    """Has Godot import the textures of the built folders within it without compression."""
    for settings in folder.glob("*/*.png.import"):
        settings.write_text(settings.read_text().replace("compress/mode=2", "compress/mode=0"))


def launch(project, renderer, *arguments, timeout=900):
    """Runs Godot under a virtual display, and gives all that it printed. Godot 3 is "godot3" on GLES3, or "gles2"."""
    if driver := {"godot3": "GLES3", "gles2": "GLES2"}.get(renderer):
        engine = [program("godot3"), "--video-driver", driver]
    else:
        engine = [program("godot4"), "--rendering-method", renderer]
    display = [] if "--headless" in arguments else [program("xvfb-run"), "-a"]
    command = [*display, "timeout", str(timeout), *engine, "--audio-driver", "Dummy", "--path", project, *arguments]
    with tempfile.TemporaryDirectory() as home:
        # Runs share no editor settings, but do share Godot's cache of its own shaders, which is most of its start-up.
        environment = {**os.environ, "XDG_CONFIG_HOME": home, "XDG_DATA_HOME": str(PREFIX / "data")}
        if driver:  # every export writes and removes the same two files in the cache, so runs would race
            environment |= {"XDG_CACHE_HOME": home, "MESA_SHADER_CACHE_DIR": str(PREFIX / "data")}
        # By default Mesa rounds filtered texels to 8 bits, where GPUs keep more, and a sharp edge magnifies that.
        environment.setdefault("GALLIVM_PERF", "no_aos_sampling")
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment, check=False)
    output = done.stdout.decode(errors="replace")
    assert done.returncode == 0, f"Godot exited with {done.returncode}:\n{_faults(output)}"
    return output


def import_project(project, renderer):
    """Runs the real importer. One import serves all three renderers of Godot 4."""
    output = _import_in_godot3(project) if renderer == "godot3" else launch(project, renderer, "--headless", "--import")
    assert not ERROR.search(output), _faults(output)


def run_editor(project, script, strict=True):
    """Runs the script's work() as a plugin in Godot 4's editor, which draws only when forced to. Gives its output."""
    (plugin := project / "addons/artist").mkdir(parents=True)
    (plugin / "artist.gd").write_text(script.read_text() + PLUGIN)
    keys = "".join(f'{key}=""\n' for key in ("name", "description", "author", "version"))
    (plugin / "plugin.cfg").write_text(f'[plugin]\n{keys}script="artist.gd"\n')
    with (project / "project.godot").open("a") as settings:
        settings.write('[editor_plugins]\nenabled=PackedStringArray("res://addons/artist/plugin.cfg")\n')
    output = launch(project, "gl_compatibility", "--editor", "--disable-render-loop", timeout=200)
    assert not (strict and ERROR.search(output)), _faults(output)
    return output


def _import_in_godot3(project):
    """`--editor --quit` races with the editor's own threads, and can crash. An export waits for the import."""
    presets = project / "export_presets.cfg"
    presets.write_text(EXPORT_NOTHING)
    with tempfile.TemporaryDirectory() as scratch:
        output = launch(project, "godot3", "--disable-render-loop", "--export-pack", "nothing", f"{scratch}/out.pck")
    presets.unlink()
    return output


def _faults(output):
    """The first errors, each with the line that says where it arose, and then the end of the output."""
    return "\n".join([*re.findall(r".*\bERROR\b.*\n.*", output)[:10], "...", output[-1500:]])


def draw(project, renderer, jobs, strict=True):
    """One result for each job. Any error that Godot prints fails the test, or if not `strict` makes that job None."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        orders = [_order(job, version(renderer), folder / str(index)) for index, job in enumerate(jobs)]
        (folder / "jobs.json").write_text(json.dumps(orders))
        script = HERE / f"draw{version(renderer)}.gd"
        output = launch(project, renderer, *TINY_WINDOW, "-s", script, "--", folder / "jobs.json")
        start, *logs = output.split("@next job")
        assert len(logs) == len(jobs) + 1 and not ERROR.search(start), _faults(output)
        results = []
        for job, order, log in zip(jobs, orders, logs, strict=False):
            assert not (strict and ERROR.search(log)), f"{job.path} on {renderer}:\n{log[-4000:]}"
            results.append(None if ERROR.search(log) else _result(order, renderer))
        return results


def _order(job, version, stem):
    scene, packed = job.scene, "Packed" if version == 4 else "Pool"
    uniforms = {name: _uniform(value, f"{stem}.{name}") for name, value in job.uniforms.items()}
    order = {"path": job.path, "out": str(stem), "uniforms": uniforms, "size": job.size, "time": job.time}
    order["viewport"] = dict(job.viewport)
    if scene is None and job.backdrop is not None:
        order["backdrop"] = _uniform(Texture(job.backdrop), f"{stem}.backdrop")
    if isinstance(scene, CanvasScene):
        order["viewport"] |= {"use_hdr_2d": scene.hdr}
        order |= {"size": scene.backdrop.shape[1::-1], "time": scene.time, "zoom": scene.zoom, "turn": scene.turn}
        order |= {"rect": list(map(float, scene.rect)), "pan": list(map(float, scene.pan))}
        order["backdrop"] = _uniform(Texture(scene.backdrop), f"{stem}.backdrop")
    if isinstance(scene, SpatialScene):
        mesh = scene.mesh
        arrays = {
            0: ("Vector3", mesh.positions),
            1: ("Vector3", mesh.normals),
            2: ("Float32" if version == 4 else "Real", mesh.tangents),
            3: ("Color", mesh.colors),
            4: ("Vector2", mesh.uvs),
            5: ("Vector2", mesh.uvs2),
            # Godot's fronts are clockwise.
            12 if version == 4 else 8: ("Int32" if version == 4 else "Int", mesh.triangles[:, [0, 2, 1]]),
        }
        order["mesh"] = {at: _text(f"{packed}{kind}Array", x) for at, (kind, x) in arrays.items() if x is not None}
        for name, matrix in (("transform", scene.transform), ("camera", scene.camera)):
            order[name] = _text("Transform3D" if version == 4 else "Transform", [*matrix[:3, :3], matrix[:3, 3]])
        order |= {"size": scene.size, "time": scene.time, "lens": [scene.fov, scene.near, scene.far]}
        if job.backdrop is not None:
            order["backdrop"] = _uniform(Texture(job.backdrop), f"{stem}.backdrop")
            order |= {"to_sun": TO_SUN.tolist(), "ambient": AMBIENT}
        if not job.lit:
            world = mesh.positions @ scene.transform[:3, :3].T + scene.transform[:3, 3]
            box = [*map(float, (world.min(0) + world.max(0)) / 2), 2 * float(np.ptp(world, axis=0).max())]
            to_world, map_ = ("INV_VIEW_MATRIX", "NORMAL_MAP") if version == 4 else ("CAMERA_MATRIX", "NORMALMAP")
            order["probe"] = {
                "box": box,
                "plain": PROBE.format(to_world=to_world, bump=""),
                "bumped": PROBE.format(to_world=to_world, bump=BUMP.format(map=map_)),
            }
    return order


def _text(type_name, numbers):
    return f"{type_name}({', '.join(map(repr, np.ravel(numbers).tolist()))})"


def _uniform(value, path):
    if isinstance(value, Texture):
        Path(path).write_bytes(quantize(value.pixels, 8).tobytes())
        flags = {name: getattr(value, name) for name in ("repeat", "nearest", "mipmaps", "normal_map")}
        return {"file": path, "size": value.pixels.shape[1::-1], **flags}
    return value if isinstance(value, str | bool) else np.asarray(value).tolist()


def _result(order, renderer):
    width, height = order["size"]
    if order["viewport"].get("use_hdr_2d") and renderer != "godot3":
        light = np.fromfile(order["out"] + ".0", "<f4").reshape(height, width, 4)
        shown = light[..., :3] if renderer == "gl_compatibility" else linear_to_srgb(light[..., :3])
        return np.dstack([shown, light[..., 3]]).clip(0, 1)
    if "probe" not in order:
        return np.fromfile(order["out"] + ".0", np.uint8).reshape(height, width, 4) / np.float32(255)
    drawn = np.array([np.fromfile(f"{order['out']}.{index}", "<f4").reshape(height, width, 3) for index in range(4)])
    if renderer == "gl_compatibility":  # it decodes ALBEDO and encodes the result by curves that do not quite cancel
        x = np.linspace(0.1, 1.1, 1000)
        drawn = np.interp(
            drawn, 1.055 * (x * (x * (x * 0.305306011 + 0.682171111) + 0.012522878)) ** (1 / 2.4) - 0.055, x
        )
    covered = drawn[0, ..., 0] > 0.2
    albedo, normal, finish, place = np.clip((drawn - 0.25) / 0.75, 0, 1)
    *centre, extent = order["probe"]["box"]
    albedo = srgb_to_linear(albedo) if renderer == "gl_compatibility" else albedo**2
    vectors = (place - 0.5) * extent + centre, albedo, normalize(normal * 2 - 1, -1)
    smoothness, metallic, occluded = np.moveaxis(finish, 2, 0)
    return Surface(covered, *(part * covered[..., None] for part in vectors), smoothness, metallic, occluded=occluded)


def levels_apart(ours, godots):
    """For each output, how many of 255 levels apart the two are in each channel of each pixel."""
    if not isinstance(ours, Surface):
        return {"color": np.abs(np.rint(np.nan_to_num(ours) * 255) - godots * 255)}

    def shown(surface):
        return {
            "albedo": linear_to_srgb(np.clip(surface.albedo, 0, 1)),
            "normal": surface.normal * 0.5,
            "smoothness": np.clip(surface.smoothness[..., None], 0, 1),
            "metallic": np.clip(surface.metallic[..., None], 0, 1),
            "occlusion": np.clip(surface.occluded * surface.covered, 0, 1)[..., None],
        }

    either = ours.covered | godots.covered  # the empty background would flatter the figures
    return {name: np.abs(part - shown(godots)[name])[either] * 255 for name, part in shown(ours).items()}


def disagreements(ours, godots):
    """The outputs whose mean error reaches 0.5 of 255 levels, or that have 0.5% of their pixels past 3 levels."""
    figures = {name: (x.mean(), (x.max(-1) > 3).mean()) for name, x in levels_apart(ours, godots).items()}
    return {
        name: f"mean {mean:.2f} levels, {past:.2%} past 3"
        for name, (mean, past) in figures.items()
        if not (mean < 0.5 and past < 0.005)
    }
