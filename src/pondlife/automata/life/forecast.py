"""Explains a Life cell's next step from its neighbourhood and the rule that drives the kernel."""

from collections.abc import Callable

import numpy as np

from pondlife.core.explanation import Forecast, Mark
from pondlife.core.space import COORDINATE_LIMIT, Box, Point, Space
from pondlife.rules import AnyRule
from pondlife.system.arrays import Bytes

_MOST_MARKS = 1000


def forecast(rule: AnyRule, written: AnyRule, space: Space, position: Point, grid: Callable[[Box], Bytes]) -> Forecast:
    """`rule` acts on the cells as shown; it differs from the `written` one only under B0."""
    sites = [space.neighbour(position, offset) for offset in rule.offsets]
    own, *around = _states_at([position, *sites], 2 * rule.reach + 1, grid)
    following, (sentences, counted, facts) = rule.next_state(own, around), rule.verdict(own, around)

    if rule != written:
        sentences.insert(1, f"The background is shown dead, so on this step {written} acts on what you see as {rule}.")
    if beyond := sites.count(None):
        sentences.insert(1, f"{beyond:,} of its neighbouring sites lie beyond the edge and count as empty.")

    neighbours = [site for index in counted if (site := sites[index]) is not None]
    marks = [Mark(site, "counted") for site in dict.fromkeys(neighbours[:_MOST_MARKS])]
    was_live, lives = own in rule.palette.live, following in rule.palette.live
    if was_live != lives:
        marks.append(Mark(position, "birth" if lives else "death", facts.get("outcome", "")))
    facts = {"rule": rule.name, "neighbours": neighbours, **facts}
    return Forecast(following, tuple(sentences), tuple(marks), facts=facts)


def _states_at(sites: list[Point | None], span: int, grid: Callable[[Box], Bytes]) -> list[int]:
    """Sites may lie on both sides of a seam, so they are read a box of side `span` at a time."""
    inside = np.array([site is not None for site in sites])
    present = [site for site in sites if site is not None]
    points = np.array(present, object if max(map(abs, present[0])) > COORDINATE_LIMIT else np.int64)
    found, left = np.zeros(len(points), np.uint8), np.ones(len(points), bool)
    while left.any():
        start = points[left.argmax()] - span // 2
        here = left & ((points >= start) & (points < start + span)).all(axis=1)
        within = (points[here] - start).astype(np.int64)
        found[here] = grid(Box.at(tuple(start.tolist()), (span,) * len(start)))[tuple(within.T[::-1])]
        left &= ~here
    states = np.zeros(len(sites), np.uint8)
    states[inside] = found
    return list(states.tolist())
