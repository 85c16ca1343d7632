import numpy as np
import pytest

import pondlife
from pondlife.render import picture, rays, solid


def first_cube(cells, start, direction):
    """The distance and face of the nearest hit, by trying the ray against every cube."""
    crossings = (np.stack([cells, cells + 1]) - start) / direction
    entering, leaving = crossings.min(axis=0), crossings.max(axis=0)
    hits = np.flatnonzero((entering.max(axis=1) < leaving.min(axis=1)) & (entering.max(axis=1) > 0))
    if not len(hits):
        return None
    nearest = entering[hits[entering[hits].max(axis=1).argmin()]]
    return nearest.max(), nearest.argmax()


@pytest.mark.parametrize("density", [0.0005, 0.01, 0.5])
def test_leaping_over_bricks_finds_the_same_cube_as_trying_them_all(density):
    random = np.random.default_rng(1)
    grid = (random.random((19, 37, 50)) < density).astype(np.uint8)
    small = solid._bricks(grid)
    voxels = rays.Voxels(grid, small, solid._bricks(small), np.zeros((2, 1, 3)))
    cells = np.argwhere(grid)[:, ::-1]
    hits = 0
    for _ in range(60):
        start = random.normal(size=3)
        start = 25 + 80 * start / np.linalg.norm(start)
        direction = cells[random.integers(len(cells))] + random.uniform(-0.3, 1.3, 3) - start
        distance, axis = rays._march(voxels, tuple(start), tuple(direction / 80))
        if expected := first_cube(cells, start, direction / 80):
            assert (distance, axis) == pytest.approx(expected, abs=1e-4)
            hits += 1
        else:
            assert axis == -1
    assert hits > 10


def test_a_cube_shows_three_faces_with_the_top_brightest():
    pixels = np.asarray(picture(pondlife.create("life3d", cells=[[[1]]]), side=100)).sum(axis=2, dtype=int)
    top, left, right, background = pixels[28, 50], pixels[55, 38], pixels[55, 68], pixels[2, 2]
    assert top > left > right > 2 * background


def test_threads_and_position_do_not_change_the_cubes(monkeypatch):
    world = pondlife.create("life3d", size=12, density=0.3, topology="unbounded")
    far = pondlife.create("life3d", density=0, topology="unbounded").paint(*(world.cells() + (1 << 59)).T, 1)
    monkeypatch.setenv("PONDLIFE_THREADS", "1")
    alone = picture(world, side=400)
    monkeypatch.setenv("PONDLIFE_THREADS", "3")
    assert picture(far, side=400) == alone
