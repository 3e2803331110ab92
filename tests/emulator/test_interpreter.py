"""Each lane must get what it would get if it ran alone, which plain Python works out here."""

import numpy as np
import pytest

from harness.programs import random_program
from toolkit.emulator import interpreter, machine
from toolkit.emulator.interpreter import run
from toolkit.emulator.maths import FUNCTIONS
from toolkit.language.godot import check_godot
from toolkit.language.source import Source, UnsupportedShaderError

LANES = np.arange(-6, 18, dtype=np.int32)


def checked(text):
    return check_godot(Source("test.gdshader", text))


def results(body, helpers="", lanes=LANES):
    program = checked(f"shader_type canvas_item;\n{helpers}\nint f(int n) {{\n{body}\n}}")
    return np.broadcast_to(run(program, "f", {}, [lanes]).value, lanes.shape).tolist()


def collatz(n):
    return 0 if n <= 1 else 1 + collatz(3 * n + 1 if n % 2 else n // 2)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if (n < 0) { return -1; } else if (n > 9) { n = 9; } return n;", lambda n: max(-1, min(n, 9))),
        ("int t = 0; while (n > 1) { n = n % 2 == 0 ? n / 2 : 3 * n + 1; t++; } return t;", collatz),
        (
            "int s = 0; for (int i = 0; i < n; i++) { if (i == 2) continue; if (i == 7) break; s += i; } return s;",
            lambda n: sum(i for i in range(min(n, 7)) if i != 2),
        ),
        ("int t = 0; do { t++; } while (t < n); return t;", lambda n: max(n, 1)),
        (
            "for (int i = 2; i < 9; i++) { for (int j = 2; j < 9; j++) { if (i * j == n) { return i; } } } return 0;",
            lambda n: next((i for i in range(2, 9) for j in range(2, 9) if i * j == n), 0),
        ),
        (
            "int s = 0; switch (n) { case -1: s += 1; case 2: s += 10; break; default: s = 7; break; } return s;",
            lambda n: {-1: 11, 2: 10}.get(n, 7),
        ),
        ("int s = 0; bool b = n > 3 && s++ == 0; return s + (b ? 10 : 0);", lambda n: 11 * (n > 3)),
        ("int a[4] = {1, 2, 3, 4}; a[n & 3] = 50; return a[1] + a[(n + 1) & 3];", lambda n: [4, 53, 6, 3][n & 3]),
        ("ivec3 v = ivec3(1, 2, 3); if (n > 0) { v.zx = v.xy; } return v.x * 10 + v.z;", lambda n: 21 if n > 0 else 13),
        ("return findMSB(int(float(n)));", lambda n: max(n, ~n).bit_length() - 1),  # Mesa 26.2 takes abs(n)
        ("return n / 4;", lambda n: int(n / 4)),
        ("return int(float(n) * 0.3);", lambda n: int(np.float32(n) * np.float32(0.3))),
        ("return n * 1000000007;", lambda n: (n * 1000000007 + 2**31) % 2**32 - 2**31),
        ("return int(uint(n) >> 28u) + (n >> 1);", lambda n: (n % 2**32 >> 28) + (n >> 1)),
        ("mat2 m = mat2(vec2(1, 2), vec2(3, 4)); return int((m * vec2(float(n), 1.0)).y);", lambda n: 2 * n + 4),
        ("return int(16777216.0 + float(n & 1) - 16777216.0);", lambda n: 0),  # 32 bits cannot hold the sum
    ],
)
def test_each_lane_gets_its_own_result(body, expected):
    assert results(body) == [expected(n) for n in LANES.tolist()]


def test_out_parameters_and_structs_are_copied():
    helpers = """struct Box { int size; };
    void grow(inout Box box, out int old) { old = box.size; if (old < 0) { return; } box.size *= 2; }"""
    body = "Box a = Box(n); Box b = a; int old; grow(b, old); return b.size + 100 * a.size + 10000 * old;"
    assert results(body, helpers) == [max(n, 2 * n) + 10100 * n for n in LANES.tolist()]


def test_discarded_lanes_still_serve_their_neighbours_derivatives():
    text = "shader_type canvas_item; void fragment() { if (UV.x < 0.5) { discard; } COLOR = vec4(dFdx(UV.x * 3.0)); }"
    result = run(checked(text), "fragment", {"UV": np.float32([[0, 1, 0, 1], [0, 0, 1, 1]]), "COLOR": np.ones((4, 1))})
    assert result.discarded.tolist() == [True, False, True, False]
    assert (result.written["COLOR"] == 3).all()


@pytest.mark.parametrize("seed", range(4))
def test_the_size_of_a_batch_changes_nothing(seed, monkeypatch):
    program = checked(random_program(seed))
    inputs = {"FRAGCOORD": np.float32([np.arange(16) % 5, np.arange(16), [0] * 16, [1] * 16])}
    inputs["COLOR"] = np.ones((4, 1), np.float32)
    whole = run(program, "fragment", inputs).written["COLOR"]
    monkeypatch.setattr(interpreter, "BATCH", 4)
    assert np.array_equal(run(program, "fragment", inputs).written["COLOR"], whole)


def test_a_long_loop_that_ends_is_run_to_its_end():
    assert results("int s = 0; for (int i = 0; i < 300 + n; i++) { s++; } return s;") == (300 + LANES).tolist()


def test_an_endless_loop_is_stopped_on_one_quad(monkeypatch):
    widths = []
    monkeypatch.setitem(FUNCTIONS, "abs", lambda x: widths.append(x.shape[-1]) or np.abs(x))
    with pytest.raises(UnsupportedShaderError, match=r"test.gdshader:4:.*still running after 10,000 turns"):
        results("while (abs(n) == 777) { }\nreturn n;", lanes=np.arange(30000, dtype=np.int32))
    assert widths.count(30000) < 200 < widths.count(4)


def test_loops_within_loops_share_one_limit(monkeypatch):
    monkeypatch.setattr(machine, "MAX_STEPS", 1000)
    with pytest.raises(UnsupportedShaderError, match="1,000 loop turns and calls"):
        results("for (int i = 0; i < 40; i++) { for (int j = 0; j < 40; j++) { n++; } } return n;")


def test_too_large_a_variable_is_refused():
    with pytest.raises(UnsupportedShaderError, match="limit"):
        results("vec4 big[5000]; return n;")
