"""Worlds that are rewound, reloaded, saved, shared and opened, in a real browser."""

from playwright.sync_api import expect

import pondlife
from pondlife.render import picture
from tests.formats.replays.test_stored import rewound
from tests.lab.harness import wait_until
from tests.lab.world.helpers import listed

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
        if event == "paste":  # over a world, it floats first
            tab.press("Open as a new world")
        tab.counts("Live cell", cells)


def draw(tab):
    """One stroke beside the middle. Returns the digest after it."""
    x, y = tab.middle()
    before = tab.run.population
    tab.page.mouse.move(x + 90, y + 90)
    tab.page.mouse.down()
    tab.page.mouse.move(x + 160, y + 90)
    tab.page.mouse.up()
    wait_until(lambda: tab.run.population > before + 1)
    return tab.run.digest()


def world_of(page):
    return wait_until(lambda: page.evaluate("sessionStorage.getItem('pondlife-world')"))


def test_a_tab_that_comes_back_finds_its_own_world_whatever_a_new_tab_did(visit, lab):
    tab = visit(pondlife.load("life/glider"))
    drawn, own = draw(tab), world_of(tab.page)
    tab.page.goto("about:blank")
    other = tab.context.new_page()
    other.goto(lab.url)
    assert (world_of(other) != own, lab.run(world_of(other)).digest()) == (True, drawn)
    other.get_by_label("Preset").select_option("acorn")
    wait_until(lambda: lab.run(world_of(other)).recipe.title == "Acorn")
    tab.page.go_back()
    tab.counts("Live cell", lab.run(own).population)
    assert (world_of(tab.page), tab.run.digest()) == (own, drawn)


def test_undo_crosses_a_reload_and_takes_back_the_die_in_one_step(visit):
    tab = visit(pondlife.create("life", density=0, size=64))
    tab.press("Step")
    tab.status("Step 1")
    drawn = draw(tab)
    tab.keys("x")
    tab.status("Playing")
    tab.page.reload()
    tab.status("Playing")
    tab.keys("z")
    tab.status("Paused.*Step 1$")
    assert tab.run.digest() == drawn


def test_the_collection_names_reopens_and_deletes_an_edited_world(visit):
    tab = visit(pondlife.load("life/glider"))
    own = tab.page.get_by_role("region", name="Your worlds")
    tab.screen("Collection")
    expect(own).to_contain_text("None yet")
    tab.screen("World")
    drawn, population = draw(tab), tab.run.population
    tab.screen("Collection")
    own.locator("img").scroll_into_view_if_needed()
    expect(own.locator("img")).to_have_js_property("naturalWidth", picture(tab.run, side=320).width)
    tab.type_into("Name", "<i>Mine</i>")
    wait_until(lambda: listed(tab.lab)[world_of(tab.page)]["label"])
    tab.press("Open Game of Amoeba")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Game of Amoeba")

    tab.screen("Collection")
    expect(own.get_by_role("textbox")).to_have_value("<i>Mine</i>")
    tab.press("Reopen")
    tab.counts("Live cell", population)
    assert tab.run.digest() == drawn
    tab.screen("Collection")
    expect(own).to_contain_text("In this tab")
    tab.press("Delete", "Keep it", "Delete", "Delete for good")
    expect(own).to_contain_text("None yet")
    tab.screen("World")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Pocket Life")


def test_a_rewound_replay_opens_paused_from_any_screen(visit, tmp_path):
    world = rewound(pondlife.load("life/glider").step(10).paint([1, 2, 3], 1), 5)
    world.save(tmp_path / "rewound.pond")
    tab = visit()
    tab.press("Play")
    tab.status("Playing")
    tab.screen("Collection")
    tab.press("Open")
    tab.page.locator("input[type=file]").set_input_files(tmp_path / "rewound.pond")
    tab.status("Paused.*Step 5$")
    tab.press("Share")
    tab.says("dialog", "leaves out what was painted or cleared from step 10 on")
    tab.press("Close", *["Step"] * 5)
    tab.status("Paused.*Step 10$")
    tab.counts("Live cell", 8)


def test_leaving_a_walk_for_the_draw_tab_shows_the_step_that_is_named(visit):
    world = pondlife.create("drift", preset="kaleidoscope")
    tab, label = visit(world), world.automaton.legend[1].label
    tab.panel("Inspect")
    tab.press("Walk through the next step")
    for _ in world.phases()[1:]:
        place = tab.page.locator(".stepper .help").inner_text()
        tab.press("Next phase")
        expect(tab.page.locator(".stepper .help")).not_to_have_text(place)
    tab.counts(label, world.copy().step().engine.kind_counts()[0])
    tab.panel("Draw")
    tab.counts(label, world.engine.kind_counts()[0])
