"""The lab's one search. It runs in a process of its own at low priority, so worlds never wait for it or its GIL."""

import hashlib
import multiprocessing
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import psutil
from pydantic import ValidationError

from pondlife.discovery.catalogue.storage.database import catalogue_path
from pondlife.discovery.runner.search import Progress, Search
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.kernels.compiling import on_compile
from pondlife.lab.search.forms import read_form, search_keywords
from pondlife.lab.search.messages import SEARCH_OPTIONS, Concluded, Example, SearchOptions, SearchStatus
from pondlife.system.errors import PondlifeError
from pondlife.system.files import make_folder, real_path, replacing
from pondlife.system.folders import data_folder

_SHUTDOWN_SECONDS = 5
_NICENESS = 10
_MOST_EXAMPLES = 100


class Searcher:
    """Only the last search's options are stored here. How far it has come is the catalogue's to say."""

    def __init__(self, catalogue: Path | None) -> None:
        self._catalogue = catalogue_path(catalogue)
        name = hashlib.sha256(os.fsencode(real_path(self._catalogue))).hexdigest()[:16]
        self._options_file = data_folder() / "searches" / f"{name}.json"
        self._running: SearchStatus | None = None
        self._failure = ""
        self._lock = threading.Lock()
        self._pipe: Any = None
        self._listener: threading.Thread | None = None

    @cached_property
    def _last(self) -> tuple[SearchOptions, Search]:
        """The options that were started last, in this lab or an earlier one, and the search that they ask for."""
        try:
            return self._read(SEARCH_OPTIONS.validate_json(self._options_file.read_bytes()))
        except (OSError, ValidationError, PondlifeError):
            return self._read({})

    def _read(self, typed: SearchOptions) -> tuple[SearchOptions, Search]:
        options = read_form(typed)
        return options, Search(**self._keywords(options))

    def _keywords(self, options: SearchOptions) -> dict[str, Any]:
        return {"db": self._catalogue, **search_keywords(options)}

    @property
    def rules(self) -> RuleSpace:
        with self._lock:
            return self._last[1].plan.rules

    def status(self) -> SearchStatus:
        with self._lock:
            return self._running or _stored_status(*self._last).model_copy(update={"failure": self._failure})

    def start(self, typed: SearchOptions) -> None:
        options, search = self._read(typed)
        stored = _stored_status(options, search)  # bad options or a bad file are refused before anything starts
        with self._lock:
            if self._running:
                raise PondlifeError("A search is already running. Pause it first.")
            make_folder(self._options_file.parent)
            with replacing(self._options_file) as file:
                file.write(SEARCH_OPTIONS.dump_json(options))
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            process = context.Process(target=_search, args=(far_end, self._keywords(options)), daemon=True)
            process.start()
            far_end.close()
            self._last, self._failure = (options, search), ""
            share = stored.share if stored.state == "paused" else 0
            self._running = stored.model_copy(update={"state": "running", "share": share, "conclusion": None})
            self._listener = threading.Thread(target=self._listen, args=(self._pipe, process), daemon=True)
            self._listener.start()

    def pause(self) -> None:
        with self._lock, suppress(OSError):  # it may have just ended
            if self._running and self._running.state == "running":
                self._running = self._running.model_copy(update={"state": "pausing"})
                self._pipe.send("stop")

    def close(self) -> None:
        self.pause()
        if self._listener:
            self._listener.join(_SHUTDOWN_SECONDS)

    def _listen(self, pipe: Any, process: Any) -> None:
        failure = "The search ended unexpectedly. What it had found is kept."
        with suppress(EOFError, OSError):
            while "failure" not in (changes := pipe.recv()):
                with self._lock:
                    self._running = self._running and self._running.model_copy(update=changes)
            failure = changes["failure"]
        with self._lock:
            self._running, self._failure = None, failure
        pipe.close()
        process.join()


def _stored_status(options: SearchOptions, search: Search) -> SearchStatus:
    idle = SearchStatus(state="idle", options=options, kind=search.plan.sought[0], trial=search.plan.strategy.trial)
    if (progress := search.stored_progress()) is None:
        return idle
    unfinished = not progress.is_complete and (progress.total is not None or progress.seconds_left)
    changes = {"state": "paused" if unfinished else "finished", "conclusion": _concluded(search)}
    return idle.model_copy(update=changes | _figures(search, progress))


def _concluded(search: Search) -> Concluded | None:
    if (conclusion := search.conclusion()) is None:
        return None
    examples = [Example(description=words, share=share) for words, share in conclusion.examples[:_MOST_EXAMPLES]]
    return Concluded(answer=conclusion.answer, sentence=conclusion.sentence, examples=examples)


def _figures(search: Search, progress: Progress) -> dict[str, Any]:
    return {
        "stage": f"Stage {progress.stage} of {search.plan.stages}" if search.plan.stages > 1 else "",
        "trials": progress.earlier_trials + progress.trials,
        "share": progress.fraction,
        "seconds_left": progress.seconds_left,
    }


def _search(pipe: Any, keywords: dict[str, Any]) -> None:
    """Sends changes to the status, the last with any failure. Any message, or the lab's going away, stops it."""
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
        figures, now = _figures(search, progress), time.monotonic()
        first = first or (now, figures["trials"])
        send(compiling=False, rate=(figures["trials"] - first[1]) / (now - first[0] or 1), **figures)

    def await_stop() -> None:
        with suppress(EOFError, OSError):
            pipe.recv()
        search.stop()

    threading.Thread(target=await_stop, daemon=True).start()
    try:
        with on_compile(lambda: send(compiling=True)):
            search.run(report)
        send(failure="")
    except PondlifeError as error:
        send(failure=str(error))
