"""The tiled backend for Generations, History, and isotropic and MAP rules."""

import numpy as np

from pondlife.automata.life.blocks import planes_for, recoded
from pondlife.automata.life.logic import rule_table
from pondlife.automata.life.tiled import codes as transfer
from pondlife.automata.life.tiled import layers as layout
from pondlife.automata.life.tiled.field import Field, solid, solid_points
from pondlife.automata.life.tiled.outcomes import outcomes_of
from pondlife.automata.life.tiled.tiles import (
    COUNT,
    EDITED,
    FIRST_TILE,
    JUST_EDITED,
    ROWS,
    SEPARABLE,
    TILE_BYTES,
    Tiles,
)
from pondlife.core.cells.forms import CellGrid, CellList, Cells, empty_grid
from pondlife.core.space import Box, Space
from pondlife.rules.family import AnyRule
from pondlife.rules.history import History
from pondlife.rules.rule import MOORE, Extension, Rule, TwoStateRule
from pondlife.system.arrays import Array, Bytes, Ints, Words, aligned_zeros
from pondlife.system.memory import reserving

_LIVE = 1
_VISITED, _MARKED, _ORIGINAL, _BOUNDARY = (
    2 << layer for layer in (layout.VISITED, layout.MARKED, layout.ORIGINAL, layout.BOUNDARY)
)
_HISTORY_CODES = (
    0,
    _VISITED | _LIVE,
    _VISITED,
    _VISITED | _MARKED | _LIVE,
    _VISITED | _MARKED,
    _VISITED | _MARKED | _ORIGINAL | _LIVE,
    _BOUNDARY,
)


class LayeredField(Field):
    def __init__(self, space: Space, steps: int = 0) -> None:
        super().__init__(space, steps)
        self.tiles = self.tiles._replace(rule=np.zeros(layout.LAYERED_TABLE_WORDS, np.uint64))
        self._layers = np.zeros((len(self.tiles.places), 0, ROWS), np.uint64)
        self._codes = np.zeros(0, np.int64)  # by state
        self._depth = 0  # how many layers they use
        self._spreading: Rule | None = None  # in History, what takes the boundary cells to their neighbours
        self._boundary_known = True

    def set_rules(self, even: AnyRule, odd: AnyRule) -> None:
        first, second = (_two_state_rule(rule) for rule in (even, odd))
        history, lifetime = isinstance(even, History), even.states - 2
        if not len(self._codes):
            self._codes = np.array(_HISTORY_CODES if history else (0, _LIVE, *range(2 * lifetime, 0, -2)))
            self._depth = int(self._codes.max()).bit_length() - 1
            self._layers = aligned_zeros((len(self.tiles.places), self._depth + history, ROWS), np.uint64)
        if first.birth & 1:
            self._create_all()
        table = self.tiles.rule
        table[layout.LOOKS_UP], table[layout.KEEPS_HISTORY] = not isinstance(first, Rule), history
        table[layout.LIFETIME : layout.OUTCOMES] = -(lifetime >> np.arange(8) & 1)
        if isinstance(first, Rule):
            table[: layout.LOOKS_UP] = np.tile(rule_table(first.birth, first.survival, first.offsets), 2)
        else:
            table[layout.OUTCOMES :] = np.concatenate([outcomes_of(first), outcomes_of(second)])
        if history:
            some = (2 << len(first.offsets)) - 2
            self._spreading = Rule(first.dimensions, some, some, first.neighbourhood)
        self.tiles.state[SEPARABLE] = first.neighbourhood == MOORE
        self._mark_edited()

    def advance(self, limit: int) -> None:
        if self._spreading and not self._boundary_known:
            self._find_boundary(self._spreading)
        super().advance(limit)

    def _find_boundary(self, spreading: Rule) -> None:
        """Fill the layer of sites that have a boundary cell for a neighbour."""
        near = Field(self.space)
        walls = np.flatnonzero(self._layers[: self.tiles.state[COUNT], layout.BOUNDARY].any(axis=1))
        self._layers[: self.tiles.state[COUNT], layout.NEAR_BOUNDARY] = 0
        if len(walls):
            near.set_rules(spreading, spreading)
            near.put_blocks(self.tiles.places[walls][:, self._axes], self._layers[walls, layout.BOUNDARY])
            near.advance(1)
            self._add_plane(1 + layout.NEAR_BOUNDARY, *near.blocks())
        self._boundary_known = True

    def _mark_edited(self) -> None:
        self.tiles.state[EDITED], self._boundary_known = JUST_EDITED, False

    # The pool

    @property
    def _stepped(self) -> Tiles:
        return self.tiles._replace(layers=self._layers)

    @property
    def _shown(self) -> Tiles:
        count, parity = self.tiles.state[COUNT], self.steps & 1
        words = np.empty((count, 2, ROWS), np.uint64)
        words[:] = self.tiles.words[:count]
        for layer in range(self._depth):
            words[:, parity] |= self._layers[:count, layer]
        return self.tiles._replace(words=words)

    @property
    def _tile_bytes(self) -> int:
        return TILE_BYTES + 8 * ROWS * int(self._layers.shape[1])

    def _holding(self) -> Array:
        return super()._holding() | self._layers[: self.tiles.state[COUNT]].any(axis=(1, 2))

    def _take_pool(self, tiles: Tiles, order: Ints) -> None:
        layers = aligned_zeros((len(tiles.places), *self._layers.shape[1:]), np.uint64)
        np.take(self._layers, order, axis=0, out=layers[FIRST_TILE:][: len(order)], mode="clip")
        self.tiles, self._layers = tiles, layers

    def _tiles_at(self, places: Ints) -> Ints:
        """The numbers of the tiles at these places, for which the pool has room."""
        numbers = np.empty(len(places), np.int64)
        transfer.find_tiles(self.tiles, solid_points(places), numbers)
        return numbers

    # Putting cells in

    def put_points(self, points: Ints, states: Bytes) -> None:
        self._make_room_for(points)
        self._mark_edited()
        numbers = self._tiles_at(points >> self._shifts)
        transfer.put_codes(self.tiles, self._layers, self._depth, numbers, solid_points(points), self._codes[states])

    def put_rows(self, rows: Words, box: Box) -> None:
        super().put_rows(rows, box)
        if self._codes[1] & _VISITED:
            count = self.tiles.state[COUNT]
            self._layers[:count, layout.VISITED] |= self.tiles.words[:count, self.steps & 1]

    def put_pattern(self, pattern: Cells) -> None:
        if not isinstance(pattern, CellGrid) or pattern.highest_state < 2:
            return super().put_pattern(pattern)
        for plane in range(1 + self._depth):
            bits = bytes((self._codes >> plane & 1).tolist()).ljust(256, b"\0")
            with reserving(2 * pattern.grid.size, "Laying out this pattern"):
                sites = np.frombuffer(pattern.grid.tobytes().translate(bits), np.uint8).reshape(pattern.grid.shape)
            packed = Field(self.space)
            packed.put_pattern(CellGrid(sites, pattern.origin))
            self._add_plane(plane, *packed.blocks())
        return None

    def put_blocks(self, places: Ints, words: Words) -> None:
        planes = recoded(words, range(len(self._codes)), self._codes.tolist(), 1 + self._depth)
        self._make_room(len(places))
        self._mark_edited()
        numbers = self._tiles_at(places)
        self.tiles.words[numbers, self.steps & 1] |= planes[:, :ROWS]
        self._layers[numbers, : self._depth] |= planes[:, ROWS:].reshape(len(places), self._depth, ROWS)

    def _add_plane(self, plane: int, places: Ints, words: Words) -> None:
        """Set bits in the live cells (plane 0) or in a layer."""
        self._make_room(len(places))
        self._mark_edited()
        target = self._layers[:, plane - 1] if plane else self.tiles.words[:, self.steps & 1]
        target[self._tiles_at(places)] |= words

    # Taking cells out

    def blocks(self) -> tuple[Ints, Words]:
        order, states = self._occupied(self._shown), len(self._codes)
        layers = self._layers[order, : self._depth].reshape(len(order), self._depth * ROWS)
        planes = np.concatenate([self.tiles.words[order, self.steps & 1], layers], axis=1)
        words = recoded(planes, self._codes.tolist(), range(states), planes_for(states))
        return self.tiles.places[order][:, self._axes], words

    @property
    def _states(self) -> Bytes:
        """By code."""
        states = np.zeros(2 << self._depth, np.uint8)
        states[self._codes] = np.arange(len(self._codes))
        return states

    def listed(self) -> CellList:
        points = self.points()
        with reserving(64 * len(points), f"A list of {len(points):,} cells"):
            numbers, codes = self._tiles_at(points >> self._shifts), np.empty(len(points), np.int64)
            transfer.get_codes(self.tiles, self._layers, self._depth, numbers, solid_points(points), codes)
        return CellList(points, self._states[codes])

    def grid(self, box: Box, shrink: int = 1) -> Bytes:
        if not self._depth:
            return super().grid(box, shrink)
        size = tuple(-(-side // shrink) for side in box.size)
        grid = empty_grid(size)
        shaped, start, sides = grid.reshape(solid(size, 1)[::-1]), solid(box.start), solid(box.size, 1)
        transfer.get_states(self.tiles, self._layers, self._depth, self._states, shaped, start, sides, shrink)
        return grid

    def state_counts(self) -> list[int]:
        counts = np.zeros(len(self._codes) - 1, np.int64)
        transfer.count_codes(self.tiles, self._layers, self._depth, self._codes[1:], counts)
        return list(counts.tolist())


def _two_state_rule(rule: AnyRule) -> TwoStateRule:
    base = rule.base if isinstance(rule, Extension) else rule
    assert isinstance(base, TwoStateRule)
    return base
