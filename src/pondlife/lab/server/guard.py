"""Lets only the lab's owner drive it, and sets the headers that confine the page.

The page's own files are the same for everyone and need no token; all else does. The token is never put in a cookie,
which a browser would send to any server on this host, whatever its port and whoever runs it.
"""

import ipaddress
import re
import secrets
from collections.abc import Callable

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocket

_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::\d{1,5})?")
_UNAUTHORISED_SOCKET = 4401  # a close code of our own; browsers hide why a handshake was refused
_HOW_TO_GET_IN = "This lab needs its owner's token. Open the address that `pondlife lab` printed when it started."
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Unless `any_host`, only a loopback Host is served, which defeats DNS rebinding."""

    def __init__(self, app: ASGIApp, token: str, any_host: bool, is_public: Callable[[str], bool]) -> None:
        self._app, self._token, self._any_host, self._is_public = app, token, any_host, is_public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_confined(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app if scope["type"] == "lifespan" else self._route(HTTPConnection(scope))
        await app(scope, receive, send_confined)

    def _route(self, request: HTTPConnection) -> ASGIApp:
        host = request.headers.get("host", "").lower()
        parts = _HOST.fullmatch(host)
        if not parts or not (self._any_host or is_loopback(parts["six"] or parts["name"])):
            return _refuse(request, "The lab answers only at its own address.")
        foreign = request.headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}")
        fetched_from = request.headers.get("sec-fetch-site", "none")
        if foreign or (request.scope["path"].startswith("/api/") and fetched_from not in ("same-origin", "none")):
            return _refuse(request, "The lab takes requests only from its own page.")
        if self._is_public(request.scope["path"]) or self._has_token(request):
            return self._app
        if request.scope["type"] == "websocket":
            return _turn_away
        return PlainTextResponse(_HOW_TO_GET_IN, 401, {"WWW-Authenticate": "Bearer"})

    def _has_token(self, request: HTTPConnection) -> bool:
        offered = request.query_params.get("token") or request.headers.get("authorization", "").removeprefix("Bearer ")
        return secrets.compare_digest(offered.encode(), self._token.encode())


async def _turn_away(scope: Scope, receive: Receive, send: Send) -> None:
    socket = WebSocket(scope, receive, send)
    await socket.accept()
    await socket.close(_UNAUTHORISED_SOCKET, _HOW_TO_GET_IN)


async def _refuse_handshake(scope: Scope, receive: Receive, send: Send) -> None:
    await WebSocket(scope, receive, send).close()


def _refuse(request: HTTPConnection, reason: str) -> ASGIApp:
    return _refuse_handshake if request.scope["type"] == "websocket" else PlainTextResponse(reason, 403)
