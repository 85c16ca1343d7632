import shutil
import subprocess

import numpy as np

import pondlife
from pondlife.core.space import Box
from tests.conftest import require

SEAMS = ["klein", "klein-sides", "klein+1", "klein-sides+1", "cross-surface", "sphere"]
SEAMS += ["torus+5", "torus-1", "torus-sides+70", "torus-sides-3"]


def size_for(topology, random):
    """Some sizes cut a tile short, and some have a single row or column."""
    width, height = (int(random.choice([1, 2, 3, 17, 64, 65, 100, 130])) for _ in range(2))
    if topology.endswith("+1"):
        width, height = width + width % 2, height + height % 2
    return width, width if topology == "sphere" else height


def patchy(size, states, random):
    """Random cells in a few patches, which often lie across an edge, so that the rest of the world sleeps."""
    grid = np.zeros(size[::-1], np.uint8)
    for _ in range(3):
        patch = grid[: random.integers(1, 30), : random.integers(1, 30)]
        patch[:] = random.integers(0, states, patch.shape)
        grid = np.roll(grid, [random.choice([-3, random.integers(side)]) for side in grid.shape], (0, 1))
    return grid


def around(world, margin):
    """The world's frame, and a margin beyond it."""
    return world.engine.states(Box((-margin, -margin), tuple(side + margin for side in world.size)))


def run_in_golly(world, steps, algorithm, folder):
    """Our world as bgolly leaves it. Its rule files are in `folder`. Only macrocell has the cells' position."""
    require(shutil.which("bgolly"), "bgolly, from the golly package, is not installed")
    world.save(folder / "ours.rle")
    out = folder / ("theirs.rle" if algorithm in ("Larger than Life", "QuickLife") else "theirs.mc")
    command = ["bgolly", "-q", "-q", "-a", algorithm, "-s", f"{folder}/", "-m", str(steps), "-i", "1", "-o", out]
    subprocess.run([*command, folder / "ours.rle"], check=True, capture_output=True)
    return pondlife.load(out)


def trimmed(world):
    return world.engine.states(world.engine.bounds).tolist() if world.population else []
