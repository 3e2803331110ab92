"""Changing the user's presets: new, set, pull and remove. A change that would not open is never written."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from toolkit.authoring.catalog import Difference, in_force
from toolkit.authoring.pulling import read_tuned
from toolkit.builder.owners import find_builds
from toolkit.builder.record import project_files
from toolkit.errors import ShaderkitError, unknown, warn
from toolkit.files.atomic import remove_file, write_files
from toolkit.files.text import read_bytes, read_text
from toolkit.paths import check_case, check_name, relative, shown, typed_path
from toolkit.presets.edit import edited, line_of, new_text, start_text
from toolkit.presets.find import built_in_names, find_preset, is_built_in, is_path, name_of, presets_in
from toolkit.presets.layers import Layer, bare, bare_keys, parse_layer
from toolkit.presets.preset import CHOOSERS, Preset, displaces, resolve
from toolkit.presets.schema import options
from toolkit.presets.values import plain, same, spelled
from toolkit.project import default_output, find_project, open_preset, preset_folder
from toolkit.targets.detect import project_root
from toolkit.words import one_line

if TYPE_CHECKING:
    from toolkit.authoring.scans import Scan

EXTEND = r"""(?m)^\s*["']?extend["']?\s*=\s*["']+(.+?)["']+\s*(#.*)?$"""


def new_preset(
    name: str | Path,
    extend: str | Path | None = None,
    effect: str | None = None,
    settings: Mapping[str, Any] | None = None,
    from_textures: str | Path | None = None,
    top_textures: str | Path | None = None,
) -> tuple[Path, list["Scan"]]:
    """Write a short commented preset: into the project's preset folder for a name, or else at the path given.

    It starts from the preset `extend`, or from an effect's defaults, or else from the built-in one of its own name.
    """
    if is_path(name) and not str(name).lower().endswith(".toml"):
        raise ShaderkitError(f"{str(name)!r} is neither a name, which has no slash, nor a path that ends in .toml.")
    file = typed_path("a preset", name, Path()) if is_path(name) else preset_folder() / f"{check_name(str(name))}.toml"
    check_free(file, "Change it with `shaderkit preset set`, or remove it.")
    if not (extend or effect):
        if file.stem not in built_in_names():
            raise ShaderkitError("say what it starts from.", "Give --extend PRESET or --effect NAME.")
        extend = file.stem
    start = {key: _reference(value, file) for key, value in {"extend": extend, "effect": effect}.items() if value}
    typed = bare_keys(settings)
    start |= {key: str(typed.pop(key)) for key in CHOOSERS if key in typed}
    base = resolve(parse_layer(start_text(start), file), [preset_folder()])
    scans, description = [], base.description
    with ExitStack() as stack:
        for layer, source in {"stone": from_textures, "top": top_textures}.items():
            if source is not None:
                from toolkit.authoring.scans import scanned  # most presets have none, and need not wait for this

                path = shown(typed_path("the textures", source, Path(), keep_links=True))
                store = file.with_suffix("") / ("top" if layer == "top" else "")
                scans.append(scan := stack.enter_context(scanned(path, base, layer, typed, store, _home(file))))
                typed = {**dict.fromkeys(typed), **scan.settings}
                description = one_line(f"Made from {path.resolve().name}") if layer == "stone" else description
        text = new_text(base.name, base.effect, base.values, {"description": description, **start}, typed)
        return rewrite(file, text, typed), scans


def check_free(file: Path, mend: str) -> None:
    """Refuses a place where no new preset can go. `mend` is for one that is taken."""
    name_of(file)
    if is_built_in(file):
        raise ShaderkitError("holds the built-in presets.", "Put yours somewhere else.", shown(file.parent))
    if file.exists():
        raise ShaderkitError("is there already.", mend, shown(file))
    check_case(shown(file))


def _home(file: Path) -> Path:
    """The folder that travels with a preset: its project's, its game's, or the one that holds its preset folder."""
    if project := find_project(file.parent):
        return project.file.parent
    return project_root(file.parent) or (file.parent.parent if file.parent == preset_folder() else file.parent)


def set_preset(preset: str | Path, settings: Mapping[str, Any], unset: Sequence[str]) -> Path:
    """Give keys of one of the user's presets new values, and take others out. Its comments and line ends stay."""
    file = _own(preset, "changed")
    return rewrite(file, read_text(shown(file)), bare_keys(settings), [*map(bare, unset)])


def pull_preset(preset: str | Path, material: str | Path | None) -> list[Difference]:
    """Take the values that were tuned in a .tres or .mat, and the textures that were swapped in, into a preset.

    `material` may be a built folder. Without it, the preset's folders in the project are used.
    """
    opened = open_preset(_own(preset, "changed"))
    keys, before = options(opened.effect), {**opened.values, **in_force(opened)}
    tuned: dict[str, Any] = {}
    left: list[str] = []

    def typed(key: str, value: Any) -> Any:
        return plain(value, keys[key].row, opened.file.parent)

    for source in [Path(material)] if material else _built_folders(opened):
        found = read_tuned(source, opened, since_build=True)
        left += found.left
        for key, value in found.settings.items():
            try:
                value = keys[key].check(plain(value), Path())
            except ShaderkitError as error:
                mend = f"{error.hint} Change it in the engine, then pull again.".lstrip()
                raise ShaderkitError(error.placed, mend, source) from error
            if not same(tuned.setdefault(key, value), value):
                both = " and to ".join(spelled(typed(key, one)) for one in (tuned[key], value))
                raise ShaderkitError(f"{key} is tuned to {both} in different folders.", "Name the material to pull.")
    if tuned:
        set_preset(opened.file, tuned, ())
    for remark in left:
        warn(remark)
    pulled = [Difference(key, typed(key, before.get(key)), typed(key, tuned[key])) for key in tuned]
    return [one for one in pulled if one.first != one.second]


def remove_preset(preset: str | Path, force: bool) -> Path:
    """Delete one of the user's presets, and give its file. One that is in use needs `force`. Built folders stay."""
    file = _own(preset, "removed")
    if file.parent != preset_folder() and not re.search(r"(?m)^\s*(effect|extend)\s*=", read_text(shown(file))):
        raise ShaderkitError("is not a preset: it has neither effect nor extend.", file=shown(file))
    if not force and (users := {str(shown(user)) for start in (Path(), file.parent) for user in _users(file, start)}):
        raise ShaderkitError(
            f"is used by {', '.join(sorted(users))}.", "Change that first, or add --force.", shown(file)
        )
    if is_path(preset) and Path(preset).is_symlink():  # the file behind it may serve other projects
        file = Path(preset)
    remove_file(file)
    return file


def _users(file: Path, start: Path) -> Iterator[Path]:
    """The shaderkit.toml around `start` if it lists the file, and each of that project's presets that extends it."""
    folder, project = preset_folder(start), find_project(start)
    waiting = [*presets_in(folder).values(), *presets_in(file.parent).values()]
    if root := project.file.parent if project else project_root(start):
        waiting += [place / name for place, names in project_files(root) for name in names if name.endswith(".toml")]
    for reference in project.presets if project else ():
        with suppress(ShaderkitError):
            waiting.append(listed := find_preset(reference, [folder]))
            if project and listed.samefile(file):
                yield project.file
    for other in waiting:  # it grows by those that they extend, wherever those are
        with suppress(ShaderkitError):  # a preset with a mistake in it still uses its base
            if extend := re.search(EXTEND, read_text(other)):
                base = find_preset(extend[1], [folder], other)
                if base.samefile(file) and other != file:
                    yield other
                waiting += [base] * (base not in waiting)


def _own(preset: str | Path, verb: str) -> Path:
    file = find_preset(preset, [preset_folder()])
    if is_built_in(file):
        mend = f"For a copy of your own under the same name, run `shaderkit preset new {file.stem}`."
        raise ShaderkitError(f"{file.stem} is built in, and is never {verb}.", mend if verb == "changed" else "")
    return file


def _reference(typed: str | Path, file: Path) -> str:
    """A name as it is, or a path that was typed from the current folder as `file` must give it."""
    return relative(typed_path("extend", typed, Path()), file.parent) if is_path(typed) else str(typed)


def rewrite(file: Path, text: str, typed: Mapping[str, Any], unset: Sequence[str] = ()) -> Path:
    """What is replaced is taken out before the rest is checked, so that a wrong value can be put right."""
    folders, old = [preset_folder()], parse_layer(text, file).typed
    for key in unset:
        if key not in old:
            error = unknown("key", key, old)
            raise ShaderkitError(f"cannot unset: {error.cause}", error.hint, shown(file))
    displaced = [key for key in old if key not in unset and any(displaces(new, key) for new in typed)]
    stale = [*unset, *displaced]
    start = {key: _reference(str(typed[key]), file) for key in typed if key in CHOOSERS}
    rest = {key: typed[key] for key in typed if key not in start}
    staying = {key: old[key] for key in old if key not in (*stale, *rest)}
    checked = resolve(Layer(staying | start, file, text), folders, rest)
    values = {key: plain(checked.given[key].value, options(checked.effect)[key].row, file.parent) for key in rest}
    sizes = {key: size for key, size in values.items() if key.endswith(".size") and isinstance(size, list)}
    values |= {key: width for key, (width, height) in sizes.items() if width == height}  # as people type a square
    before, text = text, edited(text, start | values, stale)
    if (layer := parse_layer(text, file)).typed != staying | start | values:
        raise ShaderkitError("cannot be changed without upsetting its layout.", "Change it by hand.", shown(file))
    resolve(layer, folders)
    line_end = "\r\n" if file.exists() and b"\r\n" in read_bytes(file) else "\n"
    write_files({file: text.replace("\n", line_end).encode()})
    for line, keys in groupby(displaced, partial(line_of, before)):
        warn(f"took out {', '.join(keys)}, since the new value replaces that. The line was: {line}")
    return file


def _built_folders(preset: Preset) -> list[Path]:
    project = find_project()
    output, game = project.output if project else default_output(Path()), project_root(Path())
    home = game if game and output.resolve().is_relative_to(game) else output
    folders = [*map(shown, find_builds(home, preset))]
    if not folders:
        mend = "Give its material too, as in `shaderkit preset pull PRESET MATERIAL`."
        raise ShaderkitError(f"found no built {preset.name} in this folder.", mend, shown(home))
    return folders
