import json
import re
import shutil
from collections import Counter

import pytest

import pondlife
from pondlife.cli import execute
from pondlife.discovery.strategies.funnel.judge import Batch, Judge
from pondlife.discovery.strategies.funnel.procedure import Trial
from pondlife.rules import parse_rule
from tests.discovery.searches import SURVEY
from tests.reference.objects import is_confirmed, splits


def test_every_trial_and_find_replays(funnel, hunt):
    for trial in funnel.trials():
        assert pondlife.load(trial.name, db=funnel.path).step(trial.generation).population == trial.population
    for catalogue in (funnel, hunt):
        assert catalogue.gliders()
        for entry in catalogue.gliders(limit=60):
            assert pondlife.identify(pondlife.load(entry.code, db=catalogue.path)).code == entry.code
            replayed = pondlife.load(entry.soup, db=catalogue.path).step(entry.generation)
            assert entry.code in pondlife.census(replayed).counts


def test_the_plain_model_confirms_what_is_catalogued(funnel, hunt):
    for entry in [*funnel.objects(limit=30), *hunt.objects(limit=20)]:
        assert all(is_confirmed(entry, rule) for rule in entry.rules[:2])
        assert entry.kind != "glider" or not splits(entry.cells.tolist(), entry.rule, entry.period, 4)


def test_filters_and_orders(hunt):
    everything = hunt.objects()
    first = everything[0]
    assert hunt.objects(period=first.period) == [entry for entry in everything if entry.period == first.period]
    assert codes(hunt.objects(rule=first.rule)) == [entry.code for entry in everything if first.rule in entry.rules]
    assert hunt.objects(speed=first.speed) == [entry for entry in everything if entry.speed == first.speed]
    assert hunt.count(max_population=20) == sum(entry.population <= 20 for entry in everything)
    assert hunt.objects(limit=3, offset=2) == everything[2:5]
    assert hunt.objects(order="period")[0].period == max(hunt.values("period"))
    assert hunt[first.code[:-3]] == first


def test_a_catalogue_serves_as_a_path_and_its_entries_as_patterns(funnel):
    entry = funnel.gliders()[0]
    assert entry.code in funnel
    assert "3xq4_a" not in funnel
    assert pondlife.identify(entry).code == pondlife.identify(pondlife.load(entry.code, db=funnel)).code == entry.code


def codes(entries):
    return [entry.code for entry in entries]


def test_a_maps_square_opens_what_it_says_in_its_own_rule(funnel, hunt, tmp_path):
    twins = pondlife.search(db=tmp_path / "a.db", rule="B6/S5,7, B6/S5,7,26", density=0.24, soups=16)
    assert (len(twins.gliders()), [square.gliders for square in twins.rule_map()]) == (1, [1, 1])
    for catalogue in (funnel, hunt, twins):
        squares = catalogue.rule_map()
        assert any(square.soup.startswith("soup-") for square in squares)
        for square in (square for square in squares if square.soup):
            world = pondlife.load(square.soup, db=catalogue)
            assert world.parameters["rule"] == square.rule
            if square.gliders:
                assert square.soup.startswith("soup-") == (square.generation > 0)
                assert catalogue is hunt or square.generation
                assert "glider" in {it.kind for it, _ in pondlife.census(world.step(square.generation))}


def test_each_rule_of_a_survey_has_its_own_counts_order_and_soups(survey):
    report = survey.report()
    assert list(report.rules) == ["B5/S4,5", "B5/S4,5,12"]
    for rule, own in report.rules.items():
        seen, populations, first = Counter(), [], report.plan.first_seed(1) + 6 * (rule != "B5/S4,5")
        for seed in range(first, first + 6):
            trial = Trial(parse_rule(rule, 3), 0.18, seed)
            batch = Batch.of([trial])
            list(Judge(report.plan.procedure).run(batch, (), False))
            world = pondlife.create("life3d", rule=rule, topology="unbounded", size=40, density=0.18, soup_seed=seed)
            seen.update(pondlife.census(world.step(batch.outcomes[0, 1])).counts)
            populations.append(world.population)
        entries = survey.objects(rule=rule, order="sightings")
        assert [(it.code, it.sightings) for it in entries] == sorted(seen.items(), key=lambda it: (-it[1], it[0]))
        assert entries == own.objects == survey.report(rule=rule).objects
        assert (own.stages[0].trials, own.stages[0].mean_population) == (6, sum(populations) / 6)
        assert survey.count(rule=rule) == len(seen)
        assert survey.values("rule", rule=rule) == {rule: len(seen)}
        assert {(it.rule, it.rules) for it in entries} == {(rule, (rule,))}
        for entry in entries[:3]:
            world = pondlife.load(entry.soup, db=survey).step(entry.generation)
            assert (world.parameters["rule"], entry.code in pondlife.census(world).counts) == (rule, True)
    assert survey.objects(rule=SURVEY["rule"]) == survey.objects()


def test_the_command_tells_a_survey_rule_by_rule(survey, capsys):
    arguments = ["search", "--db", str(survey.path), *(f"--{name}={value}" for name, value in SURVEY.items())]
    assert execute([*arguments, "--json"]) == 0
    rules = json.loads(capsys.readouterr().out)["rules"]
    assert execute(arguments) == 0
    sections = capsys.readouterr().out.split("In B")[1:]
    assert len(sections) == 2
    for part, section in zip(rules, sections, strict=True):
        (commonest,) = survey.objects(rule=part["rule"], order="sightings", limit=1)
        assert part["objects"][0]["sightings"] == commonest.sightings < survey[commonest.code].sightings
        assert f"B{section}".startswith(f"{part['rule']}\n")
        assert f"Mean final population {part['stages'][0]['mean_population']:.1f}" in section
        assert re.search(rf"{commonest.code} .* {commonest.sightings} ", section)


def test_a_survey_of_many_rules_gets_a_line_for_each(tmp_path, capsys):
    options = ["--birth=6", "--survival=4-7", "--density=0.2", "--soups=2", "--cube=40", "--generations=60"]
    assert execute(["search", "--db", str(tmp_path / "a.db"), *options]) == 0
    lines = {line.split()[0]: line.split() for line in capsys.readouterr().out.splitlines() if line.startswith("B6")}
    rules = pondlife.Catalogue(tmp_path / "a.db").report().rules
    assert len(rules) == 16
    assert {rule: int(line[-2].replace(",", "")) for rule, line in lines.items()} == {
        rule: round(report.stages[0].mean_population) for rule, report in rules.items()
    }


def test_a_search_reports_on_itself_though_a_newer_one_shares_its_catalogue(survey, tmp_path):
    path = shutil.copy(survey.path, tmp_path)
    pondlife.search(db=path, rule="B9/S", soups=1, cube=40)
    assert pondlife.search(db=path, **SURVEY).report() == survey.report()


def test_an_object_opens_in_any_rule_that_it_works_in(survey):
    entry = next(entry for entry in survey if len(entry.rules) == 2)
    for rule in entry.rules:
        assert pondlife.load(f"{entry.code}@{rule.lower()}", db=survey).parameters["rule"] == rule
    with pytest.raises(pondlife.PondlifeError, match="not in B1/S"):
        pondlife.load(f"{entry.code}@B1/S", db=survey)
    with pytest.raises(pondlife.PondlifeError, match="has no soup that gave"):
        pondlife.load(f"soup-{entry.code}@B1/S", db=survey)


@pytest.mark.parametrize("order", ["population", "period", "speed", "rule", "sightings", "newest"])
def test_a_page_goes_on_after_any_object(hunt, order):
    for rule in (None, list(hunt.values("rule"))[::2]):
        entries = hunt.objects(order=order, rule=rule)
        for at in (0, len(entries) // 2, len(entries) - 1):
            assert hunt.objects(order=order, rule=rule, after=entries[at].code) == entries[at + 1 :]
        assert order != "rule" or [it.rule for it in entries] == sorted(it.rule for it in entries)


def test_the_table_of_trials_heeds_its_limit(tmp_path, capsys):
    db = tmp_path / "a.db"
    assert len(pondlife.search(db=db, rule="4555", density=0.2, soups=60, cube=40, generations=1).trials()) == 60
    for options, shown in (([], 50), (["--limit", "55"], 55), (["--limit", "2"], 2)):
        assert execute(["catalog", "--db", str(db), "--trials", *options]) == 0
        text = capsys.readouterr().out
        assert (text.count("trial-"), f"{shown} of 60 trials" in text) == (shown, True)
