from random import Random

from tests.rules.tables.fuzzing import try_one


def test_damaged_rules_give_a_world_or_a_refusal():
    random = Random(0)
    assert 30 < sum(try_one(random) for _ in range(300)) < 270
