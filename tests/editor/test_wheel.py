"""The editor runs from a wheel, with nothing of the checkout in reach."""

import os
import shutil
import site
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from harness.browser import picture, visit

pytestmark = pytest.mark.engine

ROOT = Path(__file__).parent.parent.parent


def test_it_draws_from_a_wheel(page, game, tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    for name in ("toolkit", "presets", "export"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(installed)
    shutil.rmtree(source)

    # With -S, the hook that finds an editable install is not run.
    paths = {"PYTHONPATH": os.pathsep.join([str(installed), *site.getsitepackages()])}
    command = sys.executable, "-S", "-m", "toolkit", "edit", "--port", "0", "--no-browser"
    with subprocess.Popen(command, env=os.environ | paths, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[-1]
            page.set_viewport_size({"width": 320, "height": 560})
            for preset in ("lake", "winter"):
                visit(page, address, preset)
                assert picture(page).std() > 20 and page.locator(".notice").count() == 0
        finally:
            process.terminate()
