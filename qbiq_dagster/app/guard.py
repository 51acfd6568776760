"""Keeps other sites out. A browser lets any page send requests to loopback, or point its own name there."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOSTS = ("127.0.0.1", "localhost")
_HEADERS = {
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


def _is_ours(method: str, path: str, headers: Headers) -> bool:
    host = headers.get("host", "")
    if host.partition(":")[0] not in HOSTS or headers.get("origin", f"http://{host}") != f"http://{host}":
        return False
    is_link = method == "GET" and headers.get("sec-fetch-dest") == "document" and not path.startswith("/api/")
    return is_link or headers.get("sec-fetch-site", "none") in ("same-origin", "none")


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        is_allowed = scope["type"] != "http" or _is_ours(scope["method"], scope["path"], Headers(scope=scope))
        answer = self._app if is_allowed else PlainTextResponse("The app answers only its own pages, on loopback.", 403)
        await answer(scope, receive, send_guarded)
