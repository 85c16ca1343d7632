"""Explains a Life cell's next step from its neighbourhood and the rule that drives the kernel."""

from collections.abc import Callable

from pondlife.automata.rules import Rule
from pondlife.core.explanation import Forecast, Mark
from pondlife.core.space import Point, Space


def either(counts: list[int]) -> str:
    """Counts as words: "2 or 3", "4, 5 or 9"."""
    *others, last = map(str, counts)
    return f"{', '.join(others)} or {last}" if others else last


def forecast(rule: Rule, written: Rule, space: Space, position: Point, is_alive: Callable[[Point], bool]) -> Forecast:
    """`rule` acts on the cells as shown; it differs from the `written` one only under B0 in unbounded space."""
    sites = [space.neighbour(position, offset) for offset in rule.offsets]
    neighbours = [site for site in sites if site is not None and is_alive(site)]
    alive, count = is_alive(position), len(neighbours)
    clause, counts = ("survival", rule.survival_counts) if alive else ("birth", rule.birth_counts)
    lives = count in counts
    outcome = ("stays empty", "is born", "dies", "survives")[2 * alive + lives]

    sentences = [
        f"This {'live cell' if alive else 'empty site'} has {count} live "
        f"neighbour{'' if count == 1 else 's'} out of {len(sites)}."
    ]
    if beyond := sites.count(None):
        sentences.append(f"{beyond} of those sites lie beyond the edge and count as empty.")
    if rule != written:
        sentences.append(f"The background is shown dead, so on this step {written} acts on what you see as {rule}.")
    needs = f"{clause} needs {either(counts)}" if counts else f"no count gives {clause}"
    sentences.append(f"In {rule}, {needs}, so {'a cell' if outcome == 'is born' else 'it'} {outcome}.")

    marks = [Mark(site, "counted") for site in dict.fromkeys(neighbours)]
    if alive != lives:
        marks.append(Mark(position, "birth" if lives else "death", outcome))
    facts = {"rule": str(rule), "count": count, "neighbours": neighbours, "clause": clause, "outcome": outcome}
    return Forecast(int(lives), tuple(sentences), tuple(marks), facts=facts)
