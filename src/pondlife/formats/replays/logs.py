"""A log of edits as JSON and arrays, as replays and the lab's worlds both store it."""

from collections.abc import Sequence

import numpy as np

from pondlife.core.automaton import Automaton
from pondlife.core.cells.details import Details
from pondlife.core.cells.forms import CellList, bounding_box
from pondlife.core.engine import stored_array
from pondlife.core.keywords import read_rules
from pondlife.core.parameters import Settings
from pondlife.core.runs.edits import Change, Clear, Edit, Paint
from pondlife.core.space import COORDINATE_LIMIT, UNBOUNDED, Space
from pondlife.formats.patterns.coding.points import in_reading_order
from pondlife.formats.replays.recipes import (
    Fields,
    inconsistent,
    pack_details,
    read_details,
    read_point,
    stored_rules,
    to_json,
    typed,
)
from pondlife.system.arrays import Array
from pondlife.system.memory import reserving

_PAINT, _CLEAR, _CHANGE, _PLACE = range(4)
_BYTES_PER_EDIT = 600
_STEP_BYTES = 48


def pack_log(edits: Sequence[Edit], dimensions: int) -> tuple[list[Fields], dict[str, Array]]:
    """The distinct settings that the run changed to, and the log as arrays."""
    changes: dict[bytes, tuple[int, Fields]] = {}
    rows = []
    details = []
    points, states = [np.empty((0, dimensions), np.int64)], [np.empty(0, np.uint8)]
    for edit in edits:
        match edit:
            case Paint():
                rows.append((edit.step, _PLACE if edit.details else _PAINT, len(edit.points)))
                details += [edit.details] if edit.details else []
                points.append(edit.points)
                states.append(edit.states)
            case Clear():
                rows.append((edit.step, _CLEAR, 0))
            case Change():
                fields = {
                    "settings": dict(sorted(edit.settings.items())),
                    "edges": edit.space.edges,
                    "size": edit.space.size,
                }
                rows.append((edit.step, _CHANGE, changes.setdefault(to_json(fields), (len(changes), fields))[0]))
    long_steps = {}
    if edits and edits[-1].step > COORDINATE_LIMIT:
        digits = b"".join(edit.step.to_bytes(_STEP_BYTES, "little") for edit in edits)
        long_steps["steps"] = np.frombuffer(digits, np.uint8).reshape(-1, _STEP_BYTES)
        rows = [(0, *row[1:]) for row in rows]
    return [fields for _, fields in changes.values()], {
        "edits": np.array(rows, np.int64).reshape(-1, 3),
        **long_steps,
        "points": np.concatenate(points, dtype=np.int64),
        "states": np.concatenate(states, dtype=np.uint8),
        **({"details": np.frombuffer(pack_details(Details.joined(details)), np.uint8)} if details else {}),
    }


def read_log(
    automaton: Automaton, space: Space, steps: range, stored_changes: list[Fields], arrays: dict[str, Array]
) -> tuple[Edit, ...]:
    """The edits that `pack_log` gave these for, or a refusal. They start in `space`, and all lie within `steps`."""
    rows = stored_array(arrays, "edits", np.int64, (None, 3))
    points = stored_array(arrays, "points", np.int64, (None, space.dimensions))
    states = stored_array(arrays, "states", np.uint8, (len(points),))
    when = rows[:, 0]
    if "steps" in arrays:
        digits = stored_array(arrays, "steps", np.uint8, (len(rows), _STEP_BYTES))
        when = np.array([int.from_bytes(row.tobytes(), "little") for row in digits], object)
    if len(rows) and (int(when[0]) not in steps or int(when[-1]) not in steps or (when[1:] < when[:-1]).any()):
        raise inconsistent("the order of the edits")
    changes = [_read_change(automaton, space, typed(fields, dict, "a change")) for fields in stored_changes]
    edits: list[Edit] = []
    painted = checked = placed = 0
    count = sum(rows[rows[:, 1] == _PLACE, 2].tolist())
    details = count and read_details(automaton, count, stored_array(arrays, "details", np.uint8, (None,)).tobytes())
    with reserving(_BYTES_PER_EDIT * len(rows), f"A log of {len(rows):,} edits"):
        for step, (_, kind, number) in zip(when.tolist(), rows.tolist(), strict=True):
            if kind == _PAINT and 0 <= number <= len(points) - painted:
                edits.append(Paint(step, points[painted : painted + number], states[painted : painted + number]))
                painted += number
            elif kind == _PLACE and details and 0 < number <= min(len(points) - painted, count - placed):
                cells = CellList(points[painted : painted + number], states[painted : painted + number])
                if in_reading_order(cells).population < number or not cells.states.all():
                    raise inconsistent("a placed pattern")
                edits.append(Paint(step, cells.points, cells.states, details.take(np.arange(placed, placed + number))))
                painted, placed = painted + number, placed + number
            elif kind == _CLEAR:
                edits.append(Clear(step))
            elif kind == _CHANGE and 0 <= number < len(changes):
                _check_painting(points[checked:painted], states[checked:painted], automaton, space)
                settings, space = changes[number]
                edits.append(Change(step, settings, space))
                automaton, checked = automaton.under(settings), painted
            else:
                raise inconsistent("an edit")
    _check_painting(points[checked:], states[checked:], automaton, space)
    if painted != len(points):
        raise inconsistent("the list of painted cells")
    return tuple(edits)


def _read_change(automaton: Automaton, space: Space, fields: Fields) -> tuple[Settings, Space]:
    size = read_point(fields, "size", automaton, 1, automaton.largest_side) if "size" in fields else space.size
    if size != space.size and UNBOUNDED not in automaton.topologies:  # only an engine that grows can change its size
        raise inconsistent("the size in a change")
    return read_rules(automaton, automaton.defaults, space, {**stored_rules(automaton, fields), "size": size})


def _check_painting(points: Array, states: Array, automaton: Automaton, space: Space) -> None:
    if states.max(initial=0) >= (automaton.opening_states if automaton.traits else automaton.states):
        raise inconsistent("a painted state")
    if (box := bounding_box(points)) and not space.holds(box):
        raise inconsistent("the place of a painted cell")
