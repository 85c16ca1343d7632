"""Puts into words which line of the rule decides a cell's next state."""

from itertools import product

from pondlife.automata.amoeba.rule import STATES, deciding_line
from pondlife.core.engine import Engine
from pondlife.core.explanation import Forecast, Mark
from pondlife.core.space import Box, Point

_OFFSETS = [(dx, dy) for dy, dx in product((-1, 0, 1), repeat=2) if dx or dy]


def forecast(engine: Engine, position: Point) -> Forecast:
    def state_at(site: Point) -> int:
        return int(engine.states(Box.at(site, (1, 1))).item())

    legend = engine.automaton.legend
    sites = [engine.space.neighbour(position, offset) for offset in _OFFSETS]
    around = [0 if site is None else state_at(site) for site in sites]
    counts = [around.count(state) for state in range(STATES)]
    state = state_at(position)
    section, index, following = deciding_line(state, counts)

    present = [f"{kind.label.lower()} {count}" for kind, count in zip(legend[1:], counts[1:], strict=True) if count]
    sentences = (
        f"Neighbours: {', '.join(present) or 'none'}.",
        f"{section.title}, line {index + 1}: {section.lines[index].wording}",
        f"Next step: {'still ' if following == state else ''}{legend[following].label.lower()}.",
    )
    marks = (
        Mark(site, "counted", legend[kind].label) for site, kind in zip(sites, around, strict=True) if site and kind
    )
    facts = {
        "neighbours": {kind.name: count for kind, count in zip(legend, counts, strict=True)},
        "section": section.title,
        "line": index + 1,
    }
    return Forecast(following, sentences, tuple(marks), facts=facts)
