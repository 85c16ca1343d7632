"""The @TABLE section of a rule file: transitions, of which the first that matches decides."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from pondlife.core.space import Point
from pondlife.rules.family import MOST_STATES
from pondlife.rules.tables.diagram import CENTRE, UNDECIDED, Builder, Diagram
from pondlife.system.errors import PondlifeError, quote, unknown

MOST_TRANSITIONS = 50_000
PERMUTE = "permute"

#: The neighbours in the order that a transition lists them: clockwise from the north.
NEIGHBOURHOODS: dict[str, tuple[Point, ...]] = {
    "vonNeumann": ((0, -1), (1, 0), (0, 1), (-1, 0)),
    "Moore": ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)),
    "hexagonal": ((0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)),
    "oneDimensional": ((-1, 0), (1, 0)),
}
_SYMMETRIES = {
    "vonNeumann": ("rotate4", "rotate4reflect", "reflect_horizontal"),
    "Moore": ("rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"),
    "hexagonal": ("rotate2", "rotate3", "rotate6", "rotate6reflect"),
    "oneDimensional": ("reflect",),
}
_HEADINGS = ("n_states", "neighborhood", "symmetries")

#: What the neighbours that are not yet looked at must be: for each, a bit for every state that it may have.
Wanted = tuple[int, ...]


@dataclass(frozen=True)
class Transition:
    text: str
    comment: str
    entries: tuple[str | int, ...]  # cell, neighbours, next state: each a set of states as bits, or a bound variable
    bound: dict[str, int]  # the variables that appear twice, and so stand for one state throughout

    @property
    def variant_count(self) -> int:
        return math.prod(states.bit_count() for states in self.bound.values())

    def variants(self) -> Iterator[tuple[int, Wanted, int]]:
        """For each choice of the bound variables: the cell's states, the neighbours', and the next state."""
        for choice in product(*map(_members, self.bound.values())):
            chosen = {name: 1 << state for name, state in zip(self.bound, choice, strict=True)}
            own, *around, result = (chosen[entry] if isinstance(entry, str) else entry for entry in self.entries)
            yield own, tuple(around), result.bit_length() - 1


@dataclass(frozen=True)
class Table:
    states: int
    neighbourhood: str
    symmetries: str
    transitions: tuple[Transition, ...]

    @property
    def offsets(self) -> tuple[Point, ...]:
        return NEIGHBOURHOODS[self.neighbourhood]

    def arrangements(self, wanted: Wanted) -> frozenset[Wanted]:
        """Every way round that a transition applies. Under `permute` one stands for all."""
        if self.symmetries == PERMUTE:
            return frozenset([tuple(sorted(wanted))])
        return frozenset(tuple(wanted[at] for at in order) for order in _orders(self.symmetries, len(wanted)))

    def _steps(self, ways: frozenset[Wanted]) -> Iterator[tuple[int, Wanted]]:
        """The states that the next neighbour may have, each with what is then wanted of the rest."""
        for wanted in ways:
            for at in map(wanted.index, set(wanted)) if self.symmetries == PERMUTE else (0,):
                yield wanted[at], wanted[:at] + wanted[at + 1 :]

    def deciding(self, own: int, around: Sequence[int]) -> int | None:
        """The index of the first transition that matches."""
        for index, transition in enumerate(self.transitions):
            for centre, wanted, _ in transition.variants():
                ways = self.arrangements(wanted) if centre >> own & 1 else frozenset()
                for state in around if ways else ():
                    ways = frozenset(rest for allowed, rest in self._steps(ways) if allowed >> state & 1)
                if ways:
                    return index
        return None

    def diagram(self) -> Diagram:
        builder, states = Builder(self.states), range(self.states)
        builder.spend(sum(transition.variant_count for transition in self.transitions))
        members = cache(_members)

        @cache
        def matching(ways: frozenset[Wanted], result: int) -> int:
            if () in ways:
                return result
            builder.spend(len(ways))
            steps, alike = list(self._steps(ways)), [(1 << self.states) - 1]
            for allowed in {allowed for allowed, _ in steps}:
                alike = [part for group in alike for part in (group & allowed, group & ~allowed) if part]
            branches = [UNDECIDED] * self.states
            for group in alike:
                if following := frozenset(rest for allowed, rest in steps if allowed & group):
                    node = matching(following, result)
                    for state in members(group):
                        branches[state] = node
            return builder.node(tuple(branches))

        candidates: list[list[int]] = [[] for _ in states]
        for transition in self.transitions:
            for centre, wanted, result in transition.variants():
                node = matching(self.arrangements(wanted), result)
                for own in members(centre):
                    candidates[own].append(node)
        root = builder.node(tuple(builder.first_of([*dict.fromkeys(candidates[own]), own]) for own in states))
        return builder.diagram(root, (CENTRE, *self.offsets))


def _members(bits: int) -> list[int]:
    return [state for state in range(bits.bit_length()) if bits >> state & 1]


@cache
def _orders(symmetries: str, neighbours: int) -> list[list[int]]:
    turns = int(re.sub(r"\D", "", symmetries) or 1)
    ring = range(neighbours)
    orders = [[(at + turn) % neighbours for at in ring] for turn in ring[:: neighbours // turns]]
    mirror = [1, 0] if neighbours == 2 else [-at % neighbours for at in ring]
    return orders + [[order[at] for at in mirror] for order in orders if "reflect" in symmetries]


def read_table(lines: Sequence[tuple[int, str]]) -> Table:
    """The table in a section's numbered lines."""
    reader = _Reader()
    for number, line in lines:
        try:
            reader.read(line)
        except PondlifeError as error:
            raise PondlifeError(f"Line {number}, {quote(line.strip())}: {error}") from None
    reader.check_headings()
    return Table(reader.states, reader.neighbourhood, reader.symmetries, tuple(reader.transitions))


class _Reader:
    def __init__(self) -> None:
        self.states, self.neighbourhood, self.symmetries = 0, "", ""
        self.transitions: list[Transition] = []
        self._variables: dict[str, int] = {}
        self._remark = ""  # the comment above the present run of transitions

    def read(self, line: str) -> None:
        text, _, comment = (part.strip() for part in line.partition("#"))
        heading, colon, value = (part.strip() for part in text.partition(":"))
        if not text:
            self._remark = comment.strip("# ") if re.search(r"[^\W\d]{3}", comment) else ""
        elif colon:
            self._read_heading(heading.lower().replace("bour", "bor"), value)
        elif re.match(r"var\s", text):
            self.check_headings()
            name, *items = re.findall(r"[^\s={},]+", text[3:]) or [""]
            if not items:
                raise PondlifeError("A variable is declared like var a={0,1,2}.")
            states = 0
            for item in items:
                states |= self._states_in(item)
            self._variables[name], self._remark = states, ""
        else:
            self.check_headings()
            self._read_transition(text, comment or self._remark)

    def check_headings(self) -> None:
        for heading, value in zip(_HEADINGS, (self.states, self.neighbourhood, self.symmetries), strict=True):
            if not value:
                raise PondlifeError(f"The table must give its {heading}: before any variable or transition.")

    def _read_heading(self, heading: str, value: str) -> None:
        if heading not in _HEADINGS:
            raise unknown("heading", heading, _HEADINGS)
        if self.transitions or (self._variables and heading != "symmetries"):
            raise PondlifeError(f"A table has one {heading}:, which comes before its variables and transitions.")
        if heading == "n_states":
            self.states, self._remark = read_states(value), ""
        elif heading == "neighborhood":
            self.neighbourhood, self.symmetries = _chosen("neighborhood", value, tuple(NEIGHBOURHOODS)), ""
        elif not self.neighbourhood:
            raise PondlifeError("The table must give its neighborhood: before its symmetries.")
        else:
            choices = ("none", *_SYMMETRIES[self.neighbourhood], PERMUTE)
            self.symmetries, self._remark = _chosen(f"{self.neighbourhood} symmetry", value, choices), ""

    def _states_in(self, item: str) -> int:
        if item in self._variables:
            return self._variables[item]
        if not re.fullmatch(r"[0-9]{1,9}", item):
            raise PondlifeError(f"{quote(item)} is neither a state nor a variable declared above.")
        if int(item) >= self.states:
            raise PondlifeError(f"There is no state {item}: the states are 0 to {self.states - 1}.")
        return 1 << int(item)

    def _read_transition(self, text: str, comment: str) -> None:
        if len(self.transitions) == MOST_TRANSITIONS:
            raise PondlifeError(f"A table may have {MOST_TRANSITIONS:,} transitions.")
        length = len(NEIGHBOURHOODS[self.neighbourhood]) + 2
        items = re.findall(r"[^\s,]+", text)
        # As in Golly, single digits need no commas, and whatever follows the last entry is ignored.
        items = (list(items[0]) if "," not in text and len(items[0]) >= length else items)[:length]
        if len(items) < length:
            raise PondlifeError(
                f"A {self.neighbourhood} transition has {length} entries: the cell, its neighbours and its next state."
            )
        repeated = (item for item, count in Counter(items).items() if count > 1)
        bound = {name: self._variables[name] for name in repeated if name in self._variables}
        if items[-1] not in bound and self._states_in(items[-1]).bit_count() > 1:
            raise PondlifeError(f"The next state is {items[-1]}, so that variable must also appear before it.")
        entries = tuple(item if item in bound else self._states_in(item) for item in items)
        self.transitions.append(Transition(text, comment, entries, bound))


def read_states(value: str) -> int:
    if not re.fullmatch(r"[0-9]{1,3}", value) or not 2 <= int(value) <= MOST_STATES:
        raise PondlifeError(f"A rule has from 2 to {MOST_STATES} states, not {quote(value)}.")
    return int(value)


def _chosen(what: str, value: str, choices: tuple[str, ...]) -> str:
    for choice in choices:
        if choice.lower() == value.lower():
            return choice
    raise unknown(what, value, choices)
