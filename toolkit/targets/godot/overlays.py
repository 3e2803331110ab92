"""Runs an overlay in the emulator in the two ways in which a game has it: as a shader, and as an include."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from toolkit.arrays import srgb_to_linear
from toolkit.effects.effect import prefixed
from toolkit.emulator.godot import Uniforms, draw_spatial
from toolkit.language.godot import load_godot
from toolkit.language.tree import Program
from toolkit.parameters import Values
from toolkit.raster.scenes import SpatialScene, Surface
from toolkit.words import pascal_case

# A game's shader with the three lines. It then takes its own surface out again, which leaves the coat.
HOST = """shader_type spatial;
#include "{name}.gdshaderinc"
void fragment() {{
	{Prefix}Coat coat = {prefix}_at(VERTEX, NORMAL, INV_VIEW_MATRIX);
	ALBEDO = vec3(0.25, 0.5, 0.125);
	NORMAL = vec3(0.0, 0.0, 1.0);
	ROUGHNESS = 0.75;
	METALLIC = 0.5;
	{prefix}_cover(coat, ALBEDO, NORMAL, ROUGHNESS, METALLIC);
	float left = METALLIC / 0.5;
	ALPHA = 1.0 - left;
	ALBEDO = (ALBEDO - left * vec3(0.25, 0.5, 0.125)) / max(ALPHA, 1e-6);
	NORMAL -= left * vec3(0.0, 0.0, 1.0);
	ROUGHNESS = (ROUGHNESS - left * 0.75) / max(ALPHA, 1e-6);
	METALLIC = 0.0;
}}
"""


def load_host(
    folder: Path, name: str, prefix: str, texts: Mapping[str, str], renderer: str = "forward_plus"
) -> Program:
    host = HOST.format(name=name, prefix=prefix, Prefix=pascal_case(prefix))
    return load_godot(folder / "<host>", texts={**texts, "<host>": host}, renderer=renderer)


def draw_both(
    program: Program, host: Program, prefix: str, inputs: Uniforms, scene: SpatialScene
) -> dict[str, Surface]:
    own = draw_spatial(program, inputs, scene, scene.compatibility)
    given = prefixed({**inputs, **scene.level}, prefix)
    included = draw_spatial(host, {}, replace(scene, level=given), scene.compatibility)
    if scene.level.get("cutout_level"):  # a game's shader cuts its own holes
        included = replace(included, alpha=included.alpha * (np.asarray(own.alpha) > 0))
    # A Coat has no occlusion. Godot's wrappers set AO only to keep ambient light off the glints.
    return {"Godot 4": replace(untinted(own, inputs), occluded=0.0), "the include": replace(included, occluded=0.0)}


def untinted(coat: Surface, values: Values) -> Surface:
    """Its ALBEDO has the tint of the shade, which light() takes out again."""
    return replace(coat, albedo=coat.albedo / np.maximum(srgb_to_linear(np.array(values["shade_color"][:3])), 0.01))
