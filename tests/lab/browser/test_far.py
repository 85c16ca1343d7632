"""Worlds far beyond what a page's numbers hold."""

import random
import re

from playwright.sync_api import expect

import pondlife
from tests.lab.browser.test_phones import OUT_OF_REACH
from tests.lab.harness import wait_until
from tests.lab.tab import PHONE

SMALL = {"viewport": {"width": 900, "height": 500}}


def go_to(tab, field, text):
    tab.press("Go to")
    tab.type_into(field, text)
    expect(tab.page.locator("dialog")).to_have_count(0)


def agrees(tab):
    """The figures in full are the server's."""
    tab.press("Go to")

    def figures():
        run = tab.run
        return tab.page.locator(".in-full dd").all_inner_texts() == [f"{run.generation:,}", f"{run.population:,}"]

    wait_until(figures)
    tab.keys("Escape")


def test_the_camera_goes_from_a_guns_whole_stream_to_its_cells_and_no_figure_is_silently_rounded(visit):
    tab = visit(pondlife.create("life", preset="glider-gun"), **SMALL)
    go_to(tab, "Step", "3e30")
    tab.status("Paused · Unbounded · Step 3 × 10³⁰$")
    tab.says(".legend", "≈ 5 × 10²⁹")
    expect(tab.page.locator(".legend b")).to_have_attribute("title", f"{5 * 10**29 + 36:,}")
    tab.keys("f")
    tab.says(".zoom-level", "1:2⁹²")
    wait_until(tab.lit)
    tab.keys(*"]" * 60)
    tab.says(".toast", "the camera goes no closer")

    tab.keys("h", "s")
    tab.status("Step ≈ 3 × 10³⁰$")
    tab.says(".zoom-level", "^8×")
    tab.page.mouse.click(*tab.middle())
    assert wait_until(lambda: tab.run.edits)[0].step == 3 * 10**30 + 1
    agrees(tab)

    tab.page.get_by_role("slider", name="Timeline").fill("512")
    wait_until(lambda: tab.run.generation == 2**100)
    tab.page.reload()
    tab.status("Step ≈ 1.27 × 10³⁰$")
    expect(tab.page.locator(".ends > :last-child")).to_have_attribute("title", f"{3 * 10**30 + 1:,}")


def test_leaps_and_jumps_in_any_order_on_a_phone(visit):
    chance, tab = random.Random(1), visit(pondlife.create("life", preset="glider-gun"), **PHONE)
    tab.page.get_by_role("slider", name="Speed").fill("9")
    tab.page.get_by_label("Steps in a leap").select_option("60")
    tab.press("Step")
    tab.status("Step ≈ 1.15 × 10¹⁸$")
    assert tab.page.evaluate(OUT_OF_REACH) == []
    for _ in range(16):
        if chance.random() < 0.15:
            go_to(tab, "Step", chance.choice(["7", "+1e18", "2^70"]))
        tab.page.locator(".surface").focus()
        tab.keys(chance.choice([*"ppsbrzyfht[]+-", "Shift+ArrowUp"]))
    go_to(tab, "Step", "1e15")
    tab.status("Paused · Unbounded · Step 1,000,000,000,000,000$")
    agrees(tab)
    expect(tab.page.locator(".toast.refusal")).to_have_count(0)


def test_a_3d_gun_is_seen_whole_and_cell_by_cell(visit):
    tab = visit(pondlife.create("life3d", preset="slab-gun"), **SMALL)
    looks = []
    tab.page.on("websocket", lambda socket: socket.on("framesent", looks.append))
    tab.page.reload()
    tab.status("Step 0")
    go_to(tab, "Step", "1e45")
    tab.status("Paused · Unbounded · Step 10⁴⁵$")
    wait_until(lambda: tab.lit() and re.search(r'"look".*"shrink":1\}', "\n".join(looks)))
    tab.keys("f")
    # Far out, the stream is one thin line.
    wait_until(lambda: 0 < (tab.pixels()[:, 70:].max(axis=2) > 110).any(axis=0).sum() < 8)
