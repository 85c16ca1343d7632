"""Runs small soups in one rule on Life's tiles, and tries every small cluster that they shed alone."""

from typing import NamedTuple

import numpy as np

from pondlife.automata.life.objects.probe import NO_BUDGET, Probe, list_cells, new_probe, trace
from pondlife.automata.life.objects.tracer import open_field
from pondlife.automata.life.tiled.stepping import lead
from pondlife.automata.life.tiled.tiles import LAST_WORK, STEPS, Tiles, empty_pool, new_tiles
from pondlife.automata.life.tiled.transfer import count_cells, put_points
from pondlife.core.objects.clusters import cluster, site_key
from pondlife.core.streams import mix
from pondlife.discovery.strategies.deep.soups import LARGEST_PARENT, MOST_WRITES, SoupSource, write_soup
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.rules import Rule
from pondlife.system.arrays import Bytes, Ints, Words

_TILES = 510
_SOUP_GENERATIONS = 36
_EXPLODED = 400  # cells more than the soup began with
MOST_CELLS = 4096
TRACED_GENERATIONS = 100
_WORK = 400_000  # tile steps in a task: some 30 ms
_MOST_CANDIDATES = 512
_NO_GLIDER = -1

# A candidate's columns.
_SIGNATURE, _SOUP, _GENERATION, _SETTLING, _SIGHTINGS, _START, _STOP = range(7)


class Workspace(NamedTuple):
    """Working memory for one task."""

    random: Words
    soup_points: Ints
    soup_states: Bytes
    cells: Ints  # what a soup left
    groups: Ints
    members: Ints  # [cell]: the next cell of its cluster, then its cluster's size
    shapes: Ints  # a cache of [slot]: a cluster's fingerprint, then the candidate that it becomes
    candidates: Ints
    candidate_cells: Ints  # each candidate's cluster; the one being tried comes after the last
    totals: Ints  # candidates, work, generations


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
def _try_alone(
    lone: Tiles, probe: Probe, workspace: Workspace, span: tuple[int, int], soup: int, generation: int
) -> int:
    """The candidate that a cluster becomes, added if it is new."""
    cells = workspace.candidate_cells[span[0] : span[1]]
    first, period = trace(lone, probe, cells, 2 * len(cells) + 60, 1)
    workspace.totals[1] += 20 + (first + max(period, 0)) * (10 + len(cells) // 4)
    starts = probe.starts
    if period < 0 or site_key(probe.trail, starts[first]) == site_key(probe.trail, starts[first + period]):
        return _NO_GLIDER
    signature = 0
    for phase in range(first, first + period):
        signature += _fingerprint(probe.trail[starts[phase] : starts[phase + 1]])
    count: int = workspace.totals[0]
    for candidate in range(count):
        if workspace.candidates[candidate, _SIGNATURE] == signature:
            return candidate
    for column, value in enumerate((signature, soup, generation, first, 0, span[0], span[1])):
        workspace.candidates[count, column] = value
    workspace.totals[0] += 1
    return count


@inline_kernel
def _try_clusters(tiles: Tiles, lone: Tiles, probe: Probe, workspace: Workspace, soup: int, smallest: int) -> None:
    count = list_cells(tiles, probe.order, workspace.cells)
    if count > len(workspace.cells):
        return
    workspace.totals[1] += count
    cluster(workspace.cells[:count], workspace.groups)
    for index in range(count):
        workspace.members[index, 0], workspace.members[index, 1] = 0, 1
    for index in range(count - 1, -1, -1):
        root = workspace.groups[index]
        if root != index:
            workspace.members[index, 0], workspace.members[root, 0] = workspace.members[root, 0], index
            workspace.members[root, 1] += 1
    for root in range(count):
        size, candidates = workspace.members[root, 1], workspace.totals[0]
        if workspace.groups[root] != root or not smallest <= size <= LARGEST_PARENT or candidates == _MOST_CANDIDATES:
            continue
        start, member = workspace.candidates[candidates - 1, _STOP] if candidates else 0, root
        for index in range(start, start + size):
            for axis in range(3):
                workspace.candidate_cells[index, axis] = workspace.cells[member, axis]
            member = workspace.members[member, 0]
        fingerprint = _fingerprint(workspace.candidate_cells[start : start + size])
        known = workspace.shapes[fingerprint & (len(workspace.shapes) - 1)]
        if known[0] != fingerprint:
            known[0], known[1] = (
                fingerprint,
                _try_alone(lone, probe, workspace, (start, start + size), soup, tiles.state[STEPS]),
            )
        if known[1] != _NO_GLIDER:
            workspace.candidates[known[1], _SIGHTINGS] += 1


@kernel
def _place_soup(tiles: Tiles, source: SoupSource, workspace: Workspace, seed: int) -> None:
    workspace.random[0] = seed
    count = write_soup(source, workspace.random, (workspace.soup_points, workspace.soup_states))
    empty_pool(tiles)
    put_points(tiles, workspace.soup_points[:count], workspace.soup_states)


@kernel
def _run_soups(
    tiles: Tiles, lone: Tiles, probe: Probe, source: SoupSource, workspace: Workspace, seed: int, smallest: int
) -> int:
    """Run soups until the task's work is done, and count them."""
    soups = 0
    while workspace.totals[1] < _WORK and workspace.totals[0] < _MOST_CANDIDATES:
        _place_soup(tiles, source, workspace, seed + soups)
        alive = count_cells(tiles)[0]
        most, has_room = alive + _EXPLODED, True
        while has_room and 0 < alive < most and tiles.state[STEPS] < _SOUP_GENERATIONS:
            has_room = lead(tiles, probe.team, 4, NO_BUDGET)
            alive = count_cells(tiles)[0] if tiles.state[LAST_WORK] else 0
            workspace.totals[1] += 8 + 4 * tiles.state[LAST_WORK]
        if alive:
            _try_clusters(tiles, lone, probe, workspace, soups, smallest)
        workspace.totals[1] += 20
        workspace.totals[2] += tiles.state[STEPS]
        soups += 1
    return soups


def _new_workspace() -> Workspace:
    return Workspace(
        np.zeros(1, np.uint64),
        np.empty((MOST_WRITES, 3), np.int64),
        np.empty(MOST_WRITES, np.uint8),
        np.empty((MOST_CELLS, 3), np.int64),
        np.empty(MOST_CELLS, np.int64),
        np.empty((MOST_CELLS, 2), np.int64),
        np.zeros((1 << 13, 2), np.int64),
        np.empty((_MOST_CANDIDATES, _STOP + 1), np.int64),
        np.empty((_MOST_CANDIDATES * LARGEST_PARENT, 3), np.int64),
        np.zeros(3, np.int64),
    )


class Candidate(NamedTuple):
    """A cluster that travels when run alone."""

    signature: int  # the same for every phase and orientation of what it becomes
    seed: int  # of the first soup that shed it
    generation: int  # at which it was taken from that soup
    settling: int  # generations alone until it was periodic
    sightings: int
    cells: Ints


class SoupRunner:
    def __init__(self, rule: Rule, source: SoupSource) -> None:
        model = open_field(rule).tiles
        self._tiles, self._lone = (new_tiles(_TILES, model.state, model.rule) for _ in range(2))
        self._probe, self._workspace = new_probe(self._lone, TRACED_GENERATIONS, 30 * MOST_CELLS), _new_workspace()
        self._source, self._smallest = source, rule.birth_counts[0] if rule.birth else 1

    def run(self, seed: int) -> tuple[int, int, list[Candidate]]:
        """One task's work, with seeds that count up from `seed`: how many soups and generations, and what they shed."""
        workspace = self._workspace
        soups = _run_soups(self._tiles, self._lone, self._probe, self._source, workspace, seed, self._smallest)
        candidates = [
            Candidate(signature, seed + soup, generation, settling, sightings, workspace.candidate_cells[start:stop])
            for signature, soup, generation, settling, sightings, start, stop in workspace.candidates[
                : workspace.totals[0]
            ].tolist()
        ]
        return soups, int(workspace.totals[2]), candidates

    def cells(self, seed: int, generation: int) -> Ints:
        """A soup's cells, which the next call overwrites."""
        cells = self._workspace.cells
        _place_soup(self._tiles, self._source, self._workspace, seed)
        lead(self._tiles, self._probe.team, generation, NO_BUDGET)
        return cells[: list_cells(self._tiles, self._probe.order, cells)]
