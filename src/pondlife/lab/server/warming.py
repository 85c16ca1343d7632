"""Compiles every automaton's kernels in another process, so that the lab has them by the time that it is asked."""

import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Self, TypeVar

from pondlife.automata import REGISTRY, find_automaton
from pondlife.core.recipe import make_recipe
from pondlife.core.runs.edits import Record
from pondlife.kernels.compiling import Postponed, postponing
from pondlife.lab.server.thumbnails import automaton_animation
from pondlife.lab.world.history.versions import SavedWorld
from pondlife.lab.world.player import Player
from pondlife.system.background import Background
from pondlife.system.errors import PondlifeWarning

Result = TypeVar("Result")

_DELAY_SECONDS = 2.0  # for the lab and the browser to start first
_POLL_SECONDS = 0.25


class Warmer:
    """At work while its `with` block lasts. The automaton that is `shown` first sees to itself, so it comes last."""

    def __init__(self, shown: str) -> None:
        self._names = sorted(REGISTRY, key=lambda name: name == shown)
        self._starter, self._closed = threading.Thread(target=self._start, name="pondlife-warmer"), threading.Event()
        self._process: Background | None = None

    def __enter__(self) -> Self:
        self._starter.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._closed.set()
        self._starter.join()
        if self._process:
            self._process.stop()

    def _start(self) -> None:
        _opened(self._names[-1])  # here and now, while the browser starts
        if not self._closed.wait(_DELAY_SECONDS):
            self._process = Background(warm, self._names)

    def once_warm(self, work: Callable[[], Result]) -> Result:
        """Do `work`, which may be begun again any number of times, without compiling what is on its way."""
        while self._starter.is_alive() or (self._process and not self._process.succeeded.done()):
            with suppress(Postponed), postponing():
                return work()
            time.sleep(_POLL_SECONDS)
        return work()


def warm(names: list[str]) -> None:
    """Do with each automaton what a visitor does first. All the openings come before any step, as they take least."""
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*cannot be written", PondlifeWarning)  # so there is no cache to fill
        players = [_opened(name) for name in names]
    for name, player in zip(names, players, strict=True):
        automaton_animation(name)
        player.run.step().paint(*player.run.space.centred((1,) * player.run.space.dimensions).start)
        player.frame(0)


def _opened(name: str) -> Player:
    automaton = find_automaton(name)
    record = Record(make_recipe(automaton, {"preset": automaton.showcase}))
    player = Player(SavedWorld.of(record), None, lambda world, run: None)
    player.frame(0)
    player.run.to_record()
    return player
