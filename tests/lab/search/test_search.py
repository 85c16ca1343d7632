"""The search and catalogue routes, without a browser."""

import httpx
import pytest

from pondlife.discovery.catalogue.queries import Catalogue
from tests.lab.harness import PATIENCE, Lab, wait_until


@pytest.fixture
def api(lab):
    with httpx.Client(base_url=f"{lab.url}/api", timeout=PATIENCE, trust_env=False) as client:
        yield client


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
    rules = [f"B{birth}/S{survival}" for birth in shown["births"] for survival in shown["survivals"]]
    assert len(set(rules)) == 7 * 64
    verdicts = {rule: shown["verdicts"][at] for rule, at in zip(rules, shown["squares"], strict=True) if at >= 0}
    assert verdicts == {entry.rule: entry.verdict for entry in Catalogue().rule_map()} != {}
    client = join()
    client.do("recall", name=shown["soups"][0])
    assert client.latest["state"]["settings"]["rule"] == rules[0]


def test_bad_options_and_filters_are_refused_by_name(api, join):
    assert "birth must be counts" in api.post("/search", json={"birth": "many"}).json()["error"]
    assert "plan" in api.post("/search", json={"plan": "shallow"}).json()["error"]
    assert api.get("/search").json()["state"] == "idle"
    assert "period must be" in api.get("/catalogue", params={"period": "long"}).json()["error"]
    assert "has no" in api.get("/catalogue/file", params={"code": "../x"}).json()["error"]
    assert "has no" in join().ask("recall", name="../catalogue.sqlite")["error"]
    assert api.get("/catalogue").json() == {"total": 0, "speeds": [], "objects": []}


def test_a_file_that_is_no_catalogue_is_refused_and_left_alone(tmp_path):
    (path := tmp_path / "notes.txt").write_text("not a database, but somebody's notes" * 10)
    lab = Lab(catalogue=path)
    try:
        reply = httpx.post(f"{lab.url}/api/search", json={}, timeout=PATIENCE, trust_env=False).json()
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


def test_rules_that_are_spelled_with_and_without_a_last_comma_share_a_column(api):
    api.post("/search", json={"plan": "funnel", "birth": "8-9", "survival": "10", "density": "3%"})
    assert until(api, lambda status: status["state"] != "running")["trials"] >= 6
    shown = api.get("/search/map").json()
    assert (shown["survivals"], len(shown["squares"])) == (["", "10"], 6)
    assert min(shown["squares"]) >= 0
