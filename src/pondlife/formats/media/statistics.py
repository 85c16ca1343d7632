"""A world's statistics as CSV, a row per recorded step. Names are identifiers and values numbers, so none is quoted."""

from typing import BinaryIO


class Csv:
    def __init__(self, file: BinaryIO, fps: int) -> None:
        self._file = file
        self._names: list[str] = []

    def add(self, stats: dict[str, int]) -> None:
        """The first row decides the columns, even if a replayed change of rule brings other kinds of cell."""
        heading = "" if self._names else ",".join(stats) + "\n"
        self._names = self._names or list(stats)
        self._file.write(f"{heading}{','.join(str(stats.get(name, '')) for name in self._names)}\n".encode())

    def finish(self) -> None:
        pass
