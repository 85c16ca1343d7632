"""Events in the chart, a followed cell and painted compasses, in a real browser."""

import re

import numpy as np
from playwright.sync_api import expect

import pondlife
from tests.lab.harness import wait_until


def marked(tab):
    """What is drawn over the cells."""
    tab.settle()
    return tab.page.locator(".markings").evaluate("canvas => canvas.toDataURL()")


def test_the_chart_shows_an_event_and_its_figure_at_each_step(visit):
    world = pondlife.create("drift", preset="reef", size=60)
    tab = visit(world)
    tab.page.get_by_label("What the chart shows").select_option("ingestions")
    tab.press("Step", "Step", "Step")
    figures = [world.step().stats() for _ in range(3)]
    tab.says(".charted b", f"^{figures[2]['ingestions']:,}$")
    tab.press("Step back")
    tab.panel("View")
    tab.page.get_by_label("Chart", exact=True).select_option("moves")
    tab.says(".charted b", f"^{figures[1]['moves']:,}$")
    expect(tab.page.get_by_role("img", name="Moves over the run")).to_be_visible()
    tab.paste("bo$2bo$3o!")
    expect(tab.page.get_by_role("img", name="Population by kind over the run")).to_be_visible()


def test_a_cell_is_followed_while_hidden_and_back_in_time(visit):
    world = pondlife.create("drift", size=21, density=0, stride=0, releases=1, directions=1)
    world.paint([[9, 10], [10, 10], [11, 10]], heading="east")
    tab = visit(world)
    tab.panel("Inspect")
    tab.select((9, 10))
    tab.press("Follow this cell")
    tab.says(".following", r"Cell 1 is at \(9, 10\)")
    tab.press("Tell what lies ahead")
    expect(tab.page.locator(".life li")).to_have_text(world.trace(1, 100).sentences())
    tab.press("Step")
    place = world.trace(1, 1).path[1]
    assert place.depth
    tab.says(".following", re.escape(f"Cell 1 is {place}"))
    tab.says(".specimen", "at {}, {}".format(*place.position))
    tab.page.reload()
    tab.says(".following", re.escape(f"Cell 1 is {place}"))
    tab.press("Step back")
    tab.says(".following", r"Cell 1 is at \(9, 10\)")
    tab.panel("Draw")
    tab.press("Clear")
    tab.says(".following", "Cell 1 is gone")
    tab.press("Undo")
    tab.says(".following", r"Cell 1 is at")
    tab.press("Stop following this cell")
    expect(tab.page.locator(".following")).to_be_hidden()


def test_the_brush_paints_compasses_which_show_on_the_cells(visit):
    tab = visit(pondlife.create("drift", size=21, density=0))
    tab.panel("Draw")
    tab.press("South-east", "Anticlockwise")
    pictures = [marked(tab)]
    for heading, sense, button in ((3, -1, "West"), (6, -1, "Clockwise"), (6, 1, "Any heading")):
        tab.page.mouse.click(*tab.middle())
        wait_until(lambda: tab.run.entities()[["id", "heading", "sense"]].tolist() == [(1, heading, sense)])  # noqa: B023
        pictures.append(wait_until(lambda: (now := marked(tab)) not in pictures and now))
        tab.press(button)
    tab.panel("View")
    tab.page.get_by_label("Compasses").uncheck()
    wait_until(lambda: marked(tab) == pictures[0])
    tab.panel("Draw")
    tab.press("Any sense")
    tab.page.mouse.click(*tab.middle())
    wait_until(lambda: not np.any(tab.run.to_numpy()))
