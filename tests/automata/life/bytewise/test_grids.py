"""Every range-1 family on the Klein bottle, cross-surface, sphere and shifted torus."""

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError
from tests.automata.life.bytewise.helpers import SEAMS, patchy, run_in_golly, size_for, trimmed
from tests.reference import tables as plain


@pytest.mark.parametrize("topology", SEAMS)
@pytest.mark.parametrize("seed", range(4))
def test_counting_rules_follow_the_plain_model(topology, seed):
    random = np.random.default_rng([seed, SEAMS.index(topology)])
    birth, survival, states = [([3], [2, 3], 2), ([1], [], 2), ([2], [3, 4, 5], 4), ([0, 2, 5], [1, 8], 2)][seed]
    rule = f"B{''.join(map(str, birth))}/S{''.join(map(str, survival))}/{states}"
    grid = patchy(size_for(topology, random), states, random)
    world = pondlife.create("life", rule=rule, topology=topology, cells=grid)
    for _ in range(40):
        x, y = int(random.choice([0, world.size[0] - 1])), int(random.integers(world.size[1]))
        grid = plain.counting_step(grid, topology, birth, survival, states)
        assert world.explain(x, y).next_state == grid[y, x]
        assert np.array_equal(world.step().to_numpy(), grid)


@pytest.mark.parametrize("topology", SEAMS)
def test_one_cell_anywhere_on_the_edge_wakes_all_that_see_it(topology):
    side = 130
    for x, y in [(0, 0), (1, 0), (0, 1), (63, 0), (64, 0), (0, 64), (128, 0), (129, 0), (0, 128), (0, 129)]:
        for site in ((y, x), (side - 1 - y, side - 1 - x)):
            grid = np.zeros((side, side), np.uint8)
            grid[site] = 1
            world = pondlife.create("life", rule="B12/S", topology=topology, cells=grid)
            assert np.array_equal(world.step().to_numpy(), plain.counting_step(grid, topology, [1, 2], [], 2)), site


@pytest.mark.parametrize("topology", SEAMS)
@pytest.mark.parametrize(
    ("rule", "algorithm"),
    [
        ("B3/S23", "HashLife"),
        ("B2/S34H", "HashLife"),
        ("B2-a3/S12k", "HashLife"),
        ("345/2/4", "Generations"),
    ],
)
def test_golly_agrees(topology, rule, algorithm, tmp_path):
    world = pondlife.create(
        "life", rule=rule, topology=topology, size=(76, 76 if topology == "sphere" else 72), density=0.3
    )
    assert np.array_equal(run_in_golly(world, 20, algorithm, tmp_path).to_numpy(), world.step(20).to_numpy())


@pytest.mark.filterwarnings("ignore:.*has B0")
@pytest.mark.parametrize("suffix", ["K70*,20", "C70,20", "S30", "T70,20+3"])
@pytest.mark.parametrize("rule", ["B013/S0124", "B0123478/S01234678"])
def test_a_file_with_b0_runs_as_in_golly(rule, suffix, tmp_path):
    cells = "$".join("".join(row) for row in np.random.default_rng(0).choice(["b", "o"], (20, 30)))
    world = pondlife.load(f"x = 30, y = 20, rule = {rule}:{suffix}\n{cells}!")
    assert trimmed(run_in_golly(world, 9, "QuickLife", tmp_path)) == trimmed(world.step(9)) != []


@pytest.mark.parametrize("topology", SEAMS)
def test_the_grid_survives_files_codes_and_changes_of_edge(topology, tmp_path):
    world = pondlife.create("life", rule="LifeHistory", size=72, density=0.3).step(3)
    cells = world.to_numpy()
    assert np.array_equal(world.update(topology=topology).to_numpy(), cells)
    world.step(9)
    for name in ("world.rle", "world.pond"):
        world.save(tmp_path / name)
        assert pondlife.load(tmp_path / name).digest() == world.digest()
    fresh = pondlife.create("life", topology=topology, size=72, density=0.3)
    assert pondlife.load(fresh.share()).step(5).digest() == fresh.step(5).digest()


@pytest.mark.parametrize(
    ("suffix", "topology"),
    [
        ("K12*,10", "klein"),
        ("k12,10", "klein-sides"),
        ("K12*-3,10", "klein+1"),
        ("K11*+1,10", "klein"),
        ("K12,10*+1", "klein-sides+1"),
        ("T12+13,10", "torus+1"),
        ("T12,10-2", "torus-sides-2"),
        ("T12+12,10", "torus"),
        ("C12", "cross-surface"),
        ("S12", "sphere"),
    ],
)
def test_a_suffix_means_what_it_does_in_golly(suffix, topology):
    assert pondlife.create("life", rule=f"B3/S23:{suffix}").topology == topology


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"rule": "B3/S23:K12*,10*"}, "only after one"),
        ({"rule": "B3/S23:K12*,10+1"}, "twisted side"),
        ({"rule": "B3/S23:T12+1,10+1"}, "one side of a torus"),
        ({"rule": "B3/S23:K0,5"}, "unbounded side"),
        ({"rule": "B3/S23:S12,10"}, "must be equal"),
        ({"rule": "B3/S23:P12+1,10"}, "must be like"),
        ({"topology": "sphere", "size": (10, 12)}, "must be equal"),
        ({"topology": "klein+1", "size": 11}, "even"),
        ({"topology": ("klein", "torus")}, "both axes"),
        ({"topology": "klein", "rule": "Bosco"}, "only rules of range 1"),
    ],
)
def test_grids_that_cannot_be_made_are_refused(keywords, message):
    with pytest.raises(PondlifeError, match=message):
        pondlife.create("life", **keywords)
