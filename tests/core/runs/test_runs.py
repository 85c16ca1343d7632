"""Laws that hold for a run of every automaton."""

from dataclasses import replace

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError
from pondlife.automata import REGISTRY
from pondlife.core.runs.run import Run
from pondlife.core.space import Box


@pytest.fixture(params=REGISTRY)
def world(request):
    return pondlife.create(request.param, size=20, density=0.3, soup_seed=3)


def site(world, at=5):
    return (at,) * len(world.size)


def live_a_little(world):
    """Edit at several steps. Returns each generation's last digest."""
    edits = {
        2: lambda: world.paint(*site(world, np.arange(8))),
        3: lambda: world.update(topology="bounded"),
        5: lambda: world.randomise(seed=1) if world.automaton.scopes else None,
        7: lambda: world.clear().paint(*site(world)),
    }
    digests = [world.digest()]
    for generation in range(1, 9):
        world.step()
        edits.get(generation, lambda: None)()
        digests.append(world.digest())
    return digests


def test_every_view_tells_of_the_same_cells(world):
    grid = world.step(2).to_numpy()
    assert np.array_equal(world.cells(), np.argwhere(grid)[:, ::-1])
    assert world.population == world.stats()["population"] == np.count_nonzero(grid) > 0
    assert world.bounds == Box(tuple(world.cells().min(axis=0)), tuple(world.cells().max(axis=0) + 1))
    grid[:] = 0
    assert world.to_numpy().any()


@pytest.mark.parametrize("shrink", [1, 2, 7])
def test_a_shrunk_view_shows_a_cell_wherever_there_is_one(world, shrink):
    world.clear().paint(*np.random.default_rng(0).integers(20, size=(len(world.size), 12)))
    expected = np.zeros(site(world, -(-28 // shrink)), bool)
    expected[tuple(((world.cells() + 3) // shrink).T[::-1])] = True
    assert np.array_equal(world.engine.view(Box(site(world, -3), site(world, 25)), shrink) != 0, expected)


def test_steps_add_up_and_a_copy_goes_its_own_way(world):
    twin, before = world.copy(), world.digest()
    twin.step(4).step(0).step(5)
    assert world.digest() == before != twin.digest()
    assert world.step(9).digest() == twin.digest()


def test_rewinding_gives_each_generation_as_it_was(world):
    digests = live_a_little(world)
    assert [world.rewind(generation).digest() for generation in range(8, -1, -1)] == digests[::-1]
    with pytest.raises(PondlifeError, match="generation"):
        world.rewind(1)


def test_a_record_gives_the_same_run_with_or_without_its_snapshot(world):
    digests = live_a_little(world)
    record = world.to_record()
    future = world.step(3).digest()
    for each in (record, replace(record, snapshot=None)):
        run = Run.from_record(each)
        assert run.step(3).digest() == future
        assert run.rewind(4).digest() == digests[4]


def test_reset_is_the_opening_under_the_present_settings(world):
    live_a_little(world)
    keywords = {"size": 20, "density": 0.3, "soup_seed": 3, "topology": "bounded", **world.parameters}
    assert world.reset().digest() == pondlife.create(world.automaton.name, **keywords).digest()
    assert not world.edits


def test_make_opening_keeps_the_visible_cells(world):
    cells = world.step(3).to_numpy()
    assert world.make_opening().generation == 0
    assert np.array_equal(world.step(2).reset().to_numpy(), cells)


def test_rules_keep_the_cells_and_a_new_size_starts_again(world):
    cells = world.step(3).to_numpy()
    world.update(topology="bounded", size=20)
    assert world.generation == 3
    assert np.array_equal(world.to_numpy(), cells)
    world.update(size=24)
    assert (world.generation, world.size, world.topology) == (0, site(world, 24), "bounded")


def test_randomisers_are_seeded_and_keep_to_their_scope(world):
    for scope in world.scopes:
        first, second = world.copy().step(), world.copy().step()
        drawn = first.randomise(scope, seed=4)
        assert drawn == second.randomise(scope, seed=4)
        assert first.digest() == second.digest()
        assert first.parameters == {name: drawn.get(name, value) for name, value in world.parameters.items()}
        assert first.generation == (0 if "soup_seed" in drawn else 1)


def test_explaining_forecasts_the_next_step_and_changes_nothing(world):
    before = world.step(2).digest()
    forecasts = [world.explain(*site(world, at)).next_state for at in range(20)]
    assert world.digest() == before
    assert forecasts == world.step().to_numpy()[site(world, np.arange(20))].tolist()


def test_a_refusal_changes_nothing(world):
    before = world.step(2).digest()
    for attempt in (
        lambda: world.step(-1),
        lambda: world.paint(*site(world, [1, 20]), 1),
        lambda: world.paint(*site(world, 1.5), 1),
        lambda: world.paint(*site(world), 200),
        lambda: world.paint(*site(world), "no-such-brush"),
        lambda: world.explain(1),
        lambda: world.update(topology="bounded", nonsense=1),
        lambda: world.update(topology="bounded", size=0),
        lambda: world.randomise("nonsense"),
    ):
        with pytest.raises(PondlifeError):
            attempt()
    assert (world.digest(), world.edits) == (before, [])


def test_a_world_too_large_for_memory_is_refused(world, monkeypatch):
    before = world.step(2).digest()
    monkeypatch.setenv("PONDLIFE_MEMORY_MB", "20")
    with pytest.raises(PondlifeError, match=r"needs [\d,]+ MB of memory, and the limit is 20 MB"):
        world.update(size=30_000)
    assert world.digest() == before


def shape(world):
    return (world.cells() - world.bounds.start).tolist()


@pytest.mark.parametrize(
    ("source", "steps", "keywords", "size"),
    [
        ("life/spaceship", 420, {"topology": "torus"}, (128, 128)),
        ("life/spaceship", 420, {"topology": "bounded"}, (128, 128)),
        ("life/glider", 10, {"rule": "B3/S23:T64,48"}, (64, 48)),
        ("life3d/glider", 400, {"topology": "torus"}, (32, 32, 32)),
    ],
)
def test_cells_outside_a_new_space_move_to_its_middle(source, steps, keywords, size):
    world = pondlife.load(source).step(steps)
    free, before = world.copy(), world.digest()
    world.update(**keywords)
    assert (world.generation, world.size, shape(world)) == (steps, size, shape(free))
    assert world.bounds == world.space.centred(free.bounds.size)
    assert shape(world.step(8)) == shape(free.copy().step(8))
    assert Run.from_record(world.to_record()).rewind(steps + 8).digest() == world.digest()
    assert world.copy().rewind(steps - 1).step().digest() == before
    assert (world.reset().size, world.generation) == (size, 0)


def test_cells_that_span_more_than_a_new_space_are_refused_and_kept():
    world = pondlife.load("life/glider").paint(900, 0)
    before = world.digest()
    with pytest.raises(PondlifeError, match="more than a 128 × 128 torus world holds"):
        world.update(topology="torus")
    assert world.digest() == before


def test_a_new_size_keeps_what_was_painted_on_a_drawing():
    world = pondlife.load("life/glider").paint([120, 121, 122], 120)
    drawn = shape(world)
    assert shape(world.step(3).update(size=80)) == drawn
