"""Runs a search's tasks on a Dask cluster. Only bytes travel, so the scheduler needs no Pondlife."""

import asyncio
import pickle
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from itertools import count
from typing import Any
from uuid import uuid4

from pondlife.discovery.runner.workers import Workers
from pondlife.discovery.strategies.plan import Task
from pondlife.discovery.strategies.results import Results
from pondlife.system.errors import PondlifeError, PondlifeWarning, missing_extra, quote

try:
    import distributed
except ImportError:
    raise missing_extra("A scheduler", "cluster") from None

_CONNECT_SECONDS = 5
_RECOUNT_SECONDS = 1
_PARCELS_PER_THREAD = 4
_RESUME = "Results so far are saved, and the same command resumes."


@contextmanager
def cluster_workers(scheduler: Any, parcel: int) -> Iterator[Workers]:
    """The workers of an address or a `distributed.Client`, which is left open. Each call takes `parcel` tasks."""
    with ExitStack() as stack:
        if isinstance(scheduler, distributed.Client):
            client = scheduler
        else:
            client = _connect(scheduler)
            stack.callback(client.close)
        if client.status != "running" or client.asynchronous:
            raise PondlifeError("A search needs a Dask client that is open and not asynchronous.")
        cluster = _Cluster(client)
        stack.callback(cluster.counting.cancel)
        yield Workers(cluster.submit, lambda: _PARCELS_PER_THREAD * cluster.threads(), parcel)


def _connect(address: object) -> Any:
    if not isinstance(address, str) or not address.strip():
        raise PondlifeError(f"scheduler is an address, such as tcp://host:8786, or a Client, not {quote(address)}.")
    try:
        return distributed.Client(  # type: ignore[no-untyped-call]
            address.strip(), timeout=_CONNECT_SECONDS, set_as_default=False, name="pondlife"
        )
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise PondlifeError(
            f"Cannot reach a Dask scheduler at {quote(address, 200)}: {str(error).rstrip('.')}. Check the address "
            "that `dask scheduler` printed and, for tls://, the certificates in Dask's configuration."
        ) from None


def _worker_entry() -> Callable[[str, bytes], bytes | str]:
    """A local function is pickled by value, so a worker can run it whichever Pondlife it has, or none."""

    def run_parcel(version: str, tasks: bytes) -> bytes | str:
        """The pickled results, or a refusal."""
        worker = f"The Dask worker at {distributed.get_worker().address}"
        try:
            pondlife = import_module("pondlife")
        except ImportError as error:
            return f"{worker} cannot import Pondlife ({error}). Install version {version} there, or stop that worker."
        if (theirs := getattr(pondlife, "__version__", "of no known version")) != version:
            return f"{worker} has Pondlife {theirs}, but this is {version}. Install that there, or stop that worker."
        try:
            return pickle.dumps([task() for task in pickle.loads(tasks)])
        except pondlife.PondlifeError as error:
            return f"{worker} cannot do its part. {error}"

    return run_parcel


class _Cluster:
    """All talk with the scheduler happens on the client's own thread, so the search never blocks and can stop."""

    def __init__(self, client: Any) -> None:
        self._client, self._address = client, client.scheduler.address
        self._version, self._entry = import_module("pondlife").__version__, _worker_entry()
        self._numbers = count()
        self._threads: int | None = None
        self._warned = False
        self.counting = asyncio.run_coroutine_threadsafe(self._count_threads(), client.loop.asyncio_loop)

    async def _count_threads(self) -> None:
        while self._client.status in ("running", "connecting"):
            with suppress(OSError, RuntimeError, AttributeError):  # the tasks themselves report a lost scheduler
                self._threads = sum((await self._client.nthreads(asynchronous=True)).values())
            await asyncio.sleep(_RECOUNT_SECONDS)

    def threads(self) -> int:
        """At least one, since a cluster that scales itself must see tasks before it starts any worker."""
        threads = self._threads
        if threads == 0 and not self._warned:
            message = f"The scheduler has no workers, so the search is waiting. Start one: dask worker {self._address}"
            warnings.warn(message, PondlifeWarning, stacklevel=2)
        self._warned = threads == 0
        return threads or 1

    def submit(self, tasks: Sequence[Task]) -> Future[list[Results]]:
        if self._client.status not in ("running", "connecting"):
            raise self._lost()
        return asyncio.run_coroutine_threadsafe(self._run(pickle.dumps(tasks)), self._client.loop.asyncio_loop)

    async def _run(self, tasks: bytes) -> list[Results]:
        try:
            # Results are committed in order, so earlier parcels go first, also when a worker's death sends one back.
            future = self._client.submit(
                self._entry, self._version, tasks, key=f"pondlife-{uuid4().hex}", priority=-next(self._numbers)
            )
            try:
                answer = await future
            finally:
                future.release()  # which frees the worker's copy, or withdraws a parcel that has not started
        except distributed.KilledWorker as error:
            raise PondlifeError(
                f"{error.allowed_failures + 1} workers died while they had the same task, the last at "
                f"{error.last_worker.address}. Its log may say why; memory is the usual cause. {_RESUME}"
            ) from None
        except (CancelledError, OSError, distributed.client.ClosedClientError):
            raise self._lost() from None
        if isinstance(answer, str):
            raise PondlifeError(answer)
        results: list[Results] = pickle.loads(answer)
        return results

    def _lost(self) -> PondlifeError:
        return PondlifeError(f"The Dask scheduler at {self._address} went away, or cancelled the work. {_RESUME}")
