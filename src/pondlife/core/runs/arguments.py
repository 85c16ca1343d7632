"""Reads the steps, places and states that `step`, `paint` and `explain` are given."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

import numpy as np

from pondlife.core.automaton import Automaton
from pondlife.core.cells.forms import CellList, Cells, bounding_box
from pondlife.core.space import COORDINATE_LIMIT, TORUS, Box, Point, Space, times
from pondlife.system.arrays import Array, Bytes, Ints
from pondlife.system.errors import PondlifeError, quote, unknown
from pondlife.system.numbers import whole_number


def read_step_count(steps: Any, most: int) -> int:
    try:
        return whole_number("steps", steps, 0, most)
    except PondlifeError:
        if most <= COORDINATE_LIMIT:
            raise
        raise PondlifeError(
            f"steps must be a whole number from 0, and this world takes 10^100 in all, not {quote(steps)}."
        ) from None


def read_painting(
    automaton: Automaton, space: Space, where: Sequence[Any], state: Any, axes: Mapping[str, Any], seed: str
) -> tuple[Ints, Bytes]:
    """Rows of coordinates and a state for each. `seed` decides the states of a brush that has several."""
    count = space.dimensions
    if len(where) == 1 or (len(where) == 2 and state is None and np.ndim(where[1]) < np.ndim(where[0])):
        where = (*_columns(space, where[0], len(where) == count), *where[1:])
    if state is None and len(where) == count + 1:
        where, state = where[:-1], where[-1]
    points = read_points(automaton, space, where, axes)
    return points, _read_states(automaton, automaton.brushes[0].name if state is None else state, len(points), seed)


def _columns(space: Space, first: Any, may_be_x: bool) -> list[Any]:
    """An argument that stands alone before the state: rows of coordinates, one point, or else x."""
    if np.shape(first)[-1:] != (space.dimensions,):
        return [first]
    if may_be_x and np.ndim(first) == 1:
        raise PondlifeError("That could be one point or two. Give paint(x, y, state), or paint([[x, y]], state).")
    return list(np.reshape(first, (-1, space.dimensions)).T)


def read_site(
    automaton: Automaton, space: Space, limits: Callable[[], Box], axes: Sequence[Any], named: Mapping[str, Any]
) -> Point:
    """One cell. `limits` is asked only about one that lies further out than any can be put."""
    axes = _in_order(automaton, space, axes, named)
    if len(axes) == space.dimensions and all(isinstance(at, int | np.integer) for at in axes):
        site = tuple(map(int, axes))
        box = space.extent if space.holds(Box.at(site, (1,) * len(site))) else limits()
        spans = zip("xyz", site, *box, strict=False)
        return tuple(whole_number(name, at, low, high - 1) for name, at, low, high in spans)
    points = read_points(automaton, space, axes, {})
    if len(points) != 1:
        raise PondlifeError("explain takes the coordinates of one cell.")
    return tuple(points[0].tolist())


def _in_order(automaton: Automaton, space: Space, axes: Sequence[Any], named: Mapping[str, Any]) -> Sequence[Any]:
    names = list("xyz"[: space.dimensions])
    if strangers := named.keys() - set("xyz"):
        raise unknown(f"{automaton.name} keyword", min(strangers), [*names, *(it.name for it in automaton.traits)])
    if not named:
        return axes
    wanted = names[len(axes) :]
    return (*axes, *map(named.get, wanted)) if named.keys() == set(wanted) else ()


def read_points(automaton: Automaton, space: Space, axes: Sequence[Any], named: Mapping[str, Any]) -> Ints:
    names, axes = "x, y, z"[: 3 * space.dimensions - 2], _in_order(automaton, space, axes, named)
    try:
        columns = [column.ravel() for column in np.broadcast_arrays(*axes)]
    except ValueError:
        raise PondlifeError(f"The arrays for {names} must have the same length.") from None
    if len(axes) != space.dimensions or any(c.size and not _is_whole(c) for c in columns):
        raise PondlifeError(f"A cell of {automaton.name} is given by the whole numbers {names}.")
    extent = space.extent
    for name, column, low, high in zip("xyz", columns, *extent, strict=False):
        if span := bounding_box(column[:, None]):
            for value in (span.start[0], span.stop[0] - 1):
                whole_number(name, value, low, high - 1)
    return np.stack([column.astype(np.int64) for column in columns], axis=1)


def _is_whole(column: Array) -> bool:
    """NumPy keeps numbers beyond 64 bits as objects."""
    return column.dtype.kind in "iu" or (column.dtype == object and all(type(at) is int for at in column))


def _read_states(automaton: Automaton, state: Any, count: int, seed: str) -> Bytes:
    if isinstance(state, str):
        brushes = {brush.name: brush for brush in automaton.brushes}
        if state not in brushes:
            raise unknown(f"{automaton.name} brush", state, brushes)
        return np.array(Random(seed).choices(brushes[state].states, k=count), np.uint8)
    states = np.ravel(state)
    if len(states) not in (1, count) or not np.isin(states, range(automaton.states)).all():
        raise PondlifeError(
            f"Paint takes one state, or one per cell, from 0 to {automaton.states - 1}; or a brush: "
            f"{', '.join(brush.name for brush in automaton.brushes)}."
        )
    return np.broadcast_to(states, count).astype(np.uint8)


def read_placing(automaton: Automaton, space: Space, pattern: Any) -> CellList:
    """A pattern's cells at their sites in the world, or a refusal."""
    if not isinstance(pattern, Cells):
        raise PondlifeError(f"place takes a pattern, not {quote(pattern)}. Make one with pondlife.pattern.")
    if pattern.dimensions != space.dimensions:
        raise PondlifeError(f"A {pattern.dimensions}D pattern cannot be placed in {automaton.name}.")
    suited = pattern.suited_to(automaton)
    if (state := suited.highest_state) >= automaton.states:
        raise PondlifeError(f"The pattern has state {state}, but {automaton.name} has 0 to {automaton.states - 1}.")
    cells, bounds = suited.readable_by(automaton.details).listed(), suited.bounds
    if bounds is None or space.holds(bounds):
        return cells
    points = cells.points.copy()
    for axis, (edge, side, length) in enumerate(zip(space.edges, space.size, bounds.size, strict=True)):
        if edge == TORUS and length <= side:
            points[:, axis] %= side
    cells = CellList(points, cells.states, cells.details)
    if not space.holds(cells.bounds or bounds):
        raise PondlifeError(
            f"A pattern of {times(bounds.size)} cells at {bounds.start} does not fit in a {space} world."
        )
    return cells
