"""Run-length text, the body of RLE and RLE3, to a pattern and back."""

from typing import BinaryIO

import numpy as np

from pondlife.core.cells.forms import CellGrid, CellList, Cells, empty_grid
from pondlife.core.space import Box, Point
from pondlife.formats.limits import MOST_CELLS, check_population
from pondlife.formats.patterns.coding import run_kernels as kernels
from pondlife.formats.patterns.coding.points import BATCH, batches
from pondlife.formats.patterns.coding.text import fault_at
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.memory import reserving

_SITES_PER_LISTED_CELL = 24  # about where a grid and a list of points take the same memory
_TWO_STATE_LETTERS = list(b"bo")
_LETTERS = [ord("."), *(prefix << 8 | letter for prefix in b"\0pqrstuvwxy" for letter in b"ABCDEFGHIJKLMNOPQRSTUVWX")]


def read_runs(text: str, start: int, dimensions: int, declared: Point | None) -> tuple[Cells, int]:
    """The cells that `text` spells from `start` on, counted from 0, and the place of its closing mark or end.

    `declared` is the size that a header gave.
    """
    body = np.frombuffer(text.encode("ascii", "replace"), np.uint8)[start:]
    report, strides = np.zeros(kernels.REPORT_LENGTH, np.int64), np.zeros(3, np.int64)
    sites, points = np.zeros(0, np.uint8), np.zeros((0, dimensions), np.int64)
    kernels.scan(body, dimensions == 3, MOST_CELLS, report, sites, strides, points)
    low, high, cursor = (tuple(report[at:][:dimensions].tolist()) for at in (kernels.LOW, kernels.HIGH, kernels.CURSOR))
    _check_ending(text, start + int(report[kernels.AT]), int(report[kernels.REASON]), cursor, declared)

    population, box = int(report[kernels.POPULATION]), Box(low, high)
    pattern: Cells
    if population and box.volume <= _SITES_PER_LISTED_CELL * population:
        pattern = CellGrid(grid := empty_grid(box.size), low)
        sites, steps = grid.reshape(-1), grid.strides[::-1]
        # Far from 0 the first index wraps round, and the kernel's sum wraps back.
        strides[1:dimensions] = steps[1:]
        strides[0] = -np.dot(low, steps)
    else:
        with reserving(population * (8 * dimensions + 1), f"A pattern of {population:,} cells"):
            sites, points = np.empty(population, np.uint8), np.empty((population, dimensions), np.int64)
        pattern = CellList(points, sites)
    kernels.scan(body, dimensions == 3, MOST_CELLS, report, sites, strides, points)
    return pattern, start + int(report[kernels.AT])


def _check_ending(text: str, at: int, reason: int, cursor: Point, declared: Point | None) -> None:
    if reason == kernels.STRAY_CHARACTER:
        raise fault_at(text, at, f"has {quote(text[at])}, but RLE is made of counts, b, o and $, up to a closing !")
    if reason == kernels.NO_STATE:
        raise fault_at(text, at, "has a state beyond yO, which is 255 and the last")
    if reason == kernels.TOO_FAR:
        raise fault_at(text, at, "has a count that reaches beyond 2⁶¹ cells")
    if reason == kernels.TOO_MANY:
        check_population(MOST_CELLS + 1)
    if reason == kernels.LOOSE_COUNT:
        raise PondlifeError("The RLE is cut short: it ends in the middle of a run.")
    begun, promised = cursor[-1] + any(cursor[:-1]), max(declared[-1], 1) if declared else 1
    if reason == kernels.END_OF_TEXT and begun < promised:
        raise PondlifeError(
            f"The RLE is cut short: it has {begun:,} of {promised:,} {'rows' if len(cursor) == 2 else 'planes'}, "
            "and no closing !. If it is whole, add the !."
        )


def write_runs(pattern: Cells, many_states: bool, file: BinaryIO) -> None:
    """Write the cells, counted from the corner of their box, and the closing mark."""
    letters = np.array(_LETTERS if many_states or pattern.highest_state > 1 else _TWO_STATE_LETTERS, np.int64)
    cursor = np.zeros(4, np.int64)
    if pattern.bounds:
        text = np.empty(min(pattern.population, BATCH) * kernels.MOST_BYTES_PER_CELL, np.uint8)
        for batch in batches(pattern.moved(tuple(-low for low in pattern.bounds.start))):
            file.write(text[: kernels.spell(batch.points, batch.states, letters, cursor, text)].data)
    file.write(b"!\n")
