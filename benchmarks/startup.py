"""Starting the command line, with kernels cached and without."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial

import pondlife
from benchmarks.harness import PONDLIFE, Case, Plan, run_process, running
from pondlife.automata import REGISTRY

STEPS = 10


def cases(plan: Plan) -> Iterator[Case]:
    def empty_cache() -> dict[str, str]:
        return {"PONDLIFE_CACHE_DIR": tempfile.mkdtemp(dir=plan.folder)}

    yield Case("`pondlife --help`", running("Pondlife", [*PONDLIFE, "--help"]), limit=0.3)
    yield Case("`pondlife list`", running("Pondlife", [*PONDLIFE, "list"]))
    for name in REGISTRY:
        command, title = [*PONDLIFE, "run", name, "--steps", str(STEPS)], f"`pondlife run {name} --steps {STEPS}`"
        yield Case(title, running("Warm cache", command), limit=1, check=partial(_matches_library, name, command))
        cold = running("Empty cache", command, empty_cache, warm_up=False, most_repeats=1)
        yield Case(f"{title}, first compile", cold, limit=3.6)


def _matches_library(name: str, command: list[str]) -> bool:
    printed = json.loads(run_process([*command, "--json"]).output)
    return printed["digest"] == pondlife.create(name).step(STEPS).digest()
