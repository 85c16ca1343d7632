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

from pondlife.core.runs.run import Run
from pondlife.kernels.compiling import on_compile
from pondlife.lab.world import commands
from pondlife.lab.world.history.versions import SavedWorld
from pondlife.lab.world.outbox import Outbox
from pondlife.lab.world.patience import POLL_SECONDS, Patience
from pondlife.lab.world.player import Player, default_record
from pondlife.lab.world.stored.store import Slot, Store, new_name
from pondlife.lab.world.updates import Notice, Welcome
from pondlife.system.errors import PondlifeError
from pondlife.viewer import commands as viewing
from pondlife.viewer.updates import Busy, Reply

Result = TypeVar("Result")

_FRAMES_IN_FLIGHT = 2
_FRAME_SECONDS = 1 / 90
_FLAT_OUT_FRAME_SECONDS = 1 / 75
_STEPPING_PER_FRAME = 6  # flat out, making frames takes at most a seventh of the time, and sending them less
_SEEK_FRAME_SECONDS = 0.25  # a short seek or leap shows only where it arrives
_TREND_SECONDS = 0.2
_POSITION_SECONDS = 1.0  # between saves of the step that a playing world has reached; a command is saved at once
_STATE_SECONDS = {False: 1.5, True: 20.0}  # between saves of the cells, by whether it is playing

log = logging.getLogger(__name__)


def refusal(error: Exception) -> str:
    """What to tell the user. Anything but a refusal is a fault, whose traceback goes to the terminal."""
    if isinstance(error, PondlifeError):
        return str(error)
    log.error("The lab met an unexpected error.", exc_info=error)
    return "Something went wrong inside Pondlife. The terminal that runs the lab has the details."


class Session:
    """Public methods are safe on any thread. With no page attached, the world stands still."""

    _player: Player

    def __init__(self, name: str, store: Store, opening: Callable[[Slot], SavedWorld], catalogue: Path | None) -> None:
        self.outbox: Outbox | None = None
        self.left_at = time.monotonic()
        self._store, self._catalogue = store, catalogue
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._told: dict[str, Notice] = {}
        self._patience = Patience()
        self._room = 0  # for frames
        self._frame_stale = self._state_stale = self._inspection_stale = self._trend_stale = self._compiling = False
        self._next_frame = self._next_glimpse = self._next_trend = self._next_save = self._next_state = 0.0
        self._claim(name)
        self._thread = threading.Thread(target=self._live, args=(opening,), name="pondlife-world", daemon=True)

    @property
    def name(self) -> str:
        """Under which a page finds this world again. If it changes, the page is welcomed anew."""
        return self._slot.name

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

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
            self._jobs.put(self._save_state)

    def submit(self, command: commands.Command) -> None:
        self._jobs.put(lambda: self._obey(command))

    def call(self, action: Callable[[Player], Result]) -> Future[Result]:
        """Run `action` on the world's thread, between two slices."""
        future: Future[Result] = Future()

        def job() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    result = action(self._player)
                    self._save()
                    future.set_result(result)
                except Exception as error:
                    future.set_exception(error)
                self._frame_stale = self._state_stale = self._inspection_stale = True

        self._jobs.put(job)
        return future

    def close(self) -> None:
        """Save the world and end the thread, without waiting."""
        self._jobs.put(None)

    def join(self, seconds: float | None) -> None:
        self._thread.join(seconds)

    # On the world's thread

    def _live(self, opening: Callable[[Slot], SavedWorld]) -> None:
        with on_compile(self._on_compile):
            try:
                self._player = Player(opening(self._slot), self._catalogue, self._set_aside)
                if self._store.holds(self.name):
                    self._saved_revision = self._state_revision = self._player.revision
            except Exception as error:
                self._post(Reply(error=f"That world could not be opened. {refusal(error)}"))
                self._move()  # what is on disk stays as it is
                self._player = Player(SavedWorld.of(default_record()), self._catalogue, self._set_aside)
            while self._take_jobs():
                try:
                    self._work()
                except Exception as error:
                    self._player.pause()
                    self._post(Reply(error=refusal(error)))
                    self._tell(self._player.state())
            self._save_state()
            self._store.release(self._slot)

    def _take_jobs(self) -> bool:
        """Wait until there is something to do, and do the jobs that have come. False once closed."""
        if self._compiling and not self._patience.waits(self._player):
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
        waits = [
            self._next_save - now if player.revision != self._saved_revision else math.inf,
            self._next_state - now if player.revision != self._state_revision else math.inf,
        ]
        if self.outbox:
            stepping = 0 if player.seeking else player.pacer.wait(now) if player.playing else math.inf
            waits += [
                POLL_SECONDS if self._patience.waits(player) else stepping,
                self._next_frame - now if self._frame_stale and self._room else math.inf,
                self._next_trend - now if self._trend_stale else math.inf,
            ]
        return None if min(waits) == math.inf else max(0.0, min(waits))

    def _greet(self) -> None:
        self._told, self._room = {}, _FRAMES_IN_FLIGHT
        self._frame_stale = self._state_stale = self._inspection_stale = True
        self._player.resume()

    def _obey(self, command: commands.Command) -> None:
        if isinstance(command, viewing.Acknowledge):
            self._room = min(self._room + 1, _FRAMES_IN_FLIGHT)
            return
        try:
            reply = self._player.handle(command)
            if not isinstance(command, viewing.Look | viewing.LookWhole):
                self._save()
                self._tell(self._player.state())
                self._tell_selection()
                self._inspection_stale = True
        except Exception as error:
            reply = Reply(error=refusal(error))
        self._frame_stale, self._next_glimpse = True, 0.0
        self._next_frame = time.perf_counter() + (_SEEK_FRAME_SECONDS if self._player.seeking else 0)
        if not self._player.playing:
            self._next_state = time.perf_counter() + _STATE_SECONDS[False]
        if command.id is not None or reply.error:
            self._post(reply.model_copy(update={"id": command.id}))

    def _work(self) -> None:
        player = self._player
        if self.outbox:
            was_seeking, edits = player.seeking, len(player.run.edits)
            if self._patience.advance(player, time.perf_counter()):
                self._frame_stale = self._inspection_stale = True
                self._state_stale |= len(player.run.edits) != edits
            if self._patience.waits(player):
                self._on_compile()
            if was_seeking and not player.seeking:
                self._next_frame = 0.0
            self._publish()
        if time.perf_counter() >= self._next_state:
            self._save_state()
        elif time.perf_counter() >= self._next_save:
            self._save()

    def _publish(self) -> None:
        """Each flag is lowered first, so that a failure is reported once and not tried for ever."""
        player, now = self._player, time.perf_counter()
        if self._state_stale:
            self._state_stale = False
            self._tell(player.state())
        due = max(self._next_frame, self._next_glimpse if player.in_mid_leap else 0)
        if self._frame_stale and self._room and now >= due:
            self._frame_stale, self._trend_stale = False, True
            self._tell(player.markings())
            self._post(player.frame(now))
            self._room -= 1
            cost = time.perf_counter() - now
            flat_out = (player.pacer.rate is None or player.seeking) and not self._compiling
            self._next_glimpse = now + max(_SEEK_FRAME_SECONDS, (1 + _STEPPING_PER_FRAME) * cost)
            rest = max(_FLAT_OUT_FRAME_SECONDS, (1 + _STEPPING_PER_FRAME) * cost) if flat_out else 0
            self._next_frame = now + max(_SEEK_FRAME_SECONDS if player.seeking else _FRAME_SECONDS, rest)
        if self._trend_stale and now >= self._next_trend:
            self._trend_stale, self._next_trend = False, now + _TREND_SECONDS
            self._tell(player.trend())
        if self._inspection_stale:
            self._inspection_stale = False
            self._tell(player.inspection())
            self._tell_selection()

    def _tell_selection(self) -> None:
        self._tell(self._player.selection())
        self._tell(self._player.selector.floating)

    def _save(self, again: bool = False) -> None:
        """Hand the history to the store, which costs little whatever the world's size."""
        if again or self._player.revision != self._saved_revision:
            self._saved_revision = self._player.revision
            self._store.keep(self._slot, self._player.saved())
        self._next_save = time.perf_counter() + _POSITION_SECONDS

    def _save_state(self) -> None:
        """The cells too, so that opening the world again replays nothing."""
        player = self._player
        self._next_state = time.perf_counter() + _STATE_SECONDS[player.playing]
        if player.revision != self._state_revision or self._slot.failed:
            self._state_revision = player.revision
            self._save(again=True)
            self._keep_state(self._slot, player.run)

    def _claim(self, name: str) -> None:
        self._slot = self._store.claim(Slot(name, self._on_failure, self._on_move))
        self._saved_revision = self._state_revision = -1

    def _set_aside(self, world: SavedWorld, run: Run) -> None:
        slot = Slot(new_name(), self._on_failure, lambda: None)
        self._store.keep(slot, world)
        self._keep_state(slot, run)

    def _keep_state(self, slot: Slot, run: Run) -> None:
        with suppress(PondlifeError):  # short of memory; the history alone rebuilds the cells
            self._store.keep_state(slot, run.copy())

    def _move(self) -> None:
        self._store.release(self._slot)
        self._claim(new_name())
        self._on_move()

    def _on_move(self) -> None:
        self._post(Welcome(world=self.name, fresh=False))

    def _on_failure(self, error: Exception) -> None:
        self._post(
            Reply(error=f"This world will not outlive the lab unless you save it. It cannot be stored: {error}.")
        )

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
