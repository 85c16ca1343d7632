"""Small symmetric soups, made from nothing or from objects already found, and written straight into a box.

Each cell that is set or cleared is repeated by every member of a symmetry group. Positions are doubled, so that a
mirror can pass through cells or between them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pondlife.core.space import Point
from pondlife.core.streams import GOLDEN, mix
from pondlife.discovery.strategies.deep.kernels.box import EVERYWHERE, MIDDLE, PLANE, SIDE, Triple
from pondlife.discovery.strategies.deep.kernels.groups import TURNS, Group, groups_fixing, mirrors_of
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import peek, poke
from pondlife.system.arrays import Array, Ints, Words

# A group's row: its size, whether it has a mirror across x, y and z, then its members' places in `turns`.
_SIZE, _MIRRORS, _MEMBERS = 0, 1, 4


class Size(NamedTuple):
    """The least and most of a fresh soup."""

    length: tuple[int, int] = (2, 7)  # along x
    width: tuple[int, int] = (2, 7)
    percent: tuple[int, int] = (10, 60)  # of its sites that are drawn, some of them twice


class Ingredients(NamedTuple):
    """What soups are drawn from."""

    turns: Ints
    own_groups: Ints  # symmetries that the parent has, or that a fresh soup is to have
    pairing_groups: Ints  # those that turn the parent into objects going the same way
    cells: Ints  # every phase of the parent, then of its mates, doubled and centred
    starts: Ints  # of the phases in `cells`
    own_phases: int  # 0 for fresh soups
    size: Size  # of fresh soups


def _as_rows(groups: Sequence[Group], folded: bool) -> Ints:
    rows = np.zeros((len(groups), _MEMBERS + len(TURNS)), np.int64)
    for row, group in zip(rows, groups, strict=True):
        row[: _MEMBERS + len(group)] = len(group), *(folded and mirror for mirror in mirrors_of(group)), *group
    return rows


def fresh_ingredients(group: Group, size: Size, folded: bool) -> Ingredients:
    """`folded` says whether the neighbourhood has mirror planes, so that a soup keeps its own."""
    rows = _as_rows([group], folded)
    return Ingredients(TURNS, rows, rows, np.zeros((0, 3), np.int64), np.zeros(1, np.int64), 0, size)


def parent_ingredients(objects: Sequence[tuple[list[Ints], Point]], folded: bool) -> Ingredients:
    """From the phases and displacement of a parent, then of any mates. All are turned to go the same way."""
    # Going along x, then y, leaves z for a mirror, which halves the planes to be stepped.
    heading = sorted(map(abs, objects[0][1]), reverse=True) if folded else objects[0][1]
    phases = []
    for cycle, displacement in objects:
        turn = TURNS[(displacement @ TURNS @ heading).argmax()]
        phases += [(2 * cells - cells.min(axis=0) - cells.max(axis=0)) @ turn for cells in cycle]
    groups = groups_fixing(tuple(np.sign(heading) * np.unique([0, *np.abs(heading)], return_inverse=True)[1][1:]))
    keys = np.sort(phases[0] @ TURNS @ [1, 1 << 12, 1 << 24], axis=1)
    symmetries = set(np.flatnonzero((keys == keys[0]).all(axis=1)).tolist())
    own = [group for group in groups if symmetries.issuperset(group)]
    # The more symmetric a change, the likelier that the result still works.
    weights = [max(1, (8 * len(group) // len(symmetries)) ** 2) for group in own]
    own_rows, starts = np.repeat(_as_rows(own, folded), weights, axis=0), np.cumsum([0, *map(len, phases)])
    pairing_rows = _as_rows(groups[1:] or groups, folded)
    return Ingredients(TURNS, own_rows, pairing_rows, np.concatenate(phases), starts, len(objects[0][0]), Size())


@inline_kernel
def random_word(random: Words) -> int:
    random[0] += GOLDEN
    return int(np.int64(mix(random[0])))


@inline_kernel
def _below(random: Words, limit: int) -> int:
    return (random_word(random) & 0xFFFFFFFF) * limit >> 32


@inline_kernel
def _within(random: Words, ends: tuple[int, int]) -> int:
    return ends[0] + _below(random, ends[1] - ends[0] + 1)


@inline_kernel
def _near(random: Words, at: Triple, reach: int) -> Triple:
    """A doubled position up to `reach` cells from `at` along each axis."""
    span = 2 * reach + 1
    x, y, z = _below(random, span) - reach, _below(random, span) - reach, _below(random, span) - reach
    return at[0] + 2 * x, at[1] + 2 * y, at[2] + 2 * z


@inline_kernel
def _site(turns: Ints, member: int, axis: int, at: Triple, mirror: int) -> int:
    """Where along an axis an image of `at` lies in the box; below 1 if it is behind the mirror."""
    first = 9 * member + axis
    doubled = at[0] * peek(turns, first) + at[1] * peek(turns, first + 3) + at[2] * peek(turns, first + 6)
    return int((doubled >> 1) + (1 if mirror else MIDDLE))


@kernel
def _write(rows: Array, turns: Ints, group: Ints, images: int, at: Triple, state: int) -> None:
    """Set or clear the first `images` images of a cell in the first box."""
    for index in range(_MEMBERS, _MEMBERS + images):
        member = peek(group, index)
        x, y = _site(turns, member, 0, at, group[_MIRRORS]), _site(turns, member, 1, at, group[_MIRRORS + 1])
        z = _site(turns, member, 2, at, group[_MIRRORS + 2])
        if min(x, y, z) >= 1 and max(x, y, z) <= SIDE:
            poke(rows, z * PLANE + y, peek(rows, z * PLANE + y) & ~(1 << x) | state << x)


@inline_kernel
def _folds(group: Ints, at: Triple) -> Triple:
    """Those of a soup that has a cell at `at`."""
    x, y, z = 2 - (at[0] & 1), 2 - (at[1] & 1), 2 - (at[2] & 1)
    return group[_MIRRORS] * x, group[_MIRRORS + 1] * y, group[_MIRRORS + 2] * z


@inline_kernel
def _cell(ingredients: Ingredients, index: int, offset: Triple) -> Triple:
    cells, at = ingredients.cells, 3 * index
    return peek(cells, at) + offset[0], peek(cells, at + 1) + offset[1], peek(cells, at + 2) + offset[2]


@inline_kernel
def _any_cell(ingredients: Ingredients, random: Words, phase: int, offset: Triple) -> Triple:
    first = ingredients.starts[phase]
    return _cell(ingredients, first + _below(random, ingredients.starts[phase + 1] - first), offset)


@inline_kernel
def _write_fresh(rows: Array, ingredients: Ingredients, random: Words) -> tuple[Triple, int]:
    group, turns, size = ingredients.own_groups[0], ingredients.turns, ingredients.size
    x, y, z = _within(random, size.length), _within(random, size.width), _within(random, size.width)
    for index in range(_MEMBERS, _MEMBERS + group[_SIZE]):  # axes that a turn exchanges need the same side
        turn = turns[group[index]]
        y = x if turn[0, 1] else y
        z = x if turn[0, 2] else y if turn[1, 2] else z
    for _ in range(2 + x * y * z * _within(random, size.percent) // (100 * group[_SIZE])):
        word = random_word(random)
        i, j, k = (word & 0xFFFF) * x >> 16, (word >> 16 & 0xFFFF) * y >> 16, (word >> 32 & 0xFFFF) * z >> 16
        _write(rows, turns, group, group[_SIZE], (2 * i + 1 - x, 2 * j + 1 - y, 2 * k + 1 - z), 1)
    planes = (2 << max(x, y, z)) - 1 << (1 if group[_MIRRORS + 2] else MIDDLE - max(x, y, z) // 2)
    return _folds(group, (x + 1, y + 1, z + 1)), planes


@inline_kernel
def _write_varied(rows: Array, ingredients: Ingredients, random: Words) -> Triple:
    way, turns, starts = _below(random, 8), ingredients.turns, ingredients.starts
    paired, mated, trimmed = way < 2, way == 2, way == 3
    groups = ingredients.pairing_groups if paired else ingredients.own_groups
    group = groups[_below(random, len(groups))]
    phase, offset, images = _below(random, ingredients.own_phases), (0, 0, 0), group[_SIZE]
    if paired:  # off the centre, so that the parent meets its own images
        offset, half_cell = _near(random, _any_cell(ingredients, random, phase, offset), 2), _below(random, 2)
        offset = offset[0] + half_cell, offset[1] + half_cell, offset[2] + half_cell
    focus = _any_cell(ingredients, random, phase, offset)  # changes gather round one cell
    axis, side = _below(random, 3), 2 * _below(random, 2) - 1
    for index in range(starts[phase], starts[phase + 1]):
        at = _cell(ingredients, index, offset)
        if not trimmed or side * (at[axis] - focus[axis]) <= 0:
            _write(rows, turns, group, images if paired or trimmed else 1, at, 1)
    if mated:
        mate, spot = _below(random, len(starts) - 1), _near(random, focus, 3)
        anchor = _any_cell(ingredients, random, mate, (0, 0, 0))
        for index in range(starts[mate], starts[mate + 1]):
            at = _cell(ingredients, index, (spot[0] - anchor[0], spot[1] - anchor[1], spot[2] - anchor[2]))
            _write(rows, turns, group, images, at, 1)
    spot, reach = _near(random, focus, 2), 1 + _below(random, 2)
    for _ in range(_below(random, 3) if way < 4 else 1 + _below(random, 8)):
        if _below(random, 5):
            _write(rows, turns, group, images, _near(random, spot, reach), 1)
        else:
            _write(rows, turns, group, images, _any_cell(ingredients, random, phase, offset), 0)
    return _folds(group, focus)


@kernel
def write_soup(rows: Array, ingredients: Ingredients, random: Words, seed: int) -> tuple[Triple, int]:
    """Write the soup for a seed into the first box, which is empty, and return its folds and planes that hold it."""
    random[0] = mix(np.uint64(seed))
    if ingredients.own_phases:
        return _write_varied(rows, ingredients, random), EVERYWHERE
    return _write_fresh(rows, ingredients, random)
