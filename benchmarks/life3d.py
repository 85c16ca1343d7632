"""3D Life."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import pondlife
from benchmarks.harness import Case, Peer, Plan, Side, stepping
from benchmarks.peers import arrays, fingerprints, sides
from pondlife.core.space import Box
from pondlife.kernels.native import processor

CHAOTIC = "B4/S4,5"
HIGH_COUNTS = "B4,17/S4,5,16,20"
GLIDER_RULE = "B5/S4,5"


def cases(plan: Plan) -> Iterator[Case]:
    side, steps = plan.pick((256, 100), (32, 6))

    def soup(side: int, rule: str) -> dict:
        return {"rule": rule, "size": side, "topology": "torus", "density": 0.2, "soup_seed": plan.seed}

    def ours(side: int, rule: str, steps: int, **options) -> Side:
        return stepping("life3d", steps, work=side**3 * steps, **options, **soup(side, rule))

    goal = 220 if "+avx512f" in processor().features else 100
    np.save(file := plan.folder / "cube.npy", pondlife.create("life3d", **soup(side, CHAOTIC)).to_numpy())
    yield Case(
        f"Chaotic torus, {side}³, {CHAOTIC}, {steps} generations",
        stepping("life3d", steps, sides.grid_of, **soup(side, CHAOTIC)),
        [Peer(sides.numpy_baseline(file, steps, CHAOTIC), goal), Peer(sides.jax_loop(plan, file, steps, CHAOTIC), 50)],
    )

    usual = ours(side, CHAOTIC, steps, name=f"Pondlife, {side}³, {CHAOTIC}", whole_process=False)
    for other, rule, generations in (
        (plan.pick(200, 25), CHAOTIC, steps),
        (plan.untuned(plan.pick(400, 50)), CHAOTIC, steps),
        (plan.pick(1024, 70), CHAOTIC, plan.pick(20, 2)),
        (side, HIGH_COUNTS, steps),
    ):
        yield Case(
            f"Chaotic torus, {other}³, {rule}, {generations} generations",
            ours(other, rule, generations),
            [Peer(usual, 0.5, same_job=False)],
            check=partial(_is_chaotic_and_right, soup(other, rule), generations),
        )
    yield _collapsing_soup(plan)


def _is_chaotic_and_right(keywords: dict, steps: int) -> bool:
    """After `steps`, the far corner still churns, and its next generation is the baseline's."""
    world = pondlife.create("life3d", **keywords).step(steps)
    corner = Box.at((keywords["size"] - 16,) * 3, (16,) * 3)
    before, after = world.engine.states(corner), world.step().engine.states(corner)
    expected, inside = arrays.step(before, *arrays.read_rule(keywords["rule"])), (slice(1, -1),) * 3
    return np.array_equal(after[inside], expected[inside]) and np.mean(before != after) > 0.05


def _collapsing_soup(plan: Plan) -> Case:
    soup_side, side, steps = plan.pick((100, 200, 1200), (16, 32, 30))

    def folded(world) -> str:
        grid = np.zeros((side,) * 3, np.uint8)
        grid[tuple((world.cells() % side).T[::-1])] = 1
        return fingerprints.of_grid(grid)

    # The baseline's torus brings an escaping glider round again. Pass over the rare soup where it then hits something.
    for seed in range(plan.seed, plan.seed + 10):
        keywords = {"rule": GLIDER_RULE, "size": side, "soup_size": soup_side, "density": 0.18, "soup_seed": seed}
        torus, unbounded = (pondlife.create("life3d", topology=edge, **keywords) for edge in ("torus", "unbounded"))
        np.save(file := plan.folder / "cube.npy", torus.to_numpy())
        if folded(torus.step(steps)) == folded(unbounded.step(steps)):
            break
    return Case(
        f"{GLIDER_RULE} soup of {soup_side}³ at 18%, unbounded, {steps:,} generations",
        stepping("life3d", steps, folded, topology="unbounded", **keywords),
        [Peer(sides.numpy_baseline(file, steps, GLIDER_RULE, f"NumPy baseline, {side}³"), 1500)],
    )
