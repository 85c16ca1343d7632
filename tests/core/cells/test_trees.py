"""Trees of cells, against plain dictionaries."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from pondlife.automata.life import digests
from pondlife.core.cells.forms import BLOCK_SHIFTS, CellGrid, CellList
from pondlife.core.cells.trees import CellTree, Levels
from pondlife.core.cells.trees.stored import stored_tree, tree_arrays
from pondlife.core.space import Box
from pondlife.system.errors import PondlifeError

SHAPES = [(2, 3), (2, 4), (2, 5), (3, 3)]


def as_list(model, dimensions):
    return CellList(np.array(list(model), np.int64).reshape(-1, dimensions), np.array(list(model.values()), np.uint8))


def as_model(cells):
    listed = cells.listed()
    return dict(zip(map(tuple, listed.points.tolist()), listed.states.tolist(), strict=True))


def moved(model, offset):
    return {tuple(map(int.__add__, point, offset)): state for point, state in model.items()}


def sample(seed):
    """Clumps of cells, some of them alike, as a model and as a tree that is not aligned to anything."""
    random = Random(seed)
    dimensions, leaf_shift = SHAPES[seed % 4]
    states, spread = random.choice([2, 2, 5, 256]), random.choice([4, 60, 300, 1 << 40])

    def point(reach):
        return tuple(random.randint(-reach, reach) for _ in range(dimensions))

    clump = {point(9): random.randrange(1, states) for _ in range(random.choice([0, 1, 30, 300, 300]))}
    model = {}
    for _ in range(random.randint(1, 5)):
        model |= moved(clump, point(spread))
    offset = point(random.choice([0, 100]))
    tree = CellTree.from_cells(as_list(model, dimensions), leaf_shift, (states - 1).bit_length())
    return random, states, moved(model, offset), tree.moved(offset)


def box_near(random, model, dimensions, reach):
    middle = random.choice(list(model)) if model else (0,) * dimensions
    return Box(*(tuple(at + sign * random.randint(0, reach) for at in middle) for sign in (-1, 1)))


def within(model, box):
    return {
        at: state for at, state in model.items() if all(a <= b < c for a, b, c in zip(box[0], at, box[1], strict=True))
    }


def full(dimensions, height):
    children = [np.array([[0], [1]], np.uint32).repeat(1 << dimensions, axis=1)] * height
    leaves = np.array([[0], [2**64 - 1]], np.uint64).repeat(8 ** (dimensions - 2), axis=1)
    return CellTree.from_levels(Levels(leaves, children), 3, (-5,) * dimensions)


@pytest.mark.parametrize("seed", range(40))
def test_a_tree_answers_as_its_cells_do(seed):
    random, states, model, tree = sample(seed)
    assert as_model(tree) == model
    assert tree.listed().points.tolist() == sorted(map(list, model), key=lambda point: point[::-1])
    assert (tree.population, tree.bounds) == (len(model), as_list(model, tree.dimensions).bounds)
    counts = Counter(model.values())
    assert tree.state_counts(states) == [counts[state] for state in range(1, states)]
    assert tree.highest_state == max(counts, default=0)
    box = box_near(random, model, tree.dimensions, random.choice([3, 40, 1 << 39]))
    assert as_model(tree.cropped(box)) == within(model, box)
    for dimensions, leaf_shift in SHAPES:
        if dimensions == tree.dimensions:
            assert as_model(tree.with_leaves(leaf_shift, 8)) == model
    becomes = np.array([0, *random.choices(range(3), k=states - 1)], np.uint8)
    assert as_model(tree.recoloured(becomes, 2)) == {at: becomes[old] for at, old in model.items() if becomes[old]}


@pytest.mark.parametrize("seed", range(40))
def test_a_window_shows_the_lowest_state_of_each_cube(seed):
    random, _, model, tree = sample(seed)
    far = tuple(random.randint(-(10**30), 10**30) for _ in range(tree.dimensions))
    for shrink in (1, 2, 3, 4, 8, 13, 32, 64, 1000, 1 << 38, 3**25, 10**40, 1 << 130):
        box = box_near(random, model, tree.dimensions, 12 * shrink)
        expected = np.zeros([-(-side // shrink) for side in box.size[::-1]], np.uint8)
        for point, state in sorted(within(model, box).items(), key=lambda item: -item[1]):
            expected[tuple((at - low) // shrink for at, low in zip(point, box.start, strict=True))[::-1]] = state
        assert np.array_equal(tree.to_grid(box, shrink), expected)
        shifted = Box.at(tuple(map(int.__add__, box.start, far)), box.size)
        assert np.array_equal(tree.moved(far).to_grid(shifted, shrink), expected)


@pytest.mark.parametrize("seed", range(40))
def test_blocks_go_out_and_in(seed):
    _, _, model, tree = sample(seed)
    shifts, expected = BLOCK_SHIFTS[tree.dimensions], {}
    for point, state in model.items():
        words = expected.setdefault(tuple(map(int.__rshift__, point, shifts)), [0] * 64 * tree.planes)
        row = point[1] % 64 if len(point) == 2 else point[2] % 8 * 8 + point[1] % 8
        for plane in range(tree.planes):
            words[64 * plane + row] |= (state >> plane & 1) << point[0] % 64
    order = sorted(expected, key=lambda place: place[::-1])
    places, words = tree.blocks(tree.planes)
    assert tree.block_count == len(order)
    assert (places.tolist(), words.tolist()) == (list(map(list, order)), [expected[place] for place in order])
    rebuilt = CellTree.from_blocks(places, words, tree.leaf_shift)
    assert as_model(rebuilt) == model
    # However it came about, a tree under the same root has the same levels.
    one, other = (it.centred_on((0,) * tree.dimensions).levels() for it in (tree, rebuilt))
    assert all(np.array_equal(a, b) for a, b in zip([one[0], *one[1]], [other[0], *other[1]], strict=True))


@pytest.mark.parametrize("seed", range(24))
def test_a_stored_tree_comes_back_and_a_damaged_one_is_refused_or_sound(seed):
    random, states, model, tree = sample(seed)
    arrays = tree_arrays(tree, tree.planes)
    assert as_model(stored_tree(arrays, tree.dimensions, states)) == model
    for name, array in [*arrays.items()] * 3:
        damaged = array.copy()
        if array.size and random.random() < 0.8:
            damaged.flat[random.randrange(array.size)] = random.choice([0, 1, 2, 9, np.iinfo(array.dtype).max])
        else:
            damaged = random.choice([array[1:], array.ravel()[:1].sum(), array.astype(np.int16), array.T])
        with suppress(PondlifeError):
            other = stored_tree({**arrays, name: damaged}, tree.dimensions, states)
            assert other.highest_state < states
            assert len(other.listed().points) == other.population


@pytest.mark.parametrize("most_blocks", [3, 1 << 20])
@pytest.mark.parametrize("seed", range(12))
def test_a_digest_hashes_the_same_for_a_tree_and_its_blocks(seed, most_blocks, monkeypatch):
    def joined(parts):
        return b"".join(part.encode() if isinstance(part, str) else part.tobytes() for part in parts)

    monkeypatch.setattr(digests, "MOST_LISTED_BLOCKS", most_blocks)
    tree = sample(seed)[3]
    hashed = joined(digests.parts_of_tree(tree, tree.planes))
    assert hashed == joined(digests.parts_of_blocks(*tree.blocks(tree.planes)))
    assert hashed.startswith(b"places" if tree.block_count <= most_blocks else b"leaves")
    elsewhere = joined(digests.parts_of_tree(tree.moved((1,) * tree.dimensions), tree.planes))
    assert (hashed == elsewhere) == (not tree.population)


@pytest.mark.parametrize(("dimensions", "leaf_shift"), SHAPES)
def test_a_grid_becomes_a_tree(dimensions, leaf_shift):
    cells = CellGrid(
        np.random.default_rng(1).integers(0, 4, (7, 30, 41)[-dimensions:], np.uint8), (-9, 70, 3)[:dimensions]
    )
    assert as_model(CellTree.from_cells(cells, leaf_shift, 2)) == as_model(cells)


def test_further_rows_and_columns_are_ignored():
    _, _, model, tree = sample(6)
    nodes = np.pad(tree.nodes, ((0, 9), (0, 3)), constant_values=2**32 - 1)
    view = replace(tree, nodes=nodes, leaves=np.pad(tree.leaves, ((0, 5), (0, 0)), constant_values=7))
    assert model
    assert (as_model(view), view.bounds) == (model, tree.bounds)
    assert as_model(view.cropped(tree.bounds)) == model


@pytest.mark.parametrize("dimensions", [2, 3])
def test_an_astronomical_tree_is_counted_drawn_and_cut_but_not_listed(dimensions):
    tree, side = full(dimensions, 200), 1 << 203
    assert (tree.population, tree.bounds) == (side**dimensions, Box.at((-5,) * dimensions, (side,) * dimensions))
    assert tree.block_count == (side // 64 + 1) * (side // (64 if dimensions == 2 else 8) + 1) ** (dimensions - 1)
    shrink = side // 7
    grid = tree.to_grid(Box.at((-5 - shrink,) * dimensions, (10 * shrink,) * dimensions), shrink)
    assert np.array_equal(grid, np.pad(np.ones((8,) * dimensions), 1))
    assert tree.cropped(Box.at((3,) * dimensions, (10**30,) * dimensions)).population == 10 ** (30 * dimensions)
    for huge in (tree, full(dimensions, 40)):
        with pytest.raises(PondlifeError):
            huge.listed()
        with pytest.raises(PondlifeError):
            huge.blocks(1)
