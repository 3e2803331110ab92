"""Starts and stops the editor's server."""

import errno
import html
import secrets
import shutil
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import quote

import uvicorn

from toolkit.editor.drafts import open_draft
from toolkit.editor.guard import guarded
from toolkit.editor.routes import make_app
from toolkit.editor.stage import stages
from toolkit.editor.workspace import Workspace
from toolkit.errors import LISTENER, ShaderkitError
from toolkit.parameters import Parameter
from toolkit.project import project_home

HOST = "127.0.0.1"
USUAL_PORT = 7437  # a browser keeps unsaved work by the port
PORT = Parameter("port", "int", USUAL_PORT, "To listen on", 0, 65535)


@dataclass(frozen=True)
class Editor:
    """A running editor. It serves from a thread of its own until it is closed, as a `with` block does."""

    address: str  # with the token
    close: Callable[[], None]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def serve(preset: str | Path | None, port: int | None, browser: bool) -> Editor:
    with ExitStack() as stack:
        drops = stack.enter_context(tempfile.TemporaryDirectory(prefix="shaderkit-", ignore_cleanup_errors=True))
        workspace = Workspace(project_home(), Path(drops).resolve())
        name = workspace.admit(preset) if preset else ""
        listener, token = stack.enter_context(_listen(port)), secrets.token_hex(24)
        address = f"http://{HOST}:{listener.getsockname()[1]}/{token}/" + (name and f"#{quote(name, safe='')}")

        launch, closing = stack.enter_context(ExitStack()), threading.Event()
        app = guarded(make_app(workspace, token, launch.close, closing), token)
        # With no logging of its own, nothing is printed but a fault.
        config = uvicorn.Config(
            app,
            loop="asyncio",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=10,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()

        @stack.callback
        def stop() -> None:
            closing.set()
            server.should_exit = True
            thread.join()

        if name:
            threading.Thread(target=_warm_up, args=[workspace, name]).start()
        if browser:
            _open_browser(address, workspace.root, launch)
        return Editor(address, stack.pop_all().close)


def _warm_up(workspace: Workspace, name: str) -> None:
    """Makes the first stage while the browser starts. The page asks again, and is told of any mistake."""
    LISTENER.set(lambda _: None)
    with suppress(ShaderkitError):
        next(stages(open_draft(workspace, name, {}), None, lambda *_: None))


def _listen(port: int | None) -> socket.socket:
    PORT.check(port or 0)
    try:
        listener = socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = "it is in use" if error.errno == errno.EADDRINUSE else "that is not allowed"
        raise ShaderkitError(f"cannot listen on port {port}: {cause}.", "Choose another with --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each line of a reply may wait 40 ms
    return listener


def _open_browser(address: str, root: Path, launch: ExitStack) -> None:
    """Through a private file, since other users can read a command line. A snap's browser cannot see /tmp."""
    with suppress(OSError):  # the address is printed anyway
        folder = tempfile.mkdtemp(prefix=".shaderkit-editor-", dir=root)
        launch.callback(shutil.rmtree, folder, ignore_errors=True)
        page = Path(folder, "open.html")
        page.write_text(f'<meta http-equiv="refresh" content="0;url={html.escape(address)}">', encoding="utf-8")
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
