import shutil
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import permutations, product

import numpy as np

import pondlife
from pondlife.discovery.catalogue.storage.families import family_of
from tests.discovery.catalogue.storage.test_stored import STORED
from tests.reference.objects import cycle


def plain_front(entry):
    """The manual's definition: the least spelling of the front, over every turn and starting generation."""
    phases, displacement = cycle(entry.cells.tolist(), entry.rule, entry.period)
    pace = np.array([Fraction(step, entry.period) for step in displacement])
    seen = [[np.array(cell) - time * pace for cell in phase] for time, phase in enumerate(phases)]
    way = pace / max(map(abs, pace))
    foremost = max(cell @ way for phase in seen for cell in phase)
    front = [[cell for cell in phase if foremost - cell @ way < 2] for phase in seen]
    spellings = []
    for axes, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
        if list(pace[list(axes)] * signs) == sorted(map(abs, pace)):
            turned = [[cell[list(axes)] * signs for cell in phase] for phase in front]
            corner = np.min([cell for phase in turned for cell in phase], axis=0)
            spelt = [tuple(sorted(tuple(cell - corner) for cell in phase)) for phase in turned]
            own = next(n for n in range(1, len(spelt) + 1) if spelt[n:] + spelt[:n] == spelt and not any(n * pace % 1))
            spellings += [tuple((spelt[at:] + spelt[:at])[:own]) for at in range(own)]
    return tuple(sorted(map(abs, pace))), min(spellings)


def test_families_are_those_of_the_definition_each_shown_by_its_lightest(hunt):
    gliders, fronts = hunt.gliders(limit=50), defaultdict(list)
    for entry in gliders:
        fronts[plain_front(entry)].append(entry.code)
    assert 1 < len(fronts) < len(gliders)
    listed = {entry.code for entry in gliders}
    for codes in fronts.values():
        assert [it.code for it in hunt.objects(family=codes[-1]) if it.code in listed] == codes
    heads = hunt.gliders(families=True)
    assert [it.code for it in heads if it.code in listed] == [codes[0] for codes in fronts.values()]
    assert [it.variants for it in heads] == [hunt.count(family=it) for it in heads]
    assert hunt.gliders(families=True, after=heads[0].code) == heads[1:]


def test_a_family_is_shown_by_the_lightest_that_passes_the_filters(hunt):
    members = hunt.objects(family=max(hunt.gliders(families=True), key=lambda it: it.variants))
    for member in members:
        alike = [it.code for it in members if it.period == member.period]
        (head,) = hunt.objects(family=member, period=member.period, families=True)
        assert (head.code, head.variants) == (alike[0], len(alike))


def test_phase_and_orientation_make_no_difference(hunt):
    for entry in (*hunt.gliders(limit=6), pondlife.identify("life/spaceship"), pondlife.identify("life3d/glider")):
        images = pondlife.pattern(entry).after(1).orientations()[::3]
        assert {family_of(replace(entry, cells=image.cells())) for image in images} == {family_of(entry)}


def test_a_catalogue_of_version_1_has_families_without_being_written(tmp_path):
    old, merged = pondlife.Catalogue(shutil.copy(STORED / "v1.sqlite", tmp_path)), pondlife.Catalogue(tmp_path / "new")
    merged.merge(old)
    heads = old.gliders(families=True)
    assert heads == merged.gliders(families=True)
    assert len(heads) == len({family_of(entry) for entry in old.gliders()}) > 1
    assert old.path.read_bytes() == (STORED / "v1.sqlite").read_bytes()
