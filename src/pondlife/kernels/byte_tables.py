"""Vectors taken as 64 bytes, each of which looks itself up in a small table. Only kernels can call these."""

from typing import Any

from llvmlite import ir

from pondlife.kernels.native import I32, Code, Operand, native, processor
from pondlife.kernels.vectors import IR_VECTOR, VECTOR

_BYTE = ir.IntType(8)
_BYTES = ir.VectorType(_BYTE, 64)


def _has(feature: str) -> bool:
    return f"+{feature}" in processor().features.split(",")


def _pick(code: Code, first: Any, second: Any, lanes: list[int]) -> Any:
    return code.builder.shuffle_vector(first, second, ir.VectorType(I32, len(lanes))(lanes))


def _in_sixteen(code: Code, table: Any, start: int, places: Any) -> Any:
    """Looks up the low four bits of each place among the sixteen entries from `start`."""
    builder, width = code.builder, 32 if _has("avx2") else 16
    entries = _pick(code, table, table, [start + lane % 16 for lane in range(width)])
    places, pieces = builder.and_(places, _BYTES([15] * 64)), []
    for first in range(0, 64, width):
        piece = found = _pick(code, places, places, list(range(first, first + width)))
        if width == 32:
            found = code.call("llvm.x86.avx2.pshuf.b", piece.type, entries, piece)
        else:  # LLVM knows this for one instruction, where a processor has it
            for lane in map(I32, range(width)):
                entry = builder.extract_element(entries, builder.extract_element(piece, lane))
                found = builder.insert_element(found, entry, lane)
        pieces.append(found)
    while len(pieces) > 1:
        lanes = list(range(2 * pieces[0].type.count))
        pieces = [_pick(code, *pair, lanes) for pair in zip(pieces[::2], pieces[1::2], strict=True)]
    return pieces[0]


def _nonzero(code: Code, first: Any, second: Any) -> Any:
    return code.builder.icmp_unsigned("!=", code.builder.and_(first, second), _BYTES(None))


@native(VECTOR)
def look_up_bytes(code: Code, table: Operand, places: Operand) -> Any:
    """For each byte of `places`, the byte of `table` that its low six bits number."""
    entries, indexes = code.builder.bitcast(table[1], _BYTES), code.builder.bitcast(places[1], _BYTES)
    return code.builder.bitcast(in_sixty_four(code, entries, indexes), IR_VECTOR)


def shuffles_bytes() -> bool:
    """Whether looking up 64 bytes is a single instruction."""
    return _has("avx512vbmi")


def in_sixty_four(code: Code, entries: Any, indexes: Any) -> Any:
    builder = code.builder
    if shuffles_bytes():
        return code.call("llvm.x86.avx512.permvar.qi.512", _BYTES, entries, indexes)
    found = [_in_sixteen(code, entries, start, indexes) for start in range(0, 64, 16)]
    for bit in (16, 32):
        upper = _nonzero(code, indexes, _BYTES([bit] * 64))
        found = [builder.select(upper, high, low) for low, high in zip(found[::2], found[1::2], strict=True)]
    return found[0]


@native(VECTOR)
def bytes_with_bit(code: Code, vector: Operand, places: Operand) -> Any:
    """All ones in each byte that has the bit which the low three bits of its place number, and zeros in the others."""
    builder, bits = code.builder, _BYTES([1 << lane % 8 for lane in range(64)])
    indexes = builder.bitcast(places[1], _BYTES)
    if _has("avx512vbmi"):
        chosen = code.call("llvm.x86.avx512.permvar.qi.512", _BYTES, bits, indexes)
    else:
        chosen = _in_sixteen(code, bits, 0, indexes)
    return builder.bitcast(builder.sext(_nonzero(code, builder.bitcast(vector[1], _BYTES), chosen), _BYTES), IR_VECTOR)
