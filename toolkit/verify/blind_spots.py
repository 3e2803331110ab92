"""The places in a hand-edited shader where a mistake would not show in any trial."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from toolkit.errors import Problem
from toolkit.language.flow import unset_reads
from toolkit.language.lexer import code_tokens
from toolkit.language.source import Source, Span
from toolkit.targets.base import Export
from toolkit.verify.blame import Edit, Texts
from toolkit.verify.coverage import Coverage

# Godot's words that the emulator has one reading of, or none, by the word and the one that must follow it.
UNHEEDED = {
    ("CURRENT_RENDERER", None): "the code depends on the renderer, and only one is tried",
    ("stencil_mode", None): "the stencil buffer is not drawn",
    ("instance", "uniform"): "an instance uniform takes its value from the node, not from the material",
}
# Lines that run, but whose results only an engine's lighting, lightmapper, shadows or depth test use.
FOR_LIGHTING = re.compile(
    r"LightmapUV|LightmapST|NEAR_CLIP|UnityMeta|FogFactor|VertexLighting|\((Surface|Input)Data\)|_LightPosition"
    r"|SHADOW_MODULATE|MODEL_NORMAL_MATRIX|\bhair\b|step\((canvas\.)?meter"
)


def lighting_edits(export: Export, edits: list[Edit]) -> list[Problem]:
    paths = {path.name: path for path in export.sources}
    touched = (edit for edit in edits if not edit.renames and FOR_LIGHTING.search(edit.was + edit.now))
    return [
        Problem(paths[edit.file], "this line feeds the engine's lighting or depth", line=edit.line) for edit in touched
    ]


def unset_problems(export: Export, coverage: Coverage) -> list[Problem]:
    """The emulator reads 0 from what has not been set, and a GPU anything."""
    files = {str(path) for path in export.sources}
    reads = (read for function in coverage.functions for read in unset_reads(function.body, set()))
    places = {(span.file, span.line): name for span, name in reads if span.file in files}
    cause, hint = "'{}' is used here, but may not have been set.", "Give it a value first."
    return [
        Problem(Path(file), cause.format(places[file, line]), hint, line, "shader") for file, line in sorted(places)
    ]


def blind_spots(export: Export, texts: Texts, coverage: Coverage, built: Texts) -> list[Problem]:
    """`built` is the shader as it is exported, which is taken to have no blind spots."""
    known = {token.text for name, text in built.items() for token in code_tokens(Source(name, text))}
    files = {str(path): path for path in export.sources}

    def is_ours(span: Span) -> bool:
        """It is neither in a stand-in for an engine's include, nor in an accepted text that was drawn meanwhile."""
        return span.file in files and span.source.text in texts[files[span.file].name]

    spots = [
        Problem(fact.file, f"it {fact.message}, which is not drawn", line=fact.line)
        for fact in export.unemulated
        if fact.message.startswith(("writes ", "defines ")) and fact.message.split()[-1].strip("()") not in known
    ]
    outputs = {fact.message.split()[-1] for fact in export.unemulated}
    for span in sorted(coverage.inputs, key=lambda span: (span.file, span.line, span.start)):
        if is_ours(span) and span.text not in known | outputs:
            known.add(span.text)
            spots.append(Problem(files[span.file], f"the trials are not made to vary '{span.text}'", line=span.line))
    # Some exported code is for nodes that no trial has. It can hide a mistake only once it has been edited.
    exported = {line.strip() for text in built.values() for line in text.splitlines()}
    for span in filter(is_ours, coverage.unreached()):
        text = span.source.text
        lines = (text[: span.start].rpartition("\n")[2] + span.text + text[span.end :].partition("\n")[0]).splitlines()
        if not exported.issuperset(map(str.strip, lines)):
            spots.append(Problem(files[span.file], "no trial reaches this code", line=span.line))
    return spots + [spot for path in export.sources for spot in _unheeded(path, texts[path.name], exported)]


def _unheeded(path: Path, text: str, exported: set[str]) -> Iterator[Problem]:
    for word, after in pairwise(code_tokens(Source(path.name, text))):
        message = UNHEEDED.get((word.text, None)) or UNHEEDED.get((word.text, after.text))
        if message and text.split("\n")[word.span.line - 1].strip() not in exported:
            yield Problem(path, message, line=word.span.line)
