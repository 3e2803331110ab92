"""Godot's text format, shared by materials, import settings and project.godot."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from toolkit.errors import ShaderkitError
from toolkit.files.text import read_text

STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U0[0-9a-fA-F]{5}|.)", re.DOTALL)
CONTROLS = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r"}
BLANK = re.compile(r"(?:\s|[;#][^\n]*)*+")
HEADING = re.compile(rf'\[([\w./]+)((?:{STRING}|\[[^\]\n]*\]|[^\]"\n])*+)\]')
ATTRIBUTE = re.compile(rf"(\w+)\s*=\s*({STRING}|\w+\([^)]*\)|\S+)")
KEY = re.compile(rf'({STRING}|[^\s="\[\]]+)[ \t]*=[ \t]*')
# A run of numbers is one part, since an embedded mesh has megabytes of them.
VALUE_PART = re.compile(rf'{STRING}|[^"()\[\]{{}};\n]++|[^"]')
REFERENCE = re.compile(rf'{STRING}|\b((?:Ext|Sub)Resource)\s*\(\s*"?([^")\s]*)')
NUMBER = re.compile(r"(?<![\w.])(-?\d+\.?\d*(?:e[-+]?\d+)?|-?\.\d+|true|false|inf_neg|-?inf|nan)(?!\w)")
WORDS = {"true": "1", "false": "0", "inf_neg": "-inf"}
CALL = re.compile(r"(\w+)\s*\((.*)\)", re.DOTALL)
VECTORS = {"Vector2": 2, "Vector3": 3, "Vector4": 4, "Color": 4, "Plane": 4, "Quaternion": 4, "Quat": 4, "Rect2": 4}
VECTORS |= {"Transform": 12, "Transform3D": 12}


class Reference(NamedTuple):
    kind: str  # ExtResource or SubResource
    id: str


Variant = None | bool | float | str | tuple[float, ...] | Reference


@dataclass(frozen=True)
class Entry:
    text: str  # the value as written
    line: int
    start: int  # of the key in the file's text
    end: int  # of the value

    @property
    def value(self) -> Variant:
        """What the text stands for. Text of a kind that no effect uses stands for itself."""
        keywords = {"null": None, "true": True, "false": False}
        if self.text in keywords:
            return keywords[self.text]
        call = CALL.fullmatch(self.text)
        if call and call[1] in ("ExtResource", "SubResource"):
            return Reference(call[1], _unquoted(call[2].strip()))
        try:
            if call and call[2].count(",") + 1 == VECTORS.get(call[1]):
                return tuple(map(float, call[2].split(",")))
            return float(self.text)
        except ValueError:
            return _unquoted(self.text)

    @property
    def numbers(self) -> tuple[float, ...]:
        """All that it holds, in the order written, whatever their type."""
        return tuple(float(WORDS.get(found, found)) for found in NUMBER.findall(self.text))

    @property
    def references(self) -> list[Reference]:
        """Those in an array or a dictionary too."""
        found = REFERENCE.findall(self.text) if "Resource" in self.text else []
        return [Reference(kind, id) for kind, id in found if kind]


@dataclass(frozen=True)
class Section:
    tag: str
    attributes: dict[str, str]
    line: int
    start: int
    entries: dict[str, Entry] = field(default_factory=dict)


@dataclass(frozen=True)
class Resource:
    text: str
    sections: tuple[Section, ...]  # the first has no tag, and holds what comes before any heading
    end: int  # of what was parsed

    def entries(self, tag: str) -> dict[str, Entry]:
        return {key: entry for part in self.sections if part.tag == tag for key, entry in part.entries.items()}

    def external(self, value: Variant) -> Section | None:
        """The heading that names the file behind a reference."""
        headings = (part for part in self.sections if part.tag == "ext_resource")
        return next(
            (part for part in headings if value == Reference("ExtResource", part.attributes.get("id", ""))), None
        )


def read_resource(path: Path) -> Resource:
    return parse_resource(read_text(path), path)


def parse_resource(text: str, path: Path, until: str = "") -> Resource:
    """`until` is the tag of the first heading that is not needed."""
    sections = [Section("", {}, 1, 0)]
    at, counted, line = 0, 0, 1
    while (blank := BLANK.match(text, at)) and (start := blank.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        if heading := HEADING.match(text, start):
            if heading[1] == until:
                return Resource(text, tuple(sections), start)
            attributes = {name: _unquoted(value) for name, value in ATTRIBUTE.findall(heading[2])}
            sections.append(Section(heading[1], attributes, line, start))
            at = heading.end()
        elif (key := KEY.match(text, start)) and (end := _value_end(text, key.end())) > key.end():
            sections[-1].entries[_unquoted(key[1])] = Entry(text[key.end() : end].strip(), line, start, end)
            at = end
        else:
            cause = (
                "a merge conflict is not resolved" if text.startswith("<<<<<<<", start) else "Godot cannot read this"
            )
            raise ShaderkitError(f"{cause}.", "Each line must be a [heading] or key = value.", path, line)
    return Resource(text, tuple(sections), len(text))


def _value_end(text: str, at: int) -> int:
    """A value runs to the end of the line on which its brackets and quotes close. If they never do, 0."""
    depth = 0
    while (part := VALUE_PART.match(text, at)) and (depth or part[0] not in "\n;"):
        depth += (part[0] in ("(", "[", "{")) - (part[0] in (")", "]", "}"))
        at = part.end()
    return 0 if depth or text.startswith('"', at) else at


def _unquoted(text: str) -> str:
    return unescaped(text[1:-1]) if text[:1] == '"' and re.fullmatch(STRING, text) else text


def unescaped(text: str) -> str:
    return ESCAPE.sub(
        lambda found: chr(int(found[1][1:], 16)) if found[1][1:] else CONTROLS.get(found[1], found[1]), text
    )
