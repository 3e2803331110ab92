"""Starting an effect of one's own, and listing the effects that there are."""

from dataclasses import dataclass
from pathlib import Path

from toolkit.effects.effect import MANIFEST
from toolkit.effects.find import BUILT_IN, EFFECT_FOLDER, effect_folders, find_effect, styles_of
from toolkit.effects.manifest import DOMAINS, read_effect
from toolkit.effects.templates import EXPORT
from toolkit.errors import Problem, ShaderkitError, unknown
from toolkit.files.atomic import write_files
from toolkit.language.source import Source
from toolkit.paths import check_case, check_name, composed, shown
from toolkit.presets.edit import new_text
from toolkit.presets.find import built_in_names
from toolkit.project import preset_folder, project_home
from toolkit.targets import check_effect


@dataclass(frozen=True)
class EffectListing:
    """One style of one effect."""

    name: str
    style: str
    built_in: bool
    folder: Path
    domain: str = ""
    targets: tuple[str, ...] = ()
    description: str = ""
    problem: Problem | None = None  # what keeps it from being built


def list_effects() -> list[EffectListing]:
    listings, near = [], [Path(), preset_folder()]
    for name, top in effect_folders(near).items():
        for style, folder in styles_of(top).items():
            place = name, style, top.parent == BUILT_IN, folder
            try:
                effect = find_effect(name, style, near)
                check_effect(effect, effect.targets)
                listings.append(EffectListing(*place, effect.domain, effect.targets, effect.description))
            except ShaderkitError as error:
                listings.append(EffectListing(*place, problem=error.problem(folder)))
    return listings


def new_effect(name: str, domain: str) -> Path:
    """Gives its folder."""
    name = check_name(composed(name), "an effect")
    if domain not in DOMAINS:
        raise unknown("domain", domain, DOMAINS)
    if name.lower() in (*effect_folders(), *built_in_names(), "include"):
        raise ShaderkitError(f"shaderkit has the name {name!r} already.", "Choose another.")
    home = project_home() / EFFECT_FOLDER
    folder, preset = home / name, preset_folder() / f"{name}.toml"
    for path in map(shown, (folder, preset)):
        check_case(path)
        if path.exists():
            raise ShaderkitError("is there already.", "Choose another name, or remove it.", path)
    starter = {file.name: file.read_text("utf-8") for file in (EXPORT / "domains" / domain / "starter").iterdir()}
    effect = read_effect(name, "default", {key: Source(key, text) for key, text in starter.items()})
    texts = {folder / key: starter[key] for key in sorted(starter, key=lambda key: key == MANIFEST)}
    texts[preset] = new_text(name, effect, effect.defaults, {"effect": name}, ())
    texts[home / ".gdignore"] = ""  # or Godot would load the scenes and scripts that an effect ships, unfilled
    write_files({path: text.encode() for path, text in texts.items()})
    return folder
