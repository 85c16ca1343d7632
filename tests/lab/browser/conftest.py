"""Every test that visits the lab also requires no console error and no request to anywhere else."""

import pytest
from playwright.sync_api import expect
from starlette.datastructures import MutableHeaders

from pondlife.lab.server.serve import listen
from tests.lab.harness import Lab, wait_until
from tests.lab.tab import Tab


def with_lasting_files(app):
    """Lets the browser keep the page's hundred files, which it would otherwise ask about on every visit."""

    async def answer(scope, receive, send):
        async def send_lasting(message):
            if message["type"] == "http.response.start" and "/static/" in scope["path"]:
                MutableHeaders(scope=message)["Cache-Control"] = "max-age=3600"
            await send(message)

        await app(scope, receive, send_lasting)

    return answer


@pytest.fixture(scope="session")
def usual_port():
    with listen("127.0.0.1", 0) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def lab(private_data_folder, usual_port):
    """A new lab at the address of the last, so that the browser's cache serves."""
    lab = Lab(usual_port, with_lasting_files)
    yield lab
    lab.stop()


@pytest.fixture
def visit(windows, lab):
    """Opens tabs, at a world's share link if one is given."""
    tabs = []

    def visit(world=None, path="/", **options):
        tabs.append(tab := Tab(windows, lab, f"/#{world.share()}" if world else path, **options))
        if world:
            wait_until(lambda: tab.run.digest() == world.digest())
            expect(tab.page.get_by_role("heading", level=1)).to_have_text(world.automaton.title)
            tab.status("Step 0")
        return tab

    yield visit
    for tab in tabs:
        tab.close()
