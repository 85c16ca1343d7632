"""Many trials over chosen or random settings, as a table."""

import csv
import math
import os
import zlib
from collections import deque
from collections.abc import Generator, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, fields
from io import StringIO
from itertools import islice, product
from typing import Any, Self

import numpy as np

from pondlife.core.automaton import Automaton, Keywords
from pondlife.core.cells.forms import CellGrid
from pondlife.core.keywords import read_keywords
from pondlife.core.parameters import LARGEST_SEED
from pondlife.core.recipe import Recipe
from pondlife.core.runs.run import MOST_STEPS
from pondlife.core.space import times
from pondlife.discovery.behaviour.measures import VERDICTS, WATCHED_STEPS, Measures
from pondlife.discovery.behaviour.trials import STEPS, Trial, random_soups, run_trial, soup_recipe
from pondlife.discovery.tabular.listing import Line, Listing, Row, Sketch
from pondlife.discovery.tabular.table import Table
from pondlife.formats.replays import share
from pondlife.system.errors import PondlifeError
from pondlife.system.files import replacing
from pondlife.system.numbers import whole_number
from pondlife.system.threads import thread_count
from pondlife.system.words import counted

MOST_TRIALS = 1_000_000
_USUAL_SAMPLES = 100
_GLIMPSE_SIDES = {2: 40, 3: 16}  # by dimensions


class SoupRow(Row):
    """A dict that also keeps, compressed, how the middle of its soup looked at the end."""

    __slots__ = ("_glimpse", "_legend", "_shape")

    def showing(self, trial: Trial) -> Self:
        side = _GLIMPSE_SIDES[trial.picture.ndim]
        middle = trial.picture[tuple(slice(max(0, (n - side) // 2), (n + side) // 2) for n in trial.picture.shape)]
        self._glimpse, self._shape = zlib.compress(middle.tobytes(), 1), middle.shape
        self._legend = trial.recipe.automaton.legend
        return self

    def line(self) -> Line:
        return Line(dict(self), self._sketches, (*(each.name for each in fields(Measures)), "share"))

    def _sketches(self) -> list[Sketch]:
        kinds = np.frombuffer(zlib.decompress(self._glimpse), np.uint8).reshape(self._shape)
        return [Sketch(CellGrid(kinds.copy(), (0,) * kinds.ndim).listed(), [kind.colour for kind in self._legend])]


class Survey(Table[Row]):
    """A row for each soup: its settings, verdict, measures and share code. `pandas.DataFrame` takes it as it is."""

    @property
    def counts(self) -> dict[str, int]:
        """How many soups got each verdict."""
        return {verdict: sum(row["verdict"] == verdict for row in self) for verdict in VERDICTS}

    def liveliest(self, count: int = 10) -> Table[Row]:
        lively = (row for row in self if row["verdict"] == "lively")
        return Table(sorted(lively, key=lambda row: -row["liveliness"])[:count])

    def listing(self, limit: int | None) -> Listing:
        return super().listing(limit)._replace(caption=f"{self._summary()}.")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table as CSV."""
        table = csv.DictWriter(text := StringIO(), self[0] if self else (), lineterminator="\n")
        table.writeheader()
        table.writerows(self)
        with replacing(path) as file:
            file.write(text.getvalue().encode())

    def _summary(self) -> str:
        verdicts = ", ".join(f"{count:,} {verdict}" for verdict, count in self.counts.items())
        return f"Survey of {counted(len(self), 'soup')}: {verdicts}"

    def __repr__(self) -> str:
        return f"<{self._summary()}>"


class SurveyPlan:
    """Which soups to run. Making one checks all that the user gave, so that a survey does not fail part-way."""

    def __init__(
        self,
        automaton: Automaton,
        fixed: Keywords,
        vary: Mapping[str, Any],
        samples: int | None = None,
        soups: int = 1,
        steps: int = STEPS,
        seed: int = 0,
    ) -> None:
        self.automaton, self.fixed = automaton, read_keywords(automaton, fixed)
        self.vary = {name: _values(name, values) for name, values in vary.items()}
        if twice := self.fixed.keys() & self.vary.keys():
            raise PondlifeError(f"{min(twice)} is both set and varied. Choose one.")
        if "cells" in self.fixed | self.vary:
            raise PondlifeError("A survey runs soups, so it takes no cells.")
        if samples is None and not vary and "preset" not in self.fixed:
            samples = _USUAL_SAMPLES
        self.samples = None if samples is None else whole_number("samples", samples, 1, MOST_TRIALS)
        self.soups = whole_number("soups", soups, 1, MOST_TRIALS)
        self.steps = whole_number("steps", steps, WATCHED_STEPS, MOST_STEPS)
        self.seed = whole_number("The survey's seed", seed, 0, LARGEST_SEED)
        self.total = math.prod(map(len, self.vary.values())) * (self.samples or 1) * self.soups
        if self.total > MOST_TRIALS:
            raise PondlifeError(f"That is {self.total:,} soups, and a survey runs at most {MOST_TRIALS:,}.")
        for chosen in [{}, *({name: value} for name, values in self.vary.items() for value in values)]:
            soup_recipe(automaton, {**self.fixed, **chosen})

    def recipes(self) -> Generator[Recipe]:
        """For each sample, every combination of the varied values, each with the same soups."""
        starts: Iterable[Keywords] = [{"soup_seed": self.seed}]
        if self.samples:
            starts = islice(random_soups(self.automaton, self.automaton.defaults, self.seed), self.samples)
        for start in starts:
            for values, soup in product(product(*self.vary.values()), range(self.soups)):
                varied = read_keywords(self.automaton, dict(zip(self.vary, values, strict=True)))
                chosen = {**start, **self.fixed, **varied}
                first = whole_number("soup_seed", chosen["soup_seed"], 0, LARGEST_SEED)
                yield soup_recipe(self.automaton, chosen | {"soup_seed": (first + soup) & LARGEST_SEED})

    def rows(self) -> Generator[Row]:
        """In order, and the same on any number of threads."""
        threads = thread_count()
        waiting: deque[Future[Trial]] = deque()
        pool = ThreadPoolExecutor(threads, "pondlife-survey")
        try:
            for recipe in self.recipes():
                waiting.append(pool.submit(run_trial, recipe, self.steps))
                if len(waiting) > 2 * threads:
                    yield self._row(waiting.popleft().result())
            for future in waiting:
                yield self._row(future.result())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _row(self, trial: Trial) -> Row:
        recipe, measures = trial.recipe, trial.measures
        opening = {"density": recipe.opening.density, "soup_seed": recipe.opening.soup_seed}
        others = {"size": times(recipe.space.size), "topology": ",".join(dict.fromkeys(recipe.space.edges))}
        others |= {"preset": recipe.title, "layout": recipe.opening.layout, "soup_size": times(recipe.soup_box.size)}
        figures = {"liveliness": measures.liveliness, **asdict(measures)}
        row = {
            **{name: value for name, value in others.items() if name in self.vary},
            **recipe.settings,
            **opening,
            "verdict": measures.verdict,
            **{name: round(value, 4) for name, value in figures.items()},
            "share": share.encode(recipe),
        }
        return SoupRow(row).showing(trial)


def _values(name: str, given: Any) -> Sequence[Any]:
    listed = np.iterable(given) and not isinstance(given, str)
    values = list(islice(given, MOST_TRIALS + 1)) if listed else []
    if not values:
        raise PondlifeError(f"To vary {name}, give a list of its values.")
    return values
