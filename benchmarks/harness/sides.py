"""The usual ways to make a side."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import pondlife
from benchmarks.harness.cases import Sample, Side, UnavailableError
from benchmarks.harness.processes import PONDLIFE, run_process

_SHORTEST_TIMING = 0.02


def unavailable(name: str, reason: str) -> Side:
    """Stands in for a side that cannot run here."""

    def sample() -> Sample:
        raise UnavailableError(reason)

    return Side(name, sample)


def timing(
    name: str,
    prepare: Callable[[], Any],
    job: Callable[[Any], Any],
    result: Callable[[Any], Any] = lambda value: None,
    **options: Any,
) -> Side:
    """Times only the `job` in `result(job(prepare()))`. The options are Side's."""

    def sample() -> Sample:
        subject = prepare()
        start = perf_counter()
        value = job(subject)
        return Sample(perf_counter() - start, result(value))

    return Side(name, sample, **options)


def calling(name: str, call: Callable[[], Any], **options: Any) -> Side:
    """Times one call of a function that may be too quick to time alone."""

    def sample() -> Sample:
        calls, batch, start = 0, 1, perf_counter()
        while not calls or perf_counter() - start < _SHORTEST_TIMING:
            for _ in range(batch):
                call()
            calls, batch = calls + batch, 2 * batch
        return Sample((perf_counter() - start) / calls)

    return Side(name, sample, **options)


def running(
    name: str,
    command: Sequence[str | Path],
    environment: Callable[[], Mapping[str, str]] = dict,
    result: Callable[[str], Any] = lambda output: None,
    **options: Any,
) -> Side:
    """Times a whole process."""

    def sample() -> Sample:
        output, seconds, peak_bytes = run_process(command, environment())
        return Sample(seconds, result(output), seconds, peak_bytes)

    return Side(name, sample, **options)


def stepping(
    source: str | Path,
    steps: int,
    result: Callable[[Any], Any] = lambda world: None,
    *,
    name: str = "Pondlife",
    work: float = 1,
    out: Path | None = None,
    whole_process: bool = True,
    **keywords: Any,
) -> Side:
    """Times the steps of a file's world or a new one, and `pondlife run` doing the same and writing `out`."""
    command = [*PONDLIFE, "run", source, "--steps", str(steps), *(("--out", out) if out else ())]
    command += [f"--set={keyword}={value}" for keyword, value in keywords.items()]
    prepare = partial(pondlife.load if isinstance(source, Path) else pondlife.create, source, **keywords)
    return timing(
        name, prepare, lambda world: world.step(steps), result, work=work, command=command if whole_process else ()
    )
