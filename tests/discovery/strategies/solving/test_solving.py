import json
import subprocess
import sys
import textwrap
from random import Random

import numpy as np
import psutil
import pytest

import pondlife
from pondlife import PondlifeError
from pondlife.discovery.runner.search import Search
from pondlife.discovery.strategies import declaration
from pondlife.discovery.strategies.solving import solvers, tasks
from pondlife.discovery.strategies.solving.encoding.sites import Sites
from pondlife.discovery.strategies.solving.question import Question
from pondlife.discovery.strategies.solving.solutions import confirm
from pondlife.rules import read_rule
from tests.discovery.runner.loopback import wait_until
from tests.reference import solving as brute
from tests.reference.objects import is_confirmed

UP = {"period": 2, "move": (0, 0, 1)}
HARD = {"rule": "B5,8/S4,7", "box": "7x7x7", "period": 5, "move": "0,0,1"}


@pytest.fixture
def tiny_budget(monkeypatch):
    """So that even small questions are split into many cases."""
    monkeypatch.setattr(tasks, "_MOST_CONFLICTS", 30)


def forbid_solving(monkeypatch):
    monkeypatch.setattr(tasks.CaseTask, "__call__", lambda task: pytest.fail("it was run again"))


def solver_processes():
    children = psutil.Process().children()
    return [each for each in children if each.status() != "zombie" and "solver_main" in " ".join(each.cmdline())]


@pytest.mark.parametrize(
    ("rule", "box", "period", "symmetry", "expected"),
    [
        ("B5/S4,5", "4x4x4", 2, None, "none"),
        ("B5,9/S4,5,10", "4x4x4", 2, None, "found"),
        ("B5/S4,5", "8x8x8", 2, "square", "none"),
        ("B5/S4,5", "10x10x8", 2, "square", "none"),
        ("B5/S4,5", "7x7x6", 3, "square", "none"),
        ("B5/S4,5", "6x6x5", 4, "square", "none"),
        ("B6/S5,6,7", "8x8x8", 2, "square", "none"),
        ("B5/S4,5,6,10", "7x7x6", 2, "square", "found"),
        ("B5,8/S4,7", "8x8x7", 2, "square", "none"),
    ],
)
def test_the_answers_of_an_independent_plain_encoding(rule, box, period, symmetry, expected):
    answer = pondlife.solve(rule, box, period, (0, 0, 1), symmetry=symmetry)
    assert answer.answer == expected
    if expected == "found":
        assert is_confirmed(answer.identity)


def test_published_gliders_are_found_in_their_own_boxes(shared):
    tried = 0
    for item in json.loads((shared / "life3d" / "known-objects.json").read_text()):
        if item["kind"] == "glider" and item["period"] == 2 and item["population"] <= 12:
            glider = pondlife.identify(pondlife.pattern(item["cells"], automaton="life3d", rule=item["rule"]))
            box = (np.ptp(np.concatenate(glider.phases()), axis=0) + 1).tolist()
            answer = pondlife.solve(glider.rule, box, 2, glider.displacement, max_population=12, solutions=9)
            assert glider.code in [each.code for each in answer.solutions]
            tried += 1
    assert tried


def test_a_find_is_in_its_box_and_in_the_catalogue_with_its_origin():
    answer = pondlife.solve(box="4x4", period=4, move=(1, -1), symmetry="glide")
    glider = pondlife.pattern(answer.cells)
    assert glider.after(4) == glider.moved(1, -1)
    assert all(0 <= at < 4 for steps in range(4) for at in glider.after(steps).cells().ravel())
    entry = pondlife.Catalogue()[answer.code]
    assert (entry.name, entry.origin["box"], entry.origin["move"]) == ("glider", [4, 4], [1, -1])
    assert pondlife.identify(answer.share).code == pondlife.identify(pondlife.load(entry.soup)).code == "xq4_153"


@pytest.mark.parametrize("seed", range(4))
def test_split_among_solvers_it_lists_what_brute_force_does(seed, tiny_budget):
    random = Random(seed)
    rule = "B3/S2" + "".join(sorted(random.sample("1345", 2)))
    expected = set()
    for phases in brute.objects(read_rule(rule, 2), (4, 3), 1)[1, (0, 0)]:
        census = pondlife.census(pondlife.pattern(np.array(sorted(phases[0])) - 9, rule=rule))
        expected |= set(census.counts)
    answer = pondlife.solve(rule, "4x3", solutions=1000, workers=3)
    assert ({each.code for each in answer.solutions}, answer.exhaustive) == (expected, True)


def test_the_lightest_solutions_are_proved_so(tiny_budget):
    answer = pondlife.solve(box="5x5", lightest=True, solutions=3, workers=2)
    assert sorted(each.identity.name for each in answer.solutions) == ["block", "boat", "tub"]
    assert answer.sentence.endswith("It is proved that no other is lighter.")
    assert [row["population"] for row in answer.rows()] == [4, 4, 5]
    assert answer._repr_html_().count("<img") == 3
    assert pondlife.solve(box="5x5", max_population=3).answer == "none"


def test_a_divisor_of_the_period_does_not_count():
    assert pondlife.solve(box="4x4", period=2).identity.period == 2
    assert pondlife.solve(box="4x4", period=4).answer == "none"
    assert pondlife.solve(box="5x5", period=8, move=(2, 2), max_population=5, symmetry="glide").answer == "none"


def test_oscillators_of_periods_2_and_3_side_by_side_are_not_one_of_period_6():
    sites = Sites(Question.read({"box": "24x17", "period": 6}))
    pulsar = pondlife.pattern("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401")
    cells = (pulsar.moved(np.subtract(2, pulsar.bounds.start)).cells(), [(20, 5), (20, 6), (20, 7)])
    assert confirm(sites, read_rule("B3/S23", 2), np.concatenate(cells)) is None
    with pytest.raises(PondlifeError, match="Simulation does not confirm"):
        confirm(sites, read_rule("B3/S23", 2), cells[0])


def test_objects_that_have_the_symmetry_only_together_are_given_together():
    answer = pondlife.solve(box="6x2", symmetry="mirror", fixed="o")
    assert (answer.solutions[0].codes, answer.population) == (("xs4_33", "xs4_33"), 8)
    assert pondlife.solve(box="7x2", fixed="oo./oo.").population == 4


def test_the_solver_chooses_the_rule_from_a_range():
    answer = pondlife.solve(birth="5-9", survival="4-10", box="3x3x3", **UP)
    assert "3,968 rules" in answer.sentence
    assert answer.rule == answer.identity.rule_min
    assert is_confirmed(answer.identity)
    ranged = pondlife.solve("B5,9/S4,5 to B5,9/S4,5,10", "3x3x4", max_population=7, **UP)
    assert ranged.rule == "B5,9/S4,5,10"


@pytest.mark.filterwarnings("ignore:.*has B0")
@pytest.mark.parametrize("rule", ["B3/S23-a4i", "B2/S34H", "B013/S1V", "B0123478/S01234678"])
def test_other_two_state_rules(rule):
    answer = pondlife.solve(rule, "4x4", 2)
    found = pondlife.identify(answer.share)
    assert (found.period, found.rule) == (2, str(read_rule(rule, 2)))


def test_a_partial_object_is_completed(tmp_path):
    (path := tmp_path / "start.txt").write_bytes(b"\xef\xbb\xbf.oo.\r\no . . o\r\n?o?o\r\n")
    cells = {(1, 0): 1, (2, 0): True, (0, 1): 1, (3, 1): 1, (1, 2): 1, (3, 2): 1, (2, 2): False}
    for fixed in (".oo./o..o/?o?o", path, str(path), cells, pondlife.pattern("b2o$o2bo$bobo!")):
        if isinstance(fixed, pondlife.Pattern):
            fixed = fixed.moved(np.negative(fixed.bounds.start))
        assert pondlife.solve(box="4x4", fixed=fixed).identity.name == "loaf"


def test_a_predecessor_becomes_the_pattern():
    answer = pondlife.solve(box="5x5", period=2, predecessor="life/glider", lightest=True)
    assert pondlife.identify(pondlife.load(answer.share).step(2)).name == "glider"
    assert set(map(tuple, pondlife.pattern(answer.cells).after(2).cells().tolist())) == set(answer.question.target)
    assert pondlife.solve(box="2x2", predecessor="ooooooo").answer == "none"
    assert not len(pondlife.Catalogue())


def test_a_proof_is_stored_merged_and_answers_narrower_questions(tmp_path, monkeypatch):
    proof = pondlife.solve("B6/S5 to B6/S5,7", "4x4x4", db=tmp_path / "a.db", **UP)
    assert proof.sentence.startswith("There is no glider of period 2 that moves (0, 0, 1) within 4 × 4 × 4 in any rule")
    forbid_solving(monkeypatch)
    pondlife.Catalogue().merge(tmp_path / "a.db")
    assert pondlife.Catalogue().answers() == [proof]
    assert pondlife.solve("B6/S5..B6/S57", [4, 4, 4], **UP) == proof
    assert pondlife.solve("B6/S5,7", "3x3x4", symmetry="square", lightest=True, **UP).answer == "none"


@pytest.mark.parametrize(
    "wider",
    [
        {"box": "6x4"},
        {"box": "3x4"},
        {"symmetry": "none"},
        {"symmetry": "mirror-y"},
        {"period": 2},
        {"rule": "B3/S2 to B3/S23"},
        {"max_population": 9},
        {"max_population": None},
    ],
)
def test_a_proof_answers_no_question_that_reaches_beyond_it(wider):
    options = {"rule": "B3/S23", "box": "4x4", "symmetry": "mirror-x", "max_population": 8}
    assert Question.read(options).includes(Question.read(options | {"box": "2x4", "max_population": 4}))
    assert not Question.read(options).includes(Question.read(options | wider))
    assert not Question.read(options | {"fixed": "o"}).includes(Question.read(options))


def test_an_unfinished_proof_is_unknown_and_goes_on_from_where_it_was(tiny_budget, monkeypatch):
    options, cases = {"rule": "B5/S4,5", "box": "4x4x4", "workers": 1, **UP}, []
    job, run_case = Search("solve", **options), tasks.CaseTask.__call__
    learn = tasks.Cases.learn

    def learn_and_stop(work, task, results):
        learn(work, task, results)
        if results.proof.settled > 0:
            job.stop()

    with monkeypatch.context() as patch:
        patch.setattr(tasks.Cases, "learn", learn_and_stop)
        job.run()
    assert (job.conclusion().answer, job.finished) == ("unknown", False)
    assert 0 < job.conclusion().settled < 1
    monkeypatch.setattr(tasks.CaseTask, "__call__", lambda task: cases.append(task.case) or run_case(task))
    assert pondlife.solve(**options).answer == "none"
    assert cases
    assert "" not in cases


def test_time_runs_out_and_no_solver_is_left_working(monkeypatch):
    solvers.retire_solvers()
    monkeypatch.setattr(tasks, "_FEWEST_CONFLICTS", 10**9)
    monkeypatch.setattr(tasks, "_MOST_CONFLICTS", 10**9)
    assert pondlife.solve(minutes=0.005, **HARD).answer == "unknown"
    wait_until(lambda: not solver_processes())


def test_a_solver_that_dies_is_reported_and_proves_nothing():
    with pytest.raises(PondlifeError, match="A solver's process ended"):
        pondlife.solve(progress=lambda _: [each.kill() for each in solver_processes()], **HARD)
    assert "none" not in [each.answer for each in pondlife.Catalogue().answers()]


def test_a_script_needs_no_main_guard_and_a_proof_needs_no_kernels(tmp_path):
    (script := tmp_path / "script.py").write_text(
        textwrap.dedent("""
            import sys, pondlife
            print(pondlife.solve(box="3x3", period=3, workers=2).answer, "numba" in sys.modules)
        """)
    )
    ended = subprocess.run([sys.executable, "-X", "dev", script], capture_output=True, text=True)
    assert (ended.stdout, ended.stderr) == ("none False\n", "")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"box": None}, "Give the box"),
        ({"box": "5"}, "box has 2 or 3 numbers"),
        ({"box": "5x0"}, "Each number of box"),
        ({"box": "900x900x900"}, "A box of 900 × 900 × 900 over 1 generation needs .* MB"),
        ({"move": "0,0,1", "period": 2}, "move has 2 numbers"),
        ({"move": "0,1"}, "Give the period"),
        ({"rule": "B2/S345/4"}, "Generations family"),
        ({"rule": "R2,C0,S2-3,B3"}, "Larger than Life family"),
        ({"rule": "B0/S4", "box": "3x3x3"}, "B0"),
        ({"rule": "B03/S23", "period": 3}, "a period is even"),
        ({"rule": "B3/S23 to B3/S2"}, "A range runs from"),
        ({"rule": "B3/S2 to B03/S2"}, "only alone"),
        ({"rule": ["B3/S23", "B2/S34H"]}, "same neighbourhood"),
        ({"birth": "3"}, "give both birth and survival"),
        ({"birth": "3-9", "survival": "2"}, "counts up to 8"),
        ({"symmetry": "miror"}, "Did you mean 'mirror'"),
        ({"symmetry": "square", "box": "4x5"}, "needs equal sides"),
        ({"symmetry": "half-turn", "move": "0,1", "period": 2}, "would change the direction"),
        ({"symmetry": "glide", "period": 3}, "a period that 2 divides"),
        ({"symmetry": "glide", "move": "0,1", "period": 2}, "2 like steps"),
        ({"symmetry": "mirror", "rule": "B2/S34H"}, "not one that the rule has"),
        ({"fixed": "ooooo"}, r"at \(4, 0\) is outside the box"),
        ({"fixed": {(0, 0, 1): 1}}, "generations 0 to 0"),
        ({"fixed": {(0, 0): 2}}, "A state in fixed"),
        ({"predecessor": "..."}, "no live cell"),
        ({"predecessor": "life3d/glider"}, "two-state pattern of life"),
    ],
)
def test_refusals_name_their_cause_and_write_nothing(options, words):
    with pytest.raises(PondlifeError, match=words):
        pondlife.solve(**{"box": "4x4"} | options)
    assert not pondlife.Catalogue().path.exists()


def test_a_missing_extra_names_the_command(monkeypatch):
    monkeypatch.setattr(declaration, "find_spec", lambda module: None)
    with pytest.raises(PondlifeError, match=r'pip install "\.\[solver\]"'):
        pondlife.solve(box="4x4")
