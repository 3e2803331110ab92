"""Pictures of presets and textures, with no engine or GPU."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from toolkit.arrays import Floats, Ints
from toolkit.effects.manifest import DOMAINS
from toolkit.errors import ShaderkitError, warn
from toolkit.files.atomic import is_among, write_files
from toolkit.files.images import IMAGE_SUFFIXES, Size, parse_size, read_upright
from toolkit.mesh import MESH_SUFFIXES
from toolkit.parameters import Parameter
from toolkit.presets.find import built_in_names
from toolkit.presets.preset import Preset
from toolkit.preview.canvas import canvas_painter, loop
from toolkit.preview.pictures import FRAME_SECONDS, Tile, encode_frames, is_animated, sheet, size_within, tiled
from toolkit.preview.surface import surface_painter
from toolkit.project import open_presets
from toolkit.raster.painted import Painted
from toolkit.workers import Progress, part, silent

PICTURE_SIZE, CELL_SIZE, TEXTURE_SIZE = (640, 360), (480, 270), (1536, 1536)
MAX_SIDE = 4096
MAX_PIXELS = 500_000_000  # in all frames together
TIME = Parameter("time", "float", 0.0, "Seconds on the shader's clock", 0, 1e6)
SECONDS = Parameter("seconds", "float", 3.0, "The length of a loop, or 0 for a still", 0, 30)
LINE = Parameter("waterline", "float", 0.0, "From 0 at the top of the picture to 1 at the bottom")
MISPLACED = {
    **dict.fromkeys(MESH_SUFFIXES, "Name a 3D effect's preset, and give the mesh to --mesh."),
    **dict.fromkeys((".gdshader", ".shader"), "Draw a shader with `shaderkit render`."),
}


def preview(
    subjects: Sequence[str | Path],
    output: Path,
    settings: Mapping[str, Any] | None,
    size: int | str | Size | None,
    time: float,
    seconds: float,
    backdrop: Path | str | None,
    line: float | None,
    mesh: Path | str | None,
    progress: Progress,
) -> Path:
    """Draw presets or image files to `output`. Several make a labelled sheet, and none means every built-in preset.

    What moves loops in a .gif or .webp. `size` is that of each picture.
    """
    TIME.check(time)
    SECONDS.check(seconds)
    LINE.check(line or 0)
    count = max(round(seconds / FRAME_SECONDS), 1) if is_animated(output) else 1
    presets, images = _open_subjects(subjects, settings)
    domains = {preset.effect.domain for preset in presets}
    shown = [*images, *([Path(backdrop)] if backdrop else []), *(file for preset in presets for file in preset.inputs)]
    model, files = open_mesh(Path(mesh), "overlay" in domains) if mesh else (None, [])
    if is_among(output, [*shown, *files]):
        raise ShaderkitError("the preview would replace a file that it uses.", "Give it another name.", output)

    screenshot = read_upright(Path(backdrop)) if backdrop else None
    total = len(presets) + len(images)
    if size is not None:
        cell = parse_size(size, limit=MAX_SIDE)
    elif presets or total > 1:
        cell = _default_size(total, screenshot if "canvas" in domains else None, moving=count > 1)
    else:
        cell = TEXTURE_SIZE
    if cell[0] * cell[1] * total * (count if any(preset.effect.is_animated for preset in presets) else 1) > MAX_PIXELS:
        raise ShaderkitError(f"past the limit of {MAX_PIXELS:,} pixels.", "Lower --size or --seconds.", output)

    tiles = []
    for index, preset in enumerate(presets):
        step = part(progress, 0.9 * index / total, 0.9 * (index + 1) / total)
        paint = painter(preset, cell, screenshot, line, model, step)
        frames = loop(paint, time, count, step) if preset.effect.is_animated else [paint(time)]
        tiles.append(Tile(preset.name, preset.description, frames))
        step(1)
    for image in images:
        pixels = read_upright(image)
        tiles.append(Tile(image.name, f"{pixels.shape[1]} x {pixels.shape[0]}", [tiled(pixels, cell)]))
    write_files({output: encode_frames(sheet(tiles, cell) if total > 1 else tiles[0].frames, output)})

    unused = {
        "--backdrop has no effect without a 2D preset.": backdrop and "canvas" not in domains,
        "--mesh has no effect without a 3D preset.": mesh and not domains - {"canvas"},
        "--set has no effect without a preset.": settings and not presets,
        "a preset's baked shelter belongs to its own mesh, so it is left out.": mesh and any(p.bake for p in presets),
    }
    for warning in filter(unused.get, unused):
        warn(warning)
    return output


def painter(
    preset: Preset,
    size: Size,
    screenshot: Floats | None = None,
    line: float | None = None,
    model: Painted | None = None,
    progress: Progress = silent,
) -> Callable[[float], Ints]:
    """The function that draws a preset at a time."""
    if preset.effect.domain == "canvas":
        return canvas_painter(preset, size, screenshot, line)
    if preset.effect.domain == "overlay":
        from toolkit.preview.overlay import overlay_painter  # other previews need not wait for its village

        return overlay_painter(preset, size, model, progress)
    return surface_painter(preset, size, model.mesh if model else None, progress)


def _open_subjects(
    subjects: Sequence[str | Path], settings: Mapping[str, Any] | None
) -> tuple[list[Preset], list[Path]]:
    """The presets and the image files. With neither, the built-in presets, by domain and style."""
    if not subjects:
        presets = open_presets(built_in_names(), settings)
        return sorted(
            presets, key=lambda preset: (DOMAINS.index(preset.effect.domain), preset.effect.style != "default")
        ), []
    for subject in subjects:
        if mend := MISPLACED.get(Path(subject).suffix.lower()):
            raise ShaderkitError("is neither a preset nor an image.", mend, subject)
    images = [Path(subject) for subject in subjects if Path(subject).suffix.lower() in IMAGE_SUFFIXES]
    names = [subject for subject in subjects if Path(subject) not in images]
    return open_presets(names, settings) if names else [], images


def open_mesh(path: Path, colored: bool) -> tuple[Painted, list[Path]]:
    """With the files that it uses."""
    from toolkit.files.gltf_colors import read_colored
    from toolkit.files.meshes import read_mesh, used_files  # most previews have no mesh, and need not wait for these
    from toolkit.snow.two_sided import with_backs, with_turned_sheets
    from toolkit.snow.up_axis import has_z_up

    mesh, colors = read_colored(path) if colored else (read_mesh(path), ())
    if has_z_up(mesh, path.suffix) != "no":
        warn(f"{path} is drawn with Y up, but may have Z up. For that, give --set bake.mesh=FILE --set bake.up=z.")
    return Painted(with_backs(mesh if colored else with_turned_sheets(mesh, (0, 1, 0))), colors), used_files(path)


def _default_size(total: int, screenshot: Floats | None, moving: bool) -> Size:
    usual = PICTURE_SIZE if total == 1 else CELL_SIZE
    if screenshot is None:
        return usual
    return size_within(screenshot, usual[0] if moving or total > 1 else MAX_SIDE)
