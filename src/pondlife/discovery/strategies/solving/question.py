"""What the solver is asked: exactly that which an answer of "none" is a proof for."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from pondlife.core.space import Point, times
from pondlife.discovery.objects.identity import GLIDER, LONGEST_SIDE, MOST_CELLS, OSCILLATOR, STILL
from pondlife.discovery.strategies.rule_lists import several
from pondlife.discovery.strategies.solving.drawings import centred, check_inside, read_cells
from pondlife.discovery.strategies.solving.rule_choice import RuleChoice
from pondlife.discovery.strategies.solving.symmetries import Motion, motions, read_symmetry
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.numbers import whole_number
from pondlife.system.words import counted, listed

_LONGEST_PERIOD = 1000


@dataclass(frozen=True)
class Question:
    """Generations 0 to `period` − 1 lie in the box. The next is generation 0, moved; or else it is `target`."""

    rules: RuleChoice
    box: Point
    period: int
    move: Point
    symmetry: tuple[str, ...] = ()  # names of forms
    max_population: int | None = None  # of the lightest phase, or of a predecessor
    alive: tuple[Point, ...] = ()  # fixed cells, as x, y[, z], generation
    dead: tuple[Point, ...] = ()
    target: tuple[Point, ...] = ()

    @classmethod
    def read(cls, options: Mapping[str, Any]) -> Self:
        if "box" not in options:
            raise PondlifeError("Give the box to look in, such as 5x5x5, or 7x16 in 2D.")
        box = read_box(options["box"])
        rules, move = RuleChoice.read(options, len(box)), (0,) * len(box)
        if "move" in options:
            move = _numbers("move", options["move"], r"\s*[,;\s]\s*", (len(box),), -LONGEST_SIDE, LONGEST_SIDE)
        target = _read_target(options["predecessor"], box, move) if "predecessor" in options else ()
        move = (0,) * len(box) if target else move
        if any(move) and "period" not in options:
            raise PondlifeError(f"Give the period in which it moves {move}.")
        period = whole_number("period", options.get("period", 1), 1, _LONGEST_PERIOD)
        if period % rules.cycle and not target:
            raise PondlifeError(f"Under B0, {rules} shows odd generations swapped, so a period is even.")
        symmetry = read_symmetry(options.get("symmetry", ""), box, period, move, rules.hull[1].symmetries, rules.cycle)
        if target and any(motion.lag for motion in motions(symmetry, period, move)):
            raise PondlifeError("A predecessor does not repeat, so it has no glide or screw symmetry.")
        most = options.get("max_population")
        most = None if most is None else whole_number("max_population", most, 1, MOST_CELLS)
        fixed = read_cells("fixed", options.get("fixed", {}), len(box))
        check_inside(fixed, box, period)
        alive, dead = (tuple(sorted(at for at in fixed if fixed[at] == state)) for state in (True, False))
        return cls(rules, box, period, move, symmetry, most, alive, dead, target)

    @classmethod
    def restore(cls, fields: Mapping[str, Any]) -> Self:
        values = {name: _tuples(value) for name, value in fields.items()}
        return cls(RuleChoice(len(values["box"]), values.pop("rules")), **values)

    def key_fields(self) -> dict[str, Any]:
        fields = asdict(self) | {"rules": self.rules.spans}
        return {name: value for name, value in fields.items() if value}

    @property
    def kind(self) -> str:
        return GLIDER if any(self.move) else OSCILLATOR if self.period > 1 else STILL

    @property
    def motions(self) -> list[Motion]:
        return motions(self.symmetry, self.period, self.move)

    @property
    def is_pinned(self) -> bool:
        """Whether it names cells, so that a solution which is turned or moved is none."""
        return bool(self.alive or self.dead or self.target)

    def includes(self, other: "Question") -> bool:
        """Whether a solution of `other` would give one of this. A proof that this has none then answers both."""
        if (self.period, self.move, self.target) != (other.period, other.move, other.target):
            return False
        spare = [ours - theirs for ours, theirs in zip(self.box, other.box, strict=True)]
        cells = self.box, self.alive, self.dead
        return (
            min(spare) >= 0
            and (not self.symmetry or (self.symmetry == other.symmetry and not any(side % 2 for side in spare)))
            and (not self.is_pinned or cells == (other.box, other.alive, other.dead))
            and (self.max_population or float("inf")) >= (other.max_population or float("inf"))
            and all(self.rules.holds(*span) for span in other.rules.ends)
        )

    @property
    def noun(self) -> str:
        return "predecessor" if self.target else "still life" if self.kind == STILL else self.kind

    @property
    def terms(self) -> str:
        """All of its conditions, to follow `noun`."""
        words = []
        if self.target:
            words += [f"of these {counted(len(self.target), 'cell')}, {counted(self.period, 'generation')} before,"]
        elif self.period > 1 or any(self.move):
            words += [f"of period {self.period}" + f" that moves {self.move}" * any(self.move)]
        conditions = [f"{listed(self.symmetry)} symmetry"] if self.symmetry else []
        if self.max_population:
            phase = " in its lightest phase" * (self.period > 1 and not self.target)
            conditions += [f"at most {counted(self.max_population, 'cell')}{phase}"]
        if self.alive or self.dead:
            conditions += [f"the {counted(len(self.alive + self.dead), 'fixed cell')}"]
        words += [f"with {listed(conditions)}"] if conditions else []
        return " ".join([*words, f"within {times(self.box)} in {self.rules}"])


def read_box(value: Any) -> Point:
    return _numbers("box", value, r"\s*[xX×*,\s]\s*", (2, 3), 1, LONGEST_SIDE)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _numbers(name: str, value: Any, separator: str, lengths: tuple[int, ...], low: int, high: int) -> Point:
    parts = several(re.sub(r"[()\[\]]", "", value).replace("−", "-") if isinstance(value, str) else value, separator)
    if len(parts) not in lengths:
        example = "5x5x5 or 7x16" if len(lengths) > 1 else "0," * (lengths[0] - 1) + "1, as the box has sides"
        raise PondlifeError(f"{name} has {listed(lengths, 'or')} numbers, such as {example}; not {quote(value)}.")
    return tuple(whole_number(f"Each number of {name}", part, low, high) for part in parts)


def _read_target(value: Any, box: Point, move: Point) -> tuple[Point, ...]:
    """In the middle of the box, and then moved."""
    if isinstance(value, str) and "?" in value:
        raise PondlifeError("The pattern to find a predecessor of has no open cells: all but its live ones are dead.")
    points = [place[:-1] for place, alive in read_cells("predecessor", value, len(box)).items() if alive]
    if not points:
        raise PondlifeError("The pattern to find a predecessor of has no live cell.")
    return tuple(sorted(tuple(map(sum, zip(point, move, strict=True))) for point in centred(points, box)))
