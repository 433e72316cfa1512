"""Stands before every route, so that only the owner's own pages and scripts reach one."""

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from autoreply.phrases import phrase

MAX_BODY_BYTES = 2**20
COOKIE_SECONDS = 365 * 24 * 3600
SPENDING_PATHS = {"/evaluation"}  # they call a model, so that even a GET is a write
PREFETCH_HEADERS = ("sec-purpose", "purpose", "x-purpose", "x-moz")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Refused(Exception):
    def __init__(self, status: int, code: str) -> None:
        # In both languages, since nothing of the owner's is read for a stranger.
        why = phrase(code)
        headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
        self.response = PlainTextResponse(f"{why.say('zh')}\n{why.say('en')}\n", status, headers)


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app = app
        self._token = token
        self._hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}
        self._cookie = f"autoreply_{port}"  # a browser shares cookies between the ports of a host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, added = Request(scope, receive), dict(HEADERS)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in added.items():
                    MutableHeaders(scope=message).append(name, value)
            await send(message)

        try:
            self._check_source(request)
            self._check_token(request)
            body = await _read_body(request)
        except Refused as refused:
            return await refused.response(scope, receive, send_with_headers)
        except ClientDisconnect:
            return None
        if self._is_token(request.query_params.get("token", "")):
            added["Set-Cookie"] = (
                f"{self._cookie}={self._token}; Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Strict"
            )
        return await self._app(scope, _replaying(body, receive), send_with_headers)

    def _check_source(self, request: Request) -> None:
        headers = request.headers
        if (host := headers.get("host", "").lower()) not in self._hosts:
            raise Refused(403, "console.foreign_host")
        # "same-site" is not enough: that is any other program's page on this computer.
        from_elsewhere = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        follows_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        if headers.get("origin") not in (None, f"http://{host}") or (from_elsewhere and not follows_link):
            raise Refused(403, "console.foreign_origin")
        if _writes(request) and (from_elsewhere or any(name in headers for name in PREFETCH_HEADERS)):
            raise Refused(403, "console.foreign_origin")

    def _check_token(self, request: Request) -> None:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and self._is_token(bearer.strip()):
            return
        if self._is_token(request.query_params.get("token", "")):
            return
        if not self._is_token(request.cookies.get(self._cookie, "")):
            raise Refused(401, "console.no_token")
        # A browser adds the cookie whoever asks, so a write must also show where it comes from.
        # Its GET has no Origin, even from our own page.
        own_get = request.method == "GET" and request.headers.get("sec-fetch-site") == "same-origin"
        if _writes(request) and not ("origin" in request.headers or own_get):
            raise Refused(403, "console.foreign_origin")

    def _is_token(self, given: str) -> bool:
        return compare_digest(given.encode(), self._token.encode())


def _writes(request: Request) -> bool:
    return request.method not in ("GET", "HEAD") or request.scope["path"].rstrip("/") in SPENDING_PATHS


async def _read_body(request: Request) -> bytes:
    """Counts what arrives, because a chunked body declares no length."""
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise Refused(413, "console.too_large")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise Refused(413, "console.too_large")
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
