"""Every solution of a tiny question, by trying every pattern."""

import numpy as np

from pondlife.rules import Rule
from tests.reference.life import offsets


def image(cell, turn, box):
    """Turned about the middle of the box."""
    middle = (np.array(box) - 1) / 2
    return tuple(round(at) for at in (cell - middle) @ np.array(turn) + middle)


def classes(box, turns):
    """The sets of sites that the turns take into each other."""
    found = set()
    for cell in np.ndindex(*box):
        orbit = {cell}
        while more := {image(each, turn, box) for each in orbit for turn in turns} - orbit:
            orbit |= more
        found.add(frozenset(orbit))
    return sorted(map(sorted, found))


def step(grids, background, rule):
    """Of grids indexed [x, y, (z,) pattern], as they differ from the background. They grow by a site all round."""
    own = np.pad(grids, [(2, 2)] * (grids.ndim - 1) + [(0, 0)]) ^ background

    def seen(offset):
        return own[tuple(slice(1 + at, side - 1 + at) for at, side in zip(offset, own.shape, strict=False))]

    if isinstance(rule, Rule):
        case = sum(map(seen, offsets(rule.dimensions, rule.neighbourhood)))
        table = np.array([[mask >> count & 1 for count in range(27)] for mask in (rule.birth, rule.survival)])
    else:
        case = sum(seen(offset).astype(int) << at for at, offset in enumerate(rule.offsets))
        sights = [[bits >> at & 1 for at in range(len(rule.offsets))] for bits in range(2 ** len(rule.offsets))]
        table = np.array([[rule.next_state(state, sight) for sight in sights] for state in (0, 1)])
    following = rule.next_state(background, [background] * len(rule.offsets))
    return table.astype(np.uint8)[seen((0,) * rule.dimensions), case] ^ following, following


def histories(rule, box, generations, turns=()):
    """For each step, all generations so far of the symmetric patterns that have kept to the box, and the next."""
    sets = classes(box, turns)
    numbers = np.arange(1, 2 ** len(sets))
    grids = np.zeros((*box, len(numbers)), np.uint8)
    for bit, cells in enumerate(sets):
        grids[tuple(np.transpose(cells))] = numbers >> bit & 1
    inner, axes = (slice(1, -1),) * len(box), tuple(range(len(box)))
    # Under B0 with survival among all neighbours, generation 0 is already shown on a full background.
    background = int(rule.birth & 1 and rule.next_state(1, [1] * len(rule.offsets)))
    past = [grids]
    for _ in range(generations):
        grown, background = step(past[-1], background, rule)
        yield past, grown
        stays = (grown.sum(axes) == grown[inner].sum(axes)) & grown.any(axes)
        past = [each[..., stays] for each in (*past, grown[inner])]


def cells_of(grid, shift=0):
    return frozenset(map(tuple, (np.argwhere(grid) + shift).tolist()))


def moved(cells, move):
    return frozenset(tuple(at + step for at, step in zip(cell, move, strict=True)) for cell in cells)


def objects(rule, box, longest, turns=()):
    """By period and move, the generations of all that stays in the box until it first comes back to its shape."""
    found = {}
    cycle = 2 if rule.birth & 1 and not _acts_alike_when_swapped(rule) else 1
    for past, grown in histories(rule, box, longest, turns):
        if len(past) % cycle:
            continue
        for index in np.flatnonzero((_measures(grown) == _measures(past[0])).all(axis=0)):
            first, last = np.argwhere(past[0][..., index]), np.argwhere(grown[..., index]) - 1
            if (last - first == (move := last[0] - first[0])).all():
                phases = [cells_of(each[..., index]) for each in past]
                shapes = [moved(phase, np.negative(min(phase))) for phase in phases[::cycle]]
                if shapes.count(shapes[0]) == 1:
                    found.setdefault((len(past), tuple(move.tolist())), set()).add(tuple(phases))
    return found


def _measures(grids):
    """Figures that do not change when a pattern moves: its cells, and its pairs of cells along each axis."""
    axes = tuple(range(grids.ndim - 1))
    pairs = [np.delete(grids, 0, axis) & np.delete(grids, -1, axis) for axis in axes]
    return np.array([each.sum(axes, np.uint8) for each in (grids, *pairs)])


def _acts_alike_when_swapped(rule):
    size = len(rule.offsets)
    if rule.next_state(1, [1] * size):
        return True
    sights = [[bits >> at & 1 for at in range(size + 1)] for bits in range(2 << size)]
    return all(rule.next_state(own, rest) != rule.next_state(1 - own, [1 - at for at in rest]) for own, *rest in sights)


def predecessors(rule, box, generations, target, turns=()):
    *_, (past, grown) = histories(rule, box, generations, turns)
    wanted = np.zeros(grown.shape[:-1], np.uint8)
    wanted[tuple(np.transpose(list(target)) + 1)] = 1
    matches = np.flatnonzero((grown == wanted[..., None]).all(tuple(range(len(box)))))
    return {tuple(cells_of(each[..., index]) for each in past) for index in matches}


def glides(phases, box, move, motion):
    """Whether each generation, turned and shifted, is the one `lag` later."""
    later = [*phases, *(moved(phase, move) for phase in phases)][motion.lag :]
    images = (moved({image(cell, motion.turn, box) for cell in phase}, motion.shift) for phase in phases)
    return all(one == other for one, other in zip(images, later, strict=False))
