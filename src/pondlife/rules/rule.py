"""Rules of range 1 that decide on birth and survival, and the neighbourhoods that they may look at."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from random import Random
from typing import ClassVar, NamedTuple, Self

from pondlife.core.cells.symmetry import Group
from pondlife.core.space import Point, Space
from pondlife.rules.family import AnyRule, Verdict
from pondlife.system.errors import PondlifeError
from pondlife.system.words import counted, listed

MOORE = ""
SWAPPED = "swapped"  # the word after a rule that is `swapped`
_TOGETHER = "All sites change together."


class Neighbourhood(NamedTuple):
    title: str
    offsets: tuple[Point, ...]  # x, y[, z]


def _around(dimensions: int, *axes_moved: int) -> tuple[Point, ...]:
    offsets = (offset[::-1] for offset in product((-1, 0, 1), repeat=dimensions))
    return tuple(offset for offset in offsets if sum(map(abs, offset)) in axes_moved)


#: By dimensions, then by the letter that ends a rule.
NEIGHBOURHOODS = {
    2: {
        MOORE: Neighbourhood("Moore", _around(2, 1, 2)),
        "V": Neighbourhood("von Neumann", _around(2, 1)),
        "H": Neighbourhood("hexagonal", tuple((x, y) for x, y in _around(2, 1, 2) if x != -y)),
    },
    3: {
        MOORE: Neighbourhood("Moore", _around(3, 1, 2, 3)),
        "F": Neighbourhood("face", _around(3, 1)),
        "C": Neighbourhood("corner", _around(3, 3)),
        "E": Neighbourhood("edge", _around(3, 2)),
        "H": Neighbourhood("hexahedral", _around(3, 1) + tuple(at for at in _around(3, 2) if sum(at) == 0)),
    },
}


def mask_of(counts: Iterable[int]) -> int:
    return sum(1 << count for count in set(counts))


def counts_of(mask: int) -> list[int]:
    return [count for count in range(mask.bit_length()) if mask >> count & 1]


def reads_two_ways(digits: str, largest: int) -> bool:
    """Whether, in a 3D rule without commas, `digits` could be one count or a packed pair, as 23 could."""
    return len(digits) == 2 and digits[0] != digits[1] and 10 <= int(digits) <= largest


@dataclass(frozen=True)
class TwoStateRule(AnyRule):
    """A rule of range 1 that sorts what a cell can see into numbered cases, from no neighbour alive to all of them.

    Bit n of `birth` or `survival` is set if case n gives birth, or lets a cell survive. Swapping live and dead
    neighbours reverses the order of the cases.

    Under B0, Golly keeps the background dead by showing some generations swapped. We follow it wherever 2D space is
    unbounded, and in a finite world if the rule is `swapped`, as those from files are.
    """

    dimensions: int = field()
    birth: int
    survival: int
    neighbourhood: str = MOORE
    swapped: bool = False

    @property
    @abstractmethod
    def cases(self) -> int: ...

    @abstractmethod
    def case_of(self, around: Sequence[int]) -> int: ...

    @abstractmethod
    def lists(self) -> tuple[str, str]:
        """What follows B, and what follows S."""

    @abstractmethod
    def grounds(self, alive: bool, case: int) -> tuple[str, str, dict[str, object]]:
        """For a verdict: what matters besides the count, what the rule says of that case, and facts."""

    @abstractmethod
    def clauses(self) -> list[str]:
        """The sentences of its composition that also hold for an extension of it."""

    @abstractmethod
    def redrawn(self, part: str, counts: Sequence[int], random: Random) -> "TwoStateRule": ...

    @property
    def offsets(self) -> tuple[Point, ...]:
        return NEIGHBOURHOODS[self.dimensions][self.neighbourhood].offsets

    # Spellings

    def __str__(self) -> str:
        return self.spelling() + (f" {SWAPPED}" if self.swapped and self.birth & 1 else "")

    @property
    def exported(self) -> str:
        return self.gollys_spelling()

    def spelling(self, states: int = 2) -> str:
        """Such as "B3/S23", or with more `states` "B2/S345/4"."""
        birth, survival = self.lists()
        return f"B{birth}/S{survival}{f'/{states}' * (states > 2)}{self.neighbourhood}"

    def gollys_spelling(self, states: int = 2) -> str:
        """Golly has no Generations in 3D, so those are spelt for Softology's programs where they can be."""
        birth, survival = self.lists()
        if self.dimensions == 2:
            return f"{survival}/{birth}/{states}{self.neighbourhood}" if states > 2 else self.spelling()
        lists = f"{survival.rstrip(',')}/{birth.rstrip(',')}"
        if states == 2:
            return f"3D{lists}{self.neighbourhood}"
        letter = {MOORE: "M", "F": "N"}.get(self.neighbourhood)
        return f"{lists}/{states}/{letter}" if letter else self.spelling(states)

    # What it does

    def lives(self, alive: bool, case: int) -> bool:
        return bool((self.survival if alive else self.birth) >> case & 1)

    def next_state(self, own: int, around: Sequence[int]) -> int:
        return int(self.lives(bool(own), self.case_of(around)))

    def verdict(self, own: int, around: Sequence[int]) -> Verdict:
        live = [index for index, state in enumerate(around) if state]
        lying, reason, facts = self.grounds(bool(own), self.case_of(around))
        outcome = ("stays empty", "is born", "dies", "survives")[2 * own + self.next_state(own, around)]
        subject, clause = ("live cell", "survival") if own else ("empty site", "birth")
        sentences = [
            f"This {subject} has {counted(len(live), 'live neighbour')} out of {len(around)}{lying}.",
            f"{reason}, so {'a cell' if outcome == 'is born' else 'it'} {outcome}.",
        ]
        return Verdict(sentences, live, {"count": len(live), "clause": clause, "outcome": outcome, **facts})

    def composition(self) -> list[str]:
        return [*self.clauses(), _TOGETHER]

    @staticmethod
    def outcomes(birth: Sequence[object], survival: Sequence[object], when: str) -> list[str]:
        return [
            f"An empty site comes alive {when} {listed(birth, 'or')}." if birth else "No cell is ever born.",
            f"A live cell survives {when} {listed(survival, 'or')}, and otherwise dies."
            if survival
            else "Every live cell dies.",
        ]

    # B0

    @property
    def survives_crowding(self) -> bool:
        """Whether a cell survives with all its neighbours alive, so that a full background stays full."""
        return self.lives(True, self.cases - 1)

    def in_gollys_convention(self) -> Self:
        """The rule that Golly means by this spelling, which differs only under B0."""
        return replace(self, swapped=bool(self.birth & 1))

    def swaps_at(self, generation: int) -> bool:
        """Whether Golly shows `generation` with live and dead swapped."""
        return bool(self.birth & 1) and (self.survives_crowding or generation % 2 == 1)

    def _runs_as_written(self, space: Space) -> bool:
        return not self.birth & 1 or (space.finite and not self.swapped)

    def shown(self, space: Space, generation: int) -> Self:
        if self._runs_as_written(space):
            return self
        birth, survival = self.birth, self.survival
        if self.swaps_at(generation):  # birth then trades places with survival
            birth, survival = (mask_of(self.cases - 1 - case for case in counts_of(it)) for it in (survival, birth))
        every = (1 << self.cases) - 1 if self.swaps_at(generation + 1) else 0
        return replace(self, birth=birth ^ every, survival=survival ^ every, swapped=False)

    def review(self, space: Space) -> list[str]:
        if self._runs_as_written(space):
            return []
        if self.dimensions == 3:
            raise _fills_space(self)
        shown = "every generation is" if self.survives_crowding else "odd generations are"
        return [
            f"{self.spelling()} has B0, which fills empty space. As in Golly, {shown} shown with live and dead swapped."
        ]


@dataclass(frozen=True)
class Rule(TwoStateRule):
    """A birth/survival rule, whose cases are the counts of live neighbours."""

    family = "Birth/survival"

    @property
    def cases(self) -> int:
        return len(self.offsets) + 1

    def case_of(self, around: Sequence[int]) -> int:
        return sum(around)

    @property
    def birth_counts(self) -> list[int]:
        return counts_of(self.birth)

    @property
    def survival_counts(self) -> list[int]:
        return counts_of(self.survival)

    def lies_between(self, smallest: "Rule", largest: "Rule") -> bool:
        """Whether it has every count of `smallest`, and none that `largest` lacks."""
        lacking = smallest.birth & ~self.birth or smallest.survival & ~self.survival
        surplus = self.birth & ~largest.birth or self.survival & ~largest.survival
        return not lacking and not surplus and self.neighbourhood == smallest.neighbourhood

    def lists(self) -> tuple[str, str]:
        """Digits in 2D. In 3D there are commas, even after a lone count such as 23 that would read two ways."""
        separator = "," if self.dimensions == 3 else ""
        birth, survival = (separator.join(map(str, counts)) for counts in (self.birth_counts, self.survival_counts))
        if self.dimensions == 3 and "," not in birth + survival:
            if reads_two_ways(survival, len(self.offsets)):
                survival += ","
            elif reads_two_ways(birth, len(self.offsets)):
                birth += ","
        return birth, survival

    def grounds(self, alive: bool, case: int) -> tuple[str, str, dict[str, object]]:
        clause, counts = ("survival", self.survival_counts) if alive else ("birth", self.birth_counts)
        needs = f"{clause} needs {listed(counts, 'or')}" if counts else f"no count gives {clause}"
        return "", f"In {self}, {needs}", {}

    def clauses(self) -> list[str]:
        title = NEIGHBOURHOODS[self.dimensions][self.neighbourhood].title
        return [
            f"Every site counts the live cells among its {len(self.offsets)} neighbours (the {title} neighbourhood).",
            *self.outcomes(self.birth_counts, self.survival_counts, "if the count is"),
        ]

    def redrawn(self, part: str, counts: Sequence[int], random: Random) -> "Rule":
        mask = mask_of(min(count, len(self.offsets)) for count in counts)
        return replace(self, birth=mask) if part == "birth" else replace(self, survival=mask)


@dataclass(frozen=True)
class Extension(AnyRule):
    """A rule with more states, in which a two-state rule decides who is born and who survives."""

    base: TwoStateRule

    wall: ClassVar[int | None] = None  # a state that acts on its neighbours without being live

    @abstractmethod
    def clauses(self) -> list[str]: ...

    @abstractmethod
    def outcome(self, own: int, lives: bool, walled: bool) -> int:
        """The next state, given what the two-state rule says and whether a neighbour is a `wall`."""

    def next_state(self, own: int, around: Sequence[int]) -> int:
        lives = self.base.next_state(int(own in self.palette.live), self._live(around))
        return self.outcome(own, bool(lives), self.wall in around)

    @property
    def dimensions(self) -> int:
        return self.base.dimensions

    @property
    def offsets(self) -> tuple[Point, ...]:
        return self.base.offsets

    @property
    def symmetries(self) -> Group:
        return self.base.symmetries

    def composition(self) -> list[str]:
        return [*self.clauses(), _TOGETHER]

    def redrawn(self, part: str, counts: Sequence[int], random: Random) -> Self:
        return replace(self, base=self.base.redrawn(part, counts, random))

    def review(self, space: Space) -> list[str]:
        if self.base.birth & 1 and not space.finite:
            raise _fills_space(self)
        return []

    def _live(self, around: Sequence[int]) -> list[int]:
        live = self.palette.live
        return [int(state in live) for state in around]


def _fills_space(rule: AnyRule) -> PondlifeError:
    return PondlifeError(
        f"{rule} has B0, which would fill unbounded {rule.dimensions}D space at once. Use a torus or bounded world."
    )
