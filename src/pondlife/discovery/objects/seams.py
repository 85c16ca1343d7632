"""Puts together again what lies across the seams of a torus."""

from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from pondlife.core.space import TORUS, UNBOUNDED, Point, Space
from pondlife.system.arrays import Ints

_MOST_GAPS = 4
_CELLS_IN_ALL_LAYOUTS = 2000


def seams_only(space: Space) -> Space:
    """`space` with every edge but a torus's taken away."""
    return Space(space.size, tuple(edge if edge == TORUS else UNBOUNDED for edge in space.edges))


def _wrapping_axes(space: Space) -> list[tuple[int, int]]:
    return [(axis, side) for axis, side in enumerate(space.size) if space.edges[axis] == TORUS]


def wrapped(points: Ints, space: Space) -> Ints:
    """The sites of the world that `points` stand for."""
    points = points.copy()
    for axis, side in _wrapping_axes(space):
        points[..., axis] %= side
    return points


def _cuts(column: Ints, side: int) -> list[int]:
    """Where the cells might start along an axis, likeliest first: after the widest gaps, or as they were drawn."""
    used = np.unique(column)
    gaps = np.diff(used, prepend=used[-1] - side)
    widest, *others = np.argsort(-gaps, kind="stable")[:_MOST_GAPS]
    if 2 * gaps[widest] > side + 2:
        return [int(used[widest])]
    return list(dict.fromkeys(used[[widest, 0, *(other for other in others if gaps[other] > 1)]].tolist()))


def layouts(points: Ints, space: Space) -> Iterator[Ints]:
    """The ways in which `points` might lie in open space, likeliest first. Each keeps their order."""
    axes = _wrapping_axes(space) if len(points) else []
    cuts = [_cuts(points[:, axis], side) for axis, side in axes]
    drawn = tuple(min(starts) for starts in cuts)
    likeliest, *others = product(*cuts)
    for starts in islice(
        (likeliest, *sorted(others, key=drawn.__ne__)), 2 + _CELLS_IN_ALL_LAYOUTS // (len(points) + 1)
    ):
        layout = points.copy()
        for (axis, side), start in zip(axes, starts, strict=True):
            layout[layout[:, axis] < start, axis] += side
        yield layout


def joined(points: Ints, groups: Ints, space: Space) -> Ints:
    """`points`, with each group in its likeliest layout."""
    wide = np.zeros(len(points), bool)
    for axis, side in _wrapping_axes(space):
        first = np.zeros(groups.max(initial=0) + 1, np.int64)
        first[groups] = points[:, axis]
        wide |= 4 * np.abs(points[:, axis] - first[groups]) >= side - 2
    if not wide.any():
        return points
    points, members = points.copy(), np.flatnonzero(np.isin(groups, groups[wide]))
    members = members[np.argsort(groups[members], kind="stable")]
    for group in np.split(members, np.flatnonzero(np.diff(groups[members])) + 1):
        points[group] = next(layouts(points[group], space))
    return points


def separation(points: Ints, site: Point | Ints, space: Space) -> Ints:
    """How many sites each of `points` is from `site`, the shortest way."""
    gaps = np.abs(points - site)
    for axis, side in _wrapping_axes(space):
        gaps[:, axis] = np.minimum(gaps[:, axis] % side, -gaps[:, axis] % side)
    return np.asarray(gaps.max(axis=1))
