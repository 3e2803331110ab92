"""Keeps other users of the machine, and other sites in the browser, away from the server.

The token is the first part of every path. A cookie would also be sent to each other server on this host.
"""

import re
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # any other name may be a site's, pointed here
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
REFUSAL = PlainTextResponse("Open the whole address that `shaderkit edit` printed.", 403, HEADERS)


def guarded(app: ASGIApp, token: str) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        headers, given = Headers(scope=scope), scope["path"][1:].partition("/")[0]
        host = headers.get("host", "")
        is_ours = LOOPBACK.fullmatch(host) and headers.get("origin", f"http://{host}") == f"http://{host}"
        if is_ours and compare_digest(given.encode(errors="replace"), token.encode()):
            await app(scope, receive, with_headers)
        else:
            await REFUSAL(scope, receive, send)

    return guard
