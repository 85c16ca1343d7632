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
from pondlife.automata.nesting.sites import beside, compass_at, contest, read, write
from pondlife.core.arrays import Array
from pondlife.core.jit import inline_kernel

_NO_CLUSTER = -1


@inline_kernel
def _watch(board: Board, members: Array, clusters: Array, count: int, directions: Array) -> int:
    """Record the members and vote of the watched cell's cluster, and return its number."""
    state, watched = board.state[0], _NO_CLUSTER
    for place in range(count):
        if id_at(board, read(members, place)) == state.watched_id:
            watched = read(clusters, place)
            record(board, VOTED, read(members, place), NOWHERE, read(directions, watched))
    for place in range(count):
        if read(clusters, place) == watched:
            site = read(members, place)
            record(board, MEMBER, site, NOWHERE, compass_at(board.flags, site, state.turns) & HEADING)
    return watched


@inline_kernel
def _stop_blocked(board: Board, fronts: int, watched: int) -> int:
    """Mark as staying each cluster that cannot move one site. Moves the others' fronts, and returns their number."""
    state = board.state[0]
    sites, clusters, targets, directions = board.lists[2], board.lists[3], board.lists[4], board.lists[6]
    for place in range(fronts):
        site, cluster = read(sites, place), read(clusters, place)
        direction = read(directions, cluster)
        target = beside(board, site, direction & HEADING)
        if read(board.flags, target):
            write(directions, cluster, direction | STAYS)
            if cluster == watched:
                record(board, BLOCKED, site, target, 0)
        write(targets, place, target)
    claims = 0
    for place in range(fronts):
        cluster = read(clusters, place)
        write(sites, claims, read(sites, place))
        write(targets, claims, read(targets, place))
        write(clusters, claims, cluster)
        claims += read(directions, cluster) < STAYS
    contest(board.claims, targets, claims)
    for place in range(claims):
        if read(targets, place) == NOWHERE:
            site, cluster = read(sites, place), read(clusters, place)
            write(directions, cluster, read(directions, cluster) | STAYS)
            if cluster == watched:
                record(board, BLOCKED, site, beside(board, site, read(directions, cluster) & HEADING), 0)
    fronts, pictured = 0, state.waves < state.pictured_waves
    for place in range(claims):
        target, cluster = read(targets, place), read(clusters, place)
        moves = read(directions, cluster) < STAYS
        if pictured and moves:
            note(board, MOVED, read(sites, place), target, 0)
        write(sites, fronts, target)
        write(clusters, fronts, cluster)
        fronts += moves
    return fronts


@inline_kernel
def _shift(board: Board, count: int) -> int:
    """Move the members of unblocked clusters by one site, and drop the rest from the list."""
    flags, handles, directions = board.flags, board.handles, board.lists[6]
    members, clusters, lifted_flags, lifted_handles = board.lists[0], board.lists[1], board.lists[4], board.lists[5]
    moving = 0
    for place in range(count):
        site, cluster = read(members, place), read(clusters, place)
        direction, own = read(directions, cluster), read(flags, site)
        write(members, moving, beside(board, site, direction & HEADING))
        write(clusters, moving, cluster)
        write(lifted_flags, moving, own)
        write(lifted_handles, moving, read(handles, site))
        write(flags, site, own * (direction >= STAYS))
        moving += direction < STAYS
    for place in range(moving):
        site = read(members, place)
        write(flags, site, read(lifted_flags, place))
        write(handles, site, read(lifted_handles, place))
    if board.state[0].recording == WATCHING:
        for place in range(moving):
            note(board, TRAVELLED, read(members, place), NOWHERE, read(directions, read(clusters, place)))
    return moving


@inline_kernel
def move(board: Board, rules: Any) -> int:
    """Move every cluster as far as it can go. Returns the number of cells moved, times how far."""
    members, clusters, directions = board.lists[0], board.lists[1], board.lists[6]
    front_sites, front_clusters = board.lists[2], board.lists[3]
    work = 0
    if rules.distance:
        count, found = find_clusters(board, members, clusters)
        vote(board, members, clusters, count, found, directions)
        watched = _NO_CLUSTER
        if board.state[0].recording == WATCHING:
            watched = _watch(board, members, clusters, count, directions)
        fronts = 0
        for place in range(count):  # nothing has moved yet, so any cell ahead belongs to the same cluster
            site, cluster = read(members, place), read(clusters, place)
            direction = read(directions, cluster)
            ahead = read(board.flags, beside(board, site, direction & HEADING))
            write(front_sites, fronts, site)
            write(front_clusters, fronts, cluster)
            fronts += (direction < STAYS) & (ahead & OCCUPIED == 0)
        for _ in range(rules.distance):
            fronts = _stop_blocked(board, fronts, watched)
            count = _shift(board, count)
            if not count:
                break
            work += count
            end_wave(board, MOVEMENT)
    end_phase(board, MOVEMENT)
    return work
