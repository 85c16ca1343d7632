"""Names for objects that are the same for every phase, position and symmetry of the rule. Catalogues store them."""

import base64
import hashlib
import re
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.cells.shapes import Shape
from pondlife.core.cells.symmetry import Group
from pondlife.core.objects.orbits import Orbit
from pondlife.system.arrays import Ints

if TYPE_CHECKING:
    from pondlife.core.objects.tracer import Tracer

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def code_of(orbit: Orbit, tracer: "Tracer") -> str:
    if not tracer.bare:
        return f"{_prefix(orbit)}_{_hashed(tracer.lattice.encode() + _least_phase(orbit, tracer))}"
    if len(orbit.displacement) == 2:
        return _apgcode(orbit, tracer.cycle, _matrices(tracer.symmetries))
    return f"3{_prefix(orbit)}_{_hashed(tracer.lattice.encode() + _least_cycle(orbit, _matrices(tracer.symmetries)))}"


def grower_code(kind: str, core: Orbit, tracer: "Tracer") -> str:
    """`core` holds all that tells one grower from another, and need not run by itself."""
    cycle = _least_cycle(core, _matrices(tracer.symmetries)) if tracer.bare else _least_phase(core, tracer)
    solid = "3" if tracer.bare and len(core.displacement) == 3 else ""
    return f"{solid}y{kind[0]}{core.period}_{_hashed(tracer.lattice.encode() + cycle)}"


@cache
def _matrices(group: Group) -> Ints:
    return np.array(group, np.int64)


def _hashed(description: bytes) -> str:
    return base64.b32encode(hashlib.sha256(description).digest())[:14].decode().lower()


def _least_phase(orbit: Orbit, tracer: "Tracer") -> bytes:
    """The key of the phase, orientation and colouring with the least fingerprint, with all that its cells hold."""
    from pondlife.core.objects.fingerprints import fingerprints  # with Numba, which listing a catalogue does without

    trail, views = orbit.trail, []
    colourings = [trail.states, *(np.array(each, np.uint8)[trail.states] for each in tracer.automaton.recolourings)]
    for turn, matrix in zip(tracer.symmetries, _matrices(tracer.symmetries), strict=True):
        details = trail.details and trail.details.turned(turn)
        if details and orbit.unread is not None:
            details = replace(details, records=details.records * ~orbit.unread)
        views += [CellList(trail.points @ matrix, states, details) for states in colourings]
    hashes = np.array([fingerprints(view, orbit.times, orbit.period)[0][:: tracer.cycle] for view in views])
    view, phase = divmod(int(hashes.argmin()), hashes.shape[1])
    return Shape.of(views[view].take(np.flatnonzero(orbit.times == phase * tracer.cycle)))[0].key


def _prefix(orbit: Orbit) -> str:
    if any(orbit.displacement):
        return f"xq{orbit.period}"
    return f"xp{orbit.period}" if orbit.period > 1 else f"xs{len(orbit.cells)}"


def _apgcode(orbit: Orbit, stride: int, turns: Ints) -> str:
    """The 2D community's code (Adam P. Goucher): the shortest, then first, spelling of every `stride`-th phase."""
    spellings = (_wechsler(phase @ turn) for phase in orbit.phases[::stride] for turn in turns)
    return f"{_prefix(orbit)}_{min(spellings, key=lambda spelling: (len(spelling), spelling))}"


def _wechsler(cells: Ints) -> str:
    """Strips five rows high, one digit per column, with runs of empty columns shortened."""
    x, y = (cells - cells.min(axis=0)).T
    strips = np.zeros((y.max() // 5 + 1, x.max() + 1), np.uint8)
    np.bitwise_or.at(strips, (y // 5, x), (1 << y % 5).astype(np.uint8))
    letters = np.frombuffer(_DIGITS.encode(), np.uint8)[strips]
    text = "z".join(strip.tobytes().decode().rstrip("0") for strip in letters)
    return re.sub("0{2,39}", lambda run: {2: "w", 3: "x"}.get(len(run[0])) or "y" + _DIGITS[len(run[0]) - 4], text)


def _least_cycle(orbit: Orbit, turns: Ints) -> bytes:
    """The whole cycle of an object in its first orientation: objects of different rules may well share a phase."""
    lightest = min(map(len, orbit.phases))
    candidates = []
    for start, phase in enumerate(orbit.phases):
        if len(phase) == lightest:
            turned = phase @ turns
            corners = turned.min(axis=1)
            keys = _sorted_keys(turned - corners[:, None], 0)
            candidates += [(row.tobytes(), start, turns[turn], corners[turn]) for turn, row in enumerate(keys)]
    first = min(candidate[0] for candidate in candidates)
    return min(_cycle(orbit, *candidate[1:]) for candidate in candidates if candidate[0] == first)


def _cycle(orbit: Orbit, start: int, matrix: Ints, corner: Ints) -> bytes:
    """All phases from `start` on, and the displacement, turned and then seen from `corner`."""
    cells = np.where((orbit.times < start)[:, None], orbit.cells + orbit.displacement, orbit.cells)
    keys = _sorted_keys(cells @ matrix - corner, (orbit.times - start) % orbit.period)
    return np.append(keys, orbit.displacement @ matrix).astype(">i8").tobytes()


def _sorted_keys(cells: Ints, times: Ints | int) -> Ints:
    """Phase, z, y and x in 16 bits each, big-endian so that bytes compare as numbers do."""
    keys = (cells + (1 << 15)) @ np.array([1, 1 << 16, 1 << 32][: cells.shape[-1]]) + (times << 48)
    return np.sort(keys, axis=-1).astype(">i8")
