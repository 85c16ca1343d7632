"""The backend for Larger than Life."""

from itertools import zip_longest

import numpy as np

from pondlife.automata.life.bytewise import sums
from pondlife.automata.life.bytewise.circles import PLANE_WORDS
from pondlife.automata.life.bytewise.field import ByteField
from pondlife.automata.life.bytewise.outlines import outline_for, taps_for
from pondlife.automata.life.bytewise.tiles import CELLS, SIDE
from pondlife.rules.family import AnyRule
from pondlife.rules.larger import LargerRule
from pondlife.system.arrays import Ints, aligned_zeros
from pondlife.system.memory import reserving

_NO_COUNTS = (-1, -1)


class SumsBackend(ByteField):
    _lead, _follow = sums.lead, sums.follow
    _taps: Ints
    _outline: Ints

    def _adopt(self, rule: AnyRule) -> None:
        assert isinstance(rule, LargerRule)
        nothing, heights = np.zeros((0, 3), np.int64), rule.half_heights
        self._taps, self._outline = (nothing, outline_for(heights)) if rule.is_round else (taps_for(heights), nothing)
        self._rule = rule
        self._span = 16 if rule.radius < SIDE else 32
        # The kernel's counts include the cell itself.
        survival = [(low + 1, high + 1) for low, high in rule.survival]
        pairs = list(zip_longest(rule.birth, survival, fillvalue=_NO_COUNTS)) or [(_NO_COUNTS, _NO_COUNTS)]
        self._ranges = np.array([[at for low, high in pair for at in (low, high - low)] for pair in pairs], np.int64)

    @property
    def _words(self) -> int:
        """Enough for a row of the widest rectangle, with its halo and a table's margins."""
        return self._span + 2 + self._rule.radius // 32

    @property
    def _running_length(self) -> int:
        tables = 1 + int(self._taps[:, 0].max(initial=-1))
        return (1 + tables * (2 * self._rule.radius + 3)) * (self._words + 1) * SIDE

    def _plan(self, parts: int) -> sums.Sums:
        rule, span = self._rule, self._span
        with reserving(2 * parts * self._running_length, f"Counting over a range of {rule.radius}"):
            return sums.Sums(
                reach=rule.radius,
                states=rule.states,
                span=span,
                world_tiles=self._world_tiles,
                is_wide=rule.size + 2 >= 1 << 16,
                tables=sum(1 << table for table in set(self._taps[:, 0].tolist())),
                taps=self._taps,
                outline=self._outline,
                digits=(2 * len(self._outline)).bit_length(),
                ranges=self._ranges,
                bitmap=aligned_zeros((parts, (self._words + 1) * (span * SIDE + 4 * rule.radius + 16)), np.int64),
                running=aligned_zeros((parts, self._running_length), np.int16),
                offsets=np.zeros((parts, len(self._taps) + span + 16), np.int64),
                planes=aligned_zeros((parts, span * PLANE_WORDS), np.int64),
                narrow_counts=aligned_zeros((parts, span * SIDE), np.int16),
                wide_counts=aligned_zeros((parts, span * SIDE), np.int32),
            )

    @property
    def _row_nanoseconds(self) -> int:
        return 8 + len(self._taps) + len(self._outline) // 4 + len(self._ranges)

    @property
    def _tiles_per_thread(self) -> int:
        """A thread's working space stays well below that of the cells that it steps."""
        return max(super()._tiles_per_thread, 4 * self._running_length // CELLS)
