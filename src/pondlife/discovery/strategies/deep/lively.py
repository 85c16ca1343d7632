"""Finds the plain rules that are most like Life: their soups hardly ever explode, yet are slow to die down.

Large, slow gliders form only in such rules, and too seldom for any reward to lead the steering to them.
"""

from bisect import insort
from collections.abc import Sequence
from random import Random

from pondlife.discovery.strategies.deep.regions import Region

_KEPT = 24
_MOST_EXPLOSIONS = 0.03  # of a rule's soups


class LivelyRules:
    def __init__(self, rules: Sequence[Region], random: Random) -> None:
        self._random = random
        self._untried = random.sample(rules, len(rules))
        self._best: list[tuple[float, Region]] = []

    def untried(self) -> Region | None:
        """A rule to be measured, half of the time while there are any."""
        return self._untried.pop() if self._untried and self._random.random() < 0.5 else None

    def measured(self, rule: Region, runs: int, explosions: int, generations: int) -> None:
        if explosions <= _MOST_EXPLOSIONS * runs:
            insort(self._best, (-generations / runs, rule))
            del self._best[_KEPT:]

    def choice(self) -> Region | None:
        return self._random.choice(self._best)[1] if self._best else None
