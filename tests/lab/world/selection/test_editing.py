"""Selecting and editing over the socket, against NumPy's own slices, turns and flips."""

import random

import numpy as np
import pytest

import pondlife
from pondlife.core.space import Box
from tests.lab.world.helpers import digest, facts
from tests.lab.world.selection.helpers import GLIDER, floating, grid, nested_world, outline, paste, selected, show

NAMES = ["life", "life3d", "amoeba", "pocket", "drift"]


def reoriented(block, axis, quarters):
    """`block` is indexed [x, y] or [x, y, z]."""
    return np.rot90(block, quarters, ((axis + 1) % 3, (axis + 2) % 3)) if quarters else np.flip(block, axis)


@pytest.mark.parametrize("name", NAMES)
def test_any_edits_of_a_torus_agree_with_numpy_and_are_one_undo_step_each(lab, join, name):
    chance, client, side = random.Random(name), join(), 12
    world = pondlife.create(name, size=side, topology="torus", density=0.3)
    show(lab, client, world)
    model, axes = world.to_numpy().T.copy(), range(world.automaton.dimensions)
    digests = [digest(lab, client)]

    def sites(start, size):
        return np.ix_(*(np.arange(at, at + length) % side for at, length in zip(start, size, strict=True)))

    for action in ["move", "or", "copy", "xor", "cut", "clear_inside", "move", "clear_outside"]:
        start, size = [chance.randrange(side) for _ in axes], [chance.randint(6, 9) for _ in axes]
        outline(client, start, size)
        block = model[sites(start, size)]
        assert client.latest["selection"]["population"] == np.count_nonzero(block) > 0
        if action in ("cut", "clear_inside", "clear_outside"):
            client.do(action)
            model[sites(start, size) if action != "clear_outside" else ...] = 0
            if action == "clear_outside":
                model[sites(start, size)] = block
        else:
            if action == "move":
                client.do("lift")
                model[sites(start, size)] = 0
            else:
                assert not paste(lab, client, client.do("copy")["text"])["error"]
                block = block[tuple(slice(at.min(), at.max() + 1) for at in np.nonzero(block))]
            for _ in range(3):
                quarters = chance.choice([-1, 0, 1])
                axis = 2 if quarters and len(axes) == 2 else chance.choice(axes)
                client.do("reorient", axis=axis, quarters=quarters)
                block = reoriented(block, axis, quarters)
            assert floating(client)["size"] == list(block.shape)
            assert digest(lab, client) == digests[-1]
            centre = [chance.randrange(side) for _ in axes]
            client.do("place", centre=centre, mode="or" if action == "move" else action)
            corner = [at - (length - 1) // 2 for at, length in zip(centre, block.shape, strict=True)]
            under = model[sites(corner, block.shape)]
            laid = np.where(block > 0, block, under)
            model[sites(corner, block.shape)] = {"copy": block, "xor": np.where(block == under, 0, laid)}.get(
                action, laid
            )
            assert selected(client) == ([at % side for at in corner], list(block.shape))
        assert (model == grid(lab, client).T).all(), action
        digests.append(digest(lab, client))
    for expected in reversed(digests[:-1]):
        client.do("undo")
        assert digest(lab, client) == expected


@pytest.mark.parametrize("name", ["pocket", "drift"])
def test_turning_in_place_turns_contents_and_headings(lab, join, name):
    client, world = join(), nested_world(name, 20)
    show(lab, client, world)
    before = pondlife.pattern(world)
    assert len(before.details.records) > before.population
    outline(client, [0, 0], [20, 20])
    client.do("reorient", axis=2, quarters=1)
    assert pondlife.Pattern.of(lab.run(client.world)) == before.turned(1).moved(19, 0)
    client.do("reorient", axis=1, quarters=0)
    assert pondlife.Pattern.of(lab.run(client.world)) == before.turned(1).flipped("y").moved(19, 19)


def test_four_turns_bring_a_selection_back_and_undo_takes_it_along(lab, join):
    client = join()
    show(lab, client, pondlife.load("x = 5, y = 2\n5o$o!"))
    client.do("select_all")
    first, before = selected(client), digest(lab, client)
    client.do("reorient", axis=2, quarters=1)
    turned = selected(client)
    assert turned[1] == [2, 5]
    client.do("undo")
    assert selected(client) == first
    client.do("redo")
    assert selected(client) == turned
    for _ in range(3):
        client.do("reorient", axis=2, quarters=1)
    assert (selected(client), digest(lab, client)) == (first, before)


def test_no_turn_or_move_loses_a_cell(lab, join):
    client = join()
    world = pondlife.create("life", size=16, topology="bounded", density=0).paint(np.arange(3, 10), 8).paint(6, 10)
    show(lab, client, world)
    before = facts(lab, client)
    outline(client, [3, 8], [7, 1])
    assert "other cells" in client.do("reorient", axis=2, quarters=1)["notes"][0]
    assert floating(client)["size"] == [1, 7]
    assert "2 cells would lie beyond the edge" in client.ask("place", centre=[1, 1])["error"]
    assert facts(lab, client) == before
    client.do("place", centre=[1, 3])
    assert lab.run(client.world).cells().tolist() == [*([1, y] for y in range(7)), [6, 10]]


def test_a_move_is_given_up_if_the_world_changes_under_it(lab, join):
    client, glider = join(), pondlife.pattern(GLIDER)
    show(lab, client, pondlife.load(glider))
    outline(client, [-2, -2], [7, 7])
    client.do("lift")
    client.step()
    assert "Nothing is floating" in client.ask("place", centre=[21, 1])["error"]
    assert pondlife.Pattern.of(lab.run(client.world)) == glider.after(1)


def test_what_changes_nothing_is_no_undo_step(lab, join):
    client = join()
    show(lab, client, pondlife.load("2o$2o!"))
    opened = len(lab.run(client.world).edits)
    client.do("select_all")
    client.do("reorient", axis=0, quarters=0)
    client.do("clear_outside")
    outline(client, [50, 50], [4, 4])
    client.do("clear_inside")
    assert "no cells" in client.ask("cut")["error"]
    assert len(lab.run(client.world).edits) == opened


@pytest.mark.parametrize("name", NAMES)
def test_a_fill_replaces_just_the_box_at_its_density(lab, join, name):
    client, world = join(), pondlife.create(name, size=40, topology="torus", density=0.9)
    show(lab, client, world)
    count = world.automaton.dimensions
    outline(client, [20] * count, [30] * count)
    client.do("fill", density="25%")
    inside = np.ix_(*[np.arange(20, 50) % 40] * count)
    after = grid(lab, client)
    assert 0.15 < np.count_nonzero(after[inside]) / 30**count < 0.35
    after[inside] = world.to_numpy()[inside]
    assert (after == world.to_numpy()).all()
    client.do("undo")
    assert digest(lab, client) == world.digest()


def test_cells_far_apart_and_a_million_close_together_can_be_edited(lab, join):
    client, glider = join(), pondlife.pattern(GLIDER)
    pair = glider | glider.moved(10**9, 10**9)
    show(lab, client, pondlife.load(pair))
    client.do("select_all")
    client.do("reorient", axis=0, quarters=0)
    assert pondlife.Pattern.of(lab.run(client.world)) == pair.flipped("x").moved(10**9 + 2, 0)
    assert "A fill covers up to" in client.ask("fill", density="50%")["error"]
    outline(client, [-2000, 0], [1500, 1400])
    client.do("fill", density="50%")
    cells = pondlife.Pattern.of(lab.run(client.world)).inside((-2000, 0), (-500, 1400))
    assert cells.population > 10**6
    paste(lab, client, client.do("cut")["text"])
    assert floating(client)["preview"]["picture"]["shape"] == [750, 700]
    client.do("place", centre=[-2000 + 749, 699])
    assert pondlife.Pattern.of(lab.run(client.world)).inside(*cells.bounds) == cells


def test_a_view_of_space_selects_the_box_around_the_cells_in_it(lab, join):
    client = join()
    show(lab, client, pondlife.create("life3d", size=20, density=0).paint([[2, 3, 4], [5, 3, 9], [15, 3, 4]], 1))
    client.do("enclose", eye=[10, 0, 0], normals=[[-1, 0, 0], [0, 0, 1]])
    assert Box.at(*map(tuple, selected(client))) == Box((2, 3, 4), (6, 4, 10))


@pytest.mark.parametrize(
    ("type", "fields", "words"),
    [
        ("copy", {}, "Select something first"),
        ("place", {"centre": [0, 0]}, "Nothing is floating"),
        ("outline", {"region": {"start": [0, 0, 0], "size": [1, 1, 1]}}, "2 coordinates"),
        ("outline", {"region": {"start": [0, 0], "size": [0, 1]}}, "cannot use"),
        ("enclose", {"eye": [0, 0, 0], "normals": []}, "2 coordinates"),
        ("reorient", {"axis": 0, "quarters": 1}, "turn about z"),
        ("stamp", {"automaton": "life3d", "name": "glider"}, "it is 3D"),
    ],
)
def test_refusals_name_their_cause(lab, join, type, fields, words):
    client = join()
    show(lab, client, pondlife.load(GLIDER))
    assert words in client.ask(type, **fields)["error"]
