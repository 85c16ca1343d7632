"""Moves between words and the half-words of memory. These can only be called from kernels."""

from typing import Any

from llvmlite import ir
from numba.core import types

from pondlife.kernels.native import I32, I64, Code, Operand, native
from pondlife.kernels.vectors import IR_VECTOR, LANES, VECTOR

_HALVES = ir.VectorType(I32, LANES)


def _address(code: Code, words: Operand, index: Operand) -> Any:
    return code.builder.bitcast(code.address(words, index, LANES // 2), _HALVES.as_pointer())


@native(VECTOR)
def load_halves(code: Code, words: Operand, index: Operand) -> Any:
    """The eight half-words from a flat index of a uint64 array, each in the low half of a lane."""
    return code.builder.zext(code.builder.load(_address(code, words, index), align=1), IR_VECTOR)


@native(types.void)
def store_halves(code: Code, words: Operand, index: Operand, vector: Operand) -> None:
    """The store that matches `load_halves`."""
    code.builder.store(code.builder.trunc(vector[1], _HALVES), _address(code, words, index), align=1)


@native(types.int64)
def peek_pair(code: Code, halves: Operand, index: Operand) -> Any:
    """Two elements from any flat index of a uint32 array, as one word."""
    return code.builder.load(code.builder.bitcast(code.address(halves, index, 2), I64.as_pointer()), align=4)


@native(types.void)
def poke_pair(code: Code, halves: Operand, index: Operand, word: Operand) -> None:
    """The store that matches `peek_pair`."""
    code.builder.store(code.word(word), code.builder.bitcast(code.address(halves, index, 2), I64.as_pointer()), align=4)
