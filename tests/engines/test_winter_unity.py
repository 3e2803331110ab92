"""Real compilers accept winter's files for Unity, and Mono runs its component on stand-ins. Unity itself has not."""

import json
import re
import struct
from pathlib import Path

import numpy as np
import pytest

from harness.folders import UNITY_TARGETS, shader_of
from harness.hlsl import compile_pass
from harness.mono import run_scripts
from toolkit.emulator.unity.programs import UnityShader
from toolkit.snow.shelter_map import STEPS, ShelterMap

pytestmark = pytest.mark.engine

MANUAL = Path(__file__).parents[2] / "docs" / "winter.md"
# It has level ground only where x is above 0, in the shaders' world.
BAKED = ShelterMap(np.where(np.arange(64) >= 32, np.zeros((48, 1)), -np.inf), (-4, -1), 0.125, (0, 0), -1, 3 / STEPS)


@pytest.mark.parametrize("target", UNITY_TARGETS)
def test_the_shaders_of_the_map_and_the_flakes_compile(built, includes, target, tmp_path):
    for part in ("height", "flakes"):
        shader = UnityShader(built("winter", target) / f"winter_{part}.shader", urp=False)
        compile_pass(shader.passes[0], includes, [], tmp_path)


@pytest.mark.parametrize(("target", "suffix"), [("unity", ".cginc"), ("unity-urp", ".hlsl")])
def test_the_manuals_lines_compile_in_a_games_shader(built, includes, target, suffix, tmp_path):
    (example,) = re.findall(r"(?s)```hlsl\n(.*?)```", MANUAL.read_text(encoding="utf-8"))
    include, *lines = example.replace("Assets/shaderkit/winter/winter.hlsl", f"winter{suffix}").splitlines()
    own, program = "UnityCG.cginc", "CG"
    if target == "unity-urp":
        own, program = "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl", "HLSL"
    body = "\n".join(lines)
    text = f"""Shader "Bark" {{ SubShader {{ Pass {{ {program}PROGRAM
        #pragma fragment frag
        #include "{own}"
        {include}
        float4 _SnowColor; float shade(float x) {{ return x; }}
        float4 frag(float3 position : TEXCOORD0, float3 normal : TEXCOORD1) : SV_Target {{
            float3 albedo = _SnowColor.rgb; float smoothness = shade(0.5), metallic = 0.0;
            {body}
            return float4(albedo + normal, smoothness + metallic);
        }}
        END{program} }} }} }}"""
    shader = shader_of(built("winter", target), {"winter.shader": text})
    compile_pass(shader.passes[0], includes, [], tmp_path, ["fragment"])


@pytest.fixture(scope="module")
def frames(built, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("mono")
    (scratch / "baked").write_bytes(struct.pack("<2i", 64, 48) + BAKED.saved[::-1].tobytes())
    scripts = [Path(__file__).with_name("WinterGame.cs"), *built("winter", "unity").glob("*.cs")]
    lines = run_scripts(scripts, scratch, scratch / "baked", scratch / "trail").splitlines()
    return dict(map(json.loads, lines)) | {"trail": np.fromfile(scratch / "trail", np.uint8).reshape(512, 512)[::-1]}


def test_it_draws_what_is_under_its_parent_in_either_pipeline(frames):
    expected = {"ground 0", "tree 0", "tree 1", "crate 0", "raft 0", "hero 0"}
    assert frames["full"]["drawn"].keys() == frames["still"]["drawn"].keys() == expected
    assert frames["changed"]["drawn"].keys() == expected | {"late 0"} and "flakes 0" in frames["trodden"]["drawn"]
    for title in ("none", "disabled"):
        assert not frames[title]["drawn"] and frames[title]["globals"]["winter_level_amount"] == 0


def test_a_leaf_keeps_its_holes_and_both_sides(frames):
    trunk, leaf = (frames["full"]["drawn"][f"tree {submesh}"] for submesh in (0, 1))
    assert trunk == {"_Cull": 2}
    assert leaf == {"_Cull": 0, "_CutoutMap": "texture", "_CutoutMap_ST": [1, 1, 0, 0], "_CutoutLevel": 0.25}


def test_it_sets_every_global_that_the_include_has(built, frames):
    include = (built("winter", "unity") / "winter.cginc").read_text(encoding="utf-8")
    given = frames["trodden"]["globals"]
    assert set(re.findall(r"(?m)^\w+ (winter_\w+);", include)) == {name for name in given if name.startswith("winter")}
    assert given["_WinterSnowColor"] == pytest.approx([0.214] * 3 + [1], abs=0.001)


def test_the_pattern_stays_on_what_moves(frames):
    to_rest = np.array([frames["changed"]["drawn"]["raft 0"][f"winter_rest_{axis}"] for axis in "xyz"])
    # A quarter turn in Unity takes the raft's +z to +x, and the shaders' x is the other way.
    assert to_rest @ [-2, 0, 2, 1] == pytest.approx([0, -1, 1], abs=1e-5)
    assert frames["full"]["drawn"]["hero 0"]["winter_rest_x"] == [0] * 4


def test_it_captures_what_stands_and_only_when_that_changes(frames):
    standing = {"ground", "tree", "glass", "layered", "far model"}
    captured = [set(frames[title]["captured"]) for title in ("full", "still", "changed", "settled", "trodden")]
    assert captured == [standing | {"raft"}, set(), standing, standing | {"late"}, set()]
    given = frames["full"]["globals"]
    # The ground's box, from x = -7 to 13 in the shaders' world and from y = -2 to 0, with two texels around it.
    assert given["winter_shelter_slant"][:2] == [0.5, -0.25]
    assert given["winter_shelter_grid"] == [-7.25, -4.75, 21 * 8 + 4, 12.5 * 8 + 4]


def test_it_reads_a_baked_map_and_leaves_footprints_on_its_ground(frames):
    given = frames["trodden"]["globals"]
    assert given["winter_shelter_grid"] == [-4, -1, 64, 48]
    assert given["winter_shelter_scale"][:3] == pytest.approx([-1, 3 / STEPS, 0.125])
    x, z, width, _ = given["winter_trail_area"]
    rows, columns = np.nonzero(frames["trail"] > 128)
    xs, zs = x + columns * width / 512, z + rows * width / 512
    assert (xs.min(), xs.max(), zs.mean()) == pytest.approx((1.35, 3.1, 3), abs=0.07)
    assert frames["filled"]["globals"]["winter_trail_area"][2] == 0
