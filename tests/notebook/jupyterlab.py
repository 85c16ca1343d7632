"""A real JupyterLab on a loopback port of its own, and a notebook in it, driven as a user would drive it."""

import io
import json
import re
import secrets
import subprocess
import sys
from contextlib import contextmanager

import nbformat
import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.lab.harness import PATIENCE, wait_until
from tests.notebook.kernel import private_environment

_SETTINGS = {
    # Widgets' messages then run beside cells, which is the harder case, and was JupyterLab 4.4's default.
    "apputils-extension/kernels-settings": {"commsOverSubshells": "perCommTarget"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@contextmanager
def running_jupyterlab(folder):
    """Gives its address and token."""
    environment, token = private_environment(folder), secrets.token_hex(16)
    for name, settings in _SETTINGS.items():
        path = folder / ".jupyter_config_dir" / "lab" / "user-settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--log-level=WARN",
        "--expose-app-in-browser",
    ]
    options += ["--LabApp.extension_manager=readonly", "--ServerApp.jpserver_extensions=jupyter_lsp=False"]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=folder, env=environment | {"JUPYTER_TOKEN": token}) as server:

        def announcement():
            assert server.poll() is None, "JupyterLab has ended"
            return next((path.read_text() for path in folder.glob(".jupyter_runtime_dir/jpserver-*.json")), "")

        try:
            yield f"http://127.0.0.1:{json.loads(wait_until(announcement))['port']}", token
        finally:
            server.terminate()


class Notebook:
    def __init__(self, browser, address, token, path):
        self.path, self.errors, self._address, self._requests = path, [], address, []
        nbformat.write(nbformat.v4.new_notebook(metadata={"kernelspec": {"name": "python3", "display_name": ""}}), path)
        self.context = browser.new_context(viewport={"width": 1100, "height": 800}, reduced_motion="reduce")
        self.page = page = self.context.new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("request", lambda request: self._requests.append(request.url))
        built = {"status": "stable", "message": ""}  # to find that out, the server would start Node
        page.route("**/lab/api/build*", lambda route: route.fulfill(json=built))
        page.goto(f"{address}/doc/tree/{path.name}?token={token}")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.status === 'idle'")

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, it]) => void (await jupyterapp.commands.execute(name, it))", [name, arguments]
        )

    @property
    def cells(self):
        return self.page.locator(".jp-Notebook .jp-CodeCell")

    def run(self, code):
        """Run it in a new cell at the end, which is returned."""
        index = self.page.evaluate(
            """(source) => {
              const { content } = jupyterapp.shell.currentWidget;
              content.model.sharedModel.addCell({ cell_type: "code", source });
              content.deselectAll();
              return (content.activeCellIndex = content.widgets.length - 1);
            }""",
            code,
        )
        self.command("notebook:run-cell")
        cell = self.cells.nth(index)
        assert cell.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts() == []
        return cell

    def value(self, code):
        """What a cell that ends in a value of JSON's prints. The cell is then deleted."""
        *others, last = code.split("\n")
        cell = self.run("\n".join([*others, f"print(__import__('json').dumps({last}))"]))
        text = cell.locator(".jp-OutputArea-output").filter(has_text=re.compile(r"\S")).inner_text()  # it is drawn late
        self.command("notebook:delete-cell")
        return json.loads(text)

    def clear(self):
        self.command("notebook:select-all")
        self.command("notebook:delete-cell")

    def widget(self, code):
        cell = self.run(code)
        cell.evaluate("(cell) => cell.scrollIntoView()")  # a view starts when it comes into sight
        return Widget(self.page, cell.locator(".pondlife-widget"))

    def close(self):
        self.context.close()
        assert [error for error in self.errors if "blob:" in error] == []  # anywidget loads our code from a blob
        assert [url for url in self._requests if not url.removeprefix("blob:").startswith(self._address)] == []


class Widget:
    def __init__(self, page, element):
        self.page, self.element, self.surface = page, element, element.locator(".surface")
        self.status("Step")
        element.scroll_into_view_if_needed()

    def status(self, pattern):
        self.says(".status", pattern)

    def says(self, selector, pattern):
        expect(self.element.locator(selector)).to_contain_text(re.compile(pattern, re.S))

    @property
    def generation(self):
        return int(re.search(r"Step ([\d,]+)", self.element.locator(".status").inner_text())[1].replace(",", ""))

    def press(self, *names):
        for name in names:
            self.element.get_by_label(name, exact=True).click()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def drag(self, *offsets):
        """Through points that are counted from the middle of the stage."""
        self.element.scroll_into_view_if_needed()
        box, mouse = self.surface.bounding_box(), self.page.mouse
        for number, (x, y) in enumerate(offsets):
            mouse.move(box["x"] + box["width"] / 2 + x, box["y"] + box["height"] / 2 + y)
            if not number:
                mouse.down()
            self.page.evaluate("new Promise((done) => requestAnimationFrame(done))")
        mouse.up()

    def pixels(self):
        """The middle of the stage."""
        self.element.scroll_into_view_if_needed()
        box = self.surface.bounding_box()
        clip = {"x": box["x"] + box["width"] / 2 - 80, "y": box["y"] + box["height"] / 2 - 80}
        shot = self.page.screenshot(clip=clip | {"width": 160, "height": 160})
        return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB")).astype(int)
