"""Identifying growers, and collisions."""

from collections.abc import Iterator
from functools import partial

import pondlife
from benchmarks.harness import Case, Plan, calling

COLLISIONS_A_SECOND = 5000


def cases(plan: Plan) -> Iterator[Case]:
    glider = pondlife.identify("life3d/glider")
    collide = partial(pondlife.collide, glider, glider, save=False)
    count = sum(outcome.count for outcome in collide())

    def examples_end_as_claimed() -> bool:
        ends = ((pondlife.census(pondlife.load(each.share).step(each.generation)), each) for each in collide())
        return all(tuple(sorted(census.counts.elements())) == each.products for census, each in ends)

    yield Case(
        f"All {count:,} collisions of two B5/S4,5 gliders, each with its census",
        calling("Pondlife", collide),
        limit=count / COLLISIONS_A_SECOND,
        check=examples_end_as_claimed,
    )
    identify = partial(pondlife.identify, pondlife.pattern("life/glider-gun"))
    yield Case("Identify Gosper's gun", calling("Pondlife", identify), check=lambda: identify().period == 30)
