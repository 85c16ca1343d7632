"""Nested Drift's engine."""

import numpy as np

from pondlife.automata.drift import TREES, family
from pondlife.automata.drift.forecast import DriftStory
from pondlife.automata.drift.pinwheel import pinwheel
from pondlife.automata.drift.presets import PINWHEEL
from pondlife.automata.drift.step import advance
from pondlife.automata.nesting.biography import foresee
from pondlife.automata.nesting.board import ARRIVED, VIOLET
from pondlife.automata.nesting.compass import ANTICLOCKWISE, HEADING
from pondlife.automata.nesting.engine import NestingEngine
from pondlife.automata.nesting.roster import Roster
from pondlife.automata.nesting.trees import require
from pondlife.automata.nesting.walk import walk
from pondlife.core.cells.forms import Cells
from pondlife.core.engine import Snapshot, stored_array
from pondlife.core.explanation import Forecast, Phase
from pondlife.core.recipe import Recipe
from pondlife.core.space import Point
from pondlife.core.traces import Event
from pondlife.system.arrays import Array, Bytes, Ints

_UNLIMITED = 1 << 40  # more than a world has cells


class DriftEngine(NestingEngine):
    CELL = family.CELL
    LINKS = (*NestingEngine.LINKS, "last", "previous", "host")
    TREES = TREES
    LISTS = family.LISTS
    COMPASS_BITS = HEADING | ANTICLOCKWISE
    EVIDENCE = ARRIVED | VIOLET

    def _opening(self, recipe: Recipe) -> Cells:
        return pinwheel(recipe) if recipe.opening.layout == PINWHEEL else super()._opening(recipe)

    def _read_rules(self) -> Array:
        values = {**self.settings, "newest_first": self.settings["release_order"] == "newest"}
        values |= {name: values[name] or _UNLIMITED for name in ("capacity", "wave_limit", "releases")}
        return np.array([tuple(values[name] for name in family.RULES.names or ())], family.RULES)

    def _run(self, limit: int) -> int:
        return advance(self.board, self.rules, limit)

    def _children(self, cells: Array) -> Array:
        return cells["children"]

    def _own_columns(self, cells: Array, flags: Bytes, compasses: Bytes, roster: Roster) -> dict[str, Array]:
        ages = self.steps - cells["stamp"]
        senses = np.where(compasses & ANTICLOCKWISE, -1, 1).astype(np.int8)
        return {"sense": senses, "age": ages, "trapped": np.where(flags, 0, ages + 1)}

    def _own_arrays(self, cells: Array, flags: Bytes) -> dict[str, Array]:
        return {"children": cells["children"].copy(), "ages": self.steps - cells["stamp"]}

    def _restore_own(self, snapshot: Snapshot, steps: int, cells: Array, flags: Bytes) -> Roster:
        ages = stored_array(snapshot, "ages", np.int64, cells.shape)
        require((ages >= 0) & (ages <= steps + TREES.limits["age"].stop), "an age is out of range")
        cells["oldest"] = steps - ages.max(initial=0)
        roster = Roster(len(flags), stored_array(snapshot, "children", np.uint32, cells.shape))
        cells["stamp"], cells["children"], cells["contents"] = steps - ages, roster.children, roster.contents
        cells["host"], cells["previous"] = roster.hosts + 1, roster.rows * (roster.places > 0)
        cells["last"] = (roster.first_children + roster.children) * (roster.children > 0)
        return roster

    def _own_details(self, cells: Array, flags: Bytes, roster: Roster, points: Ints) -> list[Array]:
        """An age matters only with aging on, and only up to the clock's limit."""
        delay, timeout = (self.settings[name] * self.settings["aging"] for name in ("birth_delay", "trapped_timeout"))
        return [roster.children, np.minimum(self.steps - cells["stamp"], np.where(flags, delay, max(delay, timeout)))]

    def _arrays_from(self, records: Array, ids: Ints, roster: Roster, points: Ints) -> dict[str, Array]:
        _, children, ages = records.T
        return {"children": children.astype(np.uint32), "ages": ages.astype(np.int64)}

    def forecast(self, position: Point) -> Forecast:
        return DriftStory(self, position).forecast()

    def foresee(self, cell_id: int, generation: int) -> list[Event]:
        return foresee(self, cell_id, generation)

    def phases(self) -> list[Phase]:
        return walk(self)
