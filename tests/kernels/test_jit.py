"""The kernel cache, across real processes and on a private copy of the decorator."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pondlife

CALLEE = """
from pondlife.kernels.jit import inline_kernel

@inline_kernel
def bump(number):
    return number + {}
"""
CALLER = """
{}
from pondlife.kernels.jit import kernel

@kernel
def twice(number):
    return 2 * bump(number)
"""
REPORT = """
from pondlife.kernels.compiling import on_compile

compiled = []
with on_compile(lambda: compiled.append(True)):
    print(twice(10), "compiled" if compiled else "cached")
"""
SCRIPT = "from pondlife.caller import twice" + REPORT
WAITER = """
import ctypes
import numpy as np
from llvmlite import binding
from pondlife.kernels.jit import kernel
from pondlife.kernels.waiting import YIELD_SYMBOL, await_change

flag = np.zeros(1, np.int64)
other_thread = ctypes.CFUNCTYPE(ctypes.c_int)(lambda: flag.fill(7) or 0)
binding.add_symbol(YIELD_SYMBOL, ctypes.cast(other_thread, ctypes.c_void_p).value)
print(kernel(lambda array: await_change(array, 0, 0))(flag))
"""


@pytest.fixture
def root(tmp_path):
    package = tmp_path / "pondlife"
    for folder in ("system", "kernels"):
        shutil.copytree(Path(pondlife.__file__).parent / folder, package / folder)
    (package / "__init__.py").touch()
    (package / "callee.py").write_text(CALLEE.format(1))
    (package / "caller.py").write_text(CALLER.format("from pondlife.callee import bump"))
    return tmp_path


def start(root, script=SCRIPT, cache="cache", **variables):
    variables |= {"PONDLIFE_CACHE_DIR": str(root / cache), "PYTHONPATH": str(root)}
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, env=os.environ | variables, text=True, timeout=120).strip()


@pytest.mark.parametrize(
    ("caller", "callee", "line"),
    [
        ("pondlife/caller", "pondlife/callee", "from pondlife.callee import bump"),
        ("theirs/deep/caller", "theirs/callee", "from ..callee import bump"),
        ("script", "helper", "import os, helper; bump = helper.bump"),
    ],
)
def test_a_kernel_is_cached_until_its_callee_is_edited(root, caller, callee, line):
    (root / caller).parent.mkdir(parents=True, exist_ok=True)
    (root / f"{caller}.py").write_text(CALLER.format(line))
    (root / f"{callee}.py").write_text(CALLEE.format(1))
    script = f"from {caller.replace('/', '.')} import twice" + REPORT
    assert start(root, script) == "22 compiled"
    (root / "unrelated.py").touch()
    assert start(root, script) == "22 cached"
    (root / f"{callee}.py").write_text(CALLEE.format(100))
    assert start(root, script) == "220 compiled"


def test_any_damage_costs_one_recompile(root):
    start(root)
    (file,) = (path for path in (root / "cache").rglob("*") if path.is_file())
    whole = file.read_bytes()
    code = whole.index(b"ELF") + 100 if b"ELF" in whole else len(whole) // 2
    for damaged in (b"", whole[: len(whole) // 2], whole[:code] + bytes(range(64)) + whole[code + 64 :]):
        file.write_bytes(damaged)
        assert start(root) == "22 compiled"
    assert start(root) == "22 cached"


def test_processors_that_share_a_home_have_a_folder_each(root):
    plainer = {"NUMBA_CPU_FEATURES": ""}
    assert [start(root), start(root, **plainer), start(root)] == ["22 compiled", "22 compiled", "22 cached"]
    assert len(list((root / "cache" / "kernels").iterdir())) == 2


def test_without_a_writable_cache_a_kernel_compiles_and_stores_nothing(root, capfd):
    (root / "file").touch()  # not even root can make a folder inside a file
    assert start(root, cache="file/cache") == "22 compiled"
    assert not list(root.rglob("*.bin"))
    assert "Set PONDLIFE_CACHE_DIR" in capfd.readouterr().err


def test_a_waiting_kernel_yields_its_core_and_needs_no_source_file(root):
    assert start(root, WAITER) == "7"  # only yielding lets the flag change


NESTED = """
from pondlife.callee import bump
from pondlife.kernels.jit import kernel

@kernel
def twice(number):
    return 2 * bump(number)

@kernel
def thrice(number):
    return twice(number) + bump(number)
"""


def test_kernels_that_call_each_other_may_be_cached_by_different_processes(root):
    (root / "pondlife/caller.py").write_text(NESTED)
    assert start(root) == "22 compiled"
    both = "from pondlife.caller import thrice, twice; print(twice(1), thrice(10), end=' ')" + REPORT
    assert [start(root, both), start(root, both)] == ["4 33 22 cached"] * 2


IN_BACKGROUND = """
import time
from pondlife.caller import twice
from pondlife.kernels.readiness import compile_in_background, is_ready

print(is_ready(twice, 0), end=" ")
while compile_in_background(twice, 0) and not is_ready(twice, 0):
    time.sleep(0.02)
print(is_ready(twice, 0), is_ready(twice, 0.5), end=" ")
"""


POSTPONED = """
from pondlife.caller import twice
from pondlife.kernels.compiling import Postponed, postponing
from pondlife.kernels.readiness import compiler_of

with postponing():
    try:
        twice(10)
    except Postponed as postponed:
        print("postponed", compiler_of(postponed.kernel, postponed.signature).succeeded.result(), end=" ")
    print(twice(10))
"""


def test_only_what_another_process_can_compile_is_postponed(root):
    assert start(root, POSTPONED) == "postponed True 22"
    (root / "file").touch()
    assert start(root, POSTPONED, cache="file/cache") == "22"


def test_another_process_fills_the_cache_if_there_is_one(root):
    assert start(root, IN_BACKGROUND + REPORT) == "False True False 22 cached"
    (root / "file").touch()
    assert start(root, IN_BACKGROUND + REPORT, cache="file/cache") == "False False False 22 compiled"
