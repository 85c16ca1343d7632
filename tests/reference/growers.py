"""Confirming growers and counting collisions, plainly."""

import math
from itertools import product
from statistics import mean

import numpy as np

from tests.reference.life import step_cells
from tests.reference.objects import read_rule


def stepper(rule, dimensions):
    counts = read_rule(rule) if dimensions == 3 else [set(map(int, part[1:])) for part in rule.split("/")]
    return lambda cells: step_cells(cells, *counts)


def moved(cells, shift, times=1):
    return {tuple(at + times * step for at, step in zip(cell, shift, strict=True)) for cell in cells}


def history(cells, rule, generations):
    states = [set(map(tuple, np.asarray(cells).tolist()))]
    step = stepper(rule, len(cells[0]))
    for _ in range(generations):
        states.append(step(states[-1]))
    return states


def is_confirmed_grower(claim):
    """Whether the bare core is back after each period, gains what is claimed, and leaves only what `emits` moves as."""
    lap = math.lcm(claim.period, *([each.period for each in claim.emits] or [6]))  # a trail's far end has its own
    states = history(claim.cells, claim.rule, 3 * lap)
    gains = [len(states[at + lap]) - len(states[at]) for at in range(lap, 2 * lap)]
    if not math.isclose(mean(gains) * claim.period / lap, claim.growth, rel_tol=1e-6):
        return False
    if not claim.emits:
        return claim.kind == "stretcher"
    cores = {at: moved(states[0], claim.displacement, at // claim.period) for at in range(0, len(states), claim.period)}
    if not all(core <= states[at] for at, core in cores.items()):
        return False
    if not any(claim.displacement):
        return claim.kind == "gun"
    first = states[claim.period] - cores[claim.period]
    stays = bool(first & states[claim.period + lap] & states[claim.period + 2 * lap])
    return claim.kind == ("puffer" if stays else "rake")


def collisions(first, second, rule, turns, span, generations):
    """By brute force: every start `span` sites apart, or one less, after which the two do not simply fly on.

    Each is known by its cells in the last generation before they act on each other. Gives what each has become.
    """
    step, dimensions = stepper(rule, len(first.displacement)), len(first.displacement)
    ring = np.array([at for at in product(range(-span, span + 1), repeat=dimensions) if max(map(abs, at)) >= span - 1])
    starts = [phase @ turn for phase in second.phases() for turn in turns]
    own, found = history(first.cells, rule, generations), {}
    for start in {_shape(cells) for cells in starts}:
        others = history(start, rule, generations)
        (low, high), (other_low, other_high) = _boxes(own), _boxes(others)
        for offset in ring:
            is_near = ((other_low + offset - high <= 2) & (low - other_high - offset <= 2)).all(axis=1)
            for at in np.flatnonzero(is_near[:-1]):
                cells = own[at] | moved(others[at], offset.tolist())
                if step(cells) != own[at + 1] | moved(others[at + 1], offset.tolist()):
                    name = min(_shape(np.array(list(cells)) @ turn) for turn in turns)
                    if name not in found:
                        end = history(list(cells), rule, generations - at)[-1]
                        found[name] = None if end == own[-1] | moved(others[-1], offset.tolist()) else end
                    break
    return [cells for cells in found.values() if cells is not None]


def _shape(cells):
    return tuple(sorted(map(tuple, (cells - cells.min(axis=0)).tolist())))


def _boxes(states):
    return (np.array([extreme(list(cells), axis=0) for cells in states]) for extreme in (np.min, np.max))
