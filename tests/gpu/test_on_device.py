"""The GPU against the CPU. Without a GPU these are skipped here, and test_without_gpu.py runs them in the simulator."""

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError
from pondlife.automata.life.gpu.backend import GpuBackend
from pondlife.automata.life.tiled.field import Field
from pondlife.cli import execute
from pondlife.core.space import Space
from pondlife.discovery.strategies.funnel.judge import Batch, Judge
from pondlife.discovery.strategies.funnel.procedure import CHAOS, UNDECIDED, VERDICTS, Procedure, Trial
from pondlife.kernels import gpu
from pondlife.rules import parse_rule
from pondlife.system.pacing import Pace
from tests.discovery.runner.contents import contents

try:
    DEVICE = gpu.find_gpu()
except PondlifeError:
    pytest.skip("needs a GPU; the simulator runs these instead", allow_module_level=True)

from pondlife.automata.life.gpu import grid as gpu_grid
from pondlife.discovery.strategies.funnel import gpu_trials

hardware_only = pytest.mark.skipif(DEVICE.name == "simulator", reason="too large for the simulator")


def twins(automaton="life3d", **keywords):
    keywords = {"rule": "B4/S4,5", "size": (9, 4, 3), "topology": "torus", "density": 0.3} | keywords
    return pondlife.create(automaton, **keywords), pondlife.create(automaton, device="cuda", **keywords)


@pytest.mark.parametrize(
    ("rule", "size", "topology"),
    [
        ("B4/S4,5", (64, 3, 4), "torus"),
        ("B4,10,13/S4,5,8-12", (129, 5, 3), "torus"),
        ("B5-7/S6-9", (65, 4, 35), "bounded"),
        ("B3,9/S2,8,11", (1, 2, 5), "torus"),
        ("B0,5/S4,7", (67, 3, 3), "bounded,torus,bounded"),
        ("B0-3/S0-25", (66, 3, 4), "torus"),
        ("B1,3/S0,2F", (70, 4, 3), "torus,bounded,torus"),
        ("B2/S1,3C", (63, 3, 4), "torus"),
        ("B3/S2,5E", (70, 4, 4), "bounded"),
        ("B3/S3,4H", (70, 4, 5), "torus"),
        ("B3/S23", (130, 9), "torus"),
        ("B3/S23", (70, 9), "bounded,torus"),
        ("B2/S34H", (70, 7), "torus,bounded"),
        ("B13/S012V", (65, 5), "torus"),
        pytest.param("B4/S4,5", (333, 200, 171), "torus", marks=hardware_only),
        pytest.param("B3/S23", (4099, 3001), "bounded", marks=hardware_only),
    ],
)
def test_worlds_agree(rule, size, topology):
    cpu, cuda = twins("life3d" if len(size) == 3 else "life", rule=rule, size=size, topology=topology)
    for steps in (1, 2):
        assert cuda.step(steps).population == cpu.step(steps).population
        assert cuda.digest() == cpu.digest()
    assert cpu.population


def test_edits_copies_and_rewinding_see_the_gpus_cells():
    digests = []
    for world in twins():
        twin = world.step().paint(1, 1, 1).step().copy()
        world.update(rule="B4,6/S3-6", topology="bounded").step()
        stages = [world.digest(), twin.step().digest(), world.rewind(2).step().digest()]
        digests.append([*stages, str(world.explain(1, 1, 1)), world.clear().step().digest()])
    assert digests[0] == digests[1]


def test_the_device_is_kept_but_never_stored(tmp_path):
    cpu, cuda = twins()
    assert cuda.share() == cpu.share()
    cuda.step(2).save(tmp_path / "cuda.pond")
    cpu.step(2).save(tmp_path / "cpu.pond")
    assert (tmp_path / "cuda.pond").read_bytes() == (tmp_path / "cpu.pond").read_bytes()
    assert pondlife.load(tmp_path / "cuda.pond").device == "cpu"
    cpu.save(tmp_path / "cells.rle3")
    for source in (tmp_path / "cpu.pond", tmp_path / "cells.rle3", cpu.share()):
        plain, moved = pondlife.load(source, topology="torus"), pondlife.load(source, topology="torus", device="CUDA")
        assert (moved.device, moved.step().digest()) == ("cuda", plain.step().digest())
    for world in (cuda.copy(), cuda.reset(), cuda.update(size=5), cuda.make_opening(), cuda.rewind()):
        assert (world.device, type(world.engine.backend).__name__) == ("cuda", "GpuBackend")
    assert twins("life", rule="B3/S23", size=8)[1].update(preset="maze", topology="torus").device == "cuda"


def test_a_world_moves_between_devices_midway():
    cpu, moving = twins()
    moving.step().update(device="cpu").step().update(device="cuda").step()
    assert (moving.digest(), moving.edits) == (cpu.step(3).digest(), [])
    with pytest.raises(PondlifeError, match="unbounded"):
        moving.update(topology="unbounded")
    assert moving.digest() == cpu.digest()
    assert moving.update(topology="unbounded", device="cpu").topology == "unbounded"


@pytest.mark.parametrize(("step_seconds", "most_steps"), [(0.004, 3), (0.05, 1)])
def test_a_slow_card_gets_short_launches(step_seconds, most_steps):
    cpu, cuda = twins()
    cuda.step()
    grid, launches = cuda.engine.backend._grid, []
    grid.pace = Pace(clock=lambda: int(grid._clock.copy_to_host()[0]) * step_seconds)
    while (done := cuda.generation) < 9:
        cuda.advance(9 - done)
        launches.append(cuda.generation - done)
    assert (launches[0], max(launches), cuda.digest()) == (1, most_steps, cpu.step(9).digest())


def test_two_rules_take_turns():
    space, cells = Space((9, 5), ("torus", "bounded")), []
    for backend in (Field(space, 1), GpuBackend(space, 1)):
        backend.set_rules(parse_rule("B3/S23", 2), parse_rule("B23/S1", 2))
        backend.put_points(np.array([[1, 1], [2, 1], [3, 1], [3, 2]]), np.ones(4, np.uint8))
        while backend.steps < 6:
            backend.advance(6 - backend.steps)
        cells.append(backend.points().tolist())
    assert cells[0] == cells[1] != []


def test_the_command_line_takes_a_device(tmp_path):
    outputs = []
    for device in ("cpu", "cuda"):
        settings = [f"--set={item}" for item in ("size=6", "density=0.3", "topology=torus", f"device={device}")]
        assert execute(["run", "life3d", "--steps", "2", "--out", str(tmp_path / "out.rle3"), *settings]) == 0
        outputs.append((tmp_path / "out.rle3").read_text())
    assert outputs[0] == outputs[1] != ""


def outcomes(procedure, trials, shortcut=False):
    trials = [Trial(parse_rule(rule, 3), density, seed) for rule, density, seed in trials]
    cpu, cuda = Batch.of(trials), Batch.of(trials)
    list(Judge(procedure).run(cpu, (), shortcut))
    gpu_trials.judge_on_gpu(procedure, cuda, shortcut)
    return cpu.outcomes, cuda.outcomes


def test_every_verdict_agrees():
    procedure = Procedure(cube=9, soup_size=3, margin=1, interval=2, generations=5, max_population=90, max_changes=90)
    trials = [("B4/S4,5", 0.4, 0), ("B4/S4,5", 0.4, 5), ("B1/S1", 0.4, 0), ("B5/S4,5", 0.1, 0), ("B4/S4,5", 0.1, 9)]
    trials += [("B6/S3-7", 0.4, 2), ("B5/S4,5", 0.4, 9), ("B3/S2,3H", 0.4, 22), ("B2/S1,2C", 0.4, 37), ("B/S", 0, 0)]
    cpu, cuda = outcomes(procedure, trials)
    assert {VERDICTS[verdict] for verdict in cpu[:, 0]} == set(VERDICTS)
    np.testing.assert_array_equal(cuda, cpu)


def test_a_soup_that_straddles_words_agrees():
    procedure = Procedure(cube=70, soup_size=66, margin=1, interval=1, generations=1)
    np.testing.assert_array_equal(*outcomes(procedure, [("B2/S0", 0.0005, 3)]))


def test_the_shortcut_agrees():
    procedure = Procedure(cube=30, soup_size=3, margin=1, interval=10, generations=10, max_population=20)
    trials = [("B4-7/S3-9", 0.5, 1), ("B5/S4,5", 0.5, 1)]
    cpu, cuda = outcomes(procedure, trials, shortcut=True)
    np.testing.assert_array_equal(cuda, cpu)
    whole = Batch.of([Trial(parse_rule(trials[0][0], 3), *trials[0][1:])])
    list(Judge(procedure).run(whole, (), False))
    assert cpu[0, 0] == CHAOS
    assert cpu[0, 2] < whole.outcomes[0, 2]


@hardware_only
@pytest.mark.parametrize("shortcut", [False, True])
def test_full_size_trials_agree(shortcut):
    rules = ("B5/S4,5", "B5,9/S4,5,9", "B6/S5-7", "B5/S4-10", "B5,6/S5", "B7/S4-8")
    trials = [(rule, density, seed) for rule in rules for density in (0.03, 0.12, 0.24) for seed in range(20)]
    np.testing.assert_array_equal(*outcomes(Procedure(), trials, shortcut))


def test_a_search_is_the_same_even_where_trials_outgrow_the_grid(tmp_path, monkeypatch):
    gpu.trust_gpu(gpu_trials.trials_agree)
    monkeypatch.setattr(gpu_trials, "_MOST_REACH", 0)
    sizes = {"cube": 8, "soup_size": 4, "margin": 1, "interval": 4, "generations": 8}
    _, cuda = outcomes(Procedure(**sizes), [("B4/S4,5", 0.4, 0)])
    assert UNDECIDED in cuda[:, 0]
    for device in ("cpu", "cuda"):
        pondlife.search(rule="B4/S4,5;B6/S3-7", density=0.4, soups=3, device=device, db=tmp_path / device, **sizes)
    assert contents(tmp_path / "cuda") == contents(tmp_path / "cpu")


@pytest.fixture
def first_use():
    gpu._compared.cache_clear()
    yield
    gpu._compared.cache_clear()


def test_a_device_that_steps_wrongly_is_refused(first_use, monkeypatch):
    table = gpu_grid.rule_table
    monkeypatch.setattr(gpu_grid, "rule_table", lambda birth, *rest: table(birth ^ 1 << 10, *rest))
    with pytest.raises(PondlifeError, match="disagrees with the CPU"):
        twins()


def test_a_device_that_judges_wrongly_is_refused(first_use, monkeypatch, tmp_path):
    launch = gpu_trials._launch
    monkeypatch.setattr(gpu_trials, "_launch", lambda sizes, *rest: launch(sizes._replace(margin=3), *rest))
    with pytest.raises(PondlifeError, match="disagrees with the CPU"):
        pondlife.search(rule="B5/S4,5", density=0.3, soups=1, cube=8, margin=1, device="cuda", db=tmp_path / "db")


def test_a_slow_card_gets_few_trials_at_a_time(monkeypatch):
    gpu.trust_gpu(gpu_trials.trials_agree)
    readings = iter(range(1000))
    pace = Pace(0.25, clock=lambda: next(readings))  # every launch takes a second
    monkeypatch.setattr(gpu_trials, "_pace_for", lambda procedure: pace)
    procedure = Procedure(cube=6, soup_size=2, margin=1, interval=1, generations=1)
    blocks = gpu_trials._memory_for(gpu_trials.arena_for(procedure).lattice)[1]
    cpu, cuda = outcomes(procedure, [("B4/S4,5", 0.5, seed) for seed in range(2 * blocks + 1)])
    assert (cuda.tolist(), next(readings)) == (cpu.tolist(), 2 * 3)
