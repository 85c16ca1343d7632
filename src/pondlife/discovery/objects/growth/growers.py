"""Guns, rakes, puffers and stretchers."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.objects.clusters import clusters, islands
from pondlife.core.objects.orbits import TangledError
from pondlife.core.objects.tracer import Tracer
from pondlife.core.space import Point
from pondlife.discovery.objects.codes import grower_code
from pondlife.discovery.objects.growth.cores import Core, core_of, stream_period
from pondlife.discovery.objects.growth.frames import Frame, shift_key
from pondlife.discovery.objects.growth.regimes import Regime
from pondlife.discovery.objects.growth.watch import Watch
from pondlife.discovery.objects.identity import (
    GUN,
    MOST_CELLS,
    PUFFER,
    RAKE,
    STRETCHER,
    Identity,
    describe,
    largest_phase,
    particulars,
    separate,
)


class Grower(NamedTuple):
    identity: Identity
    core: Core

    def is_at_work_in(self, cells: Frame) -> bool:
        """Whether its core is whole at generation 0, given the cells of that generation."""
        core = Frame(self.core.near(0, depth=0))
        if len(core):
            return bool(cells.has(core.keys).all())
        return bool(Frame(self.core.near(0, depth=1)).has(cells.keys).any())


class _Bare(NamedTuple):
    cells: CellList
    regime: Regime
    emits: list[Identity]


def find_growers(
    cells: CellList, tracer: Tracer, generations: int = 400, *, period: int = 1, largest: int = MOST_CELLS
) -> list[Identity]:
    """The growers that `cells` are proved to be or become, whatever else they shed. Mostly one, or none.

    It gives up if their population is not rising evenly within `generations`, or passes `largest` first. `period`, if
    known, saves trying shorter ones.
    """
    if not cells.population:
        return []
    watch = Watch(cells.moved(tuple(-cells.points[0])), tracer, generations, largest)
    regime = watch.find_regime(period, only_growing=True)
    return [grower.identity for grower in growers_in(regime, tracer, generations)] if regime else []


def growers_in(regime: Regime, tracer: Tracer, longest_period: int) -> list[Grower]:
    """Those that run side by side without meeting are told apart."""
    if not regime.streams:
        return []
    ends = [regime, *map(regime.from_head, regime.streams)]
    found: list[Grower] = []
    cores: dict[Regime, Core | None] = {}
    # Either end of a lone stream may be its core.
    for end in sorted(ends, key=_is_plain_head) if len(regime.streams) == 1 else [regime]:
        if not found or not _is_plain_head(end):
            cores[end], growers = _cut_loose(end, tracer, longest_period)
            found += growers
    if found:
        return found

    def rank(end: Regime) -> tuple[object, ...]:
        """The end that makes a trail is the one from which it is slowest to repeat, or else the quickest."""
        return bool(emits[end]), stream_period(end, tracer), sorted(map(abs, end.velocity), reverse=True)

    emits = {end: _loose_objects(end, tracer) if end in cores and not _is_plain_head(end) else [] for end in ends}
    ranks = list(map(rank, ends))
    for end in (end for end, own in zip(ends, ranks, strict=True) if own == max(ranks)):
        core = cores[end] if end in cores else core_of(end, tracer, longest_period)
        if not (core := core and core.narrowed(core.parts(tracer), tracer)):
            return []
        found.append(_grower(core, _wound_back(regime, emits[end], tracer), tracer))
    return [min(found, key=lambda grower: grower.identity.code)]


def _cut_loose(regime: Regime, tracer: Tracer, longest_period: int) -> tuple[Core | None, list[Grower]]:
    """The regime's core, and the growers in it that run when cut from their streams."""
    if not (whole := core_of(regime, tracer, longest_period)):
        return None, []
    parts = whole.parts(tracer)
    lasting = [part for part in parts if whole.is_ever_present(part)]
    cores = [whole.narrowed([part], tracer) for part in lasting] if len(lasting) > 1 else []
    alone = [_bare(each, regime, tracer) for each in cores if each]
    if len(apart := [bare for bare in alone if bare and bare.regime.gain < regime.gain]) > 1:
        return whole, [grower for bare in apart for grower in growers_in(bare.regime, tracer, longest_period)]
    if (core := whole.narrowed(parts, tracer)) and (bare := _bare(core, regime, tracer)):
        return whole, [_grower(core, bare, tracer)]
    return whole, []


def _is_plain_head(regime: Regime) -> bool:
    """Whether what is taken for the core is only the first of what the other end gave off."""
    keys = Frame(regime.bodies[regime.velocity]).keys
    return len(regime.streams) == 1 and bool(regime.at(1).has(keys + shift_key(next(iter(regime.streams)))).all())


def _bare(core: Core, regime: Regime, tracer: Tracer) -> _Bare | None:
    """The lightest form of the core that runs by itself, and gives off only whole objects."""
    shift = shift_key(core.displacement)
    # Debris at rest may have been taken for a stream that moves, if a fuse burns along it.
    velocities = list({*regime.streams, (0,) * len(regime.velocity)} - {regime.velocity})
    for index, cells in core.cuttings(tracer):
        before, after = Frame(cells), Frame(tracer.after(cells, len(core.phases)))
        again = before.has(after.keys - shift)
        if not again.sum() == len(before) < len(after) or not core.phases[index].frame.has(after.keys - shift).all():
            continue
        if not (emits := _objects(after.only(~again), velocities, regime.lap, tracer)):
            continue
        patience = regime.laps_to_see().stop * regime.lap
        own = Watch(cells, tracer, patience, MOST_CELLS + cells.population, core.start + index).prove(regime.lap)
        if own and own.streams:
            return _Bare(cells, own, emits)
    return None


def _objects(cells: CellList, velocities: list[Point], lap: int, tracer: Tracer) -> list[Identity]:
    """What `cells` are, if alone they are just objects with these velocities; otherwise none."""
    gaps = (np.abs(np.subtract(*pair)).max() for pair in combinations(velocities, 2))
    laps = 1 + int(np.ptp(cells.points, axis=0).max() // min(gaps, default=np.inf))  # until they cannot be confused
    now, later = Frame(cells), Frame(tracer.after(cells, laps * lap))
    parts = [now.only(later.has(now.keys + laps * shift_key(velocity))) for velocity in velocities]
    if not sum(part.population for part in parts) == len(now) == len(later):
        return []
    found: list[Identity] = []
    for part in (part for part in parts if part.population):
        fate = tracer.follow(part, lap, largest_phase(part.population))
        if fate.orbit is None or fate.generation:
            return []
        try:
            found += map(describe, separate(fate.orbit, tracer))
        except TangledError:
            return []
    return found


def _wound_back(regime: Regime, emits: list[Identity], tracer: Tracer) -> _Bare:
    """For a core that cannot be cut from its streams. They are wound back in instead, as far as they will go."""
    most = min(regime.bodies[velocity].population // new.population for velocity, new in regime.streams.items())
    kept = {velocity: regime.bodies[velocity] for velocity in (regime.velocity, *regime.streams)}
    alone = replace(regime, bodies=kept)

    def is_too_far(laps: int) -> bool:
        return not Frame(tracer.after(alone.at(-laps).cells, (laps + 1) * regime.lap)).matches(alone.at(1))

    laps = bisect_left(range(most + 1), True, key=is_too_far) - 1
    cells = alone.at(-laps).cells if laps >= 0 else regime.at(0).cells
    regime = replace(regime, proven_by=regime.proven_by + max(laps, 0) * regime.lap)
    return _Bare(cells, regime, emits)


def _loose_objects(regime: Regime, tracer: Tracer) -> list[Identity]:
    """The objects in the middle of the streams; none if any stream hangs together."""
    laps = 2 * regime.laps_to_see().stop
    whole, found = regime.at(laps), []
    touching, near = islands(whole.cells.points), clusters(whole.cells.points, tracer.reach)
    for velocity in regime.streams:
        one, other = (
            whole.keys.searchsorted(Frame(regime.copies(velocity, laps, np.array([birth]))).keys)
            for birth in (laps // 2, laps // 2 + 1)
        )
        groups = touching if np.isin(near[one], near[other]).any() else near
        sample = whole.only(np.isin(groups, groups[np.r_[one, other]]))
        if (touching[one] == touching[other]).any():
            return []
        if not (emits := _objects(sample, [velocity], regime.lap, tracer)):
            return []
        found += emits
    return found


def _grower(core: Core, bare: _Bare, tracer: Tracer) -> Grower:
    kind, period = _kind(any(core.displacement), bare.emits), len(core.phases)
    smallest, largest = tracer.rule_range(bare.cells, bare.regime.proven_by)
    identity = Identity(
        kind=kind,
        period=period,
        displacement=core.displacement,
        code=grower_code(kind, core.orbit, tracer),
        rule_min=smallest,
        rule_max=largest,
        growth=round(bare.regime.gain * period / bare.regime.lap, 9),
        emits=tuple(each for _, each in sorted({each.code: each for each in bare.emits}.items())),
        **particulars(bare.cells, tracer),
    )
    return Grower(identity, core)


def _kind(flies: bool, emits: Iterable[Identity]) -> str:
    moving = [any(each.displacement) for each in emits]
    if not moving:
        return STRETCHER
    return GUN if not flies else RAKE if all(moving) else PUFFER
