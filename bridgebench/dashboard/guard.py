"""Keeps other web pages from reading the dashboard or spending through it."""

from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
MAX_BODY_BYTES = 512 * 1024

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Refuses what is not addressed to this server by its own pages, and gives every reply the content policy."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        # Any other name could be one that a hostile page has pointed at this machine.
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer one request."""

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope["method"], Headers(scope=scope))
        app = JSONResponse({"error": refusal[1], "hint": None}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_with_policy)

    def _refusal(self, method: str, headers: Headers) -> tuple[HTTPStatus, str] | None:
        host = headers.get("host", "").lower()
        if host not in self._hosts:
            return HTTPStatus.FORBIDDEN, f"The dashboard answers only at http://{self._hosts[0]}/."
        if method in ("GET", "HEAD"):
            return None
        if headers.get("origin") != f"http://{host}":
            return HTTPStatus.FORBIDDEN, f"The request needs the header Origin: http://{host}"
        if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "The request needs the header Content-Type: application/json"
        if "transfer-encoding" in headers:
            return HTTPStatus.LENGTH_REQUIRED, "The request needs a Content-Length."
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"The request is larger than {MAX_BODY_BYTES >> 10} KiB."
        return None
