import shutil

import pytest

from tests.conftest import require
from tests.lab.harness import PATIENCE, Client, Lab


@pytest.fixture
def lab(private_data_folder):
    lab = Lab()
    yield lab
    lab.stop()


@pytest.fixture
def join(lab):
    """Connects clients to the lab, and closes them afterwards."""
    clients = []

    def join(*arguments, **options):
        clients.append(Client(lab.url, *arguments, **options))
        return clients[-1]

    yield join
    for client in clients:
        client.close()


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    require(executable, "there is no Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
        browser = playwright.chromium.launch(executable_path=executable, args=flags)
        yield browser
        browser.close()
