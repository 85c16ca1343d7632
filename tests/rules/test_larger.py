"""The spellings of Larger than Life."""

import pytest

from pondlife import PondlifeError
from pondlife.rules import read_rule
from tests.reference.tables import neighbourhood

BOSCO = "R5,C2,S33-57,B34-45"


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("R5,C0,M1,S34..58,B34..45,NM", BOSCO),
        ("r5, c1, m0, s33..57, b34..45", BOSCO),
        ("R5,C2,B34–45,S33–57", BOSCO),
        ("R5,C0,M1,S34…58,B34…45,NM", BOSCO),
        ("R5,C2,S40-57,33-41,B34,35,36-45,NM", BOSCO),
        ("5,34,45,34,58", BOSCO),
        ("r5b34t45s34t58", BOSCO),
        ("Bosco's Rule", BOSCO),
        ("R2,C5,S,B2,4-5,NN", "R2,C5,S,B2,4-5,NN"),
        ("R2,C0,M1,S0..0,B3..25,NM", "R2,C2,S,B3-24"),
        ("1,3,3,3,4", "B3/S23"),
        ("R1,C2,S2-3,B3,NC", "B3/S23"),
        ("R1,C0,M1,S1..1,B1..1,NN", "B1/S0V"),
        ("R1,C4,S3-5,B2", str(read_rule("345/2/4", 2))),
    ],
)
def test_spellings(typed, canonical):
    rule = read_rule(typed, 2)
    assert str(rule) == canonical
    assert read_rule(canonical, 2) == read_rule(rule.exported, 2) == rule


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("R501,C2,S1,B1", "from 1 to 500"),
        ("R0,C2,S,B", "from 1 to 500"),
        ("R2,C257,S1,B1", "256 states"),
        ("R2,C2,S1,B26", "past the 24 neighbours"),
        ("R2,C2,S5-3,B2", "runs backwards"),
        ("R2,C2,S1-,B2", "not a count"),
        ("R2,C2,S1", "Write one like R5"),
        ("R2,C2,S1,B2,NH", "hexagonal neighbourhood"),
        ("R2,C2,S1,B2,N+", "cross neighbourhood"),
        ("R2,C2,S1,B2,NW0010003330", "weighted neighbourhood"),
    ],
)
def test_refusals(typed, message):
    with pytest.raises(PondlifeError, match=message):
        read_rule(typed, 2)


@pytest.mark.parametrize("shape", "MNC")
def test_neighbourhoods(shape):
    for radius in (2, 3, 10):
        rule, inside = read_rule(f"R{radius},C2,S1,B1,N{shape}", 2), neighbourhood(radius, shape)
        assert rule.size == len(rule.offsets) == inside.sum()
        assert all(inside[y + radius, x + radius] for x, y in rule.offsets)
