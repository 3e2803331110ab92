"""A preset as the page is told of it: a control for each key that counts, its values, and its shader text."""

from pathlib import Path
from typing import Any

from toolkit.authoring.pulling import BAKED
from toolkit.editor.blobs import Json
from toolkit.editor.drafts import Draft, is_source, values_of
from toolkit.editor.workspace import Workspace
from toolkit.effects.effect import SHORE_TEXEL, Effect
from toolkit.parameters import Parameter
from toolkit.presets.maps import sources
from toolkit.presets.preset import Preset
from toolkit.presets.schema import DATA_IMAGE, Image, Key, options
from toolkit.preview.playing import play_of
from toolkit.snow.recipe import TERRAIN_KEYS
from toolkit.targets.web import web_name, web_programs
from toolkit.textures.stone import Stone

# What the page sets as an effect's script would, and the properties of the node that it acts out.
PLAYED = {
    "splashes": {"wave_grid", "splash_count", "textures.waves", "textures.splashes"},
    "rings": {"ring_area", "ring_count", "mirror_area", "mirror_gamma", "textures.rings", "textures.mirror"},
}
ACTED_OUT = {"wave_travel", "stiffness", "damping", "splashiness", "amount", "shelter_texel"}
TERRAIN_ONLY = {*TERRAIN_KEYS, "terrain_cells"}


def describe(workspace: Workspace, draft: Draft) -> Json:
    preset, effect = draft.preset, draft.preset.effect
    keys = options(effect)
    saved, parent, drafted = (values_of(one) for one in (draft.saved, draft.parent, preset))
    played = PLAYED.get(play_of(effect), set())
    shown = [key for key in keys if not {key, key.rpartition(".")[0]} & played and _counts(key, preset, drafted)]

    def sent(values: Json) -> Json:
        return {key: _value(workspace, keys[key], values[key]) for key in values}

    now = sent(drafted)
    return {
        "title": draft.saved.file.stem,
        "file": "" if preset.built_in else workspace.name_of(preset.file),
        "stamp": draft.stamp,
        "parentName": _parent_name(draft),
        "effect": effect.title,
        "domain": effect.domain,
        "raw": effect.raw,
        "animated": effect.is_animated,
        "channels": _channels(effect),
        "programs": web_programs(effect),
        "uniforms": [_uniform(row, effect) for row in effect.parameters],
        "controls": [_control(key, keys[key], preset) for key in shown],
        "saved": sent(saved),
        "parent": sent(parent),
        # One change may displace or reset others, as an image does a noise.
        "implied": {key: now.get(key) for key in shown if "." in key and key not in draft.typed},
    }


def _parent_name(draft: Draft) -> str:
    is_default = draft.parent.file == draft.saved.file and not draft.saved.built_in
    return "the effect" if is_default else draft.parent.file.stem


def _channels(effect: Effect) -> list[str]:
    """The outputs that can be shown unlit."""
    if effect.domain != "surface":
        return ["albedo", "normal", "smoothness", "cover"] if effect.domain == "overlay" else []
    extras = [name for name in ("occlusion", "emission") if f"surface.{name}" in effect.flags]
    return ["albedo", "normal", "smoothness", "metallic", *extras]


def _counts(key: str, preset: Preset, values: Json) -> bool:
    """Whether it does anything now, or is a source that would take another's place."""
    table, _, name = key.rpartition(".")
    if key in BAKED and preset.bake:
        return key in preset.given  # or else the bake sets it
    if table == "bake" and not is_source(key):
        unused = ("vertex_colors", "up") if preset.bake and preset.bake.is_terrain else TERRAIN_ONLY
        return preset.bake is not None and name not in unused
    if isinstance(recipe := preset.textures.get(table.removeprefix("textures.")), Stone):
        return any(recipe in parts.values() for parts in sources(preset).values())  # images may have taken its place
    if isinstance(recipe, Image):
        is_raw = recipe.image.suffix.lower() in (".r16", ".raw", ".hgt")
        return (key in values or name in DATA_IMAGE) and (is_raw or name not in ("raw_size", "byte_order"))
    return not table or key in values or is_source(key)


def _value(workspace: Workspace, option: Key, value: Any) -> Any:
    if isinstance(value, Path):
        return workspace.name_of(value)
    if option.is_path:
        return [workspace.name_of(path) for path in value]
    if isinstance(value, tuple) and not option.row:  # a size
        return "x".join(map(str, dict.fromkeys(value)))
    return value


def _uniform(row: Parameter, effect: Effect) -> Json:
    is_linear = row.kind == "color" and effect.domain != "canvas"
    found = {"key": row.name, "name": web_name(row.name), "kind": row.kind, "choices": row.choices}
    return found | {"linear": is_linear, "constant": row.scope == "constant"}


def _control(key: str, option: Key, preset: Preset) -> Json:
    table, _, name = key.rpartition(".")
    row, effect = option.row, preset.effect
    group = table.removeprefix("textures.") or (row and row.group) or "Preset"
    if table and options(effect).keys().isdisjoint([f"{table}.seed", f"{table}.shape"]):  # nothing generates it
        name, group = group if name == "image" else f"{group}_{name}", "Your own images"
    control = {"key": key, "label": _label(name), "group": _label(group), "meaning": option.meaning.rstrip(".") + "."}
    found: Json = {**control, "source": is_source(key), "remakes": bool(table) or key in _remaking(preset)}
    if option.is_path:
        return found | {
            "kind": "files" if option.default == () else "file",
            "default": "" if option.default is None else (),
        }
    if not row:
        return found | {
            "kind": "size" if name == "size" else "text",
            "default": option.default if isinstance(option.default, str) else "",
        }
    is_acted_out = key in ACTED_OUT and (effect.domain == "overlay" or play_of(effect))
    return found | {
        "kind": "size" if table and name == "size" else row.kind,
        "default": "" if is_source(key) else row.default,  # a shape is none of its choices while a file is in force
        "low": row.low,
        "high": row.high,
        "bounded": row.bounded,
        "choices": row.choices,
        "featured": row.featured,
        "needs": row.needs,
        "unseen": row.scope in ("node", "unity") and not is_acted_out,
    }


def _remaking(preset: Preset) -> set[str]:
    """The parameters that something is baked from."""
    effect = preset.effect
    keys = {
        "backdrop",
        *([SHORE_TEXEL, "toward"] * effect.has_shore),
        *(["snow_direction", *BAKED] * bool(preset.bake)),
    }
    return keys | ({"snow_direction", "shelter_texel"} if effect.domain == "overlay" else set())


def _label(name: str) -> str:
    return (name[0].upper() + name[1:]).replace("_", " ").replace("Orm ", "ORM ")
