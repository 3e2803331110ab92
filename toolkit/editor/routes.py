"""The server's addresses, and the limits on what is sent to them."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Mount, Route

from toolkit.editor import gallery
from toolkit.editor.blobs import BLOBS
from toolkit.editor.jobs import JOBS, Ask
from toolkit.editor.streams import streamed
from toolkit.editor.workspace import PAGE, Workspace
from toolkit.errors import LISTENER, ShaderkitError
from toolkit.watching import INTERVAL, files_of, polls

# Windows takes these from its registry, where they are often wrong.
TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
MOST_JSON, MOST_FILE, MOST_DROPPED = 1 << 20, 512 << 20, 4 << 30  # bytes
MOST_FILES = 5000  # that are dropped in one run


def make_app(workspace: Workspace, token: str, opened: Callable[[], None], closing: threading.Event) -> Starlette:
    """`opened` is called whenever the page is asked for."""
    files = {file.name: file for file in PAGE.iterdir() if file.suffix in TYPES}
    dropped: dict[Path, int] = {}  # with the size of each

    def page(request: Request) -> Response:
        if not (file := files.get(request.path_params.get("file", "index.html"))):
            raise HTTPException(404)
        opened()
        return Response(file.read_bytes(), media_type=TYPES[file.suffix])

    def blob(request: Request) -> Response:
        if not (found := BLOBS.get(request.path_params["name"])):
            raise HTTPException(404, "That texture is no longer kept. Reload the page.")
        return Response(found.data, media_type="application/octet-stream")

    def picture(request: Request) -> Response:
        LISTENER.set(lambda _: None)  # they are shown when the preset is opened
        file = workspace.preset(request.query_params.get("preset", ""))
        return Response(gallery.picture(file), media_type="image/webp")

    async def changes(request: Request) -> Response:
        """An event once it is watching, and one whenever a file of the preset, or of any of the project's, changes."""

        def find() -> set[Path]:
            try:
                known, name = workspace.presets(), request.query_params.get("preset", "")
            except ShaderkitError:
                return files_of([])
            return files_of([known[name]] if name in known else [*known.values()])

        async def events() -> AsyncIterator[str]:
            looks = polls(find)
            await run_in_threadpool(next, looks)
            yield "retry: 1000\ndata: watching\n\n"
            while not closing.is_set():
                await asyncio.sleep(INTERVAL)
                if await run_in_threadpool(next, looks):
                    yield "data: changed\n\n"

        return StreamingResponse(events(), media_type="text/event-stream")

    async def upload(request: Request) -> Response:
        path = workspace.drop_path(request.path_params["name"])
        if len(dropped) >= MOST_FILES or sum(dropped.values()) >= MOST_DROPPED:
            most = f"{MOST_FILES:,} files or {MOST_DROPPED >> 30} GB"
            raise HTTPException(413, f"One run of the editor takes up to {most} of dropped files. Start it again.")
        chunks = _limited(request, MOST_FILE, path.name)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            file = path.open("xb")
        except OSError as error:
            raise ShaderkitError(f"cannot take {path.name}: {error.strerror}.") from error
        try:
            with file:
                dropped[path] = 0
                async for chunk in chunks:
                    dropped[path] += file.write(chunk)
        except BaseException:
            del dropped[path]
            path.unlink()
            raise
        return Response(status_code=204)

    async def job(request: Request) -> Response:
        if not (run := JOBS.get(request.path_params["name"])):
            raise HTTPException(404)
        ask = _parsed(b"".join([chunk async for chunk in _limited(request, MOST_JSON, "The request")]))
        return streamed(partial(run, workspace, ask), workspace.worded, closing)

    def refuse(_: Request, error: Exception) -> Response:
        return PlainTextResponse(workspace.worded(error), 400)

    routes = [
        Route("/", page),
        Route("/picture", picture),
        Route("/changes", changes),
        Route("/blobs/{name}", blob),
        Route("/drops/{name:path}", upload, methods=["PUT"]),
        Route("/jobs/{name}", job, methods=["POST"]),
        Route("/{file}", page),
    ]
    handlers = {ShaderkitError: refuse, ClientDisconnect: refuse}
    return Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers=handlers)


async def _limited(request: Request, most: int, what: str) -> AsyncIterator[bytes]:
    refusal, size = HTTPException(413, f"{what} is larger than the limit of {most >> 20} MB."), 0
    if int(request.headers.get("content-length", 0)) > most:
        raise refusal
    async for chunk in request.stream():
        if (size := size + len(chunk)) > most:
            raise refusal
        yield chunk


def _parsed(body: bytes) -> Ask:
    try:
        ask = Ask(**json.loads(body))
    except (ValueError, TypeError, RecursionError) as error:
        raise HTTPException(400, "That is no request of the editor's.") from error
    is_typed = all(type(value) is type(getattr(Ask(), name)) for name, value in vars(ask).items())
    if not (is_typed and all(isinstance(answer, str) for answer in ask.answers)):
        raise HTTPException(400, "That is no request of the editor's.")
    return ask
