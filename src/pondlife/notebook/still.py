"""The picture that stands in for a widget wherever there is no kernel, as in a saved notebook.

It is an output of its own, because JupyterLab shows only an error for a widget that it cannot find, whatever else that
output holds. A live view hides it by its class.
"""

import secrets
from base64 import b64encode
from html import escape
from io import BytesIO

from IPython.display import DisplayHandle

from pondlife.core.runs.run import Run
from pondlife.render.pictures import picture

_SIDE = 480


class Still:
    def __init__(self, run: Run) -> None:
        self.name = f"pondlife-still-{secrets.token_hex(6)}"
        self._run = run
        self._output: DisplayHandle | None = None

    def display(self) -> None:
        self._output = DisplayHandle(self.name)  # type: ignore[no-untyped-call]
        self._output.display(self._bundle(), raw=True)  # type: ignore[no-untyped-call]

    def refresh(self) -> None:
        if self._output:
            self._output.update(self._bundle(), raw=True)  # type: ignore[no-untyped-call]

    def _bundle(self) -> dict[str, str]:
        picture(self._run, side=_SIDE).save(file := BytesIO(), "PNG")
        data, label = b64encode(file.getvalue()).decode(), repr(self._run)
        image = f'<img src="data:image/png;base64,{data}" alt="{escape(label[1:-1])}">'
        return {"text/plain": label, "image/png": data, "text/html": f'<div class="{self.name}">{image}</div>'}
