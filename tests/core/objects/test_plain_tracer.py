import pytest

import pondlife
from pondlife.automata.life.methods import Chooser
from pondlife.core.objects.open_space import open_space
from pondlife.core.objects.tracer import Tracer, tracer_for

PENTADECATHLON = "2bo4bo$2ob4ob2o$2bo4bo!"


def fates(pattern, generations, largest=60):
    """By Life's kernel, which compares every generation, and by the plain tracer."""
    tracers = (kind(pattern.automaton, pattern.parameters) for kind in (tracer_for, Tracer))
    found = (tracer.follow(pattern.listed(), generations, largest) for tracer in tracers)
    return [(fate.generation, fate.reason, fate.orbit and fate.orbit.period) for fate in found]


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S125", "B013/S23"])
def test_small_soups_have_the_fates_that_the_kernel_finds(rule):
    for seed in range(25):
        soup = pondlife.pattern(pondlife.create("life", size=5, density=0.45, seed=seed), rule=rule)
        quick, plain = fates(soup, 10 + 2 * seed)
        assert plain == quick


@pytest.mark.parametrize(("text", "first", "period"), [(PENTADECATHLON, 0, 15), ("10o!", 2, 15), ("3o$bo!", 9, 2)])
def test_a_repeat_is_found_in_the_last_generation_and_no_later(text, first, period):
    pattern, last = pondlife.pattern(text), first + period
    assert fates(pattern, last)[1][::2] == (first, period)
    assert fates(pattern, last - 1)[1][::2] == (last - 1, None)


def test_only_a_pattern_that_is_advanced_may_try_hashing(monkeypatch):
    limits, advance = [], Chooser.advance
    monkeypatch.setattr(Chooser, "advance", lambda self, it, limit: (limits.append(limit), advance(self, it, limit)))
    soup = pondlife.create("life", rule="B3/S2-i34q", size=12, density=0.4, seed=1, topology="unbounded")
    pattern = pondlife.pattern(soup)
    tracer = tracer_for(pattern.automaton, pattern.parameters)
    run = tracer.open_soup(soup.recipe)
    run.run_to(200)
    later = tracer.after(pattern.listed(), 200)
    pondlife.census(soup), pondlife.identify(soup, generations=100)
    assert not limits
    assert pattern.after(200).cells().tolist() == later.listed().points.tolist() == run.cells.points.tolist()
    assert limits[0] == 200


@pytest.mark.parametrize(
    ("text", "generations", "period"),
    [(PENTADECATHLON, 15, 15), (PENTADECATHLON, 14, 0), ("bo$2bo$3o!", 99, 4), ("10o!", 99, 0), ("2o$2o!", 1, 1)],
)
def test_a_period_counts_only_if_the_first_shape_is_back_in_time(text, generations, period):
    pattern = pondlife.pattern(text)
    for kind in (tracer_for, Tracer):
        assert kind(pattern.automaton, pattern.parameters).period_of(pattern.listed(), generations, 60) == period


@pytest.mark.parametrize(("automaton", "side", "generations"), [("life", 40, 300), ("life", 9, 1), ("life3d", 14, 20)])
def test_paths_are_those_that_the_kernel_finds(automaton, side, generations):
    soup = pondlife.pattern(pondlife.create(automaton, size=side, density=0.25, seed=4))
    space = open_space(soup.dimensions)
    tracers = (kind(soup.automaton, soup.parameters) for kind in (tracer_for, Tracer))
    quick, plain = (tracer.paths(soup.listed(), space, generations, 10**6).tolist() for tracer in tracers)
    assert quick == plain
    assert len(quick) >= soup.population > 0
