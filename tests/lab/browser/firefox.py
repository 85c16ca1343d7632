"""A stock Firefox, which Playwright cannot drive, driven over the W3C's WebDriver BiDi protocol."""

import base64
import io
import itertools
import json
import os
import re
import subprocess
from contextlib import contextmanager

import numpy as np
from PIL import Image
from websockets.sync.client import connect

from tests.lab.harness import PATIENCE, wait_until

ENTER = "\ue007"
ESCAPE = "\ue00c"
PREFERENCES = {
    "ui.prefersReducedMotion": 1,  # so that worlds open paused
    "webgl.force-enabled": True,  # with no graphics card
    "network.dns.disabled": True,  # so that it cannot call its makers
    "browser.download.folderList": 2,  # the folder that is named below
}


@contextmanager
def _running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def start_firefox(executable, folder):
    """Its profile and its downloads are in `folder`. Even when headless, it has WebGL only if there is an X server."""
    preferences = PREFERENCES | {"browser.download.dir": str(folder)}
    (folder / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in preferences.items()))
    command = [executable, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
    log = folder / "firefox.log"
    with _running("Xvfb", "-displayfd", "1", "-nolisten", "tcp", stdout=subprocess.PIPE, text=True) as screen:
        environment = os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}"}
        with log.open("w") as output, _running(*command, stdout=output, stderr=output, env=environment):
            address = wait_until(lambda: re.search(r"BiDi listening on (ws://\S+)\n", log.read_text()))[1]
            with connect(f"{address}/session", proxy=None, max_size=None, max_queue=None) as socket:
                yield Firefox(socket, folder)


class Firefox:
    def __init__(self, socket, downloads):
        self._socket, self._ids = socket, itertools.count()
        self.downloads, self.errors = downloads, []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])

    def _call(self, method, **parameters):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv(PATIENCE))).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    @contextmanager
    def tab(self):
        """What follows happens in a new tab, which must log no error."""
        self._tab = self._call("browsingContext.create", type="tab")["context"]
        self._call("browsingContext.setViewport", context=self._tab, viewport={"width": 1100, "height": 640})
        self.errors.clear()
        yield self
        self._call("browsingContext.close", context=self._tab)
        assert self.errors == []

    def go(self, address):
        self._call("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def evaluate(self, expression):
        expression = f"JSON.stringify(({expression}) ?? null)"
        outcome = self._call(
            "script.evaluate", expression=expression, target={"context": self._tab}, awaitPromise=False
        )
        assert outcome["type"] == "success", outcome
        return json.loads(outcome["result"]["value"])

    def says(self, selector, pattern):
        text = f"document.querySelector({json.dumps(selector)})?.textContent"
        wait_until(lambda: re.search(pattern, self.evaluate(text) or ""))

    def middle(self, selector, text=""):
        """Of the first element to be seen that matches, scrolled into view."""
        return wait_until(
            lambda: self.evaluate(f"""[...document.querySelectorAll({json.dumps(selector)})]
                .filter((each) => each.checkVisibility({{ visibilityProperty: true }}))
                .filter((each) => (each.ariaLabel ?? each.textContent).startsWith({json.dumps(text)})).slice(0, 1)
                .map((each) => (each.scrollIntoView({{ block: "nearest" }}), each.getBoundingClientRect()))
                .map((box) => [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)])[0]""")
        )

    def _perform(self, kind, actions):
        self._call("input.performActions", context=self._tab, actions=[{"type": kind, "id": kind, "actions": actions}])

    def drag(self, start, *path):
        first, *rest = ({"type": "pointerMove", "x": x, "y": y} for x, y in (start, *path))
        self._perform(
            "pointer", [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        )

    def press(self, *names):
        for name in names:
            self.drag(self.middle("button, a", name))

    def keys(self, text):
        self._perform("key", [{"type": type, "value": key} for key in text for type in ("keyDown", "keyUp")])

    def pixels(self, selector=".surface"):
        """The middle of the stage."""
        x, y = self.middle(selector)
        clip = {"type": "box", "x": x - 100, "y": y - 100, "width": 200, "height": 200}
        shot = self._call("browsingContext.captureScreenshot", context=self._tab, clip=clip)["data"]
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(shot))).convert("RGB")).astype(int)
