"""Finds built folders and tracked materials, and verifies each."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from signal import SIG_DFL, SIGINT, signal

from toolkit.builder.record import ACCEPTED, RECORD, Record, find_records, project_files, read_record
from toolkit.builder.tuning import is_material_of
from toolkit.effects.find import all_effects
from toolkit.errors import Problem, ShaderkitError, Status
from toolkit.files.atomic import remove_file, write_files
from toolkit.paths import shown
from toolkit.project import find_project, project_folders
from toolkit.targets import TARGETS, find_target
from toolkit.verify.accepted import DamagedError, encode_accepted, read_accepted
from toolkit.verify.built_folder import BuiltFolder
from toolkit.verify.judging import judge, problem_of
from toolkit.verify.results import Verification
from toolkit.verify.tracked import RECORD_NAME

FOLDERS_PER_PROCESS = 2  # with fewer, a process takes longer to start than it saves
MOST_PROCESSES = 61  # Windows allows no more


def verify(paths: Iterable[Path | str] = (), accept: bool = False, processes: int = 1) -> list[Verification]:
    """A verdict for each built folder and tracked material under the paths, or else in the game project.

    It is never empty: a path with nothing to verify gets a verdict that fails. With `accept`, hand edits become the
    reference. More than one process needs the calling script to have an `if __name__ == "__main__"` guard.
    """
    folders = _folders([Path(path) for path in paths])
    work = partial(_verify_one, accept=accept)
    processes = min(processes, len(folders) // FOLDERS_PER_PROCESS, MOST_PROCESSES)
    if processes < 2:
        return list(map(work, folders))

    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # On Ctrl-C the workers just end, and do not each print a traceback.
    with ProcessPoolExecutor(processes, get_context("spawn"), signal, (SIGINT, SIG_DFL)) as pool:
        return list(pool.map(work, folders))


def _verify_one(path: Path, accept: bool) -> Verification:
    start = time.perf_counter()
    verdict = (_verify_material if _is_material(path) else verify_folder)(path, accept)
    return replace(verdict, seconds=time.perf_counter() - start)


def _verify_material(path: Path, accept: bool) -> Verification:
    from toolkit.verify.tracked.judging import verify_material

    try:
        return verify_material(path, accept)
    except ShaderkitError as error:
        return Verification(path, (error.problem(path),))


def verify_folder(folder: Path, accept: bool = False) -> Verification:
    if not (folder / RECORD).is_file():
        return Verification(folder, (Problem(folder, _without_record(folder), code="folder"),))
    try:
        record, file = read_record(folder), folder / ACCEPTED
        if accept:
            verdict = _accept(folder, record)
        else:
            verdict = judge(BuiltFolder(folder, record, read_accepted(file) if file.exists() else None))
    except ShaderkitError as error:
        verdict = Verification(folder, (problem_of(error, folder, Status.UNREADABLE),))
    return verdict


def _accept(folder: Path, record: Record) -> Verification:
    file, before = folder / ACCEPTED, None
    if file.exists():
        with suppress(DamagedError):
            before = read_accepted(file)

    plain = BuiltFolder(folder, record)
    verdict = judge(plain)
    if verdict.status == Status.PASSED and file.exists():
        remove_file(file)
        return replace(verdict, notes=(f"It matches the {verdict.reference} again, so {ACCEPTED} is removed.",))
    if verdict.status == Status.PASSED:
        return replace(verdict, notes=(f"It matches the {verdict.reference}: there is nothing to accept.",))

    if verdict.comparisons and (plain.edits or not plain.is_untouched):
        if len(plain.texts) < len(set(plain.export.sources)):
            raise ShaderkitError("two of the shader's includes have one file name.", "Rename one of them.", folder)
        # Held to its own text, a shader can still fail on NaN, its wiring and its textures.
        verdict = judge(BuiltFolder(folder, record, plain.texts))
    if verdict.status != Status.PASSED:
        return replace(verdict, notes=("Nothing is accepted until this is mended.",))
    if plain.texts == before:
        return replace(verdict, notes=(*verdict.notes, "This edit is accepted already."))
    write_files({file: encode_accepted(plain.texts)})
    return replace(verdict, notes=(*verdict.notes, f"Accepted. Commit {file}."))


def _folders(paths: Sequence[Path]) -> list[Path]:
    """Those that are found and those that the project lists, each once. A path that has neither stands for itself."""
    if not paths and (project := find_project()):
        found = [*(project_folders() or ()), *map(shown, [*_found(project.output), *_tracked(project.file.parent)])]
        found = found or [shown(project.output)]
    else:
        found = [folder for path in paths or [Path()] for folder in _folders_at(path)]
    return list({folder.resolve(): folder for folder in found}.values())


def _folders_at(path: Path) -> list[Path]:
    if not path.exists():
        raise ShaderkitError("no such file or folder.", file=path)
    if name := RECORD_NAME.fullmatch(path.name):
        return [path.with_name(name[1])]
    if path.is_file():  # as a commit hook names them
        return [path if _is_material(path) and not _is_built(path) else path.parent]
    top, folders = path.resolve(), project_folders(path) or ()
    listed = [each for each in folders if each.absolute().is_relative_to(top) or each.resolve().is_relative_to(top)]
    return [*_found(path), *listed, *_tracked(path)] or [path]


def _is_material(path: Path) -> bool:
    return path.suffix.lower() == ".tres" and not path.is_dir()


def _is_built(material: Path) -> bool:
    """A copy that the user has put in a built folder is theirs."""
    if not (material.parent / RECORD).is_file():
        return False
    with suppress(ShaderkitError):
        return material.name in read_record(material.parent).files
    return True


def _tracked(path: Path) -> list[Path]:
    folders = project_files(path, through_links=True)
    records = ((folder, RECORD_NAME.fullmatch(name)) for folder, names in folders for name in names)
    return sorted(folder / name[1] for folder, name in records if name)


def _found(path: Path) -> list[Path]:
    """The built folders, and those beside them that have lost their record: passing over one would be a pass."""
    built = find_records(path)
    parents = {folder.parent for folder in built if folder != path}
    beside = (folder for parent in parents for folder in parent.glob("*/"))
    return sorted({*built, *(folder for folder in beside if folder not in built and _looks_built(folder))})


def _looks_built(folder: Path) -> bool:
    """Whether it has a material of its own name, with most of the parameters of one of the effects."""
    materials = {target: folder / target.material_name(folder.name) for target in map(find_target, TARGETS)}
    found = [(target, file) for target, file in materials.items() if file.is_file()]
    return any(is_material_of(target, file, effect) for target, file in found for effect in all_effects([folder]))


def _without_record(folder: Path) -> str:
    if not folder.is_dir():
        return "missing, but the project lists it. Run `shaderkit build`."
    if _looks_built(folder):
        return f"looks built, but has no {RECORD} to verify it by. Restore that file, and commit it."
    return f"nothing to verify: found no {RECORD}. Run `shaderkit build`."
