"""Files made to hurt: every one gets a PondlifeError, quickly and in little memory."""

import gzip
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

import pondlife
from pondlife import PondlifeError
from pondlife.formats.replays import recipes
from tests.formats.helpers import AUTOMATA, edited_world, quietly, saved, share_code, tampered
from tests.formats.patterns.test_text import GLIDERS

ROUNDS = int(os.environ.get("PONDLIFE_FUZZ_ROUNDS", "150"))
SPLINTERS = [
    *(bytes([byte]) for byte in b"\0\n\r \t!#$*,-./0129:=AOXbopxy\xff"),
    *(str(number).encode() for number in (2**31, 2**60, 2**61, 2**63, 2**64, 10**30)),
    *"٣ ² \u2028 İ ſ".encode().split(),
    b"9" * 5000,
    b"\n#P ",
    b"\n#R ",
    b":T",
    b" z=1 ",
    b"\n#CXRLE Pos=",
]
ODD_VALUES = [None, True, 0, -1, 1, 2, 9, 2**63, 10**30, 0.5, float("nan")]
ODD_VALUES += ["", "x", "\ud800", "drawn", "unbounded", [], [[]], [0, 0], {}]


@pytest.fixture(autouse=True)
def little_memory(monkeypatch):
    """Many mutants are valid, large worlds. This keeps them cheap."""
    monkeypatch.setenv("PONDLIFE_MEMORY_MB", "20")


def mutant(data, random):
    data = bytearray(data)
    for _ in range(random.randint(1, 3)):
        at, other = random.randrange(len(data) + 1), random.randrange(len(data) + 1)
        new = random.choice([b"", random.randbytes(1), data[other : other + 20], *random.choices(SPLINTERS, k=3)])
        data[at : at + random.choice([0, len(new), len(new), 1, 9, len(data)])] = new
    return bytes(data)


def mutate_json(fields, random):
    while True:
        key = random.choice(list(fields) if isinstance(fields, dict) else range(len(fields)))
        if not (isinstance(fields[key], dict | list) and fields[key] and random.random() < 0.8):
            fields[key] = random.choice(ODD_VALUES)
            return
        fields = fields[key]


def mutate_array(array, random):
    if array.size:
        array.flat[random.randrange(array.size)] ^= array.dtype.type(random.choice([1, 2, 5, 64, 127]))


def survives(source):
    """Whether it opened. What opens must also step, rewind and save."""
    with suppress(PondlifeError):
        world = quietly(source)
        saved(world.step(1), "pond")
        world.rewind()
        return True
    return False


def seeds():
    amoeba = pondlife.create("amoeba", size=9, density=0.5)
    yield from (text.encode() for text in GLIDERS.values())
    yield b"#CXRLE Pos=-2,-1 Gen=3\nx = 3, y = 3, rule = B3/S23:P9,0\n.A$2.A$3A!"
    yield from (b"#P -1 0 5 B6/S567\n*.\n.*\n\n**\n", b"xp15_4r4z4r4/b3s23", b"Look:\n```\n 1\n  1\n111\n```")
    yield saved(pondlife.create("life", rule="B01/S8", size=5, density=0.3), "rle")
    yield b"[M2]\n#R Amoeba\n#G 4\n1 0 1 8 0\n2 1 0 0 1\n3 2 2 0 2\n"
    yield saved(pondlife.create("life3d", size=(3, 4, 5), density=0.3), "rle3")
    yield gzip.compress(GLIDERS["rle"].encode(), mtime=0)
    yield from (saved(amoeba, format) for format in ("rle", "png", "webp", "pond"))
    yield saved(pondlife.create("life", size=3, density=0.5), "npy")
    yield amoeba.share().encode()


def test_mutated_files_raise_only_pondlife_errors():
    random = Random(1)
    outcomes = [survives(mutant(seed, random)) for seed in seeds() for _ in range(ROUNDS)]
    assert 0 < sum(outcomes) < len(outcomes)


@pytest.mark.parametrize("name", AUTOMATA)
def test_mutated_contents_under_valid_checksums_raise_only_pondlife_errors(name):
    random, world, outcomes = Random(2), edited_world(name), []
    replay = saved(world, "pond")
    arrays = ["edits", "points", "states", *(f"state/{array}" for array in world.engine.snapshot())]
    dense = world.copy().make_opening().recipe
    sparse = world.clear().paint(*[[0, 15]] * world.space.dimensions).make_opening().recipe
    for _ in range(ROUNDS // 5):
        outcomes.append(survives(tampered(replay, manifest=lambda fields: mutate_json(fields, random))))
        outcomes.append(survives(tampered(replay, **{random.choice(arrays): lambda it: mutate_array(it, random)})))
        fields, cells = recipes.describe(random.choice([dense, sparse]))
        outcomes.append(survives(share_code(json.dumps(fields).encode() + b"\n" + mutant(cells, random))))
        mutate_json(fields := json.loads(json.dumps(fields)), random)
        outcomes.append(survives(share_code(json.dumps(fields).encode() + b"\n" + cells)))
    assert 0 < sum(outcomes) < len(outcomes)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
def test_bombs_are_refused_under_a_memory_cap(monkeypatch):
    monkeypatch.delenv("PONDLIFE_MEMORY_MB")
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-m", "tests.formats.bombs"], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
