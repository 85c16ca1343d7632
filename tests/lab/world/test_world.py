"""A world as the page sees it over the socket."""

import io
import json
import time

import numpy as np
import pytest
from PIL import Image

import pondlife
from pondlife.automata import REGISTRY, find_automaton
from pondlife.core.space import Space
from pondlife.lab.world.exports import export_choices
from pondlife.viewer.frames import MOST_POINTS
from pondlife.viewer.pacing import Pacer
from pondlife.viewer.strokes import stroke_cells
from tests.formats.helpers import saved
from tests.lab import wire_types
from tests.lab.world.helpers import export, upload


def test_the_pages_types_are_those_of_the_models():
    for path, models in wire_types.FILES.items():
        assert path.read_text(encoding="utf-8") == wire_types.declarations_text(*models)


@pytest.mark.parametrize("name", REGISTRY)
def test_each_automaton_steps_as_the_library_does(lab, join, name):
    client = join()
    client.do("create", automaton=name)
    client.step(3)
    frame, world = client.frame(3), pondlife.create(name, preset=find_automaton(name).showcase).step(3)
    assert frame["counts"] == world.engine.kind_counts()
    assert lab.run(client.world).digest() == world.digest()
    assert client.latest["state"]["composition"] == world.composition()


def test_a_frame_holds_only_the_view(join):
    client = join()
    client.do("create", automaton="amoeba")
    client.do("look", start=[32, 64], size=[40, 20], shrink=1)
    frame = client.until("frame", lambda frame: frame["picture"]["shape"] == [40, 20])
    assert np.array_equal(frame["data"].reshape(20, 40), pondlife.create("amoeba").to_numpy()[64:84, 32:72])
    assert "at most" in client.ask("look", start=[0, 0], size=[10**6, 10**6], shrink=1)["error"]


def test_a_crowded_3d_world_is_sent_packed_and_a_sparse_one_as_points(lab, join):
    client = join()
    client.do("create", automaton="life3d")
    client.do("update", keywords={"size": 200, "topology": "torus", "density": 0.5, "soup_size": 200})
    frame = client.until("frame", lambda frame: frame["counts"][0] > MOST_POINTS)
    assert len(frame["data"]) == 200**3 // 8
    cells = np.unpackbits(frame["data"], bitorder="little").reshape(200, 200, 200)
    assert np.array_equal(cells, lab.run(client.world).to_numpy())

    client.do("update", keywords={"soup_size": 6})
    frame = client.until("frame", lambda frame: frame["picture"]["form"] == "points")
    points = frame["data"].view("<i4").reshape(-1, 3) + frame["picture"]["start"]
    assert np.array_equal(points, lab.run(client.world).cells())


def test_a_slow_page_builds_no_queue_and_then_gets_the_newest_frame(lab, join):
    client = join(acknowledging=False)
    client.do("pace", rate=None)
    client.do("play", playing=True)
    while lab.run(client.world).generation < 300:
        time.sleep(0.02)
    client.do("play", playing=False)
    assert client.frames <= 2
    client.send("acknowledge")
    client.frame(lab.run(client.world).generation)


def test_the_pacer_keeps_its_rate_and_runs_up_no_debt():
    pacer, taken = Pacer(), 0
    pacer.rate = 240
    pacer.restart(0)
    for tick in range(1000):
        if steps := pacer.due(tick / 100):
            pacer.took(steps, 1e-5)
            taken += steps
    assert taken == pytest.approx(2400, abs=5)
    assert pacer.due(1000) <= 25


def test_a_stroke_has_no_gaps_and_is_cut_off_at_the_edges():
    space = Space((20, 20), ("torus", "torus"))
    assert stroke_cells([(0, 0), (6, 3)], 1, 2, space)[:, 0].tolist() == list(range(7))
    assert stroke_cells([(0, 19)], 3, 2, space).tolist() == [[0, 18], [1, 18], [0, 19], [1, 19]]
    flat = stroke_cells([(5, 5, 5), (5, 5, 7)], 3, 0, Space((9, 9, 9), ("bounded",) * 3))
    assert (len(flat), set(flat[:, 0])) == (15, {5})
    with pytest.raises(pondlife.PondlifeError, match="Zoom in"):
        stroke_cells([(0, 0), (10**9, 0)], 1, 2, space)


def test_editing_rules_pauses_and_keeps_the_cells(lab, join):
    client = join()
    client.do("play", playing=True)
    client.until("frame", lambda frame: frame["steps"] >= 2)
    client.do("update", keywords={"neutral_turns": "5", "seed": str(2**64 - 1)})
    state, run = client.latest["state"], lab.run(client.world)
    assert (state["playing"], state["settings"]["seed"]) == (False, "18446744073709551615")
    shown = pondlife.create("pocket", preset=run.automaton.showcase)
    assert np.array_equal(run.to_numpy(), shown.step(run.generation).to_numpy())


def test_a_new_opening_can_be_undone_too(lab, join):
    client = join()
    client.do("stroke", path=[[3, 3], [9, 9]], brush=find_automaton("pocket").brushes[0].name, side=3)
    drawn = lab.run(client.world).digest()
    client.do("create", automaton="amoeba")
    client.do("undo")
    assert lab.run(client.world).digest() == drawn
    client.do("redo")
    assert client.latest["state"]["automaton"] == "amoeba"


def test_a_huge_generation_travels_as_text(lab, join):
    client = join()
    assert not upload(lab, client, b"#CXRLE Gen=9007199254740993\nx = 3, y = 1, rule = B3/S23\n3o!")
    client.step()
    assert client.frame(1)["generation"] == "9007199254740994"


@pytest.mark.parametrize(
    ("command", "fields", "words"),
    [
        ("update", {"keywords": {"rule": "B9/S23"}}, "B9"),
        ("update", {"keywords": {"size": 30000, "topology": "torus"}}, "The lab opens worlds of up to"),
        ("update", {"keywords": {"rule": "B3/S23:T30000,30000"}}, "The lab opens worlds of up to"),
        ("update", {"keywords": {"colour": 1}}, "Unknown life setting"),
        ("create", {"automaton": "../pyproject.toml"}, "Unknown automaton"),
        ("stroke", {"path": [[1, 2, 3]], "brush": "x"}, "2 coordinates"),
        ("stroke", {"path": [[1, 2]], "brush": "x", "side": 4000}, "side"),
        ("walk", {"phase": 0}, "single update"),
        ("dance", {}, "cannot use that request"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_the_world(lab, join, command, fields, words):
    client = join()
    client.do("create", automaton="life")
    before = lab.run(client.world).digest()
    assert words in client.ask(command, **fields)["error"]
    assert lab.run(client.world).digest() == before


def test_text_from_the_page_is_never_a_path(lab, join, tmp_path):
    (path := tmp_path / "glider.rle").write_text("x = 3, y = 3\nbo$2bo$3o!")
    client = join()
    before = lab.run(client.world).digest()
    assert "no pattern" in upload(lab, client, str(path).encode(), name=str(path))
    assert lab.run(client.world).digest() == before


def test_the_page_is_told_what_a_pasted_text_left_out(lab, join):
    text = b"x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!"
    with pytest.warns(pondlife.PondlifeWarning) as warned:
        pondlife.load(text)
    notes = lab.http.post(f"/api/worlds/{join().world}/open", content=text).json()["notes"]
    assert notes == [str(warning.message) for warning in warned]


def test_a_walk_ends_when_the_page_is_loaded_again(lab, join):
    client = join(page="one")
    client.do("create", automaton="drift", preset="kaleidoscope")
    client.step(3)
    named = client.frame(3)["counts"]
    client.do("walk", phase=99)
    client.until("frame", lambda frame: frame["counts"] != named)
    again = join(client.world, page="one")
    assert (again.until("frame")["counts"], again.until("inspection")["phase"]) == (named, None)


def test_a_spaceship_that_has_flown_far_is_centred_and_framed_on_a_torus(lab, join):
    client = join()
    client.do("create", automaton="life", preset="spaceship")
    assert not upload(lab, client, saved(pondlife.load("life/spaceship").step(420), "pond"))
    framing = client.until("frame", lambda frame: frame["steps"] == 420)["run"]
    client.do("update", keywords={"topology": "torus"})
    run = lab.run(client.world)
    assert (run.generation, run.population, run.bounds) == (420, 9, run.space.centred(run.bounds.size))
    assert client.latest["state"]["run"] != framing


def identified(lab, client, world, site):
    assert not upload(lab, client, saved(world, "pond"))
    client.do("select", site=site)
    reply = client.do("identify")
    return reply["text"], reply["notes"]


@pytest.mark.parametrize("steps", [0, 17, 120])
def test_the_end_block_of_a_gun_is_named_as_the_gun(lab, join, steps):
    gun = pondlife.load("life/glider-gun")
    site = min(gun.cells().tolist())
    assert identified(lab, join(), gun.step(steps), site)[0] == "Gun"


def test_a_block_by_itself_is_a_still_life_with_a_rule_range_only_where_there_is_one(lab, join):
    client, block = join(), ([4, 5, 4, 5], [4, 4, 5, 5])
    heading, notes = identified(lab, client, pondlife.create("life", density=0).paint(*block), [4, 4])
    assert (heading, notes[0], notes[1].startswith("It works in every rule from B")) == ("Still life", "4 cells.", True)
    heading, notes = identified(lab, client, pondlife.create("amoeba", density=0).paint(*block, "wall"), [4, 4])
    assert (heading, len(notes)) == ("Still life", 2)


def test_an_upload_past_the_limit_is_refused(lab, join, monkeypatch):
    monkeypatch.setattr("pondlife.lab.world.routes.UPLOAD_BYTES", 1 << 20)
    assert "up to 1 MB" in upload(lab, join(), b"." * ((1 << 20) + 1))


@pytest.mark.parametrize("name", ["amoeba", "life3d"])
def test_every_offered_export_is_made_and_leaves_the_world(lab, join, name):
    client = join()
    client.do("create", automaton=name)
    client.do("update", keywords={"size": 16, "density": 0.3})
    before = lab.run(client.world).digest()
    files = {choice.name: export(lab, client, choice.name) for choice in export_choices(find_automaton(name))}
    assert all(json.loads(file.headers["pondlife-file"])["name"].startswith(f"{name}-0.") for file in files.values())
    assert pondlife.load(files["pond"].content).digest() == before == lab.run(client.world).digest()
    assert Image.open(io.BytesIO(files["gif"].content)).n_frames > 1
    assert "from 1 to 1,000" in export(lab, client, "gif", 10**6).json()["error"]
    assert "Unknown format" in export(lab, client, "../x").json()["error"]


def test_the_page_is_told_while_its_world_compiles(lab, join):
    from pondlife.kernels.compiling import announce

    client = join()
    client.until("state")
    lab.worlds[client.world].call(lambda player: (announce(), time.sleep(0.2)))
    client.until("busy", lambda busy: busy["compiling"])
    client.until("busy", lambda busy: not busy["compiling"])
