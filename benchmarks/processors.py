"""The same kernels, compiled for processors with narrower vectors."""

from collections.abc import Iterator

from llvmlite import binding

from benchmarks.harness import Case, Peer, Plan, Side, stepping, unavailable
from benchmarks.life3d import CHAOTIC
from benchmarks.peers import sides, worker

#: An automaton, its settings, and its side and steps in a full run.
WORLDS = (
    ("life3d", {"rule": CHAOTIC}, 256, 50),
    ("life", {"rule": "B3/S23"}, 2048, 200),
    ("amoeba", {}, 1024, 100),
    ("pocket", {"rule": "B3/S0123"}, 320, 40),
    ("drift", {}, 320, 40),
)


def cases(plan: Plan) -> Iterator[Case]:
    for automaton, settings, full_side, full_steps in WORLDS:
        side, steps = plan.pick((full_side, full_steps), (40, 5))
        keywords = {**settings, "size": side, "topology": "torus", "density": 0.3, "soup_seed": plan.seed}
        job = {"automaton": automaton, "steps": steps, "keywords": keywords}
        avx2 = _compiled_for("haswell", "AVX2", job)
        if not binding.get_host_cpu_features().get("avx2"):
            avx2 = unavailable(avx2.name, "this processor has no AVX2")
        yield Case(
            f"{automaton}, soup of side {side}, {steps} steps",
            stepping(automaton, steps, lambda world: world.digest(), name="Native", whole_process=False, **keywords),
            [Peer(avx2), Peer(_compiled_for("generic", "Generic", job))],
        )


def _compiled_for(processor: str, name: str, job: dict) -> Side:
    # Unless told that there are no extra features, Numba adds the host's to the named processor's.
    environment = {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": ""}
    return sides.in_worker(name, worker.pondlife_itself, job, environment=environment, warm_up=True, most_repeats=3)
