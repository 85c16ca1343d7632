"""Say what an automaton's soups hold: `python -m benchmarks.studies.soups AUTOMATON MINUTES`.

Where the automaton nests, the plain model then confirms each traveller from its share code.
"""

import argparse
import tempfile
import time
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pondlife
from pondlife.core.cells.symmetry import grid_symmetries, turn_point
from pondlife.discovery.objects.identity import GLIDER, GROWERS, KINDS
from tests.reference.travellers import MODELS, falls_apart, repeats


def velocity(glider):
    """Cells a step, in lowest terms. Turns and mirrors of one velocity count as one."""
    images = (turn_point(glider.displacement, turn) for turn in grid_symmetries(len(glider.displacement)))
    return tuple(Fraction(step, glider.period) for step in max(images))


def is_confirmed(glider):
    world = pondlife.load(glider.share)
    if glider.automaton == "pocket" or glider.settings["aging"]:  # newborn compasses do not recur
        seeds = range(3)
        return all(repeats(world, glider.period, glider.displacement, 3, False, seed=seed) for seed in seeds)
    return repeats(world, glider.period, glider.displacement) and not falls_apart(world, glider.period, False)


def describe(kind, objects):
    if not objects:
        return f"{kind}: none"
    periods = sorted({each.period for each in objects})
    span = ", ".join(map(str, periods)) if len(periods) < 12 else f"{periods[0]} to {periods[-1]}"
    lines = [f"{kind}: {len(objects):,}, seen {sum(each.sightings for each in objects):,} times; periods {span}"]
    for name in objects[0].facts:
        lines.append(f"    by {name}: {dict(Counter(each.facts[name] for each in objects).most_common(8))}")
    lightest = min(objects, key=lambda each: each.population)
    return "\n".join([*lines, f"    commonest: {objects[0]}", f"    lightest: {lightest}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("automaton")
    parser.add_argument("minutes", type=float)
    parser.add_argument("--preset")
    parser.add_argument("--set", action="append")
    parser.add_argument("--symmetry")
    parser.add_argument("--kind", action="append")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--db", type=Path, help="keep the catalogue here")
    options = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as folder:
        options["db"] = options["db"] or Path(folder, "soups.sqlite")
        pondlife.search(**options | {"db": Path(folder, "warm.sqlite"), "soups": 20, "seed": 1})  # loads the kernels
        used = time.process_time()
        catalogue = pondlife.search(**options)
        used, report = time.process_time() - used, catalogue.report()
    (stage,) = report.stages
    print(f"A {report.plan}: {stage.trials:,} soups in {stage.seconds:.0f} s, or {used:.0f} s of processor time")
    print(stage.verdicts)
    kinds = [kind for kind in KINDS if kind not in GROWERS or report.plan.source.model.automaton.soups.growers]
    by_kind = {kind: [each for each in report.objects if each.kind == kind] for kind in report.plan.kinds or kinds}
    print(*(describe(kind, objects) for kind, objects in by_kind.items()), sep="\n")
    gliders = by_kind.get(GLIDER, [])
    print(f"{len(gliders):,} travellers with {len(set(map(velocity, gliders))):,} velocities", flush=True)
    if gliders and gliders[0].automaton in MODELS:
        print(f"{sum(map(is_confirmed, gliders)):,} confirmed from their share codes by the plain model")


if __name__ == "__main__":
    main()
