"""Keeps other web pages and other machines from driving the lab, and sets the headers that confine the page."""

import ipaddress
import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::\d{1,5})?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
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
    """Without a token, only a loopback Host is served, which defeats DNS rebinding. With one, the token decides."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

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
        if not parts or not (self._token or is_loopback(parts["six"] or parts["name"])):
            return _refuse(request, "The lab answers only at its own address.")
        foreign = request.headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}")
        fetched_from = request.headers.get("sec-fetch-site", "none")
        if foreign or (request.scope["path"].startswith("/api/") and fetched_from not in ("same-origin", "none")):
            return _refuse(request, "The lab takes requests only from its own page.")
        if not self._token:
            return self._app
        cookie = "pondlife-" + re.sub(r"\W", "-", host)  # cookies ignore ports, and two labs may share a host
        if request.scope["type"] == "http" and self._matches(request.query_params.get("token", "")):
            response = RedirectResponse("/", 303)  # takes the token out of the address bar, and so out of links
            response.set_cookie(cookie, self._token, httponly=True, samesite="lax")
            return response
        if not self._matches(request.cookies.get(cookie, "")):
            return _refuse(request, "This lab needs a token. Open the address that it printed when it started.")
        return self._app

    def _matches(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(), (self._token or "").encode())


def _refuse(request: HTTPConnection, reason: str) -> ASGIApp:
    return WebSocketClose(1008) if request.scope["type"] == "websocket" else PlainTextResponse(reason, 403)
