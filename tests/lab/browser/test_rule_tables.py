"""Rule tables, long ranges and twisted grids in the lab."""

import numpy as np
from playwright.sync_api import expect

import pondlife
from tests.lab.harness import wait_until
from tests.rules.tables.test_rule_files import MINE, PATTERN

PASTE = """(box, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def test_a_table_is_typed_pasted_edited_and_undone(visit):
    tab = visit(pondlife.create("life", size=32, density=0.3))
    box, text = (tab.page.get_by_role("textbox", name=name, exact=True) for name in ("Rule", "Rule file"))
    cells = tab.run.to_numpy()
    tab.press("Edit a rule table", "Use this rule")
    tab.counts("Spark", int(cells.sum()))
    tab.type_into("Rule", "wireworld")
    expect(box).to_have_value("WireWorld")
    box.evaluate(PASTE, MINE.replace("0,1,0,0,0,1", "0,1,0,0,0,7"))
    tab.says("dialog", "Line 8.*no state 7")
    text.fill(MINE)
    tab.press("Use this rule")
    expect(box).to_have_value("Mine")
    tab.press("Edit a rule table")
    expect(text).to_have_value(tab.run.parameters["rule"])
    text.fill(MINE.replace("1 spark", "1 <b>ember</b>") + "0 255 255 255\n")
    tab.press("Use this rule")
    tab.counts("<b>ember</b>", int(cells.sum()))
    wait_until(lambda: (tab.pixels().min(axis=2) > 250).mean() > 0.3)
    tab.keys("Control+z")
    tab.counts("Spark", int(cells.sum()))
    assert np.array_equal(tab.run.to_numpy(), cells)


def test_a_pasted_pattern_brings_its_table_and_grids_are_chosen_or_typed(visit):
    tab = visit(pondlife.create("life", size=32, density=0.3))
    tab.paste(PATTERN + MINE)
    tab.counts("Spark", 1)
    tab.panel("View")
    tab.press("Sphere")
    tab.says(".panel", "sides must be equal")
    tab.press("Klein")
    tab.status("Klein")
    tab.panel("Rules")
    tab.type_into("Rule", "Bosco")
    tab.says(".panel", "only rules of range 1")
    tab.type_into("Rule", "B3/S23:T40+5,30")
    tab.status(r"Torus\+5.*40 × 30")
