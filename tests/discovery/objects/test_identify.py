import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pondlife
from pondlife.automata.life.objects.outliers import outliers
from pondlife.automata.life.objects.tracer import rule_tracer
from pondlife.core.cells.forms import CellGrid, CellList
from pondlife.core.cells.symmetry import grid_symmetries
from pondlife.discovery.objects.census import clear_gliders
from pondlife.discovery.objects.identity import speed_of
from pondlife.discovery.objects.worlds import identify_at
from pondlife.rules import parse_rule
from tests.reference.objects import is_confirmed, splits

GLIDER = ".O. ..O OOO"
PENTADECATHLON = "..O....O.. OO.OOOO.OO ..O....O.."
QUEEN_BEE_SHUTTLE = """
    .........O............ .......O.O............ ......O.O............. OO...O..O...........OO
    OO....O.O...........OO .......O.O............ .........O............"""
BAYS_GLIDER = pondlife.create("life3d", preset="glider").cells


def drawn(picture):
    return CellGrid.drawn(picture).grid


def solid(cells, rule="B5/S4,5"):
    return pondlife.create("life3d", rule=rule, topology="unbounded", cells=CellList.alive(cells))


@pytest.mark.parametrize(
    ("picture", "kind", "period", "population", "code"),
    [
        ("OO OO", "still", 1, 4, "xs4_33"),
        (".OO. O..O .OO.", "still", 1, 6, "xs6_696"),
        ("OOO", "oscillator", 2, 3, "xp2_7"),
        (PENTADECATHLON, "oscillator", 15, 12, "xp15_4r4z4r4"),
        (QUEEN_BEE_SHUTTLE, "oscillator", 30, 20, "xp30_w33z8kqrqk8zzzw33"),
        (GLIDER, "glider", 4, 5, "xq4_153"),
        (".O..O O.... O...O OOOO.", "glider", 4, 9, "xq4_6frc"),
    ],
)
def test_classic_objects_get_their_apgcodes_in_every_phase(picture, kind, period, population, code):
    world = pondlife.create("life", topology="unbounded", cells=np.rot90(drawn(picture)))
    for _ in range(period):
        identity = pondlife.identify(world.step())
        assert (identity.kind, identity.period, identity.population, identity.code) == (kind, period, population, code)
        assert pondlife.census(world).counts == {code: 1}


def test_the_glider_has_its_known_speed_and_rule_range():
    identity = pondlife.identify(drawn(GLIDER))
    assert (identity.displacement, identity.speed) == ((1, 1), "c/4 diagonal")
    assert (identity.rule_min, identity.rule_max) == ("B3/S23", "B3678/S0235678")


def test_a_b0_ship_is_identified_under_the_true_rule():
    with pytest.warns(pondlife.PondlifeWarning):
        identity = pondlife.identify(drawn(GLIDER), rule="AntiLife")
    # The glider's own range, with live and dead swapped.
    assert (identity.code, identity.rule_min, identity.rule_max) == ("xq4_153", "B47/S34678", "B0123478/S01234678")


@pytest.mark.parametrize(
    ("period", "displacement", "speed"),
    [(10, (10, 0, 0), "c orthogonal"), (14, (0, -4, 0), "2c/7 orthogonal"), (6, (1, 2), "(2,1)c/6 oblique")],
)
def test_speeds(period, displacement, speed):
    assert speed_of(period, displacement) == speed


@pytest.mark.parametrize(
    ("cells", "rule", "note"),
    [
        ([[0]], None, "no cells"),
        ([[1, 1]], None, "dies out at generation 1"),
        (drawn("OO O."), None, "settles at generation 1"),
        (drawn(".OO OO. .O."), None, "settles at generation 1,103"),
        ([[1, 1]], "B1/S012345678", "has grown"),
        (np.hstack([drawn(GLIDER), np.zeros((3, 4)), drawn(GLIDER)]), None, "gliders that merely fly side by side"),
    ],
)
def test_other_patterns_are_none_of_these(cells, rule, note):
    identity = pondlife.identify(cells, rule=rule)
    assert (identity.kind, identity.code) == ("none", "")
    assert note in identity.note


@given(turn=st.integers(0, 47), steps=st.integers(0, 14), shift=st.integers(-100, 100))
def test_a_3d_code_is_the_same_in_every_phase_place_and_orientation(turn, steps, shift):
    for preset, code in (("glider", "3xq4_2f35je4yoiyvox"), ("period-14", "3xq14_asvnugb7thpwt7")):
        world = pondlife.create("life3d", preset=preset).step(steps)
        assert (
            pondlife.identify(solid(world.cells() @ grid_symmetries(3)[turn] + shift, world.parameters["rule"])).code
            == code
        )


def test_every_glider_preset_is_one():
    for preset in pondlife.create("life3d").automaton.presets:
        if preset.name.endswith("-gun"):
            assert pondlife.identify(f"life3d/{preset.name}").kind == "gun"
        elif "cells" in preset.keywords:
            identity = pondlife.identify(f"life3d/{preset.name}")
            assert identity.kind == "glider"
            assert all(is_confirmed(identity, rule) for rule in (identity.rule, identity.rule_min, identity.rule_max))


def test_published_objects(shared):
    codes = set()
    for known in json.loads((shared / "life3d" / "known-objects.json").read_text()):
        found = pondlife.identify(solid(known["cells"], known["rule"])).to_dict()
        found["displacement"] = list(found["displacement"])
        facts = known.keys() & {"kind", "period", "displacement", "population", "rule_min", "rule_max"}
        assert {fact: found[fact] for fact in facts} == {fact: known[fact] for fact in facts}, known["name"]
        codes |= {found["code"]} if known["kind"] == "glider" else set()
    assert len(codes) == 58


def test_an_object_across_a_torus_seam_is_whole():
    world = pondlife.create("life", size=12, cells=drawn(GLIDER)).step(24)
    assert world.bounds.size == (12, 12)
    assert pondlife.identify(world).code == "xq4_153"
    identity, cells = identify_at(world, tuple(world.cells()[0]))
    assert (identity.code, sorted(cells.tolist())) == ("xq4_153", sorted(world.cells().tolist()))


def test_a_census_separates_neighbours_that_do_not_need_each_other():
    assert pondlife.census(drawn("OO.OO OO.OO")).counts == {"xs4_33": 2}
    assert pondlife.census(drawn("O..O OOOO .... OOOO O..O")).counts == {"xs12_raar": 1}
    pair = np.concatenate([BAYS_GLIDER(), BAYS_GLIDER() + np.array([5, 0, 0])])
    assert list(pondlife.census(solid(pair)).counts.values()) == [2]


def test_a_census_of_a_very_wide_world():
    block = np.argwhere(np.ones((2, 2)))
    cells = CellList.alive(np.concatenate([block, block + 10**15, [[5, 1 << 21]]]))
    census = pondlife.census(pondlife.create("life", topology="unbounded", cells=cells))
    assert (census.counts, census.unsettled) == ({"xs4_33": 2}, 1)


def test_a_glider_is_caught_beside_an_explosion():
    world = pondlife.create("life3d", topology="unbounded", size=40, density=0.3)
    world.paint(BAYS_GLIDER() + np.array([36, 0, 0])).paint(np.argwhere(np.ones((1, 2, 2))) - 20)
    census = clear_gliders(outliers(world.engine.field), rule_tracer(parse_rule("4555", 3)))
    assert census.counts == {"3xq4_2f35je4yoiyvox": 1}


def test_conway_soups_give_the_long_established_ranking():
    counts = Counter()
    for seed in range(40):
        soup = pondlife.create("life", topology="unbounded", size=48, density=0.5, seed=seed)
        counts += pondlife.census(soup.step(6000)).counts
    assert [code for code, _ in counts.most_common(4)] == ["xs4_33", "xp2_7", "xs6_696", "xq4_153"]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [([[1], [1, 1]], "equal length"), ([1, 1], "1 dimensions"), (np.ones((300, 300)), "up to 50,000 cells")],
)
def test_refusals(pattern, message):
    with pytest.raises(pondlife.PondlifeError, match=message):
        pondlife.identify(pattern)


def test_the_lifted_glider_keeps_up_and_the_gun_does_not():
    world, parts_at = pondlife.lift("life/glider", generations=200)
    assert parts_at is None
    assert pondlife.identify(world).code == pondlife.identify("life3d/conway-glider").code

    world, parts_at = pondlife.lift("life/glider-gun")
    flat = pondlife.load("life/glider-gun")
    assert world.step(parts_at - 1).population == 2 * flat.step(parts_at - 1).population
    assert world.step().population != 2 * flat.step().population
    with pytest.raises(pondlife.PondlifeError, match="B3/S23"):
        pondlife.lift("life/maze")


def test_a_census_finds_every_published_glider_in_every_phase(shared):
    for known in json.loads((shared / "life3d" / "known-objects.json").read_text()):
        world = solid(known["cells"], known["rule"])
        expected = {pondlife.identify(world).code: 1}
        for _ in range(known["period"] if known["kind"] == "glider" else 0):
            census = pondlife.census(world.step())
            assert (census.counts, census.unsettled) == (expected, 0), known["name"]


def test_a_census_takes_a_lattice_of_blocks_apart():
    assert pondlife.census(np.tile(drawn("OO. OO. ..."), (7, 7))).counts == {"xs4_33": 49}


def test_an_opening_that_fills_its_torus_is_taken_as_drawn():
    assert pondlife.identify(pondlife.create("life", cells=drawn(QUEEN_BEE_SHUTTLE))).period == 30


def test_what_a_dead_world_gives_is_nothing():
    assert pondlife.identify(pondlife.create("life", topology="unbounded", density=0).to_numpy()).kind == "none"


def test_ships_side_by_side_are_told_apart_however_many_sparks_they_throw():
    digits = "010 110 020 120 450 550 460 560 101 111 211 121 221 131 441 541 351 451 551 651"
    cells = [[int(digit, 36) for digit in cell] for cell in digits.split()]
    assert splits(cells, "B5,7,8/S8,9", 9)
    assert pondlife.identify(solid(cells, "B5,7,8/S8,9")).kind == "none"
    assert list(pondlife.census(solid(cells, "B5,7,8/S8,9")).counts.values()) == [2]


def test_what_cannot_be_proved_whole_is_not_called_a_glider(monkeypatch):
    monkeypatch.setattr("pondlife.automata.life.objects.influence._MOST_GUESSES", 1)
    digits = "010 110 020 120 450 550 460 560 101 111 211 121 221 131 441 541 351 451 551 651"
    ships = solid([[int(digit, 36) for digit in cell[::-1]] for cell in digits.split()], "B5,7,8/S8,9")
    with pytest.raises(pondlife.PondlifeError, match="tangled"):
        pondlife.identify(ships)
    assert (pondlife.census(ships).counts, pondlife.census(ships).unsettled) == ({}, 20)
