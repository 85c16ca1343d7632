"""The automatic choice of method, on imitation backends whose costs a made-up clock counts."""

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError
from pondlife.automata.life.methods import Chooser, is_hashed
from pondlife.core.space import UNBOUNDED, Space
from pondlife.system.pacing import CALL_SECONDS

NOISE = np.random.default_rng(1).integers(0, 1 << 63, (300, 64)).astype(np.uint64)
REGULAR = np.tile(NOISE[0], (300, 1))


class Job:
    """`tiled(step)` is the seconds of a step, and `hashed(step, hashed steps so far)` likewise."""

    def __init__(self, tiled, hashed, blocks=REGULAR, population=lambda step: 10**5):
        self.tiled, self.hashed, self.words, self.population = tiled, hashed, blocks, population
        self.seconds, self.backend = 0.0, Tiles(self, 0)

    def moved(self, hashed):
        self.seconds += 0.002
        return (Hashing if hashed else Tiles)(self, self.backend.steps)

    def run(self, steps, method="auto", stride=None):
        self.seconds, self.backend = 0.0, (Hashing if method == "hashed" else Tiles)(self, 0)
        chooser = Chooser(lambda: self.seconds)
        while (left := steps - self.backend.steps) and self.seconds < 300:
            limit = min(left, stride or left)
            chooser.advance(self, limit) if method == "auto" else self.backend.advance(limit)
        return self.seconds


class Tiles:
    space = Space((1, 1), (UNBOUNDED,) * 2)

    def __init__(self, job, steps):
        self.job, self.steps, self.first = job, steps, steps

    def cost(self):
        return self.job.tiled(self.steps)

    def advance(self, limit):
        steps = min(limit, max(1, int(CALL_SECONDS / self.cost())))
        self.job.seconds, self.steps = self.job.seconds + steps * self.cost(), self.steps + steps

    def blocks(self):
        return None, self.job.words

    @property
    def population(self):
        return self.job.population(self.steps)


class Hashing(Tiles):
    tree, weight, steps_in_hand = None, len(REGULAR), 0

    def cost(self):
        return self.job.hashed(self.steps, self.steps - self.first)

    def prepare(self):
        return True


def settling(step):
    return 1 / (1 + step / 500)


JOBS = {
    "a gun": (Job(lambda step: 1e-7 * (1 + step / 100), lambda step, done: 1e-3 / (1 + done)), 10**12),
    "a machine that is slow to learn": (Job(lambda step: 1e-4, lambda step, done: 1e-3 / (1 + done / 100) ** 2), 10**6),
    "a torus that is slow to repeat": (Job(lambda step: 1e-7, lambda step, done: 1e-4 * (done < 4e5) + 1e-15), 10**13),
    "noise": (Job(lambda step: 1e-4, lambda step, done: 2e-3, NOISE), 10**5),
    "orderly chaos": (Job(lambda step: 1e-4, lambda step, done: 2e-3), 10**5),
    "a slight lead for tiles": (Job(lambda step: 1e-4, lambda step, done: 1.5e-4), 10**5),
    "a slight lead for hashing": (Job(lambda step: 1e-4, lambda step, done: 0.6e-4), 10**5),
    "a soup that settles": (
        Job(
            lambda step: 1e-3 * settling(step) ** 2 + 1e-5,
            lambda step, done: 8e-3 * settling(step) ** 2 + 1e-5,
            population=lambda step: int(1e6 * settling(step) ** 0.3),
        ),
        10**5,
    ),
    "order, and then chaos": (Job(lambda step: 1e-4, lambda step, done: 1e-5 if step < 20_000 else 2e-3), 10**5),
    "chaos, and then order": (Job(lambda step: 1e-4, lambda step, done: 1e-6 if step > 5000 else 2e-3, NOISE), 10**6),
}


@pytest.mark.parametrize("name", JOBS)
def test_it_is_nearly_as_quick_as_the_better_method(name):
    job, steps = JOBS[name]
    assert job.run(steps) < 1.3 * max(1, min(job.run(steps, "tiled"), job.run(steps, "hashed")))
    assert job.run(steps) < 300


def test_noise_hardly_pays_for_trials():
    job, steps = JOBS["noise"]
    assert job.run(steps) < 1.06 * job.run(steps, "tiled")


def test_a_job_in_short_calls_finds_hashing_too():
    job = Job(lambda step: 1e-4, lambda step, done: 1e-6)
    assert job.run(10**6, stride=128) < 0.05 * job.run(10**6, "tiled")


def test_a_short_job_tries_nothing():
    job = Job(lambda step: 1e-5, None)
    assert job.run(5000) == pytest.approx(0.05)


def test_hashing_that_runs_out_of_memory_hands_back_to_tiles():
    def hashed(step, done):
        raise PondlifeError("No memory.")

    job = Job(lambda step: 1e-4, hashed)
    assert job.run(10**5) < 10.1
    assert job.backend.steps == 10**5


def test_a_gun_is_hashed_unasked_and_goes_back_to_tiles_for_single_steps():
    world, twin = (pondlife.load("b2o$2o$bo!", method=method) for method in ("auto", "hashed"))
    assert is_hashed(world.step(10**12).engine.backend)
    steps = next(steps for steps in range(1, 20_000) if not is_hashed(world.step().engine.backend))
    assert world.digest() == twin.step(10**12 + steps).digest()
