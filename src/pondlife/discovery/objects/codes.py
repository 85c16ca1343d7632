"""Names for objects that are the same for every phase, position, rotation and reflection. Catalogues store them."""

import base64
import hashlib
import re
from functools import cache
from itertools import permutations, product

import numpy as np

from pondlife.discovery.objects.orbits import Orbit
from pondlife.system.arrays import Ints

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


@cache
def orientations(dimensions: int) -> Ints:
    """Every rotation and reflection of the grid, as matrices; the first changes nothing."""
    axes = np.eye(dimensions, dtype=np.int64)
    return np.array(
        [
            axes[list(order)] * signs
            for order in permutations(range(dimensions))
            for signs in product((1, -1), repeat=dimensions)
        ]
    )


def _prefix(orbit: Orbit) -> str:
    if any(orbit.displacement):
        return f"xq{orbit.period}"
    return f"xp{orbit.period}" if orbit.period > 1 else f"xs{len(orbit.cells)}"


def apgcode(orbit: Orbit, stride: int) -> str:
    """The 2D community's code (Adam P. Goucher): the shortest, then first, spelling of every `stride`-th phase."""
    spellings = (_wechsler(phase @ turn) for phase in orbit.phases[::stride] for turn in orientations(2))
    return f"{_prefix(orbit)}_{min(spellings, key=lambda spelling: (len(spelling), spelling))}"


def _wechsler(cells: Ints) -> str:
    """Strips five rows high, one digit per column, with runs of empty columns shortened."""
    x, y = (cells - cells.min(axis=0)).T
    strips = np.zeros((y.max() // 5 + 1, x.max() + 1), np.uint8)
    np.bitwise_or.at(strips, (y // 5, x), (1 << y % 5).astype(np.uint8))
    letters = np.frombuffer(_DIGITS.encode(), np.uint8)[strips]
    text = "z".join(strip.tobytes().decode().rstrip("0") for strip in letters)
    return re.sub("0{2,39}", lambda run: {2: "w", 3: "x"}.get(len(run[0])) or "y" + _DIGITS[len(run[0]) - 4], text)


def solid_code(orbit: Orbit, neighbourhood: str) -> str:
    """A 3D code such as 3xq4_…, from a hash of the whole cycle: two objects may well share a phase."""
    lightest = min(map(len, orbit.phases))
    candidates = []
    for start, phase in enumerate(orbit.phases):
        if len(phase) == lightest:
            turned = phase @ orientations(3)
            corners = turned.min(axis=1)
            keys = _sorted_keys(turned - corners[:, None], 0)
            candidates += [(row.tobytes(), start, turn, corners[turn]) for turn, row in enumerate(keys)]
    first = min(candidate[0] for candidate in candidates)
    cycle = min(_cycle(orbit, *candidate[1:]) for candidate in candidates if candidate[0] == first)
    digest = hashlib.sha256(neighbourhood.encode() + cycle).digest()
    return f"3{_prefix(orbit)}_{base64.b32encode(digest)[:14].decode().lower()}"


def _cycle(orbit: Orbit, start: int, turn: int, corner: Ints) -> bytes:
    """All phases from `start` on, and the displacement, turned and then seen from `corner`."""
    cells = np.where((orbit.times < start)[:, None], orbit.cells + orbit.displacement, orbit.cells)
    matrix = orientations(3)[turn]
    keys = _sorted_keys(cells @ matrix - corner, (orbit.times - start) % orbit.period)
    return np.append(keys, orbit.displacement @ matrix).astype(">i8").tobytes()


def _sorted_keys(cells: Ints, times: Ints | int) -> Ints:
    """Phase, z, y and x in 16 bits each, big-endian so that bytes compare as numbers do."""
    keys = (cells + (1 << 15)) @ np.array([1, 1 << 16, 1 << 32]) + (times << 48)
    return np.sort(keys, axis=-1).astype(">i8")
