"""The search and catalogue routes, without a browser."""

import io
import json
import zipfile

import pytest

import pondlife
from pondlife.discovery.strategies.rule_space import RuleSpace
from tests.lab.harness import Lab, http_client, wait_until
from tests.lab.search.filling import add_gliders, add_tried_rules


@pytest.fixture
def api(lab):
    return http_client(f"{lab.url}/api")


def until(api, condition):
    return wait_until(lambda: condition(status := api.get("/search").json()) and status)


def test_a_funnel_pauses_resumes_and_fills_the_map_whose_soups_open(api, lab, join):
    options = {"plan": "funnel", "birth": "5-7", "survival": "4-9"}
    assert api.post("/search", json=options).json()["state"] == "running"
    assert "already running" in api.post("/search", json=options).json()["error"]
    api.post("/search/pause")
    assert until(api, lambda status: status["state"] != "pausing")["state"] == "paused"
    api.post("/search", json=options)
    until(api, lambda status: status["trials"] > 0)
    api.post("/search/pause")
    assert not until(api, lambda status: status["state"] in ("paused", "finished"))["failure"]

    shown = api.get("/search/map").json()
    assert shown["rows"] * shown["columns"] == 7 * 64 == len(shown["squares"]) + int(shown["untried"])
    entries = pondlife.Catalogue().rule_map()
    assert [(square["rule"], square["opens"]) for square in shown["squares"]] == [(it.rule, it.soup) for it in entries]
    client = join()
    client.do("recall", name=shown["squares"][0]["opens"])
    assert client.latest["state"]["settings"]["rule"] == entries[0].rule


def test_bad_options_and_filters_are_refused_by_name(api, join):
    assert "birth must be counts" in api.post("/search", json={"birth": "many"}).json()["error"]
    assert "plan" in api.post("/search", json={"plan": "shallow"}).json()["error"]
    for name in ("db", "scheduler", "density"):
        assert f"Unknown deep option '{name}'" in api.post("/search", json={name: "1"}).json()["error"]
    assert "Unknown format" in api.get("/catalogue/list", params={"format": "../x"}).json()["error"]
    assert api.get("/search").json()["state"] == "idle"
    assert "period must be" in api.get("/catalogue", params={"period": "long"}).json()["error"]
    assert "has no" in api.get("/catalogue/file", params={"name": "../x"}).json()["error"]
    assert "has no" in join().ask("recall", name="../catalogue.sqlite")["error"]
    nothing = {"kinds": {}, "automata": {}, "speeds": [], "objects": []}
    assert api.get("/catalogue").json() == {"total": 0, "skipped": 0, "more": False, **nothing}


def test_a_file_that_is_no_catalogue_is_refused_and_left_alone(tmp_path):
    (path := tmp_path / "notes.txt").write_text("not a database, but somebody's notes" * 10)
    lab = Lab(catalogue=path)
    try:
        reply = lab.http.post("/api/search", json={}).json()
    finally:
        lab.stop()
    assert "Cannot read the catalogue" in reply["error"]
    assert path.read_text().startswith("not a database")


def test_the_object_under_the_selected_cell_is_named(lab, join):
    client = join()
    client.do("create", automaton="life", preset="glider")
    assert "Select a cell" in client.ask("identify")["error"]
    client.do("select", site=lab.run(client.world).cells()[0].tolist())
    reply = client.do("identify")
    assert (reply["text"], reply["notes"][-1]) == ("Glider, c/4 diagonal", "xq4_153")


def test_a_finished_funnel_is_still_finished_after_a_restart_with_every_rule_on_its_map(api, lab):
    api.post("/search", json={"plan": "funnel", "birth": "8-9", "survival": "10", "density": "3%"})
    status = until(api, lambda status: status["state"] != "running")
    assert (status["state"], status["share"], status["trials"] >= 6) == ("finished", 1, True)
    lab.stop()
    lab.start()
    assert api.get("/search").json() == status
    shown = api.get("/search/map").json()
    assert sorted((it["row"], it["column"]) for it in shown["squares"]) == [divmod(at, 2) for at in range(6)]
    pondlife.Catalogue().path.unlink()
    assert api.get("/search").json()["state"] == "idle"


def test_a_hunt_that_the_labs_end_stops_comes_back_paused_with_its_time(api, lab):
    api.post("/search", json={"rule": "4555, 5766", "minutes": "1000"})
    running = until(api, lambda status: status["trials"])
    lab.stop()
    lab.start()
    paused = until(api, lambda status: status["state"] == "paused")
    assert paused["options"] == {"plan": "deep", "rule": "4555, 5766", "minutes": "1000"}
    assert paused["trials"] >= running["trials"]
    assert 0 < paused["seconds_left"] <= running["seconds_left"] < 60_000
    assert api.post("/search", json=paused["options"]).json()["seconds_left"] <= paused["seconds_left"]
    resumed = until(api, lambda status: status["trials"] > paused["trials"])
    assert resumed["seconds_left"] < paused["seconds_left"]


def test_the_widest_map_is_whole(api):
    space = RuleSpace.read({"birth": "1-26", "survival": "0-26"})
    add_tried_rules([space[0], space[len(space) - 1], "B5/S4,5F"])
    api.post("/search", json={"birth": "1-26", "survival": "0-26"})
    api.post("/search/pause")
    until(api, lambda status: status["state"] == "paused")
    shown = api.get("/search/map").json()
    assert {(0, 0), (2**26 - 2, 2**27 - 1)} <= {(it["row"], it["column"]) for it in shown["squares"]}
    assert "B5/S4,5F" not in [it["rule"] for it in shown["squares"]]
    assert int(shown["untried"]) + len(shown["squares"]) == (2**26 - 1) * 2**27


def test_a_place_far_down_the_list_is_reached_without_all_that_comes_before(api):
    add_gliders(range(1, 501))
    page = api.get("/catalogue", params={"at": "3xq4_00450"}).json()
    assert (page["skipped"], page["more"]) == (150, True)
    assert [it["population"] for it in page["objects"]] == list(range(151, 481))
    assert len(api.get("/catalogue", params={"at": "3xq4_gone"}).json()["objects"]) == 30


def test_the_filtered_list_downloads_as_the_command_writes_it(api, tmp_path):
    add_gliders(range(1, 6))
    catalogue, chosen = pondlife.Catalogue(), {"max_population": "2", "order": "newest"}

    def fetch(format):
        response = api.get("/catalogue/list", params={"format": format, **chosen})
        return json.loads(response.headers["Pondlife-File"])["name"], response.content

    for format in ("csv", "json"):
        assert catalogue.export(path := tmp_path / f"catalogue.{format}", **chosen) == 2
        assert fetch(format) == (path.name, path.read_bytes())
    catalogue.export(tmp_path / "patterns", **chosen)
    catalogue.write_html(tmp_path / "gallery", **chosen)
    for format, folder in (("rle3", "patterns"), ("html", "gallery")):
        name, data = fetch(format)
        written = {it.relative_to(tmp_path).as_posix(): it.read_bytes() for it in (tmp_path / folder).rglob("*.*")}
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            zipped = {it.filename: archive.read(it) for it in archive.infolist() if not it.is_dir()}
        assert (name, zipped) == (f"{folder}.zip", written)


def test_the_solver_stops_when_asked_and_its_form_says_what_it_lacks(api, monkeypatch):
    question = {"plan": "solve", "rule": "B5,8/S4,7", "box": "7x7x7", "period": "5", "move": "0,0,1"}
    assert api.post("/search", json=question).json()["conclusion"] is None
    until(api, lambda status: status["trials"] > 0)
    api.post("/search/pause")
    paused = until(api, lambda status: status["state"] == "paused")
    assert (paused["conclusion"]["answer"], paused["trial"], paused["failure"]) == ("unknown", "case", "")
    assert "is a drawing" in api.post("/search", json=question | {"fixed": "notes.txt"}).json()["error"]

    monkeypatch.setattr("pondlife.discovery.strategies.declaration.find_spec", lambda module: None)
    lacks = {plan["name"]: plan["lack"] for plan in api.get("/search/plans").json()["plans"] if plan["lack"]}
    assert lacks == {"solve": api.post("/search", json=question).json()["error"]}
    assert 'pip install ".[solver]"' in lacks["solve"]
