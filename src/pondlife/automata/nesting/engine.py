"""The engine that both automata extend: it owns the board, grows the pool, and saves, restores and rehearses."""

import copy
from abc import abstractmethod
from contextlib import AbstractContextManager
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from pondlife.automata.nesting import forest, lineage
from pondlife.automata.nesting.board import (
    ARRIVED,
    CARRYING,
    COMPASS_SHIFT,
    COUNTERS,
    EVENT,
    OCCUPIED,
    RECIPROCAL_BITS,
    STATE,
    VIOLET,
    WALL,
    Board,
    edge_plane,
    interior,
    padded_sites,
    stride_table,
)
from pondlife.automata.nesting.compass import ANTICLOCKWISE, FIRST_COMPASS_STATE, HEADING
from pondlife.automata.nesting.roster import Roster
from pondlife.automata.nesting.trees import COMPASS, TreeLayout, ancestry, require
from pondlife.core.cells.details import Details
from pondlife.core.cells.forms import CellGrid, CellList, Cells
from pondlife.core.engine import GridEngine, Snapshot, stored_array
from pondlife.core.parameters import Settings
from pondlife.core.recipe import Recipe
from pondlife.core.space import TORUS, Box, Point, Space, times
from pondlife.core.streams import opening_pattern
from pondlife.core.traces import Whereabouts
from pondlife.core.traits import Traits
from pondlife.system.arrays import Array, Bytes, Ints, aligned_zeros
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving

Element = TypeVar("Element", bound=np.generic)

_MOST_CELLS = (1 << 32) - 2
_LARGEST_COUNTER = 1 << 62
_BYTES_PER_LISTED_CELL = 256  # the most that a snapshot or a table of entities needs on the way
_FIRST_EVENTS = 4096
_FLAG_OF_KIND = (0, OCCUPIED, CARRYING, ARRIVED, VIOLET)


class NestingEngine(GridEngine):
    CELL: ClassVar[np.dtype]  # a record
    LINKS: ClassVar[tuple[str, ...]] = ("first", "next")  # its fields that hold handles
    TREES: ClassVar[TreeLayout]
    LISTS: ClassVar[int]  # how many the kernel works in
    FIRST_POOL: ClassVar[int] = 1  # records for each cell of the opening
    COMPASS_BITS: ClassVar[int]
    EVIDENCE: ClassVar[int]  # the flags that only show what the last step did

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        self.board = self._empty_board()
        self.configure(self.settings, self.space)
        cells = self._opening(recipe)
        if cells.details:
            self.place(cells.listed())
            return
        opening = cells.to_grid(self.space.frame)
        # Room for the first steps' births too, which saves moving the pool twice at once.
        self._reserve(min(self.FIRST_POOL * int(np.count_nonzero(opening)), opening.size))
        forest.paint(self.board, self._sites_of(opening), opening[opening != 0])

    def _opening(self, recipe: Recipe) -> Cells:
        return opening_pattern(recipe)

    # What each automaton adds

    @abstractmethod
    def _read_rules(self) -> Array:
        """The settings as the one record that the kernel reads."""

    @abstractmethod
    def _run(self, limit: int) -> int:
        """Call the kernel."""

    @abstractmethod
    def _children(self, cells: Array) -> Array:
        """How many children each of these records has."""

    @abstractmethod
    def _own_columns(self, cells: Array, flags: Bytes, compasses: Bytes, roster: Roster) -> dict[str, Array]:
        """Its columns of `entities`, from the records in roster order and their flags (0 if hidden)."""

    @abstractmethod
    def _own_arrays(self, cells: Array, flags: Bytes) -> dict[str, Array]:
        """Its arrays of `snapshot`, likewise."""

    @abstractmethod
    def _restore_own(self, snapshot: Snapshot, steps: int, cells: Array, flags: Bytes) -> Roster:
        """Check its own arrays and put them into the records, and into the flags of the visible cells."""

    @abstractmethod
    def _own_details(self, cells: Array, flags: Bytes, roster: Roster, points: Ints) -> list[Array]:
        """The fields of `TREES` after the compass, in roster order. The visible cells lie at `points`."""

    @abstractmethod
    def _arrays_from(self, records: Array, ids: Ints, roster: Roster, points: Ints) -> dict[str, Array]:
        """The other way round: its arrays of `snapshot` for such records, which are to have these identities."""

    # Memory

    def _reserving(self, records: int) -> AbstractContextManager[None]:
        per_site = 16 + 4 * self.LISTS
        size = padded_sites(*self.space.size) * per_site + records * (self.CELL.itemsize + 4)
        room = f" with room for {records:,} cells" if records else ""
        return reserving(size, f"A {times(self.space.size)} world{room}")

    def _work_space(self) -> dict[str, Array]:
        sites = padded_sites(*self.space.size)
        return {
            "claims": np.zeros(sites, np.uint8),
            "marks": np.zeros(sites, np.uint8),
            "lists": np.empty((self.LISTS, sites), np.uint32),
            "events": np.empty(0, EVENT),
            "pictures": np.empty((0, sites), np.uint8),
        }

    def _empty_board(self) -> Board:
        width, height = self.space.size
        sites = padded_sites(width, height)
        state = np.zeros(1, STATE)
        state["width"], state["height"], state["compass_bits"] = width, height, self.COMPASS_BITS
        state["row_reciprocal"] = (1 << RECIPROCAL_BITS) // (width + 2) + 1
        with self._reserving(0):
            edges = edge_plane(width, height)
            flags = aligned_zeros((sites,), np.uint8)
            flags[edges == 0] = WALL
            return Board(
                state=state,
                flags=flags,
                edges=edges,
                strides=np.empty(0, np.int32),
                handles=np.zeros(sites, np.uint32),
                created=np.zeros(sites, np.uint64),
                cells=np.zeros(1, self.CELL),
                free=np.empty(1, np.uint32),
                **self._work_space(),
            )

    def _reserve(self, wanted: int) -> None:
        """Make sure of `wanted` spare records. A refusal leaves the pool as it was."""
        old, spare = self.board, self.counter("spare")
        if wanted <= spare:
            return
        size = min(len(old.cells) + max(wanted - spare, len(old.cells) // 2), _MOST_CELLS + 1)
        added = size - len(old.cells)
        if spare + added < wanted:
            raise PondlifeError(f"A world holds at most {_MOST_CELLS:,} cells, hidden ones included.")
        with self._reserving(size):
            cells, free, state = np.zeros(size, self.CELL), np.empty(size, np.uint32), old.state.copy()
            free[:added] = np.arange(size - 1, len(old.cells) - 1, -1, dtype=np.uint32)
        cells.view(np.uint8)[: old.cells.nbytes] = old.cells.view(np.uint8)
        free[added : added + spare] = old.free[:spare]
        state["spare"] += added
        self.board = old._replace(state=state, cells=cells, free=free)

    def copy(self) -> Self:
        twin, board = copy.copy(self), self.board
        with self._reserving(len(board.cells)):
            owned = {name: getattr(board, name).copy() for name in ("state", "handles", "created", "free")}
            flags = aligned_zeros(board.flags.shape, np.uint8)
            flags[:] = board.flags
            cells = board.cells.view(np.uint8).copy().view(self.CELL)  # NumPy copies records field by field
            twin.board = board._replace(flags=flags, cells=cells, **owned, **self._work_space())
        return twin

    # Sites

    def site_at(self, position: Any) -> Any:
        """The site at x and y, which may be arrays."""
        return (position[1] + 1) * (self.space.size[0] + 2) + position[0] + 1

    def position_of(self, site: Any) -> Any:
        """The x and y of a site or an array of sites. In the margin they lie just outside the world."""
        row, column = divmod(site, self.space.size[0] + 2)
        return column - 1, row - 1

    def inside(self, plane: NDArray[Element]) -> NDArray[Element]:
        return interior(plane, *self.space.size)

    def _sites_of(self, grid: Array) -> Ints:
        y, x = np.nonzero(grid)
        return np.asarray(self.site_at((x, y)), np.int64)

    # Reading

    def counter(self, name: str) -> int:
        return int(self.board.state[name].item())

    @property
    def steps(self) -> int:
        return self.counter("steps")

    @property
    def population(self) -> int:
        return self.counter("visible")

    @property
    def stored(self) -> int:
        return len(self.board.cells) - 1 - self.counter("spare") - self.population

    def extra_stats(self) -> dict[str, int]:
        return {"stored": self.stored}

    def event_counts(self) -> list[int]:
        depth = lineage.deepest(self.board, self._queue()) if self.stored else 0
        return [*self.board.state[list(COUNTERS)].item(), depth]

    def _queue(self) -> Array:
        return np.empty(len(self.board.cells), np.uint32)

    def identity_at(self, position: Point) -> int | None:
        board, site = self.board, self.site_at(position)
        return int(board.cells["id"][board.handles[site]]) if board.flags[site] & OCCUPIED else None

    def whereabouts(self, cell_id: int) -> Whereabouts | None:
        site, host, depth = lineage.find(self.board, cell_id, self._queue())
        if not site:
            return None
        position = self.position_of(site)
        return Whereabouts(position, host or None, self.identity_at(position) if depth else None, depth)

    def pointers(self, box: Box) -> Bytes:
        flags = CellGrid(self.inside(self.board.flags), (0, 0)).to_grid(box)
        first = 1 + (self.COMPASS_BITS & ANTICLOCKWISE)
        return np.asarray((self.compasses(flags >> COMPASS_SHIFT) + first) * (flags & OCCUPIED), np.uint8)

    def state_grid(self) -> Bytes:
        return self.inside(self.board.flags) & np.uint8(OCCUPIED)

    def kind_grid(self) -> Bytes:
        return self.kinds_of(self.board.flags)

    def kinds_of(self, flags: Bytes) -> Bytes:
        """Legend indexes, [y, x], for an array of flags by site."""
        kinds, shown = np.zeros(flags.shape, np.uint8), flags & self._shown_flags()
        for flag in _FLAG_OF_KIND[1:]:  # a kind's flag is above those of all the kinds that it overrides
            kinds += shown >= flag
        return np.ascontiguousarray(self.inside(kinds))

    def _shown_flags(self) -> int:
        return sum(_FLAG_OF_KIND)

    def compasses(self, stored: Any, way: int = 1) -> Any:
        """Compasses as they point now, from the unrotated form in which flags and records hold them; or back, by -1."""
        stored = np.asarray(stored, np.uint8) & self.COMPASS_BITS
        turns = way * self.counter("turns")
        table = [
            own & ANTICLOCKWISE | (own + (-turns if own & ANTICLOCKWISE else turns)) & HEADING for own in range(16)
        ]
        return np.array(table, np.uint8)[stored]

    def drawing(self) -> Cells:
        compasses = self.compasses(self.inside(self.board.flags) >> COMPASS_SHIFT)
        return CellGrid((compasses + FIRST_COMPASS_STATE) * self.state_grid(), (0, 0))

    def _list_cells(self) -> tuple[Ints, Array, Bytes, Bytes]:
        """The visible cells' sites; and in roster order every record, its flags (0 if hidden) and its compass."""
        board, total = self.board, self.population + self.stored
        with reserving(total * _BYTES_PER_LISTED_CELL, f"A list of {total:,} cells"):
            sites = np.flatnonzero(board.flags & OCCUPIED != 0)
            handles, flags = np.empty(total, np.uint32), np.zeros(total, np.uint8)
            handles[: len(sites)], flags[: len(sites)] = board.handles[sites], board.flags[sites]
            forest.list_descendants(board.cells, handles, len(sites))
            cells = board.cells.take(handles)
        return sites, cells, flags, self.compasses(np.where(flags, flags >> COMPASS_SHIFT, cells["compass"]))

    def entities(self) -> Array:
        sites, cells, flags, compasses = self._list_cells()
        roster = Roster(len(sites), self._children(cells))
        x, y = (np.pad(axis.astype(np.int32), (0, self.stored), constant_values=-1) for axis in self.position_of(sites))
        columns = {
            "id": cells["id"],
            "x": x,
            "y": y,
            "host": np.where(roster.hosts < 0, -1, cells["id"][roster.hosts]),
            "slot": roster.places,
            "heading": (compasses & HEADING).astype(np.int8),
            **self._own_columns(cells, flags, compasses, roster),
            "children": roster.children,
            "contents": roster.contents,
        }
        order = np.argsort(cells["id"])
        table = np.empty(len(order), [(name, column.dtype) for name, column in columns.items()])
        for name, column in columns.items():
            table[name] = column[order]
        return table

    def capture(self) -> Cells:
        sites, cells, flags, compasses = self._list_cells()
        roster, points = Roster(len(sites), self._children(cells)), np.stack(self.position_of(sites), axis=1)
        records = np.stack([compasses, *self._own_details(cells, flags, roster, points)], axis=1, dtype=np.int32)
        details = Details(self.TREES, roster.tree_sizes, records[roster.tree_by_tree])
        return CellList(points, np.ones(len(sites), np.uint8), details)

    @property
    def last_id(self) -> int:
        return self.counter("last_id")

    @property
    def draws(self) -> int:
        return self.last_id

    # Changing

    def place(self, cells: CellList) -> None:
        """Each cell gets the next identity, the visible ones first."""
        if not cells.details or not cells.population:
            return super().place(cells)
        order = np.argsort(ancestry(self.TREES.hosts(cells.details))[1], kind="stable")
        records = cells.details.records[order]
        roster = Roster(cells.population, self.TREES.children(cells.details)[order])
        self._reserve(len(records))
        new, flags = np.zeros(len(records), self.CELL), np.full(cells.population, OCCUPIED, np.uint8)
        new["id"], new["compass"] = self.counter("last_id") + 1 + roster.rows, self.compasses(records[:, COMPASS], -1)
        arrays = {"last_id": new["id"][-1:], **self._arrays_from(records, new["id"], roster, cells.points)}
        self._restore_own(arrays, self.steps, new, flags).link(new)

        self.paint(cells.points, np.zeros(cells.population, np.uint8))
        board, spare, sites = self.board, self.counter("spare") - len(new), self.site_at(cells.points.T)
        handles = np.r_[np.uint32(0), board.free[spare : spare + len(new)]]
        for link in self.LINKS:
            new[link] = handles[new[link]]
        board.cells[handles[1:]] = new
        board.flags[sites] = _site_flags(flags, new, roster)
        board.handles[sites] = handles[1 : len(sites) + 1]
        board.created[sites] += 1
        board.state["spare"], board.state["last_id"] = spare, new["id"][-1]
        board.state["visible"] += len(sites)
        return None

    def advance(self, limit: int) -> None:
        while wanted := self._run(limit):
            self._reserve(wanted)

    def paint(self, points: Ints, states: Bytes) -> None:
        self._reserve(min(int(np.count_nonzero(states)), self.space.frame.volume - self.population))
        if states.max(initial=0) >= FIRST_COMPASS_STATE:
            unrotated = self.compasses(states - FIRST_COMPASS_STATE, -1) + FIRST_COMPASS_STATE
            states = np.where(states < FIRST_COMPASS_STATE, states, unrotated)
        forest.paint(self.board, np.array(self.site_at(points.T), np.int64), np.array(states, np.uint8))

    def with_traits(self, points: Ints, states: Bytes, traits: Traits) -> Bytes:
        """What is not given stays as it is. A new cell then heads north, or turns clockwise."""
        present = self.compasses(self.board.flags[self.site_at(points.T)] >> COMPASS_SHIFT)
        present *= self.board.flags[self.site_at(points.T)] & OCCUPIED
        reversal = ANTICLOCKWISE * (traits["sense"] < 0) if "sense" in traits else present & ANTICLOCKWISE
        compasses = traits.get("heading", present & HEADING) | reversal
        return np.asarray((compasses + FIRST_COMPASS_STATE) * (states > 0), np.uint8)

    def configure(self, settings: Settings, space: Space) -> None:
        super().configure(settings, space)
        self.rules = self._read_rules()
        self.board = self._fitted(self.board)
        self.board.flags[:] &= ~np.uint8(self.EVIDENCE)

    def _fitted(self, board: Board) -> Board:
        """`board` under the present seed and topology."""
        (width, height), wraps = self.space.size, self.space.topology == TORUS
        board.state["seed"], board.state["wraps"] = self.settings["seed"], wraps
        return board._replace(strides=stride_table(width, height, wraps))

    # Saving

    def snapshot(self) -> Snapshot:
        _, cells, flags, compasses = self._list_cells()
        return {
            "sites": self.inside(self.board.flags) & (OCCUPIED | self.EVIDENCE),
            "created": self.inside(self.board.created).copy(),
            "last_id": self.board.state["last_id"].copy(),
            "ids": cells["id"].copy(),
            "compasses": compasses,
            **self._own_arrays(cells, flags),
        }

    def restore(self, snapshot: Snapshot, steps: int) -> None:
        shape = self.space.size[::-1]
        grid = stored_array(snapshot, "sites", np.uint8, shape)
        created = stored_array(snapshot, "created", np.uint64, shape)
        last_id = int(stored_array(snapshot, "last_id", np.int64, (1,))[0])
        ids = stored_array(snapshot, "ids", np.int64, (None,))
        compasses = stored_array(snapshot, "compasses", np.uint8, ids.shape)
        sites = self._sites_of(grid)
        flags = grid[grid != 0]
        require(flags & ~np.uint8(self.EVIDENCE) == OCCUPIED, "a site has a value that means nothing")
        require(len(sites) <= len(ids) <= _MOST_CELLS, "the number of cells does not fit the occupied sites")
        require(0 <= last_id <= _LARGEST_COUNTER and created.max() <= last_id, "a counter is out of range")
        require((ids >= 1) & (ids <= last_id), "an identity is out of range")
        require(np.diff(np.sort(ids)), "two cells have the same identity")
        require(compasses <= self.COMPASS_BITS, "a compass is out of range")

        with reserving(len(ids) * _BYTES_PER_LISTED_CELL, f"A list of {len(ids):,} cells"):
            pool, free = np.zeros(len(ids) + 1, self.CELL), np.empty(len(ids) + 1, np.uint32)
            cells = pool[1:]
            cells["id"], cells["compass"] = ids, compasses
            roster = self._restore_own(snapshot, steps, cells, flags)
            roster.link(cells)
        board = self._fitted(self._empty_board())._replace(cells=pool, free=free)
        board.flags[sites] = _site_flags(flags, cells, roster)
        board.handles[sites] = np.arange(1, len(sites) + 1)
        self.inside(board.created)[:] = created
        board.state["steps"], board.state["last_id"], board.state["visible"] = steps, last_id, len(sites)
        self.board = board

    def restore_event_counts(self, counts: list[int]) -> None:
        for name, count in zip(COUNTERS, counts, strict=False):
            self.board.state[name] = count

    # Explaining

    def rehearse(self, pictures: int = 0, **recording: int) -> Self:
        """A copy that has taken the next step with these fields of its state set, and holds the evidence."""
        room = _FIRST_EVENTS + (self.population + self.stored) * (3 if pictures else 1)
        while True:
            twin = self.copy()
            with reserving(room * EVENT.itemsize + pictures * len(self.board.flags), "Looking ahead one step"):
                frames = np.empty((pictures, len(self.board.flags)), np.uint8)
                twin.board = twin.board._replace(events=np.empty(room, EVENT), pictures=frames)
            for name, value in recording.items():
                twin.board.state[name] = value
            while wanted := twin._run(1):
                twin._reserve(wanted)
                twin.board.state["events"] = 0
            if (events := twin.counter("events")) <= room:
                twin.board = twin.board._replace(events=twin.board.events[:events])
                return twin
            room = events


def _site_flags(flags: Bytes, cells: Array, roster: Roster) -> Bytes:
    """The visible cells' `flags`, with what their records say."""
    carrying = np.uint8(CARRYING) * (roster.children[: len(flags)] > 0)
    return np.asarray(flags | carrying | cells["compass"][: len(flags)] << COMPASS_SHIFT)
