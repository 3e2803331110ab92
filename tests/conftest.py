import gc
import os
import re
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
import typer
from hypothesis import settings

from toolkit.builder.job import build
from toolkit.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")
typer.main.get_command = cache(typer.main.get_command)  # or each run would read every command's signature again

# For the workers, Godot and the compilers. By default glibc hands freed memory back, and faults it in page by page.
MALLOC = {"mmap_threshold": 32 << 20, "trim_threshold": 256 << 20, "top_pad": 16 << 20, "hugetlb": 1}
os.environ.setdefault("GLIBC_TUNABLES", ":".join(f"glibc.malloc.{key}={value}" for key, value in MALLOC.items()))
# As the command line does, for the tests that go round it.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)

LONGEST = Path(__file__).parent / "engines/test_presets.py"


def pytest_collection_modifyitems(items):
    """Starts the long files first, so that no worker is left to finish one alone."""
    items.sort(key=lambda item: (item.path != LONGEST, not item.get_closest_marker("engine")))


@dataclass(frozen=True)
class Run:
    status: int
    out: str
    err: str


@pytest.fixture
def shaderkit(tmp_path, monkeypatch, capsys):
    """Runs the command line in this process, from an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["shaderkit", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code, *capsys.readouterr())

    return run


def small_textures(preset):
    if preset == "winter":
        return {"textures.snow_noise.size": 64}
    if preset in ("island", "stream", "pixel-lake"):
        return {"textures.noise.size": 32, "shore_texel": 8}
    if "rock" not in preset:
        return {"textures.noise.size": 32, "textures.noise2.size": 32}
    return {"textures.stone.size": 64} | ({} if "classic" in preset else {"textures.snow_noise.size": 32})


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Gives a preset's folder, built once. Tests must leave it as it is."""

    @cache
    def folder(preset, target, **settings):
        root = tmp_path_factory.mktemp(target)
        build([preset], [target], root, small_textures(preset) | settings)
        return root / preset

    return lambda preset, target="godot4", **settings: folder(preset, target, **settings)


@pytest.fixture
def exported(built, tmp_path):
    """Gives a copy of a preset's folder, to spoil."""
    return lambda preset, target="godot4": shutil.copytree(built(preset, target), tmp_path / preset)


@pytest.fixture(scope="session")
def edit():
    """Replaces a pattern's first match in a folder's shader, or in other files. Gives the file and the line."""

    def replace(folder, pattern, new, suffixes=(".gdshader", ".cginc", ".hlsl", ".shader")):
        for file in (file for suffix in suffixes for file in sorted(folder.glob(f"*{suffix}"))):
            text = file.read_text(encoding="utf-8")
            if match := re.search(pattern, text):
                file.write_text(text[: match.start()] + match.expand(new) + text[match.end() :], encoding="utf-8")
                return file, text.count("\n", 0, match.start()) + 1
        raise AssertionError(f"{pattern} is not in {folder}")

    return replace
