"""`python -m tests.gpu.ptx FOLDER` compiles every kernel for an H100, with no GPU or driver, into FOLDER/NAME.ptx."""

import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import numba
import numpy as np
from numba import cuda

from pondlife.automata.life.gpu import grid as gpu_grid
from pondlife.discovery.strategies.funnel import gpu_trials
from pondlife.discovery.strategies.funnel.judge import Batch
from pondlife.discovery.strategies.funnel.procedure import Procedure, Trial
from pondlife.kernels.gpu import LAUNCH_BOUNDS
from pondlife.rules import Rule

H100 = (9, 0)


def main(folder):
    words, number, arena = np.zeros(1, np.uint64), np.zeros(1, np.int64), gpu_trials.arena_for(Procedure())
    batch = Batch.of([Trial(Rule(3, 0, 0), 0.5, 0)])
    examples = {
        gpu_grid.take_steps: (words, arena.lattice, words, True, 1, 0, 1, number),
        gpu_grid.count_alive: (words, number),
        gpu_trials.run_trials: (words, arena, Procedure(), batch, True, number),
        gpu_trials.fill_with_zeros: (words,),
    }
    # numba-cuda asks the device what to compile a kernel's helpers for.
    with mock.patch("numba.cuda.dispatcher.get_current_device", return_value=SimpleNamespace(compute_capability=H100)):
        for kernel, arguments in examples.items():
            signature = tuple(map(numba.typeof, arguments))
            ptx, _ = cuda.compile_ptx(kernel.py_func, signature, cc=H100, launch_bounds=LAUNCH_BOUNDS)
            (folder / f"{kernel.py_func.__name__}.ptx").write_text(ptx)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
