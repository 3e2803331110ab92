import random
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

from toolkit.builder.fingerprints import fingerprint
from toolkit.builder.record import read_record
from toolkit.effects.find import all_effects, find_effect
from toolkit.models import find_model
from toolkit.verify.built_folder import BuiltFolder
from toolkit.verify.compare import Expectation, compare, outputs_of
from toolkit.verify.expectations import Expectations
from toolkit.verify.judging import judge
from toolkit.verify.reference import draw_reference
from toolkit.verify.trials import brief_count, extreme_trials, own_trials, varied_trials


def drawn(effect, trial):
    model = find_model(effect)
    return model(trial.values, trial.textures, trial.scene) if model else draw_reference(effect, trial)[""]


@pytest.mark.parametrize("effect", [*all_effects()], ids=lambda effect: f"{effect.name}-{effect.style}")
def test_every_parameter_shows_in_some_trial(effect):
    trials = varied_trials(effect)
    pictures = [outputs_of(drawn(effect, trial)) for trial in trials]

    def shows(row):
        for trial, before in zip(trials, pictures, strict=True):
            assert row.check(trial.values[row.name]) is not None
            after = outputs_of(drawn(effect, replace(trial, values={**trial.values, row.name: row.default})))
            if any((np.abs(after[name] - before[name]) > 0.01).sum() > 10 for name in before):
                return True
        return False

    idle = {row.name for row in effect.parameters if row.scope == "material" and not shows(row)}
    assert idle == ({"snow_depth"} if (effect.name, effect.style) == ("rock", "classic") else set())


@pytest.mark.parametrize("preset", ["lake", "water-classic", "snowy-rock", "rock-classic"])
def test_no_end_of_a_slider_fails(built, preset):
    folder = BuiltFolder(built(preset), read_record(built(preset)))
    effect, own, dice = folder.record.effect, Expectations(folder).usual[0].trial, random.Random(preset)
    pixels = {name: texture.pixels for name, texture in own.textures.items()}

    def end(row):
        if row.kind in ("bool", "choice"):
            return dice.choice(row.choices or (True, True, False))
        return row.check(
            np.where([dice.random() < 0.5 for _ in np.ravel(row.default)], row.low, row.high).squeeze().tolist()
        )

    for share in (0.15, 0.3, 0.5, 1):
        ends = {row.name: end(row) for row in folder.rows if dice.random() < share}
        for trial in own_trials(effect, own.values, ends, own.textures):
            (picture,) = folder.export.draw(trial.scene, ends, pixels).values()
            with np.errstate(all="ignore"):
                comparison = compare(Expectation(trial, lambda each: {"": drawn(effect, each)}), "", picture)
            assert comparison.passed, f"{comparison} with {ends}"


@pytest.mark.parametrize("effect", [*all_effects()], ids=lambda effect: f"{effect.name}-{effect.style}")
def test_the_trials_take_every_choice_and_both_ends_of_every_slider(effect):
    brief = varied_trials(effect)[: brief_count(effect)]
    for row in (row for row in effect.parameters if row.choices and row.scope != "constant"):
        assert {trial.changed[row.name] for trial in brief} == set(row.choices)
    trials = extreme_trials(effect)
    for row in (row for row in effect.parameters if row.kind == "float"):
        assert {row.low, row.high} <= {trial.changed[row.name] for trial in trials}


def test_a_faint_wide_error_and_a_small_strong_one_both_fail():
    effect = find_effect("water", "default")
    expectation = Expectation(varied_trials(effect)[0], lambda trial: {"": drawn(effect, trial)})
    picture = drawn(effect, expectation.trial)
    speck = picture.copy()
    speck[:2, :2] += 0.1
    assert [compare(expectation, "", each).passed for each in (picture, picture + 0.5 / 255, speck)] == [1, 0, 0]


def test_the_second_uvs_are_tried_unless_the_shader_is_from_before_them(built, tmp_path):
    folder = shutil.copytree(built("snowy-rock"), tmp_path / "snowy-rock")
    shader = folder / "snowy-rock.gdshader"
    shader.write_text(shader.read_text().replace("(mask == 4 ? fragment.uv2 : fragment.uv)", "fragment.uv"))
    shader.write_text(re.sub(r"(?i), 4: uv2|.*uv2.*;", "", shader.read_text()))
    record = read_record(folder)
    assert judge(BuiltFolder(folder, record)).problems
    older = replace(record, files={**record.files, shader.name: fingerprint(shader, shader.read_bytes())})
    assert not judge(BuiltFolder(folder, older)).problems
