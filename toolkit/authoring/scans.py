"""Takes a scanned texture set, or a photo, into a preset."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from itertools import islice
from math import copysign
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from toolkit.authoring.map_names import BEST_FIRST, NamedMap, choose_maps, same_set
from toolkit.errors import ShaderkitError
from toolkit.files.heights import read_heights
from toolkit.files.images import open_image, read_upright
from toolkit.paths import is_plain, shown
from toolkit.presets.preset import Preset, images_of, layer_tables
from toolkit.presets.schema import Image, options
from toolkit.textures.normals import FLIPPED, integrability
from toolkit.textures.seams import seams
from toolkit.words import listing

MOST_FILES = 10_000  # in a folder or a zip
MOST_BYTES = 2 << 30  # that are taken out of a zip
PASSED_OVER = ("__macosx", "thumbs", "previews")
SURE = 0.05  # the integrability past which a normal map's own pixels say which way its green points
PARTS = {"color": "colour", "normal": "normals"}


@dataclass(frozen=True)
class Zipped:
    """A file in a zip. No more is ever read from it than the size that it declares."""

    archive: zipfile.ZipFile
    entry: zipfile.ZipInfo

    def open(self, _: str) -> IO[bytes]:
        return self.archive.open(self.entry)


@dataclass
class Scan:
    """What was made of one set."""

    settings: dict[str, Any] = field(default_factory=dict)  # its own, and then those that were typed
    taken: dict[str, str] = field(default_factory=dict)  # what each image was taken for, by its name
    derived: list[str] = field(default_factory=list)  # the parts that no image plays


@contextmanager
def scanned(
    source: Path, base: Preset, layer: str, typed: Mapping[str, Any], store: Path, project: Path
) -> Iterator[Scan]:
    """Images from a zip, or from outside the `project`, are copied into `store`. They go again if the block fails."""
    tables = layer_tables(base.effect, layer)
    if "color" not in tables:
        what = "top layer" if layer == "top" else "map for a scan's colours"
        raise ShaderkitError(f"{base.effect.title} has no {what}.", 'Extend a preset such as "snowy-rock".')
    with ExitStack() as undo:
        try:
            with _opened(source) as archive:
                files = _images(source, archive)
                chosen = {part: one for part, one in _chosen(source, files).items() if part in tables}
                used = {one.file: files[one.file] for one in chosen.values()}
                if sum(one.entry.file_size for one in used.values() if isinstance(one, Zipped)) > MOST_BYTES:
                    cause = f"its maps unpack to more than {MOST_BYTES >> 30} GB."
                    raise ShaderkitError(cause, "Take a smaller size.", source)
                paths = _stored(used, store, project, undo)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise ShaderkitError("the zip is damaged.", "Download it again.", source) from error
        except (NotImplementedError, RuntimeError) as error:
            raise ShaderkitError("the zip has a password or a rare compression.", "Unpack it.", source) from error
        except OSError as error:
            raise ShaderkitError(f"cannot copy the images: {error.strerror}.", file=error.filename or source) from error
        scan = _scan(base, layer, chosen, paths)
        scan.settings |= {**typed, **_tilings(base, layer, paths[chosen["color"].file], typed)}
        scan.taken |= {str(file): "not used" for file in files if file not in used}
        yield scan
        undo.pop_all()


@contextmanager
def _opened(source: Path) -> Iterator[zipfile.ZipFile | None]:
    if not source.exists():
        raise ShaderkitError("there is no such folder or file.", file=source)
    if source.is_dir() or source.suffix.lower() in BEST_FIRST:
        yield None
    elif source.suffix.lower() == ".zip":
        with zipfile.ZipFile(source) as archive:
            yield archive
    else:
        raise ShaderkitError("is not a folder, a zip or an image.", f"Images end in {', '.join(BEST_FIRST)}.", source)


def _images(source: Path, archive: zipfile.ZipFile | None) -> dict[PurePosixPath, Path | Zipped]:
    """By their names within the source."""
    listed: Iterator[tuple[str, Path | Zipped]]
    if archive:
        entries = (entry for entry in archive.infolist() if not entry.is_dir())
        listed = ((entry.filename.replace("\\", "/"), Zipped(archive, entry)) for entry in entries)
    elif source.is_dir():
        paths = (Path(folder, name) for folder, _, names in os.walk(source) for name in names)
        listed = ((path.relative_to(source).as_posix(), path) for path in paths)
    else:
        beside = filter(_is_image, (PurePosixPath(path.name) for path in source.parent.iterdir()))
        return {name: source.with_name(name.name) for name in same_set(PurePosixPath(source.name), beside)}
    found: list[tuple[str, Path | Zipped]] = list(islice(listed, MOST_FILES + 1))
    if len(found) > MOST_FILES:
        raise ShaderkitError(f"holds more than {MOST_FILES:,} files.", "Name the folder of one set.", source)
    places = {PurePosixPath(name): place for name, place in found}
    return {name: places[name] for name in sorted(places) if _is_image(name)}


def _is_image(file: PurePosixPath) -> bool:
    hidden = any(part.lower() in PASSED_OVER or (part.startswith(".") and part != "..") for part in file.parts)
    return file.suffix.lower() in BEST_FIRST and not hidden


def _chosen(source: Path, files: Collection[PurePosixPath]) -> dict[str, NamedMap]:
    if not files:
        raise ShaderkitError("holds no images.", f"They end in {', '.join(BEST_FIRST)}.", source)
    try:
        return choose_maps(files)
    except ShaderkitError as error:
        raise ShaderkitError(error.cause, error.hint, source) from error


def _stored(
    files: dict[PurePosixPath, Path | Zipped], store: Path, project: Path, undo: ExitStack
) -> dict[PurePosixPath, Path]:
    """Where each file lies for the preset. Only plain characters of a name's last part count, so none can climb out."""
    paths = {}
    for file, place in files.items():
        if isinstance(place, Path) and place.resolve().is_relative_to(project):
            paths[file] = place
            continue
        stem = "".join(char if is_plain(f"a{char}") else "_" for char in file.stem[-60:])
        with place.open("rb") as stream:
            paths[file] = copied(stream, store / f"{stem}{file.suffix.lower()}", undo)
    return paths


def copied(stream: IO[bytes], path: Path, undo: ExitStack) -> Path:
    """A file that is there already is never overwritten."""
    for folder in [folder for folder in path.parents if not folder.exists()][::-1]:
        folder.mkdir()
        undo.callback(folder.rmdir)
        if folder == path.parent:  # or Godot would import the originals, and ship them with the game
            (folder / ".gdignore").touch()
            undo.callback((folder / ".gdignore").unlink)
    if not path.exists():
        with path.open("xb") as copy:
            undo.callback(path.unlink)
            shutil.copyfileobj(stream, copy)
        return path
    if path.read_bytes() != stream.read():
        raise ShaderkitError("is there already, with another picture.", "Move it, or choose another name.", shown(path))
    return path


def _scan(base: Preset, layer: str, chosen: dict[str, NamedMap], paths: dict[PurePosixPath, Path]) -> Scan:
    scan, tables, inherited = Scan(), layer_tables(base.effect, layer), images_of(base.effect, base.textures, layer)
    if strays := [name for name in inherited if name not in (tables[part] for part in chosen)]:
        cause = f"the preset that it extends has an image for {listing(strays)}, which would not match this set."
        raise ShaderkitError(cause, "Extend one that has no images.")
    found = {part: _inspected(part, paths[one.file], dict(one.holds[part])) for part, one in chosen.items()}
    roles: dict[str, list[str]] = {}
    for part, one in chosen.items():
        keys, remarks, _ = found[part]
        if part == "color" and any(has_seam for *_, has_seam in found.values()):
            keys["make_tileable"] = True
            remarks.append("made to tile")
        roles.setdefault(str(one.file), []).append(", ".join([PARTS.get(part, part), *remarks]))
        usual = asdict(Image(paths[one.file]))  # what the parent said of its own image must not carry over
        stale = {
            key: usual[key]
            for key in usual
            if f"textures.{tables[part]}.{key}" in base.given and usual[key] is not None
        }
        keys = {"image": paths[one.file], **stale, **keys}
        scan.settings |= {f"textures.{tables[part]}.{key}": value for key, value in keys.items()}
    scan.taken = {name: "; ".join(said) for name, said in roles.items()}
    given = {*chosen, *(["height"] if chosen["color"].holds["color"] else [])}
    scan.derived = [PARTS.get(part, part) for part in tables if part not in (*given, "orm")]

    if "roughness" in chosen:
        scan.settings["smoothness"] = 0  # the map as it is
    if layer == "top" and not base.values.get("top_amount"):
        scan.settings["top_amount"] = 0.35
    scan.settings = {key: value for key, value in scan.settings.items() if key in options(base.effect)}
    return scan


def _tilings(base: Preset, layer: str, color: Path, typed: Mapping[str, Any]) -> dict[str, Any]:
    """Scales that keep the picture's pixels square, and its maps together. A pair that was typed stays as it is."""
    image, keys = open_image(color), options(base.effect)
    height, width = image.shape[:: -1 if image.orientation > 4 else 1]
    names = [name for name in (["top_scale"] if layer == "top" else base.effect.playing("tiling")) if name in keys]
    tilings = {}
    for name in names:
        given = typed.get(name, next((typed[other] for other in names if other in typed), None))
        across, down = base.values[name] if given is None else keys[name].check(given, Path())
        if not isinstance(given, list | tuple):
            down = copysign(round(min(abs(across) * width / height, 64), 4), down)
        if (across, down) != base.values[name]:
            tilings[name] = [across, down]
    return tilings


def _inspected(part: str, path: Path, keys: dict[str, Any]) -> tuple[dict[str, Any], list[str], bool]:
    """The keys for an image, with what only its pixels can tell, remarks on them, and whether it has a seam."""
    remarks = ["with the height in alpha"] * ("height_in_alpha" in keys) + ["inverted"] * ("invert" in keys)
    if "channel" in keys:
        remarks.append(f"from {keys['channel']}")
    if part not in ("color", "normal"):
        return keys, remarks, bool(seams(read_heights(path, channel=keys.get("channel", "auto")).values[..., None]))
    pixels = read_upright(path)
    some = pixels[:: len(pixels) // 256 + 1]
    if part == "color" and not keys and (some.max(2) == 0).mean() > 0.01:
        raise ShaderkitError("is a cut-out, and its clear parts would be black.", "Crop it to what is solid.", path)
    if part == "normal":
        if np.array_equal(some[..., 0], some[..., 2]):
            raise ShaderkitError("is grey, so it is not a normal map.", "If it is a height, end its name so.", path)
        score, named = integrability(pixels / 2 + 0.5 if pixels.min() < -0.05 else pixels), keys.get("green")
        keys["green"] = named or "up"
        if abs(score) > (-FLIPPED if named else SURE):
            keys["green"] = "up" if score > 0 else "down"
        remarks.append("OpenGL" if keys["green"] == "up" else "DirectX, turned over")
        if keys["green"] != named:
            remarks.append("going by its slopes" if abs(score) > SURE else "as a guess")
    return keys, remarks, bool(seams(pixels[..., :3]))
