"""Chooses the deep plan's next piece of work, steering effort toward what keeps giving new and prized objects."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from random import Random
from typing import Any, TypeVar

import numpy as np

from pondlife.discovery.objects.identity import GLIDER, GUN, OSCILLATOR, STILL, STRETCHER, Identity
from pondlife.discovery.strategies.deep.kernels.box import SIDE
from pondlife.discovery.strategies.deep.kernels.groups import (
    TURNS,
    Group,
    all_groups,
    distinct,
    groups_fixing,
    mirrors_of,
)
from pondlife.discovery.strategies.deep.kernels.runs import ALONE, STAYING, TRAILING, Aim
from pondlife.discovery.strategies.deep.kernels.soups import Size
from pondlife.discovery.strategies.deep.lively import LivelyRules
from pondlife.discovery.strategies.deep.regions import FEW_COUNTS, Region, Regions
from pondlife.discovery.strategies.deep.stock import Stock
from pondlife.discovery.strategies.deep.tasks import HuntResults, HuntTask
from pondlife.discovery.strategies.results import Results
from pondlife.discovery.strategies.rule_space import RuleSpace

Option = TypeVar("Option")

_WORK = 2_500_000  # planes stepped in a task: some 25 ms
_TASKS_PER_PROOF = 3  # as they compare in time
_RIVALS = 4  # each choice is the best of this many drawn at random, so it costs the same however much is known
_HEAVIEST_AT_LIGHT_SPEED = 40  # such ships come in endless variety
_HEADINGS = (1, 0, 0), (1, 1, 0), (1, 1, 1)
_SIZES = [Size(*ends) for ends in product([(2, 4), (2, 6)], [(2, 5), (4, 7), (4, 7), (6, 9)], [(10, 40), (30, 70)])]
_WIDE_SIZES = [Size((2, 3), (6, 9), (30, 70)), Size((2, 4), (5, 8), (30, 70)), Size((3, 6), (4, 7), (30, 70))]
_MEASURING = Aim(ALONE, 90, 1, _WORK // 8, partings=0)
_MEMORY = 0.97  # each task leaves this much of what a choice earned before, since every source runs dry


class Steering:
    def __init__(self, rules: RuleSpace, kinds: Sequence[str], seed: str, known: Iterable[Identity]) -> None:
        self._kinds, self._random = kinds, Random(seed)
        self._ranges = None if rules.listed else rules
        self._regions = Regions(rules, self._random)
        self._stock = Stock()
        self._tasks: defaultdict[Hashable, float] = defaultdict(float)  # spent on each choice
        self._rewards: defaultdict[Hashable, float] = defaultdict(float)
        self._choices: list[Hashable] = []
        self._proofs = 0.0  # lately, in each task that takes growers of any speed
        self._flying = distinct([group for heading in _HEADINGS for group in groups_fixing(heading)])
        # Most gliders have one mirror, or four or eight symmetries about the axis that they fly along.
        self._usual = [group for group in self._flying if any(mirrors_of(group)) or len(group) == 4]
        self._pinwheel = next(group for group in self._usual if all(np.linalg.det(TURNS[list(group)]) > 0))
        self._lively = LivelyRules(self._regions.plain(), self._random)
        self._resting = distinct(all_groups())
        # Emissions along the axes stay apart and in view, and these groups cost a quarter or an eighth.
        self._firing = [group for group in self._resting if sum(mirrors_of(group)) > 1]
        self._trailing = [group for group in self._flying if any(mirrors_of(group))]
        for found in known:
            if self._regions.home(found):
                self._stock.admit(found)

    def __iter__(self) -> Iterator[HuntTask]:
        return iter(self._next_task, None)

    def learn(self, task: HuntTask, results: Results) -> None:
        assert isinstance(results, HuntResults)
        reward = sum(self._stock.admit(find.identity) for find in results.finds.values())
        for lead in results.leads:
            self._stock.admit(lead)
        if task.aim == _MEASURING:
            self._lively.measured(task.region, results.trials, results.explosions, results.generations)
        if task.aim.walls != ALONE and task.aim.heaviest_at_light_speed:
            self._proofs += (results.proofs - self._proofs) / 8
        for choice in task.choices:
            self._tasks[choice] = _MEMORY * self._tasks[choice] + 1 + _TASKS_PER_PROOF * results.proofs
            self._rewards[choice] = _MEMORY * self._rewards[choice] + reward

    def _next_task(self) -> HuntTask:
        kind, self._choices = self._random.choice(self._kinds), []
        plan = {GLIDER: self._for_gliders, OSCILLATOR: self._for_resting, STILL: self._for_resting}
        return replace(plan.get(kind, self._for_growers)(kind), choices=tuple(self._choices))

    def _for_gliders(self, kind: str) -> HuntTask:
        random, way = self._random, self._random.random()
        aim = Aim(ALONE, random.choice((25, 35, 70)), 60, _WORK, heaviest_at_light_speed=_HEAVIEST_AT_LIGHT_SPEED)
        if way < 0.25 and (parent := self._parent(GLIDER)):
            return self._varied(parent, aim)
        # Rules with few counts are the most like Life, and the most studied. They get far more than their share.
        if way > 0.62 and (task := self._for_lively_rules()):
            return task
        if way < 0.47 or not self._stock.simplest:
            return self._fresh(kind, self._region(kind), aim, self._flying)
        simple = random.choice(self._stock.simplest)
        aim = aim._replace(most_counts=FEW_COUNTS, runs=1000, thorough=True)
        if way < 0.52:
            return self._varied(simple, aim)
        region = self._regions.around(self._home(simple))
        return self._fresh("few counts", region, aim._replace(most_counts=FEW_COUNTS - (way > 0.57)), self._usual, 1)

    def _for_lively_rules(self) -> HuntTask | None:
        random, aim = self._random, Aim(ALONE, 90, 60, _WORK, heaviest_at_light_speed=_HEAVIEST_AT_LIGHT_SPEED)
        if rule := self._lively.untried():
            return self._task(rule, _MEASURING, group=self._pinwheel, size=_WIDE_SIZES[0])
        if not (rule := self._lively.choice()):
            return None
        if random.random() < 0.15:
            natives = [one for one in self._stock.simplest if rule.overlaps(self._home(one))]
            if natives:
                return self._task(rule, aim, parents=tuple(random.choices(natives, k=2)))
        # The largest gliders are mostly pinwheels.
        group = self._pinwheel if random.random() < 0.4 else random.choice(self._usual)
        return self._task(rule, aim, group=group, size=random.choice(_WIDE_SIZES))

    def _for_resting(self, kind: str) -> HuntTask:
        # The shortest periods would crowd out all others.
        periods = (1, 1) if kind == STILL else (self._random.choice((2, 5, 10, 20, 40)), 1 << 20)
        aim = Aim(ALONE, 40, 200, _WORK, periods=periods, flies=False)
        if self._random.random() < 0.2 and (parent := self._parent(kind)):
            return self._varied(parent, aim)
        return self._fresh(kind, self._region(kind), aim, self._resting)

    def _for_growers(self, kind: str) -> HuntTask:
        random, way = self._random, self._random.random()
        stays = kind == GUN or (kind == STRETCHER and random.random() < 0.5)
        groups = self._firing if stays else self._trailing
        aim = Aim(
            STAYING if stays else TRAILING,
            random.choice((40, 70, 110)),
            random.choice((50, 400)),
            _WORK,
            reach=random.choice((15, 15, 20, SIDE)),
            unbroken=kind == STRETCHER,
            heaviest_at_light_speed=_HEAVIEST_AT_LIGHT_SPEED,
        )
        # Proofs take most of the time where anything will do, so those tasks are the fewer the more they prove.
        if kind == STRETCHER or way * (2 + _TASKS_PER_PROOF * self._proofs) < 1:
            return self._fresh(kind, self._region(kind), aim, groups)
        # What gives off slow gliders lives where they fly, so the hunt keeps a stock of those that come most easily.
        gliders = self._stock.slow_gliders
        if random.random() < 0.1 or not gliders:
            scouting = Aim(ALONE, 40, 50, _WORK // 2)
            return self._fresh(GLIDER, random.choice(self._regions.whole), scouting, self._trailing)
        glider = self._best(gliders, lambda one: (kind, one.code), lambda one: 1 / one.population, 2 * _RIVALS)
        return self._fresh(kind, self._home(glider), aim._replace(heaviest_at_light_speed=0), groups)

    def _fresh(self, way: str, region: Region, aim: Aim, groups: Sequence[Group], rivals: int = 2) -> HuntTask:
        group = self._best(groups, lambda group: (way, group), rivals=rivals)
        size = self._best(_SIZES, lambda size: (way, size), rivals=rivals)
        return self._task(region, aim, group=group, size=size)

    def _varied(self, parent: Identity, aim: Aim) -> HuntTask:
        region, random = self._home(parent), self._random
        relatives = random.choices(self._stock.like(parent), k=2 * _RIVALS)
        mates = [one for one in relatives if (home := self._regions.home(one)) and region.overlaps(home)][:2]
        region = self._regions.loosened(region) if random.random() < 0.3 else region
        return self._task(region, aim, parents=(parent, *mates))

    def _task(self, region: Region, aim: Aim, **soups: Any) -> HuntTask:
        return HuntTask(self._ranges, frozenset(self._kinds), region, aim, self._random.getrandbits(61), **soups)

    def _parent(self, kind: str) -> Identity | None:
        if not (classes := self._stock.classes[kind]):
            return None
        # Light ones first: heavy ones mostly beget still heavier ones with the same engine.
        members = self._stock.members[self._best(classes, lambda name: name, rivals=3)]
        return self._best(members, lambda one: one.code, lambda one: 1 / one.population)

    def _home(self, found: Identity) -> Region:
        home = self._regions.home(found)
        assert home  # the stock holds only what works in these rules
        return home

    def _region(self, way: str) -> Region:
        return self._best(self._regions.whole, lambda region: (way, region))

    def _best(
        self,
        options: Sequence[Option],
        name: Callable[[Option], Hashable],
        weight: Callable[[Option], float] = lambda option: 1,
        rivals: int = _RIVALS,
    ) -> Option:
        """The most promising of a few, which is then credited with what the task finds."""

        def promise(option: Option) -> float:
            return weight(option) * (self._rewards.get(name(option), 0) + 0.5) / (self._tasks.get(name(option), 0) + 1)

        chosen = max(self._random.choices(options, k=rivals), key=promise)
        self._choices.append(name(chosen))
        return chosen
