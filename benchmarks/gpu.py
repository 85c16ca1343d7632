"""3D Life and the funnel on a CUDA GPU. Skipped where there is none."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import pondlife
from benchmarks.harness import Case, Peer, Plan, Side, timing, unavailable
from benchmarks.life3d import CHAOTIC
from benchmarks.peers import sides, worker
from pondlife.kernels.gpu import find_gpu
from tests.discovery.runner.contents import contents

_GOAL = 5e12  # cell updates a second, on an H100

# JAX fails rather than fall back to the CPU, and leaves this process its share of the card's memory.
_JAX_ON_THE_GPU = {"JAX_PLATFORMS": "cuda", "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}


def cases(plan: Plan) -> Iterator[Case]:
    try:
        card = find_gpu().name
    except pondlife.PondlifeError as error:
        yield Case("3D Life on a GPU", unavailable("Pondlife", str(error).rstrip(".")))
        return

    side, steps = plan.pick((1024, 1000), (32, 6))
    soup = {"rule": CHAOTIC, "size": side, "topology": "torus", "density": 0.2, "soup_seed": plan.seed}
    np.save(file := plan.folder / "cube.npy", pondlife.create("life3d", **soup).to_numpy())
    job, updates = {"file": file, "steps": steps + 1, "rule": CHAOTIC}, side**3 * steps

    def on_the_card():
        """The first step uploads the cells. JAX too has them on the card before its clock starts."""
        return pondlife.create("life3d", device="cuda", **soup).step()

    jax = sides.in_worker(
        "`jax.jit` on the same card", worker.jax_loop, job, plan.peer_python, _JAX_ON_THE_GPU, work=steps + 1
    )
    yield Case(
        f"Chaotic torus, {side}³, {CHAOTIC}, {steps:,} generations, on {card}; the goal is 5 trillion updates/s",
        timing("Pondlife", on_the_card, lambda world: world.step(steps), sides.grid_of, work=steps),
        [Peer(jax, 20)],
        limit=plan.pick(updates / _GOAL, None),
    )

    options = plan.pick({}, {"rule": "B5/S4,5", "cube": 40, "generations": 60}) | {"seed": plan.seed}

    def funnel(device: str) -> Side:
        return timing(
            f"Pondlife, {device}",
            lambda: Path(tempfile.mkdtemp(dir=plan.folder)) / "catalogue",
            lambda db: pondlife.search(db=db, device=device, **options),
            lambda catalogue: contents(catalogue.path),
            most_repeats=1,
        )

    yield Case(f"The whole funnel with its census, on {card}", funnel("cuda"), [Peer(funnel("cpu"))])
