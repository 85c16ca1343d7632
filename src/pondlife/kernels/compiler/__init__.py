"""Numba's compiler, with the work left out that kernels do not need. What they compute is as Numba has it."""
