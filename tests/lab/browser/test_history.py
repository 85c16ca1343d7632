"""Worlds that are rewound, reloaded, saved, shared and opened, in a real browser."""

from playwright.sync_api import expect

import pondlife
from tests.lab.harness import wait_until

GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"


def test_a_share_link_reproduces_the_opening_in_a_fresh_tab(visit, lab):
    tab = visit()
    tab.press("Randomise all rules")
    tab.panel("Draw")
    tab.type_into("Soup seed", "18446744073709551615")
    wait_until(lambda: tab.run.recipe.opening.soup_seed == 2**64 - 1)
    opening = tab.run.digest()
    tab.press("Step", "Share")
    link = tab.page.get_by_label("Share link").input_value()

    fresh = visit(path=link.removeprefix(lab.url))
    wait_until(lambda: fresh.run.digest() == opening)
    assert fresh.page.url == f"{lab.url}/"
    assert tab.run.generation == 1

    fresh.paste(GLIDER)
    fresh.status("Unbounded")
    fresh.paste(link.replace(lab.url, "https://another-machine.test:1234"))
    wait_until(lambda: fresh.run.digest() == opening)


def test_rewinding_across_an_edit_gives_identical_states_and_pictures(visit):
    tab = visit(pondlife.create("drift", size=80))
    seen = {}
    for step in range(1, 5):
        tab.press("Step")
        tab.status(f"Step {step}")
        if step == 2:
            tab.page.mouse.click(*tab.middle())
            wait_until(lambda: tab.run.edits)
        seen[step] = tab.run.digest()
    tab.page.mouse.move(0, 0)
    last = tab.pixels()
    tab.press("Step back")
    tab.status("Step 3")
    assert tab.run.digest() == seen[3]
    for step in (1, 2, 4):
        tab.page.get_by_label("Timeline").fill(str(step))
        tab.status(f"Paused.*Step {step}")
        assert tab.run.digest() == seen[step]
    wait_until(lambda: (tab.pixels() == last).all())


def test_a_reload_and_a_restart_come_back_to_the_same_world(visit, lab):
    tab = visit(pondlife.create("amoeba"))
    tab.press("Step", "Step")
    tab.status("Step 2")
    digest = tab.run.digest()
    tab.page.reload()
    tab.status("128 × 128 · Step 2")
    lab.stop()
    tab.says(".waiting", "Reconnecting")
    lab.start()
    expect(tab.page.locator(".waiting")).to_be_hidden()
    assert tab.run.digest() == digest
    tab.press("Step")
    tab.status("Step 3")
    # The browser itself logs each attempt that it made while the server was down.
    tab.errors[:] = [error for error in tab.errors if "WebSocket connection" not in error]


def test_a_pattern_opens_when_dropped_or_pasted_on_the_page(visit):
    tab = visit()
    tab.status("Step 0")
    hand_over = """([type, text]) => {
        const data = new DataTransfer();
        if (type === "drop") data.items.add(new File([text], "dropped.rle"));
        else data.setData("text/plain", text);
        const Event = type === "drop" ? DragEvent : ClipboardEvent;
        document.body.dispatchEvent(new Event(type, { dataTransfer: data, clipboardData: data, bubbles: true }));
    }"""
    for event, text, cells in (("drop", GLIDER, 5), ("paste", "x = 3, y = 1\n3o!", 3)):
        tab.page.evaluate(hand_over, [event, text])
        tab.counts("Live cell", cells)
