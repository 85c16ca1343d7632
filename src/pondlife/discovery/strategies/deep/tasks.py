"""The deep plan's piece of work: run small soups in one rule, and identify the gliders that they shed."""

from contextlib import suppress
from dataclasses import dataclass

from pondlife.automata.life.objects.tracer import rule_tracer
from pondlife.core.objects.orbits import TangledError
from pondlife.core.patterns import PointPattern
from pondlife.discovery.objects.identity import Identity, describe
from pondlife.discovery.strategies.deep import HUNTED
from pondlife.discovery.strategies.deep.kernels import MOST_CELLS, TRACED_GENERATIONS, SoupRunner
from pondlife.discovery.strategies.deep.soups import LARGEST_PARENT, SoupSource, fresh_source, parent_source
from pondlife.discovery.strategies.results import Find, Origin, Results, Tally
from pondlife.rules import Rule
from pondlife.system.arrays import Ints

_CLEARANCE = 6


def _stands_clear(cluster: Ints, cells: Ints) -> bool:
    near = (cells >= cluster.min(axis=0) - _CLEARANCE) & (cells <= cluster.max(axis=0) + _CLEARANCE)
    return bool(near.all(axis=1).sum() == len(cluster))


# What each signature has turned out to be in each rule; None for ships that merely fly side by side.
_identities: dict[tuple[int, Rule], Identity | None] = {}
_MOST_IDENTITIES = 50_000


@dataclass(frozen=True)
class HuntTask:
    rule: Rule
    seed: int  # of the first soup; below 2⁶², and the others count up from it
    parents: tuple[Identity, ...] = ()  # a glider to vary, and mates for it; none for fresh soups

    def __call__(self) -> Results:
        runner = SoupRunner(self.rule, self._source())
        soups, generations, candidates = runner.run(self.seed)
        results = Results(soups)
        results.count((str(self.rule), 0.0, HUNTED.name), Tally(soups, generations, 0, 0, self.seed))
        for signature, seed, generation, settling, sightings, cells in candidates:
            if identity := self._identify(signature, cells):
                # A cluster that had yet to settle, or had company, might fare otherwise in its soup; it is its own.
                in_soup = not settling and _stands_clear(cells, runner.cells(seed, generation))
                soup = runner.cells(seed, 0) if in_soup else cells
                origin = Origin(generation if in_soup else settling, {"seed": seed}, soup - soup.min(axis=0))
                results.sight(Find(identity, origin), sightings)
        return results

    def _source(self) -> SoupSource:
        cycles = [
            ([phase for phase in parent.phases() if len(phase) <= LARGEST_PARENT], parent.displacement)
            for parent in self.parents
        ]
        return parent_source(cycles) if cycles else fresh_source()

    def _identify(self, signature: int, cells: Ints) -> Identity | None:
        try:
            return _identities[signature, self.rule]
        except KeyError:
            if len(_identities) > _MOST_IDENTITIES:
                _identities.clear()
        tracer = rule_tracer(self.rule)
        orbit = tracer.follow(PointPattern.alive(cells), TRACED_GENERATIONS, MOST_CELLS).orbit
        influence, identity = orbit and tracer.examine(orbit), None
        with suppress(TangledError):
            identity = describe(influence) if influence and influence.independent_part() is None else None
        _identities[signature, self.rule] = identity
        return identity
