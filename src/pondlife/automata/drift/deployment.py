"""Deployment: waves of rounds of attempts, each over a list of the hosts that can still do something."""

from typing import Any

from pondlife.automata.drift.family import disown
from pondlife.automata.nesting.board import ANYTHING, ARRIVED, CARRYING, NOWHERE, Board
from pondlife.automata.nesting.compass import HEADING
from pondlife.automata.nesting.evidence import (
    ALL_CONTESTED,
    AT_LIMIT,
    CONTESTED,
    DEPLOYMENT,
    NO_SPACE,
    RELEASED,
    STOPPED,
    end_phase,
    end_wave,
    note,
)
from pondlife.automata.nesting.forest import anticipate, outgrows_caches, show, upcoming
from pondlife.automata.nesting.sites import (
    around,
    beside,
    compass_at,
    contest,
    first_direction,
    list_having,
    sense_of,
    turned,
)
from pondlife.kernels.jit import inline_kernel, separate_kernel
from pondlife.kernels.native import peek, poke, prefetch
from pondlife.system.arrays import Array

# `guides` holds, by site, a host's guiding compass plus this for each child that it has released.
_ONE_RELEASE = 16


@inline_kernel
def _keep_active(board: Board, rules: Any, hosts: Array, count: int) -> int:
    """Drop the hosts that are empty, at their limit, or without a free site to try. Sites only fill, so that lasts."""
    guides, waiting, kept = board.lists[2], board.lists[3], 0
    for place in range(count):
        site = peek(hosts, place)
        if peek(board.flags, site) & CARRYING:
            guide, free = peek(guides, site), around(board, site, ANYTHING) ^ 0xFF
            attempt = (first_direction(free, guide) - guide) * sense_of(guide) & HEADING
            spent = guide >= rules.releases * _ONE_RELEASE
            if spent or not free or attempt >= rules.directions:
                note(board, STOPPED, site, NOWHERE, AT_LIMIT if spent else NO_SPACE)
            else:
                poke(hosts, kept, site)
                poke(waiting, kept, site)
                kept += 1
    return kept


@inline_kernel
def _release(board: Board, rules: Any, site: int, target: int, attempt: int) -> None:
    cells, flags, guides = board.cells, board.flags, board.lists[2]
    host, guide = cells[board.handles[site]], peek(guides, site)
    child = host.last if rules.newest_first else host.first
    disown(cells, child)
    host.contents -= cells[child].contents + 1
    poke(flags, site, peek(flags, site) ^ CARRYING * (host.children == 0))
    show(board, child, target, ARRIVED)
    onward = turned(guide, (attempt + 1) * rules.parent_compass)
    poke(guides, site, (guide & -_ONE_RELEASE) + _ONE_RELEASE + onward)
    poke(guides, target, onward if rules.parent_compass else compass_at(flags, target, board.state[0].turns))
    note(board, RELEASED, site, target, attempt)


@inline_kernel
def _round(board: Board, rules: Any, count: int, following: Array, followers: int) -> tuple[int, int]:
    """Let each waiting host try to release one child. Returns how many failed, and how many host the next wave."""
    guides, waiting, claimants, targets = board.lists[2], board.lists[3], board.lists[4], board.lists[5]
    for attempt in range(rules.directions):
        claims = failed = 0
        for place in range(count):
            site = peek(waiting, place)
            target = beside(board, site, turned(peek(guides, site), attempt) & HEADING)
            empty = peek(board.flags, target) == 0
            poke(claimants, claims, site)
            poke(targets, claims, target)
            poke(waiting, failed, site)
            claims += empty
            failed += 1 - empty
        contest(board.claims, targets, claims)
        for place in range(claims):
            anticipate(board, claimants, place, claims)
            if outgrows_caches(board):
                host = board.cells[board.handles[upcoming(claimants, place, claims)]]
                prefetch(board.cells, host.last if rules.newest_first else host.first)
            site, target = peek(claimants, place), peek(targets, place)
            if target == NOWHERE:
                note(board, CONTESTED, site, beside(board, site, turned(peek(guides, site), attempt) & HEADING), 0)
                poke(waiting, failed, site)
                failed += 1
            else:
                _release(board, rules, site, target, attempt)
                poke(following, followers, target)
                followers += peek(board.flags, target) & CARRYING != 0
        count = failed
        if not count:
            break
    return count, followers


@separate_kernel
def deploy(board: Board, rules: Any) -> None:
    state = board.state[0]
    hosts, following, guides = board.lists[0], board.lists[1], board.lists[2]
    count = list_having(state, board.flags, CARRYING, hosts)
    for place in range(count):
        site = peek(hosts, place)
        poke(guides, site, compass_at(board.flags, site, state.turns))
    while count:
        followers, failed, before = 0, -1, state.visible
        while failed != count:
            count = _keep_active(board, rules, hosts, count)
            failed, followers = _round(board, rules, count, following, followers)
        for place in range(count):
            note(board, STOPPED, peek(hosts, place), NOWHERE, ALL_CONTESTED)
        if state.visible != before:
            end_wave(board, DEPLOYMENT)
        hosts, following, count = following, hosts, followers
    end_phase(board, DEPLOYMENT)
