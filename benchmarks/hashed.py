"""HashLife, and the automatic choice of method."""

import shutil
import subprocess
import warnings
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np

import pondlife
from benchmarks.harness import Case, Peer, Plan, stepping, timing, unavailable
from benchmarks.peers import sides
from pondlife.rules import read_rule

GOLLY_PATTERNS = Path("/usr/share/golly/Patterns")
ALGORITHMS = {"B3/S23": "HashLife", "WireWorld": "RuleLoader"}

#: Each with the power of two of its generations.
CHOSEN = {
    "HashLife/metapixel-galaxy.mc.gz": 22,
    "HashLife/gotts-dots.mc": 40,
    "HashLife/catacryst.mc": 24,
    "Life/Signal-Circuitry/Turing-Machine-3-state.rle": 22,
    "Life/Miscellaneous/twinprimes.rle": 18,
    "WireWorld/primes.mc": 20,
}
LEAST_PEER_SECONDS = 0.5  # of a job that is drawn; a shorter one would time little but its setting up
MOST_EXPONENT = 60

GUN_RULE, GUN_CYCLE = "B5,6,8,9/S6,8,9,10", 12  # a square of 4 × 4 cells is a gun, whose growth repeats after so long


def population_of(world) -> int:
    return world.population


def cases(plan: Plan) -> Iterator[Case]:
    yield from golly_cases(plan)
    yield gun_case(plan)
    yield from choice_cases(plan)


def golly_cases(plan: Plan) -> Iterator[Case]:
    if not shutil.which("bgolly") or not GOLLY_PATTERNS.is_dir():
        yield Case("Golly's patterns", unavailable("Pondlife", "Debian's `golly` is not installed"))
        return
    file = plan.folder / "pattern.mc"
    others = [path for folder in ("HashLife", "Life", "WireWorld") for path in (GOLLY_PATTERNS / folder).rglob("*.*")]
    names = sorted({str(path.relative_to(GOLLY_PATTERNS)) for path in others} - CHOSEN.keys())
    Random(plan.seed).shuffle(names)
    left = plan.pick(2 * len(CHOSEN), 1)
    for name in [*CHOSEN, *names]:
        world = opened(name)
        if not world or world.topology != "unbounded":  # bgolly takes a finite world a step at a time
            continue
        if not (algorithm := ALGORITHMS.get(read_rule(world.parameters["rule"], 2).name)):
            continue
        world.save(file)
        exponent = plan.pick(CHOSEN.get(name), 4) or exponent_for(file, algorithm)
        if exponent > MOST_EXPONENT:
            continue
        peers = [Peer(sides.bgolly_hashing(file, 2**exponent, algorithm), 1.5, mean_target=("bgolly's hashing", 4))]
        if algorithm == "HashLife":
            peers.append(Peer(sides.lifelib_hashlife(plan, file, 2**exponent), mean_target=("python-lifelib", 2)))
        title = f"{Path(name).name}{'' if name in CHOSEN else ', drawn'}, 2^{exponent} generations"
        yield Case(title, stepping(file, 2**exponent, population_of), peers)
        if not (left := left - 1):
            return


def opened(name: str):
    """None for a script, an archive, or a rule that we refuse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return pondlife.load(GOLLY_PATTERNS / name)
    except pondlife.PondlifeError:
        return None


def exponent_for(file: Path, algorithm: str) -> int:
    """The least power of two that keeps bgolly busy for long enough, which may be more than MOST_EXPONENT."""

    def is_long(exponent: int) -> bool:
        command = ["bgolly", "-q", "-q", *sides.hashing_options(algorithm, 2**exponent), file]
        try:
            subprocess.run(command, capture_output=True, timeout=LEAST_PEER_SECONDS, check=True)
        except subprocess.TimeoutExpired:
            return True
        return False

    return bisect_left(range(MOST_EXPONENT), True, key=is_long) if is_long(MOST_EXPONENT) else MOST_EXPONENT + 1


def gun_case(plan: Plan) -> Case:
    steps = plan.pick(10**9, 100)

    def gun(method: str = "auto"):
        square = np.ones((1, 4, 4), np.uint8)
        return pondlife.create("life3d", rule=GUN_RULE, topology="unbounded", cells=square, method=method)

    def grows_as_predicted() -> bool:
        early = gun("tiled").step(5 * GUN_CYCLE + steps % GUN_CYCLE)
        cycles, population = (steps - early.generation) // GUN_CYCLE, early.population
        return gun().step(steps).population == population + cycles * (early.step(GUN_CYCLE).population - population)

    ours = timing("Pondlife", gun, lambda world: world.step(steps).population)
    return Case(f"A 3D gun, {steps:,} generations, and its population", ours, limit=1, check=grows_as_predicted)


def choice_cases(plan: Plan) -> Iterator[Case]:
    """Jobs of some seconds, each beside the fixed method that is better for it or, if they are close, beside both."""
    plane = {"topology": "unbounded", "density": 0.35, "soup_seed": plan.seed}
    jobs = [
        ("A soup that settles", "life", 5000, 100_000, ["tiled", "hashed"], plane),
        ("A soup that has long settled", "life", 3000, 10**7, ["hashed"], plane),
        ("Brian's Brain on a torus", "life", 1024, 150_000, ["tiled"], {"rule": "/2/3", "soup_seed": plan.seed}),
        ("3D chaos on a torus", "life3d", 128, 80_000, ["tiled"], {"rule": "B4/S4,5", "topology": "torus"}),
    ]
    for title, name, usual, steps, methods, keywords in jobs:
        side, steps = plan.pick((plan.untuned(usual), steps), (16, 20))
        job = {"result": population_of, "whole_process": False, "size": side, **keywords}
        peers = [Peer(stepping(name, steps, name=method, method=method, **job), 1 / 1.3) for method in methods]
        yield Case(f"{title}, side {side}, {steps:,} generations", stepping(name, steps, **job), peers)
