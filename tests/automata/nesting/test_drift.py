"""Nested Drift, one behaviour of its description at a time. In pictures O is lime, G gold, C cyan and V violet."""

from itertools import product
from math import isqrt

import numpy as np
import pytest

from pondlife.automata.drift.clusters import STAYS, nearest_direction
from pondlife.kernels.jit import kernel
from tests.automata.nesting.helpers import cell, children_of, drawn, leaves, picture, place, staged, words, world
from tests.reference.drift import DriftModel, vote

ALONE = "..... ..... ..0.. ..... ....."
CROSS = "..... .O.O. ..{}.. .O.O. ....."  # the host is cell 3
#: A host at the top edge that faces north then stays where it is and keeps all that it holds.
SEALED = {"topology": "bounded", "distance": 0, "directions": 1, "stride": 0}


def waves(run):
    """The swallows of each ingestion wave, as sets of (from, to)."""
    found = [{(arrow.start, arrow.end) for arrow in phase.arrows if arrow.role == "ingest"} for phase in run.phases()]
    return [wave for wave in found if wave]


def along_row(run):
    return [{(start[0], end[0]) for start, end in wave} for wave in waves(run)]


def row_of(cells, holding=(), **settings):
    """One row at the top of a sealed world."""
    return staged("drift", f"{cells} . .", holding, **SEALED | settings)


def test_defaults_and_the_shown_composition():
    assert world("drift", density=0.3).parameters == DriftModel.DEFAULTS | {"seed": 0}
    shown = world("drift", preset="gathering")
    assert list(shown.parameters.values()) == [4, 4, 38, 53, 2, False, 6, 3, "oldest", False, 8, 8, 0, 0]
    assert (shown.size, shown.topology) == ((160, 160), "torus")
    phrases = [
        "has 4 or more",
        "at most 53 waves",
        "up to 2 sites",
        "3 children, oldest first, trying 6",
        "Nothing dies",
        "hold",
    ]
    assert all(phrase in sentence for phrase, sentence in zip(phrases, shown.composition(), strict=True))


def test_try_nested_chains():
    run = world("drift", preset="nested-chains")
    phases = run.phases()
    assert [(phase.title, np.count_nonzero(phase.kinds)) for phase in phases] == [
        ("Ingestion, wave 1", 15),
        ("Ingestion, wave 2", 5),
        ("Movement, move 1", 5),
        ("Deployment, wave 1", 15),
        ("Deployment, wave 2", 25),
        ("Aging", 25),
    ]
    assert run.explain(16, 16).sentences[1:6] == (
        "Ingestion wave 2: it swallows cell 14 from (17, 16) and cell 12 from (15, 16).",
        "After ingestion it is a cluster by itself, so its own heading decides.",
        "It moves 1 site north, to (16, 15).",
        "Deployment wave 1: it releases cell 14 north, to (16, 14).",
        "Deployment wave 1: it releases cell 12 north-east, to (17, 14).",
    )
    for phrase in ("wave 1: it swallows cell 11", "wave 2: it is swallowed by cell 13", "wave 2: it releases cell 11"):
        assert phrase in words(run, 15, 16)
    assert "wave 1: it swallows cell 15" in words(run, 17, 16)
    assert (run.step().population, run.stats()["stored"]) == (25, 0)


# Ingestion


def test_a_chain_folds_into_two_children_that_each_hold_one():
    run = row_of("00000").step()
    assert (children_of(run, 3), children_of(run, 2), children_of(run, 4)) == ([4, 2], [1], [5])
    assert run.explain(2, 0).trees[0].lines() == [
        "Cell 3, oldest child first",
        "├─ cell 4: north, clockwise, age 0, trapped 1",
        "│  └─ cell 5: north, clockwise, age 0, trapped 1",
        "└─ cell 2: north, clockwise, age 0, trapped 1",
        "   └─ cell 1: north, clockwise, age 0, trapped 1",
    ]


def test_the_host_minimum_is_for_leaves_only():
    assert len(waves(drawn("drift", CROSS.format(0), host_minimum=4))[0]) == 4
    spurned = drawn("drift", CROSS.format(0), host_minimum=5)
    assert waves(spurned) == []
    assert "has 4 neighbours and would need 5" in words(spurned, 1, 1)
    assert along_row(row_of("00.", {2: [[]]}, host_minimum=6)) == [{(0, 1)}]


def test_six_is_the_most_neighbours_that_a_leafs_host_can_have():
    assert waves(drawn("drift", "..... .O.O. ..OO. .OOO. .....", host_minimum=6))[0] == {((1, 1), (2, 2))}


@pytest.mark.parametrize(
    ("compass", "first"), [("0", {(3, 1), (3, 3)}), ("a", {(1, 1), (1, 3)}), ("f", {(1, 3), (3, 3)})]
)
def test_limited_intake_follows_the_hosts_compass(compass, first):
    taken = waves(drawn("drift", CROSS.format(compass), intake=2))
    assert [len(wave) for wave in taken] == [2, 2]
    assert {start for start, _ in taken[0]} == first


def test_capacity_counts_children_only_and_lowering_it_evicts_none():
    run = row_of("000", {2: [leaves(9)]}, capacity=2)
    assert "offers itself to cell 2, which is full" in words(run, 0, 0)
    assert children_of(run.step(), 2) == [4, 3]
    assert children_of(run.update(capacity=1).step(), 2) == [4, 3]
    assert children_of(run.update(capacity=0).step(), 2) == [4, 3, 1]


@pytest.mark.parametrize(("limit", "visible"), [(0, 1), (1, 7), (3, 3), (53, 1)])
def test_the_wave_limit(limit, visible):
    assert row_of("0" * 9, wave_limit=limit).step().population == visible


def test_equal_pairs_stay_and_unequal_pairs_resolve_by_total_contents():
    assert waves(row_of("00.", {1: leaves(2), 2: [[[]]]})) == []
    assert along_row(row_of("00.", {1: leaves(2), 2: [[leaves(2)]]})) == [{(0, 1)}]


def test_a_tie_waits_and_a_full_host_is_passed_over():
    tied = row_of("000", {1: leaves(2), 3: leaves(2)}, host_minimum=3)
    assert waves(tied) == []
    assert "tie with 2 cells each" in words(tied, 1, 0)
    assert along_row(row_of("000", {1: [[]], 3: leaves(2)}, host_minimum=3, capacity=2)) == [{(1, 0)}]


def test_contents_wait_for_leaves():
    assert along_row(row_of("000.00", {5: [[]]})) == [{(0, 1), (2, 1)}, {(4, 5)}]


def test_a_host_may_be_swallowed_as_it_swallows():
    run = row_of("0000", {2: leaves(1), 3: leaves(2), 4: leaves(3)}, host_minimum=3)
    assert along_row(run) == [{(0, 1), (1, 2), (2, 3)}]
    assert run.step().entities()["contents"][:4].tolist() == [0, 2, 5, 9]
    assert run.explain(3, 0).facts["contents"] == 9


# Movement


@kernel
def nearest(north, north_east, east, south_east):
    return nearest_direction(north, north_east, east, south_east)


def test_the_vote_matches_high_precision_arithmetic():
    for net in product(range(-3, 4), repeat=4):
        headings = [axis + 4 * (count < 0) for axis, count in enumerate(net) for _ in range(abs(count))]
        expected = vote(headings)
        assert nearest(*net) == (STAYS if expected is None else expected), net


def test_the_vote_is_exact_where_floating_point_is_not():
    # p and q solve p² − 2q² = ±1, so these sums miss the line between north and north-east by about 1/p.
    p, q = 1, 1
    while p < 400_000_000:
        assert nearest(p + q, 0, q, 0) == (0 if p > isqrt(2 * q * q) else 1)
        p, q = p + 2 * q, p + q


@pytest.mark.parametrize(
    ("pair", "shift"), [("01", (1, -1)), ("70", (0, -1)), ("02", (1, -1)), ("04", (0, 0)), ("13", (1, 0))]
)
def test_a_cluster_moves_as_one_along_its_rounded_vote(pair, shift):
    run = drawn("drift", f"...... ...... ..{pair}.. ...... ......").step()
    assert [place(run, 1), place(run, 2)] == [(x + shift[0], 2 + shift[1]) for x in (2, 3)]


def test_hidden_cells_do_not_vote():
    run = staged("drift", "..... ..2.. ..... .....", {1: leaves(5)})
    assert place(run.step(), 1) == (3, 1)


@pytest.mark.parametrize(("distance", "x"), [(0, 0), (1, 1), (4, 4), (1024, 1024 % 7)])
def test_distance(distance, x):
    assert place(drawn("drift", "2...... . .", distance=distance).step(), 1) == (x, 0)


def test_a_cluster_is_one_across_the_seam_and_a_ring_follows_itself():
    assert drawn("drift", "2...2 ..... ..... .....").explain(0, 0).facts["cluster"]["size"] == 2
    assert drawn("drift", "2222 .... ....").step().entities()["x"].tolist() == [1, 2, 3, 0]


@pytest.mark.parametrize(
    ("row", "moves", "stopped_by", "phrase"),
    [
        ("22...", 3, "edge", "the member at (4, 0) is at the edge"),
        ("22..04", 2, "cluster", "cell 3 of another cluster is in the way at (4, 0)"),
        ("22...6", 1, "contest", "another cluster also claims (3, 0)"),
    ],
)
def test_what_stops_a_cluster(row, moves, stopped_by, phrase):
    run = drawn("drift", f"{row} . .", topology="bounded", distance=9)
    cluster = run.explain(0, 0).facts["cluster"]
    assert (cluster["moves"], cluster["stopped_by"], cluster["size"]) == (moves, stopped_by, 2)
    assert phrase in words(run, 0, 0)
    assert run.step().entities()["x"][:2].tolist() == [moves, moves + 1]


def test_clusters_that_meet_on_the_way_stay_separate():
    run = drawn("drift", "3...... ....... 2...... ....... ....... ....... .......", distance=2, topology="bounded")
    assert [place(run.copy().update(distance=1).step(), identity) for identity in (1, 2)] == [(1, 1), (1, 2)]
    assert run.explain(0, 0).facts["cluster"]["stopped_by"] == "contest"


# Deployment


def releases(run, x, y):
    return [(child["id"], tuple(child["to"])) for child in run.explain(x, y).facts["releases"]]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [(2, (2, 1)), (3, (3, 1)), (4, (3, 2))]),
        ({"release_order": "newest"}, [(4, (2, 1)), (3, (3, 1)), (2, (3, 2))]),
        ({"releases": 2}, [(2, (2, 1)), (3, (3, 1))]),
        ({"directions": 1}, [(2, (2, 1))]),
        ({"directions": 1, "parent_compass": True}, [(2, (2, 1)), (3, (3, 1)), (4, (3, 2))]),
    ],
)
def test_order_limit_and_directions(settings, expected):
    run = staged("drift", ALONE, {1: leaves(3)}, distance=0, **settings)
    assert releases(run, 2, 2) == expected
    assert run.step().stats()["stored"] == 3 - len(expected)


def test_the_search_turns_in_the_hosts_sense_and_covers_every_neighbour():
    run = staged("drift", ALONE.replace("0", "c"), {1: leaves(9)}, distance=0)
    assert [site for _, site in releases(run, 2, 2)] == [(3, 2), (3, 1), (2, 1), (1, 1), (1, 2), (1, 3), (2, 3), (3, 3)]
    assert "finds no empty site in 8 directions" in words(run, 2, 2)


def test_tied_claims_retry_the_next_direction_together():
    run = staged("drift", "..... .2.6. ..... .....", {1: [[]], 2: [[]]}, distance=0)
    assert "it claims (2, 1), but so does another host" in words(run, 1, 1)
    assert [place(run.copy().step(), child) for child in (3, 4)] == [(2, 2), (2, 0)]


def test_rivals_with_nowhere_else_to_try_keep_their_children():
    run = staged("drift", "..... .2.6. ..... .....", {1: [[]], 2: [[]]}, distance=0, directions=1)
    assert "It has a rival for every empty site that it may try" in words(run, 1, 1)
    assert run.step().stats()["stored"] == 2


def test_released_carriers_unfold_in_the_same_step_each_under_the_limit():
    run = staged(
        "drift", "....... " * 3 + "...2... " + "....... " * 3, {1: [[[[]], []], []]}, distance=0, releases=1
    ).step()
    assert [place(run, identity) for identity in (2, 3, 4, 5, 6)] == [(4, 3), None, (4, 2), None, (4, 1)]


def test_the_topmost_compass_starts_a_spiral_whose_branches_advance_independently():
    rows = "....... " * 3 + "...e... " + "....... " * 3
    run = staged("drift", rows, {1: [[[]], [[]]]}, distance=0, stride=0, directions=1, parent_compass=True).step()
    assert [place(run, identity) for identity in (2, 3, 4, 5)] == [(3, 4), (4, 4), (4, 5), (5, 4)]
    assert run.entities()[["heading", "sense"]].tolist() == [(4, -1), *[(0, 1)] * 4]


def test_a_blocked_cluster_still_deploys():
    run = staged("drift", ".0. ... ...", {1: [[]]}, topology="bounded").step()
    assert picture(run) == ".OC ... ..."


# Aging and rotation


@pytest.mark.parametrize("timeout", [0, 1, 8])
def test_a_trapped_cell_dies_after_more_than_the_timeout_and_its_host_lives(timeout):
    run = row_of("00000", aging=True, trapped_timeout=timeout)
    assert run.step(timeout).stats()["stored"] == (4 if timeout else 0)
    assert ("It loses 4 cells" if timeout else "and dies") in words(run, 2 if timeout else 0, 0)
    assert run.step().entities()["id"].tolist() == [3]
    assert run.step(50).population == 1


def test_clocks_run_while_aging_is_off():
    run = row_of("000").step(20)
    assert run.entities()[["age", "trapped"]].tolist() == [(19, 20), (20, 0), (19, 20)]
    assert run.update(aging=True).step().stats()["stored"] == 0


def test_release_on_the_deadline_saves_a_cell_but_not_what_it_still_holds():
    run = row_of("00000", aging=True, birth_delay=99).step(8).update(directions=3).step()
    assert cell(run, 4)[["x", "trapped"]].tolist() == (3, 0)
    assert cell(run, 2) is cell(run, 1) is None
    walled = staged("drift", "..2. . .", {1: [[[]]]}, **SEALED).step()
    assert [cell(walled, identity)["trapped"] for identity in (2, 3)] == [0, 2]


def test_births_start_at_the_delay_follow_the_unrotated_heading_and_go_on():
    run = drawn("drift", ALONE, aging=True, birth_delay=3, distance=0).step(2)
    assert run.population == 1
    assert "At age 3 it gives birth to the east, at (3, 2)." in words(run, 2, 2)
    assert picture(run.step()) == "..... ..... ..OV. ..... ....."
    assert run.entities()[["age", "contents"]].tolist() == [(3, 0), (0, 0)]
    painted = drawn("drift", ALONE).paint(3, 2)
    assert cell(run, 2)[["heading", "sense"]] == cell(painted, 2)[["heading", "sense"]]  # seeded, and not yet turned
    assert picture(run.step()) == "..... ..... ..OO. ...V. ....."


def test_being_swallowed_restarts_the_birth_clock():
    run = drawn("drift", "..... ..... .0.0. ..... .....", distance=0).step(5).paint(2, 2).step()
    assert run.entities()["age"].tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("row", "phrase"),
    [("2.6.", "another cell claims the same site"), ("26..", "cell 2 is there"), ("6...", "beyond the edge")],
)
def test_a_birth_needs_an_empty_site_of_its_own(row, phrase):
    run = row_of(row, aging=True, birth_delay=0)
    assert phrase in words(run, 0, 0)
    assert run.population == run.step().population


def test_every_compass_turns_in_its_own_sense_unless_the_stride_is_zero():
    run = row_of("a00", stride=1).step()
    assert run.entities()[["host", "heading", "sense"]].tolist() == [(2, 7, -1), (-1, 1, 1), (2, 1, 1)]
    assert run.update(stride=0).step(3).entities()["heading"].tolist() == [7, 1, 1]


def test_colours_and_what_an_edit_clears():
    rows = "..... ..... ..2.. ..... ....."
    run = staged("drift", rows, {1: [leaves(2), []]}, distance=0, releases=1, aging=True, birth_delay=0).step()
    assert picture(run) == "...V. ...C. ..GC. ..... ....."
    entities = run.entities()
    assert picture(run.update(capacity=3)) == "...O. ...O. ..GG. ..... ....."
    assert np.array_equal(run.entities(), entities)


def test_randomisers_are_one_per_group_and_keep_the_seed():
    run = world("drift", size=8, seed=77)
    drawn_by = {scope: set(run.randomise(scope, seed=1)) for scope in run.scopes[1:-1]}
    assert list(drawn_by) == ["ingestion", "movement", "deployment", "aging", "compass"]
    assert sorted(name for names in drawn_by.values() for name in names) == sorted(DriftModel.DEFAULTS)
    assert {run.randomise(seed=seed)["distance"] for seed in range(40)} == {1, 2, 3, 4}
    assert run.parameters["seed"] == 77


@pytest.mark.parametrize("size", [160, 33, 3])
def test_a_pinwheel_keeps_its_symmetry(size):
    run = world("drift", size=size, seed=3)
    for _ in range(3):
        kinds = run.engine.kind_grid()
        assert np.array_equal(np.rot90(kinds), kinds)
        run.step(50)
    assert size == 3 or run.population


@pytest.mark.parametrize(("size", "soup_size"), [((40, 7), 5), ((4, 9), 1), (9, 1), (10, 7)])
def test_a_pinwheel_fits_any_world(size, soup_size):
    run = world("drift", layout="pinwheel", size=size, soup_size=soup_size, density=1)
    assert run.population % 4 == 0
    assert run.population >= soup_size**2 - 1
