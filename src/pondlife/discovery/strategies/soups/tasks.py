"""The soup search's piece of work: run some soups, and count what they leave."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from time import thread_time

from pondlife.core.objects.tracer import tracer_for
from pondlife.core.parameters import LARGEST_SEED
from pondlife.discovery.objects.identity import GROWERS
from pondlife.discovery.strategies.cancelling import cancel_flag
from pondlife.discovery.strategies.results import Find, Origin, Results, Tally
from pondlife.discovery.strategies.soups.ash import AshCounter
from pondlife.discovery.strategies.soups.source import SoupSource

_SECONDS_PER_TASK = 0.05
_MOST_SOUPS_PER_TASK = 1000


@dataclass(frozen=True)
class SoupTask:
    source: SoupSource
    generations: int
    kinds: tuple[str, ...]  # empty for all
    first_seed: int
    soups: int

    def __call__(self) -> Results:
        began, results, model, cancelled = thread_time(), Results(self.soups), self.source.model, cancel_flag()
        tracer = tracer_for(model.automaton, model.settings)
        growers = model.automaton.soups.growers and bool({*(self.kinds or GROWERS)} & {*GROWERS})
        counter = AshCounter(tracer, model.space, self.generations, growers)
        finds: dict[str, Find] = {}
        counts: Counter[str] = Counter()
        for number in range(self.soups):
            if cancelled[0]:
                break
            seed = (self.first_seed + number) & LARGEST_SEED
            verdict, generation, population, objects = counter.count(tracer.open_soup(self.source.recipe(seed)))
            key = model.settings.get("rule", ""), model.opening.density, verdict
            results.count(key, Tally(1, generation, population, population**2, seed))
            for identity in objects:
                counts[identity.code] += 1
                if identity.code not in finds:
                    finds[identity.code] = Find(identity, Origin(generation, {"seed": seed}))
        for code, find in finds.items():
            if not self.kinds or find.identity.kind in self.kinds:
                results.sight(find, counts[code])
        results.seconds = thread_time() - began
        return results


@dataclass
class Batches:
    """Cuts the soups into tasks of a convenient length. The results do not depend on where."""

    source: SoupSource
    generations: int
    kinds: tuple[str, ...]
    seed: int  # of the next soup
    left: float
    size: int = 1

    def __iter__(self) -> Iterator[SoupTask]:
        while self.left > 0:
            soups = int(min(self.size, self.left))
            self.seed, self.left = self.seed + soups, self.left - soups
            yield SoupTask(self.source, self.generations, self.kinds, self.seed - soups, soups)

    def learn(self, task: SoupTask, results: Results) -> None:
        fitting = task.soups * _SECONDS_PER_TASK / max(results.seconds, 1e-6)
        self.size = max(1, round(min(fitting, 2 * self.size, _MOST_SOUPS_PER_TASK)))
