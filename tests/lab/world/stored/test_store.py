"""What is kept on disk, for how long, and what the Collection does with it.

The worlds in v1/ and v2/ must open in every later release. For a new version, add a folder; never replace one.
"""

import io
import json
import os
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image
from websockets.exceptions import ConnectionClosed

import pondlife
from pondlife.lab.world.history.timeline import Timeline
from pondlife.lab.world.history.versions import SavedWorld
from pondlife.lab.world.stored import files
from pondlife.system.folders import data_folder
from tests.formats.replays.test_stored import STORED as REPLAYS
from tests.lab.harness import PATIENCE, Client, Lab, wait_until
from tests.lab.world.helpers import digest, draw, facts, leave, listed, restart

NAME = "a" * 32


@pytest.fixture
def folder(lab):
    (folder := data_folder() / "lab").mkdir(parents=True, exist_ok=True)
    return folder


@pytest.fixture
def drawn(join):
    client = join()
    client.do("create", automaton="life", preset="glider")
    client.step(3)
    draw(client)
    return client


def label(lab, world, text):
    return lab.http.post(f"/api/worlds/{world}/label", content=text.encode()).json()


def test_a_playing_world_reaches_the_disk_with_no_shutdown_and_no_pause(lab, join, folder, drawn, monkeypatch):
    """The file is copied as a crash would leave it, while the periodic saves are too far off to help."""
    monkeypatch.setattr("pondlife.lab.world.session._POSITION_SECONDS", 3600)
    monkeypatch.setattr("pondlife.lab.world.session._STATE_SECONDS", {False: 3600, True: 3600})
    drawn.do("play", playing=True)
    drawn.until("frame", lambda frame: frame["steps"] > 5)
    draw(drawn, 70)
    path = folder / f"{drawn.world}.world"
    wait_until(lambda: path.exists() and len(files.read(path)[0].history.log()) == 2)
    with closing(sqlite3.connect(path)) as db, closing(sqlite3.connect(folder / f"{NAME}.world")) as copy:
        db.backup(copy)
    live = lab.run(drawn.world)
    assert digest(lab, join(NAME)) == live.rewind(live.edits[-1].step).digest()


def test_the_step_that_a_playing_world_has_reached_is_stored_as_it_goes(folder, drawn):
    drawn.acknowledging = False
    drawn.do("pace", rate=240)
    drawn.do("play", playing=True)
    path = folder / f"{drawn.world}.world"
    wait_until(lambda: path.exists() and files.read(path)[0].history.present.steps > 20)


def test_a_stroke_writes_only_itself(tmp_path, monkeypatch):
    timeline, known, packed = Timeline(SavedWorld.of(pondlife.create("life", density=0).to_record())), None, []
    pack_log = files.pack_log
    monkeypatch.setattr(files, "pack_log", lambda edits, *rest: packed.append(len(edits)) or pack_log(edits, *rest))
    for x in range(20):
        timeline.perform(lambda run, x=x: run.paint(x, 0))
        known = files.write(tmp_path / "world", SavedWorld(timeline.history()), None, known)
    assert packed == [0] + [1] * 20


def test_the_chart_and_the_cells_come_back_without_a_replay(lab, join, drawn):
    drawn.step(30)
    before = drawn.until("trend", lambda trend: trend["steps"][-1] == 33)
    restart(lab)
    again = join(drawn.world)
    assert again.until("frame")["steps"] == 33
    assert again.until("trend") == before


def test_only_worlds_that_nobody_has_edited_are_pruned(lab, join, folder, drawn, monkeypatch):
    monkeypatch.setattr("pondlife.lab.world.stored.store.STORED_WORLDS", 2)
    before, idle, others = facts(lab, drawn), join(), []
    leave(lab, drawn)
    for age in range(4):
        others.append(client := join(latest=drawn.world))
        client.do("create", automaton="amoeba")
        client.step()
        client.do("reset")
        leave(lab, client)
        for each in (drawn, idle):
            os.utime(folder / f"{each.world}.world", (age, age))
    assert {path.stem for path in folder.iterdir()} == {each.world for each in (drawn, idle, *others[2:])}
    assert list(listed(lab)) == [drawn.world]
    assert facts(lab, join(drawn.world)) == before


@pytest.mark.parametrize("closed", [False, True])
def test_an_edited_world_is_listed_pictured_named_and_deleted(lab, join, folder, drawn, closed):
    world, before = drawn.world, facts(lab, drawn)
    if closed:
        leave(lab, drawn)
    assert label(lab, world, "  <b>My\n gun</b> ")["text"] == "<b>My gun</b>"
    assert "up to 80 characters" in label(lab, world, "x" * 81)["error"]
    row = listed(lab)[world]
    assert [row[name] for name in ("label", "title", "generation", "shown")] == [
        "<b>My gun</b>",
        "Glider",
        "3",
        not closed,
    ]
    picture = Image.open(io.BytesIO(lab.http.get(f"/api/worlds/{world}/picture").content))
    assert (
        picture.tobytes() == pondlife.load("life/glider").step(3).paint(range(40, 47), 40).picture(side=320).tobytes()
    )
    tab = join(world) if closed else drawn
    assert facts(lab, tab) == before
    if closed:
        leave(lab, tab)

    assert not lab.http.post(f"/api/worlds/{world}/delete").json()["error"]
    if not closed:
        with pytest.raises(ConnectionClosed):
            drawn.until("never")
    assert join(world).until("welcome")["fresh"]
    restart(lab)
    assert (listed(lab), list(folder.glob(f"{world}*"))) == ({}, [])
    assert "no longer stored" in label(lab, world, "Gone")["error"]


@pytest.mark.parametrize("name", ["", "Mine"])
def test_an_edited_world_stays_in_the_collection_when_its_tab_opens_others(lab, join, drawn, monkeypatch, name):
    monkeypatch.setattr("pondlife.lab.world.stored.store.STORED_WORLDS", 1)
    before = facts(lab, drawn)
    if name:
        label(lab, drawn.world, name)
    drawn.do("create", automaton="amoeba")
    drawn.do("create", automaton="pocket")
    leave(lab, drawn)
    for _ in range(3):
        leave(lab, join())
    [row] = listed(lab).values()
    assert (row["label"], row["automaton"], facts(lab, join(row["world"]))) == (name, "life", before)
    again = join(drawn.world)
    again.do("undo")
    again.do("undo")
    assert digest(lab, again) == before[0]


def test_a_world_that_is_deleted_while_its_cells_wait_to_be_written_stays_deleted(lab, drawn, monkeypatch):
    store, asked, pack, delete = lab.worlds.store, threading.Event(), files.PackedState.of, lab.worlds.store.delete
    monkeypatch.setattr(files.PackedState, "of", lambda run: asked.wait(PATIENCE) and pack(run))
    monkeypatch.setattr(store, "delete", lambda name: (asked.set(), delete(name)))
    drawn.do("create", automaton="amoeba")
    [world] = listed(lab)
    lab.http.post(f"/api/worlds/{world}/delete")
    restart(lab)
    assert listed(lab) == {}


def test_two_labs_that_edit_one_stored_world_keep_both_results(lab, join, drawn):
    world, other = drawn.world, Lab()
    leave(lab, drawn)
    tabs = {lab: join(world), other: Client(other.url, world)}
    try:
        assert len({digest(each, tab) for each, tab in tabs.items()}) == 1
        for x, (each, tab) in enumerate(tabs.items()):
            draw(tab, 70 + 10 * x)
            listed(each)
        tabs[other].until("welcome", lambda welcome: welcome["world"] != world)
        results = {tab.world: digest(each, tab) for each, tab in tabs.items()}
    finally:
        tabs[other].close()
        other.stop()
    restart(lab)
    assert {name: digest(lab, join(name)) for name in listed(lab)} == results


@pytest.mark.parametrize("suffix", [".world", ".pond"])
def test_a_damaged_world_is_reported_and_left_on_disk(lab, join, folder, suffix):
    (path := folder / f"{NAME}{suffix}").write_bytes(b"PK\x03\x04 cut short")
    client = join(NAME)
    assert "could not be opened" in client.until("reply")["error"]
    client.do("clear")
    assert list(listed(lab)) == [client.world] != [NAME]
    lab.stop()
    assert path.read_bytes() == b"PK\x03\x04 cut short"


def test_an_unwritable_folder_is_reported_and_the_world_is_stored_once_it_can_be(lab, join, folder):
    folder.rmdir()
    folder.write_text("a file where the folder should be")
    client = join()
    client.until("reply", lambda reply: "will not outlive" in reply["error"])
    client.step()
    before = facts(lab, client)
    folder.unlink()
    restart(lab)
    assert facts(lab, join(client.world)) == before


@pytest.mark.parametrize("automaton", ["life", "drift"])
def test_a_world_that_the_first_release_stored_opens_with_its_edits_to_undo(lab, join, folder, automaton):
    world = pondlife.load(shutil.copy(REPLAYS / "v1" / f"{automaton}.pond", folder / f"{NAME}.pond"))
    assert listed(lab)[NAME]["automaton"] == automaton
    client = join(NAME)
    assert digest(lab, client) == world.digest()
    for _ in world.edits:
        client.do("undo")
    assert facts(lab, client) == (pondlife.World(world.recipe).step(3).digest(), 3, False, True)
    restart(lab)
    assert [path.name for path in folder.iterdir()] == [f"{NAME}.world"]
    client = join(NAME)
    for _ in world.edits:
        client.do("redo")
    assert digest(lab, client) == world.digest()


def test_naming_a_world_of_the_first_release_keeps_it_whole(lab, join, folder):
    world = pondlife.load(shutil.copy(REPLAYS / "v1" / "pocket.pond", folder / f"{NAME}.pond"))
    label(lab, NAME, "Old")
    assert (listed(lab)[NAME]["label"], digest(lab, join(NAME))) == ("Old", world.digest())


def tour(lab, client):
    """The facts where the world opens, and of every version at its own step and at its end."""
    seen = [facts(lab, client)]
    while facts(lab, client)[3]:
        client.do("redo")
    while True:
        seen.append(facts(lab, client))
        client.do("seek", steps=2 * seen[-1][1])  # which stops at the end, and unlike that is never rounded down
        seen.append(facts(lab, client))
        if not seen[-1][2]:
            return [list(each) for each in seen]
        client.do("undo")


@pytest.mark.parametrize("version", range(1, files.VERSION + 1))
def test_the_stored_example_opens_whole_and_is_migrated_when_it_is_next_written(lab, join, folder, version):
    example = Path(__file__).with_name(f"v{version}")
    shutil.copy(example / "example.world", folder / f"{NAME}.world")
    assert listed(lab)[NAME]["label"] == "An example"
    label(lab, NAME, "Renamed")
    with closing(sqlite3.connect(folder / f"{NAME}.world")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (files.VERSION,)
        assert db.execute("SELECT typeof(steps) FROM state").fetchall() == [("text",)]
    assert tour(lab, join(NAME)) == json.loads((example / "expected.json").read_text(encoding="utf-8"))
