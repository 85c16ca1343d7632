"""Time the deep plan's hunts from empty catalogues, and have the plain model confirm what they find.

`python -m benchmarks.studies.hunts MINUTES [HUNT ...] [--published PUBLISHED.json] [--keep FOLDER] [--sample N]`

Each hunt gets MINUTES on every core. PUBLISHED.json is a list of objects, each with a `kind`, a `rule` and `cells` as
rows of x, y, z.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random

import numpy as np

import pondlife
from pondlife.discovery.strategies.deep.stock import is_slow, velocity_of
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.rules import parse_rule
from tests.reference.guns import is_confirmed_gun
from tests.reference.objects import is_confirmed

HUNTS = {
    "gliders": {"kind": "glider"},
    "guns": {"kind": "gun"},
    "wide-guns": {"kind": "gun", "birth": "4-14", "survival": "1-14"},
    "all-guns": {"kind": "gun", "birth": "1-26", "survival": "1-26"},
}


def published_codes(path):
    """Those of the gliders that fly in some of the article's rules."""
    codes = set()
    for item in json.loads(path.read_text()):
        if item["kind"] == "glider" and parse_rule(item["rule_min"], 3) in RuleSpace():
            cells = np.array(item["cells"]) - np.min(item["cells"], axis=0)
            grid = np.zeros(cells.max(axis=0) + 1, np.uint8)
            grid[tuple(cells.T)] = 1
            codes.add(pondlife.identify(grid.T, rule=item["rule"]).code)
    return codes


def report_gliders(gliders, published):
    print(f"    {sum(map(is_slow, gliders)):,} slower than light, {len(set(map(velocity_of, gliders)))} velocities")
    print(f"    {sum('oblique' in glider.speed for glider in gliders):,} oblique")
    print(f"    periods up to {max(glider.period for glider in gliders)}")
    if published:
        codes = published_codes(published)
        print(f"    {len(codes & {glider.code for glider in gliders})} of the {len(codes)} published")


def report_guns(guns):
    slow = [gun for gun in guns if any(map(is_slow, gun.emits))]
    print(f"    {len(slow):,} fire a glider slower than light")
    print("    By what they fire:", dict(Counter(one.speed for gun in guns for one in gun.emits).most_common()))
    for gun in sorted(slow, key=lambda gun: gun.population)[:3]:
        print(f"    {gun} in {gun.rule}, firing {' and '.join(one.speed for one in gun.emits)}")


def confirm(found, check, sample):
    chosen = Random(0).sample(found, min(len(found), sample or len(found)))
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        verdicts = list(pool.map(check, chosen, chunksize=8))
    print(f"    The plain model confirms {sum(verdicts):,} of the {len(chosen):,} that it tried", flush=True)
    for entry, verdict in zip(chosen, verdicts, strict=True):
        if not verdict:
            print(f"    Not confirmed: {entry} in {entry.rule}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("minutes", type=float)
    parser.add_argument("hunts", nargs="*", default=list(HUNTS)[:3], help=f"of {', '.join(HUNTS)}")
    parser.add_argument("--published", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder for the catalogues")
    parser.add_argument("--sample", type=int, help="confirm only this many finds of each hunt")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.hunts:
            path, kind = Path(options.keep or scratch, f"{name}.sqlite"), HUNTS[name]["kind"]
            if path.exists():
                parser.error(f"{path} exists, and a hunt must start from nothing.")
            began = time.process_time()
            catalogue = pondlife.search("deep", minutes=options.minutes, db=path, **HUNTS[name])
            seconds, (stage,) = time.process_time() - began, catalogue.report().stages
            found, spent = catalogue.objects(kind=kind), f"{stage.seconds:.0f} s ({seconds:.0f} s of CPU)"
            print(f"{name}: {len(found):,} from {stage.trials:,} runs, in {spent}")
            if kind == "glider":
                report_gliders(found, options.published)
            else:
                report_guns(found)
            confirm(found, is_confirmed if kind == "glider" else is_confirmed_gun, options.sample)


if __name__ == "__main__":
    main()
