import pytest

import pondlife
from pondlife.lab.world.generations import steps_to


@pytest.fixture(scope="module")
def world():
    """At generation 107, seven steps after its opening."""
    return pondlife.load("#CXRLE Gen=100\nx = 2, y = 2, rule = B3/S23\n2o$2o!").step(7)


@pytest.mark.parametrize(
    ("text", "generation"),
    {
        " 5000 ": 5000,
        "1,000,000": 10**6,
        "1 000_000": 10**6,
        "1e12": 10**12,
        "1E+23": 10**23,
        "1.5e30": 15 * 10**29,
        "2^40": 2**40,
        "2 ** 64": 2**64,
        "3x10^20": 3 * 10**20,
        "1.67 × 10¹⁴": 167 * 10**12,
        "10¹⁰⁰": 10**100,
        "9007199254740993": 2**53 + 1,
        "+2^60": 107 + 2**60,
        "−7": 100,
    }.items(),
)
def test_a_generation_is_read_exactly_however_it_is_written(world, text, generation):
    assert steps_to(text, world) == generation - 100


@pytest.mark.parametrize(
    ("text", "words"),
    [
        *((text, "whole number") for text in ("", "+", "1.5", "1,5", "1e-3", "2^", "5 x", "9^9^9", "1e9999", "ten")),
        ("99", "begins at step 100"),
        ("-8", "begins at step 100"),
        ("1e101", r"at most 10\^100 steps"),
    ],
)
def test_anything_else_is_refused(world, text, words):
    with pytest.raises(pondlife.PondlifeError, match=words):
        steps_to(text, world)
