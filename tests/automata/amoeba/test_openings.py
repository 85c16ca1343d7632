import hashlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pondlife
from pondlife.automata.amoeba import AMOEBA


def opening(**keywords):
    return pondlife.create("amoeba", **keywords).to_numpy()


def disc(shape, row, column, radius):
    rows, columns = np.indices(shape)
    return (rows - row) ** 2 + (columns - column) ** 2 <= radius**2 + 1


def ever_in(states, **keywords):
    """Where any of 14 seeds puts one of `states`. Each misses a cell of a disc with chance 1/4."""
    return np.any([np.isin(opening(seed=seed, **keywords), states) for seed in range(14)], axis=0)


@pytest.mark.parametrize(
    ("keywords", "digest"),
    [
        ({"layout": "battle"}, "c4834ee5b45e985c"),
        ({"layout": "battle", "size": (301, 90), "seed": 2**64 - 1}, "46d71b8dbb13a137"),
        ({"layout": "solo", "seed": 7}, "2330fbd019754159"),
        ({"layout": "outbreak", "size": (40, 75)}, "216346f267c52b46"),
        ({"density": 0.3, "soup_size": (70, 50), "seed": 1}, "2720ac31cce17bb8"),
    ],
)
def test_stored_seeds_keep_their_meaning(keywords, digest):
    assert hashlib.sha256(opening(**keywords)).hexdigest()[:16] == digest


@pytest.mark.parametrize("size", [(128, 128), (512, 512), (301, 128)])
def test_battle_has_two_discs(size):
    (width, height), radius = size, min(size) / 16 + 16
    blue = disc(size[::-1], height / 2 + radius - 2, width / 2 - radius + 1, radius)
    red = disc(size[::-1], height / 2 - radius + 1, width / 2 + radius - 2, radius)
    np.testing.assert_array_equal(ever_in((1, 2, 3), layout="battle", size=size), blue)
    np.testing.assert_array_equal(ever_in((4, 5, 6), layout="battle", size=size), red)


@pytest.mark.parametrize("size", [(128, 128), (256, 256), (129, 200)])
def test_solo_has_one_disc(size):
    expected = disc(size[::-1], (size[1] - 1) / 2, (size[0] - 1) / 2, min(size) / 64 + 8.5)
    np.testing.assert_array_equal(ever_in(range(1, 8), layout="solo", size=size), expected)


def test_a_battle_saved_by_the_original_lies_in_our_discs(shared):
    with np.load(shared / "amoeba" / "trajectories.npz") as trajectories:
        original = trajectories["battle128_start_0"]
    for states in ((1, 2, 3), (4, 5, 6), (8,)):
        assert ever_in(states, layout="battle")[np.isin(original, states)].all()


def test_the_kinds_in_a_disc_are_equally_likely_and_the_discs_differ():
    grid = opening(preset="battle-1024", seed=3)
    inside = disc(grid.shape, 590, 433, 80)
    np.testing.assert_allclose(np.bincount(grid[inside]) / inside.sum(), 0.25, atol=0.01)
    assert 0.2 < np.mean(grid[inside] % 3 == grid[disc(grid.shape, 433, 590, 80)] % 3) < 0.45


@given(st.sampled_from(AMOEBA.layouts), st.integers(1, 90), st.integers(1, 90))
def test_every_layout_has_a_ring_of_wall_at_any_size(layout, width, height):
    grid = opening(layout=layout, size=(width, height))
    assert (grid[[0, -1]] == 8).all()
    assert (grid[:, [0, -1]] == 8).all()
    assert min(width, height) < 16 or np.isin(grid, (1, 2, 3)).any()


def test_a_soup_has_six_living_states_alike():
    grid = opening(density=0.6, size=400, soup_size=(300, 200))
    np.testing.assert_allclose(np.bincount(grid[100:300, 50:350].ravel()) / 60_000, [0.4] + [0.1] * 6, atol=0.01)
    assert np.count_nonzero(grid) == np.count_nonzero(grid[100:300, 50:350])


@pytest.mark.parametrize("preset", [preset.name for preset in AMOEBA.presets])
def test_every_preset_is_lively_after_a_thousand_steps(preset):
    world = pondlife.create("amoeba", preset=preset).step(1000)
    assert np.count_nonzero(world.to_numpy() != world.step(12).to_numpy()) > 20


def test_the_outbreak_spreads_and_its_source_outlives_it():
    world = pondlife.create("amoeba", preset="outbreak")
    viruses = [world.step(10).stats()["virus"] for _ in range(40)]
    assert viruses[0] == viruses[-1] == 1
    assert max(viruses) > 100


def test_the_circuit_computes_exclusive_or_for_ever():
    world = pondlife.create("amoeba", preset="circuit", size=125).step(600)
    start = world.to_numpy()
    frames = np.array([world.step().to_numpy() for _ in range(288)])

    def pulses(x, y):
        """When each pulse reaches a cell, and its colour."""
        states = frames[:, y, x]
        quiet = np.all([np.roll(states, delay) == 0 for delay in range(1, 9)], axis=0)
        return {int(time): "red" if states[time] > 3 else "blue" for time in np.flatnonzero(quiet & (states > 0))}

    left, right, output = pulses(50, 3), pulses(74, 3), pulses(62, 20)
    assert (list(left.values()), list(right.values())) == (["blue"] * 3, ["red"] * 2)
    assert output == {(time + 57) % 288: (left | right)[time] for time in left.keys() ^ right.keys()}
    assert len(output) == 3
    leaves = [(x, y) for x in range(6, 125, 16) for y in (39, 49, 63, 73, 87, 97, 111, 121)]
    assert all(sorted(pulses(*leaf).values()) == ["blue", "blue", "red"] for leaf in leaves)
    np.testing.assert_array_equal(frames[-1], start)
