"""The spellings of Generations, isotropic, MAP and History rules."""

from random import Random

import pytest

from pondlife import PondlifeError
from pondlife.rules import read_rule
from pondlife.rules.conditions import conditions_of

LIFE_MAP = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
SPELLINGS = {
    (2, "B2/S345/4"): ["345/2/4", "B2/S345/C4", "b2s345/G4", "S345/B2/4", "g4b2s345", "g4b2s345/C1", "Star Wars"],
    (2, "B2/S/3"): ["/2/3", "B2/S/3", "Brian's Brain", "brians-brain"],
    (2, "B2/S34/256H"): ["34/2/256H", "g256b2s34h"],
    (2, "B13/S1/3V"): ["1/13/3v"],
    (3, "B4/S4/5"): ["4/4/5/M", "445", "4/4/5", "B4/S4/C5"],
    (3, "B1,3/S1,2/5F"): ["1-2/1,3/5/N", "Crystal Growth 2"],
    (3, "B5,6,7,12,13,15/S9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26/5"): ["Amoeba"],
    (3, "B4/S12,/3"): ["12/4/3/M"],
    (2, "B2-a/S12"): ["B2cekin/S12", "b2-as12", "12/2-a", "B2-a_S12", "S12/B2-a", "Just Friends", "b2-as12/D8_4"],
    (2, "B2cin/S"): ["B2nic/S", "B2nic", "/2nic"],
    (2, "B4aceikny/S"): ["B4-qjrtwz/S"],
    (2, "B3/S23n"): ["B3/S23n", "b3s23N"],
    (2, "B3/S2-n"): ["B3/S2-n"],
    (2, "B3/S234c"): ["Conway++"],
    (2, "B23/S"): ["B2aceikn3/S"],
    (2, "B3/S"): ["B2-aceikn3/S"],
    (2, "B2o/S2m34H"): ["b2os2m34h", "B2-mp/S2m3omp4H"],
    (2, "B2e/S1V"): ["B2-i/S1V"],
    (2, "B2ce/S1e/3"): ["1e/2ce/3", "g3b2ces1e", "B2ce/S1e/C3"],
    (2, "B3/S23"): [LIFE_MAP, f"{LIFE_MAP}==", f"{LIFE_MAP}/2", f"map{LIFE_MAP[3:]}"],
    (2, "B3/S23/7"): [f"{LIFE_MAP}/7"],
    (2, "MAPQCGBQQ/3"): ["MAPQCGBQQ==/3"],
    (2, "MAPgCGBQQ swapped"): ["MAPgCGBQQ swapped"],
    (2, "LifeHistory"): ["B3/S23History", "lifehistory", "Life History", "23/3History", f"{LIFE_MAP}History"],
    (2, "B36/S23History"): ["HighLifeHistory"],
    (2, "B2/S34HHistory"): ["b2s34hhistory"],
    (2, "B2-a/S12History"): ["B2cekin/S12History"],
    (3, "B5/S4,5History"): ["4555History"],
}


@pytest.mark.parametrize(("dimensions", "canonical"), SPELLINGS)
def test_spellings(dimensions, canonical):
    rule = read_rule(canonical, dimensions)
    assert {str(read_rule(text, dimensions)) for text in (canonical, *SPELLINGS[dimensions, canonical])} == {canonical}
    assert read_rule(rule.exported + " swapped" * canonical.endswith("swapped"), dimensions) == rule


@pytest.mark.parametrize(
    ("dimensions", "text", "cause"),
    [
        (2, "B2/S/257", "2 to 256 states"),
        (2, "2a/3/1", "2 to 256 states"),
        (2, "B1a/S", "1a is no condition: 1 takes the letters c and e"),
        (2, "B3/S8c", "8 takes no letters"),
        (2, "B2a/S2H", "2 takes the letters m, o and p"),
        (2, "B2a9/S", "outside 0–8"),
        (2, LIFE_MAP[:-1], "86, 22 or 6"),
        (3, "B2-a/S12", "are 2D"),
        (2, "345/2/4History", "must follow a two-state rule"),
        (2, "LifeHistoryHistory", "must follow a two-state rule"),
        (2, "B02/S/3 swapped", "only a two-state rule"),
        (2, "LifeSuper", "Super"),
        (2, "B4/S456/3L", "triangular"),
        (2, "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus"),
        (2, "445", "3D rule"),
    ],
)
def test_refusals_name_the_cause(dimensions, text, cause):
    with pytest.raises(PondlifeError, match=cause):
        read_rule(text, dimensions)


@pytest.mark.parametrize(("neighbourhood", "conditions"), [("", 51), ("V", 6), ("H", 13)])
def test_every_arrangement_has_exactly_one_condition(neighbourhood, conditions):
    counts = conditions_of(neighbourhood)
    listed = [condition for count in counts for condition in count]
    assert len(listed) == conditions
    for arrangement in range(1 << len(counts) - 1):
        assert [it.neighbours for it in listed if it.mask >> arrangement & 1] == [arrangement.bit_count()]


@pytest.mark.parametrize(
    ("condition", "ring"),
    [
        *[("2o", "OO...."), ("2m", "O.O..."), ("2p", "O..O.."), ("3o", "OOO..."), ("3m", "OO.O.."), ("3p", "O.O.O.")],
        *[("4o", "OOOO.."), ("4m", "OOO.O."), ("4p", "OO.OO.")],
    ],
)
def test_hexagonal_letters_are_ortho_meta_and_para(condition, ring):
    rule, clockwise = read_rule(f"B{condition}/SH", 2), [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)]
    assert rule.next_state(0, [int(ring[clockwise.index(offset)] == "O") for offset in rule.offsets]) == 1


def mutated(random, text, alphabet):
    """`text` with a few characters or stretches put in, cut out or repeated."""
    for _ in range(random.randint(1, 4)):
        start = random.randint(0, len(text))
        stop = start + random.choice([0, 0, 1, 1, 2, 9])
        text = text[:start] + random.choice([random.choice(alphabet), "", text[start:stop] * 30]) + text[stop:]
    return text


def fuzz_rules(seed, count):
    random, texts = Random(seed), [text for texts in SPELLINGS.values() for text in texts]
    for _ in range(count):
        text = mutated(
            random, random.choice(texts), [*"BSCGHVMbs/_,-=+. 0123456789aceikmnoptz²٣İß\n", "History", "MAP"]
        )
        try:
            rule = read_rule(text, dimensions := random.choice([2, 2, 3]))
        except PondlifeError:
            continue
        assert read_rule(str(rule), dimensions) == rule, text
        assert rule.composition()


def test_damaged_spellings_give_a_rule_that_reads_back_or_a_refusal():
    fuzz_rules(0, 3000)
