"""The Search and Catalogue screens in a real browser."""

import csv
import re

import numpy as np
from playwright.sync_api import expect

import pondlife
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.rules import parse_rule
from tests.lab.harness import wait_until
from tests.lab.search.filling import add_gliders, add_tried_rules
from tests.lab.tab import PHONE


def test_a_search_finds_a_glider_that_then_flies_in_3d(visit, tmp_path):
    tab = visit(path="/search")
    tab.page.get_by_label("Or just these rules").fill("B6/S5,7")
    tab.press("Start")
    expect(tab.page.locator(".recent button").first).to_be_visible()
    tab.press("Pause")
    expect(tab.button("Resume")).to_be_visible()
    tab.page.locator(".rule-map").click(position={"x": 10, "y": 10})
    tab.says(".heading", "3D Life.*Step 0")
    assert tab.run.parameters["rule"] == "B6/S5,7"

    tab.screen("Catalogue")
    card = tab.page.locator(".objects article").first
    speed = card.get_by_role("heading").inner_text()
    with tab.page.expect_download() as download:
        card.get_by_role("button", name="Download").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    glider = pondlife.load(path)
    card.get_by_role("button", name="Fly").click()
    wait_until(lambda: tab.run.recipe.title == path.stem)
    start = tab.run.cells()
    assert np.array_equal(tab.run.to_numpy(), glider.to_numpy())

    tab.page.get_by_label("Speed", exact=True).locator("visible=true").fill("6")
    tab.press("Play")
    wait_until(lambda: np.abs(tab.run.cells().mean(axis=0) - start.mean(axis=0)).max() > 50)
    tab.press("Pause")
    tab.status("Paused")
    wait_until(lambda: (tab.pixels().max(axis=2) > 120).mean() > 0.1)  # the camera has followed it
    tab.panel("Inspect")
    tab.select(tab.run.cells()[0].tolist())
    tab.press("Identify this object")
    tab.says(".panel", re.escape(f"Glider, {speed}"))


def status(lab):
    return lab.http.get("/api/search").json()


def show_map(lab, **options):
    """Have the lab show the rules of a hunt that is paused before it begins."""
    lab.http.post("/api/search", json=options)
    lab.http.post("/api/search/pause")
    wait_until(lambda: status(lab)["state"] == "paused")
    return lab.http.get("/api/search/map").json()


def touch(tab, starts, stops):
    """Move fingers over the map."""
    box, browser = tab.page.locator(".rule-map").bounding_box(), tab.context.new_cdp_session(tab.page)
    for kind, points in zip(
        ["Start", *["Move"] * 4, "End"], [*np.linspace(starts, stops, 5).tolist(), []], strict=True
    ):
        fingers = [{"x": box["x"] + x, "y": box["y"] + y} for x, y in points]
        browser.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})


def shown_codes(tab, count):
    expect(cards := tab.page.locator(".objects article")).to_have_count(count)
    return cards.evaluate_all("cards => cards.map(card => card.dataset.code)")


def test_a_hunt_survives_double_clicks_a_pause_and_a_restart(visit, lab):
    tab = visit(path="/search")
    rules = tab.page.get_by_label("Or just these rules")
    rules.fill("B5/S4,5, B6/S5,7")
    tab.page.get_by_label("Minutes").fill("100")
    tab.button("Start").dblclick(delay=150)
    tab.says(".tallies", r"catalogue[1-9][\d,]*soups tried")
    assert status(lab)["state"] == "running"
    tab.button("Pause").dblclick(delay=150)
    expect(tab.button("Resume")).to_be_visible()
    tallies, left = tab.page.locator(".tallies").text_content(), status(lab)["seconds_left"]
    assert 0 < left < 6000

    tab.page.goto("about:blank")
    lab.stop()
    lab.start()
    tab.page.go_back()
    tab.says("h3[role=status]", "Paused")
    expect(rules).to_have_value("B5/S4,5, B6/S5,7")
    expect(tab.page.locator(".tallies")).to_have_text(tallies)
    tab.page.get_by_role("textbox", name="Seed", exact=True).fill("1")
    expect(tab.button("Start")).to_be_visible()
    tab.page.get_by_role("textbox", name="Seed", exact=True).fill("")
    tab.press("Resume")
    wait_until(lambda: status(lab)["rate"])
    assert status(lab)["seconds_left"] < left


def test_densities_are_percentages_with_or_without_their_sign(visit, lab):
    tab = visit(path="/search")
    tab.press("Funnel")
    tab.page.get_by_label("Or just these rules").fill("B9/S, B8/S")
    tab.page.get_by_label("Densities").fill("0.9 1, 2 %")
    tab.press("Start")
    expect(tab.page.get_by_label("Densities")).to_have_value("0.9%, 1%, 2%")
    (plan,) = wait_until(pondlife.Catalogue().plans)
    assert [round(density, 6) for density in plan.densities] == [0.009, 0.01, 0.02]


def test_a_large_map_shows_and_counts_every_rule_and_opens_what_its_caption_says(visit, lab):
    space = RuleSpace.read({"birth": "4-12", "survival": "2-12"})
    add_tried_rules([space[at] for at in range(len(space) - 1, 10_000, -3900)])
    add_gliders([10], rule="B5/S4,5")
    add_gliders([10], rule="B5,12/S4,5,12")
    shown = show_map(lab, birth="4-12", survival="2-12")
    tab = visit(path="/search")
    tried = len(shown["squares"])
    assert tried > 260
    expect(tab.page.locator(".page .key b")).to_have_text(["2", str(tried - 2), f"{len(space) - tried:,}"])

    canvas = tab.page.locator(".rule-map")
    box = canvas.bounding_box()

    def point_at(rule):
        row, column = space.place(parse_rule(rule, 3))
        return {"x": (column + 0.5) / 2048 * box["width"], "y": (row + 0.5) / 511 * box["height"]}

    canvas.hover(position={"x": box["width"] - 1, "y": box["height"] - 1})
    tab.says(".map-caption", re.escape(f"{space[len(space) - 1]} · No glider yet"))
    canvas.hover(position=point_at("B5,12/S4,5,12"))
    tab.says(".map-caption", "B5,12/S4,5,12 · 1 glider.*Open a soup that has one at step 8")
    canvas.click(position=point_at("B5,12/S4,5,12"))
    wait_until(lambda: tab.run.parameters["rule"] == "B5,12/S4,5,12")
    assert tab.run.recipe.title == "The soup of 3xq4_00010"


def test_the_map_works_by_keyboard(visit, lab):
    add_tried_rules(["B5/S4", "B5/S4,5,6", "B6/S4"])
    add_gliders([10])
    tab = visit(path="/search")
    tab.says(".page .key", "Glider1")
    tab.page.locator(".rule-map").focus()
    for key, rule in (("Down", "B5/S4,5"), ("Left", "B5/S4"), ("Down", "B6/S4"), ("Up", "B5/S4"), ("Right", "B5/S4,5")):
        tab.keys("+", f"Arrow{key}")
        tab.says(".map-caption", f"^{rule} ·")
    tab.keys("Enter")
    wait_until(lambda: tab.run.recipe.title == "The soup of 3xq4_00010")


def test_a_tap_on_the_map_zooms_and_names_the_rule_before_anything_opens(visit):
    add_tried_rules(RuleSpace())
    add_gliders([10])
    tab = visit(path="/search", **PHONE)
    tab.says(".page .key", "Glider1")
    canvas = tab.page.locator(".rule-map")
    canvas.tap(position={"x": 40, "y": 4})  # some squares to the right of B5/S4,5
    tab.says(".map-caption", r"^B5/S[\d,]+ · No glider yet")
    expect(canvas).to_have_class(re.compile("zoomed"))
    expect(tab.page.locator(".map-caption p")).to_be_in_viewport(ratio=1)
    for _ in range(3):
        touch(tab, [(20, 20)], [(320, 200)])  # to the first row and column
    canvas.tap(position={"x": 3.5 * 44, "y": 30})  # a square is now as wide as a finger
    tab.says(".map-caption", "^B5/S4,5 · 1 glider")
    tab.press("Show the whole map")
    expect(canvas).not_to_have_class(re.compile("zoomed"))
    touch(tab, [(140, 50), (180, 50)], [(60, 50), (260, 50)])
    expect(canvas).to_have_class(re.compile("zoomed"))
    assert tab.page.url.endswith("/search")
    assert tab.page.evaluate("document.querySelector('.page:not([hidden])').scrollWidth") <= 390
    tab.button("Open a soup that has one at step 8").tap()
    wait_until(lambda: tab.run.recipe.title == "The soup of 3xq4_00010")


def test_show_more_repeats_and_skips_nothing_while_a_search_adds_to_the_list(visit):
    add_gliders(range(100, 170))
    tab = visit(path="/catalogue")
    shown_codes(tab, 30)
    add_gliders(range(1, 13))
    tab.press("Show more")
    shown_codes(tab, 60)
    add_gliders([50, 200])
    tab.press("Show more")
    assert shown_codes(tab, 71) == [f"3xq4_{number:05}" for number in [*range(100, 170), 200]]
    expect(tab.button("Show more")).to_be_hidden()


def test_filters_and_the_place_survive_a_flight_a_reload_and_another_tab(visit, lab):
    add_gliders(range(1, 131))
    add_gliders(range(1, 131), rule="B5,12/S4,5")
    tab = visit(path="/catalogue")
    tab.type_into("Most cells", "120")
    tab.type_into("Found in rule", "B5,12/S4,5")
    tab.page.get_by_role("combobox", name="Order").select_option("newest")
    expect(tab.page.locator(".objects article").first).to_have_attribute("data-code", "3xq4_00120")
    for count in (60, 90):
        tab.press("Show more")
        code = shown_codes(tab, count)[-15]
    tab.page.locator(f"[data-code={code!r}]").get_by_role("button", name="Fly").click()
    wait_until(lambda: tab.run.recipe.title == code == "3xq4_00045")
    assert tab.run.parameters["rule"] == "B5,12/S4,5"

    def is_back(tab):
        expect(tab.page.locator(f"[data-code={code!r}]")).to_be_in_viewport()
        expect(tab.page.get_by_role("textbox", name="Most cells")).to_have_value("120")
        expect(tab.page.get_by_role("combobox", name="Order")).to_have_value("newest")
        tab.says(".list-heading", "120 gliders")

    tab.page.go_back()
    is_back(tab)
    tab.page.reload()
    is_back(tab)
    tab.screen("Search")
    tab.screen("Catalogue")
    is_back(tab)
    is_back(visit(path=tab.page.url.removeprefix(lab.url)))

    tab.page.locator(".objects article").nth(40).evaluate("card => card.scrollIntoView({block: 'center'})")
    tab.page.wait_for_url(re.compile(r"at=3xq4_0008\d"))
    tab.page.reload()
    expect(tab.page.locator(".objects article").nth(40)).to_be_in_viewport()


def test_speeds_are_offered_fastest_first_and_the_filtered_list_downloads(visit, tmp_path):
    for number, (period, step) in enumerate([(10, 1), (1, 1), (11, 1), (2, 1), (5, 2), (4, 2)], 1):
        add_gliders([number], period=period, displacement=(0, 0, step))
    tab = visit(path="/catalogue")
    speed = tab.page.get_by_role("combobox", name="Speed")
    speeds = [f"{each} orthogonal" for each in ("c", "c/2", "2c/5", "c/10", "c/11")]
    expect(speed.get_by_role("option")).to_have_text(["Any", *speeds])
    speed.select_option("c/2 orthogonal")
    codes = shown_codes(tab, 2)
    tab.press("Download the list")
    with tab.page.expect_download() as download:
        tab.press("CSV")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    assert [row["code"] for row in csv.DictReader(path.read_text().splitlines())] == codes

    tab.type_into("Period", "long")
    tab.says(".list .complaint", "period must be")
    shown_codes(tab, 0)


def test_a_soup_search_of_another_automaton_finds_a_traveller_that_opens_with_its_settings(visit):
    tab = visit(path="/search")
    tab.page.get_by_text("Soup search").click()
    expect(tab.page.locator(".rule-map")).to_be_hidden()
    tab.page.get_by_label("Automaton", exact=True).locator("visible=true").select_option("drift")
    tab.page.get_by_label("Settings of the preset").fill("plankton")
    tab.page.get_by_label("Other settings").fill("distance=2 soup_size=4")
    tab.press("Start")
    expect(tab.page.locator(".recent button").first).to_be_visible(timeout=120_000)
    tab.press("Pause")
    expect(tab.button("Resume")).to_be_visible()
    tab.page.reload()
    expect(tab.button("Resume")).to_be_visible()
    tab.page.locator(".recent button").first.click()
    tab.says(".heading", "Nested Drift")
    assert (tab.run.parameters["distance"], tab.run.parameters["capacity"]) == (2, 4)
    assert pondlife.identify(pondlife.World(tab.run.recipe)).kind == "glider"


def test_the_solvers_find_flies_with_one_click_and_its_proof_is_a_sentence(visit):
    tab = visit(path="/search")
    tab.press("Solver", "Start")
    expect(fly := tab.page.get_by_role("button", name="Fly: Glider of period 4")).to_be_in_viewport()
    fly.click()
    tab.says(".heading", "3D Life.*Step 0")
    assert pondlife.identify(pondlife.load(pondlife.pattern(tab.run.cells(), rule="B5/S4,5"))).speed == "c/4 diagonal"

    tab.screen("Search")
    tab.page.get_by_label("Period", exact=True).locator("visible=true").fill("2")
    tab.press("Start")
    answer = tab.page.get_by_role("region", name="Answer")
    expect(answer).to_contain_text("There is no glider of period 2 that moves (0, 1, 1) within 4 × 3 × 3 in B5/S4,5.")
    tab.page.reload()
    expect(answer).to_contain_text("That is a proof")
    expect(answer.get_by_role("button")).to_have_count(0)
