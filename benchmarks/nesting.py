"""Pocket Life and Nested Drift."""

from collections.abc import Iterator

import numpy as np

import pondlife
from benchmarks.harness import Case, Peer, Plan, stepping
from benchmarks.peers import fingerprints, sides, worker

MODELS = {"pocket": "tests.reference.pocket:PocketModel", "drift": "tests.reference.drift:DriftModel"}

#: The composition that the description of Nested Drift shows.
SHOWN = {
    "host_minimum": 4,
    "intake": 4,
    "capacity": 38,
    "wave_limit": 53,
    "distance": 2,
    "directions": 6,
    "releases": 3,
    "stride": 0,
}

#: A title, the automaton and its settings, the ratio to reach, and the steps a second which that ratio stands for.
#: The last is a target too, so that a slower model cannot make the ratio easier.
RULES = (
    ("Pocket Life, B3/S0123", "pocket", {"rule": "B3/S0123"}, 1000, 10_000),
    ("Nested Drift, defaults", "drift", {}, 500, 3000),
    ("Nested Drift, the shown composition", "drift", SHOWN, 500, 3000),
)


def _outcome(world) -> list:
    return [fingerprints.of_grid(world.engine.view(world.window)), world.population, world.stats()["stored"]]


def cases(plan: Plan) -> Iterator[Case]:
    side, large, steps = plan.pick((160, 1024, 40), (20, 48, 4))
    file = plan.folder / "soup.npy"
    for title, automaton, rules, target, rate in RULES:
        settings = {**rules, "seed": plan.seed}
        keywords = {**settings, "topology": "torus", "density": 0.3, "soup_seed": plan.seed}
        np.save(file, pondlife.create(automaton, size=side, **keywords).to_numpy())
        job = {"file": file, "steps": steps, "model": MODELS[automaton], "settings": settings}
        yield Case(
            f"{title}, {side}² soup at 30%, {steps} steps",
            stepping(automaton, steps, _outcome, size=side, **keywords),
            [Peer(sides.in_worker("Plain Python model", worker.plain_model, job), target)],
            limit=steps / rate,
        )
        usual = stepping(
            automaton, steps, name=f"Pondlife, {side}²", work=side**2, whole_process=False, size=side, **keywords
        )
        for size in (large, plan.untuned(large)):
            yield Case(
                f"{title}, {size}² soup at 30%, {steps} steps",
                stepping(automaton, steps, work=size**2, whole_process=size == large, size=size, **keywords),
                [Peer(usual, 0.5, same_job=False)],
            )
