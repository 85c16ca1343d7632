"""Pocket Life, one behaviour of its description at a time. In pictures O is lime, G gold, C cyan and V violet."""

import numpy as np
import pytest

from pondlife.system.errors import PondlifeError
from tests.automata.nesting.helpers import cell, children_of, drawn, leaves, picture, place, staged, words, world

STILL = "B/S012345678"
ALONE = "..... ..... ..0.. ..... ....."


def deployed(**keywords):
    """Host 1 at (2, 2), which has just put cell 2 north of it and still holds cell 3."""
    return staged("pocket", ALONE, {1: leaves(2)}, rule=STILL, **keywords).step()


def test_defaults():
    assert world("pocket", density=0.3).parameters == {
        "rule": "B3/S23",
        "neutral": True,
        "neutral_for_everyone": True,
        "neutral_turns": 1,
        "immunity": True,
        "seed": 0,
    }
    with pytest.raises(PondlifeError, match="all eight neighbours"):
        world("pocket", rule="B2/S34H")


def test_try_pocket_trios():
    run = world("pocket", preset="pocket-trios", neutral_turns=2)
    assert (run.parameters["rule"], run.population) == ("B/S012", 27)
    assert "swallows cell 15 from (15, 14) into pocket 0 and cell 13 from (13, 14) into pocket 1" in words(run, 14, 14)
    assert "cannot be deployed before the next step" in words(run, 14, 14)
    assert (run.step().stats()["carrying"], run.stats()["stored"]) == (9, 18)
    assert "deploys cell 15 from pocket 0 north to (14, 13), where it is neutral for 2 steps" in words(run, 14, 14)
    assert (run.step().stats()["neutral"], run.stats()["stored"]) == (9, 9)

    run.update(rule="B/S12")
    assert "1 visible neighbour but counts 0, skipping the neutral cell at (14, 13)" in words(run, 14, 14)
    assert "would kill it, but it deployed on the last step, so it is immune" in words(run, 14, 14)
    assert "Deployed by cell 14, it is neutral to everyone for 2 more steps" in words(run, 14, 13)
    assert (run.step().population, run.stats()["stored"]) == (18, 9)
    assert "a count of 0 kills it, along with all that it holds" in words(run, 14, 14)
    assert (run.step().population, run.stats()["stored"]) == (9, 0)


@pytest.mark.parametrize(
    ("settings", "by_parent", "by_empty_site", "by_stranger"),
    [({}, 0, 0, 0), ({"neutral_for_everyone": False}, 0, 1, 1), ({"neutral": False}, 1, 1, 1)],
)
def test_who_counts_a_neutral_cell_follows_the_switches_at_once(settings, by_parent, by_empty_site, by_stranger):
    run = deployed().update(**settings)
    assert run.explain(2, 2).facts["counted_neighbours"] == by_parent
    assert run.explain(2, 0).facts["counted_neighbours"] == by_empty_site
    assert run.copy().update(rule="B1/S012345678").explain(2, 0).facts["life"] == ("born" if by_empty_site else "empty")
    assert run.paint(2, 0).explain(2, 0).facts["counted_neighbours"] == by_stranger


def test_a_parents_replacement_is_a_stranger():
    run = deployed(neutral_for_everyone=False).paint(2, 2, 0).paint(2, 2, 1)
    assert run.explain(2, 2).facts["counted_neighbours"] == 1


def test_a_neutral_cell_obeys_life_itself():
    assert cell(deployed().update(rule="B/S0").step(), 2) is None


@pytest.mark.parametrize("turns", [0, 1, 2, 64])
def test_neutrality_lasts_exactly_its_turns(turns):
    run = deployed(neutral_turns=turns).update(neutral_turns=5)  # which only affects later deployments
    counts = [run.copy().step(steps).explain(2, 2).facts["counted_neighbours"] for steps in range(turns + 1)]
    assert counts == [0] * turns + [1]


def test_immunity_spends_no_reserve_lasts_one_step_and_obeys_its_switch_at_once():
    run = deployed().update(rule="B/S1")
    assert cell(run.copy().update(immunity=False).step(), 1) is None
    assert children_of(run.step(), 1) == [3]
    assert not cell(run, 1)["marker"]  # its second attempt was blocked
    assert cell(run.update(rule="B/S").step(), 1) is None


def test_stored_cells_die_with_their_host_and_never_in_its_place():
    assert len(staged("pocket", ALONE, {1: [[[]], []]}, rule="B/S").step().entities()) == 0


def test_newborns_are_fresh_and_take_part_in_ingestion():
    run = drawn("pocket", "..... ..... .OOO. ..... .....").step()
    assert run.entities()[["id", "host", "timer", "parent"]].tolist() == [(2, -1, 0, -1), (4, 2, 0, -1), (5, 2, 0, -1)]


def test_an_isolated_pair_stays_visible():
    assert drawn("pocket", ".... .OO. .... ....", rule=STILL).step(3).population == 2


@pytest.mark.parametrize(("heading", "order"), [(0, [2, 5, 4, 1]), (3, [5, 4, 1, 2]), (6, [1, 2, 5, 4])])
def test_intake_goes_clockwise_from_the_heading(heading, order):
    run = drawn("pocket", f"..... .O.O. ..{heading}.. .O.O. .....", rule=STILL).step()
    assert children_of(run, 3) == order
    assert run.population == 1  # fresh intake is not deployed


def test_a_full_host_leaves_the_rest_outside():
    run = staged("pocket", "..... .O.O. ..1.. .O.O. .....", {3: leaves(7)}, rule=STILL)
    assert "With its pockets full, it leaves cell 5, cell 4 and cell 1 outside." in words(run, 2, 2)
    assert "whose pockets are full" in words(run, 1, 1)
    assert cell(run.step(), 2)[["host", "slot"]].tolist() == (3, 7)
    assert all(place(run, identity) for identity in (1, 4, 5))


def test_intake_fills_the_lowest_slot_but_an_older_reserve_leaves_first():
    run = deployed(neutral_turns=9).paint(2, 3).step()  # cell 2 is neutral, yet is swallowed; its site is free again
    assert place(run, 3) == (2, 1)
    assert [cell(run, identity)[["host", "slot"]].tolist() for identity in (2, 4)] == [(1, 0), (1, 2)]


def test_timers_run_while_stored_and_redeployment_renews_them():
    run = deployed(neutral_turns=9).paint(2, 3).step().step(2)
    assert cell(run, 2)[["host", "timer", "parent"]].tolist() == (1, 6, 1)
    assert cell(run.paint(2, 1, 0).step(), 2)[["host", "timer"]].tolist() == (-1, 9)


def test_a_child_leaves_with_its_own_heading_and_contents_and_waits_a_step():
    run = staged("pocket", "....... ....... ..2.... ....... .......", {1: [[[]]]}, rule=STILL).step()
    assert (place(run, 1), place(run, 2), children_of(run, 1), children_of(run, 2)) == ((2, 2), (3, 2), [], [3])
    assert place(run.step(), 3) == (3, 1)


@pytest.mark.parametrize(
    ("rows", "topology", "outcome", "phrase"),
    [
        ("6.... ..... .....", "bounded", "edge", "beyond the edge"),
        ("6.... ..... .....", "torus", "released", "west to (4, 0)"),
        ("2O... ..... .....", "torus", "occupied", "cell 2 is at (1, 0)"),
        ("2.6.. ..... .....", "torus", "contested", "but so does cell 2, and all fail"),
    ],
)
def test_what_blocks_a_deployment(rows, topology, outcome, phrase):
    run = staged("pocket", rows, {1: [[]], 2: [[]]}, rule=STILL, topology=topology)
    assert run.explain(0, 0).facts["deployment"] == outcome
    assert phrase in words(run, 0, 0)
    assert cell(run.step(), 1)[["marker", "children"]].tolist() == ((True, 0) if outcome == "released" else (False, 1))


def test_a_neutral_cell_still_takes_up_its_site():
    assert deployed().explain(2, 2).facts["deployment"] == "occupied"


def test_colours_and_their_precedence():
    def arrival(**settings):
        return staged("pocket", ALONE, {1: [[[]], []]}, rule=STILL, **settings).step()

    assert picture(arrival()) == "..... ..V.. ..G.. ..... ....."
    assert picture(arrival(neutral=False)) == picture(arrival(neutral_turns=0)) == "..... ..C.. ..G.. ..... ....."
    assert np.unique(arrival().to_numpy()).tolist() == [0, 1]


def test_an_edit_clears_evidence_but_keeps_timers_and_markers():
    run = deployed(neutral=False)
    entities = run.entities()
    assert picture(run.update(topology="bounded")) == "..... ..O.. ..G.. ..... ....."
    assert np.array_equal(run.entities(), entities)
    assert picture(run.update(neutral=True)) == "..... ..V.. ..G.. ..... ....."


def test_randomiser_scopes():
    run = world("pocket", size=8, seed=77)
    deployment = {"neutral", "neutral_for_everyone", "neutral_turns", "immunity"}
    assert run.scopes == ("all", "birth", "survival", "deployment", "opening")
    assert run.randomise("birth", seed=1).keys() == run.randomise("survival", seed=1).keys() == {"rule"}
    assert run.randomise("deployment", seed=1).keys() == deployment
    assert run.randomise("all", seed=1).keys() == deployment | {"rule"}
    assert {run.randomise("deployment", seed=seed)["neutral_turns"] for seed in range(500)} == set(range(65))
    assert run.parameters["seed"] == 77


def test_inspection_marks_counted_and_skipped_neighbours_and_shows_eight_pockets():
    explanation = deployed().paint(1, 1).explain(2, 2)
    assert {(mark.position, mark.role) for mark in explanation.marks} == {((2, 1), "skipped"), ((1, 1), "counted")}
    assert [branch.label for branch in explanation.trees[0].children][:3] == [
        "pocket 0: empty",
        "pocket 1: cell 3, heading north",
        "pocket 2: empty",
    ]
    assert explanation.facts["pockets"] == [None, 3, *[None] * 6]


def test_the_walk_has_three_phases():
    phases = world("pocket", preset="pocket-trios").phases()
    assert [(phase.title, len(phase.arrows)) for phase in phases] == [("Life", 0), ("Ingestion", 18), ("Deployment", 0)]
    assert phases[1].sentence == "18 cells are swallowed by a sole neighbour."


def test_composition_follows_the_settings():
    text = " ".join(world("pocket", size=8, rule="B36/S", neutral_for_everyone=False, neutral_turns=3).composition())
    for phrase in ("that it deployed", "count of 3 or 6 gives birth", "Every cell dies", "neutral for 3 steps"):
        assert phrase in text
