"""Surveys in Python and on the command line."""

import csv
import json

import pytest

import pondlife
from pondlife.cli import execute
from pondlife.discovery.behaviour.trials import run_trial


def test_every_combination_gets_the_same_soups_and_a_code_that_opens_it():
    rows = pondlife.survey("drift", {"capacity": [2, "4"], "size": [20, 24]}, soups=2, steps=100, preset="plankton")
    assert [(row["capacity"], row["size"], row["soup_seed"], row["releases"]) for row in rows] == [
        (capacity, f"{side} × {side}", seed, 2) for capacity in (2, 4) for side in (20, 24) for seed in (0, 1)
    ]
    assert sum(rows.counts.values()) == 8
    for row in rows:
        again = run_trial(pondlife.load(row["share"]).recipe, 100).measures
        assert (again.verdict, round(again.activity, 4)) == (row["verdict"], row["activity"])


def test_random_settings_follow_the_seed_on_any_number_of_threads(monkeypatch):
    def survey(samples, seed, threads):
        monkeypatch.setenv("PONDLIFE_THREADS", str(threads))
        return pondlife.survey("pocket", samples=samples, seed=seed, size=16, immunity="off", density="20%")

    rows = survey(12, 5, 3)
    assert rows[:4] == survey(4, 5, 1) != survey(4, 6, 1)
    assert {(row["immunity"], row["density"]) for row in rows} == {(False, 0.2)}
    assert len({row["rule"] for row in rows}) > 6


def test_a_lively_one_keeps_what_is_fixed():
    world = pondlife.find_lively("pocket", seed=1, seconds=600, neutral_turns=20)
    assert (world.generation, world.parameters["neutral_turns"]) == (0, 20)
    assert run_trial(world.recipe).measures.liveliness >= 0.6
    with pytest.raises(pondlife.PondlifeError, match="No soup"):
        pondlife.find_lively("pocket", seconds=0.01, density=0)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"vary": {"capacty": [1]}}, "Did you mean 'capacity'"),
        ({"vary": {"intake": [1, 9]}}, "intake must be"),
        ({"vary": {"intake": 3}}, "give a list"),
        ({"vary": {"intake": [3]}, "intake": 2}, "both set and varied"),
        ({"vary": {"capacity": range(10**15)}}, "at most 1,000,000"),
        ({"cells": [[1]]}, "takes no cells"),
        ({"steps": 5}, "steps must be"),
    ],
)
def test_refusals(keywords, message):
    with pytest.raises(pondlife.PondlifeError, match=message):
        pondlife.survey("drift", **keywords)


def test_the_command_gives_the_same_table(tmp_path, capsys):
    options = ["--vary", "neutral-turns=1..2", "--vary", "rule=B3/S23, B36/S23", "--set", "size=16"]
    assert execute(["survey", "pocket", *options, "--json", "--out", str(tmp_path / "table.csv")]) == 0
    rows = pondlife.survey("pocket", {"neutral_turns": [1, 2], "rule": ["B3/S23", "B36/S23"]}, size=16)
    assert json.loads(capsys.readouterr().out) == rows
    with (tmp_path / "table.csv").open(newline="", encoding="utf-8") as file:
        assert list(csv.DictReader(file)) == [{name: str(value) for name, value in row.items()} for row in rows]
    assert execute(["survey", "pocket", *options]) == 0
    assert "4 soups: " in capsys.readouterr().out
