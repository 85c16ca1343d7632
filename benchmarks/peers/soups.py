"""A census of Conway soups through python-lifelib's Python interface. It imports nothing of Pondlife.

That interface has no census of its own, so this is what a user would write: HashLife, its connected components, and
its apgcodes, with every shape remembered. Run it with a file of soups, one RLE to a line; it prints JSON.
"""

import json
import sys
import time
from collections import Counter
from functools import reduce
from itertools import combinations
from operator import or_
from pathlib import Path

GENERATIONS = 1 << 15  # once a soup has settled, HashLife takes the rest in a few steps
LONGEST_PERIOD = 120
WITHIN_TWO = "5o$5o$5o$5o$5o!"


def period_of(part):
    """0 if it does not repeat."""
    digest = part.digest()
    return next((steps for steps in range(1, LONGEST_PERIOD + 1) if part[steps].digest() == digest), 0)


def codes_of(part):
    """The apgcodes of the parts that go on alone just as they do together; None if it does not repeat."""
    if not (period := period_of(part)):
        return None
    phases = [part[steps] for steps in range(period + 1)]
    touching = reduce(or_, phases) if phases[-1] == part else part
    islands = [island & part for island in touching.components()]
    for size in range(1, len(islands) // 2 + 1):
        for chosen in combinations(islands, size):
            one = reduce(or_, chosen)
            other = part - one
            if period_of(one) and all(one[at] ^ other[at] == phase for at, phase in enumerate(phases)):
                return codes_of(one) + codes_of(other)
    return [part.apgcode]


def census(soup, known):
    """None if something does not repeat, such as a switch engine."""
    ash = soup[GENERATIONS]
    for phases in (2, 32):
        counts = Counter()
        for group in reduce(or_, (ash[steps] for steps in range(1, phases)), ash).components(WITHIN_TWO):
            if (part := group & ash).empty():
                continue
            if (digest := part.digest()) not in known:
                known[digest] = codes_of(part)
            if known[digest] is None:
                break
            counts.update(known[digest])
        else:
            return counts
    return None


def main():
    import lifelib

    tree, known = lifelib.load_rules("b3s23").lifetree(n_layers=1), {}
    soups = Path(sys.argv[1]).read_text().split()
    began, used = time.perf_counter(), time.process_time()
    counts = [census(tree.pattern(soup), known) for soup in soups]
    times = {"seconds": time.perf_counter() - began, "processor_seconds": time.process_time() - used}
    print(json.dumps(times | {"counts": counts}))


if __name__ == "__main__":
    main()
