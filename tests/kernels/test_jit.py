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
from pondlife.callee import bump
from pondlife.kernels.jit import kernel

@kernel
def twice(number):
    return 2 * bump(number)
"""
SCRIPT = """
from pondlife.caller import twice
from pondlife.kernels.compiling import on_compile

compiled = []
with on_compile(lambda: compiled.append(True)):
    print(twice(10), "compiled" if compiled else "cached")
"""


@pytest.fixture
def package(tmp_path):
    package = tmp_path / "pondlife"
    for folder in ("system", "kernels"):
        shutil.copytree(Path(pondlife.__file__).parent / folder, package / folder)
    (package / "__init__.py").touch()
    (package / "callee.py").write_text(CALLEE.format(1))
    (package / "caller.py").write_text(CALLER)
    return package


def start(package, cache):
    variables = os.environ | {"PONDLIFE_CACHE_DIR": str(cache), "PYTHONPATH": str(package.parent)}
    return subprocess.check_output([sys.executable, "-c", SCRIPT], env=variables, text=True, timeout=120).strip()


def test_a_kernel_is_cached_until_its_callee_is_edited(package, tmp_path):
    assert start(package, tmp_path / "cache") == "22 compiled"
    assert start(package, tmp_path / "cache") == "22 cached"
    (package / "callee.py").write_text(CALLEE.format(100))
    assert start(package, tmp_path / "cache") == "220 compiled"


def test_without_a_writable_cache_a_kernel_compiles_and_stores_nothing(package, tmp_path, capfd):
    (tmp_path / "file").touch()  # not even root can make a folder inside a file
    assert start(package, tmp_path / "file" / "cache") == "22 compiled"
    assert not list(tmp_path.rglob("*.nbi"))
    assert "Set PONDLIFE_CACHE_DIR" in capfd.readouterr().err
