"""Browser windows that tests take turns with."""

from collections import defaultdict
from contextlib import contextmanager


class Windows:
    """Opening one costs more than most tests do. Each has its own profile, so two in use know nothing of each other."""

    def __init__(self, browser, session):
        self._browser, self._session, self._idle = browser, session, defaultdict(list)

    @contextmanager
    def lend(self, listeners, resting_place, viewport, **options):
        """A page with empty storage. Afterwards it goes to `resting_place`, on the origin where it was used."""
        idle, failures = self._idle[repr(sorted(options.items()))], self._session.testsfailed
        page = idle.pop() if idle else self._browser.new_context(viewport=viewport, **options).new_page()
        page.set_viewport_size(viewport)
        for event, listener in listeners.items():
            page.on(event, listener)
        yield page
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        if self._session.testsfailed > failures:  # it may have left a key down, or the page stuck
            page.context.close()
            return
        for other in page.context.pages[1:]:
            other.close()
        page.goto(resting_place)
        page.evaluate("location.protocol === 'about:' || [localStorage.clear(), sessionStorage.clear()]")
        page.mouse.move(0, 0)
        idle.append(page)
