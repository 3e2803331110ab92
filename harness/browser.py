"""Real Chromium, with WebGL2 in software, and the editor's page in it."""

import base64
import io
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from harness.tools import program

FLAGS = "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing", "--disable-quic"
READ = """(name) => new Promise((resolve) => {
    requestAnimationFrame(() => resolve(document.querySelector(`canvas.${name}`).toDataURL()));
})"""


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=[*FLAGS, *flags])


def settle(page):
    """Waits until the editor has all that it asked for, and has drawn it."""
    page.wait_for_selector(".editor[aria-busy=false]")
    page.evaluate("new Promise(requestAnimationFrame)")


def visit(page, address, preset):
    """Opens a preset in the page, which keeps the shaders that it has compiled."""
    page.goto(f"{address.partition('#')[0]}#{quote(preset, safe='')}")
    page.wait_for_function("(name) => document.title.startsWith(`${name} `)", arg=preset)
    settle(page)


def drop(page, *files):
    """As from the desktop: the browser itself is told of the drag, so it may hold folders."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(Path(file).resolve()) for file in files], "dragOperationsMask": 1}
    with page.expect_request_finished(lambda request: "/drops/" in request.url):
        for kind in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": kind, "x": 100, "y": 100, "data": data})
    session.detach()
    settle(page)


def decoded(address):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGB"), float)


def picture(page, name="after", settled=True):
    """The levels of a canvas, from 0 to 255."""
    if settled:
        settle(page)
    return decoded(page.evaluate(READ, name))
