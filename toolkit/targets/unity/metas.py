"""The .meta file beside each asset: its GUID and its import settings."""

import re
from collections.abc import Collection, Iterable
from hashlib import sha256
from pathlib import Path

from toolkit.effects.effect import Map
from toolkit.effects.templates import fill, template
from toolkit.files.text import read_text
from toolkit.targets.detect import project_root

INCLUDE_IMPORTER = "ShaderIncludeImporter:\n  externalObjects: {}"
PLAIN_IMPORTERS = {
    ".shader": "ShaderImporter:\n  externalObjects: {}\n  defaultTextures: []\n  nonModifiableTextures: []",
    ".cginc": INCLUDE_IMPORTER,
    ".hlsl": INCLUDE_IMPORTER,
    ".mat": "NativeFormatImporter:\n  externalObjects: {}\n  mainObjectFileID: 2100000",
    ".prefab": "PrefabImporter:\n  externalObjects: {}",
    ".cs": "MonoImporter:\n  externalObjects: {}\n  serializedVersion: 2\n  defaultReferences: []\n  executionOrder: 0",
    ".json": "TextScriptImporter:\n  externalObjects: {}",
}


def meta_path(asset: Path) -> Path:
    return Path(f"{asset}.meta")


def meta_text(guid: str, importer: str) -> str:
    return fill(template("unity", "asset.meta"), guid=guid, importer=importer)


def texture_importer(image: Map) -> str:
    """Any size is kept. Noise and masks are not compressed: blocks would show in ripples and in the snow's edge."""
    return fill(
        template("unity", "texture.importer"),
        mipmaps=int(image.mipmaps),
        srgb=int(image.srgb),
        filter=0 if image.nearest else 2 if image.mipmaps else 1,
        aniso=4 if image.mipmaps else 1,
        wrap=int(not image.repeat),
        alpha=int(image.kind == "color"),
        type=int(image.kind == "normal"),
        compression=0 if image.kind == "data" else 2,
    )


def guid_in(meta: str) -> str | None:
    found = re.search(r"^guid: *([0-9a-fA-F]{32})\s*$", meta, re.MULTILINE)
    return found[1].lower() if found else None


def is_unitys_own(guid: str) -> bool:
    """The assets that come with the editor have GUIDs of nearly all zeros, and no file in a project."""
    return guid.startswith("0" * 16)


def guid_of(asset: Path) -> str | None:
    meta = meta_path(asset)
    return guid_in(read_text(meta)) if meta.is_file() else None


def folder_guids(folder: Path, names: Collection[str], seed: str) -> dict[str, str]:
    """Each file's GUID, or a new one that follows from the seed. A file that was moved away has taken its own along."""
    guids = {name: guid for name in names if (guid := guid_of(folder / name))}
    while missing := [name for name in names if name not in guids]:
        offered = {name: sha256(f"{seed} {name}".encode()).hexdigest()[:32] for name in missing}
        taken = locate(offered.values(), folder)
        guids |= {name: guid for name, guid in offered.items() if guid not in taken}
        seed += "+"
    return guids


def locate(guids: Iterable[str], folder: Path) -> dict[str, Path]:
    """The assets that have these GUIDs: in the folder, or else anywhere in the Unity project around it."""
    wanted, found = set(guids), dict[str, Path]()
    root = project_root(folder)
    elsewhere = [(root / part).rglob("*.meta") for part in ("Assets", "Packages")] if root else []
    for metas in (sorted(folder.glob("*.meta")), *elsewhere):
        for meta in metas:
            if len(found) == len(wanted):
                return found
            if (asset := meta.with_suffix("")).is_file():
                with meta.open(encoding="utf-8", errors="replace") as file:
                    guid = guid_in(file.read(256))  # a model's .meta can run to megabytes
                if guid in wanted:
                    found.setdefault(guid, asset)
    return found
