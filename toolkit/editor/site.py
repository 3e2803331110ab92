"""The gallery as a static site. A browser lets a page on disk load neither modules nor data, so both go in scripts."""

import json
import re
from base64 import b64encode
from pathlib import Path
from typing import Any

from zlib_ng import zlib_ng

from toolkit.editor import gallery
from toolkit.editor.blobs import Blob, as_json, blob
from toolkit.editor.controls import describe
from toolkit.editor.drafts import open_draft
from toolkit.editor.pieces import Pieces
from toolkit.editor.stage import make_stage
from toolkit.editor.workspace import PAGE, Workspace
from toolkit.errors import ShaderkitError, warn
from toolkit.files.atomic import remove_file, write_files
from toolkit.files.text import read_bytes
from toolkit.paths import relative
from toolkit.presets.find import is_path
from toolkit.project import preset_folder, project_home
from toolkit.workers import Progress

LARGEST = 512  # a side of a map, to keep the site small
MARK = '<meta name="generator" content="shaderkit">'
OURS = re.compile(r"[0-9a-f]{24}\.(js|webp)")


def export_site(preset: str | Path | None, folder: Path, progress: Progress) -> Path:
    """Gives its index.html. An earlier export is replaced, and nothing else."""
    index = folder / "index.html"
    if not (index.is_file() and MARK.encode() in read_bytes(index)) and (folder.is_file() or any(folder.glob("[!.]*"))):
        raise ShaderkitError("holds something other than an exported gallery.", "Name a new or empty folder.", folder)
    workspace = Workspace(project_home(), folder.resolve() / "no drops")
    only = workspace.admit(preset) if preset else None
    cards = [card for card in gallery.cards(workspace) if only in (None, card["name"])]
    blobs: dict[str, Blob] = {}
    files: dict[Path, bytes] = {folder / ".gdignore": b""}  # or Godot would import its pictures
    listed = []
    for number, card in enumerate(cards):
        try:
            data, picture = _preset(workspace, card["name"], blobs), gallery.picture(workspace.preset(card["name"]))
        except ShaderkitError as error:
            if only:
                raise
            warn(f"{card['name']} is left out. {error}")
            continue
        blobs[data.name], place = data, f"data/{blob(picture).name}.webp"
        files[folder / place] = picture
        listed.append(card | {"data": data.name, "picture": place, "stamp": ""})
        progress((number + 1) / len(cards))
    for name, each in blobs.items():
        packed = b64encode(zlib_ng.compress(each.data, 4)).decode()
        files[folder / "data" / f"{name}.js"] = f'document.currentScript.packed = "{packed}";\n'.encode()
    files |= {folder / name: (PAGE / name).read_bytes() for name in ("style.css", "icon.svg")}
    write_files(files | {index: _index({"name": workspace.root.name, "cards": listed})})
    for old in folder.glob("data/*"):
        if OURS.fullmatch(old.name) and old not in files:
            remove_file(old)
    return index


def _preset(workspace: Workspace, name: str, blobs: dict[str, Blob]) -> Blob:
    """With only the controls that need no server, and so no names of files."""
    draft = open_draft(workspace, name, {})
    look = describe(workspace, draft)
    controls = [one for one in look["controls"] if one["key"] in draft.preset.values]
    look["controls"] = [one for one in controls if not one["remakes"] or one["kind"] == "direction"]
    values = {key: value for key, value in look["saved"].items() if key in draft.preset.values}
    look |= {"saved": values, "parent": values, "parentName": look["title"], "file": "", "implied": {}}
    look["reference"] = relative(draft.saved.file, preset_folder()) if is_path(name) else name
    stage = make_stage(draft, None, Pieces(lambda *_: None), LARGEST)
    return blob(as_json({"look": look, "stage": stage}, blobs).encode())


def _index(site: dict[str, Any]) -> bytes:
    def address(module: Path) -> str:
        text = module.read_text(encoding="utf-8").replace('from "./', 'from "shaderkit/')
        return f"data:text/javascript;base64,{b64encode(text.encode()).decode()}"

    imports = {"imports": {f"shaderkit/{module.name}": address(module) for module in sorted(PAGE.glob("*.js"))}}
    listing = json.dumps(site).replace("<", "\\u003c")  # so that no description can end its script
    scripts = f"""{MARK}
<script type="application/json" id="site">{listing}</script>
<script type="importmap">{json.dumps(imports)}</script>
<script type="module">import "shaderkit/main.js";</script>"""
    page = (PAGE / "index.html").read_text(encoding="utf-8")
    return page.replace('<script type="module" src="main.js"></script>', scripts).encode()
