from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.builder.games import own_preset, write
from toolkit.effects.find import all_effects
from toolkit.errors import ShaderkitError
from toolkit.presets.find import built_in_names
from toolkit.presets.layers import HEADER, MAX_CHAIN, Layer
from toolkit.presets.preset import resolve
from toolkit.presets.schema import options
from toolkit.presets.settings import parse_settings
from toolkit.project import open_preset


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def opened(text, settings=None):
    return open_preset(write("mine.toml", text), settings)


@pytest.mark.parametrize("name", built_in_names())
def test_a_built_in_preset_opens_and_describes_itself(name):
    preset = open_preset(name)
    assert preset.built_in and preset.name == name and preset.given["description"].layer.file == preset.file


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffeffect = "water"\r\n[parameters]\r\ntint = 1\r\nwater_color = "#FF0033"\r\n',
        "format = 1.0\neffect = 'Water'\nparameters = { tint = 1.0, water_color = 'f03' }",
        'effect="water"\n\t[ parameters ]\n\ttint=1e0 # all\n\twater_color=[1, 0, 0.2,]',
    ],
)
def test_a_preset_as_people_type_it(text):
    assert opened(text).values == opened('effect = "water"').values | {"tint": 1.0, "water_color": (1, 0, 0.2, 1)}


@pytest.mark.parametrize(
    "typed", [r'"art/new/tuf é.png"', r'"art\new\tuf é.png"', r'"art\\new\\tuf \u00e9.png"', r"'.\art\new\tuf é.png'"]
)
def test_paths_take_backslashes_and_start_from_the_file_that_gives_them(typed):
    write(
        "base/a.toml",
        f'effect = "rock"\ntextures.albedo.image = {typed}\n[bake]\nmesh = {typed}\noccluders = [\n{typed},\n]',
    )
    preset, path = opened(r'extend = "base\a.toml"'), Path("base/art/new/tuf é.png").resolve()
    assert (preset.textures["albedo"].image, preset.bake.mesh, preset.bake.occluders) == (path, path, (path,))


def test_a_child_overrides_key_by_key_and_a_new_source_displaces_the_old():
    own_preset(
        "a",
        'effect = "rock"\ntextures.stone = { seed = 1, cells = 3 }\ntextures.snow_noise.cells = 2\n'
        'bake = { shape = "cave", rays = 5 }',
    )
    own_preset("b", 'extend = "a"\ntextures.stone.seed = 2\ntextures.snow_noise.image = "n.png"\nbake.mesh = "m.obj"')
    preset = open_preset("b")
    assert (preset.textures["stone"].seed, preset.textures["stone"].cells) == (2, 3)
    assert (preset.textures["snow_noise"].image.name, preset.bake.shape, preset.bake.rays) == ("n.png", "none", 5)
    preset = open_preset("b", {"textures.snow_noise.seed": 8, "textures.snow_mask.image": "mask.png"})
    assert (preset.textures["snow_noise"].seed, preset.bake, preset.values["mask"]) == (8, None, "uv")


def test_another_style_inherits_only_what_means_the_same():
    own_preset(
        "a", 'effect = "rock"\nparameters = { wetness = 0.5, snow_level = -3, snow_fill = 0 }\nbake.shape = "cave"'
    )
    preset = opened('extend = "a"\nstyle = "classic"')
    assert (preset.effect.style, preset.bake, list(preset.given)) == ("classic", None, ["wetness"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[parameters]\nwave_sped = 1", "mine.toml:3: unknown key 'wave_sped'. Did you mean 'wave_speed'?"),
        ("[parameters]\ntint = 2", "mine.toml:3: tint must be a number from 0 to 1, not 2."),
        ("[parameters]\ntint = nan", "tint must be a number"),
        (
            "[parameters]\ntint = 0,5",
            "mine.toml:3: cannot read 'tint = 0,5'. Write decimals with a point, not a comma.",
        ),
        ('[parameters]\ntint = "0,5"', "with a point, not a comma"),
        ("[parameters]\nripple_strength = [0,5, 1,5]", "with a point, not a comma"),
        ("[parameters]\ntint = .5", "a digit on both sides"),
        ("[parameters]\nwater_color = #2f8fa3", "Put a colour in quotes"),
        ("[parameters]\nuse_manual_time = True", "lower case"),
        ("[parameters]\nripple_size = (1, 2)", "square brackets"),
        ("[parameters]\ntint: 1", "equals sign"),
        ("[parameters]\ntint = 1\ntint = 0", "given twice"),
        ("[parameters]\nseed = 1", "Did you mean 'textures.noise.seed'?"),
        ('[parameters]\nstyle = "classic"', "belongs at the top"),
        ("backdrop = sunset", "Put text in quotes"),
        ("description = \u201cCalm\u201d", "straight quotes"),
        ('backdrop = "sunsett"', "Did you mean 'sunset'?"),
        ("tint = 1", "Put it below the line [parameters]"),
        ('extends = "lake"', "Did you mean 'extend'?"),
        ("[parameter]\ntint = 1", "Did you mean '[parameters]'?"),
        ("[[parameters]]\ntint = 1", "must be a table"),
        ("[textures.nois]\nseed = 1", "Did you mean 'textures.noise.seed'?"),
        ("[textures.noise]\noctavs = 1", "Did you mean 'textures.noise.octaves'?"),
        ('[textures]\nnoise = "a.png"', "set textures.noise.image"),
        ('[textures.noise]\nimage = "a.png"\nseed = 1', "cannot both be given"),
        ('[textures.noise]\nchannel = "red"', "Name it with textures.noise.image"),
        ("[textures.noise]\nsize = 99999", "from 1 to 16384"),
        ('[bake]\nshape = "cave"', "means nothing to water"),
        ('style = "clasic"', "Did you mean 'classic'?"),
        ('extend = "snowy-rock"', "the preset that it starts from is rock"),
        ('extend = "laek"', "mine.toml:2: unknown preset 'laek'. Did you mean 'lake'?"),
        ('extend = ["lake"]', "one preset's name"),
        ('extend = "mine"', "loop: mine.toml extends mine.toml"),
        ("format = 2", "has format 2, and this shaderkit reads up to 1"),
        ('format = "one"', "format must be a whole number"),
        pytest.param("a = " + "[" * 5000, "too deeply nested", id="deep"),
    ],
)
def test_a_slip_gets_its_cause(text, message):
    with pytest.raises(ShaderkitError) as caught:
        opened(f'effect = "water"\n{text}')
    assert message in str(caught.value) and str(caught.value).startswith("mine.toml") and "\n" not in str(caught.value)


def test_an_error_names_the_file_in_the_chain_that_has_it():
    write("a.toml", 'extend = "b"')
    write("b.toml", 'extend = "a.toml"')
    with pytest.raises(ShaderkitError, match=r"b.toml:1: .* loop: a.toml extends b.toml extends a.toml"):
        opened('extend = "a"')
    write("b.toml", "# nothing yet")
    with pytest.raises(ShaderkitError, match=r"b\.toml: names no effect"):
        opened('extend = "a"')
    for link in range(MAX_CHAIN):
        write(f"{link}.toml", f'extend = "{link + 1}"')
    with pytest.raises(ShaderkitError, match="limit"):
        opened('extend = "0"')


def test_settings_are_toml_or_else_plain_text():
    typed = ["a=1", "b = 0.5", "c=true", "d=[1, 2]", 'e="1"', "f=#FF8800", "g=art\\new.png", "h=a=b", "i=1\nj=2", "k="]
    assert list(parse_settings(typed).values()) == [
        1,
        0.5,
        True,
        [1, 2],
        "1",
        "#FF8800",
        "art\\new.png",
        "a=b",
        "1\nj=2",
        "",
    ]
    assert parse_settings(["a=.5", "b=-2.", "c=True", "description=2024"]) == {
        "a": 0.5,
        "b": -2,
        "c": True,
        "description": "2024",
    }
    assert parse_settings(['bake.mesh="art\\new.obj"']) == {"bake.mesh": "art/new.obj"}


KEYS = sorted({*HEADER, *(key for effect in all_effects() for key in options(effect))})
SCALARS = st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.dates()


@settings(max_examples=150)
@given(st.sampled_from(["water", "rock"]), st.sampled_from(KEYS), SCALARS | st.lists(SCALARS, max_size=4) | st.just({}))
def test_any_value_for_any_key_opens_or_is_refused_in_our_words(effect, key, value):
    try:
        preset = resolve(Layer({"effect": effect, key: value}, Path("mine.toml").resolve()))
    except ShaderkitError as error:
        assert str(error).startswith("mine.toml: ")
    else:
        assert key in (*preset.given, *HEADER)
