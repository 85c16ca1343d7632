"""The rule of Rick Zhou's Game of Amoeba, stated once.

The lines compute on sliced numbers. Given integers, they forecast one cell; given the compiler's vectors, they write
the kernel.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from pondlife.automata.amoeba.sliced import Number, Truth, choose

EMPTY, BLUE_PLASM, BLUE_CORE, BLUE_MEMBRANE, RED_PLASM, RED_CORE, RED_MEMBRANE, VIRUS, WALL = range(9)
STATES = 9

PLASM, CORE, MEMBRANE = (BLUE_PLASM, RED_PLASM), (BLUE_CORE, RED_CORE), (BLUE_MEMBRANE, RED_MEMBRANE)


class Tally:
    """The neighbours of one living kind."""

    def __init__(self, blue: Number, red: Number, cell_is_red: Truth) -> None:
        self.blue, self.red, self.all = blue, red, blue + red
        self.own, self.enemy = choose(cell_is_red, red, blue), choose(cell_is_red, blue, red)
        self.some, self.none = self.all.some, ~self.all.some
        self.blue_leads, self.red_leads = blue > red, red > blue

    def leader(self, kind: tuple[int, int], tie: Number | int) -> Number:
        """`kind` in the colour that leads."""
        return choose(self.blue_leads, kind[0], choose(self.red_leads, kind[1], tie))


class Cell:
    """A cell's state, and how many of its eight neighbours are in each state."""

    def __init__(self, state: Number, counts: Sequence[Number]) -> None:
        self.state = state
        is_red = state >= RED_PLASM  # only ever asked of living cells
        self.plasm, self.cores, self.membranes = (
            Tally(counts[blue], counts[red], is_red) for blue, red in (PLASM, CORE, MEMBRANE)
        )
        self.viruses, self.walls = counts[VIRUS], counts[WALL]


@dataclass(frozen=True)
class Line:
    wording: str
    applies: Callable[[Cell], Truth]
    becomes: Callable[[Cell], Number | int]


@dataclass(frozen=True)
class Section:
    """The lines for one kind of cell. The first that applies decides, and the last always does."""

    title: str
    states: tuple[int, ...]
    lines: tuple[Line, ...]


def _always(cell: Cell) -> Truth:
    return -1


def _empty(cell: Cell) -> int:
    return EMPTY


def _same(cell: Cell) -> Number:
    return cell.state


def _leading_membrane(cell: Cell) -> Number:
    return cell.plasm.leader(MEMBRANE, tie=EMPTY)


_INFECTION = Line(
    "Beside a virus, it becomes a virus; or empty, if two or more walls touch it.",
    lambda cell: cell.viruses.some,
    lambda cell: choose(cell.walls >= 2, EMPTY, VIRUS),
)
_CORE_BIRTH = Line(
    "With exactly three cores, it becomes a core of the colour that has more of them.",
    lambda cell: cell.cores.all == 3,
    lambda cell: choose(cell.cores.red >= 2, RED_CORE, BLUE_CORE),
)
_ELSE_STAYS = Line("Otherwise it stays as it is.", _always, _same)
_ELSE_EMPTIES = Line("Otherwise it becomes empty.", _always, _empty)

_EMPTY_LINES = (
    _CORE_BIRTH,
    Line("With no plasm, it stays empty.", lambda cell: cell.plasm.none, _empty),
    Line(
        "With no cores, and a membrane of the colour that has more plasm, it becomes such a membrane.",
        lambda cell: (
            cell.cores.none
            & ((cell.plasm.blue_leads & cell.membranes.blue.some) | (cell.plasm.red_leads & cell.membranes.red.some))
        ),
        _leading_membrane,
    ),
    Line(
        "With no cores or membranes, and either seven plasm or unequal plasm of both colours, "
        "it becomes a membrane of the colour that has more plasm.",
        lambda cell: (
            cell.cores.none
            & cell.membranes.none
            & (cell.plasm.blue_leads | cell.plasm.red_leads)
            & ((cell.plasm.all == 7) | (cell.plasm.blue.some & cell.plasm.red.some))
        ),
        _leading_membrane,
    ),
    Line("Beside a wall and no cores, it stays empty.", lambda cell: cell.cores.none & cell.walls.some, _empty),
    Line(
        "With exactly three plasm, or with one or two cores, it becomes plasm of the colour that has more cores, "
        "or failing that more plasm. If both are tied, it stays empty.",
        lambda cell: (cell.plasm.all == 3) | (cell.cores.some & ~(cell.cores.all >= 3)),
        lambda cell: cell.cores.leader(PLASM, tie=cell.plasm.leader(PLASM, tie=EMPTY)),
    ),
    Line("Otherwise it stays empty.", _always, _empty),
)
_PLASM_LINES = (
    _INFECTION,
    _CORE_BIRTH,
    Line(
        "With four or more cores, two or more enemy cores, an enemy membrane, or no plasm of its own colour, "
        "it becomes empty.",
        lambda cell: (cell.cores.all >= 4) | (cell.cores.enemy >= 2) | cell.membranes.enemy.some | ~cell.plasm.own.some,
        _empty,
    ),
    Line(
        "With exactly two plasm, at least one core, and five cores and walls in all, it becomes empty.",
        lambda cell: (cell.plasm.all == 2) & cell.cores.some & (cell.cores.all + cell.walls == 5),
        _empty,
    ),
    _ELSE_STAYS,
)
_CORE_LINES = (
    _INFECTION,
    Line(
        "With more plasm of its own colour than of the enemy's, it stays as it is.",
        lambda cell: cell.plasm.own > cell.plasm.enemy,
        _same,
    ),
    _ELSE_EMPTIES,
)
_MEMBRANE_LINES = (
    _INFECTION,
    Line(
        "With exactly six enemy plasm and exactly one of its own colour, it becomes a virus.",
        lambda cell: (cell.plasm.enemy == 6) & (cell.plasm.own == 1),
        lambda cell: VIRUS,
    ),
    Line("With two or more cores, it becomes empty.", lambda cell: cell.cores.all >= 2, _empty),
    _ELSE_STAYS,
)
_VIRUS_LINES = (
    Line(
        "With two or more walls, five or more viruses, or any plasm, core or membrane, it stays as it is.",
        lambda cell: (cell.walls >= 2) | (cell.viruses >= 5) | cell.plasm.some | cell.cores.some | cell.membranes.some,
        _same,
    ),
    _ELSE_EMPTIES,
)

RULE = (
    Section("Empty", (EMPTY,), _EMPTY_LINES),
    Section("Plasm", PLASM, _PLASM_LINES),
    Section("Core", CORE, _CORE_LINES),
    Section("Membrane", MEMBRANE, _MEMBRANE_LINES),
    Section("Virus", (VIRUS,), _VIRUS_LINES),
    Section("Wall", (WALL,), (Line("It never changes.", _always, _same),)),
)


def next_state(cell: Cell) -> Number:
    """The rule for any number of cells at once, without a branch."""
    state = Number.of(EMPTY)
    for section in RULE:
        outcome = Number.of(EMPTY)
        for line in reversed(section.lines):
            outcome = choose(line.applies(cell), line.becomes(cell), outcome)
        state = choose(reduce(or_, (cell.state == member for member in section.states)), outcome, state)
    return state


def deciding_line(state: int, counts: Sequence[int]) -> tuple[Section, int, int]:
    """For one cell: its section, the index of the line that applies, and its next state."""
    cell = Cell(Number.of(state), [Number.of(count) for count in counts])
    section = next(section for section in RULE if state in section.states)
    index = next(index for index, line in enumerate(section.lines) if line.applies(cell))
    return section, index, int(section.lines[index].becomes(cell))
