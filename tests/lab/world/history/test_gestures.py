"""Combinations of features that must lose no work, each in a real lab."""

import pytest

import pondlife
from tests.lab.harness import Client, Lab
from tests.lab.world.helpers import digest, draw, export, facts, restart, upload


@pytest.fixture
def client(join):
    client = join()
    client.do("create", automaton="life", preset="glider")
    return client


@pytest.fixture
def rewound(lab, client):
    """Step 10 times, draw, and step back 5. Gives the digest of step 10, with the stroke."""
    client.step(10)
    draw(client)
    drawn = digest(lab, client)
    client.do("seek", steps=5)
    return drawn


@pytest.mark.parametrize("way", ["restart", "duplicate", "replay"])
def test_a_rewound_world_keeps_its_future(lab, join, client, rewound, way):
    before = digest(lab, client)
    if way == "restart":
        restart(lab)
    again = join() if way == "replay" else join(client.world)
    if way == "replay":
        again.do("play", playing=True)
        assert not upload(lab, again, export(lab, client, "pond").content)
    assert facts(lab, again)[:2] == (before, 10)
    again.until("state", lambda state: state["automaton"] == "life" and not state["playing"])
    again.step(5)
    assert digest(lab, again) == rewound


def test_a_lab_started_on_a_rewound_replay_waits_there(lab, client, rewound):
    other = Lab(first=pondlife.load(export(lab, client, "pond").content).to_record())
    tab = Client(other.url)
    try:
        assert not tab.until("welcome")["fresh"]
        tab.step(5)
        assert digest(other, tab) == rewound
    finally:
        tab.close()
        other.stop()


@pytest.mark.parametrize(
    ("commands", "undos"),
    [
        ([("reset", {}), ("reset", {})], 1),
        ([("update", {"keywords": {"size": 80}}), ("update", {"keywords": {"size": 120}})], 2),
        ([("randomise", {"scope": "all", "reset": True})], 1),
        ([("randomise", {"scope": "opening", "reset": True})], 1),
        ([("create", {"automaton": "amoeba"}), ("randomise", {"scope": "all", "reset": True})], 2),
        ([("make_opening", {}), ("make_opening", {}), ("clear", {}), ("clear", {})], 2),
    ],
)
def test_each_gesture_is_one_undo_step(lab, client, commands, undos):
    client.step(3)
    draw(client)
    drawn = digest(lab, client)
    for type, fields in commands:
        client.do(type, **fields)
    for _ in range(undos):
        assert digest(lab, client) != drawn
        client.do("undo")
    assert digest(lab, client) == drawn


def test_reset_and_the_share_link_agree_on_the_opening(lab, client):
    draw(client)
    drawn = digest(lab, client)
    client.step()
    assert client.do("share")["notes"] == []
    draw(client, 60)
    shared = client.do("share")
    assert "leaves out what was painted or cleared from step 1 on" in shared["notes"][0]
    client.do("reset")
    assert digest(lab, client) == drawn == pondlife.load(shared["text"]).digest()
    assert client.latest["state"]["title"] == "Glider"


def test_a_rule_with_a_grid_keeps_the_steps_and_the_drawing(lab, client):
    client.step(4)
    draw(client)
    before = lab.run(client.world)
    client.do("update", keywords={"rule": "B3/S23:T64,64"})
    after = lab.run(client.world)
    assert (after.generation, str(after.space)) == (4, "64 × 64 torus")
    assert (after.cells() - after.bounds.start).tolist() == (before.cells() - before.bounds.start).tolist()
    client.do("undo")
    assert digest(lab, client) == before.digest()


@pytest.mark.parametrize("text", ["x", "12 34", "..."])
def test_stray_text_replaces_nothing(lab, client, rewound, text):
    before = facts(lab, client)
    assert upload(lab, client, text.encode(), name="")
    assert facts(lab, client) == before


@pytest.mark.parametrize(
    ("type", "fields"),
    [
        ("update", {"keywords": {"topology": "unbounded"}}),
        ("update", {"keywords": {"rule": "Life", "size": 128}}),
        ("stroke", {"path": [[0, 0], [9, 0]], "brush": "empty"}),
    ],
)
def test_a_gesture_that_changes_nothing_keeps_the_future_and_is_no_undo_step(lab, client, rewound, type, fields):
    client.do(type, **fields)
    client.step(5)
    assert digest(lab, client) == rewound
    client.do("undo")
    assert digest(lab, client) == pondlife.load("life/glider").step(10).digest()


def test_undo_on_a_rewound_world_takes_back_one_stroke(lab, client):
    client.step(2)
    draw(client)
    client.step(4)
    between = digest(lab, client)
    draw(client, 60)
    client.do("seek", steps=4)
    client.do("undo")
    assert digest(lab, client) == between


def test_undo_brings_back_the_future_that_a_stroke_cut_off(lab, client, rewound):
    draw(client, 60)
    assert facts(lab, client)[1] == 5
    client.do("undo")
    client.step(5)
    assert digest(lab, client) == rewound


def test_a_stroke_sent_right_after_a_step_lands_on_that_step(lab, client):
    for _ in range(3):
        client.send("step", by=1)
    draw(client)
    assert [edit.step for edit in lab.run(client.world).edits] == [3]
