"""Assess a deep hunt: `python -m benchmarks.studies.deep CATALOGUE [PUBLISHED.json]`.

Make the catalogue with `pondlife search --plan deep --minutes 10 --db CATALOGUE`. PUBLISHED.json is a list of objects,
each with a `kind`, a `rule` and `cells` as rows of x, y, z.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import numpy as np

import pondlife
from pondlife.core.cells.symmetry import grid_symmetries
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.rules import parse_rule
from tests.reference.objects import is_confirmed, islands, splits

WHOLE = None  # marks the end of a shape in a trie
STRIDES = [1, 1 << 12, 1 << 24]


def heading(glider):
    steps = sorted(map(abs, glider.displacement))
    return tuple(step // np.gcd.reduce(steps) for step in steps)


def forward_turns(glider):
    """The orientations in which it flies along its `heading`."""
    turns = np.array(grid_symmetries(3))
    return turns[(glider.displacement @ turns == sorted(map(abs, glider.displacement))).all(axis=1)]


def pieces(phase, turns, apart):
    """For each turn, the shape of each island (or else of each cell) by its first cell's place, as one number."""
    parts = [list(part) for part in islands(set(map(tuple, phase.tolist())))] if apart else phase[:, None]
    parts = [np.sort(np.array(part) @ turns @ STRIDES) for part in parts]
    return [
        {int(part[turn, 0]): (part[turn] - part[turn, 0]).tobytes() for part in parts} for turn in range(len(turns))
    ]


def holds_a_shape(trie, shapes):
    waiting = [(trie[0, shape], first) for first, shape in shapes.items() if (0, shape) in trie]
    while waiting:
        node, first = waiting.pop()
        if WHOLE in node:
            return True
        steps = node if len(node) < len(shapes) else [(place - first, shape) for place, shape in shapes.items()]
        waiting += [(node[step], first) for step in steps if step in node and shapes.get(first + step[0]) == step[1]]
    return False


def count_elementary(gliders, apart):
    """Gliders no phase of which includes the lightest phase of a lighter one flying the same way.

    With `apart`, those cells must touch no others. Without, six or seven cells are often included by chance.
    """
    by_population, tries, count = defaultdict(list), defaultdict(dict), 0
    for glider in gliders:
        by_population[glider.population].append(glider)
    for _, equals in sorted(by_population.items()):
        for glider in equals:
            trie, turns = tries[heading(glider)], forward_turns(glider)
            views = (shapes for phase in glider.phases() for shapes in pieces(phase, turns, apart))
            count += not any(holds_a_shape(trie, shapes) for shapes in views)
        for glider in equals:
            node, (shapes,) = tries[heading(glider)], pieces(glider.cells, forward_turns(glider)[:1], apart)
            for place in sorted(shapes):
                node = node.setdefault((place - min(shapes), shapes[place]), {})
            node[WHOLE] = {}
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogue", type=Path)
    parser.add_argument("published", type=Path, nargs="?")
    options = parser.parse_args()
    catalogue = pondlife.Catalogue(options.catalogue)
    gliders, (stage,) = catalogue.gliders(), catalogue.report().stages
    rules = {rule for glider in gliders for rule in glider.rules}
    print(f"{len(gliders):,} gliders in {len(rules):,} rules, from {stage.trials:,} soups in {stage.seconds:.0f} s")
    print(f"{len({(g.period, *sorted(map(abs, g.displacement))) for g in gliders})} pairs of period and displacement")
    print("By speed:", dict(Counter(glider.speed for glider in gliders).most_common()), flush=True)
    if options.published:
        known = [item for item in json.loads(options.published.read_text()) if item["kind"] == "glider"]
        identities = [pondlife.identify(np.array(item["cells"]) + 2, item["rule"]) for item in known]
        flying = {one.code: one for one in identities if parse_rule(one.rule_min, 3) in RuleSpace()}
        missed = [flying[code] for code in flying.keys() - {glider.code for glider in gliders}]
        print(f"{len(flying) - len(missed)} of the {len(flying)} published gliders that fly in these rules. Missed:")
        print(*(f"    {one} ({one.rule_min})" for one in missed), sep="\n", flush=True)
    print(f"{sum(map(is_confirmed, gliders)):,} confirmed by the plain model", flush=True)
    brief = [glider for glider in gliders if glider.period <= 12]  # the plain test's time grows with its square
    sample = Random(0).sample(brief, min(200, len(brief)))
    split = sum(splits(glider.cells.tolist(), glider.rule, glider.period, 5) for glider in sample)
    print(f"{split} of a sample of {len(sample)} fall into independent islands under the plain model", flush=True)
    print(f"{count_elementary(gliders, True):,} contain no smaller catalogued glider as a separate piece", flush=True)
    print(f"{count_elementary(gliders, False):,} contain none even as a subset of their cells")


if __name__ == "__main__":
    main()
