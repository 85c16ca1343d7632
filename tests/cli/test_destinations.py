"""The guard on inputs, and output through pipes."""

import gzip
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import pondlife

posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


def shell(line):
    line = line.replace("pondlife ", f"'{sys.executable}' -m pondlife ")
    return subprocess.run(line, shell=True, capture_output=True, text=True, timeout=300)


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    "line",
    [
        "lift r.pond --out r.pond",
        "lift r.pond --out new.rle3 --out ./r.pond",
        "lift r.pond --out link.pond",
        "lift life --set cells=r.pond --out r.pond",
        "lift life/glider --db r.pond --out r.pond",
        "run life --set cells=r.pond --out r.pond",
        "run life/glider --db r.pond --out r.pond",
        "run r.pond --set density=0.1 --out link.pond",
    ],
)
def test_no_command_writes_over_its_input(cli, line):
    pondlife.load("life/r-pentomino").step(3).save("r.pond")
    os.link("r.pond", "link.pond")
    before = contents()
    outcome = cli(line)
    assert (outcome.status, "own input" in outcome.err, contents()) == (1, True, before)


@posix
def test_nor_over_the_file_behind_standard_input():
    pondlife.load("life/glider").save("r.pond")
    before = contents()
    assert "own input" in shell("pondlife lift - --out r.pond < r.pond").stderr
    assert contents() == before


def test_lift_refuses_a_recording(cli):
    assert "no steps to record" in cli("lift life/glider --steps 2 --out a.gif").err
    assert not contents()


@pytest.mark.parametrize("source", ["life/glider", "life", "life3d/glider", "amoeba"])
def test_standard_output_gets_the_pattern_and_nothing_else(cli, source):
    outcome = cli(f"run {source} --steps 5 --out - --out a.pond")
    expected = pondlife.load(source).step(5)
    assert (outcome.status, "Generation 5" in outcome.err, "Wrote a.pond" in outcome.err) == (0, True, True)
    expected.save(file := io.BytesIO(), "rle3" if expected.space.dimensions == 3 else "rle")
    assert outcome.out == file.getvalue().decode()
    assert pondlife.load(outcome.out).population == expected.population
    assert list(contents()) == [Path("a.pond")]


def test_json_gives_way_to_the_pattern(cli):
    outcome = cli("lift life/glider --steps 4 --out - --json")
    assert (pondlife.load(outcome.out).population, json.loads(outcome.err.splitlines()[-1])["parts_at"]) == (10, None)


@posix
def test_commands_chain():
    chain = "pondlife run life/glider --steps 3 -o - | pondlife lift - --steps 4 -o - | pondlife identify - --json"
    found = json.loads(shell(chain).stdout)
    assert (found["kind"], found["population"]) == ("glider", 10)


@posix
def test_a_reader_that_leaves_early_is_no_fault_and_costs_no_file():
    done = shell("(pondlife run life --set size=1024 -o - -o a.pond; echo status $? >&2) | head -c 1")
    assert (done.stderr.splitlines()[-1], "Broken" in done.stderr) == ("status 0", False)
    assert pondlife.load("a.pond").size == (1024, 1024)


@posix
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run - <&-", "input"),
        ("run life --set cells=- <&-", "input"),
        ("run life -o - >&-", "standard output: it is closed"),
        pytest.param(
            "run life/glider -o - >/dev/full",
            "standard output: No space",
            marks=pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full"),
        ),
    ],
)
def test_a_closed_or_full_stream_is_named(line, message):
    done = shell(f"pondlife {line}")
    assert (done.returncode, done.stderr.splitlines()[-1].startswith("Error: ")) == (1, True)
    assert message in done.stderr


@pytest.mark.parametrize("name", ["~draft.rle", "池" * 80 + ".rle", "a.rle.gz"], ids=["tilde", "long", "compressed"])
def test_any_legal_name_is_written_and_opened(cli, name):
    assert cli("run life/glider --out", name).status == 0
    assert cli("run --json", name).json["population"] == 5
    assert b"rule = B3/S23" in (gzip.decompress if name.endswith(".gz") else bytes)(Path(name).read_bytes())
