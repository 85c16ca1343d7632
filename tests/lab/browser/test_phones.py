"""The lab on a phone, upright and on its side."""

import pytest
from playwright.sync_api import expect

import pondlife
from tests.lab.harness import wait_until
from tests.lab.tab import PHONE, PHONE_ON_ITS_SIDE

#: Controls that stick out of the window, or that something else covers. What a scrolling part holds may lie below it.
OUT_OF_REACH = """() => [...document.querySelectorAll("button, a, input, select, h1, canvas")]
    .filter((each) => each.checkVisibility())
    .filter((each) => {
        const box = each.getBoundingClientRect();
        if (box.left < -0.5 || box.right > innerWidth + 0.5) return true;
        if (each.closest(".panel-body, .page") || each.matches("h1, canvas")) return false;
        return !each.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
    })
    .map((each) => each.outerHTML)"""


@pytest.mark.parametrize(
    ("phone", "least_side", "least_side_with_a_tab"),
    [(PHONE, 390, 240), (PHONE_ON_ITS_SIDE, 300, 220)],
    ids=["upright", "on its side"],
)
def test_a_phone_shows_the_world_its_counts_and_every_control(visit, phone, least_side, least_side_with_a_tab):
    world = pondlife.create("amoeba", preset="battle")  # it has the longest legend
    tab = visit(world, **phone)
    figures = tab.page.locator(".legend b")

    def check(least):
        box = tab.page.locator(".surface").bounding_box()
        assert min(box["width"], box["height"]) >= least
        assert tab.page.evaluate(OUT_OF_REACH) == []
        expect(figures).to_have_text([f"{count:,}" for count in tab.run.engine.kind_counts()])
        for figure in figures.all():
            expect(figure).to_be_in_viewport(ratio=0.99)

    check(least_side)
    tab.page.touchscreen.tap(*tab.middle())
    wait_until(lambda: tab.run.edits)
    for name in ("Rules", "Draw", "Inspect", "View"):
        tab.page.get_by_role("tab", name=name).tap()
        expect(tab.page.get_by_role("tabpanel")).to_be_in_viewport(ratio=0.99)
        check(least_side_with_a_tab)
    tab.page.get_by_role("tab", name="View").tap()
    check(least_side)


@pytest.mark.parametrize("phone", [PHONE, PHONE_ON_ITS_SIDE], ids=["upright", "on its side"])
def test_a_phone_randomises_with_one_button_and_fits_every_screen(visit, phone):
    tab = visit(**phone)
    tab.status("Step 0")
    rules = tab.run.parameters
    tab.page.get_by_role("tab", name="Rules").tap()
    assert tab.page.evaluate(OUT_OF_REACH) == []
    tab.button("Randomise and play").tap()
    tab.status("Playing")
    assert tab.run.parameters != rules
    for name in ("Collection", "Search", "Catalogue"):
        tab.page.get_by_role("link", name=name).tap()
        assert tab.page.evaluate(OUT_OF_REACH) == []
