"""Plays a large world flat out in the lab for ten minutes, and tells whether the server's memory stays flat."""

import sys
import tempfile
from pathlib import Path

from benchmarks.harness import Plan
from benchmarks.lab import WORLDS, play, running_lab, watch

MOST_GROWTH = 1.1  # from the middle of the play to its end; checkpoints have filled their budget by then


def main() -> int:
    resident = []
    with tempfile.TemporaryDirectory() as folder:
        plan = Plan(seed=0, stretch=1, repeats=1, smoke=False, folder=Path(folder), peer_python=sys.executable)
        with running_lab(plan, WORLDS["Amoeba 1024²"][0]) as (client, _, server):
            play(client, None)
            for minutes in (5, 10):
                watch(client, 300)
                resident.append(server.memory_info().rss)
                print(f"After {minutes} minutes: {resident[-1] / 2**20:.0f} MB", flush=True)
    return int(resident[1] > MOST_GROWTH * resident[0])


if __name__ == "__main__":
    sys.exit(main())
