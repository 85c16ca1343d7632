import json
import sys

import pytest

import pondlife
from pondlife.automata import REGISTRY, find_automaton
from pondlife.cli import progress
from pondlife.cli.output import print_table
from pondlife.cli.progress import ProgressBar


def test_version(cli):
    assert cli("--version") == (0, f"pondlife {pondlife.__version__}\n", "")


def test_no_command_opens_the_lab(cli, monkeypatch):
    calls = []
    monkeypatch.setattr("pondlife.lab.server.serve.serve", lambda **options: calls.append(options))
    assert cli("").status == cli("lab").status == 0
    assert calls == [calls[0]] * 2


def test_a_usage_error_is_status_2(cli):
    outcome = cli("run life --stpes 3")
    assert (outcome.status, outcome.out) == (2, "")
    assert "--steps" in outcome.err


@pytest.mark.parametrize("name", REGISTRY)
def test_list_shows_what_is_declared(cli, name):
    automaton = find_automaton(name)
    described = cli(f"list {name} --json").json
    assert described in cli("list --json").json
    assert {each["name"]: each["default"] for each in described["parameters"]} == automaton.defaults
    for text in (cli("list").out, cli(f"list {name}").out):
        assert all(each.name in text for each in (*automaton.presets, *automaton.parameters))


def test_list_guesses_a_misspelt_name(cli):
    assert "Did you mean 'amoeba'" in cli("list ameba").err


@pytest.mark.parametrize(("name", "site"), [("life", (-3, -14)), ("life3d", (0, -1, -2))])
def test_explain_takes_negative_coordinates(cli, name, site):
    world = pondlife.load(f"{name}/glider", topology="unbounded").step(2)
    line = f"explain {name}/glider --set topology=unbounded {' '.join(map(str, site))} --steps 2"
    assert cli(line).out == f"{world.explain(*site)}\n"
    assert cli(line, "--json").json == json.loads(json.dumps(world.explain(*site).to_dict()))


@pytest.mark.parametrize("name", ["pocket", "drift", "amoeba"])
def test_explain_forecasts_the_next_step(cli, name):
    world = pondlife.load(name).step(3)
    x, y = world.cells()[40]
    assert cli(f"explain {name} {x} {y} --steps 3 --json").json["next_state"] == world.step().to_numpy()[y, x]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("1", "X Y"), ("1 2 3", "X Y"), ("-1 2", "from 0 to 19"), ("1 up", "'up'"), ("1 2 --jsno", "no option '--jsno'")],
)
def test_explain_refuses_before_stepping(cli, line, cause):
    outcome = cli(f"explain life --set size=20 --steps 1e15 {line}")
    assert (outcome.status, outcome.out) == (1, "")
    assert cause in outcome.err


def test_tables_show_text_as_it_is(capsys):
    print_table(("Name", "Count"), [("[red]:smile:\x1b[2J[/nothing]", 12345)])
    assert capsys.readouterr().out.split()[2:] == [r"[red]:smile:\x1b[2J[/nothing]", "12,345"]


def test_there_is_no_bar_without_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(progress, "_DELAY_SECONDS", 0)
    assert not sys.stderr.isatty()
    with ProgressBar("Stepping", 10) as bar:
        bar.update(5)
    assert capsys.readouterr() == ("", "")
