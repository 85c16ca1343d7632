"""Every test that visits the lab also requires no console error and no request to anywhere else."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import require
from tests.lab.harness import PATIENCE, wait_until
from tests.lab.tab import Tab


def pytest_collection_modifyitems(items):
    """A test's keys can outrun the page, as no hand's could. Such a test is run again, and the summary counts it."""
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.flaky(reruns=2))


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    require(executable, "there is no Chromium on PATH")
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
        browser = playwright.chromium.launch(executable_path=executable, args=flags)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, lab):
    """Opens tabs, at a world's share link if one is given."""
    tabs = []

    def visit(world=None, path="/", **options):
        tabs.append(tab := Tab(browser, lab, f"/#{world.share()}" if world else path, **options))
        if world:
            wait_until(lambda: tab.run.digest() == world.digest())
            expect(tab.page.get_by_role("heading", level=1)).to_have_text(world.automaton.title)
            tab.status("Step 0")
        return tab

    yield visit
    for tab in tabs:
        tab.close()
