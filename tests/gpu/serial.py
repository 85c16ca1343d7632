"""`python -m tests.gpu.serial` compiles the trial kernel for the CPU, as a second block of one thread, and checks it.

The simulator is plain Python. This has Numba's own integer types, and is quick enough for trials of full size.
"""

from collections import namedtuple
from types import ModuleType

import numba
import numpy as np

from pondlife.discovery.strategies.funnel.judge import Batch, Judge
from pondlife.discovery.strategies.funnel.procedure import VERDICTS, Procedure, Trial
from pondlife.kernels import gpu
from pondlife.rules import parse_rule


@numba.njit
def count_bits(word):
    count = 0
    while word:
        count, word = count + 1, word & word - np.uint64(1)
    return count


def atomic(combine):
    @numba.njit
    def apply(array, at, value):
        old = array[at]
        array[at] = combine(old, value)
        return old

    return apply


def module(**members):
    made = ModuleType("cuda")
    vars(made).update(members)
    return made


def main():
    index = namedtuple("Index", "x")
    gpu.load_cuda = lambda: module(
        jit=lambda *function, **options: numba.njit(*function),
        threadIdx=index(0),
        blockIdx=index(1),
        blockDim=index(1),
        syncthreads=numba.njit(lambda: None),
        popc=count_bits,
        shared=module(array=np.empty),
        atomic=module(add=atomic(np.add), min=atomic(np.minimum), max=atomic(np.maximum)),
    )
    from pondlife.discovery.strategies.funnel.gpu_trials import arena_for, run_trials

    rules = ("B5/S4,5", "B5,9/S4,5,9", "B6/S5-7", "B5,6/S4-8", "B7/S4-8", "B9/S9,10", "B3/S2,3H", "B3/S3,4F")
    trials = [Trial(parse_rule(rule, 3), density, 2**64 - 1) for rule in rules for density in (0.03, 0.24)]
    verdicts = set()
    for procedure, shortcut in ((Procedure(generations=180), True), (Procedure(77, 65, 3, 7, 50), False)):
        ours, theirs, arena = Batch.of(trials), Batch.of(trials), arena_for(procedure)
        list(Judge(procedure).run(ours, (), shortcut))
        memory = np.zeros(6 * arena.lattice.columns * arena.lattice.height * arena.lattice.depth, np.uint64)
        run_trials(memory, arena, procedure, theirs, shortcut, np.zeros(1, np.int64))
        np.testing.assert_array_equal(theirs.outcomes, ours.outcomes)
        assert not memory.any()
        verdicts |= {VERDICTS[verdict] for verdict in ours.outcomes[:, 0]}
    print(*sorted(verdicts))


if __name__ == "__main__":
    main()
