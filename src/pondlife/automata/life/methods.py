"""The automatic choice between computing every generation and hashing, made by the clock as a run goes on.

Tiles have a steady cost for each step, so they tell what the rest of a job would take. Hashing starts slowly and may
then become any number of times faster, so it has to be tried. Its steps count too, so a trial *loses* only the time
by which tiles would have been quicker. It may lose a small share of the time spent so far, and stake a share of the
time to come unless the world is noise or a soup that is settling. No result depends on any of this.
"""

import math
from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Protocol, TypeGuard

import numpy as np

from pondlife.automata.life.backend import Backend
from pondlife.core.space import TORUS
from pondlife.system.arrays import Words
from pondlife.system.errors import PondlifeError
from pondlife.system.pacing import CALL_SECONDS

if TYPE_CHECKING:
    from pondlife.core.cells.trees import CellTree

#: Tiles count their steps in 64 bits.
MOST_TILED_STEPS = 1 << 60
#: With fewer steps to go than this, hashing has nothing to skip.
SHORTEST_JUMP = 16

_LOSS_SHARE, _STAKE_SHARE = 0.04, 0.15
_LONG_ODDS = 1e-3
_LEAST_SOUP = 20_000  # cells; the population of a smaller world falls by chance
_PATIENCE = 0.25  # seconds that a trial may lose however slow it is
_LEAST_PACE = 0.1  # a slower trial counts as this, since a finite world leaps only once it has repeated
_SPACING = 1.25  # of trials and timings, as a factor on the time elapsed
_CLEAR_LEAD = 8  # a ratio of speeds that no change in the world is likely to reverse
_SECONDS_PER_BLOCK = 12e-6  # to move a world both ways and take a first jump
_SECONDS_PER_WRAPPED_CELL = 1e-6  # a jump on a torus starts by copying cells across its seams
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


def _is_noise(blocks: Words) -> bool:
    """Whether its 8 × 8 patches are many and hardly any recur."""
    sample = blocks[:: 1 + len(blocks) // 256]
    planes = sample.view(np.uint8).reshape(len(sample), blocks.shape[1] // 64, 8, 8, 8).swapaxes(3, 4)
    patches = np.ascontiguousarray(planes).view(np.uint64).sum(axis=1)
    return bool(len(np.unique(patches)) > 0.8 * (np.count_nonzero(patches) + 500))


class Holder(Protocol):
    backend: Backend

    def moved(self, hashed: bool) -> Backend:
        """The same cells in another backend."""


class Chooser:
    def __init__(self, clock: Callable[[], float] = perf_counter) -> None:
        self._clock = clock
        self._step_costs = (0.0, 0.0)  # of tiles in their last two calls, since either may have had to compile
        self._elapsed = self._lost = 0.0
        self._next_trial = self._next_timing = self._no_room_until = 0.0  # as time elapsed
        self._price = CALL_SECONDS  # of a trial, when the world was last weighed
        self._is_hopeful = True  # likewise
        self._population = 0  # likewise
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
            target = holder.backend.steps + limit
            while odd := (target - holder.backend.steps) % SHORTEST_JUMP:
                holder.backend.advance(odd)
            return self._begin_trial(holder, limit)
        if is_hashed(holder.backend):
            return self._advance_hashed(holder, holder.backend, limit)
        return self._advance_tiled(holder.backend, limit)

    def _advance_tiled(self, backend: Backend, limit: int) -> None:
        start, first = self._clock(), backend.steps
        backend.advance(limit)
        self._step_costs = self._step_costs[1], (self._clock() - start) / (backend.steps - first)
        self._elapsed += self._step_cost * (backend.steps - first)

    def _purse(self, left: int, pace: float = 1) -> float:
        """How many seconds a trial may lose, while it goes at this `pace` beside tiles."""
        stake = _STAKE_SHARE * self._step_cost * left * (1 if self._is_hopeful else _LONG_ODDS)
        purse = _LOSS_SHARE * self._elapsed - self._lost + stake
        return min(purse, _PATIENCE + self._price + stake * max(pace, _LEAST_PACE) ** 2)

    def _weigh(self, tiled: Backend) -> None:
        blocks, population = tiled.blocks()[1], tiled.population
        is_settling = _LEAST_SOUP < population < 0.995 * self._population  # so the rest will be quicker
        self._price, self._population = CALL_SECONDS + _SECONDS_PER_BLOCK * len(blocks), population
        self._price += _SECONDS_PER_WRAPPED_CELL * population * (TORUS in tiled.space.edges)
        self._is_hopeful = not is_settling and not _is_noise(blocks)

    def _is_worth_a_trial(self, tiled: Backend, limit: int) -> bool:
        if self._elapsed < self._next_trial:
            return False
        if self._step_costs[1] and not self._population:
            self._population = tiled.population
        self._is_hopeful = True
        if self._purse(limit) >= self._price:
            self._weigh(tiled)
            self._next_trial = _SPACING * self._elapsed + self._price / 4
        return self._purse(limit) >= self._price

    def _begin_trial(self, holder: Holder, limit: int) -> None:
        self._spent, self._hashed_steps = 0.0, 0
        try:
            backend = holder.moved(True)
        except PondlifeError:
            self._next_trial = math.inf
            return
        assert is_hashed(backend)
        if self._step_cost * limit > _SECONDS_WORTH_COMPILING or backend.prepare():
            holder.backend, self._next_timing = backend, _SPACING * self._elapsed
        else:
            self._next_trial = self._elapsed + 20 * self._price

    def _advance_hashed(self, holder: Holder, backend: Hashed, limit: int) -> None:
        start, first = self._clock(), backend.steps
        try:
            backend.advance(limit)
        except PondlifeError:  # for want of memory, which tiles may not share
            holder.backend, self._next_trial = holder.moved(False), math.inf
            return holder.backend.advance(first + limit - backend.steps)
        taken = self._clock() - start
        if limit > 1:
            taken = min(taken, 3 * CALL_SECONDS)  # any more went on compiling or collecting
        self._elapsed, self._spent = self._elapsed + taken, self._spent + taken
        self._hashed_steps += backend.steps - first
        return self._review(holder, backend, first + limit - backend.steps)

    def _review(self, holder: Holder, backend: Hashed, left: int) -> None:
        """Go back to tiles if hashing has lost too much. The world changes, so they are timed again first."""
        if self._is_in_doubt(backend, left):
            self._price = CALL_SECONDS + _SECONDS_PER_BLOCK * (blocks := backend.weight)
            if not self._step_cost:  # it has never been in tiles
                self._step_costs = (_SECONDS_PER_BLOCK_STEP * blocks,) * 2
            tiled = self._timed_tiles(holder, left) if self._is_in_doubt(backend, left) else None
            if tiled and self._has_lost(backend, left):
                holder.backend = tiled if tiled.steps <= backend.steps + left else holder.moved(False)
                self._lost += (loss := self._spent - self._step_cost * self._hashed_steps + self._price / 2)
                self._next_trial = _SPACING * self._elapsed + loss
        if self._spent < self._step_cost * self._hashed_steps:
            self._spent, self._hashed_steps = 0.0, 0

    def _saved(self, backend: Hashed) -> float:
        """What tiles would have spent. A jump in hand counts as done."""
        return self._step_cost * (self._hashed_steps + backend.steps_in_hand)

    def _has_lost(self, backend: Hashed, left: int) -> bool:
        saved = self._saved(backend)
        return self._spent - saved > max(self._purse(left, saved / self._spent) - self._price / 2, self._price / 4)

    def _is_in_doubt(self, backend: Hashed, left: int) -> bool:
        if self._saved(backend) > _CLEAR_LEAD * self._spent or self._elapsed < self._no_room_until:
            return False
        may_pay = self._step_cost * left < _CLEAR_LEAD**2 * self._elapsed
        return self._has_lost(backend, left) or (may_pay and self._elapsed > self._next_timing + 2 * self._price)

    def _timed_tiles(self, holder: Holder, left: int) -> Backend | None:
        """A copy, which spoils no jump. Its first steps do not count, since they wake every tile."""
        try:
            tiled = holder.moved(False)
            for limit in (1, 1, *[max(1, left // 4)] * len(self._step_costs)):
                self._advance_tiled(tiled, limit)
        except PondlifeError:
            self._no_room_until = 2 * self._elapsed
            return None
        self._weigh(tiled)
        self._next_timing = _SPACING * self._elapsed
        return tiled
