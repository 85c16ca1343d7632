"""Kernels for the cells themselves: making, hiding, showing, discarding and listing them, and a leaf's offer."""

from typing import Any

import numpy as np

from pondlife.automata.nesting.board import CARRYING, COMPASS_SHIFT, OCCUPIED, RECIPROCAL_BITS, Board
from pondlife.automata.nesting.compass import FIRST_COMPASS_STATE, HEADING
from pondlife.automata.nesting.evidence import SPURNED, note
from pondlife.automata.nesting.sites import around, beside, turned
from pondlife.core.streams import mix
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import count_bits, lowest_bit, peek, poke, prefetch
from pondlife.system.arrays import Array, Bytes, Ints

#: A kernel returns to Python after this much work, where a unit is roughly what one visible cell costs in a step.
WORK_PER_CALL = 1_000_000

_LOOKAHEAD = 24
_SITES_IN_CACHE = 1 << 17


@inline_kernel
def anticipate(board: Board, sites: Array, place: int, count: int) -> None:
    """Start to fetch the record of a cell a little further down a list. A large world's records outgrow the caches."""
    if outgrows_caches(board):
        prefetch(board.handles, peek(sites, min(place + 2 * _LOOKAHEAD, count - 1)))
    prefetch(board.cells, peek(board.handles, peek(sites, min(place + _LOOKAHEAD, count - 1))))


@inline_kernel
def outgrows_caches(board: Board) -> bool:
    """Whether it pays to fetch, besides, the records that a listed cell will lead to."""
    return len(board.flags) > _SITES_IN_CACHE


@inline_kernel
def upcoming(sites: Array, place: int, count: int) -> Any:
    """A site whose record `anticipate` has fetched by now, and whose turn is some way off still."""
    return peek(sites, min(place + _LOOKAHEAD // 2, count - 1))


@inline_kernel
def anticipate_offer(board: Board, host: int) -> None:
    """Start to fetch the record of a cell that is offered to the site `host`. Most have only one."""
    prefetch(board.cells, peek(board.handles, beside(board, host, lowest_bit(peek(board.claims, host)) & HEADING)))


@inline_kernel
def create(board: Board, sites: Array, count: int, flags: int) -> None:
    """Make a cell at each of `sites`, which are empty, with the next identity and its site's next compass."""
    state, cells = board.state[0], board.cells
    seed, reciprocal, width = mix(state.seed), state.row_reciprocal, state.width
    top, first_id, now, back, bits = state.spare - 1, state.last_id + 1, state.steps, -state.turns, state.compass_bits
    for place in range(count):
        site, handle = peek(sites, place), board.free[np.uint64(top - place)]
        prefetch(cells, peek(board.free, max(0, top - place - _LOOKAHEAD)))
        prefetch(board.created, peek(sites, min(place + _LOOKAHEAD, count - 1)))
        index = site - 2 * (site * reciprocal >> RECIPROCAL_BITS) - width - 1  # as if there were no margin
        earlier = peek(board.created, site)
        draw: Any = np.int64(mix(mix(seed ^ np.uint64(index)) ^ np.uint64(earlier)))
        poke(board.created, site, earlier + 1)
        poke(board.flags, site, flags | turned(draw & bits, back) << COMPASS_SHIFT)
        poke(board.handles, site, handle)
        cells[handle] = cells[0]
        cells[handle].id, cells[handle].stamp = first_id + place, now
    state.spare -= count
    state.last_id += count
    state.visible += count


@inline_kernel
def remove(board: Board, sites: Array, count: int) -> None:
    """Empty `sites` and free their cells, but not what those hold."""
    state = board.state[0]
    spare = state.spare
    for place in range(count):
        site = peek(sites, place)
        poke(board.free, spare + place, peek(board.handles, site))
        poke(board.flags, site, 0)
    state.spare += count
    state.visible -= count


@inline_kernel
def free_contents(board: Board, start: int) -> None:
    """Free the descendants of every cell on the free stack from `start` up. The stack is its own queue."""
    state = board.state[0]
    spare = state.spare
    while start < spare:
        prefetch(board.cells, peek(board.free, min(start + _LOOKAHEAD, spare - 1)))
        prefetch(board.cells, board.cells[board.free[min(start + _LOOKAHEAD // 2, spare - 1)]].first)
        child = board.cells[board.free[start]].first
        while child:
            poke(board.free, spare, child)
            spare += 1
            child = board.cells[child].next
        start += 1
    state.spare = spare


@inline_kernel
def hide(board: Board, site: int) -> Any:
    """Take a cell off the grid, and return its handle."""
    handle = board.handles[site]
    board.cells[handle].compass = peek(board.flags, site) >> COMPASS_SHIFT
    poke(board.flags, site, 0)
    board.state[0].visible -= 1
    return handle


@inline_kernel
def show(board: Board, handle: int, site: int, flags: int) -> None:
    """Put a hidden cell on an empty site."""
    cell = board.cells[handle]
    poke(board.flags, site, flags | OCCUPIED | CARRYING * (cell.first != 0) | np.int64(cell.compass) << COMPASS_SHIFT)
    poke(board.handles, site, handle)
    board.state[0].visible += 1


@inline_kernel
def offer(claims: Bytes, host: int, direction: int, hosts: Array, count: int) -> Any:
    """Add an offer made in `direction` to the host's `claims`, as the direction back. Lists each host once."""
    offers = peek(claims, host)
    poke(claims, host, offers | 1 << ((direction + 4) & HEADING))
    poke(hosts, count, host)
    return count + (offers == 0)


@inline_kernel
def offer_leaves(board: Board, sites: Array, count: int, host_minimum: int, hosts: Array) -> int:
    """Have each cell among `sites` that has one neighbour offer itself to it, if that has enough neighbours."""
    listed = 0
    for place in range(count):
        site = peek(sites, place)
        neighbours = around(board, site, OCCUPIED)
        if count_bits(neighbours) == 1:
            host = beside(board, site, lowest_bit(neighbours))
            company = count_bits(around(board, host, OCCUPIED))
            if company >= host_minimum:
                listed = offer(board.claims, host, lowest_bit(neighbours), hosts, listed)
            else:
                note(board, SPURNED, site, host, company)
    return listed


@kernel
def paint(board: Board, sites: Ints, states: Bytes) -> None:
    """Erase, create or turn cells, in order. The pool has room for them, and compasses come unrotated."""
    state = board.state[0]
    for place in range(len(sites)):
        site, occupied = sites[place], board.flags[sites[place]] != 0
        if occupied and not states[place]:
            remove(board, sites[place:], 1)
            free_contents(board, state.spare - 1)
        elif states[place] and not occupied:
            create(board, sites[place:], 1, OCCUPIED)
        if states[place] >= FIRST_COMPASS_STATE:
            others = peek(board.flags, site) & ~(state.compass_bits << COMPASS_SHIFT)
            poke(board.flags, site, others | (peek(states, place) - FIRST_COMPASS_STATE) << COMPASS_SHIFT)


@kernel
def list_descendants(cells: Array, handles: Array, count: int) -> None:
    """Append to the first `count` of `handles` their children, then those children's, and so on."""
    for place in range(len(handles)):
        child = cells[handles[place]].first
        while child:
            handles[count] = child
            count += 1
            child = cells[child].next


@kernel
def count_contents(hosts: Ints, contents: Ints) -> None:
    """Add up descendants, given each cell's host (-1 for none), which comes before it."""
    for place in range(len(hosts) - 1, -1, -1):
        if hosts[place] >= 0:
            contents[hosts[place]] += 1 + contents[place]
