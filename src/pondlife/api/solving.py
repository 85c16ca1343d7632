"""Asking whether an object exists."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast

from pondlife.api.searches import run_shown
from pondlife.discovery.runner.search import Progress, Search
from pondlife.discovery.strategies.solving import SOLVING
from pondlife.discovery.strategies.solving.drawings import centred, is_drawing
from pondlife.discovery.strategies.solving.plan import Answer
from pondlife.discovery.strategies.solving.question import read_box
from pondlife.system.errors import PondlifeError
from pondlife.system.files import user_path

if TYPE_CHECKING:
    from distributed import Client

_LONGEST_DRAWING = 1 << 22


def solve(
    rule: Any = None,
    box: str | Sequence[int] | None = None,
    period: int | None = None,
    move: str | Sequence[int] | None = None,
    *,
    birth: Any = None,
    survival: Any = None,
    symmetry: str | Sequence[str] | None = None,
    max_population: int | None = None,
    lightest: bool = False,
    solutions: int = 1,
    fixed: Any = None,
    predecessor: Any = None,
    minutes: float | None = None,
    db: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: "str | Client | None" = None,
    progress: Callable[[Progress], object] | None = None,
) -> Answer:
    """Find an object of exactly this period and move whose generations all lie in `box`, or prove that there is none.

    The result's `answer` is "found", "none" or, after `minutes` (10 by default), "unknown"; the same call then goes on
    from there. `rule` is one, several, or a range such as "B5/S4 to B5,9/S4,5,9"; or give `birth` and `survival` as for
    `search`. `fixed` is a drawing of generation 0 such as ".o?/?oo", a mapping from (x, y[, z][, generation]) to
    whether that cell is alive, or a pattern whose cells must be. With `predecessor`, it finds what becomes that
    pattern in `period` generations. Finds and proofs are kept in the catalogue `db`.
    """
    options = dict(locals())
    del options["progress"]
    job = solving_job(options)
    run_shown(job, progress)
    return cast(Answer, job.conclusion())


def solving_job(options: Mapping[str, Any]) -> Search:
    """For the keywords of `solve`. A pattern among them brings its rule, unless another is given."""
    given = {name: value for name, value in options.items() if value is not None}
    for name in [name for name in ("predecessor", "fixed") if name in given]:
        given[name] = _drawing_in(given[name])
        if "box" in given and not is_drawing(given[name]) and not isinstance(given[name], Mapping):
            given[name], rule = _cells_of(name, given[name], read_box(given["box"]), given.get("db"))
            if not given.keys() & {"rule", "birth", "survival"}:
                given["rule"] = rule
    return Search(SOLVING.name, **given)


def _drawing_in(source: Any) -> Any:
    """The text of a file that holds a drawing. Any other source is left as it is."""
    if isinstance(source, str | os.PathLike) and not is_drawing(source):
        with suppress(OSError, ValueError):
            path = user_path(source)
            if path.is_file() and path.stat().st_size < _LONGEST_DRAWING:
                return text if is_drawing(text := path.read_text("utf-8-sig")) else source
    return source


def _cells_of(name: str, source: Any, box: tuple[int, ...], db: Any) -> tuple[dict[tuple[int, ...], bool], str]:
    """A pattern or an array has a place of its own. What is read from elsewhere goes in the middle of the box."""
    from pondlife.api.pattern import Pattern
    from pondlife.api.sources import ARRAYS, pattern
    from pondlife.automata import PLAIN_AUTOMATA

    plain = PLAIN_AUTOMATA[len(box)]
    cells = pattern(source, automaton=plain) if isinstance(source, ARRAYS) else pattern(source, db=db)
    if cells.automaton.name != plain or cells.highest_state > 1:
        raise PondlifeError(f"For a {len(box)}D box, {name} must be a two-state pattern of {plain}.")
    points = list(map(tuple, cells.cells().tolist()))
    if points and not isinstance(source, (Pattern, *ARRAYS)):
        points = centred(points, box)
    return dict.fromkeys(points, True), cells.parameters["rule"]
