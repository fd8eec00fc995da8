"""Keeps other sites, and other people on this computer, from reading or changing the rooms."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
MAX_BYTES = 4 * 2**20  # of a request
UPLOADS, MAX_PHOTO_BYTES = "/api/uploads/", 256 * 2**20

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The page's own files are open to all. The secret travels in a header, as a cookie would go to every port."""

    def __init__(self, app: ASGIApp, port: int, secret: str) -> None:
        self._app, self._secret = app, f"Bearer {secret}".encode()
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        app = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers, writes = Headers(scope=scope), scope["method"] not in ("GET", "HEAD")
        if headers.get("host") not in self._hosts:
            return 403, "this server answers only at the address that panoplan review printed"
        if (writes or "origin" in headers) and headers.get("origin") != f"http://{headers['host']}":
            return 403, "this server answers only its own page"
        is_open = not writes and (scope["path"] == "/" or scope["path"].startswith(("/page/", "/viewer/")))
        if not is_open and not secrets.compare_digest(headers.get("authorization", "").encode(), self._secret):
            return 401, "open the whole link that panoplan review printed, which changes with each run"
        length = headers.get("content-length", "0")
        limit = MAX_PHOTO_BYTES if scope["method"] == "PUT" and scope["path"].startswith(UPLOADS) else MAX_BYTES
        if "transfer-encoding" in headers or not length.isdecimal() or int(length) > limit:
            return 413, f"a request must state its length, of at most {limit // 2**20} MB"
        return None
