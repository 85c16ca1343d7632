"""Gives a variable to each site of each generation: one for all that symmetry makes equal, none where nothing lives."""

import math
from collections.abc import Sequence

import numpy as np

from pondlife.core.objects.open_space import open_space
from pondlife.core.space import Point
from pondlife.discovery.strategies.cancelling import check_cancelled
from pondlife.discovery.strategies.solving.encoding.formula import FALSE, TRUE
from pondlife.discovery.strategies.solving.question import Question
from pondlife.discovery.strategies.solving.symmetries import Motion, turn_in_box
from pondlife.rules import Rule
from pondlife.rules.rule import TwoStateRule
from pondlife.system.arrays import Array, Ints


class Sites:
    """Flat arrays run over [generation, x, y[, z]]. Variables count up from the front, where a glider is hardest."""

    def __init__(self, question: Question) -> None:
        self.question, self.shape = question, (question.period, *question.box)
        places = np.indices(self.shape).reshape(len(self.shape), -1).T
        self.times, self.points = places[:, 0], places[:, 1:]
        #: The axes along which a solution can be moved and keep its symmetry.
        self.free_axes = [
            axis for axis in range(len(question.box)) if all(it.turn[axis][axis] == 1 for it in question.motions)
        ]
        #: The way that it flies. What stays has a front too, if it is free to be moved up to one.
        self.heading = np.array(question.move)
        if not any(question.move) and self.free_axes and not question.is_pinned:
            self.heading[max(self.free_axes[::-1], key=question.box.__getitem__)] = 1
        self._orbits = self._find_orbits()
        possible = self._light_cone()
        off_centre = np.abs(2 * self.points - question.box + 1)
        across = (off_centre[:, self.heading == 0] ** 2).sum(axis=1)
        order = np.lexsort((across, -self.times % question.period, -self.points @ self.heading))
        leaders = order[np.sort(np.unique(self._orbits[order], return_index=True)[1])]
        #: A site of each variable, in order.
        self.leaders: Ints = leaders[possible[leaders]]
        numbers = np.full(len(order) + 1, FALSE)
        numbers[self._orbits[self.leaders]] = self.variables = np.arange(len(self.leaders)) + TRUE + 1
        self.literals: Ints = numbers[self._orbits]

    def index(self, times: Ints, points: Ints) -> Ints:
        """The flat index of each site; -1 for those outside the box."""
        inside = ((points >= 0) & (points < self.question.box)).all(axis=1)
        return np.where(inside, np.ravel_multi_index((times, *points.T), self.shape, mode="clip"), -1)

    def images(self, motion: Motion) -> Ints:
        question = self.question
        laps, times = np.divmod(self.times + motion.lag, question.period)
        points = turn_in_box(self.points, motion.turn, question.box) + motion.shift - np.outer(laps, question.move)
        return self.index(times, points)

    def fixed(self, cells: Sequence[Point]) -> Ints:
        places = np.array(cells, np.int64).reshape(-1, len(self.shape))
        return self.index(places[:, -1], places[:, :-1])

    def at(self, generation: int, points: Ints) -> Ints:
        """The literals of any points in generations 0 to the period."""
        question = self.question
        if generation == question.period and question.target:
            target = set(question.target)
            return np.array([TRUE if point in target else FALSE for point in map(tuple, points.tolist())])
        laps, phase = divmod(generation, question.period)
        index = self.index(np.full(len(points), phase), points - laps * np.array(question.move))
        return np.where(index < 0, FALSE, self.literals[index])

    def admits(self, phases: Sequence[Ints]) -> bool:
        """Whether the generations lie in the box, with its symmetry and fixed cells."""
        live = np.concatenate([self.index(np.full(len(cells), time), cells) for time, cells in enumerate(phases)])
        literals = self.literals[live]
        whole_orbits = np.isin(self.literals, literals).sum() == len(live)
        fixed = np.isin(self.fixed(self.question.alive), live).all()
        return bool(live.min() >= 0 and FALSE not in literals and whole_orbits and fixed)

    def rule_at(self, generation: int) -> TwoStateRule:
        """The largest that may take this generation to the next."""
        return self.question.rules.hull[1].shown(open_space(len(self.question.box)), generation)

    def _find_orbits(self) -> Ints:
        """The least index that each site is equal to; -1 if a glide takes it out of the box."""
        images = [self.images(motion) for motion in self.question.motions]
        least: Ints = np.r_[np.arange(len(self.times)), -1]
        while True:
            before = least.copy()
            for image in images:
                least[:-1] = np.minimum(least[:-1], least[image])
            if np.array_equal(before, least):
                return least[:-1]

    def _light_cone(self) -> Array:
        """Which sites can be alive: those that enough such sites of the generation before can reach."""
        question, box, count = self.question, self.question.box, math.prod(self.question.box)
        possible = self._orbits >= 0
        possible[self.fixed(question.dead)] = False
        # Generation 0 follows the last as seen from the moved box, and no site further than a step out is in reach.
        shifts = [question.move, *[(0,) * len(box)] * (question.period - 1)]
        rules = [self.rule_at(generation) for generation in range(question.period)]
        fewest = {rule: _fewest_neighbours(rule) for rule in set(rules)}
        while True:
            check_cancelled()
            before = possible.sum()
            possible &= ~np.isin(self._orbits, self._orbits[~possible])
            grid = possible.reshape(self.shape)
            for time in range(bool(question.target), question.period):
                rule, earlier = rules[time - 1], np.pad(grid[time - 1], 2)
                around = sum(_window(earlier, offset).astype(np.int8) for offset in rule.offsets)
                birth, survival = fewest[rule]
                reached = (around >= birth) | (_window(earlier, (0,) * len(box)) & (around >= survival))
                places = np.clip(self.points[:count] + shifts[time] + 2, 0, np.array(box) + 3)
                grid[time] &= np.pad(reached, 1)[tuple(places.T)].reshape(box)
            if possible.sum() == before:
                return possible


def _window(padded: Array, offset: Point) -> Array:
    return padded[tuple(slice(1 + step, side - 1 + step) for step, side in zip(offset, padded.shape, strict=True))]


def _fewest_neighbours(rule: TwoStateRule) -> tuple[int, int]:
    """That any birth needs, and any survival."""
    size = len(rule.offsets)
    patterns = [2**count - 1 for count in range(size + 1)] if isinstance(rule, Rule) else range(2**size)
    sights = [[bits >> at & 1 for at in range(size)] for bits in patterns]
    birth, survival = (min((sum(it) for it in sights if rule.next_state(own, it)), default=size + 1) for own in (0, 1))
    return birth, survival
