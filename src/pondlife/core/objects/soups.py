"""Runs a soup until it seems to have settled. This plain way works through any engine."""

import math
from dataclasses import replace

from pondlife.core.cells.forms import CellList
from pondlife.core.engine import open_engine
from pondlife.core.objects.open_space import stepwise_method
from pondlife.core.recipe import Recipe

#: The population is counted this often, which is a multiple of nearly every period that soups leave.
STRIDE = 12
STEADY_COUNTS = 5


class SoupRun:
    def __init__(self, recipe: Recipe) -> None:
        method = stepwise_method(recipe.automaton)
        self._engine = open_engine(recipe if recipe.method == method else replace(recipe, method=method))
        self.stride = math.lcm(STRIDE, self._engine.rule_cycle)

    @property
    def steps(self) -> int:
        return self._engine.steps

    @property
    def population(self) -> int:
        return self._engine.population

    @property
    def cells(self) -> CellList:
        """In row-major order."""
        return self._engine.capture().listed()

    def run_to(self, step: int) -> None:
        while self.steps < step:
            self._engine.advance(step - self.steps)

    def settle(self, last: int, largest: int) -> None:
        """Run whole strides until the population is steady or above `largest`, or else until step `last`."""
        steady = before = 0
        while self.steps < last and steady < STEADY_COUNTS and before <= largest:
            self.run_to(self.steps + self.stride - self.steps % self.stride)
            population = self.population
            steady, before = steady + 1 if population == before else 0, population
