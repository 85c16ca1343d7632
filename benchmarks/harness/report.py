"""Outcomes as Markdown."""

import platform
import re
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from statistics import geometric_mean, median

import psutil
from llvmlite import binding

from benchmarks.harness.cases import Plan
from benchmarks.harness.measuring import Measurement, Outcome
from pondlife.system.threads import thread_count

_COLUMNS = ("Work", "Side", "Time", "Runs", "Whole process", "Peak memory", "Our speed", "Target", "Result")
_MISSED = "**missed**"


def heading(plan: Plan) -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    hardware = (
        f"{model[1] if model else platform.processor()} ({binding.get_host_cpu_name()}), {thread_count()} threads, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()} {platform.machine()}"
    )
    libraries = ", ".join(f"{name} {version(name)}" for name in ("Pondlife", "Numba", "NumPy"))
    return (
        f"# Benchmarks\n\n{hardware}; Python {platform.python_version()}, {libraries}.\n\n"
        f"`--seed {plan.seed} --stretch {plan.stretch}`. "
        + ("A smoke run on tiny inputs: **the times mean nothing.** " if plan.smoke else "")
        + "Times are medians, without start-up unless the work is a command. Peak memory is the whole process's or, "
        "marked +, what Python and NumPy allocate for the work. Our speed is how many times as fast as that side "
        "Pondlife is, per cell where the sizes differ."
    )


def table_head(title: str) -> str:
    return f"\n## {title}\n\n{_row(*_COLUMNS)}\n{_row(*['---'] * len(_COLUMNS))}"


def rows(outcome: Outcome, plan: Plan) -> str:
    return "\n".join(_rows(outcome, plan))


def summary(outcomes: list[Outcome], plan: Plan) -> str:
    faults = [f"- **Fault**: {outcome.case.title}: {fault}" for outcome in outcomes for fault in outcome.faults]
    missed = [f"- Missed a target: {outcome.case.title}" for outcome in outcomes if _MISSED in rows(outcome, plan)]
    skipped = sum(bool(side.skipped) for outcome in outcomes for side in (outcome.ours, *outcome.peers))
    counts = f"Cases: {len(outcomes)}. Faults: {len(faults)}. Sides skipped: {skipped}."
    return "\n".join(["", "## Summary", "", counts, "", *faults, *missed, *_means(outcomes, plan)]).rstrip()


def _means(outcomes: list[Outcome], plan: Plan) -> Iterator[str]:
    ratios: dict[tuple[str, float], list[float]] = {}
    for outcome in outcomes:
        for peer, measured in zip(outcome.case.peers, outcome.peers, strict=True):
            if peer.mean_target and outcome.ours.samples and measured.samples:
                ratios.setdefault(peer.mean_target, []).append(outcome.ratio(measured))
    for (name, target), some in ratios.items():
        verdict = "" if plan.smoke else ", met" if geometric_mean(some) >= target else f", {_MISSED}"
        yield (
            f"- Against {name}, the geometric mean of {len(some)} is {_times(geometric_mean(some))}, "
            f"from {_times(min(some))} to {_times(max(some))}. Target ≥ {_times(target)}{verdict}"
        )


def _rows(outcome: Outcome, plan: Plan) -> Iterator[str]:
    def judged(target: str, met: bool) -> str:
        return target if plan.smoke else f"{target}, {'met' if met else _MISSED}"

    case, ours = outcome.case, outcome.ours
    target = judged(f"≤ {_time(case.limit)}", ours.seconds <= case.limit) if case.limit and ours.samples else ""
    checked = {None: "", True: "checked", False: "**WRONG**"}[outcome.checked]
    yield _row(case.title, *_figures(ours), "", target, _trouble(ours) or checked)
    for peer, measured in zip(case.peers, outcome.peers, strict=True):
        speed = target = result = ""
        if ours.samples and measured.samples:
            ratio = outcome.ratio(measured)
            speed = _times(ratio)
            target = judged(f"≥ {_times(peer.target)}", ratio >= peer.target) if peer.target else ""
            result = ("same" if outcome.agrees(measured) else "**DIFFERENT**") if peer.same_job else ""
        yield _row("", *_figures(measured), speed, target, _trouble(measured) or result)


def _trouble(measured: Measurement) -> str:
    return "**FAILED**" if measured.failure else measured.skipped and f"skipped: {measured.skipped}"


def _figures(measured: Measurement) -> list[str]:
    if not measured.samples:
        return [measured.side.name, "", "", "", ""]
    process = memory = ""
    if measured.processes:
        process = _time(median(seconds for seconds, _ in measured.processes))
        memory = _size(max(peak or 0 for _, peak in measured.processes))
    elif measured.allocated_bytes:
        memory = "+" + _size(measured.allocated_bytes)
    return [measured.side.name, _time(measured.seconds), str(len(measured.samples)), process, memory]


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _times(ratio: float) -> str:
    return _number(ratio) + "×"


def _time(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{_number(seconds * scale)} {unit}"


def _size(size: int) -> str:
    return f"{_number(size / 2**20)} MB" if size >= 2**20 else f"{size / 2**10:.0f} kB" if size else ""


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
