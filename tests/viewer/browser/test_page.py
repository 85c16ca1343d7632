import io
import re
from html import escape

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import pondlife
from pondlife.automata import all_automata
from tests.lab.harness import wait_until
from tests.lab.tab import PHONE

MARKUP = '</script><img src="x" onerror="document.title=1"><!-- <script> &amp;'


def pixels(page):
    return np.asarray(Image.open(io.BytesIO(page.locator(".surface").screenshot())).convert("RGB")).astype(int)


def status(page, pattern):
    expect(page.locator(".status")).to_have_text(re.compile(pattern))


def changes(page, act):
    before = pixels(page)
    act()
    wait_until(lambda: (pixels(page) != before).mean() > 0.005)


@pytest.mark.parametrize("automaton", all_automata(), ids=lambda automaton: automaton.name)
def test_a_page_steps_scrubs_and_zooms(automaton, open_page, tmp_path):
    world = pondlife.create(automaton.name, size=24, density=0.3, layout="soup")
    world.copy().animate(path := tmp_path / "run.html", 30)
    page = open_page(path)
    status(page, "^Paused.*Step 0$")
    expect(page.locator(".numbered li")).to_have_text(world.composition())
    page.get_by_label("Timeline").fill("7")
    for key in "ssb":
        page.keyboard.press(key)
    status(page, "Step 8$")
    expect(page.locator(".legend b").first).to_have_text(f"{world.step(8).engine.kind_counts()[0]:,}")
    changes(page, lambda: page.keyboard.press("]"))
    page.keyboard.press("r")
    status(page, "Step 0$")


def test_it_plays_round_and_turns_under_a_finger_in_a_sandbox_on_a_phone(open_page, tmp_path):
    pondlife.create("life3d", size=24).animate(path := tmp_path / "run.html", 20, every=10)
    (outer := tmp_path / "outer.html").write_text(
        '<meta name="viewport" content="width=device-width"><iframe sandbox="allow-scripts" width="370" height="400" '
        f'srcdoc="{escape(path.read_text("utf-8"))}"></iframe><meta charset="utf-8">',
        "utf-8-sig",
    )
    page = open_page(outer, **PHONE)
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Step", exact=True).tap()
    status(frame, "Step 10$")

    def swipe():
        touches = page.context.new_cdp_session(page)
        for kind, places in (("Start", [100]), ("Move", [150]), ("Move", [200]), ("End", [])):
            points = [{"x": x, "y": 150} for x in places]
            touches.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    frame.get_by_role("button", name="Play").tap()
    status(frame, "^Playing.*Step 20$")
    frame.locator(".status").evaluate(
        "it => new MutationObserver(() => (it.title += it.textContent)).observe(it, {childList: true})"
    )
    expect(frame.locator(".status")).to_have_attribute("title", re.compile("Step 0"))
    frame.get_by_role("button", name="Pause").tap()
    status(frame, "^Paused")
    changes(frame, swipe)  # last, since Chromium may spend a tap on stopping a swipe's fling


def test_text_stays_text_and_the_page_hands_over_its_cells(open_page, tmp_path):
    world = pondlife.load(f"#N {MARKUP}\n#C {MARKUP}\nx = 3, y = 3\nbo$2bo$3o!")
    world.animate(path := tmp_path / "run.html", 8, caption=MARKUP + "{step}", palette=["red"], background="white")
    page = open_page(path)
    for selector, text in (("h1", MARKUP), (".comments", MARKUP), (".caption", MARKUP + "0")):
        expect(page.locator(selector)).to_have_text(text)
    assert (page.title(), page.locator("img").count()) == (MARKUP, 0)
    wait_until(
        lambda: {(255, 0, 0), (255, 255, 255)} <= set(map(tuple, pixels(page)[::4, ::4].reshape(-1, 3).tolist()))
    )
    page.keyboard.press("e")
    assert (
        pondlife.load(page.get_by_role("textbox", name="Share code").input_value()).step(8).digest() == world.digest()
    )
    page.get_by_label("Which cells").select_option(label="Pattern at step 8")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    assert pondlife.pattern(saved) == pondlife.pattern(world)
    expect(page.get_by_role("textbox", name="Pattern")).to_have_value(saved.read_text("utf-8"))
