"""What Godot hands to a shader of any type: its uniforms, with their placeholders and the copy of the screen."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from toolkit.arrays import Floats, in_linear_light, srgb_to_linear
from toolkit.emulator.lookups import Layered
from toolkit.emulator.values import Value, constant, each, floats, zero
from toolkit.language.constants import fold
from toolkit.language.source import UnsupportedShaderError
from toolkit.language.tree import Program, Uniform
from toolkit.language.types import Array, Numeric, Opaque, Type, element_of
from toolkit.textures.sampling import Texture, sample

# By uniform: a number, a bool, a tuple of all the components, or a Texture as imported. Colours are sRGB.
Uniforms = Mapping[str, Any]

TIME_ROLLOVER = 3600.0
COLOR_HINTS = {"source_color", "hint_color", "hint_albedo", "hint_black_albedo"}
SCENE_HINTS = {"hint_screen_texture", "hint_depth_texture", "hint_normal_roughness_texture"}
# What particles, a mesh or a light bring, with its size. A caller may give these like uniforms.
NODE_INPUTS = {"INSTANCE_CUSTOM": 4, **{f"CUSTOM{index}": 4 for index in range(4)}, "ATTENUATION": 1, "LIGHT_COLOR": 3}
# What these read where nothing is drawn: the far plane, and a normal of zeros, which Godot decodes and normalises.
EMPTY_SCENE = {"hint_depth_texture": (0, 0, 0, 1), "hint_normal_roughness_texture": (*[(1 - 3**-0.5) / 2] * 3, 0)}
PLACEHOLDERS = {  # what a sampler with no texture reads, by hint; with none of these it is white
    "hint_default_black": (0, 0, 0, 255),
    "hint_black": (0, 0, 0, 255),
    "hint_black_albedo": (0, 0, 0, 255),
    "hint_default_transparent": (0, 0, 0, 0),
    "hint_transparent": (0, 0, 0, 0),
    "hint_normal": (128, 128, 255, 255),
    "hint_roughness_normal": (128, 128, 255, 255),
    "hint_anisotropy": (255, 128, 255, 255),
    "hint_aniso": (255, 128, 0, 255),
}
DEPTHS: dict[Type, int] = {Opaque("sampler2DArray"): 1, Opaque("samplerCubeArray"): 1, Opaque("sampler3D"): 4}
FLOAT_SAMPLERS = {"sampler2D", "sampler2DArray", "sampler3D", "samplerCube", "samplerCubeArray", "samplerExternalOES"}


def plain(color: tuple[int, ...] = (255, 255, 255, 255)) -> Texture:
    """One of Godot's placeholder textures."""
    return Texture(np.full((4, 4, 4), np.divide(color, 255), np.float32))


@dataclass(frozen=True, eq=False)
class Screen(Texture):
    """The screen's copy in 2D. Its mips are blurred as Forward+ blurs them; the other renderers differ."""

    @cached_property
    def levels(self) -> list[Floats]:
        chain: list[Floats] = [np.ascontiguousarray(self.pixels.transpose(2, 0, 1), np.float32)]
        while self.mipmaps and not self.top_only and chain[-1][0].size > 1:
            chain.append(_blurred_half(chain[-1]))
        return chain


def _screen(pixels: Floats, decoded: bool) -> Texture:
    """In 3D the copy holds linear light, cut to 16-bit floats, and its mips are plain means."""
    if decoded:
        bits = in_linear_light(pixels).astype(np.float32).view(np.uint32) >> 13 << 13
        return Texture(bits.view(np.float32), mipmaps=True)
    return Screen(pixels, mipmaps=True)


def _blurred_half(level: Floats) -> Floats:
    height, width = (max(side // 2, 1) for side in level.shape[1:])
    # Godot reads its margin in pairs of texels, and moves each pair inside the image as a whole.
    columns, rows = (
        (np.clip(taps & ~1, 0, max(side - 2, 0)) + (taps & 1) + 0.5) / side
        for side in (width, height)
        for taps in [np.arange(-3, side + 3)]
    )
    uv = np.reshape(np.meshgrid(columns, rows), (2, -1))
    half: Any = sample(Texture(level.transpose(1, 2, 0)), uv).reshape(4, height + 6, width + 6)
    kernel = list(enumerate((0.071303, 0.131514, 0.189879, 0.214607, 0.189879, 0.131514, 0.071303)))
    half = sum(weight * half[:, :, tap : tap + width] for tap, weight in kernel)
    half = sum(weight * half[:, tap : tap + height] for tap, weight in kernel)
    return np.asarray(np.rint(half * 255) / 255)


def uniform_values(program: Program, material: Uniforms, linear: bool, screen: Floats | None) -> dict[str, Value]:
    """The uniforms that the program uses. With `linear`, colours are decoded, and in 3D so is `screen`."""
    inputs: dict[str, Value] = {name: floats(material[name]) for name in NODE_INPUTS.keys() & material.keys()}
    for name in program.used & program.uniforms.keys():
        uniform, given = program.uniforms[name], material.get(name)
        type = uniform.variable.type
        element = element_of(type)
        if uniform.scope == "global" and given is None and not isinstance(element, Opaque):
            message = f"'{name}' is a global uniform, whose value only the running game knows."
            raise UnsupportedShaderError(uniform.variable.span, message, f"Give it one with --set {name}=VALUE.")
        if not isinstance(element, Opaque):
            inputs[name] = _numbers(uniform, given, linear)
        elif element.name in FLOAT_SAMPLERS and (texture := _texture(program, uniform, given, linear, screen)):
            inputs[name] = (texture,) * type.length if isinstance(type, Array) else texture
    return inputs


def _numbers(uniform: Uniform, given: Any, linear: bool) -> Value:
    type, is_color = uniform.variable.type, bool(uniform.hints.keys() & COLOR_HINTS)
    if given is None and uniform.default:
        given = fold(uniform.default)
        if given is None:
            raise UnsupportedShaderError(uniform.default.span, "the emulator cannot work out this default value.")
    if given is None and not (is_color and isinstance(type, Numeric)):
        return _unset(type)
    numbers = np.ravel((0, 0, 0, 1) if given is None else given)
    value = constant(type, numbers[: type.components] if isinstance(type, Numeric) else numbers)  # a Color fills a vec3
    decoded = {"instance": True, "global": False}.get(uniform.scope, linear)  # in 2D and 3D alike
    if is_color and decoded and "color_conversion_disabled" not in uniform.hints:
        return each(lambda color: np.vstack([srgb_to_linear(color[:3]), color[3:]]), value)
    return value


def _unset(type: Type) -> Value:
    if isinstance(type, Array):
        return (_unset(type.element),) * type.length
    return constant(type, np.eye(type.size)) if isinstance(type, Numeric) and type.is_matrix else zero(type)


def _texture(
    program: Program, uniform: Uniform, given: Texture | None, linear: bool, screen: Floats | None
) -> Texture | None:
    """A texture with the sampler state that its uniform asks for, or None if the scene has nothing to put there."""
    hints, spatial = uniform.hints.keys(), program.shader_type == "spatial"
    srgb = linear and bool(hints & COLOR_HINTS)
    if "hint_screen_texture" in hints:
        given, srgb = None if screen is None else _screen(screen, linear and spatial), False
    elif empty := next((EMPTY_SCENE[hint] for hint in hints & EMPTY_SCENE.keys()), None):
        given = None if screen is None else given or Texture(np.broadcast_to(np.array(empty, np.float32), screen.shape))
        srgb = False
    elif given is None:
        given = next((plain(color) for hint, color in PLACEHOLDERS.items() if hint in hints), plain())
    if given and (depth := DEPTHS.get(element_of(uniform.variable.type))):
        given = Layered(given.pixels, depth=depth)
    if given is None or program.dialect == "godot3":  # where the import flags say the rest
        return given and given.having(srgb=srgb)
    filter = next((hint for hint in hints if hint.startswith("filter_")), "linear_mipmap" if spatial else "linear")
    repeat = repeats(program, uniform)
    return given.having(repeat=repeat, nearest="nearest" in filter, top_only="mipmap" not in filter, srgb=srgb)


def repeats(program: Program, sampler: Uniform) -> bool:
    """In Godot 4. Without a hint, a spatial shader's textures repeat and a canvas item's do not."""
    hints = sampler.hints
    return "repeat_enable" in hints or (program.shader_type == "spatial" and "repeat_disable" not in hints)
