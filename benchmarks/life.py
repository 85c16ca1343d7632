"""Life in 2D."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import pondlife
from benchmarks.harness import PONDLIFE, Case, Peer, Plan, stepping, timing, unavailable
from benchmarks.peers import sides

CONWAY = "B3/S23"
GOLLY_PATTERNS = Path("/usr/share/golly/Patterns/Life")


def cases(plan: Plan) -> Iterator[Case]:
    side, steps = plan.pick((2048, 1000), (100, 20))
    file, out = plan.folder / "pattern.rle", plan.folder / "pondlife.rle"

    def soup(side: int, topology: str):
        return pondlife.create("life", rule=CONWAY, size=side, topology=topology, density=0.5, soup_seed=plan.seed)

    for topology, size, target in (("unbounded", side, 8), ("unbounded", plan.untuned(side), 8), ("torus", side, 100)):
        soup(size, topology).save(file)
        yield Case(
            f"Soup, {size}², {topology}, {steps:,} generations",
            stepping(file, steps, sides.cells_of, out=out),
            [Peer(sides.bgolly(file, steps), target)],
        )

    world, brief = soup(plan.untuned(side), "torus"), steps // 10
    world.save(file)
    np.save(grid := plan.folder / "square.npy", world.to_numpy())
    yield Case(
        f"Soup, {world.size[0]}², torus, {brief} generations",
        stepping(file, brief, sides.grid_of),
        [
            Peer(sides.numpy_baseline(grid, brief, CONWAY)),
            Peer(sides.jax_loop(plan, grid, brief, CONWAY)),
            Peer(sides.cax_life(plan, grid, brief, CONWAY)),
        ],
    )

    for title, path, generations, target in (
        ("Gosper's breeder", "Breeders/breeder.lif", plan.pick(10_000, 50), 2),
        ("The acorn, a methuselah", "Methuselahs/acorn.lif", plan.pick(10_000, 50), 2),
        ("Lidka, a methuselah", "Methuselahs/lidka-predecessor.rle", plan.pick(10_000, 50), 2),
    ):
        heading = f"{title}, {generations:,} generations"
        if not (GOLLY_PATTERNS / path).is_file():
            yield Case(heading, unavailable("Pondlife", f"Golly's patterns are not in {GOLLY_PATTERNS}"))
            continue
        pondlife.load(GOLLY_PATTERNS / path).save(file)
        yield Case(
            heading,
            stepping(file, generations, sides.cells_of, out=out),
            [Peer(sides.bgolly(file, generations), target)],
        )

    soup(side, "unbounded").save(file)
    command = [*PONDLIFE, "run", file, "--steps", "0"]
    yield Case(
        f"Load a {side}² soup from RLE",
        timing("Pondlife", lambda: file, pondlife.load, lambda world: world.population, command=command),
        [Peer(sides.bgolly_loading(file), 1)],
    )
