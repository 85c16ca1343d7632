"""`pondlife lab` as a process: its port, the browser that it opens, and how it ends."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from pondlife.lab.server.access import owner_token
from pondlife.lab.server.serve import listen
from tests.lab.harness import PATIENCE, Client, http_client, wait_until

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals to one process")


@contextmanager
def running(*options, ending=signal.SIGINT, **environment):
    """Yields the printed address and token. The lab must then stop at `ending`, with nothing to complain of."""
    command = [sys.executable, "-m", "pondlife", "lab", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    heeding = partial(signal.signal, ending, signal.SIG_DFL)  # under nohup, the lab would inherit ignoring SIGHUP
    with subprocess.Popen(command, env=os.environ | environment, preexec_fn=heeding, **pipes) as process:
        try:
            yield re.search(r"(http://127\.0\.0\.1:\d+)/\?token=(\w+)$", process.stdout.readline()).groups()
        finally:
            process.send_signal(ending)
        complaints = [line for line in process.communicate(timeout=PATIENCE)[1].splitlines() if "Compiling" not in line]
        assert (complaints, process.returncode) == ([], 0)


def test_small_replies_are_not_held_back():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@posix
def test_the_command_steps_round_a_busy_port_and_stops_cleanly():
    with listen("127.0.0.1", 0) as busy:
        port = busy.getsockname()[1]
        with running("--no-browser", "--port", str(port)) as (url, token):
            assert urlsplit(url).port != port
            assert token == owner_token()
            assert "<title>Pondlife" in http_client(url).get("/").text


@posix
def test_the_browser_is_sent_to_a_private_file_and_never_given_the_token(tmp_path):
    browser, arguments = tmp_path / "browser", tmp_path / "arguments"
    browser.write_text(f'#!/bin/sh\necho "$@" > "{arguments}"\n')
    browser.chmod(0o700)
    with running("--port", "0", ending=signal.SIGTERM, BROWSER=str(browser)) as (url, token):
        opened = wait_until(lambda: arguments.exists() and arguments.read_text().strip())
        assert token not in opened
        page = Path(url2pathname(urlsplit(opened).path))
        assert f"url={url}/?token={token}" in page.read_text()
        assert page.stat().st_mode & 0o077 == 0
    assert not page.exists()


@posix
@pytest.mark.parametrize("ending", ["SIGHUP", "SIGTERM"])
def test_a_closed_terminal_or_a_request_to_end_keeps_the_world(ending, request):
    with running("life/glider", "--no-browser", "--port", "0", ending=signal.Signals[ending]) as (url, _):
        client = Client(url)
        request.addfinalizer(client.close)
        client.step(7)
    lab = request.getfixturevalue("lab")
    with closing(Client(lab.url, client.world)) as again:
        assert again.until("frame", lambda frame: frame["goal"] is None)["steps"] == 7
