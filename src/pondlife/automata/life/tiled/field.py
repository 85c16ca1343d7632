"""The cells of a Life world, in 2D or 3D: a pool of tiles that grows, shrinks and is stepped by a team of threads."""

import copy
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from pondlife.automata.life.backend import block_box
from pondlife.automata.life.logic import TABLE_WORDS, rule_table
from pondlife.automata.life.tiled import transfer
from pondlife.automata.life.tiled.stepping import DISMISSED, TILES_PER_THREAD, follow, lead, new_team
from pondlife.automata.life.tiled.tiles import (
    COUNT,
    EDGES,
    EDITED,
    ENDS,
    FIRST_TILE,
    GOES_ON,
    IN_ORDER,
    JUST_EDITED,
    LAST_WORK,
    SEPARABLE,
    SHIFTS,
    SIDES,
    STATE_SLOTS,
    STEPS,
    TILE_BYTES,
    WRAPS,
    Tiles,
    create_all,
    move_tiles,
    new_tiles,
)
from pondlife.core.cells.forms import BLOCK_SHIFTS, CellGrid, CellList, Cells, empty_grid
from pondlife.core.space import BOUNDED, TORUS, UNBOUNDED, Box, Space, times
from pondlife.rules.family import AnyRule
from pondlife.rules.rule import MOORE, Rule
from pondlife.system.arrays import Array, Bytes, Ints, Words
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving
from pondlife.system.threads import shared_pool, thread_count

ALONE = new_team(1)

_EDGE_CODES = {TORUS: WRAPS, BOUNDED: ENDS, UNBOUNDED: GOES_ON}
_TILES_PER_CALL = 200_000  # per thread: some 15 ms
_TILES_IN_CACHE = 8192
_SPARE_TILES = 190


def solid(values: Sequence[int], thickness: int = 0) -> transfer.Triple:
    """Two or three coordinates as the kernels' three."""
    return (values[0], thickness, values[1]) if len(values) == 2 else (values[0], values[1], values[2])


def solid_points(points: Ints) -> Ints:
    """Rows of two or three coordinates as a new array of the kernels' three."""
    triples = np.zeros((len(points), 3), np.int64)
    triples[:, :: 4 - points.shape[1]] = points
    return triples


class Field:
    """The tiled backend."""

    def __init__(self, space: Space, steps: int = 0) -> None:
        """An empty field, in which nothing lives until `set_rules`."""
        self.space = space
        self.threads = thread_count()
        self._axes = [0, 2] if space.dimensions == 2 else [0, 1, 2]
        self._shifts = BLOCK_SHIFTS[space.dimensions]  # a tile holds one block
        state = np.zeros(STATE_SLOTS, np.int64)
        state[STEPS] = steps
        state[SHIFTS : SHIFTS + 3] = solid(self._shifts)
        state[SIDES : SIDES + 3] = solid(space.size, 1)
        state[EDGES : EDGES + 3] = solid([_EDGE_CODES[edge] for edge in space.edges], ENDS)
        self.tiles = new_tiles(0, state, np.zeros(2 * TABLE_WORDS, np.uint64))

    @property
    def steps(self) -> int:
        return int(self.tiles.state[STEPS])

    def set_rules(self, even: AnyRule, odd: AnyRule) -> None:
        """The rules for even and odd steps. With B0, which needs a finite space, every tile must exist."""
        assert isinstance(even, Rule)
        assert isinstance(odd, Rule)
        if even.birth & 1:
            self._create_all()
        self.tiles.state[EDITED] = JUST_EDITED
        self.tiles.state[SEPARABLE] = even.neighbourhood == MOORE
        tables = [rule_table(rule.birth, rule.survival, rule.offsets) for rule in (even, odd)]
        self.tiles.rule[:] = np.concatenate(tables)

    def advance(self, limit: int) -> None:
        """Take from 1 to `limit` steps."""
        first = self.tiles.state[STEPS]
        while True:
            state = self.tiles.state
            size = min(self.threads, int(state[COUNT if state[EDITED] else LAST_WORK]) // TILES_PER_THREAD)
            if size > 1:
                has_room = self._advance_as_team(size, limit)
            else:
                has_room = lead(self._stepped, ALONE, limit, _TILES_PER_CALL // (1 if self.threads == 1 else 8))
            if has_room or self.steps > first:
                return
            self.grow()

    def _advance_as_team(self, size: int, limit: int) -> bool:
        state = self.tiles.state
        if state[EDITED]:
            limit = min(limit, 8)  # an opening soon grows a fringe of tiles
        elif 16 * (state[COUNT] - state[IN_ORDER]) > state[COUNT] and limit > 64:
            with suppress(PondlifeError):  # tiles out of order make threads share more, but do no other harm
                self.grow()
        # Where the tiles outgrow the caches anyway, smaller parts let quick cores relieve slow ones.
        each = min(8, 1 + int(state[LAST_WORK]) // (size * _TILES_IN_CACHE))
        tiles, team = self._stepped, new_team(size * each)
        lead(tiles, ALONE, 0, 0)  # compile before any follower starts to spin
        try:
            for member in range(1, size):
                shared_pool().submit(follow, tiles, team, member * each)
            return lead(tiles, team, limit, _TILES_PER_CALL * size)
        finally:
            team[0, 0] = DISMISSED

    # The pool

    @property
    def _stepped(self) -> Tiles:
        """All that a step works on."""
        return self.tiles

    @property
    def _shown(self) -> Tiles:
        """Tiles in which every cell that is not empty is alive."""
        return self.tiles

    @property
    def _tile_bytes(self) -> int:
        return TILE_BYTES

    def _holding(self) -> Array:
        """Whether each tile in use holds anything."""
        return np.asarray(self.tiles.words[: self.tiles.state[COUNT]].any(axis=(1, 2)))

    def _take_pool(self, tiles: Tiles, order: Ints) -> None:
        """Go on with a new pool, to which the tiles in `order` were moved."""
        self.tiles = tiles

    def grow(self, extra: int = 0) -> None:
        """Move to a new pool, without the tiles that are empty and asleep, and with room to spare."""
        tiles, count = self.tiles, self.tiles.state[COUNT]
        needed = self._holding() | tiles.awake[:, :count].any(axis=0) | (tiles.wanted[:count] > 0)
        order = self._in_order(needed)
        capacity = len(order) + extra + max(len(order) + _SPARE_TILES, extra // 2)
        if self.space.finite:
            capacity = min(capacity, block_box(self.space.frame).volume)
        what = f"At step {self.steps:,}, this world" if self.steps else f"This {self.space} world"
        with reserving(capacity * self._tile_bytes, what):
            grown = new_tiles(capacity, tiles.state, tiles.rule)
            if len(order):
                move_tiles(tiles, grown, order)
            grown.state[IN_ORDER] = grown.state[COUNT]
            self._take_pool(grown, order)

    def _create_all(self) -> None:
        across, down, deep = solid(block_box(self.space.frame).size, 1)
        self._make_room(across * down * deep)
        create_all(self.tiles, across, down, deep)

    def _make_room(self, extra: int) -> None:
        most = block_box(self.space.frame).volume + FIRST_TILE if self.space.finite else math.inf
        if min(self.tiles.state[COUNT] + extra, most) > len(self.tiles.places):
            self.grow(extra)

    def _make_room_for(self, points: Ints) -> None:
        places = points >> self._shifts
        moves = places[np.r_[True, (places[1:] != places[:-1]).any(axis=1)]] if len(points) else places
        self._make_room(len(moves) if len(moves) < 64 else _count_distinct(moves))

    def _in_order(self, chosen: ArrayLike) -> Ints:
        """The chosen tiles in row-major order."""
        numbers = np.flatnonzero(chosen)
        return numbers[np.lexsort(self.tiles.places[numbers].T)]

    def _occupied(self, tiles: Tiles) -> Ints:
        return self._in_order(tiles.words[: tiles.state[COUNT], self.steps & 1].any(axis=1))

    def copy(self) -> Self:
        twin, count = copy.copy(self), self.tiles.state[COUNT]
        with reserving(len(self.tiles.places) * self._tile_bytes, "A copy of this world"):
            tiles = new_tiles(len(self.tiles.places) - FIRST_TILE, self.tiles.state, self.tiles.rule.copy())
            for name in Tiles._fields[:-1]:
                used = slice(None if name in ("state", "rule", "awake", "table") else count)
                getattr(tiles, name)[used] = getattr(self.tiles, name)[used]
            twin._take_pool(tiles, np.arange(FIRST_TILE, count))
        return twin

    # Putting cells in

    def put_points(self, points: Ints, states: Bytes) -> None:
        """Set cells. Running out of memory changes nothing."""
        self._make_room_for(points)
        self.tiles.state[EDITED] = JUST_EDITED
        transfer.put_points(self.tiles, solid_points(points), np.array(states, np.uint8))

    def put_rows(self, rows: Words, box: Box) -> None:
        """Add packed cells, [z, column, y], that fill `box`."""
        self.reserve(box)
        self.tiles.state[EDITED] = JUST_EDITED
        transfer.put_rows(self.tiles, np.ascontiguousarray(rows.T if len(box.size) == 2 else rows), solid(box.start))
        self.tiles.state[IN_ORDER] = self.tiles.state[COUNT]

    def reserve(self, box: Box) -> None:
        """Make room for cells all over `box`, or refuse."""
        self._make_room(block_box(box).volume)

    def put_pattern(self, pattern: Cells) -> None:
        if not isinstance(pattern, CellGrid):
            listed = pattern.listed()
            self.put_points(listed.points, listed.states)
        elif box := pattern.bounds:
            packed = np.packbits(pattern.grid[box.slices(pattern.origin)], axis=-1, bitorder="little")
            padded = np.zeros((*packed.shape[:-1], -(-packed.shape[-1] // 8) * 8), np.uint8)
            padded[..., : packed.shape[-1]] = packed
            self.put_rows(padded.view("<u8").reshape(-1, box.size[1], padded.shape[-1] // 8).swapaxes(1, 2), box)

    def put_blocks(self, places: Ints, words: Words) -> None:
        """Add what `blocks` gave."""
        self._make_room(len(places))
        self.tiles.state[EDITED] = JUST_EDITED
        transfer.put_tiles(self.tiles, solid_points(places), words)

    # Taking cells out

    @property
    def population(self) -> int:
        return transfer.count_cells(self._shown)[0]

    @property
    def bounds(self) -> Box | None:
        low, high = transfer.find_bounds(self._shown)
        return Box(*(tuple(end[axis] for axis in self._axes) for end in (low, high))) if low < high else None

    def blocks(self) -> tuple[Ints, Words]:
        """The occupied tiles in row-major order: their places, and 64 words for each."""
        order = self._occupied(self.tiles)
        return self.tiles.places[order][:, self._axes], self.tiles.words[order, self.steps & 1]

    def points(self) -> Ints:
        shown = self._shown
        population = transfer.count_cells(shown)[0]
        with reserving(8 * population * self.space.dimensions, f"A list of {population:,} cells"):
            points = np.empty((population, self.space.dimensions), np.int64)
        transfer.get_points(shown, self._occupied(shown), points)
        return points

    def listed(self) -> CellList:
        return CellList.alive(self.points())

    def state_counts(self) -> list[int]:
        return [self.population]

    def rows(self, box: Box) -> Words:
        """The cells in `box`, packed as [z, y, column]. The last column may reach past it."""
        width, height, depth = solid(box.size, 1)
        shape = (depth, height, -(-width // 64))
        with reserving(8 * math.prod(shape), f"An array of {times(box.size)} cells"):
            rows = np.zeros(shape, np.uint64)
        transfer.get_rows(self.tiles, rows, solid(box.start))
        return rows

    def grid(self, box: Box, shrink: int = 1) -> Bytes:
        if shrink > 1 or not box.volume:
            size = tuple(-(-side // shrink) for side in box.size)
            grid = empty_grid(size)
            shaped = grid.reshape(solid(size, 1)[::-1])
            transfer.get_shrunk(self.tiles, shaped, solid(box.start), solid(box.size, 1), shrink)
            return grid
        with reserving(box.volume, f"An array of {times(box.size)} cells"):
            packed = self.rows(box).astype("<u8", copy=False).view(np.uint8)
            return np.unpackbits(packed, axis=2, count=box.size[0], bitorder="little").reshape(box.size[::-1])


def _count_distinct(rows: Ints) -> int:
    ordered = rows[np.lexsort(rows.T)]
    return 1 + int((ordered[1:] != ordered[:-1]).any(axis=1).sum())
