"""Godot's shading language, as versions 4.6 and 3.6 read it."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from toolkit.files.text import read_text
from toolkit.language.godot.parser import GodotParser
from toolkit.language.preprocessor import MAX_CHARACTERS, Resolver, lines, preprocess
from toolkit.language.source import Source, Span, UnsupportedShaderError, past_limit
from toolkit.language.tree import Program

RENDERERS = {"gl_compatibility": "0", "mobile": "1", "forward_plus": "2"}


def load_godot(path: Path, version: int = 4, texts: Mapping[str, str] = {}, renderer: str = "forward_plus") -> Program:
    """Checks a shader file. res:// is the nearest folder above it with a project.godot, or else its own.

    A shader or include whose file name is in `texts` is taken from there, not from the disk.
    """
    root = resource_root(path)

    def read(file: Path) -> Source:
        text = texts[file.name] if file.name in texts else read_text(file, newline="")
        return Source(str(file), plain_line_ends(text))

    def resolve(name: str, including: Source) -> Source | None:
        file = _include_path(name, Path(including.name).parent, root or path.parent)
        exists = file.name in texts or os.path.isfile(file)  # noqa: PTH113 (Path.is_file raises on too long a name)
        if not exists and not root and "://" in name:
            start = max(including.text.find(name), 0)
            message = f"there is no project.godot above this shader, so '{name}' cannot be found."
            raise UnsupportedShaderError(Span(including, start, start + len(name)), message, "Check it in its project.")
        return read(file) if exists else None

    return check_godot(read(path), version, resolve, renderer)


def check_godot(
    source: Source, version: int = 4, resolve: Resolver | None = None, renderer: str = "forward_plus"
) -> Program:
    start = Span(source, 0, 0)
    if version == 3:  # which has no preprocessor
        if len(source.text) > MAX_CHARACTERS:
            raise past_limit(start, "characters in a shader", MAX_CHARACTERS)
        return GodotParser([token for line in lines(source, godot=True) for token in line], start, 3, renderer).parse()
    defines = {"RENDERER_COMPATIBILITY": "0", "RENDERER_MOBILE": "1", "RENDERER_FORWARD_PLUS": "2"}
    text = preprocess([source], defines | {"CURRENT_RENDERER": RENDERERS[renderer]}, resolve, godot=True)
    program = GodotParser(text.tokens, start, version, renderer).parse()
    program.includes = text.includes
    return program


def plain_line_ends(text: str) -> str:
    """But not after a backslash, where Godot minds the difference."""
    return re.sub(r"(?<!\\)\r\n?", "\n", text) if "\r" in text else text


def resource_root(path: Path) -> Path | None:
    """What res:// means to a file: its Godot project's folder. A relative path gives a relative one."""
    for depth, folder in enumerate(Path(os.path.abspath(path)).parents):  # noqa: PTH100 (a link is part of the project)
        if (folder / "project.godot").is_file():
            return Path(os.path.normpath(path.parent.joinpath(*[".."] * depth)))
    return None


def _include_path(name: str, folder: Path, root: Path) -> Path:
    if name.startswith("uid://"):
        files = (uid.with_suffix("") for uid in root.rglob("*.gdshaderinc.uid") if read_text(uid).strip() == name)
        return next(files, Path(name))
    name = name.replace("\\", "/")
    path = root / name.removeprefix("res://").lstrip("/") if name.startswith("res://") else folder / name
    return Path(os.path.normpath(path))  # one spelling for each file, so that it is included once
