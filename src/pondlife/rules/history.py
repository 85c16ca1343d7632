"""History: a two-state rule that also shows where cells have been, keeps marks, and has a boundary that kills."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from pondlife.core.palette import Brush, Kind, Palette
from pondlife.rules.families import read_rule
from pondlife.rules.family import TWO_STATES, AnyRule, Verdict
from pondlife.rules.notation import unquoted
from pondlife.rules.rule import Extension, TwoStateRule
from pondlife.system.errors import PondlifeError, quote

BOUNDARY = 6

_IF_IT_LIVES = (1, 1, 1, 3, 3, 5, BOUNDARY)
_IF_IT_DOES_NOT = (0, 2, 2, 4, 4, 4, BOUNDARY)
_KINDS = (
    Kind("once_alive", "Once live", (45, 65, 150)),
    Kind("marked_alive", "Marked live", (250, 250, 255)),
    Kind("marked_dead", "Marked dead", (235, 75, 85)),
    Kind("original", "Live from the start", (255, 220, 80)),
    Kind("boundary", "Boundary", (125, 130, 140)),
)


@cache
def _palette(dimensions: int) -> Palette:
    plain = TWO_STATES[dimensions]
    brushes = [Brush(kind.name, kind.label, (state,), state) for state, kind in enumerate(_KINDS, 2)]
    return Palette((*plain.legend, *_KINDS), (*plain.brushes, *brushes), live=(1, 3, 5))


@dataclass(frozen=True)
class History(Extension):
    family = "History"
    wall = BOUNDARY

    def __str__(self) -> str:
        return _named(str(self.base))

    @property
    def exported(self) -> str:
        return _named(self.base.exported)

    @property
    def palette(self) -> Palette:
        return _palette(self.dimensions)

    def seen_as(self, state: int) -> int:
        return state if state == BOUNDARY else state % 2

    def underlying(self, highest_state: int) -> AnyRule:
        return self.base if highest_state < BOUNDARY else self

    def outcome(self, own: int, lives: bool, walled: bool) -> int:
        return (_IF_IT_LIVES if lives and not (walled and own % 2) else _IF_IT_DOES_NOT)[own]

    def verdict(self, own: int, around: Sequence[int]) -> Verdict:
        if own == BOUNDARY:
            sentences = ["This is a boundary cell, which kills the live cells beside it.", "It never changes."]
            return Verdict(sentences, (), {"clause": "boundary", "outcome": "stays"})
        if own % 2 and BOUNDARY in around:
            walls = [index for index, state in enumerate(around) if state == BOUNDARY]
            sentences = ["This live cell lies beside a boundary cell.", "It dies, whatever else surrounds it."]
            verdict = Verdict(sentences, walls, {"clause": "boundary", "outcome": "dies"})
        else:
            verdict = self.base.verdict(own % 2, self._live(around))
        if max(own, following := self.next_state(own, around)) > 1:
            label = self.palette.legend[following].label.lower()
            verdict.sentences.append(f"The site {'keeps' if following == own else 'takes'} state {following}: {label}.")
        return verdict

    def clauses(self) -> list[str]:
        return [
            *self.base.clauses(),
            "States 1, 3 and 5 are live. When it dies, 1 leaves the trace 2, while 3 and 5 leave the mark 4.",
            "A cell born on a mark has state 3, and any other has state 1.",
            "State 6 is a boundary. It never changes, and a live cell beside it dies.",
        ]


def _named(base: str) -> str:
    return f"{'Life' if base == 'B3/S23' else base}History"


def read_history(text: str, dimensions: int) -> History | None:
    if not (match := re.fullmatch(r"(.+?)((?:\s*history)++)", unquoted(text), re.IGNORECASE)):
        return None
    base = read_rule(match[1], dimensions)
    if not isinstance(base, TwoStateRule) or base.swapped or match[2].lower().count("history") > 1:
        raise PondlifeError(f"In {quote(text)}, History must follow a two-state rule of range 1, such as B36/S23.")
    return History(base)
