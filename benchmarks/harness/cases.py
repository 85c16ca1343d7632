"""The vocabulary: a case sets our side against peers, and each side can be sampled again and again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

Value = TypeVar("Value")


class UnavailableError(Exception):
    """A side cannot run on this machine, so it is skipped. The message says why."""


@dataclass(frozen=True)
class Plan:
    seed: int
    stretch: float
    repeats: int
    smoke: bool
    folder: Path  # for files that last as long as the run
    peer_python: str

    def pick(self, full: Value, smoke: Value) -> Value:
        return smoke if self.smoke else full

    def untuned(self, usual: int) -> int:
        """A size near `usual` that nobody could have tuned for."""
        return round(usual * self.stretch)


@dataclass(frozen=True)
class Sample:
    seconds: float  # of the work itself, without start-up
    result: Any = None  # what was computed, to be compared with ==
    process_seconds: float | None = None
    peak_bytes: int | None = None  # resident, in that process


@dataclass(frozen=True)
class Side:
    name: str
    sample: Callable[[], Sample]
    work: float = 1  # such as cell updates; ratios compare time per unit of it
    command: Sequence[str | Path] = ()  # the same job as a whole process, if `sample` runs none
    warm_up: bool = True  # whether to discard a first sample
    most_repeats: int | None = None


@dataclass(frozen=True)
class Peer:
    side: Side
    target: float | None = None  # how many times as fast as this side ours should be
    same_job: bool = True  # whether the two results must be equal
    mean_target: tuple[str, float] | None = None  # a name that several cases share, and a target for their mean ratio


@dataclass(frozen=True)
class Case:
    title: str
    ours: Side
    peers: Sequence[Peer] = ()
    limit: float | None = None  # the most seconds that our side should take
    check: Callable[[], bool] | None = None  # where no peer does the same job, another test that ours is right
