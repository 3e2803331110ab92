"""What would keep a prefab from drawing in Unity: its references, and a sprite's import settings."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from toolkit.errors import Problem
from toolkit.files.text import read_text
from toolkit.targets.unity.documents import branch, line_of, load
from toolkit.targets.unity.metas import guid_of, is_unitys_own, locate, meta_path
from toolkit.targets.unity.prefabs import SPRITE, SPRITE_SHAPE

MATERIAL_ID, SPRITE_ID = "2100000", "21300000"
UNITYS_SQUARE = "311925a002f4447b3a28927169b83ea6"  # it lies in the package cache, which no repository holds
OBJECT = re.compile(r"^--- !u!.*\n((?:(?!--- ).*\n?)*)", re.MULTILINE)


def prefab_problems(prefab: Path, material: Path, needs_script: bool) -> Iterator[Problem]:
    """Only components with the folder's material are looked at. Whatever else is in the prefab is the user's."""
    if not prefab.is_file() or (guid := guid_of(material)) is None:  # a lost GUID is reported with its .meta
        return
    text, used = read_text(prefab), False
    for part in OBJECT.finditer(text):
        before = text.count("\n", 0, part.start(1))
        for kind, body in load(part[1], prefab, before + 1).items():
            if (MATERIAL_ID, guid) in map(_target, branch(body, "m_Materials") or ()):
                used = True
                if kind == "SpriteRenderer":
                    yield from _sprite(body.get("m_Sprite"), prefab, before + (line_of(part[1], "m_Sprite") or 0))
            elif _target(branch(body, "material")) == (MATERIAL_ID, guid):  # an overlay's component
                used = True
                for key in ("m_Script", "heightShader", "flakeShader"):
                    if not locate([_target(body.get(key))[1]], prefab.parent):
                        line = before + (line_of(part[1], key) or 0)
                        yield Problem(prefab, f"its {key} refers to no file.", "Delete the prefab and build.", line)
            elif needs_script and kind == "MonoBehaviour":
                needs_script = not locate([_target(body.get("m_Script"))[1]], prefab.parent)
    if needs_script:
        yield Problem(prefab, "has lost its script, so it is only scenery.", "Delete the prefab and build.")
    if not used:
        message = f"no renderer has the material {material.name}. Assign it again, or delete the prefab and build."
        yield Problem(prefab, message, line=line_of(text, "m_Materials"))


def _target(reference: Any) -> tuple[str, str]:
    """The object's number within its file, and that file's GUID."""
    return str(branch(reference, "fileID") or 0), str(branch(reference, "guid") or "").lower()


def _sprite(reference: Any, prefab: Path, line: int) -> Iterator[Problem]:
    (number, guid), ours = _target(reference), prefab.with_name(SPRITE)
    is_ours = ours.is_file() and guid == guid_of(ours)
    if number == "0" or not guid or (is_ours and number != SPRITE_ID):
        yield Problem(prefab, "has no sprite, so it draws nothing.", f"Assign {SPRITE}.", line)
    elif is_ours:
        yield from _shape(meta_path(ours))
    elif not (is_unitys_own(guid) or guid == UNITYS_SQUARE or locate([guid], prefab.parent)):
        message = f"its sprite has the guid {guid}, whose file is missing. Restore it, or build and assign {SPRITE}."
        yield Problem(prefab, message, line=line)


def _shape(meta: Path) -> Iterator[Problem]:
    text = read_text(meta)
    importer = load(text, meta).get("TextureImporter")
    for key, (value, mend) in SPRITE_SHAPE.items():
        if branch(importer, key) != str(value):
            message = f"is set wrongly: the shader needs one sprite, one unit across and centred. Set {mend}."
            yield Problem(meta, message, line=line_of(text, key))
