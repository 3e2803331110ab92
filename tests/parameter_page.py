"""Writes docs/parameters.md from the parameter tables: `python -m tests.parameter_page`."""

from itertools import groupby
from pathlib import Path

from toolkit.effects.code import BASE
from toolkit.effects.find import all_effects, find_effect
from toolkit.effects.manifest import DOMAINS
from toolkit.presets import schema
from toolkit.presets.values import spelled

PAGE = Path(__file__).parent.parent / "docs" / "parameters.md"
INTRODUCTION = """\
# Parameter reference

<!-- Written from the parameter tables by `python -m tests.parameter_page`. Change those, not this page. -->

These are all the keys that a [preset](presets.md) can hold. A parameter goes below `[parameters]`, and has the same
name after `--set` and in a Godot material. The defaults are the effect's own: `shaderkit preset show NAME` gives
the values of one preset."""
EFFECTS = sorted(all_effects(), key=lambda effect: DOMAINS.index(effect.domain))
SCOPES = {"material": "", "unity": " Only Unity has it.", "constant": " It is fixed in the shader's text."}
SCOPES["node"] = " The node has it, not the material."


def table(*rows):
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def cells(key, option):
    default = f"`{spelled(option.default, option.row)}`" if option.default not in (None, "") else ""
    return [f"`{key}`", default, option.allowed, option.meaning.rstrip(".") + "."]


def option_table(options):
    return table(("Key", "Default", "Allowed", "Meaning"), *(cells(key, options[key]) for key in options))


def effect_section(effect):
    yield f"## {effect.title.capitalize()}"
    yield f'For presets with `effect = "{effect.name}"` and `style = "{effect.style}"`.'
    base = find_effect(effect.name).parameters if BASE in effect.files else ()
    if base:
        yield f"It has every key of [the default style](#{effect.name}), and these."
    for group, rows in groupby((row for row in effect.parameters if row not in base), lambda row: row.group):
        lines = []
        for row in rows:
            *start, meaning = cells(row.name, schema.options(effect)[row.name])
            lines.append(
                [
                    *start,
                    meaning + SCOPES[row.scope],
                    f"`{row.property_name}`" * (row.scope not in ("constant", "node")),
                ]
            )
        yield f"**{group}**"
        yield table(("Key", "Default", "Allowed", "Meaning", "In Unity"), *lines)
    yield "**Textures**"
    yield table(
        ("Name", "Meaning", "In Unity"), *((f"`{m.name}`", m.meaning, f"`{m.unity_name}`") for m in effect.maps)
    )


def sections():
    yield INTRODUCTION
    for effect in EFFECTS:
        yield from effect_section(effect)
    yield "## Scenery"
    yield "This key goes at the top of a canvas effect's preset."
    yield option_table({"backdrop": schema.BACKDROP})
    yield "## Noise textures"
    maps = [(effect.name, image) for effect in EFFECTS for image in effect.maps if image.noise]
    noises = {image.name for _, image in maps}
    yield f"These keys go below {', '.join(f'`[textures.{name}]`' for name in sorted(noises))}."
    yield option_table(schema.noise_options({}))
    yield "Each of those textures has some defaults of its own. There is no `snow_mask` unless it is given."
    own = {
        (effect, image.name): ", ".join(f"`{key} = {x}`" for key, x in image.noise.items()) for effect, image in maps
    }
    yield table(("Effect", "Texture", "Defaults"), *((effect, f"`{name}`", own[effect, name]) for effect, name in own))
    yield "These keys take the place of the ones above, to use an image of your own."
    yield option_table(schema.DATA_IMAGE)
    yield "## Shore"
    yield "One of these keys goes below `[textures.shore]`, in a preset for [water from above](top-down.md)."
    yield option_table(schema.SHORE_OPTIONS)
    yield "## Rock textures"
    for name, options in schema.texture_tables(find_effect("rock")).items():
        if name in noises:
            continue
        yield f"**`[textures.{name}]`**"
        yield option_table(options)
    yield "## Snow bake"
    yield "These keys go below `[bake]`, in a preset whose effect has a `snow_mask`, as the default rock does."
    yield option_table(schema.BAKE_OPTIONS)


def text():
    return "\n\n".join(sections()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8", newline="\n")
