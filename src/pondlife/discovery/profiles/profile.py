"""A rule's soups over a ladder of densities, and how much it resembles Conway's Life."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import lru_cache
from statistics import median_low
from typing import Any

from pondlife.core.parameters import LARGEST_SEED
from pondlife.discovery.profiles.soups import EXPLODED, SETTLED, Outcome, run_soup
from pondlife.rules import AnyRule
from pondlife.system.errors import PondlifeError
from pondlife.system.numbers import whole_number
from pondlife.system.threads import thread_count

LADDER = (0.015, 0.03, 0.06, 0.12, 0.18, 0.24, 0.36, 0.5)
DEFAULT_SOUPS, DEFAULT_SIDE = 8, 100
_CLOSER_LOOK = 6  # times the soups, at the density that settles most slowly
_HALVINGS = 4
# Each earns half marks.
_SLOW_GENERATIONS, _GLIDERS_PER_SOUP = 100, 0.1


@dataclass(frozen=True)
class DensityReport:
    density: float
    soups: int
    settled: int
    exploded: int  # the rest were still changing when time ran out
    settling_time: int | None  # the median, of those that settled
    population: int | None  # the median at the end, of the same
    gliders: int  # in all of the same

    @classmethod
    def of(cls, density: float, outcomes: list[Outcome]) -> "DensityReport":
        calm = [each for each in outcomes if each.verdict == SETTLED]
        return cls(
            density,
            len(outcomes),
            len(calm),
            sum(each.verdict == EXPLODED for each in outcomes),
            median_low(each.generation for each in calm) if calm else None,
            median_low(each.population for each in calm) if calm else None,
            sum(each.gliders for each in calm),
        )

    @property
    def explodes(self) -> bool:
        return 2 * self.exploded >= self.soups


@dataclass(frozen=True)
class RuleProfile:
    rule: str
    side: int  # of its soups
    likeness: float  # to Life, from 0 to 100
    settles: float  # the share of soups that do, averaged over the ladder
    density: float | None  # at which most soups settle, and most slowly; the next two figures are measured there
    settling_time: int | None
    gliders_per_soup: float
    critical_density: float | None  # the lowest at which half the soups explode; None if none does
    densities: tuple[DensityReport, ...]  # all that were tried

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        settling = "Most soups do not settle, at any density."
        if self.density:
            settling = (
                f"Soups settle most slowly at {percent(self.density)}, in {self.settling_time:,} generations, "
                f"and give {self.gliders_per_soup:.2g} gliders each."
            )
        critical = "At no density do half of them explode."
        if self.critical_density:
            critical = f"The critical density, from which half of them explode, is {percent(self.critical_density)}."
        return f"{self.rule} resembles Life by {self.likeness:.0f} out of 100. {settling} {critical}"


def percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def profile_of(rule: AnyRule, soups: Any = DEFAULT_SOUPS, side: Any = DEFAULT_SIDE, seed: Any = 0) -> RuleProfile:
    if rule.next_state(0, [0] * len(rule.offsets)):
        raise PondlifeError(f"{rule} has B0, which fills empty space whatever the soup.")
    soups, side = whole_number("soups", soups, 1, 10_000), whole_number("side", side, 4, 256)
    return _profile(rule, soups, side, whole_number("seed", seed, 0, LARGEST_SEED))


@lru_cache(maxsize=256)
def _profile(rule: AnyRule, soups: int, side: int, seed: int) -> RuleProfile:
    def measure(density: float, count: int = soups) -> DensityReport:
        seeds = [(seed * 1_000_003 + number) & LARGEST_SEED for number in range(count)]
        with ThreadPoolExecutor(thread_count()) as pool:
            return DensityReport.of(density, list(pool.map(lambda each: run_soup(rule, side, density, each), seeds)))

    ladder = [measure(density) for density in LADDER]
    critical, closer = _critical_density(ladder, measure)
    calm = [report for report in ladder if 2 * report.settled > report.soups]
    slowest = max(calm, key=lambda report: report.settling_time or 0, default=None)
    slowest = slowest and measure(slowest.density, _CLOSER_LOOK * soups)
    settles = sum(report.settled for report in ladder) / (soups * len(ladder))
    time, gliders = (slowest.settling_time or 0, slowest.gliders / slowest.soups) if slowest else (0, 0.0)
    reports = {report.density: report for report in (*ladder, *closer, slowest) if report}
    return RuleProfile(
        rule=str(rule),
        side=side,
        likeness=100 * settles * time / (time + _SLOW_GENERATIONS) * gliders / (gliders + _GLIDERS_PER_SOUP),
        settles=settles,
        density=slowest.density if slowest else None,
        settling_time=time if slowest else None,
        gliders_per_soup=gliders,
        critical_density=critical,
        densities=tuple(reports[density] for density in sorted(reports)),
    )


def _critical_density(
    ladder: list[DensityReport], measure: Callable[[float], DensityReport]
) -> tuple[float | None, list[DensityReport]]:
    """By halving the gap below the first rung that explodes; and what was measured on the way."""
    high = next((report.density for report in ladder if report.explodes), None)
    if high is None:
        return None, []
    low, reports = max((density for density in LADDER if density < high), default=0.0), []
    for _ in range(_HALVINGS):
        reports.append(report := measure(round((low + high) / 2, 5)))
        low, high = (low, report.density) if report.explodes else (report.density, high)
    return high, reports


def ranked(profiles: Iterable[RuleProfile]) -> list[RuleProfile]:
    """The most like Life first. Among those that gave no glider, the slowest to settle."""
    return sorted(profiles, key=lambda it: (-it.likeness, -it.settles * (it.settling_time or 0), it.rule))
