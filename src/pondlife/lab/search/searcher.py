"""The lab's one search. It runs in a process of its own at low priority, so worlds never wait for it or its GIL."""

import multiprocessing
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from pondlife.discovery.runner.search import Progress, Search
from pondlife.kernels.compiling import on_compile
from pondlife.lab.search.messages import SearchOptions, SearchStatus
from pondlife.system.errors import PondlifeError

_DEFAULT_MINUTES = "5"
_SHUTDOWN_SECONDS = 5
_NICENESS = 10


def _search_keywords(options: SearchOptions) -> dict[str, Any]:
    given = {name: text for name, text in options.model_dump().items() if text}
    return {"minutes": _DEFAULT_MINUTES} | given if options.plan == "deep" else given


class Searcher:
    def __init__(self, catalogue: Path | None) -> None:
        self.status = SearchStatus(state="idle", options=SearchOptions())
        self._catalogue = catalogue
        self._lock = threading.Lock()
        self._pipe: Any = None
        self._listener: threading.Thread | None = None

    def start(self, options: SearchOptions) -> None:
        keywords: dict[str, Any] = {"db": self._catalogue, **_search_keywords(options)}
        len(Search(**keywords).catalogue)  # refuses bad options or a bad file before anything starts
        with self._lock:
            if self.status.state in ("running", "pausing"):
                raise PondlifeError("A search is already running. Pause it first.")
            kept = self.status if self.status.options == options else SearchStatus(state="idle", options=options)
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            process = context.Process(target=_search, args=(far_end, keywords), daemon=True)
            process.start()
            far_end.close()
            self.status = kept.model_copy(update={"state": "running", "failure": "", "rate": 0})
            self._listener = threading.Thread(target=self._listen, args=(self._pipe, process), daemon=True)
            self._listener.start()

    def pause(self) -> None:
        with self._lock, suppress(OSError):  # it may have just ended
            if self.status.state == "running":
                self.status.state = "pausing"
                self._pipe.send("stop")

    def close(self) -> None:
        self.pause()
        if self._listener:
            self._listener.join(_SHUTDOWN_SECONDS)

    def _listen(self, pipe: Any, process: Any) -> None:
        ending = {"state": "paused", "failure": "The search ended unexpectedly. What it had found is kept."}
        with suppress(EOFError, OSError):
            while "state" not in (changes := pipe.recv()):
                self._change(changes)
            ending = changes
        self._change(ending | {"compiling": False, "seconds_left": None})
        pipe.close()
        process.join()

    def _change(self, changes: dict[str, Any]) -> None:
        with self._lock:
            self.status = self.status.model_copy(update=changes)


def _search(pipe: Any, keywords: dict[str, Any]) -> None:
    """Sends changes to the status, the last with a state. Any message, or the lab's going away, stops it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the lab too, which then asks for a clean stop
    with suppress(psutil.Error):
        if sys.platform == "win32":
            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            psutil.Process().nice(_NICENESS)
    search, sending = Search(**keywords), threading.Lock()
    first: tuple[float, int] | None = None  # the time and trials of the first report

    def send(**changes: Any) -> None:
        with sending, suppress(OSError):
            pipe.send(changes)

    def report(progress: Progress) -> None:
        nonlocal first
        plan, now = search.plan, time.monotonic()
        trials = progress.trials + (len(plan.rules) * len(plan.densities) * plan.soups if progress.stage > 1 else 0)
        first = first or (now, trials)
        send(
            compiling=False,
            stage=f"Stage {progress.stage} of {plan.stages}" if plan.stages > 1 else "",
            trials=trials,
            rate=(trials - first[1]) / (now - first[0] or 1),
            share=progress.fraction,
            seconds_left=progress.seconds_left,
        )

    def await_stop() -> None:
        with suppress(EOFError, OSError):
            pipe.recv()
        search.stop()

    threading.Thread(target=await_stop, daemon=True).start()
    try:
        with on_compile(lambda: send(compiling=True)):
            search.run(report)
        if search.finished and not first:  # there was nothing left to do
            send(trials=sum(stage.trials for stage in search.catalogue.report(search.plan).stages))
        send(**{"state": "finished", "share": 1} if search.finished else {"state": "paused"})
    except PondlifeError as error:
        send(state="paused", failure=str(error))
