"""Time Pondlife beside its peers, check that they agree, and print Markdown tables."""

import argparse
import importlib
import pkgutil
import secrets
import sys
import tempfile
from pathlib import Path
from random import Random

from benchmarks.harness import Plan, report
from benchmarks.harness.measuring import measure


def group_names() -> list[str]:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    return [module.name for module in modules if not module.ispkg and not module.name.startswith("_")]


def read_arguments(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("groups", nargs="*", metavar="GROUP", help=f"from {', '.join(group_names())} (default: all)")
    add("--only", default="", metavar="TEXT", help="only the cases whose title contains this")
    add("--seed", type=int, default=secrets.randbits(32), help="of every soup (default: a fresh one)")
    add("--stretch", type=float, help="each untuned size over its usual one (default: drawn from the seed)")
    add("--repeats", type=int, default=5, help="timed runs of each side; slow sides get fewer (default: 5)")
    add("--peer-python", default=sys.executable, metavar="PATH", help="a Python that has jax, cax and python-lifelib")
    add("--smoke", action="store_true", help="tiny inputs, once: shows that the sides run and agree, and no more")
    options = parser.parse_args(arguments)
    if unknown := set(options.groups) - set(group_names()):
        parser.error(f"no group is called {', '.join(sorted(unknown))}; choose from {', '.join(group_names())}")
    return options


def main(arguments: list[str] | None = None) -> int:
    """The exit status is 1 if any side failed or disagreed. A missed target is only reported."""
    options = read_arguments(arguments)
    stretch = options.stretch or round(Random(options.seed).uniform(0.7, 0.98), 3)
    repeats = 1 if options.smoke else max(1, options.repeats)
    outcomes = []
    with tempfile.TemporaryDirectory(prefix="pondlife-benchmarks-") as folder:
        plan = Plan(options.seed, stretch, repeats, options.smoke, Path(folder), options.peer_python)
        print(report.heading(plan), flush=True)
        for name in options.groups or group_names():
            group = importlib.import_module(f"benchmarks.{name}")
            print(report.table_head(group.__doc__.splitlines()[0].rstrip(".")))
            for case in group.cases(plan):
                if options.only.lower() in case.title.lower():
                    outcomes.append(measure(case, plan))
                    print(report.rows(outcomes[-1], plan), flush=True)
    print(report.summary(outcomes, plan))
    return int(any(outcome.faults for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())
