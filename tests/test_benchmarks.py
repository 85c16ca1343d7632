"""The benchmark harness tells the truth, and its NumPy baseline is Life."""

import sys

import numpy as np
import pytest

import pondlife
from benchmarks.harness import Case, Peer, Plan, Sample, Side, report, run_process, unavailable
from benchmarks.harness.measuring import measure
from benchmarks.peers import arrays, fingerprints


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.setattr("gc.collect", lambda: 0)  # before each sample, which is slow with all the tests in memory
    return Plan(seed=1, stretch=0.9, repeats=3, smoke=False, folder=tmp_path, peer_python=sys.executable)


def scripted(name, seconds, result="cells", log=None, **options):
    """A side whose samples take these times, the last of them again and again."""
    times = list(seconds)

    def sample():
        if log is not None:
            log.append(name)
        return Sample(times.pop(0) if len(times) > 1 else times[0], result)

    return Side(name, sample, **options)


def test_sides_take_turns_after_a_warm_up_and_medians_are_compared(plan):
    log = []
    case = Case("Job", scripted("ours", [99, 1, 9, 2], log=log), [Peer(scripted("peer", [99, 20], log=log), 8)])
    outcome = measure(case, plan)
    assert log == ["ours", "peer"] * 4
    assert report.rows(outcome, plan).endswith("| 10× | ≥ 8×, met | same |")
    assert outcome.faults == []


def test_ratios_are_per_unit_of_work_and_misses_are_listed(plan):
    case = Case("Job", scripted("ours", [30], work=10), [Peer(scripted("small", [1]), 0.5, same_job=False)], limit=40)
    outcome = measure(case, plan)
    assert "≤ 40 s, met" in report.rows(outcome, plan)
    assert "| 0.333× | ≥ 0.5×, **missed** |" in report.rows(outcome, plan)
    assert "Missed a target: Job" in report.summary([outcome], plan)


@pytest.mark.parametrize(("ours", "theirs"), [("cells", "others"), (None, None)])
def test_different_or_absent_results_are_faults(plan, ours, theirs):
    outcome = measure(Case("Job", scripted("ours", [1], ours), [Peer(scripted("peer", [1], theirs))]), plan)
    assert outcome.faults == ["peer computed something else"]


def test_an_absent_peer_is_skipped_but_a_broken_one_or_a_failed_check_is_a_fault(plan):
    peers = [Peer(unavailable("absent", "not installed")), Peer(Side("broken", lambda: 1 / 0))]
    outcome = measure(Case("Job", scripted("ours", [1]), peers, check=lambda: False), plan)
    assert "skipped: not installed" in report.rows(outcome, plan)
    assert outcome.faults == ["broken failed (ZeroDivisionError: division by zero)", "the check failed"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not report a child's peak memory")
def test_a_process_is_charged_for_its_own_memory_only():
    idle, busy = (run_process([sys.executable, "-c", f"print(len(b'x' * {size}))"]) for size in (0, 100 << 20))
    assert idle.output == "0\n"
    assert idle.peak_bytes < 40 << 20 < 100 << 20 < busy.peak_bytes


@pytest.mark.parametrize(("automaton", "rule"), [("life", "B36/S125"), ("life3d", "B4,9,10/S4,5,7,16")])
def test_the_baseline_is_life(automaton, rule):
    world = pondlife.create(automaton, rule=rule, size=17, topology="torus", density=0.45)
    expected = arrays.step(world.to_numpy(), *arrays.read_rule(rule))
    np.testing.assert_array_equal(world.step().to_numpy(), expected)


def test_point_fingerprints_ignore_only_order_and_offset():
    points = np.array([[0, 0], [1, 0], [0, 2]])
    assert fingerprints.of_points(points) == fingerprints.of_points(points[::-1] + np.array([5, -7]))
    assert len({fingerprints.of_points(*cells) for cells in ([points], [points[:, ::-1]], [points, [1, 2, 1]])}) == 3
