"""The parts of a declaration that both automata have."""

from pondlife.automata.nesting.compass import DIRECTIONS, FIRST_COMPASS_STATE
from pondlife.core.cells.forms import CellGrid
from pondlife.core.palette import Brush, Kind
from pondlife.core.parameters import Seed
from pondlife.core.traits import Option, Trait

BRUSHES = (Brush("cell", "Cell", (1,), 1), Brush("erase", "Erase", (0,), 0))

HEADINGS = Trait(
    "heading",
    "Heading",
    tuple(
        Option(heading, name, "".join(word[0] for word in name.split("-")), "↑↗→↘↓↙←↖"[heading])
        for heading, name in enumerate(DIRECTIONS)
    ),
)
SENSES = Trait("sense", "Sense", (Option(1, "clockwise", "cw", "↻"), Option(-1, "anticlockwise", "acw", "↺")))

#: The board's counters, and then a figure that is worked out when asked for.
EVENTS = (
    Kind("births", "Births", (150, 92, 255)),
    Kind("deaths", "Deaths", (255, 120, 110)),
    Kind("ingestions", "Ingestions", (255, 196, 48)),
    Kind("releases", "Releases", (120, 240, 255)),
    Kind("moves", "Moves", (104, 186, 54)),
    Kind("expiries", "Expiries", (255, 140, 200)),
    Kind("depth", "Nesting depth", (222, 238, 233)),
)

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


def with_compasses(picture: str) -> CellGrid:
    """An opening in which 0 to 7 are clockwise cells with that heading, and a to h their anticlockwise twins."""
    return CellGrid.drawn(picture, ".O"[:FIRST_COMPASS_STATE] + "01234567abcdefgh")
