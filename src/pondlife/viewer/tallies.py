"""The few figures that the legend and the chart show, however many kinds of cell there are."""

from functools import lru_cache

from pondlife.core.palette import Kind
from pondlife.viewer.updates import Tally

_MOST_TALLIES = 8


@lru_cache(maxsize=64)
def tallies(legend: tuple[Kind, ...]) -> list[Tally]:
    """Kinds of one name are counted together, and all of them if there would still be too many."""
    groups: dict[str, list[int]] = {}
    for index, kind in enumerate(legend[1:], 1):
        groups.setdefault(kind.name, []).append(index)
    if len(groups) > _MOST_TALLIES:
        return [Tally(label=f"Cells in {len(legend) - 1} states", kinds=list(range(1, len(legend))))]
    return [
        Tally(label=legend[kinds[0]].label if len(kinds) == 1 else name.replace("_", " ").capitalize(), kinds=kinds)
        for name, kinds in groups.items()
    ]


def tallied(legend: tuple[Kind, ...], counts: list[int]) -> list[int]:
    """A figure for each tally, from a count for each kind after the first."""
    return [sum(counts[kind - 1] for kind in tally.kinds) for tally in tallies(legend)]
