"""What the rest of the program knows of an effect."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

from toolkit.arrays import Floats
from toolkit.effects.code import DOMAIN_TYPES, Code, read_code
from toolkit.effects.templates import EXPORT, template
from toolkit.language.source import Source
from toolkit.parameters import Parameter, Values
from toolkit.textures.sampling import Texture

Textures = Mapping[str, Texture]
MANIFEST = "effect.toml"
BASE_MANIFEST = f"../{MANIFEST}"
SNOW_MASK = "snow_mask"  # a surface effect with this map can have its shelter baked
SHORE = "shore"  # a data map that is baked from a shape
SHORE_TEXEL = "shore_texel"  # the parameter that gives the pixels to one of its texels
USUAL_LINE_DEPTH = 200
NAME = re.compile(r"(?!gl_)[a-z][a-z0-9]*(_[a-z0-9]+)*")  # that a shader can have
# The functions whose use decides what a wrapper holds: first those that a domain offers, then those that it calls.
OFFERED = {"to_screen", "paint_on", "painted_over", "glowing_over"}
COLOR_READS = {"sample_color": "texture", "sample_color_grad": "textureGrad"}  # with what reads any other map
OFFERED |= {*COLOR_READS, "unpack_normal", "mod", "textureLod", "textureGrad"}
# To keep the game's light off a part of its paint, a canvas effect needs the screen's copy, even if it reads none.
USES_SEEN = re.compile(
    r"(read_screen|to_screen|glowing_over)\(|\.(seen|empty_is_black)\b|Paint\(|paint_on\((?!vec4\([0.,]+\)\))"
)
HOOKS = {"displace", "per_vertex"}
# The names in a wrapper that effects, engines and scenes rely on.
INTERFACE = {*OFFERED, *DOMAIN_TYPES, "Paint", "Input", "read_screen", "vertex", "fragment", "light"}
INTERFACE |= {"screen_texture", "to_srgb", "to_linear", "from_global", "half_grey", "camera_linked", "view_to_world"}
# An overlay's wrappers have these too, and its node sets the uniforms among them by name.
OVERLAY_INTERFACE = {"Coat", "shelter_at", "trail_at", "fragment_at", "shelter_uv", "landing_height", "is_on_map"}
OVERLAY_INTERFACE |= {"level_amount", "shelter_map", "shelter_grid", "shelter_scale", "shelter_slant", "trail_map"}
OVERLAY_INTERFACE |= {"trail_area", "rest_x", "rest_y", "rest_z", "cutout_map", "cutout_uv", "cutout_level"}
OVERLAY_INTERFACE |= {"shade_tint", "shaded", "at_rest", "level_share", "sun_limit"}


@dataclass(frozen=True)
class Map:
    """A texture that an effect reads: where its default comes from, and how it must be sampled."""

    name: str
    kind: Literal["color", "normal", "orm", "data"]
    meaning: str
    unity_name: str
    repeat: bool = True
    mipmaps: bool = True
    nearest: bool = False
    optional: bool = False  # white, or flat, where there is none
    compress: bool = False  # in Godot's video memory, if its picture is large
    layer: Literal["stone", "top"] = "stone"  # the maps of a layer are made from one another
    srgb: bool = False  # the engine decodes it to linear light, as for a colour on a surface
    alpha: Literal["opacity", "height", "none"] = "opacity"  # what a colour's alpha holds
    noise: Mapping[str, Any] = field(default_factory=dict, compare=False)  # the options of a data map's noise
    image: Path | None = field(default=None, compare=False)  # a default that the effect brings, in place of that

    @property
    def is_albedo(self) -> bool:
        """Whether it is its layer's colour, and no picture in its own right."""
        return self.kind == "color" and self.alpha != "opacity"

    def texture(self, pixels: Floats) -> Texture:
        normal = self.kind == "normal"
        return Texture(pixels, self.repeat, self.nearest, self.mipmaps, srgb=self.srgb, normal_map=normal)


@dataclass(frozen=True)
class Effect:
    """One style of one effect."""

    name: str
    style: str
    built_in: bool
    domain: Literal["canvas", "surface", "overlay"]
    description: str
    raw: bool  # it takes colours and normals as the engine has them, and the wrapper makes up for nothing
    targets: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    maps: tuple[Map, ...]
    neutral: Values = field(compare=False)  # with these, a canvas effect must leave the screen as it is
    # All its texts, by their names within its folder. An include from elsewhere counts as being there.
    files: Mapping[str, Source] = field(compare=False, repr=False)
    texts: tuple[str, ...] = field(init=False, repr=False)  # so that equal effects are equal wherever they lie

    def __post_init__(self) -> None:
        object.__setattr__(self, "texts", tuple(self.files[name].text for name in sorted(self.files)))

    @property
    def title(self) -> str:
        return self.name if self.style == "default" else f"{self.style} {self.name}"

    @property
    def folder(self) -> Path:
        return Path(self.files[MANIFEST].name).parent

    @property
    def templates(self) -> Path:
        return EXPORT / "domains" / self.domain

    @property
    def defaults(self) -> dict[str, Any]:
        return {row.name: row.default for row in self.parameters}

    @property
    def interface(self) -> set[str]:
        return INTERFACE | OVERLAY_INTERFACE if self.domain == "overlay" else INTERFACE

    @property
    def has_shelter(self) -> bool:
        return self.domain == "surface" and any(image.name == SNOW_MASK for image in self.maps)

    @property
    def has_shore(self) -> bool:
        return SHORE_TEXEL in self.defaults and any((image.name, image.kind) == (SHORE, "data") for image in self.maps)

    @cached_property
    def code(self) -> Code:
        return read_code(self.files)

    @cached_property
    def flags(self) -> frozenset[str]:
        """What the conditions in its domain's templates ask about."""
        code = self.code
        fields = {
            f"{owner.lower()}.{token.text}"
            for owner, known in domain_fields(self.domain).items()
            for kind, token in code.fields
            if token.text in known and kind in (owner, "")
        }
        flags = {*fields, *(code.words & OFFERED - code.declarations.keys()), *(HOOKS & code.declarations.keys())}
        flags |= {self.domain, *(["raw"] if self.raw else [])}
        if self.domain == "canvas" and (self.raw or USES_SEEN.search("".join(token.text for token in code.tokens))):
            flags.add("screen")
        if flags & {"fragment.step_x", "fragment.step_y"}:
            flags.add("fragment.position")
        if flags & HOOKS and not any(name.startswith("vertex.") for name in flags):
            flags.add("vertex.position")  # a struct cannot be empty
        return frozenset(flags)

    @property
    def is_animated(self) -> bool:
        return any(flag.endswith(".time") for flag in self.flags)

    def uniforms(self, target: str) -> list[Parameter]:
        """The parameters that a target's shader is given while it runs."""
        scopes = ("material", "global", "unity") if target.startswith("unity") else ("material", "global")
        return [row for row in self.parameters if row.scope in scopes]

    def globals(self, target: str) -> list[Parameter]:
        """Those of them that no material holds. Godot 3 has no such thing."""
        return [row for row in self.parameters if row.scope == "global" and target != "godot3"]

    def stored(self, target: str) -> list[Parameter]:
        """The rest, which its material holds."""
        return [row for row in self.uniforms(target) if row.scope != "global" or target == "godot3"]

    def constants(self, values: Values) -> tuple[tuple[str, Any], ...]:
        """The names and values of the parameters that are fixed in the shader's text."""
        return tuple(
            (row.name, values.get(row.name, row.default)) for row in self.parameters if row.scope == "constant"
        )

    def playing(self, role: str) -> list[str]:
        """The names of the parameters that have a role."""
        return [row.name for row in self.parameters if row.role == role]

    def value_of(self, role: str, values: Values, otherwise: Any = None) -> Any:
        return next((values[name] for name in self.playing(role) if name in values), otherwise)

    def line_depth(self, values: Values) -> float:
        """Pixels from the top of a node that is placed to suit the values, down to its line in the scenery."""
        if not self.playing("line"):
            return USUAL_LINE_DEPTH
        if values["world_space"]:
            return float(sum(values[name] for name in self.playing("reach")) + 16)
        return max(float(self.value_of("line", values)), 0)


def prefix_of(effect: str) -> str:
    """What the names in an overlay's include start with, so that they clash with none in a game's shader."""
    words = effect.lower().replace("-", "_")
    return words if NAME.fullmatch(words) else "overlay"


def prefixed(uniforms: Values, prefix: str) -> Values:
    """By the names that they have in an overlay's include."""
    return {f"{prefix}_{name}": value for name, value in uniforms.items()}


@cache
def domain_fields(domain: str) -> dict[str, list[str]]:
    """The fields that an effect may use, by the name of their type."""
    structs = re.findall(r"(?s)struct (\w+) (.*?)};", template("domains", domain, "types.glsl"))
    return {name: re.findall(r"(?m)^\t[a-z]\w+ (?!clip|screen_axes)(\w+);", body) for name, body in structs}
