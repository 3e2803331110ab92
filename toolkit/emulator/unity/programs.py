"""A Unity shader's passes, each type-checked in the variants that are asked for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from toolkit.files.text import read_text
from toolkit.language.hlsl import Prelude
from toolkit.language.preprocessor import preprocess
from toolkit.language.shaderlab import Block, Shader, parse_shaderlab
from toolkit.language.source import ShaderError, Source, Span, UnknownNameError, UnsupportedShaderError, suggest
from toolkit.language.tree import Function, Program

URP = "Packages/com.unity.render-pipelines.universal/ShaderLibrary/"
STAND_INS = {
    "HLSLSupport.cginc": "common.hlsl",
    "UnityShaderVariables.cginc": "common.hlsl",
    "UnityCG.cginc": "cg.hlsl",
    "Lighting.cginc": "surface.hlsl",
    "UnityPBSLighting.cginc": "surface.hlsl",
    "AutoLight.cginc": "surface.hlsl",
    "Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl": "common.hlsl",
    f"{URP}Core.hlsl": "urp_core.hlsl",
    f"{URP}DOTS.hlsl": "urp_dots.hlsl",
    f"{URP}Lighting.hlsl": "urp_lighting.hlsl",
    f"{URP}MetaInput.hlsl": "urp_meta.hlsl",
}
# What Unity's real includes may well have, though the stand-ins do not. Its functions and macros begin with a capital.
UNITYS_NAMES = re.compile(
    r"[A-Z]|unity_|real[234]?$|appdata_|_(Sin|Cos)?Time|_WorldSpace|_(Main|Additional)?Light|_ZBuffer|_Scaled|_Screen"
)
UNITYS_FILES = re.compile(r"Packages/|(Unity\w+|Tessellation|Terrain\w+|SpeedTree\w+)\.cginc")
TOOLCHAIN = {"UNITY_VERSION": "60000060", "SHADER_TARGET": "35"}
SURFACE_PRAGMA = re.compile(r"^\s*#\s*pragma\s+surface\b", re.MULTILINE)


@dataclass(frozen=True)
class Platform:
    """The settings of a project and a graphics API that a shader can tell apart."""

    linear: bool = True
    uv_at_top: bool = True  # Direct3D, Metal and Vulkan; not OpenGL
    flipped: bool = True  # the projection is upside down, as when those three draw into a texture

    @property
    def defines(self) -> dict[str, str]:
        switches = {"UNITY_COLORSPACE_GAMMA": not self.linear, "UNITY_UV_STARTS_AT_TOP": self.uv_at_top}
        return TOOLCHAIN | {name: "1" for name, on in switches.items() if on}

    @property
    def top_row_first(self) -> bool:
        """Whether the render target's first row holds the top of the picture."""
        return self.uv_at_top != self.flipped

    def __str__(self) -> str:
        space, origin = "Linear" if self.linear else "Gamma", "top" if self.uv_at_top else "bottom"
        return f"{space}, UV origin at the {origin}" + (", flipped" if self.flipped else "")


@cache
def stand_in(file: str) -> Source:
    return Source(f"<stand-in {file}>", Path(__file__).with_name(file).read_text(encoding="utf-8"))


def is_surface(each: Block) -> bool:
    return bool(each.program and SURFACE_PRAGMA.search(each.program.text))


def pragma(program: Program, name: str) -> tuple[str, ...]:
    """The words after the last `#pragma name`."""
    return next((words[1:] for words in reversed(program.pragmas) if words[:1] == (name,)), ())


def entry(program: Program, each: Block, stage: str, name: str | None = None) -> Function:
    """The function that `#pragma stage` names."""
    name = name or next(iter(pragma(program, stage)), None)
    if name is None:
        raise ShaderError(each.span, f"this pass has no '#pragma {stage}'.", "Name its function with one.")
    if name not in program.functions:
        message = f"'#pragma {stage}' names '{name}', but there is no such function."
        raise ShaderError(each.span, message, suggest(name, program.functions))
    return program.functions[name]


@dataclass(eq=False)
class UnityShader:
    """The subshader that one pipeline would use. A file whose name is in `texts` is taken from there."""

    path: Path
    urp: bool
    texts: Mapping[str, str] = field(default_factory=dict)
    sources: dict[Path, Source] = field(default_factory=dict)  # the files read so far, the shader first
    _programs: dict[object, Program] = field(default_factory=dict)
    _preludes: dict[object, Prelude] = field(default_factory=dict)
    _writes_normal: dict[object, bool] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.lab: Shader = parse_shaderlab(self._source(self.path))
        fitting = ("", "UniversalPipeline") if self.urp else ("",)
        chosen = next((sub for sub in self.lab.subshaders if sub.tags.get("renderpipeline", "") in fitting), None)
        if chosen is None:
            mend = 'Give one the tag "RenderPipeline" = "UniversalPipeline".' if self.urp else "Remove its tag."
            raise ShaderError(self.lab.span, "no SubShader is for this render pipeline.", mend)
        self.passes = chosen.passes
        for each in self.passes:
            if self.urp and (each.grab or is_surface(each)):
                raise ShaderError(each.span, "URP has neither GrabPass nor surface shaders.", "Build for 'unity'.")

    def with_light_mode(self, *modes: str) -> Block | None:
        wanted = [mode.lower() for mode in modes]
        drawn = (each for each in self.passes if each.program)
        return next((each for each in drawn if each.tags.get("lightmode", "SRPDefaultUnlit").lower() in wanted), None)

    def program(self, each: Block, platform: Platform, keywords: frozenset[str]) -> Program:
        """A keyword counts only in a pass that declares it."""
        key = each, platform.linear, platform.uv_at_top, keywords
        if key not in self._programs:
            program = self._check(each, platform.defines | dict.fromkeys(keywords, "1"))
            declared = keywords & declared_keywords(program)
            self._programs[key] = program if declared == keywords else self.program(each, platform, declared)
        return self._programs[key]

    def writes_normal(self, each: Block, keywords: frozenset[str]) -> bool:
        """Whether Unity's analysis sees a surface shader write its Normal, which is then in tangent space."""
        if (each, keywords) not in self._writes_normal:
            defines = TOOLCHAIN | dict.fromkeys([*keywords, "SHADER_TARGET_SURFACE_ANALYSIS"], "1")
            code = "".join(token.text for token in preprocess(self._parts(each), defines, self._resolve).tokens)
            self._writes_normal[each, keywords] = bool(re.search(r"\.Normal(\.\w+)?[-+*/]?=(?!=)", code))
        return self._writes_normal[each, keywords]

    def _parts(self, each: Block) -> list[Source]:
        assert each.program
        given = ["surface.hlsl"] if is_surface(each) else ["common.hlsl"] if each.cg else []
        return [*map(stand_in, ["textures.hlsl", *given]), *each.includes, each.program]

    def _check(self, each: Block, defines: Mapping[str, str]) -> Program:
        *shared, own = self._parts(each)
        key = *shared, frozenset(defines.items())
        if key not in self._preludes:
            self._preludes[key] = Prelude(shared, defines, self._resolve)
        try:
            return self._preludes[key].check(own)
        except UnknownNameError as error:
            if not UNITYS_NAMES.match(error.name):
                raise
            message = f"'{error.name}' may be Unity's own, but the emulator does not have it."
            raise UnsupportedShaderError(error.span, message, error.hint) from error

    def _resolve(self, name: str, including: Source) -> Source | None:
        path = Path(including.name).parent / name.replace("\\", "/")
        if name in STAND_INS:
            return stand_in(STAND_INS[name])
        if name.startswith("Assets/"):
            root = next((folder.parent for folder in self.path.resolve().parents if folder.name == "Assets"), Path())
            path = root / name
        if path.name in self.texts or path.is_file():
            return self._source(path)
        if UNITYS_FILES.match(name) and Path(name).stem != self.path.stem:
            at = including.text.index(name)
            span = Span(including, at, at + len(name))
            raise UnsupportedShaderError(span, f"the emulator has no stand-in for '{name}'.")
        return None

    def _source(self, path: Path) -> Source:
        if path not in self.sources:
            self.sources[path] = Source(
                str(path), self.texts[path.name] if path.name in self.texts else read_text(path)
            )
        return self.sources[path]


def declared_keywords(program: Program) -> set[str]:
    declarations = ("shader_feature", "multi_compile")
    return {word for words in program.pragmas if words and words[0].startswith(declarations) for word in words[1:]}
