"""Pages are opened from disk, offline. Each test requires no console error and no request for anything but a file."""

from contextlib import ExitStack

import pytest


@pytest.fixture
def open_page(windows):
    faults = []
    listeners = {
        "console": lambda message: message.type == "error" and faults.append(message.text),
        "pageerror": lambda error: faults.append(str(error)),
        "request": lambda it: it.url.startswith(("file:", "blob:", "data:")) or faults.append(it.url),
    }

    def open_page(path, **options):
        options = {"viewport": {"width": 920, "height": 480}, "reduced_motion": "reduce"} | options
        page = loans.enter_context(windows.lend(listeners, "about:blank", offline=True, **options))
        page.goto(path.as_uri())
        return page

    with ExitStack() as loans:
        yield open_page
    assert faults == []
