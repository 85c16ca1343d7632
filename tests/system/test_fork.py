"""Forked workers, each test in a process of its own."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")

AFTER_A_LARGE_WORLD = """
import multiprocessing
import pondlife
from pondlife.system.threads import shared_pool

def work(seed):
    world = pondlife.create("life", size=1024, density=0.3, seed=seed).step(20)
    return world.digest(), shared_pool().submit(abs, -seed).result(timeout=30)

expected = [work(seed) for seed in (1, 2)]
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map_async(work, (1, 2)).get(60) == expected)
"""
WHILE_A_LOCK_IS_HELD = """
import multiprocessing, os, threading
from llvmlite.binding import ffi
from numba.core.compiler_lock import global_compiler_lock
from pondlife.kernels import gpu, jit
from pondlife.system.threads import importing

def lock():
    return {}

def hold():
    with lock():
        held.set()
        {}.wait()

def take():
    with lock():
        return True

held, forking, forked = threading.Event(), threading.Event(), threading.Event()
os.register_at_fork(before=forking.set, after_in_parent=forked.set)
threading.Thread(target=hold).start()
held.wait()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(take).get(30) and take())
"""


def output(script):
    variables = os.environ | {"PONDLIFE_THREADS": "2"}
    return subprocess.check_output([sys.executable, "-c", script], env=variables, text=True, timeout=300).strip()


def test_workers_have_threads_of_their_own_after_a_large_world_has_stepped():
    assert output(AFTER_A_LARGE_WORLD) == "True"


@pytest.mark.parametrize(
    ("lock", "until"),
    [
        ("importing", "forking"),
        ("global_compiler_lock", "forking"),
        ("ffi.lib._lock", "forking"),
        ("gpu._in_use", "forked"),
    ],
)
def test_a_lock_that_another_thread_holds_is_free_in_the_worker(lock, until):
    assert output(WHILE_A_LOCK_IS_HELD.format(lock, until)) == "True"
