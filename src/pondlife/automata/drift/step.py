"""One step of Nested Drift: clocks, ingestion, movement, deployment, aging, rotation."""

from pondlife.automata.drift.aging import expire, list_births
from pondlife.automata.drift.deployment import deploy
from pondlife.automata.drift.ingestion import ingest
from pondlife.automata.drift.movement import move
from pondlife.automata.nesting.board import ARRIVED, OCCUPIED, VIOLET, Board
from pondlife.automata.nesting.compass import HEADING
from pondlife.automata.nesting.evidence import AGING, end_phase
from pondlife.automata.nesting.forest import WORK_PER_CALL, create
from pondlife.automata.nesting.sites import clear_everywhere
from pondlife.kernels.jit import kernel
from pondlife.system.arrays import Array

_WORK_PER_SWALLOW = 8


@kernel
def advance(board: Board, settings: Array, limit: int) -> int:
    """Take up to `limit` steps. If even the first may need more spare records, take none and return how many."""
    state, rules, born, work = board.state[0], settings[0], board.lists[0], 0
    for step in range(limit):
        # A birth needs a parent of its own and an empty site.
        most_births: int = rules.aging * min(len(board.cells) - state.spare, state.width * state.height // 2)
        if most_births > state.spare:
            return 0 if step else most_births
        state.steps += 1
        clear_everywhere(board.flags, ARRIVED | VIOLET)
        state.ingestions = ingest(board, rules)
        work += _WORK_PER_SWALLOW * state.ingestions + move(board, rules)
        births, visible, spare = 0, state.visible, state.spare
        deploy(board, rules)
        if rules.aging:
            work += expire(board, rules)
            births = list_births(board, rules, born)
        state.releases, state.expiries, state.births = state.visible - visible, state.spare - spare, births
        state.turns = (state.turns + rules.stride) & HEADING
        create(board, born, births, OCCUPIED | VIOLET)  # after the rotation, which newborns sit out
        end_phase(board, AGING)
        work += state.visible + len(board.flags) // 16
        if work > WORK_PER_CALL:
            break
    return 0
