"""Which tab has which world. Used only on the event loop."""

import secrets
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pondlife.core.edits import Record
from pondlife.lab.limits import OPEN_WORLDS
from pondlife.lab.world.outbox import Outbox
from pondlife.lab.world.session import Session, default_record
from pondlife.lab.world.store import Store
from pondlife.lab.world.updates import Welcome
from pondlife.system.errors import PondlifeError

GRACE_SECONDS = 120.0  # a world whose page has gone stays in memory this long, and then only on disk
_SHUTDOWN_SECONDS = 10.0


class Worlds:
    def __init__(self, store: Store, first: Record | None, catalogue: Path | None) -> None:
        self._store = store
        self._first, self._catalogue = first, catalogue
        self._sessions: dict[str, Session] = {}

    def __len__(self) -> int:
        return len(self._sessions)

    def __getitem__(self, name: str) -> Session:
        if name not in self._sessions:
            raise PondlifeError("This tab's world is not open. Wait for the page to reconnect, or reload it.")
        return self._sessions[name]

    def join(self, name: str, latest: str, outbox: Outbox) -> Session:
        """The world that a page asks for: its own again, or a copy if another tab is using that.

        A new tab takes up the browser's `latest` world if its tab has closed, and otherwise gets a new one.
        """
        if not name and not self._first and not (latest in self._sessions and self._sessions[latest].outbox):
            name = latest
        session, fresh = self._sessions.get(name), False
        if session and session.outbox and session.outbox.page != outbox.page:
            session = self._start(None, session.call(lambda player: player.run.to_record()).result)
        elif not session and self._store.holds(name):
            session = self._start(name, partial(self._store.load, name))
        elif not session:
            session, fresh = self._start(None, lambda: self._first or default_record()), True
        outbox.post(Welcome(world=session.name, fresh=fresh))
        session.attach(outbox)
        return session

    def sweep(self, grace: float = GRACE_SECONDS) -> None:
        """Close the worlds whose pages have been gone for `grace` seconds."""
        for session in list(self._sessions.values()):
            if not session.outbox and time.monotonic() - session.left_at >= grace:
                self._sessions.pop(session.name).close()

    def close(self) -> None:
        deadline = time.monotonic() + _SHUTDOWN_SECONDS
        for session in self._sessions.values():
            session.close()
        for session in self._sessions.values():
            session.join(max(0, deadline - time.monotonic()))
        self._store.close()

    def _start(self, name: str | None, opening: Callable[[], Record]) -> Session:
        if len(self) >= OPEN_WORLDS:
            self.sweep(0)
        if len(self) >= OPEN_WORLDS:
            raise PondlifeError(f"The lab keeps up to {OPEN_WORLDS} worlds open at once. Close another tab.")
        session = Session(name or secrets.token_hex(16), self._store, opening, self._catalogue)
        self._sessions[session.name] = session
        return session
