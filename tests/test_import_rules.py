"""The import checker, with the project's own contracts, catches what it should in a small imitation of the source."""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path
from sysconfig import get_path

import pytest

ROOT = Path(__file__).parents[1]
PROJECT = ROOT / "pyproject.toml"


@pytest.mark.parametrize(
    ("added", "broken"),
    [
        ({}, []),
        ({"core/b.py": "def late():\n    from pondlife.core import a"}, ["No import circles"]),
        ({"core/b.py": "from numba.core import types"}, ["Only kernels touches Numba and LLVM"]),
    ],
)
def test_a_circle_or_a_use_of_numba_is_caught(tmp_path, added, broken):
    contracts = tomllib.loads(PROJECT.read_text(encoding="utf-8"))["tool"]["importlinter"]["contracts"]
    layers = [name.strip() for line in contracts[0]["layers"] for name in line.split("|")]
    files = {"__init__.py": "", **{f"{layer}/__init__.py": "" for layer in layers}}
    files |= {"kernels/jit.py": "import numba, llvmlite", "core/a.py": "from pondlife.core import b", "core/b.py": ""}
    for name, text in (files | added).items():
        (path := tmp_path / "pondlife" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    shutil.copy(PROJECT, tmp_path)
    command, variables = [Path(get_path("scripts")) / "lint-imports"], os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, encoding="utf-8", timeout=120)
    assert [line.removesuffix(" BROKEN") for line in done.stdout.splitlines() if line.endswith("BROKEN")] == broken
    assert done.returncode == len(broken)
