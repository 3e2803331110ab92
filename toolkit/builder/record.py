"""shaderkit.json: what a folder was built from and what was written, so that the folder needs nothing outside it."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from toolkit.effects.effect import Effect
from toolkit.effects.find import find_effect
from toolkit.effects.manifest import read_effect
from toolkit.errors import ShaderkitError, unknown
from toolkit.files.text import read_text
from toolkit.files.toml import check_format
from toolkit.language.source import Source
from toolkit.parameters import Values
from toolkit.paths import check_name, is_plain
from toolkit.presets.values import unbounded
from toolkit.targets import TARGETS

RECORD = "shaderkit.json"
# Godot and Unity both pass over names that start with a dot.
ACCEPTED = ".shaderkit-accepted.json"  # the hand edits that `verify --accept` has approved
UNFINISHED = ".shaderkit-unfinished.json"  # while a build moves its files in: the records that they may belong to
FORMAT = 1
MESH = "mesh"
MERGE = re.compile(r"^<{7}.*\n((?s:.*?))(?:^\|{7}(?s:.*?))?^={7}\n((?s:.*?))^>{7}.*\n?", re.MULTILINE)  # ours, theirs
ENGINE_CACHES = ("Library", "Temp")  # Unity's; Godot's start with a dot


@dataclass(frozen=True)
class Made:
    """A file that is slow to make, with hashes of what went into it and of the code that made it."""

    file: str
    recipe: str
    generator: str


@dataclass(frozen=True)
class BakeSummary:
    """What a rebuild needs to know of a bake in order to skip it."""

    values: Values  # the parameters that make a material read its mask
    bounds: tuple[float, ...]  # of its mesh: the least x, y and z, then the greatest


@dataclass(frozen=True)
class Record:
    name: str
    description: str
    target: str
    effect: Effect  # a project's as it was then, and a built-in one as it is now
    backdrop: str
    origins: tuple[str, ...]  # the preset's file, then those that it extends
    values: Values  # the preset's, with those that the bake sets; not what has been tuned since
    files: Mapping[str, str]  # the fingerprint of each as it was built, but for import settings
    made: Mapping[str, Made]  # by map name, and MESH for a baked one
    bake: BakeSummary | None
    # How to know a built file under another name: Unity's GUIDs, and the fingerprints of copies in the material.
    aliases: tuple[str, ...]

    @property
    def built_effect(self) -> Effect:
        """The effect without the parameters and maps that it has gained since."""
        rows = tuple(row for row in self.effect.parameters if row.name in self.values)
        maps = tuple(image for image in self.effect.maps if image.optional or image.name in self.made)
        return replace(self.effect, parameters=rows, maps=maps)


def read_record(folder: Path) -> Record:
    path = folder / RECORD
    if MERGE.search(text := read_text(path)):
        raise ShaderkitError("holds a merge conflict.", "Run `shaderkit build`, which settles it.", path)
    return _decode(_parse(text, path), path)


def read_history(folder: Path) -> list[Record]:
    """The records that a folder's files may belong to: those of any builds that were stopped, then its own.

    If git has left a conflict in its own, that gives one for each side of the merge.
    """
    path = folder / UNFINISHED
    stored = _parse(read_text(path), path) if path.is_file() else []
    history = [_decode(one, path) for one in (stored if isinstance(stored, list) else [stored])]
    if (path := folder / RECORD).exists():
        text = read_text(path)
        for side in dict.fromkeys(MERGE.sub(part, text) for part in (r"\2", r"\1")):
            if (record := _decode(_parse(side, path), path)) not in history:
                history.append(record)
    return history


def project_files(path: Path, through_links: bool = False) -> Iterator[tuple[Path, list[str]]]:
    """Each folder at or under a path, with its files' names. Hidden folders and the engines' caches are passed over."""
    seen = set()
    for folder, inner, names in os.walk(path, followlinks=through_links):
        if through_links:
            seen.add(os.path.realpath(folder))
            inner[:] = [name for name in inner if os.path.realpath(Path(folder, name)) not in seen]
        caches = ENGINE_CACHES if "ProjectSettings" in inner else ()
        inner[:] = [name for name in inner if not name.startswith(".") and name not in caches]
        yield Path(folder), names
        linked = (Path(folder, name) for name in inner)  # a built folder counts even behind a link
        yield from ((link, [RECORD]) for link in linked if link.is_symlink() and (link / RECORD).is_file())


def find_records(path: Path) -> list[Path]:
    """The built folders at or under a path."""
    return sorted(folder for folder, names in project_files(path) if RECORD in names)


def encode_record(record: Record) -> bytes:
    """Indented, but with each list of numbers on one line."""
    text = json.dumps(_table(record), indent=2)
    return (re.sub(r"\[\n[-+.,e\d\s]+\]", lambda numbers: json.dumps(json.loads(numbers[0])), text) + "\n").encode()


def encode_unfinished(records: list[Record]) -> bytes:
    return json.dumps([_table(record) for record in records]).encode()


def _table(record: Record) -> dict[str, Any]:
    sources = {name: file.text.split("\n") for name, file in record.effect.files.items()}
    return {
        "format": FORMAT,
        "name": record.name,
        "description": record.description,
        "target": record.target,
        "effect": record.effect.name,
        "style": record.effect.style,
        "backdrop": record.backdrop,
        "origins": record.origins,
        "values": dict(record.values),
        "files": dict(sorted(record.files.items())),
        "made": {name: asdict(record.made[name]) for name in sorted(record.made)},
        "bake": record.bake and {"values": dict(record.bake.values), "bounds": record.bake.bounds},
        **({"aliases": record.aliases} if record.aliases else {}),
        **({} if record.effect.built_in else {"source": sources}),
    }


def _parse(text: str, path: Path) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _damaged(path, "not valid JSON") from error


def _decode(table: Any, path: Path) -> Record:
    if not isinstance(table, dict) or "format" not in table:
        raise _damaged(path, "it has no format")
    check_format(path, table["format"], FORMAT)
    try:
        return _record(table, path)
    except KeyError as error:
        raise _damaged(path, f"it has no {error}") from error
    except (TypeError, ValueError, AttributeError) as error:
        raise _damaged(path, "a value is of the wrong kind") from error
    except ShaderkitError as error:
        raise _damaged(path, f"{error.cause} {error.hint}".strip(" .")) from error


def _record(table: dict[str, Any], path: Path) -> Record:
    name, style = check_name(table["effect"]), check_name(table["style"])
    files = {key: Source(f"{path} ({key})", "\n".join(lines)) for key, lines in table.get("source", {}).items()}
    effect = read_effect(name, style, files) if files else find_effect(name, style)
    if table["target"] not in TARGETS:
        raise unknown("target", table["target"], TARGETS)
    rows = {row.name: unbounded(row) for row in effect.parameters}

    def checked(stored: Values) -> Values:
        return {name: rows[name].check(value) for name, value in stored.items() if name in rows}

    bake = table["bake"] and BakeSummary(checked(table["bake"]["values"]), tuple(map(float, table["bake"]["bounds"])))
    record = Record(
        name=check_name(table["name"]),
        description=str(table["description"]),
        target=table["target"],
        effect=effect,
        backdrop=str(table["backdrop"]),
        origins=tuple(map(str, table["origins"])),
        values=checked(table["values"]),
        files={name: str(fingerprint) for name, fingerprint in table["files"].items()},
        made={name: Made(one["file"], one["recipe"], one.get("generator", "")) for name, one in table["made"].items()},
        bake=bake or None,
        aliases=tuple(map(str, table.get("aliases", ()))),
    )
    made = {one.file for one in record.made.values()}
    if not (
        all(is_plain(name.replace(".", "_").removeprefix("_")) for name in record.files) and made <= record.files.keys()
    ):
        raise ShaderkitError("it names a file that a build does not write")
    if (MESH in record.made) != bool(bake and len(bake.bounds) == 6):
        raise ShaderkitError("its bake does not go with its files")
    return record


def _damaged(path: Path, cause: str) -> ShaderkitError:
    return ShaderkitError(f"damaged: {cause}.", "Restore it, or delete it and build again.", path)
