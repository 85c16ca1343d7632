"""Keeps each tab's world on disk as a replay, so that it outlives the server. The folder is bounded."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from pondlife import formats
from pondlife.core.edits import Record
from pondlife.core.run import Run
from pondlife.lab.limits import STORED_BYTES, STORED_WORLDS
from pondlife.system.errors import PondlifeError
from pondlife.system.files import replacing

#: The server makes up every name, so anything else from a page is simply unknown and never reaches a path.
_NAME = re.compile(r"[0-9a-f]{32}")


class Store:
    """One thread does all reading and writing, in order, so a world's own thread never waits for the disk."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._disk = ThreadPoolExecutor(1, "pondlife-store")
        self._unwritten: dict[str, Run] = {}
        self._writing: str | None = None
        self._complained = False

    def holds(self, name: str) -> bool:
        """In this order, since a world passes from waiting to being written to the disk."""
        if name in self._unwritten or name == self._writing:
            return True
        return bool(_NAME.fullmatch(name)) and self._path(name).is_file()

    def load(self, name: str) -> Record:
        path = self._path(name)
        return formats.read(self._disk.submit(path.read_bytes).result(), path.name, {})

    def keep(self, name: str, run: Run, complain: Callable[[Exception], None]) -> None:
        """Write `run`, which is now the store's own. Only the newest waits, and only the first failure is reported."""
        self._unwritten[name] = run
        with suppress(RuntimeError):  # closed while this world was still compiling
            self._disk.submit(self._write, name, complain)

    def close(self) -> None:
        self._disk.shutdown()

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.pond"

    def _write(self, name: str, complain: Callable[[Exception], None]) -> None:
        self._writing = name
        try:
            if (run := self._unwritten.pop(name, None)) is None:
                return
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(self._path(name)) as file:
                formats.write(run, file, "pond")
            self._complained = False
            self._prune()
        except (OSError, PondlifeError) as error:
            if not self._complained:
                self._complained = True
                complain(PondlifeError(f"This world will not outlive the lab unless you save it. {error}"))
        finally:
            self._writing = None

    def _prune(self) -> None:
        """Delete the oldest worlds beyond the limits, but never the newest."""
        with suppress(FileNotFoundError):  # another lab shares the folder, and prunes it too
            files = sorted(((path.stat(), path) for path in self._folder.glob("*.pond")), key=lambda f: -f[0].st_mtime)
            total = 0
            for index, (status, path) in enumerate(files):
                total += status.st_size
                if index and (index >= STORED_WORLDS or total > STORED_BYTES):
                    path.unlink()
