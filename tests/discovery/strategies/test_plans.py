import pytest
from hypothesis import given
from hypothesis import strategies as st

import pondlife
from pondlife.discovery.strategies.registry import make_plan, stored_plan
from pondlife.discovery.strategies.rule_lists import read_rules
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.rules import Rule


@pytest.mark.parametrize(
    ("options", "seeds"),
    [
        ({}, (8602239505735226168, 2851825826058989743)),
        ({"shortcut": False}, (8602239505735226168, 2851825826058989743)),
        ({"repeats": 3, "density": "1"}, (11470279821517259798, 14290189584396665505)),
        (
            {"rule": ["4555", "5766"], "density": "18%", "soups": 20, "soup_size": 30},
            (3618089038128731407, 15088193456505966509),
        ),
        ({"plan": "deep"}, (2135995285720581982, 13772789142038593306)),
        ({"plan": "deep", "birth": "4-12", "survival": "2-12", "seed": 5}, (16040754525875580311, 4169355113511281797)),
    ],
)
def test_keys_and_so_seeds_are_those_of_the_first_release(options, seeds):
    plan = make_plan(**options)
    assert (plan.first_seed(1), plan.first_seed(2)) == seeds
    assert stored_plan(plan.key) == plan


def test_the_default_plan_is_the_articles():
    plan = make_plan()
    assert len(set(plan.rules)) == 3968
    assert {"B5/S4,5", "B5,6,7,8,9/S", "B9/S10,"} <= set(map(str, plan.rules))
    assert stored_plan(plan.key) == plan == make_plan(birth="5-9", survival=range(4, 11), density="3%,6%,.12,.24")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"plan": "depe"}, "Did you mean 'deep'"),
        ({"birth": "0-3"}, "B0"),
        ({"birth": "9-5"}, "such as 5-9"),
        ({"rule": "B5/S4,5", "birth": "5"}, "not both"),
        ({"density": 18}, "from 0 to 1"),
        ({"plan": "deep", "soups": 5}, "takes no soups"),
        ({"minutes": "nan"}, "minutes must"),
        ({"cube": 50, "soup_size": 45}, "does not fit"),
        ({"birth": "1-26", "survival": "0-26"}, "Narrow the ranges"),
        ({"rule": "B5/S4,5, B6/S5,77"}, "'77' is outside"),
        ({"rule": "B45 S4,5"}, "'45' is outside"),
        ({"rule": "B5/S23, B6/S5,7"}, "reads two ways.*Semicolons"),
        ({"rule": "4,5/5,5,7/6"}, "reads as .* or as .*semicolons"),
        ({"rule": " ; "}, "at least one rule"),
        ({"plan": "deep", "device": "cuda"}, "does not run on the cuda device"),
        ({"suops": 5}, "Did you mean 'soups'"),
    ],
)
def test_bad_options_are_refused_before_any_file_is_made(options, message, tmp_path):
    with pytest.raises(pondlife.PondlifeError, match=message):
        pondlife.search(db=tmp_path / "a.db", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    [
        "B5/S4,5, B6/S5,6,7",
        "B5/S4,5,B6/S5-7",
        "B5/S4, 5, B6/S5, 6, 7,",
        "B5, S4,5, B6, S5,6,7",
        "b5s45 b6s567",
        "S4,5/B5, S5-7/B6",
        "4555, 5766",
        "4555,5766",
        "4555 5766",
        "4555 and 5766",
        "Life 4555, Life 5766",
        "4,5/5, 5-7/6",
        "4555;5766;",
        "4555\r\n5766\n",
        ["4555, B5/S4,5", 5766],
    ],
)
def test_a_list_of_rules_reads_however_it_is_parted(text):
    assert list(map(str, read_rules(text))) == ["B5/S4,5", "B6/S5,6,7"]


_RULES = st.builds(Rule, st.just(3), st.integers(1, 2**26 - 1).map(lambda mask: 2 * mask), st.integers(0, 2**27 - 1))


@given(st.lists(_RULES, min_size=1, max_size=4, unique=True), st.sampled_from([", ", "; ", "\n"]))
def test_our_own_spellings_read_back_as_a_list(rules, separator):
    assert read_rules(separator.join(map(str, rules))) == rules


@pytest.mark.parametrize(
    "options", [{"birth": "4,6,9", "survival": "0,2-4"}, {"rule": "4555, 5766, B5/S4,5F, B6/S4,5"}]
)
def test_each_rule_has_a_place_of_its_own_on_the_map(options):
    space = RuleSpace.read(options)
    places = {space.place(rule) for rule in space}
    assert len(places) == len(space)
    assert [{place[axis] for place in places} for axis in (0, 1)] == [set(range(side)) for side in space.shape]


def test_a_rule_of_another_family_is_pointed_to_the_plan_that_takes_it():
    with pytest.raises(pondlife.PondlifeError, match="--automaton life3d --plan soups"):
        read_rules("445")
    assert make_plan("soups", automaton="life3d", rule="445").name == "soups"
