"""Another process's work, when this one exits."""

import subprocess
import sys

import psutil

SCRIPT = """
import os, time
import psutil
from pondlife.system.background import Background

Background(time.sleep, 600)
Background(os.mkdir, "finished", grace=600)
print(*(child.pid for child in psutil.Process().children()))
"""


def test_it_finishes_within_its_grace_or_is_stopped(tmp_path):
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert [psutil.pid_exists(int(pid)) for pid in done.stdout.split()] == [False, False]
    assert (tmp_path / "finished").is_dir()
    assert done.stderr == ""
