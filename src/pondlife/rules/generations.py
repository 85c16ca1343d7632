"""Generations: a two-state rule whose cells, once they die, fade through further states before their site is free."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from pondlife.core.palette import Brush, Kind, Palette
from pondlife.rules.family import TWO_STATES, AnyRule, Verdict
from pondlife.rules.isotropic import read_lookup
from pondlife.rules.notation import read_counting
from pondlife.rules.rule import Extension
from pondlife.system.words import counted

_EMBERS = [(120, 115, 255), (190, 90, 235), (240, 85, 135), (215, 105, 60), (105, 50, 45)]


@cache
def fading_palette(dimensions: int, states: int) -> Palette:
    """State 1 is live, and the rest fade."""
    plain = TWO_STATES[dimensions]
    stops = np.linspace(0, min(len(_EMBERS) - 1, states - 3), states - 2)
    red, green, blue = (np.interp(stops, range(len(_EMBERS)), channel).astype(int) for channel in np.transpose(_EMBERS))
    colours = zip(red.tolist(), green.tolist(), blue.tolist(), strict=True)
    fading = {state: Kind("fading", f"Fading, state {state}", colour) for state, colour in enumerate(colours, 2)}
    brushes = [Brush(f"fading-{state}", kind.label, (state,), state) for state, kind in fading.items()]
    return Palette((*plain.legend, *fading.values()), (*plain.brushes, *brushes))


@dataclass(frozen=True)
class Generations(Extension):
    family = "Generations"

    state_count: int  # from 3

    def __str__(self) -> str:
        return self.base.spelling(self.states)

    @property
    def exported(self) -> str:
        return self.base.gollys_spelling(self.states)

    @property
    def palette(self) -> Palette:
        return fading_palette(self.dimensions, self.state_count)

    def seen_as(self, state: int) -> int:
        return int(state == 1)

    def outcome(self, own: int, lives: bool, walled: bool) -> int:
        return 1 if own < 2 and lives else own and (own + 1) % self.state_count

    def verdict(self, own: int, around: Sequence[int]) -> Verdict:
        following = self.next_state(own, around)
        if own > 1:
            fate = f"goes on to state {following}" if following else "is gone, and its site is free again"
            sentences = [
                f"This cell is fading, in state {own} of 2 to {self.states - 1}.",
                "It counts for no neighbour, and nothing can be born in its place.",
                f"Whatever surrounds it, it {fate}.",
            ]
            return Verdict(sentences, (), {"clause": "fading", "outcome": "fades" if following else "vanishes"})
        verdict = self.base.verdict(own, self._live(around))
        if fading := sum(state > 1 for state in around):
            verdict.sentences.insert(1, f"{counted(fading, 'fading neighbour')} do{'es' * (fading == 1)} not count.")
        if following == 2:
            verdict.sentences.append(f"It takes state 2, and fades for {counted(self.states - 2, 'step')}.")
        return verdict

    def clauses(self) -> list[str]:
        through = (
            f"passes through states 2 to {self.states - 1}, one a step" if self.states > 3 else "has state 2 for a step"
        )
        return [
            *self.base.clauses(),
            f"A cell that dies {through}, and then its site is empty.",
            "A fading cell is not counted, and nothing can be born in its place.",
        ]


def read_generations(text: str, dimensions: int) -> AnyRule | None:
    found = read_counting(text, dimensions) or read_lookup(text, dimensions)
    return Generations(*found) if found and found[1] > 2 else None
