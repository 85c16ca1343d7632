"""Pages are opened from disk, offline. Each test requires no console error and no request for anything but a file."""

import pytest

from tests.lab.browser.conftest import browser  # noqa: F401


@pytest.fixture
def open_page(browser):  # noqa: F811
    contexts, faults = [], []

    def open_page(path, **options):
        options = {"viewport": {"width": 920, "height": 480}, "reduced_motion": "reduce"} | options
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda it: it.url.startswith(("file:", "blob:", "data:")) or faults.append(it.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
