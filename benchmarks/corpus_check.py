"""How often `shaderkit check` gives real Godot's verdict.

    python -m benchmarks.corpus_check FOLDER               the shaders under a folder
    python -m benchmarks.corpus_check FOLDER --broken 50   and 50 variants of each, with one token changed
    python -m benchmarks.corpus_check --random 100 --broken 10     random programs in place of a folder

Godot works on a copy of each project that holds only the shaders and their includes, set to Forward+, so no script of
the project runs and FOLDER is not changed. A file outside any project counts as part of one at FOLDER.

We agree when both accept a shader or both refuse it, and are wrong when the verdicts differ. The rest we did not judge.
"""

import argparse
import random
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from harness.godot import make_project
from harness.programs import random_program
from harness.typos import mutate
from harness.verdicts import compare, write_shaders
from toolkit.language.godot import resource_root


def copied_projects(folder: Path, scratch: Path, version: int) -> Iterator[tuple[Path, list[Path]]]:
    """A copy of each project under the folder, and its shaders."""
    projects = defaultdict(list)
    for path in sorted(folder.rglob("*")):
        if path.suffix == ".gdshader" or (path.suffix == ".shader" and version == 3):
            projects[resource_root(path) or folder].append(path)
    for number, (root, shaders) in enumerate(projects.items()):
        copy = make_project(scratch / f"{number}-{root.name}", f"godot{version}")
        for path in [*shaders, *root.rglob("*.gdshaderinc")]:
            (copy / path.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy / path.relative_to(root))
        yield copy, [copy / path.relative_to(root) for path in shaders]


def random_project(count: int, scratch: Path) -> tuple[Path, list[Path]]:
    return make_project(scratch, "forward_plus"), write_shaders(scratch, [*map(random_program, range(count))])


def broken(shader: Path, count: int, chance: random.Random) -> Iterator[Path]:
    for number in range(count):
        variant = shader.with_stem(f"{shader.stem}.{number}")
        variant.write_text(mutate(shader.read_text(encoding="utf-8-sig"), chance), encoding="utf-8")
        yield variant


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("folder", type=Path, nargs="?")
    source.add_argument("--random", type=int, metavar="N", help="this many random programs")
    parser.add_argument("--broken", type=int, default=0, metavar="N", help="add this many variants of each shader")
    parser.add_argument("--godot", type=int, choices=(3, 4), default=4)
    options = parser.parse_args()

    tally: Counter[str] = Counter()
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        if options.folder:
            projects = list(copied_projects(options.folder.resolve(), Path(scratch), options.godot))
        else:
            projects = [random_project(options.random, Path(scratch))]
        for project, shaders in projects:
            variants = [variant for shader in shaders for variant in broken(shader, options.broken, chance)]
            for ours, refusal in compare(project, shaders + variants, options.godot):
                if ours.status.exit_status == bool(refusal):
                    tally["both refuse" if refusal else "both accept"] += 1
                else:
                    tally["wrong" if ours.status.exit_status < 2 else "not judged"] += 1
                    print(f"{ours.path.relative_to(scratch)}\n  Godot: {refusal or 'accepts'}")
                    print(f"  check: {ours.problems or 'accepts'}")
    if not tally:
        sys.exit("There is no shader to check.")
    print(f"{tally.total()} shaders in {len(projects)} projects")
    for outcome in ("both accept", "both refuse", "not judged", "wrong"):
        print(f"  {outcome:<12}{tally[outcome]:>6}")
    print(f"agreement with Godot {options.godot}: {(tally['both accept'] + tally['both refuse']) / tally.total():.2%}")
    sys.exit(bool(tally["wrong"]))


if __name__ == "__main__":
    main()
