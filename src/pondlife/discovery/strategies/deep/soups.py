"""Small symmetric soups, made from nothing or from gliders already found.

A soup is a list of cells to set or clear, each repeated by every member of a symmetry group. Positions are doubled,
so that a mirror can pass through cells or between them.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from pondlife.core.cells.symmetry import grid_symmetries
from pondlife.core.space import Point
from pondlife.core.streams import GOLDEN, mix
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.system.arrays import Bytes, Ints, Words

Triple = tuple[int, int, int]

#: Cells of the largest parent. With its 8 images, a mate and some changes, a soup stays within `MOST_WRITES`.
LARGEST_PARENT = 200
MOST_WRITES = 8 * (2 * LARGEST_PARENT + 64)

_CENTRE = (64, 8, 8)  # doubled: the middle of a tile
_FRESH_DIRECTIONS = [(0, 0, 1)] * 3 + [(0, 1, 1), (1, 1, 1)]


class SoupSource(NamedTuple):
    """What soups are drawn from. A group is a row of 9: its size, then its members' places in `turns`."""

    turns: Ints
    own_groups: Ints  # symmetries that the parent has; for fresh soups, all that a glider can have
    pairing_groups: Ints  # those that turn the parent into ships flying the same way
    cells: Ints  # every phase of the parent, then of its mates, doubled and centred
    starts: Ints  # of the phases in `cells`
    own_phases: int  # 0 for fresh soups


@cache
def _groups_fixing(direction: Point) -> list[tuple[int, ...]]:
    """Every group of rotations and reflections that leaves `direction` as it is."""
    turns = np.array(grid_symmetries(3))
    places = {turn.tobytes(): place for place, turn in enumerate(turns)}
    groups = set()
    for pair in combinations_with_replacement(np.flatnonzero((direction @ turns == direction).all(axis=1)), 2):
        members = [0]
        for member in members:
            members += {places[(turns[member] @ turns[other]).tobytes()] for other in pair} - set(members)
        groups.add(tuple(sorted(members)))
    return sorted(groups)


def _as_rows(groups: Sequence[tuple[int, ...]]) -> Ints:
    return np.array([(len(group), *group, *[0] * (8 - len(group))) for group in groups])


@cache
def fresh_source() -> SoupSource:
    groups = [group for direction in _FRESH_DIRECTIONS for group in _groups_fixing(direction) if len(group) > 1]
    rows = _as_rows(groups + [group for group in groups if len(group) > 2])
    return SoupSource(np.array(grid_symmetries(3)), rows, rows, np.zeros((0, 3), np.int64), np.zeros(1, np.int64), 0)


def parent_source(gliders: Sequence[tuple[list[Ints], Point]]) -> SoupSource:
    """From the phases and displacement of a parent, then of any mates, which are turned to fly the parent's way."""
    turns, (own, heading) = np.array(grid_symmetries(3)), gliders[0]
    phases = []
    for cycle, displacement in gliders:
        turn = turns[(displacement @ turns @ heading).argmax()]
        phases += [(2 * cells - cells.min(axis=0) - cells.max(axis=0)) @ turn for cells in cycle]
    groups = _groups_fixing(tuple(np.sign(heading) * np.unique([0, *np.abs(heading)], return_inverse=True)[1][1:]))
    keys = np.sort(phases[0] @ turns @ [1, 1 << 12, 1 << 24], axis=1)
    symmetries = set(np.flatnonzero((keys == keys[0]).all(axis=1)))
    # The more symmetric a change, the likelier that the result still flies.
    own_groups = [group for group in groups if symmetries >= set(group) for _ in range(len(group) ** 2)]
    starts = np.cumsum([0, *map(len, phases)])
    return SoupSource(
        turns, _as_rows(own_groups), _as_rows(groups[1:] or groups), np.concatenate(phases), starts, len(own)
    )


@inline_kernel
def _below(random: Words, limit: int) -> int:
    random[0] += GOLDEN
    return int(np.int64(mix(random[0]) >> np.uint64(32)) * limit >> 32)


@inline_kernel
def _near(random: Words, at: Triple, reach: int) -> Triple:
    """A doubled position up to `reach` cells from `at` along each axis."""
    span = 2 * reach + 1
    x, y, z = _below(random, span) - reach, _below(random, span) - reach, _below(random, span) - reach
    return at[0] + 2 * x, at[1] + 2 * y, at[2] + 2 * z


@kernel
def _write(source: SoupSource, group: Ints, at: Triple, state: int, soup: tuple[Ints, Bytes], count: int) -> int:
    points, states = soup
    for member in range(1, 1 + group[0]):
        turn = source.turns[group[member]]
        for axis in range(3):
            doubled = at[0] * turn[0, axis] + at[1] * turn[1, axis] + at[2] * turn[2, axis]
            points[count, axis] = (doubled + _CENTRE[axis]) >> 1
        states[count] = state
        count += 1
    return count


@inline_kernel
def _cell(source: SoupSource, index: int, offset: Triple) -> Triple:
    return (
        source.cells[index, 0] + offset[0],
        source.cells[index, 1] + offset[1],
        source.cells[index, 2] + offset[2],
    )


@inline_kernel
def _write_fresh(source: SoupSource, random: Words, soup: tuple[Ints, Bytes]) -> int:
    group = source.own_groups[_below(random, len(source.own_groups))]
    x, y, z = 3 + _below(random, 6), 3 + _below(random, 6), 3 + _below(random, 6)
    for member in range(1, 1 + group[0]):  # axes that a turn exchanges need the same side
        turn = source.turns[group[member]]
        y = x if turn[0, 1] else y
        z = x if turn[0, 2] else y if turn[1, 2] else z
    count = 0
    for _ in range(1 + x * y * z * (10 + _below(random, 30)) // (100 * group[0])):
        at = 2 * _below(random, x) + 1 - x, 2 * _below(random, y) + 1 - y, 2 * _below(random, z) + 1 - z
        count = _write(source, group, at, 1, soup, count)
    return count


@inline_kernel
def _write_varied(source: SoupSource, random: Words, soup: tuple[Ints, Bytes]) -> int:
    way = _below(random, 8)
    paired, mated, trimmed = way < 2, way == 2, way == 3
    groups = source.pairing_groups if paired else source.own_groups
    group = groups[_below(random, len(groups))]
    phase = _below(random, source.own_phases)
    first, stop = source.starts[phase], source.starts[phase + 1]
    offset = (0, 0, 0)
    if paired:  # off the centre, so that the parent meets its own images
        offset = _near(random, _cell(source, first + _below(random, stop - first), offset), 2)
        half_cell = _below(random, 2)
        offset = offset[0] + half_cell, offset[1] + half_cell, offset[2] + half_cell
    # Changes gather round one cell.
    focus = _cell(source, first + _below(random, stop - first), offset)
    axis, side, count = _below(random, 3), 2 * _below(random, 2) - 1, 0
    for index in range(first, stop):
        at = _cell(source, index, offset)
        if not trimmed or side * (at[axis] - focus[axis]) <= 0:
            count = _write(source, group if paired or trimmed else source.own_groups[0], at, 1, soup, count)
    if mated:
        phase, spot = _below(random, len(source.starts) - 1), _near(random, focus, 3)
        anchor = _cell(
            source,
            source.starts[phase] + _below(random, source.starts[phase + 1] - source.starts[phase]),
            (0, 0, 0),
        )
        for index in range(source.starts[phase], source.starts[phase + 1]):
            at = _cell(source, index, (spot[0] - anchor[0], spot[1] - anchor[1], spot[2] - anchor[2]))
            count = _write(source, group, at, 1, soup, count)
    spot, reach = _near(random, focus, 2), 1 + _below(random, 2)
    for _ in range(_below(random, 3) if way < 4 else 1 + _below(random, 8)):
        if _below(random, 5):
            count = _write(source, group, _near(random, spot, reach), 1, soup, count)
        else:
            count = _write(source, group, _cell(source, first + _below(random, stop - first), offset), 0, soup, count)
    return count


@kernel
def write_soup(source: SoupSource, random: Words, soup: tuple[Ints, Bytes]) -> int:
    """Write the points and states of the soup for the seed in `random`, and count them."""
    random[0] = mix(random[0])
    return _write_varied(source, random, soup) if source.own_phases else _write_fresh(source, random, soup)
