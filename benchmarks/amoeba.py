"""Game of Amoeba."""

from collections.abc import Iterator

import pondlife
from benchmarks.harness import Case, Peer, Plan, stepping, unavailable
from benchmarks.harness.processes import ROOT
from benchmarks.peers import sides

#: The rule as a tree for Golly lies with the conformance data.
RULE_FILE = ROOT.parent / "shared" / "amoeba" / "Amoeba.rule"


def cases(plan: Plan) -> Iterator[Case]:
    side, steps = plan.pick((1024, 1000), (90, 40))
    file = plan.folder / "amoeba.rle"
    for title, size, generations, opening, target in (
        ("Battle", side, steps, {"layout": "battle"}, 10),
        ("Battle", plan.untuned(side // 2), steps, {"layout": "battle"}, 10),
        ("Soup at 30%, changing everywhere", plan.untuned(side), steps // 20, {"density": 0.3}, None),
    ):
        # Golly runs on the plane, so the soup gets a margin that it cannot cross in time.
        margin = {"soup_size": size - 2 * generations - 2} if "density" in opening else {}
        pondlife.create("amoeba", size=size, seed=plan.seed, **opening, **margin).save(file)
        golly = sides.bgolly(file, generations, "RuleLoader", "-s", f"{RULE_FILE.parent}/", "-r", RULE_FILE.stem)
        yield Case(
            f"{title}, {size}², {generations:,} steps",
            stepping(file, generations, sides.cells_of, out=plan.folder / "pondlife.rle"),
            [Peer(golly if RULE_FILE.is_file() else unavailable(golly.name, f"{RULE_FILE} is absent"), target)],
        )
