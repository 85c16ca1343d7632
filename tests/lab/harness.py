"""A real lab on a loopback port of its own, and a client that speaks to it as the page does."""

import asyncio
import json
import secrets
import ssl
import struct
import threading
import time
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

import httpx
import numpy as np
import uvicorn.server
from websockets.sync.client import connect

from pondlife.lab.server.access import owner_token
from pondlife.lab.server.app import make_app
from pondlife.lab.server.serve import listen, make_server

PATIENCE = 180  # seconds; a first run compiles
_NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # plain HTTP needs none, and they are slow to load

# Uvicorn naps twice for a tenth of a second on its way out, which over hundreds of labs comes to most of a minute.
uvicorn.server.asyncio = SimpleNamespace(**vars(asyncio) | {"sleep": lambda seconds: asyncio.sleep(seconds / 10)})


def wait_until(condition):
    """Asks less often as time passes, since a request or a screenshot takes the processor from what is awaited."""
    start = time.monotonic()
    while not (found := condition()):
        waited = time.monotonic() - start
        assert waited < PATIENCE, "the condition never held"
        time.sleep(min(0.005 + waited / 5, 0.1))
    return found


def http_client(url, token=None):
    """Makes requests as the page does. It keeps no connection open, so it outlasts a restart and needs no closing."""
    headers = {"Authorization": f"Bearer {token or owner_token()}", "Connection": "close"}
    return httpx.Client(base_url=url, headers=headers, timeout=PATIENCE, trust_env=False, verify=_NO_CERTIFICATES)


class Lab:
    def __init__(self, port=0, wrap=lambda app: app, **options):
        self._wrap, self._options = wrap, options
        self.start(port)
        self.http = http_client(self.url)

    def start(self, port=None):
        listener = listen("127.0.0.1", self.port if port is None else port)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.token = owner_token()
        self.app = make_app(token=self.token, **self._options)
        self._server = make_server(self._wrap(self.app))
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        wait_until(lambda: self._server.started)

    def link(self, path="/"):
        """The address of a page as the lab prints it, with the token."""
        parts = urlsplit(self.url + path)
        return parts._replace(query="&".join(filter(None, [parts.query, f"token={self.token}"]))).geturl()

    def stop(self):
        self._server.should_exit = True
        self._thread.join(PATIENCE)

    @property
    def worlds(self):
        return self.app.state.worlds

    def run(self, world):
        """A copy of a tab's world."""
        return self.worlds[world].call(lambda player: player.run.copy()).result(PATIENCE)


class Client:
    def __init__(self, url, world="", latest="", page=None, acknowledging=True, token=None, **options):
        token = owner_token() if token is None else token
        query = urlencode({"world": world, "latest": latest, "page": page or secrets.token_hex(4), "token": token})
        address = f"{url.replace('http', 'ws')}/api/socket?{query}"
        self.socket = connect(address, max_size=None, proxy=None, **options).__enter__()
        self.acknowledging = acknowledging
        self.latest = {}
        self.frames = 0
        self._asked = 0

    @property
    def world(self):
        return self.until("welcome")["world"]

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))

    def receive(self):
        data = self.socket.recv(PATIENCE)
        if isinstance(data, str):
            message = json.loads(data)
        else:
            (length,) = struct.unpack_from("<I", data)
            message = json.loads(data[4 : 4 + length]) | {"data": np.frombuffer(data, np.uint8, offset=4 + length)}
            self.frames += 1
            if self.acknowledging:
                self.send("acknowledge")
        self.latest[message["type"]] = message
        return message

    def until(self, type, condition=lambda message: True):
        """The latest message of a type, once it meets `condition`."""
        while type not in self.latest or not condition(self.latest[type]):
            self.receive()
        return self.latest[type]

    def ask(self, type, **fields):
        self._asked += 1
        self.send(type, id=self._asked, **fields)
        return self.until("reply", lambda reply: reply["id"] == self._asked)

    def do(self, type, **fields):
        reply = self.ask(type, **fields)
        assert not reply["error"], reply["error"]
        return reply

    def frame(self, steps):
        """The present world's frame at a step."""
        return self.until("frame", lambda it: (it["run"], it["steps"]) == (self.latest["state"]["run"], steps))

    def step(self, count=1):
        for _ in range(count):
            self.do("step", by=1)
        self.until("frame", lambda frame: frame["goal"] is None)

    def close(self):
        self.socket.close()
