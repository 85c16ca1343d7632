from random import Random

import numpy as np
import pytest

from pondlife import PondlifeError
from pondlife.automata import all_automata
from pondlife.core.parameters import Switch, fraction
from pondlife.system.errors import quote, unknown
from pondlife.system.numbers import whole_number

each_parameter = pytest.mark.parametrize(
    "parameter",
    [pytest.param(each, id=f"{owner.name}.{each.name}") for owner in all_automata() for each in owner.parameters],
)


@pytest.mark.parametrize("value", [1000, 1000.0, "1000", " 1,000 ", "1_000", "+1000", np.uint16(1000), np.float64(1e3)])
def test_whole_numbers_as_typed(value):
    number = whole_number("n", value, 0, 1000)
    assert (number, type(number)) == (1000, int)


@pytest.mark.parametrize("value", [1001, -1, 2.5, "1,5", "", None, [1], float("nan"), float("inf"), "9" * 9000])
def test_what_is_no_whole_number_in_range(value):
    with pytest.raises(PondlifeError, match="n must be a whole number from 0 to 1,000"):
        whole_number("n", value, 0, 1000)


def test_fractions():
    assert {fraction("f", value) for value in (0.25, "0.25", "25%", " 25 % ", np.float32(0.25))} == {0.25}
    for value in (25, -0.1, "101%", "nan", "half", None, 10**400):
        with pytest.raises(PondlifeError, match="from 0 to 1"):
            fraction("f", value)


def test_switches():
    switch = Switch(name="s", label="", help="", group="", default=False)
    assert [switch.check(value) for value in (True, "ON", "yes", 1, np.True_)] == [True] * 5
    assert [switch.check(value) for value in (False, " off ", "False", 0)] == [False] * 4


@each_parameter
def test_defaults_and_random_values_are_canonical_also_as_text(parameter):
    random = Random(0)
    drawn = [draw(random, parameter.default) for draw in parameter.randomisers.values() for _ in range(20)]
    for value in (parameter.default, *drawn):
        assert parameter.check(value) == parameter.check(str(value)) == value


@each_parameter
def test_nonsense_is_refused(parameter):
    for value in ("nonsense", -7.5, object()):
        with pytest.raises(PondlifeError):
            parameter.check(value)


def test_quoted_values_are_short_and_escaped():
    assert quote("\x1b[2J") == r"'\x1b[2J'"
    assert len(quote("x" * 999)) == 60
    assert quote(10**9000) == "a huge number"
    assert "Did you mean 'torus'? Choose from: torus, bounded" in str(unknown("edge", "Tours", ["torus", "bounded"]))
