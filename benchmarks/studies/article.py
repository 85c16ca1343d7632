"""Measure the article's claims: `python -m benchmarks.studies.article [--seed N]`."""

import argparse
import tempfile
from pathlib import Path

import pondlife
from benchmarks.search import REFERENCE_VERDICTS
from tests.reference.objects import is_confirmed

SOUPS = 400
SURVEYS = [
    ("B5/S4,5", 0.18),
    ("B6/S5,7", 0.24),
    *((rule, density) for rule in ("B5/S4,5,9", "B5,9/S4,5,9", "B5,9/S4,5,10") for density in (0.04, 0.15)),
    ("B5/S4,5,10", 0.04),
]


def print_gliders(report, most=8):
    gliders = [entry for entry in report.objects if entry.kind == "glider"]
    for entry in gliders[:most]:
        print(
            f"    {entry.sightings} × {entry.code}: {entry.population} cells, period {entry.period}, "
            f"{sorted(map(abs, entry.displacement))}, in {len(entry.rules)} rules, most in {entry.rules[0]}"
        )
    return gliders


def funnel(db: Path, seed: int) -> None:
    catalogue = pondlife.search(db=db, seed=seed)
    report = catalogue.report()
    for number, stage in enumerate(report.stages, 1):
        print(f"Stage {number}: {stage.trials:,} trials, {stage.generations:,} generations, {stage.verdicts}")
    first = report.stages[0].verdicts
    print("Stage 1 less the reference:", {name: first[name] - count for name, count in REFERENCE_VERDICTS.items()})
    trials = catalogue.trials()
    print(f"{len(trials)} trials of {len({trial.rule for trial in trials})} rules survive stage 2.")
    gliders = print_gliders(report)
    rules = {rule for entry in gliders for rule in entry.rules}
    print(f"{len(gliders)} gliders in {len(rules)} rules; {sum(map(is_confirmed, gliders))} confirmed plainly.")

    full = pondlife.search(db=db.with_name("full.sqlite"), seed=seed, shortcut=False)
    same = [stage.verdicts for stage in full.report().stages] == [stage.verdicts for stage in report.stages]
    print(f"Without the shortcut: same verdict counts: {same}; same objects: {full.objects() == catalogue.objects()};")
    print(f"    same map of rules: {full.rule_map() == catalogue.rule_map()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder) / "catalogue.sqlite"
        funnel(db, seed)
        for rule, density in SURVEYS:
            report = pondlife.search(db=db, seed=seed, rule=rule, density=density, soups=SOUPS).report()
            (stage,) = report.stages
            verdicts = {name: count for name, count in stage.verdicts.items() if count}
            cells = f"{stage.mean_population:.0f} ± {stage.population_deviation:.0f} cells"
            print(f"{rule} at {density:.0%}: {verdicts}, {cells}")
            print_gliders(report, 4)
        report = pondlife.search("deep", db=db, seed=seed, rule="B5,9/S4,5,9", minutes=0.25).report()
        print("Fifteen seconds of deep in B5,9/S4,5,9:")
        print_gliders(report, 12)


if __name__ == "__main__":
    main()
