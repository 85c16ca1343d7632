"""The Search and Catalogue screens in a real browser."""

import re

import numpy as np
from playwright.sync_api import expect

import pondlife
from tests.lab.harness import wait_until


def test_a_search_finds_a_glider_that_then_flies_in_3d(visit, tmp_path):
    tab = visit(path="/search")
    tab.page.get_by_label("Or just these rules").fill("B6/S5,7")
    tab.press("Start")
    expect(tab.page.locator(".recent button").first).to_be_visible()
    tab.press("Pause")
    expect(tab.button("Resume")).to_be_visible()
    tab.page.locator(".rule-map").click(position={"x": 10, "y": 10})
    tab.says(".heading", "3D Life.*Step 0")
    assert tab.run.parameters["rule"] == "B6/S5,7"

    tab.screen("Catalogue")
    card = tab.page.locator(".specimens article").first
    speed = card.get_by_role("heading").inner_text()
    with tab.page.expect_download() as download:
        card.get_by_role("button", name="Download").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    glider = pondlife.load(path)
    card.get_by_role("button", name="Fly").click()
    wait_until(lambda: tab.run.recipe.title == path.stem)
    start = tab.run.cells()
    assert np.array_equal(tab.run.to_numpy(), glider.to_numpy())

    tab.page.get_by_label("Speed", exact=True).locator("visible=true").fill("6")
    tab.press("Play")
    wait_until(lambda: np.abs(tab.run.cells().mean(axis=0) - start.mean(axis=0)).max() > 50)
    tab.press("Pause")
    tab.status("Paused")
    wait_until(lambda: (tab.pixels().max(axis=2) > 120).mean() > 0.1)  # the camera has followed it
    tab.panel("Inspect")
    tab.select(tab.run.cells()[0].tolist())
    tab.press("Identify this object")
    tab.says(".panel", re.escape(f"Glider, {speed}"))
