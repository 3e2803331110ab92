"""Runs one pass: binds the engine's and the material's values, then feeds each stage by its semantics."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from toolkit.arrays import Floats, srgb_to_linear
from toolkit.emulator.interpreter import Result, run
from toolkit.emulator.machine import Memory
from toolkit.emulator.unity.programs import Platform, UnityShader, entry
from toolkit.emulator.values import DTYPES, Value, floats, widen, zero
from toolkit.language.shaderlab import Block
from toolkit.language.source import ShaderError, UnsupportedShaderError
from toolkit.language.tree import Function, Program
from toolkit.language.types import Numeric, Struct, Type
from toolkit.raster.rasterizer import Cull, Fragments
from toolkit.textures.sampling import Texture

Streams = Mapping[str, Floats]  # (components, lanes) by semantic
HALF = 128 / 255  # as near as 8 bits come
EMPTY_TEXTURES = {"white": (1, 1, 1, 1), "black": (0, 0, 0, 0), "red": (1, 0, 0, 0), "bump": (HALF, HALF, 1, 1)}
GREY = (0.5, 0.5, 0.5, 0.5)  # what Unity binds where it has nothing better
MISSING = floats((0, 0, 0, 1))


@dataclass(frozen=True)
class Imported:
    """A texture after Unity's importer."""

    texture: Texture  # `srgb` as a Linear project reads it
    normal_map: bool = False


@dataclass(frozen=True)
class Material:
    numbers: Mapping[str, tuple[float, ...]]  # as a .mat has them: colours are sRGB, and a texture's tiling is NAME_ST
    textures: Mapping[str, Imported]
    keywords: frozenset[str]
    globals: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # they hold where there is no property
    global_textures: Mapping[str, Texture] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class View:
    """Where the object and the camera are, in Unity's axes."""

    model: Floats
    view_projection: Floats  # upright, with OpenGL's depth
    eye: Floats
    size: tuple[int, int]
    time: float


@dataclass(frozen=True, eq=False)
class Draw:
    """One pass, with all that it is drawn with."""

    shader: UnityShader
    block: Block
    material: Material
    platform: Platform
    view: View
    screens: Mapping[str, Texture]  # the engine's copies of the screen and its light textures, by name
    extras: Mapping[str, Floats] = field(default_factory=dict)  # engine values that only this pass is given
    memory: Memory | None = None  # shared with the scene's other passes

    @cached_property
    def program(self) -> Program:
        return self.shader.program(self.block, self.platform, self.material.keywords)

    @cached_property
    def view_projection(self) -> Floats:
        return np.asarray(np.diag([1, -1 if self.platform.flipped else 1, 1, 1]) @ self.view.view_projection)

    @property
    def cull(self) -> Cull:
        word = self.state("Cull", ("back",), ("off", "front", "back"))[0]
        return "back" if word == "back" else "front" if word == "front" else "none"

    def state(self, command: str, default: tuple[str, ...], by_number: tuple[str, ...]) -> list[str]:
        """The words of a render state. A [_Property] among them holds a word's number."""
        words = list(self.block.state.get(command, default))
        for index, word in enumerate(words):
            if word.startswith("["):
                words[index] = by_number[int(self.numbers(word[1:-1])[0]) % len(by_number)]
        return words

    def numbers(self, name: str) -> tuple[float, ...]:
        """A material's value reaches the shader only through one of its Properties."""
        properties = self.shader.lab.properties
        if name.endswith("_ST") and name.removesuffix("_ST") in properties:
            return self.material.numbers.get(name, (1, 1, 0, 0))
        declared = properties.get(name)
        if declared is None or isinstance(declared.default, str):
            return self.material.globals.get(name, (0.0,))
        numbers = self.material.numbers.get(name, ())
        numbers = numbers if len(numbers) == len(declared.default) else declared.default
        is_srgb = "Gamma" in declared.attributes or (declared.kind == "color" and "HDR" not in declared.attributes)
        return (*srgb_to_linear(np.array(numbers[:3])), *numbers[3:]) if is_srgb and self.platform.linear else numbers

    def call(self, function: Function, arguments: list[Value]) -> Result:
        y_up = not self.platform.top_row_first
        return run(self.program, function.name, self._uniforms, arguments, y_up, memory=self.memory)

    def vertices(self, attributes: Streams) -> dict[str, Floats]:
        """The vertex stage's outputs. SV_POSITION is among them."""
        function = entry(self.program, self.block, "vertex")
        outputs = _outputs(function, self.call(function, self.arguments(function, attributes, mesh=True)))
        position = outputs.pop("POSITION0", outputs.get("SV_POSITION0"))
        if position is None or len(position) != 4:
            raise ShaderError(function.span, "the vertex function gives no float4 SV_POSITION.")
        outputs["SV_POSITION0"] = position
        return {semantic: widen(value, attributes["POSITION0"].shape[1]) for semantic, value in outputs.items()}

    def upright(self, clip: Floats) -> Floats:
        """Clip space as the rasteriser takes it."""
        return clip * np.array([[1], [-1], [1], [1]], np.float32) if self.platform.flipped else clip

    def pixels(self, varyings: Streams, fragments: Fragments) -> tuple[Floats, Result]:
        """The fragment stage's colour, (4, lanes)."""
        function = entry(self.program, self.block, "fragment")
        inputs = {semantic: fragments.interpolate(value) for semantic, value in varyings.items()}
        x, y = fragments.centres
        y = y if self.platform.top_row_first else fragments.size[1] - y
        inputs["SV_POSITION0"] = np.stack([x, y, 0.5 + 0.5 * fragments.depth, inputs["SV_POSITION0"][3]])
        inputs["VFACE0"], inputs["SV_ISFRONTFACE0"] = 2.0 * fragments.front[None] - 1, 1.0 * fragments.front[None]
        result = self.call(function, self.arguments(function, inputs, mesh=False))
        outputs = _outputs(function, result)
        color = outputs.get("SV_TARGET0", outputs.get("COLOR0"))
        if color is None:
            raise ShaderError(function.span, "the fragment function gives no SV_Target.")
        return widen(filled(color, 4), len(fragments)), result

    def arguments(self, function: Function, streams: Streams, mesh: bool) -> list[Value]:
        """A mesh that lacks a stream gives zeros. A vertex stage that lacks one is a mistake."""

        def gather(name: str, kind: Type, semantic: str) -> Value:
            if isinstance(kind, Struct):
                return {part.name: gather(part.name, part.type, part.semantic) for part in kind.fields}
            if not isinstance(kind, Numeric) or kind.is_matrix:
                raise UnsupportedShaderError(function.span, f"the emulator cannot pass '{name}' between stages.")
            if not semantic or not (mesh or numbered(semantic) in streams):
                raise ShaderError(function.span, f"nothing supplies '{name}'.", "Give it a semantic that is output.")
            return fitted(streams.get(numbered(semantic), np.zeros((1, 1))), kind)

        given = function.parameters
        return [zero(p.type) if p.storage == "out" else gather(p.name, p.type, p.semantic) for p in given]

    @cached_property
    def _uniforms(self) -> dict[str, Value]:
        view, (width, height) = self.view, self.view.size
        engine = {
            "unity_ObjectToWorld": view.model,
            "unity_WorldToObject": np.linalg.inv(view.model),
            "unity_MatrixVP": self.view_projection,
            "unity_WorldTransformParams": (0, 0, 0, np.sign(np.linalg.det(view.model))),
            "_Time": np.multiply(view.time, (1 / 20, 1, 2, 3)),
            "_ProjectionParams": (-1 if self.platform.flipped else 1, 0.3, 1000, 0.001),
            "_ScreenParams": (width, height, 1 + 1 / width, 1 + 1 / height),
            "_WorldSpaceCameraPos": view.eye,
            **self.extras,
        }
        bound: dict[str, Value] = {}
        for name, uniform in self.program.uniforms.items():
            kind = uniform.variable.type
            if name in engine:
                bound[name] = floats(engine[name])
            elif isinstance(kind, Struct) and kind.name == "UnityTexture":
                image = self._texture(name)
                flags = {"encoded": image.texture.srgb and not self.platform.linear, "swizzled": image.normal_map}
                bound[name] = {"map": image.texture} | {flag: np.array([on]) for flag, on in flags.items()}
            elif isinstance(kind, Numeric) and not kind.is_matrix:
                bound[name] = fitted(floats(self._texel_size(name) or self.numbers(name)), kind)
        return bound

    def _texture(self, name: str) -> Imported:
        declared = self.shader.lab.properties.get(name)
        if declared and name in self.material.textures:
            return self.material.textures[name]
        if not declared and name in self.screens:
            return Imported(self.screens[name])
        return _plain(EMPTY_TEXTURES.get(str(declared and declared.default), GREY))

    def _texel_size(self, name: str) -> tuple[float, ...]:
        if not name.endswith("_TexelSize"):
            return ()
        height, width, _ = self._texture(name.removesuffix("_TexelSize")).texture.pixels.shape
        return 1 / width, 1 / height, width, height


@cache
def _plain(color: tuple[float, ...]) -> Imported:
    return Imported(Texture(np.array([[color]], np.float32)))


def filled(value: Floats, size: int) -> Floats:
    """(size, lanes). As on a GPU, missing components are 0, but w is 1."""
    if len(value) >= size:
        return value[:size]
    return np.concatenate([value, MISSING[len(value) : size].repeat(value.shape[1], 1)])


def fitted(value: Floats, kind: Numeric) -> Value:
    vector: Value = filled(value, kind.size).astype(DTYPES[kind.kind], copy=False)
    return vector[0] if kind.is_scalar else vector


def numbered(semantic: str) -> str:
    return semantic if semantic[-1].isdigit() else f"{semantic}0"


def _outputs(function: Function, result: Result) -> dict[str, Floats]:
    outputs: dict[str, Floats] = {}

    def scatter(value: Value, kind: Type, semantic: str) -> None:
        if isinstance(kind, Struct):
            for part in kind.fields:
                scatter(value[part.name], part.type, part.semantic)
        elif isinstance(kind, Numeric):
            if not semantic or numbered(semantic) in outputs:
                raise ShaderError(function.span, f"each output of '{function.name}' needs a semantic of its own.")
            outputs[numbered(semantic)] = value.reshape(-1, value.shape[-1]).astype(np.float32, copy=False)

    scatter(result.value, function.returns, function.semantic)
    for parameter, value in zip(function.parameters, result.arguments, strict=True):
        if parameter.storage in ("out", "inout"):
            scatter(value, parameter.type, parameter.semantic)
    return outputs
