"""The automatic choice between computing every generation and hashing, made by the clock as a run goes on.

Tiles have a steady cost for each step, so they tell what the rest of a job would take. Hashing starts slowly and may
then become any number of times faster, so it has to be tried. Its steps count too, so a trial *loses* only the time
by which tiles would have been quicker. Losses are held to a small share of the job, and to less the worse hashing has
done. No result depends on any of this.
"""

import math
from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Protocol, TypeGuard

from pondlife.automata.life.backend import Backend
from pondlife.system.errors import PondlifeError
from pondlife.system.pacing import CALL_SECONDS

if TYPE_CHECKING:
    from pondlife.core.cells.trees import CellTree

#: Tiles count their steps in 64 bits.
MOST_TILED_STEPS = 1 << 60
#: With fewer steps to go than this, hashing has nothing to skip.
SHORTEST_JUMP = 16

_LOSS_SHARE = 0.05  # of a job, for all trials
_STAKE_SHARE = 0.15  # of the rest of a job, for a trial that is doing well
_SECONDS_PER_BLOCK = 12e-6  # to move a world both ways and take a first jump
_SECONDS_PER_BLOCK_STEP = 15e-9
_SECONDS_WORTH_COMPILING = 20  # of tiles' work; a shorter job goes on in tiles meanwhile


class Hashed(Backend, Protocol):
    @property
    def tree(self) -> "CellTree":
        """A view of the cells, which lasts until they change."""

    @property
    def weight(self) -> int:
        """Roughly how many blocks the cells would take."""

    @property
    def steps_in_hand(self) -> int:
        """The length of a jump that is half done."""

    def prepare(self) -> bool:
        """Whether it can step without a wait for the compiler. If not, ask again soon."""


def is_hashed(backend: Backend) -> TypeGuard[Hashed]:
    return hasattr(backend, "tree")


class Holder(Protocol):
    backend: Backend

    def moved(self, hashed: bool) -> Backend:
        """The same cells in another backend."""


class Chooser:
    def __init__(self, clock: Callable[[], float] = perf_counter) -> None:
        self._clock = clock
        self._step_costs = (0.0, 0.0)  # of tiles in their last two calls, since either may have had to compile
        self._elapsed = self._lost = 0.0
        self._next_trial = 0.0  # as time elapsed
        self._price = CALL_SECONDS  # of a trial, when the world was last weighed
        self._hope = 1.0  # falls as hashing falls behind
        self._spent, self._hashed_steps = 0.0, 0  # since hashing was last ahead

    @property
    def _step_cost(self) -> float:
        return min(self._step_costs)

    def advance(self, holder: Holder, limit: int) -> None:
        if holder.backend.steps + limit > MOST_TILED_STEPS:
            if not is_hashed(holder.backend):
                holder.backend = holder.moved(True)
            return holder.backend.advance(limit)
        if not is_hashed(holder.backend) and self._is_worth_a_trial(holder.backend, limit):
            if limit % SHORTEST_JUMP:
                return holder.backend.advance(limit % SHORTEST_JUMP)
            self._begin_trial(holder, limit)
        if is_hashed(holder.backend):
            return self._advance_hashed(holder, holder.backend, limit)
        return self._advance_tiled(holder.backend, limit)

    def _advance_tiled(self, backend: Backend, limit: int) -> None:
        start, first = self._clock(), backend.steps
        backend.advance(limit)
        self._step_costs = self._step_costs[1], (self._clock() - start) / (backend.steps - first)
        self._elapsed += self._step_cost * (backend.steps - first)

    def _is_worth_a_trial(self, backend: Backend, limit: int) -> bool:
        purse = _LOSS_SHARE * (self._elapsed + self._hope * self._step_cost * limit) - self._lost
        if self._elapsed < self._next_trial or purse < self._price:
            return False
        self._price = CALL_SECONDS + _SECONDS_PER_BLOCK * len(backend.blocks()[0])
        return purse >= self._price

    def _begin_trial(self, holder: Holder, limit: int) -> None:
        self._spent, self._hashed_steps = 0.0, 0
        try:
            backend = holder.moved(True)
        except PondlifeError:
            self._next_trial = math.inf
            return
        assert is_hashed(backend)
        if self._step_cost * limit > _SECONDS_WORTH_COMPILING or backend.prepare():
            holder.backend = backend
        else:
            self._next_trial = self._elapsed + 20 * self._price

    def _advance_hashed(self, holder: Holder, backend: Hashed, limit: int) -> None:
        start, first = self._clock(), backend.steps
        try:
            backend.advance(limit)
        except PondlifeError:  # for want of memory, which tiles may not share
            holder.backend, self._next_trial = holder.moved(False), math.inf
            return holder.backend.advance(first + limit - backend.steps)
        taken, left = self._clock() - start, first + limit - backend.steps
        if limit > 1:
            taken = min(taken, 3 * CALL_SECONDS)  # any more went on compiling or collecting
        self._elapsed, self._spent = self._elapsed + taken, self._spent + taken
        self._hashed_steps += backend.steps - first
        if self._spent < self._step_cost * self._hashed_steps:
            self._spent, self._hashed_steps = 0.0, 0
        elif self._has_lost(backend, left):
            self._price = CALL_SECONDS + _SECONDS_PER_BLOCK * (blocks := backend.weight)
            if not self._step_cost:  # it has never been in tiles
                self._step_costs = (_SECONDS_PER_BLOCK_STEP * blocks,) * 2
            if self._has_lost(backend, left):
                self._try_tiles(holder, backend, left)
        return None

    def _has_lost(self, backend: Hashed, left: int) -> bool:
        saved = self._step_cost * (self._hashed_steps + backend.steps_in_hand)
        self._hope = min(1.0, 2 * saved / self._spent) ** 2
        return self._spent - saved > self._price / 2 + _STAKE_SHARE * self._hope * self._step_cost * left

    def _try_tiles(self, holder: Holder, backend: Hashed, left: int) -> None:
        """The world may have changed since tiles were timed. Time them on a copy, which spoils no jump."""
        try:
            tiled, target = holder.moved(False), backend.steps + max(left, 2)
            for _ in self._step_costs:
                self._advance_tiled(tiled, max(1, (target - tiled.steps) // 2))
        except PondlifeError:
            self._spent = -self._elapsed
            return
        if self._has_lost(backend, left):
            holder.backend = tiled if tiled.steps <= backend.steps + left else holder.moved(False)
            self._lost += (loss := self._spent - self._step_cost * self._hashed_steps + self._price / 2)
            self._next_trial = self._elapsed + max(2 * loss, self._elapsed / 4)
        else:
            self._spent = self._step_cost * self._hashed_steps - self._price
