"""A world's statistics as CSV, a row per recorded step. Names are identifiers and values numbers, so none is quoted."""

from typing import BinaryIO


class Csv:
    def __init__(self, file: BinaryIO, fps: int) -> None:
        self._file = file
        self._headed = False

    def add(self, stats: dict[str, int]) -> None:
        heading = "" if self._headed else ",".join(stats) + "\n"
        self._file.write(f"{heading}{','.join(map(str, stats.values()))}\n".encode())
        self._headed = True

    def finish(self) -> None:
        pass
