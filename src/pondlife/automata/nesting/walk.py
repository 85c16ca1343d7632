"""The next step as a series of pictures, one for each phase and wave."""

import numpy as np

from pondlife.automata.nesting import evidence
from pondlife.automata.nesting.engine import NestingEngine
from pondlife.automata.nesting.story import arrow
from pondlife.core.explanation import Phase, Role
from pondlife.system.arrays import Array, Bytes
from pondlife.system.words import counted

MOST_WAVES = 32  # pictures for one phase; the last stands for all the waves that remain
MOST_ARROWS = 4000  # in one picture

_PICTURE_BYTES = 64 << 20  # a large world gets fewer pictures
_PHASES_WITH_WAVES = 3
_ROLES: dict[int, Role] = {
    evidence.SWALLOWED: "ingest",
    evidence.RELEASED: "release",
    evidence.MOVED: "move",
    evidence.BORN: "birth",
}


def walk(engine: NestingEngine) -> list[Phase]:
    waves = max(1, min(MOST_WAVES, _PICTURE_BYTES // (_PHASES_WITH_WAVES * len(engine.board.flags))))
    after = engine.rehearse(_PHASES_WITH_WAVES * waves + 1, recording=evidence.WALKING, pictured_waves=waves)
    log, before = after.board.events, engine.kind_grid()
    phases, start = [], 0
    ends = np.flatnonzero(log["kind"] == evidence.PICTURE).tolist()
    for flags, end in zip(after.board.pictures, ends, strict=False):
        events, kinds = log[start:end], engine.kinds_of(flags)
        stage, last = int(log["value"][end]), int(log["wave"][end]) - 1
        title, sentence = _describe(stage, range(min(last, waves), last + 1), events, before, kinds)
        drawn = events[np.isin(events["kind"], list(_ROLES))]
        if len(drawn) > MOST_ARROWS:
            sentence += f" Only {MOST_ARROWS:,} of the {len(drawn):,} arrows are drawn."
            drawn = drawn[np.linspace(0, len(drawn) - 1, MOST_ARROWS).astype(int)]
        rows = drawn[["kind", "site", "other_site"]].tolist()
        arrows = tuple(arrow(engine, site, other, _ROLES[kind]) for kind, site, other in rows)
        phases.append(Phase(title, sentence, kinds, arrows))
        start, before = end + 1, kinds
    return phases


def _describe(stage: int, waves: range, events: Array, before: Bytes, after: Bytes) -> tuple[str, str]:
    """A picture's title and sentence. `waves` is just 0 for a phase that had none."""

    def cells(number: int | np.integer) -> str:
        return f"{counted(int(number), 'cell')} {'is' if number == 1 else 'are'}" if number else "no cell is"

    def of_kind(kind: int) -> Array:
        return events.compress(events["kind"] == kind)

    def titled(phase: str, unit: str = "wave") -> str:
        if len(waves) > 1:
            return f"{phase}, {unit}s {waves[0]:,} to {waves[-1]:,}"
        return f"{phase}, {unit} {waves[0]}" if waves[0] else phase

    if stage == evidence.LIFE:
        born, dead = np.count_nonzero(after[before == 0]), np.count_nonzero(before[after == 0])
        return "Life", f"{cells(born).capitalize()} born, and {cells(dead)} removed by the rule."
    if stage == evidence.MOVEMENT:
        if not waves[0]:
            return "Movement", "No cluster moves."
        far = "one site" if len(waves) == 1 else f"up to {len(waves):,} sites more"
        return titled("Movement", "move"), f"Each cluster that has a direction and a clear way moves {far}."
    if stage == evidence.DEPLOYMENT:
        return titled("Deployment"), f"{cells(len(of_kind(evidence.RELEASED))).capitalize()} released."
    if stage == evidence.AGING:
        expired, births = of_kind(evidence.EXPIRED)["value"].sum(), len(of_kind(evidence.BORN))
        return "Aging", f"{cells(expired).capitalize()} lost to the timeout, and {cells(births)} born."
    swallowed = of_kind(evidence.SWALLOWED)
    by = ""
    if len(swallowed) and len(waves) == 1:
        leaves = not waves[0] or swallowed["value"][0] == evidence.LEAF_WAVE
        by = " by a sole neighbour" if leaves else " by a neighbour that holds more"
    return titled("Ingestion"), f"{cells(len(swallowed)).capitalize()} swallowed{by}."
