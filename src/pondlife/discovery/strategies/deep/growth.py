"""A quick test that spares `identify` most false growers, which are mainly replicators and slow explosions."""

import numpy as np

from pondlife.automata.life.objects.tracer import open_field
from pondlife.rules import Rule
from pondlife.system.arrays import Ints

_LONGEST_LAG = 12  # periods after which what was given off must be in the same phases again
_SETTLING = 3  # periods
_MOST_CELLS = 20_000


def grows_evenly(cells: Ints, rule: Rule, period: int) -> bool:
    """Whether the population, in empty space, comes to gain the same number of cells in every few periods."""
    field = open_field(rule)
    field.put_points(cells, np.ones(len(cells), np.uint8))
    stride, counts = period * -(-4 // period), [len(cells)]
    for sample in range(1, _SETTLING + 3 * _LONGEST_LAG):
        field.advance(stride)
        counts.append(population := field.population)
        # Even growth from nothing would be twice what it was halfway.
        if population > _MOST_CELLS or (sample >= 4 and not 1 < population / max(counts[(sample + 1) // 2], 1) < 2.8):
            return False
        for lag in range(1, (sample - _SETTLING) // 3 + 1):
            recent = counts[-max(3 * lag, 8) - 1 :]
            gains = {later - earlier for earlier, later in zip(recent, recent[lag:], strict=False)}
            if sample >= 9 and len(gains) == 1:
                return gains.pop() > 0
    return False
