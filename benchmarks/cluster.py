"""A search on a Dask cluster on loopback against local threads, and what a result costs the coordinator."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from time import perf_counter

import psutil

import pondlife
from benchmarks.harness import Case, Peer, Plan, Sample, Side, unavailable
from pondlife.core.threads import thread_count
from tests.cluster.contents import contents
from tests.cluster.loopback import Loopback


def cases(plan: Plan) -> Iterator[Case]:
    if not find_spec("distributed"):
        yield Case("A search on a cluster", unavailable("Dask", "the cluster extra is not installed"))
        return
    from distributed import Client

    options = plan.pick({"birth": "5-9", "survival": "4-9"}, {"rule": "B5/S4,5", "cube": 40, "generations": 60})
    options |= {"seed": plan.seed}
    cores = plan.pick(thread_count(), 1)

    def search(**where) -> Sample:
        folder, start = Path(tempfile.mkdtemp(dir=plan.folder)), perf_counter()
        catalogue = pondlife.search(db=folder / "catalogue", **where, **options)
        sample = Sample(perf_counter() - start, contents(catalogue.path))
        shutil.rmtree(folder)
        return sample

    with closing(Loopback(Path(tempfile.mkdtemp(dir=plan.folder)))) as cluster:
        workers = [cluster.add_worker() for _ in range(cores)]
        with Client(cluster.address, set_as_default=False) as client:
            client.wait_for_workers(cores, timeout=120)

            def cost(name: str, *processes: int) -> Side:
                """The processes' CPU time for each trial's result."""

                def sample() -> Sample:
                    before = _cpu_seconds(processes)
                    trials = sum(done for *_, done in search(scheduler=client).result["stages"])
                    return Sample(max(_cpu_seconds(processes) - before, 1e-3) / trials)

                return Side(name, sample, warm_up=False, most_repeats=1)

            yield Case(
                f"A funnel on {cores} Dask worker processes, with the scheduler and coordinator on the same cores",
                Side("Pondlife on Dask", lambda: search(scheduler=client), most_repeats=3),
                [Peer(Side("Local threads", lambda: search(workers=cores), most_repeats=3), 0.85)],
            )
            busy = Peer(cost("Workers", *(worker.pid for worker in workers)), same_job=False)
            for name, process in (("coordinator", psutil.Process().pid), ("scheduler", cluster.scheduler.pid)):
                yield Case(
                    f"CPU time per trial in the {name}. The ratio is how many worker threads it can feed",
                    cost(name.capitalize(), process),
                    [busy],
                )


def _cpu_seconds(processes: tuple[int, ...]) -> float:
    return sum(sum(psutil.Process(process).cpu_times()[:2]) for process in processes)
