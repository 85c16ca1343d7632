import json

import numpy as np
import pytest

import pondlife
from pondlife.cli import execute
from pondlife.discovery.profiles.profile import LADDER
from pondlife.discovery.profiles.soups import run_soup
from pondlife.rules import parse_rule
from tests.reference.life import step_grid


def test_a_settling_time_is_when_the_plain_models_population_starts_to_repeat():
    times = set()
    for seed in range(4):
        world = pondlife.create("life3d", topology="unbounded", size=14, density=0.2, soup_seed=seed)
        grid, populations = np.pad(world.to_numpy(), 8), []
        outcome = run_soup(parse_rule("B5/S4,5", 3), 14, 0.2, seed)
        for _ in range(outcome.generation + 40):
            populations.append(int(grid.sum()))
            grid = step_grid(grid, {5}, {4, 5}, [False] * 3, "")
        changes = [at for at in range(len(populations) - 12) if populations[at] != populations[at + 12]]
        assert outcome[:2] == ("settled", changes[-1] + 1)
        times.add(outcome.generation)
    assert len(times) > 1


def test_gliders_are_counted_as_a_census_counts_them():
    counts = []
    for seed in range(8):
        world = pondlife.create("life3d", rule="B6/S5,7", topology="unbounded", size=100, density=0.3, soup_seed=seed)
        counts.append(sum(count for it, count in pondlife.census(world.step(200)) if it.kind == "glider"))
        assert run_soup(parse_rule("B6/S5,7", 3), 100, 0.3, seed).gliders == counts[-1]
    assert any(counts)


def test_the_critical_density_parts_the_soups_that_settle_from_those_that_explode():
    profile = pondlife.profile_rule("B5/S4,5,9", soups=4, side=48)
    assert {report.density for report in profile.densities} > set(LADDER)
    assert not any(report.explodes for report in profile.densities if report.density < profile.critical_density)
    for factor, explodes in ((0.5, False), (1.6, True)):
        soup = {"size": 48, "density": factor * profile.critical_density, "soup_seed": 99}
        world = pondlife.create("life3d", rule=profile.rule, topology="unbounded", **soup)
        assert (world.step(150).population > 20_000) == explodes


def test_life_outranks_a_rule_that_freezes_and_one_that_explodes(capsys):
    assert execute(["rules", "B2/S", "Life, B3/S45", "--automaton=life", "--soups=2", "--side=32", "--json"]) == 0
    life, seeds, frozen = json.loads(capsys.readouterr().out)  # the sparsest soups of Seeds do give a few gliders
    assert [it["rule"] for it in (life, seeds, frozen)] == ["B3/S23", "B2/S", "B3/S45"]
    assert life["likeness"] > 50 > 5 > seeds["likeness"] > frozen["likeness"] == 0
    assert (life["critical_density"], seeds["critical_density"] < 0.1) == (None, True)


def test_by_default_it_ranks_the_rules_whose_soups_gave_gliders(funnel, hunt, capsys):
    assert set(funnel.glider_rules()) == {rule for entry in funnel.gliders() for rule in entry.rules}
    assert hunt.glider_rules() == []
    for db, source in ((funnel, funnel), (hunt, pondlife.Catalogue.atlas())):
        ranking = pondlife.rank_rules(db=db, limit=2, soups=1, side=12)
        assert {it.rule for it in ranking} == set(source.glider_rules()[:2])
    assert execute(["rules", "4555", "--soups=1", "--side=12"]) == 0
    assert "B5/S4,5 resembles Life" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("rule", "options", "message"),
    [
        ("B0/S4", {}, "B0"),
        ("4555", {"side": 5000}, "side must be"),
        ("B3/S23", {"automaton": "pocket"}, "not in pocket"),
    ],
)
def test_refusals(rule, options, message):
    with pytest.raises(pondlife.PondlifeError, match=message):
        pondlife.profile_rule(rule, **options)
