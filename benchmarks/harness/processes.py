"""Runs a command and measures the whole process."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

PONDLIFE = (sys.executable, "-m", "pondlife")
ROOT = Path(__file__).parents[2]

# On Linux a child's peak memory starts from its parent's, so a parent far smaller than this process does the measuring.
_LAUNCHER = """
import subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
seconds, peak = time.perf_counter() - start, 0
if sys.platform != "win32":
    import resource
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(f"\\n{seconds} {peak}", end="")
sys.exit(status)
"""


class Finished(NamedTuple):
    output: str
    seconds: float
    peak_bytes: int | None


def run_process(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> Finished:
    """Run `command` in the repository's root, with some more environment variables. A failure raises RuntimeError."""
    process = subprocess.run(
        [sys.executable, "-S", "-c", _LAUNCHER, *command],
        cwd=ROOT,
        env={**os.environ, **(environment or {})},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    output, _, figures = process.stdout.rpartition("\n")
    if process.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{(process.stderr.strip() or output)[-2000:]}")
    seconds, peak = figures.split()
    return Finished(output, float(seconds), int(peak) or None)
