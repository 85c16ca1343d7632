"""The thread that owns one world: it takes commands, steps in short slices, and publishes copies."""

import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TypeVar

from pondlife.automata import all_automata
from pondlife.core.edits import Record
from pondlife.core.recipe import make_recipe
from pondlife.kernels.compiling import on_compile
from pondlife.lab.world import commands
from pondlife.lab.world.outbox import Outbox
from pondlife.lab.world.player import Player
from pondlife.lab.world.store import Store
from pondlife.lab.world.updates import Busy, Notice, Reply
from pondlife.system.errors import PondlifeError

Result = TypeVar("Result")

_FRAMES_IN_FLIGHT = 2
_FRAME_SECONDS = 1 / 90
_FLAT_OUT_FRAME_SECONDS = 1 / 75
_STEPPING_PER_FRAME = 6  # flat out, making frames takes at most a seventh of the time, and sending them less
_SEEK_FRAME_SECONDS = 0.25  # a short seek shows only where it arrives
_TREND_SECONDS = 0.2
_SAVE_SECONDS = {False: 1.5, True: 20.0}  # by whether it is playing

log = logging.getLogger(__name__)


def default_record() -> Record:
    return Record(make_recipe(all_automata()[0], {}))


def refusal(error: Exception) -> str:
    """What to tell the user. Anything but a refusal is a fault, whose traceback goes to the terminal."""
    if isinstance(error, PondlifeError):
        return str(error)
    log.error("The lab met an unexpected error.", exc_info=error)
    return "Something went wrong inside Pondlife. The terminal that runs the lab has the details."


class Session:
    """Public methods are safe on any thread. With no page attached, the world stands still."""

    _player: Player

    def __init__(self, name: str, store: Store, opening: Callable[[], Record], catalogue: Path | None) -> None:
        self.name = name
        self.outbox: Outbox | None = None
        self.left_at = time.monotonic()
        self._store, self._catalogue = store, catalogue
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._told: dict[str, Notice] = {}
        self._room = 0  # for frames
        self._frame_stale = self._state_stale = self._inspection_stale = self._trend_stale = self._compiling = False
        self._next_frame = self._next_trend = self._next_save = 0.0
        self._saved_revision = -1
        self._thread = threading.Thread(target=self._live, args=(opening,), name="pondlife-world", daemon=True)

    @property
    def waiting(self) -> int:
        return self._jobs.qsize()

    def attach(self, outbox: Outbox) -> None:
        if self.outbox:
            self.outbox.close()
        self.outbox = outbox
        outbox.post(Busy(compiling=self._compiling))
        self._jobs.put(self._greet)
        if self._thread.ident is None:  # only now, so that a page hears whatever goes wrong in opening
            self._thread.start()

    def detach(self, outbox: Outbox) -> None:
        if self.outbox is outbox:
            self.outbox, self.left_at = None, time.monotonic()
            self._jobs.put(self._save)

    def submit(self, command: commands.Command) -> None:
        self._jobs.put(lambda: self._obey(command))

    def call(self, action: Callable[[Player], Result]) -> Future[Result]:
        """Run `action` on the world's thread, between two slices."""
        future: Future[Result] = Future()

        def job() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(action(self._player))
                except Exception as error:
                    future.set_exception(error)
                self._frame_stale = self._state_stale = self._inspection_stale = True

        self._jobs.put(job)
        return future

    def close(self) -> None:
        """Save the world and end the thread, without waiting."""
        self._jobs.put(None)

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)

    # On the world's thread

    def _live(self, opening: Callable[[], Record]) -> None:
        with on_compile(self._on_compile):
            try:
                self._player = Player(opening(), self._catalogue)
            except Exception as error:
                self._post(Reply(error=f"That world could not be opened. {refusal(error)}"))
                self._player = Player(default_record(), self._catalogue)
                self._saved_revision = self._player.revision  # what is on disk stays until there is something new
            while self._take_jobs():
                try:
                    self._work()
                except Exception as error:
                    self._player.pause()
                    self._post(Reply(error=refusal(error)))
                    self._tell(self._player.state())
            self._save()

    def _take_jobs(self) -> bool:
        """Wait until there is something to do, and do the jobs that have come. False once closed."""
        if self._compiling:
            self._compiling = False
            self._post(Busy(compiling=False))
        with suppress(Empty):
            first = self._jobs.get(timeout=self._idle_seconds())
            for job in [first, *(self._jobs.get_nowait() for _ in range(self._jobs.qsize()))]:
                if job is None:
                    return False
                job()
        return True

    def _idle_seconds(self) -> float | None:
        player, now = self._player, time.perf_counter()
        waits = [self._next_save - now if player.revision != self._saved_revision else math.inf]
        if self.outbox:
            waits += [
                0 if player.seeking else player.pacer.wait(now) if player.playing else math.inf,
                self._next_frame - now if self._frame_stale and self._room else math.inf,
                self._next_trend - now if self._trend_stale else math.inf,
            ]
        return None if min(waits) == math.inf else max(0.0, min(waits))

    def _greet(self) -> None:
        self._told, self._room = {}, _FRAMES_IN_FLIGHT
        self._frame_stale = self._state_stale = self._inspection_stale = True
        self._player.resume()

    def _obey(self, command: commands.Command) -> None:
        if isinstance(command, commands.Acknowledge):
            self._room = min(self._room + 1, _FRAMES_IN_FLIGHT)
            return
        try:
            reply = self._player.handle(command)
            if not isinstance(command, commands.Look):
                self._tell(self._player.state())
                self._inspection_stale = True
        except Exception as error:
            reply = Reply(error=refusal(error))
        self._frame_stale = True
        self._next_frame = time.perf_counter() + (_SEEK_FRAME_SECONDS if self._player.seeking else 0)
        if not self._player.playing:
            self._next_save = time.perf_counter() + _SAVE_SECONDS[False]
        if command.id is not None or reply.error:
            self._post(reply.model_copy(update={"id": command.id}))

    def _work(self) -> None:
        player = self._player
        if self.outbox:
            was_seeking, edits = player.seeking, len(player.run.edits)
            if player.advance(time.perf_counter()):
                self._frame_stale = self._inspection_stale = True
                self._state_stale |= len(player.run.edits) != edits
            if was_seeking and not player.seeking:
                self._next_frame = 0.0
            self._publish()
        if time.perf_counter() >= self._next_save:
            self._save()

    def _publish(self) -> None:
        """Each flag is lowered first, so that a failure is reported once and not tried for ever."""
        player, now = self._player, time.perf_counter()
        if self._state_stale:
            self._state_stale = False
            self._tell(player.state())
        if self._frame_stale and self._room and now >= self._next_frame:
            self._frame_stale, self._trend_stale = False, True
            self._post(player.frame(now))
            self._room -= 1
            cost = time.perf_counter() - now
            flat_out = player.pacer.rate is None and not self._compiling
            rest = max(_FLAT_OUT_FRAME_SECONDS, (1 + _STEPPING_PER_FRAME) * cost) if flat_out else 0
            self._next_frame = now + max(_SEEK_FRAME_SECONDS if player.seeking else _FRAME_SECONDS, rest)
        if self._trend_stale and now >= self._next_trend:
            self._trend_stale, self._next_trend = False, now + _TREND_SECONDS
            self._tell(player.trend())
        if self._inspection_stale:
            self._inspection_stale = False
            self._tell(player.inspection())

    def _save(self) -> None:
        player, started = self._player, time.perf_counter()
        if player.revision != self._saved_revision:
            self._saved_revision = player.revision
            self._store.keep(self.name, player.run.copy(), lambda error: self._post(Reply(error=refusal(error))))
        self._next_save = started + _SAVE_SECONDS[player.playing]

    def _tell(self, notice: Notice) -> None:
        if self._told.get(notice.type) != notice:
            self._told[notice.type] = notice
            self._post(notice)

    def _post(self, message: Notice | bytes) -> None:
        if outbox := self.outbox:
            outbox.post(message)

    def _on_compile(self) -> None:
        if threading.current_thread() is self._thread and not self._compiling:
            self._compiling = True
            self._post(Busy(compiling=True))
