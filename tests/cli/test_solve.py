import os
import signal
import subprocess
import sys

import psutil
import pytest

import pondlife
from tests.discovery.runner.loopback import wait_until


def test_it_says_what_it_proved_and_does_not_prove_it_again(cli):
    line = "solve --rule B6/S5,7 --box 4x4x4 --period 2 --move 0,0,-1 --symmetry square"
    sentence = (
        "There is no glider of period 2 that moves (0, 0, -1) with square-z symmetry within 4 × 4 × 4 in B6/S5,7."
    )
    assert cli(line).out.startswith(f"none: {sentence}")
    again = cli(line, "--json")
    assert (again.status, again.json["answer"], again.json["stored"], "cells" in again.json) == (0, "none", True, False)


def test_a_find_has_cells_and_a_code_that_opens_it(cli):
    found = cli("solve --box 4x4 --period 4 --move -1,1 --lightest --json").json
    assert (found["answer"], found["population"], found["exhaustive"]) == ("found", 5, True)
    assert pondlife.identify(pondlife.pattern(found["cells"])).displacement == (-1, 1)
    assert cli("identify --json", found["share"]).json["code"] == found["code"]
    assert "xq4_153" in cli("search --box 4x4 --period 4 --move -1,1").out


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
def test_ctrl_c_gives_unknown_and_leaves_no_solver():
    line = "solve --rule B5,8/S4,7 --box 7x7x7 --period 5 --move 0,0,1 --workers 2"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "pondlife", *line.split()], process_group=0, **pipes) as command:
        solvers = wait_until(lambda: len(children := psutil.Process(command.pid).children()) == 2 and children)
        os.killpg(command.pid, signal.SIGINT)
        out, err = command.communicate(timeout=60)
    assert (command.returncode, out.split(":")[0], "Traceback" in err) == (130, "unknown", False)
    assert not any(solver.is_running() for solver in solvers)
