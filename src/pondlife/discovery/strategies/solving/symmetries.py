"""The symmetries that a solution may be asked to have, about the centre of its box.

A *form* is one of them, with its axes named. A plain name, such as "mirror", stands for the first of its forms that
suits the box, the move and the rule.
"""

import re
from itertools import product
from typing import NamedTuple

import numpy as np

from pondlife.core.cells.symmetry import Group, Matrix, mirror, quarter_turns, turn_point
from pondlife.core.space import Point, times
from pondlife.system.arrays import Ints
from pondlife.system.errors import PondlifeError, unknown

NONE = "none"
_AXES = "xyz"
_PLANES = ((0, 1), (0, 2), (1, 2))


class Form(NamedTuple):
    turns: Group  # that generate it
    parts: int = 1  # for a glide: it takes a generation to the one that is this fraction of the period later


class Motion(NamedTuple):
    """Each generation, turned about the box's centre and then shifted, is the one `lag` later."""

    turn: Matrix
    shift: Point
    lag: int


def turn_in_box(points: Ints, turn: Matrix, box: Point) -> Ints:
    far = np.array(box) - 1
    turned: Ints = ((2 * points - far) @ np.array(turn) + far) // 2
    return turned


def keeps_box(turn: Matrix, box: Point) -> bool:
    return all(sum(map(abs, row)) == 1 for row in turn) and tuple(map(abs, turn_point(box, turn))) == box


def _swap(dimensions: int, first: int, second: int, sign: int) -> Matrix:
    rows = np.eye(dimensions, dtype=int)
    rows[[first, second]] = sign * rows[[second, first]]
    return tuple(map(tuple, rows.tolist()))


def _forms(dimensions: int) -> dict[str, dict[str, Form]]:
    """By plain name, in order of preference. Turns about z come first, so in 3D the cross-section is x and y."""
    planes = [plane for plane in _PLANES if plane[1] < dimensions]
    mirrors = {f"-{_AXES[axis]}": mirror(dimensions, axis) for axis in range(dimensions)}
    diagonals = {
        f"-{_AXES[a]}={'-' * (sign < 0)}{_AXES[b]}": _swap(dimensions, a, b, sign)
        for (a, b), sign in product(planes, (1, -1))
    }
    about = {f"-{_AXES[3 - a - b]}" * (dimensions == 3): (a, b) for a, b in planes}

    def turned(count: int) -> dict[str, Matrix]:
        return {axis: quarter_turns(dimensions, 3 - a - b, count) for axis, (a, b) in about.items()}

    def single(turns: dict[str, Matrix], parts: int = 1) -> dict[str, Form]:
        return {axes: Form((turn,), parts) for axes, turn in turns.items()}

    def pairs(*makers: str) -> dict[str, Form]:
        made = {
            axis: {
                "mirrors": (mirror(dimensions, a), mirror(dimensions, b)),
                "diagonals": (_swap(dimensions, a, b, 1), _swap(dimensions, a, b, -1)),
            }
            for axis, (a, b) in about.items()
        }
        return {axis: Form(tuple(turn for maker in makers for turn in turns[maker])) for axis, turns in made.items()}

    forms = {
        "mirror": single(mirrors),
        "mirrors": pairs("mirrors"),
        "diagonal": single(diagonals),
        "diagonals": pairs("diagonals"),
        "half-turn": single(turned(2)),
        "quarter-turn": single(turned(1)),
        "square": pairs("mirrors", "diagonals"),
        "glide": single(mirrors | diagonals, 2),
        "half-screw": single(turned(2), 2),
        "quarter-screw": single(turned(1), 4),
    }
    if dimensions == 3:
        third: Matrix = ((0, 1, 0), (0, 0, 1), (1, 0, 0))
        forms["third-turn"] = single({"": third})
        forms["inversion"] = single({"": ((-1, 0, 0), (0, -1, 0), (0, 0, -1))})
        forms["cube"] = {"": Form((third, mirror(3, 0), _swap(3, 0, 1, 1)))}
    return forms


_FAMILIES = {dimensions: _forms(dimensions) for dimensions in (2, 3)}
_FORMS = {
    dimensions: {name + axes: form for name, forms in families.items() for axes, form in forms.items()}
    for dimensions, families in _FAMILIES.items()
}
NAMES = (NONE, *_FAMILIES[3])


def read_symmetry(typed: object, box: Point, period: int, move: Point, rules_own: Group, cycle: int) -> tuple[str, ...]:
    """The names of the forms that `typed` asks for. `cycle` is after how many generations the rule acts alike."""
    families, forms, chosen = _FAMILIES[len(box)], _FORMS[len(box)], set()
    text = "+".join(map(str, typed)) if isinstance(typed, list | tuple) else str(typed)
    for part in re.split(r"[+,]", text.lower()):
        if (name := re.sub(r"[\s_]+", "-", part.strip())) in ("", NONE, "c1"):
            continue
        if name not in families and name not in forms:
            raise unknown(f"{len(box)}D symmetry", name, dict.fromkeys([NONE, *families, *forms]))
        candidates = [name + axes for axes in families[name]] if name in families else [name]
        faults = {each: _fault(forms[each], box, period, move, rules_own, cycle) for each in candidates}
        if all(faults.values()):
            # The form that came nearest has the most telling fault.
            raise PondlifeError(f"The symmetry {name} {max(filter(None, faults.values()))[1]}.")
        chosen.add(next(each for each, fault in faults.items() if not fault))
    return tuple(sorted(chosen))


def _fault(form: Form, box: Point, period: int, move: Point, rules_own: Group, cycle: int) -> tuple[int, str] | None:
    faults = (
        (any(turn_point(move, turn) != move for turn in form.turns), f"would change the direction of the move {move}"),
        (not set(form.turns) <= set(rules_own), "is not one that the rule has"),
        (not all(keeps_box(turn, box) for turn in form.turns), f"needs equal sides where the box has {times(box)}"),
        (form.parts > 1 and period % (form.parts * cycle), f"needs a period that {form.parts * cycle} divides"),
        (_shift(form, move) is None, f"needs a move that is {form.parts} like steps, which {move} is not"),
    )
    return next(((rank, words) for rank, (holds, words) in enumerate(faults) if holds), None)


def _shift(form: Form, move: Point) -> Point | None:
    """Such that the turn and shift, done `parts` times, are the move. The nearest to an even share of it."""
    if form.parts == 1:
        return (0,) * len(move)
    whole = sum(np.linalg.matrix_power(np.array(form.turns[0]), count) for count in range(form.parts))
    shares = product(*(sorted({step // form.parts, -(-step // form.parts)}) for step in move))
    return next((shift for shift in shares if tuple(np.array(shift) @ whole) == move), None)


def motions(names: tuple[str, ...], period: int, move: Point) -> list[Motion]:
    forms = [_FORMS[len(move)][name] for name in names]
    return [
        Motion(turn, _shift(form, move) or (), period // form.parts * (form.parts > 1))
        for form in forms
        for turn in form.turns
    ]
