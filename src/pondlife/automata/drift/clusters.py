"""Finds the clusters and takes their votes.

Clusters are found by union-find over runs of cells in a row. Bit operations pick out the one place where each run
meets each run above it, so the inside of a large body costs no search and no unpredictable branch.
"""

from typing import Any

import numpy as np

from pondlife.automata.nesting.board import LANE, OCCUPIED, Board
from pondlife.automata.nesting.compass import HEADING
from pondlife.automata.nesting.sites import beside, compass_at, having, list_bits, span
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import lowest_bit, peek, poke
from pondlife.kernels.vectors import load
from pondlife.system.arrays import Array

STAYS = 8  # in place of a direction

_NORTH, _EAST = 0, 2


@inline_kernel
def _root(parents: Array, site: int) -> int:
    parent = peek(parents, peek(parents, site))
    while parent != peek(parents, parent):
        poke(parents, site, peek(parents, parent))
        site, parent = parent, peek(parents, peek(parents, parent))
    return int(parent)


@inline_kernel
def _join(parents: Array, site: int, other: int) -> None:
    """The earlier root wins, so every site's parent comes before it."""
    site, other = _root(parents, site), _root(parents, other)
    poke(parents, max(site, other), min(site, other))


@inline_kernel
def _join_seams(board: Board, parents: Array) -> None:
    state = board.state[0]
    first, _, pitch = span(state)
    for place in range(state.width + state.height):
        on_top = place < state.width
        site = first + place if on_top else first + (place - state.width) * pitch + state.width - 1
        if peek(board.flags, site) & OCCUPIED:
            for turn in range(-1, 2):
                other = beside(board, site, ((_NORTH if on_top else _EAST) + turn) & HEADING)
                if peek(board.flags, other) & OCCUPIED:
                    _join(parents, site, other)


@inline_kernel
def find_clusters(board: Board, members: Array, clusters: Array) -> tuple[int, int]:
    """List the visible cells and the number of each one's cluster. Returns how many there are of both."""
    state, flags = board.state[0], board.flags
    parents, starts, corners = board.lists[2], board.lists[3], board.lists[4]
    first, end, pitch = span(state)
    count = start_count = corner_count = 0
    for start in range(first, end, LANE):
        here, west, north = load(flags, start), load(flags, start - 1), load(flags, start - pitch)
        starts_below_run = here & ~west & (north | load(flags, start - pitch - 1))
        run_starts_above = here & ~north & load(flags, start - pitch + 1)
        count = list_bits(having(here, OCCUPIED), start, members, count)
        start_count = list_bits(having(starts_below_run, OCCUPIED), start, starts, start_count)
        corner_count = list_bits(having(run_starts_above, OCCUPIED), start, corners, corner_count)
    run = previous = 0
    for place in range(count):
        site = peek(members, place)
        run, previous = max(run, site * (site != previous + 1)), site
        poke(parents, site, run)
    for place in range(start_count):  # each of these runs is still its own root
        site = peek(starts, place)
        poke(parents, site, peek(parents, site - pitch - 1 + (peek(flags, site - pitch) & OCCUPIED)))
    for place in range(corner_count):
        site = peek(corners, place)
        _join(parents, site, site - pitch + 1)
    if state.wraps:
        _join_seams(board, parents)
    found = 0
    for place in range(count):  # numbers replace parents from the front, so a parent already holds its cluster's
        site = peek(members, place)
        parent = peek(parents, site)
        inherited = peek(parents, parent)
        cluster = found if parent == site else inherited
        found += parent == site
        poke(parents, site, cluster)
        poke(clusters, place, cluster)
    return count, found


@inline_kernel
def _gain(before: int, this: int, following: int, after: int) -> int:
    """A number whose sign says whether a sum lies nearer to the following direction than to this one.

    The arguments are net votes for four directions in a row. The difference between the sum's two projections is
    proportional to a√2 + b with whole a and b, which has the sign of 2a|a| + b|b|.
    """
    a, b = following - this, after + this - following - before
    return 2 * a * abs(a) + b * abs(b)


@inline_kernel
def nearest_direction(north: int, north_east: int, east: int, south_east: int) -> int:
    """The direction nearest to a sum of unit vectors, given as votes for four directions less those for their
    opposites. Exactly between two it is the clockwise one, and for a zero sum it is STAYS.
    """
    gains = (
        _gain(-south_east, north, north_east, east),
        _gain(north, north_east, east, south_east),
        _gain(north_east, east, south_east, -north),
        _gain(east, south_east, -north, -north_east),
    )
    falls = 0
    for direction in range(4):
        falls |= (gains[direction] < 0) << direction | (gains[direction] > 0) << (direction + 4)
    peak: int = lowest_bit(falls & ~(falls << 1 | falls >> 7) | 1 << STAYS)
    return peak


@inline_kernel
def _net(votes: Array, at: int) -> Any:
    """A tally may be negative, though its list is unsigned."""
    return np.int64(np.int32(peek(votes, at)))


@inline_kernel
def vote(board: Board, members: Array, clusters: Array, count: int, found: int, directions: Array) -> None:
    """Give each cluster its direction."""
    turns = board.state[0].turns
    votes = board.lists[2]  # four for each cluster, and no two clusters share a 2 × 2 block
    for place in range(4 * found):
        poke(votes, place, 0)
    for place in range(count):
        heading = compass_at(board.flags, peek(members, place), turns)
        tally = 4 * peek(clusters, place) + (heading & 3)
        poke(votes, tally, peek(votes, tally) + 1 - (heading >> 1 & 2))
    for cluster in range(found):
        at = 4 * cluster
        direction = nearest_direction(_net(votes, at), _net(votes, at + 1), _net(votes, at + 2), _net(votes, at + 3))
        poke(directions, cluster, direction)
