"""What a group of cases is written with."""

from benchmarks.harness.cases import Case, Peer, Plan, Sample, Side, UnavailableError
from benchmarks.harness.processes import PONDLIFE, run_process
from benchmarks.harness.sides import calling, running, stepping, timing, unavailable

__all__ = [
    "PONDLIFE",
    "Case",
    "Peer",
    "Plan",
    "Sample",
    "Side",
    "UnavailableError",
    "calling",
    "run_process",
    "running",
    "stepping",
    "timing",
    "unavailable",
]
