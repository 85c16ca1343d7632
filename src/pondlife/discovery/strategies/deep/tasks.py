"""The deep plan's piece of work: run small soups in one rule, and try every small cluster that they shed alone."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pondlife.automata.life.objects.probe import NO_BUDGET, Probe, list_cells, new_probe, trace
from pondlife.automata.life.objects.tracer import open_field, rule_tracer
from pondlife.automata.life.tiled.stepping import lead
from pondlife.automata.life.tiled.tiles import LAST_WORK, STEPS, Tiles, empty_pool, new_tiles
from pondlife.automata.life.tiled.transfer import count_cells, put_points
from pondlife.core.objects.clusters import cluster, site_key
from pondlife.core.objects.orbits import TangledError
from pondlife.core.patterns import PointPattern
from pondlife.core.streams import mix
from pondlife.discovery.objects.identity import Identity, describe
from pondlife.discovery.strategies.deep.soups import LARGEST_PARENT, MOST_WRITES, Bed, fresh_bed, parent_bed, sow
from pondlife.discovery.strategies.results import Find, Results, Tally
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.rules import Rule
from pondlife.system.arrays import Bytes, Ints, Words

HUNTED = "hunted"  # in place of a verdict, in the tallies

_TILES = 510
_SOUP_GENERATIONS = 36
_EXPLODED = 400  # cells more than the soup began with
_MOST_CELLS = 4096
_TRACED_GENERATIONS = 100
_WORK = 400_000  # tile steps in a task: some 30 ms
_MOST_CATCHES = 512
_CLEARANCE = 6
_NO_GLIDER = -1

# A catch's columns.
_SIGNATURE, _SOUP, _GENERATION, _SETTLING, _SIGHTINGS, _START, _STOP = range(7)


class Net(NamedTuple):
    """Working memory for one task."""

    random: Words
    soup_points: Ints
    soup_states: Bytes
    cells: Ints  # what a soup left
    groups: Ints
    members: Ints  # [cell]: the next cell of its cluster, then its cluster's size
    shapes: Ints  # a cache of [slot]: a cluster's fingerprint, then the catch that it becomes
    catches: Ints
    caught_cells: Ints  # each catch's cluster; the one being tried comes after the last
    totals: Ints  # catches, work, generations


@kernel
def _fingerprint(cells: Ints) -> int:
    """A hash that no shift, rotation or reflection changes. A rare collision costs only a missed find."""
    count, sum_x, sum_y, sum_z = len(cells), 0, 0, 0
    for index in range(count):
        sum_x, sum_y, sum_z = sum_x + cells[index, 0], sum_y + cells[index, 1], sum_z + cells[index, 2]
    total = np.uint64(0)
    for index in range(count):
        x, y, z = count * cells[index, 0] - sum_x, count * cells[index, 1] - sum_y, count * cells[index, 2] - sum_z
        x, y, z = abs(x), abs(y), abs(z)
        total += mix(np.uint64((x + y + z) << 40 | max(x, y, z) << 20 | min(x, y, z)))
    return int(np.int64(total))


@inline_kernel
def _try_alone(lone: Tiles, probe: Probe, net: Net, span: tuple[int, int], soup: int, generation: int) -> int:
    """The catch that a cluster becomes, added if it is new."""
    cells = net.caught_cells[span[0] : span[1]]
    first, period = trace(lone, probe, cells, 2 * len(cells) + 60, 1)
    net.totals[1] += 20 + (first + max(period, 0)) * (10 + len(cells) // 4)
    starts = probe.starts
    if period < 0 or site_key(probe.trail, starts[first]) == site_key(probe.trail, starts[first + period]):
        return _NO_GLIDER
    signature = 0
    for phase in range(first, first + period):
        signature += _fingerprint(probe.trail[starts[phase] : starts[phase + 1]])
    count: int = net.totals[0]
    for catch in range(count):
        if net.catches[catch, _SIGNATURE] == signature:
            return catch
    for column, value in enumerate((signature, soup, generation, first, 0, span[0], span[1])):
        net.catches[count, column] = value
    net.totals[0] += 1
    return count


@inline_kernel
def _harvest(pond: Tiles, lone: Tiles, probe: Probe, net: Net, soup: int, smallest: int) -> None:
    count = list_cells(pond, probe.order, net.cells)
    if count > len(net.cells):
        return
    net.totals[1] += count
    cluster(net.cells[:count], net.groups)
    for index in range(count):
        net.members[index, 0], net.members[index, 1] = 0, 1
    for index in range(count - 1, -1, -1):
        root = net.groups[index]
        if root != index:
            net.members[index, 0], net.members[root, 0] = net.members[root, 0], index
            net.members[root, 1] += 1
    for root in range(count):
        size, catches = net.members[root, 1], net.totals[0]
        if net.groups[root] != root or not smallest <= size <= LARGEST_PARENT or catches == _MOST_CATCHES:
            continue
        start, member = net.catches[catches - 1, _STOP] if catches else 0, root
        for index in range(start, start + size):
            for axis in range(3):
                net.caught_cells[index, axis] = net.cells[member, axis]
            member = net.members[member, 0]
        fingerprint = _fingerprint(net.caught_cells[start : start + size])
        known = net.shapes[fingerprint & (len(net.shapes) - 1)]
        if known[0] != fingerprint:
            known[0], known[1] = (
                fingerprint,
                _try_alone(lone, probe, net, (start, start + size), soup, pond.state[STEPS]),
            )
        if known[1] != _NO_GLIDER:
            net.catches[known[1], _SIGHTINGS] += 1


@kernel
def _plant(pond: Tiles, bed: Bed, net: Net, seed: int) -> None:
    net.random[0] = seed
    count = sow(bed, net.random, (net.soup_points, net.soup_states))
    empty_pool(pond)
    put_points(pond, net.soup_points[:count], net.soup_states)


@kernel
def _hunt(pond: Tiles, lone: Tiles, probe: Probe, bed: Bed, net: Net, seed: int, smallest: int) -> int:
    """Run soups until the task's work is done, and count them."""
    soups = 0
    while net.totals[1] < _WORK and net.totals[0] < _MOST_CATCHES:
        _plant(pond, bed, net, seed + soups)
        alive = count_cells(pond)[0]
        most, has_room = alive + _EXPLODED, True
        while has_room and 0 < alive < most and pond.state[STEPS] < _SOUP_GENERATIONS:
            has_room = lead(pond, probe.team, 4, NO_BUDGET)
            alive = count_cells(pond)[0] if pond.state[LAST_WORK] else 0
            net.totals[1] += 8 + 4 * pond.state[LAST_WORK]
        if alive:
            _harvest(pond, lone, probe, net, soups, smallest)
        net.totals[1] += 20
        net.totals[2] += pond.state[STEPS]
        soups += 1
    return soups


def _new_net() -> Net:
    return Net(
        np.zeros(1, np.uint64),
        np.empty((MOST_WRITES, 3), np.int64),
        np.empty(MOST_WRITES, np.uint8),
        np.empty((_MOST_CELLS, 3), np.int64),
        np.empty(_MOST_CELLS, np.int64),
        np.empty((_MOST_CELLS, 2), np.int64),
        np.zeros((1 << 13, 2), np.int64),
        np.empty((_MOST_CATCHES, _STOP + 1), np.int64),
        np.empty((_MOST_CATCHES * LARGEST_PARENT, 3), np.int64),
        np.zeros(3, np.int64),
    )


def _stands_clear(cluster: Ints, cells: Ints) -> bool:
    near = (cells >= cluster.min(axis=0) - _CLEARANCE) & (cells <= cluster.max(axis=0) + _CLEARANCE)
    return bool(near.all(axis=1).sum() == len(cluster))


# What each signature has turned out to be in each rule; None for ships that merely fly side by side.
_verdicts: dict[tuple[int, Rule], Identity | None] = {}
_MOST_VERDICTS = 50_000


@dataclass(frozen=True)
class HuntTask:
    rule: Rule
    seed: int  # of the first soup; below 2⁶², and the others count up from it
    parents: tuple[Identity, ...] = ()  # a glider to vary, and mates for it; none for fresh soups

    def __call__(self) -> Results:
        model = open_field(self.rule).tiles
        pond, lone = (new_tiles(_TILES, model.state, model.rule) for _ in range(2))
        probe, net = new_probe(lone, _TRACED_GENERATIONS, 30 * _MOST_CELLS), _new_net()
        bed = self._bed()
        soups = _hunt(pond, lone, probe, bed, net, self.seed, self.rule.birth_counts[0] if self.rule.birth else 1)

        def cells_of(seed: int, generation: int) -> Ints:
            _plant(pond, bed, net, seed)
            lead(pond, probe.team, generation, NO_BUDGET)
            return net.cells[: list_cells(pond, probe.order, net.cells)]

        results = Results(soups)
        results.count((str(self.rule), 0.0, HUNTED), Tally(soups, int(net.totals[2]), 0, 0, self.seed))
        for catch in net.catches[: net.totals[0]].tolist():
            cells, seed, generation = net.caught_cells[catch[_START] : catch[_STOP]], self.seed + catch[_SOUP], 0
            if identity := self._identify(catch[_SIGNATURE], cells):
                # A cluster that had yet to settle, or had company, might fare otherwise in its soup; it is its own.
                if not catch[_SETTLING] and _stands_clear(cells, cells_of(seed, catch[_GENERATION])):
                    cells, generation = cells_of(seed, 0), catch[_GENERATION]
                soup = cells - cells.min(axis=0)
                results.sight(Find(identity, seed, generation + catch[_SETTLING], None, soup), catch[_SIGHTINGS])
        return results

    def _bed(self) -> Bed:
        cycles = [
            ([phase for phase in parent.phases() if len(phase) <= LARGEST_PARENT], parent.displacement)
            for parent in self.parents
        ]
        return parent_bed(cycles) if cycles else fresh_bed()

    def _identify(self, signature: int, cells: Ints) -> Identity | None:
        try:
            return _verdicts[signature, self.rule]
        except KeyError:
            if len(_verdicts) > _MOST_VERDICTS:
                _verdicts.clear()
        tracer = rule_tracer(self.rule)
        orbit = tracer.follow(PointPattern.alive(cells), _TRACED_GENERATIONS, _MOST_CELLS).orbit
        influence, identity = orbit and tracer.examine(orbit), None
        with suppress(TangledError):
            identity = describe(influence) if influence and influence.independent_part() is None else None
        _verdicts[signature, self.rule] = identity
        return identity
