"""The file in which `--accept` records a hand edit.

It holds the shader's text, and the expected picture is drawn from that afresh. Stored pixels would hold for one set of
values, scenes and rounding only; the text gives the picture for any.
"""

import json
from collections.abc import Mapping
from pathlib import Path

from toolkit.errors import ShaderkitError
from toolkit.files.text import read_text

FORMAT = 1
ABOUT = "The hand-edited shader whose picture `shaderkit verify` expects. Commit this file; --accept rewrites it."


class DamagedError(ShaderkitError):
    """Unlike a newer file, a damaged one may be written over."""


def encode_accepted(texts: Mapping[str, str]) -> bytes:
    """One line of the file for each line of shader, so that a review shows what was accepted."""
    sources = {name: text.split("\n") for name, text in sorted(texts.items())}
    return (json.dumps({"format": FORMAT, "about": ABOUT, "sources": sources}, indent=1) + "\n").encode()


def read_accepted(path: Path) -> dict[str, str]:
    """The shader and its includes, by file name."""
    try:
        stored = json.loads(read_text(path))
    except (ValueError, RecursionError):
        stored = None
    match stored:
        case {"format": int(version)} if version > FORMAT:
            raise ShaderkitError(
                f"has format {version}, but this shaderkit reads {FORMAT}.", "Upgrade shaderkit.", path
            )
        case {"format": 1, "sources": dict(sources)} if sources and all(map(_is_lines, sources.values())):
            return {name: "\n".join(lines) for name, lines in sources.items()}
    raise damaged(path)


def damaged(path: Path) -> DamagedError:
    return DamagedError("damaged, perhaps by a merge.", "Restore it, or run `shaderkit verify --accept` again.", path)


def _is_lines(lines: object) -> bool:
    return isinstance(lines, list) and all(isinstance(line, str) for line in lines)
