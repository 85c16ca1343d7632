"""The survey's map and Find a lively one, in a real browser."""

from playwright.sync_api import expect

import pondlife
from pondlife.discovery.behaviour.trials import run_trial, soup_recipe
from tests.lab.harness import wait_until
from tests.lab.tab import PHONE


def test_a_tile_of_the_map_opens_its_soup(visit):
    tab = visit(pondlife.create("drift", preset="plankton", size=40))
    tab.press("Survey the settings")
    tab.page.get_by_label("Across", exact=True).select_option(label="Movement distance")
    tab.page.get_by_label("Down", exact=True).select_option(label="Compass stride")
    expect(tab.page.locator(".survey-map small")).to_have_text(["", "1", "2", "3", "4", "0", "1"])
    expect(tab.page.locator(".survey-map button")).to_have_count(8)
    tile = tab.page.locator(".survey-map button").nth(2)
    verdict = tile.inner_text()
    tile.click()
    tab.status("Playing · Torus · 64 × 64")
    assert [tab.run.parameters[name] for name in ("distance", "stride", "capacity")] == [3, 0, 4]
    assert run_trial(tab.run.recipe).measures.verdict == verdict
    tab.press("Survey the settings")
    expect(tab.page.locator(".survey-map button").nth(2)).to_have_text(verdict)


def test_a_phone_finds_a_lively_one_and_undoes_it(visit):
    world = pondlife.create("amoeba", preset="solo")
    tab = visit(world, **PHONE)
    tab.press("Find a lively one and play")
    tab.status("Playing · Torus · 128 × 128")
    opening = tab.run.recipe.opening
    judged = soup_recipe(world.automaton, {"density": opening.density, "soup_seed": opening.soup_seed})
    assert run_trial(judged).measures.verdict == "lively"
    tab.panel("Draw")
    tab.press("Undo")
    wait_until(lambda: tab.run.digest() == world.digest())
