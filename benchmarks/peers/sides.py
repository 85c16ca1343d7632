"""The peers as sides of a case."""

import json
import re
import shutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pondlife
from benchmarks.harness import Plan, Sample, Side, UnavailableError, run_process
from benchmarks.peers import fingerprints, worker
from pondlife.system.memory import memory_allowance

GOLLY_RULES = "/usr/share/golly/Rules/"


def grid_of(world: Any) -> str:
    return fingerprints.of_grid(world.to_numpy())


def cells_of(world: Any) -> str:
    cells = world.engine.pattern().listed()
    return fingerprints.of_points(cells.points, cells.states)


def in_worker(
    name: str,
    peer: Callable[..., Any],
    job: Mapping[str, Any],
    python: str = sys.executable,
    environment: Mapping[str, str] | None = None,
    **options: Any,
) -> Side:
    """One of the worker's peers, called with the keywords in `job`."""

    def sample() -> Sample:
        request = json.dumps({"peer": peer.__name__, **job}, default=str)
        output, seconds, peak_bytes = run_process([python, "-m", worker.__name__, request], environment)
        answer = json.loads(output.splitlines()[-1])
        if "missing" in answer:
            raise UnavailableError(f"{answer['missing']} is not installed")
        return Sample(answer["seconds"], answer["result"], seconds, peak_bytes)

    return Side(name, sample, **{"warm_up": False, **options})


def numpy_baseline(file: Path, steps: int, rule: str, name: str = "NumPy baseline") -> Side:
    return in_worker(name, worker.numpy_baseline, {"file": file, "steps": steps, "rule": rule})


def jax_loop(plan: Plan, file: Path, steps: int, rule: str) -> Side:
    job = {"file": file, "steps": steps, "rule": rule}
    return in_worker("The same under `jax.jit`", worker.jax_loop, job, plan.peer_python)


def cax_life(plan: Plan, file: Path, steps: int, rule: str) -> Side:
    return in_worker("CAX", worker.cax_life, {"file": file, "steps": steps, "rule": rule}, plan.peer_python)


def lifelib_hashlife(plan: Plan, file: Path, steps: int) -> Side:
    """Its very first run compiles C++, hence the warm-up. Its result is the population."""
    job = {"file": file, "steps": steps, "megabytes": memory_allowance() >> 20}
    return in_worker("python-lifelib", worker.lifelib_hashlife, job, plan.peer_python, warm_up=True)


def _run_bgolly(*arguments: str | Path) -> tuple[list[float], float, int | None]:
    """The times that bgolly stamps on its generations, which count from before it reads the file."""
    if not shutil.which("bgolly"):
        raise UnavailableError("bgolly (Debian's `golly`) is not installed")
    output, seconds, peak_bytes = run_process(["bgolly", "--benchmark", "--quiet", *arguments])
    return [float(stamp) for stamp in re.findall(r"^(\d[\d.e-]*) [\d,]+$", output, re.MULTILINE)], seconds, peak_bytes


def bgolly(file: Path, steps: int, algorithm: str = "QuickLife", *options: str | Path) -> Side:
    """Steps in one stride, and writes the result as RLE."""
    out = file.with_name("bgolly.rle")

    def sample() -> Sample:
        stamps, *process = _run_bgolly("-a", algorithm, "-m", str(steps), "-i", str(steps), "-o", out, *options, file)
        return Sample(stamps[-1] - stamps[0], cells_of(pondlife.load(out)), *process)

    return Side(f"bgolly, {algorithm}", sample, warm_up=False)


def hashing_options(algorithm: str, steps: int) -> list[str]:
    """One stride, with as much memory as we allow ourselves."""
    return ["-a", algorithm, "-s", GOLLY_RULES, "-M", str(memory_allowance() >> 20), "-m", str(steps), "-i", str(steps)]


def bgolly_hashing(file: Path, steps: int, algorithm: str) -> Side:
    """Its result is the population of the macrocell that it writes."""
    out = file.with_name("bgolly.mc")

    def sample() -> Sample:
        stamps, *process = _run_bgolly(*hashing_options(algorithm, steps), "-o", out, file)
        return Sample(stamps[-1] - stamps[0], pondlife.load(out).population, *process)

    return Side(f"bgolly, {algorithm}", sample, warm_up=False)


def bgolly_loading(file: Path) -> Side:
    """Its result is the population, from another run, since counting is no part of loading."""

    def sample() -> Sample:
        stamps, *process = _run_bgolly("-m", "0", file)
        population = run_process(["bgolly", "-m", "0", file]).output.split()[-1]
        return Sample(stamps[0], int(population.replace(",", "")), *process)

    return Side("bgolly", sample)
