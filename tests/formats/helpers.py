import base64
import io
import json
import warnings
import zipfile
import zlib

import numpy as np

import pondlife
from pondlife import formats
from pondlife.automata import REGISTRY

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
AUTOMATA = list(REGISTRY)


def cells_of(world):
    return set(map(tuple, world.cells().tolist()))


def from_corner(cells):
    corner = [min(axis) for axis in zip(*cells, strict=True)]
    return {tuple(at - low for at, low in zip(cell, corner, strict=True)) for cell in cells}


def saved(world, format):
    file = io.BytesIO()
    formats.write(world, file, format)
    return file.getvalue()


def notes_of(world, format):
    return " ".join(formats.write(world, io.BytesIO(), format))


def quietly(source, **keywords):
    with warnings.catch_warnings(action="ignore", category=pondlife.PondlifeWarning):
        return pondlife.load(source, **keywords)


def edited_world(name):
    """A small world with a history: steps, strokes, a clearing, and changes of rules and topology."""
    automaton = pondlife.load(name).automaton
    world = pondlife.create(name, size=16, density=0.35, soup_seed=2**64 - 5, topology="torus").step(3).clear()
    random = np.random.default_rng(1)
    world.paint(*random.integers(0, 16, (automaton.dimensions, 10**automaton.dimensions))).step(4)
    world.randomise(seed=3) if automaton.scopes else None
    world.step(2).update(topology="bounded").step(1)
    return world.paint(*[[3, 4, 5]] * automaton.dimensions, [1, 0, automaton.states - 1])


def tampered(replay, manifest=None, **arrays):
    """A well-formed replay, after functions have changed its manifest or the named arrays in place."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(replay)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == "replay.json" and manifest:
                manifest(fields := json.loads(content))
                content = json.dumps(fields)
            elif change := arrays.get(name.removesuffix(".npy")):
                change(array := np.load(io.BytesIO(content)))
                np.save(buffer := io.BytesIO(), array)
                content = buffer.getvalue()
            new.writestr(name, content)
    return file.getvalue()


def share_code(payload):
    """A well-formed code around any payload, made as the manual says."""
    body = base64.urlsafe_b64encode(zlib.compress(payload, wbits=-15)).decode().rstrip("=")
    return f"pond1-{body}{zlib.crc32(body.encode()):08x}"
