"""Hunting for something other than gliders, in a real browser."""

from playwright.sync_api import expect

from tests.lab.harness import wait_until


def test_a_gun_hunt_shows_its_guns_and_one_opens_firing(visit):
    tab = visit(path="/search")
    tab.page.get_by_label("Hunt for").select_option("gun")
    tab.page.get_by_label("Or just these rules").fill("B5,6,8,9/S6,8,9,10")
    tab.press("Start")
    tab.says(".tallies", "guns in the catalogue")
    expect(tab.page.locator(".recent button").first).to_be_visible()
    tab.press("Pause")
    expect(tab.button("Resume")).to_be_visible()

    tab.page.reload()
    expect(tab.page.get_by_label("Hunt for")).to_have_value("gun")
    tab.page.get_by_label("Hunt for").select_option("glider")
    expect(tab.button("Start")).to_be_visible()
    tab.page.locator(".recent button").first.click()
    wait_until(lambda: tab.run.recipe.title.startswith("3yg"))
