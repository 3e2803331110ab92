"""Notices when a preset, or a file that it rests on, has changed.

It asks for the dates of a few dozen files. Unlike the system's notices, that works on network drives and in containers.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from toolkit.effects.find import BUILT_IN, SHIPPED, SHIPPED_SUFFIXES, effect_folders
from toolkit.errors import ShaderkitError
from toolkit.paths import shown
from toolkit.presets.find import find_preset, presets_in
from toolkit.presets.layers import read_chain, read_layer
from toolkit.project import find_project, open_presets, preset_folder

INTERVAL = 0.15  # seconds between two looks
TEXTS = {".toml", ".glsl", *chain(*SHIPPED_SUFFIXES.values())}


def watch(
    presets: Sequence[str | Path], output: str | Path | None, settings: Mapping[str, Any] | None
) -> Iterator[list[Path]]:
    """Nothing at once, and then the files of each change. With no presets, it follows those of shaderkit.toml."""
    looks = polls(lambda: files_of(presets, settings, Path(output or "")))
    yield next(looks)
    for changed in looks:
        if changed:
            yield [*map(shown, changed)]
        time.sleep(INTERVAL)


def polls(find: Callable[[], set[Path]]) -> Iterator[list[Path]]:
    """At each step, the files that have changed and since held still, so that none is read half written."""
    seen = last = stamps(find())
    while True:
        now = stamps(seen)
        changed = sorted(file for file in now if now[file] != seen[file]) if now == last else []
        last = now
        if changed:
            seen = last = {file: now.get(file, stamp) for file, stamp in stamps(find()).items()}
        yield changed


def stamps(files: Iterable[Path]) -> dict[Path, object]:
    """For each, what differs once it has been saved, made or removed. A folder has the texts in it."""
    found: dict[Path, object] = dict.fromkeys(sorted(files))
    for file in found:
        with suppress(OSError):
            if file.is_dir():
                found[file] = tuple(sorted(one.name for one in file.glob("[!.]*") if one.suffix in TEXTS))
            else:
                found[file] = (status := file.stat()).st_mtime_ns, status.st_size, status.st_ino
    return found


def files_of(
    presets: Sequence[str | Path], settings: Mapping[str, Any] | None = None, near: Path = Path()
) -> set[Path]:
    """All that the presets rest on or, while one has a mistake, all that might mend it."""
    files: set[Path] = set()
    folders: list[Path] = []
    try:
        if project := find_project() or find_project(near):
            files.add(project.file)
            presets = presets or project.presets
        folders = [preset_folder(), preset_folder(near)]
        files |= {*folders, *(preset.resolve() for preset in map(Path, presets) if preset.suffix.lower() == ".toml")}
        for reference in presets:
            layers = read_chain(read_layer(find_preset(reference, folders)), folders)
            files |= {layer.file for layer in layers if layer.file}
        for preset in open_presets(presets, settings, near):
            texts = (Path(source.name).resolve() for source in preset.effect.files.values())
            folder = preset.effect.folder.resolve()
            files |= {*preset.inputs, *texts, folder, *(folder / part for part in chain(*SHIPPED.values()))}
    except ShaderkitError as error:
        files |= {Path(error.file).resolve()} if error.file else set()
        beside = {*folders, *(file.parent for file in files)}
        files |= {*beside, *(file for folder in beside for file in presets_in(folder).values())}
        for effect in effect_folders([Path(), near, *beside]).values():
            if effect.parent != BUILT_IN:
                files |= {effect, *effect.rglob("[!.]*"), effect.parent / "include"}
    return files
