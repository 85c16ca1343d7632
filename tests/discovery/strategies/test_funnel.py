import json

import pondlife
from pondlife.cli import execute
from pondlife.core.streams import soup
from pondlife.discovery.strategies.funnel.judge import Batch, Judge
from pondlife.discovery.strategies.funnel.procedure import VERDICTS, Procedure, Trial
from pondlife.discovery.strategies.registry import make_plan
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.rules import parse_rule
from tests.discovery.searches import contents
from tests.reference.objects import judge


def test_verdicts_are_those_of_the_plain_procedure():
    procedure = Procedure(
        cube=18, soup_size=10, margin=2, interval=4, generations=14, max_population=400, max_changes=300
    )
    rules = ["B5/S4,5", "B6/S5,6,7", "B4/S4,5", "B5/S2,3", "B7/S4,5,6,7,8", "B5,6/S5", "B3/S3H", "B6/S3,4,5"]
    trials = [Trial(parse_rule(rule, 3), density, seed) for rule in rules for seed, density in enumerate((0.1, 0.3))]
    batch = Batch.of(trials)
    assert not list(Judge(procedure).run(batch, (), False))
    outcomes = [(VERDICTS[verdict], *rest) for verdict, *rest in batch.outcomes.tolist()]
    assert outcomes == [judge(soup((10,) * 3, *trial[1:]), str(trial.rule), procedure) for trial in trials]
    assert {outcome[0] for outcome in outcomes} == set(VERDICTS)


def test_the_shortcut_changes_no_result_and_is_used_only_where_proven(tmp_path):
    options = {"rule": ["B5,6/S4,5", "B5/S4,5,6", "B5,7/S4,6"], "seed": 3}
    quick, full = (pondlife.search(db=tmp_path / str(way), shortcut=way, **options) for way in (True, False))
    assert quick.report().stages[0].verdicts["chaos"] > 3
    assert contents(quick) == contents(full)
    assert make_plan(**options).takes_shortcut
    assert not any(
        make_plan(**other).takes_shortcut
        for other in ({"birth": "4-9"}, {"cube": 100}, {"soups": 2}, {"shortcut": False})
    )


def test_stage_two_retries_what_passed_stage_one(funnel):
    first, second = funnel.report().stages
    assert first.trials == len(RuleSpace(0b1100000, 0b11110000)) * 4 == sum(first.verdicts.values())
    assert second.trials == 8 * sum(first.verdicts[name] for name in ("periodic", "border", "unsettled")) > 0
    assert len(funnel.trials()) == second.verdicts["border"] + second.verdicts["unsettled"] > 0


def test_a_survey_reports_populations_and_occurrences(tmp_path, capsys):
    arguments = ["search", "--rule", "4555", "--density", "18%", "--soups", "12", "--db", str(tmp_path / "a.db")]
    assert execute([*arguments, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    (stage,) = report["stages"]
    assert stage["trials"] == 12 == stage["verdicts"]["periodic"] + stage["verdicts"]["border"]
    assert 380 < stage["mean_population"] < 540
    assert report["objects"][0]["sightings"] > 200
    assert execute(arguments) == 0
    assert f"Mean final population {stage['mean_population']:.1f}" in capsys.readouterr().out
