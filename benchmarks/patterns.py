"""Patterns as values, beside Python's sets of coordinates."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pondlife
from benchmarks.harness import Case, Peer, Plan, calling

SMALL_LIMIT, LARGE_LIMIT = 100e-6, 0.1

Cells = frozenset[tuple[int, ...]]


def _jobs(pattern: pondlife.Pattern) -> dict[str, tuple[Callable[[], Any], Callable[[], Cells]]]:
    other = pattern.moved(1, 1)
    cells, others = frozenset(pattern), frozenset(other)
    return {
        "moved": (partial(pattern.moved, 3, 4), lambda: frozenset((x + 3, y + 4) for x, y in cells)),
        "turned": (pattern.turned, lambda: frozenset((-y, x) for x, y in cells)),
        "union": (lambda: pattern | other, lambda: cells | others),
        "difference": (lambda: pattern - other, lambda: cells - others),
    }


def _agree(ours: Callable[[], Any], theirs: Callable[[], Cells]) -> bool:
    return frozenset(ours()) == theirs()


def cases(plan: Plan) -> Iterator[Case]:
    glider = pondlife.pattern("bo$2bo$3o!")
    soup = pondlife.pattern(pondlife.create("life", size=plan.pick(1826, 20), density=0.3, soup_seed=plan.seed))
    for pattern, limit in ((glider, SMALL_LIMIT), (soup, LARGE_LIMIT)):
        title = f"{pattern.population:,} cells"
        for name, (ours, theirs) in _jobs(pattern).items():
            peer = Peer(calling("A frozenset", theirs), same_job=False)
            yield Case(f"{title}: {name}", calling("Pondlife", ours), [peer], limit, partial(_agree, ours, theirs))
        yield Case(f"{title}: after(4)", calling("Pondlife", partial(pattern.after, 4)), limit=limit)
        yield Case(f"{title}: find a glider", calling("Pondlife", partial(pattern.find, glider)), limit=limit)
