"""A rule as the data with which its leaves are stepped."""

from functools import lru_cache

import numpy as np

from pondlife.automata.life.blocks import planes_for
from pondlife.automata.life.bytewise.lookup_backend import diagram_of
from pondlife.automata.life.bytewise.programs import program_for
from pondlife.automata.life.hashed import leaves
from pondlife.automata.life.hashed.leaves import Bits, Lookups, Stepper
from pondlife.automata.life.logic import TABLE_WORDS, rule_table
from pondlife.automata.life.tiled.outcomes import outcomes_of
from pondlife.rules.family import AnyRule
from pondlife.rules.rule import MOORE, Extension, Rule, TwoStateRule
from pondlife.system.arrays import Ints, Words, aligned_zeros


def leaf_shift_for(rule: AnyRule) -> int:
    return 5 if rule.dimensions == 2 and isinstance(rule, TwoStateRule | Extension) else 3


def stepper_for(even: AnyRule, odd: AnyRule) -> Stepper:
    words, planes = aligned_zeros((leaves.SCRATCH_WORDS,), np.uint64), planes_for(even.states)
    if isinstance(even, Extension):
        some = (2 << len(even.offsets)) - 1 & ~1
        rules = [even.base, even.base, Rule(even.dimensions, some, some, even.base.neighbourhood)]
        bits = Bits(np.concatenate([*map(_rule_words, rules)]), _state_rows(even), 1 + (even.wall is not None))
    elif isinstance(even, TwoStateRule) and isinstance(odd, TwoStateRule):
        bits = Bits(np.concatenate([_rule_words(even), _rule_words(odd)]), np.zeros((0, 0), np.int64), 1)
    else:
        return Stepper(None, None, _lookups(even), words, planes, 8)
    cost = 3 + (planes - 1) * even.states
    if even.dimensions == 2:
        return Stepper(bits, None, None, words, planes, cost)
    return Stepper(None, bits, None, words, planes, cost)


@lru_cache(maxsize=64)
def _rule_words(rule: TwoStateRule) -> Words:
    words = np.zeros(leaves.RULE_WORDS, np.uint64)
    if isinstance(rule, Rule) and (rule.dimensions == 3 or rule.neighbourhood == MOORE):
        words[:TABLE_WORDS], words[leaves.COUNTS] = rule_table(rule.birth, rule.survival, rule.offsets), True
    else:
        words[leaves.OUTCOMES :] = outcomes_of(rule)
    return words


def _state_rows(rule: Extension) -> Ints:
    shows = {rule.wall: leaves.WALLS} | dict.fromkeys(rule.palette.live, leaves.LIVE)
    cases = [(lives, walled) for walled in (False, True) for lives in (False, True)]
    return np.array([[shows.get(own, 0), *(rule.outcome(own, *case) for case in cases)] for own in range(rule.states)])


def _lookups(rule: AnyRule) -> Lookups:
    diagram = diagram_of(rule)
    program = program_for(diagram, False)
    sites = np.array([1 + x + (1 + y) * leaves.TABLE_SIDE for x, y in diagram.sites])
    cells, entries = (aligned_zeros((2 * leaves.TABLE_CELLS,), kind) for kind in (np.uint8, np.int32))
    return Lookups(program.states, sites, program.stages, program.stage_tables, cells, entries)
