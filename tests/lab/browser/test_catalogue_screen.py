"""The Catalogue screen's atlas, growers, families and rules, in a real browser."""

from playwright.sync_api import expect

import pondlife
from tests.discovery.catalogue.filling import catalogue_of, one_of_each_sort
from tests.lab.browser.test_search_screen import shown_codes
from tests.lab.harness import wait_until
from tests.lab.search.filling import add_gliders
from tests.lab.tab import PHONE

ATLAS = pondlife.Catalogue.atlas()


def card(tab, code):
    return tab.page.locator(f"[data-code={code!r}]")


def test_a_newcomer_sees_the_atlas_and_opens_a_gun_with_one_tap(visit):
    tab = visit(path="/catalogue", **PHONE)
    assert shown_codes(tab, 30) == [it.code for it in ATLAS.gliders(limit=30)]
    expect(tab.button("Atlas")).to_have_attribute("aria-pressed", "true")
    expect(tab.page.locator(".badge.new")).to_have_count(0)
    tab.press("Guns")
    (gun,) = ATLAS.objects(kind="gun", limit=1)
    expect(card(tab, gun.code)).to_contain_text(f"Fires {gun.emits[0].speed}")
    assert tab.page.evaluate("document.querySelector('.page:not([hidden])').scrollWidth") <= 390
    card(tab, gun.code).locator(".picture").tap()
    wait_until(lambda: tab.run.recipe.title == gun.code)
    assert pondlife.identify(tab.run.to_numpy(), rule=tab.run.parameters["rule"]).code == gun.code
    tab.page.go_back()
    tab.press("Your finds")
    tab.says(".list .empty", "Nothing here yet")


def test_objects_of_any_automaton_are_listed_marked_filtered_and_opened(visit, tmp_path):
    glider, solid, brain, block, *_ = one_of_each_sort()
    catalogue_of(one_of_each_sort())
    tab = visit(path="/catalogue")
    assert shown_codes(tab, 3) == [brain.code, glider.code, solid.code]
    expect(card(tab, glider.code).locator(".badge")).to_have_text(glider.name)
    expect(card(tab, brain.code).locator(".badge")).to_have_text("New")
    tab.type_into("Works in rule", "HighLife")
    assert shown_codes(tab, 1) == [glider.code]
    tab.type_into("Works in rule", "")
    tab.page.get_by_role("combobox", name="Show").select_option("new")
    expect(tab.page.locator(".objects article").first).to_have_attribute("data-code", brain.code)
    shown_codes(tab, 1)
    tab.page.get_by_role("combobox", name="Automaton").select_option("pocket")
    tab.says(".list-heading", "Nothing matches")
    tab.press("Still lifes")
    with tab.page.expect_download() as download:
        card(tab, block.code).get_by_role("button", name="Download").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    assert pondlife.load(path).parameters == block.parameters
    card(tab, block.code).get_by_role("button", name="Open", exact=True).click()
    wait_until(lambda: tab.run.recipe.title == block.code and tab.run.parameters == block.parameters)


def test_a_family_opens_to_its_members_and_survives_a_reload(visit):
    add_gliders([12, 10, 11])
    tab = visit(path="/catalogue?show=families")
    assert shown_codes(tab, 1) == ["3xq4_00010"]
    tab.press("A family of 3")
    shown_codes(tab, 3)
    tab.page.reload()
    tab.says(".list-heading", "3 gliders in this family")
    tab.press("Leave this family")
    shown_codes(tab, 1)


def test_a_cards_rule_is_measured_and_its_soups_and_gliders_open(visit, monkeypatch):
    monkeypatch.setattr(pondlife.Catalogue, "rules_to_rank", lambda self: ["B9/S"])
    catalogue_of([glider := pondlife.identify(pondlife.lift("bo$2bo$3o!").world)])
    tab = visit(path="/catalogue")
    tab.button("B6/S5,7").click()
    tab.says(".profile", "B6/S5,7 resembles Life")
    expect(tab.page.locator(".rule-table > .table td:first-child")).to_have_text(["B6/S5,7", "B9/S"])
    tab.press("Open a soup of 24%")
    wait_until(lambda: (tab.run.parameters["rule"], tab.run.recipe.opening.density) == ("B6/S5,7", 0.24))
    tab.page.go_back()
    tab.type_into("Measure a rule", "B0/S")
    tab.says(".rule-table .complaint", "B0")
    tab.button("B6/S5,7").click()
    tab.press("What flies in it")
    assert shown_codes(tab, 1) == [glider.code]
