"""Explains a Life cell's next step from its neighbourhood and the rule that drives the kernel."""

from collections.abc import Callable

from pondlife.core.explanation import Forecast, Mark
from pondlife.core.space import Point, Space
from pondlife.rules import Rule
from pondlife.system.words import counted, listed


def forecast(rule: Rule, written: Rule, space: Space, position: Point, is_alive: Callable[[Point], bool]) -> Forecast:
    """`rule` acts on the cells as shown; it differs from the `written` one only under B0 in unbounded space."""
    sites = [space.neighbour(position, offset) for offset in rule.offsets]
    neighbours = [site for site in sites if site is not None and is_alive(site)]
    alive, count = is_alive(position), len(neighbours)
    clause, counts = ("survival", rule.survival_counts) if alive else ("birth", rule.birth_counts)
    lives = count in counts
    outcome = ("stays empty", "is born", "dies", "survives")[2 * alive + lives]

    subject = "live cell" if alive else "empty site"
    sentences = [f"This {subject} has {counted(count, 'live neighbour')} out of {len(sites)}."]
    if beyond := sites.count(None):
        sentences.append(f"{beyond} of those sites lie beyond the edge and count as empty.")
    if rule != written:
        sentences.append(f"The background is shown dead, so on this step {written} acts on what you see as {rule}.")
    needs = f"{clause} needs {listed(counts, 'or')}" if counts else f"no count gives {clause}"
    sentences.append(f"In {rule}, {needs}, so {'a cell' if outcome == 'is born' else 'it'} {outcome}.")

    marks = [Mark(site, "counted") for site in dict.fromkeys(neighbours)]
    if alive != lives:
        marks.append(Mark(position, "birth" if lives else "death", outcome))
    facts = {"rule": str(rule), "count": count, "neighbours": neighbours, "clause": clause, "outcome": outcome}
    return Forecast(int(lives), tuple(sentences), tuple(marks), facts=facts)
