"""Families of gliders: those that fly at one velocity behind one front, whatever trails it.

The *front* is the cells, through the whole cycle, that are less than two sites behind the foremost, measured along the
way that the glider flies and from a plane that keeps pace with it. At the speed of light nothing behind those cells
can ever reach them. A family's key depends on the glider alone, so it holds in every catalogue and rule.
"""

import hashlib
import math
import sqlite3
from functools import cache

import numpy as np

from pondlife.discovery.catalogue.storage.rows import row_fields
from pondlife.discovery.objects.identity import GLIDER, MOST_CELLS, Identity
from pondlife.system.arrays import Bytes, Ints

_DEPTH = 2
_ODD = np.array([0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x369DEA0F31A53F85])


def family_of(it: Identity) -> str:
    """Catalogues store it, so it never changes. Anything but a glider is alone in its family."""
    orbit = it.tracer.follow(it.drawing, it.period, MOST_CELLS).orbit if it.kind == GLIDER else None
    if orbit is None:
        return it.code
    common = math.gcd(orbit.period, *orbit.displacement)
    way, lap = np.array(orbit.displacement) // common, orbit.period // common
    seen = lap * orbit.cells - np.outer(orbit.times, way)  # from a frame that keeps pace, in parts of a site
    ahead = seen @ way
    front = ahead > ahead.max() - _DEPTH * lap * np.abs(way).max()
    turns = _matrices(it.tracer.symmetries)
    ways = way @ turns
    forward = max(ways.tolist())
    images = seen[front] @ turns[(ways == forward).all(axis=1)]
    cycles = _phase_sums(images, orbit.times[front], orbit.trail.states[front], orbit.period)
    key = it.automaton, it.tracer.lattice, forward, lap, min(_least_cycle(cycle, lap) for cycle in cycles)
    return hashlib.sha256(repr(key).encode()).hexdigest()[:16]


def complete_families(database: sqlite3.Connection) -> None:
    """For objects of version 1. Tracing them takes a while, so merely listing such a catalogue does not."""
    for row in database.execute("SELECT * FROM objects WHERE family IS NULL").fetchall():
        family = family_of(Identity(**row_fields(row)))
        database.execute("UPDATE objects SET family = ? WHERE code = ?", [family, row["code"]])


_matrices = cache(np.array)


def _phase_sums(images: Ints, times: Ints, states: Bytes, period: int) -> set[tuple[int, ...]]:
    """For each image, a hash of each phase that ignores where the image lies and the order of its cells."""
    places = images - images.min(axis=1, keepdims=True)
    words = (places @ _ODD[: places.shape[-1]] + states).view(np.uint64)
    for odd in _ODD.view(np.uint64):
        words = (words ^ words >> np.uint64(31)) * odd
    sums = np.zeros((period, len(images)), np.uint64)
    np.add.at(sums, times, words.T)
    return set(map(tuple, sums.T.tolist()))


def _least_cycle(phases: tuple[int, ...], lap: int) -> tuple[int, ...]:
    """The same from any phase on. A front may repeat sooner than its tail, and then its own period counts."""
    period = next(n for n in range(lap, len(phases) + 1, lap) if phases[n:] + phases[:n] == phases)
    return min(phases[at:period] + phases[:at] for at in range(period))
