"""The catalogue as the page shows it: a page of objects, and the map of rule space."""

import re
from functools import lru_cache

from pondlife.discovery.catalogue.entries import Entry
from pondlife.discovery.catalogue.queries import Catalogue
from pondlife.discovery.objects.identity import GLIDER
from pondlife.discovery.strategies.plans import VERDICTS, RuleSpace, make_plan
from pondlife.lab.search.messages import RuleMap, SearchOptions, Shelf, Specimen, Specimens
from pondlife.lab.server.thumbnails import SolidReel

_MOST_SETS = 128  # of births, and of survivals, on the map
_TRIED = "tried"
_MAP_VERDICTS = (_TRIED, *VERDICTS, GLIDER)


def specimens(catalogue: Catalogue, shelf: Shelf) -> Specimens:
    chosen = shelf.model_dump(include={"kind", "rule", "period", "speed", "max_population"})
    filters = {name: text.strip() or None for name, text in chosen.items()}
    entries = catalogue.objects(order=shelf.order, limit=shelf.limit, offset=shelf.offset, **filters)
    return Specimens(
        total=catalogue.count(**filters),
        speeds=[speed for speed in catalogue.values("speed", kind=shelf.kind) if speed],
        objects=[Specimen(**vars(entry), speed=entry.speed, reel=_reel(entry)) for entry in entries],
    )


@lru_cache(maxsize=256)
def _reel(entry: Entry) -> SolidReel:
    return SolidReel(frames=[cells.ravel().tolist() for cells in entry.phases()], displacement=entry.displacement)


def rule_map(catalogue: Catalogue, options: SearchOptions) -> RuleMap:
    """The rules of the search with these options, as all searches in the catalogue have found them."""
    named = options.model_dump(include={"birth", "survival", "rule"})
    births, survivals = _axes(make_plan(**{name: text or None for name, text in named.items()}).rules)
    entries = {_halves(entry.rule): entry for entry in catalogue.rule_map()}
    found = [entries.get((birth, survival)) for birth in births for survival in survivals]
    ranks = {verdict: rank for rank, verdict in enumerate(_MAP_VERDICTS)}
    return RuleMap(
        births=births,
        survivals=survivals,
        verdicts=_MAP_VERDICTS,
        squares=[ranks.get(entry.verdict, 0) if entry else -1 for entry in found],
        soups=[entry.soup if entry else "" for entry in found],
    )


@lru_cache(maxsize=4)
def _axes(space: RuleSpace) -> tuple[list[str], list[str]]:
    """The first birth sets and survival sets of a space, as they are spelled in a rule."""
    across = 1 if space.listed else 1 << space.survival.bit_count()
    rows = range(0, min(len(space), across * _MOST_SETS), across)
    columns = rows if space.listed else range(min(across, _MOST_SETS))
    births = [_halves(str(space[index]))[0] for index in rows]
    survivals = [_halves(str(space[index]))[1] for index in columns]
    return list(dict.fromkeys(births)), list(dict.fromkeys(survivals))


def _halves(rule: str) -> tuple[str, str]:
    """Without the comma that ends "B5/S10," but not "B5,6/S10", so that both fall in one column."""
    birth, _, survival = re.sub(r"^B|,(?!\d)", "", rule).partition("/S")
    return birth, survival
