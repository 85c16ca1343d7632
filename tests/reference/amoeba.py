"""Amoeba, one cell at a time, sharing nothing with the package."""

from functools import cache

import numpy as np

EMPTY, VIRUS, WALL = 0, 7, 8
PLASM, CORE, MEMBRANE = 1, 2, 3  # blue's; red's are 3 higher
BLUE, RED = 0, 3


@cache
def decide(state, counts):
    """The number of the line that applies, and the next state. `counts` has the neighbours in each state."""
    plasm, cores, membranes = (counts[kind + BLUE] + counts[kind + RED] for kind in (PLASM, CORE, MEMBRANE))
    viruses, walls = counts[VIRUS], counts[WALL]

    def leader(kind):
        blue, red = counts[kind + BLUE], counts[kind + RED]
        return None if blue == red else BLUE if blue > red else RED

    if state == WALL:
        return 1, WALL
    if state == VIRUS:
        return (1, VIRUS) if walls >= 2 or viruses >= 5 or plasm + cores + membranes else (2, EMPTY)
    if state == EMPTY:
        colour = leader(PLASM)
        if cores == 3:
            return 1, CORE + leader(CORE)
        if not plasm:
            return 2, EMPTY
        if not cores and colour is not None:
            if counts[MEMBRANE + colour]:
                return 3, MEMBRANE + colour
            if not membranes and (plasm == 7 or (counts[PLASM + BLUE] and counts[PLASM + RED])):
                return 4, MEMBRANE + colour
        if not cores and walls:
            return 5, EMPTY
        if plasm == 3 or cores in (1, 2):
            colour = colour if leader(CORE) is None else leader(CORE)
            return 6, EMPTY if colour is None else PLASM + colour
        return 7, EMPTY

    own, enemy = (BLUE, RED) if state <= MEMBRANE else (RED, BLUE)
    if viruses:
        return 1, VIRUS if walls < 2 else EMPTY
    if state - own == CORE:
        return (2, state) if counts[PLASM + own] > counts[PLASM + enemy] else (3, EMPTY)
    if state - own == MEMBRANE:
        if counts[PLASM + enemy] == 6 and counts[PLASM + own] == 1:
            return 2, VIRUS
        return (3, EMPTY) if cores >= 2 else (4, state)
    if cores == 3:
        return 2, CORE + leader(CORE)
    if cores >= 4 or counts[CORE + enemy] >= 2 or counts[MEMBRANE + enemy] or not counts[PLASM + own]:
        return 3, EMPTY
    if cores and cores + walls == 5 and plasm == 2:
        return 4, EMPTY
    return 5, state


def step(grid, topology):
    """The next [y, x] grid of a "torus" or "bounded" world."""
    height, width = grid.shape
    framed = np.pad(grid, 1, "wrap" if topology == "torus" else "constant")
    neighbours = [framed[y : y + height, x : x + width] for y in range(3) for x in range(3) if (x, y) != (1, 1)]
    # A cell and its nine counts as the digits of one number, so that each distinct case is decided once.
    cases = grid * np.int64(9**9) + sum(9 ** around.astype(np.int64) for around in neighbours)
    distinct, which = np.unique(cases, return_inverse=True)
    outcomes = [decide(case // 9**9, tuple(case // 9**s % 9 for s in range(9)))[1] for case in distinct.tolist()]
    return np.array(outcomes, np.uint8)[which].reshape(grid.shape)


def events(grid, topology):
    """What the next step does, counted cell by cell."""
    names = ("births", "deaths", "promotions", "conversions", "infections", "mutations", "virus_deaths")
    counts = dict.fromkeys(names, 0)
    framed, following = np.pad(grid, 1, "wrap" if topology == "torus" else "constant"), step(grid, topology)
    for y, x in np.argwhere(grid != following):
        old, new = int(grid[y, x]), int(following[y, x])
        if old == EMPTY:
            name = "births"
        elif new == EMPTY:
            name = "virus_deaths" if old == VIRUS else "deaths"
        elif new == VIRUS:
            name = "infections" if VIRUS in framed[y : y + 3, x : x + 3] else "mutations"
        else:
            name = "promotions" if (old <= MEMBRANE) == (new <= MEMBRANE) else "conversions"
        counts[name] += 1
    return counts
