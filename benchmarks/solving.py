"""Asking whether a glider exists, on one core, beside the plain encoding with the same solver."""

import json
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import count, cycle
from pathlib import Path
from random import Random
from statistics import geometric_mean
from time import perf_counter

import pondlife
from benchmarks.harness import Case, Peer, Plan, Sample, Side
from benchmarks.harness.sides import unavailable
from pondlife.discovery.strategies.solving.solvers import retire_solvers
from pondlife.rules import Rule
from pondlife.rules.rule import mask_of

PLAIN = Path(__file__).parent / "peers" / "plain_sat.py"
TARGET = 5
SECONDS_OF_DRAWING = 130
#: The symmetry, period, move and first box of each kind of question. They take turns.
KINDS = (
    ("square", 2, (0, 0, 1), (6, 6, 6)),
    ("none", 2, (0, 0, 1), (3, 3, 3)),
    ("square", 3, (0, 0, 1), (5, 5, 4)),
    ("none", 3, (0, 1), (7, 6)),
    ("square", 4, (0, 0, 1), (4, 4, 4)),
    ("mirror", 3, (0, 1, 1), (3, 3, 3)),
    ("mirror", 4, (0, 1), (8, 6)),
)


def cases(plan: Plan) -> Iterator[Case]:
    if not find_spec("pysat"):
        yield Case("Solving", unavailable("Pondlife", "it needs the solver extra"))
        return
    files = (plan.folder / f"solving-{number}.sqlite" for number in count())
    for box in ("2x2", "2x2x3"):  # loads the kernels that confirm a find
        pondlife.solve(box=box, db=next(files))
    ours: list[list[float]] = []
    plain: list[float] = []
    for question, sample in _questions(plan):
        rule = Rule(len(question["box"]), mask_of(question["birth"]), mask_of(question["survival"]))
        options = {name: question[name] for name in ("box", "period", "move", "symmetry")}
        ours.append(times := [])
        plain.append(sample.seconds)

        def ask(rule=rule, options=options, times=times) -> Sample:
            retire_solvers()  # so that starting one is timed too
            began = perf_counter()
            answer = pondlife.solve(rule, workers=1, db=next(files), **options).answer
            times.append(perf_counter() - began)
            return Sample(times[-1], answer)

        box = "×".join(map(str, options["box"]))
        yield Case(
            f"{rule}, {box}, period {options['period']}, {options['move']}, {options['symmetry']}: {sample.result}",
            Side("Pondlife", ask, warm_up=False, most_repeats=1),
            [Peer(_recorded("Plain encoding", sample))],
        )
    if pairs := [(times[0], theirs) for times, theirs in zip(ours, plain, strict=True) if times]:
        means = [Sample(geometric_mean(seconds)) for seconds in zip(*pairs, strict=True)]
        peer = Peer(_recorded("Plain encoding", means[1]), TARGET, same_job=False)
        yield Case(f"Geometric mean of those {len(pairs)}", _recorded("Pondlife", means[0]), [peer])


def _recorded(name: str, sample: Sample) -> Side:
    return Side(name, lambda: sample, warm_up=False, most_repeats=1)


def _questions(plan: Plan) -> Iterator[tuple[dict, Sample]]:
    """Each is a random rule, in a box that is grown until the plain encoding takes from 2 to 60 seconds."""
    random, began = Random(plan.seed), perf_counter()
    shortest, longest = plan.pick((2, 60), (0, 60))
    for symmetry, period, move, first in plan.pick(cycle(KINDS), KINDS[1:4:2]):
        always, births, survivals = (
            ([3], range(4, 9), range(1, 6)) if len(move) == 2 else ([], range(7, 10), range(4, 11))
        )
        birth = (always or [random.choice([5, 5, 6])]) + [each for each in births if random.random() < 0.25]
        survival = sorted(random.sample(survivals, random.randint(2, 3)))
        question = {"birth": birth, "survival": survival, "period": period, "move": move, "symmetry": symmetry}
        box = list(first)
        for growth in range(8):
            if perf_counter() - began > SECONDS_OF_DRAWING:
                return
            if (sample := _ask_plainly(question | {"box": box}, longest)) is None:
                break
            if sample.seconds >= shortest:
                yield question | {"box": box}, sample
                break
            if sample.result == "found":  # a larger box would only hold the same
                break
            axes = [(0, 1), (2,)] if symmetry == "square" else [(axis,) for axis in range(len(box))]
            box = [side + (axis in axes[growth % len(axes)]) for axis, side in enumerate(box)]


def _ask_plainly(question: dict, seconds: float) -> Sample | None:
    command = [sys.executable, "-P", PLAIN, json.dumps(question)]
    try:
        answer, taken = json.loads(subprocess.run(command, capture_output=True, check=True, timeout=seconds).stdout)
    except subprocess.TimeoutExpired:
        return None
    return Sample(taken, answer)
