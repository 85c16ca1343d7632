"""Aging: the expiry of trapped cells, and births."""

from typing import Any

import numpy as np

from pondlife.automata.drift.family import disown, include
from pondlife.automata.nesting.board import CARRYING, NOWHERE, OCCUPIED, Board
from pondlife.automata.nesting.compass import HEADING
from pondlife.automata.nesting.evidence import BORN, CLAIMED, EXPIRED, note
from pondlife.automata.nesting.forest import free_contents
from pondlife.automata.nesting.sites import beside, compass_at, contest, list_having
from pondlife.kernels.jit import inline_kernel, separate_kernel
from pondlife.kernels.native import peek, poke
from pondlife.system.arrays import Array


@inline_kernel
def _prune(board: Board, root: int, deadline: int) -> None:
    """Free the descendants stamped up to `deadline`, entering only the branches that may hold any."""
    state, cells = board.state[0], board.cells
    host, child = root, cells[root].first
    cells[root].contents = 0
    while child or host != root:
        if not child:
            child, host = host, cells[host].host
        elif cells[child].stamp <= deadline:
            disown(cells, child)
            poke(board.free, state.spare, child)
            state.spare += 1
            child = cells[child].next
            continue
        elif cells[child].contents and cells[child].oldest <= deadline:
            host, child = child, cells[child].first
            cells[host].contents = 0
            continue
        include(cells, host, child)
        child = cells[child].next


@separate_kernel
def expire(board: Board, rules: Any) -> int:
    """Remove the cells that have been trapped for too long. Returns the most cells that it may have visited."""
    state, carriers = board.state[0], board.lists[0]
    deadline, spare, visited = state.steps - rules.trapped_timeout, state.spare, 0
    for place in range(list_having(state, board.flags, CARRYING, carriers)):
        site = peek(carriers, place)
        host = board.cells[board.handles[site]]
        if host.oldest <= deadline:
            before: Any = np.int64(host.contents)
            visited += before
            _prune(board, board.handles[site], deadline)
            poke(board.flags, site, peek(board.flags, site) ^ CARRYING * (host.children == 0))
            if host.contents != before:
                note(board, EXPIRED, site, NOWHERE, before - host.contents)
    free_contents(board, spare)
    return visited


@separate_kernel
def list_births(board: Board, rules: Any, born: Array) -> int:
    """List, in row-major order, the sites that exactly one cell of age claims."""
    state, flags, parents, targets = board.state[0], board.flags, board.lists[1], board.lists[2]
    turns, latest, facing_space, claims = state.turns, state.steps - rules.birth_delay, 0, 0
    for place in range(list_having(state, flags, OCCUPIED, parents)):
        site = peek(parents, place)
        target = beside(board, site, compass_at(flags, site, turns) & HEADING)
        note(board, CLAIMED, site, target, 0)
        poke(parents, facing_space, site)
        poke(targets, facing_space, target)
        facing_space += peek(flags, target) == 0
    for place in range(facing_space):  # only now read records, which are scattered in memory
        site = peek(parents, place)
        poke(parents, claims, site)
        poke(targets, claims, peek(targets, place))
        claims += board.cells[board.handles[site]].stamp <= latest
    contest(board.claims, targets, claims)
    for place in range(claims):
        target = peek(targets, place)
        poke(board.marks, target, OCCUPIED * (target != NOWHERE))
        if state.recording and target != NOWHERE:
            note(board, BORN, peek(parents, place), target, 0)
    births = list_having(state, board.marks, OCCUPIED, born)
    for place in range(births):
        poke(board.marks, peek(born, place), 0)
    return births
