"""Which cells of an orbit count at which sites. That tells the rules it needs, and whether it falls into parts."""

from dataclasses import replace

import numpy as np

from pondlife.core.objects.clusters import join_pairs
from pondlife.core.objects.orbits import Orbit, TangledError
from pondlife.core.objects.tracer import Examination, Tracer
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.rules import Rule
from pondlife.rules.rule import mask_of
from pondlife.system.arrays import Array, Ints
from pondlife.system.memory import reserving

_MOST_GUESSES = 2_000_000
_NOBODY = -1
_WHOLE, _SPLIT, _UNDECIDED = range(3)


class Influence(Examination):
    """A *site* is a place and a phase with a live cell in or around it. Cells are numbered as in the orbit."""

    def __init__(self, orbit: Orbit, tracer: Tracer, rule: Rule, shown: tuple[Rule, Rule]) -> None:
        super().__init__(orbit, tracer)
        self.rule, self.shown = rule, shown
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

    def rule_range(self) -> tuple[str, str]:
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
        smallest, largest = (
            str(replace(rule, birth=birth, survival=survival)) for birth, survival in (needed, allowed)
        )
        return smallest, largest

    def independent_part(self) -> Array | None:
        outcomes = np.array(
            [
                [[mask >> count & 1 for count in range(len(self.rule.offsets) + 1)] for mask in (r.birth, r.survival)]
                for r in self.shown
            ],
            bool,
        )
        groups = self._inseparable_groups(outcomes)
        if not groups.any():
            return None
        _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        groups = self._ranks(groups, sizes)[groups]
        owner, heir = (np.where(cells >= 0, groups[cells], _NOBODY) for cells in (self.before, self.after))
        neighbours = groups[self.pair_cells[np.argsort(self.pair_sites, kind="stable")]]
        stops = np.cumsum(self.counts)
        last = np.maximum(owner, heir)
        np.maximum.at(last, self.pair_sites, groups[self.pair_cells])
        first = np.minimum(*(np.where(some >= 0, some, len(sizes)) for some in (owner, heir)))
        np.minimum.at(first, self.pair_sites, groups[self.pair_cells])
        shared = np.flatnonzero(first != last)  # a site that one group has to itself cannot tell
        sites = np.stack([stops - self.counts, stops, owner, heir, self.odd], axis=1)[shared[np.argsort(last[shared])]]
        sides = np.zeros(len(sizes), np.int64)
        decided = np.cumsum(np.bincount(last[shared], minlength=len(sizes)))
        verdict = _find_split(sides, decided, sites, neighbours, outcomes, _MOST_GUESSES)
        if verdict == _UNDECIDED:
            raise TangledError("This pattern repeats, but has too many tangled parts to prove that it is one object.")
        return sides[groups[: self.orbit.starts[1]]] == 1 if verdict == _SPLIT else None

    def _ranks(self, groups: Ints, sizes: Ints) -> Ints:
        """The order in which to give groups their sides: in time, from the phase that has the fewest.

        Only those of that phase are then guesses, since one phase forces the next.
        """
        present = np.zeros((self.orbit.period, len(sizes)), bool)
        present[self.orbit.times, groups] = True
        born = np.roll(present, -present.sum(axis=1).argmin(), axis=0).argmax(axis=0)
        return np.argsort(np.lexsort((-sizes, born)))

    def _inseparable_groups(self, outcomes: Array) -> Ints:
        """Each cell's group. A cell that lives on the fewest neighbours that would do needs every one of them."""
        groups = np.arange(len(self.orbit.cells))
        survives = (self.before >= 0) & (self.after >= 0)
        join_pairs(groups, self.before[survives], self.after[survives])
        fewest = outcomes.argmax(axis=2)[self.odd, (self.before >= 0).astype(int)]
        self._join_neighbours(groups, np.where(self.counts == fewest, self.after, _NOBODY))
        # Touching still lifes and oscillators are one object by custom, whether or not they need each other.
        if not any(self.orbit.displacement):
            self._join_neighbours(groups, self.before)
            self._join_neighbours(groups, self.after)
        return groups

    def _join_neighbours(self, groups: Ints, cells: Ints) -> None:
        """Join the cell given for each site, if any, with that site's neighbours."""
        partners = cells[self.pair_sites]
        join_pairs(groups, partners[partners >= 0], self.pair_cells[partners >= 0])


@inline_kernel
def _fares_alike(sides: Ints, site: Ints, neighbours: Ints, outcomes: Array) -> bool:
    """Whether each side, left alone, does at this site just its own share of what the whole does."""
    start, stop, owner, heir, odd = site
    ones = 0
    for at in range(start, stop):
        ones += sides[neighbours[at]]
    for side in range(2):
        alive = 1 if owner != _NOBODY and sides[owner] == side else 0
        if outcomes[odd, alive, ones if side else stop - start - ones] != (heir != _NOBODY and sides[heir] == side):
            return False
    return True


@kernel
def _find_split(sides: Ints, decided: Ints, sites: Ints, neighbours: Ints, outcomes: Array, guesses: int) -> int:
    """Put each group on side 0 or 1, by backtracking, so that both sides go on alone. The first is on side 0.

    Once group g has its side, so have all that reach `sites[: decided[g]]`.
    """
    group, sides[1] = 1, -1
    for _ in range(guesses):
        sides[group] += 1
        if sides[group] > 1:
            group -= 1
            if group == 0:
                return _WHOLE
            continue
        site = decided[group - 1]
        while site < decided[group] and _fares_alike(sides, sites[site], neighbours, outcomes):
            site += 1
        if site == decided[group] and group + 1 < len(sides):
            group += 1
            sides[group] = -1
        elif site == decided[group] and sides.sum() > 0:
            return _SPLIT
    return _UNDECIDED
