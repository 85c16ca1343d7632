"""A quick test that spares the proof most false growers, which are mainly replicators and slow explosions."""

import numpy as np

from pondlife.automata.life.objects.tracer import open_field
from pondlife.core.objects.clusters import islands
from pondlife.rules import Rule
from pondlife.system.arrays import Ints

_LONGEST_LAG = 12  # periods after which what was given off must be in the same phases again
_SETTLING = 3  # periods
_MOST_CELLS = 20_000


def seems_to_grow(cells: Ints, rule: Rule, period: int, unbroken: bool) -> bool:
    """Whether the population, in empty space, comes to gain the same number of cells in every few periods.

    Unless an `unbroken` trail will do, no island of cells may keep growing.
    """
    field = open_field(rule)
    field.put_points(cells, np.ones(len(cells), np.uint8))
    stride, counts = period * -(-4 // period), [len(cells)]
    for sample in range(1, _SETTLING + 3 * _LONGEST_LAG):
        field.advance(stride)
        counts.append(population := field.population)
        # Even growth from nothing would be twice what it was halfway.
        if population > _MOST_CELLS or (sample >= 4 and not 1 < population / max(counts[(sample + 1) // 2], 1) < 2.8):
            return False
        if sample >= 9 and (lag := _even_lag(counts)):
            largest = _largest_island(field.points())
            field.advance(4 * lag * stride)
            return field.population > population and (unbroken or _largest_island(field.points()) <= largest)
    return False


def _even_lag(counts: list[int]) -> int:
    """The fewest samples over which the gain has lately always been the same; 0 if there is no such number."""
    for lag in range(1, (len(counts) - 1 - _SETTLING) // 3 + 1):
        recent = counts[-max(3 * lag, 8) - 1 :]
        if len({later - earlier for earlier, later in zip(recent, recent[lag:], strict=False)}) == 1:
            return lag
    return 0


def _largest_island(points: Ints) -> int:
    return int(np.bincount(islands(points)).max(initial=0))
