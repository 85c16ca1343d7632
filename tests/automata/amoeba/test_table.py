"""Amoeba's rule, exported as a table."""

from itertools import combinations_with_replacement

import numpy as np
import pytest

import pondlife
from pondlife.automata.amoeba.rule import STATES


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "Variant.rule"
    pondlife.create("amoeba").save(path)
    return path


def test_the_table_agrees_with_the_engine_in_every_surroundings(file):
    around = np.array(list(combinations_with_replacement(range(STATES), 8)), np.uint8)
    around = np.random.default_rng(0).permuted(around, axis=1)
    blocks = np.array([np.insert(around, 4, state, axis=1) for state in range(STATES)])
    grid = blocks.reshape(-1, 330, 3, 3).swapaxes(1, 2).reshape(-1, 990)
    own, tabled = pondlife.create("amoeba", cells=grid), pondlife.create("life", rule=file, cells=grid)
    assert np.array_equal(tabled.step().to_numpy(), own.step().to_numpy())
    assert [(kind.label, kind.colour) for kind in tabled.automaton.legend] == [
        (kind.label, kind.colour) for kind in own.automaton.legend
    ]


def test_the_file_opens_as_the_world_that_it_was_saved_from(file):
    assert np.array_equal(pondlife.load(file).step(20).to_numpy(), pondlife.create("amoeba").step(20).to_numpy())


def test_an_edited_table_runs_a_saved_world(file, tmp_path):
    own = pondlife.create("amoeba")
    own.save(tmp_path / "battle.rle")
    assert np.array_equal(
        pondlife.load(tmp_path / "battle.rle", rule=file).step(30).to_numpy(), own.step(30).to_numpy()
    )
    anything = ",".join(f"any_{letter}" for letter in "abcdefgh")
    edited = file.read_text().replace("\n# Empty.", f"\n2,{anything},8\n# Empty.", 1)
    variant = pondlife.load(tmp_path / "battle.rle", rule=edited)
    cores = variant.to_numpy() == 2
    assert cores.any()
    assert (variant.step().to_numpy()[cores] == 8).all()
