"""Steps an Amoeba world a tile at a time, wherever something can change.

The world is cut into strips 62 cells wide. A word holds one row of a strip in bits 1 to 62, between copies of the
cells to its left and right, so counting neighbours needs no other strip. Likewise a strip has a copy of the row above
its first and below its last. Beyond a bounded edge the copies stay empty.

There are two such worlds, for even and odd steps, so a step overwrites the one before the present. A tile sleeps while
nothing that it can see differs from two steps earlier, for then its next state is already in place. Still lifes and
period-2 oscillators thus cost nothing. A word of `awake` covers a band of 62 tiles of a strip in bits 1 to 62; its
outer bits stand for the nearest tiles of the bands above and below.
"""

from typing import Any, NamedTuple

import numpy as np

from pondlife.automata.amoeba.tile import (
    CHANGING_PLANES,
    PLANES,
    TILE_WORDS,
    beside_viruses,
    kind_planes,
    next_planes,
)
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import lowest_bit
from pondlife.kernels.vectors import (
    LANES,
    Word,
    bits_as_bytes,
    count_vector_bits,
    load,
    nonzero_bytes,
    nonzero_lanes,
    splat,
    store,
)
from pondlife.system.arrays import Bytes, Ints

SPAN = 62  # cells across a strip, and tiles down a band
SLACK = 64  # bytes that a vector may reach beyond the last cell of a byte grid

#: The entries of a world's `header`.
STEPS, WIDTH, HEIGHT, WRAPS = range(4)

_TILES_PER_CALL = 400_000
_EVERY_BYTE = 0x0101010101010101
_FIRST_LANES = np.repeat(np.array([-1, 0], np.int64), LANES)


class _Shape(NamedTuple):
    width: int
    height: int
    wraps: int  # 0 or 1
    strips: int
    tiles: int  # in a strip, without the two that hold its copied rows
    bands: int


@inline_kernel
def _shape(header: Ints) -> _Shape:
    tiles = (header[HEIGHT] + LANES - 1) // LANES
    strips, bands = (header[WIDTH] + SPAN - 1) // SPAN, (tiles + SPAN - 1) // SPAN
    return _Shape(header[WIDTH], header[HEIGHT], header[WRAPS], strips, tiles, bands)


def array_lengths(width: int, height: int) -> tuple[int, int]:
    """The words in a world's `cells` and `awake`."""
    strips, tiles = -(-width // SPAN), -(-height // LANES)
    return 2 * strips * (tiles + 2) * TILE_WORDS, 2 * strips * -(-tiles // SPAN)


@inline_kernel
def _word_at(shape: _Shape, step: int, strip: int, y: int) -> int:
    """The index in `cells` of a row's first plane, for y from -1 to the height."""
    return (((step & 1) * shape.strips + strip) * (shape.tiles + 2) + 1 + (y >> 3)) * TILE_WORDS + (y & 7)


@inline_kernel
def _band_at(shape: _Shape, step: int, strip: int, band: int) -> int:
    return ((step & 1) * shape.strips + strip) * shape.bands + band


@inline_kernel
def _span(total: int, index: int) -> int:
    """The width of a strip or the height of a band, of which the last may be short."""
    return SPAN if total >= SPAN * (index + 1) else total - SPAN * index


@inline_kernel
def _either_side(count: int, index: int) -> tuple[int, int]:
    return index - 1 if index else count - 1, index + 1 if index + 1 < count else 0


@inline_kernel
def _last_lane(shape: _Shape, y: int) -> int:
    return LANES - 1 if y + LANES <= shape.height else shape.height - 1 - y


@inline_kernel
def _own_cells(shape: _Shape, strip: int, y: int) -> Word:
    """The bits of the tile that starts at row y which are neither copies nor beyond the world."""
    return load(_FIRST_LANES, LANES - 1 - _last_lane(shape, y)) & ((2 << _span(shape.width, strip)) - 2)


@inline_kernel
def _merge(cells: Ints, index: int, bits: Word, mask: Word) -> Word:
    """Overwrite the bits in `mask`, and return those that changed."""
    old = load(cells, index)
    changed = (old ^ bits) & mask
    store(cells, index, old ^ changed)
    return changed


@inline_kernel
def _wakes(lanes: int, last_lane: int) -> int:
    """Three bits, for the tile above, this one and the one below: whether they can see a change in these rows."""
    return (lanes & 1) | ((lanes + 255) >> 8 << 1) | (lanes >> last_lane << 2)


@inline_kernel
def _step_band(cells: Ints, awake: Ints, shape: _Shape, step: int, strip: int, band: int, waiting: int) -> int:
    """Step the `waiting` tiles of a band, wake those that can see a change, and return how many were stepped."""
    left, right = _either_side(shape.strips, strip)
    width, left_width = _span(shape.width, strip), _span(shape.width, left)
    in_left = splat((2 << left_width) * (shape.wraps | (left < strip)))
    in_right = splat(shape.wraps | (right > strip))
    source = _word_at(shape, step, strip, 0)
    target = _word_at(shape, step + 1, strip, 0)
    left_target, right_target = _word_at(shape, step + 1, left, 0), _word_at(shape, step + 1, right, 0)
    woken = woken_left = woken_right = stepped = 0
    while waiting:
        place = lowest_bit(waiting)
        waiting &= waiting - 1
        y = (band * SPAN + place) * LANES
        planes = next_planes(cells, source + y * PLANES)
        own, changed = _own_cells(shape, strip, y), splat(0)
        for plane in range(CHANGING_PLANES):
            bits, offset = planes[plane], y * PLANES + plane * LANES
            changed |= _merge(cells, target + offset, bits, own)
            _merge(cells, left_target + offset, (bits & own) << left_width, in_left)
            _merge(cells, right_target + offset, (bits & own) >> width, in_right)
        last_lane = _last_lane(shape, y)
        woken |= _wakes(nonzero_lanes(changed), last_lane) << place
        woken_left |= _wakes(nonzero_lanes(changed & 2), last_lane) << place
        woken_right |= _wakes(nonzero_lanes(changed & (1 << width)), last_lane) << place
        stepped += 1
    awake[_band_at(shape, step + 1, strip, band)] |= woken
    awake[_band_at(shape, step + 1, left, band)] |= woken_left
    awake[_band_at(shape, step + 1, right, band)] |= woken_right
    return stepped


@inline_kernel
def _waiting(awake: Ints, shape: _Shape, step: int, strip: int, band: int) -> Any:
    """The tiles of a band that must be stepped, from bit 0."""
    first = _band_at(shape, step, strip, 0)
    above, below = _either_side(shape.bands, band)
    tiles = _span(shape.tiles, band)
    from_above = awake[first + above] >> (_span(shape.tiles, above) + 1) & 1
    from_below = (awake[first + below] & 1) << (tiles - 1)
    return (awake[first + band] >> 1 & ((1 << tiles) - 1)) | from_above | from_below


@inline_kernel
def _copy_edge_rows(cells: Ints, shape: _Shape, step: int) -> None:
    for strip in range(shape.strips * shape.wraps):
        first, last = _word_at(shape, step, strip, 0), _word_at(shape, step, strip, shape.height - 1)
        above, below = _word_at(shape, step, strip, -1), _word_at(shape, step, strip, shape.height)
        for offset in range(0, TILE_WORDS, LANES):
            cells[above + offset] = cells[last + offset]
            cells[below + offset] = cells[first + offset]


@kernel
def advance(cells: Ints, awake: Ints, header: Ints, limit: int) -> None:
    """Take from 1 to `limit` steps."""
    shape = _shape(header)
    step, stop, work = header[STEPS], header[STEPS] + limit, 0
    while step < stop and work < _TILES_PER_CALL:
        stepped = 0
        for strip in range(shape.strips):
            for band in range(shape.bands):
                waiting = _waiting(awake, shape, step, strip, band)
                if waiting:
                    stepped += _step_band(cells, awake, shape, step, strip, band, waiting)
        for index in range(_band_at(shape, step, 0, 0), _band_at(shape, step, shape.strips, 0)):
            awake[np.uint64(index)] = 0  # a signed index would turn these stores into a scatter
        _copy_edge_rows(cells, shape, step + 1)
        work += stepped + shape.strips * shape.bands
        step = step + 1 if stepped else stop  # once all tiles sleep, the two worlds take turns for ever
    header[STEPS] = step


@kernel
def pack(cells: Ints, header: Ints, framed: Bytes) -> None:
    """Fill both worlds from flat rows of states, which have a frame of copies around them and SLACK after them."""
    shape = _shape(header)
    for y in range(-1, shape.height + 1):
        for strip in range(shape.strips):
            states = load(framed, (y + 1) * (shape.width + 2) + strip * SPAN)
            even, odd = _word_at(shape, 0, strip, y), _word_at(shape, 1, strip, y)
            for plane in range(PLANES):
                word = nonzero_bytes(states & (_EVERY_BYTE << plane)) & ~(-4 << _span(shape.width, strip))
                cells[even + plane * LANES] = cells[odd + plane * LANES] = word


@kernel
def unpack(cells: Ints, header: Ints, states: Bytes, left: int, top: int, right: int, bottom: int) -> None:
    """Write a box inside the world as flat rows, with SLACK after them. Each store overwrites the last one's excess."""
    shape = _shape(header)
    for y in range(top, bottom):
        for strip in range(left // SPAN, (right + SPAN - 1) // SPAN):
            x, index = max(left, strip * SPAN), _word_at(shape, header[STEPS], strip, y)
            row = splat(0)
            for plane in range(PLANES):
                row |= bits_as_bytes(cells[index + plane * LANES] >> (x - strip * SPAN + 1)) << plane
            store(states, (y - top) * (right - left) + x - left, row)


@kernel
def count_kinds(cells: Ints, header: Ints, counts: Ints) -> None:
    """Add the number of cells in each state but empty to `counts`."""
    shape = _shape(header)
    for strip in range(shape.strips):
        for y in range(0, shape.height, LANES):
            kinds, own = kind_planes(cells, _word_at(shape, header[STEPS], strip, y)), _own_cells(shape, strip, y)
            for kind in range(len(kinds)):
                counts[kind] += count_vector_bits(kinds[kind] & own)


@kernel
def count_events(cells: Ints, header: Ints, counts: Ints) -> None:
    """Add the last step's events to `counts`, by comparing the present world with the one before."""
    shape = _shape(header)
    for strip in range(shape.strips):
        for y in range(0, shape.height, LANES):
            earlier, own = _word_at(shape, header[STEPS] - 1, strip, y), _own_cells(shape, strip, y)
            was, now = kind_planes(cells, earlier), kind_planes(cells, _word_at(shape, header[STEPS], strip, y))
            blue_plasm, red_plasm, was_virus, blue_core, red_core, virus = (
                was[0],
                was[3],
                was[6],
                now[1],
                now[4],
                now[6],
            )
            lived = was[0] | was[1] | was[2] | was[3] | was[4] | was[5]
            lives = now[0] | now[1] | now[2] | now[3] | now[4] | now[5]
            exposed = beside_viruses(cells, earlier)[0]
            events = (
                lives & ~lived,
                lived & ~lives & ~virus,
                blue_plasm & blue_core | red_plasm & red_core,
                blue_plasm & red_core | red_plasm & blue_core,
                lived & virus & exposed,
                lived & virus & ~exposed,
                was_virus & ~virus,
            )
            for event in range(len(events)):
                counts[event] += count_vector_bits(events[event] & own)


@inline_kernel
def _set_bit(cells: Ints, awake: Ints, shape: _Shape, strip: int, bit: int, y: int, state: int) -> None:
    """In both worlds, and awake for two steps: neither world follows from the other any longer."""
    band, place = divmod(y // LANES, SPAN)
    for step in range(2):
        awake[_band_at(shape, step, strip, band)] |= 7 << place
        for plane in range(PLANES):
            index = _word_at(shape, step, strip, y) + plane * LANES
            cells[index] = cells[index] & ~(1 << bit) | (state >> plane & 1) << bit


@kernel
def paint(cells: Ints, awake: Ints, header: Ints, points: Ints, states: Bytes) -> None:
    shape = _shape(header)
    for index in range(len(states)):
        (strip, place), y, state = divmod(points[index, 0], SPAN), points[index, 1], int(states[index])
        left, right = _either_side(shape.strips, strip)
        _set_bit(cells, awake, shape, strip, place + 1, y, state)
        if place == 0 and (shape.wraps or left < strip):
            _set_bit(cells, awake, shape, left, _span(shape.width, left) + 1, y, state)
        if place + 1 == _span(shape.width, strip) and (shape.wraps or right > strip):
            _set_bit(cells, awake, shape, right, 0, y, state)
    _copy_edge_rows(cells, shape, header[STEPS])
