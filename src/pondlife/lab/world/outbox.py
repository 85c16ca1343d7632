"""Messages on their way from a world's thread to one socket. A newer one replaces a waiting one of its kind."""

import asyncio
from collections.abc import Hashable
from contextlib import suppress

from pondlife.lab.world.updates import Notice
from pondlife.viewer.updates import Reply


class Outbox:
    def __init__(self, page: str) -> None:
        self.page = page  # tells a page that reconnects from a duplicate of its tab
        self._loop = asyncio.get_running_loop()
        self._waiting: dict[Hashable, str | bytes | None] = {}
        self._filled = asyncio.Event()

    def post(self, message: Notice | bytes) -> None:
        """Safe on any thread."""
        if isinstance(message, bytes):
            self._post(object(), message)  # the session sends a frame only when the page has room for it
        else:
            self._post(message.id if isinstance(message, Reply) else message.type, message.model_dump_json())

    def close(self) -> None:
        self._post("close", None)

    def _post(self, key: Hashable, data: str | bytes | None) -> None:
        with suppress(RuntimeError):  # the server has stopped
            self._loop.call_soon_threadsafe(self._store, key, data)

    def _store(self, key: Hashable, data: str | bytes | None) -> None:
        self._waiting[key] = data
        self._filled.set()

    async def take(self) -> str | bytes | None:
        """The next message; None once closed."""
        while not self._waiting:
            self._filled.clear()
            await self._filled.wait()
        return self._waiting.pop(next(iter(self._waiting)))
