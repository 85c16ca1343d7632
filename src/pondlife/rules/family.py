"""What every rule of Life and 3D Life supplies. A family is a subclass, and a rule is an immutable instance of it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from pondlife.core.cells.symmetry import Group, symmetries_of
from pondlife.core.palette import Brush, Colour, Kind, Palette
from pondlife.core.space import Point, Space

MOST_STATES = 256
RULE_FILE_MARK = "@RULE"  # with which the text of a rule file starts

EMPTY, ERASER = Kind("empty", "Empty", (0, 0, 0)), Brush("empty", "Erase", (0,), 0)
LIVE_COLOURS: dict[int, Colour] = {2: (125, 240, 200), 3: (120, 200, 255)}
TWO_STATES = {
    dimensions: Palette((EMPTY, Kind("alive", "Live cell", colour)), (Brush("alive", "Live cell", (1,), 1), ERASER))
    for dimensions, colour in LIVE_COLOURS.items()
}


class Verdict(NamedTuple):
    """Why a cell does what it does, in its family's own terms."""

    sentences: list[str]  # the first says what the cell sees, and the last what becomes of it
    counted: Sequence[int]  # the neighbours that matter, as indexes into `offsets`
    facts: Mapping[str, Any]  # the figures behind the sentences, as JSON values


class AnyRule(ABC):
    """Rules are hashable, and equal if they are spelt alike. None of this imports a kernel."""

    family: ClassVar[str]  # as the manual calls it; Life's engine looks up its backend by this

    if TYPE_CHECKING:  # a field in some families and a property in others

        @property
        def dimensions(self) -> int: ...

    @abstractmethod
    def __str__(self) -> str:
        """The canonical spelling. Settings, digests and stored worlds hold it, so it never changes."""

    @property
    @abstractmethod
    def offsets(self) -> tuple[Point, ...]:
        """Where a cell's neighbours lie, as x, y[, z]. The cell itself is not among them."""

    @abstractmethod
    def next_state(self, own: int, around: Sequence[int]) -> int:
        """The plain transition. `around` holds the states at `offsets`."""

    @abstractmethod
    def verdict(self, own: int, around: Sequence[int]) -> Verdict:
        """The reasons for `next_state`."""

    @abstractmethod
    def composition(self) -> list[str]:
        """The whole rule as plain sentences."""

    @property
    def palette(self) -> Palette:
        return TWO_STATES[self.dimensions]

    @property
    def states(self) -> int:
        return len(self.palette.legend)

    @property
    def reach(self) -> int:
        """How far along an axis a cell can act in one step."""
        return max(abs(step) for offset in self.offsets for step in offset)

    @property
    def fills_empty_space(self) -> bool:
        return self.next_state(0, [0] * len(self.offsets)) != 0

    @property
    def symmetries(self) -> Group:
        """The turns and mirrors that commute with a step. These suit a rule that treats its neighbours alike."""
        return symmetries_of(self.offsets)

    @property
    def name(self) -> str:
        """What to call it in a sentence."""
        return str(self)

    @property
    def exported(self) -> str:
        """The spelling for pattern files, which other programs read too."""
        return str(self)

    def seen_as(self, state: int) -> int:
        """The lowest state that a cell's neighbours cannot tell from this one."""
        return state

    def underlying(self, highest_state: int) -> "AnyRule":
        """The simplest rule in which the live cells do the same, among states up to this. It identifies them."""
        return self

    def redrawn(self, part: str, counts: Sequence[int], random: Random) -> "AnyRule | None":
        """A rule like this one whose "birth" or "survival" has these counts; None if the family has no such thing."""
        return None

    def review(self, space: Space) -> list[str]:
        """Refuses a space that the rule cannot run in, or returns remarks on how it will."""
        return []

    def shown(self, space: Space, generation: int) -> "AnyRule":
        """The rule that takes the cells as shown from `generation` to the next. It depends on parity alone."""
        return self
