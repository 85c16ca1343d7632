"""Actions in orders that nobody planned. Whatever was done, the page raises no error and shows the server's world."""

import random
import re

import pytest
from playwright.sync_api import expect

import pondlife
from pondlife.viewer.tallies import tallied
from tests.lab.harness import wait_until

KEYS = [*"psbrzymdiftc[]+-", "Enter", "Escape", "ArrowLeft", "ArrowDown", "PageUp", "Shift+ArrowUp"]
KEYS += [*"qqaagk5<>", "Delete", "Shift+X", "Shift+M", "Control+c", "Control+x", "Control+v", "Control+v"]
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
TEXTS = ["", "x", "-1", "0.9", "24", "B9", "B36/S23"]


def act(tab, chance):
    """Do one thing that a user could, without waiting for what it does."""
    page = tab.page
    x, y = (middle + chance.randint(-90, 90) for middle in tab.middle())

    def any_of(selector, script, value=None):
        # One call finds and uses the control, since the panel may be rebuilt at any moment.
        page.evaluate(
            f"""([share, value]) => {{
                const all = [...document.querySelectorAll("{selector}")].filter((each) => each.checkVisibility());
                const it = all[Math.floor(share * all.length)];
                if (it) {{ it.focus(); {script} }}
            }}""",
            [chance.random(), value],
        )

    change = "it.dispatchEvent(new Event('change'))"
    actions = [
        (8, lambda: (page.locator(".surface").focus(), tab.keys(chance.choice(KEYS)))),
        (3, lambda: page.mouse.click(x, y)),
        (2, lambda: (page.mouse.move(x, y), page.mouse.down(), page.mouse.move(y, y, steps=2), page.mouse.up())),
        (1, lambda: (page.mouse.move(x, y), page.mouse.wheel(0, chance.choice([-300, 300])))),
        (3, lambda: any_of("[role=tab]", "it.click()")),
        (5, lambda: any_of(".panel-body :is(button, [role=switch])", "it.click()")),
        (2, lambda: any_of(".selection-bar button", "it.click()")),
        (2, lambda: any_of(".panel-body [type=text]", f"it.value = value; {change}; it.blur()", chance.choice(TEXTS))),
        (1, lambda: any_of(".presets", f"it.selectedIndex = it.length - 1 - value; {change}", chance.randrange(2))),
        (1, lambda: (tab.screen("Catalogue"), tab.screen("World"))),
        (0.5, lambda: (page.reload(), tab.status("Step"))),
    ]
    weights, deeds = zip(*actions, strict=True)
    chance.choices(deeds, weights)[0]()
    page.evaluate("document.querySelector('dialog')?.close()")


def check(tab):
    expect(tab.page.locator("[aria-busy=true]")).to_have_count(0)
    tab.page.get_by_role("tab", name="Rules").click(position={"x": 4, "y": 4})  # clear of any toast
    tab.page.locator(".surface").focus()
    tab.keys("s")  # pauses, ends any walk through the phases, and is carried out after all that came before

    def agrees():
        run = tab.run
        status, figures = tab.page.locator(".status").inner_text(), tab.page.locator(".legend b").all_inner_texts()
        counts = [*tallied(run.automaton.legend, run.engine.kind_counts()), *run.engine.extra_stats().values()]
        return (
            re.match(f"Paused · {run.space.edges[0].title()}.* · Step {run.generation:,}$", status)
            and figures == [f"{count:,}" for count in counts]
            and tab.page.locator(".numbered li").all_inner_texts() == run.composition()
        )

    wait_until(agrees)
    expect(tab.page.locator(".complaint:visible, .toast.refusal")).to_have_count(0)
    assert tab.errors == []


@pytest.mark.parametrize(("seed", "name"), list(enumerate(["life", "drift", "life3d"])))
def test_the_page_shows_the_servers_world_after_any_actions(visit, seed, name):
    chance = random.Random(seed)
    tab = visit(pondlife.create(name, size=24), viewport={"width": 900, "height": 500}, **CLIPBOARD)
    dialog = tab.page.locator("dialog").last
    tab.page.add_locator_handler(dialog, lambda: tab.keys("Escape"), no_wait_after=True)
    for _ in range(3):
        for _ in range(20):
            act(tab, chance)
        check(tab)
    tab.page.remove_locator_handler(dialog)
