"""The Godot project around a file, as far as shaders depend on it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from toolkit.files.text import read_bytes, read_text
from toolkit.language.godot import RENDERERS, plain_line_ends, resource_root
from toolkit.language.source import Source, Span, UnsupportedShaderError
from toolkit.targets.godot.paths import GameFiles
from toolkit.targets.godot.resources import Entry
from toolkit.targets.godot.settings import global_entries, setting

# By version of Godot: the setting that picks the renderer, and the renderer that each of its values stands for.
METHOD = {3: "quality/driver/driver_name", 4: "renderer/rendering_method"}
VALUES = {3: {"GLES2": "gles2", "GLES3": "gles3"}, 4: {name: name for name in RENDERERS}}
# For the project itself and for each platform: the endings of that setting's name, strongest first, and a default.
PLATFORMS: dict[int, dict[str, tuple[tuple[str, ...], str]]] = {
    3: {
        "": ((".pc", ""), "gles3"),
        "HTML5": ((".HTML5", ".web", ""), "gles3"),
        "Android": ((".Android", ".mobile", ""), "gles3"),
        "iOS": ((".iOS", ".mobile", ""), "gles3"),
        "Windows Desktop": ((".Windows", ".pc", ""), "gles3"),
        "Mac OSX": ((".OSX", ".pc", ""), "gles3"),
        "Linux/X11": ((".X11", ".pc", ""), "gles3"),
    },
    4: {
        "": (("",), "forward_plus"),
        "Web": ((".web",), "gl_compatibility"),
        "Android": ((".mobile",), "mobile"),
        "iOS": ((".mobile",), "mobile"),
    },
}
ADDS_GLOBAL = re.compile(rb"(?:global_shader_parameter_add|GlobalShaderParameterAdd)\s*\(\s*(&?\\?[\"'])?")
NO_PROJECT = "there is no project.godot above this file, so '{}' cannot be found."


@dataclass(frozen=True, eq=False)
class Game:
    files: GameFiles  # outside a project, those beside the file
    is_project: bool
    version: int  # of Godot
    renderers: dict[str, str]  # its own first. Each other has a sentence on why it counts

    @cached_property
    def globals(self) -> dict[str, tuple[str, Entry]]:
        return global_entries(self.files.root)

    @cached_property
    def added_by_scripts(self) -> dict[str, bool]:
        """The names that scripts may add as global uniforms, and whether that is likely."""
        files = (file for file in self.files.all if file.suffix in (".gd", ".cs", ".tscn") and file.is_file())
        scripts = [read_bytes(file) for file in files]
        adding = [text for text in scripts if ADDS_GLOBAL.search(text)]
        # A name that is not spelled out in the call may come from any other script.
        is_open = any(not call[1] for text in adding for call in ADDS_GLOBAL.finditer(text))
        return dict.fromkeys(_quoted(scripts if is_open else []), False) | dict.fromkeys(_quoted(adding), True)

    def include(self, name: str, including: Source) -> Source | None:
        file = self.files.locate(name, Path(including.name).parent)
        if self.files.has(file):
            return read_source(file)
        if "://" in name and not self.is_project:
            start = max(including.text.find(name), 0)
            span = Span(including, start, start + len(name))
            raise UnsupportedShaderError(span, NO_PROJECT.format(name), "Check it in its project.")
        return None


class Games:
    """Gives each file its game. `version` overrides a project's, and `renderers` of that version join its own."""

    def __init__(self, version: int | None = None, renderers: Sequence[str] = ()) -> None:
        self.version, self.renderers = version, renderers
        self._root = cache(lambda folder: resource_root(Path(folder, "any")))
        self._games: dict[tuple[Path, bool], Game] = {}

    def of(self, file: Path) -> Game:
        root = self._root(file.parent)
        key = folder, is_old = root or file.parent, not root and file.suffix.lower() == ".shader"
        if key not in self._games:
            config = setting(folder, "", "config_version")
            version = self.version or (3 if (config in (3, 4) if config else is_old) else 4)
            renderers = _renderers(folder, version, self.renderers)
            self._games[key] = Game(GameFiles(folder), bool(root), version, renderers)
        return self._games[key]


def read_source(file: Path) -> Source:
    return Source(str(file), plain_line_ends(read_text(file, newline="")))


def _quoted(scripts: Sequence[bytes]) -> set[str]:
    return {name.decode() for text in scripts for name in re.findall(rb"[\"'](\w+)\\?[\"']", text)}


def _renderers(root: Path, version: int, asked: Sequence[str]) -> dict[str, str]:
    """The project's own, those of the platforms that it has an export preset for, and those asked for."""
    found: dict[str, str] = {}
    known = VALUES[version]
    presets = read_bytes(file) if (file := root / "export_presets.cfg").is_file() else b""
    for platform, (ends, default) in PLATFORMS[version].items():
        if not platform or re.search(rf'(?m)^platform\s*=\s*"{platform}"'.encode(), presets):
            values = (str(setting(root, "rendering", METHOD[version] + end)) for end in ends)
            name = next((known[value] for value in values if value in known), default)
            found.setdefault(name, platform and f"The project's {platform} export uses {name}.")
    added = (name for name in asked if name in known.values() and name not in found)
    return found | {name: f"This is with --renderer {name}." for name in added}
