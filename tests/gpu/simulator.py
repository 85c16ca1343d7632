"""A pytest plugin that puts Numba's CUDA simulator in place of a GPU. It must load before Numba does.

The simulator runs kernels as plain Python, so the helpers that they share with the CPU are run from their source too.
"""

# ruff: noqa: E402
import os
import sys
from types import FunctionType

os.environ["NUMBA_ENABLE_CUDASIM"] = "1"

from numba import cuda
from numba.extending import is_jitted

_jit = cuda.jit
cuda.jit = lambda *function, device=False, **tuning: _jit(*function, device=device)  # it rejects launch_bounds

from pondlife.automata.life.gpu import grid as gpu_grid
from pondlife.discovery.runner import search as searching
from pondlife.discovery.strategies.funnel import gpu_trials
from pondlife.kernels import gpu


def uncompiled(helper):
    source, scope = helper.py_func, helper.py_func.__globals__
    callees = {name: uncompiled(scope[name]) for name in source.__code__.co_names if is_jitted(scope.get(name))}
    function = FunctionType(source.__code__, scope | callees)
    function.py_func = source
    return function


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "ignore:overflow encountered")  # words are meant to wrap
    sys.setswitchinterval(1e-4)  # the simulator's threads wait for each other by polling
    for module in (gpu_grid, gpu_trials):
        vars(module).update({name: uncompiled(value) for name, value in vars(module).items() if is_jitted(value)})
    # It cannot make several blocks wait for each other, so there is one.
    gpu.find_gpu = searching.find_gpu = lambda: gpu.Gpu("simulator", blocks=1, threads=3)
