import base64
import json
import re
import zlib

import pytest

import pondlife
from pondlife.automata import all_automata
from pondlife.cli import execute
from pondlife.viewer.bundle import script
from pondlife.viewer.recorded import budget
from tests.viewer.pages import recording_in, stills_of


@pytest.mark.parametrize("automaton", all_automata(), ids=lambda automaton: automaton.name)
def test_300_steps_of_a_default_world_take_under_2_mb(automaton, tmp_path):
    for keywords in ({}, {"preset": automaton.showcase}):
        world = pondlife.create(automaton.name, **keywords).animate(path := tmp_path / "run.html", 300)
        assert path.stat().st_size < 2_000_000
        assert world.digest() == pondlife.create(automaton.name, **keywords).step(300).digest()
        recording = recording_in(path)
        assert [still["steps"] for still in stills_of(recording)] == list(range(301))
        assert pondlife.load(recording["share"]).step(300).digest() == world.digest()
        (replay := tmp_path / "last.pond").write_bytes(
            zlib.decompress(base64.b64decode(recording["keepsakes"][-1]["data"]))
        )
        assert pondlife.load(replay).digest() == world.digest()


@pytest.mark.parametrize(
    ("steps", "box"), [(10**25, None), (10**25, ((0, 0), (99, 99))), (0, ((2**70, 0), (2**70 + 99, 99)))]
)
def test_cells_and_boxes_beyond_64_bits_are_recorded(steps, box, tmp_path):
    world = pondlife.load("bo98bo$2bo98bo$3o96b3o!").step(steps).animate(path := tmp_path / "run.html", 4, box=box)
    assert [still["counts"] for still in stills_of(recording_in(path))] == [["10"]] * 5
    assert world.generation == steps + 4


@pytest.mark.parametrize("source", ["life", "life3d", "drift"])
def test_a_vast_box_around_a_finite_world_is_recorded(source, tmp_path):
    world = pondlife.create(source, size=16, density=0.3)
    world.animate(path := tmp_path / "run.html", 0, box=[(at,) * len(world.size) for at in (-(2**70), 2**70)])
    assert stills_of(recording_in(path))[0]["picture"]["shrink"] > 2**59


def test_equal_runs_give_equal_pages(tmp_path):
    paths = [tmp_path / f"{name}.html" for name in "abc"]
    pondlife.create("drift", size=24).animate(paths[:2], 5)
    pondlife.create("drift", size=24).animate(paths[2], 5)
    assert len({path.read_bytes() for path in paths}) == 1


def test_a_page_that_starts_late_offers_its_first_and_last_cells(tmp_path):
    world = pondlife.load("b2o$2o$bo!").step(50)
    wanted = [pondlife.pattern(world)]
    wanted.append(pondlife.pattern(world.animate(path := tmp_path / "run.html", 25, every=10)))
    recording = recording_in(path)
    assert [still["generation"] for still in stills_of(recording)] == ["50", "60", "70", "75"]
    assert [state["first_generation"] for state in recording["states"]] == ["50"]
    texts = [zlib.decompress(base64.b64decode(it["data"])).decode() for it in recording["keepsakes"] if it["is_text"]]
    assert [pondlife.pattern(text) for text in texts] == wanted
    assert recording["share_notes"] == ["It opens at step 0, and this page starts at 50."]


@pytest.mark.parametrize(
    ("keywords", "offered"),
    [
        ({"rule": "B2/S", "size": 160}, {"steps", "every", "box"}),
        ({"rule": "B2/S", "size": 8, "topology": "unbounded"}, {"steps", "every"}),
    ],
    ids=["boiling", "growing"],
)
def test_a_run_that_is_too_large_is_refused_at_once_and_each_setting_offered_fits(
    keywords, offered, tmp_path, monkeypatch
):
    monkeypatch.setattr(budget, "_FRAME_BYTES", 200_000)
    world = pondlife.create("life", density=0.3, **keywords)
    (path := tmp_path / "run.html").write_text("mine")
    with pytest.raises(pondlife.PondlifeError, match="would take about") as refusal:
        world.animate(path, 300, every=2)
    assert (world.generation, path.read_text()) == (0, "mine")
    settings = dict(re.findall(r"(\w+)=([\d:,]*\d)", str(refusal.value)))
    assert settings.keys() == offered
    for name, value in settings.items():
        world.copy().animate(path, **{"steps": 300, "every": 2, name: value})
        assert sum(map(len, recording_in(path)["streams"].values())) < 200_000


def test_a_crowded_world_is_not_recorded_as_a_blur(tmp_path):
    with pytest.raises(pondlife.PondlifeError, match=r"16,777,216 sites.*box=\d+,\d+:\d+,\d+\."):
        pondlife.create("life", size=4100, density=0.1).animate(tmp_path / "run.html", 300)


def test_a_page_that_outgrows_its_forecast_leaves_the_old_file(tmp_path, monkeypatch):
    monkeypatch.setattr(budget, "_UNPACKED_BYTES", 100_000)
    monkeypatch.setattr(budget, "check_ahead", lambda *arguments: None)
    (path := tmp_path / "run.html").write_text("mine")
    with pytest.raises(pondlife.PondlifeError, match=r"was full after \d+ steps. It would fit with steps=\d"):
        pondlife.create("life").animate(path, 300)
    assert [it.read_text() for it in tmp_path.iterdir()] == ["mine"]


def test_the_command_writes_a_page_or_nothing(tmp_path, capsys):
    outs = ["--out", str(tmp_path / "run.html"), "--out", str(tmp_path / "last.rle")]
    assert execute(["run", "bo$2bo$3o!", "--steps", "1000000", "--every", "1", *outs]) == 1
    assert "20,000 frames" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
    assert execute(["run", "bo$2bo$3o!", "--steps", "4000", "--json", *outs]) == 0
    assert json.loads(capsys.readouterr().out)["generation"] == 4000
    assert len(stills_of(recording_in(tmp_path / "run.html"))) == 1001


def test_a_module_that_cannot_be_linked_is_named(tmp_path):
    (tmp_path / "main.js").write_text('import { a } from "./part.js";\n')
    (tmp_path / "part.js").write_text("const a = 1;\nexport { a };\n")
    with pytest.raises(ValueError, match=r"part\.js: export \{ a \}"):
        script(tmp_path / "main.js")
