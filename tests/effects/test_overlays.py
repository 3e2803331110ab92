"""Winter, and an overlay of a user's own, through build and verify."""

import re

import pytest

from toolkit import api

TARGETS = ("godot4", "unity", "unity-urp")


def problems(folder):
    (verdict,) = api.verify(folder)
    return verdict.problems


@pytest.mark.parametrize("target", TARGETS)
def test_it_verifies_as_built(built, target):
    assert not problems(built("winter", target))


def test_godot_3_is_refused(shaderkit, tmp_path):
    done = shaderkit("build", "frost", "--target", "godot3")
    assert done.status == 2 and "frost cannot be built for godot3" in done.err
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("target", "suffix", "old", "new"),
    [
        ("godot4", "winter.gdshader", "1024.0, 32.0", "32.0, 1024.0"),
        ("godot4", "winter.gdshader", r"step\(cutout_level, ", "step(0.0, "),
        ("godot4", "winter.gdshader", r"dot\(rest_z, v\)", "v.z"),
        ("godot4", ".gdshaderinc", r"position_.y \* winter_shelter_slant", "winter_shelter_slant"),
        ("godot4", ".gdshaderinc", r"1.0 - coat_.smoothness", "coat_.smoothness"),
        ("godot4", "_height.gdshader", ", cull_disabled", ""),
        ("godot4", "_height.gdshader", "127.5", "123.5"),
        ("godot4", "_height.gdshader", "discard;", ""),
        ("godot4", "_flakes.gdshader", "!has_landed && ", ""),
        ("godot4", "_flakes.gdshader", r"\+ drift \*", "- drift *"),
        ("unity", ".cginc", r"flip_x\(Position\)", "Position"),
        ("unity", "winter.shader", r" \* solid_at\(IN.texcoord\)", ""),
        ("unity", "_height.shader", "#if !UNITY_UV", "#if UNITY_UV"),
        ("unity", "_height.shader", "Cull Off", "Cull Back"),
        ("unity-urp", ".hlsl", r"trail.x = winter", "trail.x = 0.5 * winter"),
        ("unity-urp", "winter.shader", "occlusion = 1.0", "occlusion = 0.5"),
        ("unity-urp", "_flakes.shader", r"flip_x\(place\)", "place"),
        ("unity-urp", ".prefab", r"(heightShader: .*guid: )\w{4}", r"\1abcd"),
    ],
)
def test_a_mistake_in_any_of_its_shaders_fails(exported, edit, target, suffix, old, new):
    folder = exported("winter", target)
    file, _ = edit(folder, old, new, [suffix])
    assert (file, "failed") in [(problem.file, problem.status) for problem in problems(folder)]


@pytest.mark.parametrize(("target", "name"), [("godot4", "winter_coats.gd"), ("unity", "Winter.Shelter.cs")])
def test_a_missing_script_fails_until_it_is_built_again(tmp_path, target, name):
    def build():
        return api.build("winter", targets=target, output=tmp_path, settings={"textures.snow_noise.size": 32})

    (file := build()[0].folder / name).unlink()
    assert [problem.file for problem in problems(tmp_path)] == [file]
    build()
    assert not problems(tmp_path)


def test_a_harmless_edit_verifies(exported, edit):
    folder = exported("winter")
    edit(folder, r"lying_ \+ wet_", "wet_ + lying_", [".gdshaderinc"])
    assert not problems(folder)


def test_the_node_starts_with_the_presets_values(built):
    settings = {"amount": 0.25, "falling": True}
    assert "var amount := 0.25\n" in (script := (built("winter", **settings) / "winter.gd").read_text())
    assert "var falling := true\n" in script
    assert "amount = 0.25f;" in (built("winter", "unity", **settings) / "Winter.cs").read_text()


@pytest.mark.parametrize("target", ["godot4", "unity"])
def test_a_presets_name_may_start_with_a_digit(shaderkit, target):
    api.new_preset("2-снег", extend="thaw", settings={"textures.snow_noise.size": 32})
    assert not problems(api.build("2-снег", targets=target, output="out")[0].folder)


def test_every_name_in_the_include_has_the_prefix(built):
    text = (built("winter") / "winter.gdshaderinc").read_text()
    declared = re.findall(r"(?m)^(?:uniform |const )?\w+ (\w+)", text)
    assert len(declared) > 40 and all(name.lower().startswith("winter") for name in declared)
    inner = re.findall(r"(?:\t|\(|, )(?:inout )?(?:float|int|vec\d|mat4|Winter\w+) (\w+)\b(?!;)", text)
    assert len(inner) > 60 and all(name.endswith("_") for name in inner), "or a game's instance uniform could clash"


def test_a_users_overlay_builds_verifies_and_previews(shaderkit, tmp_path):
    assert shaderkit("effect", "new", "fine-ash", "--domain", "overlay").status == 0
    assert shaderkit("build", "fine-ash", *(f"--target={target}" for target in TARGETS), "-o", "out").status == 0
    assert "Coat fine_ash_at(" in (tmp_path / "out/godot4/fine-ash/fine-ash.gdshaderinc").read_text()
    assert (done := shaderkit("verify", "out")).status == 0, done.out
    assert shaderkit("preview", "fine-ash", "--size", "64x36", "-o", "ash.png").status == 0


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("effect.toml", "default = 4\n", 'default = 4\nscope = "node"\n', "no node has the property patch_size"),
        (
            "effect.toml",
            "default = 4\n",
            'default = 4\nunity_name = "_Size"\n',
            "no use for raw, keyword or unity_name",
        ),
        ("effect.toml", "parameters.patch_size", "parameters.level_amount", "has the name 'level_amount'"),
        ("effect.glsl", "Coat shade", "Surface shade", "Coat shade(Fragment fragment)"),
    ],
)
def test_a_mistake_in_a_users_overlay_is_named(shaderkit, tmp_path, file, old, new, message):
    path = tmp_path / api.new_effect("ash", domain="overlay") / file
    path.write_text(path.read_text().replace(old, new))
    done = shaderkit("build", "ash", "--target", "godot4")
    assert done.status == 2 and message in done.err and file in done.err
