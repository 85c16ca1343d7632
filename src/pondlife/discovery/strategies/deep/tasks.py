"""The deep plan's piece of work: run small soups in a region of rules, and identify what they come to."""

import threading
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from pondlife.automata.life.objects.tracer import rule_tracer
from pondlife.core.cells.forms import CellList
from pondlife.core.objects.orbits import TangledError
from pondlife.discovery.objects.growth.growers import find_growers
from pondlife.discovery.objects.identity import Identity, describe
from pondlife.discovery.strategies.cancelling import cancel_flag
from pondlife.discovery.strategies.deep import HUNTED
from pondlife.discovery.strategies.deep.growth import seems_to_grow
from pondlife.discovery.strategies.deep.kernels.branching import run_soups, soup_cells
from pondlife.discovery.strategies.deep.kernels.flotillas import MOST_CELLS
from pondlife.discovery.strategies.deep.kernels.groups import Group
from pondlife.discovery.strategies.deep.kernels.runs import (
    CALM_RUNS,
    CANDIDATES,
    GENERATIONS,
    LAST_RULE,
    LONGEST_RUN,
    RUNS,
    Aim,
    Candidate,
    Workspace,
    new_workspace,
)
from pondlife.discovery.strategies.deep.kernels.soups import Ingredients, Size, fresh_ingredients, parent_ingredients
from pondlife.discovery.strategies.deep.kernels.stepping import new_stepper
from pondlife.discovery.strategies.deep.regions import Region
from pondlife.discovery.strategies.results import Find, Origin, Results, Tally
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.rules import Rule
from pondlife.system.arrays import Ints

_LARGEST_PHASE = 200  # of a parent
_MOST_PROOFS = 6  # in a task, so that results keep coming. Where there are more, growers are not scarce.
_MOST_REMEMBERED = 200_000

_this_thread = threading.local()
# What each signature has turned out to be, in each range or listed rule; None for what is no single object.
_finds: dict[tuple[Hashable, int], Find | None] = {}


@dataclass
class HuntResults(Results):
    leads: list[Identity] = field(default_factory=list)  # objects of other kinds, which are not catalogued
    explosions: int = 0
    generations: int = 0
    proofs: int = 0  # of growers, each of which takes as long as several tasks


@dataclass(frozen=True)
class HuntTask:
    ranges: RuleSpace | None  # the search's rules, unless they are listed
    kinds: frozenset[str]  # to be catalogued
    region: Region
    aim: Aim
    seed: int  # of the first soup; below 2⁶², and the others count up from it
    group: Group = (0,)  # the symmetry of fresh soups
    size: Size = field(default_factory=Size)
    parents: tuple[Identity, ...] = ()  # an object to vary, and mates for it; none for fresh soups
    choices: tuple[Hashable, ...] = ()  # those of the steering that led to it

    def __call__(self) -> HuntResults:
        space, region, cancelled = _workspace(), self.region, cancel_flag()
        ingredients = self._ingredients()
        stepper = new_stepper(region.rule(0))
        run_soups(space, stepper, ingredients, self.aim, (region.live, region.undecided), self.seed)
        runs, calm_runs, generations, last_rule = space.totals[[RUNS, CALM_RUNS, GENERATIONS, LAST_RULE]].tolist()
        results = HuntResults(runs, explosions=runs - calm_runs, generations=generations)
        results.count((str(region.rule(last_rule)), 0.0, HUNTED.name), Tally(runs, generations, 0, 0, self.seed))
        if len(_finds) > _MOST_REMEMBERED:
            _finds.clear()
        for candidate in map(Candidate._make, space.candidates[: space.totals[CANDIDATES]].tolist()):
            # One run stands for many rules, so an object is credited to the first. Listed rules each have their own.
            key = self.ranges or region, candidate.signature
            if cancelled[0] or (results.proofs >= _MOST_PROOFS and key not in _finds):
                continue
            try:
                find = _finds[key]
            except KeyError:
                find = _finds[key] = self._examine(candidate, space, ingredients)
                results.proofs += bool(find and candidate.grows)
            if find and find.identity.kind in self.kinds:
                results.sight(find, candidate.sightings)
            elif find:
                results.leads.append(find.identity)
        return results

    def _ingredients(self) -> Ingredients:
        folded = self.region.has_mirrors
        if not self.parents:
            return fresh_ingredients(self.group, self.size, folded)
        cycles = [
            ([phase for phase in parent.phases() if len(phase) <= _LARGEST_PHASE], parent.displacement)
            for parent in self.parents
        ]
        return parent_ingredients(cycles, folded)

    def _examine(self, candidate: Candidate, space: Workspace, ingredients: Ingredients) -> Find | None:
        rule, cells = self.region.rule(candidate.live), space.cells[candidate.start : candidate.stop].copy()
        identity = self._grower(cells, rule, candidate.period) if candidate.grows else _single_object(cells, rule)
        if identity is None:
            return None
        seed, soup = self.seed + candidate.soup, np.empty((MOST_CELLS, 3), np.int64)
        # A run that lost cells on the way might fare otherwise in open space, so what was left is its soup.
        if candidate.generation >= 0 and (count := soup_cells(space, ingredients, seed, soup)):
            return Find(identity, Origin(candidate.generation, {"seed": seed}, soup[:count] - soup[:count].min(axis=0)))
        return Find(identity, Origin(0, {"seed": seed}, identity.cells))

    def _grower(self, cells: Ints, rule: Rule, period: int) -> Identity | None:
        if not seems_to_grow(cells, rule, period, self.aim.unbroken):
            return None
        found = find_growers(CellList.alive(cells), rule_tracer(rule), 200 + 8 * period, period=period)
        return found[0] if found else None


def _workspace() -> Workspace:
    if not hasattr(_this_thread, "space"):
        _this_thread.space = new_workspace()
    space: Workspace = _this_thread.space
    return space


def _single_object(cells: Ints, rule: Rule) -> Identity | None:
    tracer = rule_tracer(rule)
    fate = tracer.follow(CellList.alive(cells), LONGEST_RUN, MOST_CELLS)
    with suppress(TangledError):
        if fate.orbit and not fate.generation and (seen := tracer.examine(fate.orbit)).independent_part() is None:
            return describe(seen)
    return None
