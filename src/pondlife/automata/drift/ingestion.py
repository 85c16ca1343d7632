"""Ingestion. Only the first wave looks at the whole world; later ones look next to what the earlier ones changed."""

from typing import Any

from pondlife.automata.drift.family import adopt, include
from pondlife.automata.nesting.board import CARRYING, NOWHERE, OCCUPIED, Board
from pondlife.automata.nesting.evidence import (
    CONTENTS_WAVE,
    LEAF_WAVE,
    REFUSED,
    SWALLOWED,
    TIED,
    end_phase,
    end_wave,
    note,
)
from pondlife.automata.nesting.forest import (
    anticipate,
    anticipate_offer,
    hide,
    offer,
    offer_leaves,
    outgrows_caches,
    upcoming,
)
from pondlife.automata.nesting.sites import around, beside, compass_at, first_direction, list_having, list_leaves
from pondlife.kernels.jit import inline_kernel, separate_kernel
from pondlife.kernels.native import lowest_bit, peek, poke, prefetch
from pondlife.system.arrays import Array, Bytes

# Bits of `board.marks`, which keep a site from being listed twice.
_LISTED = OCCUPIED
_STIRRED = 2  # a carrier came, grew or went here since the last contents wave, so its neighbours may offer anew


@inline_kernel
def _enlist(marks: Bytes, mark: int, site: int, sites: Array, count: int) -> Any:
    """List `site` unless it has `mark` already, or `mark` is 0."""
    before = peek(marks, site)
    poke(marks, site, before | mark)
    poke(sites, count, site)
    return count + (mark & ~before != 0)


@inline_kernel
def _enlist_neighbours(board: Board, site: int, sites: Array, count: int) -> int:
    edge = peek(board.edges, site)
    for direction in range(8):
        neighbour = site + peek(board.strides, edge + direction)
        count = _enlist(board.marks, peek(board.flags, neighbour) & _LISTED, neighbour, sites, count)
    return count


@inline_kernel
def _unmark(marks: Bytes, mark: int, sites: Array, count: int) -> None:
    for place in range(count):
        site = peek(sites, place)
        poke(marks, site, peek(marks, site) & ~mark)


@inline_kernel
def _offer_to_stronger(board: Board, capacity: int, sites: Array, count: int, hosts: Array) -> int:
    """Have each cell among `sites` offer itself to its one strongest neighbour with room, if it has one."""
    listed = 0
    for place in range(count):
        anticipate(board, sites, place, count)
        if outgrows_caches(board):
            soon = upcoming(sites, place, count)
            carriers = around(board, soon, CARRYING)
            while carriers:
                prefetch(board.cells, peek(board.handles, beside(board, soon, lowest_bit(carriers))))
                carriers &= carriers - 1
        site = peek(sites, place)
        own = board.cells[board.handles[site]].contents if peek(board.flags, site) & CARRYING else 0
        carriers, most, strongest = around(board, site, CARRYING), own, 0
        while carriers:
            direction = lowest_bit(carriers)
            other = board.cells[board.handles[beside(board, site, direction)]]
            held = other.contents * (other.children < capacity)
            strongest = strongest * (held <= most) | (held >= most) << direction
            most = max(most, held)
            carriers &= carriers - 1
        if most > own:
            if strongest & (strongest - 1):
                note(board, TIED, site, NOWHERE, most)
            else:
                direction = lowest_bit(strongest)
                listed = offer(board.claims, beside(board, site, direction), direction, hosts, listed)
    return listed


@inline_kernel
def _accept(board: Board, rules: Any, stage: int, hosts: Array, count: int, stirs: int) -> tuple[int, int, int]:
    """Commit a wave. Returns how many were taken, how many may now offer as leaves, and how many sites are stirred."""
    state, cells, flags, marks = board.state[0], board.cells, board.flags, board.marks
    leaves, stirred, taken = board.lists[0], board.lists[1], board.lists[2]
    takes = candidates = 0
    for place in range(count):
        anticipate(board, hosts, place, count)
        if outgrows_caches(board):
            soon = upcoming(hosts, place, count)
            anticipate_offer(board, soon)
            prefetch(cells, cells[board.handles[soon]].last)
        site = peek(hosts, place)
        offers, host, compass = peek(board.claims, site), board.handles[site], compass_at(flags, site, state.turns)
        poke(board.claims, site, 0)
        room = min(rules.intake, rules.capacity - cells[host].children)
        if room > 0:
            poke(flags, site, peek(flags, site) | CARRYING)
            stirs = _enlist(marks, _STIRRED, site, stirred, stirs)
        while offers:
            direction = first_direction(offers, compass)
            source = beside(board, site, direction)
            offers ^= 1 << direction
            spare = max(0, rules.capacity - cells[host].children)
            note(board, SWALLOWED if room > 0 else REFUSED, source, site, stage if room > 0 else spare)
            if room > 0:
                child = board.handles[source]
                adopt(cells, host, child)
                cells[child].stamp = state.steps
                cells[child].unsettled += 1
                cells[host].unsettled += 1
                poke(taken, takes, source)
                takes += 1
                room -= 1
            elif spare:
                candidates = _enlist(marks, _LISTED, source, leaves, candidates)
    for place in range(takes):
        if outgrows_caches(board):
            anticipate(board, taken, place, takes)
            prefetch(cells, cells[board.handles[upcoming(taken, place, takes)]].host)
        site = peek(taken, place)
        stirs = _enlist(marks, _STIRRED * (peek(flags, site) & CARRYING != 0), site, stirred, stirs)
        _settle(cells, hide(board, site))
    for place in range(takes):
        candidates = _enlist_neighbours(board, peek(taken, place), leaves, candidates)
    _unmark(marks, _LISTED, leaves, candidates)
    return takes, candidates, stirs


@inline_kernel
def _settle(cells: Array, cell: int) -> None:
    """A host may be swallowed as it swallows, so its contents pass upward only once all its own intake is counted."""
    cells[cell].unsettled -= 1
    while cells[cell].host and not cells[cell].unsettled:
        include(cells, cells[cell].host, cell)
        cell = cells[cell].host
        cells[cell].unsettled -= 1


@separate_kernel
def ingest(board: Board, rules: Any) -> int:
    """Run waves until nobody is accepted or the limit is reached. Returns how many cells were swallowed."""
    state, marks = board.state[0], board.marks
    candidates, stirred, hosts = board.lists[0], board.lists[1], board.lists[3]
    count, stirs = list_leaves(board, candidates), list_having(state, board.flags, CARRYING, stirred)
    for place in range(stirs):
        poke(marks, peek(stirred, place), _STIRRED)
    stage, before = LEAF_WAVE, state.visible
    while state.waves < rules.wave_limit:
        if stage == LEAF_WAVE:
            offered = offer_leaves(board, candidates, count, rules.host_minimum, hosts)
        else:
            count = 0
            for place in range(stirs):
                count = _enlist_neighbours(board, peek(stirred, place), candidates, count)
            _unmark(marks, _LISTED, candidates, count)
            _unmark(marks, _STIRRED, stirred, stirs)
            offered, stirs = _offer_to_stronger(board, rules.capacity, candidates, count, hosts), 0
        takes, count, stirs = _accept(board, rules, stage, hosts, offered, stirs)
        if takes:
            end_wave(board, stage)
        elif stage == CONTENTS_WAVE:
            break
        stage = LEAF_WAVE if takes else CONTENTS_WAVE
    _unmark(marks, _STIRRED, stirred, stirs)
    end_phase(board, LEAF_WAVE)
    return int(before - state.visible)
