"""`python -m benchmarks.peers.worker JOB` runs one peer, and prints its stepping time and result as JSON.

Each peer is a generator: it sets up and compiles, yields, steps, yields, and yields its result.
"""

import json
import pkgutil
import shutil
import sys
from time import perf_counter

import numpy as np

from benchmarks.peers import arrays, fingerprints


def numpy_baseline(file, steps, rule):
    grid, counts = np.load(file), arrays.read_rule(rule)
    yield
    for _ in range(steps):
        grid = arrays.step(grid, *counts)
    yield
    yield fingerprints.of_grid(grid)


def numpy_generations(file, steps, birth, survival, states):
    grid = np.load(file)
    yield
    for _ in range(steps):
        grid = arrays.step_generations(grid, birth, survival, states)
    yield
    yield fingerprints.of_grid(grid)


def jax_loop(file, steps, rule):
    import jax

    grid, counts = jax.numpy.asarray(np.load(file)), arrays.read_rule(rule)

    def run(grid):
        return jax.lax.fori_loop(0, steps, lambda _, grid: arrays.step(grid, *counts, jax.numpy), grid)

    yield from _run_jitted(run, grid)


def cax_life(file, steps, rule):
    import jax
    from cax.cs.life import Life
    from flax import nnx

    birth, survival = Life.birth_survival_from_string(rule)
    graph, parameters = nnx.split(Life(birth=birth, survival=survival, rngs=nnx.Rngs(0)))
    grid = jax.numpy.asarray(np.load(file)[..., None], "float32")
    yield from _run_jitted(lambda grid: nnx.merge(graph, parameters, copy=True)(grid, num_steps=steps), grid)


def _run_jitted(run, grid):
    import jax

    compiled = jax.jit(run).lower(grid.block_until_ready()).compile()
    yield
    grid = compiled(grid).block_until_ready()
    yield
    yield fingerprints.of_grid(grid)


def lifelib_hashlife(file, steps, megabytes):
    import lifelib

    if not shutil.which("g++"):
        raise ModuleNotFoundError(name="g++, with which it compiles its rules,")
    pattern = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=megabytes).load(file)
    yield
    pattern = pattern[steps]
    yield
    yield pattern.population


def plain_model(file, steps, model, settings):
    world = pkgutil.resolve_name(model)(np.load(file).tolist(), **settings)
    yield
    for _ in range(steps):
        world.step()
    yield
    yield [fingerprints.of_grid(world.kinds()), *world.counts()]


def pondlife_itself(automaton, steps, keywords):
    import pondlife

    pondlife.create(automaton, **keywords).step(steps)
    world = pondlife.create(automaton, **keywords)
    yield
    world.step(steps)
    yield
    yield world.digest()


def main(job: dict) -> dict:
    stages = globals()[job.pop("peer")](**job)
    try:
        next(stages)
    except ModuleNotFoundError as error:
        return {"missing": error.name}
    start = perf_counter()
    next(stages)
    return {"seconds": perf_counter() - start, "result": next(stages)}


if __name__ == "__main__":
    print(json.dumps(main(json.loads(sys.argv[1]))))
