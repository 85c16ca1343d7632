"""Of the solutions that are one object moved, turned or in another phase, these clauses keep at least one.

Take any solution, and do three things to it in turn. None undoes an earlier one.

1. Move it forward along each axis that it flies on, or start it a generation later, for as long as it then still lies
   in the box. Each takes it further forward, so this ends, with generation 0 against the front.
2. Centre it on the other axes, where its symmetry lets it move.
3. Of its turns that keep the box, the heading, the symmetry and the rule, take the one whose variables come first.
"""

from itertools import islice

import numpy as np

from pondlife.discovery.strategies.solving.encoding.formula import FALSE, Formula
from pondlife.discovery.strategies.solving.encoding.sites import Sites
from pondlife.discovery.strategies.solving.symmetries import Motion, keeps_box
from pondlife.system.arrays import Array, Ints

_PAIRS_COMPARED = 30  # later ones seldom decide, and slow the solver


def break_symmetries(formula: Formula, sites: Sites) -> None:
    if not sites.question.is_pinned:
        _hold_to_the_front(formula, sites)
        _centre(formula, sites)
        _order_turns(formula, sites)


def _literals(sites: Sites, chosen: Array) -> list[int]:
    return list(np.unique(sites.literals[chosen]).tolist())


def _hold_to_the_front(formula: Formula, sites: Sites) -> None:
    def blocking(step: Ints) -> Array:
        return sites.index(sites.times, sites.points + step) < 0

    heading = sites.heading
    if heading.any():
        formula.add(*_literals(sites, blocking(heading) & (sites.times < sites.question.rules.cycle)))
        # A diagonal mirror lets it move only along the diagonal.
        along = np.diag(np.sign(heading))[[axis for axis in sites.free_axes if heading[axis]]]
        for step in (np.sign(heading), *along):
            formula.add(*_literals(sites, blocking(step)))


def _centre(formula: Formula, sites: Sites) -> None:
    """The empty margins at the two ends of an axis differ by one at most."""
    for axis in (axis for axis in sites.free_axes if not sites.heading[axis]):
        side, ends = sites.question.box[axis], []
        for depths in (sites.points[:, axis], side - 1 - sites.points[:, axis]):
            within = [FALSE]
            for depth in range((side + 1) // 2):
                within.append(formula.any_of([within[-1], *_literals(sites, depths == depth)]))
            ends.append(within[1:])
        for near, far in (ends, ends[::-1]):
            for here, there in zip(near, far[1:], strict=False):
                formula.add(-here, there)


def _order_turns(formula: Formula, sites: Sites) -> None:
    question, seen = sites.question, {sites.variables.tobytes()}
    for turn in question.rules.hull[1].symmetries:
        if not keeps_box(turn, question.box) or (sites.heading @ turn != sites.heading).any():
            continue
        turned = sites.literals[sites.images(Motion(turn, (0,) * len(turn), 0))]
        images = turned[sites.leaders]
        # It must take the sites of each variable to those of one other, or it would spoil the symmetry.
        is_whole = np.array_equal(np.r_[FALSE, FALSE, images][np.maximum(sites.literals, 0)], turned)
        keeps_axes = all(np.abs(turn[axis]).argmax() in sites.free_axes for axis in sites.free_axes)
        if is_whole and keeps_axes and images.tobytes() not in seen:
            seen.add(images.tobytes())
            image_of = dict(zip(sites.variables.tolist(), images.tolist(), strict=True))
            # A pair that has been compared the other way round is known to be equal.
            pairs = ((one, other) for one, other in image_of.items() if one < other or image_of[other] != one)
            formula.require_order(islice(pairs, _PAIRS_COMPARED))
