from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness.browser import chromium
from toolkit import api

expect.set_options(timeout=60_000)  # it draws in software, beside other tests


@pytest.fixture
def game(tmp_path, monkeypatch):
    """The current folder, which is an empty Godot project."""
    (folder := tmp_path / "game").mkdir()
    monkeypatch.chdir(folder)
    Path("project.godot").write_text("config_version=5\n")
    return folder


@pytest.fixture
def editor(game):
    with api.edit(port=0, browser=False) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    """Small, with time paused. Any error in the page, and any request to another machine, fails the test."""
    context = browser.new_context(viewport={"width": 940, "height": 330}, reduced_motion="reduce")
    context.set_default_timeout(60_000)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda line: "Failed to load" in line.text or "stall" in line.text or faults.append(line.text))
    local = "http://127.0.0.1:", "blob:", "data:", "file:"
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield page
    context.close()
    assert not faults
