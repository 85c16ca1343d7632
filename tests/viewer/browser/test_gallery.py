from playwright.sync_api import expect

import pondlife
from tests.discovery.catalogue.filling import catalogue_of
from tests.viewer.browser.test_page import changes, status


def test_a_visitor_opens_each_object_and_turns_it(open_page, tmp_path):
    solid = pondlife.identify("life3d/glider")
    index = catalogue_of([solid, pondlife.identify("bo$2bo$3o!")], tmp_path / "a.db").write_html(tmp_path / "site")
    (stale := index.parent / "objects" / f"{solid.code}.js").write_text("// For another player\n")
    pondlife.Catalogue(tmp_path / "a.db").write_html(index.parent)
    assert 500 < stale.stat().st_size < 10_000
    page = open_page(index, has_touch=True)
    assert page.locator("canvas").count() == 0

    page.locator(f"[id='{solid.code}'] button").click()
    status(page, "Step 0$")
    changes(page, lambda: (page.mouse.move(200, 200), page.mouse.down(), page.mouse.move(330, 230), page.mouse.up()))
    page.get_by_role("button", name="Next object").click()
    expect(page.locator("dialog h1")).to_have_text("Glider", ignore_case=True)
    for key in "sssss":
        page.keyboard.press(key)
    status(page, "Step 1$")  # round its period of 4, and one more
    expect(page.locator(".legend b")).to_have_text("5")
    page.get_by_role("button", name="Close").tap()
    expect(page.locator("canvas")).to_have_count(0)
