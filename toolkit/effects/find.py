"""Where effects live: in shaderkit-effects/ at or above a preset or the current folder, or among the built-in ones."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from toolkit.effects.code import BASE, MAIN
from toolkit.effects.effect import BASE_MANIFEST, MANIFEST, Effect
from toolkit.effects.manifest import read_effect
from toolkit.effects.templates import EXPORT
from toolkit.errors import ShaderkitError, unknown
from toolkit.files.text import read_text
from toolkit.language.source import Source
from toolkit.paths import check_name, composed, is_plain, shown

EFFECT_FOLDER = "shaderkit-effects"
BUILT_IN = EXPORT / "effects"
# The folders of scripts and scenes that go to each target. Where two have a file of one name, the later wins.
SHIPPED = {
    "godot4": ("godot", "godot4"),
    "godot3": ("godot", "godot3"),
    "unity": ("unity", "unity-built-in"),
    "unity-urp": ("unity", "unity-urp"),
}
SHIPPED_SUFFIXES = {
    "godot": (".gd", ".tscn", ".tres", ".gdshader", ".gdshaderinc", ".shader"),
    "unity": (".cs", ".prefab", ".shader", ".hlsl", ".cginc"),
}
SIDECARS = (".import", ".meta", ".uid")  # an engine's own notes on a file


def effect_folders(near: Sequence[Path] = ()) -> dict[str, Path]:
    """Each effect's folder, by its name. The first of `near` comes first, and the built-in ones last."""
    above = (folder for start in near for folder in (start.resolve(), *start.resolve().parents))
    found: dict[str, Path] = {}
    for place in [*(folder / EFFECT_FOLDER for folder in dict.fromkeys(above)), BUILT_IN]:
        for manifest in sorted(place.glob(f"*/{MANIFEST}")):
            found.setdefault(composed(manifest.parent.name).lower(), manifest.parent)
    return found


def styles_of(folder: Path) -> dict[str, Path]:
    """A further style is a folder within the effect's."""
    return {"default": folder} | {
        file.parent.name.lower(): file.parent for file in sorted(folder.glob(f"*/{MANIFEST}"))
    }


def find_effect(name: str, style: str = "default", near: Sequence[Path] = ()) -> Effect:
    folders = effect_folders(near)
    if name not in folders:
        raise unknown("effect", name, folders)
    if style not in (styles := styles_of(folders[name])):
        raise unknown("style", style, styles)
    # A project's effect is read again each time, since a program may well change it between two jobs.
    return (_read_once if folders[name].parent == BUILT_IN else _read)(name, style, folders[name], styles[style])


def all_effects(near: Sequence[Path] = ()) -> Iterator[Effect]:
    """Every style of every effect that can be read."""
    for name, folder in effect_folders(near).items():
        for style in styles_of(folder):
            with suppress(ShaderkitError):
                yield find_effect(name, style, near)


def _read(name: str, style: str, top: Path, folder: Path) -> Effect:
    paths = {MANIFEST: folder / MANIFEST}
    if folder != top and (top / MAIN).is_file():
        paths |= {BASE_MANIFEST: top / MANIFEST, BASE: top / MAIN}
    for place in (EXPORT / "include", top.parent / "include", top, folder):
        paths |= {file.name: file for file in place.glob("*.glsl") if place == folder or file.name != MAIN}
    for part, inner in ((inner.name.lower(), inner) for inner in folder.iterdir()):
        for file in inner.glob("[!.]*") if any(part in parts for parts in SHIPPED.values()) else ():
            if file.suffix in (suffixes := SHIPPED_SUFFIXES[part[:5]]):
                if not is_plain(file.name.replace(".", "_")):
                    raise ShaderkitError("cannot be shipped.", "Name it with letters, digits, - and _.", shown(file))
                paths[f"{part}/{composed(file.name)}"] = file
            elif file.suffix not in SIDECARS and file.name.lower() not in ("thumbs.db", "desktop.ini"):
                hint = f"{part}/ holds {', '.join(suffixes)} files. For a picture, add a map."
                raise ShaderkitError("is neither a script nor a scene.", hint, shown(file))
    try:
        check_name(name, "an effect")
        check_name(style, "a style")
    except ShaderkitError as error:
        raise ShaderkitError(error.cause, error.hint, shown(folder)) from error
    files = {key: Source(str(shown(path)), read_text(shown(path))) for key, path in paths.items()}
    return read_effect(name, style, files, built_in=top.parent == BUILT_IN)


_read_once = cache(_read)
