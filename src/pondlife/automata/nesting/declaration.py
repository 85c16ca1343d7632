"""The parts of a declaration that both automata have."""

from pondlife.automata.nesting.compass import FIRST_COMPASS_STATE
from pondlife.core.palette import Brush, Kind
from pondlife.core.parameters import Seed
from pondlife.core.patterns import GridPattern

BRUSHES = (Brush("cell", "Cell", (1,), 1), Brush("erase", "Erase", (0,), 0))

SEED = Seed(
    name="seed",
    label="Compass seed",
    help="Decides the compass of every new cell, from its site and the number of cells made there before.",
    group="compass",
    default=0,
)


def legend(violet_name: str, violet_label: str) -> tuple[Kind, ...]:
    """Lime, gold, cyan and violet. They differ in lightness too, and a later one wins where several apply."""
    return (
        Kind("empty", "Empty site", (9, 13, 20)),
        Kind("ordinary", "Cell", (104, 186, 54)),
        Kind("carrying", "Carrying cell", (255, 196, 48)),
        Kind("deployed", "Deployed cell", (120, 240, 255)),
        Kind(violet_name, violet_label, (150, 92, 255)),
    )


def with_compasses(picture: str) -> GridPattern:
    """An opening in which 0 to 7 are clockwise cells with that heading, and a to h their anticlockwise twins."""
    return GridPattern.drawn(picture, ".O"[:FIRST_COMPASS_STATE] + "01234567abcdefgh")
