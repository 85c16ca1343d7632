"""Where the World screen's camera goes, and when it stands still."""

import pytest
from playwright.sync_api import expect

import pondlife
from tests.lab.harness import wait_until

SMALL = {"viewport": {"width": 900, "height": 500}}


def following(tab, wanted):
    expect(tab.button("Follow the pattern")).to_have_attribute("aria-pressed", str(wanted).lower())


def shows_a_glider(tab):
    """Five cells at nine pixels each, or more, as opposed to nothing or a speck."""
    wait_until(lambda: tab.lit() > 150)


def test_the_camera_zooms_about_the_pointer_pans_and_fits(visit):
    tab = visit(pondlife.create("life", size=64, density=0, topology="bounded"))
    tab.panel("Inspect")
    x, y = tab.middle()

    def site_at(x, y):
        tab.keys("Escape")
        expect(tab.page.locator(".specimen")).to_be_hidden()
        tab.page.mouse.click(x, y)
        return tab.page.locator(".specimen .help").inner_text()

    site, zoom = site_at(x + 90, y + 50), tab.page.locator(".zoom-level").inner_text()
    tab.page.mouse.wheel(0, -240)
    expect(tab.page.locator(".zoom-level")).not_to_have_text(zoom)
    tab.page.mouse.down()
    tab.page.mouse.move(x, y, steps=3)
    tab.page.mouse.up()
    assert site_at(x, y) == site
    tab.press("Fit to window")
    expect(tab.page.locator(".zoom-level")).to_have_text(zoom)


@pytest.mark.parametrize("name", ["life3d", "life"])
def test_the_camera_stands_still_while_drawing(visit, name):
    tab = visit(pondlife.create(name, preset="glider"), **SMALL)
    if name == "life":
        tab.keys("t")
    following(tab, True)
    tab.keys("d")
    x, y = tab.middle()
    opening = {*map(tuple, tab.run.cells().tolist())}
    touched = set()
    for click in range(5):
        tab.page.mouse.click(x + 50, y + 40)
        tab.counts("Live cell", len(opening) + 1 - click % 2)
        tab.settle()
        touched |= opening ^ {*map(tuple, tab.run.cells().tolist())}
    assert len(touched) == 1
    following(tab, False)


def test_a_glider_that_flew_far_is_in_view_after_a_reset_an_undo_or_a_seek(visit):
    tab = visit(pondlife.create("life", preset="glider"))
    tab.fly(1000)
    far = tab.run.generation
    wait_until(lambda: not tab.lit())
    tab.press("Fit to window")
    shows_a_glider(tab)
    for jump, step in (("r", 0), ("z", far), (None, 300)):
        tab.keys(jump) if jump else tab.page.get_by_label("Timeline").fill(str(step))
        tab.status(f"Paused.*Step {step:,}$")
        tab.settle()
        shows_a_glider(tab)


def test_a_reset_does_not_leave_the_pattern_a_speck(visit):
    tab = visit(pondlife.create("life", preset="r-pentomino"))
    tab.fly(2000)
    tab.press("Fit to window")
    tab.says(".zoom-level", "1:")
    tab.press("Reset")
    tab.says(".zoom-level", "9×")
    shows_a_glider(tab)


def test_a_jump_leaves_the_camera_alone_while_cells_are_in_view(visit):
    tab = visit(pondlife.create("life", preset="glider"))
    tab.press("Zoom in", "Step", "Step")
    tab.status("Step 2")
    tab.press("Reset")
    tab.status("Step 0")
    tab.press("Step")
    tab.status("Step 1")
    tab.settle()
    expect(tab.page.locator(".zoom-level")).to_have_text("18×")


def test_a_3d_glider_is_in_view_after_a_reset_without_follow(visit):
    tab = visit(pondlife.create("life3d", preset="glider"), **SMALL)
    tab.fly(400)
    shows_a_glider(tab)
    tab.press("Follow the pattern")
    following(tab, False)
    tab.press("Reset")
    tab.status("Step 0")
    tab.settle()
    shows_a_glider(tab)


@pytest.mark.parametrize("grid", ["", ":T200,200", ":T1100,100"], ids=["unbounded", "torus", "long torus"])
def test_follow_keeps_a_flat_glider_in_view_until_a_pan(visit, grid):
    tab = visit(pondlife.load(f"x = 3, y = 3, rule = B3/S23{grid}\nbo$2bo$3o!"))
    tab.panel("View")
    tab.press("8×")
    tab.page.get_by_role("switch", name="Follow").check()
    tab.fly(1000)
    shows_a_glider(tab)
    tab.keys("Shift+ArrowLeft")
    following(tab, False)


def test_follow_stays_with_the_selected_object_and_not_the_rest(visit):
    world = pondlife.load("x = 42, y = 3\nbo38b2o$2bo37b2o$3o!")
    tab = visit(world)
    tab.panel("Inspect")
    tab.select(world.cells()[0].tolist())
    zoom = tab.page.locator(".zoom-level").inner_text()
    tab.press("Follow it")
    tab.status("Playing")
    tab.page.get_by_label("Speed", exact=True).locator("visible=true").fill("6")
    wait_until(lambda: tab.run.generation > 400)
    tab.press("Pause")
    tab.status("Paused")
    tab.settle()
    shows_a_glider(tab)
    assert tab.page.locator(".zoom-level").inner_text() == zoom
