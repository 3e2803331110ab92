import shutil
from pathlib import Path

import pytest

from toolkit.builder.record import ACCEPTED
from toolkit.errors import Status
from toolkit.verify import expectations, trials
from toolkit.verify.accepted import encode_accepted, read_accepted
from toolkit.verify.folders import verify_folder

SAMPLE = Path(__file__).with_name("accepted-format-1.json")


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    """These tests verify a folder many times over, and none is about the ends of sliders."""
    monkeypatch.setattr(expectations, "extreme_trials", lambda effect: [])


def status(folder, accept=False):
    return verify_folder(folder, accept).status


@pytest.mark.parametrize("target", ["godot4", "unity"])
def test_an_accepted_edit_becomes_the_reference(exported, edit, target, tmp_path, monkeypatch):
    folder = exported("water-classic", target)
    edit(folder, r"0\.3 \* reflects", "0.6 * reflects")
    assert status(folder, accept=True) == Status.PASSED
    assert (folder / ACCEPTED).stat().st_size < 20_000

    # It holds elsewhere, with other values and on other scenes.
    folder = folder.rename(tmp_path / "moved")
    edit(folder, r"(/horizon =|_Horizon:) .*", r"\1 0.3", [".tres", ".mat"])
    monkeypatch.setattr(trials, "CANVAS_SIZE", (40, 30))
    verdict = verify_folder(folder)
    assert (verdict.status, verdict.reference, len(verdict.tuned)) == (Status.PASSED, "accepted", 1)

    place = edit(folder, r"0\.6 \* reflects", "0.3 * reflects")
    assert [(problem.file, problem.line) for problem in verify_folder(folder).problems] == [place]


def test_accepting_the_original_again_removes_the_file(exported, edit):
    folder = exported("water-classic")
    (folder / ACCEPTED).write_text("<<<<<<< HEAD")
    assert status(folder) == Status.UNREADABLE
    assert status(folder, accept=True) == Status.PASSED and not (folder / ACCEPTED).exists()


def test_a_hand_added_uniform_and_texture_work(exported, edit):
    folder = exported("water-classic")
    edit(folder, "struct Canvas", "uniform float glow = 0.5;\nuniform sampler2D caustics;\nstruct Canvas")
    edit(folder, "return mix", "return glow * texture(caustics, behind) + mix")
    edit(folder, r"\Z", 'shader_parameter/caustics = ExtResource("2")\n', [".tres"])
    assert status(folder, accept=True) == Status.PASSED
    edit(folder, r"\Z", "shader_parameter/glow = 0.2\n", [".tres"])
    assert status(folder) == Status.PASSED
    edit(folder, r"caustics, behind", "caustics, mirror")
    assert status(folder) == Status.FAILED


def test_a_later_edit_of_what_is_not_drawn_must_be_accepted_too(exported, edit):
    folder = exported("water-classic")
    edit(folder, "struct Canvas", "uniform float glow = 0.0;\nstruct Canvas")
    _, line = edit(folder, "return mix", "return 2.0 * glow + mix")
    assert status(folder) == Status.UNJUDGED
    assert verify_folder(folder, accept=True).notes[0].startswith(f"not checked: water-classic.gdshader:{line}:")
    edit(folder, r"2\.0 \* glow", "2.0 /* twice */ * glow")
    assert status(folder) == Status.PASSED
    edit(folder, r"2\.0 /", "-2.0 /")
    assert status(folder) == Status.FAILED


def test_a_dropped_uniform_can_be_accepted(exported, edit):
    folder = exported("water-classic")
    edit(folder, "uniform float shine_width.*", "const float shine_width = 0.5;")
    edit(folder, "shader_parameter/shine_width.*\n", "", [".tres"])
    assert [status(folder), status(folder, accept=True), status(folder)] == [
        Status.FAILED,
        Status.PASSED,
        Status.PASSED,
    ]


def test_noise_that_rounding_decides_excuses_no_later_edit(exported, edit):
    folder = exported("water-classic")
    edit(folder, "return mix", "return 0.3 * fract(sin(dot(behind, vec2(12.9, 78.2))) * 43758.5) + mix")
    assert status(folder, accept=True) == Status.PASSED
    edit(folder, r"0\.3 \* reflects", "0.35 * reflects")
    assert status(folder) == Status.FAILED


@pytest.mark.parametrize(
    ("new", "lost"), [("0.6 * wter", None), ("sqrt(behind.x - 0.5) * reflects", None), ("0.6 * reflects", "noise.png")]
)
def test_errors_nan_and_broken_references_are_never_accepted(exported, edit, new, lost):
    folder = exported("water-classic")
    edit(folder, r"0\.3 \* reflects", new)
    if lost:
        (folder / lost).unlink()
    assert status(folder, accept=True) == Status.FAILED and not (folder / ACCEPTED).exists()


def test_a_newer_format_is_refused_and_kept(exported):
    file = exported("water-classic") / ACCEPTED
    file.write_text('{"format": 2}')
    (problem,) = verify_folder(file.parent, accept=True).problems
    assert (problem.file, problem.status) == (file, Status.UNREADABLE) and "Upgrade" in problem.message
    assert file.read_text() == '{"format": 2}'


def test_the_stored_sample_of_format_1_opens_whole(exported, edit):
    texts = read_accepted(SAMPLE)
    assert sorted(texts) == ["murk.gdshaderinc", "water-classic.gdshader"]
    assert encode_accepted(texts).decode() == SAMPLE.read_text(encoding="utf-8")

    folder = exported("water-classic")
    shutil.copy(SAMPLE, folder / ACCEPTED)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    assert status(folder) == Status.PASSED
    place = edit(folder, r"0\.8", "0.7", [".gdshaderinc"])
    assert [(problem.file, problem.line) for problem in verify_folder(folder).problems] == [place]
