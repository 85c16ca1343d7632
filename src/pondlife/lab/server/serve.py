"""Starts the lab: finds a port, prints the address and opens a browser."""

import errno
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette

from pondlife.core.runs.edits import Record
from pondlife.lab.limits import MESSAGE_BYTES, check_size
from pondlife.lab.server.access import launch_page, owner_token
from pondlife.lab.server.app import make_app
from pondlife.lab.server.garbage import collecting_in_small_passes
from pondlife.lab.server.guard import is_loopback
from pondlife.system.errors import PondlifeError

_PORTS_TO_TRY = 20


def listen(host: str, port: int) -> socket.socket:
    """A listening socket on `port`, or on one of the next if it is busy, or else on any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [*range(port, min(port + _PORTS_TO_TRY, 1 << 16)), 0]:
        try:
            listener = socket.create_server((host, candidate), family=family)
            # Connections inherit this. asyncio skips a socket made so, and small replies would wait some 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
        except OSError as error:
            failure = error
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                break
    raise PondlifeError(f"Cannot serve on {host!r}: {failure.strerror or failure}.")


def make_server(app: Starlette) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        ws="websockets-sansio",
        ws_max_size=MESSAGE_BYTES,
        ws_per_message_deflate=False,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def _stop_on_signals(server: uvicorn.Server) -> None:
    """Closing the terminal, or being told to end, saves the worlds as Ctrl-C does. Under nohup the lab carries on."""
    for number in signal.Signals:
        if number.name in ("SIGHUP", "SIGTERM", "SIGBREAK") and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: setattr(server, "should_exit", True))


def serve(*, first: Record | None, host: str, port: int, catalogue: Path | None, browser: bool) -> None:
    """Serve until Ctrl-C. New tabs open `first`, if it is given."""
    if first:
        check_size(first.recipe.space)
    with listen(host, port) as listener, ExitStack() as cleanup, suppress(KeyboardInterrupt):
        address, port = listener.getsockname()[:2]
        token = owner_token()
        app = make_app(token=token, first=first, catalogue=catalogue, any_host=not is_loopback(address))
        server = make_server(app)
        cleanup.enter_context(app.state.warmer)
        _stop_on_signals(server)
        shown = socket.gethostname() if address in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        url = f"http://{shown}:{port}/?token={token}"
        print(
            f"Pondlife lab: {url}\nThis address lets you in, so keep it to yourself.\n"
            "Press Ctrl-C to stop. Open worlds are kept.",
            flush=True,
        )
        if browser:  # a text browser would block, hence the thread
            page = cleanup.enter_context(launch_page(url))
            threading.Thread(target=webbrowser.open, args=(page,), daemon=True).start()
        # Worlds, a search and the event loop take turns at the GIL; the default turn would show as lag.
        sys.setswitchinterval(0.001)
        cleanup.enter_context(collecting_in_small_passes(app.state.worlds))
        server.run([listener])
