"""Sorts a film of a torus into six kinds of behaviour. docs/survey.md defines each measure, and changes with it."""

from dataclasses import dataclass
from functools import reduce
from typing import Literal, get_args

import numpy as np

from pondlife.system.arrays import Array, Bytes, Ints

Verdict = Literal["dying", "freezing", "cycling", "travelling", "boiling", "lively"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)

WATCHED_STEPS = 96
SPELL_STEPS = 8

_LONGEST_PERIOD = 24
_LEAST_REPEATS = 4
_LEAST_SPAN = 32  # steps over which a cell must repeat
_SAMPLED_CELLS = 64
_NOVEL_STEPS = 4
_PATCH_SIDE = 4
_FEW_SURVIVORS = 0.01
_NOTABLE = 0.1  # of the cells
_LEAST_NOVELTY = 0.03
_LEAST_CALM = 0.2


@dataclass(frozen=True)
class Measures:
    survival: float  # the last population over the first
    occupancy: float  # the share of sites with a cell at the end
    activity: float  # the share of sites that change in a step
    still: float  # these four are shares of the cells at the end
    cycling: float
    travelling: float
    irregular: float
    novelty: float  # the share of cells whose wider surroundings have not been seen lately, anywhere
    calm: float  # the share of patches in which nothing new happens
    period: int  # of the whole picture; 0 if it has none

    @property
    def verdict(self) -> Verdict:
        if self.survival < _FEW_SURVIVORS:
            return "dying"
        if self.irregular >= _NOTABLE and self.novelty >= _LEAST_NOVELTY and not self.period:
            return "lively" if self.calm >= _LEAST_CALM else "boiling"
        if self.travelling >= _NOTABLE:
            return "travelling"
        return "freezing" if self.still > 1 - _NOTABLE else "cycling"

    @property
    def liveliness(self) -> float:
        """From 0 to 1. It is highest where half of the world is calm, and many cells do something new."""
        return (
            4 * self.calm * (1 - self.calm) * min(1, 2 * self.irregular, 3 * self.novelty) * (self.verdict == "lively")
        )


def measure(film: Bytes, first_population: int) -> Measures:
    """`film` is the states at each of the watched steps and the one before, the latest first."""
    cells, around = np.flatnonzero(film[0]), _surroundings(film)
    sample = np.random.default_rng(0).permutation(cells)[:_SAMPLED_CELLS]
    still, cycling, travelling, irregular = (_habits(around, sample) / max(1, len(sample))).tolist()
    periods = (lag for lag in range(1, len(film) // 2 + 1) if np.array_equal(film[0], film[lag]))
    return Measures(
        survival=len(cells) / max(1, first_population),
        occupancy=len(cells) / film[0].size,
        activity=float(np.mean(film[1:] != film[:-1])),
        still=still,
        cycling=cycling,
        travelling=travelling,
        irregular=irregular,
        novelty=_novelty(film, around),
        calm=calm(film),
        period=next((lag for lag in periods if np.array_equal(film[lag:], film[:-lag])), 0),
    )


def _surroundings(film: Array) -> Array:
    """A hash of each site with its neighbours."""
    hashes = film.astype(np.uint32)
    for axis in range(1, film.ndim):
        factor = np.uint32(0x9E3779B1 + 2 * 0x01F35A47 * axis)
        hashes = (np.roll(hashes, 1, axis) * factor + hashes) * factor + np.roll(hashes, -1, axis)
    return hashes


def _habits(surroundings: Array, cells: Ints) -> Ints:
    """How many of `cells` are still, cycling, travelling and irregular. The shortest period decides."""
    around, shape = surroundings.reshape(len(surroundings), -1), surroundings.shape[1:]
    counts = np.zeros(4, np.int64)
    for period in range(1, _LONGEST_PERIOD + 1):
        repeats = max(_LEAST_REPEATS, -(-_LEAST_SPAN // period))
        earlier, own = around[period::period][:repeats], around[0, cells]
        in_place = (earlier[:, cells] == own).all(axis=0)
        counts[int(period > 1)] += in_place.sum()
        cells, own = cells[~in_place], own[~in_place]
        # Each place where the same surroundings were a period ago gives a velocity, which the earlier steps then test.
        which, sources = np.divmod(np.flatnonzero(own[:, None] == earlier[0]), around.shape[1])
        places = np.array(np.unravel_index(sources, shape))
        strides = places - np.unravel_index(cells[which], shape)
        for frame in earlier[1:]:
            if not len(which):
                break
            places += strides
            holds = frame[np.ravel_multi_index(tuple(places), shape, mode="wrap")] == own[which]
            which, places, strides = which[holds], places[:, holds], strides[:, holds]
        counts[2] += len(np.unique(which))
        cells = np.delete(cells, which)
    counts[3] = len(cells)
    return counts


def _novelty(film: Bytes, surroundings: Array) -> float:
    """Cells that merely move together, or flicker between a few shapes, show nothing new."""
    wider, occupied = _surroundings(surroundings[: _NOVEL_STEPS + _LONGEST_PERIOD]), film > 0
    latest = wider[:_NOVEL_STEPS][occupied[:_NOVEL_STEPS]]
    earlier = wider[_NOVEL_STEPS:][occupied[_NOVEL_STEPS : len(wider)]]
    return float(np.isin(latest, earlier, invert=True).sum() / max(1, len(latest)))


def calm(film: Bytes) -> float:
    """The share of patches in which each site is as it was two steps earlier, throughout a spell of steps."""
    spells = (len(film) - 2) // SPELL_STEPS
    news = (film[2:] != film[:-2])[: spells * SPELL_STEPS].reshape(spells, SPELL_STEPS, *film.shape[1:]).any(axis=1)
    stirred = reduce(
        lambda grid, axis: np.logical_or.reduceat(grid, range(0, grid.shape[axis], _PATCH_SIDE), axis),
        range(1, film.ndim),
        news,
    )
    return float(1 - stirred.mean())
