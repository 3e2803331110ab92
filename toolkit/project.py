"""shaderkit.toml, which says what a game project builds, and the presets that the project keeps."""

import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from toolkit.errors import ShaderkitError, unknown, warn
from toolkit.files.atomic import write_files
from toolkit.files.toml import read_toml
from toolkit.paths import check_case, relative, shown, typed_path
from toolkit.presets.find import find_preset, is_path, name_of
from toolkit.presets.layers import Layer, bare_keys, read_layer
from toolkit.presets.values import spelled
from toolkit.targets import TARGETS, find_target
from toolkit.targets.detect import UNITY_MARK, detect_target, project_root
from toolkit.words import listing

if TYPE_CHECKING:  # verify needs the project's folders, and need not wait for all that a preset can hold
    from toolkit.presets.preset import Preset

PROJECT = "shaderkit.toml"
FORMAT = 1
PRESET_FOLDER = "shaderkit-presets"
KEYS = ("format", "presets", "targets", "output", "preset_folder", "keep_edits")
HEADING = "# `shaderkit build` builds these, and `shaderkit verify` checks them. Paths start from this file.\n"


@dataclass(frozen=True)
class Project:
    file: Path
    presets: tuple[str | Path, ...]  # names, and absolute paths
    targets: tuple[str, ...]  # where there are none, the game project decides
    output: Path  # with its links, since they tell which game it serves
    preset_folder: Path
    keep_edits: bool


def find_project(start: Path = Path()) -> Project | None:
    """The nearest shaderkit.toml at or above a folder, looking no higher than the game project's own folder."""
    start, game = start.resolve(), project_root(start)
    for folder in (start, *start.parents):
        if (folder / PROJECT).is_file():
            return read_project(folder / PROJECT)
        if folder == game:
            break
    return None


def read_project(file: Path) -> Project:
    table, folder = read_toml(shown(file), FORMAT), file.parent
    with Layer(table, file).blamed():
        for key in table:
            if key not in KEYS:
                raise unknown("key", key, KEYS)
        if not isinstance(keep_edits := table.get("keep_edits", False), bool):
            raise ShaderkitError(f"keep_edits must be true or false, not {keep_edits!r}.")
        presets = [typed_path("presets", name, folder) if is_path(name) else name for name in _names(table, "presets")]
        return Project(
            file,
            tuple(presets),
            tuple(_known_targets(_names(table, "targets"))),
            typed_path("output", table.get("output", default_output(folder)), folder, keep_links=True),
            typed_path("preset_folder", table.get("preset_folder", PRESET_FOLDER), folder),
            keep_edits,
        )


def init(presets: Sequence[str | Path], targets: Sequence[str], output: str | Path | None, force: bool) -> Project:
    """Write shaderkit.toml at the top of the game project around the current folder, or else in that folder."""
    from toolkit.presets.preset import resolve

    root = project_root(Path()) or Path().resolve()
    if (file := root / PROJECT).exists() and not force:
        raise ShaderkitError("is there already.", "Edit it, or start again with --force.", shown(file))
    place = default_output(root)
    if output:  # a link inside the project is kept, and any other is no part of the path from there
        place = Path(os.path.abspath(output))  # noqa: PTH100
        place = place if place.is_relative_to(root) else place.resolve()
    kept = {}
    with suppress(ShaderkitError):  # what `init` has no option for
        kept = {key: value for key, value in read_toml(file, FORMAT).items() if key in ("preset_folder", "keep_edits")}
    own = [typed_path("preset_folder", kept.get("preset_folder", PRESET_FOLDER), root)]
    references = {find_preset(reference, own): reference for reference in presets}
    opened = [resolve(read_layer(path), own) for path in references]
    chosen = choose_targets(targets, place)
    check_places(opened, [shown(folder_for(place, chosen, target, one.name)) for one in opened for target in chosen])
    names = [relative(path, root) if is_path(reference) else reference for path, reference in references.items()]
    fields = {"format": FORMAT, "presets": names, "targets": chosen, "output": relative(place, root), **kept}
    write_files({file: (HEADING + "".join(f"{key} = {spelled(fields[key])}\n" for key in fields)).encode()})
    return read_project(file)


def default_output(start: Path) -> Path:
    game = project_root(start)
    if game is None:
        return start.resolve() / "out"
    return game / "Assets" / "shaderkit" if (game / UNITY_MARK).is_file() else game / "shaderkit"


def choose_targets(named: Sequence[str], output: Path) -> list[str]:
    """The targets that are named, or else that of the game project around `output`, or else all of them."""
    if named:
        return _known_targets(named)
    detected = detect_target(output)
    return [detected] if detected else list(TARGETS)


def targets_of(preset: "Preset", chosen: Sequence[str]) -> list[str]:
    """Those of the chosen targets that the preset's effect has not left out."""
    effect = preset.effect
    offered = [target for target in chosen if target in effect.targets]
    if missing := [target for target in chosen if target not in offered]:
        cause = (
            f"{preset.name} cannot be built for {listing(missing)}: {effect.title} is for {listing(effect.targets)}."
        )
        if not offered:
            raise ShaderkitError(cause)
        warn(cause)
    return offered


def folder_for(output: Path, targets: Sequence[str], target: str, name: str) -> Path:
    return output / name if len(targets) == 1 else output / target / name


def check_places(presets: Sequence["Preset"], folders: Iterable[Path]) -> None:
    """Refuses presets that would share a folder, and folders that cannot be made."""
    for one, other in itertools.combinations(presets, 2):
        if one.name.casefold() == other.name.casefold():
            files = " and ".join(str(shown(preset.file)) for preset in (one, other))
            raise ShaderkitError(f"{files} would be built into the same folder.", "Rename one of them.")
    for folder in folders:
        check_case(folder)
        if blocker := next((path for path in (folder, *folder.parents) if path.is_file()), None):
            raise ShaderkitError("is a file, where the build needs a folder.", "Choose another with -o.", blocker)


def project_folders(start: Path = Path()) -> list[Path] | None:
    """The folders that the nearest shaderkit.toml builds, whether or not they exist. None where there is none."""
    project = find_project(start)
    if project is None:
        return None
    targets = choose_targets(project.targets, project.output)
    folders: list[Path] = []
    for reference in project.presets:
        name = name_of(reference if isinstance(reference, Path) else Path(f"{reference}.toml"))
        places = {target: shown(folder_for(project.output, targets, target, name)) for target in targets}
        if not all(map(Path.exists, places.values())):  # as one is not, for a target that the effect leaves out
            with suppress(ShaderkitError):
                offered = open_presets([reference], near=project.file.parent)[0].effect.targets
                places = {target: place for target, place in places.items() if target in offered} or places
        folders += places.values()
    return list(dict.fromkeys(folders))


def project_home() -> Path:
    """The folder of shaderkit.toml, or else the game's, or else the current one."""
    project = find_project()
    return project.file.parent if project else project_root(Path()) or Path().resolve()


def preset_folder(start: Path = Path()) -> Path:
    """Where the user's own presets are kept, for someone who works in `start`."""
    project = find_project(start)
    return project.preset_folder if project else (project_root(start) or start.resolve()) / PRESET_FOLDER


def open_preset(reference: str | Path, settings: Mapping[str, Any] | None = None) -> "Preset":
    """The preset with this name or path, with `settings` on top of it. The project's come before the built-in ones."""
    return open_presets([reference], settings)[0]


def open_presets(
    references: Iterable[str | Path], settings: Mapping[str, Any] | None = None, near: Path = Path()
) -> list["Preset"]:
    """Each preset, with those of the settings that it has a key for. A key that none of them has is an error.

    Names are looked for in the project around the current folder, then in the one around `near`.
    """
    from toolkit.presets.preset import CHOOSERS, resolve
    from toolkit.presets.schema import options, unknown_key

    folders = [preset_folder(), preset_folder(near)]
    layers = [read_layer(file) for file in dict.fromkeys(find_preset(reference, folders) for reference in references)]
    typed = bare_keys(settings)
    if len(layers) == 1:
        return [resolve(layers[0], folders, typed, near)]
    choosers = {key: typed[key] for key in typed if key in CHOOSERS}
    effects = [resolve(layer, folders, choosers, near).effect for layer in layers]
    for key in typed:
        if key not in choosers and not any(key in options(effect) for effect in effects):
            raise unknown_key(key, effects)
    presets = []
    for layer, effect in zip(layers, effects, strict=True):
        with layer.blamed():
            own = {key: typed[key] for key in typed if key in options(effect)}
            presets.append(resolve(layer, folders, choosers | own, near))
    return presets


def _names(table: Mapping[str, Any], key: str) -> list[str]:
    typed = table.get(key, [])
    names = typed if isinstance(typed, list) else [typed]
    if not all(isinstance(name, str) for name in names):
        raise ShaderkitError(f"{key} must be a list of names in quotes, not {typed!r}.")
    return names


def _known_targets(names: Iterable[str]) -> list[str]:
    targets = list(dict.fromkeys(map(str.lower, names)))
    for name in targets:
        if name not in TARGETS:
            find_target(name)  # raises, with the reason; for a known one it would import the engine's modules
    return targets
