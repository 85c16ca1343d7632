from collections import Counter
from itertools import product

import numpy as np
import pytest

import pondlife
from pondlife.discovery.strategies.deep.kernels import box, branching, cycles, flotillas, groups, runs, soups, stepping
from pondlife.discovery.strategies.deep.regions import Region
from pondlife.rules import Rule, parse_rule
from pondlife.rules.rule import counts_of, mask_of
from tests.reference.guns import advance
from tests.reference.objects import cycle

CELLS = np.empty((200_000, 3), np.int64)
SQUARE = groups.groups_fixing((1, 0, 0))[-1]


def step_first_box(stepper, rows, shadow, folds, counts):
    return stepping.step(stepper, rows, (0, box.BOX), shadow, folds, counts)


def as_set(cells):
    return set(map(tuple, cells.tolist()))


def whole(rows, start, folds):
    return CELLS[: box.unfold(rows, start, box.measure(rows, start, box.EVERYWHERE)[1], folds, CELLS)].copy()


def random_box(random, folds):
    rows = box.new_boxes(2)
    low = [1 if fold else random.integers(2, 12) for fold in folds]
    high = [random.integers(start + 2, box.SIDE) + 1 for start in low]
    count = int(np.prod(np.subtract(high, low)) * random.uniform(0.1, 2)) + 1
    x, y, z = random.integers(low, high, (count, 3)).T
    np.bitwise_or.at(rows, z * box.PLANE + y, (1 << x).astype(np.uint32))
    return rows


@pytest.mark.parametrize("letter", ["", "F", "C", "E", "H"])
def test_a_folded_box_steps_as_the_whole_pattern_does(letter):
    random = np.random.default_rng(1)
    for folds in product(range(3), repeat=3) if letter != "H" else [(0, 0, 0)] * 5:
        limit = 2 << len(Rule(3, 0, 0, letter).offsets)
        rule = Rule(3, int(random.integers(limit)) & ~1, int(random.integers(limit)), letter)
        rows = random_box(random, folds)
        shadow = box.measure(rows, 0, box.EVERYWHERE)[1]
        met, *after = step_first_box(stepping.new_stepper(rule), rows, shadow, folds, (Region.only(rule).live, 0))
        assert met == stepping.DECIDED
        assert tuple(after) == box.measure(rows, box.BOX, box.EVERYWHERE)
        ours, expected = whole(rows, box.BOX, folds), advance(whole(rows, 0, folds), str(rule), 1)
        assert np.array_equal(ours[np.lexsort(ours.T)], expected[np.lexsort(expected.T)])


def test_a_step_stops_at_an_undecided_count_only_if_it_matters():
    rows, folds, rule = box.new_boxes(2), (1, 2, 0), Rule(3, 0, 0)
    rows[[5 * box.PLANE + 1, 5 * box.PLANE + 2, 6 * box.PLANE + 2]] = 6, 14, 2
    cells, shadow, matter = whole(rows, 0, folds), box.measure(rows, 0, box.EVERYWHERE)[1], 0
    for count in counts_of(stepping.pack_counts(mask_of(range(1, 27)), mask_of(range(27)))):
        met = step_first_box(stepping.new_stepper(rule), rows, shadow, folds, (0, 1 << count))[0]
        matters = len(advance(cells, str(Region(0).rule(1 << count)), 1)) > 0
        assert met == (count if matters else stepping.DECIDED)
        matter += matters
    assert 5 < matter < 30


def test_the_cube_has_98_groups_of_33_kinds():
    assert (len(groups.all_groups()), len(groups.distinct(groups.all_groups()))) == (98, 33)
    assert Counter(map(len, groups.groups_fixing((1, 0, 0)))) == {1: 1, 2: 5, 4: 3, 8: 1}


@pytest.mark.parametrize("group", groups.distinct(groups.all_groups()), ids=len)
def test_a_soup_has_its_whole_group_and_is_the_same_folded_or_not(group):
    space = runs.new_workspace()
    for seed in range(5):
        folded, plain = (
            CELLS[
                : branching.soup_cells(space, soups.fresh_ingredients(group, soups.Size(), folded), seed, CELLS)
            ].copy()
            for folded in (True, False)
        )
        assert as_set(folded - folded.min(axis=0)) == as_set(plain - plain.min(axis=0))
        for turn in groups.TURNS[list(group)]:
            assert as_set(plain @ turn - (plain @ turn).min(axis=0)) == as_set(plain - plain.min(axis=0))


def candidates(space, region, aim, seed):
    ingredients = soups.fresh_ingredients(SQUARE, soups.Size((2, 5), (2, 5)), True)
    stepper = stepping.new_stepper(region.rule(0))
    branching.run_soups(space, stepper, ingredients, aim, (region.live, region.undecided), seed)
    rows = map(runs.Candidate._make, space.candidates[: space.totals[runs.CANDIDATES]].tolist())
    return [(row, space.cells[row.start : row.stop].copy()) for row in rows], ingredients


def test_one_run_finds_what_separate_runs_in_each_rule_do():
    region = Region(stepping.pack_counts(1 << 5, 1 << 4), stepping.pack_counts(mask_of([8, 9]), mask_of([5, 7, 9, 10])))
    free = [1 << count for count in counts_of(region.undecided)]
    rules = [Region(region.live | sum(chosen)) for chosen in product(*((0, count) for count in free))]
    aim = runs.Aim(runs.ALONE, 60, 10_000, 1, thorough=True, periods=(2, 100), heaviest_at_light_speed=100)  # one soup
    space, together, apart = runs.new_workspace(), set(), set()
    for seed in range(100):
        together |= {(seed, row.signature) for row, _ in candidates(space, region, aim, seed)[0]}
        apart |= {(seed, row.signature) for rule in rules for row, _ in candidates(space, rule, aim, seed)[0]}
    assert together == apart
    assert len(together) > 20


def test_candidates_repeat_in_their_rules_and_come_from_their_soups():
    rules = Region.only(parse_rule("B5,6,7,8,9/S4,5,6,7,8,9,10", 3)).live
    region = Region(1 << 10, rules & ~(1 << 10))
    aim = runs.Aim(runs.ALONE, 40, 200, 3_000_000, heaviest_at_light_speed=30)
    space = runs.new_workspace()
    found, ingredients = candidates(space, region, aim, 0)
    flying = whole_soups = 0
    for row, cells in found:
        rule = str(region.rule(row.live))
        orbit = cycle(cells.tolist(), rule, row.period)
        flying += bool(orbit and any(orbit[1]))
        if orbit and row.generation >= 0:
            soup = CELLS[: branching.soup_cells(space, ingredients, row.soup, CELLS)]
            assert len(advance(soup, rule, row.generation)) / len(cells) in (1, 2, 4)  # with its mirror images
            whole_soups += 1
    assert flying > max(10, 0.9 * len(found))
    assert whole_soups > 5


def test_gliders_side_by_side_are_a_flotilla_and_one_of_several_islands_is_not():
    def is_flotilla(cells, text):
        rule = parse_rule(text, 3)
        return flotillas.is_flotilla(
            flotillas.new_bench(), stepping.new_stepper(rule), cells.copy(), Region.only(rule).live
        )

    glider = pondlife.identify("life3d/glider")
    assert is_flotilla(np.concatenate([glider.cells, glider.cells + np.array([9, 1, 0])]), glider.rule)
    for name in ("glider", "featherweight", "pufferfish", "snail"):
        one = pondlife.identify(f"life3d/{name}")
        assert not any(is_flotilla(phase, one.rule) for phase in one.phases())


def test_a_fingerprint_ignores_orientation_but_not_which_side_cells_are_on():
    random = np.random.default_rng(2)
    for _ in range(20):
        cells = random.integers(-6, 7, (12, 3))
        assert {cycles.fingerprint(cells @ turn + 3) for turn in groups.TURNS} == {cycles.fingerprint(cells)}
    blades = [np.array([[0, 1, 3]]), np.array([[1, 1, 2]]), np.array([[1, 2, 1]])]
    quarter = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
    alike, opposed = (
        np.concatenate([blade @ np.linalg.matrix_power(quarter, turns) for blade in pair for turns in range(4)])
        for pair in (blades[:2], blades[::2])
    )
    assert cycles.fingerprint(alike) != cycles.fingerprint(opposed)
