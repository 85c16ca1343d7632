"""NumPy's .npy: an array of states, indexed as `to_numpy` gives it. Replays keep their arrays in this form too."""

import io
import math
import warnings
from typing import IO, BinaryIO

import numpy as np
from numpy.lib import format as npy_format

from pondlife.automata import PLAIN_AUTOMATA
from pondlife.core.automaton import Keywords
from pondlife.core.recipe import Recipe, make_recipe
from pondlife.core.runs.run import Run
from pondlife.formats.limits import decoding
from pondlife.formats.patterns.drawing import choose_automaton, empty_recipe
from pondlife.system.arrays import Array
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving


def read_array(file: IO[bytes], size: int) -> Array:
    """The numbers in a .npy file of `size` bytes. Its header's claims are checked before anything is allocated."""
    with decoding("array"), warnings.catch_warnings(action="ignore"):
        first = npy_format.read_magic(file) == (1, 0)
        shape, _, dtype = (npy_format.read_array_header_1_0 if first else npy_format.read_array_header_2_0)(file)
        if dtype.kind not in "biuf":
            raise PondlifeError("The array must hold plain numbers. Objects, records and text are never loaded.")
        if math.prod(shape) * dtype.itemsize > size - file.tell():
            raise PondlifeError("The array is cut short: its header promises more numbers than follow.")
        file.seek(0)
        with reserving(size, "The array"):
            array = npy_format.read_array(file, allow_pickle=False)
            return array.astype(dtype.newbyteorder("="), copy=False)


def read(data: bytes, keywords: Keywords) -> Recipe:
    array = read_array(io.BytesIO(data), len(data))
    if array.ndim not in PLAIN_AUTOMATA:
        raise PondlifeError(f"The array must be indexed [y, x] or [z, y, x], but its shape is {array.shape}.")
    automaton, given = choose_automaton(keywords, PLAIN_AUTOMATA[array.ndim])
    if not array.size:
        return empty_recipe(automaton, given)
    if not keywords.keys() & {"automaton", "rule"} and array.max() >= automaton.states:
        raise PondlifeError(
            f"The array holds values up to {array.max()}, but {automaton.name} has the states 0 and 1. "
            "If it is for a rule with more states, set rule; if for another automaton, set automaton to its name."
        )
    with reserving(4 * array.size, "The array"):
        return make_recipe(automaton, {"cells": array, **given})


def write(run: Run, file: BinaryIO) -> list[str]:
    write_array(file, run.engine.states(run.window))
    return []


def write_array(file: IO[bytes], array: Array) -> None:
    npy_format.write_array(file, np.asarray(array, array.dtype.newbyteorder("<"), order="C"), allow_pickle=False)
