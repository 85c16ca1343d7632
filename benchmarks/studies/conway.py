"""Time a census of 16 × 16 Conway soups beside python-lifelib: `python -m benchmarks.studies.conway MINUTES`.

Pondlife searches for that long, through its catalogue. The peer then takes the first of the same soups, and the objects
of each soup are compared.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pondlife
from benchmarks.peers import soups as peer
from pondlife.core.streams import opening_pattern
from pondlife.discovery.strategies.soups.tasks import SoupTask


def rle_of(recipe):
    rows = opening_pattern(recipe).to_grid(recipe.soup_box).tolist()
    return "$".join("".join("bo"[state] for state in row) for row in rows) + "!"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minutes", type=float)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--compared", type=int, default=5000, help="how many soups the peer takes")
    parser.add_argument("--peer-python", default=sys.executable, help="a Python that has python-lifelib")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        pondlife.search(automaton="life", soups=20, seed=1, db=Path(folder, "warm.sqlite"))  # loads the kernels
        began, used = time.perf_counter(), time.process_time()
        found = pondlife.search(
            automaton="life", minutes=options.minutes, workers=options.workers, db=Path(folder, "census.sqlite")
        )
        seconds, used, report = time.perf_counter() - began, time.process_time() - used, found.report()
        plan, (stage,) = report.plan, report.stages
        seeds = [plan.first_seed(1) + number for number in range(min(options.compared, stage.trials))]
        Path(folder, "soups.txt").write_text("\n".join(rle_of(plan.source.recipe(seed)) for seed in seeds))
        command = [options.peer_python, "-P", peer.__file__, Path(folder, "soups.txt")]
        theirs = json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1])
    ours = stage.trials / seconds, stage.trials / used
    others = len(seeds) / theirs["seconds"], len(seeds) / theirs["processor_seconds"]
    print(f"{stage.trials:,} soups {stage.verdicts} left {len(report.objects):,} distinct objects")
    for unit, own, other in zip(("second", "second of processor time"), ours, others, strict=True):
        print(f"Soups a {unit}: Pondlife {own:,.0f}, python-lifelib {other:,.0f}; {own / other:.1f} times as many")
    agreeing = objects = 0
    for seed, counts in zip(seeds, theirs["counts"], strict=True):
        results = SoupTask(plan.source, plan.generations, (), seed, 1)()
        own = {code: count for (code, _), count in results.sightings.items()}
        agreeing, objects = agreeing + (own == counts), objects + sum(own.values()) * (own == counts)
        if own != counts:
            print(f"The soup with seed {seed} differs:\n  Pondlife {own}\n  python-lifelib {counts or 'no census'}")
    print(f"{agreeing:,} of {len(seeds):,} soups have the same objects in both, {objects:,} in all")


if __name__ == "__main__":
    main()
