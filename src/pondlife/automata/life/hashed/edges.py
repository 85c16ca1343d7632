"""A finite world inside endless space. Copies of the cells that show beyond its edges go there for a jump, and whatever
lies outside is then cut away. Far from the edges neither is needed."""

from functools import lru_cache
from itertools import product

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.cells.trees import CellTree
from pondlife.core.space import TORUS, UNBOUNDED, Box, Space
from pondlife.system.arrays import Ints

_DEEPEST_COPY = 256


def _gaps(space: Space, bounds: Box) -> list[tuple[str, int]]:
    """For each finite axis, its kind of edge and the empty sites between that and the nearest cell."""
    axes = zip(space.edges, *bounds, space.size, strict=True)
    return [(edge, min(low, side - high)) for edge, low, high, side in axes if edge != UNBOUNDED]


def clearance(space: Space, bounds: Box) -> int:
    """For how many steps the cells cannot tell that there are edges."""
    return min(gap for _, gap in _gaps(space, bounds))


def longest_jump(space: Space, bounds: Box) -> int:
    sides = [side for side, edge in zip(space.size, space.edges, strict=True) if edge == TORUS]
    deepest = max(1, min([_DEEPEST_COPY, *(side // 2 for side in sides)]))
    return min(max(gap, deepest if edge == TORUS else 1) for edge, gap in _gaps(space, bounds))


def inside(space: Space, bounds: Box, margin: int) -> Box:
    """Where the cells may be after `margin` steps."""
    axes = zip(space.edges, *bounds, space.size, strict=True)
    spans = [(low - margin, high + margin) if edge == UNBOUNDED else (0, side) for edge, low, high, side in axes]
    return Box(*zip(*spans, strict=True))


def beyond(space: Space, tree: CellTree, bounds: Box, depth: int) -> CellList:
    """The cells that show up to `depth` sites outside the world."""
    if space.surface:
        return _across_seams(space, tree)
    world = inside(space, bounds, 0)
    around = Box(tuple(at - depth for at in world.start), tuple(at + depth for at in world.stop))
    axes = zip(space.edges, *bounds, space.size, strict=True)
    shifts = product(
        *(
            [0, *[-side] * (side - high < depth), *[side] * (low < depth)] if edge == TORUS else [0]
            for edge, low, high, side in axes
        )
    )
    parts = [tree.moved(shift).cropped(around).listed() for shift in shifts if any(shift)]
    parts.append(CellList.alive(np.empty((0, space.dimensions), np.int64)))
    return CellList(np.concatenate([part.points for part in parts]), np.concatenate([part.states for part in parts]))


def _across_seams(space: Space, tree: CellTree) -> CellList:
    (width, height), (sites, (x, y)) = space.size, _rim(space)
    top, bottom = (tree.to_grid(Box.at((0, row), (width, 1)))[0] for row in (0, height - 1))
    left, right = (tree.to_grid(Box.at((column, 0), (1, height)))[:, 0] for column in (0, width - 1))
    return CellList(sites, np.select([y == 0, y == height - 1, x == 0], [top[x], bottom[x], left[y]], right[y]))


@lru_cache(maxsize=4)
def _rim(space: Space) -> tuple[Ints, Ints]:
    """The sites just outside a twisted grid, and the x and the y of the cells that show there."""
    width, height = space.size
    sites = [*product(range(-1, width + 1), (-1, height)), *product((-1, width), range(height))]
    return np.array(sites), np.array([space.neighbour(site, (0, 0)) for site in sites]).T
