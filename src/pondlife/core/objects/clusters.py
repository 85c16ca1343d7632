"""Sorts cells into groups that lie near each other. A group is named for one of its members."""

import numpy as np

from pondlife.core.space import TORUS, Space
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.system.arrays import Ints


def clusters(points: Ints, reach: int = 1, space: Space | None = None) -> Ints:
    """Groups of row-major points that may affect one site, under a rule of this reach, across any seams of `space`."""
    originals, copied = np.arange(len(points)), points
    for axis, (side, edge) in enumerate(zip(space.size, space.edges, strict=True)) if space else ():
        if edge == TORUS:
            near_seam = np.flatnonzero(copied[:, axis] < 2 * reach)
            originals, copied = np.r_[originals, originals[near_seam]], np.concatenate([copied, copied[near_seam]])
            copied[len(copied) - len(near_seam) :, axis] += side
    if reach == 1 and len(copied) == len(points):
        return _within_two(points)
    groups = _in_any_order(copied // reach)
    join_pairs(groups, originals, np.arange(len(copied)))
    return groups[: len(points)]


def islands(points: Ints) -> Ints:
    """Groups of points that touch."""
    return _in_any_order(2 * (points - points[:1]))


def _in_any_order(points: Ints) -> Ints:
    order = np.lexsort(points.T)
    groups = np.arange(len(points))
    join_pairs(groups, order, order[_within_two(points[order])])
    return groups


def _within_two(points: Ints) -> Ints:
    triples = np.zeros((len(points), 3), np.int64)
    triples[:, : points.shape[1]] = points - points[:1]
    if len(triples) and np.ptp(triples) >= 1 << 20:
        for axis in triples.T:  # close up wide gaps, which keeps the order and the clusters
            values, ranks = np.unique(axis, return_inverse=True)
            axis[:] = np.r_[0, np.diff(values).clip(max=3).cumsum()][ranks]
    groups = np.empty(len(triples), np.int64)
    cluster(triples, groups)
    return groups


@inline_kernel
def site_key(points: Ints, index: int) -> int:
    """A number that grows in row-major order, for points within 2²⁰ of each other."""
    return int((points[index, 2] << 42) + (points[index, 1] << 21) + points[index, 0])


@inline_kernel
def _root(groups: Ints, member: int) -> int:
    while groups[member] != member:
        groups[member] = groups[groups[member]]
        member = groups[member]
    return member


@inline_kernel
def _join(groups: Ints, first: int, second: int) -> None:
    first, second = _root(groups, first), _root(groups, second)
    groups[max(first, second)] = min(first, second)


@kernel
def join_pairs(groups: Ints, firsts: Ints, seconds: Ints) -> None:
    """Merge the groups of each pair. `groups` holds each member's group, which is named for its first member."""
    for index in range(len(firsts)):
        _join(groups, firsts[index], seconds[index])
    for member in range(len(groups)):
        groups[member] = groups[groups[member]]


@kernel
def cluster(points: Ints, groups: Ints) -> None:
    """Group row-major points that lie within two sites of each other, which is as far as they can affect one site."""
    count = len(points)
    for index in range(count):
        groups[index] = index
    for row in range(13):  # this row and the twelve after it; `other` only ever moves forward
        offset = ((row + 2) // 5 << 42) + ((row + 2) % 5 - 2 << 21)
        other = 0
        for index in range(count):
            target = site_key(points, index) + offset
            while other < count and site_key(points, other) < target - 2:
                other += 1
            near = other
            while near < count and site_key(points, near) <= target + 2:
                if groups[near] != groups[index]:
                    _join(groups, index, near)
                near += 1
    for index in range(count):
        groups[index] = groups[groups[index]]
