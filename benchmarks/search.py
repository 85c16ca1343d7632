"""Searching and catalogues."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

import pondlife
from benchmarks.harness import PONDLIFE, Case, Peer, Plan, Sample, Side, calling, run_process
from benchmarks.peers import sides
from pondlife.discovery.catalogue.ledger import Ledger
from pondlife.discovery.strategies.registry import make_plan
from pondlife.discovery.strategies.results import Find, Origin, Results

PROCEDURE_GENERATIONS = 3_080_000
# From an independent, dense run of the article's procedure. Counts vary a little with the soups.
REFERENCE_VERDICTS = {"chaos": 9342, "dead": 2344, "still": 2167, "periodic": 1989, "border": 15, "unsettled": 15}
TOLERANCE = 120


def cases(plan: Plan) -> Iterator[Case]:
    files = (plan.folder / f"catalogue-{number}.sqlite" for number in count())
    latest: list[Path] = []

    def funnel() -> Sample:
        latest[:] = [next(files)]
        options = ["--seed", str(plan.seed), "--db", latest[0], *plan.pick([], ["--rule", "B5/S4,5", "--cube", "60"])]
        _, seconds, peak_bytes = run_process([*PONDLIFE, "search", *options], {})
        return Sample(seconds, None, seconds, peak_bytes)

    def verdicts_agree() -> bool:
        verdicts = pondlife.Catalogue(latest[0]).report().stages[0].verdicts
        agree = all(abs(verdicts[name] - number) <= TOLERANCE for name, number in REFERENCE_VERDICTS.items())
        return plan.pick(agree, sum(verdicts.values()) == 4)

    side, steps = plan.pick((200, 20), (20, 2))
    np.save(file := plan.folder / "cube.npy", pondlife.create("life3d", size=side, density=0.18).to_numpy())
    baseline = sides.numpy_baseline(file, steps, "B5/S4,5", f"NumPy baseline, {steps} generations of {side}³")
    yield Case(
        "The article's funnel with census, whole process, per generation of its procedure",
        Side("Pondlife", funnel, work=PROCEDURE_GENERATIONS, most_repeats=2),
        [Peer(replace(baseline, work=steps), 1000, same_job=False)],
        check=verdicts_agree,
    )

    usual = plan.pick(2000, 10)
    small, large = (_filled(next(files), size) for size in (usual, 10 * usual))
    for title, query in (
        ("all objects", lambda catalogue: catalogue.objects()),
        ("a page of gliders by speed", lambda catalogue: catalogue.gliders(order="speed", limit=50)),
        ("one rule's objects", lambda catalogue: catalogue.objects(rule="B5/S4,5")),
        ("the map of rule space", lambda catalogue: catalogue.rule_map()),
    ):
        yield Case(
            f"Catalogue of {10 * usual:,}: {title}, per object",
            calling("Pondlife", partial(query, large), work=10 * usual),
            [Peer(calling(f"Pondlife, {usual:,} objects", partial(query, small), work=usual), 1 / 1.5, same_job=False)],
        )

    glider = pondlife.create("life3d", preset="period-14")
    yield Case("Identify a period-14 glider", calling("Pondlife", partial(pondlife.identify, glider)))


def _filled(path: Path, size: int) -> pondlife.Catalogue:
    """A catalogue of one real glider under many made-up codes, spread over the article's rules that it flies in."""
    glider, plan, results = pondlife.identify("life3d/glider"), make_plan(plan="deep"), Results(size)
    worlds = {str(rule): pondlife.load("life3d/glider", rule=str(rule)) for rule in plan.rules}
    later = pondlife.load("life3d/glider").step(glider.period).cells()
    rules = [rule for rule, world in worlds.items() if np.array_equal(world.step(glider.period).cells(), later)]
    for number in range(size):
        copy = replace(glider, code=f"3xq4_{number}", rule=rules[number % len(rules)], population=number % 50)
        results.sight(Find(copy, Origin(0, {"seed": number}, glider.cells)), 1)
    Ledger(path, plan).commit(1, results, 0, None)
    return pondlife.Catalogue(path)
