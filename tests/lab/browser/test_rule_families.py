"""The Rules tab, legend, brushes and 3D colours under rules with more states or with arrangements."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import pondlife
from tests.lab.harness import wait_until


def has_rule(tab, rule):
    expect(tab.page.get_by_role("textbox", name="Rule", exact=True)).to_have_value(rule)
    assert tab.run.parameters["rule"] == rule


def test_toggles_lead_through_every_family(visit):
    tab = visit(pondlife.create("life", size=32, density=0.3))
    tab.page.get_by_role("switch", name="Arrangements").click()
    tab.press("Survival 2i", "Survival 4q")
    has_rule(tab, "B3/S2-i34q")
    expect(tab.button("Survival 4")).to_have_attribute("aria-pressed", "mixed")
    tab.type_into("States", "5")
    has_rule(tab, "B3/S2-i34q/5")
    tab.press("Survival 4")
    has_rule(tab, "B3/S2-i34/5")
    tab.type_into("States", "300")
    tab.says(".panel", "2 to 256 states")
    tab.page.get_by_role("switch", name="History").click()
    has_rule(tab, "B3/S2-i34History")
    tab.page.get_by_role("combobox", name="Neighbourhood").select_option("H")
    has_rule(tab, "B3/S234HHistory")
    tab.press("Birth 2o")
    has_rule(tab, "B2o3/S234HHistory")
    tab.page.get_by_role("switch", name="Arrangements").click()
    has_rule(tab, "B23/S234HHistory")
    tab.type_into("Rule", "LifeHistory")
    expect(tab.button("Birth 2")).to_have_attribute("aria-pressed", "false")
    tab.press("Birth 6")
    has_rule(tab, "B36/S23History")
    tab.type_into("Rule", "MAPQCGBQQ")
    expect(tab.button("Birth 6")).to_be_hidden()


def test_the_legend_and_brushes_follow_the_rule_and_undo(visit):
    tab = visit(pondlife.create("life", rule="B/S/40", cells=np.pad([[1, 1, 7]], 8)))
    tab.counts("Fading", 1)
    tab.panel("Draw")
    tab.press("Fading, state 30")
    tab.page.locator(".surface").click(position={"x": 300, "y": 120})
    tab.counts("Fading", 2)
    assert 30 in tab.run.to_numpy()
    tab.panel("Rules")
    tab.type_into("Rule", "LifeHistory")
    tab.counts("Boundary", 0)
    tab.counts("Live cell", 2)
    tab.panel("Draw")
    expect(tab.button("Live cell")).to_have_attribute("aria-pressed", "true")
    tab.press("Undo")
    tab.counts("Fading", 2)
    expect(tab.button("Fading, state 39")).to_be_attached()


@pytest.mark.parametrize("side", [6, 44], ids=["as cubes", "as a volume"])
def test_3d_cells_have_the_colours_of_their_states(visit, side):
    def redness(tab):
        pixels = np.asarray(Image.open(io.BytesIO(tab.page.locator(".surface").screenshot())).convert("RGB"), int)
        red, _, blue = pixels[pixels.shape[0] // 2, pixels.shape[1] // 2]
        return red - blue

    tab = visit(pondlife.create("life3d", rule="B/S/30", size=side, density=1, topology="bounded"))
    wait_until(lambda: redness(tab) < -30)
    for _ in range(21):
        tab.keys("s")
    tab.status("Step 21")
    wait_until(lambda: redness(tab) > 30)
