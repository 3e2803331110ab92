"""Runs a job on a thread, and streams what it has to say to the page, a line of JSON at a time."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from starlette.responses import StreamingResponse

from toolkit.editor.blobs import as_json
from toolkit.errors import LISTENER, ShaderkitError


class AbandonedError(Exception):
    """The page no longer waits for this job."""


@dataclass(frozen=True)
class Reply:
    put: Callable[[str], object]
    closing: threading.Event  # the server is
    abandoned: threading.Event = field(default_factory=threading.Event)

    def say(self, **event: Any) -> None:
        self.put(as_json(event) + "\n")

    def pause(self, seconds: float) -> None:
        """Ends the job if the page has given it up by then."""
        if self.abandoned.wait(seconds) or self.closing.is_set():
            raise AbandonedError

    def progress(self, label: str, share: float) -> None:
        self.pause(0)
        self.say(progress={"label": label, "share": share})


def streamed(
    job: Callable[[Reply], None], worded: Callable[[object], str], closing: threading.Event
) -> StreamingResponse:
    """The last line is an error, or says that the job is done."""

    def run(reply: Reply) -> None:
        LISTENER.set(lambda message: reply.say(warning=worded(message)))
        try:
            job(reply)
            reply.say(done=True)
        except AbandonedError:
            pass
        except (ShaderkitError, OSError) as error:
            reply.say(error={"message": worded(error), "key": getattr(error, "key", None)})
        except Exception as error:
            reply.say(error={"message": f"shaderkit has a fault: {error!r}. The terminal says more."})
            raise
        finally:
            reply.put("")

    async def lines() -> AsyncIterator[str]:
        loop, queue = asyncio.get_running_loop(), asyncio.Queue[str]()

        def put(line: str) -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(queue.put_nowait, line)

        reply = Reply(put, closing)
        threading.Thread(target=run, args=[reply]).start()
        try:
            while line := await queue.get():
                yield line
        finally:
            reply.abandoned.set()

    return StreamingResponse(lines(), media_type="application/x-ndjson")
