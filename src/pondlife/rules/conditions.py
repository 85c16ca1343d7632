"""The conditions of isotropic rules: the arrangements of live neighbours that are alike under turning and mirroring.

An *arrangement* is a number whose bit n is set if the neighbour at `offsets[n]` is alive.
"""

from functools import cache
from typing import NamedTuple

from pondlife.core.cells.symmetry import Matrix, symmetries_of, turn_point
from pondlife.core.space import Point
from pondlife.rules.rule import MOORE, NEIGHBOURHOODS, mask_of

_COMPASS = {"n": (0, -1), "ne": (1, -1), "e": (1, 0), "se": (1, 1), "s": (0, 1), "sw": (-1, 1), "w": (-1, 0)}
_COMPASS["nw"] = (-1, -1)

# One example of each letter, by Alan Hensel's notation and Paul Callahan's for hexagons. A count above half the
# neighbours takes the letter of its dead ones. The von Neumann neighbourhood has those of Hensel's that it can hold.
_EXAMPLES = {
    MOORE: """
        1c nw; 1e n
        2a nw n; 2c nw ne; 2e n w; 2i n s; 2k nw e; 2n nw se
        3a w nw n; 3c nw ne sw; 3e w n e; 3i nw n ne; 3j w n ne; 3k n e sw; 3n w nw ne; 3q n ne sw; 3r nw w e
        3y nw e sw
        4a w nw n ne; 4c nw ne se sw; 4e n e s w; 4i w nw ne e; 4j w n e sw; 4k nw n e sw; 4n nw n ne sw
        4q n ne e sw; 4r w nw n e; 4t nw n ne s; 4w sw w n ne; 4y nw ne e sw; 4z ne e w sw
    """,
    "V": "2e n w; 2i n s",
    "H": "2m nw e; 2o nw n; 2p n s; 3m nw n se; 3o w nw n; 3p nw e s",
}


class Condition(NamedTuple):
    neighbours: int
    letter: str  # empty where the count has only one condition
    example: int  # an arrangement
    mask: int  # a bit for each of its arrangements

    def __str__(self) -> str:
        return f"{self.neighbours}{self.letter}"


@cache
def turned_arrangements(offsets: tuple[Point, ...], matrix: Matrix) -> list[int]:
    """What a symmetry of the neighbourhood makes of each arrangement."""
    turned = [0]
    for offset in offsets:
        bit = 1 << offsets.index(turn_point(offset, matrix))
        turned += [arrangement | bit for arrangement in turned]
    return turned


@cache
def conditions_of(neighbourhood: str) -> tuple[tuple[Condition, ...], ...]:
    """For each count of live neighbours, its conditions in alphabetical order."""
    offsets = NEIGHBOURHOODS[2][neighbourhood].offsets
    most, tables = len(offsets), [turned_arrangements(offsets, matrix) for matrix in symmetries_of(offsets)]
    examples: list[dict[str, int]] = [{} for _ in range(most + 1)]
    for entry in _EXAMPLES[neighbourhood].strip().replace("\n", ";").split(";"):
        name, *sites = entry.split()
        letter, example = name[1], mask_of(offsets.index(_COMPASS[site]) for site in sites)
        examples[most - len(sites)][letter] = example ^ (1 << most) - 1
        examples[len(sites)][letter] = example
    return tuple(
        tuple(
            Condition(count, letter, example, mask_of(table[example] for table in tables))
            for letter, example in (letters or {"": (1 << count) - 1}).items()
        )
        for count, letters in enumerate(examples)
    )


def picture_of(neighbourhood: str, arrangement: int, centre: str) -> list[str]:
    """Three rows of three sites: O for a live neighbour, a dot for a dead one, and a hyphen for a site that is none."""
    offsets = NEIGHBOURHOODS[2][neighbourhood].offsets
    marks = {offset: ".O"[arrangement >> index & 1] for index, offset in enumerate(offsets)} | {(0, 0): centre}
    return ["".join(marks.get((x, y), "-") for x in (-1, 0, 1)) for y in (-1, 0, 1)]
