"""How a step reports what it does. Explanations come from the kernel that really steps, run on a copy of the world."""

from pondlife.automata.nesting.board import LANE, NOWHERE, OCCUPIED, Board
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import peek, seldom
from pondlife.kernels.vectors import load, store

# What is being recorded, if anything.
WATCHING = 1  # all that concerns one cell or one site
WALKING = 2  # the main events everywhere, and a picture after each wave

# Main events. Each happens from a site to another, and may have a value.
PICTURE = 0  # value: the stage that has just ended
SWALLOWED = 1  # into its host; value: the slot in Pocket Life, the stage in Nested Drift
RELEASED = 2  # from the host; value: the slot in Pocket Life, the attempt in Nested Drift
MOVED = 3  # a cell at the front of its cluster
BORN = 4  # from its parent
EXPIRED = 5  # value: how many cells the host loses
# Details, which only watching records.
JUDGED = 6  # by Life; value: the count, plus 16 if the rule leaves a cell there, plus 256 × the skipped directions
SPURNED = 7  # by a sole neighbour that has too few neighbours; value: how many
REFUSED = 8  # by a host; value: the room that it has left
TIED = 9  # between its strongest neighbours; value: their contents
CLAIMED = 10  # a site, whether empty or not; value: the older slots in Pocket Life
CONTESTED = 11  # a claim on an empty site
STOPPED = 12  # deploying with children left; value: one of the three reasons below
MEMBER = 13  # of the watched cell's cluster; value: its heading
VOTED = 14  # value: the cluster's direction
BLOCKED = 15  # a member of that cluster, by the wall, a cell or a rival claim
TRAVELLED = 16  # the watched cell, by one site

NO_SPACE, AT_LIMIT, ALL_CONTESTED = range(3)

# Stages.
LIFE, LEAF_WAVE, CONTENTS_WAVE, MOVEMENT, DEPLOYMENT, AGING = range(6)


@inline_kernel
def id_at(board: Board, site: int) -> int:
    return board.cells[peek(board.handles, site)].id if peek(board.flags, site) & OCCUPIED else 0


@kernel
def record(board: Board, kind: int, site: int, other_site: int, value: int) -> None:
    """Log an event with whoever is at its two sites just now. The count runs on when the log is full."""
    state = board.state[0]
    if state.events < len(board.events):
        event = board.events[state.events]
        event.kind, event.wave, event.value = kind, state.waves + 1, value
        event.site, event.id = site, id_at(board, site)
        event.other_site, event.other_id = other_site, id_at(board, other_site)
    state.events += 1


@inline_kernel
def note(board: Board, kind: int, site: int, other_site: int, value: int) -> None:
    """Log an event if it is wanted."""
    if seldom(board.state[0].recording):
        _record_if_wanted(board, kind, site, other_site, value)


@kernel
def _record_if_wanted(board: Board, kind: int, site: int, other_site: int, value: int) -> None:
    state = board.state[0]
    if state.recording == WALKING:
        wanted = kind < JUDGED
    else:
        wanted = (site == state.watched_site) | (id_at(board, site) == state.watched_id)
        wanted |= (other_site == state.watched_site) | (id_at(board, other_site) == state.watched_id)
    if wanted:
        record(board, kind, site, other_site, value)


@kernel
def _take_picture(board: Board, stage: int) -> None:
    state = board.state[0]
    record(board, PICTURE, NOWHERE, NOWHERE, stage)
    for start in range(0, len(board.flags), LANE):
        store(board.pictures, state.pictures * len(board.flags) + start, load(board.flags, start))
    state.pictures += 1


@inline_kernel
def end_wave(board: Board, stage: int) -> None:
    state = board.state[0]
    state.waves += 1
    if seldom(state.waves < state.pictured_waves):
        _take_picture(board, stage)


@inline_kernel
def end_phase(board: Board, stage: int) -> None:
    """A phase without waves gets one picture, and so do all the waves beyond `pictured_waves` together."""
    state = board.state[0]
    if seldom(state.recording == WALKING) and not 0 < state.waves < state.pictured_waves:
        _take_picture(board, stage)
    state.waves = 0
