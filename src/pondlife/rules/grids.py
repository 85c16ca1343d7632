"""Golly's grid suffix on a rule, such as ":T80,60" or ":K30*,20"."""

import re

from pondlife.core.space import BOUNDED, TORUS, UNBOUNDED, Point, Space
from pondlife.core.surfaces import CROSS_SURFACE, KLEIN, SHIFTED, SPHERE, Surface
from pondlife.rules.family import RULE_FILE_MARK
from pondlife.system.errors import PondlifeError, quote

Grid = tuple[Point, tuple[str, ...]]  # sides, of which 0 is unbounded, and edges

_SHAPES = {"t": SHIFTED, "k": KLEIN, "c": CROSS_SURFACE, "s": SPHERE}
_SIDE = re.compile(r"(\d{1,18})(\*?)([+-]\d{1,18})?", re.ASCII)
_EXAMPLES = {
    2: ":T30,20 (torus), :P30,20 (plane), :T30+5,20 (shifted torus), :K30*,20 (Klein bottle), "
    ":C30,20 (cross-surface) or :S30 (sphere)",
    3: ":T30,20,10 (torus) or :P30,20,10 (bounded)",
}


def _parts(text: str) -> tuple[str, str]:
    """A rule file has colons of its own, so its suffix stands alone on a last line."""
    if RULE_FILE_MARK not in text:
        rule, _, suffix = text.partition(":")
        return rule, suffix
    rule, _, last = text.rpartition("\n")
    return (rule, last[1:]) if last.startswith(":") else (text, "")


def without_grid(text: str) -> str:
    return _parts(text)[0].strip()


def with_rule(text: str, rule_file: str) -> str:
    """`text` with a rule file in place of its rule."""
    return f"{rule_file}\n:{_parts(text)[1]}"


def split_grid(text: str, dimensions: int) -> tuple[str, Grid | None]:
    """A rule without its suffix, and the grid that the suffix gives."""
    rule, suffix = _parts(text)
    suffix = "".join(suffix.lower().split())
    if not suffix:
        return rule, None
    letter, parts = (
        suffix[0],
        [match.groups("") if match else None for match in map(_SIDE.fullmatch, suffix[1:].split(","))],
    )
    written = [part for part in parts if part]
    plain = letter in "tp" and not any(twist or shift for _, twist, shift in written)
    if written != parts or len(parts) not in (1, dimensions) or not (plain or (letter in _SHAPES and dimensions == 2)):
        raise PondlifeError(f"The grid {quote(':' + suffix.upper())} must be like {_EXAMPLES[dimensions]}.")
    written += [(written[0][0], "", "")] * (dimensions - len(written))
    sides = tuple(int(side) for side, _, _ in written)
    if plain:
        return rule, (sides, tuple({"t": TORUS, "p": BOUNDED}[letter] if side else UNBOUNDED for side in sides))
    try:
        twists, shifts = [bool(part[1]) for part in written], [int(part[2] or 0) for part in written]
        return rule, (sides, (_edge(_SHAPES[letter], sides, twists, shifts),) * 2)
    except PondlifeError as error:
        raise PondlifeError(f"Cannot make the grid {quote(':' + suffix.upper())}. {error}") from None


def _edge(shape: int, sides: Point, twists: list[bool], shifts: list[int]) -> str:
    """The edge word. A twist or shift after the width lies on the top and bottom edges."""
    title = Surface(shape).title
    if not all(sides):
        raise PondlifeError(f"A {title} cannot have an unbounded side.")
    if all(twists) or (any(twists) and shape != KLEIN):
        raise PondlifeError("Only a Klein bottle takes a *, and only after one of its sides.")
    on_sides = not twists[0] if shape == KLEIN else bool(shifts[1])
    if shifts[not on_sides] or (any(shifts) and shape not in (SHIFTED, KLEIN)):
        raise PondlifeError("A shift goes on one side of a torus, or on the twisted side of a Klein bottle.")
    shift, side = shifts[on_sides], sides[on_sides]
    if shape == KLEIN:  # as in Golly, any shift stands for 1, and on an odd side for none
        shift = int(bool(shift % side) and side % 2 == 0)
    else:
        shift = shift % side if shift > 0 else -(-shift % side)
    surface = Surface(shape, on_sides, shift)
    if objection := surface.objection(sides):
        raise PondlifeError(objection)
    return TORUS if shape == SHIFTED and not shift else surface.word


def seam_suffix(space: Space, surface: Surface) -> str:
    """The suffix for a space whose edges are joined as `surface` says."""
    sides = list(map(str, space.size[: 1 if surface.shape == SPHERE else 2]))
    sides[surface.on_sides] += "*" * (surface.shape == KLEIN) + (f"{surface.shift:+}" if surface.shift else "")
    letter = next(letter for letter, shape in _SHAPES.items() if shape == surface.shape)
    return f":{letter.upper()}{','.join(sides)}"
