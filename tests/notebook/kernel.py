"""A real IPython kernel, as a notebook's front end drives it."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path
from queue import Empty

from jupyter_client import KernelManager

from tests.lab.harness import PATIENCE

_COMPILING = 20 * PATIENCE


class Kernel:
    def __init__(self, manager):
        self.manager, self.client = manager, manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(_COMPILING)

    def messages(self, request):
        """What the kernel publishes from now until it has dealt with `request`."""
        while True:
            try:
                message = self.client.get_iopub_msg(timeout=_COMPILING)
            except Empty:
                raise AssertionError("the kernel is silent") from None
            if message["msg_type"] != "status":
                yield message
            elif message["parent_header"].get("msg_id") == request and message["content"]["execution_state"] == "idle":
                return

    def start(self, code):
        return self.messages(self.client.execute(code, stop_on_error=False))

    def run(self, code):
        """Its messages. It must raise nothing and warn of nothing."""
        messages = list(self.start(code))
        contents = [each["content"] for each in messages]
        assert not [each for each in contents if "traceback" in each or each.get("name") == "stderr"]
        return messages

    def value(self, code):
        """The text of its last expression."""
        return shown(self.run(code))[-1]["text/plain"]


def shown(messages):
    kinds = ("execute_result", "display_data", "update_display_data")
    return [each["content"]["data"] for each in messages if each["msg_type"] in kinds]


def private_environment(folder):
    """So that Jupyter neither reads the user's settings and kernels nor writes among them."""
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR", "PONDLIFE_DATA_DIR")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return os.environ | {name: str(folder / f".{name.lower()}") for name in names} | {"PATH": path}


@contextmanager
def running_kernel(folder):
    manager = KernelManager(connection_file=str(folder / "kernel.json"))
    manager.start_kernel(cwd=str(folder), env=private_environment(folder))
    try:
        kernel = Kernel(manager)
        yield kernel
        kernel.client.stop_channels()
    finally:
        manager.shutdown_kernel(now=True)
