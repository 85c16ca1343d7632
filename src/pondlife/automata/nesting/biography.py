"""Turns the evidence about one cell into the events of its life."""

from pondlife.automata.nesting import evidence
from pondlife.automata.nesting.engine import NestingEngine
from pondlife.automata.nesting.story import Event as Evidence
from pondlife.core.space import Point
from pondlife.core.traces import Event, Happening

_NO_SITE = -1


def foresee(engine: NestingEngine, cell_id: int, generation: int) -> list[Event]:
    """What the next step, which leads to `generation`, does to a cell."""

    def watch(site: int) -> tuple[NestingEngine, list[Evidence]]:
        after = engine.rehearse(recording=evidence.WATCHING, watched_site=site, watched_id=cell_id)
        return after, [Evidence(*row) for row in after.board.events.tolist()]

    def at(site: int) -> Point:
        return engine.position_of(site)  # type: ignore[no-any-return]

    def happens(kind: Happening, position: Point, other: int | None = None) -> None:
        events.append(Event(generation, kind, position, other))

    def arrives(position: Point) -> None:
        """The evidence is about the cell alone, so its carriers' moves show as a gap in its path."""
        if position != (events[-1].position if events else start):
            happens("carried" if host else "moved", position, host)

    events: list[Event] = []
    after, log = watch(_NO_SITE)
    before, end = engine.whereabouts(cell_id), after.whereabouts(cell_id)
    log = [row for row in log if (row.other_id if row.kind == evidence.RELEASED else row.id) == cell_id]
    if before:
        start, host = before.position, before.host
    elif end:
        start, host = next((at(row.site) for row in log if row.kind == evidence.SWALLOWED), end.position), None
        site = engine.site_at(start)
        parents = (row.id for row in watch(site)[1] if row.kind == evidence.BORN and row.other_site == site)
        happens("born", start, next(parents, None))
    else:
        return events
    for row in log:
        if row.kind == evidence.SWALLOWED:
            happens("swallowed", at(row.other_site), host := row.other_id)
        elif row.kind == evidence.RELEASED:
            arrives(at(row.site))
            happens("released", at(row.other_site), row.id)
            host = None
    if end:
        arrives(end.position)
    elif host:
        holder = after.whereabouts(host)
        happens("expired", holder.position if holder else events[-1].position if events else start, host)
    else:
        happens("died", start)
    for row in log:
        if row.kind == evidence.BORN:
            happens("gave birth", at(row.other_site), after.identity_at(at(row.other_site)))
    return events
