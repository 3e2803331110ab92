"""Reads the table of what each renderer refuses. Its first lines explain it."""

import re
from typing import NamedTuple

from tests.language.cases import HERE

DRIVERS = {"gl": ["gl_compatibility"], "all": ["gl_compatibility", "mobile", "forward_plus"]}
CHOICE = re.compile(r"<<(.*?)\|(.*?)>>")


class Case(NamedTuple):
    fatal: dict  # by driver
    place: str
    sign: str
    wrong: str
    mended: str | None


def _cases():
    _, *parts = re.split(r"^== (.*)\n", (HERE / "godot4_renderers.txt").read_text(encoding="ascii"), flags=re.M)
    for heading, body in zip(parts[::2], parts[1::2], strict=True):
        verdicts, place, sign = heading.split(" | ")
        fatal = {
            driver: verdict == "error"
            for verdict, *names in map(str.split, verdicts.split(","))
            for name in names
            for driver in DRIVERS.get(name, [name])
        }
        wrong, mended = (f"shader_type {CHOICE.sub(side, body)}" for side in (r"\1", r"\2"))
        yield Case(fatal, place, sign, wrong, mended if mended != wrong else None)


CASES = list(_cases())
