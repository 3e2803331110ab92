"""What is saved is what was shown, and nothing else in the file changes."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.builder.games import TINY_BAKE, TINY_ROCK, contents, own_preset, write
from toolkit import api
from toolkit.authoring.catalog import in_force
from toolkit.editor import gallery
from toolkit.editor.drafts import open_draft
from toolkit.editor.saving import save, save_as
from toolkit.editor.workspace import Workspace
from toolkit.project import open_preset


@pytest.fixture
def workspace(game, tmp_path):
    return Workspace(game.resolve(), (tmp_path / "drops").resolve())


def saved(workspace, name, changes):
    assert save(workspace, name, changes, open_draft(workspace, name, {}).stamp)["saved"]
    return tomllib.loads(workspace.preset(name).read_text(encoding="utf-8"))


CHOICES = {
    "snow_amount": [0.25, 0.33, 0.9],
    "wetness": [0.08, 0.5],
    "quality": ["cheap", "full"],
    "snow_color": [[1, 0, 0, 1]],
    "textures.stone.size": [32, 1024],
    "textures.top.kind": ["grass", "moss"],
    "textures.snow_noise.size": ["32", "512"],
    "textures.snow_noise.image": ["art/noise.png"],
    "textures.albedo.image": ["art/noise.png"],
    "bake.shape": ["none", "cave", "boulder"],
    "bake.heightmap": ["art/noise.png"],
}
STEPS = st.lists(
    st.sampled_from([(key, value) for key, values in CHOICES.items() for value in [*values, None]]), max_size=5
)
STARTS = TINY_ROCK, TINY_ROCK + TINY_BAKE, 'extend = "cave"\nparameters = { wetness = 0.5 }  # inline\n'


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(STARTS), STEPS)
def test_save_and_save_as_give_what_the_page_showed(workspace, start, steps):
    own_preset(text=start)
    write("art/noise.png", "")
    Path("shaderkit-presets/copy.toml").unlink(missing_ok=True)
    shown = in_force(open_draft(workspace, "crag", changes := dict(steps)).preset)
    assert in_force(open_preset(save_as(workspace, "crag", changes, "copy"))) == shown
    saved(workspace, "crag", changes)
    assert in_force(open_preset("crag")) == shown


def test_line_ends_and_comments_stay(workspace):
    text = '# Mine.\nextend = "lake"\n\n[parameters]\n# Murky.\nwater_color = "#123456"\nflow = 9 #fast\ntint = 1\n'
    file = own_preset("pond", "\ufeff" + text.replace("\n", "\r\n"))
    saved(workspace, "pond", {"water_color": None, "flow": 6, "tint": 0.5})
    expected = '# Mine.\nextend = "lake"\n\n[parameters]\n# Murky.\n# flow = 9 #fast\ntint = 0.5\n'
    assert file.read_bytes() == expected.replace("\n", "\r\n").encode()


@pytest.mark.parametrize(
    ("lines", "key", "value"),
    [
        ("[textures.noise]\nseed = 3 # fine\n[textures.noise2]\nseed = 3 # fine", "textures.noise2.seed", None),
        ("[parameters]\ntint = 0.3 #it's fine", "tint", None),
        ('[parameters]\nwater_color = "#112233" #"fine"\nflow = 1', "water_color", None),
        ("[parameters]\nripple_size = [\n  99,  # fine\n  20,\n]\nflow = 1", "ripple_size", None),
        ("[parameters]\nripple_size = [\n  99,  # fine\n  20,\n]\nflow = 1", "ripple_size", [30, 30]),
        ("parameters = { tint = 0.3, flow = 1 }  # fine", "tint", None),
    ],
)
def test_no_comment_is_lost(workspace, lines, key, value):
    file = own_preset("pond", f'extend = "lake"\n{lines}\n')
    shown = in_force(open_draft(workspace, "pond", {key: value}).preset)
    saved(workspace, "pond", {key: value})
    assert file.read_text().count("fine") == lines.count("fine") and in_force(open_preset("pond")) == shown


def test_an_image_takes_what_describes_it_along_when_it_is_reset(workspace):
    own_preset(text='effect = "rock"\n[textures.normal_map]\nimage = "n.png"\ngreen = "down"\n')
    assert saved(workspace, "crag", {"textures.normal_map.image": None})["textures"] == {"normal_map": {}}


def test_the_copy_of_a_preset_that_extends_its_namesake_keeps_what_was_reset(workspace):
    own_preset("lake", '# Ours.\nextend = "lake"\ntextures.noise.image = "n.png"\n[parameters]\nflow = 9\ntint = 1\n')
    copy = open_preset(save_as(workspace, "lake", {"flow": None, "textures.noise.image": None}, "mere"))
    values = copy.values
    assert copy.textures["noise"].kind == "perlin"
    assert (values["flow"], values["tint"]) == (6, 1) and Path("shaderkit-presets/mere.toml").read_text().startswith(
        "# Ours."
    )


def test_a_built_in_preset_is_never_written(workspace):
    with pytest.raises(api.ShaderkitError, match="Use Save as"):
        saved(workspace, "lake", {"flow": 1})
    assert (
        save_as(workspace, "lake", {"flow": 1}, "lake") == "lake" and open_preset("lake").origins[1] == "built-in lake"
    )


def test_a_dropped_file_overwrites_nothing_and_is_not_left_by_a_failed_save(workspace):
    file = own_preset()
    for drop in "ab":
        write(workspace.drops / drop / "stone.png", drop)
    changes = [{"textures.albedo.image": f"dropped:{drop}/stone.png"} for drop in "aba"]
    before = contents()
    file.chmod(0o444)
    with pytest.raises(api.ShaderkitError, match="read-only"):
        saved(workspace, "crag", changes[0])
    assert contents() == before
    file.chmod(0o644)
    images = [saved(workspace, "crag", change)["textures"]["albedo"]["image"] for change in changes]
    assert images == ["crag/stone.png", "crag/2/stone.png", "crag/stone.png"]
    assert [(file.parent / image).read_text() for image in images] == ["a", "b", "a"]


def test_an_export_replaces_only_its_own_files(game, monkeypatch):
    monkeypatch.setattr(gallery, "PICTURE", (32, 18))
    monkeypatch.setattr(Workspace, "presets", lambda _: {path.stem: path for path in game.glob("shaderkit-presets/*")})
    own_preset("broken", "extend = 1")
    own_preset()
    with pytest.raises(api.ShaderkitError, match="something other than"):
        api.edit(export=write("docs/index.html", "ours").parent)
    with pytest.warns(api.ShaderkitWarning, match="broken is left out"):
        assert api.edit(export="site") == Path("site/index.html")
    old = contents("site")
    write("site/data/mine.js", "")
    own_preset(text=TINY_ROCK.replace("stone.size = 16", "stone.size = 32"))
    api.edit("crag", export="site")
    new = contents("site")
    assert len(new) == len(old) + 1 and "data/mine.js" in new and old.keys() - new.keys()
