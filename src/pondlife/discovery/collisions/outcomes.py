"""Tries every meeting of two objects, and sorts them by what they end as."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.objects.orbits import Orbit
from pondlife.discovery.collisions.endings import Ending, Settler
from pondlife.discovery.collisions.meetings import Meetings, find_meetings
from pondlife.discovery.objects.growth.frames import Frame, shift_keys
from pondlife.discovery.objects.identity import GROWERS, MOST_CELLS, NONE, Identity, largest_phase
from pondlife.discovery.tabular.listing import Line, Listing, Sketch
from pondlife.discovery.tabular.table import Table, Tabular
from pondlife.formats.replays import share
from pondlife.system.errors import PondlifeError
from pondlife.system.threads import thread_count

EATER, REFLECTION, SYNTHESIS = "eater", "reflection", "synthesis"

_AT_ONCE = 1500
_RUN_UP = 6  # sites between the objects of an example, beyond those at which they meet
_MISS = "miss"
_PRODUCTS_DRAWN = 4


@dataclass(frozen=True, kw_only=True)
class Outcome(Tabular):
    """The collisions that end as the same objects."""

    count: int
    products: tuple[str, ...]  # a code for each object, sorted
    settled: bool  # if not, these collisions exploded or outlasted the limit, and there are no products
    remarks: tuple[str, ...]  # "eater", "reflection", "synthesis"; the example shows the first
    generation: int  # by which the example has become its products
    objects: tuple[Identity, ...] = field(repr=False, compare=False)  # the products, in their order
    drawing: CellList = field(repr=False, compare=False)  # the example, shortly before its objects meet
    laws: Identity = field(repr=False, compare=False)  # an object that runs under the same settings

    @property
    def share(self) -> str:
        """A share code that opens the example."""
        return share.encode(self.laws.recipe(self.drawing, "A collision"))

    def to_dict(self) -> dict[str, Any]:
        facts = {name: getattr(self, name) for name in ("count", "products", "settled", "remarks", "generation")}
        return facts | {"names": [each.name for each in self.objects], "share": self.share}

    def line(self) -> Line:
        row = {"count": self.count, "outcome": self._spelt(each.name or each.code for each in self.objects)}
        row |= {"remarks": ", ".join(self.remarks), "generation": self.generation if self.settled else None}
        programs = {"settled": self.settled, "products": " ".join(self.products), "share": self.share}
        return Line(row | programs, self._sketches, tuple(programs))

    def listing(self, limit: int | None) -> Listing:
        return Listing([self.line()], 1)

    def _sketches(self) -> list[Sketch]:
        """The example, and then its products."""
        products = islice({each.code: each for each in self.objects}.values(), _PRODUCTS_DRAWN)
        return [self.laws.sketch(self.drawing), *(each.sketch() for each in products)]

    def _spelt(self, names: Iterable[str]) -> str:
        what = ", ".join(f"{count} × {name}" if count > 1 else name for name, count in Counter(names).items())
        return what or ("nothing" if self.settled else "unsettled")

    def __str__(self) -> str:
        what = self._spelt(f"{each.name} ({each.code})" if each.name else each.code for each in self.objects)
        remarks = f"  [{', '.join(self.remarks)}]" if self.remarks else ""
        return f"{self.count:>7,}  {what}{remarks}"


class _Collision(NamedTuple):
    meetings: Meetings
    number: int
    ending: Ending | None
    effect: str


def collide_objects(first: Identity, second: Identity, generations: int, known: Container[str] = ()) -> Table[Outcome]:
    """Commonest first. Making one object alone is a synthesis if it has a name, or its code is `known`."""
    for which, each in (("first", first), ("second", second)):
        if each.kind in (NONE, *GROWERS):
            raise PondlifeError(f"Only still lifes, oscillators and gliders collide. The {which} is not one. {each}")
    if not any(first.displacement + second.displacement):
        raise PondlifeError("Neither object moves, so they never meet. Give at least one glider.")
    tracer, pair = first.tracer, (first, second)
    orbits = [orbit for each in pair if (orbit := tracer.follow(each.drawing, each.period, MOST_CELLS).orbit)]
    settler = Settler(tracer, generations, largest_phase(first.population + second.population))
    waiting = ((each, index) for each in find_meetings(orbits[0], orbits[1], tracer) for index in range(len(each)))
    alike: dict[tuple[str, ...] | None, tuple[Counter[str], dict[str, _Collision]]] = {}
    for collision in _collisions(waiting, settler, pair):
        products = collision.ending and tuple(sorted(each.code for each in collision.ending.objects))
        counts, examples = alike.setdefault(products, (Counter(), {}))
        counts[collision.effect] += 1
        examples.setdefault(collision.effect, collision)
    outcomes = [_outcome(counts.total(), examples, pair, known) for counts, examples in alike.values()]
    return Table(sorted(outcomes, key=lambda each: (-each.count, not each.settled, each.products)))


def _collisions(
    waiting: Iterator[tuple[Meetings, int]], settler: Settler, pair: tuple[Identity, Identity]
) -> Iterator[_Collision]:
    """In order, without those meetings after which both fly on as before."""
    threads = thread_count()
    batches = iter(lambda: list(islice(waiting, _AT_ONCE)), [])
    with ThreadPoolExecutor(threads, "pondlife-collide") as pool:
        while some := list(islice(batches, threads)):
            for collisions in pool.map(partial(_run, settler, pair), some):
                yield from (each for each in collisions if each.effect != _MISS)


def _run(settler: Settler, pair: tuple[Identity, Identity], batch: list[tuple[Meetings, int]]) -> list[_Collision]:
    endings = settler.endings([meetings.cells(index) for meetings, index in batch])
    return [
        _Collision(meetings, index, ending, _effect(meetings, index, ending, pair) if ending else "")
        for (meetings, index), ending in zip(batch, endings, strict=True)
    ]


def _effect(meetings: Meetings, index: int, ending: Ending, pair: tuple[Identity, Identity]) -> str:
    """An eater is left as if nothing had happened. So is a reflector, if anything is left of it."""
    codes = [each.code for each in pair]
    if not ending.objects:
        return ""
    own, others = map(_keys, meetings.parts(index, ending.generation))
    cells = _keys(ending.cells)
    if cells in (own, others):
        return EATER
    if cells == own | others:
        return _MISS
    incoming = [_velocity(meetings.first), _velocity(meetings.second)]
    turned = [
        each.code
        for each, velocity in zip(ending.objects, ending.velocities, strict=True)
        if each.code in codes and any(velocity) and velocity not in incoming
    ]
    if len(turned) != 1 or len(ending.objects) > 2:
        return ""
    is_intact = (own <= cells and codes[1] in turned) or (others <= cells and codes[0] in turned)
    return REFLECTION if is_intact or len(ending.objects) == 1 else ""


def _keys(cells: CellList) -> set[int]:
    return set((shift_keys(cells.points) + cells.states).tolist())


def _velocity(orbit: Orbit) -> tuple[float, ...]:
    return tuple(step / orbit.period for step in orbit.displacement)


def _outcome(
    count: int, examples: dict[str, _Collision], pair: tuple[Identity, Identity], known: Container[str]
) -> Outcome:
    remarks = [effect for effect in (REFLECTION, EATER) if effect in examples]
    meetings, index, ending, _ = examples[remarks[0] if remarks else ""]
    objects = sorted(ending.objects if ending else (), key=lambda each: each.code)
    is_one_new = len(objects) == 1 and objects[0].code not in [each.code for each in pair]
    if is_one_new and (objects[0].name or objects[0].code in known):
        remarks.append(SYNTHESIS)
    closing = np.abs(np.subtract(_velocity(meetings.first), _velocity(meetings.second))).max()
    run_up = pair[0].tracer.cycle * int(np.ceil(_RUN_UP / closing / pair[0].tracer.cycle))
    return Outcome(
        count=count,
        products=tuple(each.code for each in objects),
        settled=ending is not None,
        remarks=tuple(remarks),
        generation=run_up + ending.generation if ending else 0,
        objects=tuple(objects),
        drawing=Frame(meetings.cells(index, -run_up)).cells,
        laws=pair[0],
    )
