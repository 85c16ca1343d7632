"""What a piece of search work sends back. Results add up, so the catalogue can commit many at once."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pondlife.core.cells.forms import CellList
from pondlife.discovery.objects.identity import Identity
from pondlife.system.arrays import Ints


class Tally(NamedTuple):
    """The trials of one rule and density that met one verdict."""

    trials: int
    generations: int
    population: float  # summed over the trials, as are its squares
    squares: float
    seed: int  # of the first

    def plus(self, later: "Tally") -> "Tally":
        trials, generations = self.trials + later.trials, self.generations + later.generations
        return Tally(trials, generations, self.population + later.population, self.squares + later.squares, self.seed)


@dataclass(frozen=True)
class Survivor:
    """A trial that survived the last stage."""

    rule: str
    density: float
    seed: int
    verdict: str
    generation: int
    population: int


class Origin(NamedTuple):
    """Where a find came from: an opening that holds it at `generation`.

    The opening is `cells` in empty space or, without them, what the plan's `soup` makes of `details`.
    """

    generation: int
    details: dict[str, Any]  # whatever the strategy wants remembered, as for JSON
    cells: Ints | CellList | None = None


class Find(NamedTuple):
    identity: Identity
    origin: Origin


class Proof(NamedTuple):
    """How far a search that can come to a conclusion has got. It stands alone, so a later one replaces it."""

    settled: float  # from 0, and 1 just when nothing is left to do
    state: dict[str, Any]  # all that the strategy needs to go on or to conclude, as for JSON


@dataclass
class Results:
    trials: int = 0
    seconds: float = 0  # that the task took
    tallies: dict[tuple[str, float, str], Tally] = field(default_factory=dict)  # by rule, density and verdict
    survivors: list[Survivor] = field(default_factory=list)
    finds: dict[tuple[str, str], Find] = field(default_factory=dict)  # the first of each code in each rule
    sightings: Counter[tuple[str, str]] = field(default_factory=Counter)  # by code and rule
    proof: Proof | None = None  # as it stands after them

    def count(self, key: tuple[str, float, str], tally: Tally) -> None:
        self.tallies[key] = self.tallies[key].plus(tally) if key in self.tallies else tally

    def sight(self, find: Find, times: int) -> None:
        key = find.identity.code, find.identity.rule
        self.finds.setdefault(key, find)
        self.sightings[key] += times

    def extend(self, later: "Results") -> None:
        self.trials += later.trials
        self.proof = later.proof or self.proof
        for key, tally in later.tallies.items():
            self.count(key, tally)
        self.survivors += later.survivors
        for pair, find in later.finds.items():
            self.finds.setdefault(pair, find)
        self.sightings.update(later.sightings)
