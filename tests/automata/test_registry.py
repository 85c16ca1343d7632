"""What holds for every automaton, and how others join them."""

from dataclasses import replace
from importlib import metadata

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError, PondlifeWarning, automata, extend
from pondlife.automata import REGISTRY, all_automata, find_automaton, register
from pondlife.core.automaton import Preset


@pytest.fixture(autouse=True)
def private_registry(monkeypatch):
    monkeypatch.setattr(automata, "_registered", {})


@pytest.mark.parametrize("automaton", all_automata(), ids=lambda automaton: automaton.name)
def test_choosing_an_opening_never_changes_the_rules(automaton):
    openings = [{}, {"density": 0.2}, {"soup_size": 5}, {"soup_seed": 1}, {"size": 20}]
    openings += [{"cells": np.ones((3,) * automaton.dimensions)}, *({"layout": name} for name in automaton.layouts)]
    for opening in openings:
        world = pondlife.create(automaton.name, **opening)
        assert (world.parameters, world.topology) == (automaton.defaults, automaton.topologies[0])
    assert pondlife.load(automaton.name).parameters == automaton.defaults


@pytest.mark.parametrize(
    ("name", "rule", "showcase"),
    [("life3d", "B5/S4,5", "soup"), ("pocket", "B3/S23", "heather"), ("life", "B3/S23", "soup")],
)
def test_the_bare_call_is_plain_and_the_showcase_has_a_name(name, rule, showcase):
    assert (pondlife.create(name).parameters["rule"], find_automaton(name).showcase) == (rule, showcase)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "My Life"}, "lower-case word"),
        ({"name": "life.rle"}, "lower-case word"),
        ({"showcase": "absent"}, "Unknown life preset"),
        ({"presets": (Preset("soup", "", "", {"rule": "B2/S"}),)}, "first preset of life sets rule"),
    ],
)
def test_a_faulty_declaration_is_refused(changes, message):
    with pytest.raises(PondlifeError, match=message):
        replace(find_automaton("life"), **changes)


def test_a_registered_automaton_may_be_replaced_but_ours_may_not():
    life = find_automaton("life")
    for title in ("First", "Second"):
        register(replace(life, name="mine", title=title))
        assert pondlife.load("mine/glider").automaton.title == title
    assert list(REGISTRY).count("mine") == 1
    with pytest.raises(PondlifeError, match="Pondlife's own"):
        register(replace(life, title="Mine"))
    with pytest.raises(PondlifeError, match="takes an Automaton"):
        register("mine")


def test_a_broken_package_spares_the_rest(monkeypatch):
    ours = all_automata()
    places = {"absent": "no_such_package:IT", "misnamed": REGISTRY["life"]}
    monkeypatch.setattr(automata, "_installed", lambda: places)
    with pytest.warns(PondlifeWarning) as warned:
        assert set(all_automata()) <= set(ours)
    assert len(warned) == 2
    assert find_automaton("life") in ours
    with pytest.raises(PondlifeError, match="absent cannot be imported from no_such_package"):
        pondlife.create("absent")
    with pytest.raises(PondlifeError, match="not an Automaton of that name"):
        pondlife.create("misnamed")


def test_an_entry_point_with_an_unusable_name_is_reported(monkeypatch):
    points = [metadata.EntryPoint(name, "theirs:IT", "") for name in ("life", "My Rule", "mine")]
    monkeypatch.setattr(metadata, "entry_points", lambda group: points)
    with pytest.warns(PondlifeWarning, match="left out") as warned:
        assert automata._installed.__wrapped__() == {"mine": "theirs:IT"}
    assert len(warned) == 2


def test_opening_our_automata_or_a_file_reads_no_installed_packages(monkeypatch, tmp_path):
    monkeypatch.setattr(automata, "_installed", pytest.fail)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder").mkdir()
    world = pondlife.load("life/glider")
    for name in ("a.rle", "a.pond", "folder/a.rle"):
        world.save(name)
        assert pondlife.load(name).population == 5
    assert pondlife.load(world.share()).population == pondlife.load("bo$2bo$3o!").population == 5


def test_every_name_for_extending_can_be_imported():
    assert all(getattr(extend, name) is not None for name in extend.__all__)
