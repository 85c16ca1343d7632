"""The backend for Larger than Life."""

from itertools import zip_longest

import numpy as np

from pondlife.automata.life.bytewise import sums
from pondlife.automata.life.bytewise.counting.bitmap import SPARE_ROWS, SPARE_STRIPS
from pondlife.automata.life.bytewise.counting.outlines import outline_for, runs_for
from pondlife.automata.life.bytewise.field import ByteField
from pondlife.automata.life.bytewise.tiles import CELLS, SIDE
from pondlife.kernels.vectors import LANES
from pondlife.rules.family import AnyRule
from pondlife.rules.larger import LargerRule
from pondlife.system.arrays import aligned_zeros
from pondlife.system.memory import reserving

_NO_COUNTS = (-1, -1)
_SHAPES = {"M": sums.SQUARE, "N": sums.DIAMOND, "C": sums.CIRCLE}


class SumsBackend(ByteField):
    _run = sums.run

    def _adopt(self, rule: AnyRule) -> None:
        assert isinstance(rule, LargerRule)
        self._rule, self._span = rule, 16 if rule.radius < SIDE else sums.WIDEST
        # An odd number of cache lines keeps a bitmap's strips from competing for the same ones.
        self._height = ((self._span * SIDE + 2 * (rule.radius + SPARE_ROWS)) // LANES + 1 | 1) * LANES
        self._bitmap_words = (self._span + 2 * (rule.radius // SIDE + 1 + SPARE_STRIPS)) * self._height
        self._runs = runs_for(rule.half_heights)
        self._outline = outline_for(rule.half_heights if rule.is_round else (), self._height).reshape(-1, 3)
        # The kernel's counts include the cell itself.
        survival = [(low + 1, high + 1) for low, high in rule.survival]
        pairs = list(zip_longest(rule.birth, survival, fillvalue=_NO_COUNTS)) or [(_NO_COUNTS, _NO_COUNTS)]
        self._ranges = np.array([[at for low, high in pair for at in (low, high - low)] for pair in pairs], np.int64)

    def _plan(self, parts: int) -> sums.Sums:
        rule = self._rule
        with reserving(8 * parts * self._bitmap_words, f"Counting over a range of {rule.radius}"):
            return sums.Sums(
                reach=rule.radius,
                shape=_SHAPES[rule.shape],
                states=rule.states,
                span=self._span,
                world_tiles=self._world_tiles,
                is_wide=rule.size + 2 >= 1 << 16,
                runs=self._runs,
                outline=self._outline,
                ranges=self._ranges,
                height=self._height,
                bitmaps=aligned_zeros((parts, self._bitmap_words), np.int64),
            )

    @property
    def _row_nanoseconds(self) -> int:
        return 6 + len(self._outline) // 6 + len(self._ranges)

    @property
    def _tiles_per_thread(self) -> int:
        """A thread steps enough tiles to repay its bitmap."""
        return max(super()._tiles_per_thread, 3 * self._bitmap_words // CELLS)
