"""A two-state rule of 3 × 3 sites as the vector in which `lookup` finds next states."""

from functools import lru_cache
from itertools import product

import numpy as np

from pondlife.automata.life.tiled.lookup import outcome_vector
from pondlife.rules.rule import TwoStateRule
from pondlife.system.arrays import Words


@lru_cache(maxsize=64)
def outcomes_of(rule: TwoStateRule) -> Words:
    around = [4 + x + 3 * y for x, y in rule.offsets]
    outcomes = [rule.next_state(sites[4], [sites[at] for at in around]) for sites in product((0, 1), repeat=9)]
    return outcome_vector(np.reshape(outcomes, (2,) * 9))
