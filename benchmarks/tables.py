"""Rule tables, Larger than Life and twisted grids."""

from collections.abc import Iterator

import numpy as np

import pondlife
from benchmarks.harness import Case, Peer, Plan, stepping, unavailable
from benchmarks.peers import sides
from pondlife.rules import read_rule

BOSCO = "R5,C2,S33-57,B34-45"


def cases(plan: Plan) -> Iterator[Case]:
    side, steps = plan.pick((1024, 100), (80, 4))
    file, random = plan.folder / "pattern.rle", np.random.default_rng(plan.seed)

    def against_golly(title: str, world, steps: int, algorithm: str, target: float | None = None) -> Case:
        world.save(file)
        return Case(
            f"{title}, {world.size[0]}², {world.topology}, {steps:,} generations",
            stepping(file, steps, sides.cells_of, out=plan.folder / "pondlife.rle"),
            [Peer(sides.bgolly(file, steps, algorithm, "-s", f"{plan.folder}/"), target)],
        )

    def soup(rule: str, size: int = side, topology: str = "torus"):
        return pondlife.create("life", rule=rule, size=size, topology=topology, density=0.5, soup_seed=plan.seed)

    for size, topology in ((side, "torus"), (plan.untuned(side), "torus"), (side, "unbounded")):
        yield against_golly("Bosco's rule", soup(BOSCO, size, topology), steps, "Larger than Life", 10)

    # In these rules a cell joins the minority around it, so no part of the world ever sleeps.
    for shape, title in (("M", "Moore"), ("N", "Von Neumann"), ("C", "Circular")):
        for radius in plan.pick((5, 50, 500), (2, 9)):
            half = read_rule(f"R{radius},C2,S,B,N{shape}", 2).size // 2
            world = soup(f"R{radius},C2,S0-{half},B0-{half},N{shape}")
            yield against_golly(f"{title}, range {radius}", world, steps // 20 + 1, "Larger than Life")

    for name, topology in (("WireWorld", "torus"), ("Spirals", "unbounded"), ("Langtons-Loops", "torus")):
        try:
            rule = read_rule(name, 2)
        except pondlife.PondlifeError:
            yield Case(f"{name} soup", unavailable("Pondlife", "Golly's rules are not installed"))
            continue
        (plan.folder / f"{name}.rule").write_text(str(rule))
        world = pondlife.create(
            "life", rule=name, topology=topology, cells=random.integers(0, rule.states, (side, side))
        )
        yield against_golly(f"{name} soup", world, steps, "RuleLoader", 20)

    yield against_golly("Life soup", soup("B3/S23", topology="klein"), steps, "QuickLife")
