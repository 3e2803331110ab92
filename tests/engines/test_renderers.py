"""Real Godot shows each fault that we find for a renderer, and draws its mended twin with no complaint."""

import re

import pytest

from harness.complaints import DRIVERS, draw_each
from harness.godot import QUICK, make_project
from harness.verdicts import write_shaders
from tests.language.renderer_cases import CASES

pytestmark = pytest.mark.engine
GREEN = "00ff00"


@pytest.mark.parametrize("driver", DRIVERS)
def test_the_table_of_what_each_renderer_refuses(tmp_path, driver):
    cases = [case for case in CASES if driver in case.fatal]
    # Godot gives some warnings only once, so the twins come first.
    texts = [*dict.fromkeys(case.mended for case in cases if case.mended), *(case.wrong for case in cases)]
    project = make_project(tmp_path, driver, f'{QUICK}renderer/rendering_method="{DRIVERS[driver]}"\n')
    drawn = dict(zip(texts, draw_each(project, write_shaders(project, texts), driver), strict=True))
    for case in cases:
        wrong, mended = drawn[case.wrong], drawn.get(case.mended)
        if case.sign.startswith("#"):
            assert f"#{wrong.pixel}" == case.sign, case.wrong
            assert not mended or mended.pixel == GREEN, case.mended
        else:
            assert re.search(case.sign, "\n".join(wrong.complaints)), case.wrong
        assert not mended or mended.complaints == [], case.mended
