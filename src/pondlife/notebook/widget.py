"""A live view of a world in a notebook. `static/js/conversation.js` is the other end of its messages."""

from functools import partial
from pathlib import Path
from typing import Any

from pondlife.core.runs.run import Run
from pondlife.notebook.cells import notebook_cells
from pondlife.notebook.view import Answer, Moment, View
from pondlife.system.errors import missing_extra
from pondlife.system.numbers import whole_number
from pondlife.viewer.bundle import script, styles
from pondlife.viewer.declarations import describe

try:
    from anywidget import AnyWidget
    from IPython.display import display
    from traitlets import Dict

    from pondlife.notebook.still import Still
except ImportError:
    raise missing_extra("A widget", "notebook") from None

_HEIGHTS = 320, 4000
_MOST_VIEWS = 16  # a page that is closed or reloaded does not say so


class WorldWidget(AnyWidget):
    """Make one with `world.widget()`. It keeps its world in memory until `close`."""

    _esm = script(Path(__file__).with_name("static") / "js" / "widget.js")
    _setup = Dict().tag(sync=True)

    def __init__(self, run: Run, height: int) -> None:
        height = whole_number("height", height, *_HEIGHTS)
        self._run, self._cells, self._still = run, notebook_cells(), Still(run)
        self._announced = self._pictured = Moment.of(run)
        self._views: dict[str, tuple[View, int, Answer]] = {}  # each with its last turn, the latest last
        setup = {"automaton": describe(run.automaton).model_dump(mode="json"), "styles": styles(), "height": height}
        super().__init__(_setup=setup | {"still": self._still.name, "polls": not self._cells.heard})
        self.on_msg(lambda _, message, buffers: self._cells.between(partial(self._serve, message)))
        self._cells.watchers.append(self._announce)

    def __repr__(self) -> str:
        return f"<Widget of {repr(self._run)[1:]}"

    def close(self) -> None:
        """Remove its views. The kernel then no longer holds it, or its world."""
        if getattr(self, "comm", None):
            self._cells.watchers.remove(self._announce)
            self._views.clear()
        super().close()

    def _ipython_display_(self) -> None:
        if self.comm:
            data, metadata = self._repr_mimebundle_() or ({}, {})
            display(data, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]
        self._still.display()
        self._pictured = Moment.of(self._run)

    def _serve(self, message: dict[str, Any]) -> None:
        match message:
            case {"type": "turn", "view": name, "turn": turn}:
                view, last, answer = self._views.pop(name, None) or (View(self._run), None, None)
                if answer is None or turn != last:  # a view that is kept waiting asks again
                    answer = view.take_turn(message["commands"], may_step=message["step"])
                self._views[name] = view, turn, answer
                for oldest in list(self._views)[:-_MOST_VIEWS]:
                    del self._views[oldest]
                told = {"before": answer.before, "after": answer.after, "wait": answer.wait, "changed": self._changed()}
                self.send({"view": name, "turn": turn, **told}, [answer.frame] if answer.frame else [])
            case {"type": "rest"} if not self._pictured.is_now(self._run):
                self._pictured = Moment.of(self._run)
                self._still.refresh()
            case {"type": "leave", "view": name}:
                self._views.pop(name, None)

    def _announce(self) -> None:
        if self._changed():
            self.send({"changed": True})

    def _changed(self) -> bool:
        """Since the views were last told so."""
        announced, self._announced = self._announced, Moment.of(self._run)
        return not announced.is_now(self._run)
