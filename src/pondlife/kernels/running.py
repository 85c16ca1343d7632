"""Running sums along lanes, and shifts across two vectors. These can only be called from kernels."""

from typing import Any

from llvmlite import ir

from pondlife.kernels.lanes import WIDTH
from pondlife.kernels.native import I32, Code, Operand, native
from pondlife.kernels.vectors import IR_VECTOR, LANES, VECTOR, as_vector, shuffle


@native(lambda lanes: lanes(lanes))
def sums_before(code: Code, lanes: Operand) -> Any:
    """In each lane of bytes, the sum of the lanes before it."""
    builder, sums = code.builder, lanes[1]

    def moved_on(values: Any, words: int) -> Any:
        order = [LANES + lane - words for lane in range(LANES)]
        return builder.bitcast(shuffle(code, IR_VECTOR(None), builder.bitcast(values, IR_VECTOR), order), values.type)

    for bits in (8, 16, 32):
        shifted = builder.shl(builder.bitcast(sums, IR_VECTOR), IR_VECTOR([bits] * LANES))
        sums = builder.add(sums, builder.bitcast(shifted, sums.type))
    totals = builder.shuffle_vector(sums, sums, ir.VectorType(I32, WIDTH)([lane | 7 for lane in range(WIDTH)]))
    within_word = builder.sub(builder.sub(sums, lanes[1]), totals)
    for words in (1, 2, 4):
        totals = builder.add(totals, moved_on(totals, words))
    return builder.add(within_word, totals)


@native(VECTOR)
def bits_from(code: Code, low: Operand, high: Operand, shift: Operand) -> Any:
    """In each lane, the 64 bits that start `shift` bits into `low`, modulo 64, and go on into `high`."""
    return code.call("llvm.fshr.v8i64", IR_VECTOR, high[1], low[1], as_vector(code, shift))
