"""What is wrong with the materials in a scene or resource: files that are missing, and values that nothing takes."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from toolkit.check.game import NO_PROJECT, Game
from toolkit.check.scenes import MATERIAL, SceneFile, parameters, read_scene
from toolkit.check.shaders import BINARY_RESOURCES, INCLUDE_SUFFIX, SHADER_SUFFIXES
from toolkit.errors import Problem, Status
from toolkit.language.source import suggest
from toolkit.paths import relative
from toolkit.targets.godot.resources import Reference, Section

NEEDED = rf"{MATERIAL.pattern}|(?:Visual)?Shader(?:Include)?"
GENERATED = ("user://", "res://.godot/", "res://.import/")  # which a checkout does not have


def locate_part(heading: Section, scene: SceneFile, game: Game) -> Path:
    return game.files.locate(heading.attributes.get("path", ""), scene.path.parent, heading.attributes.get("uid", ""))


def missing_parts(scene: SceneFile, game: Game, above: tuple[Path, ...] = ()) -> Iterator[Problem]:
    """Follows each material and shader to all that it needs. `above` are the files that led to this one."""
    yield from (_undeclared(key, scene, line) for key, line in scene.undeclared.items())
    waiting = list(scene.parts if above else scene.typed(NEEDED))
    seen = set(waiting)
    for key in waiting:
        part = scene.parts[key]
        if part.tag == "ext_resource":
            yield from _missing_file(part, scene, game, above)
        for other, line in [(other, entry.line) for entry in part.entries.values() for other in entry.references]:
            if other not in scene.parts or scene.parts[other].line > line:
                yield _undeclared(other, scene, line)
            elif other not in seen:
                seen.add(other)
                waiting.append(other)


def _undeclared(key: Reference, scene: SceneFile, line: int) -> Problem:
    mend = "Move its heading up." if key in scene.parts else "Assign it again, or restore what a merge dropped."
    return Problem(scene.path, f'nothing above this line declares {key.kind}("{key.id}").', mend, line, "missing")


def _missing_file(heading: Section, scene: SceneFile, game: Game, above: tuple[Path, ...]) -> Iterator[Problem]:
    path, uid, type = (heading.attributes.get(key, "") for key in ("path", "uid", "type"))
    if path.startswith(GENERATED):
        return
    file = locate_part(heading, scene, game)
    what = "material" if MATERIAL.fullmatch(type) else "shader" if "Shader" in type else "file"
    what = "texture" if "Texture" in type else what

    def problem(cause: str, mend: str, status: Status = Status.FAILED) -> Problem:
        return Problem(scene.path, f"the {what} {path} {cause}.", mend, heading.line, "missing", status=status)

    if game.files.has(file):
        if file.suffix == ".shader" and game.version == 4:
            yield problem("has a suffix that Godot 4 does not load", "Rename it to .gdshader.")
        elif file.suffix not in (*SHADER_SUFFIXES, INCLUDE_SUFFIX) and not file.stat().st_size:
            yield problem("is an empty file", "Restore it.")
        elif file.suffix == ".tres" and what == "texture" and file not in (*above, scene.path):
            yield from missing_parts(read_scene(file, always=True), game, (*above, scene.path))
        elif what == "texture" and file.suffix not in (".tres", *BINARY_RESOURCES) and _is_ignored(file, game):
            yield problem("is in a hidden or ignored folder, where Godot imports nothing", "Move it out.")
    elif "://" in path and not game.is_project:
        mend = "Check it in its project."
        yield Problem(scene.path, NO_PROJECT.format(path), mend, heading.line, "missing", status=Status.UNJUDGED)
    elif uid and file.suffix in BINARY_RESOURCES and file.suffix in game.files.suffixes:
        cause = "is missing, unless it is one of the game's other binary resources, whose uids cannot be read"
        yield problem(cause, "Save this file again in Godot, which mends the path.", Status.PASSED)
    else:
        yield problem("is missing" + f", and no file has its {uid}" * bool(uid), _mend(file, game))


def _is_ignored(file: Path, game: Game) -> bool:
    _, *folders = game.files.steps(file)
    return game.is_project and any(each.name[0] == "." or (each / ".gdignore").exists() for each in folders)


def _mend(file: Path, game: Game) -> str:
    twins = [f"res://{relative(other, game.files.root)}" for other in game.files.by_name.get(file.name.lower(), ())]
    wanted = f"res://{relative(file, game.files.root)}".casefold()
    if same := [twin for twin in twins if twin.casefold() == wanted]:
        return f"{same[0]} differs only in case, which Linux and every exported game mind."
    return f"Was it moved to {twins[0]}?" if twins else "Restore it, or assign another."


def stale_values(material: Section, scopes: Mapping[str, str], file: Path) -> Iterator[Problem]:
    """Warnings. `scopes` has each uniform of the material's shader."""
    values = parameters(material)
    for name, entry in values.items():
        if name not in scopes:
            cause = f"the material sets '{name}', but its shader has no such uniform."
            mend = suggest(name, scopes.keys() - values.keys(), "Remove the line.")
        elif scopes[name] != "material":
            cause = f"the material sets '{name}', but Godot takes no {scopes[name]} uniform from a material."
            mend = "Set it on the node." if scopes[name] == "instance" else "Set it in Project Settings."
        else:
            continue
        yield Problem(file, cause, mend, entry.line, "value", status=Status.PASSED)
