"""The plain SAT encoding: a variable per site and generation, a totaliser per neighbourhood, and no symmetry breaking.

It is run as a script, so that it can be ended. It takes a question as JSON, and prints the answer and its seconds.
"""

import json
import sys
from functools import cache
from itertools import count, product
from time import perf_counter

from pysat.solvers import Cadical195

DEAD = 1


def solve(birth, survival, box, period, move, symmetry):
    """`symmetry` is "none", "mirror" of x, or "square" in x and y. The move has no factor in common with the period."""
    solver, numbers = Cadical195(), count(DEAD + 1)
    solver.add_clause([-DEAD])
    highest = max(*birth, *survival) + 1

    def representative(site):
        x, y, *rest = site
        if symmetry == "square":
            return (*sorted((min(x, box[0] - 1 - x), min(y, box[1] - 1 - y))), *rest)
        return (min(x, box[0] - 1 - x), y, *rest) if symmetry == "mirror" else site

    variable = cache(lambda generation, site: next(numbers))

    def state(generation, site):
        if generation == period:
            return state(0, tuple(at - step for at, step in zip(site, move, strict=True)))
        inside = all(0 <= at < side for at, side in zip(site, box, strict=True))
        return variable(generation, representative(site)) if inside else DEAD

    def totaliser(literals):
        """Item n holds just when at least n of them do, up to the highest count that matters."""
        if len(literals) < 2:
            return [-DEAD, *literals]
        left, right = totaliser(literals[: len(literals) // 2]), totaliser(literals[len(literals) // 2 :])
        total = [-DEAD, *(next(numbers) for _ in range(min(len(literals), highest)))]
        for i, j in product(range(len(left)), range(len(right))):
            if 0 < i + j < len(total):
                solver.add_clause([-left[i], -right[j], total[i + j]])
            if i + j + 1 < len(total):
                solver.add_clause([*left[i + 1 : i + 2], *right[j + 1 : j + 2], -total[i + j + 1]])
        return total

    offsets = [offset for offset in product((-1, 0, 1), repeat=len(box)) if any(offset)]
    for generation, site in product(range(period), product(*(range(-1, side + 1) for side in box))):
        if site == representative(site):
            around = [state(generation, tuple(map(sum, zip(site, offset, strict=True)))) for offset in offsets]
            total = totaliser([literal for literal in around if literal != DEAD])
            own, following = state(generation, site), state(generation + 1, site)
            for number, (unless, counts) in product(range(len(total)), ((own, birth), (-own, survival))):
                outcome = following if number in counts else -following
                solver.add_clause([unless, -total[number], *total[number + 1 : number + 2], outcome])
    solver.add_clause(list({state(0, site) for site in product(*map(range, box))}))
    return "found" if solver.solve() else "none"


if __name__ == "__main__":
    began = perf_counter()
    print(json.dumps([solve(**json.loads(sys.argv[1])), perf_counter() - began]))
