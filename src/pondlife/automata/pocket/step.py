"""One step of Pocket Life: Life, ingestion, deployment."""

from typing import Any

import numpy as np

from pondlife.automata.nesting.board import (
    ARRIVED,
    CARRYING,
    CELL_FIELDS,
    COMPASS_SHIFT,
    LANE,
    NOWHERE,
    OCCUPIED,
    VIOLET,
    Board,
)
from pondlife.automata.nesting.compass import ANTICLOCKWISE, HEADING
from pondlife.automata.nesting.evidence import (
    CLAIMED,
    DEPLOYMENT,
    JUDGED,
    LEAF_WAVE,
    LIFE,
    REFUSED,
    RELEASED,
    SWALLOWED,
    end_phase,
    note,
)
from pondlife.automata.nesting.forest import (
    WORK_PER_CALL,
    anticipate,
    anticipate_offer,
    create,
    free_contents,
    hide,
    offer_leaves,
    outgrows_caches,
    remove,
    show,
    upcoming,
)
from pondlife.automata.nesting.sites import (
    around,
    beside,
    clear_everywhere,
    contest,
    first_direction,
    having,
    list_bits,
    list_having,
    list_leaves,
    neighbour_counts,
    set_margin,
    span,
)
from pondlife.kernels.jit import inline_kernel, kernel, separate_kernel
from pondlife.kernels.native import count_bits, lowest_bit, peek, poke, prefetch
from pondlife.kernels.vectors import load, nonzero_bytes
from pondlife.system.arrays import Array

#: A cell's `stamp` is the step at which its timer reaches 0, and its children are linked in the order of their slots.
CELL = np.dtype(
    [
        *CELL_FIELDS,
        ("parent", "i8"),  # the identity that last deployed it; 0 for none
        ("slots", "u1"),  # a bit for each full one
        ("fresh", "u1"),  # those filled during this step
        ("compass", "u1"),  # while hidden
    ],
    align=True,
)
RULES = np.dtype(
    [(name, "i8") for name in ("birth", "survival", "neutral", "neutral_for_everyone", "neutral_turns", "immunity")]
)
LISTS = 4

#: The deployment marker. Pocket Life has no use for a sense, so it takes that bit of a site's flags.
MARKED = ANTICLOCKWISE << COMPASS_SHIFT

_ALL_SLOTS = 0xFF
_HOST_MINIMUM = 2  # which keeps the two halves of an isolated pair apart


@inline_kernel
def _among(counts: int, ones: int, twos: int, fours: int, eights: int) -> int:
    """Which of 64 sites have a neighbour count whose bit is set in `counts`."""
    found = eights & -(counts >> 8)
    for count in range(8):
        differs = (ones ^ -(count & 1)) | (twos ^ -(count >> 1 & 1)) | (fours ^ -(count >> 2)) | eights
        found |= ~differs & -(counts >> count & 1)
    return found


@inline_kernel
def _deployed_by(board: Board, site: int) -> int:
    """The directions of the neutral neighbours whose parent is the cell at `site`."""
    neutral, found = around(board, site, VIOLET), 0
    while neutral:
        direction = lowest_bit(neutral)
        child = board.cells[board.handles[beside(board, site, direction)]]
        found |= (child.parent == board.cells[board.handles[site]].id) << direction
        neutral &= neutral - 1
    return found


@separate_kernel
def _judge(board: Board, rules: Any) -> tuple[int, int, int]:
    """List the sites of births, of deaths without contents, and of deaths with them. Changes nothing."""
    state, flags = board.state[0], board.flags
    born, dead, dead_carriers = board.lists[0], board.lists[1], board.lists[2]
    births = deaths = carrier_deaths = 0
    birth, survival, immunity, watched = rules.birth, rules.survival, MARKED * rules.immunity, state.watched_site
    skipping = OCCUPIED * (rules.neutral & rules.neutral_for_everyone)
    parents_only = rules.neutral and not rules.neutral_for_everyone
    first, end, pitch = span(state)
    set_margin(state, flags, mirrored=True)
    for start in range(first, end, LANE):
        here, inside = load(flags, start), nonzero_bytes(load(board.edges, start))
        alive = having(here, OCCUPIED) & inside
        digits = neighbour_counts(flags, start, pitch, skipping)
        ones, twos = having(digits[0], OCCUPIED), having(digits[1], OCCUPIED)
        fours, eights = having(digits[2], OCCUPIED), having(digits[3], OCCUPIED)
        recount = alive & having(digits[0] | digits[1] | digits[2] | digits[3], VIOLET) if parents_only else 0
        while recount:  # subtract a parent's own neutral children from its count, one at a time
            bit = recount & -recount
            for _ in range(count_bits(_deployed_by(board, start + lowest_bit(bit)))):
                ones ^= bit
                twos ^= bit & ones
                fours ^= bit & ones & twos
                eights &= ~bit
            recount ^= bit
        lives = inside & ~alive & _among(birth, ones, twos, fours, eights)
        lives |= alive & _among(survival, ones, twos, fours, eights)
        if start <= watched < start + LANE:
            at = watched - start
            count = (ones >> at & 1) | (twos >> at & 1) << 1 | (fours >> at & 1) << 2 | (eights >> at & 1) << 3
            skipped = around(board, watched, VIOLET) if skipping else 0
            if parents_only and alive >> at & 1:
                skipped = _deployed_by(board, watched)
            note(board, JUDGED, watched, NOWHERE, count | (lives >> at & 1) << 4 | skipped << 8)
        dies, carrying = alive & ~lives & ~having(here, immunity), having(here, CARRYING)
        births = list_bits(lives & ~alive, start, born, births)
        deaths = list_bits(dies & ~carrying, start, dead, deaths)
        carrier_deaths = list_bits(dies & carrying, start, dead_carriers, carrier_deaths)
    set_margin(state, flags, mirrored=False)
    return births, deaths, carrier_deaths


@inline_kernel
def _commit_life(board: Board, births: int, deaths: int, carrier_deaths: int) -> None:
    state, flags, neutral = board.state[0], board.flags, board.lists[3]
    remove(board, board.lists[2], carrier_deaths)
    free_contents(board, state.spare - carrier_deaths)
    remove(board, board.lists[1], deaths)
    clear_everywhere(flags, ARRIVED | MARKED)
    now = state.steps
    count = list_having(state, flags, VIOLET, neutral)
    for place in range(count):
        anticipate(board, neutral, place, count)
        site = peek(neutral, place)
        poke(flags, site, peek(flags, site) ^ VIOLET * (board.cells[board.handles[site]].stamp <= now))
    create(board, board.lists[0], births, OCCUPIED)


@inline_kernel
def _link_before(cells: Array, host: Any, slot: int) -> Any:
    """The child in the last full slot below `slot`; 0 if there is none."""
    before, child = np.uint32(0), host.first
    for _ in range(count_bits(host.slots & ((1 << slot) - 1))):
        before, child = child, cells[child].next
    return before


@separate_kernel
def _ingest(board: Board) -> None:
    """A host has two neighbours or more, so no host is swallowed, and one pass can commit every intake."""
    cells, leaves, hosts = board.cells, board.lists[0], board.lists[1]
    count = offer_leaves(board, leaves, list_leaves(board, leaves), _HOST_MINIMUM, hosts)
    for place in range(count):
        anticipate(board, hosts, place, count)
        if outgrows_caches(board):
            soon = upcoming(hosts, place, count)
            anticipate_offer(board, soon)
            prefetch(cells, cells[board.handles[soon]].first)
        site = peek(hosts, place)
        offers, flags, host = peek(board.claims, site), peek(board.flags, site), cells[board.handles[site]]
        poke(board.claims, site, 0)
        poke(board.flags, site, flags | CARRYING)
        while offers:
            direction = first_direction(offers, flags >> COMPASS_SHIFT & HEADING)
            source = beside(board, site, direction)
            offers ^= 1 << direction
            slot = lowest_bit(host.slots ^ _ALL_SLOTS)
            note(board, REFUSED if host.slots == _ALL_SLOTS else SWALLOWED, source, site, slot)
            if host.slots != _ALL_SLOTS:
                child, before = hide(board, source), _link_before(cells, host, slot)
                if before:
                    cells[child].next, cells[before].next = cells[before].next, child
                else:
                    cells[child].next, host.first = host.first, child
                host.slots |= 1 << slot
                host.fresh |= 1 << slot


@separate_kernel
def _deploy(board: Board, rules: Any) -> None:
    state, cells, flags = board.state[0], board.cells, board.flags
    hosts, targets, reserves = board.lists[0], board.lists[1], board.lists[2]
    claims, count = 0, list_having(state, flags, CARRYING, hosts)
    for place in range(count):
        anticipate(board, hosts, place, count)
        site = peek(hosts, place)
        host, target = cells[board.handles[site]], beside(board, site, peek(flags, site) >> COMPASS_SHIFT)
        older: Any = np.int64(host.slots ^ host.fresh)
        host.fresh = 0
        note(board, CLAIMED, site, target, older)
        poke(hosts, claims, site)
        poke(targets, claims, target)
        poke(reserves, claims, older)
        claims += (older != 0) & (peek(flags, target) == 0)
    contest(board.claims, targets, claims)
    expiry, arrival = state.steps + rules.neutral_turns, ARRIVED | VIOLET * (rules.neutral_turns > 0)
    for place in range(claims):
        anticipate(board, hosts, place, claims)
        prefetch(cells, cells[board.handles[upcoming(hosts, place, claims)]].first)
        site, target, slot = peek(hosts, place), peek(targets, place), lowest_bit(peek(reserves, place))
        if target != NOWHERE:
            host = cells[board.handles[site]]
            before = _link_before(cells, host, slot)
            child = cells[before].next if before else host.first
            if before:
                cells[before].next = cells[child].next
            else:
                host.first = cells[child].next
            host.slots ^= 1 << slot
            cells[child].stamp, cells[child].parent = expiry, host.id
            poke(flags, site, (peek(flags, site) | MARKED) ^ CARRYING * (host.slots == 0))
            show(board, child, target, arrival)
            note(board, RELEASED, site, target, slot)


@kernel
def advance(board: Board, rules: Array, limit: int) -> int:
    """Take up to `limit` steps. If even the first needs more spare records, take none and return how many."""
    state, work = board.state[0], 0
    for step in range(limit):
        births, deaths, carrier_deaths = _judge(board, rules[0])
        if births > state.spare:
            return 0 if step else births
        state.steps += 1
        state.births, state.deaths, spare = births, deaths + carrier_deaths, state.spare
        _commit_life(board, births, deaths, carrier_deaths)
        state.expiries, visible = state.spare - spare + births - state.deaths, state.visible
        end_phase(board, LIFE)
        _ingest(board)
        state.ingestions, visible = visible - state.visible, state.visible
        end_phase(board, LEAF_WAVE)
        _deploy(board, rules[0])
        state.releases = state.visible - visible
        end_phase(board, DEPLOYMENT)
        work += state.visible + births + len(board.flags) // 16
        if work > WORK_PER_CALL:
            break
    return 0
