"""The memory of one world, as the kernels see it.

Sites are numbered row by row over the world and a margin one site wide. Each has a byte of flags, which says all that
most of a step needs to know, so that passes over the world read 64 sites at a time and leave the cells' records alone.

Records lie in a pool and are named by their place in it, their handle. Handle 0 is nobody, and its record stays blank.
A record links to its first child and its next sibling, so a tree of any size changes hands in a few writes. Clocks are
stamps against the step count, and compasses are stored as they were before any rotation: no step visits a hidden cell
just to keep it up to date.
"""

from typing import NamedTuple

import numpy as np

from pondlife.automata.nesting.compass import OFFSETS
from pondlife.system.arrays import Array, Bytes

# A site's flags. The upper four bits are its cell's compass, and an empty site is 0.
OCCUPIED = 1
CARRYING = 2
ARRIVED = 4  # deployed on the last step
VIOLET = 8  # neutral in Pocket Life, newborn in Nested Drift
COMPASS_SHIFT = 4
WALL = 1 << COMPASS_SHIFT  # the margin: neither empty nor occupied
ANYTHING = 0xFF

NOWHERE = 0  # a corner of the margin
LANE = 64  # sites in one vector

#: Every record starts with these; each automaton adds its own.
CELL_FIELDS = [("id", "i8"), ("stamp", "i8"), ("first", "u4"), ("next", "u4")]

#: What a step counts. Each comes from figures that it has anyway, so counting costs nothing for each cell.
COUNTERS = ("births", "deaths", "ingestions", "releases", "moves", "expiries")

STATE = np.dtype(
    [
        ("steps", "i8"),
        ("last_id", "i8"),
        ("visible", "i8"),
        ("spare", "i8"),  # handles on the free stack
        ("turns", "i8"),  # how far every compass has rotated, 0 to 7
        ("seed", "u8"),
        ("compass_bits", "i8"),  # those of a compass that this automaton uses
        ("width", "i8"),
        ("height", "i8"),
        ("row_reciprocal", "i8"),  # turns the division of a site by the length of a row into a multiplication
        ("wraps", "i8"),
        # These serve `evidence`.
        ("recording", "i8"),
        ("watched_id", "i8"),
        ("watched_site", "i8"),
        ("events", "i8"),
        ("pictures", "i8"),
        ("waves", "i8"),  # finished so far in this phase
        ("pictured_waves", "i8"),
        *((name, "i8") for name in COUNTERS),
    ]
)
RECIPROCAL_BITS = 47

EVENT = np.dtype([(name, "i8") for name in ("kind", "wave", "site", "id", "other_site", "other_id", "value")])


class Board(NamedTuple):
    state: Array  # one STATE record
    flags: Bytes  # by site
    edges: Bytes  # by site: 0 in the margin, otherwise its row of `strides`, times eight
    strides: Array  # int32 by edge and direction: what to add to a site to reach its neighbour
    handles: Array  # uint32 by site; stale where the site is empty
    created: Array  # uint64 by site: how many cells were ever made there
    cells: Array  # records by handle
    free: Array  # uint32: a stack of unused handles
    claims: Bytes  # by site; all 0 between uses
    marks: Bytes  # by site; all 0 between uses
    lists: Array  # uint32 [list, place]: work space, each with room for every site
    events: Array  # EVENT records
    pictures: Bytes  # [picture, site]: copies of `flags`


def padded_sites(width: int, height: int) -> int:
    """The length of an array by site, with room for whole vectors to be read at its end."""
    return ((width + 2) * (height + 2) // LANE + 2) * LANE


def interior(plane: Array, width: int, height: int) -> Array:
    """The world's part of an array by site, as a [y, x] view."""
    return plane[: (width + 2) * (height + 2)].reshape(height + 2, width + 2)[1:-1, 1:-1]


def edge_plane(width: int, height: int) -> Bytes:
    def bands(side: int) -> Bytes:
        return np.repeat(np.arange(3, dtype=np.uint8), (1, side - 2, 1))

    edges = np.zeros(padded_sites(width, height), np.uint8)
    interior(edges, width, height)[:] = 8 * (1 + 3 * bands(height)[:, None] + bands(width))
    return edges


def stride_table(width: int, height: int, wraps: bool) -> Array:
    """On a torus, a stride from an edge crosses the seam. In a bounded world it leads into the wall."""

    def along(step: int, band: int, side: int) -> int:
        return step - step * side if wraps and step == band else step

    strides = [
        along(dy, row, height) * (width + 2) + along(dx, column, width)
        for row in (-1, 0, 1)
        for column in (-1, 0, 1)
        for dx, dy in OFFSETS
    ]
    return np.array([0] * 8 + strides, np.int32)
