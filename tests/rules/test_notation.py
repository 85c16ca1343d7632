"""Every spelling of a rule gives one canonical form, or a refusal that says why."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pondlife
from pondlife import PondlifeError
from pondlife.rules import Rule, names, parse_rule, read_rule, split_grid
from pondlife.rules.rule import NEIGHBOURHOODS

SPELLINGS = {
    (2, "B3/S23"): [
        *("B3/S23", "b3/s23", "B3S23", "S23/B3", "s23b3", "B3/S32", "B33/S2233", "23/3", "2333", " B3 / S23 "),
        *("B3/S2,3", "B3/S2-3", "B3/S2–3", "B3\\S23", "B3_S23", "23/3/2", "B3/S23/C2", "Life", "Conway's Life"),
        *("B3/23", "S23/3", "23/B3", "3/S23", "b3s23/C1", "B3/S23/C1", "b3s23/D8_1", "b3s23/D2_+1", "b3s23/C4_4"),
        *("b3s23/D2_x", "b3s23/8x32", "b3s23/iC1", "b3s23/G1", "Conway’s Game of Life", "rule = life"),
    ],
    (2, "B23/S3"): ["3/23"],
    (2, "B2/S"): ["B2/S", "B2", "/2", "B2/", "S/B2", "Seeds"],
    (2, "B/S23"): ["23/", "S23", "B/S23"],
    (2, "B234/S"): ["B234"],
    (2, "B36/S23"): ["HighLife", "high life", "HIGHLIFE", "23/36"],
    (2, "B3678/S34678"): ["Day & Night", "DayAndNight"],
    (2, "B2/S013V"): ["B2/S013V", "b2s013v", "013/2V"],
    (2, "B2/S34H"): ["B2/S34H", "34/2h", "S34/B2H", "B2/34H", "b2s34h/C6", "Hexagonal Life"],
    (2, "B3/S2"): ["B3/2"],
    (2, "B34/S34"): ["34 Life", "3-4 Life"],
    (2, "B357/S1358"): ["Amoeba"],
    (2, "B4678/S35678"): ["Vote 4/5", "Anneal"],
    (2, "B1357/S02468"): ["Fredkin", "Replicator 2"],
    (2, "B13/S024V"): ["Fredkin2"],
    (2, "B03/S23H swapped"): ["B03/S23H swapped", "23/03h Swapped"],
    (2, "B36/S2"): ["B36/S2 swapped"],
    (3, "B13,14/S12,13,14,15,16,17,18,19,20,21,22,23,24,25,26"): ["Clouds 2", "Clouds #2"],
    (3, "B3/S4,5,6"): ["Architecture"],
    (3, "B5/S4,5"): ["B5/S4,5", "S4,5/B5", "B5/S45", "b5s45", "4555", "Life 4555", "4,5/5", "3D4,5/5", "4-5/5/2/M"],
    (3, "B5/S4,6"): ["B5/4,6", "4,6/5/2/Moore"],
    (3, "B6/S5,6,7"): ["B6/S5-7", "B6/S567", "5766", "5,6,7/6", "3D5..7/6", "3d5,6,7/6"],
    (3, "B4/S4"): ["4/4/2/M"],
    (3, "B5/S"): ["B5", "3D/5", "/5"],
    (3, "B1,3/S0,1,2,3,4,5,6F"): [
        "3D0..6/1,3F",
        "3D0..6/1,3V",
        "0-6/1,3/2/N",
        "B1,3/S0-6f",
        "0-6/1,3/2/NN",
        "Crystal Growth 1",
    ],
    (3, "B3/S3H"): ["3D3/3H"],
    (3, "B3/S8C"): ["3D8/3c"],
    (3, "B3/S1,12E"): ["3D1,12/3E"],
    (3, "B13,14,17,18,19/S24,25,26"): ["24-26/13-14,17-19/2/M"],
    (3, "B5/S10,"): ["3D10/5", "B5/S10,", "10/5/2/M"],
}


@pytest.mark.parametrize(
    ("dimensions", "canonical", "text"), [(*key, text) for key, texts in SPELLINGS.items() for text in texts]
)
def test_spellings(dimensions, canonical, text):
    assert str(parse_rule(text, dimensions)) == canonical


@given(st.sampled_from([2, 3]), st.data())
def test_the_canonical_spelling_reads_back(dimensions, data):
    letter = data.draw(st.sampled_from(list(NEIGHBOURHOODS[dimensions])))
    counts = st.sets(st.integers(0, len(NEIGHBOURHOODS[dimensions][letter].offsets)), max_size=3)
    rule = Rule(dimensions, *(sum(1 << count for count in data.draw(counts)) for _ in "BS"), letter)
    assert parse_rule(str(rule), dimensions) == rule


def test_every_3d_rule_with_single_counts_reads_back():
    rules = [Rule(3, 1 << birth >> 1, 1 << survival >> 1) for birth in range(28) for survival in range(28)]
    assert [parse_rule(str(rule), 3) for rule in rules] == rules


@pytest.mark.parametrize("dimensions", [2, 3])
def test_every_name_gives_its_own_rule_or_says_which_family_it_is_of(dimensions):
    for spelling, listed in names._PUBLISHED[dimensions].items():
        for name in listed.split(";"):
            assert names.spelling_named(name, dimensions) == spelling
            try:
                rule = read_rule(spelling, dimensions)
            except PondlifeError:
                with pytest.raises(PondlifeError, match="does not run"):
                    read_rule(name, dimensions)
            else:
                assert read_rule(name, dimensions) == rule


def test_an_ambiguous_spelling_gets_both_readings():
    with pytest.raises(PondlifeError, match=r"B5/S0,1.*B5/S10,"):
        parse_rule("B5/S10", 3)


@pytest.mark.parametrize(
    ("dimensions", "text", "cause"),
    [
        *((2, text, "Generations") for text in ("345/2/4", "B2/S345/4", "/2/3", "B2/S345/C4", "Brian's Brain")),
        *((3, text, "Generations") for text in ("4/4/5/M", "445")),
        *((2, text, "Isotropic") for text in ("B2-a/S12", "B2ce3/S23-q", "B2o/S2m34H")),
        (2, "MAPQCGBQQ", "MAP"),
        (2, "R2,C2,M1,S5..9,B7..8,NM", "Larger than Life"),
        (2, "B4/S456L", "triangular"),
        (2, "4644", "triangular"),
        *((2, text, "triangular") for text in ("Life 4546", "4546", "Life 2333", "Rule 1246")),
        *((2, text, "Isotropic") for text in ("Conway++", "Conway--", "Conway+-1", "tlife")),
        *((2, text, "no 2D rule by the name") for text in ("Life+", "Seeds-", "Maze2", "HighLife*")),
        *((3, text, "Generations") for text in ("Amoeba", "Coral", "678 678", "Builder 1")),
        (2, "b2s345/C4", "Generations"),
        (2, "InverseLife", "B0123478/S34678 and to B012345678/S34678"),
        (2, "HexLife", "B2o3m56/S2-p4oH and to B3o/S234-o6H"),
        (2, "Life 4555", "3D rule"),
        (2, "Clouds 1", "3D rule"),
        (2, "LifeHistory", "History"),
        (3, "BusyBoxes", "Busy Boxes"),
        (2, "3D4,5/5", "3D rule"),
        (3, "HighLife", "2D rule"),
        (2, "B9/S23", "outside 0–8"),
        (2, "B5/S2V", "outside 0–4"),
        (3, "B5/S4,27", "outside 0–26"),
        (3, "B5/S7-5", "backwards"),
        (2, "", "like B3/S23"),
        (2, "B3/S23F", "letters are V, H"),
    ],
)
def test_refusals_name_the_cause(dimensions, text, cause):
    with pytest.raises(PondlifeError, match=cause):
        parse_rule(text, dimensions)


@pytest.mark.parametrize(
    ("suffix", "space"),
    [("T80,60", "80 × 60 torus"), ("t80", "80 × 80 torus"), ("P80, 60", "80 × 60 bounded"), ("T0,68", "∞ × 68 torus")],
)
def test_grids(suffix, space):
    assert str(pondlife.create("life", rule=f"B3/S23:{suffix}", density=0).space) == space


@given(st.lists(st.text("BS3D/,.-:0123456789VHMTP ²٣", max_size=14), min_size=30, max_size=30), st.sampled_from([2, 3]))
def test_any_text_is_a_rule_or_a_pondlife_error(texts, dimensions):
    for text in texts:
        try:
            rule = parse_rule(split_grid(text, dimensions)[0], dimensions)
        except PondlifeError:
            continue
        assert parse_rule(str(rule), dimensions) == rule
