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
from pondlife.automata.rules import parse_rule
from pondlife.discovery.codes import orientations
from pondlife.discovery.identity import identify_cells
from pondlife.discovery.plans import RuleSpace
from tests.reference.life import offsets
from tests.reference.objects import is_confirmed, splits

WHOLE = None  # marks the end of a shape in a trie
STRIDES = [1, 1 << 12, 1 << 24]
TOUCHING = (np.array(offsets(3)) @ STRIDES).tolist()


def heading(glider):
    steps = sorted(map(abs, glider.displacement))
    return tuple(step // np.gcd.reduce(steps) for step in steps)


def forward_turns(glider):
    """The orientations in which it flies along its `heading`."""
    turns = orientations(3)
    return turns[(glider.displacement @ turns == sorted(map(abs, glider.displacement))).all(axis=1)]


def holds_a_shape(trie, keys, apart):
    present = set(keys)
    waiting = [(trie, first, (first,)) for first in keys]
    for node, first, taken in waiting:
        if WHOLE in node and not (
            apart and {key + step for key in taken for step in TOUCHING} & (present - set(taken))
        ):
            return True
        steps = node.keys() - {WHOLE} if len(node) < len(keys) else [key - first for key in keys]
        waiting += [
            (node[offset], first, (*taken, first + offset))
            for offset in steps
            if offset in node and first + offset in present
        ]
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
            views = ((phase @ turn @ STRIDES).tolist() for phase in glider.phases() for turn in forward_turns(glider))
            count += not any(holds_a_shape(tries[heading(glider)], keys, apart) for keys in views)
        for glider in equals:
            node, keys = tries[heading(glider)], np.sort(glider.cells @ forward_turns(glider)[0] @ STRIDES)
            for offset in (keys[1:] - keys[0]).tolist():
                node = node.setdefault(offset, {})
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
        identities = [identify_cells(np.array(item["cells"]), parse_rule(item["rule"], 3)) for item in known]
        flying = {one.code: one for one in identities if parse_rule(one.rule_min, 3) in RuleSpace()}
        missed = [flying[code] for code in flying.keys() - {glider.code for glider in gliders}]
        print(f"{len(flying) - len(missed)} of the {len(flying)} published gliders that fly in these rules. Missed:")
        print(*(f"    {one} ({one.rule_min})" for one in missed), sep="\n", flush=True)
    print(f"{sum(map(is_confirmed, gliders)):,} confirmed by the plain model", flush=True)
    sample = Random(0).sample(gliders, min(200, len(gliders)))
    split = sum(splits(glider.cells.tolist(), glider.rule, glider.period, 5) for glider in sample)
    print(f"{split} of a sample of {len(sample)} fall into independent islands under the plain model", flush=True)
    print(f"{count_elementary(gliders, True):,} contain no smaller catalogued glider as a separate piece", flush=True)
    print(f"{count_elementary(gliders, False):,} contain none even as a subset of their cells")


if __name__ == "__main__":
    main()
