"""Confirming objects and judging trials, plainly."""

import re
from itertools import combinations, product

import numpy as np

from tests.reference.life import step_cells, step_grid


def read_rule(text):
    """Birth counts, survival counts and neighbourhood letter of a canonical 3D rule."""
    birth, survival, letter = re.fullmatch(r"B([\d,]*)/S([\d,]*)([A-Z]?)", text).groups()
    return *({int(count) for count in counts.split(",") if count} for counts in (birth, survival)), letter


def cycle(cells, rule, longest):
    """The phases of one period and the displacement; None if the shape does not return within `longest`."""
    birth, survival, letter = read_rule(rule)
    phases = [np.array(sorted(map(tuple, cells), key=lambda cell: cell[::-1]))]
    for _ in range(longest):
        corner = phases[-1].min(axis=0) - 1
        grid = np.zeros((phases[-1].max(axis=0) - corner + 2)[::-1], np.uint8)
        grid[tuple((phases[-1] - corner).T[::-1])] = 1
        now = np.argwhere(step_grid(grid, birth, survival, [False] * 3, letter))[:, ::-1] + corner
        if not len(now):
            return None
        if np.array_equal(now - now[0], phases[0] - phases[0][0]):
            return [set(map(tuple, phase.tolist())) for phase in phases], tuple((now[0] - phases[0][0]).tolist())
        phases.append(now)
    return None


def is_confirmed(entry, rule=None):
    """Whether the plain model finds just the period, displacement and lightest population that `entry` claims."""
    found = cycle(entry.cells.tolist(), rule or entry.rule, entry.period)
    claim = entry.period, entry.displacement, entry.population
    return found is not None and (len(found[0]), found[1], min(map(len, found[0]))) == claim


def islands(cells):
    """Sets of cells that touch."""
    remaining, found = set(cells), []
    while remaining:
        island = [remaining.pop()]
        for cell in island:
            touching = remaining.intersection(product(*((at - 1, at, at + 1) for at in cell)))
            remaining -= touching
            island += touching
        found.append(set(island))
    return found


def splits(cells, rule, period, most_islands=8):
    """Whether, in some phase, its islands fall into two sets that each go on for two periods as if alone."""
    phases, _ = cycle(cells, rule, period)
    for phase in phases:
        parts = islands(phase)
        for size in range(1, len(parts) // 2 + 1 if len(parts) <= most_islands else 2):
            for chosen in combinations(parts, size):
                one = set().union(*chosen)
                whole, other = phase, phase - one
                for _ in range(2 * period):
                    whole, one, other = (step_cells(each, *read_rule(rule)) for each in (whole, one, other))
                    if whole != one | other or one & other or not (one and other):
                        break
                else:
                    return True
    return False


def judge(soup, rule, procedure):
    """A trial's verdict, generation and population, on a grid wide enough that nothing reaches its edge."""
    birth, survival, letter = read_rule(rule)
    room = procedure.cube + procedure.interval
    grid = earlier = np.pad(soup, room)
    start = room - (procedure.cube - procedure.soup_size) // 2 + procedure.margin
    inner = (slice(start, start + procedure.cube - 2 * procedure.margin),) * 3
    for generation in range(1, procedure.generations + 1):
        before, grid = grid, step_grid(grid, birth, survival, [False] * 3, letter)
        if generation % procedure.interval and generation < procedure.generations:
            continue
        alive, changed = int(grid.sum()), int((grid != before).sum())
        if alive > procedure.max_population or changed > procedure.max_changes:
            return "chaos", generation, alive
        if not changed:
            return "still" if alive else "dead", generation, alive
        if np.array_equal(grid, earlier):
            return "periodic", generation, alive
        if grid[inner].sum() < alive:
            return "border", generation, alive
        earlier = grid
    return "unsettled", generation, alive
