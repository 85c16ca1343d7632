"""Life and 3D Life as an Engine, over any backend."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Self, cast

import numpy as np

from pondlife.automata.life.backend import Backend, block_box
from pondlife.automata.life.backends import backend_for, objection_to_hashing
from pondlife.automata.life.blocks import PLANE_WORDS, carried_blocks, planes_for
from pondlife.automata.life.digests import parts_of_blocks, parts_of_tree
from pondlife.automata.life.forecast import forecast
from pondlife.automata.life.methods import MOST_TILED_STEPS, SHORTEST_JUMP, Chooser, is_hashed
from pondlife.automata.life.tiled.field import Field
from pondlife.core.automaton import AUTO, HASHED, TILED
from pondlife.core.cells.forms import BLOCK_SHIFTS, CellGrid, Cells, bounding_box
from pondlife.core.engine import DigestPart, Engine, Snapshot, stored_array
from pondlife.core.explanation import Forecast
from pondlife.core.parameters import Settings
from pondlife.core.recipe import Recipe
from pondlife.core.space import COORDINATE_LIMIT, MOST_HASHED_STEPS, UNBOUNDED, Box, Point, Space
from pondlife.core.streams import soup_words
from pondlife.rules import AnyRule, read_rule
from pondlife.rules.rule import TwoStateRule
from pondlife.system.arrays import Bytes, Ints
from pondlife.system.errors import PondlifeError

if TYPE_CHECKING:  # a world in tiles is spared the import
    from pondlife.core.cells.trees import CellTree

_BYTES_PER_POINT = 25
_MOST_CELLS_TO_LIST = 20_000  # of a tree, where it could stay one


def _is_large(tree: "CellTree") -> bool:
    return tree.population > _MOST_CELLS_TO_LIST or not tree.lies_within(COORDINATE_LIMIT)


class LifeEngine(Engine):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        opening, box = recipe.opening, recipe.soup_box
        self._first_generation, self._device, self._method = opening.generation, recipe.device, recipe.method
        self._chooser = Chooser()
        self._take_settings()
        self._opened_as_tree = bool(opening.pattern and opening.pattern.is_tree)
        if self._opened_as_tree:
            self.backend = self._holding(cast("CellTree", opening.pattern), self.settings, self.space, 0)
            return
        self.backend = self._empty(self.settings, self.space, 0)
        if opening.pattern is not None:
            self.backend.put_pattern(opening.pattern)
        elif opening.density:
            self.backend.reserve(box)
            self.backend.put_rows(soup_words(box.size, opening.density, opening.soup_seed), box)

    def _rule(self, settings: Settings) -> AnyRule:
        return read_rule(settings["rule"], self.space.dimensions)

    def _rule_at(self, steps: int, settings: Settings, space: Space) -> AnyRule:
        return self._rule(settings).shown(space, self._first_generation + steps)

    def _set_rules(self, backend: Backend, settings: Settings) -> None:
        backend.set_rules(self._rule_at(0, settings, backend.space), self._rule_at(1, settings, backend.space))

    # Backends

    def _may_hash(self, settings: Settings, space: Space) -> bool:
        return self._method != TILED and not objection_to_hashing(self._rule(settings), space, self._device)

    def _take_settings(self) -> None:
        self._hashable = self._may_hash(self.settings, self.space)
        self._chooses = self._hashable and self._method == AUTO

    def _empty(self, settings: Settings, space: Space, steps: int, hashed: bool = False) -> Backend:
        if steps > MOST_TILED_STEPS and (objection := objection_to_hashing(self._rule(settings), space, self._device)):
            raise PondlifeError(f"Only a hashed world can go on from step {steps:,}. {objection}")
        hashed = hashed or self._method == HASHED or steps > MOST_TILED_STEPS
        backend = backend_for(self._rule(settings), space, self._device, hashed)(space, steps)
        self._set_rules(backend, settings)
        return backend

    def _holding(self, tree: "CellTree", settings: Settings, space: Space, steps: int) -> Backend:
        backend = self._empty(settings, space, steps, _is_large(tree) and self._may_hash(settings, space))
        if is_hashed(backend):
            backend.put_pattern(tree)
        else:
            if tree.lies_within(COORDINATE_LIMIT):  # any want of memory is then told before the blocks are unpacked
                as_a_row = (tree.block_count << BLOCK_SHIFTS[space.dimensions][0], 1, 1)[: space.dimensions]
                backend.reserve(Box.at((0,) * space.dimensions, as_a_row))
            backend.put_blocks(*tree.blocks(planes_for(self._rule(settings).states)))
        return backend

    def moved(self, hashed: bool) -> Backend:
        """The same cells in a new backend."""
        backend = self._empty(self.settings, self.space, self.steps, hashed)
        backend.put_blocks(*self.backend.blocks())
        return backend

    @property
    def _large_tree(self) -> "CellTree | None":
        """A view of the cells, if they are better not listed."""
        return self.backend.tree if is_hashed(self.backend) and _is_large(self.backend.tree) else None

    @property
    def field(self) -> Field:
        """The cells of a birth/survival rule in tiles, for kernels that read those. It may be a copy."""
        if type(self.backend) is Field:
            return self.backend
        field = Field(self.space, self.steps % MOST_TILED_STEPS)
        self._set_rules(field, self.settings)
        field.put_blocks(*self.backend.blocks())
        return field

    # The engine

    @property
    def steps(self) -> int:
        return self.backend.steps

    @property
    def most_steps(self) -> int:
        return MOST_HASHED_STEPS if self._hashable else MOST_TILED_STEPS

    @property
    def is_hashed(self) -> bool:
        return is_hashed(self.backend)

    @property
    def rule_cycle(self) -> int:
        return len({self._rule_at(steps, self.settings, self.space) for steps in (0, 1)})

    def advance(self, limit: int) -> None:
        if self._chooses and ((limit >= SHORTEST_JUMP and not self.steady) or is_hashed(self.backend)):
            self._chooser.advance(self, limit)
        else:
            self.backend.advance(limit)

    def paint(self, points: Ints, states: Bytes) -> None:
        self.backend.put_points(points, states)

    def clear(self) -> None:
        self.backend, self._chooser = self._empty(self.settings, self.space, self.steps), Chooser()

    def configure(self, settings: Settings, space: Space) -> None:
        old, new = self._rule(self.settings), self._rule(settings)
        alike = (space, new.family, new.palette) == (self.space, old.family, old.palette)
        becomes = old.palette.carried_into(new.palette)
        if alike and (not is_hashed(self.backend) or self._may_hash(settings, space)):
            self._set_rules(self.backend, settings)
        elif tree := self._large_tree:
            self.backend = self._holding(tree.recoloured(becomes, planes_for(new.states)), settings, space, self.steps)
        else:
            backend = self._empty(settings, space, self.steps)
            backend.put_blocks(*carried_blocks(*self.backend.blocks(), becomes.tolist(), new.states))
            self.backend = backend
        super().configure(settings, space)
        self._chooser = Chooser()
        self._take_settings()

    def forecast(self, position: Point) -> Forecast:
        shown = self._rule_at(self.steps, self.settings, self.space)
        return forecast(shown, self._rule(self.settings), self.space, position, self.states)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.backend, twin._chooser = self.backend.copy(), copy.copy(self._chooser)
        return twin

    def snapshot(self) -> Snapshot:
        tree = self._large_tree
        if not tree and not (self._opened_as_tree and self.population > _MOST_CELLS_TO_LIST):
            places, words = self.backend.blocks()
            return {"places": places, "words": words}
        from pondlife.core.cells.trees import CellTree
        from pondlife.core.cells.trees.stored import tree_arrays

        return tree_arrays(tree or CellTree.from_blocks(*self.backend.blocks(), 3), planes_for(self.automaton.states))

    def digest_parts(self) -> Iterator[DigestPart]:
        if tree := self._large_tree:
            return parts_of_tree(tree, planes_for(self.automaton.states))
        return parts_of_blocks(*self.backend.blocks())

    def restore(self, snapshot: Snapshot, steps: int) -> None:
        if "nodes" in snapshot:
            from pondlife.core.cells.trees.stored import stored_tree

            tree = stored_tree(snapshot, self.space.dimensions, self.automaton.states)
            self._check_inside(tree.bounds)
            self.backend = self._holding(tree, self.settings, self.space, steps)
            return
        places = stored_array(snapshot, "places", np.int64, (None, self.space.dimensions))
        words = stored_array(
            snapshot, "words", np.uint64, (len(places), PLANE_WORDS * planes_for(self.automaton.states))
        )
        backend = self._empty(self.settings, self.space, steps)
        span = bounding_box(places)
        placed = span is None or span.overlap(block_box(self.space.reach)) == span
        if placed:
            backend.put_blocks(places, words)
        if not placed or not all(map(np.array_equal, backend.blocks(), (places, words))):
            raise PondlifeError("The stored state is inconsistent: blocks of cells are misplaced, empty or repeated.")
        self._check_inside(backend.bounds)
        if sum(backend.state_counts()) < backend.population:
            raise PondlifeError("The stored state is inconsistent: cells have states that the rule lacks.")
        self.backend = backend

    def _check_inside(self, bounds: Box | None) -> None:
        axes = zip(self.space.edges, *bounds, self.space.size, strict=True) if bounds else ()
        if any(edge != UNBOUNDED and not 0 <= low < high <= side for edge, low, high, side in axes):
            raise PondlifeError("The stored state is inconsistent: there are cells outside the world.")

    def as_in_empty_space(self) -> tuple[Settings, Cells]:
        """Under B0 a finite world may hold the true cells, while endless space shows its background as dead."""
        cells = self.pattern()
        rule = self._rule(self.settings).underlying(cells.highest_state)
        settings = {**self.settings, "rule": str(rule)}
        cells = cells.carried(self.automaton, self.automaton.under(settings))
        if not isinstance(rule, TwoStateRule):
            return settings, cells
        if self.space.finite and not rule.swapped and rule.swaps_at(self._first_generation + self.steps):
            cells = CellGrid(cells.to_grid(self.space.frame) ^ np.uint8(1), self.space.frame.start)
        return {**self.settings, "rule": str(replace(rule, swapped=False))}, cells

    def points(self) -> Ints:
        return self.backend.points()

    def pattern(self) -> Cells:
        if tree := self._large_tree:
            return tree.compact()
        bounds = self.bounds
        if bounds and bounds.volume < _BYTES_PER_POINT * self.population:
            return CellGrid(self.states(bounds), bounds.start)
        return self.backend.listed()

    def states(self, box: Box) -> Bytes:
        return self.backend.grid(box)

    def view(self, box: Box, shrink: int = 1) -> Bytes:
        return self.backend.grid(box, shrink)

    @property
    def population(self) -> int:
        return self.backend.population

    @property
    def bounds(self) -> Box | None:
        return self.backend.bounds

    def kind_counts(self) -> list[int]:
        return self.backend.state_counts()
