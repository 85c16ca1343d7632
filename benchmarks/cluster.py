"""A search on a Dask cluster on loopback against local threads, and what a result costs the coordinator."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from time import perf_counter

import psutil

import pondlife
from benchmarks.harness import Case, Peer, Plan, Sample, Side, unavailable
from pondlife.system.threads import thread_count
from tests.discovery.runner.contents import contents
from tests.discovery.runner.loopback import Loopback


def cases(plan: Plan) -> Iterator[Case]:
    if not find_spec("distributed"):
        yield Case("A search on a cluster", unavailable("Dask", "the cluster extra is not installed"))
        return
    from distributed import Client

    options = plan.pick({"birth": "5-9", "survival": "4-9"}, {"rule": "B5/S4,5", "cube": 40, "soups": 100})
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

            roles = {
                "Coordinator": [psutil.Process().pid],
                "Scheduler": [cluster.scheduler.pid],
                "Workers": [worker.pid for worker in workers],
            }

            @cache
            def costs() -> dict[str, Sample]:
                """Each role's CPU time for one trial, in a single warm search."""
                search(scheduler=client)
                before = {role: _cpu_seconds(processes) for role, processes in roles.items()}
                trials = sum(done for *_, done in search(scheduler=client).result["stages"])
                return {role: Sample(max(_cpu_seconds(roles[role]) - before[role], 1e-3) / trials) for role in roles}

            def cost(role: str) -> Side:
                return Side(role, lambda: costs()[role], warm_up=False, most_repeats=1)

            yield Case(
                "A funnel on Dask, one worker process per core, with the scheduler and coordinator on the same cores",
                Side("Pondlife on Dask", lambda: search(scheduler=client), most_repeats=3),
                [Peer(Side("Local threads", lambda: search(workers=cores), most_repeats=3), 0.85)],
            )
            for role in ("Coordinator", "Scheduler"):
                yield Case(
                    f"CPU time per trial in the {role.lower()}. The ratio is how many worker threads it can feed",
                    cost(role),
                    [Peer(cost("Workers"), same_job=False)],
                )


def _cpu_seconds(processes: list[int]) -> float:
    return sum(sum(psutil.Process(process).cpu_times()[:2]) for process in processes)
