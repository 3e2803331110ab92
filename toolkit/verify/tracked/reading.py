"""Takes a snapshot of a .tres material as it is now."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from toolkit.check.game import Game, read_source
from toolkit.check.materials import locate_part
from toolkit.check.scenes import MAIN, SceneFile, parameters, read_scene
from toolkit.errors import ShaderkitError
from toolkit.files.text import read_bytes
from toolkit.language.godot import check_godot
from toolkit.language.source import Source
from toolkit.language.tree import Program, Uniform
from toolkit.language.types import SAMPLER2D, Numeric, element_of
from toolkit.paths import relative
from toolkit.render.uniforms import read_texture
from toolkit.targets.godot.gradients import gradient_pixels
from toolkit.targets.godot.imports import DAMAGING, SIGNATURES, read_import
from toolkit.targets.godot.resources import REFERENCE, STRING, Entry, Reference, Section
from toolkit.targets.godot.settings import global_entries
from toolkit.textures.sampling import Texture
from toolkit.verify.tracked.snapshot import Slot, Snapshot

TOKEN = re.compile(rf"(-?\d+\.?\d*(?:e[-+]?\d+)?)|({STRING}|\w+|\S)")
# The import settings that repaint an image, with their defaults.
REPAINTING = dict.fromkeys((*DAMAGING, "process/size_limit", "size_limit"), 0) | {"svg/scale": 1}
REPAINTING |= {f"process/channel_remap/{name}": index for index, name in enumerate(("red", "green", "blue", "alpha"))}
MAX_DEPTH = 32  # of passes, or of resources within resources
# What the editor keeps in a resource, and that has no bearing on any picture.
BOOKKEEPING = re.compile(r"resource_\w+|metadata/.*|graph_offset|nodes/.*/(?:position|size)")


@dataclass(frozen=True, eq=False)
class Held:
    """A resource, and the file that holds it. One that is not text has only its file."""

    file: Path
    game: Game
    scene: SceneFile | None = None
    key: Reference = MAIN

    @property
    def part(self) -> Section:
        return (self.scene and self.scene.parts.get(self.key)) or Section("", {}, 1, 0)

    @property
    def type(self) -> str:
        return self.part.attributes.get("type", "")

    def follow(self, entry: Entry | None) -> "Held | None":
        return self.at(entry.value) if entry and isinstance(entry.value, Reference) else None

    def at(self, key: Reference) -> "Held | None":
        if not (self.scene and (part := self.scene.parts.get(key))):
            return None
        if key.kind == "SubResource":
            return Held(self.file, self.game, self.scene, key)
        file, (_, _, inner) = locate_part(part, self.scene, self.game), part.attributes["path"].partition("::")
        return open_resource(file, self.game, Reference("SubResource", inner) if inner else MAIN)

    def fingerprint(self, entry: Entry | None = None, depth: int = 0) -> str:
        """Of one entry or the whole, with all that it refers to. No id, path or way of writing a number counts."""
        if depth > MAX_DEPTH:
            raise ShaderkitError(f"its resources nest more than {MAX_DEPTH} deep, or in a loop.", file=self.file)
        if entry:
            inner = (held.fingerprint(None, depth + 1) for key in entry.references if (held := self.at(key)))
            words = TOKEN.findall(REFERENCE.sub(lambda found: "@" if found[1] else found[0], entry.text))
            return _digest(repr([*(word or _rounded(float(number)) for number, word in words), *inner]).encode())
        if not self.scene:
            return _digest(read_bytes(self.file).replace(b"\r\n", b"\n"))
        made = "code" if self.type == "VisualShader" else ""  # from its graph, and stored only by some versions
        entries = sorted(
            item for item in self.part.entries.items() if item[0] != made and not BOOKKEEPING.fullmatch(item[0])
        )
        return _digest(repr([self.type, *((key, self.fingerprint(each, depth)) for key, each in entries)]).encode())


def open_resource(file: Path, game: Game, key: Reference = MAIN) -> Held:
    return Held(file, game, read_scene(file, always=True) if file.suffix.lower() in (".tres", ".tscn") else None, key)


def snapshots(material: Held) -> Iterator[Snapshot]:
    """Of the material, and of each ShaderMaterial that follows it as a next pass."""
    for _ in range(MAX_DEPTH):
        following = material.follow(material.part.entries.get("next_pass"))
        is_drawn = following is not None and following.type == "ShaderMaterial"
        yield _snapshot(material, {"next_pass"} if is_drawn else set())
        if not (following and is_drawn):
            return
        material = following
    raise ShaderkitError(f"has more than {MAX_DEPTH} passes, or a loop of them.", file=material.file)


def _snapshot(material: Held, handled: set[str]) -> Snapshot:
    game, entries = material.game, material.part.entries
    if not (shader := material.follow(entries.get("shader"))):
        raise ShaderkitError("the material has no shader.", "Assign one.", material.file, material.part.line)
    snapshot = Snapshot(game.version, next(iter(game.renderers)), {}, {}, {}, {}, {})
    program = _compile(shader, snapshot)
    given = {name: (material, entry) for name, entry in parameters(material.part).items()}
    if snapshot.sources:
        handled |= {"shader", *(key for key in entries if "/" in key)}
        given = {
            name: given[name] for name in given.keys() & program.uniforms if program.uniforms[name].scope == "material"
        }
        project = Held(game.files.root / "project.godot", game)
        shared = (name for name, uniform in program.uniforms.items() if uniform.scope == "global")
        declared = global_entries(game.files.root)
        given |= {name: (project, declared[name][1]) for name in shared if name in declared}
        for name, (holder, entry) in given.items():
            snapshot.lines[name] = holder.file, entry.line
            if isinstance(element := element_of(program.uniforms[name].variable.type), Numeric):
                snapshot.values[name] = _numbers(program.uniforms[name], element, entry)
            elif slot := _slot(name, holder, entry, program):
                snapshot.textures[name] = slot
    for key, entry in entries.items():
        is_default = entry.text == "null" or (key, entry.text) == ("render_priority", "0")
        if not (key in handled or is_default or BOOKKEEPING.fullmatch(key)):
            snapshot.others[key], snapshot.lines[key] = material.fingerprint(entry), (material.file, entry.line)
    return snapshot


def _compile(shader: Held, snapshot: Snapshot) -> Program:
    """Gathers the texts in the snapshot. A binary or a visual shader has none."""
    game = shader.game
    if shader.scene:
        source = shader.scene.source(shader.key)
    else:
        source = read_source(shader.file) if shader.file.suffix.lower() in (".gdshader", ".shader") else None
    if not (source and source.text):
        return Program("")

    def kept(source: Source) -> str:
        snapshot.sources[path := relative(Path(source.name), game.files.root)] = source
        return path

    def include(name: str, including: Source) -> Source | None:
        if found := game.include(name, including):
            snapshot.includes.setdefault(kept(including), {})[name] = kept(found)
        return found

    kept(source)
    return check_godot(source, game.version, include, snapshot.renderer)


def _numbers(uniform: Uniform, element: Numeric, entry: Entry) -> tuple[float, ...]:
    """In the emulator's order, and just as many as the uniform has."""
    numbers, kind = np.array(entry.numbers), re.sub(r"^(?:Packed|Pool)|Array$", "", entry.text.partition("(")[0])
    if element.is_matrix and kind != "Projection" and numbers.size in (6, 9, 12):
        matrix = np.eye(4)  # a row for each column
        if numbers.size == 6:
            matrix[[0, 1, element.size - 1 if element.size > 2 else 3], :2] = numbers.reshape(3, 2)
        else:  # a Basis is written row by row, and then comes a Transform's origin
            matrix[:3, :3], matrix[3, : numbers.size - 9] = numbers[:9].reshape(3, 3).T, numbers[9:]
        numbers = matrix[: element.size, : element.size].ravel()
    elif element.kind == "bool" and not element.is_scalar and numbers.size == 1:  # stored as flags
        numbers = numbers[0] // 2 ** np.arange(element.size) % 2
    elif kind == "Color" and numbers.size % 4 == 0:
        numbers = numbers.reshape(-1, 4)[:, : element.size].ravel()
    count = uniform.variable.type.components
    return tuple(map(float, np.pad(numbers[:count], (0, max(count - numbers.size, 0)))))


def _slot(name: str, holder: Held, entry: Entry, program: Program) -> Slot | None:
    game, held = holder.game, holder.follow(entry)
    if not holder.scene:  # project.godot names a texture by its path
        held = open_resource(game.files.locate(str(entry.value), game.files.root), game) if entry.value else None
    if held is None:
        return Slot(holder.fingerprint(entry)) if entry.references else None
    texture, is_flat = None, program.uniforms[name].variable.type == SAMPLER2D
    if is_flat and held.file.suffix.lower() in SIGNATURES:
        texture = read_texture(held.file, program)
    elif is_flat and (gradient := held.follow(held.part.entries.get("gradient"))):
        pixels = gradient_pixels(held.part, gradient.part)
        texture = None if pixels is None else Texture(pixels)
    return Slot(
        _digest((_fingerprint(texture) if texture else held.fingerprint().encode()) + _repainting(held)), texture
    )


def _fingerprint(texture: Texture) -> bytes:
    return repr(texture.pixels.shape).encode() + texture.pixels.astype("<f4").tobytes()


def _repainting(image: Held) -> bytes:
    settings = read_import(image.file, image.game.version)
    unusual = (key for key, usual in REPAINTING.items() if key in settings.entries and settings[key] != usual)
    return " ".join(f"{key}={settings[key]}" for key in unusual).encode()


def _rounded(number: float) -> str:
    """Godot writes a fraction with more digits in one version than in another. A whole number may be a seed."""
    return f"{number:.0f}" if number.is_integer() else f"{number:.4g}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
