import json
import re
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import pondlife
from pondlife.cli import execute
from pondlife.discovery.objects.identity import KINDS
from pondlife.discovery.runner.search import Search
from pondlife.discovery.strategies.deep import HUNTED_KINDS
from pondlife.discovery.strategies.deep.steering import Steering
from pondlife.discovery.strategies.deep.stock import Stock, is_slow
from pondlife.discovery.strategies.registry import make_plan, stored_plan
from pondlife.rules import parse_rule
from tests.discovery.searches import ticking
from tests.reference.guns import advance, is_confirmed_gun
from tests.reference.objects import is_confirmed

WIDE = {"birth": "4-14", "survival": "1-14"}


def finds(kind, **options):
    """What a hunt finds, one task after another, which does not depend on timing."""
    plan = make_plan("deep", kind=kind, **options)
    steering = Steering(plan.rules, plan.kinds, "seed", [])
    for task in islice(steering, 1000):
        steering.learn(task, results := task())
        for find in results.finds.values():
            assert (find.identity.kind, parse_rule(find.identity.rule, 3) in plan.rules) == (kind, True)
            yield find.identity


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("glider", {}),
        ("glider", {"birth": "1-26", "survival": "0-26"}),
        ("glider", {"rule": "B5/S4,5; B6/S5,7; B3/S2,3H; B2/SF"}),
        ("glider", {"rule": "B3/S3H"}),
        ("oscillator", {}),
        ("oscillator", {"rule": "B3/S2,3E"}),
        ("still", {"birth": "6", "survival": "5-7"}),
    ],
)
def test_the_plain_model_confirms_what_repeats(kind, options):
    assert [is_confirmed(found) for found in islice(finds(kind, **options), 4)] == [True] * 4


def test_the_plain_model_confirms_a_gun_and_no_false_one():
    gun = next(finds("gun", rule="B5,6,8,9/S6,8,9,10"))
    assert is_confirmed_gun(gun)
    assert not is_confirmed_gun(replace(gun, growth=gun.growth + 1))
    assert not is_confirmed_gun(replace(gun, period=gun.period + 1, growth=gun.growth * (1 + 1 / gun.period)))
    assert not is_confirmed_gun(replace(gun, cells=gun.emits[0].cells))


def test_there_is_a_gun_for_a_glider_slower_than_light():
    guns = finds("gun", birth="7,8,10,14", survival="4,5,7,8,11,12")
    assert is_confirmed_gun(next(gun for gun in guns if all(map(is_slow, gun.emits))))


@pytest.mark.parametrize(("kind", "options"), [("rake", {}), ("puffer", {}), ("stretcher", WIDE)])
def test_other_growers_keep_growing_in_the_plain_model(kind, options):
    found = next(finds(kind, **options))
    laps = 1 + 60 // found.period
    frames = [advance(found.cells, found.rule, laps * found.period)]
    for _ in range(2 * laps * found.period - 1):
        frames.append(advance(frames[-1], found.rule, 1))
    early, late = np.reshape(list(map(len, frames)), (2, -1)).mean(axis=1)
    assert late - early == pytest.approx(laps * found.growth, rel=0.1)


def test_kinds_are_read_as_people_give_them_and_kept_in_the_key():
    assert set(HUNTED_KINDS) == set(KINDS)
    plan = make_plan("deep", kind=["Rakes, gun", "gun"])
    assert (plan.kinds, stored_plan(plan.key)) == (("gun", "rake"), plan)
    assert make_plan("deep", kind="glider").key == make_plan("deep").key != plan.key
    with pytest.raises(pondlife.PondlifeError, match="Did you mean 'gun'"):
        make_plan("deep", kind="gunn")


def test_a_light_slow_glider_of_a_new_velocity_is_worth_most():
    glider = pondlife.identify("life3d/glider")
    others = [replace(glider, population=40), replace(glider, displacement=(0, 0, glider.period))]
    stock = Stock()
    first, second, again = (stock.admit(one) for one in (glider, replace(glider, code="another"), glider))
    assert first > max(second, *(Stock().admit(other) for other in others))
    assert second > again == 0


def test_a_gun_hunt_is_catalogued_and_reported(tmp_path, capsys):
    options = {"kind": "gun", "rule": "B5,6,8,9/S6,8,9,10", "db": tmp_path / "a.db"}
    job = Search("deep", minutes=1e6, clock=ticking(), workers=1, **options)
    catalogue = job.run(lambda progress: progress.new_objects and job.stop())
    assert job.progress.kinds["gun"] == catalogue.count() > 0
    for entry in catalogue:
        assert pondlife.identify(pondlife.load(entry.soup, db=catalogue)).code == entry.code

    arguments = ["search", "--plan", "deep", "--minutes", "0.001", *(f"--{name}={it}" for name, it in options.items())]
    execute(arguments)
    assert re.search(rf"^\d+ guns?\n(.*\n)+{entry.code[:12]}", capsys.readouterr().out, re.MULTILINE)
    execute([*arguments, "--json"])
    assert {found["kind"] for found in json.loads(capsys.readouterr().out)["objects"]} == {"gun"}
