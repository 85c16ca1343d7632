"""Generations, isotropic and History rules."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import pondlife
from benchmarks.harness import Case, Peer, Plan, stepping
from benchmarks.peers import sides, worker

GOLLY_RULES = Path("/usr/share/golly/Rules")


def cases(plan: Plan) -> Iterator[Case]:
    side, file, out = plan.pick(1024, 48), plan.folder / "pattern.rle", plan.folder / "pondlife.rle"
    for family, rule, steps, peer, target in (
        ("Generations", "345/2/4", 100, ("Generations",), 100),
        ("Generations", "345/2/256", 100, ("Generations",), None),
        ("Isotropic", "B2-a/S12", 1000, ("QuickLife",), 3),
        ("Isotropic", "B3/S2-i34q", 1000, ("QuickLife",), 3),
        ("Isotropic, and never settling", "B2-a3/S23", 1000, ("QuickLife",), 3),
        ("History", "LifeHistory", 100, ("RuleLoader", "-s", f"{GOLLY_RULES}/"), 20),
    ):
        steps, keywords = plan.pick(steps, 8), {"size": side, "density": 0.5, "soup_seed": plan.seed}
        pondlife.create("life", rule=rule, topology="unbounded", **keywords).save(file)
        yield Case(
            f"{family}: {rule}, a soup of {side}², unbounded, {steps:,} generations",
            stepping(file, steps, sides.cells_of, out=out),
            [Peer(sides.bgolly(file, steps, *peer), target)],
        )

    side, steps = plan.pick((256, 100), (32, 6))
    keywords = {"rule": "445", "size": side, "topology": "torus", "density": 0.2, "soup_seed": plan.seed}
    np.save(grid := plan.folder / "cube.npy", pondlife.create("life3d", **keywords).to_numpy())
    job = {"file": grid, "steps": steps, "birth": [4], "survival": [4], "states": 5}
    yield Case(
        f"3D Generations: 445, a torus of {side}³, {steps} generations",
        stepping("life3d", steps, sides.grid_of, **keywords),
        [Peer(sides.in_worker("NumPy baseline", worker.numpy_generations, job), 50)],
    )
