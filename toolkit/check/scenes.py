"""Reads the shaders and materials in a .tscn or .tres file."""

import re
from codecs import BOM_UTF8
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from toolkit.errors import ShaderkitError, Status
from toolkit.files.text import read_bytes
from toolkit.language.godot import plain_line_ends
from toolkit.language.source import Source
from toolkit.targets.godot.resources import CALL, VECTORS, Entry, Reference, Section, parse_resource, unescaped

MAX_BYTES = 512 << 20
MATERIAL = re.compile(r"\w*Material(?:3D)?")
WORN = re.compile(r'material(?:_over\w+)?(?:/\d+)? *= *((?:Ext|Sub)Resource)\s*\(\s*"?([^")\s]*)')  # by a node
PARAMETER = re.compile(r"(?:shader_parameter|shader_param|shader_uniform|param)/(.*)")
KINDS = {"ext_resource": "ExtResource", "sub_resource": "SubResource"}
MAIN = Reference("", "")  # stands for what a .tres file is


class UnloadableError(ShaderkitError):
    """Godot cannot load the file."""

    status = Status.FAILED
    code = "resource"


@dataclass(frozen=True, repr=False)
class Quoted(Source):
    """A shader that stands in a string."""

    written: str = ""

    @cached_property
    def line_ends(self) -> list[int]:
        """Those of the file, where an escaped one is none."""
        return [end - 1 for end in accumulate(len(unescaped(line)) + 1 for line in self.written.split("\n")[:-1])]


@dataclass(frozen=True, eq=False)
class SceneFile:
    path: Path
    parts: dict[Reference, Section]  # its resources, each with a type
    undeclared: dict[Reference, int] = field(default_factory=dict)  # the line of each material that only a node names

    def typed(self, pattern: str | re.Pattern[str]) -> dict[Reference, Section]:
        return {key: part for key, part in self.parts.items() if re.fullmatch(pattern, part.attributes.get("type", ""))}

    def source(self, key: Reference) -> Source | None:
        """The text of an embedded shader. A visual shader has none: Godot makes it anew from the graph."""
        part = self.parts.get(key)
        if not (part and part.attributes.get("type") == "Shader" and (code := part.entries.get("code"))):
            return None
        written = code.text[1:-1]
        return Quoted(str(self.path), unescaped(written), code.line, written)


def read_scene(path: Path, always: bool = False) -> SceneFile:
    """Most scenes have no shader or material, and those are not parsed. Nodes are only searched, for speed."""
    data = read_bytes(path, MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ShaderkitError(f"larger than the limit of {MAX_BYTES >> 20} MiB for a scene.", file=path)
    is_wide = b"\0" in data[:4]  # UTF-16, which would hide the words
    if not (always or is_wide or b"aterial" in data or b"Shader" in data):
        return SceneFile(path, {})
    if data.startswith(BOM_UTF8) or is_wide:
        cause = "starts with a byte-order mark or is UTF-16, and Godot can read neither."
        raise UnloadableError(cause, "Save it as plain UTF-8.", path, 1)
    text = plain_line_ends(data.decode(errors="replace"))  # Godot, too, reads on past bytes that are not UTF-8
    try:
        resource = parse_resource(text, path, until="" if "\n<<<<<<<" in text else "node")
    except ShaderkitError as error:
        raise UnloadableError(error.cause, error.hint, path, error.line) from None
    _, *sections = resource.sections
    if not (sections and sections[0].tag in ("gd_scene", "gd_resource")):
        raise UnloadableError("does not start with [gd_scene] or [gd_resource].", "Restore it.", path, 1)
    parts = {}
    for part in sections:
        if part.tag in KINDS:
            parts[Reference(KINDS[part.tag], part.attributes.get("id", ""))] = part
        elif part.tag == "resource":
            parts[MAIN] = Section(part.tag, sections[0].attributes, part.line, part.start, part.entries)
    for part in parts.values():
        _check_spelling(part, path)
    worn = {Reference(found[1], found[2]): found.start() for found in WORN.finditer(text, resource.end)}
    return SceneFile(path, parts, {key: text.count("\n", 0, at) + 1 for key, at in worn.items() if key not in parts})


def _check_spelling(part: Section, path: Path) -> None:
    """What people get wrong when they write a material by hand."""
    if part.tag == "ext_resource" and (lacking := sorted({"id", "path", "type"} - part.attributes.keys())):
        raise UnloadableError(f"this heading has no {lacking[0]}, which Godot needs.", "Add it.", path, part.line)
    for entry in part.entries.values() if MATERIAL.fullmatch(part.attributes.get("type", "")) else ():
        call = CALL.fullmatch(entry.text)
        if call and call[2].count(",") + 1 != VECTORS.get(call[1], call[2].count(",") + 1):
            raise UnloadableError(f"a {call[1]} needs {VECTORS[call[1]]} numbers.", "", path, entry.line)
        if re.fullmatch(r"\.\d+", entry.text):
            raise UnloadableError(f"Godot cannot read {entry.text}.", f"Write 0{entry.text}.", path, entry.line)


def parameters(material: Section) -> dict[str, Entry]:
    """The values that a ShaderMaterial holds, by uniform. Godot writes null for one that is left at its default."""
    found = ((PARAMETER.fullmatch(key), entry) for key, entry in material.entries.items())
    return {name[1]: entry for name, entry in found if name and entry.text != "null"}
