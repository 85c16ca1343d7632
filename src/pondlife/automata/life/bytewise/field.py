"""The cells of a flat world as bytes: a pool of tiles that grows and shrinks. Subclasses step it."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np

from pondlife.automata.life.backend import block_box
from pondlife.automata.life.bytewise import transfer
from pondlife.automata.life.bytewise.team import DISMISSED, LEADER, new_team
from pondlife.automata.life.bytewise.tiles import (
    ACTIVE,
    AWAKE,
    CHANGED_ROWS,
    COUNT,
    EDGES,
    ENDS,
    FIRST_TILE,
    GOES_ON,
    SHIFT,
    SIDE,
    SIDES,
    STATE_SLOTS,
    STEPS,
    SURFACE,
    TILE_BYTES,
    WRAPS,
    Tiles,
    move_tiles,
    new_tiles,
    wake_all,
)
from pondlife.core.cells.forms import CellGrid, CellList, Cells, empty_grid
from pondlife.core.space import TORUS, UNBOUNDED, Box, Space
from pondlife.rules.family import MOST_STATES, AnyRule
from pondlife.system.arrays import Bytes, Ints, Words
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving
from pondlife.system.pacing import CALL_SECONDS
from pondlife.system.threads import shared_pool, thread_count

_EDGE_CODES = {TORUS: WRAPS, UNBOUNDED: GOES_ON}
_SPARE_TILES = 24
_TILES_PER_THREAD = 48  # fewer are quicker to step than to hand over
_BYTES_PER_POINT = 17


class ByteField(ABC):
    """A Backend. Its kernel takes what `team.take_steps` does, from the tiles on."""

    _run: ClassVar[Callable[..., bool]]

    def __init__(self, space: Space, steps: int = 0) -> None:
        self.space = space
        self.threads = thread_count()
        state = np.zeros(STATE_SLOTS, np.int64)
        state[STEPS] = steps
        state[SIDES : SIDES + 2] = space.size
        state[EDGES : EDGES + 2] = [_EDGE_CODES.get(edge, ENDS) for edge in space.edges]
        state[SURFACE : SURFACE + 3] = space.surface or 0
        self.tiles = new_tiles(0, state)
        self._world_tiles = block_box(space.frame).volume if space.finite else 0
        self._states = 2
        self._plans: dict[int, Any] = {}  # for the last number of parts used

    @abstractmethod
    def _adopt(self, rule: AnyRule) -> None:
        """Prepare to step by `rule`."""

    @abstractmethod
    def _plan(self, parts: int) -> Any:
        """The rule as the kernels take it, with working space for this many parts."""

    @property
    @abstractmethod
    def _row_nanoseconds(self) -> int: ...

    @property
    def _tiles_per_thread(self) -> int:
        return _TILES_PER_THREAD

    # Stepping

    @property
    def steps(self) -> int:
        return int(self.tiles.state[STEPS])

    def set_rules(self, even: AnyRule, odd: AnyRule) -> None:
        self._take_up(odd if self.steps & 1 else even)
        self._rules, self._states = (even, odd), even.states

    def _take_up(self, rule: AnyRule) -> None:
        """Go on under `rule`, which may change any cell."""
        if rule.fills_empty_space:
            self._make_room(self._world_tiles)
            wake_all(self.tiles, *block_box(self.space.frame).size)
        self._adopt(rule)
        self._plans = {}
        if self.tiles.state[COUNT] > FIRST_TILE:
            transfer.mark_surveyed(self.tiles, self._survey())

    def advance(self, limit: int) -> None:
        first, run = self.steps, type(self)._run
        if self._rules[0] != self._rules[1]:  # under Golly's convention for B0
            self._take_up(self._rules[first & 1])
            limit = 1
        while True:
            size = max(1, min(self.threads, int(self.tiles.state[ACTIVE]) // self._tiles_per_thread))
            if size not in self._plans:
                self._plans = {size: self._plan(size)}
            tiles, plan, team = self.tiles, self._plans[size], new_team(size)
            try:
                if size > 1:
                    run(tiles, plan, new_team(1), LEADER, 0, 0)  # compile before any follower starts to spin
                for member in range(1, size):
                    shared_pool().submit(run, tiles, plan, team, member, 0, 0)
                has_room = run(
                    tiles, plan, team, LEADER, limit, int(1e9 * CALL_SECONDS) * size // self._row_nanoseconds
                )
            finally:
                team[0, 0] = DISMISSED
            if has_room or self.steps > first:
                return
            self._grow(len(tiles.places) // 8)

    # The pool

    def _survey(self) -> Ints:
        found = np.empty((self.tiles.state[COUNT], 3), np.int64)
        transfer.survey(self.tiles, found)
        return found

    def _in_order(self, chosen: Ints) -> Ints:
        """The tiles for which `chosen` is not zero, in row-major order."""
        numbers = np.flatnonzero(chosen)
        return numbers[np.lexsort(self.tiles.places[numbers].T)]

    def _moved(self, extra: int, what: str) -> Tiles:
        """A new pool without the tiles that are empty and asleep, and with room to spare."""
        found, marks = self._survey(), self.tiles.marks[: self.tiles.state[COUNT]]
        order = self._in_order(found[:, transfer.POPULATION] | marks[:, AWAKE] | marks[:, CHANGED_ROWS])
        capacity = len(order) + extra + (len(order) + extra) // 4 + _SPARE_TILES
        capacity = min(capacity, self._world_tiles or capacity)
        with reserving(capacity * TILE_BYTES, what):
            moved = new_tiles(capacity, self.tiles.state)
        if len(order):
            move_tiles(self.tiles, moved, order)
        return moved

    def _grow(self, extra: int) -> None:
        self.tiles = self._moved(
            extra, f"At step {self.steps:,}, this world" if self.steps else f"This {self.space} world"
        )

    def _make_room(self, extra: int) -> None:
        wanted = int(self.tiles.state[COUNT]) - FIRST_TILE + extra
        if min(wanted, self._world_tiles or wanted) > len(self.tiles.places) - FIRST_TILE:
            self._grow(extra)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.tiles, twin._plans = self._moved(0, "A copy of this world"), {}
        return twin

    # Putting cells in

    def reserve(self, box: Box) -> None:
        self._make_room(block_box(box).volume)

    def put_points(self, points: Ints, states: Bytes) -> None:
        places = points >> SHIFT
        moves = places[np.r_[True, (places[1:] != places[:-1]).any(axis=1)]] if len(points) else places
        self._make_room(len(moves) if len(moves) < 64 else len(np.unique(moves, axis=0)))
        transfer.put_points(self.tiles, np.array(points, np.int64, order="C"), np.array(states, np.uint8))

    def _put_bands(self, box: Box, rows_of: Callable[[slice], Bytes]) -> None:
        """Add the cells that fill `box`, a row of tiles at a time so that little else is held."""
        (across, first), (_, stop) = places = block_box(box)
        for down in range(first, stop):
            whole = Box.at((across * SIDE, down * SIDE), (places.size[0] * SIDE, SIDE))
            shared, band = whole.overlap(box) or whole, empty_grid(whole.size)
            band[shared.slices(whole.start)] = rows_of(shared.slices(box.start)[0])
            self._make_room(int(band.reshape(SIDE, -1, SIDE).any(axis=(0, 2)).sum()))
            transfer.put_band(self.tiles, band, across, down)

    def put_rows(self, rows: Words, box: Box) -> None:
        def unpacked(chosen: slice) -> Bytes:
            packed = np.ascontiguousarray(rows[0, :, chosen].T, "<u8").view(np.uint8)
            return np.unpackbits(packed, axis=1, count=box.size[0], bitorder="little")

        self._put_bands(box, unpacked)

    def put_pattern(self, pattern: Cells) -> None:
        if not isinstance(pattern, CellGrid):
            listed = pattern.listed()
            self.put_points(listed.points, listed.states)
        elif box := pattern.bounds:
            self._make_room(min(block_box(box).volume, pattern.population))
            self._put_bands(box, pattern.grid[box.slices(pattern.origin)].__getitem__)

    def put_blocks(self, places: Ints, words: Words) -> None:
        self._make_room(len(places))
        transfer.put_blocks(self.tiles, np.array(places, order="C"), np.array(words, order="C").view(np.int64))
        if (highest := int(self.tiles.cells[: self.tiles.state[COUNT]].max())) >= self._states:
            raise PondlifeError(f"The stored state is inconsistent: its rule has no state {highest}.")

    # Taking cells out

    @property
    def population(self) -> int:
        return int(self._survey()[:, transfer.POPULATION].sum())

    def state_counts(self) -> list[int]:
        counts = np.zeros(MOST_STATES, np.int64)
        transfer.count_states(self.tiles, counts)
        return [int(count) for count in counts[1 : self._states]]

    @property
    def bounds(self) -> Box | None:
        found = self._survey()
        occupied = np.flatnonzero(found[:, transfer.POPULATION])
        if not len(occupied):
            return None
        start, stop = [], []
        for places, masks in zip(self.tiles.places[occupied].T, found[occupied].T[:0:-1].view(np.uint64), strict=True):
            low, high = int(places.min()), int(places.max())
            first, last = (int(np.bitwise_or.reduce(masks[places == place])) for place in (low, high))
            start.append(low * SIDE + (first & -first).bit_length() - 1)
            stop.append(high * SIDE + last.bit_length())
        return Box(tuple(start), tuple(stop))

    def blocks(self) -> tuple[Ints, Words]:
        order = self._in_order(self._survey()[:, transfer.POPULATION])
        shape = (len(order), SIDE * (self._states - 1).bit_length())
        with reserving(8 * shape[0] * shape[1], "A snapshot of this world"):
            words = np.empty(shape, np.int64)
        transfer.get_blocks(self.tiles, order, words)
        return self.tiles.places[order], words.view(np.uint64)

    def listed(self) -> CellList:
        populations = self._survey()[:, transfer.POPULATION]
        population = int(populations.sum())
        with reserving(_BYTES_PER_POINT * population, f"A list of {population:,} cells"):
            points, states = np.empty((population, 2), np.int64), np.empty(population, np.uint8)
        transfer.get_points(self.tiles, self._in_order(populations), points, states)
        return CellList(points, states)

    def points(self) -> Ints:
        return self.listed().points

    def grid(self, box: Box, shrink: int = 1) -> Bytes:
        grid = empty_grid(tuple(-(-side // shrink) for side in box.size))
        if grid.size:
            places, wanted = self.tiles.places[FIRST_TILE : self.tiles.state[COUNT]], block_box(box)
            chosen = FIRST_TILE + np.flatnonzero(((places >= wanted.start) & (places < wanted.stop)).all(axis=1))
            (x, y), (width, height) = map(int, box.start), map(int, box.size)
            transfer.get_grid(self.tiles, chosen, grid, (x, y, width, height), shrink)
        return grid
