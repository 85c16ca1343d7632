"""A processor uses one of the two ways to sweep a 2D tile. This tries both on whichever runs the tests."""

import numpy as np
import pytest

import pondlife
from pondlife.automata.life.tiled.flat import _by_counting, _in_one_pass, _in_two_passes
from pondlife.automata.life.tiled.planes import BY_SITE, CUT_SHORT, NARROW
from pondlife.automata.life.tiled.tiles import COUNT, FIRST_TILE, STEPS
from pondlife.kernels.jit import kernel
from tests.reference.life import step_grid


@kernel
def sweep_bands(tiles, tile, first, last, way, in_one_pass):
    if in_one_pass:
        return _in_one_pass(tiles, tile, 0, first, last, way, _by_counting, (tiles.rule, 0))[0]
    return _in_two_passes(tiles, tile, 0, first, last, way, _by_counting, (tiles.rule, 0))[0]


@pytest.mark.parametrize("in_one_pass", [True, False])
@pytest.mark.parametrize(
    ("birth", "letter", "way", "size"),
    [
        ("3", "", NARROW, (128, 128)),
        ("36", "", 0, (192, 64)),
        *(("36", "", CUT_SHORT, size) for size in [(1, 1), (65, 67), (130, 93), (63, 72)]),
        ("2", "H", BY_SITE | CUT_SHORT, (70, 133)),
    ],
)
def test_any_bands_follow_the_plain_model_and_report_their_changed_rows(birth, letter, way, size, in_one_pass):
    random = np.random.default_rng(size)
    grid = random.integers(0, 2, size[::-1], np.uint8) | (size == (1, 1))
    field = pondlife.create("life", rule=f"B{birth}/S23{letter}", cells=grid, method="tiled").engine.backend
    tiles = field.tiles
    for tile in range(FIRST_TILE, tiles.state[COUNT]):
        bands, older = -(-int(tiles.extents[tile, 2]) // 8), tiles.words[tile, 1].copy()
        middle, changed = int(random.integers(bands)), sweep_bands(tiles, tile, 0, 0, way, in_one_pass)
        for first, last in ((1, middle), (middle + 1, bands - 1)):
            changed |= sweep_bands(tiles, tile, first, last, way, in_one_pass) if first <= last else 0
        assert [bool(changed >> row & 1) for row in range(64)] == (older != tiles.words[tile, 1]).tolist()
    tiles.state[STEPS] = 1
    expected = step_grid(grid, set(map(int, birth)), {2, 3}, [True, True], letter)
    assert np.array_equal(field.grid(field.space.frame), expected)
