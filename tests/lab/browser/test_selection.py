"""Selecting, moving and pasting in a browser: by mouse, by keyboard alone and by touch."""

import re
import time

import pytest
from playwright.sync_api import expect

import pondlife
from tests.lab.harness import wait_until
from tests.lab.search.filling import add_gliders
from tests.lab.tab import PHONE

GLIDER = pondlife.pattern("bo$2bo$3o!")
RLE = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def small_world(*patterns):
    world = pondlife.create("life", size=24, topology="torus", density=0)
    for pattern in patterns:
        world.place(pattern)
    return world.make_opening()


def answered(tab):
    """What a key does next depends on what the page has heard, which lags behind what the server has done."""
    expect(tab.page.locator("[aria-busy=true]")).to_have_count(0)


def holds(tab, pattern):
    wait_until(lambda: pondlife.Pattern.of(tab.run) == pattern)
    answered(tab)


def bar(tab, words):
    tab.says(".selection-bar:visible", words)


def on_bar(tab, name):
    return tab.page.get_by_role("toolbar").get_by_role("button", name=name, exact=True)


def pixel(tab, *site):
    """Where the middle of a cell is on the page, found by the camera that the page itself made."""
    return tab.page.evaluate(
        """async (site) => {
            const { Stage } = await import("/viewer/static/js/stage/stage.js");
            const hover = Stage.prototype.hover;
            const surface = document.querySelector(".surface");
            let stage;
            Stage.prototype.hover = function () { stage = this; };
            surface.dispatchEvent(new Event("pointerleave"));
            Stage.prototype.hover = hover;
            await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
            const [x, y] = stage.view.project(site.map((at) => at + 0.5));
            const { left, top } = surface.getBoundingClientRect();
            return [left + x, top + y];
        }""",
        site,
    )


def drag(tab, start, end):
    tab.page.mouse.move(*start)
    tab.page.mouse.down()
    tab.page.mouse.move(*end, steps=3)
    tab.page.mouse.up()


def swipe(tab, start, end):
    session = tab.context.new_cdp_session(tab.page)
    halfway = [(a + b) / 2 for a, b in zip(start, end, strict=True)]
    stages = [("Start", [start]), ("Move", [halfway]), ("Move", [end]), ("End", [])]
    for second, (type, points) in enumerate(
        stages, int(time.time()) - len(stages)
    ):  # slow, or a fling eats the next tap
        touches = [{"x": x, "y": y} for x, y in points]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{type}", "touchPoints": touches, "timestamp": second})


def test_the_mouse_selects_moves_resizes_copies_and_pastes(visit):
    tab = visit(small_world(GLIDER.moved(4, 8)), **CLIPBOARD)
    tab.press("Select tool")
    drag(tab, pixel(tab, 3, 7), pixel(tab, 7, 11))
    bar(tab, "5 × 5 · 5 cells")
    drag(tab, pixel(tab, 5, 9), pixel(tab, 9, 6))
    holds(tab, GLIDER.moved(8, 5))
    expect(tab.page.get_by_label("Corner")).to_have_value("7, 4")
    (x, y), (further, _) = pixel(tab, 11.5, 6), pixel(tab, 13.5, 6)
    drag(tab, (x + 11, y), (further + 11, y))
    bar(tab, "7 × 5 · 5 cells")

    tab.keys("Control+c")
    wait_until(lambda: tab.page.evaluate("navigator.clipboard.readText()") == RLE)
    tab.page.mouse.move(*pixel(tab, 2, 2))
    tab.keys("Control+v")
    bar(tab, "3 × 3 · 5 cells · at 1, 1")
    tab.page.mouse.move(*pixel(tab, 12, 12))
    bar(tab, "at 11, 11")
    assert tab.lit() > 500  # the preview, since the world has nothing there
    tab.keys(">")
    answered(tab)
    tab.page.mouse.click(*pixel(tab, 16, 14))
    holds(tab, GLIDER.moved(8, 5) | GLIDER.turned(1).moved(17, 13))
    tab.keys("z")
    holds(tab, GLIDER.moved(8, 5))


def test_the_keyboard_alone_does_it_all(visit):
    tab = visit(small_world(GLIDER.moved(11, 11)), **CLIPBOARD)
    tab.keys("q", "Enter", *["ArrowRight", "ArrowDown"] * 2, "Enter", "ArrowLeft")
    bar(tab, "3 × 3 · 5 cells")
    tab.keys("Shift+X", "Shift+Y", "<", "<", "g")
    bar(tab, "The selection")
    tab.keys("Shift+ArrowLeft", "ArrowUp", "Enter")
    holds(tab, GLIDER.moved(1, 10))
    tab.keys("Control+x", "v")  # at once, before the system has the copy
    bar(tab, "Pasted pattern")
    tab.keys("Enter")
    holds(tab, GLIDER.moved(10, 10))
    tab.keys("Shift+I")
    tab.says("dialog", "Glider")
    tab.keys("Escape")
    expect(tab.page.locator("dialog")).to_have_count(0)
    tab.page.keyboard.down("Shift")
    tab.keys("Escape", "ArrowUp", "ArrowUp")
    tab.page.keyboard.up("Shift")
    bar(tab, "1 × 3")
    tab.keys("a", "Delete", "Shift+V")
    holds(tab, GLIDER - GLIDER)
    tab.page.get_by_role("button", name=re.compile("^R-pentomino Five")).press("Enter")
    bar(tab, "R-pentomino")
    expect(tab.page.locator("dialog")).to_have_count(0)
    for key in ("Enter", "Shift+ArrowLeft", "Enter", "Escape", "k"):
        tab.keys(key)
        answered(tab)
    tab.counts("Live cell", 10)
    expect(tab.page.get_by_role("toolbar")).to_be_hidden()


@pytest.mark.parametrize("api", [True, False], ids=["with a clipboard", "over plain HTTP"])
def test_a_finger_does_it_too(visit, api):
    tab = visit(small_world(GLIDER.moved(4, 4)), **PHONE, **CLIPBOARD)
    if not api:
        tab.page.evaluate("Object.defineProperty(navigator, 'clipboard', { value: undefined })")
    tab.button("Select tool").tap()
    swipe(tab, pixel(tab, 3, 3), pixel(tab, 7, 7))
    bar(tab, "5 × 5 · 5 cells")
    swipe(tab, pixel(tab, 5, 5), pixel(tab, 8, 5))
    holds(tab, GLIDER.moved(7, 4))
    on_bar(tab, "Copy").tap()
    on_bar(tab, "Paste").tap()
    bar(tab, "at 10, 10")
    swipe(tab, pixel(tab, 2, 2), pixel(tab, 7, 4))
    bar(tab, "at 15, 12")
    on_bar(tab, "Flip along x").tap()
    answered(tab)
    on_bar(tab, "Place").tap()
    holds(tab, GLIDER.moved(7, 4) | GLIDER.flipped("x").moved(17, 12))


def test_a_drag_in_space_takes_the_cells_that_it_surrounds(visit):
    flier = pondlife.pattern(pondlife.identify("life3d/glider"))
    here, there = flier.moved(2, 8, 8), flier.moved(16, 8, 8)
    tab = visit(pondlife.create("life3d", size=24, cells=here | there), **CLIPBOARD)
    tab.press("Select tool")
    xs, ys = zip(*(pixel(tab, *cell) for cell in here), strict=True)
    drag(tab, (min(xs) - 9, min(ys) - 9), (max(xs) + 9, max(ys) + 9))
    bar(tab, " × ".join(map(str, here.bounds.size)) + f" · {here.population} cells")
    middle = [at + (side - 1) // 2 for at, side in zip(here.bounds.start, here.bounds.size, strict=True)]
    drag(tab, pixel(tab, *middle), pixel(tab, middle[0] + 2, middle[1] + 3, middle[2]))
    holds(tab, here.moved(2, 3, 0) | there)
    expect(tab.page.locator(".selection-bar:visible")).not_to_contain_text("The selection")  # the page has let go too
    tab.keys("g")
    bar(tab, "The selection")
    tab.keys("PageUp", "Shift+Z")
    answered(tab)
    tab.keys("Enter")
    holds(tab, here.flipped("z").moved(2, 3, here.bounds.start[2] + here.bounds.stop[2]) | there)


def test_the_catalogue_gives_stamps_in_a_dialog_and_from_its_cards(visit):
    add_gliders([10])
    tab = visit(pondlife.create("life3d", size=24, density=0))
    tab.keys("Shift+V")
    tab.page.get_by_label("Stamps from").select_option(label="Your catalogue")
    tab.page.locator(".stamp:has(canvas)").click()
    bar(tab, "10 cells")
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    tab.keys("Enter")
    tab.counts("Live cell", 10)
    tab.keys("Escape")
    tab.screen("Catalogue")
    tab.press("Stamp it into the open world")
    bar(tab, "10 cells")
    tab.keys("Shift+PageUp", "Enter")
    tab.counts("Live cell", 20)
