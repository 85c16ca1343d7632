"""A browser tab on the lab, driven as a user would drive it."""

import io
import re
from contextlib import ExitStack

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.lab.harness import PATIENCE, wait_until

DESKTOP = {"viewport": {"width": 1100, "height": 640}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
PHONE_ON_ITS_SIDE = PHONE | {"viewport": {"width": 667, "height": 375}}


class Tab:
    """Motion is reduced unless asked for, so worlds open paused at step 0."""

    def __init__(self, windows, lab, path="/", invited=True, **options):
        self.lab, self.errors, self.addresses = lab, [], []
        listeners = {
            "console": lambda message: message.type == "error" and self.errors.append(message.text),
            "pageerror": lambda error: self.errors.append(str(error)),
            "request": lambda request: self.addresses.append(request.url),
            "websocket": lambda socket: self.addresses.append(socket.url),
        }
        options = DESKTOP | {"reduced_motion": "reduce"} | options
        self._loan = ExitStack()
        self.page = page = self._loan.enter_context(windows.lend(listeners, f"{lab.url}/static/icon.svg", **options))
        self.context = page.context
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(lab.link(path) if invited else lab.url + path)

    @property
    def run(self):
        return self.lab.run(wait_until(lambda: self.page.evaluate("sessionStorage.getItem('pondlife-world')")))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type_into(self, label, text):
        box = self.page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        box.press("Enter")

    def panel(self, name):
        self.page.get_by_role("tab", name=name).click()

    def screen(self, name):
        self.page.get_by_role("link", name=name).click()

    def says(self, selector, pattern):
        expect(self.page.locator(selector)).to_contain_text(re.compile(pattern, re.S))

    def status(self, pattern):
        self.says(".status", pattern)

    def counts(self, label, number):
        self.says(".legend", rf"{label}{number:,}(?![\d,])")

    def paste(self, text):
        self.status("Step")
        self.press("Open")
        self.page.get_by_label("Link or pattern").fill(text)
        self.press("Open the text")

    def select(self, site):
        """Walk the selection to a site with the arrow keys. The Inspect tab must be showing."""
        self.page.locator(".surface").focus()
        self.keys("Escape")
        expect(self.page.locator(".specimen")).to_be_hidden()
        self.keys("ArrowLeft")
        start = map(int, re.findall(r"-?\d+", self.page.locator(".specimen .help").inner_text()))
        axes = [("ArrowLeft", "ArrowRight"), ("ArrowUp", "ArrowDown"), ("PageDown", "PageUp")]
        for at, wanted, (less, more) in zip(start, site, axes, strict=False):
            self.keys(*[less] * (at - wanted), *[more] * (wanted - at))
        self.says(".specimen", "at " + ", ".join(map(str, site)))

    def middle(self):
        box = self.page.locator(".surface").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def pixels(self):
        """The middle of the stage, clear of what floats over it."""
        x, y = self.middle()
        shot = self.page.screenshot(clip={"x": x - 100, "y": y - 100, "width": 200, "height": 200})
        return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB")).astype(int)

    def settle(self):
        """Wait until the page has drawn what it has been told."""
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def lit(self):
        """How many pixels in the middle of the stage show a live cell of Life."""
        return int((self.pixels()[..., 1] > 150).sum())

    def fly(self, steps):
        """Play at a thousand steps a second until `steps`, or a little further."""
        self.page.get_by_label("Speed", exact=True).locator("visible=true").fill("7")
        self.press("Play")
        wait_until(lambda: self.run.generation >= steps)
        self.press("Pause")
        self.status("Paused")

    def forgive(self, *expected):
        """The browser itself logs refused requests and lost connections as errors."""
        self.errors[:] = [error for error in self.errors if not any(words in error for words in expected)]

    def close(self):
        self._loan.close()
        assert self.errors == []
        own = re.compile(rf"(blob:)?(http|ws)://127\.0\.0\.1:{self.lab.port}/")
        assert [address for address in self.addresses if not own.match(address)] == []
