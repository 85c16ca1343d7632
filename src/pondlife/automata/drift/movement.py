"""Movement. A cluster is rigid, so the same few cells lead it all the way, and only they can be blocked."""

from typing import Any

from pondlife.automata.drift.clusters import STAYS, find_clusters, vote
from pondlife.automata.nesting.board import NOWHERE, OCCUPIED, Board
from pondlife.automata.nesting.compass import HEADING
from pondlife.automata.nesting.evidence import (
    BLOCKED,
    MEMBER,
    MOVED,
    MOVEMENT,
    TRAVELLED,
    VOTED,
    WATCHING,
    end_phase,
    end_wave,
    id_at,
    note,
    record,
)
from pondlife.automata.nesting.sites import beside, compass_at, contest
from pondlife.kernels.jit import inline_kernel, separate_kernel
from pondlife.kernels.native import peek, poke, seldom
from pondlife.system.arrays import Array

_NO_CLUSTER = -1


@inline_kernel
def _watch(board: Board, members: Array, clusters: Array, count: int, directions: Array) -> int:
    """Record the members and vote of the watched cell's cluster, and return its number."""
    state, watched = board.state[0], _NO_CLUSTER
    for place in range(count):
        if id_at(board, peek(members, place)) == state.watched_id:
            watched = peek(clusters, place)
            record(board, VOTED, peek(members, place), NOWHERE, peek(directions, watched))
    for place in range(count):
        if peek(clusters, place) == watched:
            site = peek(members, place)
            record(board, MEMBER, site, NOWHERE, compass_at(board.flags, site, state.turns) & HEADING)
    return watched


@inline_kernel
def _stop_blocked(board: Board, fronts: int, watched: int) -> int:
    """Mark as staying each cluster that cannot move one site. Moves the others' fronts, and returns their number."""
    state = board.state[0]
    sites, clusters, targets, directions = board.lists[2], board.lists[3], board.lists[4], board.lists[6]
    for place in range(fronts):
        site, cluster = peek(sites, place), peek(clusters, place)
        direction = peek(directions, cluster)
        target = beside(board, site, direction & HEADING)
        if peek(board.flags, target):
            poke(directions, cluster, direction | STAYS)
            if seldom(cluster == watched):
                record(board, BLOCKED, site, target, 0)
        poke(targets, place, target)
    claims = 0
    for place in range(fronts):
        cluster = peek(clusters, place)
        poke(sites, claims, peek(sites, place))
        poke(targets, claims, peek(targets, place))
        poke(clusters, claims, cluster)
        claims += peek(directions, cluster) < STAYS
    contest(board.claims, targets, claims)
    for place in range(claims):
        if peek(targets, place) == NOWHERE:
            site, cluster = peek(sites, place), peek(clusters, place)
            poke(directions, cluster, peek(directions, cluster) | STAYS)
            if seldom(cluster == watched):
                record(board, BLOCKED, site, beside(board, site, peek(directions, cluster) & HEADING), 0)
    fronts, pictured = 0, state.waves < state.pictured_waves
    for place in range(claims):
        target, cluster = peek(targets, place), peek(clusters, place)
        moves = peek(directions, cluster) < STAYS
        if pictured and moves:
            note(board, MOVED, peek(sites, place), target, 0)
        poke(sites, fronts, target)
        poke(clusters, fronts, cluster)
        fronts += moves
    return fronts


@inline_kernel
def _shift(board: Board, count: int) -> int:
    """Move the members of unblocked clusters by one site, and drop the rest from the list."""
    flags, handles, directions = board.flags, board.handles, board.lists[6]
    members, clusters, lifted_flags, lifted_handles = board.lists[0], board.lists[1], board.lists[4], board.lists[5]
    moving = 0
    for place in range(count):
        site, cluster = peek(members, place), peek(clusters, place)
        direction, own = peek(directions, cluster), peek(flags, site)
        poke(members, moving, beside(board, site, direction & HEADING))
        poke(clusters, moving, cluster)
        poke(lifted_flags, moving, own)
        poke(lifted_handles, moving, peek(handles, site))
        poke(flags, site, own * (direction >= STAYS))
        moving += direction < STAYS
    for place in range(moving):
        site = peek(members, place)
        poke(flags, site, peek(lifted_flags, place))
        poke(handles, site, peek(lifted_handles, place))
    if seldom(board.state[0].recording == WATCHING):
        for place in range(moving):
            note(board, TRAVELLED, peek(members, place), NOWHERE, peek(directions, peek(clusters, place)))
    return moving


@separate_kernel
def move(board: Board, rules: Any) -> int:
    """Move every cluster as far as it can go. Returns the number of cells moved, times how far."""
    members, clusters, directions = board.lists[0], board.lists[1], board.lists[6]
    front_sites, front_clusters = board.lists[2], board.lists[3]
    work = moved = 0
    if rules.distance:
        count, found = find_clusters(board, members, clusters)
        vote(board, members, clusters, count, found, directions)
        watched = _NO_CLUSTER
        if seldom(board.state[0].recording == WATCHING):
            watched = _watch(board, members, clusters, count, directions)
        fronts = 0
        for place in range(count):  # nothing has moved yet, so any cell ahead belongs to the same cluster
            site, cluster = peek(members, place), peek(clusters, place)
            direction = peek(directions, cluster)
            ahead = peek(board.flags, beside(board, site, direction & HEADING))
            poke(front_sites, fronts, site)
            poke(front_clusters, fronts, cluster)
            fronts += (direction < STAYS) & (ahead & OCCUPIED == 0)
        for _ in range(rules.distance):
            fronts = _stop_blocked(board, fronts, watched)
            count = _shift(board, count)
            if not count:
                break
            work, moved = work + count, max(moved, count)
            end_wave(board, MOVEMENT)
    board.state[0].moves = moved
    end_phase(board, MOVEMENT)
    return work
