"""Getting into the lab from a browser."""

from playwright.sync_api import expect

from pondlife.lab.server.access import launch_page, token_file


def test_a_visit_without_the_token_says_how_to_get_in_and_follows_a_tab_that_does(visit, lab):
    tab = visit(invited=False)
    expect(tab.page.get_by_text("Open the address that pondlife lab printed")).to_be_visible()
    assert len(lab.worlds) == 0
    with launch_page(lab.link()) as page:
        other = tab.context.new_page()
        other.goto(page, wait_until="commit")
        expect(other.locator(".status")).to_contain_text("Step 0")
    assert other.url == f"{lab.url}/"
    tab.status("Step 0")
    tab.forgive("401")


def test_the_token_is_in_no_cookie_address_or_share_link_and_a_wrong_one_changes_nothing(visit, lab):
    tab = visit(path="/collection")
    tab.screen("World")
    tab.status("Step 0")
    tab.press("Share")
    assert lab.token not in tab.page.get_by_label("Share link").input_value()
    assert tab.context.cookies() == []
    tab.page.go_back()
    assert tab.page.url == f"{lab.url}/collection"
    tab.page.goto(f"{lab.url}/?token=wrong")
    tab.press("Step")
    tab.status("Step 1")
    tab.forgive("401")


def test_an_open_tab_is_told_when_the_token_has_changed(visit, lab):
    tab = visit()
    tab.status("Step 0")
    lab.stop()
    token_file().unlink()
    lab.start()
    expect(tab.page.get_by_text("This lab needs its owner’s token")).to_be_visible()
    tab.page.goto(lab.link())
    tab.status("Step 0")
    tab.forgive("WebSocket connection")
