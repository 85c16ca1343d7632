"""Pocket Life's engine."""

import numpy as np

from pondlife.automata.nesting.biography import foresee
from pondlife.automata.nesting.board import ARRIVED, VIOLET
from pondlife.automata.nesting.compass import HEADING
from pondlife.automata.nesting.engine import NestingEngine
from pondlife.automata.nesting.roster import Roster
from pondlife.automata.nesting.trees import require
from pondlife.automata.nesting.walk import walk
from pondlife.automata.pocket import LONGEST_NEUTRALITY, TREES, step
from pondlife.automata.pocket.forecast import PocketStory
from pondlife.core.engine import Snapshot, stored_array
from pondlife.core.explanation import Forecast, Phase
from pondlife.core.space import TORUS, Point
from pondlife.core.traces import Event
from pondlife.rules import parse_rule
from pondlife.system.arrays import Array, Bytes, Ints


class PocketEngine(NestingEngine):
    CELL = step.CELL
    TREES = TREES
    LISTS = step.LISTS
    FIRST_POOL = 3
    COMPASS_BITS = HEADING
    EVIDENCE = ARRIVED

    def _read_rules(self) -> Array:
        rule = parse_rule(self.settings["rule"], 2)
        values = {**self.settings, "birth": rule.birth, "survival": rule.survival}
        return np.array([tuple(values[name] for name in step.RULES.names or ())], step.RULES)

    def _run(self, limit: int) -> int:
        return step.advance(self.board, self.rules, limit)

    def _shown_flags(self) -> int:
        return super()._shown_flags() ^ (0 if self.settings["neutral"] else VIOLET)

    def _children(self, cells: Array) -> Array:
        return np.asarray(np.bitwise_count(cells["slots"]))

    def _own_columns(self, cells: Array, flags: Bytes, compasses: Bytes, roster: Roster) -> dict[str, Array]:
        own = self._own_arrays(cells, flags)
        _, full = np.nonzero(np.unpackbits(own["slots"][:, None], axis=1, bitorder="little"))
        return {
            "slot": np.concatenate([roster.places[: roster.visible], full]),
            "timer": own["timers"].astype(np.int8),
            "parent": np.where(own["parents"], own["parents"], -1),
            "marker": flags & step.MARKED != 0,
        }

    def _own_arrays(self, cells: Array, flags: Bytes) -> dict[str, Array]:
        return {
            "slots": cells["slots"].copy(),
            "timers": np.maximum(cells["stamp"] - self.steps, 0).astype(np.uint8),
            "parents": cells["parent"].copy(),
            "markers": flags[: self.population] // step.MARKED,
        }

    def _restore_own(self, snapshot: Snapshot, steps: int, cells: Array, flags: Bytes) -> Roster:
        timers = stored_array(snapshot, "timers", np.uint8, cells.shape)
        parents = stored_array(snapshot, "parents", np.int64, cells.shape)
        markers = stored_array(snapshot, "markers", np.uint8, flags.shape)
        require(timers <= LONGEST_NEUTRALITY, f"a timer is above {LONGEST_NEUTRALITY}")
        require((parents >= 0) & (parents <= snapshot["last_id"][0]), "a parent's identity is out of range")
        require(markers <= 1, "a marker is neither 0 nor 1")
        cells["slots"] = stored_array(snapshot, "slots", np.uint8, cells.shape)
        cells["stamp"], cells["parent"] = timers.astype(np.int64) + steps, parents
        flags |= markers * np.uint8(step.MARKED) | (timers[: len(flags)] > 0) * np.uint8(VIOLET)
        return Roster(len(flags), self._children(cells))

    def _own_details(self, cells: Array, flags: Bytes, roster: Roster, points: Ints) -> list[Array]:
        """Only a visible cell's timer, marker and parent matter, and only under the switches that heed them."""
        timers = self._own_arrays(cells, flags)["timers"] * ((flags > 0) & self.settings["neutral"])
        markers = (flags & step.MARKED > 0) & self.settings["immunity"]
        parents = np.zeros((3, len(cells)), np.int64)
        if not self.settings["neutral_for_everyone"] and len(neutral := np.flatnonzero(timers)):
            children, rows = _looked_up(cells["parent"][neutral], cells["id"])
            children, roots = neutral[children], roster.roots[rows]
            parents[0, children] = np.argsort(roster.tree_by_tree)[rows] - roster.tree_starts[roots] + 1
            offsets, size = points[roots] - points[children], np.array(self.space.size)
            if self.space.topology == TORUS:
                offsets = (offsets + size // 2) % size - size // 2
            parents[1:, children] = offsets.T
        return [cells["slots"], timers, markers, *parents]

    def _arrays_from(self, records: Array, ids: Ints, roster: Roster, points: Ints) -> dict[str, Array]:
        slots, timers, markers = records[:, 1:4].T.astype(np.uint8)
        places, offsets = records[: len(points), 4], records[: len(points), 5:]
        children, roots = _looked_up(self.site_at(((points + offsets) % self.space.size).T), self.site_at(points.T))
        known = (places[children] > 0) & (places[children] <= roster.tree_sizes[roots])  # it may have been cut away
        children, roots, parents = children[known], roots[known], np.zeros(len(ids), np.int64)
        parents[children] = ids[roster.tree_by_tree[roster.tree_starts[roots] + places[children] - 1]]
        return {"slots": slots, "timers": timers, "markers": markers[: len(points)], "parents": parents}

    def forecast(self, position: Point) -> Forecast:
        return PocketStory(self, position).forecast()

    def foresee(self, cell_id: int, generation: int) -> list[Event]:
        return foresee(self, cell_id, generation)

    def phases(self) -> list[Phase]:
        return walk(self)


def _looked_up(wanted: Ints, values: Ints) -> tuple[Ints, Ints]:
    """The indexes of those of `wanted` that are among the distinct `values`, and their indexes there."""
    order = np.argsort(values)
    places = order.take(np.searchsorted(values, wanted, sorter=order), mode="clip")
    found = np.flatnonzero(values[places] == wanted)
    return found, places[found]
