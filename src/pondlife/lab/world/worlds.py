"""Which tab has which world. Used only on the event loop."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from pondlife.core.runs.edits import Record
from pondlife.lab.limits import LABEL_LENGTH, OPEN_WORLDS
from pondlife.lab.world.history.versions import SavedWorld, Work
from pondlife.lab.world.outbox import Outbox
from pondlife.lab.world.player import default_record
from pondlife.lab.world.session import Session
from pondlife.lab.world.stored.store import Slot, Store, new_name
from pondlife.lab.world.updates import Welcome
from pondlife.system.errors import PondlifeError

GRACE_SECONDS = 120.0  # a world whose page has gone stays in memory this long, and then only on disk
_SHUTDOWN_SECONDS = 10.0
_COPY = " (copy)"

Opening = Callable[[Slot], SavedWorld]


class Worlds:
    def __init__(self, store: Store, first: Record | None, catalogue: Path | None) -> None:
        self.store = store
        self._first, self._catalogue = first, catalogue
        self._sessions: list[Session] = []
        self._closing: list[Session] = []  # which may not have written everything yet

    def __len__(self) -> int:
        return len(self._sessions)

    def __getitem__(self, name: str) -> Session:
        if (session := self.find(name)) is None:
            raise PondlifeError("This tab's world is not open. Wait for the page to reconnect, or reload it.")
        return session

    def find(self, name: str) -> Session | None:
        return next((session for session in self._sessions if session.name == name), None)

    def is_shown(self, name: str) -> bool:
        return bool((session := self.find(name)) and session.outbox)

    def join(self, name: str, latest: str, outbox: Outbox) -> Session:
        """The world that a page asks for: its own again, or a copy if another tab is using that.

        A new tab gets a copy of the browser's `latest` world. That is no work of its own until it is edited.
        """
        session, fresh = self.find(name), False
        if session and session.outbox and session.outbox.page != outbox.page:
            session = self._start(new_name(), self._copier(name, _duplicate))
        elif not session and self._is_stored(name):
            session = self._start(name, partial(self._load, name, self._closers(name)))
        elif not name and not self._first and (self.find(latest) or self._is_stored(latest)):
            session = self._start(new_name(), self._copier(latest, partial(replace, label="", work=Work.NONE)))
        elif not session:
            session = self._start(new_name(), lambda slot: SavedWorld.of(self._first or default_record()))
            fresh = not self._first or self._first.end <= self._first.steps
        outbox.post(Welcome(world=session.name, fresh=fresh))
        session.attach(outbox)
        return session

    async def relabel(self, name: str, label: str) -> None:
        if session := self.find(name):
            await asyncio.wrap_future(session.call(lambda player: player.relabel(label)))
        else:
            await asyncio.to_thread(_wait_for, self._closers(name))
            await asyncio.to_thread(self.store.relabel, name, label)

    async def delete(self, name: str) -> None:
        """A page that shows it loses its socket, and is given a new world when it connects again."""
        if session := self.find(name):
            self._close(session)
        try:
            await asyncio.to_thread(_wait_for, self._closers(name))
            await asyncio.to_thread(self.store.delete, name)
        finally:
            if session and session.outbox:
                session.outbox.close()

    def sweep(self, grace: float = GRACE_SECONDS) -> None:
        """Close the worlds whose pages have been gone for `grace` seconds."""
        self._closing = [session for session in self._closing if session.alive]
        for session in list(self._sessions):
            if not session.outbox and time.monotonic() - session.left_at >= grace:
                self._close(session)

    def close(self) -> None:
        deadline = time.monotonic() + _SHUTDOWN_SECONDS
        for session in list(self._sessions):
            self._close(session)
        for session in self._closing:
            session.join(max(0, deadline - time.monotonic()))
        self.store.close()

    def _start(self, name: str, opening: Opening) -> Session:
        if len(self) >= OPEN_WORLDS:
            self.sweep(0)
        if len(self) >= OPEN_WORLDS:
            raise PondlifeError(f"The lab keeps up to {OPEN_WORLDS} worlds open at once. Close another tab.")
        self._sessions.append(Session(name, self.store, opening, self._catalogue))
        return self._sessions[-1]

    def _close(self, session: Session) -> None:
        self._sessions.remove(session)
        self._closing.append(session)
        session.close()

    def _closers(self, name: str) -> list[Session]:
        return [session for session in self._closing if session.name == name and session.alive]

    def _is_stored(self, name: str) -> bool:
        return bool(self._closers(name)) or self.store.holds(name)

    def _copier(self, name: str, adapt: Callable[[SavedWorld], SavedWorld]) -> Opening:
        if session := self.find(name):
            copied = session.call(lambda player: replace(player.saved(), state=player.run.to_record()))
            return lambda slot: adapt(copied.result())
        closers = self._closers(name)
        return lambda slot: adapt(self._load(name, closers, None))

    def _load(self, name: str, closers: list[Session], slot: Slot | None) -> SavedWorld:
        """On the world's own thread."""
        _wait_for(closers)
        return self.store.load(name, slot)


def _wait_for(sessions: list[Session]) -> None:
    for session in sessions:
        session.join(None)


def _duplicate(world: SavedWorld) -> SavedWorld:
    return replace(world, label=world.label and world.label[: LABEL_LENGTH - len(_COPY)] + _COPY)
