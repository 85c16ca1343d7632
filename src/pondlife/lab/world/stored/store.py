"""The folder of worlds. Edited ones stay until their user deletes them; the rest are kept within limits."""

import re
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from pondlife.core.runs.run import Run
from pondlife.formats.replays import pond
from pondlife.lab.limits import STORED_BYTES, STORED_WORLDS
from pondlife.lab.world.history.versions import SavedWorld, Work
from pondlife.lab.world.stored import files
from pondlife.lab.world.stored.files import Contents, PackedState, Summary
from pondlife.system.errors import PondlifeError

Result = TypeVar("Result")

#: The server makes up every name, so anything else from a page is simply unknown and never reaches a path.
_NAME = re.compile(r"[0-9a-f]{32}")
_SUFFIX = ".world"
_REPLAY_SUFFIX = ".pond"  # how the first release stored a world. It stays until the world has its own file and state.
_GATHER_SECONDS = 0.2  # so that the many parts of a stroke make few writes


def new_name() -> str:
    return secrets.token_hex(16)


@dataclass(eq=False)
class Slot:
    """Where an open world is kept. Only the store changes it."""

    name: str
    on_failure: Callable[[Exception], None]
    on_move: Callable[[], None]  # it has a new name, as another lab has written under the old one
    world: SavedWorld | None = None  # the latest to be written
    contents: Contents | None = None
    failed: bool = False


class Store:
    """Safe on any thread. One thread writes, in order, and another packs cells, so that no edit waits for those."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._disk = ThreadPoolExecutor(1, "pondlife-store")
        self._packer = ThreadPoolExecutor(1, "pondlife-pack")
        self._lock = threading.Lock()
        self._hurry = threading.Event()
        self._slots: set[Slot] = set()
        self._unwritten: dict[Slot, SavedWorld] = {}
        self._unpacked: dict[Slot, Run] = {}

    # Open worlds

    def claim(self, slot: Slot) -> Slot:
        """Spare a world from pruning until it is released."""
        with self._lock:
            self._slots.add(slot)
        return slot

    def release(self, slot: Slot) -> None:
        """Returns once all that was kept is on disk."""
        self._finish_writing()
        with self._lock:
            self._slots.discard(slot)

    def keep(self, slot: Slot, world: SavedWorld) -> None:
        """Write a world's history soon. Only the newest waits, and only the first of a run of failures is reported."""
        with self._lock, suppress(RuntimeError):
            if not self._unwritten:
                self._disk.submit(self._write_waiting)
            self._unwritten[slot] = world

    def keep_state(self, slot: Slot, run: Run) -> None:
        """Write the cells of a world whose history was just kept. `run` is now the store's own."""
        self._unpacked[slot] = run
        with suppress(RuntimeError):
            self._packer.submit(self._pack, slot)

    def close(self) -> None:
        self._packer.shutdown()
        self._hurry.set()
        self._disk.shutdown()

    # Stored worlds

    def holds(self, name: str) -> bool:
        return bool(_NAME.fullmatch(name)) and any(path.is_file() for path in self._paths(name))

    def load(self, name: str, slot: Slot | None = None) -> SavedWorld:
        """A stored world. With a `slot`, it goes on in the same file."""
        self._finish_writing()
        if not self.holds(name):
            raise PondlifeError("That world is no longer stored.")
        own, replay = self._paths(name)
        world, contents = files.read(own) if own.exists() else (_read_replay(replay), None)
        if slot:
            slot.contents = contents
        return world

    def summaries(self) -> dict[str, tuple[float, Summary]]:
        """Each world that can be read, with the time of its last change."""
        replays = self._summaries(_REPLAY_SUFFIX)  # which are slow to read, so no write waits for them
        return replays | self._in_turn(lambda: self._summaries(_SUFFIX))

    def relabel(self, name: str, label: str) -> None:
        """For a world that is not open."""
        failures: list[Exception] = []
        slot = Slot(name, failures.append, lambda: None)
        world = replace(self.load(name, slot), label=label, work=Work.OWN)
        state = None if slot.contents else PackedState.of(world.nearest_run())
        self._in_turn(lambda: self._write(slot, world, state))
        if failures:
            raise PondlifeError(f"The name could not be stored: {failures[0]}.")

    def delete(self, name: str) -> None:
        """For a world that is not open."""
        self._finish_writing()
        try:
            for path in self._paths(name) if self.holds(name) else ():
                path.unlink(missing_ok=True)
        except OSError as error:
            raise PondlifeError(f"That world could not be deleted: {error.strerror}.") from None

    def _paths(self, name: str) -> tuple[Path, Path]:
        return self._folder / (name + _SUFFIX), self._folder / (name + _REPLAY_SUFFIX)

    def _in_turn(self, job: Callable[[], Result]) -> Result:
        """Do `job` on the disk's thread, after the writes that wait."""
        self._hurry.set()
        return self._disk.submit(job).result()

    def _finish_writing(self) -> None:
        with suppress(RuntimeError):  # closed while a world was still compiling
            self._packer.submit(lambda: None).result()
            self._in_turn(lambda: None)

    def _pack(self, slot: Slot) -> None:
        if (run := self._unpacked.pop(slot, None)) is not None:
            with suppress(PondlifeError):  # short of memory; the history alone rebuilds the cells
                state = PackedState.of(run)
                self._in_turn(lambda: self._write_state(slot, state))

    # On the disk's thread

    def _write_waiting(self) -> None:
        self._hurry.wait(_GATHER_SECONDS)
        self._hurry.clear()
        with self._lock:
            waiting, self._unwritten = self._unwritten, {}
        for slot, world in waiting.items():
            self._write(slot, world, None)

    def _write_state(self, slot: Slot, state: PackedState) -> None:
        if slot.world:
            self._write(slot, slot.world, state)

    def _write(self, slot: Slot, world: SavedWorld, state: PackedState | None) -> None:
        first, slot.world = slot.contents is None, world
        own, replay = self._paths(slot.name)
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            slot.contents, slot.failed = files.write(own, world, state, slot.contents), False
            if slot.contents.moment:
                replay.unlink(missing_ok=True)
            if first:
                self._prune()
        except files.OvertakenError:
            slot.name, slot.contents = new_name(), None
            slot.on_move()
            self._write(slot, world, state)
        except Exception as error:  # whatever it is, the user must hear of it, and other worlds must be written
            if not slot.failed:
                slot.on_failure(error)
            slot.failed = True

    def _summaries(self, suffix: str) -> dict[str, tuple[float, Summary]]:
        found = {}
        for path in self._folder.glob("*" + suffix):
            with suppress(OSError, PondlifeError):  # damaged, or deleted by another lab that shares the folder
                if _NAME.fullmatch(path.stem):
                    changed = path.stat().st_mtime
                    summary = files.read_summary(path) if suffix == _SUFFIX else _summarise_replay(path, changed)
                    found[path.stem] = changed, summary
        return found

    def _prune(self) -> None:
        """Delete the oldest of the unlisted worlds, beyond the limits. Untouched ones never crowd out the others."""
        with self._lock:
            spared = {slot.name for slot in self._slots}
        newest_first = sorted(self._summaries(_SUFFIX).items(), key=lambda item: -item[1][0])
        for work in (Work.NONE, Work.SET_ASIDE):
            total = 0
            for index, name in enumerate(name for name, (_, summary) in newest_first if summary.work == work):
                with suppress(FileNotFoundError):
                    total += (path := self._paths(name)[0]).stat().st_size
                    if name not in spared and (index >= STORED_WORLDS or total > STORED_BYTES):
                        path.unlink()


def _read_replay(path: Path) -> SavedWorld:
    """An opening without a title is no preset's, so it may be its user's own."""
    record = pond.read(path.read_bytes())
    return replace(SavedWorld.of(record), work=Work.OWN if record.edits or not record.recipe.title else Work.NONE)


@lru_cache(STORED_WORLDS)
def _summarise_replay(path: Path, changed: float) -> Summary:
    return Summary.of(_read_replay(path))
