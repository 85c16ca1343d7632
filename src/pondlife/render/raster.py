"""Finds which pixels each face of each cube covers.

Cubes are taken from the eye outwards, so a sample belongs to the first face that covers it, and one bit says
that it is taken. Bricks and cubes whose samples are all taken are passed over, so the work follows what can be seen. A
pixel has four samples, each on a line of its own, which smooths edges, but it is shaded only once for each face.
"""

from typing import NamedTuple

from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import lowest_bit
from pondlife.system.arrays import Array, Ints

Vector = tuple[float, float, float]
Site = tuple[int, int, int]

SAMPLES = 4
SAMPLES_ACROSS = (0.375, 0.875, 0.125, 0.625)  # where each line's sample lies in the pixel
FIELD_BITS = 14  # of a fragment's row and column
FIELD = (1 << FIELD_BITS) - 1

_NEAREST = 0.1  # a cube that comes nearer to the plane of the eye is left out


class Lens(NamedTuple):
    """At v from the eye, the depth is ahead·v, the column across·v / depth, and the row down·v / depth."""

    eye: Vector
    across: Vector
    down: Vector
    ahead: Vector


class Band(NamedTuple):
    """Some rows of a picture."""

    top: int
    width: int
    taken: Ints  # [row, 64 columns, sample]
    ends: Ints  # [line of samples, 2]: where a face's outline crosses each line
    fragments: Array  # what a face covers: for each pixel, its column, row in the band and number of samples


@inline_kernel
def dot(first: Vector, second: Vector) -> float:
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


@inline_kernel
def within(value: float, low: float, high: float) -> float:
    value = value if value > low else low
    return value if value < high else high


@inline_kernel
def project(lens: Lens, x: float, y: float, z: float) -> Vector:
    """A point's column, row and depth."""
    offset = x - lens.eye[0], y - lens.eye[1], z - lens.eye[2]
    depth = dot(lens.ahead, offset)
    return dot(lens.across, offset) / depth, dot(lens.down, offset) / depth, depth


@inline_kernel
def outwards(turn: int, eye: float, start: int, stop: int) -> int:
    """The `turn`th of the layers from `start` to `stop`, in an order in which none hides an earlier one."""
    nearest = int(within(eye, 1.0 * start, stop - 1.0))
    return nearest + turn if nearest + turn < stop else stop - 1 - turn


@inline_kernel
def _bits(start: int, stop: int) -> int:
    """A word with ones from `start` up to `stop`, either of which may lie outside it."""
    return (-1 << max(start, 0) if start < 64 else 0) & ~(-1 << max(stop, 0) if stop < 64 else 0)


@inline_kernel
def _spread(axis: Vector, ahead: Vector, at: float) -> float:
    return abs(axis[0] - at * ahead[0]) + abs(axis[1] - at * ahead[1]) + abs(axis[2] - at * ahead[2])


@inline_kernel
def in_sight(lens: Lens, band: Band, x: int, y: int, z: int, side: int) -> bool:
    """False if the cube of this side and lowest corner can cover no sample that is still free."""
    half = side / 2
    column, row, depth = project(lens, x + half, y + half, z + half)
    thickness = half * _spread(lens.ahead, lens.ahead, 0.0)
    if depth - thickness < _NEAREST:
        return side > 1 and depth + thickness > 0
    scale = half / (depth - thickness)
    wide, high = scale * _spread(lens.across, lens.ahead, column), scale * _spread(lens.down, lens.ahead, row)
    width, height, taken = 1.0 * band.width, 1.0 * len(band.taken), band.taken
    left, right = int(within(column - wide, 0.0, width)), int(within(column + wide + 1, 0.0, width))
    top, bottom = int(within(row - high - band.top, 0.0, height)), int(within(row + high + 1 - band.top, 0.0, height))
    for word in range(left >> 6, (right + 63) >> 6):
        wanted = _bits(left - 64 * word, right - 64 * word)
        for line in range(top, bottom):
            if wanted & ~(taken[line, word, 0] & taken[line, word, 1] & taken[line, word, 2] & taken[line, word, 3]):
                return True
    return False


@inline_kernel
def cover(lens: Lens, band: Band, corner: Site, axis: int) -> int:
    """Take the free samples under the unit square that lies across `axis`. Returns how many fragments it lists."""
    taken, ends, fragments = band.taken, band.ends, band.fragments
    lines, width, lines_above = SAMPLES * len(taken), 1.0 * band.width, SAMPLES * band.top
    first, last, left, right = lines, 0, width, 0.0
    end = project(lens, 1.0 * corner[0], 1.0 * corner[1], 1.0 * corner[2])
    for edge in range(4):
        steps = (0b0011 >> edge & 1) << (axis + 1) % 3 | (0b0110 >> edge & 1) << (axis + 2) % 3
        x, y, z = corner[0] + (steps & 1), corner[1] + (steps >> 1 & 1), corner[2] + (steps >> 2)
        start, end = end, project(lens, 1.0 * x, 1.0 * y, 1.0 * z)
        rising = start[1] > end[1]
        upper, lower = (end, start) if rising else (start, end)  # so that both faces of an edge round it alike
        slope = (lower[0] - upper[0]) / (lower[1] - upper[1])
        top = int(within(SAMPLES * upper[1] + 0.5 - lines_above, 0.0, 1.0 * lines))
        bottom = int(within(SAMPLES * lower[1] + 0.5 - lines_above, 0.0, 1.0 * lines))
        for line in range(top, bottom):
            crossing = upper[0] + ((line + lines_above + 0.5) / SAMPLES - upper[1]) * slope
            ends[line, int(rising)] = int(within(crossing + 1 - SAMPLES_ACROSS[line & 3], 0.0, width))
        first, last = min(first, top), max(last, bottom)
        left, right = within(end[0], 0.0, left), within(end[0] + 1, right, width)
    count = 0
    for word in range(int(left) >> 6, (int(right) + 63) >> 6):
        for row in range(first >> 2, (last + 3) >> 2):
            ones = twos = fours = 0  # each pixel's number of new samples, in binary
            for line in range(max(first, SAMPLES * row), min(last, SAMPLES * row + SAMPLES)):
                one, other = ends[line, 0] - 64 * word, ends[line, 1] - 64 * word
                new = _bits(min(one, other), max(one, other)) & ~taken[row, word, line & 3]
                taken[row, word, line & 3] |= new
                ones, twos, fours = ones ^ new, twos ^ (ones & new), fours | (twos & ones & new)
            waiting = ones | twos | fours
            while waiting:
                bit = lowest_bit(waiting)
                samples = (ones >> bit & 1) + 2 * (twos >> bit & 1) + 4 * (fours >> bit & 1)
                fragments[count] = (samples << FIELD_BITS | row) << FIELD_BITS | 64 * word + bit
                count += 1
                waiting &= waiting - 1
    return count
