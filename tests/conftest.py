import gc
import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.windows import Windows

# Seeded and quick. There is no deadline, since a first call compiles.
settings.register_profile(
    "pondlife", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("pondlife")

# Containers often forbid bytecode files, and then each of a hundred processes would compile the whole source again.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

gc.set_threshold(
    50_000
)  # or the plain models, which make tuples by the million, set off pass after pass over everything


def require(available, reason):
    """Skip a test that lacks something, except in CI, which must have everything."""
    if not available:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of conformance data, which is other people's work and so lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    require(folder.is_dir(), "the conformance data in ../shared is absent")
    return folder


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path, monkeypatch):
    """No test touches the user's own catalogue or saved worlds."""
    monkeypatch.setenv("PONDLIFE_DATA_DIR", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    from tests.lab.harness import PATIENCE

    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    require(executable, "there is no Chromium on PATH")
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
        browser = playwright.chromium.launch(executable_path=executable, args=flags)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def windows(browser, request):
    return Windows(browser, request.session)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Files that use Chromium come last: while it is open, Playwright's event loop keeps others off this thread."""
    browsing = {item.path for item in items if "browser" in item.fixturenames}
    items.sort(key=lambda item: item.path in browsing)
    for item in items:
        if item.path in browsing:  # a test's input can outrun the page
            item.add_marker(pytest.mark.flaky(reruns=2))
