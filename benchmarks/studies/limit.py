"""How near the 3D kernel is to one core's limit: `python -m benchmarks.studies.limit`.

It counts operations of two inputs, so it is for AVX2. With AVX-512, set NUMBA_CPU_NAME=haswell and NUMBA_CPU_FEATURES=.
"""

import os
from timeit import repeat

import numba
import numpy as np

import pondlife
from pondlife.kernels.native import processor
from pondlife.kernels.vectors import LANES, load, store

#: Two-input operations and lane moves for one vector of cells in B4/S4,5: 43 to count a plane, which is done for ten
#: planes to step eight; 28 to add three planes; 14 for the rule; and 4 to mask the cells and notice changes.
OPERATIONS = 43 * 10 / 8 + 28 + 14 + 4
SIDE, GENERATIONS, ROUNDS = 256, 50, 50_000_000


@numba.njit
def churn(words, rounds):
    """Six logical operations a round, all in registers."""
    a, b, c = load(words, 0), load(words, LANES), load(words, 2 * LANES)
    d, e, f = load(words, 3 * LANES), load(words, 4 * LANES), load(words, 5 * LANES)
    for _ in range(rounds):
        a, b, c, d, e, f = a ^ b, b | c, c ^ d, d & e, e ^ f, f & a
    store(words, 0, a | b | c | d | e | f)


def main() -> None:
    if "+avx512f" in processor().features:
        raise SystemExit(__doc__)
    os.environ["PONDLIFE_THREADS"] = "1"
    world = pondlife.create("life3d", rule="B4/S4,5", size=SIDE, topology="torus", density=0.2)
    words, vectors = np.arange(6 * LANES, dtype=np.uint64), SIDE**3 / (64 * LANES)
    peak = 6 * ROUNDS / min(repeat(lambda: churn(words, ROUNDS), number=1, repeat=7))
    stepped = GENERATIONS * vectors / min(repeat(lambda: world.step(GENERATIONS), number=1, repeat=7))
    print(f"Bare logic: {peak / 1e9:.2f} billion operations a second on 512 bits")
    print(f"Stepping: {stepped * 64 * LANES / 1e9:.1f} billion cells a second, at {OPERATIONS:.0f} operations a vector")
    print(f"That is {stepped * OPERATIONS / peak:.0%} of the limit")


if __name__ == "__main__":
    main()
