"""Larger than Life: birth and survival by a count over a wide neighbourhood. HROT spells the same rules with lists."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from pondlife.core.cells.symmetry import Group, grid_symmetries
from pondlife.core.palette import Palette
from pondlife.core.space import Point, Space
from pondlife.rules.family import MOST_STATES, TWO_STATES, AnyRule, Verdict
from pondlife.rules.generations import Generations, fading_palette
from pondlife.rules.notation import packed, tidy
from pondlife.rules.rule import MOORE, Rule, mask_of
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.words import counted, listed

LONGEST_RANGE = 500

Ranges = tuple[tuple[int, int], ...]  # of counts, each from its lowest to its highest; in order, and none touching

_SHAPES = {"M": "Moore", "N": "von Neumann", "C": "circular"}
_OTHER_SHAPES = {
    **{"+": "cross", "X": "saltire", "*": "star", "2": "Euclidean", "B": "checkerboard", "D": "aligned checkerboard"},
    **{"#": "hash", "H": "hexagonal", "L": "triangular", "A": "asterisk", "3": "tripod", "G": "Gaussian"},
    **{"@": "custom", "W": "weighted", "F": "far corner or far edge"},
}
_NAMES = {
    **dict.fromkeys(("bosco", "boscos"), "R5,C2,S33-57,B34-45"),
    "bugsmovie": "R10,C2,S122-211,B123-170",
    "globe": "R8,C2,S163-223,B74-252",
    "majorly": "R7,C2,S112-224,B113-225",
    "modernart": "R10,C255,S1-2,B3",
    "waffle": "R7,C2,S99-199,B75-170",
}
_NUMBER, _LIST = r"\d{1,9}", r"[\d,.-]*?"
_LETTERED = re.compile(
    rf"r(?P<radius>{_NUMBER}),?(?:c(?P<states>{_NUMBER}),?)?(?:m(?P<middle>[01]),?)?"
    rf"(?:s(?P<survival>{_LIST})b(?P<birth>{_LIST})|b(?P<birth_first>{_LIST})s(?P<survival_last>{_LIST}))"
    r"(?:n(?P<shape>.)(?P<weights>.*))?",
    re.ASCII,
)
_EVANS = re.compile(",".join([f"({_NUMBER})"] * 5), re.ASCII)
_CATAGOLUE = re.compile(rf"(?:g({_NUMBER}))?r({_NUMBER})b({_NUMBER})t({_NUMBER})s({_NUMBER})t({_NUMBER})", re.ASCII)


@dataclass(frozen=True)
class LargerRule(AnyRule):
    """Its counts leave out the cell itself. States past 1 fade, as in Generations."""

    family: ClassVar[str] = "Larger than Life"
    dimensions = 2

    radius: int
    birth: Ranges
    survival: Ranges
    shape: str = "M"
    state_count: int = 2

    def __str__(self) -> str:
        birth, survival = (_spelt(ranges, ",", "-") for ranges in (self.birth, self.survival))
        return f"R{self.radius},C{self.state_count},S{survival},B{birth}" + f",N{self.shape}" * (self.shape != "M")

    @property
    def exported(self) -> str:
        """The older notation, which more programs read, where it can say the same."""
        if len(self.birth) != 1 or len(self.survival) != 1:
            return str(self)
        states = 0 if self.state_count == 2 else self.state_count
        survival, birth = ("{}..{}".format(*ranges[0]) for ranges in (self.survival, self.birth))
        return f"R{self.radius},C{states},M0,S{survival},B{birth},N{self.shape}"

    @property
    def palette(self) -> Palette:
        return TWO_STATES[2] if self.state_count == 2 else fading_palette(2, self.state_count)

    @property
    def reach(self) -> int:
        return self.radius

    @property
    def symmetries(self) -> Group:
        return grid_symmetries(2)

    @property
    def is_round(self) -> bool:
        return self.shape == "C"

    @cached_property
    def half_heights(self) -> tuple[int, ...]:
        """How far each column of the neighbourhood, from west to east, reaches up and down."""
        radius = self.radius
        across = range(-radius, radius + 1)
        if self.is_round:  # nearer than the radius and a half
            return tuple(math.isqrt(radius * radius + radius - x * x) for x in across)
        return tuple(radius - abs(x) * (self.shape == "N") for x in across)

    @property
    def size(self) -> int:
        """The number of neighbours."""
        return sum(2 * half + 1 for half in self.half_heights) - 1

    @property
    def offsets(self) -> tuple[Point, ...]:
        rows = enumerate(self.half_heights, -self.radius)
        return tuple((x, y) for y, half in rows for x in range(-half, half + 1) if x or y)

    @property
    def fills_empty_space(self) -> bool:
        return _holds(self.birth, 0)

    def next_state(self, own: int, around: Sequence[int]) -> int:
        count = around.count(1)
        if own == 0:
            return int(_holds(self.birth, count))
        return 1 if own == 1 and _holds(self.survival, count) else (own + 1) % self.state_count

    def review(self, space: Space) -> list[str]:
        if space.surface:
            raise PondlifeError(
                f"{self} has a range of {self.radius}, and only rules of range 1 run on a {space.surface.title}. "
                "Use a torus, bounded or unbounded world."
            )
        if self.fills_empty_space and not space.finite:
            raise PondlifeError(
                f"{self} has B0, which would fill unbounded space at once. Use a torus or bounded world."
            )
        return []

    def verdict(self, own: int, around: Sequence[int]) -> Verdict:
        state, live = self.next_state(own, around), [at for at, other in enumerate(around) if other == 1]
        fate = f"fades to state {state}" if state else "dies" if own == 1 else "becomes empty"
        if own > 1:
            sentence = f"This cell is fading, in state {own}. Whatever its neighbours are, it {fate}."
            return Verdict([sentence], [], {"clause": "fading", "outcome": fate})
        clause, ranges = ("survival", self.survival) if own else ("birth", self.birth)
        outcome = (("stays empty", "is born"), (fate, "survives"))[own][state == 1]
        needs = f"{clause} needs {_worded(ranges)}" if ranges else f"no count gives {clause}"
        sentences = [
            f"This {'live cell' if own else 'empty site'} has {counted(len(live), 'live neighbour')} "
            f"out of the {self.size:,} within range {self.radius}.",
            f"In {self}, {needs}, so {'a cell' if outcome == 'is born' else 'it'} {outcome}.",
        ]
        return Verdict(sentences, live, {"count": len(live), "clause": clause, "outcome": outcome})

    def composition(self) -> list[str]:
        ends = "dies" if self.state_count == 2 else "starts to fade"
        fading = (
            f"A fading cell is not counted. It passes through each state up to {self.state_count - 1}, then empties."
        )
        return [
            f"Every site counts the live cells among its {self.size:,} neighbours "
            f"(the {_SHAPES[self.shape]} neighbourhood of range {self.radius}).",
            f"An empty site comes alive if the count is {_worded(self.birth)}."
            if self.birth
            else "No cell is ever born.",
            f"A live cell survives if the count is {_worded(self.survival)}, and otherwise {ends}."
            if self.survival
            else f"Every live cell {ends}.",
            *[fading] * (self.state_count > 2),
        ]


def _holds(ranges: Ranges, count: int) -> bool:
    return any(low <= count <= high for low, high in ranges)


def _spelt(ranges: Ranges, comma: str, dash: str) -> str:
    return comma.join(str(low) if low == high else f"{low}{dash}{high}" for low, high in ranges)


def _worded(ranges: Ranges) -> str:
    return listed(_spelt(ranges, ",", " to ").split(","), "or")


def read_larger(text: str, dimensions: int) -> AnyRule | None:
    """The rule in Larger than Life's, HROT's, Kellie Evans's or Catagolue's notation, or under a well-known name."""
    spelling = packed(tidy(text))
    spelling = _NAMES.get(re.sub(r"\W", "", spelling), spelling).lower()
    if match := _EVANS.fullmatch(spelling):
        spelling = "r{0},m1,s{3}-{4},b{1}-{2}".format(*match.groups())
    elif match := _CATAGOLUE.fullmatch(spelling):
        spelling = "r{1},c{0},m1,s{4}-{5},b{2}-{3}".format(*match.groups("2"))
    if not (match := _LETTERED.fullmatch(spelling)):
        if re.match(r"r\d+,", spelling):
            raise PondlifeError(
                f"{quote(text)} is not a Larger than Life rule. "
                "Write one like R5,C2,S33-57,B34-45 or R5,C0,M1,S34..58,B34..45,NM."
            )
        return None
    if dimensions != 2:
        raise PondlifeError(f"{quote(text)} is a Larger than Life rule, which is 2D, but the world is {dimensions}D.")
    try:
        return _simplest(_from_parts(match.groupdict("")))
    except PondlifeError as error:
        raise PondlifeError(f"In the rule {quote(text)}, {error}") from None


def _from_parts(parts: dict[str, str]) -> LargerRule:
    radius, states, shape = int(parts["radius"]), max(2, int(parts["states"] or 2)), parts["shape"].upper() or "M"
    if shape not in _SHAPES or parts["weights"]:
        named = f"the {_OTHER_SHAPES[shape]} neighbourhood" if shape in _OTHER_SHAPES else "a neighbourhood"
        raise PondlifeError(
            f"{quote('N' + shape + parts['weights'], 20)} is {named}, which Pondlife does not run. "
            f"Use {listed((f'N{letter} ({title})' for letter, title in _SHAPES.items()), 'or')}."
        )
    if not 1 <= radius <= LONGEST_RANGE:
        raise PondlifeError(f"the range must be from 1 to {LONGEST_RANGE}.")
    if states > MOST_STATES:
        raise PondlifeError(f"there may be at most {MOST_STATES} states.")
    size, middle = LargerRule(radius, (), (), shape).size, int(parts["middle"] or 0)
    birth = _read_ranges(parts["birth"] or parts["birth_first"], size, 0)
    return LargerRule(
        radius, birth, _read_ranges(parts["survival"] or parts["survival_last"], size, middle), shape, states
    )


def _read_ranges(counts: str, size: int, own: int) -> Ranges:
    """The counts of neighbours, from a list of counts to which the cell itself adds `own`."""
    written = []
    for item in filter(None, counts.split(",")):
        if not (match := re.fullmatch(rf"({_NUMBER})(?:(?:-|\.\.+)({_NUMBER}))?", item)):
            raise PondlifeError(f"{quote(item)} is not a count or a range of counts such as 34-45.")
        low, high = int(match[1]), int(match[2] or match[1])
        if not low <= high <= size + 1:  # Golly's limit counts the cell itself, whether or not the rule does
            raise PondlifeError(f"{item} {'runs backwards' if low > high else f'is past the {size:,} neighbours'}.")
        written.append((max(0, low - own), min(size, high - own)))
    ranges: list[tuple[int, int]] = []
    for low, high in sorted(written):
        if ranges and low <= ranges[-1][1] + 1:
            ranges[-1] = (ranges[-1][0], max(high, ranges[-1][1]))
        elif low <= high:
            ranges.append((low, high))
    return tuple(ranges)


def _simplest(rule: LargerRule) -> AnyRule:
    if rule.radius > 1:
        return rule
    birth, survival = (
        mask_of(count for low, high in ranges for count in range(low, high + 1))
        for ranges in (rule.birth, rule.survival)
    )
    counting = Rule(2, birth, survival, "V" if rule.shape == "N" else MOORE)
    return counting if rule.state_count == 2 else Generations(counting, rule.state_count)
