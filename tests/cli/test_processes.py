"""What only a real process shows: signals, pipes, terminals, imports and the kernel cache."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image

import pondlife
from pondlife.cli.interrupts import deferring_interrupts
from pondlife.cli.notices import COMPILING

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


@contextmanager
def started(line, variables=(), **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": os.environ | dict(variables), **options}
    with subprocess.Popen([sys.executable, "-m", "pondlife", *line.split()], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(line, variables=(), **options):
    with started(line, variables, **options) as process:
        out, err = process.communicate(timeout=180)
    return process.returncode, (out or b"").decode(), (err or b"").decode()


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("--help", {"numpy", "numba", "pydantic", "rich", "PIL"}),
        ("list", {"numba", "PIL"}),
        ("run amoeba --steps 2", {"rich", "PIL", "av", "starlette", "sqlite3"}),
    ],
)
def test_a_command_imports_only_what_it_needs(line, unwanted):
    status, _, err = finished(line, {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {row.split("|")[-1].strip().split(".")[0] for row in err.splitlines()}
    assert (status, "typer" in imported) == (0, True)
    assert not imported & unwanted


def test_only_a_first_run_says_that_it_compiles(tmp_path):
    line, cache = "run amoeba --steps 2 --json", {"PONDLIFE_CACHE_DIR": str(tmp_path / "cache")}
    first, second = finished(line, cache), finished(line, cache)
    assert first == (0, second[1], COMPILING + os.linesep)
    assert second == (0, first[1], "")


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_stops_the_run_and_every_file_is_written(name):
    world, number = pondlife.load("amoeba").step(), getattr(signal, name)
    with started(
        "run amoeba --steps 1e15 --every 1 --side 128 -o a.pond -o a.gif -o a.csv -o a.webp --json"
    ) as process:
        deadline = time.monotonic() + 120
        while not any(draft.stat().st_size > 30_000 for draft in Path().glob(".a.gif.*") if draft.exists()):
            assert process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.02)
        process.send_signal(number)
        process.send_signal(number)
        out, err = process.communicate(timeout=30)
    report = json.loads(out)
    assert process.returncode == 128 + number
    assert err.startswith(b"Interrupted after")
    assert pondlife.load("a.pond").digest() == report["digest"] == world.step(report["generation"] - 1).digest()
    assert pondlife.load("a.webp").population == report["population"]
    with Image.open("a.gif") as image:
        assert image.n_frames == len(Path("a.csv").read_text().splitlines()) - 1 == report["generation"] + 1
    assert len(list(Path().iterdir())) == 4


def test_a_later_second_ctrl_c_is_obeyed():
    before = signal.getsignal(signal.SIGINT)
    with deferring_interrupts() as interruption:
        assert not interruption
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)
        assert interruption
        interruption.since -= 10
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
    assert signal.getsignal(signal.SIGINT) == before


@posix
def test_a_long_run_shows_a_bar_and_outlives_its_terminal():
    screen, terminal = os.openpty()
    variables = {"TERM": "xterm", "COLUMNS": "120"}
    with started("run amoeba --steps 1e15 -o a.pond --json", variables, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"population" not in shown:
            shown += os.read(screen, 4096)
        os.close(screen)
        process.send_signal(signal.SIGTERM)
        out, _ = process.communicate(timeout=30)
    assert b"Stepping" in shown
    assert pondlife.load("a.pond").digest() == json.loads(out)["digest"]


@posix
@pytest.mark.parametrize("line", ["list drift", "run amoeba --set size=100 --steps 2 -o a.webp"])
def test_a_closed_pipe_is_no_traceback(line):
    reading, writing = os.pipe()
    os.close(reading)
    _, _, err = finished(line, stdout=writing)
    os.close(writing)
    assert "Traceback" not in err
    assert "Broken" not in err
    assert Path("a.webp").exists() == line.startswith("run")


def test_an_ascii_terminal_and_standard_input():
    with started("explain - 1 1", {"PYTHONIOENCODING": "ascii"}, stdin=subprocess.PIPE) as process:
        out, _ = process.communicate(b"x = 3, y = 3\nbo$2bo$3o!", timeout=180)
    assert process.returncode == 0
    assert "neighbours" in out.decode("ascii")
