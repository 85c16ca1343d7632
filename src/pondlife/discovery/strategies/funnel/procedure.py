"""How the funnel's trials are set up, and what they can come to."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pondlife.discovery.strategies.funnel import FUNNEL
from pondlife.rules import Rule
from pondlife.system.errors import PondlifeError
from pondlife.system.numbers import whole_number

VERDICTS = tuple(verdict.name for verdict in FUNNEL.verdicts)
CHAOS, DEAD, STILL, PERIODIC, BORDER, UNSETTLED = range(6)
UNDECIDED = -1
PASSING = (PERIODIC, BORDER, UNSETTLED)  # go on from stage 1
SURVIVING = (BORDER, UNSETTLED)  # are kept from the last stage


class Procedure(NamedTuple):
    """How a trial is set up and judged. The defaults are the article's."""

    cube: int = 200
    soup_size: int = 100
    margin: int = 10  # a cell this close to the cube's faces has reached the border
    interval: int = 60  # generations between judgements
    generations: int = 1200
    max_population: int = 100_000
    max_changes: int = 50_000


class Trial(NamedTuple):
    rule: Rule
    density: float
    seed: int


_LIMITS = {
    "cube": (1, 2048),
    "soup_size": (1, 1024),
    "margin": (0, 1023),
    "interval": (1, 10_000),
    "generations": (1, 1_000_000),
    "max_population": (1, 100_000_000),
    "max_changes": (1, 100_000_000),
}


def read_procedure(given: Mapping[str, Any]) -> Procedure:
    values = Procedure()._asdict()
    values |= {name: whole_number(name, given[name], *_LIMITS[name]) for name in values if name in given}
    # Either size alone keeps the article's proportions.
    if "soup_size" in given and "cube" not in given:
        values["cube"] = max(2 * values["soup_size"], values["soup_size"] + 4 * values["margin"])
    elif "soup_size" not in given:
        values["soup_size"] = max(1, values["cube"] // 2)
    procedure = Procedure(**values)
    if procedure.soup_size + 2 * procedure.margin > procedure.cube:
        raise PondlifeError(
            f"A soup of {procedure.soup_size} with a margin of {procedure.margin} does not fit in a cube of "
            f"{procedure.cube}."
        )
    return procedure
