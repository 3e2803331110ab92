"""Mistakes in the passes and variants of the URP rock that are not its lit picture."""

import shutil

import pytest

from toolkit.errors import Status
from toolkit.verify.folders import verify_folder

LAST_VERTEX = r"world_position\(input, (skinned .*), UNITY_PREV_MATRIX_M\)"


@pytest.fixture
def folder(built, tmp_path):
    """The passes are the same at either quality, and the cheap one is quicker to run."""
    return shutil.copytree(built("snowy-rock", "unity-urp", quality="cheap"), tmp_path / "snowy-rock")


@pytest.mark.parametrize(
    ("way", "pattern", "new"),
    [
        pytest.param("MotionVectors", "UNITY_PREV_MATRIX_M", "UNITY_MATRIX_M", id="the object's motion"),
        pytest.param("MotionVectors", "_PrevViewProj", "_NonJitteredViewProj", id="the camera's motion"),
        pytest.param("MotionVectors", "_NonJitteredViewProjMatrix", "UNITY_MATRIX_VP", id="jitter"),
        pytest.param("MotionVectors", LAST_VERTEX, r"mul(UNITY_PREV_MATRIX_M, float4(\1, 1.0)).xyz", id="no lift"),
        pytest.param("MotionVectors", "last_pose : TEXCOORD4", "last_pose : TEXCOORD3", id="skinned"),
        pytest.param("MotionVectors", r"Params\.x == 1", "Params.y == 1", id="rigid"),
        pytest.param("MotionVectors", r"forced_still \? 0.0 : ", "", id="forced still"),
        pytest.param("MotionVectors", r"-moved\.y", "moved.y", id="upside down"),
        pytest.param("MotionVectors", r"= placed\.positionCS", "= 0.1 + placed.positionCS", id="misplaced"),
        pytest.param("Universal2D", r"dot\(pixel\.normal", "dot(input.normalWS", id="no bumps"),
        pytest.param("Universal2D", r"-0\.48", "0.48", id="light from the right"),
        pytest.param("Universal2D", "float light =", "clip(pixel.normal.y); float light =", id="holes"),
    ],
)
def test_a_mistake_fails_at_its_line_and_names_its_pass(folder, edit, way, pattern, new):
    place = edit(folder, pattern, new, [".shader"])
    verdict = verify_folder(folder)
    (problem,) = verdict.problems
    assert verdict.status == Status.FAILED and (problem.file, problem.line) == place
    assert f"({way} pass)" in problem.message


@pytest.mark.parametrize(
    ("pattern", "new"),
    [
        pytest.param(r"LODFadeCrossFade\(input.positionCS\);", "", id="no fade"),
        pytest.param(r"#include_with_pragmas", "#include", id="DOTS pragmas ignored"),
        pytest.param(r"#include_with_pragmas .*", "", id="no DOTS"),
        pytest.param(r"(ShadowVaryings input.*\s+)UNITY_SETUP_INSTANCE_ID.*", r"\1", id="no instance"),
        pytest.param(r"z -= unity_Motion", "z += unity_Motion", id="Unity 2022's bias"),
        pytest.param('"LightMode" = "Universal2D"', '"LightMode" = "Universal2"', id="no 2D pass"),
    ],
)
def test_a_mistake_that_is_not_run_is_never_verified(folder, edit, pattern, new):
    edit(folder, pattern, new, [".shader"])
    assert verify_folder(folder).status == Status.UNJUDGED


def test_the_same_motion_in_other_words_is_verified(folder, edit):
    edit(folder, r"0\.5 \* \((input\.now.*) - (input\.before.*)\);", r"(\2 - \1) / -2.0;", [".shader"])
    assert verify_folder(folder).problems == ()
