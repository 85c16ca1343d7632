"""Plain models of rule tables, Larger than Life and Golly's grids."""

from itertools import permutations, product

import numpy as np

RINGS = {
    "vonNeumann": "N E S W",
    "Moore": "N NE E SE S SW W NW",
    "hexagonal": "N E SE S W NW",
    "oneDimensional": "W E",
}


def framed(grid, topology):
    """`grid` inside a frame of the cells that its edges see, joined line by line as Golly does."""
    shape, plus, shift = topology.replace("-sides", "").replace("torus-", "torus+-").partition("+")
    if "-sides" in topology:
        return framed(grid.T, shape + plus + shift).T
    out = np.pad(grid, 1, "constant" if shape == "bounded" else "wrap")
    if shape in ("torus", "klein"):
        top, bottom, shift = grid[-1], grid[0], int(shift or 0)
        lines = (np.roll(top, shift), np.roll(bottom, -shift))
        if shape == "klein":
            lines = (np.roll(top[::-1], -shift), np.roll(bottom[::-1], -shift))
        out[0], out[-1] = (np.pad(line, 1, "wrap") for line in lines)
    elif shape != "bounded":
        out = np.pad(grid, 1, "edge")
        lines = (grid[:, 0], grid[:, -1], grid[0], grid[-1])
        if shape == "cross-surface":
            lines = (grid[-1, ::-1], grid[0, ::-1], grid[::-1, -1], grid[::-1, 0])
        out[0, 1:-1], out[-1, 1:-1], out[1:-1, 0], out[1:-1, -1] = lines
    return out


def looking(grid, topology, direction):
    """Each cell's neighbour towards a point of the compass."""
    x, y = 1 + ("E" in direction) - ("W" in direction), 1 + ("S" in direction) - ("N" in direction)
    return framed(grid, topology)[y : y + grid.shape[0], x : x + grid.shape[1]]


def rearranged(ring, symmetries):
    if symmetries == "permute":
        return set(permutations(ring))
    turns = int("".join(filter(str.isdigit, symmetries)) or 1)
    ways = {ring[turn:] + ring[:turn] for turn in range(0, len(ring), len(ring) // turns)}
    if "reflect" in symmetries:
        ways |= {way[::-1] if len(ring) == 2 else way[:1] + way[:0:-1] for way in ways}
    return ways


def table_step(grid, topology, neighbourhood, symmetries, variables, transitions):
    """A transition is a tuple of states and variables' names."""
    sites = [grid, *(looking(grid, topology, direction) for direction in RINGS[neighbourhood].split())]
    following, undecided = grid.copy(), np.ones(grid.shape, bool)
    for transition in transitions:
        bound = [name for name in variables if transition.count(name) > 1]
        for values in product(*(variables[name] for name in bound)):
            meaning = {**variables, **{name: (value,) for name, value in zip(bound, values, strict=True)}}
            own, *ring, result = (tuple(meaning.get(entry, (entry,))) for entry in transition)
            for way in rearranged(tuple(ring), symmetries):
                matches = undecided.copy()
                for site, allowed in zip(sites, (own, *way), strict=True):
                    matches &= np.isin(np.arange(256), allowed)[site]
                following[matches], undecided[matches] = result[0], False
    return following


def faded(grid, counts, birth, survival, states):
    following = np.where(grid == 0, np.isin(counts, birth), (grid.astype(int) + 1) % states)
    return np.where((grid == 1) & np.isin(counts, survival), 1, following).astype(np.uint8)


def counting_step(grid, topology, birth, survival, states):
    counts = sum((looking(grid, topology, direction) == 1).astype(int) for direction in RINGS["Moore"].split())
    return faded(grid, counts, birth, survival, states)


def neighbourhood(radius, shape):
    """Whether each site of a square counts."""
    y, x = np.mgrid[-radius : radius + 1, -radius : radius + 1]
    inside = {"M": x == x, "N": abs(x) + abs(y) <= radius, "C": np.hypot(x, y) < radius + 0.5}[shape]
    return inside & ((x != 0) | (y != 0))


def larger_counts(grid, edges, radius, shape):
    live = (grid == 1).astype(float)
    for axis, edge in enumerate(edges[::-1]):
        live = np.pad(live, [(radius * (axis == at),) * 2 for at in (0, 1)], "wrap" if edge == "torus" else "constant")
    spectrum = np.fft.rfft2(live) * np.fft.rfft2(neighbourhood(radius, shape), live.shape)
    return np.rint(np.fft.irfft2(spectrum, live.shape))[2 * radius :, 2 * radius :].astype(int)
