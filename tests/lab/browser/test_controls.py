"""Keys, clicks and typed settings reach what they were meant for, and refusals say only what is true."""

import re

import pytest
from playwright.sync_api import expect

import pondlife
from tests.lab.harness import wait_until
from tests.lab.tab import PHONE


def focused(tab, name):
    expect(tab.button(name)).to_be_focused()


def refusals(tab):
    return tab.page.locator(".complaint:visible, .toast.refusal")


@pytest.mark.parametrize("menu", ["Preset", "Neighbourhood"])
def test_a_menu_that_has_the_focus_leaves_letters_to_the_shortcuts(visit, menu):
    tab = visit(pondlife.create("life"))
    tab.page.get_by_label("Preset").select_option("glider")
    tab.counts("Live cell", 5)
    opening = tab.run.digest()
    for key, status in (("s", "Step 1"), ("p", "Playing"), ("p", "Paused"), ("r", "Step 0")):
        tab.page.get_by_label(menu, exact=True).focus()
        tab.keys(key)
        tab.status(status)
    tab.keys("a", "h", "v")
    tab.says("dialog", "Paste")  # since the page may not read the clipboard
    tab.keys("Escape", "m")
    expect(tab.button("Move tool")).to_have_attribute("aria-pressed", "true")
    tab.keys("d")
    expect(tab.button("Draw tool")).to_have_attribute("aria-pressed", "true")
    tab.keys("s", "b")
    wait_until(lambda: tab.run.digest() == opening)
    expect(tab.page.get_by_label("Preset")).to_have_value("glider")


def test_the_second_half_of_a_double_click_does_nothing_to_what_the_first_uncovered(visit):
    tab = visit(pondlife.create("life", size=64, density=0, topology="torus"))
    tab.press("Keys")
    tab.page.mouse.dblclick(160, 320)  # on the backdrop, over the world
    expect(tab.page.locator("dialog")).to_be_hidden()
    tab.button("Open").dblclick()
    expect(tab.page.locator("dialog")).to_be_visible()
    tab.keys("Escape", "s")
    tab.status("Step 1")
    assert not tab.run.edits

    tab.screen("Collection")
    tab.button("Open Pocket Life").dblclick(position={"x": 150, "y": 100})
    tab.says(".heading", "Pocket Life.*Step 0")
    tab.keys("s")
    tab.status("Step 1")
    assert not tab.run.edits
    tab.page.mouse.click(*tab.middle())
    wait_until(lambda: tab.run.edits)


def test_only_the_draw_tool_paints(visit):
    world = pondlife.create("life", preset="glider")
    tab = visit(world)
    tab.panel("Inspect")
    tab.select(world.cells()[0].tolist())
    tab.keys("Enter", "m", "Enter", "s")
    tab.status("Step 1")
    assert not tab.run.edits
    tab.keys("d", "Enter")
    wait_until(lambda: tab.run.edits)


def test_the_focus_moves_on_when_its_control_goes_away(visit):
    tab = visit(pondlife.create("drift", preset="nested-chains"))
    tab.panel("Inspect")
    start = "Walk through the next step"
    tab.button(start).focus()
    for leave in ("Stop walking", "Previous phase"):
        tab.keys("Enter")
        focused(tab, "Next phase")
        tab.button(leave).press("Enter")
        focused(tab, start)
    tab.keys("Enter")
    focused(tab, "Next phase")
    tab.keys("s")
    focused(tab, start)

    tab.screen("Collection")
    tab.button("Open Life").press("Enter")
    expect(tab.page.locator(".surface")).to_be_focused()


def test_a_density_is_always_a_percentage(visit):
    tab = visit(pondlife.create("life", size=32))
    tab.panel("Draw")
    box = tab.page.get_by_role("textbox", name="Soup density")
    for typed, percent in (("0.9", 0.9), ("1", 1), (".5", 0.5), ("35 %", 35), ("35.0", 35), ("0.001", 0.001)):
        tab.type_into("Soup density", typed)
        expect(box).to_have_value(f"{percent}%")
        assert tab.run.recipe.opening.density == pytest.approx(percent / 100)


def test_a_refusal_lasts_as_long_as_what_was_refused_is_shown(visit):
    tab = visit(pondlife.create("life", size=32))
    rule = tab.page.get_by_role("textbox", name="Rule", exact=True)
    for move_on in (
        lambda: tab.page.get_by_label("Preset").select_option("glider"),
        lambda: tab.press("Step"),
        lambda: tab.type_into("Rule", "b3/s23"),
        lambda: (tab.panel("View"), tab.panel("Rules")),
    ):
        tab.type_into("Rule", "B9")
        expect(refusals(tab)).to_contain_text("B9")
        expect(rule).to_have_value("B9")
        move_on()
        expect(refusals(tab)).to_have_count(0)
        expect(rule).to_have_value("B3/S23")
    tab.type_into("Rule", "B9")
    expect(refusals(tab)).to_have_count(1)
    tab.keys("Backspace")
    expect(refusals(tab)).to_have_count(0)


def test_each_refusal_is_in_view_on_a_phone_beside_its_own_field(visit):
    tab = visit(pondlife.create("life3d", size=16, topology="torus"), **PHONE)
    for panel, labels in (
        ("Rules", ["Rule"]),
        ("Draw", ["Layer", "Soup density", "Soup size", "Soup seed"]),
        ("View", ["Size"]),
    ):
        tab.panel(panel)
        for label in labels:
            box = tab.page.get_by_role("textbox", name=label, exact=True)
            box.fill("-9")
            box.evaluate("box => box.scrollIntoView({ block: 'end' })")
            tab.keys("Enter")
            refusal = tab.page.locator(".field", has=box).locator(".complaint")
            expect(refusal).to_have_text(re.compile(r"\w"))
            expect(refusal).to_be_in_viewport(ratio=0.99)
            expect(box).to_be_in_viewport()


def test_that_the_lab_is_not_connected_is_said_only_until_it_is(visit, lab):
    tab = visit(pondlife.create("life", size=16))
    lab.stop()
    tab.says(".waiting", "Reconnecting")
    tab.press("Step")
    expect(refusals(tab)).to_contain_text("not connected")
    lab.start()
    expect(refusals(tab)).to_have_count(0)
    tab.forgive("WebSocket connection")


def test_a_click_on_a_notice_reaches_the_world(visit):
    tab = visit(pondlife.create("life", preset="glider"))
    # Whether anything is left to compile depends on the cache, so the notice is brought up by hand.
    notice = tab.page.locator(".waiting")
    box = notice.evaluate("""(notice) => {
        notice.hidden = false;
        notice.querySelector("strong").textContent = "Compiling for this machine…";
        return notice.getBoundingClientRect().toJSON();
    }""")
    tab.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    tab.counts("Live cell", 6)


@pytest.mark.filterwarnings("ignore:.*has B0")
def test_the_toggles_of_a_rule_keep_the_convention_that_it_was_opened_with(visit):
    tab = visit(pondlife.load("x = 3, y = 3, rule = B0123478/S34678:T20,20\nbo$2bo$3o!"))
    tab.press("Survival 5")
    wait_until(lambda: tab.run.parameters["rule"] == "B0123478/S345678 swapped")
