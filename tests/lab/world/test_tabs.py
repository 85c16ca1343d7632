"""Each tab has its own world, and finds it again."""

import socket

import pytest
from websockets.exceptions import ConnectionClosed

import pondlife
from pondlife.system.folders import data_folder
from tests.lab.harness import Client, Lab, wait_until


def stepped(client):
    client.do("create", automaton="amoeba")
    client.do("stroke", path=[[60, 60]], brush="virus", side=9)
    client.step(2)
    client.frame(2)
    return client


def test_a_duplicated_tab_gets_a_copy(lab, join):
    first = stepped(join())
    second = join(first.world)
    assert second.world != first.world
    assert lab.run(second.world).digest() == lab.run(first.world).digest()
    second.step()
    assert (second.frame(3)["steps"], lab.run(first.world).generation) == (3, 2)


@pytest.mark.parametrize("whereabouts", ["open", "away", "stored"])
def test_a_new_tab_gets_a_copy_of_the_latest_world_and_leaves_that_alone(lab, join, whereabouts):
    first = stepped(join())
    digest = lab.run(first.world).digest()
    if whereabouts != "open":
        first.close()
        wait_until(lambda: lab.worlds[first.world].outbox is None)
    if whereabouts == "stored":
        lab.worlds.sweep(0)
    second = join(latest=first.world)
    assert (second.world != first.world, lab.run(second.world).digest()) == (True, digest)
    second.do("create", automaton="life", preset="acorn")
    assert lab.run(join(first.world).world).digest() == digest


def test_a_page_that_reconnects_takes_over_from_its_dead_socket(join):
    first = stepped(join(page="one"))
    assert join(first.world, page="one").world == first.world
    with pytest.raises(ConnectionClosed):
        first.until("never")


def test_a_world_whose_page_has_gone_leaves_memory_and_comes_back_from_disk(lab, join):
    client = stepped(join())
    session, digest = lab.worlds[client.world], lab.run(client.world).digest()
    client.close()
    wait_until(lambda: session.outbox is None)
    lab.worlds.sweep(0)
    assert len(lab.worlds) == 0
    session.join(60)
    assert lab.run(join(client.world).world).digest() == digest


def test_a_world_outlives_the_server_with_its_past(lab, join):
    client = stepped(join())
    digest = lab.run(client.world).digest()
    lab.stop()
    lab.start()
    again = join(client.world)
    assert lab.run(again.world).digest() == digest
    again.do("undo")
    again.frame(0)
    assert lab.run(again.world).digest() == pondlife.create("amoeba").digest()


def test_a_name_that_the_server_did_not_make_gets_a_new_world(lab, join):
    pondlife.create("amoeba").save(data_folder() / "private.pond")
    client = join("../private")
    assert client.until("welcome")["fresh"]
    assert client.until("state")["automaton"] != "amoeba"


def test_open_worlds_are_limited_and_idle_ones_make_room(lab, join, monkeypatch):
    monkeypatch.setattr("pondlife.lab.world.worlds.OPEN_WORLDS", 2)
    leaving = join()
    first, second = lab.worlds[leaving.world], lab.worlds[join().world]
    assert "up to 2 worlds" in join().until("reply")["error"]
    leaving.close()
    wait_until(lambda: first.outbox is None)
    assert join().world not in (first.name, second.name)


def test_twenty_tabs_play_on_when_half_of_them_vanish(lab, join):
    tabs = [join(acknowledging=number % 4 > 0, max_queue=None) for number in range(20)]
    for tab in tabs:
        tab.do("create", automaton="amoeba")
        tab.do("play", playing=True)
    assert len({tab.world for tab in tabs}) == 20
    for tab in tabs[::2]:
        tab.socket.socket.shutdown(socket.SHUT_RDWR)  # with no closing handshake
    wait_until(lambda: all(lab.worlds[tab.world].outbox is None for tab in tabs[::2]))
    for tab in tabs[1::2]:
        goal = lab.run(tab.world).generation + 2
        tab.until("frame", lambda frame, goal=goal: frame["steps"] >= goal)
    assert join(tabs[0].world).world == tabs[0].world


def test_new_tabs_open_the_source_that_the_lab_was_given():
    world = pondlife.create("amoeba").step(7)
    lab = Lab(first=world.to_record())
    client = Client(lab.url)
    try:
        assert lab.run(client.world).digest() == world.digest()
    finally:
        client.close()
        lab.stop()
