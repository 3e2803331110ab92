"""Programs that share their first sources are checked as if each had them to itself."""

import pytest

from tests.language.cases import diagnostics
from toolkit.language.hlsl import Prelude, check_hlsl
from toolkit.language.source import LocatedError, Source

SHARED = "#pragma target 3.5\n#define ONE 1.0\nfloat gain;\nfloat f(float x) { return x * gain; }\n"
PASS = """
    #pragma vertex main
    #undef ONE
    #define TWO 2.0
    typedef float2 Pair;
    struct Own { Pair pair; };
    static float kept = f(TWO);
    float extra;
    float f(Own own) { return own.pair.x + extra; }
    float main() { return f((Own)0); }
"""


def outcome(check, *arguments):
    try:
        return repr(check(*arguments))
    except LocatedError as error:
        return str(error)


@pytest.mark.parametrize(
    ("shared", "passes"),
    [
        (
            SHARED,
            [PASS, PASS, "float main() { return f(ONE); }", "float g() { return TWO; }", "Pair p;", "float gain;"],
        ),
        (SHARED, [PASS, "float g() { return extra; }", "float g() { return f(1, 2); }", ""]),
        ("float late();", ["float late() { return 1; }", "float late() { return 2; }", "float g() { return late(); }"]),
        ("float late(); float early() { return late(); }", ["float late() { return 1; }", ""]),
        ("float f() {", ["return 1; }", "}"]),
        ("float f() { return g(); }", ["float g() { return 1; }", "#error first"]),
    ],
)
def test_no_pass_sees_what_another_declared(shared, passes):
    first = Source("shared", shared)
    prelude = Prelude([first], {}, None)
    for last in (Source("pass", text) for text in passes):
        assert outcome(prelude.check, last) == outcome(check_hlsl, [first, last])


def test_a_mistake_has_the_same_words_on_either_side():
    for text, _ in diagnostics("hlsl").values():
        sources = [Source("wrong", text), Source("right", "float unused;")]
        for first, last in (sources, sources[::-1]):
            assert outcome(Prelude([first], {}, None).check, last) == outcome(check_hlsl, [first, last])


def test_passes_share_the_functions():
    prelude = Prelude([Source("shared", SHARED)], {}, None)
    one, other = (prelude.check(Source(name, f"float {name};")) for name in "ab")
    assert one.functions["f"] is other.functions["f"]
