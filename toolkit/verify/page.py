"""Verdicts as one HTML page that needs no other file, and runs no script."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template

import numpy as np

from toolkit.arrays import Floats
from toolkit.errors import Problem, Status, worst
from toolkit.files.png import encode_png
from toolkit.parameters import Value
from toolkit.verify.compare import BOUND, Comparison, Pictures
from toolkit.verify.outputs import summary
from toolkit.verify.results import NOT_CHECKED, Verification, word
from toolkit.words import printable

# The difference picture's colours, on a scale of powers of ten from the bound up.
HEAT = np.array([(0.05, 0.06, 0.09), (0.16, 0.3, 0.75), (0.85, 0.2, 0.45), (1, 0.65, 0.15), (1, 1, 0.85)])
HEAT_STOPS = np.log10([BOUND / 10, BOUND, 0.01, 0.1, 1])
AGAINST = {"model": "against the model", "effect": "against its effect", "accepted": "against what was accepted"}


def as_html(verdicts: Sequence[Verification]) -> bytes:
    ordered = sorted(verdicts, key=lambda verdict: verdict.status == Status.PASSED)
    template = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return template.substitute(
        status=word(worst(verdict.status for verdict in verdicts)),
        summary=summary(verdicts),
        folders="\n".join(_folder(verdict, index == 0) for index, verdict in enumerate(ordered)),
        not_checked=NOT_CHECKED,
        heat=", ".join(f"rgb({red} {green} {blue})" for red, green, blue in np.rint(HEAT * 255).astype(int)),
    ).encode()


def _text(tag: str, text: object, kind: str = "") -> str:
    """The only way by which a user's words reach the page."""
    return _node(tag, [escape(printable(str(text)))], kind)


def _node(tag: str, parts: Iterable[str], kind: str = "", flag: str = "") -> str:
    """An element, or nothing if it would be empty."""
    inside = "".join(parts)
    attributes = (f' class="{kind}"' if kind else "") + (f" {flag}" if flag else "")
    return f"<{tag}{attributes}>{inside}</{tag}>" if inside else ""


def _folder(verdict: Verification, first: bool) -> str:
    against = AGAINST.get(verdict.reference)
    tuned = f"{len(verdict.tuned)} tuned" if verdict.tuned else ""
    facts = " \u00b7 ".join(filter(None, [tuned, verdict.target, verdict.effect, against]))
    head = [_text("b", word(verdict.status), "badge"), _text("h2", verdict.path), _text("span", facts, "dim")]
    body = [
        *map(_problem, verdict.problems),
        _listing("Tuned away from the preset", verdict.tuned),
        _listing("Notes", verdict.notes),
        *(_pictures(each, each.pictures, not verdict.effect) for each in verdict.comparisons if each.pictures),
        _fold(f"Trials ({verdict.trials})", _trials(verdict.comparisons)),
        _fold(
            "In the shader, but not drawn here", _node("ul", (_text("li", message) for message in verdict.unemulated))
        ),
    ]
    opened = "open" if first or verdict.problems else ""
    return _node("details", [_node("summary", head), _node("div", body)], f"folder {word(verdict.status)}", opened)


def _problem(problem: Problem) -> str:
    lines = (_text("span", line, line[:3] if line[:4] in ("was:", "now:") else "") for line in problem.details)
    words = (_text("kbd" if index % 2 else "span", part) for index, part in enumerate(problem.message.split("`")))
    return _node("div", [_text("code", problem.place), _node("p", words), _node("pre", lines)], "problem")


def _listing(title: str, items: Sequence[object]) -> str:
    return _text("h3", title) + _node("ul", (_text("li", item) for item in items)) if items else ""


def _fold(title: str, body: str) -> str:
    return _node("details", [_text("summary", title), body]) if body else ""


def _trials(comparisons: Sequence[Comparison]) -> str:
    def row(each: Comparison) -> str:
        cells = each.trial, each.way, f"{each.largest:.5f}", each.excused, each.wrong
        return _node("tr", (_text("td", cell) for cell in cells), "" if each.passed else "wrong")

    titles = "Trial", "Run as", "Largest difference", "Pixels put down to rounding", "Wrong pixels"
    head = _node("tr", (_text("th", title) for title in titles))
    return _node("table", [head, *map(row, comparisons)]) if comparisons else ""


def _pictures(comparison: Comparison, pictures: Pictures, is_material: bool) -> str:
    figures, (first, second) = [], ("Before:", "After:") if is_material else ("Expected", "Actual")
    for name in (not comparison.passed and comparison.differing[:3]) or list(pictures.expected)[:2]:
        figures += [
            _figure(f"{first} {name}", _visible(name, pictures.expected[name], pictures.expected[name])),
            _figure(f"{second} {name}", _visible(name, pictures.actual[name], pictures.expected[name])),
            _figure(f"Difference in {name}", _heat(pictures.errors[name])),
        ]
    values = (_text("li", f"{name} = {_brief(value)}") for name, value in comparison.values.items())
    heading = _text("h3", " \u00b7 ".join(filter(None, [f"Trial '{comparison.trial}'", comparison.way])))
    return heading + _node("div", figures, "pictures") + _fold("Values in this trial", _node("ul", values, "values"))


def _brief(value: Value) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_brief, value))
    return f"{value:.4g}" if isinstance(value, float) else str(value).lower()


def _figure(caption: str, picture: Floats) -> str:
    data = b64encode(encode_png(np.clip(picture, 0, 1))).decode()
    return _node("figure", [f'<img alt="{caption}" src="data:image/png;base64,{data}">', _text("figcaption", caption)])


@np.errstate(all="ignore")
def _visible(name: str, output: Floats, expected: Floats) -> Floats:
    """An output as colours. What is not finite is magenta."""
    drawn = np.any(output != 0, axis=-1, keepdims=True)
    if name == "normal":
        output = drawn * (0.5 + 0.5 * output)
    elif name == "position":
        centre = np.nanmean(expected, axis=(0, 1), where=np.any(expected != 0, axis=-1, keepdims=True))
        output = drawn * (0.5 + (output - centre) / 3)
    return np.where(np.isfinite(output).all(-1, keepdims=True), output, (1.0, 0.0, 1.0))


def _heat(errors: Floats) -> Floats:
    decades = np.log10(np.maximum(np.nan_to_num(errors, nan=1), 1e-9))
    return np.dstack([np.interp(decades, HEAT_STOPS, channel) for channel in HEAT.T])
