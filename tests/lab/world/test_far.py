"""Worlds far ahead, over the socket. A glider gun gains five cells in 30 steps, so each count is known."""

import numpy as np
import pytest

import pondlife
from pondlife.automata.life.methods import Chooser
from pondlife.lab.world.history.timeline import Timeline
from pondlife.lab.world.history.versions import SavedWorld
from pondlife.lab.world.player import Player
from tests.lab.world.helpers import digest, draw, export, facts, leave, listed, restart, upload

FAR = 3 * 10**30
GUN_CELLS = 36


@pytest.fixture
def gun(join):
    client = join()
    client.do("create", automaton="life", preset="glider-gun")
    return client


def go(client, steps, typed=None):
    client.do("go_to", generation=typed or str(steps))
    return client.frame(steps)


def cells(frame):
    return frame["data"].reshape(frame["picture"]["shape"][::-1])


def look(client, start, side, shrink=1):
    client.do("look", start=start, size=[side] * len(start), shrink=shrink)
    return client.until("frame", lambda it: not it["whole"] and it["picture"]["shrink"] == shrink)


def test_figures_beyond_the_pages_numbers_travel_in_full_and_the_chart_has_no_gap(gun):
    frame = go(gun, FAR, "3e30")
    assert frame["generation"] == str(FAR)
    assert frame["exact"] == {"last_generation": str(FAR), "counts": [str(GUN_CELLS + FAR // 6)]}
    trend = gun.until("trend", lambda trend: trend["steps"][-1] == FAR)
    assert not trend["gaps"]
    assert len(trend["steps"]) >= 48
    assert all(abs(count - steps // 6) < 100 for steps, (count,) in zip(trend["steps"], trend["counts"], strict=True))


def test_any_zoom_is_drawn_from_the_whole_stream_down_to_the_gun(gun):
    near = pondlife.create("life", preset="glider-gun").step(600).to_numpy(((0, 0), (128, 128)))
    go(gun, FAR)
    assert np.array_equal(cells(look(gun, [0, 0], 128)), near)
    shrink = 2**94
    stream = cells(look(gun, [0.0, 0.0], float(64 * shrink), float(shrink)))  # as a page spells them
    assert np.array_equal(np.flatnonzero(stream.diagonal()), np.arange(FAR // 4 // shrink + 1))
    gun.do("reset")
    assert np.argwhere(cells(gun.frame(0))).tolist() == [[0, 0]]


def test_leaps_go_from_one_multiple_of_their_stride_to_the_next(gun):
    go(gun, 5)
    gun.do("pace", rate=30, power=70)
    for by, leaps in [(1, 1), (1, 2), (-1, 1)]:
        gun.do("step", by=by)
        gun.frame(leaps << 70)
    gun.do("play", playing=True)
    gun.until("frame", lambda frame: frame["steps"] >= 5 << 70 and frame["steps"] % (1 << 70) == 0)
    gun.do("create", automaton="life", preset="soup")
    assert (gun.latest["state"]["stride"], gun.latest["state"]["rate"]) == (1, 12.5)


def test_a_world_that_cannot_be_hashed_does_not_leap(gun):
    gun.do("pace", rate=30, power=20)
    gun.do("update", keywords={"rule": "R5,C0,M1,S34..58,B34..45,NM"})
    assert (gun.latest["state"]["can_leap"], gun.latest["state"]["stride"]) == (False, 1)
    assert "cannot be hashed" in gun.ask("pace", rate=30, power=20)["error"]
    assert "at most 1,152,921,504,606,846,976 steps" in gun.ask("go_to", generation="1e30")["error"]


def test_edits_far_ahead_are_undone_scrubbed_over_saved_and_outlast_the_lab(lab, join, gun):
    go(gun, FAR)
    untouched = digest(lab, gun)
    draw(gun)
    go(gun, FAR + 10**20, "+1e20")
    ahead = digest(lab, gun)
    gun.do("update", keywords={"rule": "B36/S23"})
    gun.do("undo")
    assert digest(lab, gun) == ahead
    assert pondlife.load(export(lab, gun, "pond").content).digest() == ahead
    assert pondlife.load(export(lab, gun, "mc").content).population == lab.run(gun.world).population
    gun.do("seek", steps=float(2**90))
    gun.frame(2**90)
    before = facts(lab, gun)

    leave(lab, gun)
    restart(lab)
    assert listed(lab)[gun.world]["generation"] == str(2**90)
    client = join(gun.world)
    assert facts(lab, client) == before
    client.do("seek", steps=1e31)
    assert digest(lab, client) == ahead
    client.do("undo")
    assert digest(lab, client) == untouched


def test_a_huge_world_is_inspected_and_selected_near_the_origin_and_refuses_the_rest(lab, gun):
    go(gun, FAR)
    whole = digest(lab, gun)
    gun.do("select", site=[46, 63])
    assert gun.until("inspection", lambda it: it["evidence"])["evidence"]["kind"] == "Live cell"
    for command, fields in [
        ("select", {"site": [2.0**60, 0]}),
        ("stroke", {"path": [[1e25, 0]], "brush": "alive"}),
        ("select_all", {}),
    ]:
        assert "more than 2⁵² from the origin" in gun.ask(command, **fields)["error"]
    gun.do("outline", region={"start": [0, 0], "size": [2**40, 2**40]})
    assert abs(gun.latest["selection"]["population"] - 2**41 // 3) < 100
    for command in ("copy", "cut", "lift", "clear_inside", "clear_outside"):
        assert "edits up to 8,388,608 cells" in gun.ask(command)["error"]
    assert digest(lab, gun) == whole

    gun.do("outline", region={"start": [46, 59], "size": [36, 9]})
    assert pondlife.load(gun.do("copy")["text"]).population == GUN_CELLS
    gun.do("clear_outside")
    assert lab.run(gun.world).population == GUN_CELLS
    gun.do("undo")
    assert digest(lab, gun) == whole


def test_a_goal_that_is_never_reached_is_not_kept_in_the_history():
    timeline = Timeline(SavedWorld.of(pondlife.create("amoeba").to_record()))
    timeline.seek(10**15)
    timeline.advance(3)
    assert timeline.venturing
    assert timeline.history().present.end == timeline.steps
    steps = timeline.steps
    timeline.perform(lambda run: run.clear())
    timeline.undo()
    assert (timeline.goal, timeline.end) == (steps, steps)


def test_a_huge_macrocell_opens_and_a_3d_window_shows_its_cells(lab, join):
    client = join()
    slab = pondlife.create("life3d", rule="B5,6,8,9/S6,8,9,10", topology="unbounded", density=0)
    slab.paint([(x, y, 0) for x in range(4) for y in range(4)])
    assert not upload(lab, client, slab.share().encode())
    client.until("state", lambda state: state["automaton"] == "life3d")
    frame = go(client, 12 * 10**14)
    assert frame["picture"]["form"] == "bits"
    assert frame["picture"]["shrink"] > 2**40
    frame = look(client, [-16] * 3, 32)
    points = frame["data"].view("<i4").reshape(-1, 3) - 16
    assert np.array_equal(points, slab.step(240).cells(((-16,) * 3, (16,) * 3)))
    everything = {"eye": [0, 0, 0], "normals": []}
    assert "edits up to" in client.ask("enclose", **everything)["error"]
    client.do("enclose", **everything, within={"start": [-16] * 3, "size": [32] * 3})
    assert client.latest["selection"]["population"] == len(points)

    population = lab.run(client.world).population
    assert not upload(lab, client, export(lab, client, "mc").content)
    assert lab.run(client.world).population == population


def test_playing_flat_out_never_stalls_a_finite_world_to_try_hashing_but_a_leap_may(monkeypatch):
    asked = []
    monkeypatch.setattr(
        Chooser, "advance", lambda self, engine, limit: (asked.append(limit), engine.backend.advance(1))
    )
    player = Player(SavedWorld.of(pondlife.create("life", size=32).step(10**4).to_record()), None, None)
    asked.clear()
    player.playing, player.pacer.rate, player.pacer.slice = True, None, 1024
    assert player.advance(0)
    assert not asked
    player.pacer.stride = 2**40
    assert player.advance(0)
    assert asked[0] > 2**32
