"""Finds the CUDA device, or says what is missing. Importing this loads nothing of CUDA."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from pondlife.kernels import compiling
from pondlife.system.errors import PondlifeError, missing_extra, unknown
from pondlife.system.threads import in_forked_child

CPU, CUDA = "cpu", "cuda"

#: Threads in a block, and blocks that each multiprocessor holds at once. That leaves a thread 128 registers.
LAUNCH_BOUNDS = (256, 2)

_in_use = threading.RLock()


def _free_lock() -> None:
    """The thread that held it is gone. CUDA itself refuses to work after a fork, which then becomes a refusal."""
    global _in_use
    _in_use = threading.RLock()


in_forked_child(_free_lock)


class Gpu(NamedTuple):
    name: str
    blocks: int  # that run at once
    threads: int  # in each


def read_device(name: object) -> str:
    if (device := str(name).strip().lower()) not in (CPU, CUDA):
        raise unknown("device", name, (CPU, CUDA))
    return device


@cache
def load_cuda() -> Any:
    """The `numba.cuda` module, as numba-cuda supplies it."""
    if find_spec("numba_cuda") is None:
        raise missing_extra("The cuda device, on Linux or Windows,", "cuda")
    return import_module("numba.cuda")


@cache
def find_gpu() -> Gpu:
    cuda = load_cuda()
    if not cuda.is_available():
        cause = " ".join(str(cuda.cuda_error() or "").split()).rstrip(":. ")
        if not cause:
            raise missing_extra("The cuda device lacks NVIDIA's compiler, NVVM, so it", "cuda")
        if "CUDA_ERROR_NO_DEVICE" in cause:
            raise PondlifeError("The NVIDIA driver finds no GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES.")
        raise PondlifeError(f"The cuda device needs an NVIDIA driver, and none could be started ({cause}).")
    device, (threads, resident) = cuda.get_current_device(), LAUNCH_BOUNDS
    return Gpu(str(device.name), resident * device.MULTIPROCESSOR_COUNT, threads)


@contextmanager
def using_gpu() -> Iterator[Gpu]:
    """The device, for one thread at a time. Its failures, such as running out of memory, become refusals."""
    gpu = find_gpu()
    with _in_use:
        try:
            yield gpu
        except Exception as error:
            if not type(error).__module__.startswith(("numba.cuda", "cuda.")):  # they share no base class
                raise
            raise PondlifeError(f"The GPU ({gpu.name}) failed: {error}") from error


def trust_gpu(agrees: Callable[[], bool]) -> None:
    """Refuse the device unless `agrees`, which compares it with the CPU, passes. That runs once in a process."""
    with using_gpu() as gpu:
        if not _compared(agrees):
            raise PondlifeError(
                f"The GPU ({gpu.name}) disagrees with the CPU in a quick comparison, so Pondlife will not use it. "
                "Use the cpu device, and report this with the versions of your driver and of numba-cuda."
            )


@cache
def _compared(agrees: Callable[[], bool]) -> bool:
    compiling.announce()
    warnings.filterwarnings("ignore", r".*Grid size \d+ will likely result in GPU under-utilization")
    return agrees()
