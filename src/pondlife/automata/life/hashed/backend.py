"""The hashed backend."""

import copy
from time import perf_counter
from typing import NamedTuple, Self

import numpy as np

from pondlife.automata.life.backend import block_box
from pondlife.automata.life.blocks import planes_for
from pondlife.automata.life.hashed import edges
from pondlife.automata.life.hashed.jumps import work
from pondlife.automata.life.hashed.steppers import leaf_shift_for, stepper_for
from pondlife.automata.life.hashed.store import Store
from pondlife.automata.life.hashed.universe import Root, Universe
from pondlife.automata.life.tiled.field import Field
from pondlife.core.cells.forms import CellList, Cells
from pondlife.core.cells.trees import CellTree
from pondlife.core.cells.trees.levels import occurrences
from pondlife.core.space import UNBOUNDED, Box, Space
from pondlife.kernels.readiness import compile_in_background, is_ready
from pondlife.rules import AnyRule
from pondlife.system.arrays import Bytes, Ints, Words
from pondlife.system.memory import reserving
from pondlife.system.pacing import CALL_SECONDS

_BYTES_PER_BLOCK = 4096  # while a soup is laid out


class _Present(NamedTuple):
    """Replaced whole, so that Ctrl-C cannot part the cells from their count of steps."""

    steps: int
    tree: CellTree
    root: Root | None  # None while the tree is one of its own, which the store has not taken in


class _Jump(NamedTuple):
    start: _Present
    steps: int
    kept: Box | None  # where cells may have left the world


class HashedBackend:
    def __init__(self, space: Space, steps: int = 0) -> None:
        self.space = space
        self._set_out(steps)
        self._rules: tuple[AnyRule, AnyRule] | None = None
        self._forget()

    def _set_out(self, steps: int) -> None:
        self._first_step = steps
        self._stride: int | None = None  # until a jump proves too long for one call

    def _forget(self) -> None:
        self._universe: Universe | None = None
        self._jump: _Jump | None = None
        self._landmark: _Present | None = None
        self._sought = 0  # how many steps the last landmark stood for

    def set_rules(self, even: AnyRule, odd: AnyRule) -> None:
        if self._rules == (even, odd):
            return
        stepper = stepper_for(even, odd)
        if self._rules is None:
            self._planes, self._leaf_shift = planes_for(even.states), leaf_shift_for(even)
            nothing = CellList.alive(np.empty((0, self.space.dimensions), np.int64))
            self._now = _Present(self._first_step, self._as_tree(nothing), None)
        self._release()
        self._set_out(self.steps)
        self._rules, self._stepper = (even, odd), stepper

    def _release(self) -> None:
        """Give up the store, with all that it remembers."""
        if self._now.root:
            self._now = _Present(self.steps, self.tree.compact(), None)
        self._forget()

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._release()
        assert self._rules
        twin._stepper = stepper_for(*self._rules)
        return twin

    @property
    def steps(self) -> int:
        return self._now.steps

    @property
    def tree(self) -> CellTree:
        """A view of the cells, which lasts until they change."""
        return self._now.tree

    @property
    def weight(self) -> int:
        leaves = int(occurrences(self.tree.levels()).sum())
        return leaves >> max(0, 11 - self._leaf_shift * self.space.dimensions)  # half of a block's leaves hold cells

    @property
    def steps_in_hand(self) -> int:
        return self._jump.steps if self._jump else 0

    def prepare(self) -> bool:
        """Whether it is as ready to step as it will get. If not, another process is compiling its kernel."""
        operands = Store(self.space.dimensions, self._leaf_shift, self._planes).machine, self._stepper, 0
        return is_ready(work, *operands) or not compile_in_background(work, *operands)

    def _as_tree(self, cells: Cells) -> CellTree:
        return CellTree.from_cells(cells, self._leaf_shift, self._planes)

    def _rooted(self) -> tuple[Universe, Root]:
        if self._universe is None:
            self._universe = Universe(self.space.dimensions, self._leaf_shift, self._planes)
        if self._now.root is None:
            self._become(self.steps, self._universe.loaded(self.tree))
        assert self._now.root
        self._universe.held = [it.root for it in (self._now, self._landmark) if it and it.root]
        return self._universe, self._now.root

    def _become(self, steps: int, root: Root) -> None:
        assert self._universe
        self._now = _Present(steps, self._universe.tree(root), root)

    # Stepping

    def advance(self, limit: int) -> None:
        """A long jump is left half done when time is up, and goes on in the next call."""
        target, deadline = self.steps + limit, perf_counter() + CALL_SECONDS
        while self.steps < target:
            universe, _ = self._rooted()
            jump, self._jump = self._jump, None
            if not self.tree.root:
                self._now = self._now._replace(steps=target)
                return
            if not jump or jump.start is not self._now or jump.steps > target - self.steps:
                jump = self._begin_jump(target - self.steps)
            if (root := universe.go_on(self._stepper)) is None:
                self._jump = jump
            else:
                self._land(jump, root, target)
            if limit > 1 and perf_counter() > deadline:
                break
        if self._jump and self._stride is None:
            self._first_step, self._stride = self.steps, universe.steps_covered
            self._jump = self._begin_jump(target - self.steps)

    def _begin_jump(self, limit: int) -> _Jump:
        """Short jumps come first, since each goes over the whole world, which tends to grow.

        A run that cannot be done at once goes in jumps that double, so it shows progress and Ctrl-C loses little.
        """
        assert self._rules
        universe, root = self._rooted()
        parity = self.steps & (self._rules[0] != self._rules[1])
        most = 1 if parity else min(limit & -limit, max(self.steps - self._first_step, self._stride or limit))
        bounds, kept = self.bounds if self.space.topology != UNBOUNDED else None, None
        exponent = (min(most, edges.longest_jump(self.space, bounds)) if bounds else most).bit_length() - 1
        if bounds and edges.clearance(self.space, bounds) < 1 << exponent:
            copies = edges.beyond(self.space, self.tree, bounds, 1 << exponent)
            root = universe.painted(root, copies.points, copies.states)
            kept = edges.inside(self.space, bounds, 1 << exponent)
        universe.begin_jump(root, exponent, parity)
        return _Jump(self._now, 1 << exponent, kept)

    def _land(self, jump: _Jump, root: Root, target: int) -> None:
        assert self._universe
        if jump.kept:
            inside = self._universe.tree(root).cropped(jump.kept)
            root = self._universe.loaded(inside.centred_on((0,) * self.space.dimensions))
        steps, landmark = self.steps + jump.steps, self._landmark
        # Edges keep jumps short, but a world with edges soon repeats itself. This is Brent's way of noticing.
        period = steps - landmark.steps if landmark else 0
        repeats = landmark and landmark.root == root and period % 2 == 0
        self._become(target - (target - steps) % period if repeats else steps, root)
        if jump.kept and (not landmark or repeats or period > 2 * self._sought):
            self._landmark, self._sought = self._now, period

    # Putting cells in

    def reserve(self, box: Box) -> None:
        with reserving(_BYTES_PER_BLOCK * self._planes * block_box(box).volume, f"This {self.space} world"):
            pass

    def put_rows(self, rows: Words, box: Box) -> None:
        field = Field(Space(self.space.size, (UNBOUNDED,) * self.space.dimensions))
        field.put_rows(rows, box)
        self.put_blocks(*field.blocks())

    def put_blocks(self, places: Ints, words: Words) -> None:
        self.put_pattern(CellTree.from_blocks(places, words, self._leaf_shift))

    def put_pattern(self, pattern: Cells) -> None:
        if self.tree.root:
            cells = pattern.listed()
            self.put_points(cells.points, cells.states)
        else:
            self._landmark, self._now = None, _Present(self.steps, self._as_tree(pattern), None)

    def put_points(self, points: Ints, states: Bytes) -> None:
        self._landmark = self._jump = None
        self._set_out(self.steps)
        universe, root = self._rooted()
        self._become(self.steps, universe.painted(root, points, states))

    # Taking cells out

    def blocks(self) -> tuple[Ints, Words]:
        return self.tree.blocks(self._planes)

    def points(self) -> Ints:
        return self.listed().points

    def listed(self) -> CellList:
        return self.tree.listed()

    def state_counts(self) -> list[int]:
        assert self._rules
        return self.tree.state_counts(self._rules[0].states)

    def grid(self, box: Box, shrink: int = 1) -> Bytes:
        return self.tree.to_grid(box, shrink)

    @property
    def population(self) -> int:
        return self.tree.population

    @property
    def bounds(self) -> Box | None:
        return self.tree.bounds
