"""A long call is not run again in another pass, unless anything that it can read or change is different."""

import numpy as np
import pytest

from toolkit.emulator.interpreter import run
from toolkit.emulator.maths import FUNCTIONS
from toolkit.emulator.values import floats
from toolkit.language.hlsl import Prelude
from toolkit.language.source import Source

SHARED = """
    float gain = 1, other = 0;
    static float kept = 0;
    float slow(float x) { for (int i = 0; i < 20; i++) x += 1; return floor(x) * gain + other + kept + ddy(x); }
    float writing(float x) { kept += 5; return slow(x); }
    float cutting(float x) { clip(x - 1.5); return slow(x); }
    float handing(float x, out float y) { y = 3; return slow(x); }
"""
X, GAIN = np.float32([0, 1, 2, 3]), {"gain": floats(2)}


def passes(*bodies):
    prelude = Prelude([Source("shared", SHARED)], {}, None)
    return [prelude.check(Source("pass", f"float main(float x) {{ {body} }}")) for body in bodies]


def test_the_same_call_runs_once(monkeypatch):
    runs, memory = [], {}
    monkeypatch.setitem(FUNCTIONS, "floor", lambda x: runs.append(x) or x)
    one, other = (
        run(program, "main", {"gain": floats(2)}, [X.copy()], memory=memory).value
        for program in passes("return slow(x);", "return -slow(x);")
    )
    assert len(runs) == 1 and one.tolist() == (-other).tolist() == [42, 44, 46, 48]


@pytest.mark.parametrize(
    ("first", "second", "inputs", "y_up"),
    [
        ("return slow(x);", "return slow(x + 1);", GAIN, False),
        ("return slow(x);", "return slow(x);", {"gain": floats(3)}, False),
        ("return slow(x);", "return slow(x);", GAIN | {"other": floats(3)}, False),
        ("return slow(x);", "return slow(x);", {}, False),
        ("return slow(x);", "return slow(x);", GAIN, True),
        ("return slow(x);", "kept = 7; return slow(x);", GAIN, False),
        ("return x > 1 ? slow(x) : 0;", "return slow(x);", GAIN, False),
        ("return writing(x);", "return writing(x) + kept;", GAIN, False),
        ("return cutting(x);", "return cutting(x);", GAIN, False),
        ("float y; return handing(x, y);", "float y; return handing(x, y) + y;", GAIN, False),
    ],
)
def test_a_memory_changes_no_result(first, second, inputs, y_up):
    (earlier, later), memory = passes(first, second), {}
    run(earlier, "main", GAIN, [X], memory=memory)
    actual, expected = (run(later, "main", inputs, [X], y_up, memory=each) for each in (memory, None))
    assert np.array_equal(actual.value, expected.value) and np.array_equal(actual.discarded, expected.discarded)
