"""The gallery's cards, and their pictures."""

import hashlib
from pathlib import Path
from typing import Any

from toolkit import __version__
from toolkit.editor.workspace import Workspace
from toolkit.effects.manifest import DOMAINS
from toolkit.errors import ShaderkitError
from toolkit.presets.find import is_built_in
from toolkit.project import open_preset
from toolkit.watching import files_of, stamps

PICTURE = 528, 297


def cards(workspace: Workspace) -> list[dict[str, Any]]:
    """The project's come first, and the rest by their domains."""
    found: list[tuple[tuple[Any, ...], dict[str, Any]]] = []
    for name, file in workspace.presets().items():
        card: dict[str, Any] = {"name": name, "title": file.stem, "builtIn": is_built_in(file)}
        try:
            preset = open_preset(file)
        except ShaderkitError as error:
            found.append(((0,), card | {"effect": "", "description": "", "error": str(error)}))
            continue
        effect = preset.effect
        rank = (1, DOMAINS.index(effect.domain), effect.name, effect.style != "default") if preset.built_in else (0,)
        found.append((rank, card | {"effect": effect.name, "description": preset.description, "stamp": _stamp(file)}))
    return [card for _, card in sorted(found, key=lambda pair: pair[0])]


def _stamp(file: Path) -> str:
    """It changes whenever the picture may."""
    files = [file] if is_built_in(file) else [one for one in files_of([file]) if not one.is_dir()]
    return hashlib.sha256(repr((__version__, stamps(files))).encode()).hexdigest()[:16]


def picture(file: Path) -> bytes:
    """A WebP."""
    from toolkit.preview.job import painter
    from toolkit.preview.pictures import encode_frames

    return encode_frames([painter(open_preset(file), PICTURE)(0)], Path("picture.webp"))
