"""Operations on a world, at its usual size and with ten times the cells."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import pondlife
from benchmarks.harness import Case, Peer, Plan, calling
from pondlife.automata import all_automata
from pondlife.core.space import times
from pondlife.render import picture

STEP_OVERHEAD = 10e-6

#: Time that grows with the input gives 1. The margin is for the larger world's falling out of a cache.
LINEAR = 2 / 3


def _operations(world: Any, file: Path) -> dict[str, Callable[[], Any]]:
    world.save(file)
    middle = world.cells()[world.population // 2].tolist()
    return {
        "to_numpy": world.to_numpy,
        "copy": world.copy,
        "explain": partial(world.explain, *middle),
        "save": partial(world.save, file),
        "load": partial(pondlife.load, file),
        "render": partial(picture, world),
    }


def _is_right(world: Any, name: str, operations: dict[str, Callable[[], Any]]) -> bool:
    value = operations["load" if name == "save" else name]()
    match name:
        case "to_numpy":
            return np.array_equal(np.argwhere(value)[:, ::-1], world.cells())
        case "explain":
            return value.next_state == world.copy().step().to_numpy()[value.position[::-1]]
        case "render":
            return len(value.getcolors(1 << 24)) > 1
    return value.digest() == world.digest()


def cases(plan: Plan) -> Iterator[Case]:
    for automaton in all_automata():
        soup = partial(pondlife.create, automaton.name, topology="torus", density=0.3, soup_seed=plan.seed)
        tiny = soup(size=8)
        yield Case(
            f"{automaton.title}: `step(1)` on {times(tiny.size)} cells",
            calling("Pondlife", partial(tiny.step, 1)),
            limit=STEP_OVERHEAD,
        )

        side = plan.pick(automaton.default_side, 12)
        usual, large = (soup(size=round(side * factor ** (1 / automaton.dimensions))).step(3) for factor in (1, 10))
        on_usual, on_large = (
            _operations(usual, plan.folder / "usual.pond"),
            _operations(large, plan.folder / "large.pond"),
        )
        for name in on_usual:
            on_more, on_fewer = (
                calling(times(world.size), operations[name], work=world.window.volume)
                for world, operations in ((large, on_large), (usual, on_usual))
            )
            yield Case(
                f"{automaton.title}: {name}",
                on_more,
                [Peer(on_fewer, LINEAR, same_job=False)],
                check=partial(_is_right, large, name, on_large),
            )
