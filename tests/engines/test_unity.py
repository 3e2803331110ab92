"""Every pass of every Unity shader compiles: against our stand-ins, and against the includes in UNITY_INCLUDES."""

import re
from pathlib import Path

import pytest

from harness.folders import STYLES, UNITY_TARGETS, shader_of
from harness.hlsl import compile_pass, real_includes, stage_code, unity_version, write_stand_ins
from toolkit.emulator.unity.programs import is_surface

pytestmark = pytest.mark.engine

MANUAL = Path(__file__).parents[2] / "docs" / "unity.md"
SHADOWS = "_ADDITIONAL_LIGHTS _ADDITIONAL_LIGHT_SHADOWS _SHADOWS_SOFT"
PROBES = "_REFLECTION_PROBE_BLENDING _REFLECTION_PROBE_BOX_PROJECTION"
INSTANCING = "INSTANCING_ON"
STEREO = "STEREO_INSTANCING_ON"
DOTS, FADE = "DOTS_INSTANCING_ON", "LOD_FADE_CROSSFADE"
EVERY_DRAW = [FADE, f"{FADE} {INSTANCING}", DOTS, f"{FADE} {DOTS}"]
LIGHT_STYLES = [f"USE_SHAPE_LIGHT_TYPE_{style}" for style in range(4)]
# The keywords that Unity sets, by the name of the pass. Only its own includes make anything of them.
VARIANTS = {
    "ForwardLit": [
        f"_MAIN_LIGHT_SHADOWS_CASCADE {SHADOWS} FOG_EXP2 _SCREEN_SPACE_OCCLUSION _LIGHT_COOKIES _LIGHT_LAYERS",
        "_MAIN_LIGHT_SHADOWS_SCREEN _ADDITIONAL_LIGHTS_VERTEX FOG_LINEAR _DBUFFER_MRT3 UNITY_COLORSPACE_GAMMA",
        "_MAIN_LIGHT_SHADOWS LIGHTMAP_ON DIRLIGHTMAP_COMBINED LIGHTMAP_SHADOW_MIXING SHADOWS_SHADOWMASK FOG_EXP",
        "LIGHTMAP_ON DYNAMICLIGHTMAP_ON",
        f"_FORWARD_PLUS {SHADOWS} {PROBES}",
        INSTANCING,
        STEREO,
        *EVERY_DRAW,
        f"{DOTS} _FORWARD_PLUS _MAIN_LIGHT_SHADOWS_CASCADE {SHADOWS} _LIGHT_LAYERS LIGHTMAP_ON DIRLIGHTMAP_COMBINED",
    ],
    "ShadowCaster": [f"_CASTING_PUNCTUAL_LIGHT_SHADOW {INSTANCING}", *EVERY_DRAW],
    "DepthOnly": [INSTANCING, STEREO, *EVERY_DRAW],
    "DepthNormalsOnly": [f"_GBUFFER_NORMALS_OCT {INSTANCING}", STEREO, *EVERY_DRAW],
    "MotionVectors": [STEREO, *EVERY_DRAW],
    "Universal2D": [f"UNITY_COLORSPACE_GAMMA {STEREO}", *EVERY_DRAW],
    "Meta": [],
    "Canvas": ["UNITY_COLORSPACE_GAMMA", STEREO],
    "Canvas2D": ["UNITY_COLORSPACE_GAMMA", " ".join(LIGHT_STYLES)],
    "Canvas3D": [STEREO],
    "": ["SHADOWS_SCREEN FOG_EXP2 LIGHTMAP_ON UNITY_COLORSPACE_GAMMA", INSTANCING, "SHADER_TARGET_SURFACE_ANALYSIS"],
}


def programs(shader):
    return [each for each in shader.passes if each.program]


@pytest.mark.parametrize("target", UNITY_TARGETS)
@pytest.mark.parametrize("preset", [*STYLES, "winter"])
def test_every_pass_compiles_with_snow_on_and_off(built, includes, preset, target, tmp_path):
    shader = shader_of(built(preset, target))
    for each in programs(shader):
        for keywords in ([], ["IF_SNOW"]) if "rock" in preset else ([],):
            compile_pass(each, includes, keywords, tmp_path)


def test_the_water_compiles_with_2d_lights(built, includes, tmp_path):
    compile_pass(programs(shader_of(built("lake", "unity-urp")))[0], includes, LIGHT_STYLES, tmp_path, ["fragment"])


@pytest.mark.parametrize("target", UNITY_TARGETS)
@pytest.mark.parametrize("preset", ["snowy-rock", "rock-classic"])
def test_lambert_lighting_compiles(built, includes, preset, target, tmp_path):
    lit = programs(shader_of(built(preset, target, lighting="lambert")))[0]
    assert ("Lambert" if is_surface(lit) else "BlinnPhong") in lit.program.text
    compile_pass(lit, includes, ["IF_SNOW"], tmp_path, ["fragment"])


@pytest.mark.skipif(not real_includes(), reason="set UNITY_INCLUDES to a folder with CGIncludes/ and Packages/")
@pytest.mark.parametrize("folder", real_includes() or [Path()], ids=lambda folder: folder.name)
@pytest.mark.parametrize("target", UNITY_TARGETS)
@pytest.mark.parametrize("preset", [*STYLES, "winter"])
def test_the_variants_that_unity_asks_for_compile(built, folder, preset, target, tmp_path):
    version = unity_version(folder)
    for each in programs(shader_of(built(preset, target))):
        for variant in VARIANTS[each.name]:
            if version >= 60010000:
                variant = variant.replace("_FORWARD_PLUS", "_CLUSTER_LIGHT_LOOP _REFLECTION_PROBE_ATLAS")
            compile_pass(each, folder, ["IF_SNOW", *variant.split()], tmp_path)
        if each.name == "ForwardLit" and version >= 60000000:
            # Neither compiler accepts Unity's own code for probe volumes, but its macro must take our arguments.
            code, _ = stage_code(each, "fragment", folder, ["PROBE_VOLUMES_L2"])
            assert "data.bakedGI = SampleProbeVolumePixel(" in code


@pytest.mark.parametrize(("wrong", "tool"), [("lerpp(", "glslangValidator"), ("float4(1.0) * lerp(", "vkd3d-compiler")])
def test_each_compiler_refuses_a_mistake(built, wrong, tool, tmp_path):
    folder = built("lake", "unity")
    text = (folder / "lake.shader").read_text(encoding="utf-8").replace("return lerp(", f"return {wrong}")
    (water,) = programs(shader_of(folder, {"lake.shader": text}))
    with pytest.raises(AssertionError, match=tool):
        compile_pass(water, write_stand_ins(tmp_path / "stand-ins"), [], tmp_path, ["fragment"])


@pytest.mark.parametrize(("target", "suffix"), [("unity", ".cginc"), ("unity-urp", ".hlsl")])
def test_the_manuals_use_of_the_include_compiles(built, includes, target, suffix, tmp_path):
    (example,) = re.findall(r"(?s)```hlsl\n(.*?)```", MANUAL.read_text(encoding="utf-8"))
    example = example.replace("Assets/shaderkit/snowy-rock/snowy-rock.hlsl", f"snowy-rock{suffix}")
    frag = "float4 frag(float3 p : TEXCOORD0, float3 n : TEXCOORD1) : SV_Target { return snowy_bark(p, n).rgbr; }"
    program = "CG" if target == "unity" else "HLSL"
    text = f'Shader "Bark" {{ SubShader {{ Pass {{ {program}PROGRAM\n#pragma fragment frag\n{example}{frag}\n'
    shader = shader_of(built("snowy-rock", target), {"snowy-rock.shader": text + f"END{program} }} }} }}"})
    compile_pass(shader.passes[0], includes, [], tmp_path, ["fragment"])
