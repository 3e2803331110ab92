"""What each file of a texture set holds, going by the names that vendors and their tools give."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from toolkit.errors import ShaderkitError
from toolkit.words import listing

Holds = Mapping[str, Mapping[str, Any]]  # the keys that read a file, by each part that it plays
ALPHA = {"channel": "alpha"}
NORMAL = "normal|normals|normalmap|nor|norm|nrm|nrml|nml"
# The last words of a name, run together. Where two files could play one part, the earlier row wins.
ENDINGS: tuple[tuple[str, Holds], ...] = (
    ("basecolou?r|albedo|alb", {"color": {}}),
    ("colou?r|col|diffuse|diff|basemap", {"color": {}}),
    (f"({NORMAL})(gl|ogl|opengl)|(gl|opengl)({NORMAL})", {"normal": {"green": "up"}}),
    (NORMAL, {"normal": {}}),
    (f"({NORMAL})(dx|directx)|(dx|directx)({NORMAL})", {"normal": {"green": "down"}}),
    ("roughness|rough|rgh", {"roughness": {}}),
    ("gloss|glossiness|smoothness", {"roughness": {"invert": True}}),
    ("(mixed)?ao|ambientocclusion|occlusion|occ", {"occlusion": {}}),
    ("displacement|disp|height|heightmap", {"height": {}}),
    ("(alb|albedo)(ht|height|bump)", {"color": {"height_in_alpha": True}}),
    (f"({NORMAL})(rgh|roughness)", {"normal": {}, "roughness": ALPHA}),
    ("arm|orm|occlusionroughnessmetallic", {"occlusion": {"channel": "red"}, "roughness": {"channel": "green"}}),
    ("ordp", {"occlusion": {"channel": "red"}, "roughness": {"channel": "green"}, "height": {"channel": "blue"}}),
    ("maskmap", {"occlusion": {"channel": "green"}, "roughness": ALPHA | {"invert": True}}),
    ("metall?icroughness", {"roughness": {"channel": "green"}}),
    ("metallicsmoothness", {"roughness": ALPHA | {"invert": True}}),
    ("albedotransparency", {"color": {}}),
    ("bump", {"height": {}}),
    ("metal|metall?ic|metalness|spec|specular(colou?r)?|cavity|curvature|opacity|emissi(on|ve)(colou?r)?", {}),
    ("fuzz|preview|roughao|normalbump|bentnormals?", {}),
)
UNREAL = {"b": "albedo", "bc": "albedo", "d": "albedo", "n": "normal", "r": "rough", "h": "height"}  # after T_
TRIMMINGS = re.compile(r"(var)?\d+|jpeg|exr|tif|lod\d*|\d*bit|map|copy")
SIZE = re.compile(r"\d+k|\d+x\d+|512|1024|2048|4096|8192")
WORKFLOW = re.compile(r"(?i)(?<=\dk)_(metalness|specular)$")  # Poliigon ends every name in one of these
WORD = re.compile(r"[^\W_]+")
DETAIL = re.compile(r"lod(\d+)")
BEST_FIRST = (".png", ".tif", ".tiff", ".tga", ".bmp", ".exr", ".webp", ".jpg", ".jpeg")


@dataclass(frozen=True)
class NamedMap:
    file: PurePosixPath
    set_name: str
    holds: Holds
    rank: tuple[int, ...] = ()  # the lowest wins
    variant: str = ""  # a number after the ending. A map without one serves every variant


def choose_maps(files: Iterable[PurePosixPath]) -> dict[str, NamedMap]:
    """The file for each part. An image that is alone, or the only one whose name says nothing, is the colour."""
    named = {file: _named(file) for file in sorted(files)}
    maps = [one for one in named.values() if one and one.holds]
    if len(named) == 1 and not any(one.holds.keys() & {"color", "normal"} for one in maps):
        return {"color": NamedMap(next(iter(named)), "", {"color": {}})}
    if not any("color" in one.holds for one in maps):
        plain = [file for file in named if not named[file]]
        if len(plain) != 1 or any(one.set_name != _set_name(_words(plain[0].stem)) for one in maps):
            mend = "End its name in _color, or name the one image that you mean."
            raise ShaderkitError(f"cannot tell which is the colour map: {_some(named)}.", mend)
        maps.append(NamedMap(plain[0], _set_name(_words(plain[0].stem)), {"color": {}}))
    if len({one.set_name for one in maps}) > 1 or len({one.variant for one in maps} - {""}) > 1:
        firsts = {(one.set_name, one.variant): one.file for one in sorted(maps, key=lambda one: one.rank, reverse=True)}
        mend = "Put one set in a folder of its own, or name its colour map."
        raise ShaderkitError(f"holds more than one set: {_some(firsts.values())}.", mend)
    chosen = {}
    for part in dict.fromkeys(part for _, holds in ENDINGS for part in holds):
        if rivals := [one for one in maps if part in one.holds]:
            chosen[part] = min(rivals, key=lambda one: one.rank)
            if len(tied := [one.file for one in rivals if one.rank == chosen[part].rank]) > 1:
                raise ShaderkitError(f"{_some(tied)} could each be the {part} map.", "Keep one of them.")
    return chosen


def same_set(file: PurePosixPath, others: Iterable[PurePosixPath]) -> list[PurePosixPath]:
    """An image with the other maps of its set, in its own size where they come in several."""
    own = _named(file) or NamedMap(file, _set_name(_words(file.stem)), {"color": {}})
    if "color" not in own.holds:
        return [file]
    maps = [one for one in map(_named, others) if one and "color" not in one.holds and one.set_name == own.set_name]
    maps = [one for one in maps if one.variant in ("", own.variant)]
    fitting = [one for one in maps if _sizes(one.file) == _sizes(file)]
    played = {part for one in fitting for part in one.holds}
    return [file, *(one.file for one in maps if one in fitting or not played >= one.holds.keys())]


def _named(file: PurePosixPath) -> NamedMap | None:
    """None if its name does not end in a map's. The longest ending counts, as in rough_ao or normal_roughness."""
    stem = re.sub(r"\(\d+\)$", "", file.stem)  # as a second download is named
    # Capitals part words only where nothing else does, so that a change of case changes nothing.
    for form in (WORKFLOW.sub("", stem), stem, re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=\d)(?=[a-z]{2})", "_", stem)):
        words, variant = _words(form), ""
        while len(words) > 1 and TRIMMINGS.fullmatch(words[-1]):
            variant += "".join(re.findall(r"^(?:var)?0*(\d+)$", words.pop()))
        if words[:1] == ["t"]:
            words[-1] = UNREAL.get(words[-1], words[-1])
        for start in range(max(len(words) - 3, 0), len(words)):
            for row, (ending, holds) in enumerate(ENDINGS):
                if re.fullmatch(f"({ending})(map)?\\d*", "".join(words[start:])):
                    detail = DETAIL.search(stem.lower())
                    rank = row, int(detail[1]) if detail else -1, BEST_FIRST.index(file.suffix.lower())
                    return NamedMap(file, _set_name(words[:start]), holds, rank, variant)
    return None


def _words(stem: str) -> list[str]:
    """But for those that give a size or a format."""
    return [word for word in WORD.findall(stem.lower()) if not (SIZE.fullmatch(word) or word in ("png", "jpg"))]


def _sizes(file: PurePosixPath) -> list[str]:
    return [word for word in WORD.findall(file.stem.lower()) if SIZE.fullmatch(word)]


def _set_name(words: list[str]) -> str:
    return "".join(words).removesuffix("base")  # which may belong to the set's name or to Base_Color


def _some(files: Iterable[PurePosixPath]) -> str:
    names = sorted(map(str, files))
    return listing(names if len(names) <= 8 else [*names[:6], f"{len(names) - 6} more"])
