"""The NumPy baseline: Life on a torus of uint8, in one roll-and-add pass per axis. JAX runs the same code."""

import re
from functools import reduce
from itertools import groupby
from operator import or_

import numpy as np


def read_rule(rule: str) -> tuple[list[int], list[int]]:
    """The birth and survival counts of "B3/S23", or of "B5/S4,5" where there is any comma."""
    birth, survival = (map(int, re.findall(r"\d+" if "," in rule else r"\d", part)) for part in rule.split("/"))
    return sorted(birth), sorted(survival)


def _among(totals, counts: list[int]):
    """One comparison for each run of counts, which is several times quicker than a lookup table."""
    runs = [[count for _, count in run] for _, run in groupby(enumerate(counts), lambda pair: pair[1] - pair[0])]
    return reduce(or_, (totals == run[0] if len(run) == 1 else totals - np.uint8(run[0]) < len(run) for run in runs))


def step_generations(grid, birth: list[int], survival: list[int], states: int):
    lives = step((grid == 1).view(np.uint8), birth, survival) & (grid <= 1)
    following = grid + (grid > 0)
    following *= following < states
    return following * (lives ^ 1) + lives


def step(grid, birth: list[int], survival: list[int], arrays=np):
    totals = grid
    for axis in range(grid.ndim):
        sums = arrays.roll(totals, 1, axis)
        sums += arrays.roll(totals, -1, axis)
        sums += totals
        totals = sums
    # With the cell's own state moved up to bit 5, one test covers both halves of the rule.
    totals += grid * np.uint8(31)
    return _among(totals, [*birth, *(32 + count for count in survival)]).view(np.uint8)
