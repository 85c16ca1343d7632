"""Against data read back from Rick Zhou's original."""

import numpy as np
import pytest

import pondlife
from tests.automata.amoeba.neighbourhoods import kernel_outcomes
from tests.reference import amoeba as reference


@pytest.fixture(scope="module")
def transitions(shared):
    with np.load(shared / "amoeba" / "transitions.npz") as table:
        assert len(table["next"]) == 115_830
        return table["centre"], table["counts"], table["next"]


def test_the_kernel_makes_every_transition(transitions):
    centres, counts, expected = transitions
    np.testing.assert_array_equal(kernel_outcomes(centres, counts), expected)


def test_the_reference_model_makes_every_transition(transitions):
    centres, counts, expected = (column.tolist() for column in transitions)
    assert [reference.decide(centre, tuple(mix))[1] for centre, mix in zip(centres, counts, strict=True)] == expected


@pytest.mark.parametrize("stage", ["circuit", "battle128_start", "battle128_mid", "wrap64"])
def test_trajectories(shared, stage):
    with np.load(shared / "amoeba" / "trajectories.npz") as trajectories:
        world = pondlife.create("amoeba", cells=trajectories[f"{stage}_0"])
        for generation in (1, 10, 100, 1000):
            world.step(generation - world.generation)
            np.testing.assert_array_equal(world.to_numpy(), trajectories[f"{stage}_{generation}"])
