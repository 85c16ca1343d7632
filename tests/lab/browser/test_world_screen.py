"""The World screen in a real browser."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import pondlife
from tests.lab.harness import wait_until

GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"


def most_central(run):
    cells = run.cells()
    return cells[np.abs(cells - (np.array(run.size) - 1) // 2).sum(axis=1).argmin()].tolist()


def test_the_first_visit_is_alive_and_each_card_moves(visit):
    tab = visit(reduced_motion="no-preference")
    tab.status(r"Playing · Torus · 160 × 160 · Step [1-9]")
    assert tab.pixels().max() > 150
    tab.screen("Collection")
    thumbnail = tab.page.get_by_role("article", name="Pocket Life").locator("canvas")
    first = thumbnail.evaluate("canvas => canvas.toDataURL()")
    wait_until(lambda: thumbnail.evaluate("canvas => canvas.toDataURL()") != first)
    tab.press("Solo")
    tab.says(".heading", r"Amoeba.*Playing")


def test_pocket_trios_ingest_deploy_and_show_immunity(visit):
    tab = visit()
    tab.page.get_by_label("Preset").select_option("pocket-trios")
    pressed = tab.page.locator(".counts [aria-pressed=true]")
    expect(pressed).to_have_text(["0", "1", "2"])
    expect(tab.button("Survival 0")).to_have_attribute("aria-pressed", "true")
    tab.type_into("Neutral turns", "2")
    wait_until(lambda: tab.run.parameters["neutral_turns"] == 2)
    hosts = tab.run.step()
    tab.panel("Inspect")
    tab.select(most_central(hosts))
    tab.says(".sentences", r"2 visible neighbours.*survive.*swallows cell \d+ .* into pocket 0 and .* pocket 1")
    tab.press("Step")
    tab.counts("Stored", hosts.stats()["stored"])
    tab.says(".sentences", r"2 of its 8 pockets full.*deploys cell \d+ from pocket 0.*neutral for 2 steps")
    expect(tab.page.locator(".tree li li")).to_have_count(8)
    tab.press("Step")
    tab.says(".sentences", r"1 visible neighbour but counts 0, skipping")

    tab.panel("Rules")
    tab.press("Survival 0")
    expect(pressed).to_have_text(["1", "2"])
    tab.panel("Inspect")
    tab.says(".sentences", r"B/S12, a count of 0 .*immun")
    tab.press("Step")
    tab.status("Step 3")
    tab.says(".specimen", "Carrying")
    expect(tab.page.locator(".sentences")).not_to_contain_text("immun")
    tab.says(".sentences", r"B/S12, a count of 0 .*(dies|kill)")
    tab.press("Step")
    tab.says(".specimen", "Empty")


def test_nested_chains_fold_and_unfold_inside_one_step(visit):
    tab = visit(pondlife.create("drift"))
    tab.page.get_by_label("Preset").select_option("nested-chains")
    opening = pondlife.create("drift", preset="nested-chains")
    tab.counts("Cell", opening.population)
    tab.says(".numbered", re.escape(opening.composition()[0]))
    tab.panel("Inspect")
    tab.select(most_central(opening))
    tab.says(
        ".sentences", r"Ingestion wave 2: it swallows cell \d+ .* and cell \d+.*moves.*Deployment wave 1: it releases"
    )

    before = tab.pixels()
    tab.press("Walk through the next step")
    tab.says(".stepper", "Ingestion, wave 1")
    wait_until(lambda: (tab.pixels() != before).any())
    for title in ("Ingestion, wave 2", "Movement", "Deployment, wave 1", "Deployment, wave 2"):
        tab.press("Next phase")
        tab.says(".stepper", title)
    assert tab.run.digest() == opening.digest()
    tab.press("Step")
    tab.status("Step 1")
    expect(tab.page.locator(".stepper")).to_be_hidden()
    assert tab.run.population + tab.run.stats()["stored"] == opening.population


def test_a_virus_painted_into_a_battle_is_saved_and_opened_again(visit, tmp_path):
    tab = visit(pondlife.create("amoeba", preset="battle"))
    tab.panel("Draw")
    tab.press("Virus", "3")
    x, y = tab.middle()
    tab.page.mouse.move(x - 40, y + 40)
    tab.page.mouse.down()
    tab.page.mouse.move(x + 60, y + 40, steps=2)
    tab.page.mouse.up()
    wait_until(lambda: len(tab.run.edits) > 1 and tab.run.stats()["virus"] > 60)
    wait_until(lambda: (np.abs(tab.pixels() - (255, 0, 255)).max(axis=2) < 30).any())
    rows, columns = np.nonzero(tab.run.to_numpy() == 7)
    assert len(rows) == 3 * (np.ptp(columns) + 1), "the stroke has no gaps"
    tab.press("Undo")
    tab.counts("Virus", 0)
    tab.press("Redo", "Step")
    tab.status("Step 1")
    painted = tab.run

    for label, identity in (
        ("Replay .pond", type(painted).digest),
        ("WebP stage .webp", lambda run: run.to_numpy().tobytes()),
    ):
        tab.press("Save")
        with tab.page.expect_download() as download:
            tab.press(label)
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        tab.press("Clear")
        tab.counts("Virus", 0)
        tab.press("Open")
        with tab.page.expect_file_chooser() as chooser:
            tab.press("Choose a file")
        chooser.value.set_files(path)
        tab.counts("Virus", painted.stats()["virus"])
        assert identity(tab.run) == identity(painted)


def test_the_keyboard_alone_draws_steps_and_changes_rules(visit):
    tab = visit(pondlife.create("life", size=16, density=0, topology="torus"))
    tab.keys("ArrowLeft", "Enter", "ArrowRight", "Enter", "ArrowRight", "Enter")
    tab.says(".legend", r"3$")
    tab.keys("s", "i")
    tab.status("Step 1")
    assert tab.run.cells().tolist() == [[8, 6], [8, 7], [8, 8]]
    tab.says(".sentences", "3")
    tab.keys("p")
    tab.status("Playing")
    tab.keys("Space")
    tab.status("Paused")
    tab.keys("?")
    tab.says("dialog", "Step back")
    tab.keys("Escape")

    def tab_to(name):
        for _ in range(60):
            tab.keys("Tab")
            if tab.page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent") == name:
                return
        pytest.fail(f"Tab never reached {name}")

    tab_to("Inspect")
    tab.keys("ArrowRight", "ArrowRight")
    tab_to("Birth 6")
    expect(tab.page.locator(":focus")).to_have_css("outline-style", "solid")
    tab.keys("Space")
    wait_until(lambda: tab.run.parameters["rule"] == "B36/S23")


def test_bad_input_shows_in_place_and_a_files_words_stay_text(visit):
    tab = visit()
    markup = "<img src=x onerror=alert(1)>"
    tab.paste(f"#N {markup}\n#C <b>bold</b>\n{GLIDER}")
    tab.says(".comments", "<b>bold</b>")
    tab.says(".presets", re.escape(markup))
    digest = tab.run.digest()
    tab.type_into("Rule", "B3/S239")
    tab.says(".field .complaint", "9")
    tab.paste("x = 3, y = 3, rule = LifeSuper\nbo!")
    tab.says("dialog .complaint", "a Super rule")
    assert tab.run.digest() == digest


def test_a_half_full_200_cubed_world_is_drawn_sliced_and_painted(visit):
    world = pondlife.create("life3d", size=200, topology="torus", density=0.5)
    tab = visit(world, viewport={"width": 800, "height": 500})
    wait_until(lambda: tab.pixels().mean() > 40)
    tab.panel("Draw")
    tab.type_into("Layer", "120")
    tab.page.mouse.click(*tab.middle())
    assert wait_until(lambda: tab.run.edits)[0].points[0, 2] == 120
