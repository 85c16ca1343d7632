"""Confirming guns, plainly: run one for a long time in open space, and look."""

from itertools import permutations, product
from math import lcm

import numpy as np

from tests.reference.life import offsets
from tests.reference.objects import cycle, is_confirmed, islands, read_rule

_STRIDES = np.array([1, 1 << 16, 1 << 32])
_MIDDLE = 1 << 15
_TURNS = [
    np.eye(3, dtype=int)[list(axes)] * signs for axes in permutations(range(3)) for signs in product((1, -1), repeat=3)
]


def advance(cells, rule, generations):
    """An array of x, y, z after some generations in unbounded space. Each cell is one number meanwhile."""
    birth, survival, letter = read_rule(rule)
    around, sites = np.array(offsets(3, letter)) @ _STRIDES, (np.reshape(cells, (-1, 3)) + _MIDDLE) @ _STRIDES
    lives = np.array([[count in counts for count in range(27)] for counts in (birth, survival)])
    for _ in range(generations):
        near, counts = np.unique(np.concatenate([sites, (sites[:, None] + around).ravel()]), return_counts=True)
        alive = np.zeros(len(near), int)
        alive[np.searchsorted(near, sites)] = 1
        sites = near[lives[alive, counts - alive]]
    return sites[:, None] // _STRIDES % (1 << 16) - _MIDDLE


def _as_set(cells):
    return set(map(tuple, np.asarray(cells).tolist()))


def _shape(cells):
    return frozenset(_as_set(cells - cells.min(axis=0)))


def _moves_by_shape(gliders, generations):
    """For each island of any phase and orientation of the gliders, how far it may go in `generations`."""
    moves = {}
    for glider in gliders:
        phases, displacement = cycle(glider.cells.tolist(), glider.rule, glider.period)
        for island in (np.array(list(island)) for phase in phases for island in islands(phase)):
            for turn in _TURNS:
                move = displacement @ turn * (generations // glider.period)
                moves.setdefault(_shape(island @ turn), set()).add(tuple(move))
    return moves


def is_confirmed_gun(gun):
    """Whether the middle repeats, the population climbs by `growth`, and all else is `emits`, leaving."""
    if not gun.emits or not all(any(glider.displacement) and is_confirmed(glider, gun.rule) for glider in gun.emits):
        return False
    lap = lcm(gun.period, *(glider.period for glider in gun.emits))
    slowest = max(glider.period / max(map(abs, glider.displacement)) for glider in gun.emits)
    near = max(24, gun.period // 2)  # sites from the lightest phase within which the gun may be at work
    low, high = gun.cells.min(axis=0), gun.cells.max(axis=0)

    def distance(cells):
        return np.maximum(low - cells, cells - high).max(axis=-1)

    frames = [advance(gun.cells, gun.rule, 2 * gun.period + int(2 * near * slowest))]
    for _ in range(2 * lap):
        frames.append(advance(frames[-1], gun.rule, 1))
    first, second, third = frames[::lap]
    gains = [len(later) - len(earlier) for earlier, later in zip(frames, frames[lap:], strict=False)]
    if not (0 < gains[0] == gains[lap] and np.isclose(np.mean(gains[:lap]) * gun.period / lap, gun.growth)):
        return False
    # Gliders that are under way may be in other phases after one period, but the core may not.
    for later, reach in ((frames[gun.period], -1), (second, near), (third, near)):
        if _as_set(first[distance(first) <= reach]) != _as_set(later[distance(later) <= reach]):
            return False
    moves, after = _moves_by_shape(gun.emits, lap), _as_set(third)
    pieces = [np.array(list(island)) for island in islands(_as_set(second))]
    far = [piece for piece in pieces if distance(piece).max() > near]
    return bool(far) and all(
        any(
            _as_set(piece + move) <= after and distance(piece + move).max() > distance(piece).max()
            for move in moves.get(_shape(piece), ())
        )
        for piece in far
    )
