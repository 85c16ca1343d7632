"""Which cells of an orbit count at which sites. That tells the rules it needs, and whether it falls into parts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, combinations, islice

import numpy as np

from pondlife.automata.rules import Rule
from pondlife.automata.rules.rule import mask_of
from pondlife.core.arrays import Array, Ints
from pondlife.core.memory import reserving
from pondlife.discovery.orbits import Orbit, shown_rules
from pondlife.discovery.probe import join_pairs

#: Every way to split this many groups is tried. With more, touching cells are first taken to belong together.
_EXHAUSTIVE_GROUPS = 13
_MOST_SPLITS = 1 << (_EXHAUSTIVE_GROUPS - 1)
_NOBODY = -1


class Influence:
    """A *site* is a place and a phase with a live cell in or around it. Cells are numbered as in the orbit."""

    def __init__(self, orbit: Orbit, rule: Rule) -> None:
        self.orbit, self.rule = orbit, rule
        cells, times = orbit.cells, orbit.times
        earlier = np.where((times == 0)[:, None], cells + orbit.displacement, cells)
        low = np.minimum(cells.min(axis=0), earlier.min(axis=0)) - 1
        sides = np.maximum(cells.max(axis=0), earlier.max(axis=0)) + 2 - low
        strides = np.cumprod([orbit.period, *sides[:-1]])
        own = (cells - low) @ strides + times
        with reserving(50 * len(cells) * len(rule.offsets), "Examining this pattern"):
            around = (own[:, None] + np.array(rule.offsets) @ strides).ravel()
            keys, sites = np.unique(np.concatenate([own, around]), return_inverse=True)
        self.pair_sites = sites[len(cells) :]  # with `pair_cells`: this cell is a neighbour of this site
        self.pair_cells = np.repeat(np.arange(len(cells)), len(rule.offsets))
        self.counts = np.bincount(self.pair_sites, minlength=len(keys))
        self.odd = keys % orbit.period % 2
        self.before, self.after = np.full((2, len(keys)), _NOBODY)  # the cell at each site, now and after a step
        self.before[sites[: len(cells)]] = np.arange(len(cells))
        self.after[np.searchsorted(keys, (earlier - low) @ strides + (times - 1) % orbit.period)] = np.arange(
            len(cells)
        )

    def rule_range(self) -> tuple[Rule, Rule]:
        """The smallest and largest rules in which the orbit is the same."""
        rule, most = self.rule, len(self.rule.offsets)
        # The empty background, on even and odd generations, comes first.
        odd, counts = np.r_[0, 1, self.odd], np.r_[0, 0, self.counts]
        alive, lives = np.r_[False, False, self.before >= 0], np.r_[False, False, self.after >= 0]
        if rule.birth & 1:
            always = bool(rule.survival >> most)
            swapped, swapped_next = (odd == 1) | always, (odd == 0) | always
            counts, alive, lives = np.where(swapped, most - counts, counts), alive ^ swapped, lives ^ swapped_next
        seen = np.zeros((2, 2, most + 1), bool)
        seen[lives.astype(int), alive.astype(int), counts] = True
        needed, allowed = ([mask_of(np.flatnonzero(row).tolist()) for row in rows] for rows in (seen[1], ~seen[0]))
        return replace(rule, birth=needed[0], survival=needed[1]), replace(rule, birth=allowed[0], survival=allowed[1])

    def independent_part(self) -> Array | None:
        """A mask of cells that go on alone just as they do here, and so do the others; None if there is none."""
        outcomes = np.array(
            [
                [[mask >> count & 1 for count in range(len(self.rule.offsets) + 1)] for mask in (r.birth, r.survival)]
                for r in shown_rules(self.rule)
            ],
            bool,
        )
        groups = self._inseparable_groups(outcomes)
        if not groups.any():
            return None
        names, groups = np.unique(groups, return_inverse=True)
        # Only a site that two groups reach can tell a split from the whole.
        owner = np.where(self.before >= 0, groups[self.before], _NOBODY)
        lowest, highest = np.where(owner >= 0, owner, len(names)), owner.copy()
        np.minimum.at(lowest, self.pair_sites, groups[self.pair_cells])
        np.maximum.at(highest, self.pair_sites, groups[self.pair_cells])
        heir = np.where(self.after >= 0, groups[self.after], _NOBODY)
        shared = (lowest != highest) | ((heir != _NOBODY) & (heir != lowest))
        pairs = shared[self.pair_sites]
        counts = np.zeros((int(shared.sum()), len(names)), np.float32)
        np.add.at(counts, (np.cumsum(shared)[self.pair_sites[pairs]] - 1, groups[self.pair_cells[pairs]]), 1)
        odd, owner, heir = self.odd[shared, None], owner[shared], heir[shared]
        for splits in chain(_cuts(self.orbit.cells[names]), _splits(len(names))):
            holds = np.ones(splits.shape[1], bool)
            for side in (splits, ~splits):
                members = np.pad(side, [(0, 1), (0, 0)])  # the last row is _NOBODY's
                results = outcomes[odd, members[owner].astype(int), (counts @ side).astype(int)]
                holds &= (results == members[heir]).all(axis=0)
            if holds.any():
                return np.asarray(splits[:, holds.argmax()][groups])
        return None

    def _inseparable_groups(self, outcomes: Array) -> Ints:
        """Each cell's group. A cell that lives on the fewest neighbours that would do needs every one of them."""
        groups = np.arange(len(self.orbit.cells))
        survives = (self.before >= 0) & (self.after >= 0)
        join_pairs(groups, self.before[survives], self.after[survives])
        fewest = outcomes.argmax(axis=2)[self.odd, (self.before >= 0).astype(int)]
        self._join_neighbours(groups, np.where(self.counts == fewest, self.after, _NOBODY))
        # Touching still lifes and oscillators are one object by custom, whether or not they need each other.
        for cells in (self.before, self.after):
            crowded = np.count_nonzero(groups == np.arange(len(groups))) > _EXHAUSTIVE_GROUPS
            if crowded or not any(self.orbit.displacement):
                self._join_neighbours(groups, cells)
        return groups

    def _join_neighbours(self, groups: Ints, cells: Ints) -> None:
        """Join the cell given for each site, if any, with that site's neighbours."""
        partners = cells[self.pair_sites]
        join_pairs(groups, partners[partners >= 0], self.pair_cells[partners >= 0])


def _cuts(places: Ints) -> Iterator[Array]:
    """For groups too many to split in every way: those on one side of a plane, as evenly as can be, [group, way]."""
    for axis in places.T if len(places) > _EXHAUSTIVE_GROUPS else ():
        planes = np.unique(axis)[1:]
        evenest = planes[np.argsort(np.abs(planes - np.median(axis)), kind="stable")[:64]]
        if len(evenest):
            yield axis[:, None] < evenest


def _splits(groups: int) -> Iterator[Array]:
    """Ways to set some groups apart, fewest first, in batches of [group, way]."""
    ways = (chosen for size in range(1, groups // 2 + 1) for chosen in combinations(range(groups), size))
    for _ in range(_MOST_SPLITS // 128):
        if not (batch := list(islice(ways, 128))):
            return
        splits = np.zeros((groups, len(batch)), bool)
        for way, chosen in enumerate(batch):
            splits[chosen, way] = True
        yield splits
